// SPDX-License-Identifier: GPL-2.0
/*
 * trace_marker and trace_marker_raw. The bytes go straight from the program
 * into the ring. That copy may not fault, so if it would, the record is taken
 * back, the pages are brought in, and it is tried again.
 */
#include <linux/pagemap.h>
#include <linux/uaccess.h>

#include "events/events.h"
#include "instance/record.h"
#include "tracefs/tracefs.h"

/* A longer text is cut here, or at the largest record, and write() says where. */
#define MAX_MARKER_BYTES 4096

static noinline int turn_away(const struct trace_node *node, int err, const char *reason)
{
	struct refusal why = {};

	guard(mutex)(&trace_mutex);
	refuse(&why, err, "%s", reason);
	trace_node_complain(node, &why, NULL);
	return err;
}

/* Programs write markers whether anyone listens or not, so this is no error to log. */
#define NOT_RECORDING (-EBADF)

static __always_inline bool fetch(void *to, const char __user *from, size_t len)
{
	bool whole;

	pagefault_disable();
	whole = !__copy_from_user_inatomic(to, from, len);
	pagefault_enable();
	return whole;
}

static __always_inline int put_text(struct trace_array *tr, unsigned long ip,
				    const char __user *from, size_t len)
{
	unsigned int size = sizeof(struct print_record) + len + 2;
	struct print_record *record;
	struct ring_claim claim __uninitialized;

	guard(preempt_notrace)();
	record = record_begin(tr, RECORD_PRINT, size, &claim);
	if (!record)
		return NOT_RECORDING;
	record->ip = ip;
	if (!fetch(record->buf, from, len)) {
		ring_discard(&claim);
		return -EFAULT;
	}
	record->buf[len] = record->buf[len - 1] == '\n' ? '\0' : '\n';
	record->buf[len + 1] = '\0';

	record_export(record, size, TRACE_EXPORT_MARKER);
	if (unlikely(READ_ONCE(instance_events(tr)->marker->state) & EVENT_TRIGGERS))
		event_publish_marker(tr, record, size, len, &claim);
	else
		ring_publish(&claim);
	return 0;
}

/* Clients look for this name in the trace. */
static ssize_t tracing_mark_write(struct file *file, const char __user *from, size_t count,
				  loff_t *pos)
{
	const struct trace_node *node = file->private_data;
	size_t most = ring_max_record(node->tr->ring) - sizeof(struct print_record) - 2;
	size_t len = min3(count, most, MAX_MARKER_BYTES);
	int err;

	if (unlikely(!option_bit_on(node->tr, OPT_MARKERS)))
		return turn_away(node, -EINVAL, "the option 'markers' is off");
	if (unlikely(!len))
		return 0;
	if (unlikely(!access_ok(from, len)))
		return -EFAULT;
	do
		err = put_text(node->tr, _THIS_IP_, from, len);
	while (unlikely(err == -EFAULT) && !fault_in_readable(from, len));
	return err ?: (ssize_t)len;
}

static int put_raw(struct trace_array *tr, const char __user *from, size_t len)
{
	unsigned int size = max(ALIGN(sizeof(struct trace_entry) + len, 4),
				sizeof(struct raw_data_record));
	struct raw_data_record *record;
	struct ring_claim claim __uninitialized;

	guard(preempt_notrace)();
	record = record_begin(tr, RECORD_RAW_DATA, size, &claim);
	if (!record)
		return NOT_RECORDING;
	*(u32 *)((void *)record + size - 4) = 0;
	if (!fetch((void *)record + sizeof(record->ent), from, len)) {
		ring_discard(&claim);
		return -EFAULT;
	}
	ring_publish(&claim);
	return 0;
}

static ssize_t raw_marker_write(struct file *file, const char __user *from, size_t count,
				loff_t *pos)
{
	const struct trace_node *node = file->private_data;
	int err;

	if (!option_bit_on(node->tr, OPT_MARKERS))
		return turn_away(node, -EINVAL, "the option 'markers' is off");
	if (count < sizeof(u32))
		return turn_away(node, -EINVAL, "a raw marker starts with an 'id' of 4 bytes");
	if (count > ring_max_record(node->tr->ring) - sizeof(struct trace_entry))
		return turn_away(node, -EINVAL, "it does not fit in 'buffer_subbuf_size_kb'");
	if (!access_ok(from, count))
		return -EFAULT;
	do
		err = put_raw(node->tr, from, count);
	while (err == -EFAULT && !fault_in_readable(from, count));
	return err ?: (ssize_t)count;
}

static int marker_open(struct inode *inode, struct file *file)
{
	const struct trace_node *node = trace_node_open(inode, file);

	if (IS_ERR(node))
		return PTR_ERR(node);
	if (!READ_ONCE(node->tr->expanded)) {
		guard(mutex)(&trace_mutex);
		instance_expand(node->tr, NULL);
	}
	file->private_data = (void *)node;
	return stream_open(inode, file);
}

static int marker_release(struct inode *inode, struct file *file)
{
	trace_node_close(file->private_data);
	return 0;
}

static const struct file_operations marker_fops = {
	.open = marker_open,
	.write = tracing_mark_write,
	.release = marker_release,
};

static const struct file_operations raw_marker_fops = {
	.open = marker_open,
	.write = raw_marker_write,
	.release = marker_release,
};

static const struct trace_file marker_files[] = {
	{
		.name = "trace_marker", .mode = 0220, .fops = &marker_fops,
		.help = "Each write becomes a line of the trace.",
	}, {
		.name = "trace_marker_raw", .mode = 0220, .fops = &raw_marker_fops,
		.help = "Each write, an id of 4 bytes and any data, becomes a binary record.",
	},
	{}
};
TRACE_FILES(marker_files);
