// SPDX-License-Identifier: GPL-2.0
/* The sites of the kernel proper, from boot to the freeing of its init text. */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/mm.h>

#include <asm/sections.h>

#include "ftrace/ops/internal.h"

extern const unsigned long __start_mcount_loc[], __stop_mcount_loc[];

static unsigned int __init add_text(const char *start, const char *stop)
{
	unsigned long base = (unsigned long)start, end = (unsigned long)stop;
	unsigned long count = __stop_mcount_loc - __start_mcount_loc;
	struct site_region *region;

	sites_make_nops(__start_mcount_loc, count, base, end);
	region = site_region_add(NULL, base, end, __start_mcount_loc, count);
	if (IS_ERR(region)) {
		pr_err("no memory for the table of call sites\n");
		ftrace_kill();
	}
	return IS_ERR_OR_NULL(region) ? 0 : region->count;
}

void __init ftrace_init(void)
{
	unsigned int count;

	guard(mutex)(&sites_lock);
	count = add_text(_stext, _etext);
	count += add_text(_sinittext, _einittext);
	pr_info("%u functions can be traced\n", count);
}

void ftrace_free_init_mem(void)
{
	struct site_region *region;

	guard(mutex)(&sites_lock);
	region = site_region_of((unsigned long)_sinittext);
	if (!region)
		return;
	routes_leave_region(region, false);
	routes_finish();
	site_region_remove(region);
}
