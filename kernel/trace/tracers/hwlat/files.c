// SPDX-License-Identifier: GPL-2.0
/* The files in hwlat_detector/. */
#include <linux/tracefs.h>

#include "tracers/hwlat/hwlat.h"

static const char *const modes[HWLAT_MODES] = {
	[HWLAT_ANYWHERE] = "none", [HWLAT_ROUND_ROBIN] = "round-robin", [HWLAT_PER_CPU] = "per-cpu",
};

static int show_mode(struct seq_file *m, const struct trace_node *node)
{
	enum hwlat_mode chosen = READ_ONCE(hwlat_mode);

	for (int mode = 0; mode < HWLAT_MODES; mode++) {
		seq_printf(m, mode == chosen ? "[%s]" : "%s", modes[mode]);
		seq_putc(m, mode == HWLAT_MODES - 1 ? '\n' : ' ');
	}
	return 0;
}

static int set_mode(struct input *in)
{
	char *name = trace_fs_parse_choice(in);
	int mode = match_string(modes, HWLAT_MODES, name);

	if (mode < 0)
		return refuse_at(&in->why, name, -EINVAL,
				 "'%.64s' is not none, round-robin or per-cpu", name);
	hwlat_set_mode(mode);
	return 0;
}

static const struct trace_file files[] = {
	{ .name = "mode", .show = show_mode, .set = set_mode },
	SAMPLING_SETTING("width", hwlat_width),
	SAMPLING_SETTING("window", hwlat_window),
	{}
};

static int create_dir(struct trace_array *tr)
{
	return tr->name ? 0 : trace_fs_fill_subdir(tr, tracefs_create_dir("hwlat_detector", NULL), files);
}

TRACE_FILE_SET(hwlat_files, .populate = create_dir,
	       .help = "  hwlat_detector/\n"
		       "\t\tThe tracer hwlat spins for 'width' us of each 'window', on CPUs by 'mode'.\n");
