// SPDX-License-Identifier: GPL-2.0
/* The event ftrace:function for perf. Each perf event is a hook, with its own functions. */
#include <linux/ftrace.h>
#include <linux/slab.h>

#include "events/internal.h"

/* ops->private is the CPU that the event is scheduled in on, plus one. */
static void *here(void)
{
	return (void *)(raw_smp_processor_id() + 1L);
}

static void sample_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct perf_event *event = container_of(ops, struct perf_event, ftrace_ops);
	struct hlist_head only = { &event->hlist_entry };
	struct {
		struct function_record record;
		u32 pad;
	} __packed __aligned(8) sample = { .record = { .ip = ip, .parent_ip = parent_ip } };
	struct pt_regs regs __uninitialized;
	int context;

	if (READ_ONCE(ops->private) != here())
		return;
	context = perf_swevent_get_recursion_context();
	if (context < 0)
		return;
	memset(&regs, 0, sizeof(regs));
	perf_fetch_caller_regs(&regs);
	instruction_pointer_set(&regs, ip);
	perf_tp_event(RECORD_FUNCTION, 1, &sample, offsetofend(typeof(sample), pad), &regs, &only,
		      context, NULL);
}

int perf_function_start(struct perf_event *event)
{
	INIT_HLIST_NODE(&event->hlist_entry);
	event->ftrace_ops.func = sample_call;
	event->ftrace_ops.flags = FTRACE_OPS_FL_RECURSION | FTRACE_OPS_FL_RCU;
	return register_ftrace_function(&event->ftrace_ops);
}

void perf_function_stop(struct perf_event *event)
{
	unregister_ftrace_function(&event->ftrace_ops);
	ftrace_free_filter(&event->ftrace_ops);
}

void perf_function_run_here(struct perf_event *event, bool on)
{
	WRITE_ONCE(event->ftrace_ops.private, on ? here() : NULL);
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

/* A first run on a hook that is not registered finds any fault before it matters. */
int perf_function_filter(struct perf_event *event, char *text, struct refusal *why)
{
	char *again __free(kfree) = kstrdup(text, GFP_KERNEL);
	struct ftrace_ops trial = {};
	int err = again ? add_terms(&trial, text, why) : -ENOMEM;

	ftrace_free_filter(&trial);
	return err ?: add_terms(&event->ftrace_ops, again, NULL);
}
