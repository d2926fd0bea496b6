/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of mmiotrace's records. Clients depend on it. */
#ifndef _TRACE_TRACERS_MMIO_RECORD_H
#define _TRACE_TRACERS_MMIO_RECORD_H

#include "core/record_types.h"

struct mmio_rw_record {
	struct trace_entry ent;
	resource_size_t phys;
	unsigned long value, pc;
	int map_id;
	unsigned char opcode, width;
	u8 pad[2];
};

struct mmio_map_record {
	struct trace_entry ent;
	resource_size_t phys;
	unsigned long virt, len;
	int map_id;
	unsigned char opcode;
	u8 pad[3];
};

#endif /* _TRACE_TRACERS_MMIO_RECORD_H */
