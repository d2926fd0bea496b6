/* SPDX-License-Identifier: GPL-2.0 */
/* The options of trace_options and options/. Each has a bit in every instance. */
#ifndef _TRACE_CORE_OPTIONS_H
#define _TRACE_CORE_OPTIONS_H

#include <linux/types.h>

#define MAX_OPTIONS 128

struct refusal;
struct trace_array;
struct tracer;

/* The options that belong to no tracer, in the order in which trace_options lists them. */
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
	OPT_COPY_MARKER,
	OPT_PAUSE_ON_TRACE,
	OPT_HASH_PTR,
	OPT_BITMASK_LIST,
	OPT_FUNCTION_TRACE,
	OPT_FUNCTION_FORK,
	OPT_DISPLAY_GRAPH,
	OPT_STACK,
	CORE_OPTIONS
};

/**
 * struct trace_option - one option
 * @name: its name in trace_options and options/
 * @initially: its value at boot. A new instance starts with the top level's value.
 * @top_only: only the top level has a file for it
 * @absent: this kernel lacks the feature, so the option is always off and is not listed
 * @check: optional: may refuse a change, before anything has changed
 * @apply: optional: acts on a change that has been accepted
 */
struct trace_option {
	const char *name;
	bool initially;
	bool top_only;
	bool absent;
	int (*check)(struct trace_array *tr, bool on, struct refusal *why);
	void (*apply)(struct trace_array *tr, bool on);

	/* private: */
	unsigned int bit;
	const struct tracer *owner;
};

extern struct trace_option *trace_options[MAX_OPTIONS];
extern unsigned int trace_nr_options;

/* The first option that is not absent, starting at @bit, or NULL. */
static inline struct trace_option *option_from(unsigned int bit)
{
	while (bit < trace_nr_options && trace_options[bit]->absent)
		bit++;
	return bit < trace_nr_options ? trace_options[bit] : NULL;
}

#define for_each_option(option) \
	for (option = option_from(0); option; option = option_from((option)->bit + 1))

void trace_options_init(void);
int trace_options_register(struct trace_option *options, const struct tracer *owner);
const struct trace_option *trace_option_find(const char *name);

int trace_option_parse(unsigned long *options, const char *word, struct refusal *why);
void trace_update_fast_markers(struct trace_array *tr);

/* All of @wanted takes effect, or none. */
int trace_options_set(struct trace_array *tr, const unsigned long *wanted, struct refusal *why);
int trace_option_set(struct trace_array *tr, unsigned int bit, bool on, struct refusal *why);

#endif /* _TRACE_CORE_OPTIONS_H */
