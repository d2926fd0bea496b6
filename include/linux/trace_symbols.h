/* SPDX-License-Identifier: GPL-2.0 */
/* The interface between kallsyms and the tracer. The kallsyms side is in patches/. */
#ifndef _LINUX_TRACE_SYMBOLS_H
#define _LINUX_TRACE_SYMBOLS_H

#include <linux/types.h>

/* A position among vmlinux's symbols, in order of address. Zero it before the first use. */
struct kallsyms_cursor {
	unsigned long address;
	/* private: */
	unsigned int symbol, offset;
};

/* A character's bit in a word that sums up a name. A search skips names that lack a bit. */
static inline u32 kallsyms_char_bit(char c)
{
	return 1U << (c & 31);
}

/*
 * These need CONFIG_KALLSYMS, and no lock. The second writes up to KSYM_NAME_LEN bytes, sets
 * @chars to the bits of the name's characters, and returns the end of the name.
 */
bool kallsyms_cursor_seek(struct kallsyms_cursor *at, unsigned long address);
char *kallsyms_cursor_name(const struct kallsyms_cursor *at, char *buffer, u32 *chars);
int kallsyms_on_each_variant(int (*fn)(void *, const char *, unsigned long), const char *name,
			     void *data);

#if defined(CONFIG_TRACING) && defined(CONFIG_MODULES)

/*
 * kallsyms calls this before it searches the loaded modules. The parameters and result
 * are those of module_address_lookup(). It returns 0 unless the caller is printing a
 * trace record that was written while text that has since been freed was at @address.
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
