/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The settings of hwlat, osnoise and timerlat. They are the same for all
 * instances, since there is one workload. Changing any needs trace_mutex.
 */
#ifndef _TRACE_TRACERS_SAMPLING_SETTINGS_H
#define _TRACE_TRACERS_SAMPLING_SETTINGS_H

#include <linux/cpumask.h>
#include <linux/time64.h>

#include "fs/fs.h"

#define MAX_NOISE_SETTING (LONG_MAX / NSEC_PER_USEC)

/**
 * struct noise_setting - a time, which a running workload follows from its next period on
 * @name: of its file
 * @us: the value
 * @initial: its value at boot
 * @least: its lower limit
 * @most: its upper limit; 0 for MAX_NOISE_SETTING
 * @floor: another setting that it may not go below
 * @ceiling: another that it may not exceed
 */
struct noise_setting {
	const char *name;
	unsigned long us, initial, least, most;
	const struct noise_setting *floor, *ceiling;
};

#define STARTS_AT(value) .us = (value), .initial = (value)

/* @user is an instance whose tracer goes by the setting, or NULL. */
static inline void setting_reset(struct noise_setting *setting, struct reset *reset,
				 const struct trace_array *user)
{
	if (setting->us != setting->initial && !reset_leaves_for(reset, setting->name, user))
		WRITE_ONCE(setting->us, setting->initial);
}

static inline u64 setting_ns(const struct noise_setting *setting)
{
	return READ_ONCE(setting->us) * NSEC_PER_USEC;
}

int noise_setting_show(struct seq_file *m, const struct trace_node *node);
int noise_setting_set(struct input *in);

/* A row for noise_fill(). */
#define NOISE_SETTING(its_name, setting) \
	{ .name = its_name, .data = &(setting), .show = noise_setting_show, .set = noise_setting_set }

int noise_fill(struct dentry *folder, const struct trace_file *files);

#endif /* _TRACE_TRACERS_SAMPLING_SETTINGS_H */
