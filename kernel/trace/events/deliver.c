// SPDX-License-Identifier: GPL-2.0
/*
 * Passing a finished record to the instances that listen: their filters, ring buffers and
 * triggers. Everything here runs with preemption disabled.
 */
#include "core/record.h"
#include "events/filter/filter.h"
#include "events/hit.h"
#include "events/internal.h"
#include "events/trigger/trigger.h"
#include "events/truncate.h"
#include "lib/scratch.h"

void event_count_dropped(const struct trace_event_file *file)
{
	unsigned long state = READ_ONCE(file->state);

	if (state & (EVENT_ON | EVENT_TRIGGERS) && !(state & EVENT_PIDS && event_skips_current(file)))
		rb_count_dropped(file->tr->rb);
}

noinline void event_count_dropped_all(const struct event_listeners *listeners)
{
	struct trace_event_file *file;

	list_for_each_entry_lockless(file, &listeners->files, listener_link)
		event_count_dropped(file);
}

static void record_extras(struct trace_event_file *file, void *record, unsigned int size, unsigned long ip)
{
	record_stacks(file->tr, ip);
	if (READ_ONCE(event_printk_on) && !file->tr->name)
		event_printk(file->call, record, size);
}

/* Returns the record's timestamp, or 0 if the ring buffer did not accept it. */
static noinline u64 copy_to_rb(struct trace_array *tr, const void *record, unsigned int size,
			       struct event_truncate *cut)
{
	struct rb_reservation res __uninitialized;
	unsigned int kept = cut ? cut->size : size;
	void *copy = rb_reserve(tr->rb, kept, preempt_count(), &res);

	if (!copy)
		return 0;
	if (cut)
		event_truncate(cut, copy);
	else
		memcpy(copy, record, size);
	record_export(copy, kept, TRACE_EXPORT_EVENT);
	rb_commit(&res);
	return res.ts;
}

/* Truncate to what this ring buffer can hold. If that is impossible, it counts a dropped record. */
static noinline u64 write_large(struct trace_event_file *file, void *record, unsigned int size)
{
	unsigned int room = rb_max_record(file->tr->rb);
	struct event_truncate cut;
	bool shorter = size > room && event_truncate_plan(&cut, file->call, record, size, room);

	return copy_to_rb(file->tr, record, size, shorter ? &cut : NULL);
}

/* Returns false if the instance's tracer does not hold events. Otherwise the record is its affair. */
static noinline bool hold_record(struct trace_event_file *file, void *record, unsigned int size)
{
	const struct trace_holder *holder = READ_ONCE(file->tr->holder);
	struct event_truncate cut = { .size = size };
	void *copy;

	if (!holder)
		return false;
	if (size > MAX_HELD_RECORD && !event_truncate_plan(&cut, file->call, record, size, MAX_HELD_RECORD)) {
		rb_count_dropped(file->tr->rb);
		return true;
	}
	copy = holder->hold(file->tr, cut.size);
	if (copy && size > MAX_HELD_RECORD)
		event_truncate(&cut, copy);
	else if (copy)
		memcpy(copy, record, size);
	return true;
}

/* Copies a small record in line. Its first and last 8 or 32 bytes may overlap those between. */
static __always_inline void copy_small(void *to, const void *from, unsigned long size)
{
	if (size <= 32) {
		__builtin_memcpy(to, from, 8);
		if (size > 16) {
			__builtin_memcpy(to + 8, from + 8, 8);
			__builtin_memcpy(to + size - 16, from + size - 16, 8);
		}
		__builtin_memcpy(to + size - 8, from + size - 8, 8);
		return;
	}
	__builtin_memcpy(to, from, 32);
	if (size > 64) {
		__builtin_memcpy(to + 32, from + 32, 32);
		__builtin_memcpy(to + size - 48, from + size - 48, 16);
	}
	__builtin_memcpy(to + size - 32, from + size - 32, 32);
}

static noinline u64 attend(struct rb_cpu_buffer *cpu_buffer, u64 ts)
{
	rb_attend(cpu_buffer);
	/* Without this, the caller would know the result and keep it in a saved register. */
	OPTIMIZER_HIDE_VAR(ts);
	return ts;
}

static __always_inline bool write_fast(struct rb_cpu_buffer *cpu_buffer, enum rb_fast_clock clock,
				       const void *record, unsigned long size, u64 *ts)
{
	struct rb_fast_reservation res __uninitialized;
	u32 end;

	if (!trace_event_is_small(size))
		__builtin_unreachable();
	if (!rb_reserve_fast(cpu_buffer, size, clock, &end, &res))
		return false;
	copy_small(res.data, record, size);
	*ts = rb_leave_fast(cpu_buffer, end) ? attend(cpu_buffer, res.ts) : res.ts;
	return true;
}

static noinline u64 write_by_clock(struct trace_array *tr, const void *record, unsigned long size)
{
	struct rb_cpu_buffer *cpu_buffer;
	u64 ts;

	if (record_clocked_cpu_buffer(tr, size, &cpu_buffer) &&
	    write_fast(cpu_buffer, RB_BY_CLOCK, record, size, &ts))
		return ts;
	return copy_to_rb(tr, record, size, NULL);
}

static noinline u64 write_small(struct trace_array *tr, const void *record, unsigned long size)
{
	struct rb_cpu_buffer *cpu_buffer;
	u64 ts;

	if (rb_fast_cpu_buffer(tr->rb->cpus, &cpu_buffer) &&
	    write_fast(cpu_buffer, RB_BY_LINE, record, size, &ts))
		return ts;
	return write_by_clock(tr, record, size);
}

static noinline u64 write_slowly(struct trace_event_file *file, void *record, unsigned int size,
				 unsigned long ip)
{
	bool extras = READ_ONCE(file->state) & EVENT_EXTRAS;
	u64 ts;

	if (unlikely(extras && READ_ONCE(file->tr->holder)) && hold_record(file, record, size))
		ts = 0;
	else if (trace_event_is_small(size))
		ts = write_small(file->tr, record, size);
	else if (unlikely(size > ALWAYS_FITS))
		ts = write_large(file, record, size);
	else
		ts = copy_to_rb(file->tr, record, size, NULL);
	if (unlikely(extras))
		record_extras(file, record, size, ip);
	return ts;
}

static __always_inline u64 write_record(struct trace_event_file *file, unsigned long state, void *record,
					unsigned int size, unsigned long ip)
{
	if (rarely(state & EVENT_EXTRAS || !trace_event_is_small(size)))
		return write_slowly(file, record, size, ip);
	return write_small(file->tr, record, size);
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
			write_record(file, state, record, size, ip);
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
		hit.time = write_record(file, state, record, size, ip);
	fire_triggers(&hit, false);
}

static __always_inline void fill_header(void *record, u16 type)
{
	record_set_header(record, type, record_preempt_count(), arch_irqs_disabled());
}

/* A PID filter also passes a hit that names a listed task. */
static noinline bool skips_hit(const struct trace_event_file *file,
			       const struct event_listeners *listeners, const void *record)
{
	return event_skips_current(file) &&
	       (!listeners->pid_off ||
		trace_pids_skip_pid(&file->tr->event_pids, *(pid_t *)(record + listeners->pid_off)));
}

void event_deliver_all(struct event_listeners *listeners, void *record, unsigned int size,
		       unsigned long ip, const struct event_filter *passed)
{
	bool small = trace_event_is_small(size);
	struct trace_event_file *file;

	fill_header(record, listeners->type);
	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		/*
		 * Pairs with the barrier in set_state(): a filter that was set before the
		 * event was enabled is seen.
		 */
		unsigned long state = smp_load_acquire(&file->state);
		struct event_filter *filter = rcu_dereference_raw(file->filter);

		if (small && state % EVENT_OFF_COUNT == EVENT_ON && !filter) {
			if (state_after_filters(file, state | EVENT_ON) & EVENT_ON)
				write_small(file->tr, record, size);
			continue;
		}
		if (unlikely(state & EVENT_PIDS) && skips_hit(file, listeners, record))
			continue;
		if (filter != passed && state & EVENT_ON && !filter_match_preds(filter, record))
			state &= ~EVENT_ON;
		deliver(file, state_after_filters(file, state), record, size, ip);
	}
}

static noinline void deliver_with_triggers(struct trace_event_file *file, void *record, unsigned int size,
					   unsigned long ip, unsigned long state)
{
	deliver(file, state | EVENT_TRIGGERS, record, size, ip);
}

/* @forced is EVENT_ON to record the hit even if the event is disabled, or else 0. */
static __always_inline void filter_and_deliver(struct trace_event_file *file, void *record,
					       unsigned int size, unsigned long ip, unsigned long state,
					       unsigned long forced)
{
	fill_header(record, file->call->event.type);
	if (state & EVENT_ON && !filter_match_preds(rcu_dereference_sched(file->filter), record))
		state &= ~EVENT_ON;
	state = state_after_filters(file, state) | (state & forced);
	if (state & EVENT_TRIGGERS)
		deliver_with_triggers(file, record, size, ip, state);
	else if (state & EVENT_ON)
		write_record(file, state, record, size, ip);
}

static noinline void commit_by_pids(struct trace_event_buffer *buf, const struct event_filter *passed)
{
	struct event_hit *hit = hit_of(buf);

	event_deliver_all(hit->listeners, hit->record, hit->size, buf->ip, passed);
	trace_scratch_release(hit->mark);
}

static noinline void commit_by_filter(struct trace_event_buffer *buf, unsigned long state,
				      struct trace_event_file *file)
{
	struct event_hit *hit = hit_of(buf);

	filter_and_deliver(file, hit->record, hit->size, buf->ip, state, 0);
	trace_scratch_release(hit->mark);
}

static noinline void commit_with_triggers(struct trace_event_buffer *buf, unsigned long state,
					  struct trace_event_file *file)
{
	struct event_hit *hit = hit_of(buf);

	deliver(file, state | EVENT_TRIGGERS, hit->record, hit->size, buf->ip);
	trace_scratch_release(hit->mark);
}

static noinline void commit_record(struct trace_event_buffer *buf, unsigned long state,
				   struct trace_event_file *file)
{
	struct event_hit *hit = hit_of(buf);

	if (state & EVENT_ON)
		write_record(file, state, hit->record, hit->size, buf->ip);
	trace_scratch_release(hit->mark);
}

/* This makes only tail calls. */
void event_commit_to_one(struct trace_event_buffer *buf, const struct event_filter *passed,
			 struct trace_event_file *file)
{
	/* Pairs with the barrier in set_state(): a filter set before the enabling is seen. */
	unsigned long state = smp_load_acquire(&file->state);
	struct event_hit *hit = hit_of(buf);

	if (rarely(state & EVENT_PIDS))
		return commit_by_pids(buf, passed);
	if (rarely(rcu_access_pointer(file->filter) != passed || !trace_comm_is_saved()))
		return commit_by_filter(buf, state, file);
	state = state_after_filters(file, state);
	record_fill_header(hit->record, hit->listeners->type, record_preempt_count(), arch_irqs_disabled());
	if (state & EVENT_TRIGGERS)
		commit_with_triggers(buf, state, file);
	else
		commit_record(buf, state, file);
}

static void deliver_one(struct trace_event_file *file, void *record, unsigned int size,
			unsigned long forced, unsigned long ip)
{
	/* Pairs with the barrier in set_state(): a filter set before the enabling is seen. */
	filter_and_deliver(file, record, size, ip, smp_load_acquire(&file->state) | forced, forced);
}

void event_deliver(struct trace_event_file *file, void *record, unsigned int size)
{
	guard(preempt_notrace)();
	deliver_one(file, record, size, EVENT_ON, _RET_IP_);
}

void event_deliver_if_on(struct trace_event_file *file, void *record, unsigned int size)
{
	if (!(READ_ONCE(file->state) & EVENT_PIDS) || !event_skips_current(file))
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
