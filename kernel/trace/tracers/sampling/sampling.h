/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_TRACERS_SAMPLING_SAMPLING_H
#define _TRACE_TRACERS_SAMPLING_SAMPLING_H

#include <asm/local64.h>
#include <linux/percpu.h>

#include "output/output.h"
#include "tracers/sampling/settings.h"

/* Threads: crew.c */

/**
 * struct crew - a thread on each of some CPUs, for as long as that CPU is online
 * @name: with %u for the CPU
 * @work: runs on its CPU, until crew_carries_on() is false
 * @priority: under SCHED_FIFO; 0 for an ordinary thread
 * @alone: there is one thread for all the CPUs instead. It works until crew_should_stop().
 * @cpus: set before each hiring
 */
struct crew {
	const char *name;
	void (*work)(void);
	int priority;
	bool alone;
	struct cpumask cpus;

	/* private: under trace_mutex */
	bool called_off;
	/* private: under the CPU hotplug lock */
	struct task_struct **threads;
	struct hlist_node hotplug;
};

/* Both wait for other tasks, so the caller does not hold trace_mutex. */
int crew_hire(struct crew *crew);
void crew_dismiss(struct crew *crew);	/* also after a hiring that failed */
void crew_call_off(struct crew *crew);	/* they stop work, and nobody waits for that */

/* For the threads. */
bool crew_should_stop(void);
bool crew_carries_on(void);
void noise_rest(u64 ns);		/* or until it should stop */

/* Starting and stopping them in errands: shift.c */

/**
 * struct shift - a spell of measuring
 * @prepare: under trace_mutex. Returns the crew to hire, NULL for none, or an error.
 * @finish: likewise, once that crew has gone; optional
 */
struct shift {
	struct crew *(*prepare)(void);
	void (*finish)(void);

	/* private: under trace_mutex */
	bool wanted, outdated;
	/* private: changed under both that and @lock, which is taken first */
	struct crew *crew;
	bool running;
	struct mutex lock;
};

#define DEFINE_SHIFT(name, more...) struct shift name = { .lock = __MUTEX_INITIALIZER(name.lock), more }

/*
 * Under trace_mutex. The threads are there, or gone, before the system call returns.
 * A failure to begin is told in the error log of @tr, under the name of the @tracer.
 */
void shift_begin(struct shift *shift, struct trace_array *tr, const char *tracer);
void shift_end(struct shift *shift);

/* Time that a CPU spends on something else than the measuring thread: spans.c */

enum noise_source { NOISE_NMI, NOISE_IRQ, NOISE_SOFTIRQ, NOISE_THREAD, NOISE_SOURCES };

/* Each is written in its source's context, or where that cannot run. */
struct noise_span {
	u64 start;		/* 0 unless it is open */
	u64 stolen_before;
	u64 total;		/* of all spans of this source */
	unsigned int count;
	unsigned int depth;	/* of NMIs in NMIs, or handlers in handlers */
};

/**
 * struct noise_cpu - the account of one CPU
 * @spans: the present or last of each source
 * @arrivals: the sum of their counts
 * @stolen: the sum of their totals
 * @measurer: the one task that is no noise; only compared with
 * @watched: spans other than NMIs are timed, and all are reported
 * @at_ease: but softirqs and threads are not reported, since nobody waits for the CPU
 */
struct noise_cpu {
	struct noise_span spans[NOISE_SOURCES];
	local64_t arrivals, stolen;
	const struct task_struct *measurer;
	bool watched, at_ease;
};

DECLARE_PER_CPU(struct noise_cpu, noise_cpu);

/* A span that has ended. @length leaves out the spans that lay within it. */
struct noise_theft {
	u64 start, length;
};

/* All are for this CPU, with preemption off. Closing a span that is not open gives zeroes. */
void span_open(enum noise_source source);
struct noise_theft span_close(enum noise_source source);
void span_begin_anew(enum noise_source source);

/* These nest, and need trace_mutex. */
void nmi_spans_get(void);
void nmi_spans_put(void);

/* Who opens the other spans, and events/osnoise: causes.c */

int causes_start(void);
void causes_mute(void);		/* no more events, until the next start */
void causes_stop(void);
void causes_watch(int cpu, const struct task_struct *measurer);
void causes_unwatch(int cpu);
void causes_report_nmi(struct noise_theft theft);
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

/* Records and their text: text.c */

/* @record has room for the header. The caller has disabled preemption, once. */
void noise_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		  u64 latency);

extern const struct text_style osnoise_style, timerlat_style;

#endif /* _TRACE_TRACERS_SAMPLING_SAMPLING_H */
