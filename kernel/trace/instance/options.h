/* SPDX-License-Identifier: GPL-2.0 */
/* The switches of trace_options and options/. Each has a bit in every instance. */
#ifndef _TRACE_INSTANCE_OPTIONS_H
#define _TRACE_INSTANCE_OPTIONS_H

#include <linux/types.h>

#define MAX_OPTIONS 128

struct refusal;
struct trace_array;
struct tracer;

/* Those that belong to no tracer, in the order that trace_options shows. */
enum {
	OPT_PRINT_PARENT,
	OPT_SYM_OFFSET,
	OPT_SYM_ADDR,
	OPT_VERBOSE,
	OPT_RAW,
	OPT_HEX,
	OPT_BIN,
	OPT_BLOCK,
	OPT_FIELDS,
	OPT_TRACE_PRINTK,
	OPT_ANNOTATE,
	OPT_USER_STACK,
	OPT_SYM_USEROBJ,
	OPT_PRINTK_MSG_ONLY,
	OPT_CONTEXT_INFO,
	OPT_LATENCY_FORMAT,
	OPT_RECORD_CMD,
	OPT_RECORD_TGID,
	OPT_OVERWRITE,
	OPT_DISABLE_ON_FREE,
	OPT_IRQ_INFO,
	OPT_MARKERS,
	OPT_EVENT_FORK,
	OPT_PRINTK_DEST,
	OPT_PAUSE_ON_TRACE,
	OPT_HASH_PTR,
	OPT_FUNCTION_TRACE,
	OPT_FUNCTION_FORK,
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	OPT_DISPLAY_GRAPH,
#endif
	OPT_STACK,
	CORE_OPTIONS
};

#ifndef CONFIG_FUNCTION_GRAPH_TRACER
#define OPT_DISPLAY_GRAPH (MAX_OPTIONS - 1)	/* a bit that no option gets */
#endif

/**
 * struct trace_option - one switch
 * @initially: its value at boot. A new instance starts with the top level's.
 * @top_only: no other instance has a file for it
 * @check: may refuse a change, before anything has changed
 * @apply: acts on a change that has been accepted
 */
struct trace_option {
	const char *name;
	bool initially;
	bool top_only;
	int (*check)(struct trace_array *tr, bool on, struct refusal *why);
	void (*apply)(struct trace_array *tr, bool on);

	/* private: */
	unsigned int bit;
	const struct tracer *owner;
};

extern struct trace_option *trace_options[MAX_OPTIONS];
extern unsigned int nr_trace_options;

void options_init(void);
int options_register(struct trace_option *options, const struct tracer *owner);
const struct trace_option *option_find(const char *name);

/* All of @wanted takes effect, or none. */
int options_set(struct trace_array *tr, const unsigned long *wanted, struct refusal *why);
int option_set(struct trace_array *tr, unsigned int bit, bool on, struct refusal *why);

#endif /* _TRACE_INSTANCE_OPTIONS_H */
