// SPDX-License-Identifier: GPL-2.0
/* events/ftrace: the formats of the tracers' own records, for clients to parse them by. */
#include "events/internal.h"

#define ROW(record, member, c_type, bytes, more...) {				\
	.type = c_type, .name = #member, .size = bytes,				\
	.offset = offsetof(struct record##_record, member), more		\
}
#define FIELD(record, c_type, member) \
	ROW(record, member, #c_type, sizeof(c_type), .is_signed = is_signed_type(c_type))
#define ADDRESS(record, member) \
	ROW(record, member, "unsigned long", sizeof(long), .filter_type = FILTER_TRACE_FN)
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
		ADDRESS(function, ip), ADDRESS(function, parent_ip)),

	BUILTIN(RECORD_FUNC_REPEATS, "func_repeats",
		"\" %ps <-%ps\\t(repeats:%u  delta: -%llu)\"" CALL_VALUES REPEAT_VALUES,
		ADDRESS(repeats, ip), ADDRESS(repeats, parent_ip), FIELD(repeats, u16, count),
		FIELD(repeats, u16, top_delta_ts), FIELD(repeats, u32, bottom_delta_ts)),

	SWITCH(RECORD_SWITCH, "context_switch", "==>"),
	SWITCH(RECORD_WAKEUP, "wakeup", "==+"),

	BUILTIN(RECORD_GRAPH_ENTRY, "funcgraph_entry",
		"\"--> %ps (%d)\", (void *)REC->func, REC->depth",
		ADDRESS(graph_entry, func), FIELD(graph_entry, int, depth)),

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

	BUILTIN(RECORD_RAW_DATA, "raw_data", "\"id:%04x %08x\", REC->id, (int)REC->buf[0]",
		FIELD(raw_data, unsigned int, id), REST(raw_data, char)),
};

void __init builtin_events_init(void)
{
	for (int i = 0; i < ARRAY_SIZE(builtin_events); i++)
		event_register(&builtin_events[i], NULL);
}
