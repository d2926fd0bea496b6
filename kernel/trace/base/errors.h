/* SPDX-License-Identifier: GPL-2.0 */
/* Saying why something was refused, and keeping that for error_log. */
#ifndef _TRACE_BASE_ERRORS_H
#define _TRACE_BASE_ERRORS_H

#include <linux/list.h>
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

/* Its owner serialises all use of it. */
struct error_log {
	struct list_head entries;
	unsigned int count;
};

void error_log_init(struct error_log *log);
void error_log_add(struct error_log *log, const char *who, const char *reason,
		   const char *command, size_t len, size_t caret);
void error_log_clear(struct error_log *log);
void error_log_show(struct error_log *log, struct seq_file *m);

#endif /* _TRACE_BASE_ERRORS_H */
