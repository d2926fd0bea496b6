/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A remote is a hypervisor or firmware that writes records to pages which it shares with the
 * kernel. Its driver registers it here. See Documentation/trace/remotes.rst.
 */
#ifndef _LINUX_TRACE_REMOTE_H
#define _LINUX_TRACE_REMOTE_H

#include <linux/dcache.h>
#include <linux/ring_buffer.h>
#include <linux/trace_remote_event.h>

/**
 * struct trace_remote_callbacks - how the kernel asks a remote to act
 * @init: optional: add the driver's own files to @dir
 * @load_trace_buffer: give the remote buffers of @bytes for each CPU, and return their
 *		       description or an ERR_PTR()
 * @unload_trace_buffer: take them back and free them. Writing has been stopped.
 * @enable_tracing: start or stop writing to the loaded buffers
 * @swap_reader_page: exchange the reader page of @cpu for its oldest sub-buffer, and update
 *		      reader.id and reader.lost_events in its meta page
 * @reset: empty the buffer of @cpu, and zero its counts
 * @enable_event: start or stop recording the event @id, loaded or not
 *
 * All may sleep. Apart from @init, only one of a remote's callbacks runs at a time. The last
 * parameter is the driver's pointer, and an int result is 0 or a negative errno.
 */
struct trace_remote_callbacks {
	int (*init)(struct dentry *dir, void *driver);
	struct trace_buffer_desc *(*load_trace_buffer)(unsigned long bytes, void *driver);
	void (*unload_trace_buffer)(struct trace_buffer_desc *buffers, void *driver);
	int (*enable_tracing)(bool on, void *driver);
	int (*swap_reader_page)(unsigned int cpu, void *driver);
	int (*reset)(unsigned int cpu, void *driver);
	int (*enable_event)(unsigned short id, bool on, void *driver);
};

int trace_remote_register(const char *name, struct trace_remote_callbacks *callbacks, void *driver,
			  struct remote_event *events, size_t count);
int trace_remote_alloc_buffer(struct trace_buffer_desc *buffers, size_t room, size_t bytes,
			      const struct cpumask *cpus);
void trace_remote_free_buffer(struct trace_buffer_desc *buffers);

#endif /* _LINUX_TRACE_REMOTE_H */
