// SPDX-License-Identifier: GPL-2.0
/*
 * An input is a script of command lines for ftrace-flame, and of a file for it to read:
 *
 *	>WORD...	run it with these arguments, where '' is an empty one
 *	?WORD...	the same. In a seed it must be refused, and any other accepted.
 *	anything else	goes into trace.dat, as dat_writer.c describes
 *
 * Whatever the text, this must hold:
 *
 * - A refusal has status 125, ends with a line that gives a reason, and leaves no picture.
 * - A recording that is accepted has one kind of tasks, and no empty list of functions.
 * - If a file's formats are true, every record is read, every loss reported and every call counted.
 * - A picture is printable UTF-8, and its frames fit into their callers.
 *
 * The program ends with exit() and never frees its state, so each run is a child process.
 * The parts that use tracefs are not linked in.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

#include "dat_writer.h"
#include "kernel.h"
#include "program.h"

/* A child works in this directory, and no word of a script can lead out of it. */
#define ROOM		"room"
#define INPUT		"trace.dat"
#define MOST_SECONDS	5

unsigned long fuzz_lines, fuzz_accepted, fuzz_starved;

int flame_main(int argc, char **argv);

static FILE *messages, *printed;

static char *contents(FILE *file)
{
	static char *text;
	static size_t room;

	rewind(file);
	return getdelim(&text, &room, '\0', file) < 0 ? "" : text;
}

static void demand(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "broken: %s\n", what);
	abort();
}

void settings_check_access(void)
{
}

void leftovers_read(void)
{
	demand(!request.graph_functions && !request.functions && !request.depth && !request.waits &&
	       !request.buffer_kb && !request.raw, "reading takes no option for recording");
	exit(0);
}

static bool is_blank(const char *list)
{
	return list && !list[strspn(list, " \t\n\v\f\r")];
}

int session_record(void)
{
	demand(!!request.command + !!request.nr_pids + !!request.nr_cgroups <= 1, "one kind of tasks");
	demand(request.service == !request.command, "a command or a service");
	demand(!request.input && !request.instance, "recording takes no option for reading");
	demand(!is_blank(request.functions) && !is_blank(request.graph_functions),
	       "an empty list would select every function");
	for (int i = 0; i < request.nr_pids; i++)
		demand(request.pids[i] > 0, "a pid is positive");
	exit(0);
}

/* A call has an entry, an exit or both. An impossible one counts as lost. */
static void check_counts(void)
{
	const struct written *buffer = &written[request.instance || !(written->entries + written->exits)];
	u64 seen = counts.calls + counts.lost - buffer->lost;

	if (formats_changed)
		return;
	demand(counts.records == buffer->records, "every record is read");
	demand(counts.lost >= buffer->lost, "every loss is reported");
	demand(seen >= MAX(buffer->entries, buffer->exits) && seen <= buffer->entries + buffer->exits,
	       "every call is counted");
}

static void check_frames(const struct node *node)
{
	u64 left = node->time;

	for (node = node->children; node; node = node->next) {
		demand(node->time <= left, "callees fit into their caller");
		left -= node->time;
		check_frames(node);
	}
}

static void check_picture(void)
{
	FILE *file = strcmp(request.path, "-") ? fopen(request.path, "r") : printed;
	const char *text = file ? contents(file) : "";

	demand(*text, "there is a picture");
	demand(mbstowcs(NULL, text, 0) != (size_t)-1, "the picture is UTF-8");
	for (; *text; text++)
		demand((unsigned char)*text >= ' ' || strchr("\t\n", *text), "the picture is printable");
	check_counts();
	check_frames(calls_finish());
}

/* The counters of libFuzzer and of llvm-cov, which a child hands back. GCC makes neither. */
extern char __start___sancov_cntrs[] __attribute__((weak));
extern char __stop___sancov_cntrs[] __attribute__((weak));
extern char __start___llvm_prf_cnts[] __attribute__((weak));
extern char __stop___llvm_prf_cnts[] __attribute__((weak));

static struct counters {
	char *start, *stop, *shared;
} counters[] = {
	{ __start___sancov_cntrs, __stop___sancov_cntrs },
	{ __start___llvm_prf_cnts, __stop___llvm_prf_cnts },
};

/* AddressSanitizer's memcpy() might take the ends of a section for an overflow. */
__attribute__((no_sanitize("address"))) static void copy_counters(bool to_parent)
{
	for (const struct counters *set = counters; set < counters + COUNT_OF(counters); set++) {
		volatile char *own = set->start, *shared = set->shared;

		for (; own < set->stop; own++, shared++)
			*(to_parent ? shared : own) = *(to_parent ? own : shared);
	}
}

/* This runs after the program's own handlers, and in place of libFuzzer's. */
static void end_child(int status, void *unused)
{
	fflush(stdout);
	copy_counters(true);
	_exit(status);
}

static _Noreturn void run_child(int count, char **words)
{
	__sanitizer_set_death_callback(NULL);
	signal(SIGABRT, SIG_DFL);
	setrlimit(RLIMIT_CPU, &(struct rlimit){ MOST_SECONDS, MOST_SECONDS });
	on_exit(end_child, NULL);
	demand(!chdir(ROOM) && dup2(fileno(printed), STDOUT_FILENO) >= 0 &&
	       dup2(fileno(messages), STDERR_FILENO) >= 0, "the child has its files");
	demand(!flame_main(count, words), "reading ends with status 0");
	check_picture();
	exit(0);
}

/* Return: how many files there were besides the input. */
static int clear_room(void)
{
	DIR *dir = need(opendir(ROOM));
	const struct dirent *entry;
	int count = 0;

	while ((entry = readdir(dir)))
		count += !unlinkat(dirfd(dir), entry->d_name, 0) && strcmp(entry->d_name, INPUT);
	closedir(dir);
	return count;
}

/* A timeline is printed as the records are read, and libtracecmd has a remark of its own. */
static bool is_picture(const char *text)
{
	return *text && *text != '{' && !strstr(text, "File possibly truncated");
}

static bool gives_reason(const char *text)
{
	const char *line = memrchr(text, '\n', less(strlen(text), 1));

	line = line ? line + 1 : text;
	return !strncmp(line, PROGRAM ": ", strlen(PROGRAM ": ")) && strlen(line) > sizeof(PROGRAM ": ");
}

static void empty(FILE *file)
{
	rewind(file);
	demand(!ftruncate(fileno(file), 0), "a scratch file can be emptied");
}

/* @verdict is '>' or '?' if the result is known, or else 0. */
static void run(int count, char **words, char verdict)
{
	const char *fault = NULL;
	int status = 0, pictures;
	bool refused;
	pid_t child;

	empty(messages);
	empty(printed);
	dat_write(ROOM "/" INPUT);
	child = fork();
	if (!child)
		run_child(count, words);
	demand(child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child, "a child runs");
	pictures = clear_room() + is_picture(contents(printed));
	refused = status == W_EXITCODE(STATUS_FAILED, 0);
	if (status && !refused)
		fault = "the program ends in order";
	else if (refused && (pictures || !gives_reason(contents(messages))))
		fault = "a refusal gives a reason and leaves no picture";
	else if (verdict && refused != (verdict == '?'))
		fault = "the verdict is that of the seed";
	if (fault) {
		fprintf(stderr, "broken: %s (wait status %#x):", fault, status);
		while (*words)
			fprintf(stderr, " %s", *words++);
		fprintf(stderr, "\n%s", contents(messages));
		abort();
	}
	copy_counters(false);
	fuzz_lines++;
	fuzz_accepted += !refused;
}

static void take_line(char *line, bool is_seed)
{
	char *words[MAX_SCRIPT / 2 + 2] = { PROGRAM }, *rest;
	char mark = *line == '>' || *line == '?' ? *line++ : 0;
	int count = 1;

	for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		words[count++] = strcmp(word, "''") ? word : "";
	if (mark)
		run(count, words, is_seed ? mark : 0);
	else
		demand(dat_take_line(words + 1) || !is_seed, "a line of a seed means something");
}

void fuzz_script(const char *script, size_t len, bool is_seed)
{
	char *text = need(strndup(script, MIN(len, MAX_SCRIPT))), *rest;

	for (char *slash = text; (slash = strchr(slash, '/'));)
		*slash = '_';
	dat_clear();
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		take_line(line, is_seed);
	free(text);
}

void fuzz_boot(void)
{
	demand(setlocale(LC_CTYPE, "C.UTF-8"), "the C library knows UTF-8");
	mkdir(ROOM, 0700);
	clear_room();
	messages = need(tmpfile());
	printed = need(tmpfile());
	setbuf(messages, NULL);
	setbuf(printed, NULL);
	for (struct counters *set = counters; set < counters + COUNT_OF(counters); set++) {
		set->shared = mmap(NULL, set->stop - set->start + 1, PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
		demand(set->shared != MAP_FAILED, "there is memory to share");
	}
}
