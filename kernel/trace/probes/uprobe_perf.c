// SPDX-License-Identifier: GPL-2.0
/*
 * perf on uprobes. A breakpoint costs a trap and a private page, so an event
 * that perf follows in some processes is set in those alone.
 */
#include <linux/slab.h>

#include <uapi/linux/bpf.h>

#include "probes/uprobe.h"

/* In call->data while perf listens. Without one, every process is wanted. */
struct audience {
	bool files;			/* an instance listens too */
	unsigned int unbound;		/* perf events that follow a CPU */
	struct list_head bound;		/* those that follow a task */
	rwlock_t lock;			/* for @bound and the tasks on it */
	struct rcu_head rcu;
};

static bool follows(struct audience *audience, const struct mm_struct *mm)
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

unsigned int uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm)
{
	struct audience *audience;

	guard(rcu)();
	/* Pairs with the release in audience_of(). */
	audience = READ_ONCE(call->data);
	if (!audience)
		return WANTED_BY_FILES;
	return (READ_ONCE(audience->files) ? WANTED_BY_FILES : 0) |
	       (follows(audience, mm) ? WANTED_BY_PERF : 0);
}

void uprobe_files_changed(struct trace_event_call *call)
{
	struct audience *audience = call->data;

	if (!audience || audience->files == event_files_listen(call->hub))
		return;
	WRITE_ONCE(audience->files, !audience->files);
	if (!audience->unbound)
		uprobes_apply(call, audience->files);
}

static struct audience *audience_of(struct trace_event_call *call)
{
	struct audience *audience = call->data;

	if (audience)
		return audience;
	audience = kzalloc(sizeof(*audience), GFP_KERNEL);
	if (!audience)
		return NULL;
	audience->files = event_files_listen(call->hub);
	INIT_LIST_HEAD(&audience->bound);
	rwlock_init(&audience->lock);
	/* Pairs with the address dependency in uprobe_wanted(). */
	smp_store_release(&call->data, audience);
	return audience;
}

static void seat(struct audience *audience, struct perf_event *event, bool added)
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

/* Applying visits every process that maps the file, which is too much for each fork and exit. */
static bool moves_breakpoints(const struct audience *audience, const struct perf_event *event)
{
	const struct task_struct *task = event->hw.target;

	if (audience->files || audience->unbound)
		return false;
	return !task || (!event->parent && !(task->flags & PF_EXITING));
}

static void leave(struct audience *audience, struct perf_event *event)
{
	seat(audience, event, false);
	if (moves_breakpoints(audience, event))
		uprobes_apply(event->tp_event, false);
	if (!audience->unbound && list_empty(&audience->bound)) {
		WRITE_ONCE(event->tp_event->data, NULL);
		kfree_rcu(audience, rcu);
	}
}

int uprobe_perf_changed(struct perf_event *event, bool added)
{
	struct audience *audience = audience_of(event->tp_event);
	bool moves;
	int err;

	if (!audience)
		return -ENOMEM;
	if (!added) {
		leave(audience, event);
		return 0;
	}

	moves = moves_breakpoints(audience, event);
	seat(audience, event, true);
	err = moves ? uprobes_apply(event->tp_event, true) : 0;
	if (err)
		leave(audience, event);
	return err;
}

static int open_probe(struct perf_event *event, const struct user_place *at, bool on_return)
{
	struct probe *probe = probe_new(&uprobe_kind);
	int err;

	if (!probe)
		return -ENOMEM;
	probe->returns = on_return;
	err = uprobe_set_place(probe, at, NULL);

	guard(mutex)(&trace_mutex);
	if (err) {
		probe_free(probe);
		return err;
	}
	err = probe_make_local(probe, "uprobe");
	if (err)
		return err;
	err = perf_trace_open(event, probe_call(probe));
	if (err)
		probe_destroy_local(probe);
	return err;
}

int perf_uprobe_init(struct perf_event *event, unsigned long ref_ctr_offset, bool on_return)
{
	char *file __free(kfree) = NULL;
	struct user_place at = { .offset = event->attr.probe_offset, .counter = ref_ctr_offset };

	if (!event->attr.uprobe_path)
		return -EINVAL;
	file = strndup_user(u64_to_user_ptr(event->attr.uprobe_path), PATH_MAX);
	if (IS_ERR(file))
		return PTR_ERR(file) == -EINVAL ? -E2BIG : PTR_ERR(file);
	at.file = file;
	return *file ? open_probe(event, &at, on_return) : -EINVAL;
}

void perf_uprobe_destroy(struct perf_event *event)
{
	perf_trace_close(event);

	guard(mutex)(&trace_mutex);
	probe_destroy_local(probe_of_call(event->tp_event));
}

int bpf_get_uprobe_info(const struct perf_event *event, u32 *fd_type, const char **path,
			u64 *offset, u64 *address, bool listed)
{
	const struct probe *probe = probe_of_call(event->tp_event);

	*fd_type = probe->returns ? BPF_FD_TYPE_URETPROBE : BPF_FD_TYPE_UPROBE;
	*path = user_probe_of(probe)->at.file;
	*offset = user_probe_of(probe)->at.offset;
	*address = 0;
	return 0;
}
