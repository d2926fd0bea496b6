// SPDX-License-Identifier: GPL-2.0
/* Applying the values of boot parameters. */
#include <linux/security.h>
#include <linux/slab.h>

#include "core/boot_params.h"

void __init trace_apply_param(struct trace_array *tr, const char *parameter, char *item, boot_param_fn apply)
{
	struct refusal why = {};
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	err = err ? refuse(&why, err, "the kernel is locked down") : apply(tr, item, &why);
	if (err && why.text[0])
		pr_warn("tracing: %s: %s\n", parameter, why.text);
	else if (err)
		pr_warn("tracing: %s: '%s' failed with %pe\n", parameter, item, ERR_PTR(err));
}

/* @list may be NULL. */
void __init trace_apply_params(struct trace_array *tr, const char *parameter, const char *list,
			       const char *separators, boot_param_fn apply)
{
	char *copy __free(kfree) = kstrdup(list, GFP_KERNEL);
	char *rest = copy, *item;

	while ((item = strsep(&rest, separators)))
		if (*item)
			trace_apply_param(tr, parameter, item, apply);
}
