/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_DYNEVENTS_PROBES_KPROBE_H
#define _TRACE_DYNEVENTS_PROBES_KPROBE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "dynevents/probes/probes.h"
#include "lib/modules.h"

/**
 * struct trace_kprobe - a probe on one of the host's kprobes
 * @probe: the common part
 * @host: also for a return, whose entry it catches
 * @registered: with the host. Not while its module is away.
 * @module: the one to wait for, or NULL
 * @symbol: "[MODULE:]FUNCTION", as written; NULL if an address was given
 * @function: the end of that
 * @address: of @function, or as given; 0 while not known
 * @offset: from there
 * @missed_earlier: by @host, before it was last registered
 */
struct trace_kprobe {
	struct probe probe;
	struct kprobe host;
	bool registered;
	char *module, *symbol;
	const char *function;
	unsigned long address;
	unsigned int offset;
	unsigned long missed_earlier;
};

static inline struct trace_kprobe *to_kprobe(const struct probe *probe)
{
	return container_of(probe, struct trace_kprobe, probe);
}

/* kprobe_place.c. @symbol is "[MODULE:]FUNCTION", or NULL if @address is to count. */
int probe_kprobe_set_place(struct trace_kprobe *kp, const char *symbol, unsigned long address,
			   unsigned int offset, struct refusal *why);
int probe_kprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why);
int probe_kprobe_check(const struct trace_kprobe *kp, struct refusal *why);

/* If so, it stays in memory while trace_mutex is held, since its going needs that too. */
static inline bool module_is_loaded(const char *name)
{
	return module_state_of(name) != MODULE_STATE_GOING;
}

/* Whether the function tracer can see into that range of text, or need not. */
static inline bool probe_kprobe_traceable(unsigned long start, unsigned long size)
{
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(CONFIG_KPROBE_EVENTS_ON_NOTRACE)
	return ftrace_location_range(start, start + size - 1);
#else
	return true;
#endif
}

/* The call that a kprobe on one of the function tracer's sites is reached by. */
#ifdef CONFIG_KPROBES_ON_FTRACE
#define KPROBE_SITE_SIZE MCOUNT_INSN_SIZE
#else
#define KPROBE_SITE_SIZE 0
#endif

#endif /* _TRACE_DYNEVENTS_PROBES_KPROBE_H */
