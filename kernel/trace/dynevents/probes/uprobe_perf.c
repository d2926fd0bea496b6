// SPDX-License-Identifier: GPL-2.0
/*
 * perf support for uprobe events. A breakpoint costs a trap and a private copy of a page, so if
 * perf traces only some processes, breakpoints are set only in those.
 */
#include <linux/slab.h>

#include <uapi/linux/bpf.h>

#include "dynevents/probes/uprobe.h"

/* Stored in call->data while perf listens. Without a filter, all processes are traced. */
struct uprobe_filter {
	bool files;			/* a tracefs instance also listens */
	bool shrunk;			/* a perf event was closed; its breakpoints remain */
	unsigned int nr_cpu_wide;	/* number of per-CPU perf events */
	struct list_head per_task;	/* per-task perf events */
	rwlock_t lock;			/* protects those two, and the listed events' tasks */
	struct rcu_head rcu;
};

static bool perf_traces_mm(struct uprobe_filter *filter, const struct mm_struct *mm)
{
	struct perf_event *event;
	bool found = false;

	if (READ_ONCE(filter->nr_cpu_wide))
		return true;
	read_lock(&filter->lock);
	list_for_each_entry(event, &filter->per_task, hw.tp_list) {
		found = READ_ONCE(event->hw.target->mm) == mm;
		if (found)
			break;
	}
	read_unlock(&filter->lock);
	return found;
}

unsigned int probe_uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm)
{
	/* Pairs with the release in get_filter(), by an address dependency. */
	struct uprobe_filter *filter = READ_ONCE(call->data);

	if (!filter)
		return WANTED_BY_FILES;
	return (READ_ONCE(filter->files) ? WANTED_BY_FILES : 0) |
	       (perf_traces_mm(filter, mm) ? WANTED_BY_PERF : 0);
}

void probe_uprobe_refilter(struct trace_event_call *call)
{
	struct uprobe_filter *filter = call->data;
	bool files = event_files_listen(call->listeners), more, fewer;

	if (!filter)
		return;
	more = files && !filter->files;
	fewer = (xchg(&filter->shrunk, false) || filter->files) && !files;
	WRITE_ONCE(filter->files, files);
	if ((more || fewer) && !READ_ONCE(filter->nr_cpu_wide))
		probe_uprobe_update(call, more ? TRAP_MORE : TRAP_FEWER);
	if (!call->listeners || !call->listeners->perf_users) {
		WRITE_ONCE(call->data, NULL);
		kfree_rcu(filter, rcu);
	}
}

static struct uprobe_filter *get_filter(struct trace_event_call *call)
{
	struct uprobe_filter *filter = call->data;

	if (filter)
		return filter;
	filter = kzalloc(sizeof(*filter), GFP_KERNEL);
	if (!filter)
		return NULL;
	filter->files = event_files_listen(call->listeners);
	INIT_LIST_HEAD(&filter->per_task);
	rwlock_init(&filter->lock);
	/* Pairs with READ_ONCE() in probe_uprobe_wanted(), which must see an initialized filter. */
	smp_store_release(&call->data, filter);
	return filter;
}

static void update_filter(struct uprobe_filter *filter, struct perf_event *event, bool added)
{
	write_lock(&filter->lock);
	if (!event->hw.target)
		WRITE_ONCE(filter->nr_cpu_wide, filter->nr_cpu_wide + (added ? 1 : -1));
	else if (added)
		list_add(&event->hw.tp_list, &filter->per_task);
	else
		list_del(&event->hw.tp_list);
	write_unlock(&filter->lock);
}

static bool target_exiting(const struct perf_event *event)
{
	return event->hw.target && (event->hw.target->flags & PF_EXITING);
}

/*
 * Updating breakpoints visits every process that maps the file, which is too expensive for each
 * fork and exit. A child inherits its parent's breakpoints, and unwanted ones are removed when
 * it hits them.
 */
int probe_uprobe_perf_changed(struct perf_event *event, bool added)
{
	struct uprobe_filter *filter = get_filter(event->tp_event);
	bool has_all;

	if (!filter)
		return -ENOMEM;
	if (event->parent || !added) {
		update_filter(filter, event, added);
		if (!event->parent && !target_exiting(event))
			WRITE_ONCE(filter->shrunk, true);
		return 0;
	}
	has_all = filter->files || READ_ONCE(filter->nr_cpu_wide);
	update_filter(filter, event, true);
	/*
	 * Even with nothing to add, this waits for any other task that is still setting
	 * breakpoints.
	 */
	probe_uprobe_update(event->tp_event, has_all || target_exiting(event) ? TRAP_SAME : TRAP_MORE);
	return 0;
}

static int open_local_uprobe(struct perf_event *event, const struct uprobe_place *at,
			     const struct probe_path *file, bool on_return)
{
	struct probe *probe = probe_new(&probe_uprobe_kind);
	int err;

	if (!probe)
		return -ENOMEM;
	probe->returns = on_return;

	guard(mutex)(&trace_mutex);
	err = probe_uprobe_set_place(probe, at, file, NULL);
	if (err) {
		probe_put(probe);
		return err;
	}
	err = probe_create_local(probe, "uprobe");
	if (err)
		return err;
	err = event_perf_open(event, probe_call(probe));
	if (err)
		probe_destroy_local(probe_call(probe));
	return err;
}

int perf_uprobe_init(struct perf_event *event, unsigned long ref_ctr_offset, bool on_return)
{
	char *name __free(kfree) = NULL;
	struct uprobe_place at = { .offset = event->attr.probe_offset, .counter = ref_ctr_offset };
	struct probe_path file;
	int err;

	if (event->parent)
		return event_perf_inherit(event);
	if (!event->attr.uprobe_path)
		return -EINVAL;
	name = strndup_user(u64_to_user_ptr(event->attr.uprobe_path), PATH_MAX);
	if (IS_ERR(name))
		return PTR_ERR(name) == -EINVAL ? -E2BIG : PTR_ERR(name);
	if (!*name)
		return -EINVAL;
	at.file = name;
	err = probe_path_lookup(&file, name) ?: open_local_uprobe(event, &at, &file, on_return);
	probe_path_put(&file);
	return err ?: event_perf_finish_open(event, probe_destroy_local);
}

void perf_uprobe_destroy(struct perf_event *event)
{
	event_perf_close(event, probe_destroy_local);
}

int bpf_get_uprobe_info(const struct perf_event *event, u32 *fd_type, const char **path,
			u64 *offset, u64 *address, bool listed)
{
	const struct probe *probe = probe_of_call(event->tp_event);

	lockdep_assert_held(&trace_mutex);	/* until the caller has copied @path */
	*fd_type = probe->returns ? BPF_FD_TYPE_URETPROBE : BPF_FD_TYPE_UPROBE;
	*path = to_uprobe(probe)->at.file;
	*offset = to_uprobe(probe)->at.offset;
	*address = to_uprobe(probe)->at.counter;	/* BPF shows it as ref_ctr_offset */
	return 0;
}
