// SPDX-License-Identifier: GPL-2.0
/* Calls trace_printk() and its kin when a verb is written to the parameter "say". */
#include <linux/irq_work.h>
#include <linux/kernel.h>
#include <linux/module.h>
#include <linux/string.h>

static noinline void say_kinds(void)
{
	static const u8 address[] = { 10, 0, 0, 1 };
	char changing[] = "before", format[] = "made at run time %d\n";
	const char *hidden = format;

	trace_printk("no arguments\n");
	trace_printk("numbers %d %u %#llx %5d|%-3c|%%\n", -1, 2, 1ULL << 40, 42, 'z');
	trace_printk("string %s %.3s\n", changing, changing);
	strscpy(changing, "after");
	trace_printk("pointers %ps %pI4\n", say_kinds, address);
	trace_puts("put \"as\" it\tis\n");

	OPTIMIZER_HIDE_VAR(hidden);
	trace_printk(hidden, 7);
	trace_puts(hidden);
}

/* Exported, but in no public header. */
__printf(2, 0) int trace_vprintk(unsigned long ip, const char *fmt, va_list args);
__printf(2, 0) int trace_vbprintk(unsigned long ip, const char *fmt, va_list args);

static __printf(2, 3) void say_through(bool packed, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (packed)
		trace_vbprintk((unsigned long)trace_vbprintk, fmt, args);
	else
		trace_vprintk((unsigned long)trace_vprintk, fmt, args);
	va_end(args);
}

static void say_lists(void)
{
	say_through(false, "formatted %d\n", 1);
	say_through(true, "packed %d\n", 2);
}

static void say_in_interrupt(struct irq_work *work)
{
	trace_printk("in an interrupt\n");
}

static struct irq_work interrupt = IRQ_WORK_INIT_HARD(say_in_interrupt);

static void say_irq(void)
{
	irq_work_queue(&interrupt);
	irq_work_sync(&interrupt);
}

static void say_long(void)
{
	static char text[8000];

	memset(text, 'x', sizeof(text) - 1);
	trace_printk("long %s\n", text);
}

static noinline void say_stack(void)
{
	trace_dump_stack(0);
	/* Not a tail call, so that this function is on the stack. */
	barrier();
}

static void say_off(void)
{
	trace_printk("on: %d\n", tracing_is_on());
	tracing_off();
	trace_printk("unheard\n");
}

static void say_oops(void)
{
	trace_printk("last words\n");
	/* An oops is the very thing that this verb is asked for. */
	*(int *)RELOC_HIDE(NULL, 0) = 0;
}

static const struct {
	const char *name;
	void (*act)(void);
} verbs[] = {
	{ "kinds", say_kinds }, { "irq", say_irq }, { "long", say_long }, { "stack", say_stack },
	{ "off", say_off }, { "on", tracing_on }, { "oops", say_oops }, { "lists", say_lists },
};

static int say(const char *verb, const struct kernel_param *param)
{
	for (int i = 0; i < ARRAY_SIZE(verbs); i++) {
		if (sysfs_streq(verb, verbs[i].name)) {
			verbs[i].act();
			return 0;
		}
	}
	return -EINVAL;
}
module_param_call(say, say, NULL, NULL, 0200);

MODULE_DESCRIPTION("trace_printk() on request, for the ftrace selftests");
MODULE_LICENSE("GPL");
