// SPDX-License-Identifier: GPL-2.0
/*
 * The user memory that a system call's entry records: its strings, or the bytes that it writes.
 *
 * Each copy has a __data_loc word, which filters, histograms and event probes find as the field
 * __ARGUMENT_val. If the host's perf expects it, the format file declares those fields:
 *
 *	header | nr | arguments | words | copies
 *
 * An older perf trace would print such a field as one more argument. A field among the common
 * ones would shift the structures that bcc and bpftrace build. So there "print fmt" reaches the
 * paths through an existing field: libtraceevent treats __get_str() of a 2-byte field as an
 * offset, and the paths are placed at the offset that equals the event's type number,
 * common_type. To keep records short, these events get the lowest numbers. The word "shown" is
 * non-zero if the paths follow.
 *
 *	header | nr | arguments | shown | words | zeroes |  "/old" "/new" NUL | other copies
 */
#include <linux/glob.h>
#include <linux/pagemap.h>
#include <asm/syscall.h>

#include "core/record.h"
#include "events/syscalls/internal.h"
#include "lib/nofault.h"
#include "lib/scratch.h"
#include "lib/seq.h"

#define MAX_COPIES	3
#define MAX_STRING	1919

/* Two of the longest strings and a short one. They fit in a record of the smallest sub-buffer. */
#define COPIES_ROOM	3900
#define QUOTES		" \"\""

/*
 * The __data_loc of an empty string points to a NUL in the padding after the number, since a
 * length of 0 would mean a fault.
 */
#define NO_STRING (1 << 16 | offsetofend(struct syscall_trace_enter, nr))

/* NO_TEXT is for the pointers that a newer host's formats declare as strings, though they are none. */
enum copy_kind { PATH, STRING, NO_TEXT, BYTES };

/* Arguments are known by their names, which few calls use for anything else. */
struct copy_rule {
	enum copy_kind kind;
	const char *argument;
	const char *calls;	/* a pattern for the name after "sys_" */
	const char *length;	/* the argument that gives the size, if any */
};

static const struct copy_rule rules[] __initconst = {
	{ PATH, "filename", "*" }, { PATH, "*pathname", "*" }, { PATH, "path", "*" },
	{ PATH, "_path", "*" }, { PATH, "oldname", "*" }, { PATH, "newname", "*" },
	{ PATH, "dev_name", "*" }, { PATH, "dir_name", "*" }, { PATH, "new_root", "*" },
	{ PATH, "put_old", "*" }, { PATH, "special*", "*" }, { PATH, "library", "*" },
	{ PATH, "name", "acct" }, { PATH, "name", "*umount" }, { PATH, "name", "name_to_handle_at" },

	{ STRING, "name", "*xattr*" }, { STRING, "type", "mount" }, { STRING, "_fs_name", "*" },
	{ STRING, "_key", "*" }, { STRING, "_type", "*_key" }, { STRING, "_description", "*" },
	{ STRING, "name_user", "*" }, { STRING, "uargs", "*_module" }, { STRING, "u_name", "*" },
	{ STRING, "uname", "*" }, { STRING, "name", "set*name", "len" },
	{ STRING, "cmdline_ptr", "*", "cmdline_len" },

	{ NO_TEXT, "list", "*listxattr*" }, { NO_TEXT, "shmaddr", "shmdt" }, { NO_TEXT, "buf", "syslog" },

	{ BYTES, "buf", "write", "count" }, { BYTES, "buf", "pwrite64", "count" },
	{ BYTES, "u_msg_ptr", "mq_timedsend", "msg_len" },
};

static const struct copy_rule * __init find_rule(const struct syscall_metadata *meta, int arg)
{
	if (!strstr(meta->types[arg], "char") || !strchr(meta->types[arg], '*'))
		return NULL;
	for (const struct copy_rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++)
		if (glob_match(rule->argument, meta->args[arg]) &&
		    glob_match(rule->calls, meta->name + strlen("sys_")))
			return rule;
	return NULL;
}

void __init event_syscall_find_copies(struct syscall_metadata *meta)
{
	meta->copied = 0;
	meta->strings = 0;
	meta->paths = 0;
	meta->length = 0;
	for (int i = 0; i < meta->nb_args && hweight8(meta->copied) < MAX_COPIES; i++) {
		const struct copy_rule *rule = find_rule(meta, i);

		if (!rule || (rule->kind == NO_TEXT && !TRACE_SYSCALL_DECLARES_COPIES))
			continue;
		meta->copied |= BIT(i);
		meta->strings |= rule->kind != BYTES ? BIT(i) : 0;
		meta->paths |= rule->kind == PATH ? BIT(i) : 0;
		if (rule->length)
			meta->length = 1 + match_string(meta->args, meta->nb_args, rule->length);
	}
}

/* The size that the call gives for its buffer, or else more than is ever copied. */
static size_t given_size(const struct syscall_metadata *meta, const unsigned long *args)
{
	return meta->length ? min(args[meta->length - 1], MAX_STRING + 1) : MAX_STRING + 1;
}

/* Faults in up to @size bytes of a string. It is scanned only if it may reach into the next page. */
static bool touch_string(const char __user *from, size_t size)
{
	size_t rest = ~(unsigned long)from % PAGE_SIZE;
	char last;

	if (get_user(last, from + rest))
		return false;
	return !last || size <= rest || strnlen_user(from, size);
}

void event_syscall_touch(const struct syscall_metadata *meta, struct pt_regs *regs)
{
	unsigned long args[MAX_ARGS] __uninitialized;

	syscall_get_arguments(current, regs, args);
	for (unsigned long left = meta->copied; left; left &= left - 1) {
		const char __user *from = (const char __user *)args[__ffs(left)];
		size_t size = given_size(meta, args);

		/* The call fails at the first argument that cannot be read. */
		if (meta->strings ? from && !touch_string(from, size) :
				    fault_in_readable(from, min(size, MAX_USER_BUF)))
			break;
	}
}

/*
 * How many bytes of each copy are kept. Strings stay whole, since filters match them, unless
 * the user has asked for less than the default. A NULL @tr stands for perf.
 */
static unsigned int limit_for(const struct syscall_metadata *meta, const struct trace_array *tr)
{
	unsigned int size = tr ? event_syscall_buf_size(tr) : CONFIG_TRACE_SYSCALL_BUF_SIZE_DEFAULT;

	if (meta->strings)
		return size && size >= CONFIG_TRACE_SYSCALL_BUF_SIZE_DEFAULT ? MAX_STRING : size;
	return (tr ? option_on(tr, event_syscall_details) : TRACE_SYSCALL_DECLARES_COPIES) ? size : 0;
}

/* One entry of a system call, while its record is being made. */
struct call_entry {
	const struct syscall_metadata *meta;
	unsigned long args[MAX_ARGS];
	char *copies;		/* COPIES_ROOM bytes of scratch */
	unsigned int start;	/* the offset in the record at which they go */
	unsigned int len;
	unsigned int count;
	u32 words[MAX_COPIES];
};

/* Returns the length, without the NUL. What cannot be read is empty. */
static unsigned int copy_string(char *to, unsigned long from, size_t given, unsigned int limit)
{
	unsigned int size;

	/* Such a string need not end in a NUL, and what follows it may not be mapped. */
	if (given <= limit)
		return copy_from_user_nofault(to, (const void __user *)from, given) ? 0 : strnlen(to, given);
	size = limit ? copy_str_nofault(to, from, limit + 2, true) : 0;
	if (size > limit + 1) {
		size = limit + sizeof(TRUNCATED_MARK);
		mark_truncated(to, size);
	}
	return size ? size - 1 : 0;
}

static void add_string(struct call_entry *entry, unsigned int arg, unsigned int limit)
{
	bool quoted = !TRACE_SYSCALL_DECLARES_COPIES && entry->meta->paths & BIT(arg);
	size_t given = given_size(entry->meta, entry->args);
	unsigned int room = COPIES_ROOM - entry->len - sizeof(QUOTES TRUNCATED_MARK);
	char *to = entry->copies + entry->len;
	unsigned int len;

	/* Paths come first, and make one string together. */
	if (quoted)
		to = trace_fmt_lit(to - !!entry->len, " \"");
	len = copy_string(to, entry->args[arg], given, min(limit, room));
	entry->words[entry->count++] = len ? (len + !quoted) << 16 | (entry->start + to - entry->copies) :
					     NO_STRING;
	to += len;
	if (quoted)
		*to++ = '"';
	*to++ = '\0';
	entry->len = to - entry->copies;
}

static void add_bytes(struct call_entry *entry, unsigned int arg, unsigned int limit)
{
	unsigned int len = min(given_size(entry->meta, entry->args), limit);

	if (!copy_from_user_nofault(entry->copies, (const void __user *)entry->args[arg], len))
		entry->len = len;
	entry->words[entry->count++] = entry->len << 16 | entry->start;
}

/* Returns the size of the record. */
static unsigned int make_copies(struct call_entry *entry, unsigned int limit)
{
	entry->len = 0;
	entry->count = 0;
	for (unsigned long left = entry->meta->copied; left; left &= left - 1) {
		if (entry->meta->strings)
			add_string(entry, __ffs(left), limit);
		else
			add_bytes(entry, __ffs(left), limit);
	}
	return entry->start + entry->len;
}

/* The offset in a record at which @count copies go. */
static __always_inline unsigned int copies_start(const struct event_listeners *listeners, bool has_paths,
						 unsigned int count)
{
	return !TRACE_SYSCALL_DECLARES_COPIES && has_paths ? listeners->type :
							     syscall_copy_word(listeners->call->data, count);
}

/* Fills in all before the offset @start but the __data_loc words, and returns the first of those. */
static __always_inline u32 *fill_arguments(struct syscall_trace_enter *record, const unsigned long *args,
					   unsigned long count, bool has_paths, unsigned int start)
{
	u32 *word = (u32 *)&record->args[count];

	/* The zeroes come first, since they are written by the word and may begin too early. */
	if (!TRACE_SYSCALL_DECLARES_COPIES)
		for (void *end = (void *)record + start; end > (void *)word; end -= sizeof(long)) {
			put_unaligned(0, (long *)end - 1);
			barrier();	/* or the compiler calls memset() */
		}
	while (count--)
		WRITE_ONCE(record->args[count], args[count]);
	if (!TRACE_SYSCALL_DECLARES_COPIES)
		*word++ = has_paths;
	return word;
}

static void fill_record(struct syscall_trace_enter *record, const struct call_entry *entry)
{
	u32 *word = fill_arguments(record, entry->args, entry->meta->nb_args, entry->meta->paths, entry->start);

	for (unsigned int i = 0; i < entry->count; i++)
		*word++ = entry->words[i];
	memcpy((void *)record + entry->start, entry->copies, entry->len);
}

/* Returns the limit that all listeners have, or -1. */
static int common_limit(const struct syscall_metadata *meta, const struct event_listeners *listeners)
{
	const struct trace_array *direct = READ_ONCE(listeners->direct);
	const struct trace_event_file *file;
	int common = -1;

	if (likely(direct))
		return limit_for(meta, direct);
	if (READ_ONCE(listeners->perf_events))
		common = limit_for(meta, NULL);
	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		int limit = limit_for(meta, file->tr);

		if (!(READ_ONCE(file->state) & (EVENT_ON | EVENT_TRIGGERS)))
			continue;
		if (common >= 0 && limit != common)
			return -1;
		common = limit;
	}
	return common;
}

/* Gives each listener a record of its own. perf needs 8 spare bytes after its record. */
static noinline void record_separately(struct event_listeners *listeners, struct call_entry *entry,
				       long nr, unsigned long ip, bool to_perf)
{
	unsigned int room = entry->start + COPIES_ROOM + sizeof(u64), size;
	struct trace_event_buffer buffer = { .ip = ip, .to_perf = to_perf };
	void *record = trace_scratch_get(room);
	struct trace_event_file *file;

	if (!record) {
		event_count_dropped_all(listeners);
		return;
	}
	syscall_fill_nr(record, nr);
	list_for_each_entry_lockless(file, &listeners->files, listener_link) {
		size = make_copies(entry, limit_for(entry->meta, file->tr));
		fill_record(record, entry);
		event_deliver_if_on(file, record, size);
	}
	size = make_copies(entry, limit_for(entry->meta, NULL));
	fill_record(record, entry);
	event_to_perf(listeners, &buffer, record, size);
	trace_scratch_put(room);
}

void event_syscall_record_copies(struct event_listeners *listeners, struct pt_regs *regs, long nr,
				 unsigned long ip, bool to_perf)
{
	const struct syscall_metadata *meta = listeners->call->data;
	struct trace_event_buffer buffer __uninitialized;
	struct call_entry entry __uninitialized;
	int limit = common_limit(meta, listeners);
	void *record;

	entry.copies = trace_scratch_get(COPIES_ROOM);
	if (unlikely(!entry.copies))
		return event_count_dropped_all(listeners);
	entry.meta = meta;
	entry.start = copies_start(listeners, meta->paths, hweight8(meta->copied));
	syscall_get_arguments(current, regs, entry.args);

	if (unlikely(limit < 0)) {
		record_separately(listeners, &entry, nr, ip, to_perf);
	} else {
		record = syscall_reserve(&buffer, listeners, make_copies(&entry, limit), false, nr, ip, to_perf);
		if (record) {
			fill_record(record, &entry);
			trace_event_buffer_commit(&buffer);
		}
	}
	trace_scratch_put(COPIES_ROOM);
}

/*
 * The usual call has one path and nothing else to copy. Measuring the path pages it in, and it is
 * then copied straight into the record. Returns false, with nothing recorded, in any other case.
 */
static __always_inline bool record_one_path(struct event_listeners *listeners, struct pt_regs *regs, long nr,
					    unsigned long ip, bool to_perf)
{
	const struct syscall_metadata *meta = listeners->call->data;
	const bool quoted = !TRACE_SYSCALL_DECLARES_COPIES;
	struct trace_event_buffer buffer __uninitialized;
	unsigned long args[MAX_ARGS] __uninitialized;
	unsigned int start, len;
	const char __user *from;
	void *record;
	u32 *word;
	char *to;

	if (meta->copied != meta->paths || meta->paths & (meta->paths - 1) ||
	    READ_ONCE(event_syscall_cutting) || !CONFIG_TRACE_SYSCALL_BUF_SIZE_DEFAULT)
		return false;
	syscall_get_arguments(current, regs, args);
	from = (const char __user *)args[__ffs(meta->paths)];
	len = from ? strnlen_user(from, MAX_STRING + 1) - 1 : 0;
	if (!len || len > MAX_STRING || !access_ok(from, len))
		return false;

	guard(preempt_notrace)();
	start = copies_start(listeners, true, 1);
	record = syscall_reserve(&buffer, listeners, start + len + (quoted ? sizeof(QUOTES) : 1), false, nr, ip,
				 to_perf);
	if (!record)
		return true;
	word = fill_arguments(record, args, meta->nb_args, true, start);
	to = quoted ? trace_fmt_lit(record + start, " \"") : record + start;
	*word = (len + !quoted) << 16 | (to - (char *)record);
	if (unlikely(!copy_own_nofault(to, from, len))) {
		memset(to, 0, len + quoted + 1);
		*word = NO_STRING;
		len = 0;
	}
	to += len;
	if (quoted)
		*to++ = '"';
	*to = '\0';
	trace_event_buffer_commit(&buffer);
	return true;
}

void event_syscall_record_strings(struct event_listeners *listeners, struct pt_regs *regs, long nr,
				  unsigned long ip, bool to_perf)
{
	if (record_one_path(listeners, regs, nr, ip, to_perf))
		return;
	event_syscall_touch(listeners->call->data, regs);
	guard(preempt_notrace)();
	event_syscall_record_copies(listeners, regs, nr, ip, to_perf);
}
