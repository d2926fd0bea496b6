// SPDX-License-Identifier: GPL-2.0
/*
 * storm-reader HOW MILLISECONDS SEED [calls] [markers] [while=FILE]
 *
 * Starts modules/storm.c, reads against it, stops it and balances the books of
 * each CPU: written = read + overrun + dropped + commit overrun. Every note must
 * be whole and in order, and every overrun announced at its place. It goes on
 * past MILLISECONDS until it has read from each context, at each depth of
 * nesting, and the ring buffer has lost records.
 *
 * HOW      trace, trace_pipe, or for trace_pipe_raw: read, splice or mmap
 * calls    each note comes with a record of the function tracer
 * markers  the reader writes notes too, as markers; CPUs must stay online
 * while    it also goes on while FILE exists, at leisure, and needs no loss
 *
 * Runs in the directory of an instance that is empty and records only those. Prints
 * the five sums, the notes read from NMIs, and those read at depth 1 to 4.
 */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <traceevent/kbuffer.h>

#include "mapped-ring.h"
#include "text-files.h"

#define STORM		"/sys/module/storm/parameters/"
#define MAX_CPUS	64
#define PATIENCE_MS	120000
#define MARKER_TEXT	16	/* its offset in the record */

#define CHECK(truth, fmt...) do { if (!(truth)) errx(1, fmt); } while (0)

typedef unsigned long long u64;

enum { TASK, SOFTIRQ, HARDIRQ, NMI, MARKER, SOURCES, DEPTHS = MARKER };
enum { FLAG_HARDIRQ = 0x08, FLAG_SOFTIRQ = 0x10, FLAG_NMI = 0x40 };

struct note {
	uint16_t type;
	uint8_t flags, preempt_count;
	int32_t pid;
	uint32_t number, sum;
	uint8_t source, depth;
	uint16_t key, body_at, body_size;
};

/* What was read of one CPU. */
struct tally {
	u64 records, stamp, announced, skipped;
	u64 unannounced;	/* the most by which skipped was ever ahead of announced */
	u64 next[SOURCES], from[SOURCES], at_depth[DEPTHS];
};

static struct cpu {
	int id, fd;
	u64 written[SOURCES];
	struct tally tally;
	const struct meta *meta;
	uint32_t subbuf, offset;
} cpus[MAX_CPUS];

#define for_each_cpu(cpu) for (struct cpu *cpu = cpus; cpu < cpus + nr_cpus; cpu++)

static int nr_cpus, contexts, depths, subbuf_size, note_type, marker_type, call_type, conduit[2];
static bool calls, markers, lost, stopped;
static const char *sign;
static struct kbuffer *kbuf;
static char buffer[512 << 10];

static u64 milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static u64 number_after(const char *key, const char *text)
{
	const char *at = strstr(text, key);

	CHECK(at, "no '%s' in: %.200s", key, text);
	return strtoull(at + strlen(key), NULL, 10);
}

static u64 number_in(const char *path, const char *key)
{
	CHECK(!access(path, R_OK), "there is no %s", path);
	return number_after(key, get(path, buffer));
}

static char *path_of(struct cpu *cpu, const char *file)
{
	static char path[64];

	sprintf(path, "per_cpu/cpu%d/%s", cpu->id, file);
	return path;
}

static int must_open(const char *path, int how)
{
	int fd = open(path, how | O_NONBLOCK);

	CHECK(fd >= 0, "%s: %m", path);
	return fd;
}

static uint32_t checksum(struct cpu *cpu, int source, uint32_t number, const char *body)
{
	uint32_t sum = number << 10 ^ cpu->id << 3 ^ source;

	while (*body && *body != '\n')
		sum = sum * 31 + *body++;
	return sum;
}

static void saw_record(struct cpu *cpu, u64 stamp)
{
	CHECK(stamp >= cpu->tally.stamp, "CPU %d: time went back from %llu to %llu", cpu->id,
	      cpu->tally.stamp, stamp);
	cpu->tally.stamp = stamp;
	cpu->tally.records++;
}

static void saw_note(struct cpu *cpu, const struct note *note, const char *body)
{
	int source = note->source, context = note->flags & FLAG_NMI ? NMI :
					     note->flags & FLAG_HARDIRQ ? HARDIRQ :
					     note->flags & FLAG_SOFTIRQ ? SOFTIRQ : TASK;
	struct tally *tally = &cpu->tally;

	CHECK(source < SOURCES && note->depth && note->depth <= source % MARKER + 1 &&
	      note->sum == checksum(cpu, source, note->number, body),
	      "CPU %d: note %u of context %d is torn", cpu->id, note->number, source);
	CHECK(context == source % MARKER, "CPU %d: a note of context %d has the flags %#x", cpu->id,
	      source, note->flags);
	CHECK(note->number >= tally->next[source], "CPU %d: note %u of context %d came after %llu",
	      cpu->id, note->number, source, tally->next[source] - 1);

	tally->skipped += note->number - tally->next[source];
	if (tally->skipped > tally->announced + tally->unannounced)
		tally->unannounced = tally->skipped - tally->announced;
	tally->next[source] = note->number + 1;
	tally->from[source]++;
	tally->at_depth[note->depth - 1]++;
}

static void saw_note_text(struct cpu *cpu, int flags, const char *text)
{
	const char *body = strstr(text, " body=");

	CHECK(body, "CPU %d: this is no note: %.200s", cpu->id, text);
	saw_note(cpu, &(struct note){
		.flags = flags,
		.source = number_after("context=", text),
		.depth = number_after("depth=", text),
		.number = number_after("number=", text),
		.sum = number_after("sum=", text),
	}, body + strlen(" body="));
}

/* TASK-PID [CPU] FLAGS TIMESTAMP: TEXT, where TIMESTAMP may have a fraction. */
static void parse_line(char *line)
{
	char *at = strchr(line, '['), context;
	unsigned int id;
	u64 stamp;

	if (*line == '#')
		return;
	if (!strncmp(line, "CPU:", 4)) {
		cpus[number_after("CPU:", line) % nr_cpus].tally.announced += number_after("LOST", line);
		return;
	}
	CHECK(at, "an odd line: %.200s", line);
	id = strtoul(at + 1, &at, 10);
	CHECK(id < nr_cpus && strlen(at) > 8, "an odd line: %.200s", line);
	context = at[4];
	stamp = strtoull(at + 7, &at, 10);
	if (*at == '.')
		stamp = stamp * 1000000 + strtoull(at + 1, &at, 10);
	saw_record(&cpus[id], stamp);
	if (!calls || strncmp(at, ": storm_write <-", 16))
		saw_note_text(&cpus[id], strchr("zZ", context) ? FLAG_NMI :
					 strchr("hH", context) ? FLAG_HARDIRQ :
					 context == 's' ? FLAG_SOFTIRQ : 0, at);
}

/* The records of a sub-buffer that begin from @from up to @to. */
static void parse_subbuf(struct cpu *cpu, void *subbuf, int from, int to)
{
	u64 stamp;

	kbuffer_load_subbuffer(kbuf, subbuf);
	if (!cpu->meta) {
		CHECK(kbuffer_missed_events(kbuf) >= 0, "CPU %d: a loss without its count", cpu->id);
		cpu->tally.announced += kbuffer_missed_events(kbuf);
	}
	for (struct note *note = kbuffer_read_event(kbuf, &stamp);
	     note && kbuffer_curr_index(kbuf) < to; note = kbuffer_next_event(kbuf, &stamp)) {
		if (kbuffer_curr_index(kbuf) < from)
			continue;
		saw_record(cpu, stamp);
		if (note->type == note_type)
			saw_note(cpu, note, (char *)note + note->body_at);
		else if (note->type == marker_type)
			saw_note_text(cpu, note->flags, (char *)note + MARKER_TEXT);
		else
			CHECK(calls && note->type == call_type, "a record of type %d", note->type);
	}
}

static bool brought(ssize_t got, const char *call)
{
	CHECK(got >= 0 || errno == EAGAIN, "%s: %m", call);
	return got > 0;
}

static bool read_lines(int fd)
{
	static char text[1 << 16];
	static int held;
	ssize_t got = read(fd, text + held, 1 + rand() % (sizeof(text) / 2));
	char *line = text, *end;

	if (!brought(got, "read")) {
		CHECK(!held, "the text ends in the middle of a line");
		return false;
	}
	text[held + got] = '\0';
	for (; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		parse_line(line);
	}
	held = strlen(line);
	memmove(text, line, held);
	return true;
}

/* Each way takes some of a CPU's records, and returns whether there may be more. */

static bool by_trace(struct cpu *cpu)
{
	int fd = must_open(path_of(cpu, "trace"), O_RDONLY);

	cpu->tally = (struct tally){ };
	while (read_lines(fd))
		;
	close(fd);
	return false;
}

static bool by_trace_pipe(struct cpu *unused)
{
	return read_lines(cpus->fd);
}

static bool read_subbuf(struct cpu *cpu, int fd)
{
	ssize_t got = read(fd, buffer, subbuf_size);

	if (!brought(got, "read"))
		return false;
	CHECK(got == subbuf_size, "read %zd bytes of a sub-buffer", got);
	parse_subbuf(cpu, buffer, 0, subbuf_size);
	return true;
}

static bool by_read(struct cpu *cpu)
{
	return read_subbuf(cpu, cpu->fd);
}

static bool by_splice(struct cpu *cpu)
{
	if (!brought(splice(cpu->fd, NULL, conduit[1], NULL, 3 * subbuf_size, SPLICE_F_NONBLOCK),
		     "splice"))
		return stopped && by_read(cpu);	/* it leaves the commit page */
	while (read_subbuf(cpu, conduit[0]))
		;
	return true;
}

static bool by_mmap(struct cpu *cpu)
{
	const struct meta *meta = cpu->meta;
	bool turned;
	int from;

	CHECK(!ioctl(cpu->fd, GET_READER) && meta->id < meta->nr_subbufs, "GET_READER: %m");
	turned = meta->id != cpu->subbuf;
	from = turned ? 0 : cpu->offset;
	cpu->subbuf = meta->id;
	cpu->offset = meta->read;
	cpu->tally.announced += meta->lost;
	parse_subbuf(cpu, (char *)meta + (1 + cpu->subbuf) * subbuf_size, from, cpu->offset);
	return turned || from != cpu->offset;
}

static const struct {
	const char *name;
	bool (*take)(struct cpu *cpu);
} ways[] = {
	{ "trace", by_trace }, { "trace_pipe", by_trace_pipe }, { "read", by_read },
	{ "splice", by_splice }, { "mmap", by_mmap }, { }
}, *way = ways;

static void map(struct cpu *cpu)
{
	struct meta *meta = mmap(NULL, subbuf_size, PROT_READ, MAP_SHARED, cpu->fd, 0);

	CHECK(meta != MAP_FAILED, "mmap: %m");
	cpu->meta = mmap(NULL, (1 + meta->nr_subbufs) * subbuf_size, PROT_READ, MAP_SHARED, cpu->fd, 0);
	CHECK(cpu->meta != MAP_FAILED, "mmap: %m");
	cpu->subbuf = meta->id;
}

/* Also finds out how many CPUs there are. */
static void ask_the_storm(void)
{
	char *at = get(STORM "written", buffer);

	for (nr_cpus = 0; at[0] && at[1]; nr_cpus++) {
		CHECK(nr_cpus < MAX_CPUS, "more than %d CPUs", MAX_CPUS);
		cpus[nr_cpus].id = nr_cpus;
		for (int context = TASK; context <= NMI; context++)
			cpus[nr_cpus].written[context] = strtoull(at, &at, 10);
	}
}

static void set_up(void)
{
	contexts = number_in(STORM "contexts", "");
	depths = number_in(STORM "depths", "");
	subbuf_size = number_in("buffer_subbuf_size_kb", "") << 10;
	note_type = number_in("events/storm/note/format", "ID:");
	marker_type = number_in("events/ftrace/print/format", "ID:");
	call_type = number_in("events/ftrace/function/format", "ID:");
	kbuf = kbuffer_alloc(KBUFFER_LSIZE_8, KBUFFER_ENDIAN_SAME_AS_HOST);
	CHECK(kbuf && !pipe2(conduit, O_NONBLOCK), "setting up: %m");
	ask_the_storm();

	if (way->take == by_trace_pipe) {
		cpus->fd = must_open("trace_pipe", O_RDONLY);
		return;
	}
	for_each_cpu(cpu) {
		cpu->fd = must_open(path_of(cpu, "trace_pipe_raw"), O_RDONLY);
		if (way->take == by_mmap)
			map(cpu);
	}
}

/* A CPU that is offline is passed over. */
static void move_to(struct cpu *cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu->id, &set);
	CHECK(!sched_setaffinity(0, sizeof(set), &set) || !markers, "moving to CPU %d: %m", cpu->id);
}

/* One that a full ring buffer refuses counts as written too. */
static void mark(struct cpu *cpu)
{
	const char *body = &"breakingintoamarker"[rand() % 20];
	uint32_t number = cpu->written[MARKER]++;
	char text[128];
	int error;

	sprintf(text, "context=%d depth=1 number=%u sum=%u body=%s\n", MARKER, number,
		checksum(cpu, MARKER, number, body), body);
	error = put("trace_marker", text, 0);
	CHECK(!error || error == EBADF, "trace_marker: %s", strerror(error));
}

/* What this run has yet to see, or NULL. */
static const char *wanting(void)
{
	static bool from[DEPTHS], at_depth[DEPTHS];

	for_each_cpu(cpu) {
		lost |= cpu->tally.skipped;
		for (int i = 0; i < contexts; i++) {
			from[i] |= cpu->tally.from[i];
			at_depth[i] |= cpu->tally.at_depth[i];
		}
	}
	return memchr(from, 0, contexts) ? "a note from each context" :
	       memchr(at_depth, 0, depths) ? "a note at each depth of nesting" :
	       lost || sign ? NULL : "a loss";
}

/* From the writer's own CPU and from afar, now keeping up and now falling behind. */
static void read_against_writers(unsigned int duration)
{
	u64 end = milliseconds() + duration;
	unsigned int longest_nap = 20000;

	for (;;) {
		struct cpu *here = &cpus[rand() % nr_cpus];
		bool lazy = sign && !access(sign, F_OK);
		u64 began = milliseconds();

		if (lazy && end < began)
			end = began;
		if (!wanting() && began > end)
			return;
		CHECK(began < end + PATIENCE_MS, "never saw %s", wanting());
		move_to(here);
		for (int i = way->take == by_trace ? 1 : rand() % 100; i > 0; i--) {
			way->take(&cpus[rand() % nr_cpus]);
			if (markers)
				mark(here);
		}
		if (lazy)
			usleep(1000 * (10 + 3 * (milliseconds() - began)));
		if (rand() % 4)
			continue;
		usleep(rand() % longest_nap);
		if (!lost && longest_nap < 2000000)
			longest_nap *= 2;
	}
}

enum { WRITTEN, READ, OVERRUN, DROPPED, COMMIT_OVERRUN, SUMS };

static void balance(struct cpu *cpu, u64 sums[SUMS])
{
	struct tally *tally = &cpu->tally;
	u64 left, refused;

	while (way->take(cpu))
		;
	left = way->take == by_trace ? tally->records : 0;
	get(path_of(cpu, "stats"), buffer);
	sums[OVERRUN] = number_after("\noverrun:", buffer);
	sums[DROPPED] = number_after("dropped events:", buffer);
	sums[COMMIT_OVERRUN] = number_after("commit overrun:", buffer);
	refused = sums[DROPPED] + sums[COMMIT_OVERRUN];
	sums[READ] = tally->records;
	for (int source = 0; source < SOURCES; source++) {
		CHECK(tally->next[source] <= cpu->written[source], "a note that nobody wrote");
		sums[WRITTEN] += cpu->written[source] * (1 + (calls && source != MARKER));
	}

	CHECK(sums[WRITTEN] == sums[READ] + sums[OVERRUN] + refused,
	      "CPU %d: %llu were written and %llu read, but stats has\n%s", cpu->id, sums[WRITTEN],
	      sums[READ], buffer);
	CHECK(number_after("entries:", buffer) == left &&
	      number_after("read events:", buffer) == sums[READ] - left,
	      "CPU %d: %llu were read, but stats has\n%s", cpu->id, sums[READ], buffer);
	if (way->take == by_trace)
		return;
	CHECK(tally->announced == sums[OVERRUN], "CPU %d: %llu losses were announced, of %llu", cpu->id,
	      tally->announced, sums[OVERRUN]);
	CHECK(tally->unannounced <= refused, "CPU %d: %llu notes went missing before any notice",
	      cpu->id, tally->unannounced - refused);
	CHECK(!cpu->meta || (cpu->meta->consumed == sums[READ] && cpu->meta->overrun == sums[OVERRUN]),
	      "CPU %d: the meta page differs from stats", cpu->id);
}

int main(int argc, char **argv)
{
	u64 total[SUMS] = { }, at_depth[DEPTHS] = { }, nmis = 0;

	while (argc > 3 && way->name && strcmp(way->name, argv[1]))
		way++;
	CHECK(argc > 3 && way->name, "usage: storm-reader HOW MILLISECONDS SEED [WORD...]");
	for (int i = 4; i < argc; i++) {
		calls |= !strcmp(argv[i], "calls");
		markers |= !strcmp(argv[i], "markers");
		if (!strncmp(argv[i], "while=", 6))
			sign = argv[i] + 6;
	}
	srand(atoi(argv[3]));
	set_up();

	CHECK(!put(STORM "seed", argv[3], 0) && !put(STORM "run", "1", 0), "the storm did not start");
	read_against_writers(atoi(argv[2]));
	CHECK(!put(STORM "run", "0", 0), "the storm did not stop");
	stopped = true;
	ask_the_storm();

	for_each_cpu(cpu) {
		u64 sums[SUMS] = { };

		balance(cpu, sums);
		for (int i = 0; i < SUMS; i++)
			total[i] += sums[i];
		for (int i = 0; i < DEPTHS; i++)
			at_depth[i] += cpu->tally.at_depth[i];
		nmis += cpu->tally.from[NMI];
	}
	for (int i = 0; i < SUMS; i++)
		printf("%llu ", total[i]);
	printf("%llu %llu %llu %llu %llu\n", nmis, at_depth[0], at_depth[1], at_depth[2], at_depth[3]);
	return 0;
}
