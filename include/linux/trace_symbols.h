/* SPDX-License-Identifier: GPL-2.0 */
/* What kallsyms asks the tracer before it looks at the modules that are loaded now. */
#ifndef _LINUX_TRACE_SYMBOLS_H
#define _LINUX_TRACE_SYMBOLS_H

#if defined(CONFIG_TRACING) && defined(CONFIG_MODULES)

/*
 * Works as module_address_lookup() does. It returns 0 unless the caller is printing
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
