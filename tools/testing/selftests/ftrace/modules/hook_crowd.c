// SPDX-License-Identifier: GPL-2.0
/*
 * Eleven ftrace_ops on 2,048 functions, each function with another set of them:
 * more routes than get a trampoline. Loading fails unless each callback sees
 * exactly its own functions. They stay registered until the module is unloaded.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/ftrace.h>
#include <linux/module.h>

#define HOOKS		11
#define FUNCTIONS	(1 << HOOKS)

#define TIMES_4(m, n)	m(n##0) m(n##1) m(n##2) m(n##3)
#define TIMES_8(m, n)	TIMES_4(m, n) m(n##4) m(n##5) m(n##6) m(n##7)
#define TIMES_32(m, n)	TIMES_8(m, n##0) TIMES_8(m, n##1) TIMES_8(m, n##2) TIMES_8(m, n##3)
#define TIMES_128(m, n)	TIMES_32(m, n##0) TIMES_32(m, n##1) TIMES_32(m, n##2) TIMES_32(m, n##3)
#define TIMES_512(m, n)	TIMES_128(m, n##0) TIMES_128(m, n##1) TIMES_128(m, n##2) TIMES_128(m, n##3)
#define TIMES_2048(m)	TIMES_512(m, 10) TIMES_512(m, 11) TIMES_512(m, 12) TIMES_512(m, 13)

#define DEFINE_ONE(n)	static int crowd_##n(void) { return n; }
#define LIST_ONE(n)	crowd_##n,

TIMES_2048(DEFINE_ONE)

static int (*functions[FUNCTIONS])(void) = { TIMES_2048(LIST_ONE) };

static struct ftrace_ops crowd[HOOKS];
static unsigned int heard;

static notrace void hear(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *fregs)
{
	if (!(ops->flags & FTRACE_OPS_FL_SAVE_REGS) || ftrace_get_regs(fregs))
		heard += BIT(ops - crowd);
}

/* ftrace_ops number @n traces the functions whose number has bit @n. */
static int start_hook(int n)
{
	static unsigned long ips[FUNCTIONS];
	unsigned int count = 0;

	for (int f = 0; f < FUNCTIONS; f++)
		if (f & BIT(n))
			ips[count++] = (unsigned long)functions[f];
	crowd[n].func = hear;
	crowd[n].flags = n == 3 && IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS) ? FTRACE_OPS_FL_SAVE_REGS : 0;
	return ftrace_set_filter_ips(&crowd[n], ips, count, 0, 0) ?:
	       register_ftrace_function(&crowd[n]);
}

static int check_hearing(unsigned int registered)
{
	for (int f = 0; f < FUNCTIONS; f++) {
		WRITE_ONCE(heard, 0);
		READ_ONCE(functions[f])();
		if (READ_ONCE(heard) != (f & registered)) {
			pr_err("function %#x was heard by %#x of %#x\n", f, heard, registered);
			return -EIO;
		}
	}
	return 0;
}

static void stop_hooks(void)
{
	for (int n = 0; n < HOOKS; n++) {
		unregister_ftrace_function(&crowd[n]);
		ftrace_free_filter(&crowd[n]);
	}
}

static int __init crowd_init(void)
{
	int err = 0;

	for (int n = 0; !err && n < HOOKS; n++)
		err = start_hook(n) ?: check_hearing(GENMASK(n, 0));
	if (err)
		stop_hooks();
	return err;
}
module_init(crowd_init);
module_exit(stop_hooks);

MODULE_DESCRIPTION("Many function hooks at once");
MODULE_LICENSE("GPL");
