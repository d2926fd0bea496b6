/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remotes. The kernel reads a remote's pages only by copying their records into a queue for each
 * CPU, from which both "trace" and "trace_pipe" read. So the remote's writer can overtake no reader
 * in the middle of a page, and needs no more than the one callback that swaps a page.
 */
#ifndef _TRACE_REMOTE_REMOTE_H
#define _TRACE_REMOTE_REMOTE_H

#include <linux/trace_remote.h>
#include <linux/xarray.h>

#include "fs/fs.h"

/* A place in a queue: a chunk's number, and a place in that chunk. */
struct remote_pos {
	unsigned long chunk;
	struct rb_cursor at;
};

/**
 * struct remote_queue - one CPU's records that have left the remote and are not consumed
 * @desc: the shared pages, or NULL if the remote has none for this CPU now
 * @copied: how far the reader page has been copied
 * @seen: the records that have been copied or reported as lost
 * @lost: the records that are missing before the next chunk
 * @chunks: the copies, each of all or part of a page, by number
 * @first: the oldest record that is not consumed
 * @end: the number of the next chunk
 * @bytes: the size of the records in all chunks
 */
struct remote_queue {
	const struct ring_buffer_desc *desc;
	struct rb_cursor copied;
	u64 seen;
	unsigned long lost;

	struct xarray chunks;
	struct remote_pos first;
	unsigned long end;
	size_t bytes;
};

/* A remote. It is never freed. @lock protects all that changes, and nests inside trace_mutex. */
struct trace_remote {
	struct mutex lock;
	const struct trace_remote_callbacks *callbacks;
	void *driver;
	struct remote_event *events;
	size_t nr_events;

	struct trace_buffer_desc *buffers;	/* NULL unless they are loaded */
	unsigned long bytes;			/* for each CPU, at the next load */
	bool on;
	unsigned int readers;
	struct remote_queue queues[];
};

/* remote.c: under @remote->lock. */
int trace_remote_load(struct trace_remote *remote, struct refusal *why);
void trace_remote_unload_if_idle(struct trace_remote *remote);
int trace_remote_set_on(struct trace_remote *remote, bool on, struct refusal *why);
int trace_remote_clear(struct trace_remote *remote, int which, struct refusal *why);

/* queue.c: likewise. */
int trace_remote_pull(struct trace_remote *remote, int cpu);
int trace_remote_pull_all(struct trace_remote *remote, int cpu);
bool trace_remote_peek(struct remote_queue *queue, struct remote_pos *pos, struct rb_record *record);
void trace_remote_step(struct remote_queue *queue, struct remote_pos *pos,
		       const struct rb_record *record);
bool trace_remote_is_empty(const struct remote_queue *queue);
void trace_remote_drop(struct remote_queue *queue);

/* files.c */
int trace_remote_create_files(struct trace_remote *remote, const char *name);

/* read.c: the files that show records. The data of their nodes is the remote. */
extern const struct trace_file trace_remote_text_files[];

#endif /* _TRACE_REMOTE_REMOTE_H */
