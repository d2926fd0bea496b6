// SPDX-License-Identifier: GPL-2.0
/*
 * Registering a remote, and loading its buffers. They are loaded while the remote traces, has
 * records or has a reader.
 */
#include <linux/export.h>
#include <linux/slab.h>
#include <linux/trace_events.h>

#include "lib/memory.h"
#include "remote/remote.h"

#define DEFAULT_BYTES (7 * SZ_1K)

static int refused_by_remote(struct refusal *why, int err, const char *request)
{
	return err ? refuse(why, err, "the remote answers '%s' with %pe", request, ERR_PTR(err)) : 0;
}

int trace_remote_load(struct trace_remote *remote, struct refusal *why)
{
	struct trace_buffer_desc *buffers;
	struct ring_buffer_desc *desc;
	int i;

	lockdep_assert_held(&remote->lock);
	if (remote->buffers)
		return 0;
	/* Drivers size their own tables by this, and a buffer has at least two pages. */
	buffers = remote->callbacks->load_trace_buffer(max(remote->bytes, 2 * PAGE_SIZE), remote->driver);
	if (IS_ERR(buffers))
		return refuse(why, PTR_ERR(buffers), "the remote cannot load '%lu' KiB for each CPU: %pe",
			      remote->bytes / SZ_1K, buffers);
	remote->buffers = buffers;
	for_each_ring_buffer_desc(desc, i, buffers)
		remote->queues[desc->cpu].desc = desc;
	return 0;
}

void trace_remote_unload_if_idle(struct trace_remote *remote)
{
	int cpu;

	lockdep_assert_held(&remote->lock);
	if (!remote->buffers || remote->on || remote->readers)
		return;
	for_each_possible_cpu(cpu)
		if (!trace_remote_is_empty(&remote->queues[cpu]))
			return;
	for_each_possible_cpu(cpu) {
		trace_remote_drop(&remote->queues[cpu]);
		remote->queues[cpu].desc = NULL;
	}
	remote->callbacks->unload_trace_buffer(remote->buffers, remote->driver);
	remote->buffers = NULL;
}

int trace_remote_set_on(struct trace_remote *remote, bool on, struct refusal *why)
{
	int err;

	if (remote->on == on)
		return 0;
	err = trace_remote_load(remote, why) ?:
	      refused_by_remote(why, remote->callbacks->enable_tracing(on, remote->driver), "tracing_on");
	if (!err)
		remote->on = on;
	trace_remote_unload_if_idle(remote);
	return err;
}

int trace_remote_clear(struct trace_remote *remote, int which, struct refusal *why)
{
	int cpu;

	for_each_rb_cpu(cpu, which) {
		int err = remote->queues[cpu].desc ? remote->callbacks->reset(cpu, remote->driver) : 0;

		if (err)
			return refused_by_remote(why, err, "reset");
		trace_remote_drop(&remote->queues[cpu]);
	}
	trace_remote_unload_if_idle(remote);
	return 0;
}

/* Until now, each field's offset holds its alignment. */
static void place_fields(struct remote_event *event)
{
	unsigned int end = sizeof(struct remote_event_hdr);

	for (struct trace_event_fields *field = event->fields; field->type; field++) {
		field->offset = ALIGN(end, field->offset);
		end = field->offset + field->size;
	}
}

/**
 * trace_remote_register - create the directory remotes/@name
 * @name: a name that no other remote has
 * @callbacks: its operations
 * @driver: the last argument of each
 * @events: its events, from <trace/define_remote_events.h>, in the order of their ids
 * @count: how many there are
 *
 * A remote cannot be unregistered, so a module that has one must have no exit function.
 *
 * Context: May sleep. From a device initcall on.
 * Return: 0, -EINVAL if the ids do not rise, -EEXIST if an event has a remote already, or
 * another negative errno.
 */
int trace_remote_register(const char *name, struct trace_remote_callbacks *callbacks, void *driver,
			  struct remote_event *events, size_t count)
{
	struct trace_remote *remote;
	int cpu, err;

	for (size_t i = 0; i < count; i++) {
		if (events[i].remote)
			return -EEXIST;
		if (i && events[i].id <= events[i - 1].id)
			return -EINVAL;
	}
	remote = kvzalloc(struct_size(remote, queues, nr_cpu_ids), GFP_KERNEL);
	if (!remote)
		return -ENOMEM;
	mutex_init(&remote->lock);
	remote->callbacks = callbacks;
	remote->driver = driver;
	remote->events = events;
	remote->nr_events = count;
	remote->bytes = DEFAULT_BYTES;
	for_each_possible_cpu(cpu)
		xa_init(&remote->queues[cpu].chunks);
	for (size_t i = 0; i < count; i++) {
		events[i].remote = remote;
		place_fields(&events[i]);
	}
	err = trace_remote_create_files(remote, name);
	if (err)
		pr_warn("tracing: the remote %s has no directory: %pe\n", name, ERR_PTR(err));
	return err;
}
EXPORT_SYMBOL_GPL(trace_remote_register);

/**
 * trace_remote_free_buffer - free the pages that trace_remote_alloc_buffer() has allocated
 * @buffers: their description, which is not freed
 */
void trace_remote_free_buffer(struct trace_buffer_desc *buffers)
{
	struct ring_buffer_desc *desc;
	int i;

	for_each_ring_buffer_desc(desc, i, buffers) {
		for (unsigned int id = 0; id < desc->nr_page_va; id++)
			free_page(desc->page_va[id]);
		free_page(desc->meta_va);
	}
}
EXPORT_SYMBOL_GPL(trace_remote_free_buffer);

static bool alloc_shared_page(int cpu, unsigned long *address)
{
	gfp_t gfp = GFP_KERNEL | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN;
	struct page *page = alloc_pages_node(cpu_to_node(cpu), gfp, 0);

	cond_resched();
	*address = page ? (unsigned long)page_address(page) : 0;
	return page;
}

/**
 * trace_remote_alloc_buffer - allocate the pages to share with a remote
 * @buffers: receives their description
 * @room: the size of @buffers, at least what trace_buffer_desc_size() gives
 * @bytes: the size of each CPU's buffer
 * @cpus: the CPUs that get one
 *
 * Context: May sleep.
 * Return: 0, -EINVAL if @room is too small, or -ENOMEM.
 */
int trace_remote_alloc_buffer(struct trace_buffer_desc *buffers, size_t room, size_t bytes,
			      const struct cpumask *cpus)
{
	size_t size = trace_buffer_desc_size(bytes, cpumask_weight(cpus));
	size_t pages = ring_buffer_desc_pages(bytes);
	struct ring_buffer_desc *desc;
	bool ok = true;
	int i;

	if (room < size)
		return -EINVAL;
	if (!enough_memory(pages * cpumask_weight(cpus)))
		return -ENOMEM;
	memset(buffers, 0, size);
	buffers->nr_cpus = cpumask_weight(cpus);
	buffers->struct_len = size;
	for_each_ring_buffer_desc(desc, i, buffers) {
		desc->cpu = cpumask_nth(i, cpus);
		desc->nr_page_va = pages;
		ok = ok && alloc_shared_page(desc->cpu, &desc->meta_va);
		for (size_t id = 0; ok && id < pages; id++)
			ok = alloc_shared_page(desc->cpu, &desc->page_va[id]);
	}
	if (!ok)
		trace_remote_free_buffer(buffers);
	return ok ? 0 : -ENOMEM;
}
EXPORT_SYMBOL_GPL(trace_remote_alloc_buffer);
