/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on several tracepoints that are registered and unregistered together. */
#ifndef _TRACE_LIB_TRACEPOINTS_H
#define _TRACE_LIB_TRACEPOINTS_H

#include <linux/trace_host.h>
#include <linux/tracepoint.h>

/* An array of these ends with an empty entry. */
struct tp_probe {
	struct tracepoint *point;
	void *probe;
};

/* The sizeof makes the compiler check the type of the probe. */
#define TP_PROBE(name, probe) \
	{ &__tracepoint_##name, sizeof(check_trace_callback_type_##name(probe), 1) ? probe : NULL }

/* Register all the probes, in order. After an error, none is registered. */
int trace_tp_register(const struct tp_probe *probes, void *data);

/* Unregister in reverse order. The probes may run until trace_tp_synchronize(). */
void trace_tp_unregister(const struct tp_probe *probes, void *data);

/*
 * Wait for the probes that are running, and for all other code that has preemption disabled.
 * The host's own function also waits for probes that may fault, and so for any uprobe's hit or
 * sleepable BPF program, which a process can make last for ever. A probe of a system call must
 * therefore touch nothing that is freed after this, until it is past tracepoint_probe_guard().
 */
static inline void trace_tp_synchronize(void)
{
	synchronize_srcu(&tracepoint_srcu);
	synchronize_rcu();
}

#endif /* _TRACE_LIB_TRACEPOINTS_H */
