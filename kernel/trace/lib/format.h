/* SPDX-License-Identifier: GPL-2.0 */
/* A printf format as a list of steps, for format.c and for the cache that keeps it. */
#ifndef _TRACE_LIB_FORMAT_H
#define _TRACE_LIB_FORMAT_H

#include <linux/types.h>

#define FORMAT_STEPS		24
#define FORMAT_SLOT_BITS	7

enum {
	CONVERT_NONE, CONVERT_HEX, CONVERT_SIGNED, CONVERT_UNSIGNED, CONVERT_STRING, CONVERT_CHAR,
	CONVERT_POINTER,
};

struct conversion {
	u8 kind;
	s8 width;		/* negative if left-aligned */
	bool is_long;
	bool zeroes:1, prefixed:1;
};

/* Some text of the format, and the conversion after it. The last step has CONVERT_NONE. */
struct format_step {
	u16 start, len;
	struct conversion how;
};

struct compiled_format {
	const char *fmt;
	bool usable;		/* @fmt is constant, and fits in @steps */
	struct format_step steps[FORMAT_STEPS];
};

struct sym_cache;

/* A reader's cache begins with BIT(FORMAT_SLOT_BITS) of these, which are void when its names are. */
static inline struct compiled_format *trace_sym_cache_formats(struct sym_cache *cache)
{
	return (struct compiled_format *)cache;
}

#endif /* _TRACE_LIB_FORMAT_H */
