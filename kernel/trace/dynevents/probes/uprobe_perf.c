// SPDX-License-Identifier: GPL-2.0
/*
 * perf on uprobes. A breakpoint costs a trap and a private page, so an event
 * that perf follows in some processes is set in those alone.
 */
#include <linux/slab.h>

#include <uapi/linux/bpf.h>

#include "dynevents/probes/uprobe.h"

/* In call->data while perf listens. Without one, every process is wanted. */
struct uprobe_filter {
	bool files;			/* an instance listens too */
	bool shrunk;			/* a perf event has left, and its breakpoints not yet */
	unsigned int unbound;		/* perf events that follow a CPU */
	struct list_head bound;		/* those that follow a task */
	rwlock_t lock;			/* for those two, and the tasks on the list */
	struct rcu_head rcu;
};

static bool follows(struct uprobe_filter *audience, const struct mm_struct *mm)
{
	struct perf_event *event;
	bool found = false;

	if (READ_ONCE(audience->unbound))
		return true;
	read_lock(&audience->lock);
	list_for_each_entry(event, &audience->bound, hw.tp_list) {
		found = READ_ONCE(event->hw.target->mm) == mm;
		if (found)
			break;
	}
	read_unlock(&audience->lock);
	return found;
}

unsigned int probe_uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm)
{
	/* Pairs with the release in audience_of(). */
	struct uprobe_filter *audience = READ_ONCE(call->data);

	if (!audience)
		return WANTED_BY_FILES;
	return (READ_ONCE(audience->files) ? WANTED_BY_FILES : 0) |
	       (follows(audience, mm) ? WANTED_BY_PERF : 0);
}

void probe_uprobe_refilter(struct trace_event_call *call)
{
	struct uprobe_filter *audience = call->data;
	bool files = event_files_listen(call->listeners), more, fewer;

	if (!audience)
		return;
	more = files && !audience->files;
	fewer = (xchg(&audience->shrunk, false) || audience->files) && !files;
	WRITE_ONCE(audience->files, files);
	if ((more || fewer) && !READ_ONCE(audience->unbound))
		probe_uprobe_update(call, more ? TRAP_MORE : TRAP_FEWER);
	if (!call->listeners || !call->listeners->perf_users) {
		WRITE_ONCE(call->data, NULL);
		kfree_rcu(audience, rcu);
	}
}

static struct uprobe_filter *audience_of(struct trace_event_call *call)
{
	struct uprobe_filter *audience = call->data;

	if (audience)
		return audience;
	audience = kzalloc(sizeof(*audience), GFP_KERNEL);
	if (!audience)
		return NULL;
	audience->files = event_files_listen(call->listeners);
	INIT_LIST_HEAD(&audience->bound);
	rwlock_init(&audience->lock);
	/* Pairs with the address dependency in probe_uprobe_wanted(). */
	smp_store_release(&call->data, audience);
	return audience;
}

static void seat(struct uprobe_filter *audience, struct perf_event *event, bool added)
{
	write_lock(&audience->lock);
	if (!event->hw.target)
		WRITE_ONCE(audience->unbound, audience->unbound + (added ? 1 : -1));
	else if (added)
		list_add(&event->hw.tp_list, &audience->bound);
	else
		list_del(&event->hw.tp_list);
	write_unlock(&audience->lock);
}

static bool has_ended(const struct perf_event *event)
{
	return event->hw.target && (event->hw.target->flags & PF_EXITING);
}

/*
 * Moving breakpoints visits every process that maps the file, which is too much
 * for each fork and exit. A child has its parent's, and sheds them when it hits one.
 */
int probe_uprobe_perf_changed(struct perf_event *event, bool added)
{
	struct uprobe_filter *audience = audience_of(event->tp_event);
	bool has_all;

	if (!audience)
		return -ENOMEM;
	if (event->parent || !added) {
		seat(audience, event, added);
		if (!event->parent && !has_ended(event))
			WRITE_ONCE(audience->shrunk, true);
		return 0;
	}
	has_all = audience->files || READ_ONCE(audience->unbound);
	seat(audience, event, true);
	/* Even with nothing to add, it waits for whoever is still setting the breakpoints. */
	probe_uprobe_update(event->tp_event, has_all || has_ended(event) ? TRAP_SAME : TRAP_MORE);
	return 0;
}

static int open_probe(struct perf_event *event, const struct uprobe_place *at,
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
	err = probe_path_lookup(&file, name) ?: open_probe(event, &at, &file, on_return);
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

	*fd_type = probe->returns ? BPF_FD_TYPE_URETPROBE : BPF_FD_TYPE_UPROBE;
	*path = to_uprobe(probe)->at.file;
	*offset = to_uprobe(probe)->at.offset;
	*address = 0;
	return 0;
}
