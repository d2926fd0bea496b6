/* SPDX-License-Identifier: GPL-2.0 */
/* Where modules were loaded, kept beside a persistent ring buffer for the next boot. */
#ifndef _TRACE_LIB_SAVED_MODULES_H
#define _TRACE_LIB_SAVED_MODULES_H

#include <linux/module.h>
#include <linux/seq_file.h>

/* One table, in the spare bytes of a ring buffer. The caller serialises its changes. */
struct saved_modules {
	struct saved_text *first, *end;
	u32 seed;		/* of the checksums, so that other kernels' entries are invalid */
	unsigned long low, high;	/* the addresses that the last boot's entries span */
};

#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)

/*
 * At boot, in this order. The second is called for each word of an old record that may be an
 * address, with the record's time, and returns what is to replace it.
 */
void trace_saved_open(struct saved_modules *table, void *memory, size_t size, u32 seed);
unsigned long trace_saved_alias(struct saved_modules *table, unsigned long address, u64 ts);
void trace_saved_adopt(struct saved_modules *table);

/* For a module notifier. @now is by the clock of the table's ring buffer. */
void trace_saved_update(struct saved_modules *table, struct module *mod, unsigned long state, u64 now);
/* Drops what only the records so far have needed. */
void trace_saved_prune(struct saved_modules *table);

/* Prints the alias and the name of each module of an earlier boot. */
void trace_saved_show(struct seq_file *m);
/* As module_address_lookup(), for an alias. Returns 0 for any other address. */
int trace_saved_lookup(unsigned long address, unsigned long *size, unsigned long *offset,
		       char **module, const unsigned char **build_id, char *name);

#else

static inline void trace_saved_open(struct saved_modules *table, void *memory, size_t size,
				    u32 seed) { }
static inline void trace_saved_adopt(struct saved_modules *table) { }
static inline void trace_saved_update(struct saved_modules *table, struct module *mod,
				      unsigned long state, u64 now) { }
static inline void trace_saved_prune(struct saved_modules *table) { }
static inline void trace_saved_show(struct seq_file *m) { }

static inline unsigned long trace_saved_alias(struct saved_modules *table, unsigned long address, u64 ts)
{
	return address;
}

#endif

#endif /* _TRACE_LIB_SAVED_MODULES_H */
