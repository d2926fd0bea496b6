/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The settings of the sampling tracers. They are the same for all instances, since there is
 * one workload. Changing one needs trace_mutex.
 */
#ifndef _TRACE_TRACERS_SAMPLING_SETTINGS_H
#define _TRACE_TRACERS_SAMPLING_SETTINGS_H

#include <linux/time64.h>

#include "fs/fs.h"

#define SAMPLING_SETTING_MAX (LONG_MAX / NSEC_PER_USEC)

/**
 * struct sampling_setting - a time, which a running workload uses from its next period on
 * @name: the name of its file
 * @us: the value, in microseconds
 * @initial: its value at boot
 * @min: its lower limit
 * @max: its upper limit; 0 for SAMPLING_SETTING_MAX
 * @floor: optional: another setting that it may not go below
 * @ceiling: optional: another setting that it may not exceed
 */
struct sampling_setting {
	const char *name;
	unsigned long us, initial, min, max;
	const struct sampling_setting *floor, *ceiling;
};

#define DEFAULT_US(value) .us = (value), .initial = (value)

/* @user is an instance whose tracer uses the setting, or NULL. */
static inline void sampling_setting_reset(struct sampling_setting *setting, struct reset *reset,
					  const struct trace_array *user)
{
	if (setting->us != setting->initial && !trace_reset_skip_for(reset, setting->name, user))
		WRITE_ONCE(setting->us, setting->initial);
}

static inline u64 sampling_setting_ns(const struct sampling_setting *setting)
{
	return READ_ONCE(setting->us) * NSEC_PER_USEC;
}

int sampling_setting_show(struct seq_file *m, const struct trace_node *node);
int sampling_setting_set(struct input *in);

/* A row of a table of files. */
#define SAMPLING_SETTING(_name, var) \
	{ .name = _name, .data = &(var), .show = sampling_setting_show, .set = sampling_setting_set }

#endif /* _TRACE_TRACERS_SAMPLING_SETTINGS_H */
