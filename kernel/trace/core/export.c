// SPDX-License-Identifier: GPL-2.0
/* Copies of records for drivers, such as those of trace ports. */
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

int register_ftrace_export(struct trace_export *export)
{
	if (WARN_ON_ONCE(!export->write))
		return -EINVAL;

	guard(mutex)(&trace_mutex);
	hlist_add_head_rcu(&export->link, &exports);
	static_branch_inc(&trace_export_key);
	return 0;
}
EXPORT_SYMBOL_GPL(register_ftrace_export);

/* When this returns, @export's write() has been called for the last time. */
int unregister_ftrace_export(struct trace_export *export)
{
	struct trace_export *each;

	guard(mutex)(&trace_mutex);
	hlist_for_each_entry(each, &exports, link) {
		if (each != export)
			continue;
		hlist_del_rcu(&export->link);
		static_branch_dec(&trace_export_key);
		synchronize_tracers();
		return 0;
	}
	return -ENOENT;
}
EXPORT_SYMBOL_GPL(unregister_ftrace_export);
