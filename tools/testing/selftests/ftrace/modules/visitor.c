// SPDX-License-Identifier: GPL-2.0
/* A module to trace. Loading calls visitor_work() once, and so does each write to "work". */
#include <linux/module.h>

static bool refuse;
module_param(refuse, bool, 0);
MODULE_PARM_DESC(refuse, "Fail to load");

static atomic_t done;

static noinline __used void visitor_work(void)
{
	atomic_inc(&done);
}

static int visitor_set(const char *text, const struct kernel_param *param)
{
	visitor_work();
	return 0;
}
module_param_call(work, visitor_set, NULL, NULL, 0200);

/* Unless it is __used, clang leaves it only the name init_module. */
static int __init __used visitor_arrive(void)
{
	visitor_work();
	return refuse ? -EIO : 0;
}
module_init(visitor_arrive);

static void __exit visitor_leave(void)
{
}
module_exit(visitor_leave);

MODULE_DESCRIPTION("A module that comes and goes");
MODULE_LICENSE("GPL");
