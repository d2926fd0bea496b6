/* SPDX-License-Identifier: GPL-2.0 */
/* What perf, bpf(2) and events call in the host's bpf_trace.c. Part of <linux/trace_events.h>. */
#ifndef _LINUX_TRACE_BPF_H
#define _LINUX_TRACE_BPF_H

#ifdef CONFIG_BPF_EVENTS

/* Runs the BPF programs of @call, with preemption disabled. Non-zero passes the hit on to perf. */
unsigned int trace_call_bpf(struct trace_event_call *call, void *ctx);
/* Likewise for a system call event, where a probe may fault. The programs may sleep. */
unsigned int trace_call_bpf_faultable(struct trace_event_call *call, void *ctx);

/* BPF programs on perf events. */
int perf_event_attach_bpf_prog(struct perf_event *event, struct bpf_prog *prog, u64 cookie);
void perf_event_detach_bpf_prog(struct perf_event *event);
int perf_event_query_prog_array(struct perf_event *event, void __user *query);
int bpf_get_perf_event_info(const struct perf_event *event, u32 *prog_id, u32 *fd_type,
			    const char **name, u64 *offset, u64 *address, unsigned long *missed);

/* BPF programs on many functions at once. */
int bpf_kprobe_multi_link_attach(const union bpf_attr *attr, struct bpf_prog *prog);
int bpf_uprobe_multi_link_attach(const union bpf_attr *attr, struct bpf_prog *prog);
int bpf_tracing_multi_attach(struct bpf_prog *prog, const union bpf_attr *attr);

/* BPF programs on raw tracepoints, which get the tracepoint's arguments directly. */
struct bpf_raw_event_map *bpf_get_raw_tracepoint(const char *name);
void bpf_put_raw_tracepoint(struct bpf_raw_event_map *map);
int bpf_probe_register(struct bpf_raw_event_map *map, struct bpf_raw_tp_link *link);
int bpf_probe_unregister(struct bpf_raw_event_map *map, struct bpf_raw_tp_link *link);

#define __BPF_RUNNER(count, args...) void bpf_trace_run##count(struct bpf_raw_tp_link *link, args)
__BPF_RUNNER(1, u64);
__BPF_RUNNER(2, u64, u64);
__BPF_RUNNER(3, u64, u64, u64);
__BPF_RUNNER(4, u64, u64, u64, u64);
__BPF_RUNNER(5, u64, u64, u64, u64, u64);
__BPF_RUNNER(6, u64, u64, u64, u64, u64, u64);
__BPF_RUNNER(7, u64, u64, u64, u64, u64, u64, u64);
__BPF_RUNNER(8, u64, u64, u64, u64, u64, u64, u64, u64);
__BPF_RUNNER(9, u64, u64, u64, u64, u64, u64, u64, u64, u64);
__BPF_RUNNER(10, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64);
__BPF_RUNNER(11, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64);
__BPF_RUNNER(12, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64);
#undef __BPF_RUNNER

#else /* !CONFIG_BPF_EVENTS: no program can be attached */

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
#define bpf_tracing_multi_attach	trace_bpf_absent
#define trace_call_bpf_faultable	trace_call_bpf

static inline struct bpf_raw_event_map *bpf_get_raw_tracepoint(const char *name) { return NULL; }
static inline void bpf_put_raw_tracepoint(struct bpf_raw_event_map *map) { }
static inline void perf_event_detach_bpf_prog(struct perf_event *event) { }
static inline unsigned int trace_call_bpf(struct trace_event_call *call, void *ctx) { return 1; }

#endif /* CONFIG_BPF_EVENTS */

#endif /* _LINUX_TRACE_BPF_H */
