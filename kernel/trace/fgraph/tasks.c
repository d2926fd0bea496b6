// SPDX-License-Identifier: GPL-2.0
/*
 * Every task has a shadow stack while there is a user, and none otherwise.
 * Likewise its stack has a log while a user needs one.
 *
 * When the last user leaves, many tasks are asleep inside hooked calls and may
 * stay so for good. Their return addresses are put back, so that their stacks
 * can go at once. A task that is running or preempted might be in
 * return_to_handler; it is left alone, and looked at again a little later.
 */
#include <linux/cpuhotplug.h>
#include <linux/ftrace_arch.h>
#include <linux/irq_work.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "fgraph/internal.h"
#include "fgraph/log.h"
#include "lib/wake.h"

#define FIRST_RETRY	(HZ / 20)
#define LAST_RETRY	(60 * HZ)
#define BATCH		64

static struct kmem_cache *stack_cache, *log_cache;
static atomic_t nr_stacks;
static unsigned int nr_users, nr_log_users;
static unsigned long retry_delay;

/* Idle tasks are in no list of tasks. */
static struct task_struct *idle_tasks[NR_CPUS];

static void settle(struct work_struct *work);
static DECLARE_DEFERRABLE_WORK(settle_work, settle);

static void *log_alloc(void)
{
	struct fgraph_log *log = kmem_cache_alloc(log_cache, GFP_KERNEL | __GFP_NOWARN);

	if (log)
		log->end = log->calls;
	return log;
}

static void log_free(void *log)
{
	if (log)
		kmem_cache_free(log_cache, log);
}

static void *stack_alloc(void)
{
	struct fgraph_stack *stack = kmem_cache_alloc(stack_cache, GFP_KERNEL | __GFP_NOWARN);

	if (stack) {
		memset(stack, 0, struct_size(stack, frames, 1));
		stack->frames[0].depth = U8_MAX;	/* one less than 0 */
		stack->top = stack->frames;
		atomic_inc(&nr_stacks);
	}
	return stack;
}

static void stack_free(void *memory)
{
	struct fgraph_stack *stack = memory;

	if (stack) {
		log_free(stack->log);
		kmem_cache_free(stack_cache, stack);
		atomic_dec(&nr_stacks);
	}
}

static void stack_free_rcu(struct rcu_head *head)
{
	kmem_cache_free(stack_cache, container_of(head, struct fgraph_stack, rcu));
}

/* Call @visit for every task, under RCU, until it returns false. Return: whether it never did. */
static bool visit_tasks(bool (*visit)(struct task_struct *task, void *arg), void *arg)
{
	struct task_struct *leader, *task;
	int cpu;

	guard(rcu)();
	for_each_possible_cpu(cpu) {
		task = READ_ONCE(idle_tasks[cpu]);
		if (task && !visit(task, arg))
			return false;
	}
	for_each_process_thread(leader, task) {
		if (!visit(task, arg))
			return false;
	}
	return true;
}

/* Stacks or logs in hand, since a walk over the tasks cannot sleep to allocate. */
struct supply {
	void		*items[BATCH];
	unsigned int	nr;
};

static bool give_stack(struct task_struct *task, void *arg)
{
	struct supply *supply = arg;

	if (fgraph_stack_of(task))
		return true;
	if (!supply->nr)
		return false;
	atomic_set(&task->trace_overrun, 0);
	task->ftrace_timestamp = 0;
	/* Pairs with the dependent loads after fgraph_stack_of(). */
	smp_store_release(&task->ret_stack, supply->items[--supply->nr]);
	return true;
}

static bool give_log(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = fgraph_stack_of(task);
	struct supply *supply = arg;

	if (!stack || stack->log)
		return true;
	if (!supply->nr)
		return false;
	/* Pairs with the dependent loads in fgraph_log_add(). */
	smp_store_release(&stack->log, supply->items[--supply->nr]);
	return true;
}

static int give_all(bool (*give)(struct task_struct *task, void *supply), void *(*alloc)(void),
		    void (*free)(void *item))
{
	struct supply supply = {};
	int err = 0;

	while (!err && !visit_tasks(give, &supply)) {
		while (supply.nr < BATCH && (supply.items[supply.nr] = alloc()))
			supply.nr++;
		if (!supply.nr)
			err = -ENOMEM;
		cond_resched();
	}
	while (supply.nr)
		free(supply.items[--supply.nr]);
	return err;
}

static int give_stacks(void)
{
	return give_all(give_stack, stack_alloc, stack_free);
}

static int give_logs(void)
{
	return give_all(give_log, log_alloc, log_free);
}

static bool put_back(struct task_struct *task, const struct fgraph_frame *frame)
{
	unsigned long *slot = (unsigned long *)frame->key;

	if (!FTRACE_KEY_IS_SLOT)
		return arch_ftrace_unhook(task, frame->key, frame->ret);

	/* A kretprobe came after us, and will return to the handler. */
	if (READ_ONCE_NOCHECK(*slot) != FGRAPH_RET_ADDR)
		return false;
	WRITE_ONCE(*slot, frame->ret);
	return true;
}

/* Undo the hooks of a task that cannot run meanwhile, innermost first. */
static void unhook(struct task_struct *task, struct fgraph_stack *stack)
{
	while (stack->top != stack->frames && put_back(task, stack->top))
		WRITE_ONCE(stack->top, stack->top - 1);
}

/* The scheduler's locks hold @task in its state. An idle task is never preempted. */
static int unhook_if_still(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = arg;

	if (task == current)
		unhook(task, stack);
	else if (task_curr(task))
		return 0;
	else if (READ_ONCE(task->__state) == TASK_DEAD)
		stack->top = stack->frames;
	else if (!task->on_rq || is_idle_task(task))
		unhook(task, stack);
	return 0;
}

static bool take_stack(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = fgraph_stack_of(task);

	if (!stack)
		return true;
	if (READ_ONCE(stack->top) != stack->frames)
		task_call_func(task, unhook_if_still, stack);
	/* With no user, an empty stack stays empty. */
	if (READ_ONCE(stack->top) == stack->frames) {
		WRITE_ONCE(task->ret_stack, NULL);
		log_free(stack->log);
		call_rcu(&stack->rcu, stack_free_rcu);
		atomic_dec(&nr_stacks);
	}
	return true;
}

static void settle_later(void)
{
	/* A tracer named on the command line may come and go before there are workers. */
	if (!system_unbound_wq)
		return;
	mod_delayed_work(system_unbound_wq, &settle_work, retry_delay);
	retry_delay = min(2 * retry_delay, LAST_RETRY);
}

static void take_stacks(void)
{
	visit_tasks(take_stack, NULL);
	if (atomic_read(&nr_stacks))
		settle_later();
}

static void settle(struct work_struct *work)
{
	guard(mutex)(&fgraph_lock);
	if (!nr_users)
		take_stacks();
	else if (give_stacks() || (nr_log_users && give_logs()))
		settle_later();
}

/* The caller holds fgraph_lock, as for fgraph_stacks_put(). */
int fgraph_stacks_get(void)
{
	int err;

	if (!stack_cache)
		stack_cache = kmem_cache_create("graph_stack", FGRAPH_STACK_SIZE, 0,
						SLAB_NO_MERGE, NULL);
	if (!stack_cache)
		return -ENOMEM;

	/* Pairs with the acquire in ftrace_graph_init_task(), for the sake of stack_cache. */
	smp_store_release(&nr_users, nr_users + 1);
	retry_delay = FIRST_RETRY;
	err = give_stacks();
	if (err)
		fgraph_stacks_put();
	return err;
}

void fgraph_stacks_put(void)
{
	WRITE_ONCE(nr_users, nr_users - 1);
	if (!nr_users) {
		retry_delay = FIRST_RETRY;
		take_stacks();
	}
}

/* The caller holds fgraph_lock and has got the stacks, as for fgraph_logs_put(). */
int fgraph_logs_get(void)
{
	int err;

	if (!log_cache)
		log_cache = kmem_cache_create("graph_log", FGRAPH_LOG_SIZE, 0, SLAB_NO_MERGE, NULL);
	if (!log_cache)
		return -ENOMEM;

	/* Pairs with the acquire in ftrace_graph_init_task(), for the sake of log_cache. */
	smp_store_release(&nr_log_users, nr_log_users + 1);
	err = give_logs();
	if (err)
		fgraph_logs_put();
	return err;
}

static bool take_log(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = fgraph_stack_of(task);

	if (stack) {
		log_free(stack->log);
		stack->log = NULL;
	}
	return true;
}

/* The user's callbacks are over. A task that is half forked keeps its log as long as its stack. */
void fgraph_logs_put(void)
{
	WRITE_ONCE(nr_log_users, nr_log_users - 1);
	if (!nr_log_users)
		visit_tasks(take_log, NULL);
}

static void settle_now(struct irq_work *work)
{
	if (system_unbound_wq)
		mod_delayed_work(system_unbound_wq, &settle_work, 0);
}

/*
 * The current task has no stack or no log: it was half forked when the first user came,
 * or memory was short. Called from a hook, so the remedy takes two steps.
 */
void fgraph_stack_missed(void)
{
	static DEFINE_IRQ_WORK(work, settle_now);

	pause_graph_tracing();
	if (fgraph_overrun() == 1 && can_wake())
		irq_work_queue(&work);
	unpause_graph_tracing();
}

/* @task is a fresh copy of its parent, but starts on an empty kernel stack. */
void ftrace_graph_init_task(struct task_struct *task)
{
	/* Pairs with the release in fgraph_stacks_get(). */
	struct fgraph_stack *stack = smp_load_acquire(&nr_users) ? stack_alloc() : NULL;

	/* Pairs with the release in fgraph_logs_get(). */
	if (stack && smp_load_acquire(&nr_log_users))
		stack->log = log_alloc();
	atomic_set(&task->tracing_graph_pause, 0);
	atomic_set(&task->trace_overrun, 0);
	task->ftrace_timestamp = 0;
	task->ret_stack = (unsigned long *)stack;
}

void ftrace_graph_init_idle_task(struct task_struct *idle, int cpu)
{
	/* Pairs with the address dependency in visit_tasks(). */
	smp_store_release(&idle_tasks[cpu], idle);
}

void ftrace_graph_exit_task(struct task_struct *task)
{
	stack_free(fgraph_stack_of(task));
}

/*
 * A CPU goes offline from inside its idle task's calls, and comes back outside
 * them. They are kept until then, since it returns from some after reporting dead.
 */
static int forget_idle_calls(unsigned int cpu)
{
	struct fgraph_stack *stack;

	guard(rcu)();
	stack = idle_tasks[cpu] ? fgraph_stack_of(idle_tasks[cpu]) : NULL;
	if (stack)
		WRITE_ONCE(stack->top, stack->frames);
	return 0;
}

static int __init fgraph_tasks_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "trace/graph:prepare",
					      forget_idle_calls, NULL);

	return min(state, 0);
}
early_initcall(fgraph_tasks_init);
