/* SPDX-License-Identifier: GPL-2.0 */
/* A check to make before any allocation whose size or count the user controls. */
#ifndef _TRACE_LIB_MEMORY_H
#define _TRACE_LIB_MEMORY_H

#include <linux/mm.h>
#include <linux/sizes.h>

/*
 * Allocating the last free memory would succeed, and the next task to need any would
 * trigger the OOM killer. So leave a reserve, plus 1/32 of @pages for their metadata.
 */
static inline bool enough_memory(unsigned long pages)
{
	unsigned long reserve = min_t(unsigned long, SZ_16M >> PAGE_SHIFT, totalram_pages() / 8);
	unsigned long available = si_mem_available();

	return !pages || (pages <= available && pages / 32 + reserve <= available - pages);
}

#endif /* _TRACE_LIB_MEMORY_H */
