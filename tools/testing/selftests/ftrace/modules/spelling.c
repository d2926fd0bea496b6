// SPDX-License-Identifier: GPL-2.0
/* A type and a function that are named as clang would, whichever compiler builds them. */
#include <linux/module.h>
#include <linux/trace_events.h>

#if !defined(CONFIG_DEBUG_INFO_BTF) || !defined(CONFIG_PAHOLE_HAS_BTF_TAG)
#undef BTF_TYPE_TAG
#define BTF_TYPE_TAG(...) __maybe_unused
#endif

#define CREATE_TRACE_POINTS
#include "spelling.h"

static int promoted(const char *text, const struct kernel_param *param) asm("promoted.llvm.123");

static int promoted(const char *text, const struct kernel_param *param)
{
	trace_tagged("wheat");
	trace_tagged("chaff");
	return 0;
}

/* Two files of a module may each have a function of one name. */
static void other_twin(void) asm("twin.llvm.7");

static __used void other_twin(void)
{
	trace_tagged("one");
}

static __used void twin(void)
{
	trace_tagged("other");
}

module_param_call(fire, promoted, NULL, NULL, 0200);

MODULE_DESCRIPTION("Names with clang's additions");
MODULE_LICENSE("GPL");
