/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_INSTANCE_MODULES_H
#define _TRACE_INSTANCE_MODULES_H

/* Frees the symbols of unloaded modules that are older than every record. Needs trace_mutex. */
#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)
void instances_forget_modules(void);
#else
static inline void instances_forget_modules(void) { }
#endif

#endif /* _TRACE_INSTANCE_MODULES_H */
