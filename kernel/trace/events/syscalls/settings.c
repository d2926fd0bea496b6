// SPDX-License-Identifier: GPL-2.0
/* How much of user memory an instance's system call events record and show. */
#include "events/syscalls/internal.h"
#include "fs/fs.h"

struct syscall_settings {
	unsigned int buf_size;
	bool cutting;		/* counted in event_syscall_cutting */
	bool detailed;		/* counted in event_syscall_detailed */
};

static struct instance_part settings_part;

unsigned int event_syscall_detailed __read_mostly;
unsigned int event_syscall_cutting __read_mostly;

struct trace_option event_syscall_details[] = {
	{ "syscall-details", .initially = TRACE_SYSCALL_DECLARES_COPIES },
	{}
};

static struct syscall_settings *settings_of(const struct trace_array *tr)
{
	return instance_part(tr, &settings_part);
}

unsigned int event_syscall_buf_size(const struct trace_array *tr)
{
	return READ_ONCE(settings_of(tr)->buf_size);
}

static void set_size(struct trace_array *tr, unsigned int size)
{
	struct syscall_settings *settings = settings_of(tr);
	bool cutting = size < CONFIG_TRACE_SYSCALL_BUF_SIZE_DEFAULT;

	WRITE_ONCE(settings->buf_size, size);
	WRITE_ONCE(event_syscall_cutting, event_syscall_cutting + cutting - settings->cutting);
	settings->cutting = cutting;
}

static void count_detailed(struct trace_array *tr, bool on)
{
	if (settings_of(tr)->detailed == on)
		return;
	settings_of(tr)->detailed = on;
	syscall_want_touch(on);
	WRITE_ONCE(event_syscall_detailed, event_syscall_detailed + (on ? 1 : -1));
}

static int options_changed(struct trace_array *tr, struct refusal *why)
{
	count_detailed(tr, option_on(tr, event_syscall_details));
	return 0;
}

static void reset_settings(struct trace_array *tr, struct reset *reset)
{
	set_size(tr, CONFIG_TRACE_SYSCALL_BUF_SIZE_DEFAULT);
}

/* An instance starts with the top level's size, as with its options. */
static int init_settings(struct trace_array *tr)
{
	set_size(tr, tr->name ? event_syscall_buf_size(&trace_top_level) : CONFIG_TRACE_SYSCALL_BUF_SIZE_DEFAULT);
	return options_changed(tr, NULL);
}

static void exit_settings(struct trace_array *tr)
{
	count_detailed(tr, false);
	reset_settings(tr, NULL);
}

static struct instance_part settings_part = {
	.size = sizeof(struct syscall_settings),
	.init = init_settings,
	.exit = exit_settings,
	.reset = reset_settings,
	.options_changed = options_changed,
};

void __init event_syscall_settings_init(void)
{
	trace_options_register(event_syscall_details, NULL);
	trace_part_register(&settings_part);
}

static int show_buf_size(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%u\n", event_syscall_buf_size(node->tr));
	return 0;
}

/* Scripts write a large number to get as much as there is. */
static int set_buf_size(struct input *in)
{
	unsigned long size;
	int err = trace_fs_parse_uint(in, ULONG_MAX, &size);

	if (!err)
		set_size(in->node.tr, min(size, MAX_USER_BUF));
	return err;
}

static const struct trace_file syscall_files[] = {
	{
		.name = "syscall_user_buf_size", .show = show_buf_size, .set = set_buf_size,
		.help = "How many of the bytes that are written a system call's event records, up to 165.",
	},
	{}
};
TRACE_FILES(syscall_files);
