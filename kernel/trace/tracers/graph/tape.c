// SPDX-License-Identifier: GPL-2.0
/*
 * The memory of funcgraph-whole. A tape begins in its task's notes, which is enough for most
 * calls, and goes on in chunks from a pool that all tasks and instances share.
 */
#include <linux/kprobes.h>
#include <linux/slab.h>

#include "tracers/graph/notes.h"

#define CHUNK_SIZE	SZ_4K
#define TAPE_CHUNKS	(SZ_1M / CHUNK_SIZE)
#define POOL_CHUNKS	(SZ_16M / CHUNK_SIZE)

static_assert(sizeof(struct graph_notes) + SZ_2K < GRAPH_NOTES_SIZE);

/* Whoever holds @lock has paused graph tracing, so no NMI of that CPU can want it. */
static struct {
	arch_spinlock_t lock;
	struct tape_chunk *unused;
	unsigned int chunks;	/* in use or not */
	unsigned int users;	/* under trace_mutex */
} pool = { .lock = __ARCH_SPIN_LOCK_UNLOCKED };

static __always_inline unsigned long lock_pool(void)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	pause_graph_tracing();
	arch_spin_lock(&pool.lock);
	return flags;
}

static __always_inline void unlock_pool(unsigned long flags)
{
	arch_spin_unlock(&pool.lock);
	unpause_graph_tracing();
	raw_local_irq_restore(flags);
}

static struct tape_chunk *take_chunk(void)
{
	unsigned long flags = lock_pool();
	struct tape_chunk *chunk = pool.unused;

	if (chunk)
		pool.unused = chunk->next;
	unlock_pool(flags);
	return chunk;
}
NOKPROBE_SYMBOL(take_chunk);

/* The chunks from @first to @last are linked. */
static void give_chunks(struct tape_chunk *first, struct tape_chunk *last)
{
	unsigned long flags = lock_pool();

	last->next = pool.unused;
	pool.unused = first;
	unlock_pool(flags);
}
NOKPROBE_SYMBOL(give_chunks);

static __always_inline void init_chunk(struct tape_chunk *chunk, const void *end)
{
	*chunk = (struct tape_chunk){ .size = end - (void *)chunk->data };
}

/* Returns the new last chunk, or NULL if the tape or the pool is at its limit. */
struct tape_chunk *trace_graph_tape_grow(struct graph_tape *tape)
{
	struct tape_chunk *chunk = tape->chunks < TAPE_CHUNKS ? take_chunk() : NULL;

	if (!chunk)
		return NULL;
	init_chunk(chunk, (void *)chunk + CHUNK_SIZE);
	tape->chunks++;
	tape->last->next = chunk;
	tape->last = chunk;
	return chunk;
}
NOKPROBE_SYMBOL(trace_graph_tape_grow);

/* Takes *@link off its task's list. */
static __always_inline void close_tape(struct graph_notes *notes, struct graph_tape **link)
{
	struct graph_tape *tape = *link;

	WRITE_ONCE(*link, tape->outer);
	if (tape->last != first_chunk(tape))
		give_chunks(first_chunk(tape)->next, tape->last);
	if (tape != &notes->own)
		give_chunks((void *)tape, (void *)tape);
}

/* Closes the tapes whose root is that frame of the shadow stack, or a deeper one. */
void trace_graph_tapes_close(struct graph_notes *notes, unsigned int from_frame)
{
	while (notes->tapes && notes->tapes->frame >= from_frame)
		close_tape(notes, &notes->tapes);
}
NOKPROBE_SYMBOL(trace_graph_tapes_close);

/* A tape of the same frame or a deeper one belongs to a root that has returned unreported. */
struct graph_tape *trace_graph_tape_open(struct graph_notes *notes, u16 owner, unsigned int frame)
{
	struct graph_tape *tape;

	trace_graph_tapes_close(notes, frame);
	tape = notes->tapes ? (void *)take_chunk() : &notes->own;
	if (!tape)
		return NULL;
	*tape = (struct graph_tape){ notes->tapes, owner, frame, .chunks = 1, .last = first_chunk(tape) };
	init_chunk(tape->last, notes->tapes ? (void *)tape + CHUNK_SIZE : (void *)notes + GRAPH_NOTES_SIZE);
	WRITE_ONCE(notes->tapes, tape);
	return tape;
}
NOKPROBE_SYMBOL(trace_graph_tape_open);

static void init_notes(void *notes)
{
	memset(notes, 0, sizeof(struct graph_notes));
}

static void close_all_tapes(void *notes)
{
	trace_graph_tapes_close(notes, 0);
}

static void close_forgotten_tapes(void *memory)
{
	struct graph_notes *notes = memory;

	for (struct graph_tape **link = &notes->tapes; *link;) {
		if (fgraph_is_forgotten((*link)->owner))
			close_tape(notes, link);
		else
			link = &(*link)->outer;
	}
}

struct fgraph_annex trace_graph_notes = {
	.slot = FGRAPH_NOTES, .name = "graph_notes", .size = GRAPH_NOTES_SIZE,
	.init = init_notes, .exit = close_all_tapes,
};

/* A task that has just ended may return chunks later. Those wait in the pool for the next user. */
static void empty_pool(void)
{
	struct tape_chunk *chunk;

	for (; (chunk = take_chunk()); pool.chunks--)
		kfree(chunk);
}

static int fill_pool(void)
{
	for (; pool.chunks < POOL_CHUNKS; pool.chunks++) {
		struct tape_chunk *chunk = kmalloc(CHUNK_SIZE, GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);

		if (!chunk)
			return -ENOMEM;
		give_chunks(chunk, chunk);
	}
	return 0;
}

int trace_graph_tapes_get(void)
{
	int err = fill_pool() ?: fgraph_annex_get(&trace_graph_notes);

	lockdep_assert_held(&trace_mutex);
	if (!err)
		pool.users++;
	else if (!pool.users)
		empty_pool();
	return err;
}

/* A forgotten root returns unreported, or never. Call this a grace period after it was forgotten. */
void trace_graph_tapes_reclaim(void)
{
	fgraph_annex_visit(&trace_graph_notes, close_forgotten_tapes);
}

void trace_graph_tapes_put(void)
{
	trace_graph_tapes_reclaim();
	if (!--pool.users)
		empty_pool();
	fgraph_annex_put(&trace_graph_notes);
}
