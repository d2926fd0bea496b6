// SPDX-License-Identifier: GPL-2.0
/* Formatting of refusals, and the list of entries that the error_log file shows. */
#include <linux/ctype.h>
#include <linux/sched/clock.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "lib/error_log.h"

struct error_entry {
	struct list_head link;
	u64 when;
	unsigned int caret;
	char *message;
	char command[];
};

/* How many bytes of its start and of its end a long word keeps when it is shortened. */
#define WORD_HEAD	40
#define WORD_TAIL	16

/*
 * Format a reason that does not fit, with its long words shortened. A quoted name can be
 * longer than the whole buffer, and must not push out the explanation.
 */
static __printf(2, 0) void format_shortened(struct refusal *why, const char *fmt, va_list args)
{
	char *whole __free(kfree) = kvasprintf(GFP_NOWAIT, fmt, args);
	char *word = whole;

	if (!whole)
		return;
	while (*(word += strspn(word, " "))) {
		size_t len = strcspn(word, " ");
		const char *tail = word + len - WORD_TAIL;

		if (len > WORD_HEAD + strlen("...") + WORD_TAIL) {
			memcpy(word + WORD_HEAD, "...", strlen("..."));
			memmove(word + WORD_HEAD + strlen("..."), tail, strlen(tail) + 1);
		}
		word += strcspn(word, " ");
	}
	strscpy(why->text, whole);
}

int trace_refuse(struct refusal *why, const char *at, int err, const char *fmt, ...)
{
	va_list args;
	size_t len;

	if (!why)
		return err;
	why->at = at;
	va_start(args, fmt);
	len = vsnprintf(why->text, sizeof(why->text), fmt, args);
	va_end(args);
	if (len >= sizeof(why->text)) {
		va_start(args, fmt);
		format_shortened(why, fmt, args);
		va_end(args);
	}
	return err;
}

void trace_log_init(struct error_log *log)
{
	*log = (struct error_log){ .entries = LIST_HEAD_INIT(log->entries) };
	mutex_init(&log->lock);
}

static void remove_entry(struct error_log *log, struct error_entry *entry)
{
	list_del(&entry->link);
	log->count--;
	kfree(entry->message);
	kfree(entry);
}

/*
 * An entry without a command replaces an older, identical one. Otherwise a program that
 * retries an open or a read in a loop would push out all other entries.
 */
static void append_entry(struct error_log *log, struct error_entry *entry)
{
	struct error_entry *old, *next;

	guard(mutex)(&log->lock);
	list_for_each_entry_safe(old, next, &log->entries, link)
		if (!*entry->command && !*old->command && !strcmp(old->message, entry->message))
			remove_entry(log, old);

	entry->when = local_clock();
	list_add_tail(&entry->link, &log->entries);
	if (++log->count > ERROR_LOG_ENTRIES)
		remove_entry(log, list_first_entry(&log->entries, struct error_entry, link));
}

/* Replace control characters, so that an entry is always three lines and the caret lines up. */
static void replace_controls(char *text, size_t len)
{
	for (; len--; text++)
		if (isascii(*text) && iscntrl(*text))
			*text = isspace(*text) ? ' ' : '?';
}

void trace_log_add(struct error_log *log, const char *who, const char *reason,
		   const char *command, size_t len, size_t caret)
{
	struct error_entry *entry;

	/* The caret for a missing word goes one blank past the end of the command. */
	caret = min(caret, len + 1);
	if (caret > ERROR_LOG_COMMAND / 2 && len > ERROR_LOG_COMMAND) {
		size_t cut = caret - ERROR_LOG_COMMAND / 2;

		command += cut;
		caret -= cut;
		len -= cut;
	}
	len = min_t(size_t, len, ERROR_LOG_COMMAND);

	entry = kzalloc(struct_size(entry, command, len + 1), GFP_KERNEL);
	if (!entry)
		return;
	entry->message = kasprintf(GFP_KERNEL, "%s: error: %s", who, reason);
	if (!entry->message) {
		kfree(entry);
		return;
	}
	replace_controls(entry->message, strlen(entry->message));
	memcpy(entry->command, command, len);
	replace_controls(entry->command, len);
	entry->caret = caret;
	append_entry(log, entry);
}

void trace_log_clear(struct error_log *log)
{
	guard(mutex)(&log->lock);
	while (log->count)
		remove_entry(log, list_first_entry(&log->entries, struct error_entry, link));
	trace_log_rearm(log);
}

void trace_log_show(struct error_log *log, struct seq_file *m)
{
	static const char prefix[] = "  Command: ";
	struct error_entry *entry;

	guard(mutex)(&log->lock);
	list_for_each_entry(entry, &log->entries, link) {
		struct timespec64 when = ns_to_timespec64(entry->when);

		seq_printf(m, "[%5lld.%06ld] %s\n%s%s\n%*c\n", when.tv_sec,
			   when.tv_nsec / NSEC_PER_USEC, entry->message, prefix, entry->command,
			   (int)sizeof(prefix) + entry->caret, '^');
	}
}
