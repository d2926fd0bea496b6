// SPDX-License-Identifier: GPL-2.0
/* The boot parameters of snapshots. */
#include "core/boot_params.h"
#include "core/snapshot.h"
#include "snapshot/boot.h"

BOOT_PARAM("alloc_snapshot", alloc_snapshot);
BOOT_PARAM("ftrace_boot_snapshot", boot_snapshot);

static int __init alloc_boot_snapshot(struct trace_array *top, char *name, struct refusal *why)
{
	struct trace_array *tr = trace_instance_find(name);

	return tr ? trace_snapshot_alloc(tr, why) : refuse(why, -ENOENT, "no instance '%s'", name);
}

static int __init take_boot_snapshot(struct trace_array *top, char *name, struct refusal *why)
{
	struct trace_array *tr = trace_instance_find(name);

	if (tr && !trace_snapshot_take(tr, RB_ALL_CPUS))
		trace_array_puts(tr, "** Boot snapshot taken **");
	return 0;
}

/* The instances of "ftrace_boot_snapshot=a,b"; NULL if it means the top level, or is not given. */
static const char * __init instance_list(void)
{
	return boot_snapshot && *boot_snapshot == '=' ? boot_snapshot + 1 : NULL;
}

void __init trace_snapshot_boot_params(void)
{
	struct trace_array *top = &trace_top_level;

	trace_apply_params(top, "ftrace_boot_snapshot", instance_list(), ",", alloc_boot_snapshot);
	if ((alloc_snapshot || (boot_snapshot && !instance_list())) && trace_snapshot_alloc(top, NULL))
		pr_warn("tracing: the snapshot could not be allocated\n");
}

void __init trace_snapshot_after_boot(void)
{
	struct trace_array *top = &trace_top_level;

	trace_apply_params(top, "ftrace_boot_snapshot", instance_list(), ",", take_boot_snapshot);
	if (boot_snapshot && !instance_list() && !trace_snapshot_take(top, RB_ALL_CPUS))
		trace_array_puts(top, "** Boot snapshot taken **");
}
