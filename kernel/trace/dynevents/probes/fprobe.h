/* SPDX-License-Identifier: GPL-2.0 */
/* Probes that get control through a hook on function entry. */
#ifndef _TRACE_DYNEVENTS_PROBES_FPROBE_H
#define _TRACE_DYNEVENTS_PROBES_FPROBE_H

#include "dynevents/probes/probes.h"
#include "ftrace/ops/ops.h"

/* The module that a notifier of tracepoints is told about. */
#ifdef CONFIG_MODULES
#define tp_module_of(data) (((struct tp_module *)(data))->mod)
#else
#define tp_module_of(data) ((void)(data), NULL)
#endif

int probe_check_lockdown(struct refusal *why);

#endif /* _TRACE_DYNEVENTS_PROBES_FPROBE_H */
