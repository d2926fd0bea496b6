// SPDX-License-Identifier: GPL-2.0
/*
 * Where an event's probe builds its record. Everything here runs with preemption disabled.
 *
 * If one instance listens and only wants the record, the probe builds it directly in the ring
 * buffer. Otherwise the probe builds it once in a scratch buffer, where filters and triggers
 * examine it, and it is copied to each listener that keeps it. So a record that is filtered
 * out never touches a ring buffer, and no trigger runs between a reserve and its commit.
 *
 * Each case is a function of its own, reached by a tail call, so that none saves registers for
 * another. __flatten keeps the compiler from calling even the smallest helpers in a rarely() branch.
 */
#include <linux/export.h>

#include "core/record.h"
#include "events/filter/filter.h"
#include "events/hit.h"
#include "events/internal.h"
#include "lib/scratch.h"

/* Reads a member whose old and new values both lead to a path that is right. */
#define hint(member) data_race(member)

/* For the fast path and the cases next to it. Which is shorter depends on the registers that gcc has. */
#ifdef CONFIG_X86
#define __first_case __always_inline
#define __second_case noinline
#else
#define __first_case noinline
#define __second_case __always_inline
#endif

/* perf pads a record by up to this much. */
#define PERF_PADDING 8

static noinline void *no_scratch(struct event_listeners *listeners)
{
	event_count_dropped_all(listeners);
	return NULL;
}

/* @room is at least @size. A constant makes this shorter. */
static __always_inline void *reserve_room(struct event_listeners *listeners, struct trace_event_buffer *buf,
					  unsigned long size, unsigned long room)
{
	struct event_hit *hit = hit_of(buf);
	void *record = likely(room < SCRATCH_SIZE - PERF_PADDING) ?
		       trace_scratch_take(room + PERF_PADDING, &hit->mark) : NULL;

	if (unlikely(!record))
		return no_scratch(listeners);
	hit->fast = NULL;
	hit->listeners = listeners;
	hit->record = record;
	hit->size = size;
	return record;
}

static __always_inline void *reserve_scratch(struct event_listeners *listeners,
					     struct trace_event_buffer *buf, unsigned long size)
{
	return reserve_room(listeners, buf, size, size);
}

/* Builds no record if it is known without one that no file wants it. */
static noinline void *reserve_if_file_wants(struct event_listeners *listeners,
					    struct trace_event_buffer *buf, unsigned long size)
{
	struct trace_event_file *file;

	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		unsigned long state = READ_ONCE(file->state);

		if ((state & (EVENT_ON | EVENT_TRIGGERS)) &&
		    (!(state & EVENT_PIDS) || listeners->pid_off || !event_skips_current(file)))
			return reserve_scratch(listeners, buf, size);
	}
	return NULL;
}

static noinline void *reserve_direct(struct event_listeners *listeners, struct trace_event_buffer *buf,
				     unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = hit_of(buf);

	/* A record too large for the ring buffer is built in scratch, where it can be truncated. */
	if (unlikely(size > ALWAYS_FITS) && size > rb_max_record(tr->rb))
		return reserve_scratch(listeners, buf, size);
	hit->fast = NULL;
	hit->listeners = NULL;
	return record_reserve(tr, listeners->type, size, &hit->res);
}

/* For when the fast path has failed, which may be because there is no direct listener any more. */
static noinline void *reserve_slowly(struct event_listeners *listeners, struct trace_event_buffer *buf,
				     unsigned long size)
{
	struct trace_array *tr = READ_ONCE(listeners->direct);

	return tr ? reserve_direct(listeners, buf, size, tr) : reserve_scratch(listeners, buf, size);
}

static noinline void *save_comm(void *record)
{
	trace_comm_save_current();
	/* Without this, the caller would know the result and keep it in a saved register. */
	OPTIMIZER_HIDE_VAR(record);
	return record;
}

static __always_inline void *finish_fast(u16 type, const struct rb_fast_reservation *res)
{
	record_fill_header(res->data, type, record_preempt_count(), arch_irqs_disabled());
	if (rarely(((struct trace_entry *)res->data)->pid != raw_cpu_read(trace_comm_last_pid)))
		return save_comm(res->data);
	return res->data;
}

/* With any clock. That includes a default clock which is no line. */
static __always_inline void *reserve_by_clock(struct event_listeners *listeners,
					      struct trace_event_buffer *buf, unsigned long size,
					      struct trace_array *tr)
{
	struct rb_fast_reservation res __uninitialized;
	struct event_hit *hit = hit_of(buf);

	if (!record_clocked_cpu_buffer(tr, ALIGN(size, 4), &hit->fast) ||
	    !rb_reserve_fast(hit->fast, ALIGN(size, 4), RB_BY_CLOCK, &hit->end, &res))
		return reserve_slowly(listeners, buf, size);
	return finish_fast(listeners->type, &res);
}

static noinline void *reserve_short_by_clock(struct event_listeners *listeners,
					     struct trace_event_buffer *buf, unsigned long size,
					     struct trace_array *tr)
{
	if (size < RB_RECORD_MIN || size > RB_SHORT_MAX)
		__builtin_unreachable();
	return reserve_by_clock(listeners, buf, size, tr);
}

static noinline void *reserve_long_by_clock(struct event_listeners *listeners, struct trace_event_buffer *buf,
					    unsigned long size, struct trace_array *tr)
{
	if (size <= RB_SHORT_MAX || size > ALWAYS_FITS)
		__builtin_unreachable();
	return reserve_by_clock(listeners, buf, size, tr);
}

static noinline __flatten void *reserve_by_global(struct event_listeners *listeners,
						  struct trace_event_buffer *buf, unsigned long size,
						  struct trace_array *tr)
{
	struct rb_fast_reservation res __uninitialized;
	struct event_hit *hit = hit_of(buf);

	if (size < RB_RECORD_MIN || size > RB_SHORT_MAX)
		__builtin_unreachable();
	if (!rb_global_cpu_buffer(tr->rb, &hit->fast) ||
	    !rb_reserve_fast(hit->fast, ALIGN(size, 4), RB_BY_GLOBAL, &hit->end, &res))
		return reserve_short_by_clock(listeners, buf, size, tr);
	return finish_fast(listeners->type, &res);
}

/* The same as reserve_slowly(), for a short record. */
static noinline void *reserve_again(struct event_listeners *listeners, struct trace_event_buffer *buf,
				    unsigned long size)
{
	struct trace_array *tr = READ_ONCE(listeners->direct);

	if (!tr)
		return reserve_scratch(listeners, buf, size);
	if (rb_clock_is_global(tr->rb))
		return reserve_by_global(listeners, buf, size, tr);
	return reserve_short_by_clock(listeners, buf, size, tr);
}

/* @padded is @size, rounded up to words. The ring buffer needs no length word for it. */
static __always_inline void *reserve_fast(struct event_listeners *listeners,
					  struct trace_event_buffer *buf, unsigned long size,
					  unsigned long padded, struct rb_cpu_buffer *cpu_buffer)
{
	struct rb_fast_reservation res __uninitialized;

	if (padded > RB_SHORT_MAX)
		__builtin_unreachable();
	hit_of(buf)->fast = cpu_buffer;
	if (!rb_reserve_fast(cpu_buffer, padded, RB_BY_LINE, &hit_of(buf)->end, &res))
		return reserve_again(listeners, buf, size);
	return finish_fast(listeners->type, &res);
}

static __first_case __flatten void *reserve_fast_small(struct event_listeners *listeners,
						       struct trace_event_buffer *buf, unsigned long size,
						       struct rb_cpu_buffer *cpu_buffer)
{
	if (!trace_event_is_small(size))
		__builtin_unreachable();
	return reserve_fast(listeners, buf, size, size, cpu_buffer);
}

static __always_inline bool is_short(unsigned long size)
{
	return likely(size >= RB_RECORD_MIN && size <= RB_SHORT_MAX);
}

/* Every listener may turn the hit down before there is a record. */
static noinline void *reserve_if_wanted(struct event_listeners *listeners, struct trace_event_buffer *buf,
					unsigned long size)
{
	struct hlist_head __percpu *perf = READ_ONCE(listeners->perf_events);

	if (perf && event_perf_wants(listeners, perf, buf))
		return reserve_scratch(listeners, buf, size);
	return reserve_if_file_wants(listeners, buf, size);
}

/* @lists is the value of @listeners->counting. There is no record, so this returns NULL. */
static __always_inline void *count_for_perf(struct event_listeners *listeners, struct trace_event_buffer *buf,
					    struct hlist_head __percpu *lists)
{
	struct hlist_head *list = raw_cpu_ptr(lists);

	if (listeners->perf_source == FROM_TRACEPOINT)
		return !hlist_empty(list) || buf->task ? event_count_tracepoint(buf, listeners, list) : NULL;
	if (!event_perf_wants(listeners, lists, buf))
		return NULL;
	return event_count_once(listeners, listeners->perf_source == FROM_PROBE ? buf->regs : current_pt_regs(), list);
}

static noinline void *reserve_for_perf(struct event_listeners *listeners, struct trace_event_buffer *buf,
				       unsigned long size)
{
	if (!has_bpf_to_run(listeners, listeners->perf_source)) {
		struct hlist_head __percpu *perf = READ_ONCE(listeners->counting);

		if (perf)
			return count_for_perf(listeners, buf, perf);
		perf = READ_ONCE(listeners->perf_events);
		if (!perf || !event_perf_wants(listeners, perf, buf))
			return NULL;
	}
	return reserve_room(listeners, buf, size, RB_SHORT_MAX);
}

static noinline void *reserve_long(struct event_listeners *listeners, struct trace_event_buffer *buf,
				   unsigned long size)
{
	struct rb_fast_reservation res __uninitialized;
	struct event_hit *hit = hit_of(buf);

	if (size > RB_SHORT_MAX && size <= ALWAYS_FITS) {
		struct trace_array *tr;

		if (rb_fast_cpu_buffer(READ_ONCE(listeners->fast), &hit->fast) &&
		    rb_reserve_fast(hit->fast, ALIGN(size, 4), RB_BY_LINE, &hit->end, &res))
			return finish_fast(listeners->type, &res);
		tr = READ_ONCE(listeners->direct);
		if (tr)
			return reserve_long_by_clock(listeners, buf, size, tr);
	}
	if (READ_ONCE(listeners->may_skip))
		return reserve_if_wanted(listeners, buf, size);
	return reserve_slowly(listeners, buf, size);
}

/* @tr was @listeners->by_pid a moment ago, and @key is pid_filter_key() of its filter. */
static noinline __flatten void *reserve_by_pid(struct event_listeners *listeners,
					       struct trace_event_buffer *buf, unsigned long size,
					       struct trace_array *tr, u64 key)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (raw_cpu_read(tr->event_pids.verdicts->passed) != key ||
	    !rb_fast_cpu_buffer(tr->rb->cpus, &cpu_buffer))
		return reserve_if_file_wants(listeners, buf, size);
	/*
	 * Pairs with the release in lists_changed(). The task may have passed only because the
	 * list was cleared after the event was disabled.
	 */
	smp_rmb();
	if (unlikely(hint(listeners->by_pid) != tr))
		return reserve_if_file_wants(listeners, buf, size);
	return reserve_fast(listeners, buf, size, ALIGN(size, 4), cpu_buffer);
}

static noinline void *reserve_short_scratch(struct event_listeners *listeners,
					    struct trace_event_buffer *buf, unsigned long size)
{
	return reserve_room(listeners, buf, size, RB_SHORT_MAX);
}

/* The cases of a short record that reserve_short() leaves. */
static noinline void *reserve_other(struct event_listeners *listeners, struct trace_event_buffer *buf,
				    unsigned long size)
{
	struct trace_array *tr;

	if (hint(listeners->only_perf))
		return reserve_for_perf(listeners, buf, size);
	tr = READ_ONCE(listeners->by_pid);
	if (tr)
		return reserve_by_pid(listeners, buf, size, tr, pid_filter_key(&tr->event_pids));
	return hint(listeners->may_skip) ? reserve_if_wanted(listeners, buf, size) :
					   reserve_again(listeners, buf, size);
}

static __always_inline void *reserve_short(struct event_listeners *listeners,
					   struct trace_event_buffer *buf, unsigned long size, bool small)
{
	unsigned long here = arch_trace_cpu();
	struct rb_cpu_buffer *cpu_buffer;
	struct trace_array *tr;
	u64 key;

	if (rb_fast_cpu_buffer(READ_ONCE(listeners->fast), &cpu_buffer))
		return small ? reserve_fast_small(listeners, buf, size, cpu_buffer) :
			       reserve_fast(listeners, buf, size, ALIGN(size, 4), cpu_buffer);
	tr = READ_ONCE(listeners->by_own_pid);
	if (!tr)
		return hint(listeners->in_scratch) ? reserve_short_scratch(listeners, buf, size) :
						     reserve_other(listeners, buf, size);
	/* This is pid_filter_key(), by a load that the compiler may pair with the next. */
	key = hint(tr->event_pids.version.counter) + (u32)current->pid;
	if (arch_trace_cpu_read(here, tr->event_pids.verdicts->skipped) == key)
		return NULL;
	return reserve_by_pid(listeners, buf, size, tr, key);
}

/**
 * trace_event_buffer_reserve - reserve space for the record of one hit
 * @listeners: the event's listeners, which its probe is given as data
 * @buf: on the caller's stack, with the members that are not private set
 * @size: the size of the record, with its struct trace_entry
 *
 * The caller fills in the fields after the header, and must then call
 * trace_event_buffer_commit().
 *
 * Context: Any, with preemption disabled until the commit.
 * Return: The record, or NULL if no listener wants it or there is no room.
 */
__flatten void *trace_event_buffer_reserve(struct event_listeners *listeners, struct trace_event_buffer *buf,
					   unsigned long size)
{
	lockdep_assert_preemption_disabled();
	if (!is_short(size))
		return reserve_long(listeners, buf, size);
	return reserve_short(listeners, buf, size, false);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_reserve);

/**
 * trace_event_reserve_small - trace_event_buffer_reserve(), for a small record
 * @listeners: the event's listeners
 * @buf: on the caller's stack, with the members that are not private set
 * @size: the size of the record, which satisfies trace_event_is_small()
 *
 * Context: Any, with preemption disabled until the commit.
 * Return: The record, or NULL if no listener wants it or there is no room.
 */
__flatten void *trace_event_reserve_small(struct event_listeners *listeners, struct trace_event_buffer *buf,
					  unsigned long size)
{
	lockdep_assert_preemption_disabled();
	return reserve_short(listeners, buf, size, true);
}
EXPORT_SYMBOL_GPL(trace_event_reserve_small);

static noinline void commit_to_many(struct trace_event_buffer *buf, const struct event_filter *passed)
{
	struct event_hit *hit = hit_of(buf);

	if (!READ_ONCE(hit->listeners->only_perf))
		event_deliver_all(hit->listeners, hit->record, hit->size, buf->ip, passed);
	if (READ_ONCE(hit->listeners->perf_events))
		event_to_perf(hit->listeners, buf, hit->record, hit->size);
	trace_scratch_release(hit->mark);
}

static __always_inline void commit_scratch(struct trace_event_buffer *buf,
					   struct event_listeners *listeners,
					   const struct event_filter *passed)
{
	struct trace_event_file *only = READ_ONCE(listeners->only);

	if (only)
		event_commit_to_one(buf, passed, only);
	else if (IS_ENABLED(CONFIG_PERF_EVENTS) && hint(listeners->only_perf) &&
		 hit_of(buf)->size <= RB_SHORT_MAX)
		event_commit_to_perf(buf, listeners);
	else
		commit_to_many(buf, passed);
}

/* For a filter whose first predicate has not let the record pass, and may not decide. */
static noinline void commit_if_passes(struct trace_event_buffer *buf, const struct event_filter *filter)
{
	struct event_hit *hit = hit_of(buf);

	if (event_filter_run(filter, hit->record, true))
		commit_scratch(buf, hit->listeners, filter);
	else
		trace_scratch_release(hit->mark);
}

static noinline void commit_direct(struct rb_reservation *res)
{
	record_export(res->data, res->size, TRACE_EXPORT_EVENT);
	rb_commit(res);
}

static __second_case void commit_other(struct trace_event_buffer *buf)
{
	struct event_hit *hit = hit_of(buf);
	const struct event_filter *prefilter;

	if (!hit->listeners)
		return commit_direct(&hit->res);
	/* The address dependency pairs with the release in event_listeners_refresh(). */
	prefilter = READ_ONCE(hit->listeners->prefilter);
	if (!prefilter)
		return commit_scratch(buf, hit->listeners, NULL);
	if (event_fast_pred_holds(prefilter->preds, hit->record)) {
		if (prefilter->preds->next[true] == FILTER_ACCEPT)
			return commit_scratch(buf, hit->listeners, prefilter);
	} else if (prefilter->preds->next[false] == FILTER_REJECT) {
		return trace_scratch_release(hit->mark);
	} else if (prefilter->preds->next[false] == FILTER_ACCEPT) {
		return commit_scratch(buf, hit->listeners, prefilter);
	}
	commit_if_passes(buf, prefilter);
}

/**
 * trace_event_buffer_commit - pass a finished record to the event's listeners
 * @buf: as given to a successful trace_event_buffer_reserve()
 *
 * This applies filters, commits the record to the ring buffers, fires triggers and
 * calls perf.
 *
 * Context: That of the reservation, with preemption still disabled.
 */
void trace_event_buffer_commit(struct trace_event_buffer *buf)
{
	struct event_hit *hit = hit_of(buf);

	if (likely(hit->fast))
		return rb_commit_fast(hit->fast, hit->end);
	commit_other(buf);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_commit);

/**
 * trace_event_copy_string - fill in a string field, for __assign_str()
 * @to: the field's data in the record
 * @from: the string, or NULL to record EVENT_NULL_STR
 * @word: the field's __data_loc or __rel_loc word, which has its size
 *
 * This fills exactly that size and ends with a NUL, since @from may have changed since it
 * was measured.
 */
void trace_event_copy_string(char *to, const char *from, u32 word)
{
	unsigned int len = (word >> 16) - 1;

	if (likely(from))
		memcpy(to, from, len);
	else
		strscpy_pad(to, EVENT_NULL_STR, len + 1);
	to[len] = '\0';
}
EXPORT_SYMBOL_GPL(trace_event_copy_string);

/**
 * trace_event_vstring_size - measure a __vstring() field
 * @fmt: the printf format
 * @args: its arguments, which are not consumed
 *
 * Return: The size of the text with its NUL, at most TRACE_EVENT_STR_MAX.
 */
unsigned int trace_event_vstring_size(const char *fmt, va_list *args)
{
	unsigned int len;
	va_list again;

	va_copy(again, *args);
	len = vsnprintf(NULL, 0, fmt, again);
	va_end(again);
	return min(len + 1, TRACE_EVENT_STR_MAX);
}
EXPORT_SYMBOL_GPL(trace_event_vstring_size);
