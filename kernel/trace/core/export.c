// SPDX-License-Identifier: GPL-2.0
/* Passing a copy of each record to drivers, such as those of hardware trace ports. */
#include <linux/export.h>
#include <linux/rculist.h>

#include "core/record.h"
#include "lib/grace.h"

DEFINE_STATIC_KEY_FALSE(trace_export_key);
static HLIST_HEAD(exports);

void trace_export_record(const void *record, unsigned int size, int kind)
{
	struct trace_export *export;

	hlist_for_each_entry_rcu_notrace(export, &exports, link)
		if (export->flags & kind)
			export->write(export, record, size);
}

/**
 * register_ftrace_export - pass records to a driver as they are written
 * @export: the callback, and the kinds of record that it wants
 *
 * Context: May sleep.
 * Return: 0, or -EINVAL if @export has no write() callback.
 */
int register_ftrace_export(struct trace_export *export)
{
	if (WARN_ON_ONCE(!export->write))
		return -EINVAL;

	guard(mutex)(&trace_mutex);
	hlist_add_head_rcu(&export->link, &exports);
	static_branch_inc(&trace_export_key);
	trace_update_fast_paths();
	return 0;
}
EXPORT_SYMBOL_GPL(register_ftrace_export);

/**
 * unregister_ftrace_export - stop passing records to a driver
 * @export: what was given to register_ftrace_export()
 *
 * When this returns, the write() callback is not running and will not be called again.
 *
 * Context: May sleep.
 * Return: 0, or -ENOENT if @export is not registered.
 */
int unregister_ftrace_export(struct trace_export *export)
{
	struct trace_export *each;

	guard(mutex)(&trace_mutex);
	hlist_for_each_entry(each, &exports, link) {
		if (each != export)
			continue;
		hlist_del_rcu(&export->link);
		static_branch_dec(&trace_export_key);
		trace_update_fast_paths();
		synchronize_tracers();
		return 0;
	}
	return -ENOENT;
}
EXPORT_SYMBOL_GPL(unregister_ftrace_export);
