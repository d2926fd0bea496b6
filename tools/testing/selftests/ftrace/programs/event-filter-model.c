// SPDX-License-Identifier: GPL-2.0
/*
 * event-filter-model SEED ROUNDS
 *
 * Gives specimen:numbers random filters, fires it with values at the edges of
 * every width, and compares what was kept with what C makes of the same
 * expression. Then it spoils each filter, which must be taken or else change nothing.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FILTER	"events/specimen/numbers/filter"
#define VALUES	24
#define ALL	((1U << VALUES) - 1)

static int64_t values[VALUES];
static char text[4096], *end;

static void die(const char *why)
{
	printf("%s: %s\n", why, text);
	exit(1);
}

static int64_t edge(void)
{
	uint64_t around = random() % 4 ? 1ULL << ((8 << random() % 4) - random() % 2) % 64 : 0;

	return (random() % 2 ? around : -around) + random() % 3 - 1;
}

static __int128 as_field(int64_t value, int bytes, bool is_signed)
{
	int spare = 64 - 8 * bytes;
	uint64_t top = (uint64_t)value << spare;

	return is_signed ? (__int128)((int64_t)top >> spare) : (__int128)(top >> spare);
}

/* Each of these appends an expression, and returns a bit for each value that satisfies it. */

static unsigned int comparison(void)
{
	static const char *const operators[] = { "==", "!=", "<", "<=", ">", ">=", "&" };
	int bytes = 1 << random() % 4, op = random() % 7;
	bool is_signed = random() % 2;
	__int128 limit = as_field(edge(), bytes, is_signed);
	const char *gap = random() % 2 ? " " : "";
	unsigned int kept = 0;

	end += sprintf(end, "%c%d%s%s%s", is_signed ? 's' : 'u', bytes, gap, operators[op], gap);
	end += sprintf(end, is_signed ? "%lld" : random() % 2 ? "%llu" : "%#llx", (long long)limit);
	for (int i = 0; i < VALUES; i++) {
		__int128 v = as_field(values[i], bytes, is_signed);
		bool answers[] = { v == limit, v != limit, (v < limit), v <= limit, (v > limit),
				   v >= limit, v & limit };

		kept |= answers[op] << i;
	}
	return kept;
}

static unsigned int any(int depth);

static unsigned int one(int depth)
{
	unsigned int kept;

	if (random() % 5 == 0) {
		*end++ = '!';
		return ~one(depth) & ALL;
	}
	if (!depth || end - text > 2000 || random() % 2)
		return comparison();
	*end++ = '(';
	kept = any(depth - 1);
	*end++ = ')';
	return kept;
}

static unsigned int any(int depth)
{
	unsigned int kept = 0, term = one(depth);

	while (end - text < 2000 && random() % 2) {
		bool or = random() % 2;

		end += sprintf(end, or ? " || " : " && ");
		if (or) {
			kept |= term;
			term = ALL;
		}
		term &= one(depth);
	}
	return kept | term;
}

static bool put(const char *path, const char *what)
{
	int fd = open(path, O_WRONLY | O_TRUNC);
	bool taken = write(fd, what, strlen(what)) > 0;

	close(fd);
	return taken;
}

static const char *get(int fd)
{
	static char got[8192];
	ssize_t len = read(fd, got, sizeof(got) - 1);

	got[len > 0 ? len : 0] = '\0';
	return got;
}

static void check_kept(int fire, int pipe, unsigned int kept)
{
	char wanted[2048] = "", *to = wanted;

	for (int i = 0; i < VALUES; i++) {
		dprintf(fire, "%lld", (long long)values[i]);
		if (kept >> i & 1)
			to += sprintf(to, "numbers: value=%lld\n", (long long)values[i]);
	}
	if (strcmp(get(pipe), wanted)) {
		printf("wanted:\n%s", wanted);
		die("the wrong records were kept");
	}
}

int main(int argc, char **argv)
{
	int fire = open("/sys/module/specimen/parameters/numbers", O_WRONLY);
	int pipe = open("trace_pipe", O_RDONLY | O_NONBLOCK);
	int refusals = 0;

	if (argc != 3 || fire < 0 || pipe < 0)
		die("usage: event-filter-model SEED ROUNDS, in tracefs, with specimen loaded");
	srandom(atoi(argv[1]));
	for (int round = atoi(argv[2]); round--;) {
		unsigned int kept;

		for (int i = 0; i < VALUES; i++)
			values[i] = edge();
		end = text;
		kept = any(4);
		*end = '\0';
		if (!put(FILTER, text))
			die("refused");
		check_kept(fire, pipe, kept);

		text[random() % (end - text)] = "()!&|=<~\"x {"[random() % 12];
		if (!put(FILTER, text)) {
			check_kept(fire, pipe, kept);
			refusals++;
		}
	}
	printf("%d\n", refusals);
	return 0;
}
