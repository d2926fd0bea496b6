/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_NOISE_INTERNAL_H
#define _TRACE_NOISE_INTERNAL_H

#include <asm/local64.h>
#include <linux/percpu.h>

#include "noise/noise.h"
#include "text/text.h"

/* Threads: crew.c */

/**
 * struct crew - a thread on each of some CPUs, for as long as that CPU is online
 * @name: with %u for the CPU
 * @work: runs on its CPU, until crew_carries_on() is false
 * @priority: under SCHED_FIFO; 0 for an ordinary thread
 *
 * Hiring is what can fail, and starting comes later, once the ring takes records.
 */
struct crew {
	const char *name;
	void (*work)(void);
	int priority;

	/* private: under the CPU hotplug lock */
	const struct cpumask *cpus;
	struct task_struct **threads;
	struct hlist_node hotplug;
	bool started;
};

/* Binding a thread forbids that. */
static inline void let_users_move(struct task_struct *thread)
{
	raw_spin_lock_irq(&thread->pi_lock);
	thread->flags &= ~PF_NO_SETAFFINITY;
	raw_spin_unlock_irq(&thread->pi_lock);
}

int crew_hire(struct crew *crew, const struct cpumask *cpus, struct refusal *why);
void crew_start(struct crew *crew);
void crew_dismiss(struct crew *crew);	/* harmless if it was not hired */
bool crew_carries_on(void);

/* For any kernel thread: sleep this long, or until it is stopped. */
void noise_rest(u64 ns);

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
int session_switched(struct trace_array *tr, bool on, struct refusal *why);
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

#endif /* _TRACE_NOISE_INTERNAL_H */
