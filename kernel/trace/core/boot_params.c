// SPDX-License-Identifier: GPL-2.0
/* Applying the values of boot parameters. */
#include <linux/security.h>
#include <linux/slab.h>

#include "core/boot_params.h"

void __init trace_apply_param(struct trace_array *tr, const char *param, char *item, boot_param_fn fn)
{
	struct refusal why = {};
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	lockdep_assert_held(&trace_mutex);
	err = err ? refuse(&why, err, "the kernel is locked down") : fn(tr, item, &why);
	if (err && why.text[0])
		pr_warn("tracing: %s: %s\n", param, why.text);
	else if (err)
		pr_warn("tracing: %s: '%s' failed with %pe\n", param, item, ERR_PTR(err));
}

/* Calls @fn on each item of @list, which may be NULL. */
void __init trace_apply_params(struct trace_array *tr, const char *param, const char *list,
			       const char *separators, boot_param_fn fn)
{
	char *copy __free(kfree) = kstrdup(list, GFP_KERNEL);
	char *rest = copy, *item;

	while ((item = strsep(&rest, separators)))
		if (*item)
			trace_apply_param(tr, param, item, fn);
}
