// SPDX-License-Identifier: GPL-2.0
/*
 * The event ftrace:function for perf. Each perf event has its own ftrace_ops, with its own
 * filter. The copies that child tasks inherit are freed before the original, and share its
 * ftrace_ops. So they keep its filter, and fork and exit patch no code.
 */
#include <linux/ftrace.h>
#include <linux/slab.h>

#include "events/internal.h"

/* The perf events of @ops that are scheduled in on this CPU. */
static struct hlist_head *this_cpu_events(const struct ftrace_ops *ops)
{
	return raw_cpu_ptr((struct hlist_head __percpu __force *)ops->private);
}

static void sample_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct hlist_head *events = this_cpu_events(ops);
	struct {
		struct function_record record;
		u32 pad;
	} __packed __aligned(8) sample = { .record = { .ip = ip, .parent_ip = parent_ip } };
	struct pt_regs regs __uninitialized;
	int context;

	if (hlist_empty(events))
		return;
	context = perf_swevent_get_recursion_context();
	if (context < 0)
		return;
	memset(&regs, 0, sizeof(regs));
	perf_fetch_caller_regs(&regs);
	instruction_pointer_set(&regs, ip);
	perf_tp_event(RECORD_FUNCTION, 1, &sample, offsetofend(typeof(sample), pad), &regs, events,
		      context, NULL);
}

/* The ftrace_ops outlives its perf event, so the one embedded in the event only points to it. */
struct ftrace_ops *event_perf_func_ops(const struct perf_event *event)
{
	return (event->parent ?: event)->ftrace_ops.private;
}

int event_perf_func_start(struct perf_event *event)
{
	struct ftrace_ops *ops __free(kfree) = kzalloc(sizeof(*ops), GFP_KERNEL);
	struct hlist_head __percpu *lists = ops ? alloc_percpu(struct hlist_head) : NULL;
	int err;

	if (!lists)
		return -ENOMEM;
	ops->private = (void __force *)lists;
	ops->func = sample_call;
	ops->flags = FTRACE_OPS_FL_RECURSION | FTRACE_OPS_FL_RCU;
	err = register_ftrace_function(ops);
	if (err)
		free_percpu(lists);
	else
		event->ftrace_ops.private = no_free_ptr(ops);
	return err;
}

void event_perf_func_stop(struct ftrace_ops *ops)
{
	unregister_ftrace_function(ops);
	ftrace_free_filter(ops);
	free_percpu((void __percpu __force *)ops->private);
	kfree(ops);
}

void event_perf_func_sched(struct perf_event *event, bool on)
{
	if (on)
		hlist_add_head_rcu(&event->hlist_entry, this_cpu_events(event_perf_func_ops(event)));
	else
		hlist_del_rcu(&event->hlist_entry);
}

static int add_names(struct ftrace_ops *ops, char *names, bool wanted, struct refusal *why)
{
	char *name;

	while ((name = strsep(&names, " \t,\"'"))) {
		int err;

		if (!*name)
			continue;
		err = wanted ? ftrace_set_filter(ops, name, strlen(name), 0) :
			       ftrace_set_notrace(ops, name, strlen(name), 0);
		if (err)
			return refuse_at(why, name, err, "'%.100s' matches no function", name);
	}
	return 0;
}

/* "ip == NAME..." or "ip != NAME...", any number of them joined by ||. Names are globs. */
static int add_terms(struct ftrace_ops *ops, char *text, struct refusal *why)
{
	int err = 0;

	for (char *next; text && !err; text = next) {
		char *relation;

		next = strstr(text, "||");
		if (next) {
			*next = '\0';
			next += 2;
		}
		text = skip_spaces(strreplace(strreplace(text, '(', ' '), ')', ' '));
		relation = skip_spaces(text + str_has_prefix(text, "ip"));
		if (relation == text || strchr(relation, '&') ||
		    !(str_has_prefix(relation, "==") || str_has_prefix(relation, "!=")))
			return refuse_at(why, text, -EINVAL,
					 "'%.64s' is not \"ip == NAMES\" or \"ip != NAMES\"", text);
		err = add_names(ops, relation + 2, *relation == '=', why);
	}
	return err;
}

/* A trial on an unregistered ftrace_ops finds any error before the live filter is changed. */
int event_perf_func_filter(struct perf_event *event, char *text, struct refusal *why)
{
	char *again __free(kfree) = kstrdup(text, GFP_KERNEL);
	struct ftrace_ops trial = {};
	int err = again ? add_terms(&trial, text, why) : -ENOMEM;

	ftrace_free_filter(&trial);
	return err ?: add_terms(event_perf_func_ops(event), again, NULL);
}
