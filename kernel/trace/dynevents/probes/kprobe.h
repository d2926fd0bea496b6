/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_DYNEVENTS_PROBES_KPROBE_H
#define _TRACE_DYNEVENTS_PROBES_KPROBE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "dynevents/probes/probes.h"
#include "lib/modules.h"

/**
 * struct kernel_probe - a probe on one of the host's kprobes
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
struct kernel_probe {
	struct probe probe;
	struct kprobe host;
	bool registered;
	char *module, *symbol;
	const char *function;
	unsigned long address;
	unsigned int offset;
	unsigned long missed_earlier;
};

static inline struct kernel_probe *kernel_probe_of(const struct probe *probe)
{
	return container_of(probe, struct kernel_probe, probe);
}

/* kprobe_place.c. @symbol is "[MODULE:]FUNCTION", or NULL if @address is to count. */
int kprobe_set_place(struct kernel_probe *kp, const char *symbol, unsigned long address,
		     unsigned int offset, struct refusal *why);
int kprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why);
int kprobe_check_place(const struct kernel_probe *kp, struct refusal *why);

/* If so, it stays in memory while trace_mutex is held, since its going needs that too. */
static inline bool module_is_here(const char *name)
{
	return module_state_of(name) != MODULE_STATE_GOING;
}

/* Whether the function tracer can see into that range of text, or need not. */
static inline bool kprobe_may_enter(unsigned long start, unsigned long size)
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
