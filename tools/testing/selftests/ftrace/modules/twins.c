// SPDX-License-Identifier: GPL-2.0
/* Compares the tracer's own formatter and stack walk with the host's, whose work they speed up. */
#define pr_fmt(fmt) "twins: " fmt

#include <linux/ftrace.h>
#include <linux/prandom.h>
#include <linux/stacktrace.h>
#include <linux/trace.h>
#include <linux/trace_seq.h>

#include "cases.h"

#define FRAMES		64
#define ONE_OF(array)	array[prandom_u32_state(&dice) % ARRAY_SIZE(array)]

static struct rnd_state dice;
static unsigned long stacks, frames, different;
module_param(stacks, ulong, 0444);
module_param(frames, ulong, 0444);

static unsigned long some_number(void)
{
	u64 bits = (u64)prandom_u32_state(&dice) << 32 | prandom_u32_state(&dice);

	bits >>= prandom_u32_state(&dice) % 64;
	return prandom_u32_state(&dice) % 4 ? bits : -bits;
}

/* Appends some text and a conversion to @fmt, and returns an argument for that. */
static unsigned long add_conversion(struct seq_buf *fmt)
{
	static const char *const texts[] = { "", " ", "%%", "pid=", "seven77", "eight888", " a text of some length: " };
	static const char *const flags[] = { "", "", "", "", "0", "-", "#", "#0", "-0", "+", " " };
	static const char *const widths[] = { "", "", "", "1", "3", "8", "16", "59", "64", "100", ".2" };
	static const char *const numbers[] = { "d", "i", "u", "x", "ld", "lu", "lx", "lld", "llu", "llx",
					       "zu", "zd", "Lx", "hd", "hhx", "X", "o" };
	static const char *const pointers[] = { "p", "px", "pS", "ps", "pe" };
	static const char *const strings[] = { "", "a", "1234567", "12345678", "100% of \xe2\x82\xac\n", NULL };
	unsigned int kind = prandom_u32_state(&dice) % 8;

	seq_buf_printf(fmt, "%s%%%s%s%s|", ONE_OF(texts), ONE_OF(flags), ONE_OF(widths),
		       kind > 3 ? ONE_OF(numbers) : kind > 1 ? "s" : kind ? ONE_OF(pointers) : "c");
	if (kind == 1)
		return (unsigned long)add_conversion + prandom_u32_state(&dice) % 8;
	if (kind == 2 || kind == 3)
		return (unsigned long)ONE_OF(strings);
	return kind ? some_number() : 'a' + prandom_u32_state(&dice) % 26;
}

static void case_formats(void)
{
	static struct trace_seq s;
	static char wanted[1024];

	prandom_seed_state(&dice, 1);
	for (int round = 0; round < 20000 && !failed; round++) {
		DECLARE_SEQ_BUF(fmt, 128);
		unsigned long a = add_conversion(&fmt), b = add_conversion(&fmt);
		/* Every fourth text meets the end of the buffer. */
		size_t start = round % 4 ? round % 8 : sizeof(s.buffer) - round / 4 % 300;
		int len = snprintf(wanted, sizeof(wanted), seq_buf_str(&fmt), a, b);
		bool fits = start + len < sizeof(s.buffer);

		trace_seq_init(&s);
		trace_seq_acquire(&s, start);
		trace_seq_printf(&s, seq_buf_str(&fmt), a, b);
		SAME(s.full, !fits);
		SAME(s.seq.len, fits ? start + len : start);
		SAME(fits && memcmp(s.buffer + start, wanted, len + 1), false);
		if (failed)
			pr_err("'%s' is to give '%s'\n", seq_buf_str(&fmt), wanted);
	}
}

static void compare_stacks(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	static DEFINE_PER_CPU(unsigned long [2][FRAMES], lists);
	static DEFINE_PER_CPU(unsigned int, calls);
	static DEFINE_PER_CPU(bool, busy);
	unsigned long *ours = raw_cpu_ptr(lists[0]), *hosts = raw_cpu_ptr(lists[1]);
	unsigned int nr, all, skip = 0;

	if (raw_cpu_inc_return(calls) % 61 || this_cpu_xchg(busy, true))
		return;
	all = stack_trace_save(hosts, FRAMES, 0);
	while (skip < all && hosts[skip] != _RET_IP_)
		skip++;
	nr = trace_walk_stack(ours, FRAMES - skip, _RET_IP_);
	if (nr != all - skip || memcmp(ours, hosts + skip, nr * sizeof(long))) {
		if (!different++) {
			stack_trace_print(ours, nr, 0);
			stack_trace_print(hosts + skip, all - skip, 8);
		}
	}
	stacks++;
	frames += nr;
	this_cpu_write(busy, false);
}

static struct ftrace_ops every_call = {
	.func = compare_stacks, .flags = FTRACE_OPS_FL_RECURSION | FTRACE_OPS_FL_RCU,
};

static void case_watch_stacks(void)
{
	SAME(register_ftrace_function(&every_call), 0);
}

static void case_judge_stacks(void)
{
	SAME(unregister_ftrace_function(&every_call), 0);
	SAME(different, 0);
}

static const struct test_case cases[] = { CASE(formats), CASE(watch_stacks), CASE(judge_stacks), { } };

RUN_CASES(cases);

static void __exit stop(void)
{
	unregister_ftrace_function(&every_call);
}

module_exit(stop);
MODULE_DESCRIPTION("The tracer's formatter and stack walk, beside the host's");
MODULE_LICENSE("GPL");
