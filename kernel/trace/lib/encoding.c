// SPDX-License-Identifier: GPL-2.0
/* Detection of UTF-16, UTF-32 and CR line endings in text that is written to a control file. */
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "lib/encoding.h"

static bool has_wide_bom(const char *text, size_t len)
{
	return (len >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2))) ||
	       (len >= 4 && !memcmp(text, "\0\0\xfe\xff", 4));
}

/*
 * UTF-16 without a byte order mark is recognised by the NUL byte beside its first
 * character. But programs also write "1" with its terminating NUL, and some add the rest
 * of their buffer. So, in addition, the second character must be ASCII or the last one a
 * newline, and no character before the last may be zero.
 */
static bool is_utf16(const char *text, size_t len)
{
	size_t units = len / 2;
	int low, high;

	if (!units || !text[0] == !text[1])
		return false;
	low = !text[0];
	high = !low;
	if (units == 1)
		return low;
	for (size_t i = 1; i < units - 1; i++)
		if (!text[2 * i] && !text[2 * i + 1])
			return false;
	return (text[2 + low] && !text[2 + high]) ||
	       (text[2 * units - 2 + low] == '\n' && !text[2 * units - 2 + high]);
}

/*
 * Find a CR that has text on both sides within one line, or return NULL. A CR inside
 * quotes is part of a value and does not count.
 */
static const char *find_lone_cr(const char *at, const char *end, enum line_state *state)
{
	const char *cr = at;
	bool comment = false;

	for (; at < end; at++) {
		if (*at == '\r' && *state == LINE_TEXT) {
			*state = LINE_TEXT_AND_CR;
			cr = at;
		}
		if (is_blank(*at))
			continue;
		if (*state == LINE_TEXT_AND_CR)
			return cr;
		*state = LINE_TEXT;
		comment |= *at == '#';
		if (!comment && (*at == '"' || *at == '\''))
			at = memchr(at + 1, *at, end - at - 1) ?: at;
	}
	return NULL;
}

int trace_check_encoding(const char *text, size_t len, enum line_state *state, struct refusal *why)
{
	const char *line = text, *end = text + strnlen(text, len);
	enum line_state now = state ? *state : LINE_BLANK;

	if (state)
		*state = LINE_BLANK;
	if (has_wide_bom(text, len) || is_utf16(text, len))
		return refuse(why, -EINVAL, "the text is encoded in 'UTF-16' or UTF-32; save it as UTF-8");

	for (;;) {
		const char *stop = memchr(line, '\n', end - line) ?: end;
		const char *cr = find_lone_cr(line, stop, &now);

		if (cr)
			return refuse(why, -EINVAL,
				      "a carriage return alone is the line end of '%.*s'; use LF or CRLF",
				      (int)min_t(size_t, cr - line, 64), line);
		if (stop == end)
			break;
		line = stop + 1;
		now = LINE_BLANK;
	}
	if (state && end == text + len)
		*state = now;
	return 0;
}
