/* SPDX-License-Identifier: GPL-2.0 */
/* Refusals, which say why a request failed, and the log that keeps them for error_log. */
#ifndef _TRACE_LIB_ERROR_LOG_H
#define _TRACE_LIB_ERROR_LOG_H

#include <linux/bitops.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/types.h>

struct seq_file;

/**
 * struct refusal - the reason that accompanies an errno
 * @at: where in the user's text the caret points; NULL for the current word
 * @who: the prefix of the error_log entry; NULL for the name of the file
 * @text: the reason, which quotes the offending word as '%s'
 */
struct refusal {
	const char *at;
	const char *who;
	char text[240];
};

/* Fill in @why and return @err. @why may be NULL if there is no user to report to. */
__printf(4, 5) int trace_refuse(struct refusal *why, const char *at, int err, const char *fmt, ...);
#define refuse_at(why, at, err, fmt...)	trace_refuse(why, at, err, fmt)
#define refuse(why, err, fmt...)	trace_refuse(why, NULL, err, fmt)

/* The log keeps only the newest entries. A long command is cut to the part around the caret. */
#define ERROR_LOG_ENTRIES	32
#define ERROR_LOG_COMMAND	4096

/* Usable from any context that may sleep: no other lock is taken under @lock. */
struct error_log {
	struct mutex lock;
	struct list_head entries;
	unsigned int count;
	unsigned long logged;	/* one bit per enum routine_refusal */
};

void trace_log_init(struct error_log *log);
/* An entry without a command replaces an older one with the same message. */
void trace_log_add(struct error_log *log, const char *who, const char *reason,
		   const char *command, size_t len, size_t caret);
void trace_log_clear(struct error_log *log);
void trace_log_show(struct error_log *log, struct seq_file *m);

/*
 * Programs write markers and user events whether or not tracing is on. Such a refusal is
 * logged only once, so that they do not pay for a log entry on every write.
 */
enum routine_refusal { REFUSED_MARKER, REFUSED_USER_EVENT };

/* Whether to log @which. True once, and again after trace_log_clear() or trace_log_rearm(). */
static __always_inline bool trace_log_due(struct error_log *log, enum routine_refusal which)
{
	return unlikely(!test_bit(which, &log->logged)) && !test_and_set_bit(which, &log->logged);
}

/* Call when a setting has changed, because the reason for a refusal may have changed too. */
static inline void trace_log_rearm(struct error_log *log)
{
	WRITE_ONCE(log->logged, 0);
}

#endif /* _TRACE_LIB_ERROR_LOG_H */
