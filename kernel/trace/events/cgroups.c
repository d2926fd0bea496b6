// SPDX-License-Identifier: GPL-2.0
/* set_trace_cgroup: the cgroups to which an instance limits both its tracer and its events. */
#include <linux/magic.h>
#include <linux/namei.h>
#include <linux/slab.h>

#include "events/events.h"
#include "fs/control.h"
#include "lib/cgroups.h"
#include "lib/grace.h"

/* The only change in a transaction on the file: all of its new content. */
struct cgroup_draft {
	struct trace_cgroups set;	/* first, so that freeing the set frees the draft */
	struct trace_change change;
	struct trace_array *tr;
};

/* A line of a write, and the cgroup that it names. */
struct lookup {
	struct lookup *next;
	u64 id;
	int err;
	char path[];
};

/* Both PID filters of an instance have the same set. */
static struct trace_cgroups *cgroups_of(const struct trace_array *tr)
{
	return rcu_dereference_protected(tr->event_pids.cgroups, lockdep_is_held(&trace_mutex));
}

static void settle(struct trace_array *tr)
{
	trace_pids_settle(&tr->function_pids);
	trace_pids_settle(&tr->event_pids);
}

static void replace_cgroups(struct trace_array *tr, struct trace_cgroups *set)
{
	struct trace_cgroups *old = cgroups_of(tr);

	trace_pids_set_cgroups(&tr->function_pids, set);
	trace_pids_set_cgroups(&tr->event_pids, set);
	if (old)
		synchronize_tracers();
	trace_cgroups_free(old);
	settle(tr);
}

static int cgroups_show(struct seq_file *m, const struct trace_node *node)
{
	const struct trace_cgroups *set = cgroups_of(node->tr);

	for (unsigned int i = 0; set && i < set->count; i++)
		seq_printf(m, "%s%s\n", set->items[i].path, trace_cgroup_get_path(set->items[i].id, NULL, 0) ?
			   "" : " (removed, or outside this cgroup namespace)");
	return 0;
}

static int cgroups_end(struct list_head *changes, int err, struct refusal *why)
{
	struct cgroup_draft *draft = trace_first_change(changes, struct cgroup_draft);
	struct trace_cgroups *set = draft->set.count ? &draft->set : NULL;
	struct trace_array *tr = draft->tr;

	if (!err && set)
		err = trace_pids_expect_groups(&tr->function_pids) ?:
		      trace_pids_expect_groups(&tr->event_pids);
	if (err || !set)
		trace_cgroups_free(&draft->set);
	if (err) {
		settle(tr);
		return err;
	}
	replace_cgroups(tr, set);
	event_refresh_all(tr);
	return trace_update_tracer(tr, why);
}

static int cgroups_begin(struct input *in, bool replace)
{
	const struct trace_cgroups *old = replace ? NULL : cgroups_of(in->node.tr);
	struct cgroup_draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL);
	int err = 0;

	if (!draft)
		return -ENOMEM;
	draft->tr = in->node.tr;
	trace_txn_add(&in->txn, &draft->change, cgroups_end);
	for (unsigned int i = 0; old && !err && i < old->count; i++)
		err = trace_cgroups_add(&draft->set, old->items[i].id, old->items[i].path);
	return err;
}

static int look_up(const char *name, u64 *id)
{
	struct path path;
	int err = *name == '/' ? kern_path(name, LOOKUP_FOLLOW | LOOKUP_DIRECTORY, &path) : -EINVAL;

	if (err)
		return err;
	*id = d_inode(path.dentry)->i_ino;
	err = path.dentry->d_sb->s_magic == CGROUP2_SUPER_MAGIC ? 0 : -EINVAL;
	path_put(&path);
	return err;
}

/* A lookup may wait for a file server, so all are done before trace_mutex is taken. */
static void *cgroups_prepare(const struct trace_node *node, const char *text, size_t len)
{
	struct lookup *first = NULL, **last = &first;
	const char *end = text + len;
	unsigned int count = 0;

	for (const char *stop; text < end && count <= MAX_TRACED_CGROUPS; text = stop + 1) {
		struct lookup *found;

		stop = strchrnul(text, '\n');
		text = trace_fs_skip_blanks(text, stop);
		for (len = stop - text; len && is_blank(text[len - 1]); len--)
			;
		if (!len || *text == '#')
			continue;
		found = len <= MAX_ITEM ? kzalloc(struct_size(found, path, len + 1), GFP_KERNEL) : NULL;
		if (!found)
			break;
		memcpy(found->path, text, len);
		found->err = ++count > MAX_TRACED_CGROUPS ? -ENOSPC : look_up(found->path, &found->id);
		*last = found;
		last = &found->next;
		if (found->err)
			break;
	}
	return first;
}

static void cgroups_unprepare(void *prepared)
{
	for (struct lookup *each = prepared, *next; each; each = next) {
		next = each->next;
		kfree(each);
	}
}

static int explain(struct input *in, int err)
{
	if (err == -ENOSPC)
		return refuse(&in->why, err, "an instance traces at most %d cgroups", MAX_TRACED_CGROUPS);
	if (err == -EINVAL)
		return refuse(&in->why, err, "'%.128s' is not the full path of a directory of cgroup2",
			      in->text);
	if (err == -ENOENT || err == -ENOTDIR)
		return refuse(&in->why, err, "there is no directory '%.128s'", in->text);
	return err;
}

/* Puts the id before the path, which may lead elsewhere by the time that it is replayed. */
static char *cgroups_resolve(struct input *in)
{
	const struct lookup *found = in->txn.prepared;

	while (found && strcmp(found->path, in->text))
		found = found->next;
	if (!found || found->err)
		return ERR_PTR(explain(in, found ? found->err : -ENOMEM));
	return kasprintf(GFP_KERNEL, "%llu%s", found->id, found->path) ?: ERR_PTR(-ENOMEM);
}

static int cgroups_add(struct input *in)
{
	struct cgroup_draft *draft = trace_first_change(&in->txn.changes, struct cgroup_draft);
	int digits;
	u64 id;

	if (sscanf(in->text, "%llu%n", &id, &digits) != 1)
		return -EINVAL;
	return explain(in, trace_cgroups_add(&draft->set, id, in->text + digits));
}

static const struct list_ops cgroup_list = {
	.prepare = cgroups_prepare, .unprepare = cgroups_unprepare,
	.begin = cgroups_begin, .resolve = cgroups_resolve, .add = cgroups_add,
	.immediate = true, .defer_trunc = true, .lines = true,
};

static const struct trace_file cgroup_files[] = {
	{
		.name = "set_trace_cgroup", .show = cgroups_show, .list = &cgroup_list,
		.help = "Trace functions and events only in the tasks in or below these directories of\n"
			"\t\tcgroup2, one to a line.",
	},
	{}
};
TRACE_FILES(cgroup_files);

/* The events are disabled first, since they would be recorded for every task otherwise. */
static void cgroups_reset(struct trace_array *tr, struct reset *reset)
{
	if (instance_has_tracer(tr) || !cgroups_of(tr))
		return;
	event_disable_all(tr);
	replace_cgroups(tr, NULL);
}

static void cgroups_exit(struct trace_array *tr)
{
	replace_cgroups(tr, NULL);
}

static int __init cgroups_init(void)
{
	static struct instance_part part = { .reset = cgroups_reset, .exit = cgroups_exit };

	return trace_part_register(&part);
}
core_initcall(cgroups_init);
