// SPDX-License-Identifier: GPL-2.0
/*
 * The stack tracer.
 *
 * Each traced call compares the depth of its task's stack with the maximum so far. At a new
 * maximum the stack is unwound, and each return address is then searched for on the stack
 * itself. The size of a frame is the distance between the ftrace_slot_key() of two such slots.
 */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/sysctl.h>

#include "core/modules.h"
#include "tracers/function/filters.h"
#include "tracers/stack/stack.h"

int stack_tracer_enabled;
struct ftrace_filters stack_tracer_filters;

static unsigned long max_depth;
static struct deepest_stack deepest;
static unsigned long unwound[DEEPEST_STACK_FRAMES];
static struct trace_addr_holder holder = { .since = U64_MAX };

/*
 * Protects the four variables above. The per-CPU flag prevents a deadlock with the callbacks
 * of functions that the holder calls, and of NMIs.
 */
static arch_spinlock_t max_lock = __ARCH_SPIN_LOCK_UNLOCKED;
static DEFINE_PER_CPU(bool, holds_max_lock);

static unsigned long lock_max_stack(void)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	raw_cpu_write(holds_max_lock, true);
	arch_spin_lock(&max_lock);
	return flags;
}

static void unlock_max_stack(unsigned long flags)
{
	arch_spin_unlock(&max_lock);
	raw_cpu_write(holds_max_lock, false);
	raw_local_irq_restore(flags);
}

static unsigned long *stack_base(void)
{
	return task_stack_page(current) + THREAD_SIZE;
}

/* Return: the first word from @from up that holds the return address @ip, or NULL. */
static unsigned long *find_return(unsigned long *from, unsigned long ip)
{
	int cursor = 0;

	for (; from < stack_base(); from++) {
		unsigned long *key = (unsigned long *)ftrace_slot_key(from);

		if (key < from || key > stack_base())
			continue;
		if (ftrace_graph_ret_addr(current, &cursor, ftrace_slot_address(from), key) == ip)
			return from;
	}
	return NULL;
}

static void add_frame(unsigned long ip, unsigned long depth)
{
	deepest.frames[deepest.count].ip = ip;
	deepest.frames[deepest.count++].depth = depth;
}

/* The function at @ip was entered at @depth, and its return address is at @from. */
static void save_max_stack(unsigned long ip, unsigned long *from, unsigned long depth)
{
	unsigned int count = stack_trace_save(unwound, ARRAY_SIZE(unwound) - 1, 0);
	unsigned int first = 0;

	/* The unwinder starts in the tracer, whose frames are not the task's. */
	while (first < count && unwound[first] != ip + MCOUNT_INSN_SIZE)
		first++;
	first = first < count ? first + 1 : 0;

	deepest.taken = trace_clock_local();
	WRITE_ONCE(holder.since, deepest.taken);
	deepest.count = 0;
	add_frame(ip + MCOUNT_INSN_SIZE, depth);
	for (unsigned int i = first; i < count; i++) {
		unsigned long *slot = find_return(from, unwound[i]);

		if (slot) {
			add_frame(unwound[i], (unsigned long)stack_base() - ftrace_slot_key(slot));
			from = slot + 1;
		}
	}
	WRITE_ONCE(max_depth, deepest.frames[0].depth);
}

static noinline void update_max_stack(unsigned long ip, unsigned long *slot, unsigned long depth)
{
	unsigned long flags;

	if (raw_cpu_read(holds_max_lock) || in_nmi() || !rcu_is_watching())
		return;
	flags = lock_max_stack();
	if (depth > max_depth)
		save_max_stack(ip, slot, depth);
	unlock_max_stack(flags);
}
NOKPROBE_SYMBOL(update_max_stack);

static void measure_stack(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			  struct ftrace_regs *fregs)
{
	/* So far the function's frame is one word, for the call of the ftrace trampoline. */
	unsigned long sp = ftrace_regs_get_stack_pointer(fregs) - sizeof(long);
	unsigned long depth = (unsigned long)stack_base() - sp;

	/* A depth beyond THREAD_SIZE means another stack, such as the interrupt stack. */
	if (unlikely(depth > READ_ONCE(max_depth) && depth <= THREAD_SIZE))
		update_max_stack(ip, ftrace_regs_return_slot(fregs), depth);
}
NOKPROBE_SYMBOL(measure_stack);

static struct ftrace_ops stack_ops = { .func = measure_stack };

unsigned long stack_tracer_max(void)
{
	return READ_ONCE(max_depth);
}

void stack_tracer_set_max(unsigned long bytes)
{
	unsigned long flags = lock_max_stack();

	WRITE_ONCE(max_depth, bytes);
	unlock_max_stack(flags);
}

void stack_tracer_copy(struct deepest_stack *copy)
{
	unsigned long flags = lock_max_stack();

	*copy = deepest;
	unlock_max_stack(flags);
}

static DEFINE_MUTEX(sysctl_lock);

static int apply_sysctl(void)
{
	bool running = stack_ops.flags & FTRACE_OPS_FL_ENABLED;

	if (running == !!stack_tracer_enabled)
		return 0;
	if (running)
		return unregister_ftrace_function(&stack_ops);
	stack_ops.filters = &stack_tracer_filters;
	return register_ftrace_function(&stack_ops);
}

static int stack_trace_sysctl(const struct ctl_table *table, int write, void *buffer, size_t *lenp,
			      loff_t *ppos)
{
	int before, err;

	guard(mutex)(&sysctl_lock);
	before = stack_tracer_enabled;
	err = proc_dointvec(table, write, buffer, lenp, ppos) ?: apply_sysctl();
	if (err)
		stack_tracer_enabled = before;
	return err;
}

static struct ctl_table stack_sysctls[] = {
	{
		.procname	= "stack_tracer_enabled",
		.data		= &stack_tracer_enabled,
		.maxlen		= sizeof(int),
		.mode		= 0644,
		.proc_handler	= stack_trace_sysctl,
	},
};

static void stack_tracer_reset(struct trace_array *tr, struct reset *reset)
{
	unsigned long flags;

	if (tr != &trace_top_level)
		return;
	guard(mutex)(&sysctl_lock);
	stack_tracer_enabled = 0;
	apply_sysctl();
	trace_function_clear_filters(&stack_tracer_filters);

	flags = lock_max_stack();
	WRITE_ONCE(max_depth, 0);
	WRITE_ONCE(holder.since, U64_MAX);
	deepest.count = 0;
	unlock_max_stack(flags);
}

static struct instance_part stack_part = { .reset = stack_tracer_reset };

static char *boot_filter __initdata;

/* "stacktrace", or "stacktrace_filter=a,b", which implies it. */
static int __init setup_stack_tracer(char *rest)
{
	size_t prefix = str_has_prefix(rest, "_filter=");

	if (prefix)
		boot_filter = rest + prefix;
	stack_tracer_enabled = 1;
	return 1;
}
__setup("stacktrace", setup_stack_tracer);

static int __init stack_tracer_init(void)
{
	struct ftrace_filter draft = {};
	struct refusal why = {};
	const char *word;

	scoped_guard(mutex, &ftrace_lock) {
		while ((word = strsep(&boot_filter, ","))) {
			if (*word && ftrace_filter_edit(&draft, word, &why))
				pr_warn("stacktrace_filter: %s\n", why.text);
		}
		ftrace_filter_commit(&stack_tracer_filters.filter, &draft);
		ftrace_filter_clear(&draft);
	}
	scoped_guard(mutex, &trace_mutex)
		trace_addr_holder_add(&holder);
	register_sysctl_init("kernel", stack_sysctls);
	return trace_part_register(&stack_part) ?: apply_sysctl();
}
core_initcall(stack_tracer_init);
