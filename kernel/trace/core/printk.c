// SPDX-License-Identifier: GPL-2.0
/* trace_printk() and its kin. All work from any context, and return the bytes recorded. */
#include <linux/export.h>
#include <linux/ftrace.h>
#include <linux/kernel.h>

#include "core/printk.h"
#include "core/record.h"
#include "lib/scratch.h"

struct trace_array *trace_printk_instance = &trace_top_level;

/* The caller has disabled preemption. NULL if nothing would be kept. */
static struct trace_array *destination(struct trace_array *tr)
{
	if (!option_bit_on(&trace_top_level, OPT_TRACE_PRINTK))
		return NULL;
	tr = tr ?: READ_ONCE(trace_printk_instance);
	return tr->rb && rb_is_enabled(tr->rb) ? tr : NULL;
}

/* A record that outlasts the boot must hold its text, and not a pointer to it. */
static bool may_point(const struct trace_array *tr)
{
	return !rb_is_persistent(tr->rb);
}

static void finish(struct trace_array *tr, struct rb_reservation *res, unsigned long caller)
{
	rb_commit(res);
	if (option_bit_on(tr, OPT_STACK))
		trace_record_stack(tr, caller);
}

static int put_text(struct trace_array *tr, unsigned long ip, const char *text, int len,
		    unsigned long caller)
{
	unsigned int most = rb_max_record(tr->rb) - sizeof(struct print_record) - 2;
	struct print_record *record;
	struct rb_reservation res;

	len = clamp_t(int, len, 0, most);
	record = record_reserve(tr, RECORD_PRINT, struct_size(record, buf, len + 2), &res);
	if (!record)
		return 0;
	record->ip = ip;
	memcpy(record->buf, text, len);
	record->buf[len] = len && text[len - 1] == '\n' ? '\0' : '\n';
	record->buf[len + 1] = '\0';
	finish(tr, &res, caller);
	return len;
}

static __printf(3, 0) int put_formatted(struct trace_array *tr, unsigned long ip, const char *fmt,
					va_list args, unsigned long caller)
{
	char *text;
	int len;

	guard(preempt_notrace)();
	tr = destination(tr);
	text = tr ? trace_scratch_get(MAX_PRINTK_BYTES) : NULL;
	if (!text)
		return 0;
	pause_graph_tracing();
	len = vscnprintf(text, MAX_PRINTK_BYTES, fmt, args);
	unpause_graph_tracing();
	len = put_text(tr, ip, text, len, caller);
	trace_scratch_put(MAX_PRINTK_BYTES);
	return len;
}

/* Arguments too long to pack are formatted now instead, and cut short. */
static __printf(2, 0) int put_packed(unsigned long ip, const char *fmt, va_list args,
				     unsigned long caller)
{
	struct bprint_record *record = NULL;
	struct rb_reservation res;
	struct trace_array *tr;
	unsigned int bytes;
	va_list again;
	u32 *words;

	preempt_disable_notrace();
	tr = fmt ? destination(NULL) : NULL;
	if (tr && !may_point(tr)) {
		preempt_enable_notrace();
		return put_formatted(NULL, ip, fmt, args, caller);
	}
	words = tr ? trace_scratch_get(MAX_PRINTK_BYTES) : NULL;
	if (!words) {
		preempt_enable_notrace();
		return 0;
	}
	va_copy(again, args);
	pause_graph_tracing();
	bytes = vbin_printf(words, MAX_PRINTK_BYTES / sizeof(u32), fmt, again) * sizeof(u32);
	unpause_graph_tracing();
	va_end(again);

	if (bytes <= MAX_PRINTK_BYTES)
		record = record_reserve(tr, RECORD_BPRINT, sizeof(*record) + bytes, &res);
	if (record) {
		record->ip = ip;
		record->fmt = fmt;
		memcpy(record->buf, words, bytes);
		finish(tr, &res, caller);
	}
	trace_scratch_put(MAX_PRINTK_BYTES);
	preempt_enable_notrace();

	if (bytes > MAX_PRINTK_BYTES)
		return put_formatted(NULL, ip, fmt, args, caller);
	return record ? bytes : 0;
}

int __trace_array_puts(struct trace_array *tr, unsigned long ip, const char *text, int len)
{
	guard(preempt_notrace)();
	tr = destination(tr);
	return tr ? put_text(tr, ip, text, len, _RET_IP_) : 0;
}
EXPORT_SYMBOL_GPL(__trace_array_puts);

int __trace_puts(unsigned long ip, const char *text, int len)
{
	struct trace_array *tr;

	guard(preempt_notrace)();
	tr = destination(NULL);
	return tr ? put_text(tr, ip, text, len, _RET_IP_) : 0;
}
EXPORT_SYMBOL_GPL(__trace_puts);

int __trace_bputs(unsigned long ip, const char *text)
{
	struct bputs_record *record;
	struct rb_reservation res;
	struct trace_array *tr;

	guard(preempt_notrace)();
	tr = destination(NULL);
	if (tr && !may_point(tr))
		return put_text(tr, ip, text, strlen(text), _RET_IP_);
	record = tr ? record_reserve(tr, RECORD_BPUTS, sizeof(*record), &res) : NULL;
	if (!record)
		return 0;
	record->ip = ip;
	record->str = text;
	finish(tr, &res, _RET_IP_);
	return 1;
}
EXPORT_SYMBOL_GPL(__trace_bputs);

int trace_array_vprintk(struct trace_array *tr, unsigned long ip, const char *fmt, va_list args)
{
	return put_formatted(tr, ip, fmt, args, _RET_IP_);
}

int __ftrace_vprintk(unsigned long ip, const char *fmt, va_list args)
{
	return put_formatted(NULL, ip, fmt, args, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__ftrace_vprintk);

int __ftrace_vbprintk(unsigned long ip, const char *fmt, va_list args)
{
	return put_packed(ip, fmt, args, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__ftrace_vbprintk);

int trace_vprintk(unsigned long ip, const char *fmt, va_list args) __alias(__ftrace_vprintk);
EXPORT_SYMBOL_GPL(trace_vprintk);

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

int __trace_printk(unsigned long ip, const char *fmt, ...)
{
	return with_args(fmt, put_formatted(NULL, ip, fmt, args, _RET_IP_));
}
EXPORT_SYMBOL_GPL(__trace_printk);

int __trace_bprintk(unsigned long ip, const char *fmt, ...)
{
	return with_args(fmt, put_packed(ip, fmt, args, _RET_IP_));
}
EXPORT_SYMBOL_GPL(__trace_bprintk);

/* A driver may print to its own instance, but not to everybody's top level. */
int trace_array_printk(struct trace_array *tr, unsigned long ip, const char *fmt, ...)
{
	if (!tr)
		return -ENOENT;
	return tr->name ? with_args(fmt, put_formatted(tr, ip, fmt, args, _RET_IP_)) : 0;
}
EXPORT_SYMBOL_GPL(trace_array_printk);

int trace_array_init_printk(struct trace_array *tr)
{
	if (!tr)
		return -ENOENT;
	return tr->name ? 0 : -EINVAL;
}
EXPORT_SYMBOL_GPL(trace_array_init_printk);
