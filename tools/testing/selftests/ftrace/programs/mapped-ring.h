/* SPDX-License-Identifier: GPL-2.0 */
/* The mapping's ABI. A C library's kernel headers may be too old for <linux/trace_mmap.h>. */
#ifndef _MAPPED_RING_H
#define _MAPPED_RING_H

#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define GET_READER _IO('R', 0x20)

struct meta {
	uint32_t page_size, struct_len, subbuf_size, nr_subbufs;
	uint64_t lost;
	uint32_t id, read;
	uint64_t flags, entries, overrun, consumed;
};

#endif /* _MAPPED_RING_H */
