// SPDX-License-Identifier: GPL-2.0
/* The four lists of pids: to trace or not, for functions and for events. */
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "events/events.h"
#include "fs/fs.h"

struct pid_file {
	bool events;
	enum pid_side side;
};

struct pid_draft {
	struct pid_set set;	/* first, so that freeing the set frees the draft */
	bool replace;
};

static struct pid_filter *filter_of(const struct trace_node *node)
{
	const struct pid_file *file = node->data;

	return file->events ? &instance_events(node->tr)->pids : &node->tr->function_pids;
}

static struct pid_set *set_of(const struct trace_node *node)
{
	const struct pid_file *file = node->data;

	return rcu_dereference_protected(filter_of(node)->sets[file->side],
					 lockdep_is_held(&trace_mutex));
}

/*
 * Pids that the reader's namespace has no number for are counted. That line is no
 * comment, so that writing the text back is refused and does not drop them.
 */
static void show_in_namespace(struct seq_file *m, const struct pid_set *set,
			      struct pid_namespace *ns)
{
	int unseen = 0, nr = 0;

	for (int pid = -1; (pid = pid_set_next(set, pid + 1)) >= 0;)
		unseen += !!pid;
	if (pid_set_has(set, 0))
		seq_puts(m, "0\n");

	for (;;) {
		struct pid *pid;
		bool listed;

		scoped_guard(rcu) {
			pid = find_ge_pid(nr + 1, ns);
			nr = pid_nr_ns(pid, ns);
			listed = pid && pid_set_has(set, pid_nr(pid));
		}
		if (!nr)
			break;
		if (listed)
			seq_printf(m, "%d\n", nr);
		unseen -= listed;
		cond_resched();
	}
	if (unseen > 0)
		seq_printf(m, "(%d more, ended or outside this pid namespace)\n", unseen);
}

static int show(struct seq_file *m, const struct trace_node *node)
{
	struct pid_namespace *ns = task_active_pid_ns(current);
	const struct pid_set *set = set_of(node);
	const struct pid_file *file = node->data;

	if (!set && !file->events)
		seq_printf(m, "%s\n", node->file->list->none);
	if (!set)
		return 0;
	if (ns != &init_pid_ns)
		show_in_namespace(m, set, ns);
	else
		for (int pid = -1; (pid = pid_set_next(set, pid + 1)) >= 0;)
			seq_printf(m, "%d\n", pid);
	return 0;
}

static int begin(struct input *in, bool replace)
{
	struct pid_draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return -ENOMEM;
	draft->replace = replace;
	in->draft = draft;
	return 0;
}

static char *resolve(struct input *in)
{
	unsigned int pid;
	int err;

	if (kstrtouint(in->text, 0, &pid) || pid >= PID_MAX_LIMIT)
		err = refuse(&in->why, -EINVAL, "'%.64s' is not a pid, a number from 0 to %lu",
			     in->text, PID_MAX_LIMIT - 1UL);
	else
		err = pid_from_user(&pid, &in->why);
	return err ? ERR_PTR(err) : kasprintf(GFP_KERNEL, "%u", pid) ?: ERR_PTR(-ENOMEM);
}

static int add(struct input *in)
{
	unsigned int pid;

	return kstrtouint(in->text, 10, &pid) ?: pid_set_add(in->draft, pid);
}

static int commit(struct input *in)
{
	const struct pid_file *file = in->node.data;
	struct pid_set *live = set_of(&in->node);
	struct pid_draft *draft = in->draft;
	bool empty = pid_set_next(&draft->set, 0) < 0;

	if (live && !draft->replace) {
		pid_set_absorb(live, &draft->set);
		in->draft = NULL;
		return 0;
	}
	if (!live && empty)
		return 0;
	if (!empty && filter_of(&in->node)->follows && pid_set_make_room(&draft->set))
		return -ENOMEM;
	pid_filter_replace(filter_of(&in->node), file->side, empty ? NULL : &draft->set);
	if (!empty)
		in->draft = NULL;

	if (!file->events)
		return instance_update_tracer(in->node.tr, &in->why);
	events_refresh(in->node.tr);
	return 0;
}

static void discard(struct input *in)
{
	pid_set_free(in->draft);
}

static const struct list_ops pid_list = {
	.begin = begin, .resolve = resolve, .add = add, .commit = commit, .discard = discard,
	.prompt = true, .guarded = true, .grows = true, .none = "no pid",
};

#define PID_FILE(file_name, for_events, which, text) {				\
	.name = file_name, .show = show, .list = &pid_list, .help = text,	\
	.data = &(struct pid_file){ for_events, which },			\
}

static const struct trace_file pid_files[] = {
#ifdef CONFIG_FUNCTION_TRACER
	PID_FILE("set_ftrace_pid", false, PIDS_ONLY,
		 "Trace functions only in these tasks; with function-fork, in their children too."),
	PID_FILE("set_ftrace_notrace_pid", false, PIDS_NEVER,
		 "Never trace functions in these tasks."),
#endif
	PID_FILE("set_event_pid", true, PIDS_ONLY,
		 "Record events only in these tasks; with event-fork, in their children too."),
	PID_FILE("set_event_notrace_pid", true, PIDS_NEVER,
		 "Never record events in these tasks."),
	{}
};
TRACE_FILES(pid_files);
