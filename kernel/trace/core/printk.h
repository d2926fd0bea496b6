/* SPDX-License-Identifier: GPL-2.0 */
/* trace_printk(), and the constant strings that its records point to. */
#ifndef _TRACE_CORE_PRINTK_H
#define _TRACE_CORE_PRINTK_H

#include <linux/stdarg.h>
#include <linux/types.h>

struct trace_array;

/* The longest text, or packed arguments, of one call. */
#define MAX_PRINTK_BYTES 1024

/* Where trace_printk() writes. Changed under trace_mutex, read with preemption off. */
extern struct trace_array *trace_printk_instance;

__printf(3, 0) int trace_array_vprintk(struct trace_array *tr, unsigned long ip, const char *fmt,
				       va_list args);

/* Aliases of __ftrace_vprintk() and __ftrace_vbprintk(). Modules that use them declare them. */
__printf(2, 0) int trace_vprintk(unsigned long ip, const char *fmt, va_list args);
__printf(2, 0) int trace_vbprintk(unsigned long ip, const char *fmt, va_list args);

/* Laid out by the linker script. */
extern const char *__start___trace_bprintk_fmt[], *__stop___trace_bprintk_fmt[];
extern const char *__start___tracepoint_str[], *__stop___tracepoint_str[];

void trace_printk_fmt_init(void);
void trace_printk_fmt_walk(void (*visit)(const char *text, void *data), void *data);

#endif /* _TRACE_CORE_PRINTK_H */
