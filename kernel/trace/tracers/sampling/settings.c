// SPDX-License-Identifier: GPL-2.0
/* The files that hold a sampling tracer's settings, in microseconds. */
#include "tracers/sampling/settings.h"

int sampling_setting_show(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", ((const struct sampling_setting *)node->data)->us);
	return 0;
}

int sampling_setting_set(struct input *in)
{
	struct sampling_setting *setting = in->node.data;
	const struct sampling_setting *floor = setting->floor, *ceiling = setting->ceiling;
	unsigned long us;
	int err = trace_fs_parse_uint(in, setting->max ?: SAMPLING_SETTING_MAX, &us);

	if (err)
		return err;
	if (us < setting->min)
		return refuse(&in->why, -EINVAL, "'%.64s' is below the limit of %lu", in->text,
			      setting->min);
	if (floor && us < floor->us)
		return refuse(&in->why, -EINVAL, "'%.64s' is below %s, which is %lu; lower that first",
			      in->text, floor->name, floor->us);
	if (ceiling && us > ceiling->us)
		return refuse(&in->why, -EINVAL, "'%.64s' is above %s, which is %lu; raise that first",
			      in->text, ceiling->name, ceiling->us);
	WRITE_ONCE(setting->us, us);
	return 0;
}
