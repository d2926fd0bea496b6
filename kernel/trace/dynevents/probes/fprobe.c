// SPDX-License-Identifier: GPL-2.0
/* Fprobe events ("f" definitions). The place is FUNCTION[%return]; FUNCTION may be a glob. */
#include <linux/kprobes.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "dynevents/probes/fetch.h"
#include "dynevents/probes/fprobe.h"

/*
 * Allocated by each arm(). A task can be preempted on its way into the callback for longer than
 * the probe exists, so this is freed separately and later, and removal need not wait.
 */
struct fprobe_ops {
	struct ftrace_ops ops;
	struct probe __rcu *probe;	/* NULL once disarmed */
	struct free_head free_head;
};

struct trace_fprobe {
	struct probe probe;
	struct ftrace_filters *filters;
	struct fprobe_ops *fp_ops;	/* while armed */
};

static struct trace_fprobe *to_fprobe(struct probe *probe)
{
	return container_of(probe, struct trace_fprobe, probe);
}

static __always_inline void run_with_regs(struct probe *probe, unsigned long ip, struct ftrace_regs *fregs)
{
	struct pt_regs storage __uninitialized, *regs = fprobe_regs_get(fregs, &storage);

	if (probe->returns)
		probe_hook_return(probe, ip, regs, true);
	else
		probe_fire(probe, &(struct probe_hit){
			.ip = ip, .frame = ftrace_regs_get_instruction_pointer(fregs), .regs = regs,
		});
	fprobe_regs_put(fregs, regs);
}

static __always_inline void hook_only(struct probe *probe, unsigned long ip, struct ftrace_regs *fregs)
{
	struct pt_regs regs __uninitialized;

	fprobe_regs_for_hook(fregs, &regs);
	fprobe_ret_hook(probe->ret, ip, &regs, true);
	fprobe_regs_put(fregs, &regs);
}

static __always_inline void hook_with_time(struct probe *probe, unsigned long ip, struct ftrace_regs *fregs)
{
	struct pt_regs regs __uninitialized;

	fprobe_regs_for_hook(fregs, &regs);
	probe_hook_return(probe, ip, &regs, true);
	fprobe_regs_put(fregs, &regs);
}

static __always_inline void on_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
				     struct ftrace_regs *fregs, typeof(hook_only) run)
{
	/* On recursion, the outer holder of the recursion lock has disabled preemption. */
	int token = ftrace_test_recursion_trylock(ip, parent_ip);
	struct probe *probe = rcu_dereference_raw(container_of(ops, struct fprobe_ops, ops)->probe);

	if (unlikely(token < 0)) {
		if (probe)
			probe_miss(probe);
		return;
	}
	if (probe)
		run(probe, ip, fregs);
	ftrace_test_recursion_unlock(token);
}

static void trace_fprobe_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			       struct ftrace_regs *fregs)
{
	on_entry(ip, parent_ip, ops, fregs, run_with_regs);
}
NOKPROBE_SYMBOL(trace_fprobe_entry);

/* For a return probe that fetches nothing at the entry, and so needs no registers saved. */
static void trace_fprobe_hook(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	on_entry(ip, parent_ip, ops, fregs, hook_only);
}
NOKPROBE_SYMBOL(trace_fprobe_hook);

/* The same, if it has a $duration. */
static void trace_fprobe_time(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	on_entry(ip, parent_ip, ops, fregs, hook_with_time);
}
NOKPROBE_SYMBOL(trace_fprobe_time);

static void trace_fprobe_return(struct probe *probe, struct probe_hit *hit)
{
	probe_fire(probe, hit);
}
NOKPROBE_SYMBOL(trace_fprobe_return);

static void free_fprobe_ops(struct free_head *free_head)
{
	kfree(container_of(free_head, struct fprobe_ops, free_head));
}

static void trace_fprobe_disarm(struct probe *probe)
{
	struct fprobe_ops *fp_ops = to_fprobe(probe)->fp_ops;

	to_fprobe(probe)->fp_ops = NULL;
	RCU_INIT_POINTER(fp_ops->probe, NULL);
	ftrace_unregister_nowait(&fp_ops->ops);
	ftrace_defer_free(&fp_ops->free_head, sizeof(*fp_ops), free_fprobe_ops);
}

static int trace_fprobe_arm(struct probe *probe)
{
	struct fprobe_ops *fp_ops = kzalloc(sizeof(*fp_ops), GFP_KERNEL);
	int err;

	if (!fp_ops)
		return -ENOMEM;
	if (probe->returns && !probe->program->nr_entry_args) {
		fp_ops->ops.func = probe->program->timed ? trace_fprobe_time : trace_fprobe_hook;
	} else {
		fp_ops->ops.func = trace_fprobe_entry;
		fp_ops->ops.flags = FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED;
	}
	fp_ops->ops.filters = to_fprobe(probe)->filters;
	RCU_INIT_POINTER(fp_ops->probe, probe);
	to_fprobe(probe)->fp_ops = fp_ops;
	err = register_ftrace_function(&fp_ops->ops);
	if (err)
		trace_fprobe_disarm(probe);
	return err;
}

static int set_functions(struct ftrace_filters *filters, const char *pattern, struct refusal *why)
{
	struct ftrace_filter draft = {};
	int err;

	/* An ftrace filter would take these to mean all functions, or a function's index. */
	if (!*pattern || strchr("!0123456789", *pattern))
		return refuse_at(why, pattern, -EINVAL, "'%.64s' is not a function's name or a glob",
				 pattern);

	guard(mutex)(&ftrace_lock);
	err = ftrace_filter_edit_keep(&draft, pattern, KEEP_MOD_WORDS, why) ?:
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

static int trace_fprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct trace_fprobe *fp = to_fprobe(probe);
	const char *pattern = request->place;
	int err = probe_check_lockdown(why) ?: probe_parse_return(probe, request->place, why);

	if (err)
		return err;
	probe->returns |= request->wants_retval;
	probe->place = kasprintf(GFP_KERNEL, "%s%s", pattern, probe->returns ? "%return" : "");
	fp->filters = ftrace_filters_new();
	if (!probe->place || !fp->filters)
		return -ENOMEM;

	snprintf(request->name, sizeof(request->name), "%s__%s", pattern,
		 probe->returns ? "exit" : "entry");
	request->scope.flags = FETCH_FL_STACK | FETCH_FL_PARAMS;
	request->scope.function = pattern;
	return set_functions(fp->filters, pattern, why);
}

static void trace_fprobe_free(struct probe *probe)
{
	if (to_fprobe(probe)->filters)
		ftrace_filters_free(to_fprobe(probe)->filters);
}

/* A removal need not say "%return". */
static bool trace_fprobe_match(const struct probe *probe, const char *word)
{
	size_t len = strcspn(probe->place, "%");

	return !strncmp(probe->place, word, len) && !word[len];
}

static struct probe_kind fprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_fprobe"),
	.letters = "f",
	.group = "fprobes",
	.size = sizeof(struct trace_fprobe),
	.call_flags = TRACE_EVENT_FL_FPROBE,
	.parse = trace_fprobe_parse,
	.arm = trace_fprobe_arm,
	.disarm = trace_fprobe_disarm,
	.free = trace_fprobe_free,
	.match_place = trace_fprobe_match,
	.ret_handler = trace_fprobe_return,
};

static int __init register_fprobe_kind(void)
{
	dynevent_kind_register(&fprobe_kind.dynamic);
	return 0;
}
core_initcall(register_fprobe_kind);
