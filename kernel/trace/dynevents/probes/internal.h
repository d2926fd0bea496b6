/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_DYNEVENTS_PROBES_INTERNAL_H
#define _TRACE_DYNEVENTS_PROBES_INTERNAL_H

#include "dynevents/probes/fetch.h"

/*
 * A record is its header, the addresses, each argument's shape with no padding,
 * and the text of the strings.
 */
struct probe_record {
	struct trace_entry ent;
	unsigned long addresses[];	/* the hit's ip, and at a return its return_ip */
};

/* It outlives its probes, for as long as its records may be printed. */
struct probe_event {
	struct dynevent dynamic;
	const struct probe_kind *kind;
	bool on;
	unsigned int nr_addresses;
	unsigned int size;		/* of a record, up to the text */
	char *place;			/* printed in place of addresses, if there are none */

	/* What BPF asks of kprobes, where it cannot take trace_mutex. */
	bool midway;			/* one is, or was, not at a function's start */
	bool infallible;		/* or in a function that may not be made to fail */

	unsigned int count;
	struct probe_field shapes[] __counted_by(count);
};

static inline struct probe_event *probe_event_of(const struct trace_event_call *call)
{
	return container_of(call, struct probe_event, dynamic.call);
}

#define for_each_probe_field(shape, event) \
	for (shape = (event)->shapes; shape < (event)->shapes + (event)->count; shape++)

static inline unsigned int probe_nr_addresses(const struct probe *probe)
{
	return probe->kind->placeless ? 0 : 1 + probe->returns;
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
