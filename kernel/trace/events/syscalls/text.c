// SPDX-License-Identifier: GPL-2.0
/* The text of system call events, in "trace" and in their format files. */
#include <linux/fcntl.h>
#include <linux/hex.h>
#include <linux/seq_file.h>
#include <linux/syscalls.h>

#include "events/syscalls/internal.h"
#include "lib/nofault.h"
#include "output/fields.h"
#include "output/output.h"

#define OPEN_FLAG(name) { name, #name }

/* O_TMPFILE includes O_DIRECTORY, and so comes before it. Format files do not have it. */
static const struct trace_print_flags open_flags[] = {
	OPEN_FLAG(O_TMPFILE), OPEN_FLAG(O_WRONLY), OPEN_FLAG(O_RDWR), OPEN_FLAG(O_CREAT),
	OPEN_FLAG(O_EXCL), OPEN_FLAG(O_NOCTTY), OPEN_FLAG(O_TRUNC), OPEN_FLAG(O_APPEND),
	OPEN_FLAG(O_NONBLOCK), OPEN_FLAG(O_DSYNC), OPEN_FLAG(O_DIRECT), OPEN_FLAG(O_LARGEFILE),
	OPEN_FLAG(O_DIRECTORY), OPEN_FLAG(O_NOFOLLOW), OPEN_FLAG(O_NOATIME), OPEN_FLAG(O_CLOEXEC),
};

enum { OPENAT_FLAGS = 2, OPENAT_MODE };

static const struct syscall_metadata *meta_of(struct trace_event *event)
{
	return container_of(event, struct trace_event_call, event)->data;
}

/* @given is the size of the whole buffer, of which these are the first @len bytes. */
static void print_bytes(struct trace_seq *s, const u8 *bytes, unsigned int len, size_t given)
{
	bool has_text = false;
	char *to = trace_seq_room(s, 4 * len + sizeof(" (, ...) \"\"..."));

	if (!to)
		return;
	to = trace_fmt_lit(to, " (");
	for (unsigned int i = 0; i < len; i++) {
		if (i)
			*to++ = ':';
		to = hex_byte_pack(to, bytes[i]);
		has_text |= is_plain_char(bytes[i]);
	}
	if (len < given)
		to = trace_fmt_lit(to, ", " TRUNCATED_MARK);
	*to++ = ')';
	if (has_text) {
		to = trace_fmt_lit(to, " \"");
		for (unsigned int i = 0; i < len; i++)
			*to++ = is_plain_char(bytes[i]) ? bytes[i] : '.';
		*to++ = '"';
		if (len < given)
			to = trace_fmt_lit(to, TRUNCATED_MARK);
	}
	trace_seq_advance(s, to);
}

static void print_copy(struct trace_iterator *iter, const struct syscall_metadata *meta, int arg)
{
	unsigned int word = syscall_copy_word(meta, hweight8(meta->copied & (BIT(arg) - 1))), len;
	const struct syscall_trace_enter *record = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;
	const char *copy;

	/* It was recorded while no instance wanted the bytes. */
	if (word >= iter->ent_size)
		return;
	copy = dynamic_bytes(record, word, false, &len);
	if (!meta->strings) {
		print_bytes(s, copy, len, record->args[meta->length - 1]);
		return;
	}
	trace_seq_lit(s, " \"");
	trace_seq_escaped(s, copy, strnlen(copy, len));
	trace_seq_lit(s, "\"");
}

static void print_open_flags(struct trace_iterator *iter, unsigned int flags)
{
	if (!(flags & O_ACCMODE))
		trace_seq_puts(&iter->seq, flags ? "O_RDONLY|" : "O_RDONLY");
	trace_seq_puts(&iter->seq, trace_print_flags_seq(&iter->tmp_seq, "|", flags, open_flags,
							 ARRAY_SIZE(open_flags)));
}

static void print_openat(struct trace_iterator *iter, const struct syscall_metadata *meta)
{
	const unsigned long *args = ((const struct syscall_trace_enter *)iter->ent)->args;
	struct trace_seq *s = &iter->seq;

	trace_seq_lit(s, "sys_openat(dfd: ");
	trace_seq_dec(s, args[0], 0);
	trace_seq_lit(s, ", filename: ");
	trace_seq_dec(s, args[1], 0);
	print_copy(iter, meta, 1);
	trace_seq_lit(s, ", flags: ");
	print_open_flags(iter, args[OPENAT_FLAGS]);
	if (args[OPENAT_FLAGS] & (O_CREAT | O_TMPFILE))
		trace_seq_printf(s, ", mode: 0%03o", (unsigned int)args[OPENAT_MODE]);
	trace_seq_lit(s, ")\n");
}

static void print_enter(struct trace_iterator *iter, struct trace_event *event)
{
	const struct syscall_trace_enter *record = (const void *)iter->ent;
	bool details = option_on(iter->tr, event_syscall_details);
	bool verbose = option_bit_on(iter->tr, OPT_VERBOSE);
	const struct syscall_metadata *meta = meta_of(event);
	unsigned int shown = details ? meta->copied : meta->paths;
	struct trace_seq *s = &iter->seq;

	if (details && !verbose && meta->syscall_nr == __NR_openat) {
		print_openat(iter, meta);
		return;
	}
	trace_seq_puts(s, meta->name);
	trace_seq_lit(s, "(");
	for (int i = 0; i < meta->nb_args; i++) {
		if (i)
			trace_seq_lit(s, ", ");
		if (verbose)
			trace_seq_printf(s, "%s ", meta->types[i]);
		trace_seq_puts(s, meta->args[i]);
		trace_seq_lit(s, ": ");
		if (details && record->args[i] > 9)
			trace_seq_lit(s, "0x");
		trace_seq_hex(s, record->args[i]);
		if (shown & BIT(i))
			print_copy(iter, meta, i);
	}
	trace_seq_lit(s, ")\n");
}

static void print_exit(struct trace_iterator *iter, struct trace_event *event)
{
	trace_seq_puts(&iter->seq, meta_of(event)->name);
	trace_seq_lit(&iter->seq, " -> 0x");
	trace_seq_hex(&iter->seq, ((const struct syscall_trace_exit *)iter->ent)->ret);
	trace_seq_lit(&iter->seq, "\n");
}

struct trace_event_functions enter_syscall_print_funcs = { .trace = print_enter };
struct trace_event_functions exit_syscall_print_funcs = { .trace = print_exit };

/* Format files */

/* The conversion for argument @i, followed by @more. */
static void show_conversion(struct seq_file *m, const struct syscall_metadata *meta, int i,
			    const char *more)
{
	seq_printf(m, "%s%s: 0x%%08lx%s", i ? ", " : "", meta->args[i], more);
}

static void show_value(struct seq_file *m, const struct syscall_metadata *meta, int i)
{
	const char *name = meta->args[i];

	seq_printf(m, ", ((unsigned long)(REC->%s))", name);
	if (!TRACE_SYSCALL_DECLARES_COPIES || !(meta->copied & BIT(i)))
		return;
	if (meta->strings) {
		seq_printf(m, ", __get_str(__%s_val)", name);
		return;
	}
	/* Debian's trace-cmd and perf cannot parse the shorter __print_dynamic_array(). */
	seq_printf(m, ", __print_array(__get_dynamic_array(__%s_val)", name);
	seq_printf(m, ", __get_dynamic_array_len(__%s_val), 1)", name);
}

/*
 * Print an argument that evaluates to @text if the record has its paths, which perf's samples
 * do not. It indexes past __syscall_nr to read the word "shown".
 */
static void show_if_paths(struct seq_file *m, const struct syscall_metadata *meta, const char *text)
{
	seq_printf(m, ", REC->__syscall_nr[%zu] ? %s : \"\"",
		   (syscall_args_end(meta) - offsetof(struct syscall_trace_enter, nr)) / sizeof(int),
		   text);
}

/* A single path is printed after its pointer. Two are one string, printed after all arguments. */
static void show_undeclared(struct seq_file *m, const struct syscall_metadata *meta)
{
	bool several = hweight8(meta->paths) > 1;
	unsigned long alone = several ? 0 : meta->paths;

	seq_putc(m, '"');
	for (int i = 0; i < meta->nb_args; i++)
		show_conversion(m, meta, i, alone & BIT(i) ? "%s" : "");
	seq_puts(m, several ? "%s%s\"" : "\"");
	for (int i = 0; i < meta->nb_args; i++) {
		show_value(m, meta, i);
		if (alone & BIT(i))
			show_if_paths(m, meta, "__get_str(common_type)");
	}
	if (several) {
		show_if_paths(m, meta, "\", paths:\"");
		show_if_paths(m, meta, "__get_str(common_type)");
	}
}

static void show_declared(struct seq_file *m, const struct syscall_metadata *meta)
{
	const char *copy = meta->strings ? " \\\"%s\\\"" : " (%s)";

	seq_putc(m, '"');
	for (int i = 0; i < meta->nb_args; i++)
		show_conversion(m, meta, i, meta->copied & BIT(i) ? copy : "");
	seq_putc(m, '"');
	for (int i = 0; i < meta->nb_args; i++)
		show_value(m, meta, i);
}

static void show_openat(struct seq_file *m, const struct syscall_metadata *meta)
{
	seq_putc(m, '"');
	show_conversion(m, meta, 0, "");
	show_conversion(m, meta, 1, " \\\"%s\\\", flags: %s%s, mode: 0%03o\"");
	show_value(m, meta, 0);
	show_value(m, meta, 1);
	seq_printf(m, ", (REC->flags & ~%d) && !(REC->flags & %d) ? \"O_RDONLY|\" : \"\"", O_ACCMODE,
		   O_ACCMODE);
	seq_puts(m, ",  REC->flags ? __print_flags(REC->flags, \"|\"");
	for (int i = 1; i < ARRAY_SIZE(open_flags); i++)
		seq_printf(m, ", { %#lx, \"%s\" }", open_flags[i].mask, open_flags[i].name);
	seq_puts(m, ") : \"O_RDONLY\",  ((unsigned long)(REC->mode))");
}

void event_syscall_show_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	const struct syscall_metadata *meta = call->data;

	if (call == meta->exit_event)
		seq_puts(m, "\"0x%lx\", REC->ret");
	else if (!TRACE_SYSCALL_DECLARES_COPIES)
		show_undeclared(m, meta);
	else if (meta->syscall_nr == __NR_openat)
		show_openat(m, meta);
	else
		show_declared(m, meta);
}
