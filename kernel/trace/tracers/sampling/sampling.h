/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tracers that measure with their own threads share: the threads, starting and
 * stopping them, and accounting for the interruptions that they suffer.
 */
#ifndef _TRACE_TRACERS_SAMPLING_SAMPLING_H
#define _TRACE_TRACERS_SAMPLING_SAMPLING_H

#include <asm/local64.h>
#include <linux/percpu.h>

#include "output/output.h"
#include "tracers/latency/max_latency.h"
#include "tracers/sampling/settings.h"

/* kthreads.c: the threads */

/**
 * struct sampling_threads - a thread on each of some CPUs, for as long as that CPU is online
 * @name: the name of the threads, with %u for the CPU
 * @work: runs on the thread's CPU, until sampling_should_run() is false
 * @priority: the SCHED_FIFO priority; 0 for an ordinary thread
 * @single: create one thread for all the CPUs instead. Its @work runs until
 *	sampling_should_stop() is true.
 * @cpus: the CPUs; set it before each sampling_threads_create()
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
	struct task_struct **tasks;
	struct hlist_node hotplug;
};

/* The first two wait for other tasks, so they must not be called under trace_mutex. */
int sampling_threads_create(struct sampling_threads *threads);
void sampling_threads_stop(struct sampling_threads *threads);	/* also after a failed create */
void sampling_threads_cancel(struct sampling_threads *threads);	/* does not wait for them */

/* For the threads. */
bool sampling_should_stop(void);
bool sampling_should_run(void);
void sampling_sleep(u64 ns);		/* returns early if the thread should stop */

/* run.c: starting and stopping the threads in deferred steps */

/**
 * struct sampling_run - the state of a tracer's measurement, from its start to its stop
 * @prepare: called under trace_mutex. Returns the threads to create, NULL for none, or an
 *	ERR_PTR.
 * @finish: optional; called under trace_mutex once those threads have exited
 */
struct sampling_run {
	struct sampling_threads *(*prepare)(void);
	void (*finish)(void);

	/* private: under trace_mutex */
	bool wanted, outdated;
	/* private: changed under both trace_mutex and @lock, which is taken first */
	struct sampling_threads *threads;
	bool running;
	struct mutex lock;
};

#define DEFINE_SAMPLING_RUN(name, more...) \
	struct sampling_run name = { .lock = __MUTEX_INITIALIZER(name.lock), more }

/*
 * The threads have been created, or have exited, before the system call returns. A failure to
 * start is written to the error log of @tr, under the name @tracer.
 */
void sampling_run_start(struct sampling_run *run, struct trace_array *tr, const char *tracer);
void sampling_run_stop(struct sampling_run *run);

/* interruptions.c: time that a CPU spends on anything but the sampling thread */

enum noise_source { NOISE_NMI, NOISE_IRQ, NOISE_SOFTIRQ, NOISE_THREAD, NOISE_SOURCES };

/*
 * One source on one CPU. It is written only in that source's context, or where the source
 * cannot run.
 */
struct noise_state {
	u64 start;		/* 0 unless an interruption is in progress */
	u64 stolen_before;
	u64 total;		/* of all interruptions from this source */
	unsigned int count;
	unsigned int depth;	/* of NMIs in NMIs, or handlers in handlers */
};

/* An interruption that has ended. @length excludes the interruptions nested in it. */
struct interruption {
	u64 start, length;
};

/**
 * struct sampling_cpu - the noise accounting of one CPU
 * @interruptions: the state of each source
 * @noise_count: the sum of their counts
 * @stolen: the sum of their totals
 * @sampler: the one task that is not noise. The pointer is only compared.
 * @nmi_ended: if set, it is called at the end of each NMI
 * @watched: sources other than NMIs are timed too, and all are reported
 * @sampler_asleep: softirqs and threads are not reported, since the sampler is not waiting for
 *	the CPU
 */
struct sampling_cpu {
	struct noise_state interruptions[NOISE_SOURCES];
	local64_t noise_count, stolen;
	const struct task_struct *sampler;
	void (*nmi_ended)(struct interruption noise);
	bool watched, sampler_asleep;
};

DECLARE_PER_CPU(struct sampling_cpu, sampling_cpu);

/*
 * These act on this CPU, with preemption off. Ending an interruption that has not begun
 * returns zeroes.
 */
void sampling_noise_begin(enum noise_source source);
struct interruption sampling_noise_end(enum noise_source source);
void sampling_noise_restart(enum noise_source source);

/* NMIs are timed while any reference is held. */
void sampling_nmi_get(void);
void sampling_nmi_put(void);

/*
 * Write @record, filling in its header, and raise tracing_max_latency to @latency. The caller
 * has disabled preemption exactly once.
 */
void sampling_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		     u64 latency);

#endif /* _TRACE_TRACERS_SAMPLING_SAMPLING_H */
