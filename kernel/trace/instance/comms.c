// SPDX-License-Identifier: GPL-2.0
/*
 * A task's name is saved when it writes its first record after a switch, so
 * every record has one, and tasks that write nothing push nobody's out.
 *
 * A pid may sit in either of two neighbouring slots, and takes the one that
 * was used longer ago. A slot's @changes is odd while it is being written, as
 * in a seqcount. Nobody waits for it: a writer tries again at its next record,
 * and a reader asks the live task.
 */
#include <linux/jiffies.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/unaligned.h>
#include <trace/events/task.h>

#include "base/grace.h"
#include "instance/comms.h"
#include "instance/instance.h"

struct comm_slot {
	unsigned int changes;
	unsigned int used;	/* in jiffies */
	struct task_name name;
};

struct comm_table {
	unsigned int size;
	struct comm_slot slots[] __counted_by(size);
};

static struct comm_table __rcu *table;
DEFINE_PER_CPU(pid_t, comms_last_pid);

static struct comm_slot *slot_for(struct comm_table *t, pid_t pid)
{
	unsigned int index = (unsigned int)pid % t->size;
	struct comm_slot *first = &t->slots[index];
	struct comm_slot *second = &t->slots[index + 1 < t->size ? index + 1 : 0];
	pid_t in_first = READ_ONCE(first->name.pid), in_second = READ_ONCE(second->name.pid);

	if (in_first == pid || (in_second != pid && !in_first))
		return first;
	if (in_second == pid || !in_second)
		return second;
	return (int)(READ_ONCE(first->used) - READ_ONCE(second->used)) <= 0 ? first : second;
}

static bool store(struct comm_slot *slot, const struct task_name *name)
{
	unsigned int changes = READ_ONCE(slot->changes) & ~1;

	WRITE_ONCE(slot->used, jiffies);
	if (READ_ONCE(slot->name.pid) == name->pid && slot->name.tgid == name->tgid &&
	    get_unaligned((u64 *)slot->name.comm) == get_unaligned((u64 *)name->comm) &&
	    get_unaligned((u64 *)slot->name.comm + 1) == get_unaligned((u64 *)name->comm + 1))
		return true;

	/* Fully ordered: pairs with smp_rmb() in load(). */
	if (!try_cmpxchg(&slot->changes, &changes, changes + 1))
		return false;
	slot->name = *name;
	/* Pairs with the acquire in load(). */
	smp_store_release(&slot->changes, changes + 2);
	return true;
}

static bool load(const struct comm_slot *slot, struct task_name *name)
{
	/* Pairs with the release in store(). */
	unsigned int changes = smp_load_acquire(&slot->changes);

	*name = data_race(slot->name);	/* checked below */
	name->comm[TASK_COMM_LEN - 1] = '\0';
	/* Pairs with try_cmpxchg() in store(). */
	smp_rmb();
	return name->pid && (changes & ~1) == READ_ONCE(slot->changes);
}

static void describe(const struct task_struct *task, struct task_name *name)
{
	name->pid = task->pid;
	name->tgid = task->tgid;
	__builtin_memcpy(name->comm, task->comm, TASK_COMM_LEN);
	name->comm[TASK_COMM_LEN - 1] = '\0';
}

static __always_inline bool save(const struct task_struct *task)
{
	struct comm_table *t = rcu_dereference_raw(table);
	struct task_name name;

	if (!t || !option_bit_on(&top_instance, OPT_RECORD_CMD))
		return false;
	describe(task, &name);
	return !name.pid || store(slot_for(t, name.pid), &name);
}

void comms_save_current(void)
{
	if (save(current))
		raw_cpu_write(comms_last_pid, current->pid);
}

void comms_save(const struct task_struct *task)
{
	save(task);
}

/* Records hold only a pid, so all of a task's show its latest name. */
static void task_renamed(void *unused, struct task_struct *task, const char *comm)
{
	struct comm_table *t = rcu_dereference_sched(table);
	struct task_name name = { .pid = task->pid, .tgid = task->tgid };
	struct comm_slot *slot;

	if (!t || !option_bit_on(&top_instance, OPT_RECORD_CMD))
		return;
	slot = slot_for(t, name.pid);
	if (READ_ONCE(slot->name.pid) == name.pid) {
		strscpy(name.comm, comm);
		store(slot, &name);
	}
}

void __init comms_follow_renames(void)
{
	WARN_ON(register_trace_task_rename(task_renamed, NULL));
}

void comms_find(pid_t pid, struct task_name *name)
{
	struct task_struct *task;
	struct comm_table *t;

	guard(rcu)();
	t = rcu_dereference(table);
	if (pid > 0 && t && load(slot_for(t, pid), name) && name->pid == pid)
		return;

	task = pid > 0 ? find_task_by_pid_ns(pid, &init_pid_ns) : NULL;
	if (task) {
		describe(task, name);
		return;
	}
	*name = (struct task_name){ .pid = pid };
	strscpy(name->comm, pid ? "<...>" : "<idle>");
}

static struct comm_table *locked_table(void)
{
	return rcu_dereference_protected(table, lockdep_is_held(&trace_mutex));
}

unsigned int comms_size(void)
{
	return locked_table() ? locked_table()->size : DEFAULT_SAVED_COMMS;
}

bool comms_get(unsigned int index, struct task_name *name)
{
	struct comm_table *t = locked_table();

	return t && index < t->size && load(&t->slots[index], name);
}

/* Keeps the names that fit. */
int comms_resize(unsigned int size)
{
	struct comm_table *old = locked_table(), *new;
	struct task_name name;
	int cpu;

	new = kvzalloc(struct_size(new, slots, size), GFP_KERNEL);
	if (!new)
		return -ENOMEM;
	new->size = size;
	rcu_assign_pointer(table, new);
	if (!old)
		return 0;

	synchronize_tracers();
	for (unsigned int i = 0; i < old->size; i++)
		if (load(&old->slots[i], &name) && slot_for(new, name.pid)->name.pid != name.pid)
			store(slot_for(new, name.pid), &name);
	kvfree(old);
	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu(comms_last_pid, cpu), 0);
	return 0;
}
