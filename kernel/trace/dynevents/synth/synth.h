/* SPDX-License-Identifier: GPL-2.0 */
/* Synthetic events: a list of fields, which histograms and modules fill with values. */
#ifndef _TRACE_DYNEVENTS_SYNTH_SYNTH_H
#define _TRACE_DYNEVENTS_SYNTH_SYNTH_H

#include "dynevents/dynevent.h"

#define SYNTH_SYSTEM		"synthetic"
#define MAX_SYNTH_FIELDS	64
#define MAX_SYNTH_STRING	256	/* bytes in char NAME[N], with the NUL */
#define MAX_SYNTH_DYNSTR	PATH_MAX	/* the same for char NAME[] */
#define MAX_SYNTH_STACK		64	/* stack frames */

/* The type of a field, which determines the meaning of the u64 value passed for it. */
enum synth_field_kind {
	SYNTH_NUMBER,	/* the value, truncated to the size of the field */
	SYNTH_CHARS,	/* char NAME[N]: the address of a string */
	SYNTH_STRING,	/* char NAME[]: the address of a string */
	SYNTH_STACK,	/* long NAME[]: the address of a frame count, then the frames */
};

struct synth_field {
	const char *type;	/* as it was defined: "u64", "unsigned int", "char[16]", "long[]" */
	const char *name;
	const char *format;	/* for printf */
	enum synth_field_kind kind;
	u16 size;		/* of a number or of SYNTH_CHARS, else 0 */
	u16 offset;
	bool is_signed;
};

struct synth_event {
	struct dynevent dynamic;
	struct dynevent_def def;
	struct module *owner;	/* kept loaded while the event is enabled */
	bool on;		/* the event has a listener */
	bool var_size;		/* has a SYNTH_STRING or a SYNTH_STACK */
	unsigned int size;	/* of a record, without variable-length data */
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

/* A pinned event cannot be removed. Returns NULL if there is none. Both need trace_mutex. */
struct synth_event *synth_pin(const char *name);
void synth_unpin(struct synth_event *event);

/*
 * Record the event in every instance and for perf, with one value for each field. Callable from
 * any context, triggers included, with preemption disabled. If events trigger each other
 * recursively, the recursion ends when scratch space runs out, and that record is counted as
 * dropped.
 */
void synth_emit(struct synth_event *event, const u64 *values);

/* Internal to synth.c, record.c and api.c. */

bool synth_type_valid(const char *type);
extern const struct trace_event_functions synth_functions;

/* The limit of a __data_loc offset. A larger record is counted as dropped. */
#define MAX_SYNTH_RECORD U16_MAX

/* Returns the size of the record, and stores the variable lengths for synth_fill(). */
unsigned int synth_record_size(const struct synth_event *event, const u64 *values, u16 *lengths);
void synth_fill(const struct synth_event *event, void *record, const u64 *values,
		const u16 *lengths);
/* Only for fields of fixed size. */
void synth_set_field(const struct synth_field *field, void *record, u64 value);

#endif /* _TRACE_DYNEVENTS_SYNTH_SYNTH_H */
