/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Control files take UTF-8, in lines that end in LF or CRLF. Any other text is refused,
 * never converted.
 */
#ifndef _TRACE_LIB_ENCODING_H
#define _TRACE_LIB_ENCODING_H

#include "lib/error_log.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* isspace() will not do: it also accepts 0xa0, a byte of many UTF-8 characters. */
static inline bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

/* The state of the last line of a write. The next write may continue that line. */
enum line_state { LINE_BLANK, LINE_TEXT, LINE_TEXT_AND_CR };

/* Returns 0 or -EINVAL. @state is NULL if a line cannot continue from one write to the next. */
int trace_check_encoding(const char *text, size_t len, enum line_state *state, struct refusal *why);

#endif /* _TRACE_LIB_ENCODING_H */
