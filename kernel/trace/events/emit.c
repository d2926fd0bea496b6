// SPDX-License-Identifier: GPL-2.0
/*
 * What happens at each hit, with preemption off.
 *
 * If one instance listens and only wants the record, the probe fills it in the
 * ring. Otherwise it fills it once in scratch, where filters and triggers look
 * at it, and it is copied to those who keep it. So a record that is filtered
 * out never touches a ring, and no trigger runs inside a claim.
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
	void *record;			/* in scratch; NULL if it is in the ring */
	unsigned int size;
	struct rb_reservation res;
};

static_assert(sizeof(struct event_hit) <= sizeof_field(struct trace_event_buffer, private));

/* perf pads a record by up to this much. */
#define SLACK 8

/* No sub-buffer is smaller than a page, so a record of up to this size need not ask. */
#define SURE_TO_FIT (PAGE_SIZE / 2)

static __always_inline bool skips_task(const struct trace_event_file *file, pid_t pid)
{
	return trace_pids_skip_pid(&instance_events(file->tr)->pids, pid);
}

static bool anyone_wants(const struct event_listeners *listeners, const struct trace_event_buffer *buffer)
{
	struct hlist_head __percpu *perf = READ_ONCE(listeners->perf_events);
	struct trace_event_file *file;

	if (perf && event_perf_wants(listeners, perf, buffer))
		return true;
	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		unsigned long state = READ_ONCE(file->state);

		if ((state & (EVENT_ON | EVENT_TRIGGERS)) &&
		    (!(state & EVENT_PIDS) || listeners->subject || !skips_task(file, current->pid)))
			return true;
	}
	return false;
}

void event_count_dropped(const struct trace_event_file *file)
{
	if (READ_ONCE(file->state) & (EVENT_ON | EVENT_TRIGGERS))
		rb_count_dropped(file->tr->rb);
}

noinline void event_count_dropped_all(const struct event_listeners *listeners)
{
	struct trace_event_file *file;

	list_for_each_entry_lockless(file, &listeners->files, listener_link)
		event_count_dropped(file);
}

static noinline void *reserve_scratch(struct trace_event_buffer *buffer, struct event_listeners *listeners,
				      unsigned long size)
{
	struct event_hit *hit = (void *)buffer->private;

	if (unlikely(READ_ONCE(listeners->may_skip)) && !anyone_wants(listeners, buffer))
		return NULL;
	hit->listeners = listeners;
	hit->size = size;
	hit->record = likely(size < SCRATCH_SIZE) ? trace_scratch_get(size + SLACK) : NULL;
	if (unlikely(!hit->record))
		event_count_dropped_all(listeners);
	return hit->record;
}

/* What the ring has no room for goes through scratch, where its strings can be cut. */
static noinline void *reserve_large(struct trace_event_buffer *buffer, struct event_listeners *listeners,
				    unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = (void *)buffer->private;

	if (size > rb_max_record(tr->rb))
		return reserve_scratch(buffer, listeners, size);
	hit->record = NULL;
	return record_reserve(tr, listeners->type, size, &hit->res);
}

static noinline void *reserve_in_ring(struct trace_event_buffer *buffer, struct event_listeners *listeners,
				      unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = (void *)buffer->private;

	if (unlikely(size > SURE_TO_FIT))
		return reserve_large(buffer, listeners, size, tr);
	hit->record = NULL;
	return record_reserve(tr, listeners->type, size, &hit->res);
}

/* Most records need neither padding nor a word for their length, and the compiler is told. */
#define FAST_MIN_SIZE	12
#define FAST_MAX_SIZE	112

static noinline void *reserve_fast(struct trace_event_buffer *buffer, struct event_listeners *listeners,
				   unsigned long size, struct rb_cpu_buffer *cpu_buffer)
{
	struct event_hit *hit = (void *)buffer->private;
	struct trace_array *tr;

	if (size < FAST_MIN_SIZE || size > FAST_MAX_SIZE)
		__builtin_unreachable();
	/* What is needed after the claim waits in @hit, and not in registers. */
	hit->listeners = listeners;
	hit->record = NULL;
	if (rb_reserve_fast(cpu_buffer, size, &hit->res)) {
		record_fill_header(hit->res.data, hit->listeners->type, record_preempt_count(),
				   arch_irqs_disabled());
		return hit->res.data;
	}
	tr = READ_ONCE(hit->listeners->plain);
	return tr ? reserve_in_ring(buffer, hit->listeners, hit->res.size, tr) :
		    reserve_scratch(buffer, hit->listeners, hit->res.size);
}

void *trace_event_buffer_reserve(struct trace_event_buffer *buffer, struct event_listeners *listeners,
				 unsigned long size)
{
	struct trace_array *tr = READ_ONCE(listeners->plain);
	struct rb_cpu_buffer *cpu_buffer;

	if (unlikely(!tr))
		return reserve_scratch(buffer, listeners, size);
	if (unlikely(size < FAST_MIN_SIZE || size > FAST_MAX_SIZE) || !record_fast_cpu_buffer(tr, &cpu_buffer))
		return reserve_in_ring(buffer, listeners, size, tr);
	return reserve_fast(buffer, listeners, size, cpu_buffer);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_reserve);

static noinline void add_extras(struct trace_event_file *file, void *record, unsigned int size,
				unsigned long ip)
{
	record_stacks(file->tr, ip);
	if (READ_ONCE(event_printk_on) && !file->tr->name)
		event_printk(file->call, record, size);
}

/* Returns the record's stamp, or 0 if the ring did not take it. */
static __always_inline u64 copy_to_ring(struct trace_event_file *file, void *record,
					unsigned int size, struct event_truncate *cut, unsigned long ip)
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
		add_extras(file, record, size, ip);
	return copy ? res.ts : 0;
}

/* Each ring gets as much as it has room for. What cannot be cut, it counts as dropped. */
static noinline u64 keep_large(struct trace_event_file *file, void *record, unsigned int size,
			       unsigned long ip)
{
	unsigned int room = rb_max_record(file->tr->rb);
	struct event_truncate cut;
	bool shorter = size > room && event_truncate_plan(&cut, file->call, record, size, room);

	return copy_to_ring(file, record, size, shorter ? &cut : NULL, ip);
}

static noinline u64 keep(struct trace_event_file *file, void *record, unsigned int size,
			 unsigned long ip)
{
	if (unlikely(size > SURE_TO_FIT))
		return keep_large(file, record, size, ip);
	return copy_to_ring(file, record, size, NULL, ip);
}

static __always_inline void fire_triggers(struct trigger_hit *hit, bool early)
{
	struct list_head *triggers = &hit->file->triggers;
	struct trigger *trigger;

	list_for_each_entry_lockless(trigger, triggers, link)
		/* Pairs with the release in trigger.c's end_orders(). */
		if (likely(trigger->early == early && !smp_load_acquire(&trigger->pending)) &&
		    (!trigger->filter || filter_match_preds(trigger->filter, hit->record)))
			trigger->fire(trigger, hit);
}

static noinline void fire_early_triggers(struct trigger_hit *hit)
{
	fire_triggers(hit, true);
}

/*
 * Users switch an event off and then clear its filter or its pids. A hit that began before
 * all that may have found no filter, so it is kept only if the event has stayed on: it may
 * be on again, with another filter. Returns what is left of the @state that the hit began in.
 */
static __always_inline unsigned long state_after_filters(const struct trace_event_file *file,
							 unsigned long state)
{
	if (!(state & EVENT_ON))
		return state;
	smp_rmb();	/* Pairs with the barrier in set_state(). */
	return (READ_ONCE(file->state) ^ state) < EVENT_OFF_COUNT ? state : state & ~EVENT_ON;
}

/* Whatever a hit does in one instance. Its @state lacks EVENT_ON if the filter rejects it. */
static __always_inline void deliver(struct trace_event_file *file, unsigned long state,
				    void *record, unsigned int size, unsigned long ip)
{
	struct trigger_hit hit __uninitialized;

	if (!(state & EVENT_TRIGGERS)) {
		if (state & EVENT_ON)
			keep(file, record, size, ip);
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
		hit.time = keep(file, record, size, ip);
	fire_triggers(&hit, false);
}

static __always_inline void fill_header(void *record, u16 type)
{
	record_set_header(record, type, record_preempt_count(), arch_irqs_disabled());
}

static noinline void commit_scratch(struct trace_event_buffer *buffer)
{
	struct event_hit *hit = (void *)buffer->private;
	struct event_listeners *listeners = hit->listeners;
	struct trace_event_file *file;
	void *record = hit->record;

	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		/* Pairs with set_state(): a filter that was set before the event went on is seen. */
		unsigned long state = smp_load_acquire(&file->state);
		const struct event_filter *filter = rcu_dereference_raw(file->filter);

		if (unlikely(state & EVENT_PIDS) && skips_task(file, current->pid) &&
		    (!listeners->subject || skips_task(file, *(pid_t *)(record + listeners->subject))))
			continue;

		/* Most filters turn a hit down without a look at its header. */
		if (filter && (state & EVENT_ON)) {
			if (unlikely(filter->reads_header))
				fill_header(record, listeners->type);
			if (!event_filter_run(filter, record, false))
				state &= ~EVENT_ON;
		}
		if (state & (EVENT_ON | EVENT_TRIGGERS)) {
			fill_header(record, listeners->type);
			deliver(file, state_after_filters(file, state), record, hit->size, buffer->ip);
		}
	}
	if (unlikely(READ_ONCE(listeners->perf_events)))
		event_to_perf(listeners, buffer, record, hit->size);
	trace_scratch_put(hit->size + SLACK);
}

static noinline void commit_exported(struct rb_reservation *res)
{
	trace_export_record(res->data, res->size, TRACE_EXPORT_EVENT);
	rb_commit(res);
}

/* Every call here is the last thing done, so it needs no stack frame. */
void trace_event_buffer_commit(struct trace_event_buffer *buffer)
{
	struct event_hit *hit = (void *)buffer->private;
	const struct event_filter *prefilter;

	if (likely(!hit->record)) {
		if (static_branch_unlikely(&trace_export_key))
			commit_exported(&hit->res);
		else
			rb_commit(&hit->res);
		return;
	}
	prefilter = READ_ONCE(hit->listeners->prefilter);
	if (prefilter && !event_filter_run(prefilter, hit->record, true))
		trace_scratch_put(hit->size + SLACK);
	else
		commit_scratch(buffer);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_commit);

/* @forced is EVENT_ON to record it even if the event is off. */
static void deliver_alone(struct trace_event_file *file, void *record, unsigned int size,
			  unsigned long forced, unsigned long ip)
{
	/* As in commit_scratch(). */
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
	deliver_alone(file, record, size, EVENT_ON, _RET_IP_);
}

void event_deliver_if_on(struct trace_event_file *file, void *record, unsigned int size)
{
	if (!(READ_ONCE(file->state) & EVENT_PIDS) || !skips_task(file, current->pid))
		deliver_alone(file, record, size, 0, _RET_IP_);
}

/* A marker is in the ring already, so its triggers get a copy: of the @len bytes written. */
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
