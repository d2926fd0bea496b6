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
 * struct sampling_threads - a thread on each of some CPUs, for as long as that CPU is online
 * @name: with %u for the CPU
 * @work: runs on its CPU, until sampling_should_run() is false
 * @priority: under SCHED_FIFO; 0 for an ordinary thread
 * @single: there is one thread for all the CPUs instead. It works until sampling_should_stop().
 * @cpus: set before each hiring
 */
struct sampling_threads {
	const char *name;
	void (*work)(void);
	int priority;
	bool single;
	struct cpumask cpus;

	/* private: under trace_mutex */
	bool cancelled;
	/* private: under the CPU hotplug lock */
	struct task_struct **threads;
	struct hlist_node hotplug;
};

/* Both wait for other tasks, so the caller does not hold trace_mutex. */
int sampling_threads_create(struct sampling_threads *crew);
void sampling_threads_stop(struct sampling_threads *crew);	/* also after a hiring that failed */
void sampling_threads_cancel(struct sampling_threads *crew);	/* they stop work, and nobody waits for that */

/* For the threads. */
bool sampling_should_stop(void);
bool sampling_should_run(void);
void sampling_sleep(u64 ns);		/* or until it should stop */

/* Starting and stopping them in errands: shift.c */

/**
 * struct sampling_run - a spell of measuring
 * @prepare: under trace_mutex. Returns the crew to hire, NULL for none, or an error.
 * @finish: likewise, once that crew has gone; optional
 */
struct sampling_run {
	struct sampling_threads *(*prepare)(void);
	void (*finish)(void);

	/* private: under trace_mutex */
	bool wanted, outdated;
	/* private: changed under both that and @lock, which is taken first */
	struct sampling_threads *crew;
	bool running;
	struct mutex lock;
};

#define DEFINE_SAMPLING_RUN(name, more...) struct sampling_run name = { .lock = __MUTEX_INITIALIZER(name.lock), more }

/*
 * Under trace_mutex. The threads are there, or gone, before the system call returns.
 * A failure to begin is told in the error log of @tr, under the name of the @tracer.
 */
void sampling_run_start(struct sampling_run *shift, struct trace_array *tr, const char *tracer);
void sampling_run_stop(struct sampling_run *shift);

/* Time that a CPU spends on something else than the measuring thread: spans.c */

enum noise_source { NOISE_NMI, NOISE_IRQ, NOISE_SOFTIRQ, NOISE_THREAD, NOISE_SOURCES };

/* Each is written in its source's context, or where that cannot run. */
struct noise_state {
	u64 start;		/* 0 unless it is open */
	u64 stolen_before;
	u64 total;		/* of all spans of this source */
	unsigned int count;
	unsigned int depth;	/* of NMIs in NMIs, or handlers in handlers */
};

/* A span that has ended. @length leaves out the spans that lay within it. */
struct interruption {
	u64 start, length;
};

/**
 * struct sampling_cpu - the account of one CPU
 * @interruptions: the present or last of each source
 * @arrivals: the sum of their counts
 * @stolen: the sum of their totals
 * @measurer: the one task that is no noise; only compared with
 * @nmi_ended: if set, hears of each NMI's span
 * @watched: spans other than NMIs are timed, and all are reported
 * @sampler_asleep: but softirqs and threads are not reported, since nobody waits for the CPU
 */
struct sampling_cpu {
	struct noise_state interruptions[NOISE_SOURCES];
	local64_t arrivals, stolen;
	const struct task_struct *measurer;
	void (*nmi_ended)(struct interruption theft);
	bool watched, sampler_asleep;
};

DECLARE_PER_CPU(struct sampling_cpu, sampling_cpu);

/* All are for this CPU, with preemption off. Closing a span that is not open gives zeroes. */
void sampling_noise_begin(enum noise_source source);
struct interruption sampling_noise_end(enum noise_source source);
void sampling_noise_restart(enum noise_source source);

/* These nest, and need trace_mutex. */
void sampling_nmi_get(void);
void sampling_nmi_put(void);

/* @record has room for the header. The caller has disabled preemption, once. */
void sampling_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		     u64 latency);

#endif /* _TRACE_TRACERS_SAMPLING_SAMPLING_H */
