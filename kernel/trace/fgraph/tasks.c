// SPDX-License-Identifier: GPL-2.0
/*
 * Allocation and freeing of the tasks' shadow stacks and their annexes.
 *
 * Every task has a shadow stack while any fgraph_ops is registered, and none otherwise.
 * Likewise, each shadow stack has an annex while that has a user.
 *
 * When the last fgraph_ops is unregistered, many tasks are asleep inside hooked calls,
 * and may never wake. Their real return addresses are restored, so that their shadow
 * stacks can be freed at once. A task that is running or preempted might be in
 * return_to_handler, so it is skipped and tried again later.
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
#include "lib/wake.h"

#define FIRST_RETRY	(HZ / 20)
#define LAST_RETRY	(60 * HZ)
#define BATCH_SIZE	64

static struct kmem_cache *stack_cache;
static struct fgraph_annex *annexes[FGRAPH_ANNEXES];	/* set at the first use */
static atomic_t nr_stacks;
static unsigned int nr_users;
static unsigned long retry_delay;

/* Idle tasks are not on the task list. */
static struct task_struct *idle_tasks[NR_CPUS];

static void update_stacks(struct work_struct *work);
static DECLARE_DEFERRABLE_WORK(update_work, update_stacks);

static void *annex_alloc(const struct fgraph_annex *annex)
{
	void *memory = kmem_cache_alloc(annex->cache, GFP_KERNEL | __GFP_NOWARN);

	if (memory)
		annex->init(memory);
	return memory;
}

static void annex_free(const struct fgraph_annex *annex, void *memory)
{
	if (memory && annex->exit)
		annex->exit(memory);
	if (memory)
		kmem_cache_free(annex->cache, memory);
}

static void free_annexes(struct fgraph_stack *stack)
{
	for (int slot = 0; slot < FGRAPH_ANNEXES; slot++)
		annex_free(annexes[slot], stack->annexes[slot]);
}

/* Returns the annex of that @slot if it has a user. */
static const struct fgraph_annex *annex_in_use(int slot)
{
	/* Pairs with the release in fgraph_annex_get(): its cache is read afterwards. */
	const struct fgraph_annex *annex = smp_load_acquire(&annexes[slot]);

	return annex && READ_ONCE(annex->users) ? annex : NULL;
}

static void *stack_alloc(void)
{
	struct fgraph_stack *stack = kmem_cache_alloc(stack_cache, GFP_KERNEL | __GFP_NOWARN);

	if (stack) {
		memset(stack, 0, struct_size(stack, frames, 1));
		stack->frames[0].depth = U8_MAX;	/* wraps to 0 for the first call */
		stack->top = stack->frames;
		atomic_inc(&nr_stacks);
	}
	return stack;
}

static void stack_free(struct fgraph_stack *stack)
{
	if (stack) {
		free_annexes(stack);
		kmem_cache_free(stack_cache, stack);
		atomic_dec(&nr_stacks);
	}
}

static void stack_free_rcu(struct rcu_head *head)
{
	kmem_cache_free(stack_cache, container_of(head, struct fgraph_stack, rcu));
}

/* Call @visit for every task, under RCU. Stop and return false as soon as @visit does. */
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

/* Preallocated shadow stacks, or memory of @annex, because the walk over the tasks cannot sleep. */
struct batch {
	const struct fgraph_annex	*annex;
	void				*items[BATCH_SIZE];
	unsigned int			nr;
};

static bool assign_stack(struct task_struct *task, void *arg)
{
	struct batch *batch = arg;

	if (fgraph_stack_of(task))
		return true;
	if (!batch->nr)
		return false;
	atomic_set(&task->trace_overrun, 0);
	task->ftrace_timestamp = 0;
	/*
	 * Pairs with the address dependency in the callers of fgraph_stack_of(): they see
	 * the shadow stack initialised.
	 */
	smp_store_release(&task->ret_stack, batch->items[--batch->nr]);
	return true;
}

static bool assign_annex(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = fgraph_stack_of(task);
	struct batch *batch = arg;

	if (!stack || stack->annexes[batch->annex->slot])
		return true;
	if (!batch->nr)
		return false;
	/* Pairs with the address dependency in the callbacks: they see the annex initialised. */
	smp_store_release(&stack->annexes[batch->annex->slot], batch->items[--batch->nr]);
	return true;
}

/* Give every task that lacks it the @annex, or a shadow stack if that is NULL. */
static int assign_all(const struct fgraph_annex *annex)
{
	struct batch batch = { annex };
	int err = 0;

	while (!err && !visit_tasks(annex ? assign_annex : assign_stack, &batch)) {
		while (batch.nr < BATCH_SIZE &&
		       (batch.items[batch.nr] = annex ? annex_alloc(annex) : stack_alloc()))
			batch.nr++;
		if (!batch.nr)
			err = -ENOMEM;
		cond_resched();
	}
	while (batch.nr--) {
		if (annex)
			annex_free(annex, batch.items[batch.nr]);
		else
			stack_free(batch.items[batch.nr]);
	}
	return err;
}

static int assign_missing(void)
{
	int err = assign_all(NULL);

	for (int slot = 0; !err && slot < FGRAPH_ANNEXES; slot++)
		err = annex_in_use(slot) ? assign_all(annexes[slot]) : 0;
	return err;
}

static bool restore_return(struct task_struct *task, const struct fgraph_frame *frame)
{
	unsigned long *slot = (unsigned long *)frame->key;

	if (!FTRACE_KEY_IS_SLOT)
		return arch_ftrace_unhook(task, frame->key, frame->ret);

	/* A kretprobe hooked this return after fgraph, and will jump to return_to_handler. */
	if (READ_ONCE_NOCHECK(*slot) != FGRAPH_RET_ADDR)
		return false;
	WRITE_ONCE(*slot, frame->ret);
	return true;
}

/* Restore the return addresses of @task, innermost first. No other CPU may be running it. */
static void unhook_task(struct task_struct *task, struct fgraph_stack *stack)
{
	while (stack->top != stack->frames && restore_return(task, stack->top))
		WRITE_ONCE(stack->top, stack->top - 1);
}

/*
 * Called by task_call_func(), which keeps @task in its state. A preempted task is
 * skipped; an idle task is never preempted.
 */
static int unhook_if_stopped(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = arg;

	if (task == current)
		unhook_task(task, stack);
	else if (task_curr(task))
		return 0;
	else if (READ_ONCE(task->__state) == TASK_DEAD)
		stack->top = stack->frames;
	else if (!task->on_rq || is_idle_task(task))
		unhook_task(task, stack);
	return 0;
}

static bool release_stack(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = fgraph_stack_of(task);

	if (!stack)
		return true;
	if (READ_ONCE(stack->top) != stack->frames)
		task_call_func(task, unhook_if_stopped, stack);
	/* With no fgraph_ops registered, an empty shadow stack stays empty. */
	if (READ_ONCE(stack->top) == stack->frames) {
		WRITE_ONCE(task->ret_stack, NULL);
		free_annexes(stack);
		call_rcu(&stack->rcu, stack_free_rcu);
		atomic_dec(&nr_stacks);
	}
	return true;
}

static void update_later(void)
{
	/* A tracer from the command line may start and stop before workqueues exist. */
	if (!system_dfl_wq)
		return;
	mod_delayed_work(system_dfl_wq, &update_work, retry_delay);
	retry_delay = min(2 * retry_delay, LAST_RETRY);
}

static void release_stacks(void)
{
	visit_tasks(release_stack, NULL);
	if (atomic_read(&nr_stacks))
		update_later();
}

/* Free the shadow stacks that were still in use, or allocate those that are missing. */
static void update_stacks(struct work_struct *work)
{
	guard(mutex)(&fgraph_lock);
	if (!nr_users)
		release_stacks();
	else if (assign_missing())
		update_later();
}

/* Give every task a shadow stack, until the matching fgraph_stacks_put(). */
int fgraph_stacks_get(void)
{
	int err;

	lockdep_assert_held(&fgraph_lock);
	if (!stack_cache)
		stack_cache = kmem_cache_create("graph_stack", FGRAPH_STACK_SIZE, 0,
						SLAB_NO_MERGE, NULL);
	if (!stack_cache)
		return -ENOMEM;

	/* Pairs with the acquire in ftrace_graph_init_task(): stack_cache is set first. */
	smp_store_release(&nr_users, nr_users + 1);
	retry_delay = FIRST_RETRY;
	err = assign_missing();
	if (err)
		fgraph_stacks_put();
	return err;
}

void fgraph_stacks_put(void)
{
	lockdep_assert_held(&fgraph_lock);
	WRITE_ONCE(nr_users, nr_users - 1);
	if (!nr_users) {
		retry_delay = FIRST_RETRY;
		release_stacks();
	}
}

static bool release_annex(struct task_struct *task, void *arg)
{
	struct fgraph_stack *stack = fgraph_stack_of(task);
	const struct fgraph_annex *annex = arg;

	if (stack)
		annex_free(annex, xchg(&stack->annexes[annex->slot], NULL));
	return true;
}

/* A task that is being forked is not on the task list yet, and keeps it until its stack is freed. */
static void put_annex(struct fgraph_annex *annex)
{
	WRITE_ONCE(annex->users, annex->users - 1);
	if (!annex->users)
		visit_tasks(release_annex, annex);
}

/* Give every task a shadow stack with @annex, until the matching fgraph_annex_put(). */
int fgraph_annex_get(struct fgraph_annex *annex)
{
	int err;

	guard(mutex)(&fgraph_lock);
	if (!annex->cache)
		annex->cache = kmem_cache_create(annex->name, annex->size, 0, SLAB_NO_MERGE, NULL);
	if (!annex->cache)
		return -ENOMEM;

	/* Pairs with the acquire in annex_in_use(): the cache is set first. */
	smp_store_release(&annexes[annex->slot], annex);
	WRITE_ONCE(annex->users, annex->users + 1);
	err = fgraph_stacks_get();
	if (err)
		put_annex(annex);
	return err;
}

/* The caller's own use of the tasks' memory must have finished on all CPUs. */
void fgraph_annex_put(struct fgraph_annex *annex)
{
	guard(mutex)(&fgraph_lock);
	put_annex(annex);
	fgraph_stacks_put();
}

struct annex_visitor {
	int slot;
	void (*visit)(void *memory);
	struct task_struct *task;	/* until it has been visited */
};

static void visit_now(struct annex_visitor *visitor)
{
	struct fgraph_stack *stack = fgraph_stack_of(visitor->task);

	pause_graph_tracing();
	if (stack && stack->annexes[visitor->slot])
		visitor->visit(stack->annexes[visitor->slot]);
	unpause_graph_tracing();
	visitor->task = NULL;
}

static int visit_if_stopped(struct task_struct *task, void *visitor)
{
	if (!task_curr(task))
		visit_now(visitor);
	return 0;
}

static void visit_if_current(void *arg)
{
	struct annex_visitor *visitor = arg;

	if (visitor->task == current)
		visit_now(visitor);
}

static bool visit_annex(struct task_struct *task, void *arg)
{
	struct annex_visitor *visitor = arg;

	/* The call fails for the idle task of a CPU that is offline. */
	visitor->task = task;
	do
		task_call_func(task, visit_if_stopped, visitor);
	while (visitor->task && !smp_call_function_single(task_cpu(task), visit_if_current, visitor, true) &&
	       visitor->task);
	return true;
}

/* For a user of @annex. @visit runs with interrupts disabled, and no callback of that task runs meanwhile. */
void fgraph_annex_visit(const struct fgraph_annex *annex, void (*visit)(void *memory))
{
	guard(mutex)(&fgraph_lock);
	visit_tasks(visit_annex, &(struct annex_visitor){ annex->slot, visit });
}

static void queue_update(struct irq_work *work)
{
	if (system_dfl_wq)
		mod_delayed_work(system_dfl_wq, &update_work, 0);
}

/*
 * The current task has no shadow stack or annex: it was being forked when they were
 * handed out, or memory was short. This is called from the entry handler, so it queues an
 * irq_work, which queues the work that allocates.
 */
void fgraph_stack_missed(void)
{
	static DEFINE_IRQ_WORK(work, queue_update);

	pause_graph_tracing();
	if (fgraph_overrun() == 1 && can_wake())
		irq_work_queue(&work);
	unpause_graph_tracing();
}

void fgraph_annex_missed(struct fgraph_ops *gops)
{
	fgraph_count_overrun(gops);
	fgraph_stack_missed();
}

/* @task is a new copy of its parent, but has an empty kernel stack, so it inherits no frames. */
void ftrace_graph_init_task(struct task_struct *task)
{
	/* Pairs with the release in fgraph_stacks_get(): stack_cache is read afterwards. */
	struct fgraph_stack *stack = smp_load_acquire(&nr_users) ? stack_alloc() : NULL;

	for (int slot = 0; stack && slot < FGRAPH_ANNEXES; slot++)
		stack->annexes[slot] = annex_in_use(slot) ? annex_alloc(annexes[slot]) : NULL;
	atomic_set(&task->tracing_graph_pause, 0);
	atomic_set(&task->trace_overrun, 0);
	task->ftrace_timestamp = 0;
	task->ret_stack = (unsigned long *)stack;
}

void ftrace_graph_init_idle_task(struct task_struct *idle, int cpu)
{
	/* Pairs with the address dependency in visit_tasks(): it sees @idle initialised. */
	smp_store_release(&idle_tasks[cpu], idle);
}

void ftrace_graph_exit_task(struct task_struct *task)
{
	stack_free(fgraph_stack_of(task));
}

/*
 * A CPU goes offline inside calls of its idle task, and starts afresh when it comes back,
 * so those frames are stale. They are dropped only when the CPU is brought up, because it
 * still returns from some of the calls after reporting itself dead.
 */
static int reset_idle_stack(unsigned int cpu)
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
					      reset_idle_stack, NULL);

	return min(state, 0);
}
early_initcall(fgraph_tasks_init);
