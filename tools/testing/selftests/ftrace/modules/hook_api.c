// SPDX-License-Identifier: GPL-2.0
/* Uses the ftrace_ops API on its own functions. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/ftrace.h>
#include <linux/irq_work.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

#include "cases.h"

#define HAS_REGS	IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
#define ALL_REGS	(HAS_REGS ? FTRACE_OPS_FL_SAVE_REGS : FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED)

static noinline long hooked_one(long x)
{
	return x + 1;
}

static noinline long hooked_two(long x)
{
	return x + 2;
}

static noinline long hooked_eight(long a, long b, long c, long d, long e, long f, long g, long h)
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

struct client {
	struct ftrace_ops ops;
	atomic_long_t hits;
	long seen[10];
};

#define CALLBACK(name)								\
	static notrace void name(unsigned long ip, unsigned long parent_ip,	\
				 struct ftrace_ops *ops, struct ftrace_regs *fregs)

#define CLIENT container_of(ops, struct client, ops)

CALLBACK(count)
{
	atomic_long_inc(&CLIENT->hits);
}

static long hits(struct client *client)
{
	return atomic_long_xchg(&client->hits, 0);
}

static int filter(struct client *client, char *words, bool reset)
{
	return ftrace_set_filter(&client->ops, words, strlen(words), reset);
}

static int start(struct client *client, ftrace_func_t func, unsigned long flags, void *function)
{
	*client = (struct client){ .ops = { .func = func, .flags = flags } };
	return ftrace_set_filter_ip(&client->ops, (unsigned long)function, 0, 0) ?:
	       register_ftrace_function(&client->ops);
}

static void stop(struct client *client)
{
	SAME(unregister_ftrace_function(&client->ops), 0);
	ftrace_free_filter(&client->ops);
}

static struct client a, b, c;

/* hooked_one() once and hooked_two() ten times. */
static void call_both(void)
{
	SAME(CALL(hooked_one, 1), 2);
	for (int i = 0; i < 10; i++)
		SAME(CALL(hooked_two, i), i + 2);
}

static void case_filters(void)
{
	SAME(start(&a, count, 0, hooked_one), 0);
	SAME(start(&b, count, 0, hooked_two), 0);
	SAME(register_ftrace_function(&a.ops), -EBUSY);
	call_both();
	SAME(hits(&a), 1);
	SAME(hits(&b), 10);

	SAME(filter(&a, "hooked_t?o", false), 0);
	SAME(filter(&b, "hooked_one no_such_function", true), -EINVAL);
	SAME(ftrace_set_filter_ip(&b.ops, (unsigned long)&a, 0, 1), -EINVAL);
	SAME(ftrace_set_filter_ip(&b.ops, (unsigned long)hooked_one, 1, 0), -ENOENT);
	call_both();
	SAME(hits(&a), 11);
	SAME(hits(&b), 10);

	SAME(ftrace_set_notrace(&a.ops, "hooked_two and no more", 10, 0), 0);
	SAME(filter(&b, "hooked_*:mod:hook_api !hooked_two", true), 0);
	call_both();
	SAME(hits(&a), 1);
	SAME(hits(&b), 1);

	SAME(unregister_ftrace_function(&a.ops), 0);
	SAME(unregister_ftrace_function(&a.ops), -ENODEV);
	call_both();
	SAME(register_ftrace_function(&a.ops), 0);
	call_both();
	SAME(hits(&a), 1);
	SAME(hits(&b), 2);
	stop(&a);
	stop(&b);
}

CALLBACK(note_arguments)
{
	for (int n = 0; n < 8; n++)
		CLIENT->seen[n] = ftrace_regs_get_argument(fregs, n);
	CLIENT->seen[8] = *ftrace_regs_return_slot(fregs) == parent_ip &&
			within_module(parent_ip, THIS_MODULE) &&
			ip - (unsigned long)hooked_eight <= FTRACE_MCOUNT_MAX_OFFSET &&
			ftrace_regs_get_instruction_pointer(fregs) == ip + MCOUNT_INSN_SIZE;
	CLIENT->seen[9] = !!ftrace_get_regs(fregs);
}

static void arguments_with(unsigned long flags)
{
	SAME(start(&a, note_arguments, flags, hooked_eight), 0);
	SAME(CALL(hooked_eight, 1, 2, 3, 4, 5, 6, 7, 8), 204);
	for (int n = 0; n < 8; n++)
		SAME(a.seen[n], n + 1);
	SAME(a.seen[8], true);
	SAME(a.seen[9], flags && HAS_REGS);
	stop(&a);
}

static void case_arguments(void)
{
	arguments_with(0);
	arguments_with(ALL_REGS);
	arguments_with(FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED);
}

CALLBACK(change_argument)
{
#ifdef CONFIG_X86
	struct pt_regs *regs = ftrace_get_regs(fregs);

	CLIENT->seen[0] = !user_mode(regs) && !regs_irqs_disabled(regs) &&
			kernel_stack_pointer(regs) == ftrace_regs_get_stack_pointer(fregs);
	regs->di = 100;
#endif
}

static void case_regs(void)
{
	if (!HAS_REGS) {
		SAME(start(&b, change_argument, FTRACE_OPS_FL_SAVE_REGS, hooked_one), -EINVAL);
		ftrace_free_filter(&b.ops);
		return;
	}
	SAME(start(&a, count, 0, hooked_one), 0);
	SAME(start(&b, change_argument, FTRACE_OPS_FL_SAVE_REGS, hooked_one), 0);
	SAME(CALL(hooked_one, 1), 101);
	SAME(b.seen[0], true);
	stop(&b);
	SAME(CALL(hooked_one, 1), 2);
	SAME(hits(&a), 2);
	stop(&a);
}

CALLBACK(redirect)
{
	ftrace_regs_set_instruction_pointer(fregs, (unsigned long)hooked_two);
}

CALLBACK(return_early)
{
	ftrace_regs_set_return_value(fregs, 77);
	ftrace_override_function_with_return(fregs);
}

static void case_redirect(void)
{
	SAME(start(&a, redirect, FTRACE_OPS_FL_IPMODIFY, hooked_one), 0);
	SAME(CALL(hooked_one, 1), 3);
	SAME(start(&c, count, ALL_REGS, hooked_one), 0);
	SAME(CALL(hooked_one, 1), 3);
	SAME(hits(&c), 1);
	stop(&c);

	SAME(start(&b, return_early, FTRACE_OPS_FL_IPMODIFY, hooked_one), -EBUSY);
	SAME(ftrace_set_filter(&b.ops, NULL, 0, 1), 0);
	SAME(register_ftrace_function(&b.ops), -EINVAL);
	SAME(start(&b, return_early, FTRACE_OPS_FL_IPMODIFY, hooked_eight), 0);
	SAME(filter(&b, "hooked_one", false), -EBUSY);
	SAME(ftrace_set_filter(&b.ops, NULL, 0, 1), -EINVAL);
	SAME(CALL(hooked_one, 1), 3);
	SAME(CALL(hooked_eight, 1, 2, 3, 4, 5, 6, 7, 8), 77);

	stop(&a);
	SAME(filter(&b, "hooked_one", false), 0);
	SAME(CALL(hooked_one, 1), 77);
	stop(&b);
	SAME(CALL(hooked_one, 1), 2);
}

CALLBACK(recurse)
{
	atomic_long_inc(&CLIENT->hits);
	CALL(hooked_one, 0);
}

CALLBACK(recurse_under_own_guard)
{
	int token = ftrace_test_recursion_trylock(ip, parent_ip);

	if (token < 0)
		return;
	CLIENT->seen[0] = preemptible();
	recurse(ip, parent_ip, ops, fregs);
	ftrace_test_recursion_unlock(token);
}

static void call_from_irq(struct irq_work *work)
{
	CALL(hooked_one, 0);
}

/* Uses up the guard's extra level, and then has an interrupt call the function. */
CALLBACK(recurse_and_interrupt)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(call_from_irq);

	if (in_hardirq()) {
		CLIENT->seen[0]++;
	} else if (atomic_long_inc_return(&CLIENT->hits) == 1) {
		CALL(hooked_one, 0);
	} else {
		irq_work_queue(&work);
		while (irq_work_is_busy(&work))
			cpu_relax();
	}
}

static void case_recursion(void)
{
	/* A guard lets one level of recursion through. */
	SAME(start(&a, recurse, FTRACE_OPS_FL_RECURSION, hooked_one), 0);
	CALL(hooked_one, 0);
	SAME(hits(&a), 2);
	stop(&a);

	SAME(start(&a, recurse_under_own_guard, 0, hooked_one), 0);
	CALL(hooked_one, 0);
	SAME(hits(&a), 2);
	SAME(a.seen[0], false);
	stop(&a);

	SAME(start(&a, recurse_and_interrupt, FTRACE_OPS_FL_RECURSION | FTRACE_OPS_FL_RCU,
		   hooked_one), 0);
	CALL(hooked_one, 0);
	SAME(a.seen[0], 1);
	stop(&a);
}

/* The stack shows the traced function, and right above it its caller. */
CALLBACK(unwind)
{
	unsigned long frames[16];
	unsigned int depth = stack_trace_save(frames, ARRAY_SIZE(frames), 0);

	for (unsigned int i = 0; i + 2 < depth; i++)
		if (frames[i] == ip + MCOUNT_INSN_SIZE && frames[i + 1] == parent_ip)
			atomic_long_inc(&CLIENT->hits);
}

static void unwind_with(unsigned long flags)
{
	SAME(start(&a, unwind, flags, hooked_one), 0);
	CALL(hooked_one, 0);
	SAME(start(&b, count, 0, hooked_one), 0);
	CALL(hooked_one, 0);
	SAME(hits(&a), 2);
	stop(&b);
	stop(&a);
}

static void case_unwind(void)
{
	unwind_with(0);
	unwind_with(ALL_REGS);
}

static int before_probe(struct kprobe *probe, struct pt_regs *regs)
{
	b.seen[0] += regs_get_kernel_argument(regs, 0);
	return 0;
}

static void after_probe(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
	b.seen[1]++;
}

static void case_kprobes(void)
{
	struct kprobe plain = { .addr = (void *)hooked_one, .pre_handler = before_probe };
	struct kprobe both = { .addr = (void *)hooked_two, .pre_handler = before_probe,
			       .post_handler = after_probe };

	b = (struct client){};
	SAME(start(&a, count, 0, hooked_one), 0);
	SAME(register_kprobe(&plain), 0);
	SAME(register_kprobe(&both), 0);
	SAME(kprobe_ftrace(&plain) && kprobe_ftrace(&both), IS_ENABLED(CONFIG_KPROBES_ON_FTRACE));
	call_both();
	SAME(b.seen[0], 1 + 45);
	SAME(b.seen[1], 10);

	unregister_kprobe(&plain);
	unregister_kprobe(&both);
	call_both();
	SAME(b.seen[0], 1 + 45);
	SAME(hits(&a), 2);
	stop(&a);
}

static atomic_long_t calls_made;

static int keep_calling(void *unused)
{
	while (!kthread_should_stop()) {
		for (int i = 0; i < 1000; i++)
			SAME(CALL(hooked_one, i), i + 1);
		atomic_long_add(1000, &calls_made);
		usleep_range(50, 100);
	}
	return 0;
}

/* A callback misses no call while its site is patched again and again for others. */
static void case_live_patching(void)
{
	struct task_struct *callers[4];

	atomic_long_set(&calls_made, 0);
	SAME(start(&a, count, 0, hooked_one), 0);
	SAME(start(&b, count, 0, hooked_two), 0);
	SAME(start(&c, count, ALL_REGS, hooked_two), 0);
	for (int i = 0; i < ARRAY_SIZE(callers); i++)
		callers[i] = kthread_run(keep_calling, NULL, "hook_caller");

	for (int round = 0; round < 100; round++) {
		SAME(filter(round & 1 ? &b : &c, round & 2 ? "hooked_two" : "hooked_one", true), 0);
		usleep_range(200, 400);
	}

	for (int i = 0; i < ARRAY_SIZE(callers); i++)
		if (!IS_ERR(callers[i]))
			kthread_stop(callers[i]);
	SAME(hits(&a), atomic_long_read(&calls_made));
	SAME(hits(&b) && hits(&c), true);
	stop(&a);
	stop(&b);
	stop(&c);
}

CALLBACK(linger)
{
	WRITE_ONCE(CLIENT->seen[0], true);
	mdelay(300);
	WRITE_ONCE(CLIENT->seen[1], true);
}

static void call_once(struct work_struct *work)
{
	CALL(hooked_one, 0);
}

/* Unregistering waits for a task that is inside the callback, preemptible and with no lock. */
static void case_lingering(void)
{
	static DECLARE_WORK(caller, call_once);

	SAME(start(&a, linger, 0, hooked_one), 0);
	queue_work(system_dfl_wq, &caller);
	while (!failed && !READ_ONCE(a.seen[0]))
		usleep_range(500, 1000);
	stop(&a);
	SAME(READ_ONCE(a.seen[1]), true);
	flush_work(&caller);
}

static void case_hold_permanent(void)
{
	SAME(start(&a, count, FTRACE_OPS_FL_PERMANENT, hooked_one), 0);
}

static void case_refused_permanent(void)
{
	SAME(start(&a, count, FTRACE_OPS_FL_PERMANENT, hooked_one), -EBUSY);
	ftrace_free_filter(&a.ops);
}

static void case_release(void)
{
	CALL(hooked_one, 0);
	SAME(hits(&a), 1);
	stop(&a);
}

static const struct test_case cases[] = {
	CASE(filters), CASE(arguments), CASE(regs), CASE(redirect), CASE(recursion), CASE(unwind),
	CASE(kprobes), CASE(live_patching), CASE(lingering), CASE(hold_permanent),
	CASE(refused_permanent), CASE(release), {}
};
RUN_CASES(cases);

MODULE_DESCRIPTION("Tests of the function hook API");
MODULE_LICENSE("GPL");
