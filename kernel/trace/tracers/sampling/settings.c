// SPDX-License-Identifier: GPL-2.0
/* The files that hold a time of hwlat, osnoise or timerlat. */
#include <linux/seq_file.h>

#include "tracers/sampling/settings.h"

int noise_setting_show(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", ((const struct noise_setting *)node->data)->us);
	return 0;
}

int noise_setting_set(struct input *in)
{
	struct noise_setting *setting = in->node.data;
	const struct noise_setting *floor = setting->floor, *ceiling = setting->ceiling;
	unsigned long us;
	int err = input_number(in, setting->most ?: MAX_NOISE_SETTING, &us);

	if (err)
		return err;
	if (us < setting->least)
		return refuse(&in->why, -EINVAL, "'%.64s' is below the limit of %lu", in->text,
			      setting->least);
	if (floor && us < floor->us)
		return refuse(&in->why, -EINVAL, "'%.64s' is below %s, which is %lu; lower that first",
			      in->text, floor->name, floor->us);
	if (ceiling && us > ceiling->us)
		return refuse(&in->why, -EINVAL, "'%.64s' is above %s, which is %lu; raise that first",
			      in->text, ceiling->name, ceiling->us);
	WRITE_ONCE(setting->us, us);
	return 0;
}

/* @folder is NULL if it could not be made. */
int noise_fill(struct dentry *folder, const struct trace_file *file)
{
	int err = folder ? 0 : -ENOMEM;

	for (; file->name && !err; file++) {
		struct trace_node node = { file, &top_instance, RING_ALL_CPUS, file->data };

		err = trace_file_create(folder, file->name, &node);
	}
	return err;
}
