// SPDX-License-Identifier: GPL-2.0
/* events/ftrace: the formats of the tracers' own records, for clients to parse them by. */
#include "events/internal.h"
#include "output/output.h"

#define ROW(record, member, c_type, bytes, more...) {				\
	.type = c_type, .name = #member, .size = bytes,				\
	.offset = offsetof(struct record##_record, member), more		\
}
#define FIELD(record, c_type, member) \
	ROW(record, member, #c_type, sizeof(c_type), .is_signed = is_signed_type(c_type))
#define ADDRESS(record, member) \
	ROW(record, member, "unsigned long", sizeof(long), .filter_type = FILTER_TRACE_FN)
#define ARGS(record)		ROW(record, args, "unsigned long[]", 0)
#define REST(record, c_type)	ROW(record, buf, #c_type "[]", 0)
#define CALLERS(record)								\
	ROW(record, caller, "unsigned long[]", STACK_RECORD_CALLERS * sizeof(long),	\
	    .len = STACK_RECORD_CALLERS)

#define FRAME(i)	", (void *)REC->caller[" #i "]"
#define STACK_FORMAT								\
	"\"\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\" \"\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\" "	\
	"\"\\t=> %ps\\n\\t=> %ps\\n\""							\
	FRAME(0) FRAME(1) FRAME(2) FRAME(3) FRAME(4) FRAME(5) FRAME(6) FRAME(7)

#define TASK_VALUES(which) ", REC->" which "_pid, REC->" which "_prio, REC->" which "_state"
#define SWITCH_FORMAT(arrow)								\
	"\"%u:%u:%u  " arrow " %u:%u:%u [%03u]\"" TASK_VALUES("prev") TASK_VALUES("next") \
	", REC->next_cpu"
#define SWITCH(number, name, arrow)							\
	BUILTIN(number, name, SWITCH_FORMAT(arrow),					\
		FIELD(switch, unsigned int, prev_pid), FIELD(switch, unsigned int, next_pid), \
		FIELD(switch, unsigned int, next_cpu), FIELD(switch, unsigned char, prev_prio), \
		FIELD(switch, unsigned char, prev_state), FIELD(switch, unsigned char, next_prio), \
		FIELD(switch, unsigned char, next_state))

#define CALL_VALUES	", (void *)REC->ip, (void *)REC->parent_ip"
#define REPEAT_VALUES	", REC->count, (((u64)(REC)->top_delta_ts << 32) | (REC)->bottom_delta_ts)"
#define EXIT_VALUES	", (void *)REC->func, REC->depth, REC->calltime, REC->rettime, REC->depth"

#define NAME(record, member, bytes) ROW(record, member, "char[]", bytes, .len = bytes)

#define HWLAT_FORMAT									\
	"\"cnt:%u\\tts:%010llu.%010lu\\tinner:%llu\\touter:%llu\\tcount:%d\\tnmi-ts:%llu"	\
	"\\tnmi-count:%u\\n\", REC->seqnum, REC->tv_sec, REC->tv_nsec, REC->duration, "	\
	"REC->outer_duration, REC->count, REC->nmi_total_ts, REC->nmi_count"
#define OSNOISE_FORMAT									\
	"\"noise:%llu\\tmax_sample:%llu\\thw:%u\\tnmi:%u\\tirq:%u\\tsoftirq:%u\\tthread:%u\\n\", " \
	"REC->noise, REC->max_sample, REC->hw_count, REC->nmi_count, REC->irq_count, "	\
	"REC->softirq_count, REC->thread_count"
#define TIMERLAT_VALUES	", REC->seqnum, REC->context, REC->timer_latency"
#define MMIO_VALUES(second, third) \
	", (unsigned long)REC->phys, REC->" second ", REC->" third ", REC->map_id, REC->opcode"
#define BRANCH_VALUES \
	", REC->line, REC->func, REC->file, REC->correct, REC->constant ? \" CONSTANT\" : \"\""

#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
#define RETVAL_FIELD	FIELD(graph_exit, unsigned long, retval),
#define RETVAL_TEXT	" retval: %lx"
#define RETVAL_VALUE	", REC->retval"
#else
#define RETVAL_FIELD
#define RETVAL_TEXT
#define RETVAL_VALUE
#endif

static const struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	return call->data;
}

static const struct trace_event_class builtin_class = { .system = "ftrace", .fields = fields_of };

#define BUILTIN(number, event_name, format, rows...) {					\
	.class = &builtin_class, .name = event_name, .event.type = number,		\
	.flags = TRACE_EVENT_FL_IGNORE_ENABLE, .print_fmt = format,			\
	.data = (void *)(const struct trace_event_fields[]){ rows, {} },		\
}

static struct trace_event_call builtin_events[] = {
	BUILTIN(RECORD_FUNCTION, "function",
		"\" %ps <-- %ps\"" CALL_VALUES,
		ADDRESS(function, ip), ADDRESS(function, parent_ip), ARGS(function_args)),

	BUILTIN(RECORD_FUNC_REPEATS, "func_repeats",
		"\" %ps <-%ps\\t(repeats:%u  delta: -%llu)\"" CALL_VALUES REPEAT_VALUES,
		ADDRESS(repeats, ip), ADDRESS(repeats, parent_ip), FIELD(repeats, u16, count),
		FIELD(repeats, u16, top_delta_ts), FIELD(repeats, u32, bottom_delta_ts)),

	SWITCH(RECORD_SWITCH, "context_switch", "==>"),
	SWITCH(RECORD_WAKEUP, "wakeup", "==+"),

	BUILTIN(RECORD_GRAPH_ENTRY, "funcgraph_entry",
		"\"--> %ps (%d)\", (void *)REC->func, REC->depth",
		ADDRESS(graph_entry, func), FIELD(graph_entry, int, depth), ARGS(graph_detailed)),

	BUILTIN(RECORD_GRAPH_EXIT, "funcgraph_exit",
		"\"<-- %ps (%d) (start: %llx  end: %llx) over: %d" RETVAL_TEXT "\""
		EXIT_VALUES RETVAL_VALUE,
		ADDRESS(graph_exit, func), RETVAL_FIELD FIELD(graph_exit, int, depth),
		FIELD(graph_exit, unsigned int, overrun),
		FIELD(graph_exit, unsigned long long, calltime),
		FIELD(graph_exit, unsigned long long, rettime)),

	BUILTIN(RECORD_KERNEL_STACK, "kernel_stack", STACK_FORMAT,
		FIELD(kernel_stack, int, size), CALLERS(kernel_stack)),

	BUILTIN(RECORD_USER_STACK, "user_stack", STACK_FORMAT,
		FIELD(user_stack, unsigned int, tgid), CALLERS(user_stack)),

	BUILTIN(RECORD_PRINT, "print", "\"%ps: %s\", (void *)REC->ip, REC->buf",
		ADDRESS(print, ip), REST(print, char)),

	BUILTIN(RECORD_BPRINT, "bprint", "\"%ps: %s\", (void *)REC->ip, REC->fmt",
		ADDRESS(bprint, ip), FIELD(bprint, const char *, fmt), REST(bprint, u32)),

	BUILTIN(RECORD_BPUTS, "bputs", "\"%ps: %s\", (void *)REC->ip, REC->str",
		ADDRESS(bputs, ip), FIELD(bputs, const char *, str)),

	BUILTIN(RECORD_MMIO_RW, "mmiotrace_rw",
		"\"%lx %lx %lx %d %x %x\"" MMIO_VALUES("value", "pc") ", REC->width",
		FIELD(mmio_rw, resource_size_t, phys), FIELD(mmio_rw, unsigned long, value),
		FIELD(mmio_rw, unsigned long, pc), FIELD(mmio_rw, int, map_id),
		FIELD(mmio_rw, unsigned char, opcode), FIELD(mmio_rw, unsigned char, width)),

	BUILTIN(RECORD_MMIO_MAP, "mmiotrace_map",
		"\"%lx %lx %lx %d %x\"" MMIO_VALUES("virt", "len"),
		FIELD(mmio_map, resource_size_t, phys), FIELD(mmio_map, unsigned long, virt),
		FIELD(mmio_map, unsigned long, len), FIELD(mmio_map, int, map_id),
		FIELD(mmio_map, unsigned char, opcode)),

	BUILTIN(RECORD_BRANCH, "branch", "\"%u:%s:%s (%u)%s\"" BRANCH_VALUES,
		FIELD(branch, unsigned int, line), NAME(branch, func, 31), NAME(branch, file, 21),
		FIELD(branch, char, correct), FIELD(branch, char, constant)),

	BUILTIN(RECORD_HWLAT, "hwlat", HWLAT_FORMAT,
		FIELD(hwlat, u64, duration), FIELD(hwlat, u64, outer_duration),
		FIELD(hwlat, u64, nmi_total_ts), FIELD(hwlat, s64, tv_sec),
		FIELD(hwlat, long, tv_nsec), FIELD(hwlat, unsigned int, nmi_count),
		FIELD(hwlat, unsigned int, seqnum), FIELD(hwlat, unsigned int, count)),

	BUILTIN(RECORD_OSNOISE, "osnoise", OSNOISE_FORMAT,
		FIELD(osnoise, u64, noise), FIELD(osnoise, u64, runtime),
		FIELD(osnoise, u64, max_sample), FIELD(osnoise, unsigned int, hw_count),
		FIELD(osnoise, unsigned int, nmi_count), FIELD(osnoise, unsigned int, irq_count),
		FIELD(osnoise, unsigned int, softirq_count),
		FIELD(osnoise, unsigned int, thread_count)),

	BUILTIN(RECORD_TIMERLAT, "timerlat",
		"\"seq:%u\\tcontext:%d\\ttimer_latency:%llu\\n\"" TIMERLAT_VALUES,
		FIELD(timerlat, unsigned int, seqnum), FIELD(timerlat, int, context),
		FIELD(timerlat, u64, timer_latency)),

	BUILTIN(RECORD_RAW_DATA, "raw_data", "\"id:%04x %08x\", REC->id, (int)REC->buf[0]",
		FIELD(raw_data, unsigned int, id), REST(raw_data, char)),
};

void __init builtin_events_init(void)
{
	for (int i = 0; i < ARRAY_SIZE(builtin_events); i++) {
		struct trace_event_call *call = &builtin_events[i];
		const struct trace_event *printer = text_printer_find(call->event.type);

		/* Those that can be injected are printed like any event, by tp_printk too. */
		call->event.funcs = printer ? printer->funcs : NULL;
		event_register(call, NULL);
	}
}
