// SPDX-License-Identifier: GPL-2.0
/*
 * fetch-model SEED ROUNDS
 *
 * Each round fills an arena with pointers, text and rubbish, makes a kprobe with
 * random arguments that start from its address, and passes that to statx(2).
 * The line in "trace" must be what this program works out for itself.
 *
 * Then the definition has bytes changed at random. Each result must be refused,
 * with a caret in the line and no effect, or else be listed in a form that means
 * the same when written back. Prints how many were refused.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "text-files.h"

#define WORDS	32
#define ARGS	24
#define SPOILT	12
#define PAGE	65536
#define CHECK(holds, fmt...) ((holds) || (printf(fmt), exit(1), 0))

/* A page between two that cannot be read. The words lie at its end, and the text at its start. */
static char *page;
static uint64_t *words;

static void fill_arena(void)
{
	for (int i = 0; i < 256; i++)
		page[i] = random() % 8 && i < 255 ? 'a' + random() % 26 : '\0';
	for (int i = 0; i < WORDS; i++) {
		uint64_t choices[] = {
			(uintptr_t)&words[random() % WORDS], (uintptr_t)&words[random() % WORDS],
			(uintptr_t)&words[random() % WORDS], (uintptr_t)page + random() % 200,
			0x0abcULL << 48 | (uint64_t)random() << 16 | random(), random() % 64,
		};

		words[i] = choices[random() % 6];
	}
}

static bool peek(uint64_t address, int size, uint64_t *value)
{
	*value = 0;
	if (address < (uintptr_t)page || address > (uintptr_t)page + PAGE - size)
		return false;
	memcpy(value, (void *)address, size);
	return true;
}

/* Whether the text at @address faults, or is all letters. */
static bool plain_text(uint64_t address)
{
	return address - (uintptr_t)page < 256 || address - (uintptr_t)page >= PAGE;
}

static void expect_number(char *wanted, char form, int bits, int shift, int width, uint64_t value)
{
	value = value << (64 - shift - width) >> (64 - width);
	if (form == 's')
		ADD(wanted, "%" PRId64, (int64_t)(value << (64 - bits)) >> (64 - bits));
	else
		ADD(wanted, form == 'x' ? "0x%" PRIx64 : "%" PRIu64, value);
}

static void add_numbers(char *line, char *wanted, uint64_t at, bool good, bool in_memory)
{
	int bits = 8 << random() % 4, count = in_memory && random() % 3 == 0 ? 1 + random() % 5 : 0;
	char form = "usxb"[random() % 4];
	int width = form == 'b' ? 1 + random() % bits : bits;
	int shift = random() % (bits - width + 1);

	if (form == 'b')
		ADD(line, ":b%d@%d/%d", width, shift, bits);
	else
		ADD(line, ":%c%d", form, bits);
	if (count)
		ADD(line, "[%d]", count);

	for (int i = 0; i < (count ?: 1); i++) {
		uint64_t value = at;

		if (in_memory)
			good = peek(at + i * bits / 8, bits / 8, &value) && good;
		ADD(wanted, "%s", !count ? "" : i ? "," : "{");
		expect_number(wanted, form, bits, shift, width, good ? value : 0);
	}
	ADD(wanted, "%s", count ? "}" : "");
}

static void add_argument(char *line, char *wanted, int index)
{
	char fetch[64], outer[64];
	uint64_t at = (uintptr_t)words;
	int steps = random() % 5;
	bool good = true;

	if (random() % 4)
		strcpy(fetch, "$arg1");
	else
		sprintf(fetch, "\\%#" PRIx64, at);
	for (int i = 0; i < steps; i++) {
		int offset = 8 * (i ? random() % 5 - 2 : random() % WORDS);

		good = good && (!i || peek(at, 8, &at));
		at += offset;
		sprintf(outer, "%c%s%d(%.48s)", offset < 0 ? '-' : '+', random() % 2 ? "u" : "",
			abs(offset), fetch);
		strcpy(fetch, outer);
	}

	ADD(line, "%sa%d=%s", random() % 4 ? " " : " \t", index, fetch);
	ADD(wanted, " a%d=", index);
	if (!steps || (good && !plain_text(at)) || random() % 2) {
		add_numbers(line, wanted, at, good, steps);
		return;
	}
	ADD(line, ":%sstring", random() % 2 ? "u" : "");
	if (good && at - (uintptr_t)page < PAGE)
		ADD(wanted, "\"%s\"", (char *)at);
	else
		ADD(wanted, "(fault)");
}

static void check_values(const char *line, const char *wanted)
{
	char got[TEXT], *values;

	CHECK(!put("kprobe_events", line, O_TRUNC), "refused:\n%s", get("error_log", got));
	put("trace", "\n", O_TRUNC);
	put("events/kprobes/model/enable", "1", 0);
	/* Most other calls reach it from its own file, where a compiler may inline its start. */
	syscall(SYS_statx, AT_FDCWD, words, 0, 0, NULL);
	put("events/kprobes/model/enable", "0", 0);

	/* The next hit is the opening of "enable". */
	values = strstr(get("trace", got), ") a0=");
	CHECK(values && !strncmp(values + 1, wanted, strlen(wanted)), "%s\nwanted:%sgot:\n%s", line,
	      wanted, got);
}

/* Returns whether it was refused. */
static bool check_spoilt(const char *good)
{
	static const char bytes[] = "()[]+-@$%\\\":=/.*u019ax ";
	char line[TEXT], before[TEXT], after[TEXT], log[TEXT];
	size_t start = strstr(good, "a0=") - good;

	/* Few arguments, so that a line has a chance of staying good. */
	snprintf(line, strstr(good, "a2=") - good, "%s", good);
	for (int changes = 1 + random() % 2; changes--;)
		line[start + random() % (strlen(line) - start)] = bytes[random() % strlen(bytes)];
	put("error_log", "\n", O_TRUNC);

	if (put("kprobe_events", line, O_TRUNC)) {
		char *command = strstr(get("error_log", log), "\n  Command: ");
		char *caret = command ? strchr(command + 1, '\n') : NULL;

		CHECK(caret && strstr(log, "trace_kprobe: error: "), "unexplained: %s\n%s", line, log);
		CHECK(strlen(caret) >= 14 + start && strlen(caret) <= 14 + strlen(line),
		      "the caret is astray:\n%s", log);
		CHECK(!*get("kprobe_events", after), "%s\nleft %s", line, after);
		return true;
	}
	get("kprobe_events", before);
	CHECK(put("kprobe_events", before, O_APPEND) == EEXIST &&
	      strstr(get("error_log", log), "this very probe"), "%s\nis listed as %s%s", line, before,
	      log);
	return false;
}

int main(int argc, char **argv)
{
	int refused = 0;

	CHECK(argc == 3, "usage: fetch-model SEED ROUNDS\n");
	srandom(atoi(argv[1]));
	page = (char *)mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
	CHECK(!mprotect(page, PAGE, PROT_READ | PROT_WRITE), "no arena\n");
	memset(page, 0, PAGE);
	words = (uint64_t *)(page + PAGE) - WORDS;

	for (int round = atoi(argv[2]); round--;) {
		char line[TEXT] = "p:model getname_flags", wanted[TEXT] = "";

		fill_arena();
		for (int i = 0; i < ARGS; i++)
			add_argument(line, wanted, i);
		check_values(line, strcat(wanted, "\n"));
		for (int i = 0; i < SPOILT; i++)
			refused += check_spoilt(line);
	}
	printf("%d\n", refused);
	return put("kprobe_events", "\n", O_TRUNC);
}
