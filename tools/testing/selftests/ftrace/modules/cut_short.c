// SPDX-License-Identifier: GPL-2.0
/* Writing N to the parameter "after" begins a record, nests N others in it, and panics there. */
#include <linux/module.h>

static unsigned int nest_and_panic(unsigned int count);

#define CREATE_TRACE_POINTS
#include "cut_short.h"

static unsigned int nest_and_panic(unsigned int count)
{
	for (unsigned int number = 1; number <= count; number++)
		trace_inner(number);
	panic("cut short inside a record");
}

static int crash(const char *text, const struct kernel_param *param)
{
	unsigned int count;
	int err = kstrtouint(text, 0, &count);

	if (!err)
		trace_outer(count);
	return err;
}
module_param_call(after, crash, NULL, NULL, 0200);

MODULE_DESCRIPTION("Panics in the middle of a trace record");
MODULE_LICENSE("GPL");
