/* SPDX-License-Identifier: GPL-2.0 */
/* Whoever takes as much memory as a user asks for, or as often, asks here first. */
#ifndef _TRACE_LIB_MEMORY_H
#define _TRACE_LIB_MEMORY_H

#include <linux/mm.h>
#include <linux/sizes.h>

/*
 * To take the last of it would succeed, and bring the OOM killer to the next
 * task that needs any. So some is left, and a 32nd more for keeping track of @pages.
 */
static inline bool enough_memory(unsigned long pages)
{
	unsigned long left = min_t(unsigned long, SZ_16M >> PAGE_SHIFT, totalram_pages() / 8);
	unsigned long available = si_mem_available();

	return !pages || (pages <= available && pages / 32 + left <= available - pages);
}

#endif /* _TRACE_LIB_MEMORY_H */
