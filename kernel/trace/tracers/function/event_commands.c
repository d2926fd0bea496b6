// SPDX-License-Identifier: GPL-2.0
/* The function commands snapshot, enable_event and disable_event. */
#include "core/snapshot.h"
#include "events/events.h"
#include "tracers/function/commands.h"

static int bind_snapshot(struct trace_array *tr, const char *arguments, void **data,
			 struct refusal *why)
{
	return snapshot_hold(tr, why);
}

static void unbind_snapshot(struct trace_array *tr, void *data)
{
	snapshot_release(tr);
}

static void run_snapshot(struct trace_array *tr, void *data, unsigned long ip)
{
	snapshot_take(tr, RING_ALL_CPUS);
}

static int bind_event(struct trace_array *tr, const char *arguments, void **data,
		      struct refusal *why)
{
	struct trace_event_file *file = event_file_hold_named(tr, arguments, why);

	*data = file;
	return PTR_ERR_OR_ZERO(file);
}

static void unbind_event(struct trace_array *tr, void *data)
{
	event_file_unhold_named(data);
}

static bool is_on(struct trace_array *tr, void *data)
{
	return event_file_on(data);
}

static bool is_off(struct trace_array *tr, void *data)
{
	return !event_file_on(data);
}

static void run_enable(struct trace_array *tr, void *data, unsigned long ip)
{
	event_file_flip(data, true);
}

static void run_disable(struct trace_array *tr, void *data, unsigned long ip)
{
	event_file_flip(data, false);
}

static struct function_command commands[] = {
	{
		.name = "enable_event", .arguments = 2,
		.bind = bind_event, .unbind = unbind_event, .wanted = is_off, .run = run_enable,
	}, {
		.name = "disable_event", .arguments = 2,
		.bind = bind_event, .unbind = unbind_event, .wanted = is_on, .run = run_disable,
	}, {
		.name = "snapshot",
		.bind = bind_snapshot, .unbind = unbind_snapshot, .run = run_snapshot,
	},
};

static void remove_commands(struct trace_event_file *target)
{
	commands_disarm_bound(target->tr, target);
}

static int __init event_commands_init(void)
{
	event_remove_commands = remove_commands;
	for (int i = 0; i < ARRAY_SIZE(commands); i++)
		function_command_register(&commands[i]);
	return 0;
}
core_initcall(event_commands_init);
