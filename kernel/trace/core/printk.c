// SPDX-License-Identifier: GPL-2.0
/* trace_printk() and related functions. Those that record work in any context. */
#include <linux/export.h>
#include <linux/ftrace.h>
#include <linux/kernel.h>

#include "core/printk.h"
#include "core/record.h"
#include "lib/scratch.h"

struct trace_array *trace_printk_instance = &trace_top_level;

/*
 * Returns the instance to write to: @tr if it is given, or else that of trace_printk().
 * Returns NULL if nothing would be recorded. Call with preemption disabled.
 */
static struct trace_array *printk_instance(struct trace_array *tr)
{
	if (!option_bit_on(&trace_top_level, OPT_TRACE_PRINTK))
		return NULL;
	tr = tr ?: READ_ONCE(trace_printk_instance);
	return tr->rb && rb_is_enabled(tr->rb) ? tr : NULL;
}

/* A record that survives a reboot must hold its text, and not a pointer to it. */
static bool can_store_pointers(const struct trace_array *tr)
{
	return !rb_is_persistent(tr->rb);
}

static void commit_record(struct trace_array *tr, struct rb_reservation *res, unsigned long caller)
{
	rb_commit(res);
	if (option_bit_on(tr, OPT_STACK))
		trace_record_stack(tr, caller);
}

static int write_text(struct trace_array *tr, unsigned long ip, const char *text, int len,
		      unsigned long caller)
{
	unsigned int max_len = rb_max_record(tr->rb) - sizeof(struct print_record) - 2;
	struct print_record *record;
	struct rb_reservation res;

	len = clamp_t(int, len, 0, max_len);
	record = record_reserve(tr, RECORD_PRINT, struct_size(record, buf, len + 2), &res);
	if (!record)
		return 0;
	record->ip = ip;
	memcpy(record->buf, text, len);
	record->buf[len] = len && text[len - 1] == '\n' ? '\0' : '\n';
	record->buf[len + 1] = '\0';
	commit_record(tr, &res, caller);
	return len;
}

static __printf(3, 0) int write_formatted(struct trace_array *tr, unsigned long ip, const char *fmt,
					  va_list args, unsigned long caller)
{
	char *text;
	int len;

	guard(preempt_notrace)();
	tr = printk_instance(tr);
	text = tr ? trace_scratch_get(MAX_PRINTK_BYTES) : NULL;
	if (!text)
		return 0;
	pause_graph_tracing();
	len = vscnprintf(text, MAX_PRINTK_BYTES, fmt, args);
	unpause_graph_tracing();
	len = write_text(tr, ip, text, len, caller);
	trace_scratch_put(MAX_PRINTK_BYTES);
	return len;
}

/*
 * Records the format's address and the packed arguments. If those are too long, the message is
 * formatted now instead, and truncated.
 */
static __printf(2, 0) int write_binary(unsigned long ip, const char *fmt, va_list args,
				       unsigned long caller)
{
	struct bprint_record *record = NULL;
	struct rb_reservation res;
	struct trace_array *tr;
	unsigned int bytes;
	va_list copy;
	u32 *words;

	preempt_disable_notrace();
	tr = fmt ? printk_instance(NULL) : NULL;
	if (tr && !can_store_pointers(tr)) {
		preempt_enable_notrace();
		return write_formatted(NULL, ip, fmt, args, caller);
	}
	words = tr ? trace_scratch_get(MAX_PRINTK_BYTES) : NULL;
	if (!words) {
		preempt_enable_notrace();
		return 0;
	}
	va_copy(copy, args);
	pause_graph_tracing();
	bytes = vbin_printf(words, MAX_PRINTK_BYTES / sizeof(u32), fmt, copy) * sizeof(u32);
	unpause_graph_tracing();
	va_end(copy);

	if (bytes <= MAX_PRINTK_BYTES)
		record = record_reserve(tr, RECORD_BPRINT, sizeof(*record) + bytes, &res);
	if (record) {
		record->ip = ip;
		record->fmt = fmt;
		memcpy(record->buf, words, bytes);
		commit_record(tr, &res, caller);
	}
	trace_scratch_put(MAX_PRINTK_BYTES);
	preempt_enable_notrace();

	if (bytes > MAX_PRINTK_BYTES)
		return write_formatted(NULL, ip, fmt, args, caller);
	return record ? bytes : 0;
}

/**
 * __trace_array_puts - record a copy of a string in an instance
 * @tr: the instance, or NULL for the one that trace_printk() writes to
 * @ip: the address that the trace shows as the caller
 * @text: the string. A newline is added if it ends without one.
 * @len: its length. A string that does not fit in a record is truncated.
 *
 * Use it through trace_array_puts().
 *
 * Context: Any context.
 * Return: how many bytes of @text were recorded.
 */
int __trace_array_puts(struct trace_array *tr, unsigned long ip, const char *text, int len)
{
	guard(preempt_notrace)();
	tr = printk_instance(tr);
	return tr ? write_text(tr, ip, text, len, _RET_IP_) : 0;
}
EXPORT_SYMBOL_GPL(__trace_array_puts);

/**
 * __trace_puts - record a copy of a string, for trace_puts()
 * @ip: the address that the trace shows as the caller
 * @text: the string. A newline is added if it ends without one, and it is truncated if it
 *	  does not fit in a record.
 *
 * Context: Any context.
 * Return: how many bytes of @text were recorded.
 */
int __trace_puts(unsigned long ip, const char *text)
{
	struct trace_array *tr;

	guard(preempt_notrace)();
	tr = printk_instance(NULL);
	return tr ? write_text(tr, ip, text, strlen(text), _RET_IP_) : 0;
}
EXPORT_SYMBOL_GPL(__trace_puts);

/**
 * __trace_bputs - record the address of a constant string, for trace_puts()
 * @ip: the address that the trace shows as the caller
 * @text: the string, which must never be freed. A persistent buffer gets a copy.
 *
 * Context: Any context.
 * Return: a positive number if it was recorded, otherwise 0.
 */
int __trace_bputs(unsigned long ip, const char *text)
{
	struct bputs_record *record;
	struct rb_reservation res;
	struct trace_array *tr;

	guard(preempt_notrace)();
	tr = printk_instance(NULL);
	if (tr && !can_store_pointers(tr))
		return write_text(tr, ip, text, strlen(text), _RET_IP_);
	record = tr ? record_reserve(tr, RECORD_BPUTS, sizeof(*record), &res) : NULL;
	if (!record)
		return 0;
	record->ip = ip;
	record->str = text;
	commit_record(tr, &res, _RET_IP_);
	return 1;
}
EXPORT_SYMBOL_GPL(__trace_bputs);

int trace_array_vprintk(struct trace_array *tr, unsigned long ip, const char *fmt, va_list args)
{
	return write_formatted(tr, ip, fmt, args, _RET_IP_);
}

/**
 * __ftrace_vprintk - format a message now and record it, for ftrace_vprintk()
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format
 * @args: its arguments
 *
 * Context: Any context.
 * Return: how many bytes of text were recorded.
 */
int __ftrace_vprintk(unsigned long ip, const char *fmt, va_list args)
{
	return write_formatted(NULL, ip, fmt, args, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__ftrace_vprintk);

/**
 * __ftrace_vbprintk - record a message that is formatted when read, for ftrace_vprintk()
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format, which must never be freed
 * @args: its arguments
 *
 * Context: Any context.
 * Return: as for __trace_bprintk().
 */
int __ftrace_vbprintk(unsigned long ip, const char *fmt, va_list args)
{
	return write_binary(ip, fmt, args, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__ftrace_vbprintk);

/**
 * trace_vprintk - another name for __ftrace_vprintk()
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format
 * @args: its arguments
 *
 * Return: how many bytes of text were recorded.
 */
int trace_vprintk(unsigned long ip, const char *fmt, va_list args) __alias(__ftrace_vprintk);
EXPORT_SYMBOL_GPL(trace_vprintk);

/**
 * trace_vbprintk - another name for __ftrace_vbprintk()
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format, which must never be freed
 * @args: its arguments
 *
 * Return: as for __trace_bprintk().
 */
int trace_vbprintk(unsigned long ip, const char *fmt, va_list args) __alias(__ftrace_vbprintk);
EXPORT_SYMBOL_GPL(trace_vbprintk);

/* Evaluate @call with the arguments after @last in a va_list named args. */
#define with_args(last, call) ({	\
	va_list args;			\
	int __result;			\
					\
	va_start(args, last);		\
	__result = (call);		\
	va_end(args);			\
	__result;			\
})

/**
 * __trace_printk - format a message now and record it, for trace_printk()
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format. The text is truncated to fit in MAX_PRINTK_BYTES.
 * @...: its arguments
 *
 * Context: Any context.
 * Return: how many bytes of text were recorded.
 */
int __trace_printk(unsigned long ip, const char *fmt, ...)
{
	return with_args(fmt, write_formatted(NULL, ip, fmt, args, _RET_IP_));
}
EXPORT_SYMBOL_GPL(__trace_printk);

/**
 * __trace_bprintk - record a message that is formatted when read, for trace_printk()
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format, which must never be freed
 * @...: its arguments
 *
 * The message is formatted at once if the buffer is persistent, or if the packed arguments
 * take more than MAX_PRINTK_BYTES.
 *
 * Context: Any context.
 * Return: how many bytes of arguments, or of text, were recorded.
 */
int __trace_bprintk(unsigned long ip, const char *fmt, ...)
{
	return with_args(fmt, write_binary(ip, fmt, args, _RET_IP_));
}
EXPORT_SYMBOL_GPL(__trace_bprintk);

/**
 * trace_array_printk - format a message and record it in a driver's instance
 * @tr: the instance. Nothing is recorded if it is the top level, which everyone shares.
 * @ip: the address that the trace shows as the caller
 * @fmt: a printf format
 * @...: its arguments
 *
 * Context: Any context.
 * Return: how many bytes of text were recorded, or -ENOENT if @tr is NULL.
 */
int trace_array_printk(struct trace_array *tr, unsigned long ip, const char *fmt, ...)
{
	if (!tr)
		return -ENOENT;
	return tr->name ? with_args(fmt, write_formatted(tr, ip, fmt, args, _RET_IP_)) : 0;
}
EXPORT_SYMBOL_GPL(trace_array_printk);

/**
 * trace_array_init_printk - check that trace_array_printk() can use an instance
 * @tr: the instance
 *
 * There is nothing to allocate, so calling this is optional.
 *
 * Return: 0, -ENOENT if @tr is NULL, or -EINVAL if it is the top level.
 */
int trace_array_init_printk(struct trace_array *tr)
{
	if (!tr)
		return -ENOENT;
	return tr->name ? 0 : -EINVAL;
}
EXPORT_SYMBOL_GPL(trace_array_init_printk);
