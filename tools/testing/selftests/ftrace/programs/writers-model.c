// SPDX-License-Identifier: GPL-2.0
/*
 * writers-model FILE SEED STEPS at-write|at-close WORD...
 *
 * Several writers open FILE by > or >>, write and close, in a random order, with
 * now and then a typo or a reset. After each step FILE must list what a model
 * says, in which every word has the time at which it last took effect, and a >
 * removes the words that are older than its open. "at-close" lists also take !WORD.
 * In "at-write" lists, those of pids, anybody's word lets every > take effect that had no typo.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text-files.h"

#define WRITERS	3
#define WORDS	16

static struct writer {
	int fd;
	int truncated;		/* when, if that has yet to take effect */
	bool refused, written;
	signed char edit[WORDS];	/* 1 adds, -1 removes */
} writers[WRITERS];

static const char *file;
static char **words;
static int nr_words, now, added[WORDS];
static bool at_close;

static void commit(struct writer *writer)
{
	for (int i = 0; i < nr_words; i++) {
		if (added[i] < writer->truncated)
			added[i] = 0;
		if (writer->edit[i])
			added[i] = writer->edit[i] > 0 ? now : 0;
	}
	*writer = (struct writer){ .fd = writer->fd };
}

static void open_list(struct writer *writer)
{
	bool truncate = random() % 2;

	*writer = (struct writer){
		.fd = open(file, O_WRONLY | (truncate ? O_TRUNC : O_APPEND)),
		.truncated = truncate ? now : 0,
	};
	if (writer->fd < 0)
		err(1, "%s", file);
	printf("%d: open by %s\n", writer->fd, truncate ? ">" : ">>");
}

static void write_word(struct writer *writer)
{
	bool typo = random() % 6 == 0, removal = at_close && random() % 4 == 0;
	int word = random() % nr_words;

	printf("%d: %s%s%s\n", writer->fd, removal ? "!" : "", typo ? "bogus" : "", words[word]);
	if ((dprintf(writer->fd, "%s%s%s\n", removal ? "!" : "", typo ? "bogus" : "", words[word]) < 0) != typo)
		errx(1, "step %d was %s", now, typo ? "taken" : "refused");
	if (typo) {
		writer->refused = true;
		return;
	}
	writer->edit[word] = removal ? -1 : 1;
	writer->written = true;
	if (at_close)
		return;
	for (int i = 0; i < WRITERS; i++)
		if (writers[i].fd && writers[i].truncated > writer->truncated && !writers[i].refused)
			writer->truncated = writers[i].truncated;
	commit(writer);
}

static void close_list(struct writer *writer)
{
	printf("%d: close\n", writer->fd);
	if (close(writer->fd))
		err(1, "close");
	if (writer->written || !writer->refused)
		commit(writer);
	writer->fd = 0;
}

static void reset_all(void)
{
	puts("reset");
	if (put("reset", "1", 0))
		errx(1, "no reset");
	memset(added, 0, sizeof(added));
}

static void compare(void)
{
	char shown[TEXT + 1] = "\n", line[64];

	get(file, shown + 1);
	for (int i = 0; i < nr_words; i++) {
		snprintf(line, sizeof(line), "\n%s\n", words[i]);
		if (!strstr(shown, line) != !added[i])
			errx(1, "after step %d, %s %s %s", now, file, added[i] ? "lacks" : "has", words[i]);
	}
}

int main(int argc, char **argv)
{
	if (argc < 6 || argc > 5 + WORDS)
		errx(2, "usage: writers-model FILE SEED STEPS at-write|at-close WORD...");
	file = argv[1];
	srandom(atoi(argv[2]));
	at_close = !strcmp(argv[4], "at-close");
	words = argv + 5;
	nr_words = argc - 5;

	for (now = 1; now <= atoi(argv[3]); now++) {
		struct writer *writer = &writers[random() % WRITERS];

		if (random() % 100 == 0)
			reset_all();
		else if (!writer->fd)
			open_list(writer);
		else if (random() % 5 < 3)
			write_word(writer);
		else
			close_list(writer);
		compare();
	}
	return 0;
}
