// SPDX-License-Identifier: GPL-2.0
/*
 * The rings of all CPUs, read as one in the order of time, with a sub-buffer of
 * each in memory.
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

struct ring {
	int		cpu, fd;
	void		*subbuf;
	struct kbuffer	*parser;
	void		*record;	/* the next one; NULL if the ring was empty */
	u64		stamp;		/* of that record */
	u64		overwritten;	/* records, as the sub-buffers tell */
	bool		uncounted;	/* one had no room for the number */
};

static struct tracefs_instance *source;
static struct ring *rings;
static struct pollfd *waits;
static int ring_count;
static size_t subbuf_size;

static void open_ring(int cpu)
{
	char *file = text_of("per_cpu/cpu%d/trace_pipe_raw", cpu);
	int fd = tracefs_instance_file_open(source, file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0) {
		waits[ring_count] = (struct pollfd){ .fd = fd, .events = POLLIN };
		rings[ring_count++] = (struct ring){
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
	rings = need(calloc(cpus, sizeof(*rings)));
	waits = need(calloc(cpus, sizeof(*waits)));
	/* This runs before settings_restore(): an open file would keep the instance. */
	atexit(buffers_close);
	for (int cpu = 0; cpu < cpus; cpu++)
		open_ring(cpu);
}

/* Return: whether a ring has reached buffer_percent. A signal ends the wait. */
bool buffers_wait(int milliseconds)
{
	bool ready = false;

	if (poll(waits, ring_count, milliseconds) <= 0)
		return false;
	for (int i = 0; i < ring_count; i++) {
		ready |= waits[i].revents & POLLIN;
		/* A CPU that has never been online has no ring to wait for. */
		if (waits[i].revents & POLLERR)
			waits[i].fd = -1;
	}
	return ready;
}

static void refill(struct ring *ring)
{
	bool gap = false;

	while (!ring->record) {
		ssize_t got = read(ring->fd, ring->subbuf, subbuf_size);
		int missed;

		if (got < 0 && errno != EAGAIN && errno != ENODEV && errno != EINTR)
			die("cannot read the records of CPU %d: %m", ring->cpu);
		if (got <= 0)
			break;
		kbuffer_load_subbuffer(ring->parser, ring->subbuf);
		missed = kbuffer_missed_events(ring->parser);
		ring->overwritten += MAX(missed, 0);
		ring->uncounted |= missed < 0;
		gap |= missed != 0;
		ring->record = kbuffer_read_event(ring->parser, &ring->stamp);
	}
	if (gap)
		calls_gap(ring->cpu, ring->stamp);
}

/* Return: the ring with the oldest record up to *@limit, which falls to that of the runner-up. */
static struct ring *oldest_ring(u64 *limit)
{
	struct ring *oldest = NULL;

	for (struct ring *ring = rings; ring < rings + ring_count; ring++) {
		if (!ring->record || ring->stamp > *limit)
			continue;
		if (oldest)
			*limit = MAX(oldest->stamp, ring->stamp);
		if (!oldest || ring->stamp < oldest->stamp)
			oldest = ring;
	}
	return oldest;
}

/* Take the records up to the stamp @horizon, or until another signal asks us to stop. */
void buffers_drain(u64 horizon, const char *activity)
{
	int requests = stop_requests;
	struct ring *ring;
	u64 limit;

	symbols_update();
	for (ring = rings; ring < rings + ring_count; ring++)
		refill(ring);
	while (requests == stop_requests && (limit = horizon, ring = oldest_ring(&limit))) {
		do {
			records_take(ring->record, kbuffer_event_size(ring->parser), ring->cpu,
				     ring->stamp);
			ring->record = kbuffer_next_event(ring->parser, &ring->stamp);
		} while (ring->record && ring->stamp <= limit);
		if (!ring->record) {
			refill(ring);
			progress(activity);
		}
	}
}

/* Return: the figure after @label in a ring's statistics, times @scale. */
static u64 statistic(const struct ring *ring, const char *label, u64 scale)
{
	char *file = text_of("per_cpu/cpu%d/stats", ring->cpu);
	char *stats = setting_get(source, file), *line = strstr(stats, label);
	u64 figure = line ? strtod(line + strlen(label), NULL) * scale : 0;

	free(stats);
	free(file);
	return figure;
}

/* Return: a time by the rings' clock that has just passed. */
u64 buffers_now(void)
{
	return statistic(rings, "\nnow ts:", NSEC_PER_SEC);
}

/* The statistics run from when the ring was last emptied, so they are the second choice. */
void buffers_count_losses(void)
{
	for (const struct ring *ring = rings; ring < rings + ring_count; ring++) {
		counts.lost += ring->uncounted ? statistic(ring, "\noverrun:", 1) : ring->overwritten;
		counts.lost += statistic(ring, "\ncommit overrun:", 1);
		counts.lost += statistic(ring, "\ndropped events:", 1);
	}
}

void buffers_close(void)
{
	while (ring_count) {
		struct ring *ring = &rings[--ring_count];

		close(ring->fd);
		kbuffer_free(ring->parser);
		free(ring->subbuf);
	}
}
