// SPDX-License-Identifier: GPL-2.0
/*
 * dynamic-model SEED ROUNDS
 *
 * Writes random batches of definitions and removals, formatted at random, to
 * dynamic_events. After each, the errno and the file must be what a list in
 * this program predicts. Some lines have a byte changed at random: those must
 * be explained and change nothing, or else give a list that can be written back.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text-files.h"

#define NAMES 4
#define LENGTH(array) (sizeof(array) / sizeof(*(array)))
#define ANY(array) ((array)[random() % LENGTH(array)])

struct event {
	bool user, on;
	int name;
	char fields[256];
};

struct list {
	struct event events[2 * NAMES];
	int count;
};

static const char *const groups[] = { "synthetic", "user_events" };
static const char *const blanks[] = { " ", " ", "  ", "\t", " \t " };
static const char *const semicolons[] = { ";", "; ", " ; ", ";;", ";\t" };
static const char *const types[][6] = {
	{ "u8", "unsigned int", "pid_t", "char[8]", "char[]", "unsigned long[]" },
	{ "s64", "unsigned short", "char", "char[8]", "__data_loc char[]", "__rel_loc unsigned char[]" },
};

static char *shown(const struct list *list, char *text)
{
	*text = '\0';
	for (const struct event *event = list->events; event < list->events + list->count; event++)
		ADD(text, event->user ? "u:e%d %s\n" : "s:synthetic/e%d\t%s\n", event->name,
		    event->fields);
	return text;
}

static int define(struct list *list, char *text)
{
	struct event new = { .user = random() % 2, .name = random() % NAMES };

	ADD(text, "%se%d%s", new.user ? "u:" : random() % 2 ? "s:" : "s:synthetic/", new.name,
	    ANY(blanks));
	for (int i = 0, count = 1 + random() % 3; i < count; i++) {
		const char *type = ANY(types[new.user]);

		ADD(text, "%s%s%sf%d", i ? ANY(semicolons) : "", type, ANY(blanks), i);
		ADD(new.fields, "%s%s f%d", i ? "; " : "", type, i);
	}
	ADD(text, "%s%s", random() % 2 ? "" : ANY(semicolons), random() % 4 ? "" : " # why");

	for (const struct event *old = list->events; old < list->events + list->count; old++)
		if (old->user == new.user && old->name == new.name)
			return !new.user ? EEXIST : strcmp(old->fields, new.fields) ? EADDRINUSE : 0;
	list->events[list->count++] = new;
	return 0;
}

/* A negative @group or @name is any. */
static int take_out(struct list *list, int group, int name)
{
	int kept = 0, error = ENOENT;

	for (int i = 0; i < list->count; i++) {
		struct event event = list->events[i];

		if ((group >= 0 && group != event.user) || (name >= 0 && name != event.name))
			list->events[kept++] = event;
		else if (error != EBUSY)
			error = event.on ? EBUSY : 0;
	}
	list->count = kept;
	return error;
}

static int removal(struct list *list, char *text)
{
	int group = random() % 3 - 1, name = group < 0 || random() % 4 ? random() % NAMES : -1;

	ADD(text, "%s", random() % 2 ? "-:" : "!x:");
	if (group >= 0)
		ADD(text, "%s/", groups[group]);
	if (name >= 0)
		ADD(text, "e%d", name);
	return take_out(list, group, name);
}

static void wrong(const char *what, const char *text, int error)
{
	char now[TEXT];

	printf("%s, with %s after:\n%s\nThe file has:\n%s", what, strerrorname_np(error), text,
	       get("dynamic_events", now));
	exit(1);
}

static void batch(struct list *list)
{
	char text[2048] = "", wanted[TEXT], got[TEXT];
	bool truncate = random() % 10 == 0;
	struct list next = *list;
	int error, predicted = truncate && take_out(&next, -1, -1) == EBUSY ? EBUSY : 0;

	if (!predicted)
		*list = next;
	for (int lines = 1 + random() % 4; lines--;) {
		error = random() % 4 ? define(&next, text) : removal(&next, text);
		predicted = predicted ?: error;
		ADD(text, "%s", random() % 4 ? "\n" : "\r\n");
	}
	error = put("dynamic_events", text, truncate ? O_TRUNC : O_APPEND);
	if (error != predicted)
		wrong(strerror(predicted), text, error);
	if (!error)
		*list = next;
	if (strcmp(get("dynamic_events", got), shown(list, wanted)))
		wrong(wanted, text, error);
}

/* This also shows that the event's directory is there. */
static void flip(struct event *event)
{
	char path[64];

	event->on = !event->on && random() % 2;
	sprintf(path, "events/%s/e%d/enable", groups[event->user], event->name);
	if (put(path, event->on ? "1" : "0", 0))
		wrong("no switch", path, errno);
}

static void garble(void)
{
	static const char bytes[] = " ;[]/:.!-#%09ux\x01\xff";
	char text[512] = "", first[TEXT], second[TEXT];
	int error;

	define(&(struct list){}, text);
	text[random() % strlen(text)] = bytes[random() % strlen(bytes)];
	put("error_log", "", O_TRUNC);
	error = put("dynamic_events", text, O_APPEND);
	get("dynamic_events", first);
	if (error && (*first || !strstr(get("error_log", second), "error: ") ||
		      strstr(second, "failed with")))
		wrong("a refusal is not explained, or left something", text, error);
	error = put("dynamic_events", first, O_TRUNC);
	if (error || strcmp(first, get("dynamic_events", second)))
		wrong("the list cannot be written back", text, error);
	put("dynamic_events", "", O_TRUNC);
}

int main(int argc, char **argv)
{
	struct list list = {};

	if (argc != 3) {
		fputs("usage: dynamic-model SEED ROUNDS\n", stderr);
		return 2;
	}
	srandom(atoi(argv[1]));
	for (int round = atoi(argv[2]); round--;)
		garble();
	for (int round = atoi(argv[2]); round--;) {
		batch(&list);
		if (list.count && random() % 4 == 0)
			flip(&list.events[random() % list.count]);
	}
	return put("set_event", "", O_TRUNC) || put("dynamic_events", "", O_TRUNC);
}
