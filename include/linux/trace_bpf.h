/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What perf and bpf(2) call in the host's bpf_trace.c, for a kernel without
 * CONFIG_BPF_EVENTS: no program can be attached. Part of <linux/trace_events.h>.
 */
#ifndef _LINUX_TRACE_BPF_H
#define _LINUX_TRACE_BPF_H

static inline int trace_bpf_absent(const void *first, ...)
{
	return -EOPNOTSUPP;
}

#define perf_event_attach_bpf_prog	trace_bpf_absent
#define perf_event_query_prog_array	trace_bpf_absent
#define bpf_get_perf_event_info		trace_bpf_absent
#define bpf_probe_register		trace_bpf_absent
#define bpf_probe_unregister		trace_bpf_absent
#define bpf_kprobe_multi_link_attach	trace_bpf_absent
#define bpf_uprobe_multi_link_attach	trace_bpf_absent

static inline struct bpf_raw_event_map *bpf_get_raw_tracepoint(const char *name) { return NULL; }
static inline void bpf_put_raw_tracepoint(struct bpf_raw_event_map *map) { }
static inline void perf_event_detach_bpf_prog(struct perf_event *event) { }

/* Non-zero keeps the record. */
static inline unsigned int trace_call_bpf(struct trace_event_call *call, void *ctx) { return 1; }

#endif /* _LINUX_TRACE_BPF_H */
