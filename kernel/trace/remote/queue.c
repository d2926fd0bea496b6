// SPDX-License-Identifier: GPL-2.0
/* Copying records out of a remote's reader page, and keeping them until they are consumed. */
#include <linux/slab.h>

#include "remote/remote.h"

#define PAGE_ROOM (PAGE_SIZE - sizeof(struct rb_page))

/* At least one record. The page's timestamp is the time at the start of its data. */
struct chunk {
	unsigned long lost;	/* records that are missing before these */
	unsigned int records;
	struct rb_page page;
};

static const struct trace_buffer_meta *meta_of(const struct remote_queue *queue)
{
	return (const void *)queue->desc->meta_va;
}

static bool remote_has_more(const struct remote_queue *queue)
{
	/* Pairs with the remote's release: the records that it has counted are committed. */
	return queue->desc && smp_load_acquire(&meta_of(queue)->entries) > queue->seen;
}

bool trace_remote_is_empty(const struct remote_queue *queue)
{
	return queue->first.chunk == queue->end && !remote_has_more(queue);
}

/* Returns the number of its records that have not been consumed or reported as lost. */
static unsigned long drop_chunk(struct remote_queue *queue)
{
	struct chunk *chunk __free(kfree) = xa_erase(&queue->chunks, queue->first.chunk);
	unsigned int consumed = queue->first.at.number;

	queue->bytes -= chunk->page.commit;
	queue->first = (struct remote_pos){ queue->first.chunk + 1 };
	return consumed ? chunk->records - consumed : chunk->records + chunk->lost;
}

/* Call when the remote's buffer has been reset or unloaded. */
void trace_remote_drop(struct remote_queue *queue)
{
	while (queue->first.chunk != queue->end)
		drop_chunk(queue);
	queue->copied = (struct rb_cursor){};
	queue->seen = 0;
	queue->lost = 0;
}

/* The queue holds as much as the remote's buffer, and overwrites as that does. */
static void trim_queue(struct remote_queue *queue)
{
	while (queue->bytes > queue->desc->nr_page_va * PAGE_ROOM) {
		unsigned long lost = drop_chunk(queue);

		((struct chunk *)xa_load(&queue->chunks, queue->first.chunk))->lost += lost;
	}
}

/* Returns 1 if the reader page had new records, and otherwise 0 or -ENOMEM. */
static int copy_reader_page(struct remote_queue *queue)
{
	u32 id = READ_ONCE(meta_of(queue)->reader.id) % queue->desc->nr_page_va;
	const struct rb_page *page = (const void *)queue->desc->page_va[id];
	/* Pairs with the remote's release: the records are filled in. */
	size_t end = min(smp_load_acquire(&page->commit) & RB_COMMIT_LENGTH, PAGE_ROOM);
	size_t start = queue->copied.offset;
	struct rb_cursor at = { .ts = start ? queue->copied.ts : page->ts };
	struct chunk *chunk;

	if (end <= start)
		return 0;
	chunk = kmalloc(sizeof(*chunk) + end - start, GFP_KERNEL);
	if (!chunk || xa_insert(&queue->chunks, queue->end, chunk, GFP_KERNEL)) {
		kfree(chunk);
		return -ENOMEM;
	}
	chunk->page.ts = at.ts;
	chunk->page.commit = end - start;
	memcpy(chunk->page.data, page->data + start, end - start);
	chunk->records = rb_skip(&chunk->page, end - start, &at);
	chunk->lost = queue->lost;

	queue->copied = (struct rb_cursor){ .ts = at.ts, .offset = end };
	queue->seen += chunk->records;
	queue->lost = 0;
	queue->bytes += end - start;
	queue->end++;
	trim_queue(queue);
	return 1;
}

/* Adds a chunk to the queue and returns 1, or returns 0 if the remote has nothing, or an errno. */
int trace_remote_pull(struct trace_remote *remote, int cpu)
{
	struct remote_queue *queue = &remote->queues[cpu];
	unsigned long lost;
	int result;

	lockdep_assert_held(&remote->lock);
	if (!remote_has_more(queue))
		return 0;
	/* If the record that was counted is not in the reader page, the writer has left that. */
	result = copy_reader_page(queue) ?: remote->callbacks->swap_reader_page(cpu, remote->driver);
	if (result)
		return result;
	lost = READ_ONCE(meta_of(queue)->reader.lost_events);
	queue->lost += lost;
	queue->seen += lost;
	queue->copied.offset = 0;
	return copy_reader_page(queue);
}

/* Pulls what the remote has now. A busy one cannot keep the caller for ever. */
int trace_remote_pull_all(struct trace_remote *remote, int cpu)
{
	const struct ring_buffer_desc *desc = remote->queues[cpu].desc;
	int result = 1;

	for (unsigned int i = 0; desc && i < desc->nr_page_va && result > 0; i++) {
		result = trace_remote_pull(remote, cpu);
		cond_resched();
	}
	return min(result, 0);
}

/* Gets the record at @pos, or the oldest one if that has been consumed. */
bool trace_remote_peek(struct remote_queue *queue, struct remote_pos *pos, struct rb_record *record)
{
	const struct remote_pos *first = &queue->first;
	const struct chunk *chunk;

	if (pos->chunk < first->chunk || (pos->chunk == first->chunk && pos->at.number < first->at.number))
		*pos = *first;
	chunk = xa_load(&queue->chunks, pos->chunk);
	if (!chunk)
		return false;
	if (!pos->at.offset)
		pos->at.ts = chunk->page.ts;
	record->lost = pos->at.number ? 0 : chunk->lost;
	return rb_seek(&chunk->page, chunk->page.commit, &pos->at, record);
}

/* Moves past the record that was peeked at. If @pos is @queue->first, that consumes it. */
void trace_remote_step(struct remote_queue *queue, struct remote_pos *pos,
		       const struct rb_record *record)
{
	const struct chunk *chunk = xa_load(&queue->chunks, pos->chunk);

	rb_step(&chunk->page, &pos->at, record);
	if (pos->at.number < chunk->records)
		return;
	if (pos == &queue->first)
		drop_chunk(queue);
	else
		*pos = (struct remote_pos){ pos->chunk + 1 };
}
