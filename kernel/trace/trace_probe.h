/* SPDX-License-Identifier: GPL-2.0 */
/* The declarations that the host's bpf_trace.c expects in a header of this name. */
#ifndef _TRACE_TRACE_PROBE_H
#define _TRACE_TRACE_PROBE_H

#include <linux/trace_events.h>

/* Whether a BPF program on @call may override the return value of the probed function. */
#ifdef CONFIG_KPROBE_EVENTS
bool trace_kprobe_on_func_entry(struct trace_event_call *call);
bool trace_kprobe_error_injectable(struct trace_event_call *call);
#else
static inline bool trace_kprobe_on_func_entry(struct trace_event_call *call) { return false; }
static inline bool trace_kprobe_error_injectable(struct trace_event_call *call) { return false; }
#endif

/* While a uprobe's BPF programs run, current->utask->vaddr points to this structure. */
struct uprobe_dispatch_data {
	unsigned long bp_addr;	/* the probed instruction; for a uretprobe, the function */
};

#endif /* _TRACE_TRACE_PROBE_H */
