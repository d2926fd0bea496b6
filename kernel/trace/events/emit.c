// SPDX-License-Identifier: GPL-2.0
/*
 * Recording a hit of an event. Everything here runs with preemption disabled.
 *
 * If one instance listens and only wants the record, the probe builds it directly in the ring
 * buffer. Otherwise the probe builds it once in a scratch buffer, where filters and triggers
 * examine it, and it is copied to each listener that keeps it. So a record that is filtered
 * out never touches a ring buffer, and no trigger runs between a reserve and its commit.
 */
#include <linux/export.h>

#include "core/record.h"
#include "events/filter/filter.h"
#include "events/internal.h"
#include "events/trigger/trigger.h"
#include "events/truncate.h"
#include "lib/scratch.h"

/* The private part of a struct trace_event_buffer. */
struct event_hit {
	struct event_listeners *listeners;
	void *record;			/* in scratch; NULL if it is in the ring buffer */
	unsigned int size;
	struct rb_reservation res;
};

static_assert(sizeof(struct event_hit) <= sizeof_field(struct trace_event_buffer, private));

/* perf pads a record by up to this much. */
#define PERF_PADDING 8

/* No sub-buffer is smaller than a page, so a record of up to this size needs no size check. */
#define ALWAYS_FITS (PAGE_SIZE / 2)

static __always_inline bool skips_task(const struct trace_event_file *file, pid_t pid)
{
	return trace_pids_skip_pid(&instance_events(file->tr)->pids, pid);
}

/* Whether any listener may want this hit, as far as that is known without the record. */
static bool is_wanted(const struct event_listeners *listeners, const struct trace_event_buffer *buf)
{
	struct hlist_head __percpu *perf = READ_ONCE(listeners->perf_events);
	struct trace_event_file *file;

	if (perf && event_perf_wants(listeners, perf, buf))
		return true;
	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		unsigned long state = READ_ONCE(file->state);

		if ((state & (EVENT_ON | EVENT_TRIGGERS)) &&
		    (!(state & EVENT_PIDS) || listeners->pid_off || !skips_task(file, current->pid)))
			return true;
	}
	return false;
}

void event_count_dropped(const struct trace_event_file *file)
{
	unsigned long state = READ_ONCE(file->state);

	if (state & (EVENT_ON | EVENT_TRIGGERS) && !(state & EVENT_PIDS && skips_task(file, current->pid)))
		rb_count_dropped(file->tr->rb);
}

noinline void event_count_dropped_all(const struct event_listeners *listeners)
{
	struct trace_event_file *file;

	list_for_each_entry_lockless(file, &listeners->files, listener_link)
		event_count_dropped(file);
}

static noinline void *reserve_scratch(struct trace_event_buffer *buf,
				      struct event_listeners *listeners, unsigned long size)
{
	struct event_hit *hit = (void *)buf->private;

	if (unlikely(READ_ONCE(listeners->may_skip)) && !is_wanted(listeners, buf))
		return NULL;
	hit->listeners = listeners;
	hit->size = size;
	hit->record = likely(size < SCRATCH_SIZE) ? trace_scratch_get(size + PERF_PADDING) : NULL;
	if (unlikely(!hit->record))
		event_count_dropped_all(listeners);
	return hit->record;
}

/* A record too large for the ring buffer is built in scratch, where it can be truncated. */
static noinline void *reserve_large(struct trace_event_buffer *buf, struct event_listeners *listeners,
				    unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = (void *)buf->private;

	if (size > rb_max_record(tr->rb))
		return reserve_scratch(buf, listeners, size);
	hit->record = NULL;
	return record_reserve(tr, listeners->type, size, &hit->res);
}

static noinline void *reserve_direct(struct trace_event_buffer *buf, struct event_listeners *listeners,
				     unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = (void *)buf->private;

	if (unlikely(size > ALWAYS_FITS))
		return reserve_large(buf, listeners, size, tr);
	hit->record = NULL;
	return record_reserve(tr, listeners->type, size, &hit->res);
}

/*
 * Records in this range, which most are, need neither padding nor a length word.
 * reserve_fast() tells the compiler that it gets no others.
 */
#define FAST_MIN_SIZE	12
#define FAST_MAX_SIZE	112

static noinline void *reserve_fast(struct trace_event_buffer *buf, struct event_listeners *listeners,
				   unsigned long size, struct rb_cpu_buffer *cpu_buffer)
{
	struct event_hit *hit = (void *)buf->private;
	struct trace_array *tr;

	if (size < FAST_MIN_SIZE || size > FAST_MAX_SIZE)
		__builtin_unreachable();
	/* Keep what is needed after the reservation in @hit, so that no registers are saved. */
	hit->listeners = listeners;
	hit->record = NULL;
	if (rb_reserve_fast(cpu_buffer, size, &hit->res)) {
		record_fill_header(hit->res.data, hit->listeners->type, record_preempt_count(),
				   arch_irqs_disabled());
		return hit->res.data;
	}
	tr = READ_ONCE(hit->listeners->direct);
	return tr ? reserve_direct(buf, hit->listeners, hit->res.size, tr) :
		    reserve_scratch(buf, hit->listeners, hit->res.size);
}

/**
 * trace_event_buffer_reserve - reserve space for the record of one hit
 * @buf: on the caller's stack, with the members that are not private set
 * @listeners: the event's listeners, which its probe is given as data
 * @size: the size of the record, with its struct trace_entry
 *
 * The caller fills in the fields after the header, and must then call
 * trace_event_buffer_commit().
 *
 * Context: Any, with preemption disabled until the commit.
 * Return: The record, or NULL if no listener wants it or there is no room.
 */
void *trace_event_buffer_reserve(struct trace_event_buffer *buf, struct event_listeners *listeners,
				 unsigned long size)
{
	struct trace_array *tr = READ_ONCE(listeners->direct);
	struct rb_cpu_buffer *cpu_buffer;

	lockdep_assert_preemption_disabled();
	if (unlikely(!tr))
		return reserve_scratch(buf, listeners, size);
	if (unlikely(size < FAST_MIN_SIZE || size > FAST_MAX_SIZE) ||
	    !record_fast_cpu_buffer(tr, &cpu_buffer))
		return reserve_direct(buf, listeners, size, tr);
	return reserve_fast(buf, listeners, size, cpu_buffer);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_reserve);

static noinline void record_extras(struct trace_event_file *file, void *record, unsigned int size,
				   unsigned long ip)
{
	record_stacks(file->tr, ip);
	if (READ_ONCE(event_printk_on) && !file->tr->name)
		event_printk(file->call, record, size);
}

/* Returns the record's timestamp, or 0 if the ring buffer did not accept it. */
static __always_inline u64 copy_to_rb(struct trace_event_file *file, void *record, unsigned int size,
				      struct event_truncate *cut, unsigned long ip)
{
	struct rb_reservation res __uninitialized;
	unsigned int kept = cut ? cut->size : size;
	void *copy = rb_reserve(file->tr->rb, kept, preempt_count(), &res);

	if (copy) {
		if (cut)
			event_truncate(cut, copy);
		else
			memcpy(copy, record, size);
		record_export(copy, kept, TRACE_EXPORT_EVENT);
		rb_commit(&res);
	}
	if (unlikely(READ_ONCE(file->state) & EVENT_EXTRAS))
		record_extras(file, record, size, ip);
	return copy ? res.ts : 0;
}

/* Truncate to what this ring buffer can hold. If that is impossible, it counts a dropped record. */
static noinline u64 write_large(struct trace_event_file *file, void *record, unsigned int size,
				unsigned long ip)
{
	unsigned int room = rb_max_record(file->tr->rb);
	struct event_truncate cut;
	bool shorter = size > room && event_truncate_plan(&cut, file->call, record, size, room);

	return copy_to_rb(file, record, size, shorter ? &cut : NULL, ip);
}

static noinline u64 write_record(struct trace_event_file *file, void *record, unsigned int size,
				 unsigned long ip)
{
	if (unlikely(size > ALWAYS_FITS))
		return write_large(file, record, size, ip);
	return copy_to_rb(file, record, size, NULL, ip);
}

static __always_inline void fire_triggers(struct trigger_hit *hit, bool early)
{
	struct list_head *triggers = &hit->file->triggers;
	struct trigger *trigger;

	list_for_each_entry_lockless(trigger, triggers, link)
		/* Pairs with the release in end_triggers(): the trigger is fully set up. */
		if (likely(trigger->early == early && !smp_load_acquire(&trigger->pending)) &&
		    (!trigger->filter || filter_match_preds(trigger->filter, hit->record)))
			trigger->fire(trigger, hit);
}

static noinline void fire_early_triggers(struct trigger_hit *hit)
{
	fire_triggers(hit, true);
}

/*
 * Users disable an event and then clear its filter or PID list. A hit that began before both
 * may have found no filter. So it is kept only if the event has not been disabled since: it
 * may be enabled again by now, with another filter. Returns @state, the state when the hit
 * began, without EVENT_ON if the hit must not be recorded.
 */
static __always_inline unsigned long state_after_filters(const struct trace_event_file *file,
							 unsigned long state)
{
	if (!(state & EVENT_ON))
		return state;
	/* Pairs with the barrier in set_state(): read the filter and PIDs before the state. */
	smp_rmb();
	return (READ_ONCE(file->state) ^ state) < EVENT_OFF_COUNT ? state : state & ~EVENT_ON;
}

/*
 * Record a hit and fire its triggers in one instance. @state lacks EVENT_ON if it was filtered
 * out.
 */
static __always_inline void deliver(struct trace_event_file *file, unsigned long state,
				    void *record, unsigned int size, unsigned long ip)
{
	struct trigger_hit hit __uninitialized;

	if (!(state & EVENT_TRIGGERS)) {
		if (state & EVENT_ON)
			write_record(file, record, size, ip);
		return;
	}
	hit.file = file;
	hit.record = record;
	hit.size = size;
	hit.ip = ip;
	hit.time = 0;
	if (unlikely(state & EVENT_EARLY))
		fire_early_triggers(&hit);
	if (state & EVENT_ON)
		hit.time = write_record(file, record, size, ip);
	fire_triggers(&hit, false);
}

static __always_inline void fill_header(void *record, u16 type)
{
	record_set_header(record, type, record_preempt_count(), arch_irqs_disabled());
}

static noinline void commit_scratch(struct trace_event_buffer *buf)
{
	struct event_hit *hit = (void *)buf->private;
	struct event_listeners *listeners = hit->listeners;
	struct trace_event_file *file;
	void *record = hit->record;

	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		/*
		 * Pairs with the barrier in set_state(): a filter that was set before the
		 * event was enabled is seen.
		 */
		unsigned long state = smp_load_acquire(&file->state);
		const struct event_filter *filter = rcu_dereference_raw(file->filter);

		if (unlikely(state & EVENT_PIDS) && skips_task(file, current->pid) &&
		    (!listeners->pid_off || skips_task(file, *(pid_t *)(record + listeners->pid_off))))
			continue;

		/* Most filters do not read the header, so it is not filled in for rejected hits. */
		if (filter && (state & EVENT_ON)) {
			if (unlikely(filter->reads_header))
				fill_header(record, listeners->type);
			if (!event_filter_run(filter, record, false))
				state &= ~EVENT_ON;
		}
		if (state & (EVENT_ON | EVENT_TRIGGERS)) {
			fill_header(record, listeners->type);
			deliver(file, state_after_filters(file, state), record, hit->size, buf->ip);
		}
	}
	if (unlikely(READ_ONCE(listeners->perf_events)))
		event_to_perf(listeners, buf, record, hit->size);
	trace_scratch_put(hit->size + PERF_PADDING);
}

static noinline void commit_exported(struct rb_reservation *res)
{
	trace_export_record(res->data, res->size, TRACE_EXPORT_EVENT);
	rb_commit(res);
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
	struct event_hit *hit = (void *)buf->private;
	const struct event_filter *prefilter;

	/* Every call below is a tail call, so this function needs no stack frame. */
	if (likely(!hit->record)) {
		if (static_branch_unlikely(&trace_export_key))
			commit_exported(&hit->res);
		else
			rb_commit(&hit->res);
		return;
	}
	/* The address dependency pairs with the release in event_listeners_refresh(). */
	prefilter = READ_ONCE(hit->listeners->prefilter);
	if (prefilter && !event_filter_run(prefilter, hit->record, true))
		trace_scratch_put(hit->size + PERF_PADDING);
	else
		commit_scratch(buf);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_commit);

/* @forced is EVENT_ON to record the hit even if the event is disabled, or else 0. */
static void deliver_one(struct trace_event_file *file, void *record, unsigned int size,
			unsigned long forced, unsigned long ip)
{
	/* Pairs with the barrier in set_state(): a filter set before the enabling is seen. */
	unsigned long state = smp_load_acquire(&file->state) | forced;
	const struct event_filter *filter = rcu_dereference_sched(file->filter);

	fill_header(record, file->call->event.type);
	if (filter && (state & EVENT_ON) && !event_filter_run(filter, record, false))
		state &= ~EVENT_ON;
	deliver(file, state_after_filters(file, state) | (state & forced), record, size, ip);
}

void event_deliver(struct trace_event_file *file, void *record, unsigned int size)
{
	guard(preempt_notrace)();
	deliver_one(file, record, size, EVENT_ON, _RET_IP_);
}

void event_deliver_if_on(struct trace_event_file *file, void *record, unsigned int size)
{
	if (!(READ_ONCE(file->state) & EVENT_PIDS) || !skips_task(file, current->pid))
		deliver_one(file, record, size, 0, _RET_IP_);
}

/*
 * Commit a marker and fire its triggers. The marker is in the ring buffer already, so the
 * triggers get a copy, whose text ends after the @len bytes that were written.
 */
void event_commit_marker(struct trace_array *tr, const void *record, unsigned int size,
			 unsigned int len, struct rb_reservation *res)
{
	struct trigger_hit hit = {
		.file = instance_events(tr)->marker, .record = trace_scratch_get(size), .size = size,
		.ip = _RET_IP_, .time = res->ts,
	};

	if (hit.record)
		memcpy(hit.record, record, size);
	rb_commit(res);
	if (hit.record) {
		((struct print_record *)hit.record)->buf[len] = '\0';
		fire_early_triggers(&hit);
		fire_triggers(&hit, false);
		trace_scratch_put(size);
	}
}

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
