/* SPDX-License-Identifier: GPL-2.0 */
/* Probes that get control through a hook on function entry. */
#ifndef _TRACE_PROBES_FPROBE_H
#define _TRACE_PROBES_FPROBE_H

#include "hooks/hooks.h"
#include "probes/probes.h"

/*
 * One arming. A task can be preempted on its way into the callback for longer
 * than the probe lives, so this outlives the probe, and nobody has to wait.
 */
struct probe_hook {
	struct ftrace_ops ops;
	struct probe __rcu *probe;	/* NULL once disarmed */
	bool as_data;			/* only calls with the probe as first argument count */
	struct retiree retiree;
};

/* The caller gives ->ops its filters and registers it. Freeing undoes both, and takes NULL. */
struct probe_hook *probe_hook_new(struct probe *probe);
void probe_hook_free(struct probe_hook *hook);

/* The module that a notifier of tracepoints is told about. */
#ifdef CONFIG_MODULES
#define tp_module_of(data) (((struct tp_module *)(data))->mod)
#else
#define tp_module_of(data) ((void)(data), NULL)
#endif

#endif /* _TRACE_PROBES_FPROBE_H */
