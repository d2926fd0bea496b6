// SPDX-License-Identifier: GPL-2.0
/*
 * The remote "test", whose writer is the kernel itself. A number that is written to its file
 * write_event becomes a record on the current CPU.
 */
#include <linux/module.h>
#include <linux/simple_ring_buffer.h>
#include <linux/slab.h>
#include <linux/trace_clock.h>
#include <linux/trace_remote.h>
#include <linux/tracefs.h>

#define REMOTE_EVENT_INCLUDE_FILE kernel/trace/remote/test_events.h
#include <trace/define_remote_events.h>

static DEFINE_PER_CPU(struct simple_rb_per_cpu, writers);
static struct simple_buffer_page *pages;
static bool event_on;

static void unload_buffers(struct trace_buffer_desc *buffers, void *unused)
{
	int cpu;

	for_each_possible_cpu(cpu)
		simple_ring_buffer_unload(per_cpu_ptr(&writers, cpu));
	trace_remote_free_buffer(buffers);
	kvfree(pages);
	kvfree(buffers);
}

static struct trace_buffer_desc *load_buffers(unsigned long bytes, void *unused)
{
	size_t size = trace_buffer_desc_size(bytes, num_possible_cpus());
	struct trace_buffer_desc *buffers = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
	size_t count = ring_buffer_desc_pages(bytes);
	struct ring_buffer_desc *desc;
	int i, err;

	err = buffers ? trace_remote_alloc_buffer(buffers, size, bytes, cpu_possible_mask) : -ENOMEM;
	if (err) {
		kvfree(buffers);
		return ERR_PTR(err);
	}
	pages = kvcalloc(count * num_possible_cpus(), sizeof(*pages), GFP_KERNEL);
	err = pages ? 0 : -ENOMEM;
	for_each_ring_buffer_desc(desc, i, buffers)
		err = err ?: simple_ring_buffer_init(per_cpu_ptr(&writers, desc->cpu), pages + i * count,
						     desc);
	if (err)
		unload_buffers(buffers, NULL);
	return err ? ERR_PTR(err) : buffers;
}

static int enable_tracing(bool on, void *unused)
{
	int cpu, err = 0;

	for_each_possible_cpu(cpu)
		err = err ?: simple_ring_buffer_enable_tracing(per_cpu_ptr(&writers, cpu), on);
	return err;
}

static int swap_reader_page(unsigned int cpu, void *unused)
{
	return simple_ring_buffer_swap_reader_page(per_cpu_ptr(&writers, cpu));
}

static int reset_buffer(unsigned int cpu, void *unused)
{
	return simple_ring_buffer_reset(per_cpu_ptr(&writers, cpu));
}

static int enable_event(unsigned short id, bool on, void *unused)
{
	WRITE_ONCE(event_on, on);
	return 0;
}

static ssize_t write_event(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	struct remote_event_format_selftest *record = NULL;
	u64 id;
	int err = kstrtou64_from_user(from, count, 10, &id);

	if (err)
		return err;
	guard(preempt)();
	if (READ_ONCE(event_on))
		record = simple_ring_buffer_reserve(this_cpu_ptr(&writers), sizeof(*record),
						    trace_clock_global());
	if (!record)
		return -ENODEV;
	record->hdr.id = remote_event_selftest.id;
	record->id = id;
	simple_ring_buffer_commit(this_cpu_ptr(&writers));
	return count;
}

static int add_file(struct dentry *dir, void *unused)
{
	static const struct file_operations fops = { .write = write_event };

	return tracefs_create_file("write_event", 0200, dir, NULL, &fops) ? 0 : -ENOMEM;
}

static int __init remote_test_init(void)
{
	static struct trace_remote_callbacks callbacks = {
		add_file, load_buffers, unload_buffers, enable_tracing, swap_reader_page,
		reset_buffer, enable_event,
	};

	return trace_remote_register("test", &callbacks, NULL, &remote_event_selftest, 1);
}
module_init(remote_test_init);

MODULE_DESCRIPTION("A tracing remote for tests");
MODULE_LICENSE("GPL");
