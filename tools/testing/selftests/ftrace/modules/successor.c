// SPDX-License-Identifier: GPL-2.0
/* A module of visitor's size with other names, which gets its addresses once it has gone. */
#include <linux/module.h>

static atomic_t done;

static noinline __used void successor_work(void)
{
	atomic_inc(&done);
}

/* Unless it is __used, clang leaves it only the name init_module. */
static int __init __used successor_arrive(void)
{
	successor_work();
	return 0;
}
module_init(successor_arrive);

static void __exit successor_leave(void)
{
}
module_exit(successor_leave);

MODULE_DESCRIPTION("A module that takes another's place");
MODULE_LICENSE("GPL");
