// SPDX-License-Identifier: GPL-2.0
/*
 * A task's name is saved when it writes its first record after a switch, so
 * every record has one, and tasks that write nothing push nobody's out.
 *
 * The table has a slot for each task, not for each pid. When a fork hands out a
 * pid again, the slot of its last holder is closed at that time, and from then on
 * names only the records before it. New tasks take the slots in turn, passing over
 * those that were used lately.
 *
 * A writer that finds its slot up to date takes no lock. Everything else is done
 * under table_lock, which is held for one slot at a time.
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

/* How many slots a new task looks at before it takes one that is in use. */
#define MAX_PASSED_OVER	256

#define NO_MEMORY	"no memory for the table of 'saved_cmdlines'"

struct comm_slot {
	struct task_name name;
	u64 born;		/* start_boottime, which tells the holders of a pid apart */
	unsigned int used;	/* the table's @arrivals when it last wrote */
	u16 next;		/* in its chain */
	bool closed;
};

/**
 * struct comm_table - the saved names
 * @size: how many slots there are
 * @mask: selects a pid's chain
 * @arrivals: how many tasks have taken a slot
 * @hand: the slot to try next
 * @has_forgotten: some task has lost its slot
 * @chains: the first slot of each chain. Links count from 1, and 0 is the end.
 * @closed_at: for each clock that an instance has used, when each slot was closed
 * @slots: those without a pid are free
 */
struct comm_table {
	unsigned int size, mask;
	unsigned int arrivals, hand;
	bool has_forgotten;
	u16 *chains;
	u64 *closed_at[MAX_TRACE_CLOCKS];
	struct comm_slot slots[] __counted_by(size);
};

static_assert(MAX_SAVED_COMMS < U16_MAX);

static struct comm_table __rcu *table;
static struct rb_lock table_lock;
DEFINE_PER_CPU(pid_t, trace_comm_last_pid);

/* Fails if the holder cannot go on: it was interrupted or traced, or an oops has stopped it. */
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

static __always_inline struct comm_slot *follow(struct comm_table *t, const u16 *link)
{
	unsigned int number = READ_ONCE(*link);

	return number ? &t->slots[number - 1] : NULL;
}

static __always_inline struct comm_slot *next_holder(struct comm_table *t, const u16 *link, pid_t pid)
{
	struct comm_slot *slot = follow(t, link);

	while (slot && READ_ONCE(slot->name.pid) != pid)
		slot = follow(t, &slot->next);
	return slot;
}

#define for_each_holder(slot, t, pid)						\
	for (slot = next_holder(t, &(t)->chains[(pid) & (t)->mask], pid); slot;	\
	     slot = next_holder(t, &slot->next, pid))

/* Without the lock, this may miss a slot or find one that is being taken over. */
static __always_inline struct comm_slot *open_slot(struct comm_table *t, pid_t pid)
{
	struct comm_slot *slot;

	for_each_holder(slot, t, pid)
		if (!READ_ONCE(slot->closed))
			return slot;
	return NULL;
}

static void unchain(struct comm_table *t, struct comm_slot *slot)
{
	u16 *link = &t->chains[slot->name.pid & t->mask];

	while (follow(t, link) != slot)
		link = &follow(t, link)->next;
	WRITE_ONCE(*link, slot->next);
}

/* Every CPU's next record then saves its task again. */
static void forget_last_pids(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu(trace_comm_last_pid, cpu), 0);
}

static struct comm_slot *take_slot(struct comm_table *t, pid_t pid)
{
	u16 *chain = &t->chains[pid & t->mask];
	struct comm_slot *slot;

	/* A task that stays on its CPU must also show now and then that it still writes. */
	if (!(++t->arrivals % DIV_ROUND_UP(t->size, 4)))
		forget_last_pids();

	for (int passed = 0; passed < MAX_PASSED_OVER; passed++) {
		slot = &t->slots[t->hand];
		t->hand = t->hand + 1 < t->size ? t->hand + 1 : 0;
		if (!slot->name.pid || t->arrivals - READ_ONCE(slot->used) > t->size / 2)
			break;
	}
	if (slot->name.pid) {
		unchain(t, slot);
		t->has_forgotten = true;
	}
	WRITE_ONCE(slot->name.pid, pid);
	WRITE_ONCE(slot->closed, false);
	WRITE_ONCE(slot->next, *chain);
	WRITE_ONCE(*chain, slot - t->slots + 1);
	return slot;
}

static void describe(const struct task_struct *task, const char *comm, struct task_name *name)
{
	name->pid = task->pid;
	name->tgid = task->tgid;
	__builtin_memcpy(name->comm, comm, TASK_COMM_LEN);
	name->comm[TASK_COMM_LEN - 1] = '\0';
}

static noinline bool store(struct comm_table *t, const struct task_struct *task, const char *comm)
{
	struct comm_slot *slot;
	unsigned long flags;

	if (!lock_table(&flags))
		return false;
	slot = open_slot(t, task->pid) ?: take_slot(t, task->pid);
	describe(task, comm, &slot->name);
	slot->born = task->start_boottime;
	WRITE_ONCE(slot->used, t->arrivals);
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

static __always_inline bool save(const struct task_struct *task)
{
	struct comm_table *t = rcu_dereference_raw(table);
	struct comm_slot *slot;

	if (!task->pid)
		return true;
	trace_tgid_save(task);
	if (!t || !option_bit_on(&trace_top_level, OPT_RECORD_CMD))
		return true;
	slot = open_slot(t, task->pid);
	if (!slot || !is_up_to_date(slot, task))
		return store(t, task, task->comm);
	WRITE_ONCE(slot->used, READ_ONCE(t->arrivals));
	return true;
}

void trace_comm_save_current(void)
{
	/* First, so that neither a record in between nor a change of settings is undone. */
	raw_cpu_write(trace_comm_last_pid, current->pid);
	barrier();
	if (unlikely(!save(current)))
		raw_cpu_write(trace_comm_last_pid, 0);
}

void trace_comm_save(const struct task_struct *task)
{
	save(task);
}

/* Clients know a task only by its pid, so all of its records show its latest name. */
static void task_renamed(void *unused, struct task_struct *task, const char *comm)
{
	struct comm_table *t = rcu_dereference_sched(table);
	char padded[TASK_COMM_LEN];

	if (!t || !option_bit_on(&trace_top_level, OPT_RECORD_CMD) || !open_slot(t, task->pid))
		return;
	strscpy_pad(padded, comm);
	store(t, task, padded);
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
	slot = open_slot(t, pid);
	if (slot) {
		for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
			if (t->closed_at[i])
				t->closed_at[i][slot - t->slots] = now[i];
		WRITE_ONCE(slot->closed, true);
	}
	unlock_table(flags);
}

/* @task has not run yet. If its pid is known, that was another task. */
static void task_forked(void *unused, struct task_struct *task, unsigned long clone_flags)
{
	struct comm_table *t = rcu_dereference_sched(table);
	int cpu;

	trace_tgid_grow(task->pid);
	if (t && open_slot(t, task->pid))
		close_slot(t, task->pid);
	else if (!trace_tgid_find(task->pid, NULL))
		return;
	for_each_possible_cpu(cpu)
		if (READ_ONCE(per_cpu(trace_comm_last_pid, cpu)) == task->pid)
			WRITE_ONCE(per_cpu(trace_comm_last_pid, cpu), 0);
}

void __init trace_comm_init(void)
{
	/* After the event of that name, whose record still saves the old one. */
	WARN_ON(register_trace_prio_task_rename(task_renamed, NULL, INT_MIN));
	WARN_ON(register_trace_task_newtask(task_forked, NULL));
}

/* The first holder of @pid that had not lost it by the time of @view. */
static bool load_holder(struct comm_table *t, pid_t pid, const struct viewpoint *view,
			struct comm_slot *holder, bool *certain)
{
	struct comm_slot *slot, *first = NULL;
	const u64 *closed_at;
	unsigned long flags;

	if (!t || !lock_table(&flags))
		return false;
	closed_at = view->clock ? t->closed_at[trace_clock_index(view->clock)] : NULL;
	for_each_holder(slot, t, pid) {
		if (slot->closed && (!closed_at || *view->ts > closed_at[slot - t->slots]))
			continue;
		if (!first || slot->born < first->born)
			first = slot;
	}
	if (first)
		*holder = *first;
	*certain = closed_at && !t->has_forgotten;
	unlock_table(flags);
	return first;
}

static bool load_live_task(pid_t pid, struct comm_slot *holder)
{
	struct task_struct *task = find_task_by_pid_ns(pid, &init_pid_ns);

	if (!task)
		return false;
	*holder = (struct comm_slot){ .born = task->start_boottime };
	describe(task, task->comm, &holder->name);
	return true;
}

bool trace_comm_find(pid_t pid, struct viewpoint *view, struct task_name *name)
{
	struct comm_slot holder;
	bool certain, found;

	if (pid <= 0) {
		*name = pid ? (struct task_name){ pid, 0, "<...>" } : (struct task_name){ 0, 0, "<idle>" };
		return true;
	}
	scoped_guard(rcu) {
		found = load_holder(rcu_dereference(table), pid, view, &holder, &certain);
		if (!found) {
			certain = false;
			found = load_live_task(pid, &holder);
		}
		if (!found) {
			holder = (struct comm_slot){ .name = { pid, 0, "<...>" } };
			holder.name.tgid = trace_tgid_find(pid, &holder.born);
		}
	}
	/* The writer may be a forgotten task, and this one a later holder of its pid. */
	if (!certain && holder.born && trace_viewpoint_before(view, holder.born)) {
		*name = (struct task_name){ pid, 0, "<...>" };
		return false;
	}
	*name = holder.name;
	return !holder.closed;
}

static struct comm_table *locked_table(void)
{
	return rcu_dereference_protected(table, lockdep_is_held(&trace_mutex));
}

unsigned int trace_comm_size(void)
{
	return locked_table() ? locked_table()->size : DEFAULT_SAVED_COMMS;
}

/* False for a free slot, and for one whose pid has a later holder in the table. */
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
		for_each_holder(slot, t, name->pid)
			latest &= slot->born <= t->slots[index].born;
	unlock_table(flags);
	return latest;
}

/* No record by a new @clock is older than a closed slot, so zeroes are right for those. */
static int add_clock(struct comm_table *t, const struct trace_clock_def *clock)
{
	u64 **column = &t->closed_at[trace_clock_index(clock)];

	if (!*column)	/* Pairs with the address dependency of whoever holds table_lock. */
		smp_store_release(column, kvcalloc(t->size, sizeof(u64), GFP_KERNEL));
	return *column ? 0 : -ENOMEM;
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

/* Writers are using @new already, and what they have saved there is newer. */
static void copy_slot(struct comm_table *new, const struct comm_table *old, unsigned int index)
{
	const struct comm_slot *from = &old->slots[index];
	struct comm_slot *to;
	unsigned long flags;

	if (!from->name.pid || !lock_table(&flags))
		return;
	if (from->closed || !open_slot(new, from->name.pid)) {
		to = take_slot(new, from->name.pid);
		to->name = from->name;
		to->born = from->born;
		WRITE_ONCE(to->used, new->arrivals);
		WRITE_ONCE(to->closed, from->closed);
		for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
			if (new->closed_at[i])
				new->closed_at[i][to - new->slots] =
					old->closed_at[i] ? old->closed_at[i][index] : 0;
	}
	new->has_forgotten |= old->has_forgotten;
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
	forget_last_pids();
	return 0;
}

/* The table comes with the first real ring, since most kernels never trace. */
int trace_comm_alloc(struct refusal *why)
{
	if (!locked_table() && trace_comm_resize(DEFAULT_SAVED_COMMS))
		return refuse(why, -ENOMEM, NO_MEMORY);
	return 0;
}

/* For an instance that is new, or has another clock or other options. */
int trace_comm_update(struct trace_array *tr, struct refusal *why)
{
	if (option_bit_on(tr, OPT_RECORD_TGID) && trace_tgid_alloc())
		return refuse(why, -ENOMEM, "no memory for the table that 'record-tgid' needs");
	if (locked_table() && add_clock(locked_table(), tr->clock))
		return refuse(why, -ENOMEM, NO_MEMORY);
	forget_last_pids();
	return 0;
}

/* Frees what was added for options and clocks that no instance has any more. */
void trace_comm_trim(void)
{
	struct comm_table *t = locked_table();
	unsigned long clocks = 0, flags;
	struct trace_array *tr;
	bool tgids = false;
	u64 *column;

	for_each_instance(tr) {
		clocks |= BIT(trace_clock_index(tr->clock));
		tgids |= option_bit_on(tr, OPT_RECORD_TGID);
	}
	if (!tgids)
		trace_tgid_free();
	for (int i = 0; t && i < MAX_TRACE_CLOCKS; i++) {
		if (clocks & BIT(i) || !lock_table(&flags))
			continue;
		column = t->closed_at[i];
		WRITE_ONCE(t->closed_at[i], NULL);
		unlock_table(flags);
		kvfree(column);
	}
}
