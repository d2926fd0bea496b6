/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Boot parameters. Each feature declares its own, and applies them in its initcall, or in a
 * function that boot/ calls if they must take effect earlier.
 * A value that is refused is reported in the kernel log, and
 * the boot continues.
 */
#ifndef _TRACE_CORE_BOOT_PARAMS_H
#define _TRACE_CORE_BOOT_PARAMS_H

#include <linux/init.h>

#include "core/instance.h"

/*
 * Defines @variable, which points to what follows @text in the kernel's copy of the command
 * line. It is NULL if the parameter was not given.
 */
#define BOOT_PARAM(text, variable)			\
	static char *variable __initdata;		\
	static int __init variable##_setup(char *value)	\
	{						\
		variable = value;			\
		return 1;				\
	}						\
	__setup(text, variable##_setup)

typedef int (*boot_param_fn)(struct trace_array *tr, char *item, struct refusal *why);

void trace_apply_param(struct trace_array *tr, const char *param, char *item, boot_param_fn fn);
void trace_apply_params(struct trace_array *tr, const char *param, const char *list,
			const char *separators, boot_param_fn fn);

#endif /* _TRACE_CORE_BOOT_PARAMS_H */
