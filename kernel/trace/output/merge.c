// SPDX-License-Identifier: GPL-2.0
/*
 * Merging the per-CPU buffers into one stream in time order. The CPUs that have a record form
 * a min-heap by timestamp, so the current record is always heap[0]->head.
 */
#include <linux/slab.h>

#include "output/internal.h"

static bool earlier(const struct text_cpu *a, const struct text_cpu *b)
{
	return a->head.ts < b->head.ts || (a->head.ts == b->head.ts && a->cpu < b->cpu);
}

static __always_inline void sift_down(struct text_reader *reader, unsigned int at)
{
	struct text_cpu **heap = reader->heap;

	for (unsigned int child; (child = 2 * at + 1) < reader->nr_ready; at = child) {
		if (child + 1 < reader->nr_ready && earlier(heap[child + 1], heap[child]))
			child++;
		if (!earlier(heap[child], heap[at]))
			break;
		swap(heap[child], heap[at]);
	}
}

static __always_inline void load_head(struct text_reader *reader, struct text_cpu *tcpu)
{
	tcpu->ready = tcpu->iter ? rb_iter_next(tcpu->iter, &tcpu->head) :
				   rb_peek(reader->rb, tcpu->cpu, &tcpu->head);
}

static __always_inline void next_record(struct text_reader *reader, struct text_cpu *tcpu)
{
	if (!tcpu->iter)
		rb_advance(reader->rb, tcpu->cpu);
	load_head(reader, tcpu);
}

static void fill_heap(struct text_reader *reader)
{
	reader->nr_ready = 0;
	for (unsigned int i = 0; i < reader->nr_cpus; i++) {
		struct text_cpu *tcpu = &reader->cpus[i];

		if (!tcpu->ready)
			load_head(reader, tcpu);
		while (tcpu->ready && tcpu->head.ts < reader->report.start)
			next_record(reader, tcpu);
		if (tcpu->ready)
			reader->heap[reader->nr_ready++] = tcpu;
	}
	for (unsigned int i = reader->nr_ready / 2; i--;)
		sift_down(reader, i);
}

/* A consuming reader has unlocked the buffer since its last batch, so reload every CPU. */
void trace_output_resume(struct text_reader *reader)
{
	if (!reader->consuming)
		return;
	for (unsigned int i = 0; i < reader->nr_cpus; i++)
		reader->cpus[i].ready = false;
	reader->horizon = reader->nr_cpus > 1 ? rb_now(reader->rb) : U64_MAX;
	fill_heap(reader);
}

/* Makes the earliest record the current one, and returns its CPU, or NULL if there is none. */
struct text_cpu *trace_output_current(struct text_reader *reader)
{
	struct text_cpu *tcpu;

	if (!reader->nr_ready)
		return NULL;

	/* A CPU that was empty when last checked may have an earlier record by now. */
	if (unlikely(reader->heap[0]->head.ts > reader->horizon)) {
		reader->horizon = max(rb_now(reader->rb), reader->heap[0]->head.ts);
		fill_heap(reader);
	}
	tcpu = reader->heap[0];
	reader->iter.ent = tcpu->head.data;
	reader->iter.ent_size = tcpu->head.size;
	reader->iter.ts = tcpu->head.ts;
	reader->iter.cpu = tcpu->cpu;
	return tcpu;
}

/* Moves past the current record. If it was its CPU's last, returns how many were lost after it. */
unsigned long trace_output_advance(struct text_reader *reader)
{
	struct text_cpu *tcpu = reader->heap[0];

	if (!reader->peeked)
		next_record(reader, tcpu);
	reader->peeked = false;
	if (!tcpu->ready)
		reader->heap[0] = reader->heap[--reader->nr_ready];
	sift_down(reader, 0);
	return !tcpu->ready && tcpu->iter ? tcpu->head.lost : 0;
}

const struct rb_record *trace_output_peek(struct text_reader *reader)
{
	struct text_cpu *tcpu = reader->heap[0];

	if (!reader->peeked) {
		if (reader->iter.ent_size > TEXT_PEEK_BYTES)
			return NULL;
		for (unsigned int i = 0; i < reader->iter.ent_size / sizeof(u32); i++)
			((u32 *)reader->current_copy)[i] = ((const u32 *)reader->iter.ent)[i];
		reader->iter.ent = (void *)reader->current_copy;
		reader->peeked = true;
		next_record(reader, tcpu);
	}
	/* After lost records, the next one is not the current record's successor. */
	return tcpu->ready && !tcpu->head.lost ? &tcpu->head : NULL;
}

void trace_output_skip(struct text_reader *reader)
{
	next_record(reader, reader->heap[0]);
}

size_t trace_output_state_size(const struct text_style *style)
{
	return style ? style->state_size + nr_cpu_ids * style->cpu_state_size : 0;
}

static size_t reader_size(size_t state_size)
{
	return sizeof(struct text_reader) + nr_cpu_ids * (sizeof(struct text_cpu) + sizeof(void *)) +
	       state_size;
}

struct text_reader *trace_output_alloc(size_t state_size)
{
	struct text_reader *reader = kvzalloc(reader_size(state_size), GFP_KERNEL);

	if (reader) {
		reader->cpus = (void *)(reader + 1);
		reader->heap = (void *)(reader->cpus + nr_cpu_ids);
		reader->state = reader->heap + nr_cpu_ids;
	}
	return reader;
}

void trace_output_attach(struct text_reader *reader, struct trace_array *tr, struct ring_buffer *rb,
			 int only)
{
	int cpu;

	reader->iter.tr = tr;
	reader->tracer = READ_ONCE(tr->tracer);
	reader->style = reader->tracer->style;
	if (reader->style && reader->style->applies && !reader->style->applies(tr))
		reader->style = NULL;
	reader->rb = rb;
	reader->origin = RB_THIS_BOOT;
	reader->only_cpu = only;
	reader->horizon = U64_MAX;
	reader->nr_cpus = 0;
	for_each_possible_cpu(cpu)
		if (only == RB_ALL_CPUS || only == cpu)
			reader->cpus[reader->nr_cpus++] = (struct text_cpu){ .cpu = cpu };
	trace_seq_init(&reader->iter.seq);
	trace_seq_init(&reader->iter.tmp_seq);
}

/* Estimates the memory that a reader takes. A latency report may cover all CPUs, whatever @cpu. */
size_t trace_output_size(struct trace_array *tr, int cpu, bool consuming)
{
	size_t size = kmalloc_size_roundup(reader_size(trace_output_state_size(tr->tracer->style)));
	bool all = cpu == RB_ALL_CPUS || tr->tracer->uses_snapshot;
	int each;

	for_each_possible_cpu(each)
		if (!consuming && (all || each == cpu) && rb_has_cpu(tr->rb, each))
			size += rb_subbuf_size(tr->rb);
	return size;
}

/* Call when all iterators are at their first record. */
static void start_iteration(struct text_reader *reader)
{
	for (unsigned int i = 0; i < reader->nr_cpus; i++) {
		reader->cpus[i].ready = false;
		reader->cpus[i].started = false;
	}
	memset(reader->state, 0, trace_output_state_size(reader->style));
	reader->index = 0;
	fill_heap(reader);
}

static void count_records(struct text_reader *reader)
{
	reader->entries = 0;
	reader->overrun = 0;
	reader->dropped = 0;
	for (unsigned int i = 0; i < reader->nr_cpus; i++) {
		const struct rb_stats *stats = rb_iter_stats(reader->cpus[i].iter);

		reader->entries += stats->entries;
		reader->overrun += stats->overrun;
		reader->dropped += stats->dropped + stats->commit_overrun;
	}
}

static struct text_reader *new_reader(struct trace_array *tr, struct ring_buffer *rb, int cpu)
{
	struct text_reader *reader = trace_output_alloc(trace_output_state_size(tr->tracer->style));

	lockdep_assert_held(&trace_mutex);
	if (reader) {
		trace_output_attach(reader, tr, rb, cpu);
		trace_output_cache_get();
	}
	return reader;
}

/* Opens a reader without records, for a file that shows only a notice. */
struct text_reader *trace_output_open_empty(struct trace_array *tr)
{
	struct text_reader *reader = new_reader(tr, tr->rb, RB_ALL_CPUS);

	if (reader)
		reader->nr_cpus = 0;
	return reader;
}

static atomic_t nr_open_iters;

/* Whether a non-consuming reader is open. It may still print records that have been cleared. */
bool trace_output_has_iters(void)
{
	return atomic_read(&nr_open_iters);
}

static struct text_reader *open_iterators(struct trace_array *tr, struct ring_buffer *rb, int cpu,
					  u64 since)
{
	struct text_reader *reader = new_reader(tr, rb, cpu);
	unsigned int possible;

	if (!reader)
		return NULL;
	/* A CPU that has never been online has no buffer. */
	possible = reader->nr_cpus;
	reader->nr_cpus = 0;
	for (unsigned int i = 0; i < possible; i++) {
		struct text_cpu *tcpu = &reader->cpus[reader->nr_cpus];

		tcpu->cpu = reader->cpus[i].cpu;
		if (!rb_has_cpu(rb, tcpu->cpu))
			continue;
		reader->nr_cpus++;
		tcpu->iter = rb_iter_open(rb, tcpu->cpu, since);
		if (!tcpu->iter) {
			trace_output_close(reader);
			return NULL;
		}
		atomic_inc(&nr_open_iters);
	}
	return reader;
}

/* A non-consuming reader sees the records that the buffer holds now. */
struct text_reader *trace_output_open(struct trace_array *tr, struct ring_buffer *rb, int cpu,
				      bool consuming)
{
	struct text_reader *reader;

	reader = consuming ? new_reader(tr, rb, cpu) : open_iterators(tr, rb, cpu, 0);
	if (!reader)
		return NULL;
	reader->consuming = consuming;
	if (!consuming) {
		count_records(reader);
		start_iteration(reader);
	}
	return reader;
}

static struct text_reader *try_open_report(struct trace_array *tr)
{
	struct latency_report report;
	struct text_reader *reader;
	u64 after;

	scoped_guard(report)
		report = tr->report;
	reader = open_iterators(tr, tr->snapshot, report.all_cpus ? RB_ALL_CPUS : report.cpu,
				report.start ?: U64_MAX);
	if (!reader)
		return NULL;
	scoped_guard(report)
		after = tr->report.start;
	reader->report = report;
	if (after == report.start)
		return reader;
	trace_output_close(reader);
	return ERR_PTR(-EAGAIN);
}

static bool report_is_incomplete(struct text_reader *reader)
{
	for (unsigned int i = 0; i < reader->nr_cpus; i++) {
		const struct rb_stats *stats = rb_iter_stats(reader->cpus[i].iter);

		if (stats->overrun && stats->oldest_ts > reader->report.start)
			return true;
	}
	return reader->report.records_lost;
}

/* Opens the worst case that the latency tracer has seen: the last records of the snapshot. */
struct text_reader *trace_output_open_report(struct trace_array *tr)
{
	struct text_reader *reader;

	/*
	 * A new report can arrive while this one is being opened. Pausing is the last resort,
	 * since a critical section that ends during the pause is missed.
	 */
	reader = try_open_report(tr);
	if (IS_ERR(reader))
		reader = try_open_report(tr);
	if (IS_ERR(reader)) {
		rb_pause(tr->rb, RB_ALL_CPUS);
		while (IS_ERR(reader))
			reader = try_open_report(tr);
		rb_resume(tr->rb, RB_ALL_CPUS);
	}
	if (!reader)
		return NULL;

	if (!reader->report.start)
		reader->report.start = U64_MAX;
	/* Overwritten records matter only if they belonged to this critical section. */
	count_records(reader);
	reader->overrun = 0;
	reader->incomplete = report_is_incomplete(reader);
	reader->entries = !!reader->report.first_call.ip;
	start_iteration(reader);
	for (; trace_output_current(reader); trace_output_advance(reader))
		reader->entries++;
	trace_output_rewind(reader);
	return reader;
}

void trace_output_rewind(struct text_reader *reader)
{
	for (unsigned int i = 0; i < reader->nr_cpus; i++)
		rb_iter_rewind(reader->cpus[i].iter);
	start_iteration(reader);
}

void trace_output_close(struct text_reader *reader)
{
	for (unsigned int i = 0; i < reader->nr_cpus; i++) {
		if (!reader->cpus[i].iter)
			continue;
		rb_iter_close(reader->cpus[i].iter);
		atomic_dec(&nr_open_iters);
	}
	trace_output_free_protos(reader->prototypes);
	trace_output_cache_put();
	kvfree(reader);
}
