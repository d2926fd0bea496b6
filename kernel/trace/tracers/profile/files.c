// SPDX-License-Identifier: GPL-2.0
/* The function profiler's files: function_profile_enabled and trace_stat/function<cpu>. */
#include <linux/kallsyms.h>
#include <linux/module.h>

#include "fs/fs.h"
#include "lib/unloaded_symbols.h"
#include "lib/viewpoint.h"
#include "tracers/graph/graph.h"
#include "tracers/profile/profile.h"

static void show_time(struct seq_file *m, u64 ns)
{
	char text[GRAPH_COLUMN_MAX];

	seq_puts(m, "    ");
	seq_write(m, text, trace_graph_fmt_duration(text, ns) - text);
}

struct trace_option trace_profile_options[] = {
	{ "prof-text-offset", .top_only = true },
	{}
};

/* Returns false if the text at @ip has been freed. */
static bool name_by_offset(char *name, unsigned long ip)
{
	if (is_kernel_text(ip))
		return snprintf(name, KSYM_NAME_LEN, "_text+%#lx", ip - (unsigned long)_text);
#ifdef CONFIG_MODULES
	scoped_guard(preempt) {
		struct module *mod = __module_text_address(ip);

		if (mod && !trace_unloaded_owns(ip))
			return snprintf(name, KSYM_NAME_LEN, "%s+%#lx", mod->name,
					ip - (unsigned long)mod->mem[MOD_TEXT].base);
	}
#endif
	return false;
}

static void show_line(struct seq_file *m, const struct profile_line *line)
{
	char name[KSYM_NAME_LEN];

	scoped_viewpoint(&line->first_seen);
	if (!(option_on(&trace_top_level, trace_profile_options) && name_by_offset(name, line->ip)) &&
	    !kallsyms_lookup(line->ip, NULL, NULL, NULL, name))
		snprintf(name, sizeof(name), "0x%lx", line->ip);
	seq_printf(m, "  %-30s  %10llu", name, line->hits);
	show_time(m, line->time);
	show_time(m, line->average);
	show_time(m, line->variance);
	seq_putc(m, '\n');
}

static int show_table(struct seq_file *m, const struct trace_node *node)
{
	struct trace_profile_report *report __free(kvfree) = trace_profile_report(node->cpu);

	if (!report)
		return -ENOMEM;
	seq_printf(m, "  %-39s%-7s%-16s%-16s%s\n", "Function", "Hit", "Time", "Avg", "s^2");
	seq_printf(m, "  %-39s%-7s%-16s%-16s%s\n", "--------", "---", "----", "---", "---");
	for (unsigned int i = 0; i < report->count && !seq_has_overflowed(m); i++)
		show_line(m, &report->lines[i]);
	if (report->missed)
		seq_printf(m, "# %llu calls are missing: the table was full\n", report->missed);
	if (report->overruns)
		seq_printf(m, "# %lu calls, on all CPUs, are missing: overruns\n", report->overruns);
	return 0;
}

static int create_stat_files(struct trace_array *tr)
{
	static const struct trace_file table_file = { .name = "function", .show = show_table };
	struct trace_node node = { .file = &table_file, .tr = tr };
	struct dentry *dir;
	char name[24];
	int err = 0;

	if (tr != &trace_top_level)
		return 0;
	dir = trace_fs_stat_dir();
	if (!dir)
		return -ENOMEM;
	for_each_possible_cpu(node.cpu) {
		snprintf(name, sizeof(name), "function%d", node.cpu);
		err = err ?: trace_fs_create(dir, name, &node);
	}
	return err;
}

static int show_enabled(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", trace_profile_enabled);
	return 0;
}

static int set_enabled(struct input *in)
{
	unsigned long on;
	int err = trace_fs_parse_uint(in, ULONG_MAX, &on);

	if (err)
		return err;
	if (on)
		return trace_profile_start(&in->why);
	trace_profile_stop();
	return 0;
}

static const struct trace_file profile_files[] = {
	{
		.name = "function_profile_enabled",
		.help = "1 counts and times the functions of set_ftrace_filter, in trace_stat/",
		.flags = FILE_TOP_ONLY,
		.show = show_enabled,
		.set = set_enabled,
	},
	{}
};
TRACE_FILES(profile_files, .populate = create_stat_files);
