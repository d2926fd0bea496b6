// SPDX-License-Identifier: GPL-2.0
/*
 * The table of saved task names.
 *
 * A task's name is saved when it writes its first record after a task switch. So every record
 * has a name, and tasks that write nothing do not evict those that do.
 *
 * The table has a slot for each task, not for each PID. When a fork reuses a PID, the slot of
 * its previous owner is closed with a timestamp, and from then on names only the records
 * before that time. New tasks take the slots round-robin, skipping those used recently.
 *
 * A writer that finds its slot up to date takes no lock. Everything else is done under
 * table_lock, which is held for one slot at a time.
 */
#include <linux/log2.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/unaligned.h>
#include <trace/events/task.h>

#include "core/comms.h"
#include "core/instance.h"
#include "core/tgids.h"
#include "lib/grace.h"
#include "lib/viewpoint.h"

/* How many slots a new task examines before it evicts one that was used recently. */
#define MAX_SLOT_SCAN	256

#define NO_MEMORY	"no memory for the table of 'saved_cmdlines'"

struct comm_slot {
	struct task_name name;
	u64 born;		/* start_boottime, to tell apart tasks with the same PID */
	unsigned int used;	/* the table's @nr_allocs when the task last wrote */
	u16 next;		/* in its hash chain */
	bool closed;
};

/**
 * struct comm_table - the saved names
 * @size: the number of slots
 * @mask: selects the hash chain of a PID
 * @nr_allocs: how many times a task has taken a slot
 * @hand: the slot to try next
 * @has_evicted: some task has lost its slot
 * @chains: the first slot of each hash chain. Links count from 1, and 0 ends a chain.
 * @closed_at: for each clock that an instance has used, the time when each slot was closed
 * @slots: a slot whose PID is 0 is free
 */
struct comm_table {
	unsigned int size, mask;
	unsigned int nr_allocs, hand;
	bool has_evicted;
	u16 *chains;
	u64 *closed_at[MAX_TRACE_CLOCKS];
	struct comm_slot slots[] __counted_by(size);
};

static_assert(MAX_SAVED_COMMS < U16_MAX);

static struct comm_table __rcu *table;
static struct rb_lock table_lock;
DEFINE_PER_CPU(pid_t, trace_comm_last_pid);

/*
 * Fails if the lock's owner cannot make progress: this call has interrupted it or is tracing
 * it, or an oops has stopped it.
 */
static bool lock_table(unsigned long *flags)
{
	raw_local_irq_save(*flags);
	if (!rb_lock_is_mine(&table_lock) && rb_spin_lock_or_fail(&table_lock))
		return true;
	raw_local_irq_restore(*flags);
	return false;
}

static void unlock_table(unsigned long flags)
{
	rb_spin_unlock(&table_lock);
	raw_local_irq_restore(flags);
}

static __always_inline struct comm_slot *slot_at(struct comm_table *t, const u16 *link)
{
	unsigned int number = READ_ONCE(*link);

	return number ? &t->slots[number - 1] : NULL;
}

static __always_inline struct comm_slot *next_pid_slot(struct comm_table *t, const u16 *link, pid_t pid)
{
	struct comm_slot *slot = slot_at(t, link);

	while (slot && READ_ONCE(slot->name.pid) != pid)
		slot = slot_at(t, &slot->next);
	return slot;
}

#define for_each_pid_slot(slot, t, pid)							\
	for (slot = next_pid_slot(t, &(t)->chains[(pid) & (t)->mask], pid); slot;	\
	     slot = next_pid_slot(t, &slot->next, pid))

/* Without table_lock, this may miss a slot, or find one that is being reused. */
static __always_inline struct comm_slot *find_open_slot(struct comm_table *t, pid_t pid)
{
	struct comm_slot *slot;

	for_each_pid_slot(slot, t, pid)
		if (!READ_ONCE(slot->closed))
			return slot;
	return NULL;
}

static void unlink_slot(struct comm_table *t, struct comm_slot *slot)
{
	u16 *link = &t->chains[slot->name.pid & t->mask];

	while (slot_at(t, link) != slot)
		link = &slot_at(t, link)->next;
	WRITE_ONCE(*link, slot->next);
}

/* Makes the next record on each CPU save its task's name again. */
static void clear_last_pids(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu(trace_comm_last_pid, cpu), 0);
}

static struct comm_slot *alloc_slot(struct comm_table *t, pid_t pid)
{
	u16 *chain = &t->chains[pid & t->mask];
	struct comm_slot *slot;

	/* A task that is never switched out must also mark its slot as used now and then. */
	if (!(++t->nr_allocs % DIV_ROUND_UP(t->size, 4)))
		clear_last_pids();

	for (int scanned = 0; scanned < MAX_SLOT_SCAN; scanned++) {
		slot = &t->slots[t->hand];
		t->hand = t->hand + 1 < t->size ? t->hand + 1 : 0;
		if (!slot->name.pid || t->nr_allocs - READ_ONCE(slot->used) > t->size / 2)
			break;
	}
	if (slot->name.pid) {
		unlink_slot(t, slot);
		t->has_evicted = true;
	}
	WRITE_ONCE(slot->name.pid, pid);
	WRITE_ONCE(slot->closed, false);
	WRITE_ONCE(slot->next, *chain);
	WRITE_ONCE(*chain, slot - t->slots + 1);
	return slot;
}

static void fill_task_name(const struct task_struct *task, const char *comm, struct task_name *name)
{
	name->pid = task->pid;
	name->tgid = task->tgid;
	__builtin_memcpy(name->comm, comm, TASK_COMM_LEN);
	name->comm[TASK_COMM_LEN - 1] = '\0';
}

static noinline bool store_comm(struct comm_table *t, const struct task_struct *task, const char *comm)
{
	struct comm_slot *slot;
	unsigned long flags;

	if (!lock_table(&flags))
		return false;
	slot = find_open_slot(t, task->pid) ?: alloc_slot(t, task->pid);
	fill_task_name(task, comm, &slot->name);
	slot->born = task->start_boottime;
	WRITE_ONCE(slot->used, t->nr_allocs);
	unlock_table(flags);
	return true;
}

static __always_inline bool is_up_to_date(const struct comm_slot *slot, const struct task_struct *task)
{
	const u64 *saved = (const u64 *)slot->name.comm, *comm = (const u64 *)task->comm;

	/* A slot that is being written looks out of date, and is then stored under the lock. */
	return data_race(slot->born == task->start_boottime && saved[0] == get_unaligned(&comm[0]) &&
			 saved[1] == get_unaligned(&comm[1]));
}

static __always_inline bool save_comm(const struct task_struct *task)
{
	struct comm_table *t = rcu_dereference_raw(table);
	struct comm_slot *slot;

	if (!task->pid)
		return true;
	trace_tgid_save(task);
	if (!t || !option_bit_on(&trace_top_level, OPT_RECORD_CMD))
		return true;
	slot = find_open_slot(t, task->pid);
	if (!slot || !is_up_to_date(slot, task))
		return store_comm(t, task, task->comm);
	WRITE_ONCE(slot->used, READ_ONCE(t->nr_allocs));
	return true;
}

static noinline void save_current_slowly(void)
{
	if (unlikely(!save_comm(current)))
		raw_cpu_write(trace_comm_last_pid, 0);
}

/* This runs after every task switch. Usually the task's slot heads its chain, and is up to date. */
void trace_comm_save_current(void)
{
	const struct task_struct *task = current;
	struct comm_slot *slot;
	struct comm_table *t;
	pid_t pid = task->pid;

	/*
	 * Set this before saving, so that it cannot overwrite a reset of the cached PID that a
	 * nested record or a change of settings makes meanwhile.
	 */
	raw_cpu_write(trace_comm_last_pid, pid);
	barrier();
	if (!pid)
		return;
	t = rcu_dereference_raw(table);
	if (unlikely(!t || rcu_access_pointer(trace_tgid_map)))
		return save_current_slowly();
	slot = slot_at(t, &t->chains[pid & t->mask]);
	if (unlikely(!slot || READ_ONCE(slot->name.pid) != pid || READ_ONCE(slot->closed) ||
		     !is_up_to_date(slot, task)))
		return save_current_slowly();
	WRITE_ONCE(slot->used, READ_ONCE(t->nr_allocs));
}

void trace_comm_save(const struct task_struct *task)
{
	save_comm(task);
}

/* Clients identify a task only by its PID, so all of its records show its latest name. */
static void task_renamed(void *unused, struct task_struct *task, const char *comm)
{
	char padded[TASK_COMM_LEN];
	struct comm_table *t;

	tracepoint_probe_guard();
	t = rcu_dereference_sched(table);
	if (!t || !option_bit_on(&trace_top_level, OPT_RECORD_CMD) || !find_open_slot(t, task->pid))
		return;
	strscpy_pad(padded, comm);
	store_comm(t, task, padded);
}

static void close_slot(struct comm_table *t, pid_t pid)
{
	u64 now[MAX_TRACE_CLOCKS] = {};
	struct comm_slot *slot;
	unsigned long flags;

	/* A clock can be traced, so it is read before the lock is taken. */
	for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
		if (READ_ONCE(t->closed_at[i]))
			now[i] = trace_clock_read(&trace_clocks[i]);

	if (!lock_table(&flags))
		return;
	slot = find_open_slot(t, pid);
	if (slot) {
		for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
			if (t->closed_at[i])
				t->closed_at[i][slot - t->slots] = now[i];
		WRITE_ONCE(slot->closed, true);
	}
	unlock_table(flags);
}

/* @task has not run yet, so anything saved under its PID belongs to an earlier task. */
static void task_forked(void *unused, struct task_struct *task, TRACE_CLONE_FLAGS clone_flags)
{
	struct comm_table *t;
	int cpu;

	tracepoint_probe_guard();
	t = rcu_dereference_sched(table);
	trace_tgid_grow(task->pid);
	if (t && find_open_slot(t, task->pid))
		close_slot(t, task->pid);
	else if (!trace_tgid_find(task->pid, NULL))
		return;
	for_each_possible_cpu(cpu)
		if (READ_ONCE(per_cpu(trace_comm_last_pid, cpu)) == task->pid)
			WRITE_ONCE(per_cpu(trace_comm_last_pid, cpu), 0);
}

void __init trace_comm_init(void)
{
	/* Run after the task_rename event, whose record still saves the old name. */
	WARN_ON(register_trace_prio_task_rename(task_renamed, NULL, INT_MIN));
	WARN_ON(register_trace_task_newtask(task_forked, NULL));
}

/*
 * Copies the slot of the earliest task that had @pid and had not yet lost it at the time of
 * @view. @certain is false if the right task may be missing from the table.
 */
static bool load_saved_task(struct comm_table *t, pid_t pid, const struct viewpoint *view,
			    struct comm_slot *owner, bool *certain)
{
	struct comm_slot *slot, *first = NULL;
	const u64 *closed_at;
	unsigned long flags;

	if (!t || !lock_table(&flags))
		return false;
	closed_at = view->clock ? t->closed_at[trace_clock_index(view->clock)] : NULL;
	for_each_pid_slot(slot, t, pid) {
		if (slot->closed && (!closed_at || *view->ts > closed_at[slot - t->slots]))
			continue;
		if (!first || slot->born < first->born)
			first = slot;
	}
	if (first)
		*owner = *first;
	*certain = closed_at && !t->has_evicted;
	unlock_table(flags);
	return first;
}

static bool load_live_task(pid_t pid, struct comm_slot *owner)
{
	struct task_struct *task = find_task_by_pid_ns(pid, &init_pid_ns);

	if (!task)
		return false;
	*owner = (struct comm_slot){ .born = task->start_boottime };
	fill_task_name(task, task->comm, &owner->name);
	return true;
}

bool trace_comm_find(pid_t pid, struct viewpoint *view, struct task_name *name)
{
	struct comm_slot owner;
	bool certain, found;

	if (pid <= 0) {
		*name = pid ? (struct task_name){ pid, 0, "<...>" } :
			      (struct task_name){ 0, 0, "<idle>" };
		return true;
	}
	scoped_guard(rcu) {
		found = load_saved_task(rcu_dereference(table), pid, view, &owner, &certain);
		if (!found) {
			certain = false;
			found = load_live_task(pid, &owner);
		}
		if (!found) {
			owner = (struct comm_slot){ .name = { pid, 0, "<...>" } };
			owner.name.tgid = trace_tgid_find(pid, &owner.born);
		}
	}
	/* The writer may have been evicted, and this may be a later task with the same PID. */
	if (!certain && owner.born && trace_viewpoint_before(view, owner.born)) {
		*name = (struct task_name){ pid, 0, "<...>" };
		return false;
	}
	*name = owner.name;
	return !owner.closed;
}

static struct comm_table *locked_table(void)
{
	return rcu_dereference_protected(table, lockdep_is_held(&trace_mutex));
}

unsigned int trace_comm_size(void)
{
	return locked_table() ? locked_table()->size : DEFAULT_SAVED_COMMS;
}

/* Returns false for a free slot, and for one whose PID belongs to a later task in the table. */
bool trace_comm_get(unsigned int index, struct task_name *name)
{
	struct comm_table *t = locked_table();
	struct comm_slot *slot;
	unsigned long flags;
	bool latest = true;

	if (!t || index >= t->size || !READ_ONCE(t->slots[index].name.pid) || !lock_table(&flags))
		return false;
	*name = t->slots[index].name;
	if (t->slots[index].closed)
		for_each_pid_slot(slot, t, name->pid)
			latest &= slot->born <= t->slots[index].born;
	unlock_table(flags);
	return latest;
}

/*
 * All records that use a new @clock are later than the slots closed so far, so 0 is the right
 * closing time for those.
 */
static int add_clock(struct comm_table *t, const struct trace_clock_def *clock)
{
	u64 **times = &t->closed_at[trace_clock_index(clock)];

	if (*times)
		return 0;
	/* Pairs with the dependent loads in close_slot() and load_saved_task(): they see zeroes. */
	smp_store_release(times, kvcalloc(t->size, sizeof(u64), GFP_KERNEL));
	return *times ? 0 : -ENOMEM;
}

static void free_table(struct comm_table *t)
{
	if (!t)
		return;
	for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
		kvfree(t->closed_at[i]);
	kvfree(t);
}

DEFINE_FREE(comm_table, struct comm_table *, free_table(_T))

static struct comm_table *new_table(unsigned int size)
{
	struct comm_table *t __free(comm_table) = NULL;
	unsigned int chains = roundup_pow_of_two(size);
	struct trace_array *tr;

	t = kvzalloc(struct_size(t, slots, size) + chains * sizeof(*t->chains), GFP_KERNEL);
	if (!t)
		return NULL;
	t->size = size;
	t->mask = chains - 1;
	t->chains = (void *)t + struct_size(t, slots, size);
	for_each_instance(tr)
		if (add_clock(t, tr->clock))
			return NULL;
	return_ptr(t);
}

/* Writers already use @new, and a name that they have saved there is newer, so it is kept. */
static void copy_slot(struct comm_table *new, const struct comm_table *old, unsigned int index)
{
	const struct comm_slot *from = &old->slots[index];
	struct comm_slot *to;
	unsigned long flags;

	if (!from->name.pid || !lock_table(&flags))
		return;
	if (from->closed || !find_open_slot(new, from->name.pid)) {
		to = alloc_slot(new, from->name.pid);
		to->name = from->name;
		to->born = from->born;
		WRITE_ONCE(to->used, new->nr_allocs);
		WRITE_ONCE(to->closed, from->closed);
		for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
			if (new->closed_at[i])
				new->closed_at[i][to - new->slots] =
					old->closed_at[i] ? old->closed_at[i][index] : 0;
	}
	new->has_evicted |= old->has_evicted;
	unlock_table(flags);
}

/* Keeps the latest names that fit. */
int trace_comm_resize(unsigned int size)
{
	struct comm_table *old = locked_table(), *new = new_table(size);

	if (!new)
		return -ENOMEM;
	rcu_assign_pointer(table, new);
	if (old) {
		synchronize_tracers();
		for (unsigned int i = 0; i < old->size; i++)
			copy_slot(new, old, (old->hand + i) % old->size);
		free_table(old);
	}
	clear_last_pids();
	return 0;
}

/* Called when a buffer first gets its full size, and no earlier, since most kernels never trace. */
int trace_comm_alloc(struct refusal *why)
{
	if (!locked_table() && trace_comm_resize(DEFAULT_SAVED_COMMS))
		return refuse(why, -ENOMEM, NO_MEMORY);
	return 0;
}

/* Call for a new instance, and when an instance changes its clock or its options. */
int trace_comm_update(struct trace_array *tr, struct refusal *why)
{
	if (option_bit_on(tr, OPT_RECORD_TGID) && trace_tgid_alloc())
		return refuse(why, -ENOMEM, "no memory for the table that 'record-tgid' needs");
	if (locked_table() && add_clock(locked_table(), tr->clock))
		return refuse(why, -ENOMEM, NO_MEMORY);
	clear_last_pids();
	return 0;
}

/* Frees the TGID map and the closing times, for options and clocks that no instance still uses. */
void trace_comm_trim(void)
{
	struct comm_table *t = locked_table();
	unsigned long clocks = 0, flags;
	struct trace_array *tr;
	bool tgids = false;
	u64 *times;

	for_each_instance(tr) {
		clocks |= BIT(trace_clock_index(tr->clock));
		tgids |= option_bit_on(tr, OPT_RECORD_TGID);
	}
	if (!tgids)
		trace_tgid_free();
	for (int i = 0; t && i < MAX_TRACE_CLOCKS; i++) {
		if (clocks & BIT(i) || !lock_table(&flags))
			continue;
		times = t->closed_at[i];
		WRITE_ONCE(t->closed_at[i], NULL);
		unlock_table(flags);
		kvfree(times);
	}
}
