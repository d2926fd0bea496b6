/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The samples of osnoise and timerlat as events, for a host whose osnoise.h lacks them. rtla
 * attaches BPF programs to them, which find the fields by name.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM osnoise

#ifndef _TRACE_OSNOISE_SAMPLES_TYPES
#define _TRACE_OSNOISE_SAMPLES_TYPES
struct osnoise_sample {
	u64 runtime, noise, max_sample;
	int hw_count, nmi_count, irq_count, softirq_count, thread_count;
};

struct timerlat_sample {
	u64 timer_latency;
	unsigned int seqnum;
	int context;
};

#define COPY_SAMPLE(member)	(__entry->member = sample->member)
#endif

#if !defined(_TRACE_OSNOISE_SAMPLES_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_OSNOISE_SAMPLES_H

#include <linux/tracepoint.h>

TRACE_EVENT(osnoise_sample,
	    TP_PROTO(struct osnoise_sample *sample),
	    TP_ARGS(sample),
	    TP_STRUCT__entry(__field(u64, runtime) __field(u64, noise) __field(u64, max_sample)
			     __field(int, hw_count) __field(int, irq_count) __field(int, nmi_count)
			     __field(int, softirq_count) __field(int, thread_count)),
	    TP_fast_assign(COPY_SAMPLE(runtime); COPY_SAMPLE(noise); COPY_SAMPLE(max_sample);
			   COPY_SAMPLE(hw_count); COPY_SAMPLE(irq_count); COPY_SAMPLE(nmi_count);
			   COPY_SAMPLE(softirq_count); COPY_SAMPLE(thread_count);),
	    TP_printk("runtime=%llu noise=%llu max_sample=%llu hw_count=%d irq_count=%d nmi_count=%d softirq_count=%d thread_count=%d",
		      __entry->runtime, __entry->noise, __entry->max_sample, __entry->hw_count,
		      __entry->irq_count, __entry->nmi_count, __entry->softirq_count,
		      __entry->thread_count));

#ifdef CONFIG_TIMERLAT_TRACER
TRACE_EVENT(timerlat_sample,
	    TP_PROTO(struct timerlat_sample *sample),
	    TP_ARGS(sample),
	    TP_STRUCT__entry(__field(u64, timer_latency) __field(unsigned int, seqnum)
			     __field(int, context)),
	    TP_fast_assign(COPY_SAMPLE(timer_latency); COPY_SAMPLE(seqnum); COPY_SAMPLE(context);),
	    TP_printk("timer_latency=%llu seqnum=%u context=%d", __entry->timer_latency,
		      __entry->seqnum, __entry->context));
#endif

#endif /* _TRACE_OSNOISE_SAMPLES_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE osnoise_samples
#include <trace/define_trace.h>
