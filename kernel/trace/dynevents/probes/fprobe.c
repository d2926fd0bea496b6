// SPDX-License-Identifier: GPL-2.0
/* "f" lines: the place FUNCTION[%return], where FUNCTION may be a glob. */
#include <linux/kprobes.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "dynevents/probes/fprobe.h"

/*
 * One arming. A task can be preempted on its way into the callback for longer
 * than the probe lives, so this outlives the probe, and nobody has to wait.
 */
struct probe_hook {
	struct ftrace_ops ops;
	struct probe __rcu *probe;	/* NULL once disarmed */
	struct free_head free_head;
};

struct trace_fprobe {
	struct probe probe;
	struct ftrace_filters *filters;
	struct probe_hook *hook;	/* while armed */
};

static struct trace_fprobe *to_fprobe(struct probe *probe)
{
	return container_of(probe, struct trace_fprobe, probe);
}

static void on_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		     struct ftrace_regs *fregs)
{
	struct probe_hook *hook = container_of(ops, struct probe_hook, ops);
	struct pt_regs *regs = ftrace_get_regs(fregs);
	/* If this fails, whoever holds the guard has preemption off. */
	int token = ftrace_test_recursion_trylock(ip, parent_ip);
	struct probe *probe = rcu_dereference_raw(hook->probe);

	if (unlikely(token < 0)) {
		if (probe)
			probe_miss(probe);
		return;
	}

	if (probe && probe->returns)
		probe_hook_return(probe, ip, regs, true);
	else if (probe)
		probe_fire(probe, &(struct probe_hit){
			.ip = ip, .frame = ftrace_regs_get_instruction_pointer(fregs), .regs = regs,
		});
	ftrace_test_recursion_unlock(token);
}
NOKPROBE_SYMBOL(on_entry);

static void on_return(struct probe *probe, struct probe_hit *hit)
{
	probe_fire(probe, hit);
}
NOKPROBE_SYMBOL(on_return);

static void free_retired(struct free_head *free_head)
{
	kfree(container_of(free_head, struct probe_hook, free_head));
}

static void disarm(struct probe *probe)
{
	struct probe_hook *hook = to_fprobe(probe)->hook;

	to_fprobe(probe)->hook = NULL;
	RCU_INIT_POINTER(hook->probe, NULL);
	ftrace_unregister_nowait(&hook->ops);
	ftrace_defer_free(&hook->free_head, sizeof(*hook), free_retired);
}

static int arm(struct probe *probe)
{
	struct probe_hook *hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	int err;

	if (!hook)
		return -ENOMEM;
	hook->ops.func = on_entry;
	hook->ops.flags = FTRACE_OPS_FL_SAVE_REGS;
	hook->ops.filters = to_fprobe(probe)->filters;
	RCU_INIT_POINTER(hook->probe, probe);
	to_fprobe(probe)->hook = hook;
	err = register_ftrace_function(&hook->ops);
	if (err)
		disarm(probe);
	return err;
}

static int choose_functions(struct ftrace_filters *filters, const char *pattern, struct refusal *why)
{
	struct ftrace_filter draft = {};
	int err;

	/* To a filter these would mean every function, or one by its number. */
	if (!*pattern || strchr("!0123456789", *pattern))
		return refuse_at(why, pattern, -EINVAL, "'%.64s' is not a function's name or a glob",
				 pattern);

	guard(mutex)(&ftrace_lock);
	err = ftrace_filter_edit(&draft, pattern, why) ?:
	      ftrace_filters_update(filters, &filters->filter, &draft);
	ftrace_filter_clear(&draft);
	if (err)
		why->at = pattern;
	return err;
}

/* These read kernel memory as a kprobe does, and so the same lockdown forbids them. */
int probe_check_lockdown(struct refusal *why)
{
	int err = security_locked_down(LOCKDOWN_KPROBES);

	return err ? refuse(why, err, "lockdown forbids probes of functions and tracepoints") : 0;
}

static int parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct trace_fprobe *function = to_fprobe(probe);
	const char *pattern = request->place;
	int err = probe_check_lockdown(why) ?: probe_parse_return(probe, request->place, why);

	if (err)
		return err;
	probe->returns |= request->wants_retval;
	probe->place = kasprintf(GFP_KERNEL, "%s%s", pattern, probe->returns ? "%return" : "");
	function->filters = ftrace_filters_new();
	if (!probe->place || !function->filters)
		return -ENOMEM;

	snprintf(request->name, sizeof(request->name), "%s__%s", pattern,
		 probe->returns ? "exit" : "entry");
	request->scope.offers = FETCH_FL_STACK | FETCH_FL_PARAMS;
	request->scope.function = pattern;
	return choose_functions(function->filters, pattern, why);
}

static void release(struct probe *probe)
{
	if (to_fprobe(probe)->filters)
		ftrace_filters_free(to_fprobe(probe)->filters);
}

/* A removal need not say "%return". */
static bool is_at(const struct probe *probe, const char *word)
{
	size_t len = strcspn(probe->place, "%");

	return !strncmp(probe->place, word, len) && !word[len];
}

static struct probe_kind fprobe_kind;

static int create(struct trace_txn *txn, char *text, struct refusal *why)
{
	return *text == 'f' ? probe_create(&fprobe_kind, txn, text, why) : -ECANCELED;
}

static struct probe_kind fprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_fprobe", create),
	.group = "fprobes",
	.size = sizeof(struct trace_fprobe),
	.call_flags = TRACE_EVENT_FL_FPROBE,
	.parse = parse,
	.arm = arm,
	.disarm = disarm,
	.free = release,
	.is_at = is_at,
	.returned = on_return,
};

static int __init register_fprobe_kind(void)
{
	dynevent_kind_register(&fprobe_kind.dynamic);
	return 0;
}
core_initcall(register_fprobe_kind);
