// SPDX-License-Identifier: GPL-2.0
/*
 * An input is a script of writes to tracefs, through the files' own operations:
 *
 *	>>FILE, >FILE	later lines go there, appended or with O_TRUNC. FILE is one
 *			of the top level, or SYSTEM/EVENT/NAME.
 *	TEXT		one write, which a '\' at its end carries on to the next line
 *	?TEXT		the same. In a seed it must be refused, and any other accepted.
 *
 * Whatever the text, this must hold:
 *
 * - A refusal has a reason and a column within its line, and changes nothing.
 * - What a file shows, it takes back, and then shows again.
 * - With any one allocation failing, a write gives ENOMEM or its usual result.
 * - What was defined can happen and be printed. Removing it frees all its memory.
 */
#include <linux/jhash.h>

#include "harness.h"
#include "events/files.h"
#include "fs/control.h"

unsigned long fuzz_lines, fuzz_accepted, fuzz_starved;

static LIST_HEAD(tables);
static long blocks_at_boot;

/* Where writes go. @file is @real, but for the handler, which is checked. */
static struct {
	char path[128];
	int flags;
	const struct trace_file *real;
	struct trace_file file;
	struct list_ops list;
} target;

static bool starving;
static char reason[sizeof_field(struct refusal, text)];

DEFINE_FREE(text, char *, free(_T))

int trace_fs_register(struct trace_files *set)
{
	list_add_tail(&set->link, &tables);
	return 0;
}

static bool find_in(const struct trace_file *files, const char *name, struct trace_node *node)
{
	for (node->file = files; node->file->name; node->file++)
		if (!strcmp(node->file->name, name))
			return node->file->set || node->file->list;
	return false;
}

static bool find_node(const char *path, struct trace_node *node)
{
	char copy[sizeof(target.path)], *name = copy, *system, *event;
	struct trace_files *set;

	*node = (struct trace_node){ .tr = &trace_top_level, .cpu = RB_ALL_CPUS };
	list_for_each_entry(set, &tables, link) {
		if (find_in(set->files, path, node)) {
			node->data = node->file->data;
			return true;
		}
	}
	strscpy(copy, path);
	system = strsep(&name, "/");
	event = strsep(&name, "/");
	node->data = name ? event_file_find(&trace_top_level, system, event) : NULL;
	return node->data && find_in(event_dir_files, name, node);
}

struct seq_file *sink(void)
{
	static char text[SZ_1M];
	static struct seq_file m = { .buf = text, .size = sizeof(text) };

	m.count = 0;
	return &m;
}

static int open_node(struct file *file, const struct trace_node *node, int flags)
{
	*file = (struct file){ .f_mode = FMODE_WRITE, .f_flags = flags, .f_count = ATOMIC_INIT(1) };
	guard(mutex)(&trace_mutex);
	return trace_fs_ctl_open(file, node);
}

/* An empty trigger file has a comment, which is left out. */
char *read_file(const char *path)
{
	struct seq_file *m = sink(), *opened;
	struct trace_node node;
	struct file file;
	loff_t pos = 0;
	void *item;

	if (!find_node(path, &node))
		return NULL;
	check(!open_node(&file, &node, 0), "%s cannot be opened", path);
	opened = file.private_data;
	m->private = opened->private;
	for (item = opened->op->start(m, &pos); item; item = opened->op->next(m, item, &pos))
		opened->op->show(m, item);
	opened->op->stop(m, item);
	trace_fs_ctl_release(NULL, &file);
	if (str_has_prefix(m->buf, "# "))
		m->count = 0;
	seq_putc(m, '\0');
	return memcpy(malloc(m->count), m->buf, m->count);
}

static int checked_handler(struct input *in)
{
	const char *start = in->text, *end = start + strlen(start);
	int err = (target.real->set ?: target.real->list->add)(in);

	if (!err || (starving && !allocations_left))
		return err;
	check(in->why.text[0], "error %d has no reason", err);
	/* A word that is missing would have come after a blank. */
	check(!in->why.at || (in->why.at >= start && in->why.at <= end + 1),
	      "the column of \"%s\" is outside the line", in->why.text);
	strscpy(reason, in->why.text);
	return err;
}

/* Open, write and close. The @nth allocation fails, if there are that many. */
static int write_file(const char *text, size_t len, int flags, unsigned int nth)
{
	struct trace_node node;
	struct file file;
	int err;

	find_node(target.path, &node);
	target.real = node.file;
	target.file = *node.file;
	if (node.file->set) {
		target.file.set = checked_handler;
	} else {
		target.list = *node.file->list;
		target.list.add = checked_handler;
		target.file.list = &target.list;
	}
	node.file = &target.file;

	being_written = text;
	starving = nth;
	allocations_left = nth;
	err = open_node(&file, &node, flags);
	if (!err) {
		err = trace_fs_ctl_write(&file, text, len, NULL);
		err = err < 0 ? err : trace_fs_ctl_flush(&file, NULL);
		trace_fs_ctl_release(NULL, &file);
	}
	starving = nth && !allocations_left;
	allocations_left = 0;
	host_run_pending();
	check(!err || starving || trace_top_level.errors.count, "error %d is not in error_log", err);
	trace_log_clear(&trace_top_level.errors);
	return err;
}

static void must_show(const char *wanted, const char *when)
{
	char *shown __free(text) = read_file(target.path);

	check(!strcmp(shown, wanted), "%s, %s shows\n%sand not\n%s", when, target.path, shown, wanted);
}

static void must_take(const char *prefix, const char *text, int len, int flags)
{
	char *whole __free(text) = malloc(len + 2);

	/* A listing may be longer than a line can be. */
	if (len >= MAX_ITEM)
		len = 0;
	len = sprintf(whole, "%s%.*s", prefix, len, text);
	check(!write_file(whole, len, flags, 0), "%s refuses its own\n%s%s", target.path, whole, reason);
}

/* Lines that were added are removed by their text, last first, and added again. */
static void write_back(const char *before)
{
	char *after __free(text) = read_file(target.path);
	const char *added = after + strlen(before), *end = after + strlen(after);

	if (!target.real->list || !target.real->list->lines || target.real->list->defer_trunc) {
		if (target.real->show || target.real->seq_ops)
			must_take("", after, end - after, O_TRUNC);
	} else if (strstarts(after, before) && added < end) {
		for (const char *line = end - 1, *stop = end; line >= added; line--) {
			if (line == added || line[-1] == '\n') {
				must_take("!", line, stop - line, O_APPEND);
				stop = line;
			}
		}
		must_show(before, "with its new lines removed");
		must_take("", added, end - added, O_APPEND);
	}
	must_show(after, "written back");
}

/* Most lists are emptied by the open, whatever becomes of the write. */
static int truncate_first(void)
{
	struct trace_node node;

	if (!find_node(target.path, &node))
		return -ENOENT;
	if (target.flags != O_TRUNC || !node.file->list || node.file->list->defer_trunc)
		return 0;
	return write_file("", 0, O_TRUNC, 0);
}

/* Allocation @nth fails first, then each one after it if @all, and then none. */
static int run_line(const char *text, size_t len, unsigned int nth, bool all)
{
	char *before __free(text) = NULL;
	int err = truncate_first(), other = 0;

	before = read_file(target.path);
	if (err)
		return err;
	for (;; nth = all ? nth + 1 : 0) {
		err = write_file(text, len, target.flags, nth);
		if (err)
			must_show(before, starving ? "without memory" : "after a refusal");
		fuzz_starved += starving;
		if (!err || !starving)
			break;
		if (err != -ENOMEM)
			other = err;
	}
	check(!other || other == err, "without memory, error %d in place of %d", other, err);
	fuzz_lines++;
	fuzz_accepted += !err;
	if (!err)
		write_back(before);
	return err;
}

/* Copies the next write to @to, with its newline, and returns its length. */
static size_t take_write(char *to, const char **script, const char *end)
{
	size_t len = 0;

	while (*script < end) {
		char c = *(*script)++;

		if (c == '\n' && (!len || to[len - 1] != '\\'))
			break;
		len -= c == '\n';
		to[len++] = c;
	}
	to[len++] = '\n';
	to[len] = '\0';
	return len;
}

static void select_all_tasks(void)
{
	static const char *const lists[] = {
		"set_event_pid", "set_event_notrace_pid", "set_ftrace_pid", "set_ftrace_notrace_pid",
		"set_trace_cgroup",
	};

	for (int i = 0; i < ARRAY_SIZE(lists); i++) {
		strscpy(target.path, lists[i]);
		check(!write_file("", 0, O_TRUNC, 0), "%s cannot be emptied", target.path);
	}
}

void fuzz_script(const char *script, size_t size, bool is_seed)
{
	const char *end = script + min(size, MAX_SCRIPT);
	char text[MAX_SCRIPT + 2];

	target.path[0] = '\0';
	while (script < end) {
		size_t len = take_write(text, &script, end);
		bool doubted = *text == '?', append = text[1] == '>';
		u32 hash = jhash(text, len, size);
		int err;

		if (*text == '>') {
			text[len - 1] = '\0';
			strscpy(target.path, text + 1 + append);
			target.flags = append ? O_APPEND : O_TRUNC;
			continue;
		}
		err = run_line(text + doubted, len - doubted, is_seed ? 1 : (u8)hash >> (hash >> 30), is_seed);
		check(!is_seed || doubted == !!err, "%s: %s%s", target.path, text, err ? reason : "accepted");
	}
	tracer_exercise();
	select_all_tasks();
	tracer_reset();
	host_run_pending();
	check(blocks_in_use == blocks_at_boot, "%ld blocks have leaked", blocks_in_use - blocks_at_boot);
}

void fuzz_boot(void)
{
	memory_boot();
	seq_file_init();
	cgroups_boot();
	tracer_boot();
	functions_boot();
	host_boot();
	host_run_pending();
	blocks_at_boot = blocks_in_use;
}
