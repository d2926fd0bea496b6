// SPDX-License-Identifier: GPL-2.0
/* Events of every shape, each fired by a write to its file in /sys/module/specimen/parameters. */
#include <linux/module.h>
#include <linux/workqueue.h>

enum { SPECIMEN_RED = 1, SPECIMEN_GREEN = 3 };

static const char *texts_pointer = "a constant of the module";

#define CREATE_TRACE_POINTS
#include "specimen.h"

static int fire_numbers(const char *text, const struct kernel_param *param)
{
	s64 value;
	int err = kstrtos64(text, 0, &value);

	if (!err)
		trace_numbers(value);
	return err;
}

static int fire_texts(const char *text, const struct kernel_param *param)
{
	trace_texts(text, cpumask_of(1));
	return 0;
}

static long fire_text(void *text)
{
	trace_texts(text, cpumask_of(1));
	return 0;
}

/* Points at the writer's command line, from the writer and from a thread that borrows its memory. */
static int fire_lent(const char *text, const struct kernel_param *param)
{
	const char *constant = texts_pointer;

	texts_pointer = (const char *)current->mm->arg_start;
	fire_text("owner");
	work_on_cpu(raw_smp_processor_id(), fire_text, "borrower");
	texts_pointer = constant;
	return 0;
}

static int fire_helpers(const char *text, const struct kernel_param *param)
{
	int value, err = kstrtoint(text, 0, &value);

	if (!err)
		trace_helpers(value, (void *)0x12345678abcdUL);
	return err;
}

module_param_call(numbers, fire_numbers, NULL, NULL, 0200);
module_param_call(texts, fire_texts, NULL, NULL, 0200);
module_param_call(lent, fire_lent, NULL, NULL, 0200);
module_param_call(helpers, fire_helpers, NULL, NULL, 0200);

MODULE_DESCRIPTION("Trace events for the selftests");
MODULE_LICENSE("GPL");
