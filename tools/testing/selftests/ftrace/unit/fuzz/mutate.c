// SPDX-License-Identifier: GPL-2.0
/* Scripts made from scripts, a word or a line at a time. The seeds are the dictionary. */
#include <ctype.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

struct seed seeds[256];
unsigned int nr_seeds;

/* Blank lines part the seeds of a file. The first is a comment. */
void seeds_load(const char *path)
{
	FILE *file = fopen(path, "r");
	static char text[1 << 16];

	if (!file || fread(text, 1, sizeof(text) - 1, file) == sizeof(text) - 1)
		err(2, "%s", path);
	fclose(file);
	for (char *at = strstr(text, "\n\n"); at; nr_seeds++) {
		char *start = at + 2;

		at = strstr(start, "\n\n");
		seeds[nr_seeds] = (struct seed){ start, at ? at + 1 - start : strlen(start) };
		if (seeds[nr_seeds].len > MAX_SCRIPT)
			errx(2, "%s: seed %u is too long", path, nr_seeds + 1);
	}
}

static bool in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static bool in_line(char c)
{
	return c != '\n';
}

/* Some words or signs in a row, or else a line. */
static struct seed pick(struct seed from, bool line, unsigned int *state)
{
	const char *start = from.text + rand_r(state) % (from.len ?: 1), *end = start;
	bool (*within)(char c) = line ? in_line : in_word;
	const char *limit = from.text + from.len;

	while (start > from.text && within(start[-1]) && (line || within(*start)))
		start--;
	for (int n = line || rand_r(state) % 2 ? 1 : 1 + rand_r(state) % 6; n && end < limit; n--) {
		if (!line && !within(*end++))
			continue;
		while (end < limit && within(*end))
			end++;
	}
	return (struct seed){ start, end - start + (line && end < limit) };
}

/* Short scripts are quick, and more of their changes fall on any one line. */
static size_t drop_lines(char *script, size_t len, unsigned int *state)
{
	bool keep = true, at_start = true;
	size_t kept = 0;

	for (size_t i = 0; i < len; i++) {
		if (at_start)
			keep = script[i] == '>' || rand_r(state) % 2;
		at_start = script[i] == '\n';
		if (keep)
			script[kept++] = script[i];
	}
	return kept ?: len;
}

/* @script has room for MAX_SCRIPT bytes. Returns its new length. */
size_t mutate(char *script, size_t len, unsigned int *state)
{
	struct seed own = { script, len }, donor = rand_r(state) % 4 ? seeds[rand_r(state) % nr_seeds] : own;
	bool line = rand_r(state) % 5 == 0;
	struct seed old = pick(own, line, state), new = pick(donor, line, state);
	size_t at = old.text - script, times = 1;
	char piece[MAX_SCRIPT], byte;

	switch (rand_r(state) % 16) {
	case 0 ... 1:
		new.len = 0;
		break;
	case 2:
		times = 2 + rand_r(state) % 70;
		new = old;
		break;
	case 3:
		byte = rand_r(state);
		new = (struct seed){ &byte, 1 };
		break;
	case 4:
		return drop_lines(script, len, state);
	case 5 ... 8:
		old.len = 0;
	}
	if (len - old.len + times * new.len > MAX_SCRIPT)
		return len;
	memcpy(piece, new.text, new.len);
	memmove(script + at + times * new.len, script + at + old.len, len - at - old.len);
	for (size_t i = 0; i < times; i++)
		memcpy(script + at + i * new.len, piece, new.len);
	return len - old.len + times * new.len;
}
