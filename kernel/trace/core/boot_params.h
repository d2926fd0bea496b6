/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Boot parameters. Each feature declares its own, and boot/ has it apply them at the
 * right moment. A refusal goes to the kernel log, and the boot goes on.
 */
#ifndef _TRACE_CORE_BOOT_PARAMS_H
#define _TRACE_CORE_BOOT_PARAMS_H

#include <linux/init.h>

#include "core/instance.h"

/* @variable points into the kernel's copy of the command line; NULL if @text is not there. */
#define BOOT_PARAM(text, variable)			\
	static char *variable __initdata;		\
	static int __init note_##variable(char *value)	\
	{						\
		variable = value;			\
		return 1;				\
	}						\
	__setup(text, note_##variable)

typedef int (*boot_param_fn)(struct trace_array *tr, char *item, struct refusal *why);

void trace_apply_param(struct trace_array *tr, const char *parameter, char *item, boot_param_fn apply);
void trace_apply_params(struct trace_array *tr, const char *parameter, const char *list,
			const char *separators, boot_param_fn apply);

#endif /* _TRACE_CORE_BOOT_PARAMS_H */
