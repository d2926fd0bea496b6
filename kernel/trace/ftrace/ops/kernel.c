// SPDX-License-Identifier: GPL-2.0
/* Adding the core kernel's call sites at boot, and removing those of its init text. */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/mm.h>

#include <asm/sections.h>

#include "ftrace/ops/internal.h"

extern const unsigned long __start_mcount_loc[], __stop_mcount_loc[];

static unsigned int __init add_kernel_sites(const char *start, const char *stop)
{
	unsigned long base = (unsigned long)start, end = (unsigned long)stop;
	unsigned long count = __stop_mcount_loc - __start_mcount_loc;
	struct ftrace_region *region;

	ftrace_init_nops(__start_mcount_loc, count, base, end);
	region = ftrace_region_add(NULL, base, end, __start_mcount_loc, count);
	if (IS_ERR(region)) {
		pr_err("no memory for the table of call sites\n");
		ftrace_kill();
	}
	return IS_ERR_OR_NULL(region) ? 0 : region->count;
}

void __init ftrace_init(void)
{
	unsigned int count;

	guard(mutex)(&ftrace_lock);
	count = add_kernel_sites(_stext, _etext);
	count += add_kernel_sites(_sinittext, _einittext);
	pr_info("%u functions can be traced\n", count);
}

void ftrace_free_init_mem(void)
{
	struct ftrace_region *region;

	guard(mutex)(&ftrace_lock);
	region = ftrace_region_of((unsigned long)_sinittext);
	if (!region)
		return;
	ftrace_release_region(region, false);
}
