/* SPDX-License-Identifier: GPL-2.0 */
/* Saying why something was refused, and keeping that for error_log. */
#ifndef _TRACE_LIB_ERROR_LOG_H
#define _TRACE_LIB_ERROR_LOG_H

#include <linux/bitops.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/types.h>

struct seq_file;

/**
 * struct refusal - the reason that goes with an errno
 * @at: the place in the user's text for the caret; NULL for the current word
 * @who: the prefix in error_log; NULL for the file's name
 * @text: the reason. It quotes the word at fault, as '%s'.
 */
struct refusal {
	const char *at;
	const char *who;
	char text[240];
};

/* Both return @err. @why is NULL where there is no user to tell. */
__printf(4, 5) int refuse_at(struct refusal *why, const char *at, int err, const char *fmt, ...);
#define refuse(why, err, fmt...) refuse_at(why, NULL, err, fmt)

/* The log keeps the newest entries, and of a long command the part around the caret. */
#define ERROR_LOG_ENTRIES	32
#define ERROR_LOG_COMMAND	4096

/* Any context that may sleep can use it: no other lock is taken under @lock. */
struct error_log {
	struct mutex lock;
	struct list_head entries;
	unsigned int count;
	unsigned long told;	/* a bit for each enum routine_refusal */
};

void trace_log_init(struct error_log *log);
/* An entry without a command takes the place of an older one that says the same. */
void trace_log_add(struct error_log *log, const char *who, const char *reason,
		   const char *command, size_t len, size_t caret);
void trace_log_clear(struct error_log *log);
void trace_log_show(struct error_log *log, struct seq_file *m);

/* Programs write these whether anyone listens or not, and must not pay for the log each time. */
enum routine_refusal { REFUSED_MARKER, REFUSED_USER_EVENT };

/* True once, and again after the log was cleared or trace_log_rearm() called. */
static __always_inline bool trace_log_due(struct error_log *log, enum routine_refusal which)
{
	return unlikely(!test_bit(which, &log->told)) && !test_and_set_bit(which, &log->told);
}

/* A setting has changed, and with it perhaps the reason. */
static inline void trace_log_rearm(struct error_log *log)
{
	WRITE_ONCE(log->told, 0);
}

#endif /* _TRACE_LIB_ERROR_LOG_H */
