/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_X86_TRACE_CACHE_H
#define _ASM_X86_TRACE_CACHE_H

#include <asm/cacheflush.h>

/* Writes the page at @page back from the caches of all CPUs to memory. Any context. */
static inline void arch_trace_flush_page(void *page)
{
	clflush_cache_range(page, PAGE_SIZE);
}

#endif /* _ASM_X86_TRACE_CACHE_H */
