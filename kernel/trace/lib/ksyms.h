/* SPDX-License-Identifier: GPL-2.0 */
/* The host's compressed table of vmlinux's symbols, read directly. Needs no lock. */
#ifndef _TRACE_LIB_KSYMS_H
#define _TRACE_LIB_KSYMS_H

#include <linux/kallsyms.h>

#include "../../kallsyms_internal.h"

/*
 * An entry is a length of one or two bytes, and that many tokens, which spell the
 * symbol's type and then its name. Returns the tokens, and moves @entry on to the next.
 */
static inline const u8 *ksyms_next_tokens(const u8 **entry)
{
	const u8 *tokens = *entry;
	unsigned int len = *tokens++;

	if (len & 0x80)
		len = (len & 0x7f) | *tokens++ << 7;
	*entry = tokens + len;
	return tokens;
}

static inline const char *ksyms_token_text(u8 token)
{
	return &kallsyms_token_table[kallsyms_token_index[token]];
}

/* Returns 0 to go on. */
typedef int (*ksym_visitor)(void *data, const char *name, unsigned long address);

#ifdef CONFIG_KALLSYMS
/* Visits those called @name, and then those called "@name.*". Returns what stopped it, or 0. */
int ksyms_visit_forms(const char *name, ksym_visitor visit, void *data);
#else
static inline int ksyms_visit_forms(const char *name, ksym_visitor visit, void *data)
{
	return 0;
}
#endif

#endif /* _TRACE_LIB_KSYMS_H */
