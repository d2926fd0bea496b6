// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/sched/clock.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "lib/error_log.h"

struct error_entry {
	struct list_head link;
	u64 when;
	unsigned int caret;
	char *complaint;
	char command[];
};

/* A long word of a reason keeps so much of its start and of its end. */
#define WORD_HEAD	40
#define WORD_TAIL	16

/* Names can be longer than a whole reason, and must not push the cause out of it. */
static __printf(2, 0) void abridge(struct refusal *why, const char *fmt, va_list args)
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

int refuse_at(struct refusal *why, const char *at, int err, const char *fmt, ...)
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
		abridge(why, fmt, args);
		va_end(args);
	}
	return err;
}

void trace_log_init(struct error_log *log)
{
	*log = (struct error_log){ .entries = LIST_HEAD_INIT(log->entries) };
	mutex_init(&log->lock);
}

static void drop(struct error_log *log, struct error_entry *entry)
{
	list_del(&entry->link);
	log->count--;
	kfree(entry->complaint);
	kfree(entry);
}

static void drop_oldest(struct error_log *log)
{
	drop(log, list_first_entry(&log->entries, struct error_entry, link));
}

/* A program that retries an open or a read in a loop would push all other entries out. */
static void append(struct error_log *log, struct error_entry *entry)
{
	struct error_entry *old, *next;

	guard(mutex)(&log->lock);
	list_for_each_entry_safe(old, next, &log->entries, link)
		if (!*entry->command && !*old->command && !strcmp(old->complaint, entry->complaint))
			drop(log, old);

	entry->when = local_clock();
	list_add_tail(&entry->link, &log->entries);
	if (++log->count > ERROR_LOG_ENTRIES)
		drop_oldest(log);
}

/* An entry is three lines, and each byte one column, whatever the user sent. */
static void flatten(char *text, size_t len)
{
	for (; len--; text++)
		if (isascii(*text) && iscntrl(*text))
			*text = isspace(*text) ? ' ' : '?';
}

void trace_log_add(struct error_log *log, const char *who, const char *reason,
		   const char *command, size_t len, size_t caret)
{
	struct error_entry *entry;

	/* A word that is missing would have come after a blank. */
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
	entry->complaint = kasprintf(GFP_KERNEL, "%s: error: %s", who, reason);
	if (!entry->complaint) {
		kfree(entry);
		return;
	}
	flatten(entry->complaint, strlen(entry->complaint));
	memcpy(entry->command, command, len);
	flatten(entry->command, len);
	entry->caret = caret;
	append(log, entry);
}

void trace_log_clear(struct error_log *log)
{
	guard(mutex)(&log->lock);
	while (log->count)
		drop_oldest(log);
	trace_log_rearm(log);
}

void trace_log_show(struct error_log *log, struct seq_file *m)
{
	static const char lead[] = "  Command: ";
	struct error_entry *entry;

	guard(mutex)(&log->lock);
	list_for_each_entry(entry, &log->entries, link) {
		struct timespec64 when = ns_to_timespec64(entry->when);

		seq_printf(m, "[%5lld.%06ld] %s\n%s%s\n%*c\n", when.tv_sec,
			   when.tv_nsec / NSEC_PER_USEC, entry->complaint, lead, entry->command,
			   (int)sizeof(lead) + entry->caret, '^');
	}
}
