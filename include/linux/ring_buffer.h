/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring buffer interface for modules. api.c and api_read.c in kernel/trace/ring_buffer/
 * implement and document it. The tracer itself uses ring_buffer.h in that directory.
 */
#ifndef _LINUX_RING_BUFFER_H
#define _LINUX_RING_BUFFER_H

#include <linux/mm.h>
#include <linux/poll.h>
#include <linux/seq_file.h>
#include <uapi/linux/trace_mmap.h>

struct buffer_data_read_page;
struct ring_buffer_iter;
struct trace_buffer;

#define RING_BUFFER_ALL_CPUS	(-1)

/* The word that starts a record. events/header_event describes it to user space. */
struct ring_buffer_event {
	u32 type_len:5;
	u32 time_delta:27;
	u32 array[];
};

enum ring_buffer_type {
	RINGBUF_TYPE_DATA_TYPE_LEN_MAX	= 28,
	RINGBUF_TYPE_PADDING		= 29,
	RINGBUF_TYPE_TIME_EXTEND	= 30,
	RINGBUF_TYPE_TIME_STAMP		= 31,
};

enum ring_buffer_flags {
	RB_FL_OVERWRITE = 1,
};

/* Allocation, sizes and modes. A buffer's size is in bytes per CPU. */
struct trace_buffer *__ring_buffer_alloc(unsigned long bytes, unsigned int flags,
					 struct lock_class_key *unused);
#define ring_buffer_alloc(bytes, flags)	__ring_buffer_alloc(bytes, flags, NULL)
void ring_buffer_free(struct trace_buffer *buf);
int ring_buffer_resize(struct trace_buffer *buf, unsigned long bytes, int cpu);
unsigned long ring_buffer_size(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_max_event_size(struct trace_buffer *buf);
int ring_buffer_subbuf_size_get(struct trace_buffer *buf);
int ring_buffer_subbuf_order_get(struct trace_buffer *buf);
int ring_buffer_subbuf_order_set(struct trace_buffer *buf, int order);
void ring_buffer_change_overwrite(struct trace_buffer *buf, int overwrite);
void ring_buffer_reset(struct trace_buffer *buf);
void ring_buffer_reset_cpu(struct trace_buffer *buf, int cpu);
int ring_buffer_swap_cpu(struct trace_buffer *a, struct trace_buffer *b, int cpu);

/* Writing, from any context. */
int ring_buffer_write(struct trace_buffer *buf, unsigned long size, void *data);
struct ring_buffer_event *ring_buffer_lock_reserve(struct trace_buffer *buf, unsigned long size);
int ring_buffer_unlock_commit(struct trace_buffer *buf);
void ring_buffer_discard_commit(struct trace_buffer *buf, struct ring_buffer_event *record);

/* Stopping recording: off and on set a flag, while disable and enable nest. */
void ring_buffer_record_off(struct trace_buffer *buf);
void ring_buffer_record_on(struct trace_buffer *buf);
void ring_buffer_record_disable(struct trace_buffer *buf);
void ring_buffer_record_enable(struct trace_buffer *buf);
void ring_buffer_record_disable_cpu(struct trace_buffer *buf, int cpu);
void ring_buffer_record_enable_cpu(struct trace_buffer *buf, int cpu);

/* The contents of a record, and timestamps. */
void *ring_buffer_event_data(struct ring_buffer_event *record);
unsigned int ring_buffer_event_length(struct ring_buffer_event *record);
u64 ring_buffer_time_stamp(struct trace_buffer *buf);
void ring_buffer_normalize_time_stamp(struct trace_buffer *buf, int cpu, u64 *ts);

/* Consuming a record or a sub-buffer at a time. */
struct ring_buffer_event *ring_buffer_peek(struct trace_buffer *buf, int cpu, u64 *ts,
					   unsigned long *lost);
struct ring_buffer_event *ring_buffer_consume(struct trace_buffer *buf, int cpu, u64 *ts,
					      unsigned long *lost);
int ring_buffer_alloc_read_page(struct trace_buffer *buf, int cpu,
				struct buffer_data_read_page **page);
int ring_buffer_read_page(struct trace_buffer *buf, struct buffer_data_read_page *page,
			  size_t room, int cpu, int full);
void *ring_buffer_read_page_data(struct buffer_data_read_page *page);
unsigned int ring_buffer_read_page_size(struct buffer_data_read_page *page);
void ring_buffer_free_read_page(struct trace_buffer *buf, int cpu,
				struct buffer_data_read_page *page);

/* Reading without consuming. */
struct ring_buffer_iter *ring_buffer_read_start(struct trace_buffer *buf, int cpu, gfp_t gfp);
struct ring_buffer_event *ring_buffer_iter_peek(struct ring_buffer_iter *iter, u64 *ts);
void ring_buffer_iter_advance(struct ring_buffer_iter *iter);
int ring_buffer_iter_empty(struct ring_buffer_iter *iter);
bool ring_buffer_iter_dropped(struct ring_buffer_iter *iter);
void ring_buffer_iter_reset(struct ring_buffer_iter *iter);
void ring_buffer_read_finish(struct ring_buffer_iter *iter);

/* The statistics of per_cpu/cpuN/stats, and their sums over all CPUs. */
bool ring_buffer_empty_cpu(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_entries_cpu(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_overrun_cpu(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_commit_overrun_cpu(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_bytes_cpu(struct trace_buffer *buf, int cpu);
u64 ring_buffer_oldest_event_ts(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_dropped_events_cpu(struct trace_buffer *buf, int cpu);
unsigned long ring_buffer_read_events_cpu(struct trace_buffer *buf, int cpu);
bool ring_buffer_empty(struct trace_buffer *buf);
unsigned long ring_buffer_entries(struct trace_buffer *buf);
unsigned long ring_buffer_overruns(struct trace_buffer *buf);

/*
 * The pages that the kernel shares with a remote, which writes records to them; see
 * <linux/trace_remote.h>. arm64's KVM embeds a struct trace_buffer_desc in every build.
 */
struct ring_buffer_desc {
	int cpu;
	unsigned int nr_page_va;
	unsigned long meta_va;		/* a struct trace_buffer_meta */
	unsigned long page_va[] __counted_by(nr_page_va);	/* the sub-buffers, by id */
};

struct trace_buffer_desc {
	int nr_cpus;
	size_t struct_len;
	unsigned long buffers[];	/* @nr_cpus of struct ring_buffer_desc, back to back */
};

/* The sub-buffers of each CPU, with the reader's. KVM counts on one page for each PAGE_SIZE. */
static inline size_t ring_buffer_desc_pages(size_t bytes)
{
	return 1 + max_t(size_t, 2, bytes / PAGE_SIZE + !PAGE_ALIGNED(bytes));
}

/* The size of the description of @cpus buffers of @bytes each. It saturates at SIZE_MAX. */
static inline size_t trace_buffer_desc_size(size_t bytes, unsigned int cpus)
{
	size_t each = struct_size_t(struct ring_buffer_desc, page_va, ring_buffer_desc_pages(bytes));

	return size_add(sizeof(struct trace_buffer_desc), size_mul(each, cpus));
}

#define for_each_ring_buffer_desc(each, index, desc)					\
	for ((index) = 0, (each) = (void *)(desc)->buffers; (index) < (desc)->nr_cpus;	\
	     (index)++, (each) = (void *)(each) + struct_size(each, page_va, (each)->nr_page_va))

#endif /* _LINUX_RING_BUFFER_H */
