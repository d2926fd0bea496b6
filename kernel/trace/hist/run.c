// SPDX-License-Identifier: GPL-2.0
/* Updating a histogram when its event is hit. This runs in any context, with preemption off. */
#include <linux/irq_work.h>

#include "core/record.h"
#include "core/snapshot.h"
#include "dynevents/synth/synth.h"
#include "hist/internal.h"
#include "lib/scratch.h"
#include "lib/wake.h"
#include "output/fields.h"

/* A frame of up to this many words is on the stack. A larger one is in scratch memory. */
#define SMALL_FRAME 24

struct run {
	struct hist *hist;
	struct trigger_hit *hit;
	struct hist_table *table;
	u64 *frame;
	u16 key_ends[MAX_HIST_KEYS];	/* the key's length in words, after each part */
};

/*
 * A synthetic event can trigger further ones, perhaps in a cycle. These limit the nesting
 * depth and the total number of the events that one hit causes.
 */
#define MAX_CASCADE_DEPTH	6
#define MAX_CASCADE_EVENTS	256

struct cascade {
	unsigned int depth, events;
};

/* For task, softirq, hardirq and NMI. */
static DEFINE_PER_CPU(struct cascade, cascades[4]);

static void wake_pollers(struct irq_work *work)
{
	wake_up_all(&event_pollers);
}

static noinline void queue_poll_wakeup(struct hist_store *store)
{
	static DEFINE_IRQ_WORK(work, wake_pollers);

	if (!can_wake())
		return;
	WRITE_ONCE(store->polled, false);
	irq_work_queue(&work);
}

static __always_inline void count_hit(struct hist_store *store, struct hist_entry *entry)
{
	/*
	 * The full barrier in this pairs with smp_store_mb() in hist_hits(): either the
	 * poller sees the hit, or the hit sees @polled.
	 */
	hist_entry_hit(entry);
	/* That barrier also keeps the compiler from reading this earlier. */
	if (unlikely(data_race(store->polled)))
		queue_poll_wakeup(store);
}

static void count_drop(const struct run *run)
{
	atomic64_inc(&run->table->dropped);
}

static __always_inline u64 read_number(const struct hist_step *step, const void *record)
{
	return (s64)(load_number(record + step->offset, step->type.size) << step->shift) >> step->shift;
}

static void copy_string(u64 *to, unsigned int words, const char *from, size_t len)
{
	len = strnlen(from, min(len, words * sizeof(u64) - 1));
	to[len / sizeof(u64)] = 0;
	memcpy(to, from, len);
}

static void copy_execname(u64 *to)
{
	copy_string(to, COMM_WORDS, current->pid ? current->comm : "<idle>", TASK_COMM_LEN);
}

/* The bytes of a field that is not a number, as far as they lie within the record. */
static const void *field_bytes(const struct hist_step *step, const struct trigger_hit *hit,
			       unsigned int *len)
{
	const void *bytes = hit->record + step->offset, *end = hit->record + hit->size;

	*len = step->type.size;
	if (step->op != OP_CHARS)
		bytes = dynamic_bytes(hit->record, step->offset, step->op == OP_REL_LOC, len);
	*len = bytes < end ? min_t(size_t, *len, end - bytes) : 0;
	return bytes;
}

static noinline void read_string(const struct hist_step *step, const struct trigger_hit *hit, u64 *to)
{
	unsigned int len;
	const char *text = field_bytes(step, hit, &len);

	copy_string(to, step->words, text, len);
}

static noinline void read_ipv6(const struct hist_step *step, const struct trigger_hit *hit, u64 *to)
{
	memset(to, 0, step->words * sizeof(u64));
	snprintf((char *)to, step->type.size, "%pI6c", hit->record + step->offset);
}

static noinline void read_stack(const struct hist_step *step, const struct trigger_hit *hit, u64 *to)
{
	unsigned long *stack = memset(to, 0, step->words * sizeof(u64));
	const void *calls;
	unsigned int len;

	if (step->op == OP_STACK) {
		stack[0] = trace_walk_stack(stack + 1, MAX_HIST_STACK, hit->ip);
		return;
	}
	calls = field_bytes(step, hit, &len);
	len = clamp_t(unsigned int, len / sizeof(long), 1, 1 + MAX_HIST_STACK) - 1;
	stack[0] = len;
	memcpy(stack + 1, calls + sizeof(long), len * sizeof(long));
}

static u64 read_time(const struct hist_step *step, struct trigger_hit *hit)
{
	u64 time = trigger_hit_time(hit);

	if (step->type.usecs && READ_ONCE(hit->file->tr->clock)->in_ns)
		return div_u64(time + NSEC_PER_USEC / 2, NSEC_PER_USEC);
	return time;
}

static noinline bool fetch_var(const struct run *run, const struct hist_step *step, u64 *to)
{
	unsigned int len = step->keys ? run->key_ends[step->keys - 1] : 0;
	const struct hist *source = step->source;
	struct hist_entry *entry;
	int err;

	if (!len || len > source->key_words)
		return false;
	entry = hist_table_find(rcu_dereference_raw(source->store->table), run->frame + run->hist->key_at,
				len);
	if (!entry)
		return false;
	err = hist_cell_read(hist_cell_at(entry, step->cell), to, step->words, step->consume);
	if (err == -EBUSY)
		count_drop(run);
	return !err;
}

static __always_inline bool run_step(const struct run *run, const struct hist_step *step)
{
	u64 *frame = run->frame, *to = frame + step->at;

	switch (step->op) {
	case OP_NUMBER:
		*to = read_number(step, run->hit->record);
		break;
	case OP_CHARS:
	case OP_DATA_LOC:
	case OP_REL_LOC:
		read_string(step, run->hit, to);
		break;
	case OP_STORED_STACK:
	case OP_STACK:
		read_stack(step, run->hit, to);
		break;
	case OP_IPV6:
		read_ipv6(step, run->hit, to);
		break;
	case OP_CONSTANT:
		*to = step->constant;
		break;
	case OP_CPU:
		*to = raw_smp_processor_id();
		break;
	case OP_TGID:
		*to = current->tgid;
		break;
	case OP_CGROUP:
		*to = trace_cgroup_of(current);
		break;
	case OP_TIME:
		*to = read_time(step, run->hit);
		break;
	case OP_COMM:
		copy_string(to, COMM_WORDS, current->comm, TASK_COMM_LEN);
		break;
	case OP_EXECNAME:
		copy_execname(to);
		break;
	case OP_FETCH:
		return fetch_var(run, step, to);
	case OP_NEGATE:
		*to = -frame[step->left];
		break;
	case OP_LOG2:
		*to = frame[step->left] ? fls64(frame[step->left] - 1) : 0;
		break;
	case OP_BUCKET:
		*to = div64_u64(frame[step->left], step->constant) * step->constant;
		break;
	default:
		*to = hist_calculate(step->op, frame[step->left], frame[step->right]);
	}
	return true;
}

static __always_inline void build_key(struct run *run)
{
	const struct hist *hist = run->hist;
	u64 *key = run->frame + hist->key_at;
	unsigned int len = 0;

	for (unsigned int i = 0; i < hist->nr_keys; i++) {
		const struct hist_step *step = hist->keys[i].step;
		const u64 *value = run->frame + step->at;
		unsigned int words = value_words(step->type.kind, value);

		do {
			key[len++] = *value++;
		} while (--words);
		run->key_ends[i] = len;
	}
}

/* If the cell is busy, the value is dropped, as if the other writer had overwritten it. */
static void store_cell(struct hist_cell *cell, const u64 *value, unsigned int words)
{
	if (hist_cell_trylock(cell)) {
		hist_cell_write(cell, 0, value, words);
		hist_cell_unlock(cell, true);
	}
}

/*
 * Returns whether the entry belongs to the current task, which becomes its owner if it
 * has none. The idle tasks share PID 0, and count as one task.
 */
static bool try_own_entry(const struct hist *hist, struct hist_entry *entry)
{
	atomic64_t *owner = hist_counter(entry, hist->comm_cell + CELL_WORDS(COMM_WORDS));
	s64 self = 1 + (current->pid ? current->start_time : 0), first = atomic64_read(owner);
	u64 comm[COMM_WORDS] = {};

	if (first || !atomic64_try_cmpxchg(owner, &first, self))
		return first == self;
	copy_execname(comm);
	store_cell(hist_cell_at(entry, hist->comm_cell), comm, COMM_WORDS);
	return true;
}

/* For .execname: a task that reuses a PID gets a new entry, which has its own name. */
static noinline struct hist_entry *task_entry(const struct run *run, struct hist_entry *entry)
{
	const struct hist *hist = run->hist;

	if (try_own_entry(hist, entry))
		return entry;
	entry = hist_table_renew(run->table, run->frame + hist->key_at,
				 run->key_ends[hist->nr_keys - 1], entry);
	if (entry)
		try_own_entry(hist, entry);
	return entry;
}

/* Stores @value and returns true if it is a new maximum for onmax, or a change for onchange. */
static bool track_var(const struct hist_action *action, atomic64_t *tracker, u64 value)
{
	s64 old = atomic64_read(tracker);

	do {
		if (action->handler == ON_MAX ? value <= (u64)old : value == old)
			return false;
	} while (!atomic64_try_cmpxchg(tracker, &old, value));
	return true;
}

/*
 * Locks @cell only if @tracker still holds @value. So among racing hits, the last to
 * write the cell is the one whose value is in the tracker.
 */
static bool lock_if_latest(const struct run *run, struct hist_cell *cell, atomic64_t *tracker,
			   u64 value)
{
	if (!hist_cell_trylock(cell)) {
		count_drop(run);
		return false;
	}
	if (atomic64_read(tracker) == value)
		return true;
	hist_cell_unlock(cell, false);
	return false;
}

static void hist_save(const struct run *run, const struct hist_action *action, struct hist_entry *entry)
{
	struct hist_cell *cell = hist_cell_at(entry, action->cell);
	unsigned int at = SAVED_VALUES;

	if (!lock_if_latest(run, cell, hist_counter(entry, action->tracker),
			    run->frame[action->var_at]))
		return;
	for (unsigned int i = 0; i < action->nr_parameters; i++) {
		const struct hist_step *step = action->parameters[i].step;

		if (step->type.kind == HIST_STACK)
			hist_cell_write(cell, SAVED_TIME, &(u64){ trace_clock_local() }, 1);
		hist_cell_write(cell, at, run->frame + step->at, step->words);
		at += step->words;
	}
	hist_cell_unlock(cell, true);
}

static void hist_snapshot(const struct run *run, struct hist_action *action)
{
	const struct hist *hist = run->hist;
	u64 value = run->frame[action->var_at];
	u64 comm[COMM_WORDS] = {};

	if (!track_var(action, &action->overall, value))
		return;
	trace_write_held(hist->tr);
	if (trace_snapshot_take(hist->tr, RB_ALL_CPUS) ||
	    !lock_if_latest(run, action->snap_cell, &action->overall, value))
		return;
	copy_execname(comm);
	hist_cell_write(action->snap_cell, SNAP_TIME, &(u64){ trace_clock_local() }, 1);
	hist_cell_write(action->snap_cell, SNAP_VALUE, &value, 1);
	hist_cell_write(action->snap_cell, SNAP_COMM, comm, COMM_WORDS);
	hist_cell_write(action->snap_cell, SNAP_KEY, run->frame + hist->key_at,
			run->key_ends[hist->nr_keys - 1]);
	hist_cell_unlock(action->snap_cell, true);
}

static void hist_trace(const struct run *run, const struct hist_action *action)
{
	struct cascade *cascade = this_cpu_ptr(&cascades[interrupt_context_level()]);
	u64 *values = run->frame + action->values;

	if (!cascade->depth)
		cascade->events = 0;
	if (cascade->depth >= MAX_CASCADE_DEPTH || cascade->events >= MAX_CASCADE_EVENTS) {
		count_drop(run);
		return;
	}
	for (unsigned int i = 0; i < action->nr_parameters; i++) {
		const struct hist_step *step = action->parameters[i].step;
		const u64 *value = run->frame + step->at;

		values[i] = step->type.kind == HIST_NUMBER ? *value : (unsigned long)value;
	}
	cascade->events++;
	cascade->depth++;
	synth_emit(action->synth, values);
	cascade->depth--;
}

static noinline void run_actions(const struct run *run, struct hist_entry *entry)
{
	struct hist_action *action;

	for_each_action(action, run->hist) {
		if (action->handler != ON_MATCH &&
		    !track_var(action, hist_counter(entry, action->tracker), run->frame[action->var_at]))
			continue;
		if (action->id == DO_TRACE)
			hist_trace(run, action);
		else if (action->id == DO_SAVE)
			hist_save(run, action, entry);
		else
			hist_snapshot(run, action);
	}
}

static __always_inline void update_entry(struct run *run)
{
	const struct hist *hist = run->hist;
	const struct hist_step *step, *last_key_step = hist->steps + hist->nr_key_steps - 1;
	struct hist_entry *entry;
	u64 *frame = run->frame;

	for_each_step(step, hist) {
		if (!run_step(run, step))
			return;
		if (step == last_key_step)
			build_key(run);
	}
	entry = hist_table_find_add(run->table, frame + hist->key_at, run->key_ends[hist->nr_keys - 1]);
	if (hist->comm_cell && entry)
		entry = task_entry(run, entry);
	if (unlikely(!entry))
		return;

	for (unsigned int i = 0; i < hist->nr_values; i++)
		atomic64_add(frame[hist->values[i].step->at], hist_counter(entry, hist->sums + i));
	for (unsigned int i = 0; i < hist->nr_variables; i++) {
		step = hist->variables[i].step;
		store_cell(hist_cell_at(entry, hist->variables[i].cell), frame + step->at, step->words);
	}
	count_hit(hist->store, entry);
	if (hist->nr_actions)
		run_actions(run, entry);
}

static void hist_fire(struct trigger *trigger, struct trigger_hit *hit)
{
	struct hist *hist = container_of(trigger, struct hist, trigger);
	u64 small[SMALL_FRAME] __uninitialized;
	struct run run __uninitialized;

	if (READ_ONCE(hist->paused))
		return;
	run.hist = hist;
	run.hit = hit;
	run.table = rcu_dereference_raw(hist->store->table);
	run.frame = hist->frame_words <= SMALL_FRAME ? small :
						       trace_scratch_get(hist->frame_words * sizeof(u64));
	if (unlikely(!run.frame)) {
		count_drop(&run);
		return;
	}
	update_entry(&run);
	if (run.frame != small)
		trace_scratch_put(hist->frame_words * sizeof(u64));
}

static __always_inline void count_key(struct hist_store *store, const u64 *key, unsigned int len)
{
	struct hist_entry *entry = hist_table_find_add(rcu_dereference_raw(store->table), key, len);

	if (likely(entry))
		count_hit(store, entry);
}

static noinline void count_new_number(struct hist_store *store, u64 key)
{
	count_key(store, &key, 1);
}

/* Fast path for a histogram that only counts hits, keyed by one numeric field of the record. */
static void hist_fire_count(struct trigger *trigger, struct trigger_hit *hit)
{
	struct hist *hist = container_of(trigger, struct hist, trigger);
	struct hist_store *store = hist->store;
	struct hist_entry *entry;
	u64 key;

	/* A hit that races with a pause may go either way. */
	if (data_race(hist->paused))
		return;
	key = read_number(hist->steps, hit->record);
	entry = hist_table_find(rcu_dereference_raw(store->table), &key, 1);
	if (likely(entry))
		count_hit(store, entry);
	else
		count_new_number(store, key);
}

/* The same, keyed by the running stack. */
static void hist_fire_stack(struct trigger *trigger, struct trigger_hit *hit)
{
	struct hist *hist = container_of(trigger, struct hist, trigger);
	unsigned long key[1 + MAX_HIST_STACK] __uninitialized;

	if (READ_ONCE(hist->paused))
		return;
	key[0] = trace_walk_stack(key + 1, MAX_HIST_STACK, hit->ip);
	count_key(hist->store, (u64 *)key, value_words(HIST_STACK, (u64 *)key));
}

void hist_select_fire(struct hist *hist)
{
	bool only_counts = hist->entry_words == hist->key_words + !!hist->ts_word && !hist->nr_actions;

	if (only_counts && hist->nr_steps == 1 && hist->steps->op == OP_NUMBER)
		hist->trigger.fire = hist_fire_count;
	else if (only_counts && hist->nr_steps == 1 && hist->steps->op == OP_STACK)
		hist->trigger.fire = hist_fire_stack;
	else
		hist->trigger.fire = hist_fire;
}
