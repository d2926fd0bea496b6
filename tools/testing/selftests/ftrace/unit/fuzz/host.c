// SPDX-License-Identifier: GPL-2.0
/* A host of one task on one CPU of eight: locks, grace periods, work and failure. */
#include <linux/namei.h>
#include <linux/stringhash.h>

#include "harness.h"

long write(int fd, const void *text, size_t len);
__noreturn void abort(void);

extern initcall_t __start_initcalls[], __stop_initcalls[];

static struct task_struct task = { .pid = 7, .tgid = 7, .comm = "fuzz" };

DEFINE_PER_CPU_ALIGNED(struct pcpu_hot, pcpu_hot) = {
	.current_task = &task, .preempt_count = PREEMPT_NEED_RESCHED,
};

DEFINE_PER_CPU_READ_MOSTLY(unsigned long, this_cpu_off);
unsigned long __per_cpu_offset[NR_CPUS];
unsigned int nr_cpu_ids = NR_CPUS;
struct cpumask __cpu_possible_mask = { { 1 } };
struct workqueue_struct *system_dfl_wq;
int rcu_scheduler_active;
const struct trace_print_flags gfpflag_names[1];

static struct rcu_head *callbacks;
static LIST_HEAD(works);

void broken(const char *fmt, ...)
{
	static char text[SZ_32K];
	va_list args;
	int len;

	va_start(args, fmt);
	len = scnprintf(text, sizeof(text), "broken: %pV\n", &(struct va_format){ fmt, &args });
	va_end(args);
	write(2, text, len);
	abort();
}

__noreturn void stand_in_missing(const char *name)
{
	broken("%s() was called. Compile its file, give it a stand-in, or add it to idle.txt", name);
}

void __warn_printk(const char *fmt, ...) __alias(broken);

/* The kernel would patch in this instruction. */
asm(".globl __sw_hweight64; __sw_hweight64: popcnt %rdi, %rax; ret");

void mutex_lock(struct mutex *lock)
{
	check(!atomic_long_xchg(&lock->owner, 1), "a mutex is taken twice");
}

int mutex_lock_killable(struct mutex *lock)
{
	mutex_lock(lock);
	return 0;
}

void mutex_unlock(struct mutex *lock)
{
	check(atomic_long_xchg(&lock->owner, 0), "a mutex is released twice");
}

void call_rcu(struct rcu_head *head, rcu_callback_t func)
{
	*head = (struct rcu_head){ callbacks, func };
	callbacks = head;
}

void kvfree_call_rcu(struct rcu_head *head, void *memory)
{
	kfree(memory);
}

bool queue_work_on(int cpu, struct workqueue_struct *queue, struct work_struct *work)
{
	list_move_tail(&work->entry, &works);
	return true;
}

bool queue_delayed_work_on(int cpu, struct workqueue_struct *queue, struct delayed_work *work,
			   unsigned long delay)
{
	return queue_work_on(cpu, queue, &work->work);
}

bool flush_work(struct work_struct *work)
{
	list_del_init(&work->entry);
	work->func(work);
	return true;
}

void host_run_pending(void)
{
	while (!list_empty(&works))
		flush_work(list_first_entry(&works, struct work_struct, entry));
	while (callbacks) {
		struct rcu_head *head = callbacks;

		callbacks = head->next;
		head->func(head);
	}
	check(!preempt_count(), "preemption was left disabled");
}

bool try_module_get(struct module *mod)
{
	return true;
}

bool capable(int capability)
{
	return true;
}

unsigned int full_name_hash(const void *salt, const char *name, unsigned int len)
{
	return len + *name;
}

/* There are two programs, a directory and the cgroups. */
int kern_path(const char *name, unsigned int flags, struct path *path)
{
	static struct inode inode;
	static struct super_block sb;
	static struct dentry program = { .d_flags = DCACHE_REGULAR_TYPE, .d_inode = &inode, .d_sb = &sb };
	static struct dentry dir = { .d_inode = &inode, .d_sb = &sb };

	path->dentry = cgroup_directory(name);
	if (path->dentry)
		return 0;
	if (strcmp(name, "/bin/") && strcmp(name, "/bin/sh") && strcmp(name, "./a:b-1.so"))
		return -ENOENT;
	path->dentry = strcmp(name, "/bin/") ? &program : &dir;
	return 0;
}

void host_boot(void)
{
	for (initcall_t *call = __start_initcalls; call < __stop_initcalls; call++)
		(*call)();
}
