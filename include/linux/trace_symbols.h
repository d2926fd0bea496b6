/* SPDX-License-Identifier: GPL-2.0 */
/* What kallsyms and the tracer need from each other. patches/ has the side of kallsyms. */
#ifndef _LINUX_TRACE_SYMBOLS_H
#define _LINUX_TRACE_SYMBOLS_H

#include <linux/types.h>

/* A place among vmlinux's symbols, in order of address. It starts out zeroed. */
struct kallsyms_cursor {
	unsigned long address;
	/* private: */
	unsigned int count;
	const u8 *tokens, *end;
};

/* These need CONFIG_KALLSYMS, and no lock. @buffer has 1 + KSYM_NAME_LEN bytes. */
bool kallsyms_cursor_next(struct kallsyms_cursor *at);
const char *kallsyms_cursor_name(const struct kallsyms_cursor *at, char *buffer);
int kallsyms_on_each_variant(int (*fn)(void *, const char *, unsigned long), const char *name,
			     void *data);

#if defined(CONFIG_TRACING) && defined(CONFIG_MODULES)

/*
 * kallsyms asks this before it looks at the modules that are loaded now.
 * It works as module_address_lookup() does. It returns 0 unless the caller is printing
 * a trace record that was written while other text lay at @address.
 */
int trace_unloaded_lookup(unsigned long address, unsigned long *size, unsigned long *offset,
			  char **module, const unsigned char **build_id, char *name);

#else

static inline int trace_unloaded_lookup(unsigned long address, unsigned long *size,
					unsigned long *offset, char **module,
					const unsigned char **build_id, char *name)
{
	return 0;
}

#endif

#endif /* _LINUX_TRACE_SYMBOLS_H */
