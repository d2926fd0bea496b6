/* SPDX-License-Identifier: GPL-2.0 */
/* For drivers that have a trace instance of their own, or that export records. */
#ifndef _LINUX_TRACE_H
#define _LINUX_TRACE_H

#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/instruction_pointer.h>
#include <linux/string.h>
#include <linux/types.h>

struct trace_array;

/* Kinds of record, for trace_export.flags. */
#define TRACE_EXPORT_FUNCTION	BIT(0)
#define TRACE_EXPORT_EVENT	BIT(1)
#define TRACE_EXPORT_MARKER	BIT(2)

/**
 * struct trace_export - a second destination for records
 * @write: gets each record as it is written, in the writer's context
 * @flags: the kinds of record wanted
 * @link: private
 */
struct trace_export {
	void (*write)(struct trace_export *export, const void *record, unsigned int size);
	int flags;
	struct hlist_node link;
};

#ifdef CONFIG_TRACING

struct trace_array *trace_array_get_by_name(const char *name, const char *systems);
void trace_array_put(struct trace_array *tr);
int trace_array_destroy(struct trace_array *tr);

void trace_printk_init_buffers(void);
int trace_array_init_printk(struct trace_array *tr);
__printf(3, 4) int trace_array_printk(struct trace_array *tr, unsigned long ip,
				      const char *fmt, ...);
int __trace_array_puts(struct trace_array *tr, unsigned long ip, const char *text, int len);

int register_ftrace_export(struct trace_export *export);
int unregister_ftrace_export(struct trace_export *export);

unsigned int trace_walk_stack(unsigned long *calls, unsigned int limit, unsigned long first);

#else

#define trace_array_get_by_name(...)		((struct trace_array *)NULL)
static inline void trace_array_put(struct trace_array *tr) { }
static inline int trace_array_destroy(struct trace_array *tr) { return 0; }

static inline void trace_printk_init_buffers(void) { }
static inline int trace_array_init_printk(struct trace_array *tr) { return -EINVAL; }
static inline __printf(3, 4) int trace_array_printk(struct trace_array *tr, unsigned long ip,
						    const char *fmt, ...) { return 0; }
static inline int __trace_array_puts(struct trace_array *tr, unsigned long ip,
				     const char *text, int len) { return 0; }

static inline int register_ftrace_export(struct trace_export *export) { return -EINVAL; }
static inline int unregister_ftrace_export(struct trace_export *export) { return 0; }

#endif /* CONFIG_TRACING */

static __always_inline int trace_array_puts(struct trace_array *tr, const char *text)
{
	return text ? __trace_array_puts(tr, _THIS_IP_, text, strlen(text)) : -1;
}

#endif /* _LINUX_TRACE_H */
