/* SPDX-License-Identifier: GPL-2.0 */
/* Settings are UTF-8, in lines that end in LF or CRLF. What is not is refused, never converted. */
#ifndef _TRACE_LIB_ENCODING_H
#define _TRACE_LIB_ENCODING_H

#include "lib/error_log.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Not isspace(), which also takes 0xa0: that is a part of many UTF-8 letters. */
static inline bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

/* What the last line of a write had, for the next write, which may go on with it. */
enum line_state { LINE_BLANK, LINE_TEXT, LINE_TEXT_AND_CR };

/* 0, or -EINVAL. @state is NULL where each write stands alone. */
int trace_check_encoding(const char *text, size_t len, enum line_state *state, struct refusal *why);

#endif /* _TRACE_LIB_ENCODING_H */
