// SPDX-License-Identifier: GPL-2.0
/*
 * hist-model SEED ROUNDS, in the directory of oom:mark_victim
 *
 * Makes random histograms, injects random events, and compares the hist file
 * with a model's. Then it spoils each command ten times. A spoilt one is either
 * refused with a reason, or is shown as a line that removes it again. Prints
 * how many were refused.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERROR_LOG "../../../error_log"

enum { FIELDS = 4, MOST_KEYS = 3, MOST_VALUES = 3, SIZE = 128, HITS = 200, TEXT = 1 << 17 };

typedef unsigned long long u64;

static const struct {
	const char *name;
	bool is_signed;
} fields[FIELDS] = { { "pid", true }, { "oom_score_adj", true }, { "uid" }, { "total_vm" } };

/* Some begin alike, and some end just where a word of the key does. */
static const char *const names[] = { "", "a", "1234567", "12345678", "123456789", "1234567890123456" };

struct event {
	u64 fields[FIELDS];
	const char *comm;
};

/* A field, and then up to three signs, each with a field or, after a field, a constant. */
struct column {
	enum { PLAIN, HEX, LOG2, BUCKETS, COMM } kind;
	int length, field[4];
	u64 constant[4];
	char sign[4], text[100];
};

struct row {
	u64 keys[MOST_KEYS], sums[1 + MOST_VALUES];
	const char *comm;
};

static struct column keys[MOST_KEYS], values[MOST_VALUES];
static int key_count, value_count, row_count, dropped;
static struct row rows[SIZE];
static bool descending;
static char command[1024];

static int below(int limit)
{
	return random() % limit;
}

static __attribute__((__format__(printf, 2, 3))) void append(char *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsprintf(text + strlen(text), format, args);
	va_end(args);
}

static bool put(const char *file, int flags, const char *text)
{
	int fd = open(file, O_WRONLY | flags);
	bool taken;

	if (fd < 0)
		err(1, "%s", file);
	taken = write(fd, text, strlen(text)) >= 0;
	return !close(fd) && taken;
}

static const char *get(const char *file)
{
	static char text[TEXT];
	FILE *from = fopen(file, "r");

	if (!from)
		err(1, "%s", file);
	text[fread(text, 1, sizeof(text) - 1, from)] = '\0';
	fclose(from);
	return text;
}

static void make_column(struct column *column, bool is_key)
{
	*column = (struct column){ .length = below(2) ? 1 : 2 + below(3) };
	if (column->length == 1)
		column->kind = below(is_key ? COMM + 1 : LOG2);

	for (int i = 0; i < column->length; i++) {
		column->sign[i] = i ? "+-*/"[below(4)] : '+';
		column->field[i] = below(FIELDS);
		column->constant[i] = i && !column->constant[i - 1] && below(2) ? 1 + below(9) : 0;
		append(column->text, "%.*s", !!i, &column->sign[i]);
		if (column->constant[i])
			append(column->text, "%llu", column->constant[i]);
		else
			append(column->text, "%s", column->kind == COMM ? "comm" : fields[column->field[i]].name);
	}
}

static void append_columns(const char *what, struct column *columns, int count)
{
	static const char *const modifiers[] = { "", ".hex", ".log2", ".buckets=5", "" };

	for (int i = 0; i < count; i++) {
		make_column(&columns[i], columns == keys);
		append(command, "%s%s%s", i ? "," : what, columns[i].text, modifiers[columns[i].kind]);
	}
}

static void make_command(void)
{
	key_count = 1 + below(MOST_KEYS);
	value_count = below(MOST_VALUES + 1);
	descending = below(2);
	sprintf(command, "hist:size=%d:sort=hitcount%s", SIZE, descending ? ".descending" : "");
	append_columns(":keys=", keys, key_count);
	append_columns(":vals=", values, value_count);
	if (below(2))
		append(command, ":x=pid,y=$x*uid,z=comm:onmax($y).snapshot()");
}

static u64 evaluate(const struct column *column, const struct event *event)
{
	u64 sum = 0, product = 0;
	bool minus = false;

	for (int i = 0; i < column->length; i++) {
		u64 operand = column->constant[i] ?: event->fields[column->field[i]];

		if (column->sign[i] == '*') {
			product *= operand;
		} else if (column->sign[i] == '/') {
			product = operand ? product / operand : -1ULL;
		} else {
			sum += minus ? -product : product;
			product = operand;
			minus = column->sign[i] == '-';
		}
	}
	sum += minus ? -product : product;

	if (column->kind == LOG2)
		return sum > 1 ? 64 - __builtin_clzll(sum - 1) : 0;
	return column->kind == BUCKETS ? sum - sum % 5 : sum;
}

static bool is_signed(const struct column *column)
{
	return column->kind <= HEX && fields[column->field[0]].is_signed;
}

static int compare_keys(const struct row *a, const struct row *b)
{
	for (int i = 0; i < key_count; i++) {
		u64 bias = is_signed(&keys[i]) ? 1ULL << 63 : 0;
		u64 ours = a->keys[i] + bias, theirs = b->keys[i] + bias;
		int order = keys[i].kind == COMM ? strcmp(a->comm, b->comm) :
						   (ours > theirs) - (ours < theirs);

		if (order)
			return order;
	}
	return 0;
}

static int compare_rows(const void *first, const void *second)
{
	const struct row *a = first, *b = second;
	int order = a->sums[0] - b->sums[0];

	return order ? (descending ? -order : order) : compare_keys(a, b);
}

static void happen(int spread)
{
	struct event event = {
		{ below(spread) - 3, below(spread) - 3, -below(spread) & 0xffffffffU,
		  (u64)below(spread) << 40 },
		names[below(sizeof(names) / sizeof(*names))],
	};
	struct row new = { .comm = event.comm }, *row = rows;
	char text[200] = "";

	for (int i = 0; i < FIELDS; i++)
		append(text, "%s=%lld ", fields[i].name, event.fields[i]);
	append(text, "comm=\"%s\"", event.comm);
	if (!put("inject", 0, text))
		err(1, "%s", text);

	for (int i = 0; i < key_count; i++)
		new.keys[i] = evaluate(&keys[i], &event);
	while (row < rows + row_count && compare_keys(row, &new))
		row++;
	if (row == rows + SIZE) {
		dropped++;
		return;
	}
	if (row == rows + row_count)
		rows[row_count++] = new;
	row->sums[0]++;
	for (int i = 0; i < value_count; i++)
		row->sums[1 + i] += evaluate(&values[i], &event);
}

static void append_row(char *text, const struct row *row)
{
	for (int i = 0; i < key_count; i++) {
		u64 key = row->keys[i];

		append(text, "%s%s: ", i ? ", " : "{ ", keys[i].text);
		if (keys[i].kind == COMM)
			append(text, "%-50s", row->comm);
		else if (keys[i].kind == BUCKETS)
			append(text, "~ %llu-%llu", key, key + 4);
		else if (keys[i].kind == PLAIN)
			append(text, is_signed(&keys[i]) ? "%10lld" : "%10llu", key);
		else
			append(text, keys[i].kind == HEX ? "%llx" : "~ 2^%-2llu", key);
	}
	append(text, " } hitcount: %10llu", row->sums[0]);
	for (int i = 0; i < value_count; i++)
		append(text, values[i].kind == HEX ? "  %s: %10llx" : "  %s: %10llu", values[i].text,
		       row->sums[1 + i]);
	append(text, "\n");
}

static void check_counting(void)
{
	static char wanted[TEXT];
	int spread = 1 + below(20);
	char totals[100];
	const char *got;

	if (!put("trigger", O_TRUNC, command))
		errx(1, "%s", get(ERROR_LOG));
	row_count = 0;
	dropped = 0;
	for (int i = 0; i < HITS; i++)
		happen(spread);

	qsort(rows, row_count, sizeof(*rows), compare_rows);
	strcpy(wanted, "#\n\n");
	for (int i = 0; i < row_count; i++)
		append_row(wanted, &rows[i]);
	append(wanted, "\n");
	sprintf(totals, "Hits: %d\n    Entries: %d\n    Dropped: %d\n", HITS - dropped, row_count, dropped);
	got = get("hist");
	if (!strstr(got, wanted) || !strstr(got, totals))
		errx(1, "got\n%s\nwanted\n%s%s", got, wanted, totals);
	put("trigger", O_TRUNC, "");
}

static bool check_spoilt(void)
{
	static const char odd[] = ":,.=$()+-*/ 0x\xff";
	char spoilt[sizeof(command) + 8], removal[2 * sizeof(command)] = "!";
	int at = 5 + below(strlen(command) - 5);

	sprintf(spoilt, "%.*s%.*s%s", at, command, below(3) ? 1 : 0, &odd[below(sizeof(odd) - 1)],
		command + at + below(2));
	put(ERROR_LOG, O_TRUNC, "");
	if (!put("trigger", O_APPEND, spoilt)) {
		if (!strstr(get(ERROR_LOG), "mark_victim: error: ") || *get("trigger") != '#')
			errx(1, "'%s' was refused without a reason, or left something", spoilt);
		return true;
	}
	happen(5);
	get("hist");
	append(removal, "%s", get("trigger"));
	if (!put("trigger", O_APPEND, removal) || *get("trigger") != '#')
		errx(1, "'%s' is not removed by '%s'\n%s", spoilt, removal, get(ERROR_LOG));
	return false;
}

int main(int argc, char **argv)
{
	int refused = 0;

	if (argc != 3)
		errx(2, "usage: hist-model SEED ROUNDS");
	srandom(atoi(argv[1]));
	for (int round = atoi(argv[2]); round; round--) {
		make_command();
		check_counting();
		for (int i = 0; i < 10; i++)
			refused += check_spoilt();
	}
	printf("%d\n", refused);
	return 0;
}
