/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of osnoise and timerlat share. */
#ifndef _TRACE_TRACERS_OSNOISE_OSNOISE_H
#define _TRACE_TRACERS_OSNOISE_OSNOISE_H

#include "tracers/osnoise/record.h"
#include "tracers/sampling/sampling.h"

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

/* Who opens the other spans, and events/osnoise: causes.c */

int causes_start(void);
void causes_mute(void);		/* no more events, until the next start */
void causes_stop(void);
void causes_watch(int cpu, const struct task_struct *measurer);
void causes_unwatch(int cpu);
void causes_report_gap(u64 start, u64 length, u64 arrivals);

/* Running osnoise or timerlat for all instances that have chosen it: session.c */

/**
 * struct workload - osnoise or timerlat
 * @tracer: made with WORKLOAD_TRACER()
 * @crew: its threads
 * @without_crew: runs in their place, under NO_OSNOISE_WORKLOAD; optional
 * @ended: the last instance has stopped; optional
 */
struct workload {
	struct tracer tracer;
	struct crew crew;
	void (*without_crew)(void);
	void (*ended)(void);
};

int session_check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why);
int session_start(struct trace_array *tr, struct refusal *why);
void session_switched(struct trace_array *tr, bool on);
void session_stop(struct trace_array *tr);

#define WORKLOAD_TRACER(its_name, its_style) {						\
	.name = its_name, .style = its_style, .timed = true, .check = session_check,	\
	.start = session_start, .switched = session_switched, .stop = session_stop,	\
}

bool session_is_chosen(const struct workload *workload);
const struct trace_array *session_user(void);	/* an instance that runs either, or NULL */
void session_reset(struct reset *reset);

static inline bool session_option(unsigned int option)
{
	return osnoise_setup.options & BIT(option);
}

/* To every instance that runs @workload, from a thread or an interrupt. */
void session_record(const struct workload *workload, u16 type, const void *record,
		    unsigned int size, u64 latency);
void session_record_stack(const struct workload *workload, const unsigned long *frames,
			  unsigned int count);
void osnoise_stop_tracing(const struct workload *workload, const char *reason);

/* header.c */
extern const struct text_style osnoise_style, timerlat_style;

/* timerlat_files.c */
int timerlat_fill(struct dentry *folder);

#endif /* _TRACE_TRACERS_OSNOISE_OSNOISE_H */
