// SPDX-License-Identifier: GPL-2.0
/*
 * An entry and an exit event for each system call. SYSCALL_DEFINEn() defines them. This file
 * gives them their fields, and their hits from the tracepoints sys_enter and sys_exit.
 *
 * An entry also records the text of its path arguments, but the format file cannot declare a
 * field for it. perf trace would print a field after the arguments as one more argument. A
 * field before them, among the common fields, would shift the structures that bcc and bpftrace
 * build. So "print fmt" reaches the text through an existing field: libtraceevent treats
 * __get_str() of a 2-byte field as an offset, and the text is placed at the offset that equals
 * the event's type number, common_type. To keep records short, these events get the lowest
 * numbers.
 *
 *	header | nr | arguments | struct syscall_paths | zeroes |  "/old" "/new" NUL
 *
 * Filters, histograms and event probes find each path as a field __ARGUMENT_val.
 */
#include <linux/kallsyms.h>
#include <linux/nospec.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/syscalls.h>
#include <trace/events/syscalls.h>
#include <asm/syscall.h>

#include "events/internal.h"
#include "events/syscall_record.h"
#include "events/syscalls/syscalls.h"
#include "lib/nofault.h"
#include "lib/scratch.h"
#include "lib/seq.h"
#include "lib/symbol_names.h"
#include "output/output.h"

#define MAX_ARGS 6

/* Maximum size of a recorded path. Two fit in one record of the smallest sub-buffer. */
#define MAX_PATH_TEXT	1920
#define MAX_PATHS	2
#define PATHS_ROOM	(MAX_PATHS * (MAX_PATH_TEXT + sizeof(" \"\"")))

/*
 * The __data_loc of an empty path points to a NUL in the padding after the number, since a
 * length of 0 would mean a fault.
 */
#define NO_PATH (1 << 16 | offsetofend(struct syscall_trace_enter, nr))

/* BPF programs look this up by name. */
struct syscall_trace_exit {
	struct trace_entry ent;
	int nr;
	long ret;
};

enum { ENTER, EXIT };

/* The listeners of each enabled event. They are never freed, so clearing an entry needs no wait. */
static struct event_listeners *by_nr[2][NR_syscalls];
static unsigned int attached[2];
static const char *names[NR_syscalls] __ro_after_init;
DEFINE_STATIC_KEY_FALSE(syscall_paths_traced);

static __always_inline struct event_listeners *listeners_for(int side, struct pt_regs *regs, long nr)
{
#ifdef ARCH_TRACE_IGNORE_COMPAT_SYSCALLS
	/* Compat system calls are numbered differently. */
	if (arch_trace_is_compat_syscall(regs))
		return NULL;
#endif
	if ((unsigned long)nr >= NR_syscalls)
		return NULL;
	return READ_ONCE(by_nr[side][array_index_nospec(nr, NR_syscalls)]);
}

static __always_inline void *reserve(struct trace_event_buffer *buf, struct event_listeners *listeners,
				     unsigned int size, long nr, unsigned long ip)
{
	struct syscall_trace_enter *record;

	buf->ip = ip;
	buf->count = 1;
	buf->task = NULL;
	record = trace_event_buffer_reserve(buf, listeners, size);
	if (record) {
		/* Zero the padding after the number: unprivileged perf users can read it. */
		*(u64 *)((void *)record + sizeof(record->ent)) = 0;
		record->nr = nr;
	}
	return record;
}

/* Fault in the paths before the tracepoint reads them. An unreadable one is recorded as empty. */
void syscall_trace_touch_paths(struct pt_regs *regs, long nr)
{
	struct event_listeners *listeners = listeners_for(ENTER, regs, nr);
	const struct syscall_metadata *meta = listeners ? listeners->call->data : NULL;
	unsigned long args[MAX_ARGS];
	unsigned int i;

	if (!meta || !meta->paths)
		return;
	syscall_get_arguments(current, regs, args);
	for_each_set_bit(i, &meta->paths, MAX_ARGS)
		if (!strnlen_user((const char __user *)args[i], MAX_PATH_TEXT))
			break;
}

/* Adds a blank and the path in quotes at @to. Returns the length of the path alone. */
static unsigned int quote_path(char *to, unsigned long from)
{
	unsigned int size;

	to = trace_fmt_lit(to, " \"");
	size = copy_str_nofault(to, from, MAX_PATH_TEXT, true) ?: 1;
	if (size == MAX_PATH_TEXT)
		mark_truncated(to, size);
	memcpy(to + size - 1, "\"", sizeof("\""));
	return size - 1;
}

static noinline void enter_with_paths(struct event_listeners *listeners, struct pt_regs *regs, long nr,
				      unsigned long ip)
{
	const struct syscall_metadata *meta = listeners->call->data;
	char *text = trace_scratch_get(PATHS_ROOM);
	unsigned int text_at = listeners->type, len = 0, found = 0;
	struct trace_event_buffer buffer __uninitialized;
	unsigned long args[MAX_ARGS] __uninitialized;
	u32 words[MAX_PATHS] __uninitialized;
	struct syscall_trace_enter *record;

	syscall_get_arguments(current, regs, args);
	for (unsigned long left = text ? meta->paths : 0; left; left &= left - 1) {
		unsigned int path_len = quote_path(text + len, args[__ffs(left)]);

		words[found++] = path_len ? path_len << 16 | (text_at + len + strlen(" \"")) : NO_PATH;
		len += path_len + strlen(" \"\"");
	}
	record = reserve(&buffer, listeners, text_at + len + 1, nr, ip);
	if (record) {
		struct syscall_paths *paths = (void *)&record->args[meta->nb_args];

		memcpy(record->args, args, meta->nb_args * sizeof(long));
		memset(paths, 0, (void *)record + text_at + 1 - (void *)paths);
		if (found) {
			paths->shown = true;
			while (found--)
				paths->words[found] = words[found];
			memcpy((void *)record + text_at, text, len + 1);
		}
		trace_event_buffer_commit(&buffer);
	}
	if (text)
		trace_scratch_put(PATHS_ROOM);
}

static noinline void record_enter(struct event_listeners *listeners, struct pt_regs *regs, long nr,
				  unsigned long ip)
{
	const struct syscall_metadata *meta = listeners->call->data;
	struct trace_event_buffer buffer __uninitialized;
	unsigned long args[MAX_ARGS] __uninitialized;
	struct syscall_trace_enter *record;
	unsigned int count = meta->nb_args;

	if (meta->paths) {
		enter_with_paths(listeners, regs, nr, ip);
		return;
	}
	record = reserve(&buffer, listeners, sizeof(*record) + count * sizeof(long), nr, ip);
	if (!record)
		return;
	if (count) {
		syscall_get_arguments(current, regs, args);
		while (count--)
			WRITE_ONCE(record->args[count], args[count]);
	}
	trace_event_buffer_commit(&buffer);
}

/* These two probes run for every system call of every task, so they return as early as they can. */

static void probe_enter(void *unused, struct pt_regs *regs, long nr)
{
	struct event_listeners *listeners = listeners_for(ENTER, regs, nr);

	if (listeners)
		record_enter(listeners, regs, nr, _RET_IP_);
}

static noinline void record_exit(struct event_listeners *listeners, long nr, long ret, unsigned long ip)
{
	struct trace_event_buffer buffer __uninitialized;
	struct syscall_trace_exit *record = reserve(&buffer, listeners, sizeof(*record), nr, ip);

	if (record) {
		record->ret = ret;
		trace_event_buffer_commit(&buffer);
	}
}

static void probe_exit(void *unused, struct pt_regs *regs, long ret)
{
	long nr = syscall_get_nr(current, regs);
	struct event_listeners *listeners = listeners_for(EXIT, regs, nr);

	if (listeners)
		record_exit(listeners, nr, ret, _RET_IP_);
}

static int attach(struct trace_event_call *call, bool on)
{
	const struct syscall_metadata *meta = call->data;
	int side = call == meta->exit_event;
	struct tracepoint *tp = side == ENTER ? &__tracepoint_sys_enter : &__tracepoint_sys_exit;
	void *probe = side == ENTER ? (void *)probe_enter : (void *)probe_exit;

	if (on && !attached[side]) {
		int err = tracepoint_probe_register(tp, probe, NULL);

		if (err)
			return err;
	}
	attached[side] += on ? 1 : -1;
	if (!attached[side])
		tracepoint_probe_unregister(tp, probe, NULL);

	if (side == ENTER && meta->paths && on)
		static_branch_inc(&syscall_paths_traced);
	else if (side == ENTER && meta->paths)
		static_branch_dec(&syscall_paths_traced);
	/*
	 * Pairs with the address dependency in listeners_for(): the listeners are initialized
	 * before a probe can see them.
	 */
	smp_store_release(&by_nr[side][meta->syscall_nr], on ? call->listeners : NULL);
	return 0;
}

/* Where a record has the __data_loc of its first or second path. */
static unsigned int word_offset(const struct syscall_metadata *meta, unsigned int path)
{
	return syscall_args_end(meta) + struct_size_t(struct syscall_paths, words, path);
}

static void print_enter(struct trace_iterator *iter, struct trace_event *event)
{
	const struct syscall_metadata *meta = container_of(event, struct trace_event_call, event)->data;
	const struct syscall_trace_enter *record = (const void *)iter->ent;
	unsigned int word = word_offset(meta, 0);
	struct trace_seq *s = &iter->seq;

	trace_seq_puts(s, meta->name);
	trace_seq_lit(s, "(");
	for (int i = 0; i < meta->nb_args; i++) {
		if (i)
			trace_seq_lit(s, ", ");
		if (option_bit_on(iter->tr, OPT_VERBOSE))
			trace_seq_printf(s, "%s ", meta->types[i]);
		trace_seq_puts(s, meta->args[i]);
		trace_seq_lit(s, ": ");
		trace_seq_hex(s, record->args[i]);

		if (meta->paths & BIT(i)) {
			unsigned int size;
			const char *path = dynamic_bytes(record, word, false, &size);

			trace_seq_lit(s, " \"");
			trace_seq_escaped(s, path, strnlen(path, size));
			trace_seq_lit(s, "\"");
			word += sizeof(u32);
		}
	}
	trace_seq_lit(s, ")\n");
}

static void print_exit(struct trace_iterator *iter, struct trace_event *event)
{
	const struct syscall_metadata *meta = container_of(event, struct trace_event_call, event)->data;

	trace_seq_puts(&iter->seq, meta->name);
	trace_seq_lit(&iter->seq, " -> 0x");
	trace_seq_hex(&iter->seq, ((const struct syscall_trace_exit *)iter->ent)->ret);
	trace_seq_lit(&iter->seq, "\n");
}

/*
 * Print an argument that evaluates to @text if the record has its paths, which perf's samples
 * do not. It indexes past __syscall_nr to read @shown in struct syscall_paths.
 */
static void show_if_paths(struct seq_file *m, const struct syscall_metadata *meta, const char *text)
{
	seq_printf(m, ", REC->__syscall_nr[%zu] ? %s : \"\"",
		   (syscall_args_end(meta) - offsetof(struct syscall_trace_enter, nr)) / sizeof(int),
		   text);
}

/* A single path is printed after its pointer. Two are one string, printed after all arguments. */
static void show_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	const struct syscall_metadata *meta = call->data;
	bool several = hweight_long(meta->paths) > 1;
	unsigned long alone = several ? 0 : meta->paths;

	if (call == meta->exit_event) {
		seq_puts(m, "\"0x%lx\", REC->ret");
		return;
	}
	seq_putc(m, '"');
	for (int i = 0; i < meta->nb_args; i++)
		seq_printf(m, "%s%s: 0x%%0%zulx%s", i ? ", " : "", meta->args[i], sizeof(long),
			   alone & BIT(i) ? "%s" : "");
	seq_puts(m, several ? "%s%s\"" : "\"");
	for (int i = 0; i < meta->nb_args; i++) {
		seq_printf(m, ", ((unsigned long)(REC->%s))", meta->args[i]);
		if (alone & BIT(i))
			show_if_paths(m, meta, "__get_str(common_type)");
	}
	if (several) {
		show_if_paths(m, meta, "\", paths:\"");
		show_if_paths(m, meta, "__get_str(common_type)");
	}
}

static struct trace_event_fields exit_fields[] = {
	{ "int", "__syscall_nr", offsetof(struct syscall_trace_exit, nr), sizeof(int),
	  .is_signed = true },
	{ "long", "ret", offsetof(struct syscall_trace_exit, ret), sizeof(long), .is_signed = true },
	{}
};

static struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	const struct syscall_metadata *meta = call->data;

	return call == meta->exit_event ? exit_fields : meta->fields;
}

static const struct trace_event_kind kind = {
	.attach = attach, .in_user = true, .show_print_fmt = show_print_fmt,
};

struct trace_event_class event_class_syscall_enter = { "syscalls", fields_of, .kind = &kind };
struct trace_event_class event_class_syscall_exit = { "syscalls", fields_of, .kind = &kind };
struct trace_event_functions enter_syscall_print_funcs = { .trace = print_enter };
struct trace_event_functions exit_syscall_print_funcs = { .trace = print_exit };

static bool __init is_path(const struct syscall_metadata *meta, int arg)
{
	static const char *const always[] __initconst = {
		"filename", "pathname", "path", "oldname", "newname", "from_pathname",
		"to_pathname", "dev_name", "dir_name", "new_root", "put_old", "special",
		"specialfile", "library", "_path",
	};
	static const char *const called_name[] __initconst = {
		"sys_acct", "sys_umount", "sys_oldumount", "sys_name_to_handle_at",
	};

	if (!strstr(meta->types[arg], "char") || !strchr(meta->types[arg], '*'))
		return false;
	if (!strcmp(meta->args[arg], "name"))
		return match_string(called_name, ARRAY_SIZE(called_name), meta->name) >= 0;
	return match_string(always, ARRAY_SIZE(always), meta->args[arg]) >= 0;
}

/* SYSCALL_DEFINEn() stringifies types after __user has expanded to clang's BTF attribute. */
static int __init clean_types(struct syscall_metadata *meta)
{
	for (int i = 0; i < meta->nb_args; i++) {
		char *type;

		if (!strstr(meta->types[i], ATTRIBUTE_START))
			continue;
		type = kstrdup(meta->types[i], GFP_KERNEL);
		if (!type)
			return -ENOMEM;
		drop_attributes(type);
		meta->types[i] = type;
	}
	return 0;
}

static int __init init_fields(struct syscall_metadata *meta)
{
	unsigned int offset = offsetof(struct syscall_trace_enter, args), i;
	struct trace_event_fields *field;

	if (clean_types(meta))
		return -ENOMEM;
	meta->paths = 0;
	for (i = 0; i < meta->nb_args && hweight_long(meta->paths) < MAX_PATHS; i++)
		meta->paths |= is_path(meta, i) ? BIT(i) : 0;

	field = kcalloc(meta->nb_args + hweight_long(meta->paths) + 2, sizeof(*field), GFP_KERNEL);
	if (!field)
		return -ENOMEM;
	meta->fields = field;
	*field++ = exit_fields[0];
	for (i = 0; i < meta->nb_args; i++, offset += sizeof(long))
		*field++ = (struct trace_event_fields){ meta->types[i], meta->args[i], offset,
							sizeof(long) };
	offset = word_offset(meta, 0);
	for_each_set_bit(i, &meta->paths, MAX_ARGS) {
		char *name = kasprintf(GFP_KERNEL, "__%s_val", meta->args[i]);

		if (!name)
			return -ENOMEM;
		*field++ = (struct trace_event_fields){ "__data_loc char[]", name, offset, sizeof(u32),
							.is_path = true };
		offset += sizeof(u32);
	}
	return 0;
}

/*
 * The type number is the offset of the text, so it must lie past the record's __data_loc
 * words. The shortest records are numbered first, which wastes the least space.
 */
static void __init number_events_with_paths(void)
{
	for (int nb_args = 1; nb_args <= MAX_ARGS; nb_args++) {
		for (struct syscall_metadata **each = __start_syscalls_metadata;
		     each < __stop_syscalls_metadata; each++) {
			const struct syscall_metadata *meta = *each;

			if (meta->syscall_nr < 0 || !meta->paths || meta->nb_args != nb_args)
				continue;
			meta->enter_event->event.type = word_offset(meta, hweight_long(meta->paths));
			trace_output_register(&meta->enter_event->event);
		}
	}
}

unsigned long __init __weak arch_syscall_addr(int nr)
{
	return (unsigned long)sys_call_table[nr];
}

/* The table has each call's wrapper, such as __x64_sys_read for sys_read. */
void __init event_syscalls_init(void)
{
	for (int nr = 0; nr < NR_syscalls; nr++) {
		struct syscall_metadata **meta = __start_syscalls_metadata;
		char symbol[KSYM_NAME_LEN];
		const char *name;

		name = kallsyms_lookup(arch_syscall_addr(nr), NULL, NULL, NULL, symbol);
		name = name ? strstr(name, "sys_") : NULL;
		if (!name || !strcmp(name, "sys_ni_syscall"))
			continue;
		while (meta < __stop_syscalls_metadata && strcmp((*meta)->name, name))
			meta++;
		if (meta == __stop_syscalls_metadata)
			continue;
		names[nr] = (*meta)->name;
		if ((*meta)->syscall_nr < 0 && !init_fields(*meta))
			(*meta)->syscall_nr = nr;
	}
	number_events_with_paths();

	for (struct syscall_metadata **meta = __start_syscalls_metadata;
	     meta < __stop_syscalls_metadata; meta++) {
		if ((*meta)->syscall_nr < 0) {
			(*meta)->enter_event->flags |= TRACE_EVENT_FL_ABSENT;
			(*meta)->exit_event->flags |= TRACE_EVENT_FL_ABSENT;
		}
	}
}

const char *event_syscall_name(u64 nr)
{
	return nr < NR_syscalls ? names[array_index_nospec((unsigned long)nr, NR_syscalls)] : NULL;
}
