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
	struct event_hub *hub;
	void *record;			/* in scratch; NULL if it is in the ring */
	unsigned int size;
	struct ring_claim claim;
};

static_assert(sizeof(struct event_hit) <= sizeof_field(struct trace_event_buffer, private));

/* perf pads a record by up to this much. */
#define SLACK 8

/* No sub-buffer is smaller than a page, so a record of up to this size need not ask. */
#define SURE_TO_FIT (PAGE_SIZE / 2)

static __always_inline bool skips_task(const struct trace_event_file *file, pid_t pid)
{
	return pid_filter_skips_pid(&instance_events(file->tr)->pids, pid);
}

static bool anyone_wants(const struct event_hub *hub, const struct trace_event_buffer *buffer)
{
	struct hlist_head __percpu *perf = READ_ONCE(hub->perf_events);
	struct trace_event_file *file;

	if (perf && perf_wants(hub, perf, buffer))
		return true;
	list_for_each_entry_lockless(file, &hub->files, in_hub) {
		unsigned long state = READ_ONCE(file->state);

		if ((state & (EVENT_ON | EVENT_TRIGGERS)) &&
		    (!(state & EVENT_PIDS) || hub->subject || !skips_task(file, current->pid)))
			return true;
	}
	return false;
}

void event_count_dropped(const struct trace_event_file *file)
{
	if (READ_ONCE(file->state) & (EVENT_ON | EVENT_TRIGGERS))
		ring_count_dropped(file->tr->ring);
}

noinline void event_hub_count_dropped(const struct event_hub *hub)
{
	struct trace_event_file *file;

	list_for_each_entry_lockless(file, &hub->files, in_hub)
		event_count_dropped(file);
}

static noinline void *reserve_scratch(struct trace_event_buffer *buffer, struct event_hub *hub,
				      unsigned long size)
{
	struct event_hit *hit = (void *)buffer->private;

	if (unlikely(READ_ONCE(hub->may_skip)) && !anyone_wants(hub, buffer))
		return NULL;
	hit->hub = hub;
	hit->size = size;
	hit->record = likely(size < SCRATCH_SIZE) ? scratch_take(size + SLACK) : NULL;
	if (unlikely(!hit->record))
		event_hub_count_dropped(hub);
	return hit->record;
}

/* What the ring has no room for goes through scratch, where its strings can be cut. */
static noinline void *reserve_large(struct trace_event_buffer *buffer, struct event_hub *hub,
				    unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = (void *)buffer->private;

	if (size > ring_max_record(tr->ring))
		return reserve_scratch(buffer, hub, size);
	hit->record = NULL;
	return record_begin(tr, hub->type, size, &hit->claim);
}

static noinline void *reserve_in_ring(struct trace_event_buffer *buffer, struct event_hub *hub,
				      unsigned long size, struct trace_array *tr)
{
	struct event_hit *hit = (void *)buffer->private;

	if (unlikely(size > SURE_TO_FIT))
		return reserve_large(buffer, hub, size, tr);
	hit->record = NULL;
	return record_begin(tr, hub->type, size, &hit->claim);
}

/* Most records need neither padding nor a word for their length, and the compiler is told. */
#define USUAL_LEAST	12
#define USUAL_MOST	112

static noinline void *reserve_usual(struct trace_event_buffer *buffer, struct event_hub *hub,
				    unsigned long size, struct ring_lane *lane)
{
	struct event_hit *hit = (void *)buffer->private;
	struct trace_array *tr;

	if (size < USUAL_LEAST || size > USUAL_MOST)
		__builtin_unreachable();
	/* What is needed after the claim waits in @hit, and not in registers. */
	hit->hub = hub;
	hit->record = NULL;
	if (ring_try_claim(lane, size, &hit->claim)) {
		record_describe_context(hit->claim.data, hit->hub->type, record_preempt_count(),
					arch_irqs_disabled());
		return hit->claim.data;
	}
	tr = READ_ONCE(hit->hub->plain);
	return tr ? reserve_in_ring(buffer, hit->hub, hit->claim.size, tr) :
		    reserve_scratch(buffer, hit->hub, hit->claim.size);
}

void *trace_event_buffer_reserve(struct trace_event_buffer *buffer, struct event_hub *hub,
				 unsigned long size)
{
	struct trace_array *tr = READ_ONCE(hub->plain);
	struct ring_lane *lane;

	if (unlikely(!tr))
		return reserve_scratch(buffer, hub, size);
	if (unlikely(size < USUAL_LEAST || size > USUAL_MOST) || !record_find_quick_lane(tr, &lane))
		return reserve_in_ring(buffer, hub, size, tr);
	return reserve_usual(buffer, hub, size, lane);
}
EXPORT_SYMBOL_GPL(trace_event_buffer_reserve);

static noinline void add_extras(struct trace_event_file *file, void *record, unsigned int size,
				unsigned long ip)
{
	record_stacks(file->tr, ip);
	if (READ_ONCE(events_on_console) && !file->tr->name)
		event_to_console(file->call, record, size);
}

/* Returns the record's stamp, or 0 if the ring did not take it. */
static __always_inline u64 copy_to_ring(struct trace_event_file *file, void *record,
					unsigned int size, struct record_cut *cut, unsigned long ip)
{
	struct ring_claim claim __uninitialized;
	unsigned int kept = cut ? cut->size : size;
	void *copy = ring_claim(file->tr->ring, kept, preempt_count(), &claim);

	if (copy) {
		if (cut)
			record_cut(cut, copy);
		else
			memcpy(copy, record, size);
		record_export(copy, kept, TRACE_EXPORT_EVENT);
		ring_publish(&claim);
	}
	if (unlikely(READ_ONCE(file->state) & EVENT_EXTRAS))
		add_extras(file, record, size, ip);
	return copy ? claim.stamp : 0;
}

/* Each ring gets as much as it has room for. What cannot be cut, it counts as dropped. */
static noinline u64 keep_large(struct trace_event_file *file, void *record, unsigned int size,
			       unsigned long ip)
{
	unsigned int room = ring_max_record(file->tr->ring);
	struct record_cut cut;
	bool shorter = size > room && record_plan_cut(&cut, file->call, record, size, room);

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
	return (READ_ONCE(file->state) ^ state) < EVENT_OFF_ONCE ? state : state & ~EVENT_ON;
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
	struct event_hub *hub = hit->hub;
	struct trace_event_file *file;
	void *record = hit->record;

	list_for_each_entry_lockless(file, &hub->files, in_hub) {
		/* Pairs with set_state(): a filter that was set before the event went on is seen. */
		unsigned long state = smp_load_acquire(&file->state);
		const struct event_filter *filter = rcu_dereference_raw(file->filter);

		if (unlikely(state & EVENT_PIDS) && skips_task(file, current->pid) &&
		    (!hub->subject || skips_task(file, *(pid_t *)(record + hub->subject))))
			continue;

		/* Most filters turn a hit down without a look at its header. */
		if (filter && (state & EVENT_ON)) {
			if (unlikely(filter->reads_header))
				fill_header(record, hub->type);
			if (!filter_run(filter, record, false))
				state &= ~EVENT_ON;
		}
		if (state & (EVENT_ON | EVENT_TRIGGERS)) {
			fill_header(record, hub->type);
			deliver(file, state_after_filters(file, state), record, hit->size, buffer->ip);
		}
	}
	if (unlikely(READ_ONCE(hub->perf_events)))
		event_to_perf(hub, buffer, record, hit->size);
	scratch_give(hit->size + SLACK);
}

static noinline void commit_exported(struct ring_claim *claim)
{
	record_export_now(claim->data, claim->size, TRACE_EXPORT_EVENT);
	ring_publish(claim);
}

/* Every call here is the last thing done, so it needs no stack frame. */
void trace_event_buffer_commit(struct trace_event_buffer *buffer)
{
	struct event_hit *hit = (void *)buffer->private;
	const struct event_filter *sieve;

	if (likely(!hit->record)) {
		if (static_branch_unlikely(&record_exported))
			commit_exported(&hit->claim);
		else
			ring_publish(&hit->claim);
		return;
	}
	sieve = READ_ONCE(hit->hub->sieve);
	if (sieve && !filter_run(sieve, hit->record, true))
		scratch_give(hit->size + SLACK);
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
	if (filter && (state & EVENT_ON) && !filter_run(filter, record, false))
		state &= ~EVENT_ON;
	deliver(file, state_after_filters(file, state) | (state & forced), record, size, ip);
}

void event_deliver(struct trace_event_file *file, void *record, unsigned int size)
{
	guard(preempt_notrace)();
	deliver_alone(file, record, size, EVENT_ON, _RET_IP_);
}

void event_offer(struct trace_event_file *file, void *record, unsigned int size)
{
	if (!(READ_ONCE(file->state) & EVENT_PIDS) || !skips_task(file, current->pid))
		deliver_alone(file, record, size, 0, _RET_IP_);
}

/* A marker is in the ring already, so its triggers get a copy: of the @len bytes written. */
void event_publish_marker(struct trace_array *tr, const void *record, unsigned int size,
			  unsigned int len, struct ring_claim *claim)
{
	struct trigger_hit hit = {
		.file = instance_events(tr)->marker, .record = scratch_take(size), .size = size,
		.ip = _RET_IP_, .time = claim->stamp,
	};

	if (hit.record)
		memcpy(hit.record, record, size);
	ring_publish(claim);
	if (hit.record) {
		((struct print_record *)hit.record)->buf[len] = '\0';
		fire_early_triggers(&hit);
		fire_triggers(&hit, false);
		scratch_give(size);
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
