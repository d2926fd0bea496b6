/* SPDX-License-Identifier: GPL-2.0 */
/* Internal interfaces of kprobe events. */
#ifndef _TRACE_DYNEVENTS_PROBES_KPROBE_H
#define _TRACE_DYNEVENTS_PROBES_KPROBE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "dynevents/probes/probes.h"
#include "lib/modules.h"

/**
 * struct trace_kprobe - a probe that uses one of the host's kprobes
 * @probe: the common part
 * @kprobe: the host's kprobe; for a return probe, at the function's entry
 * @registered: @kprobe is registered. False while the module is not loaded.
 * @module: the name of the module that contains the function, or NULL
 * @symbol: "[MODULE:]FUNCTION" as it was given, or NULL if an address was given
 * @function: points to FUNCTION in @symbol
 * @address: the address of @function or the given address; 0 while it is unknown
 * @offset: offset from @address
 * @missed_earlier: misses of @kprobe before it was last registered
 */
struct trace_kprobe {
	struct probe probe;
	struct kprobe kprobe;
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

/* kprobe_place.c. @symbol is "[MODULE:]FUNCTION", or NULL to use @address. */
int probe_kprobe_set_place(struct trace_kprobe *kp, const char *symbol, unsigned long address,
			   unsigned int offset, struct refusal *why);
int probe_kprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why);
int probe_kprobe_check(const struct trace_kprobe *kp, struct refusal *why);

/* A loaded module stays in memory while trace_mutex is held, because unloading takes the mutex. */
static inline bool module_is_loaded(const char *name)
{
	return module_state_of(name) != MODULE_STATE_GOING;
}

/* Whether the range has an ftrace call site, or the configuration does not require one. */
static inline bool probe_kprobe_traceable(unsigned long start, unsigned long size)
{
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(CONFIG_KPROBE_EVENTS_ON_NOTRACE)
	return ftrace_location_range(start, start + size - 1);
#else
	return true;
#endif
}

/* The size of the call instruction through which a kprobe on an ftrace call site is reached. */
#ifdef CONFIG_KPROBES_ON_FTRACE
#define KPROBE_SITE_SIZE MCOUNT_INSN_SIZE
#else
#define KPROBE_SITE_SIZE 0
#endif

#endif /* _TRACE_DYNEVENTS_PROBES_KPROBE_H */
