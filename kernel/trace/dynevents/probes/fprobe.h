/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by fprobe and tracepoint probe events, which both get control through ftrace_ops. */
#ifndef _TRACE_DYNEVENTS_PROBES_FPROBE_H
#define _TRACE_DYNEVENTS_PROBES_FPROBE_H

#include "dynevents/probes/probes.h"
#include "fprobe/returns.h"
#include "ftrace/ops/ops.h"

/* The module in the data of a tracepoint module notifier. */
#ifdef CONFIG_MODULES
#define tp_module_of(data) (((struct tp_module *)(data))->mod)
#else
#define tp_module_of(data) ((void)(data), NULL)
#endif

int probe_check_lockdown(struct refusal *why);

#endif /* _TRACE_DYNEVENTS_PROBES_FPROBE_H */
