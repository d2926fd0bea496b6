// SPDX-License-Identifier: GPL-2.0
/* Direct calls on its own functions. Each trampoline adds to the argument, which shows who ran. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/ftrace.h>
#include <linux/kthread.h>

#include "cases.h"

#ifdef CONFIG_X86_64
#include <asm/nospec-branch.h>
#define ADD_AND_RETURN(n) ASM_ENDBR CALL_DEPTH_ACCOUNT "addq $" #n ", %rdi\n" ASM_RET
#else
/* The function goes on at x30, and its caller is in x9. */
#define ADD_AND_RETURN(n) "hint 34\n add x0, x0, " #n "\n mov x10, x30\n mov x30, x9\n ret x10\n"
#endif

#define TRAMPOLINE(n)								\
	asm(".pushsection .text, \"ax\"\n .balign 16\n .globl add_" #n "\n"	\
	    ".type add_" #n ", @function\n add_" #n ":\n" ADD_AND_RETURN(n)	\
	    ".size add_" #n ", . - add_" #n "\n .popsection")

DECLARE_TRAMPOLINE(add_10);
DECLARE_TRAMPOLINE(add_20);
TRAMPOLINE(10);
TRAMPOLINE(20);

#define ADD_10 ((unsigned long)add_10)
#define ADD_20 ((unsigned long)add_20)

static noinline long direct_one(long x)
{
	return x + 1;
}

static noinline long direct_two(long x)
{
	return x + 2;
}

static noinline long direct_patched(long x)
{
	return x + 1000;
}

static struct ftrace_ops direct, other;
static atomic_long_t hits;

static int choose(struct ftrace_ops *ops, void *function)
{
	return ftrace_set_filter_ip(ops, (unsigned long)function, 0, 0);
}

static int start_direct(ftrace_ops_func_t ops_func)
{
	direct = (struct ftrace_ops){ .ops_func = ops_func };
	return choose(&direct, direct_one) ?: register_ftrace_direct(&direct, ADD_10);
}

static void stop_direct(void)
{
	SAME(unregister_ftrace_direct(&direct, direct.direct_call, true), 0);
}

static int start_other(ftrace_func_t func, unsigned long flags, void *function)
{
	other = (struct ftrace_ops){ .func = func, .flags = flags };
	return choose(&other, function) ?: register_ftrace_function(&other);
}

static void stop_other(void)
{
	SAME(unregister_ftrace_function(&other), 0);
	ftrace_free_filter(&other);
}

static notrace void count(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			  struct ftrace_regs *fregs)
{
	atomic_long_inc(&hits);
}

static notrace void redirect(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *fregs)
{
	ftrace_regs_set_instruction_pointer(fregs, (unsigned long)direct_patched);
}

static void case_alone(void)
{
	SAME(start_direct(NULL), 0);
	SAME(CALL(direct_one, 0), 11);
	SAME(CALL(direct_two, 0), 2);
	SAME(choose(&direct, direct_two), 0);
	SAME(modify_ftrace_direct(&direct, ADD_20), 0);
	SAME(CALL(direct_one, 0), 21);
	SAME(CALL(direct_two, 0), 22);

	SAME(unregister_ftrace_direct(&direct, ADD_20, false), 0);
	SAME(CALL(direct_one, 0), 1);
	SAME(register_ftrace_direct(&direct, ADD_10), 0);
	SAME(CALL(direct_two, 0), 12);
	stop_direct();
}

static void case_refusals(void)
{
	other = (struct ftrace_ops){};
	SAME(register_ftrace_direct(&other, ADD_20), -EINVAL);
	SAME(modify_ftrace_direct(&other, ADD_20), -EINVAL);
	SAME(unregister_ftrace_direct(&other, ADD_20, false), -EINVAL);

	SAME(start_direct(NULL), 0);
	SAME(register_ftrace_direct(&direct, ADD_20), -EINVAL);
	SAME(ftrace_set_filter(&direct, NULL, 0, 1), -EINVAL);
	SAME(choose(&other, direct_one), 0);
	SAME(register_ftrace_direct(&other, ADD_20), -EBUSY);
	ftrace_free_filter(&other);

	/* Without an ops_func it bears no redirect, whichever comes first. */
	SAME(start_other(redirect, FTRACE_OPS_FL_IPMODIFY, direct_one), -EBUSY);
	SAME(CALL(direct_one, 0), 11);
	stop_direct();
	SAME(register_ftrace_function(&other), 0);
	SAME(start_direct(NULL), -EBUSY);
	SAME(CALL(direct_one, 0), 1000);
	ftrace_free_filter(&direct);
	stop_other();
}

static int heard[3], busy;

/* Behaves as BPF does: add_20 is the trampoline that is fit for sharing. */
static int negotiate(TRACE_OPS_FUNC_PARAMS(struct ftrace_ops *ops, unsigned long ip,
					   enum ftrace_ops_cmd cmd))
{
	if (busy && busy--)
		return -EAGAIN;
	heard[cmd]++;
	if (cmd == FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_SELF)
		return ops->direct_call == ADD_20 ? 0 : -EAGAIN;
	return modify_ftrace_direct_nolock(ops, cmd == FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_PEER ?
						ADD_20 : ADD_10);
}

static void case_redirected(void)
{
	memset(heard, 0, sizeof(heard));
	SAME(start_direct(negotiate), 0);
	busy = 3;
	SAME(start_other(redirect, FTRACE_OPS_FL_IPMODIFY, direct_one), 0);
	SAME(CALL(direct_one, 0), 1020);
	stop_other();
	SAME(CALL(direct_one, 0), 11);

	/* A redirect that is registered already comes by a change of its filter. */
	SAME(start_other(redirect, FTRACE_OPS_FL_IPMODIFY, direct_two), 0);
	SAME(CALL(direct_one, 0), 11);
	SAME(ftrace_set_filter(&other, "direct_one", strlen("direct_one"), 0), 0);
	SAME(CALL(direct_one, 0), 1020);
	stop_direct();

	SAME(start_direct(negotiate), -EAGAIN);
	SAME(register_ftrace_direct(&direct, ADD_20), 0);
	SAME(CALL(direct_one, 0), 1020);
	stop_other();
	SAME(CALL(direct_one, 0), 11);
	stop_direct();

	SAME(heard[FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_SELF], 2);
	SAME(heard[FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_PEER], 2);
	SAME(heard[FTRACE_OPS_CMD_DISABLE_SHARE_IPMODIFY_PEER], 2);
}

static atomic_long_t results[3];

static int keep_calling(void *unused)
{
	while (!kthread_should_stop()) {
		for (int i = 0; i < 1000; i++)
			atomic_long_inc(&results[min(CALL(direct_one, 0) / 10, 3L) % 3]);
		usleep_range(50, 100);
	}
	return 0;
}

/* Each call meets exactly one trampoline, while that changes and another ops comes and goes. */
static void case_changing(void)
{
	struct task_struct *caller;

	SAME(start_direct(NULL), 0);
	SAME(start_other(count, 0, direct_two), 0);
	caller = kthread_run(keep_calling, NULL, "direct_caller");
	for (int round = 0; round < 100; round++) {
		SAME(modify_ftrace_direct(&direct, round & 1 ? ADD_10 : ADD_20), 0);
		SAME(ftrace_set_filter_ip(&other, (unsigned long)(round & 2 ? direct_one : direct_two),
					  0, 1), 0);
		usleep_range(200, 400);
	}
	if (!IS_ERR(caller))
		kthread_stop(caller);
	SAME(atomic_long_read(&results[0]), 0);
	SAME(atomic_long_read(&results[1]) && atomic_long_read(&results[2]), true);
	SAME(!!atomic_long_read(&hits), true);
	stop_other();
	stop_direct();
}

static void case_hold(void)
{
	SAME(start_direct(NULL), 0);
}

static void case_call(void)
{
	SAME(CALL(direct_one, 0), 11);
}

static void case_release(void)
{
	stop_direct();
}

static const struct test_case cases[] = {
	CASE(alone), CASE(refusals), CASE(redirected), CASE(changing), CASE(hold), CASE(call),
	CASE(release), {}
};
RUN_CASES(cases);

MODULE_DESCRIPTION("Tests of direct calls");
MODULE_LICENSE("GPL");
