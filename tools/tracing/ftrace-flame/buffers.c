// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the per-CPU buffers and merges their records by timestamp. One sub-buffer
 * of each is kept in memory.
 *
 * A task that migrates must be seen in order while it is still being recorded.
 * So a drain goes only as far as a horizon, a time that had passed before it
 * looked at any CPU: whatever the task wrote earlier is there to be found.
 * tracefs_iterate_raw_events() has no such limit.
 */
#include <errno.h>
#include <kbuffer.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel.h"

struct cpu_buffer {
	int		cpu, fd;
	void		*subbuf;
	struct kbuffer	*parser;
	void		*record;	/* the next one; NULL if the buffer was empty */
	u64		ts;		/* of that record */
	u64		overwritten;	/* records, as the sub-buffers report them */
	bool		uncounted;	/* a sub-buffer had no room for the count */
};

static struct tracefs_instance *source;
static struct cpu_buffer *buffers;
static struct pollfd *waits;
static int nr_buffers;
static size_t subbuf_size;

static void open_buffer(int cpu)
{
	char *file = text_of("per_cpu/cpu%d/trace_pipe_raw", cpu);
	int fd = tracefs_instance_file_open(source, file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0) {
		waits[nr_buffers] = (struct pollfd){ .fd = fd, .events = POLLIN };
		buffers[nr_buffers++] = (struct cpu_buffer){
			.cpu = cpu, .fd = fd, .subbuf = need(malloc(subbuf_size)),
			.parser = records_kbuffer(),
		};
	} else if (errno != ENOENT && errno != ENODEV) {
		die("cannot open %s: %m", file);
	}
	free(file);
}

void buffers_open(struct tracefs_instance *instance)
{
	int cpus = sysconf(_SC_NPROCESSORS_CONF);
	long long kb;

	source = instance;
	subbuf_size = getpagesize();
	if (!tracefs_instance_file_read_number(instance, "buffer_subbuf_size_kb", &kb))
		subbuf_size = kb * 1024;
	buffers = need(calloc(cpus, sizeof(*buffers)));
	waits = need(calloc(cpus, sizeof(*waits)));
	/* This runs before settings_restore(): an open file would keep the instance. */
	atexit(buffers_close);
	for (int cpu = 0; cpu < cpus; cpu++)
		open_buffer(cpu);
}

/* Return: whether a per-CPU buffer has reached buffer_percent. A signal ends the wait. */
bool buffers_wait(int milliseconds)
{
	bool ready = false;

	if (poll(waits, nr_buffers, milliseconds) <= 0)
		return false;
	for (int i = 0; i < nr_buffers; i++) {
		ready |= waits[i].revents & POLLIN;
		/* A CPU that has never been online has no buffer to wait for. */
		if (waits[i].revents & POLLERR)
			waits[i].fd = -1;
	}
	return ready;
}

static void refill(struct cpu_buffer *buf)
{
	bool gap = false;

	while (!buf->record) {
		ssize_t got = read(buf->fd, buf->subbuf, subbuf_size);
		int missed;

		if (got < 0 && errno != EAGAIN && errno != ENODEV && errno != EINTR)
			die("cannot read the records of CPU %d: %m", buf->cpu);
		if (got <= 0)
			break;
		kbuffer_load_subbuffer(buf->parser, buf->subbuf);
		missed = kbuffer_missed_events(buf->parser);
		buf->overwritten += MAX(missed, 0);
		buf->uncounted |= missed < 0;
		gap |= missed != 0;
		buf->record = kbuffer_read_event(buf->parser, &buf->ts);
	}
	if (gap)
		calls_gap(buf->cpu, buf->ts);
}

/* Return: the buffer with the oldest record up to *@limit. Lowers that to the second oldest. */
static struct cpu_buffer *oldest_buffer(u64 *limit)
{
	struct cpu_buffer *oldest = NULL;

	for (struct cpu_buffer *buf = buffers; buf < buffers + nr_buffers; buf++) {
		if (!buf->record || buf->ts > *limit)
			continue;
		if (oldest)
			*limit = MAX(oldest->ts, buf->ts);
		if (!oldest || buf->ts < oldest->ts)
			oldest = buf;
	}
	return oldest;
}

/* Take the records up to the timestamp @horizon, or until another signal asks us to stop. */
void buffers_drain(u64 horizon, const char *activity)
{
	int requests = stop_requests;
	struct cpu_buffer *buf;
	u64 limit;

	symbols_update();
	for (buf = buffers; buf < buffers + nr_buffers; buf++)
		refill(buf);
	while (requests == stop_requests && (limit = horizon, buf = oldest_buffer(&limit))) {
		do {
			route_record(buf->record, kbuffer_event_size(buf->parser), buf->cpu,
				     buf->ts);
			buf->record = kbuffer_next_event(buf->parser, &buf->ts);
		} while (buf->record && buf->ts <= limit);
		if (!buf->record) {
			refill(buf);
			progress(activity);
		}
	}
}

/* Return: the figure after @label in a per-CPU buffer's statistics, times @scale. */
static u64 statistic(const struct cpu_buffer *buf, const char *label, u64 scale)
{
	char *file = text_of("per_cpu/cpu%d/stats", buf->cpu);
	char *stats = setting_get(source, file), *line = strstr(stats, label);
	u64 figure = line ? strtod(line + strlen(label), NULL) * scale : 0;

	free(stats);
	free(file);
	return figure;
}

/* Return: a timestamp of the trace clock that has just passed. */
u64 buffers_now(void)
{
	return statistic(buffers, "\nnow ts:", NSEC_PER_SEC);
}

/* The statistics count from when the buffer was last cleared, so they are only a fallback. */
void buffers_count_losses(void)
{
	for (const struct cpu_buffer *buf = buffers; buf < buffers + nr_buffers; buf++) {
		counts.lost += buf->uncounted ? statistic(buf, "\noverrun:", 1) : buf->overwritten;
		counts.lost += statistic(buf, "\ncommit overrun:", 1);
		counts.lost += statistic(buf, "\ndropped events:", 1);
	}
}

void buffers_close(void)
{
	while (nr_buffers) {
		struct cpu_buffer *buf = &buffers[--nr_buffers];

		close(buf->fd);
		kbuffer_free(buf->parser);
		free(buf->subbuf);
	}
}
