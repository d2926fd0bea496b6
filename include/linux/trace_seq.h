/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trace_seq holds trace output while it is being built. Each piece of text is appended
 * whole or not at all. Once one does not fit, the trace_seq is full, and all later ones
 * are dropped too.
 */
#ifndef _LINUX_TRACE_SEQ_H
#define _LINUX_TRACE_SEQ_H

#include <linux/seq_buf.h>
#include <asm/page.h>

#define TRACE_SEQ_SIZE		8192
#define TRACE_SEQ_BUFFER_SIZE	(TRACE_SEQ_SIZE - 40)

struct path;
struct seq_file;

struct trace_seq {
	struct seq_buf seq;	/* uses @buffer, unless a reader supplies a larger one */
	size_t readpos;		/* how much trace_seq_to_user() has copied */
	int full;
	unsigned int line_breaks;	/* written on purpose by helpers of TP_printk() */
	char buffer[TRACE_SEQ_BUFFER_SIZE];
};

static inline void trace_seq_init(struct trace_seq *s)
{
	s->readpos = 0;
	s->full = false;
	s->line_breaks = 0;
	seq_buf_init(&s->seq, s->buffer, sizeof(s->buffer));
}

static inline bool trace_seq_has_overflowed(struct trace_seq *s)
{
	return s->full;
}

static inline int trace_seq_used(struct trace_seq *s)
{
	return s->seq.len;
}

/* Where the next text will be appended. */
static inline char *trace_seq_buffer_ptr(struct trace_seq *s)
{
	return &s->seq.buffer[s->seq.len];
}

#ifdef CONFIG_TRACING

char *trace_seq_acquire(struct trace_seq *s, unsigned int len);
void trace_seq_putc(struct trace_seq *s, unsigned char c);
void trace_seq_puts(struct trace_seq *s, const char *text);
void trace_seq_putmem(struct trace_seq *s, const void *mem, unsigned int len);
void trace_seq_putmem_hex(struct trace_seq *s, const void *mem, unsigned int len);
__printf(2, 3) void trace_seq_printf(struct trace_seq *s, const char *fmt, ...);
__printf(2, 0) void trace_seq_vprintf(struct trace_seq *s, const char *fmt, va_list args);
__printf(2, 0) void trace_seq_bprintf(struct trace_seq *s, const char *fmt, const u32 *args);
void trace_seq_bitmask(struct trace_seq *s, const unsigned long *mask, int bits);
void trace_seq_bitmask_list(struct trace_seq *s, const unsigned long *mask, int bits);
int trace_seq_path(struct trace_seq *s, const struct path *path);
int trace_seq_hex_dump(struct trace_seq *s, const char *prefix, int prefix_type, int row,
		       int group, const void *mem, size_t len, bool ascii);

int trace_seq_to_user(struct trace_seq *s, char __user *to, int count);
int trace_print_seq(struct seq_file *m, struct trace_seq *s);

#else

/* Helpers of TP_printk() are compiled even where nothing can call them. */
static inline int trace_seq_unused(struct trace_seq *s, ...) { return 0; }

#define trace_seq_acquire(...)		((char *)NULL)
#define trace_seq_putc			trace_seq_unused
#define trace_seq_puts			trace_seq_unused
#define trace_seq_putmem		trace_seq_unused
#define trace_seq_putmem_hex		trace_seq_unused
#define trace_seq_printf		trace_seq_unused
#define trace_seq_bprintf		trace_seq_unused
#define trace_seq_bitmask		trace_seq_unused
#define trace_seq_bitmask_list		trace_seq_unused
#define trace_seq_path			trace_seq_unused
#define trace_seq_to_user		trace_seq_unused
#define trace_print_seq(m, s)		trace_seq_unused(s, m)

#endif /* CONFIG_TRACING */

#endif /* _LINUX_TRACE_SEQ_H */
