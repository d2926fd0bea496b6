// SPDX-License-Identifier: GPL-2.0
/* The function commands that need nothing but an instance. */
#include "core/record.h"
#include "tracers/function/commands.h"

static bool is_on(struct trace_array *tr, void *data)
{
	return ring_is_on(tr->ring);
}

static bool is_off(struct trace_array *tr, void *data)
{
	return !ring_is_on(tr->ring);
}

static void switch_on(struct trace_array *tr, void *data, unsigned long ip)
{
	ring_set_on(tr->ring, true);
}

static void switch_off(struct trace_array *tr, void *data, unsigned long ip)
{
	ring_set_on(tr->ring, false);
}

static int make_room(struct trace_array *tr, const char *arguments, void **data,
		     struct refusal *why)
{
	return instance_expand(tr, why);
}

static void record_stack(struct trace_array *tr, void *data, unsigned long ip)
{
	record_kernel_stack(tr, ip + MCOUNT_INSN_SIZE);
}

static void dump_all(struct trace_array *tr, void *data, unsigned long ip)
{
	ftrace_dump(DUMP_ALL);
}

static void dump_this_cpu(struct trace_array *tr, void *data, unsigned long ip)
{
	ftrace_dump(DUMP_ORIG);
}

static struct function_command basic_commands[] = {
	{ .name = "traceon", .wanted = is_off, .run = switch_on },
	{ .name = "traceoff", .wanted = is_on, .run = switch_off },
	{ .name = "stacktrace", .bind = make_room, .wanted = is_on, .run = record_stack },
	{ .name = "dump", .once = true, .run = dump_all },
	{ .name = "cpudump", .once = true, .run = dump_this_cpu },
};

static int __init register_basic_commands(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(basic_commands); i++)
		function_command_register(&basic_commands[i]);
	return 0;
}
core_initcall(register_basic_commands);
