// SPDX-License-Identifier: GPL-2.0
/*
 * split_writes FILE SEED ROUNDS anywhere|between|switches WORD...
 *
 * Each round formats a random choice of the words with random blanks, line ends
 * and comments, cuts the text into writes at random places, and compares what
 * FILE then shows with a model: a bit for each word. Some rounds slip in a wrong
 * word or a line that ends in CR alone, which must be refused and change nothing.
 *
 * "between" cuts only between words, since two numbers in two writes are two
 * numbers. "switches" are words that stay on until they are written as noWORD.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define PICK(array)		((array)[random() % ARRAY_SIZE(array)])
#define STRANGER		(1u << 31)

static const char *const starts[] = { "", "", "\xef\xbb\xbf", "\n", " ", "# bogus\r\n" };
static const char *const gaps[] = {
	" ", "\t", "\n", "\r\n", "\n\n", " \r\n \t", " # bogus words\n", "#\n", "\n#bogus # x\r\n",
};
static const char *const faults[] = { "bogus", "bogus", "# it's\r", "#\r \r\t" };
static const char *const ends[] = { "", "", "\n", "\r\n", " ", "\r", " # bogus" };

static const char *file;
static char **words;
static int nr_words;
static bool anywhere, switches;
static char text[4096], story[16384];

/* Returns the model after the text, given the one before. */
static unsigned int spell(unsigned int model, bool wrong)
{
	int count = 1 + random() % 6, wrong_at = wrong ? random() % count : -1;
	char *end = stpcpy(text, PICK(starts));

	for (int i = 0; i < count; i++) {
		int word = random() % nr_words;
		bool off = switches && random() % 2;

		end += sprintf(end, "%s%s%s%s", i == wrong_at ? PICK(faults) : "", off ? "no" : "",
			       words[word], i + 1 < count ? PICK(gaps) : PICK(ends));
		model = off ? model & ~(1u << word) : model | 1u << word;
	}
	if (wrong)
		strcpy(end, "\n");
	return model;
}

static size_t piece_length(const char *rest, int odds)
{
	size_t len = 1;

	while (rest[len] && (!odds || random() % odds ||
			     (!anywhere && rest[len - 1] > ' ' && rest[len] > ' ')))
		len++;
	return len;
}

/* Cuts after one byte in @odds, or never if that is 0. Returns whether all was taken. */
static bool send_text(int flags, int odds)
{
	int fd = open(file, O_WRONLY | flags);
	char *told = story;
	bool taken = fd >= 0;

	for (const char *rest = text; *rest && taken;) {
		size_t len = piece_length(rest, odds);

		told += sprintf(told, "<%.*s>", (int)len, rest);
		taken = write(fd, rest, len) == (ssize_t)len;
		rest += len;
	}
	return !close(fd) && taken;
}

static unsigned int shown(void)
{
	FILE *list = fopen(file, "r");
	unsigned int found = 0;
	char line[256];

	while (list && fgets(line, sizeof(line), list)) {
		int word = 0;

		line[strcspn(line, "\n")] = '\0';
		while (word < nr_words && strcmp(line, words[word]))
			word++;
		if (word < nr_words)
			found |= 1u << word;
		else if (!switches && line[0] != '#' && strcmp(line, "no pid"))
			found |= STRANGER;
	}
	if (list)
		fclose(list);
	return found;
}

static bool play_round(void)
{
	static const int odds[] = { 1, 3, 10, 30 };
	bool truncate = random() % 2, wrong = random() % 5 == 0, taken;
	unsigned int before = shown(), after;
	unsigned int wanted = spell(truncate && !switches ? 0 : before, wrong);

	if (wrong)
		wanted = before;
	taken = send_text(truncate ? O_TRUNC : O_APPEND, wrong ? 0 : PICK(odds));
	after = shown();
	if (taken != wrong && after == wanted)
		return true;

	printf("%s %s %s\nwas %s; the words went from %#x to %#x, wanted %#x\n", story,
	       truncate ? ">" : ">>", file, taken ? "taken" : "refused", before, after, wanted);
	return false;
}

int main(int argc, char **argv)
{
	if (argc < 6) {
		fputs("usage: split_writes FILE SEED ROUNDS CUTS WORD...\n", stderr);
		return 2;
	}
	file = argv[1];
	srandom(atoi(argv[2]));
	anywhere = strcmp(argv[4], "between");
	switches = !strcmp(argv[4], "switches");
	words = argv + 5;
	nr_words = argc - 5;

	for (int round = 0; round < atoi(argv[3]); round++) {
		if (!play_round()) {
			printf("in round %d of seed %s\n", round, argv[2]);
			return 1;
		}
	}
	return 0;
}
