// SPDX-License-Identifier: GPL-2.0
/* The files in osnoise/. */
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "tracers/osnoise/osnoise.h"

static const char *const options[] = {
	[OSNOISE_WORKLOAD]		= "OSNOISE_WORKLOAD",
	[PANIC_ON_STOP]			= "PANIC_ON_STOP",
	[OSNOISE_PREEMPT_DISABLE]	= "OSNOISE_PREEMPT_DISABLE",
	[OSNOISE_IRQ_DISABLE]		= "OSNOISE_IRQ_DISABLE",
	[TIMERLAT_ALIGN]		= "TIMERLAT_ALIGN",
};

/* The file's data is its parser, which edits a copy of the setup. Apply that if it succeeds. */
static int set_setup(struct input *in)
{
	int (*parse)(struct input *in, struct osnoise_setup *draft) = in->node.data;
	struct osnoise_setup *draft __free(kfree) = kmemdup(&osnoise_setup, sizeof(*draft), GFP_KERNEL);
	int err = draft ? parse(in, draft) : -ENOMEM;

	if (!err)
		osnoise_change_setup(draft);
	return err;
}

static int show_options(struct seq_file *m, const struct trace_node *node)
{
	seq_puts(m, osnoise_setup.options == OSNOISE_DEFAULTS ? "DEFAULTS " : "NO_DEFAULTS ");
	for (int i = 0; i < ARRAY_SIZE(options); i++)
		seq_printf(m, "%s%s ", osnoise_setup.options & BIT(i) ? "" : "NO_", options[i]);
	seq_putc(m, '\n');
	return 0;
}

/*
 * One write may hold several words. NO_DEFAULTS is accepted only in front of others, so that
 * what the file shows can be written back.
 */
static int parse_options(struct input *in, struct osnoise_setup *draft)
{
	char *rest = in->text + str_has_prefix(in->text, "NO_DEFAULTS ");

	do {
		char *word = strsep(&rest, " \t\r\n");
		size_t negation = str_has_prefix(word, "NO_");
		int option = match_string(options, ARRAY_SIZE(options), word + negation);

		if (option >= 0)
			__assign_bit(option, &draft->options, !negation);
		else if (!strcmp(word, "DEFAULTS"))
			draft->options = OSNOISE_DEFAULTS;
		else if (*word || !rest)
			return refuse_at(&in->why, word, -EINVAL,
					 "'%.64s' cannot be set; the file lists the options", word);
	} while (rest);
	return 0;
}

static int show_cpus(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%*pbl\n", cpumask_pr_args(&osnoise_setup.cpus));
	return 0;
}

static int parse_cpus(struct input *in, struct osnoise_setup *draft)
{
	int err = bitmap_parselist(in->text, cpumask_bits(&draft->cpus), nr_cpu_ids);

	if (err == -ERANGE)
		return refuse(&in->why, err, "'%.64s' goes beyond CPU %u", in->text, nr_cpu_ids - 1);
	if (err)
		return refuse(&in->why, err, "'%.64s' is not a list of CPUs, such as 0,2-5 or all",
			      in->text);
	return 0;
}

static const struct trace_file files[] = {
	{ .name = "cpus", .show = show_cpus, .set = set_setup, .data = parse_cpus },
	{ .name = "options", .show = show_options, .set = set_setup, .data = parse_options },
	SAMPLING_SETTING("period_us", osnoise_period),
	SAMPLING_SETTING("runtime_us", osnoise_runtime),
	SAMPLING_SETTING("stop_tracing_us", osnoise_stop_single),
	SAMPLING_SETTING("stop_tracing_total_us", osnoise_stop_total),
	{}
};

static int create_dir(struct trace_array *tr)
{
	struct dentry *dir;
	int err;

	if (tr->name)
		return 0;
	dir = tracefs_create_dir("osnoise", NULL);
	err = trace_fs_fill_subdir(tr, dir, files);
	return IS_ENABLED(CONFIG_TIMERLAT_TRACER) && !err ? timerlat_create_files(dir) : err;
}

TRACE_FILE_SET(osnoise_files, .populate = create_dir,
	       .help = "  osnoise/\n"
		       "\t\tThe CPUs, periods and stop conditions of the noise-measuring threads.\n");
