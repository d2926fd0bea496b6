// SPDX-License-Identifier: GPL-2.0
/*
 * The mmiotrace tracer. The architecture traps each access to device memory and decodes it;
 * this file records the accesses, and prints the log that other tools parse.
 */
#include <linux/mmiotrace.h>
#include <linux/pci.h>

#include "core/printk.h"
#include "core/record.h"
#include "output/output.h"
#include "tracers/mmio/record.h"

#define LOG_VERSION "20070824"

/* Room for one PCIDEV line, whose driver's name is the only part without a bound. */
#define DEVICE_LINE_MAX 512

void mmio_trace_rw(struct mmiotrace_rw *rw)
{
	struct mmio_rw_record *record;
	struct rb_reservation res;

	guard(preempt_notrace)();
	record = record_reserve(&trace_top_level, RECORD_MMIO_RW, sizeof(*record), &res);
	if (!record)
		return;
	*record = (struct mmio_rw_record){
		.ent = record->ent, .phys = rw->phys, .value = rw->value, .pc = rw->pc,
		.map_id = rw->map_id, .opcode = rw->opcode, .width = rw->width,
	};
	rb_commit(&res);
	record_stacks(&trace_top_level, _RET_IP_);
}

void mmio_trace_mapping(struct mmiotrace_map *map)
{
	struct mmio_map_record *record;
	struct rb_reservation res;

	guard(preempt_notrace)();
	record = record_reserve(&trace_top_level, RECORD_MMIO_MAP, sizeof(*record), &res);
	if (!record)
		return;
	*record = (struct mmio_map_record){
		.ent = record->ent, .phys = map->phys, .virt = map->virt, .len = map->len,
		.map_id = map->map_id, .opcode = map->opcode,
	};
	rb_commit(&res);
	record_stacks(&trace_top_level, _RET_IP_);
}

int mmio_trace_printk(const char *fmt, va_list args)
{
	return trace_array_vprintk(&trace_top_level, 0, fmt, args);
}

/* Printing the log */

struct log_state {
	unsigned int devices;	/* PCIDEV lines so far */
	u64 dropped[];		/* for each CPU: dropped records reported so far */
};

static void print_pci_device(struct trace_seq *s, struct pci_dev *dev)
{
	const struct pci_driver *driver = pci_dev_driver(dev);

	trace_seq_printf(s, "PCIDEV %02x%02x %04x%04x %x", dev->bus->number, dev->devfn, dev->vendor,
			 dev->device, dev->irq);
	for (int bar = 0; bar <= PCI_ROM_RESOURCE; bar++)
		trace_seq_printf(s, " %llx", (u64)pci_resource_start(dev, bar) |
					     (pci_resource_flags(dev, bar) & PCI_REGION_FLAG_MASK));
	for (int bar = 0; bar <= PCI_ROM_RESOURCE; bar++) {
		u64 len = pci_resource_len(dev, bar);

		/* The format shows a single port as no region. */
		trace_seq_printf(s, " %llx", len > 1 ? len : 0);
	}
	trace_seq_printf(s, " %.64s\n", driver ? driver->name : "");
}

/*
 * No reference to a device is held between calls, so each call skips the devices that are
 * printed already.
 */
static bool print_preface(struct text_reader *reader)
{
	struct log_state *state = reader->state;
	struct trace_seq *s = &reader->iter.seq;
	unsigned int skip = state->devices;
	struct pci_dev *dev = NULL;

	if (!state->devices)
		trace_seq_lit(s, "VERSION " LOG_VERSION "\n");
	for_each_pci_dev(dev) {
		if (seq_buf_buffer_left(&s->seq) < DEVICE_LINE_MAX) {
			pci_dev_put(dev);
			return false;
		}
		if (skip) {
			skip--;
			continue;
		}
		print_pci_device(s, dev);
		state->devices++;
	}
	return true;
}

static void print_lost(struct text_reader *reader, unsigned long lost)
{
	trace_seq_printf(&reader->iter.seq, "MARK 0.000000 Lost %lu events.\n", lost);
	pr_warn_once("mmiotrace has lost events\n");
}

/*
 * Report dropped records. With the nooverwrite option the newest records are lost, which
 * leaves no gap for the reader to notice.
 */
static void print_dropped(struct text_reader *reader)
{
	u64 *reported = &((struct log_state *)reader->state)->dropped[reader->iter.cpu];
	struct rb_stats stats;
	u64 dropped;

	rb_get_stats(reader->rb, reader->iter.cpu, &stats);
	dropped = stats.dropped + stats.commit_overrun;
	if (dropped > *reported)
		print_lost(reader, dropped - *reported);
	*reported = dropped;
}

static void print_time(struct text_reader *reader)
{
	u64 us = DIV_ROUND_CLOSEST_ULL(reader->iter.ts, NSEC_PER_USEC);

	trace_seq_printf(&reader->iter.seq, "%llu.%06llu ", us / USEC_PER_SEC, us % USEC_PER_SEC);
}

/* The 0 that ends each line is the format's place for a pid. */
static void print_access(struct text_reader *reader, const struct mmio_rw_record *record)
{
	bool decoded = record->opcode == MMIO_READ || record->opcode == MMIO_WRITE;
	struct trace_seq *s = &reader->iter.seq;

	if (decoded)
		trace_seq_printf(s, "%c %d ", record->opcode == MMIO_READ ? 'R' : 'W', record->width);
	else
		trace_seq_lit(s, "UNKNOWN ");
	print_time(reader);
	trace_seq_printf(s, "%d 0x%llx ", record->map_id, (u64)record->phys);
	if (decoded)
		trace_seq_printf(s, "0x%lx", record->value);
	else
		trace_seq_printf(s, "%02x,%02x,%02x", (u8)(record->value >> 16),
				 (u8)(record->value >> 8), (u8)record->value);
	trace_seq_printf(s, " 0x%lx 0\n", record->pc);
}

static void print_mapping(struct text_reader *reader, const struct mmio_map_record *record)
{
	struct trace_seq *s = &reader->iter.seq;

	trace_seq_puts(s, record->opcode == MMIO_PROBE ? "MAP " : "UNMAP ");
	print_time(reader);
	trace_seq_printf(s, "%d ", record->map_id);
	if (record->opcode == MMIO_PROBE)
		trace_seq_printf(s, "0x%llx 0x%lx 0x%lx ", (u64)record->phys, record->virt,
				 record->len);
	trace_seq_lit(s, "0x0 0\n");
}

/* Any other record is left out, since the format has no line for it. */
static bool print_line(struct text_reader *reader)
{
	const void *record = reader->iter.ent;

	print_dropped(reader);
	switch (reader->iter.ent->type) {
	case RECORD_MMIO_RW:
		print_access(reader, record);
		break;
	case RECORD_MMIO_MAP:
		print_mapping(reader, record);
		break;
	case RECORD_PRINT:
	case RECORD_BPRINT:
	case RECORD_BPUTS:
		trace_seq_lit(&reader->iter.seq, "MARK ");
		print_time(reader);
		trace_output_message(reader);
		break;
	}
	return true;
}

static const struct text_style log_style = {
	.state_size = sizeof(struct log_state),
	.cpu_state_size = sizeof(u64),
	.preface = print_preface,
	.line = print_line,
	.loss = print_lost,
};

/* Trap accesses only once the ring buffer is recording, so that no MAP line is lost. */
static void mmio_switched(struct trace_array *tr, bool on)
{
	if (on)
		enable_mmiotrace();
}

static void mmio_stop(struct trace_array *tr)
{
	disable_mmiotrace();
}

static struct tracer mmio_tracer = {
	.name = "mmiotrace", .switched = mmio_switched, .stop = mmio_stop,
	.style = &log_style, .top_only = true,
};

static int __init mmio_tracer_init(void)
{
	return trace_register_tracer(&mmio_tracer);
}
core_initcall(mmio_tracer_init);
