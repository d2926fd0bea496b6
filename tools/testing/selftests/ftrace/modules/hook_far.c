// SPDX-License-Identifier: GPL-2.0
/*
 * Too big to lie within an arm64 branch's reach of the kernel. Loading fails
 * unless that is so, and direct calls work over such distances.
 */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include "cases.h"

#ifdef CONFIG_ARM64
#define IN_SECTION(name, type, text) \
	asm(".pushsection " name ", \"ax\", " type "\n .balign 4\n" text "\n .popsection")

/* The linker puts these behind all code, and they take no room in the file. */
IN_SECTION(".padding", "@nobits", ".skip 130 << 20");
IN_SECTION(".init.padding", "@nobits", ".skip 130 << 20");

/* The trampoline of a direct call. Init text lies behind the padding of the other text. */
DECLARE_TRAMPOLINE(far_add_10);
IN_SECTION(".init.text", "@progbits",
	   ".globl far_add_10\n far_add_10: hint 34\n add x0, x0, 10\n mov x10, x30\n mov x30, x9\n ret x10");

static noinline long far_leaf(long x)
{
	return x + 1;
}

static bool __init are_apart(void *a, void *b)
{
	return abs(a - b) > SZ_128M;
}

/* Return: what @function gives for 1 through the direct call, or an error. */
static long __init through_direct_call(long (*function)(long))
{
	static struct ftrace_ops ops;
	long result;

	if (!are_apart(function, far_add_10))
		return -ERANGE;
	result = ftrace_set_filter_ip(&ops, (unsigned long)function, 0, 1) ?:
		 register_ftrace_direct(&ops, (unsigned long)far_add_10);
	if (result)
		return result;
	OPTIMIZER_HIDE_VAR(function);
	result = function(1);
	unregister_ftrace_direct(&ops, (unsigned long)far_add_10, true);
	return result;
}

static int __init far_init(void)
{
	if (!are_apart(far_leaf, int_sqrt) || !are_apart(far_init, int_sqrt))
		return -ERANGE;
	if (!IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS))
		return 0;
	return through_direct_call(far_leaf) == 12 ? 0 : -EIO;
}
module_init(far_init);

static void __exit far_exit(void)
{
}
module_exit(far_exit);
#endif

MODULE_DESCRIPTION("Call sites beyond the reach of a branch");
MODULE_LICENSE("GPL");
