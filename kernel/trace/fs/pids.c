// SPDX-License-Identifier: GPL-2.0
/* Reading and writing a list of PIDs, in which "tgid:PID" is a whole process. */
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "fs/pids.h"

#define TGID_PREFIX "tgid:"

/* The only change in a transaction on a PID list: the PIDs to add, or to replace it with. */
struct pid_draft {
	struct trace_pid_list set;	/* first, so that freeing the set frees the draft */
	struct trace_change change;
	const struct trace_node *node;
	bool replace;
};

static struct pid_filter *filter_of(const struct trace_node *node)
{
	const struct pid_file *file = node->data;

	return file->filter(node->tr);
}

static struct trace_pid_list *set_of(const struct trace_node *node)
{
	const struct pid_file *file = node->data;

	return rcu_dereference_protected(filter_of(node)->sets[file->type],
					 lockdep_is_held(&trace_mutex));
}

static void show_entry(struct seq_file *m, unsigned int entry)
{
	seq_printf(m, "%s%lu\n", entry >= WHOLE_PROCESS ? TGID_PREFIX : "", entry % (unsigned long)WHOLE_PROCESS);
}

/*
 * PIDs that have no number in the reader's namespace are only counted. The line with the
 * count is not a comment, so that writing the text back is refused instead of dropping
 * those PIDs.
 */
static void show_in_namespace(struct seq_file *m, const struct trace_pid_list *set,
			      struct pid_namespace *ns)
{
	int hidden = 0, nr = 0, initial = 0;

	for (int pid = -1; (pid = trace_pid_list_next(set, pid + 1)) >= 0;)
		hidden++;

	/* 0 is 0 in every namespace. */
	do {
		for (unsigned int kind = 0; kind <= WHOLE_PROCESS; kind += WHOLE_PROCESS) {
			if (trace_pid_list_has(set, kind + initial)) {
				show_entry(m, kind + nr);
				hidden--;
			}
		}
		cond_resched();
		scoped_guard(rcu) {
			struct pid *pid = find_ge_pid(nr + 1, ns);

			nr = pid_nr_ns(pid, ns);
			initial = pid_nr(pid);
		}
	} while (nr);
	if (hidden > 0)
		seq_printf(m, "(%d more, ended or outside this pid namespace)\n", hidden);
}

int trace_fs_pid_show(struct seq_file *m, const struct trace_node *node)
{
	struct pid_namespace *ns = task_active_pid_ns(current);
	const struct trace_pid_list *set = set_of(node);
	const struct pid_file *file = node->data;

	if (!set && file->shows_none)
		seq_printf(m, "%s\n", node->file->list->none);
	if (!set)
		return 0;
	if (ns != &init_pid_ns)
		show_in_namespace(m, set, ns);
	else
		for (int pid = -1; (pid = trace_pid_list_next(set, pid + 1)) >= 0;)
			show_entry(m, pid);
	return 0;
}

/* Every path frees the draft, except the one that installs its set as the new list. */
static int end_draft(struct pid_draft *draft, int err, struct refusal *why)
{
	const struct trace_node *node = draft->node;
	const struct pid_file *file = node->data;
	bool empty = trace_pid_list_next(&draft->set, 0) < 0;
	struct trace_pid_list *live = err ? NULL : set_of(node);

	if (live && !draft->replace) {
		trace_pids_merge(filter_of(node), file->type, &draft->set);
		return 0;
	}
	if (!err && !empty && filter_of(node)->follows && trace_pid_list_prealloc(&draft->set))
		err = -ENOMEM;
	if (err || empty)
		trace_pid_list_free(&draft->set);
	if (err || (empty && !live))
		return err;
	trace_pids_replace(filter_of(node), file->type, empty ? NULL : &draft->set);
	return file->changed(node->tr, why);
}

static int pids_end(struct list_head *changes, int err, struct refusal *why)
{
	struct pid_draft *draft = trace_first_change(changes, struct pid_draft);
	struct pid_filter *filter = filter_of(draft->node);

	if (!err && trace_pid_list_next(&draft->set, WHOLE_PROCESS) >= 0)
		err = trace_pids_expect_groups(filter);
	err = end_draft(draft, err, why);
	trace_pids_settle(filter);
	return err;
}

static int pids_begin(struct input *in, bool replace)
{
	struct pid_draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return -ENOMEM;
	draft->node = &in->node;
	draft->replace = replace;
	trace_txn_add(&in->txn, &draft->change, pids_end);
	return 0;
}

/* Any thread stands for its process. */
static unsigned int process_of(unsigned int pid)
{
	struct task_struct *task;

	guard(rcu)();
	task = find_task_by_pid_ns(pid, &init_pid_ns);
	return WHOLE_PROCESS + (task ? task->tgid : pid);
}

/* Translate the PID from the writer's namespace now, because another task may replay it. */
static char *pids_resolve(struct input *in)
{
	size_t whole = str_has_prefix(in->text, TGID_PREFIX);
	unsigned int pid;
	int err;

	if (kstrtouint(in->text + whole, 0, &pid) || pid >= PID_MAX_LIMIT)
		err = refuse(&in->why, -EINVAL, "'%.64s' is not a pid, a number from 0 to %lu, or tgid:PID",
			     in->text, PID_MAX_LIMIT - 1UL);
	else
		err = trace_pid_from_user(&pid, &in->why);
	if (err)
		return ERR_PTR(err);
	return kasprintf(GFP_KERNEL, "%u", whole ? process_of(pid) : pid) ?: ERR_PTR(-ENOMEM);
}

static int pids_add(struct input *in)
{
	struct pid_draft *draft = trace_first_change(&in->txn.changes, struct pid_draft);
	unsigned int pid;

	return kstrtouint(in->text, 10, &pid) ?: trace_pid_list_add(&draft->set, pid);
}

static bool pids_unfinished(struct input *in)
{
	return strstarts(TGID_PREFIX, in->text);
}

const struct list_ops trace_fs_pid_ops = {
	.begin = pids_begin, .resolve = pids_resolve, .add = pids_add, .unfinished = pids_unfinished,
	.immediate = true, .defer_trunc = true, .kernel_adds = true, .none = "no pid",
};
