// SPDX-License-Identifier: GPL-2.0
/* The format files of mmiotrace's records. */
#include "output/record_type.h"
#include "tracers/mmio/record.h"

DEFINE_RECORD_TYPE(mmiotrace_rw, RECORD_MMIO_RW,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(mmio_rw, resource_size_t, phys),
		RECORD_FIELD(mmio_rw, unsigned long, value),
		RECORD_FIELD(mmio_rw, unsigned long, pc), RECORD_FIELD(mmio_rw, int, map_id),
		RECORD_FIELD(mmio_rw, unsigned char, opcode),
		RECORD_FIELD(mmio_rw, unsigned char, width)),
	.print_fmt = "\"%lx %lx %lx %d %x %x\", (unsigned long)REC->phys, REC->value, REC->pc"
		     ", REC->map_id, REC->opcode, REC->width");

DEFINE_RECORD_TYPE(mmiotrace_map, RECORD_MMIO_MAP,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(mmio_map, resource_size_t, phys),
		RECORD_FIELD(mmio_map, unsigned long, virt),
		RECORD_FIELD(mmio_map, unsigned long, len), RECORD_FIELD(mmio_map, int, map_id),
		RECORD_FIELD(mmio_map, unsigned char, opcode)),
	.print_fmt = "\"%lx %lx %lx %d %x\", (unsigned long)REC->phys, REC->virt, REC->len"
		     ", REC->map_id, REC->opcode");
