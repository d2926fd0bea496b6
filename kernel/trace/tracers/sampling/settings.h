/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The settings of hwlat, osnoise and timerlat. They are the same for all
 * instances, since there is one workload. Changing any needs trace_mutex.
 */
#ifndef _TRACE_TRACERS_SAMPLING_SETTINGS_H
#define _TRACE_TRACERS_SAMPLING_SETTINGS_H

#include <linux/cpumask.h>
#include <linux/time64.h>

#include "core/instance.h"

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

/* hwlat.c */

enum hwlat_mode { HWLAT_ANYWHERE, HWLAT_ROUND_ROBIN, HWLAT_PER_CPU, HWLAT_MODES };

extern struct noise_setting hwlat_width, hwlat_window;
extern enum hwlat_mode hwlat_mode;

void hwlat_set_mode(enum hwlat_mode mode);

/* session.c: what osnoise and timerlat share */

enum { OSNOISE_WORKLOAD, PANIC_ON_STOP, OSNOISE_PREEMPT_DISABLE, OSNOISE_IRQ_DISABLE };
#define OSNOISE_DEFAULTS BIT(OSNOISE_WORKLOAD)

/* What a running workload is restarted for. */
struct osnoise_setup {
	unsigned long options;
	struct cpumask cpus;
};

extern struct osnoise_setup osnoise_setup;
extern struct noise_setting osnoise_stop_single, osnoise_stop_total;

void osnoise_change_setup(const struct osnoise_setup *wanted);

/* osnoise.c */

extern struct noise_setting osnoise_period, osnoise_runtime;

/* timerlat.c */

extern struct noise_setting timerlat_period, timerlat_print_stack;

/* A program's thread in the place of timerlat's own. Only the wait is made without trace_mutex. */
struct timerlat_user;

struct timerlat_user *timerlat_user_new(unsigned int cpu, struct refusal *why);
int timerlat_user_wait(struct timerlat_user *user, struct refusal *why);
void timerlat_user_free(struct timerlat_user *user);

#endif /* _TRACE_TRACERS_SAMPLING_SETTINGS_H */
