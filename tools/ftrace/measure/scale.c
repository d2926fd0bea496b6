// SPDX-License-Identifier: GPL-2.0
/*
 * scale [REGEX]: the time and memory that things take, at their usual number and
 * at ten times that. Prints rows as cost.c does, for the things of which a row
 * matches. Time asleep is left out.
 *
 * A measurement that can be interrupted stops after a second and is scaled up; a
 * third column then says so. Any other is reported as "slow" at ten times the
 * usual number, if the usual number already took a second.
 */
#define _GNU_SOURCE
#include <regex.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "measure.h"

#define SECOND		1e9
#define QUICK_LINE	2000	/* ns; a kernel that prints a line faster may exceed the second */
#define MAX_ROWS	4
#define NAME_SIZE	1024

enum { ABSENT = -1, TOO_SLOW = -2 };

struct row {
	double value;
	bool scaled_up;
};

/* Its rows are called VERB_COUNT_NAME, and the last is in bytes. */
struct thing {
	const char *name;
	int usual;
	void (*measure)(const struct thing *thing, int count, struct row *rows);
	const char *verbs[MAX_ROWS];
	const char *probe;	/* a line, from a number and a function */
};

/* An amount smaller than a slab may be measured as negative. */
static double bytes_taken(double free_before)
{
	double taken = free_before - free_bytes();

	return taken > 0 ? taken : 0;
}

/* Every third function of the kernel's list, a name a line; *size is the text's length. */
static char *many_names(int count, size_t *size)
{
	FILE *list = fopen("available_filter_functions", "r");
	char *text, line[NAME_SIZE];
	FILE *names = open_memstream(&text, size);

	for (int seen = 0; list && seen < 3 * count && fgets(line, sizeof(line), list);)
		if (!strstr(line, "__ftrace_invalid") && seen++ % 3 == 0)
			fputs(line, names);
	if (list)
		fclose(list);
	fclose(names);
	return text;
}

/* Stock takes one name a write, and walks all sites for each: minutes in all. */
static void measure_names(const struct thing *thing, int count, struct row *rows)
{
	size_t size, done = 0;
	char *text = many_names(count, &size);
	double before = free_bytes(), start = busy(), writing, closing;
	int fd = open("set_ftrace_filter", O_WRONLY | O_TRUNC);
	long names = 0;
	ssize_t taken = 1;

	while (done < size && taken > 0 && busy() - start < SECOND) {
		taken = write(fd, text + done, size - done);
		done += taken > 0 ? taken : 0;
	}
	writing = busy() - start;
	close(fd);
	closing = busy() - start - writing;

	while (done)
		names += text[--done] == '\n';
	if (taken > 0 && names && drain("set_ftrace_filter") >= names * 0.9) {
		rows[0] = (struct row){ writing / names * count + closing, names < count };
		rows[1].value = names < count ? TOO_SLOW : bytes_taken(before);
	}
	put("set_ftrace_filter", "\n");
	free(text);
}

/* Functions that nothing here calls. No two are neighbours, which would be cheaper. */
static bool next_quiet_function(FILE *list, char name[NAME_SIZE])
{
	static const char *const prefixes[] = { "ext4_", "jbd2_", "tcp_", "inet_", "ip_", "pci_", "blk_" };

	while (fscanf(list, "%1023s%*[^\n]", name) == 1)
		for (int i = 0; i < sizeof(prefixes) / sizeof(*prefixes); i++)
			if (!strncmp(name, prefixes[i], strlen(prefixes[i])) && !strchr(name, '.'))
				return fscanf(list, "%*s%*[^\n]") != EOF;
	return false;
}

/* An open and a write for each, as tools do it. A name that is refused is passed over. */
static void measure_probes(const struct thing *thing, int count, struct row *rows)
{
	FILE *list = fopen("available_filter_functions", "r");
	double before = free_bytes(), making = 0, start;
	char name[NAME_SIZE], line[2 * NAME_SIZE];
	int made = 0, refused = 0;

	while (list && made < count && refused < count / 10 && next_quiet_function(list, name)) {
		snprintf(line, sizeof(line), thing->probe, made, name);
		start = busy();
		if (write_file("dynamic_events", line, O_APPEND)) {
			making += busy() - start;
			made++;
		} else {
			refused++;
		}
	}
	if (list)
		fclose(list);

	start = busy();
	if (made == count && put("events/scale/enable", "1")) {
		rows[0].value = making;
		rows[1].value = busy() - start;
		rows[3].value = bytes_taken(before);
	}
	start = busy();
	if (put("events/scale/enable", "0") && put("dynamic_events", "\n") && rows[0].value >= 0)
		rows[2].value = busy() - start;
}

/* Instances as mkdir creates them, including their ring buffers. */
static void measure_instances(const struct thing *thing, int count, struct row *rows)
{
	double before = free_bytes(), start = busy();
	int made = 0, removed = 0;
	char path[64];

	for (int i = 0; i < count; i++) {
		snprintf(path, sizeof(path), "instances/scale%d", i);
		made += !mkdir(path, 0700);
	}
	if (made == count) {
		rows[0].value = busy() - start;
		rows[2].value = bytes_taken(before);
	}
	start = busy();
	for (int i = 0; i < count; i++) {
		snprintf(path, sizeof(path), "instances/scale%d", i);
		removed += !rmdir(path);
	}
	if (removed == count)
		rows[1].value = busy() - start;
}

/* Write until the ring buffer has wrapped around, which shows as lost records. */
static bool fill_with_calls(int kb)
{
	int zero = open("/dev/zero", O_RDONLY);
	char size[16];
	bool works;

	snprintf(size, sizeof(size), "%d", kb);
	works = put("buffer_size_kb", size) && put("current_tracer", "function") && put("tracing_on", "1");
	while (works && !statistic("overrun: %ld"))
		for (int i = 0; i < 1000; i++)
			(void)!read(zero, chunk, 1);
	put("tracing_on", "0");
	close(zero);
	return works;
}

/* The memory is what an open "trace" holds while recording goes on, which is when it is most. */
static void measure_text(const struct thing *thing, int kb, struct row *rows)
{
	double before, start;
	long lines = 0, records;
	bool more = true;
	int fd;

	if (!fill_with_calls(kb))
		return;
	records = statistic("entries: %ld");
	start = busy();
	fd = open("trace", O_RDONLY);
	if (read(fd, chunk, 4096) > 0 && !close(fd))
		rows[1].value = busy() - start;

	start = busy();
	fd = open("trace", O_RDONLY);
	while (more && (busy() - start < SECOND || busy() - start < lines * QUICK_LINE))
		more = read_lines(fd, &lines);
	close(fd);
	if (more ? lines : lines >= records)
		rows[0] = (struct row){ (busy() - start) * (more ? (double)records / lines : 1), more };

	before = free_bytes();
	put("tracing_on", "1");
	fd = open("trace", O_RDONLY);
	if (read_lines(fd, &lines) && put("tracing_on", "0"))
		rows[2].value = bytes_taken(before);
	close(fd);
	put("current_tracer", "nop");
	put("buffer_size_kb", "1024");
}

#define PROBE_VERBS { "make", "enable", "remove", "bytes_of" }

static const struct thing things[] = {
	{ "names", 500, measure_names, { "filter", "bytes_of" } },
	{ "kprobes", 100, measure_probes, PROBE_VERBS, "p:scale/p%d %s\n" },
	{ "fprobes", 100, measure_probes, PROBE_VERBS, "f:scale/p%d %s\n" },
	{ "tprobes", 100, measure_probes, PROBE_VERBS, "t:scale/p%d ext4_free_inode\n" },
	{ "instances", 10, measure_instances, { "make", "remove", "bytes_of" } },
	{ "kb_of_trace", 6400, measure_text, { "read", "head", "bytes_to_read" } },
	{ }
};

#define for_each_row(i, thing) for (int i = 0; i < MAX_ROWS && (thing)->verbs[i]; i++)

static const char *row_name(const struct thing *thing, int i, int count)
{
	static char name[64];

	snprintf(name, sizeof(name), "%s_%d_%s", thing->verbs[i], count, thing->name);
	return name;
}

static void report_thing(const struct thing *thing, int i, int count, struct row row)
{
	if (row.value < 0)
		printf("%s %s\n", row_name(thing, i, count), row.value == TOO_SLOW ? "slow" : "absent");
	else
		printf("%s %.1f%s\n", row_name(thing, i, count), row.value,
		       row.scaled_up ? " estimate" : "");
}

static void measure_both_sizes(const struct thing *thing)
{
	struct row usual[MAX_ROWS], tenfold[MAX_ROWS];
	bool slow = false;

	for_each_row(i, thing)
		usual[i] = (struct row){ ABSENT };
	thing->measure(thing, thing->usual, usual);
	for_each_row(i, thing)
		slow |= usual[i].value > SECOND && !usual[i].scaled_up;
	for_each_row(i, thing)
		tenfold[i] = (struct row){ slow ? TOO_SLOW : ABSENT };
	if (!slow)
		thing->measure(thing, 10 * thing->usual, tenfold);

	for_each_row(i, thing) {
		report_thing(thing, i, thing->usual, usual[i]);
		report_thing(thing, i, 10 * thing->usual, tenfold[i]);
	}
	fflush(stdout);
}

int main(int argc, char **argv)
{
	regex_t wanted;

	if (regcomp(&wanted, argc > 1 ? argv[1] : "", REG_EXTENDED | REG_NOSUB))
		return fputs("ROWS is not a regular expression\n", stderr), 2;
	if (chdir("/sys/kernel/tracing") || !put("buffer_size_kb", "1024") || !put("tracing_on", "0"))
		return perror("tracefs"), 1;
	for (const struct thing *thing = things; thing->name; thing++) {
		bool matches = false;

		for_each_row(i, thing)
			matches |= !regexec(&wanted, row_name(thing, i, thing->usual), 0, NULL, 0) ||
				   !regexec(&wanted, row_name(thing, i, 10 * thing->usual), 0, NULL, 0);
		if (matches)
			measure_both_sizes(thing);
	}
	return 0;
}
