// SPDX-License-Identifier: GPL-2.0
/*
 * A task may be called anything, and the kernel cuts its name in mid-character.
 * Every byte that is not part of a printable character becomes \xNN here, which
 * leaves each format only its own punctuation to escape.
 */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "flame.h"

static bool continues(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* Not a control, a line separator, a surrogate, or a code that XML forbids. */
static bool is_printable(unsigned int code)
{
	return (code >= ' ' && code < 0x7f) ||
	       (code >= 0xa0 && code < 0xd800 && code != 0x2028 && code != 0x2029) ||
	       (code >= 0xe000 && code < 0xfffe) || (code >= 0x10000 && code < 0x110000);
}

/* Return: the length of the printable character that @bytes begin with, or 0. */
static size_t printable_length(const char *bytes, size_t left)
{
	static const unsigned int least_code[] = { [2] = 0x80, 0x800, 0x10000 };
	unsigned int code = (unsigned char)*bytes;
	size_t length = code >= 0xf0 ? 4 : code >= 0xe0 ? 3 : 2;

	if (code < 0x80)
		return is_printable(code);
	if (continues(*bytes) || code >= 0xf8 || length > left)
		return 0;
	code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if (!continues(bytes[i]))
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	return code >= least_code[length] && is_printable(code) ? length : 0;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* @bytes end at a NUL, or after @most. */
const char *name_of(const char *bytes, size_t most)
{
	static void *names;
	const char *end = bytes + strnlen(bytes, most), **known;
	char *name, *to;

	if (end == bytes)
		return "\"\"";
	to = name = need(malloc(4 * (end - bytes) + 1));
	while (bytes < end) {
		size_t length = printable_length(bytes, end - bytes);

		if (length)
			to = mempcpy(to, bytes, length);
		else
			to += sprintf(to, "\\x%02x", (unsigned char)*bytes);
		bytes += length ?: 1;
	}
	*to = '\0';

	known = need(tsearch(name, &names, compare_names));
	if (*known != name)
		free(name);
	return *known;
}

const char *skip_characters(const char *name, size_t count)
{
	for (; count && *name; count--) {
		do
			name++;
		while (continues(*name));
	}
	return name;
}
