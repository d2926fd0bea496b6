/* SPDX-License-Identifier: GPL-2.0 */
/* Synthetic events: a list of fields, which histograms and modules fill with values. */
#ifndef _TRACE_DYNEVENTS_SYNTH_SYNTH_H
#define _TRACE_DYNEVENTS_SYNTH_SYNTH_H

#include "dynevents/dynevent.h"

#define SYNTH_SYSTEM		"synthetic"
#define MAX_SYNTH_FIELDS	64
#define MAX_SYNTH_STRING	256	/* bytes in char NAME[N], with the NUL */
#define MAX_SYNTH_TEXT		PATH_MAX	/* likewise in char NAME[] */
#define MAX_SYNTH_STACK		64	/* calls */

/* What a field holds, and so what the u64 that is given for it means. */
enum synth_field_kind {
	SYNTH_NUMBER,	/* the value, which is cut to the field's size */
	SYNTH_CHARS,	/* char NAME[N]: the address of a string */
	SYNTH_STRING,	/* char NAME[]: likewise */
	SYNTH_STACK,	/* long NAME[]: the address of a count of calls and then the calls */
};

struct synth_field {
	const char *type;	/* as it was defined: "u64", "unsigned int", "char[16]", "long[]" */
	const char *name;
	const char *format;	/* for printf */
	enum synth_field_kind shape;
	u16 size;		/* of a number or of SYNTH_CHARS, else 0 */
	u16 offset;
	bool is_signed;
};

struct synth_event {
	struct dynevent dynamic;
	struct dynevent_def line;
	struct module *owner;	/* stays loaded while the event is on */
	bool on;		/* somebody listens */
	bool varies;		/* has a SYNTH_STRING or a SYNTH_STACK */
	unsigned int size;	/* of a record, without those */
	unsigned int nr_fields;
	struct synth_field fields[] __counted_by(nr_fields);
};

static inline struct synth_event *synth_of(const struct dynevent *event)
{
	return container_of(event, struct synth_event, dynamic);
}

static inline const char *synth_name(const struct synth_event *event)
{
	return event->dynamic.call.name;
}

extern struct dynevent_kind synth_kind;

/* NULL if there is none. A held event cannot be removed. Both need trace_mutex. */
struct synth_event *synth_pin(const char *name);
void synth_unpin(struct synth_event *event);

/*
 * Make the event happen, in every instance and for perf, with a value for each
 * field. From any context, with preemption off; triggers may call it. Events
 * that set each other off end where scratch does, with a record counted as dropped.
 */
void synth_emit(struct synth_event *event, const u64 *values);

/* What synth.c, synth_record.c and synth_api.c share. */

bool synth_type_valid(const char *type);
extern const struct trace_event_functions synth_functions;

/* A __data_loc reaches no further. A larger record is counted as dropped. */
#define MAX_SYNTH_RECORD U16_MAX

/* The size of the record. It notes in @lengths what synth_fill() will need. */
unsigned int synth_record_size(const struct synth_event *event, const u64 *values, u16 *lengths);
void synth_fill(const struct synth_event *event, void *record, const u64 *values,
		const u16 *lengths);
void synth_set_field(const struct synth_field *field, void *record, u64 value);	/* of fixed size */

#endif /* _TRACE_DYNEVENTS_SYNTH_SYNTH_H */
