/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of osnoise and timerlat share. */
#ifndef _TRACE_TRACERS_OSNOISE_OSNOISE_H
#define _TRACE_TRACERS_OSNOISE_OSNOISE_H

#include "tracers/osnoise/record.h"
#include "tracers/sampling/sampling.h"

/* session.c: the settings of both tracers */

enum { OSNOISE_WORKLOAD, PANIC_ON_STOP, OSNOISE_PREEMPT_DISABLE, OSNOISE_IRQ_DISABLE, TIMERLAT_ALIGN };
#define OSNOISE_DEFAULTS BIT(OSNOISE_WORKLOAD)

/* The settings whose change restarts a running workload. */
struct osnoise_setup {
	unsigned long options;
	struct cpumask cpus;
};

extern struct osnoise_setup osnoise_setup;
extern struct sampling_setting osnoise_stop_single, osnoise_stop_total;

void osnoise_change_setup(const struct osnoise_setup *wanted);

/* osnoise.c */

extern struct sampling_setting osnoise_period, osnoise_runtime;

/* timerlat.c */

extern struct sampling_setting timerlat_period, timerlat_align, timerlat_print_stack;

/* A user-space thread that replaces timerlat's own, through timerlat_fd. */
struct timerlat_user;

struct timerlat_user *timerlat_user_new(unsigned int cpu, struct refusal *why);
int timerlat_user_wait(struct timerlat_user *user, struct refusal *why);
void timerlat_user_free(struct timerlat_user *user);

/* interference.c: timing interrupts, softirqs and threads, and events/osnoise */

int osnoise_interference_start(void);
void osnoise_suppress_events(void);	/* no more events, until the next start */
void osnoise_interference_stop(void);
void osnoise_watch_cpu(int cpu, const struct task_struct *sampler);
void osnoise_unwatch_cpu(int cpu);
void osnoise_report_gap(u64 start, u64 length, u64 noise_count);
void osnoise_report_period(const struct osnoise_record *record);
void timerlat_report_sample(const struct timerlat_record *record);

/* session.c: running osnoise or timerlat for all the instances that have selected it */

/**
 * struct workload - osnoise or timerlat
 * @tracer: initialised with WORKLOAD_TRACER()
 * @threads: its sampling threads
 * @without_threads: optional; called instead of creating them, under NO_OSNOISE_WORKLOAD
 * @ended: optional; called when the workload stops
 */
struct workload {
	struct tracer tracer;
	struct sampling_threads threads;
	void (*without_threads)(void);
	void (*ended)(void);
};

int osnoise_session_check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why);
int osnoise_session_start(struct trace_array *tr, struct refusal *why);
void osnoise_session_toggle(struct trace_array *tr, bool on);
void osnoise_session_stop(struct trace_array *tr);

#define WORKLOAD_TRACER(_name, _style) {					\
	.name = _name, .style = _style, .uses_thresh = true,			\
	.check = osnoise_session_check, .start = osnoise_session_start,		\
	.switched = osnoise_session_toggle, .stop = osnoise_session_stop,	\
}

bool osnoise_is_selected(const struct workload *workload);
unsigned long osnoise_threshold(const struct workload *workload, unsigned long otherwise);
const struct trace_array *osnoise_session_user(void);	/* an instance that runs either, or NULL */
void osnoise_session_reset(struct reset *reset);

static inline bool osnoise_option(unsigned int option)
{
	return osnoise_setup.options & BIT(option);
}

/* These act on every instance that runs @workload. Call them from a thread or an interrupt. */
void osnoise_write(const struct workload *workload, u16 type, const void *record,
		   unsigned int size, u64 latency);
void osnoise_write_stack(const struct workload *workload, const unsigned long *frames,
			 unsigned int count);
void osnoise_stop_tracing(const struct workload *workload, const char *reason);

/* header.c */
extern const struct text_style osnoise_style, timerlat_style;

/* timerlat_files.c */
int timerlat_create_files(struct dentry *dir);

#endif /* _TRACE_TRACERS_OSNOISE_OSNOISE_H */
