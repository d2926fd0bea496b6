/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_TRACERS_SAMPLING_SAMPLING_H
#define _TRACE_TRACERS_SAMPLING_SAMPLING_H

#include <asm/local64.h>
#include <linux/percpu.h>

#include "output/output.h"
#include "tracers/latency/max_latency.h"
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

/* A span that has ended. @length leaves out the spans that lay within it. */
struct noise_theft {
	u64 start, length;
};

/**
 * struct noise_cpu - the account of one CPU
 * @spans: the present or last of each source
 * @arrivals: the sum of their counts
 * @stolen: the sum of their totals
 * @measurer: the one task that is no noise; only compared with
 * @nmi_ended: if set, hears of each NMI's span
 * @watched: spans other than NMIs are timed, and all are reported
 * @at_ease: but softirqs and threads are not reported, since nobody waits for the CPU
 */
struct noise_cpu {
	struct noise_span spans[NOISE_SOURCES];
	local64_t arrivals, stolen;
	const struct task_struct *measurer;
	void (*nmi_ended)(struct noise_theft theft);
	bool watched, at_ease;
};

DECLARE_PER_CPU(struct noise_cpu, noise_cpu);

/* All are for this CPU, with preemption off. Closing a span that is not open gives zeroes. */
void span_open(enum noise_source source);
struct noise_theft span_close(enum noise_source source);
void span_begin_anew(enum noise_source source);

/* These nest, and need trace_mutex. */
void nmi_spans_get(void);
void nmi_spans_put(void);

/* @record has room for the header. The caller has disabled preemption, once. */
void noise_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		  u64 latency);

#endif /* _TRACE_TRACERS_SAMPLING_SAMPLING_H */
