// SPDX-License-Identifier: GPL-2.0
/*
 * A root is the outermost function of set_graph_function. If that file is blank, the root is
 * the system call. System calls have their own ftrace_ops, so that one counts as a root even if
 * set_ftrace_filter leaves it out. In that case the root itself is not recorded.
 */
#include <asm/trace_arch.h>
#include <linux/kprobes.h>

#include "tracers/graph/roots.h"

/* The entry functions of the system calls. The filter is built at first use. */
static struct ftrace_filters syscalls;

bool trace_graph_select_root(struct graph_recorder *recorder, struct fgraph_frame *frame,
			     unsigned int rules)
{
	unsigned long ip = fgraph_ip(frame);

	if (!ftrace_filter_has(rules & RULE_FUNCTIONS ? READ_ONCE(recorder->roots) : &syscalls.filter,
			       ip, false))
		return false;
	frame->depth = rules & RULE_FUNCTIONS || passes_filters(recorder, ip) ? 0 : HIDDEN_ROOT;
	frame->flags |= FRAME_ROOT;
	return rb_is_enabled(recorder->tr->rb);
}
NOKPROBE_SYMBOL(trace_graph_select_root);

/* A system call returns a long, in which 0xfffffffe is a valid offset and not -ENOENT. */
bool trace_graph_root_failed(const struct fgraph_frame *frame, unsigned long retval)
{
	return graph_errno(retval) && !trace_graph_cannot_fail(fgraph_ip(frame)) &&
	       (IS_ERR_VALUE(retval) || !ftrace_filter_has(&syscalls.filter, fgraph_ip(frame), false));
}
NOKPROBE_SYMBOL(trace_graph_root_failed);

static void on_syscall(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	struct graph_recorder *recorder = container_of(ops, struct graph_recorder, syscall_ops);

	if (!(READ_ONCE(recorder->rules) & RULE_FUNCTIONS))
		fgraph_entry_regs(ip, parent_ip, &recorder->gops.ops, fregs);
}
NOKPROBE_SYMBOL(on_syscall);

static int add_if_syscall(struct ftrace_region *region, unsigned int index, void *draft)
{
	static const char * const prefixes[] = { ARCH_TRACE_SYSCALL_PREFIXES };

	for (int i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (str_has_prefix(site_name(region, index), prefixes[i]))
			return ftrace_filter_edit_ip(draft, site_ip(region, index), true);
	}
	return 0;
}

static int find_syscalls(void)
{
	struct ftrace_filter draft = {};
	int err;

	guard(mutex)(&ftrace_lock);
	if (!ftrace_filter_blank(&syscalls.filter))
		return 0;
	err = ftrace_match(&(struct ftrace_pattern){ "__*_sys_*" }, add_if_syscall, &draft);
	if (err >= 0)
		err = ftrace_filters_update(&syscalls, &syscalls.filter, &draft);
	ftrace_filter_clear(&draft);
	return err;
}

int trace_graph_watch_syscalls(struct graph_recorder *recorder)
{
	int err;

	if (recorder->sees_syscalls)
		return 0;
	recorder->syscall_ops = (struct ftrace_ops){
		.func = on_syscall, .filters = &syscalls, .flags = FTRACE_OPS_FL_DYNAMIC,
	};
	err = find_syscalls() ?: register_ftrace_function(&recorder->syscall_ops);
	recorder->sees_syscalls = !err;
	return err;
}

void trace_graph_ignore_syscalls(struct graph_recorder *recorder)
{
	if (recorder->sees_syscalls)
		unregister_ftrace_function(&recorder->syscall_ops);
	recorder->sees_syscalls = false;
}
