// SPDX-License-Identifier: GPL-2.0
/* Checks what <linux/ftrace_fast.h> tells the fast trampolines against the definitions in C. */
#include <linux/ftrace_fast.h>

#include "core/record.h"
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
#include "tracers/graph/graph.h"
#endif

#define AT(offset, type, member)	static_assert((offset) == offsetof(struct type, member))
#define IN_RECORD(offset, type, member)	AT((offset) - 4, type, member)
#define LENGTH(length, type)		static_assert((length) - 4 == sizeof(struct type))
#define SAME(fast, original)		static_assert((fast) == (original))
#define FLAG(name)			SAME(FAST_FLAG_##name, TRACE_FLAG_##name)

AT(FAST_STATE_DISABLED, rb_cpu_state, disabled);
AT(FAST_STATE_BUFFER, rb_cpu_state, cpu_buffer);
AT(FAST_STATE_RB, rb_cpu_state, rb);
AT(FAST_RB_OWNER, ring_buffer, owner);
SAME(FAST_STOPPED, RB_DISABLE_STOPPED);
SAME(FAST_HINTS, RB_DISABLE_HINTS);

AT(FAST_TAIL, rb_cpu_buffer, tail);
AT(FAST_CALL_LIMIT, rb_cpu_buffer, call_limit);
AT(FAST_PAGE, rb_cpu_buffer, page);
AT(FAST_RECORDS, rb_cpu_buffer, records);
AT(FAST_ATTENTION, rb_cpu_buffer, attention);
AT(FAST_STATE, rb_cpu_buffer, state);
AT(FAST_OWN_TS, rb_cpu_buffer, fast_ts);
AT(FAST_LINE, rb_cpu_buffer, line);
AT(FAST_LAST_TS, rb_cpu_buffer, ts);

SAME(FAST_ENTER, RB_TAIL_ENTER_FAST);
SAME(FAST_DELTA_MAX, RB_DELTA_MAX);
SAME(FAST_TYPE_BITS, RB_TYPE_BITS);
AT(FAST_PAGE_COMMIT, rb_page, commit);
AT(FAST_PAGE_DATA, rb_page, data);

AT(FAST_FUNCTION_PIDS, trace_array, function_pids);
AT(FAST_PIDS_VERSION, pid_filter, version);
AT(FAST_PIDS_VERDICTS, pid_filter, verdicts);
AT(FAST_PIDS_PASSED, pid_verdicts, passed);
AT(FAST_PIDS_SKIPPED, pid_verdicts, skipped);

IN_RECORD(FAST_ENT_FLAGS, trace_entry, flags);
IN_RECORD(FAST_ENT_DEPTHS, trace_entry, preempt_count);
IN_RECORD(FAST_ENT_PID, trace_entry, pid);
FLAG(IRQS_OFF);
FLAG(NEED_RESCHED_LAZY);
FLAG(NEED_RESCHED);
FLAG(HARDIRQ);
FLAG(SOFTIRQ);
FLAG(PREEMPT_RESCHED);
FLAG(NMI);
FLAG(BH_OFF);

SAME(FAST_CALL_TYPE, RECORD_FUNCTION);
IN_RECORD(FAST_CALL_IP, function_record, ip);
IN_RECORD(FAST_CALL_PARENT, function_record, parent_ip);
LENGTH(FAST_CALL_LENGTH, function_record);
SAME(FAST_CALL_LENGTH, RB_CALL_LENGTH);

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
SAME(FAST_ENTRY_TYPE, RECORD_GRAPH_ENTRY);
IN_RECORD(FAST_ENTRY_FUNC, graph_entry_record, func);
IN_RECORD(FAST_ENTRY_DEPTH, graph_entry_record, depth);
LENGTH(FAST_ENTRY_LENGTH, graph_entry_record);

SAME(FAST_EXIT_TYPE, RECORD_GRAPH_EXIT);
IN_RECORD(FAST_EXIT_FUNC, graph_exit_record, func);
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
IN_RECORD(FAST_EXIT_RETVAL, graph_exit_record, retval);
#endif
IN_RECORD(FAST_EXIT_DEPTH, graph_exit_record, depth);
IN_RECORD(FAST_EXIT_OVERRUN, graph_exit_record, overrun);
IN_RECORD(FAST_EXIT_CALLTIME, graph_exit_record, calltime);
IN_RECORD(FAST_EXIT_RETTIME, graph_exit_record, rettime);
LENGTH(FAST_EXIT_LENGTH, graph_exit_record);

AT(FAST_STACK_TOP, fgraph_stack, top);
AT(FAST_STACK_LAST, fgraph_stack, frames[FGRAPH_MAX_FRAMES]);
AT(FAST_FRAME_RET, fgraph_frame, ret);
AT(FAST_FRAME_KEY, fgraph_frame, key);
AT(FAST_FRAME_START, fgraph_frame, start);
AT(FAST_FRAME_SITE, fgraph_frame, site);
AT(FAST_FRAME_OWNER, fgraph_frame, owner);
AT(FAST_FRAME_DEPTH, fgraph_frame, depth);
AT(FAST_FRAME_FLAGS, fgraph_frame, flags);
SAME(FAST_FRAME_SIZE, sizeof(struct fgraph_frame));
SAME(BIT(FAST_FRAME_EXIT_BIT), FGRAPH_FAST_EXIT);

SAME(FAST_MAX_GOPS, FGRAPH_MAX_OPS);
AT(0, graph_recorder, gops.ops);
AT(FAST_GOPS_ID, graph_recorder, gops.id);
AT(FAST_GRAPH_CPUS, graph_recorder, cpus);
AT(FAST_GRAPH_INSTANCE, graph_recorder, tr);
AT(FAST_GRAPH_DEPTH_LIMIT, graph_recorder, depth_limit);
AT(FAST_GRAPH_HAS_ROOTS, graph_recorder, has_roots);
#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#ifdef CONFIG_X86
AT(FAST_HOST_OFFSET, cyc2ns, data[0].cyc2ns_offset);
#else
SAME(FAST_LINE_SHIFT, CLOCK_LINE_SHIFT);
#endif
