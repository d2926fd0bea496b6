// SPDX-License-Identifier: GPL-2.0
/*
 * trace_marker and trace_marker_raw. The bytes go straight from the program
 * into the ring. That copy may not fault, so if it would, the record is taken
 * back, and the bytes are fetched into the kernel first. So are those of a marker
 * that goes to several instances. Nothing is ever tried a third time: a program
 * can take its pages away as often as they are brought in.
 */
#include <linux/sockptr.h>
#include <linux/uaccess.h>

#include "core/record.h"
#include "events/events.h"
#include "fs/fs.h"

/* A longer text is cut here, or at the largest record, and write() says where. */
#define MAX_MARKER_BYTES 4096

#define NOT_RECORDING (-EBADF)

static const char *why_no_markers(struct trace_array *tr)
{
	if (!option_bit_on(tr, OPT_MARKERS))
		return "the option 'markers' is off";
	if (!tr->name && !option_bit_on(tr, OPT_COPY_MARKER))
		return "the option 'copy_trace_marker' is off here, and no instance took a copy";
	if (!rb_is_on(tr->rb))
		return "'tracing_on' is 0";
	if (!cpumask_test_cpu(raw_smp_processor_id(), tr->cpus))
		return "'tracing_cpumask' leaves out the writer's CPU";
	if (!option_bit_on(tr, OPT_OVERWRITE))
		return "the ring is paused, or is full while the option 'overwrite' is off";
	return "the ring is paused, by 'pause-on-trace' or for a change";
}

static noinline __cold int explain(const struct trace_node *node, int err)
{
	return trace_fs_refuse(node, err, "markers are not recorded: %s", why_no_markers(node->tr));
}

static __always_inline int turn_away(const struct trace_node *node, int err)
{
	return trace_log_due(&node->tr->errors, REFUSED_MARKER) ? explain(node, err) : err;
}

static __always_inline ssize_t outcome(const struct trace_node *node, int err, size_t len)
{
	if (likely(!err))
		return len;
	return likely(err == NOT_RECORDING) ? turn_away(node, err) : trace_fs_result(node, err);
}

static __always_inline bool fetch(void *to, sockptr_t from, size_t len)
{
	bool whole;

	if (sockptr_is_kernel(from)) {
		memcpy(to, from.kernel, len);
		return true;
	}
	pagefault_disable();
	whole = !__copy_from_user_inatomic(to, from.user, len);
	pagefault_enable();
	return whole;
}

static __always_inline int put_text(struct trace_array *tr, unsigned long ip, sockptr_t from,
				    size_t len)
{
	unsigned int size = sizeof(struct print_record) + len + 2;
	struct print_record *record;
	struct rb_reservation res __uninitialized;

	guard(preempt_notrace)();
	record = record_reserve(tr, RECORD_PRINT, size, &res);
	if (!record)
		return NOT_RECORDING;
	record->ip = ip;
	if (!fetch(record->buf, from, len)) {
		rb_discard(&res);
		return -EFAULT;
	}
	record->buf[len] = record->buf[len - 1] == '\n' ? '\0' : '\n';
	record->buf[len + 1] = '\0';

	record_export(record, size, TRACE_EXPORT_MARKER);
	if (unlikely(READ_ONCE(instance_events(tr)->marker->state) & EVENT_TRIGGERS))
		event_commit_marker(tr, record, size, len, &res);
	else
		rb_commit(&res);
	return 0;
}

/* No sub-buffer is smaller than a page, so a usual marker need not ask. */
static __always_inline size_t text_length(struct trace_array *tr, size_t count)
{
	if (likely(count <= PAGE_SIZE / 2 && count <= MAX_MARKER_BYTES))
		return count;
	return min3(count, rb_max_record(tr->rb) - sizeof(struct print_record) - 2,
		    MAX_MARKER_BYTES);
}

static int put_raw(struct trace_array *tr, sockptr_t from, size_t len)
{
	unsigned int size = max(ALIGN(sizeof(struct trace_entry) + len, 4),
				sizeof(struct raw_data_record));
	struct raw_data_record *record;
	struct rb_reservation res __uninitialized;

	guard(preempt_notrace)();
	record = record_reserve(tr, RECORD_RAW_DATA, size, &res);
	if (!record)
		return NOT_RECORDING;
	*(u32 *)((void *)record + size - 4) = 0;
	if (!fetch((void *)record + sizeof(record->ent), from, len)) {
		rb_discard(&res);
		return -EFAULT;
	}
	rb_commit(&res);
	return 0;
}

/* A marker that has been fetched. Here and below, it is a raw one if there is no @ip. */
static int put_fetched(struct trace_array *tr, unsigned long ip, char *bytes, size_t len)
{
	return ip ? put_text(tr, ip, KERNEL_SOCKPTR(bytes), text_length(tr, len)) :
		    put_raw(tr, KERNEL_SOCKPTR(bytes), len);
}

static noinline ssize_t page_marker_in(const struct trace_node *node, unsigned long ip,
				       const char __user *from, size_t len)
{
	char *bytes __free(kvfree) = vmemdup_user(from, len);

	return outcome(node, PTR_ERR_OR_ZERO(bytes) ?: put_fetched(node->tr, ip, bytes, len), len);
}

/* A marker of the top level, for each instance that has copy_trace_marker. */
static noinline ssize_t copy_marker(const struct trace_node *node, unsigned long ip,
				    const char __user *from, size_t len)
{
	char *bytes __free(kvfree) = vmemdup_user(from, len);
	int err = NOT_RECORDING;
	struct trace_array *tr;

	if (IS_ERR(bytes))
		return trace_fs_result(node, PTR_ERR(bytes));
	scoped_guard(rcu) {
		list_for_each_entry_rcu(tr, &trace_instances, link) {
			if (option_bit_on(tr, OPT_COPY_MARKER) && !put_fetched(tr, ip, bytes, len))
				err = 0;
		}
	}
	return outcome(node, err, len);
}

static __always_inline ssize_t divert(const struct trace_node *node, unsigned long ip,
				      const char __user *from, size_t len)
{
	if (!option_bit_on(node->tr, OPT_MARKERS))
		return turn_away(node, -EINVAL);
	/* In an instance, the option has only just come on. */
	if (node->tr->name)
		return turn_away(node, NOT_RECORDING);
	return len ? copy_marker(node, ip, from, len) : 0;
}

/* Clients look for this name in the trace. */
static ssize_t tracing_mark_write(struct file *file, const char __user *from, size_t count,
				  loff_t *pos)
{
	const struct trace_node *node = file->private_data;
	size_t len = text_length(node->tr, count);
	int err;

	/* A marker that races with a change of the options may go either way. */
	if (unlikely(!data_race(node->tr->fast_markers)))
		return divert(node, _THIS_IP_, from, len);
	if (unlikely(!len))
		return 0;
	if (unlikely(!access_ok(from, len)))
		return trace_fs_result(node, -EFAULT);
	err = put_text(node->tr, _THIS_IP_, USER_SOCKPTR((void __user *)from), len);
	if (unlikely(err == -EFAULT))
		return page_marker_in(node, _THIS_IP_, from, len);
	return outcome(node, err, len);
}

static ssize_t raw_marker_write(struct file *file, const char __user *from, size_t count,
				loff_t *pos)
{
	const struct trace_node *node = file->private_data;
	int err;

	if (!option_bit_on(node->tr, OPT_MARKERS))
		return turn_away(node, -EINVAL);
	if (count < sizeof(u32))
		return trace_fs_refuse(node, -EINVAL, "a raw marker starts with an 'id' of 4 bytes");
	if (count > rb_max_record(node->tr->rb) - sizeof(struct trace_entry))
		return trace_fs_refuse(node, -EINVAL, "it does not fit in 'buffer_subbuf_size_kb'");
	/* As for a text. */
	if (!data_race(node->tr->fast_markers))
		return divert(node, 0, from, count);
	if (!access_ok(from, count))
		return trace_fs_result(node, -EFAULT);
	err = put_raw(node->tr, USER_SOCKPTR((void __user *)from), count);
	return err == -EFAULT ? page_marker_in(node, 0, from, count) : outcome(node, err, count);
}

static int marker_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	trace_expand_buffer(node->tr, NULL);
	file->private_data = (void *)node;
	return stream_open(file_inode(file), file);
}

static const struct file_operations marker_fops = {
	.open = trace_fs_open,
	.read = trace_fs_no_read,
	.write = tracing_mark_write,
	.release = trace_fs_release,
};

static const struct file_operations raw_marker_fops = {
	.open = trace_fs_open,
	.read = trace_fs_no_read,
	.write = raw_marker_write,
	.release = trace_fs_release,
};

static const struct trace_file marker_files[] = {
	{
		.name = "trace_marker", .mode = 0220, .fops = &marker_fops, .open = marker_open,
		.help = "Each write becomes a line of the trace. Those of the top level also go to\n"
			"\t\teach instance that has the option copy_trace_marker.",
	}, {
		.name = "trace_marker_raw", .mode = 0220, .fops = &raw_marker_fops, .open = marker_open,
		.help = "Each write, an id of 4 bytes and any data, becomes a binary record.",
	},
	{}
};
TRACE_FILES(marker_files);
