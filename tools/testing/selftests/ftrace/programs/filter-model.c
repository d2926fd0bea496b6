// SPDX-License-Identifier: GPL-2.0
/*
 * filter-model SEED ROUNDS
 *
 * Writes random words to set_ftrace_filter and set_ftrace_notrace, cut into
 * writes at random places, and compares both lists with a model. The function
 * tracer is to be on: enabled_functions must be the one list less the other.
 * Only functions whose names start with "ext4_" are used.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX	"ext4_"
#define ANCHOR	"ext4_mkdir"	/* always in the filter, lest that become "all" */

enum { MOST = 4096, NAME = 256 };

static struct {
	char name[NAME];
	int line;
} functions[MOST];
static int function_count;

static struct list {
	const char *file;
	bool has[MOST];
} lists[] = { { "set_ftrace_filter" }, { "set_ftrace_notrace" } };

static char text[8 * NAME];

static FILE *open_to_read(const char *name)
{
	FILE *file = fopen(name, "r");

	if (!file)
		err(1, "%s", name);
	return file;
}

/* Among the @hooked, those that systemd keeps on a real machine are passed over. */
static bool next_name(FILE *file, char *name, bool hooked)
{
	char line[4 * NAME];

	while (fgets(line, sizeof(line), file))
		if (*line != '#' && !(hooked && (*line == '\t' || !strncmp(line, "bpf_lsm_", 8))))
			return sscanf(line, "%255s", name) == 1;
	return false;
}

static void learn_functions(void)
{
	FILE *file = open_to_read("available_filter_functions");

	for (int line = 1; next_name(file, functions[function_count].name, false); line++)
		if (!strncmp(functions[function_count].name, PREFIX, strlen(PREFIX)) &&
		    function_count < MOST - 1)
			functions[function_count++].line = line;
	fclose(file);
	if (function_count < 100)
		errx(1, "too few functions start with " PREFIX);
}

static void apply_glob(bool *has, const char *glob, bool add)
{
	for (int i = 0; i < function_count; i++)
		if (!fnmatch(glob, functions[i].name, 0))
			has[i] = add;
}

/* Append a word to the text, and apply it to the model. */
static void add_word(bool *has)
{
	static const char * const gaps[] = { " ", "\n", "\r\n", "\t ", " # a b\n", "\n\n" };
	int pick = random() % function_count, kind = random() % 7;
	bool add = random() % 3;
	char word[NAME + 16];
	size_t cut;

	strcpy(word, functions[pick].name);
	cut = strlen(PREFIX) + random() % (strlen(word) - strlen(PREFIX));
	if (kind == 0)
		strcpy(word + cut + 1, "*");
	else if (kind == 1)
		word[cut] = '?';
	else if (kind == 2)
		sprintf(word, PREFIX "*%s", functions[pick].name + cut);
	else if (kind == 3)
		sprintf(word + cut, "[%ce-g]*", functions[pick].name[cut]);

	if (kind == 4) {
		sprintf(word, "%d", functions[pick].line);
		has[pick] = add;
	} else {
		apply_glob(has, word, add);
	}
	sprintf(text + strlen(text), "%s%s%s%s", add ? "" : "!", word,
		kind == 5 ? ":mod:!absent" : "", gaps[random() % 6]);
}

static bool write_text(const char *name, int flags, bool in_pieces)
{
	int fd = open(name, O_WRONLY | flags);
	bool taken = true;

	if (fd < 0)
		err(1, "%s", name);
	for (const char *at = text; taken && *at;) {
		ssize_t len = in_pieces ? 1 + random() % strlen(at) : strlen(at);

		taken = write(fd, at, len) == len;
		at += len;
	}
	return !close(fd) && taken;
}

static void compare(const char *name, const bool *has, const bool *except)
{
	FILE *file = open_to_read(name);
	bool hooked = !strcmp(name, "enabled_functions");
	char got[NAME];

	for (int i = 0; i < function_count; i++)
		if (has[i] && !(except && except[i]) &&
		    (!next_name(file, got, hooked) || strcmp(got, functions[i].name)))
			errx(1, "%s lacks %s after '%s'", name, functions[i].name, text);
	if (next_name(file, got, hooked))
		errx(1, "%s has %s after '%s'", name, got, text);
	fclose(file);
}

static void play_round(struct list *list, bool replace)
{
	bool spoilt = random() % 5 == 0 && *text;
	struct list next = *list;

	*text = '\0';
	if (replace)
		memset(next.has, 0, sizeof(next.has));
	for (int words = 1 + random() % 4; words; words--)
		add_word(next.has);
	if (list == &lists[0]) {
		strcat(text, ANCHOR);
		apply_glob(next.has, ANCHOR, true);
		apply_glob(next.has, ANCHOR ".llvm.*", true);
	}
	if (spoilt)
		strcat(text, " " PREFIX "no_such_function\n");

	if (write_text(list->file, replace ? O_TRUNC : O_APPEND, !spoilt) == spoilt)
		errx(1, "%s %s '%s'", list->file, spoilt ? "took" : "refused", text);
	if (!spoilt)
		*list = next;

	compare(list->file, list->has, NULL);
	compare("enabled_functions", lists[0].has, lists[1].has);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: filter-model SEED ROUNDS");
	srandom(atoi(argv[1]));
	learn_functions();

	play_round(&lists[0], true);
	for (int round = atoi(argv[2]); round; round--)
		play_round(&lists[random() % 2], random() % 4 == 0);
	return 0;
}
