/* SPDX-License-Identifier: GPL-2.0 */
/* The record and the event of a probe, shared by the files in this directory. */
#ifndef _TRACE_DYNEVENTS_PROBES_INTERNAL_H
#define _TRACE_DYNEVENTS_PROBES_INTERNAL_H

#include "dynevents/probes/fetch.h"

/*
 * A record consists of the header, the addresses, the fields of the arguments without padding,
 * and the string data.
 */
struct probe_record {
	struct trace_entry ent;
	unsigned long addresses[];	/* hit->ip, and for a return probe hit->return_ip */
};

/* An event outlives its probes for as long as its records may be printed. */
struct probe_event {
	struct dynevent dynamic;
	const struct probe_kind *kind;
	bool on;
	unsigned int nr_addresses;
	unsigned int size;		/* of a record, without string data */
	char *place;			/* printed in place of addresses, if there are none */

	/* For BPF, which queries kprobe events where it cannot take trace_mutex. */
	bool not_at_entry;		/* a probe is, or was, not at a function entry */
	bool not_injectable;		/* a probe does, or did, not allow error injection */

	unsigned int count;
	struct probe_field args[] __counted_by(count);
};

static inline struct probe_event *probe_event_of(const struct trace_event_call *call)
{
	return container_of(call, struct probe_event, dynamic.call);
}

#define for_each_probe_field(field, event) \
	for (field = (event)->args; field < (event)->args + (event)->count; field++)

static inline unsigned int probe_nr_addresses(const struct probe *probe)
{
	return probe->kind->no_address ? 0 : 1 + probe->returns;
}

/* event.c */
struct probe_event *probe_event_new(const struct probe *probe, const char *group, const char *name);
int probe_arm(struct probe *probe);

/* format.c, print.c */
struct trace_event_fields *probe_event_make_fields(const struct probe_event *event);
extern const struct trace_event_functions probe_printer;

/* fire.c */
int probe_prepare_returns(struct probe *probe, struct refusal *why);

#endif /* _TRACE_DYNEVENTS_PROBES_INTERNAL_H */
