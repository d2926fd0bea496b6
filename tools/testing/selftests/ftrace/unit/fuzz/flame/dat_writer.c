// SPDX-License-Identifier: GPL-2.0
/*
 * Makes a trace.dat of version 6 from lines of text:
 *
 *	CPU TIME PID KIND VALUE...	a record; kinds[] has the order of the values
 *	lost COUNT			before the next record; a negative count is not stored
 *	symbol ADDRESS NAME		a line of kallsyms
 *	task PID NAME			a line of saved_cmdlines
 *	field KIND NAME [OFFSET SIZE]	the format puts this field elsewhere, or lacks it
 *	instance NAME			later records go there
 *	cut BYTES			the file ends early
 *
 * libtracecmd can write a file only from a running kernel's buffers.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "dat_writer.h"
#include "flame.h"
#include "program.h"

#define CPUS		4
#define PAGE		4096
#define COMM_SIZE	16
#define MOST_FIELDS	7
#define MISSED		(1ULL << 31)
#define MISSED_STORED	(1ULL << 30)
#define OPTION_BUFFER	3

struct field {
	const char	*name;
	int		offset, size;
};

/* A record's values go to the fields from the third on. */
#define COMMON(...) { \
	{ "common_type", 0, 2 }, { "common_pid", 4, 4 }, __VA_ARGS__, { "common_flags", 2, 1 } \
}

static const struct kind {
	const char	*word, *system, *name;
	struct field	fields[MOST_FIELDS + 1];
} kinds[] = {
	{ "enter", "ftrace", "funcgraph_entry", COMMON({ "func", 8, 8 }, { "depth", 16, 4 }) },
	{ "exit", "ftrace", "funcgraph_exit", COMMON({ "func", 8, 8 }, { "depth", 16, 4 },
						     { "calltime", 24, 8 }, { "rettime", 32, 8 }) },
	{ "switch", "sched", "sched_switch", COMMON({ "prev_state", 8, 8 }, { "next_pid", 16, 4 }) },
	{ "wake", "sched", "sched_wakeup", COMMON({ "pid", 8, 4 }) },
	{ "free", "sched", "sched_process_free", COMMON({ "pid", 8, 4 }) },
	{ "fork", "task", "task_newtask", COMMON({ "pid", 8, 4 }, { "comm", 12, COMM_SIZE },
						 { "clone_flags", 32, 8 }) },
	{ "rename", "task", "task_rename", COMMON({ "pid", 8, 4 }, { "newcomm", 12, COMM_SIZE }) },
	{ "other", "irq", "softirq_entry", COMMON({ "vec", 8, 4 }) },
};

/* The start of a sub-buffer with one record. The count of a loss follows the record. */
struct page {
	uint64_t	time, commit;
	uint32_t	header;
	char		data[48];
};

static struct contents {
	struct kind	formats[COUNT_OF(kinds)];
	char		symbols[MAX_SCRIPT], tasks[MAX_SCRIPT], instance[MAX_SCRIPT];
	struct page	pages[BUFFERS][CPUS][MAX_SCRIPT / 8];
	unsigned int	nr_pages[BUFFERS][CPUS];
	long long	lost;
	u64		cut;
} dat;

struct written written[BUFFERS];
bool formats_changed;

void dat_clear(void)
{
	memset(&dat, 0, sizeof(dat));
	memcpy(dat.formats, kinds, sizeof(kinds));
	memset(written, 0, sizeof(written));
	formats_changed = false;
}

static u64 number(const char *word)
{
	return strtoull(word, NULL, 0);
}

/* Return: the index in kinds[], or -1. */
static int kind_of(const char *word)
{
	int kind = COUNT_OF(kinds);

	while (kind-- && strcmp(word, kinds[kind].word))
		;
	return kind;
}

static void put_number(struct page *page, const struct field *field, u64 value)
{
	memcpy(page->data + field->offset, &value, field->size);
}

/* Return: the size of the record. */
static int put_values(struct page *page, const struct field *field, char **values)
{
	int size = 0;

	for (; field->name; field++) {
		const char *value = *values ? *values++ : "";

		if (field->size == COMM_SIZE)
			memcpy(page->data + field->offset, value, strnlen(value, COMM_SIZE));
		else
			put_number(page, field, number(value));
		size = MAX(size, field->offset + field->size);
	}
	return size;
}

static void add_record(int kind, char **words)
{
	int buffer = !!*dat.instance, cpu = number(words[0]) % CPUS, size;
	struct page *page = &dat.pages[buffer][cpu][dat.nr_pages[buffer][cpu]++];

	put_number(page, &kinds[kind].fields[0], kind + 1);
	put_number(page, &kinds[kind].fields[1], number(words[2]));
	size = put_values(page, &kinds[kind].fields[2], words + 4);
	page->time = number(words[1]);
	page->header = size / 4;
	page->commit = (sizeof(page->header) + size) | (dat.lost ? MISSED : 0);
	if (dat.lost > 0) {
		page->commit |= MISSED_STORED;
		memcpy(page->data + size, &dat.lost, sizeof(dat.lost));
	}
	written[buffer].records++;
	written[buffer].entries += kind == kind_of("enter");
	written[buffer].exits += kind == kind_of("exit");
	written[buffer].lost += dat.lost < 0 ? 1 : dat.lost;
	dat.lost = 0;
}

static void change_field(struct kind *format, char **words)
{
	for (struct field *field = format->fields; field->name; field++) {
		if (strcmp(field->name, words[0]))
			continue;
		if (words[1] && words[2])
			*field = (struct field){ field->name, number(words[1]), number(words[2]) };
		else
			field->name = "absent";
		formats_changed = true;
	}
}

static void add_line(char *text, const char *first, const char *between, const char *second)
{
	size_t used = strlen(text);

	snprintf(text + used, MAX_SCRIPT - used, "%s%s%s\n", first, between, second);
}

/* @words end with a NULL. Return: false for a line that means nothing. */
bool dat_take_line(char **words)
{
	int count = 0;

	while (words[count])
		count++;
	if (count == 2 && !strcmp(*words, "lost"))
		dat.lost = (int)number(words[1]);
	else if (count == 2 && !strcmp(*words, "cut"))
		dat.cut = number(words[1]);
	else if (count == 2 && !strcmp(*words, "instance"))
		snprintf(dat.instance, sizeof(dat.instance), "%s", words[1]);
	else if (count == 3 && !strcmp(*words, "symbol"))
		add_line(dat.symbols, words[1], " t ", words[2]);
	else if (count == 3 && !strcmp(*words, "task"))
		add_line(dat.tasks, words[1], " ", words[2]);
	else if (count >= 3 && !strcmp(*words, "field") && kind_of(words[1]) >= 0)
		change_field(&dat.formats[kind_of(words[1])], words + 2);
	else if (count >= 4 && kind_of(words[3]) >= 0)
		add_record(kind_of(words[3]), words);
	else
		return false;
	return true;
}

static FILE *file;

static void write_number(u64 value, size_t size)
{
	fwrite(&value, size, 1, file);
}

static void write_word(const char *word)
{
	fwrite(word, strlen(word) + 1, 1, file);
}

static void write_text(const char *text, size_t size_of_length)
{
	write_number(strlen(text), size_of_length);
	fputs(text, file);
}

static void write_format(int kind)
{
	const struct kind *format = &dat.formats[kind];
	char text[2048], *end = text;

	end += sprintf(end, "name: %s\nID: %d\nformat:\n", format->name, kind + 1);
	for (const struct field *field = format->fields; field->name; field++) {
		end += sprintf(end, "\tfield:int %s;\toffset:%d;\tsize:%d;\tsigned:1;\n%s", field->name,
			       field->offset, field->size, field == format->fields + 1 ? "\n" : "");
	}
	sprintf(end, "\nprint fmt: \"\"\n");
	write_text(text, 8);
}

static void write_formats(void)
{
	const int own = kind_of("exit") + 1;

	write_word("header_page");
	write_text("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		   "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
		   "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		   "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n", 8);
	write_word("header_event");
	write_text("\n", 8);
	write_number(own, 4);
	for (int kind = 0; kind < own; kind++)
		write_format(kind);
	write_number(COUNT_OF(kinds) - own, 4);
	for (int kind = own; kind < (int)COUNT_OF(kinds); kind++) {
		write_word(kinds[kind].system);
		write_number(1, 4);
		write_format(kind);
	}
}

/* A list of each CPU's place in the file, and then their pages. */
static void write_buffer(int buffer)
{
	u64 start = roundup(ftell(file) + sizeof("flyrecord") + CPUS * 16, PAGE), offset = start;

	write_word("flyrecord");
	for (int cpu = 0; cpu < CPUS; offset += PAGE * dat.nr_pages[buffer][cpu++]) {
		write_number(offset, 8);
		write_number(PAGE * dat.nr_pages[buffer][cpu], 8);
	}
	for (int cpu = 0; cpu < CPUS; cpu++) {
		for (unsigned int i = 0; i < dat.nr_pages[buffer][cpu]; i++, start += PAGE) {
			fseek(file, start, SEEK_SET);
			fwrite(&dat.pages[buffer][cpu][i], sizeof(struct page), 1, file);
		}
	}
	fseek(file, start, SEEK_SET);
}

void dat_write(const char *path)
{
	long option = 0, instance, end;

	file = fopen(path, "w");
	if (!file)
		err(2, "%s", path);
	write_word("\027\010Dtracing6");
	write_number(0, 1);
	write_number(sizeof(u64), 1);
	write_number(PAGE, 4);
	write_formats();
	write_text(dat.symbols, 4);
	write_text("", 4);
	write_text(dat.tasks, 8);
	write_number(CPUS, 4);
	write_word("options  ");
	if (*dat.instance) {
		write_number(OPTION_BUFFER, 2);
		write_number(8 + strlen(dat.instance) + 1, 4);
		option = ftell(file);
		write_number(0, 8);
		write_word(dat.instance);
	}
	write_number(0, 2);
	write_buffer(0);
	instance = ftell(file);
	if (option)
		write_buffer(1);
	end = ftell(file);
	if (option) {
		fseek(file, option, SEEK_SET);
		write_number(instance, 8);
	}
	if (fclose(file) || truncate(path, MIN((u64)end, dat.cut ?: UINT64_MAX)))
		err(2, "%s", path);
}
