// SPDX-License-Identifier: GPL-2.0
/*
 * trace_marker and trace_marker_raw. The bytes are copied straight from user space into the
 * ring buffer. That copy must not fault, so if it would, the record is discarded and the bytes
 * are first copied to a kernel buffer. A marker that goes to several instances takes that path
 * too. The direct copy is not retried after that, since a process can unmap its pages as often as they
 * are faulted in.
 */
#include <linux/sockptr.h>
#include <linux/uaccess.h>

#include "core/record.h"
#include "events/events.h"
#include "fs/fs.h"
#include "lib/nofault.h"

/*
 * A longer text is truncated to this, or to the largest record, and write() returns a short
 * count.
 */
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
		return "the buffer is paused, or is full while the option 'overwrite' is off";
	return "the buffer is paused, by 'pause-on-trace' or while it is reconfigured";
}

static noinline __cold int log_refusal(const struct trace_node *node, int err)
{
	return trace_fs_refuse(node, err, "markers are not recorded: %s", why_no_markers(node->tr));
}

static __always_inline int refuse_marker(const struct trace_node *node, int err)
{
	return trace_log_due(&node->tr->errors, REFUSED_MARKER) ? log_refusal(node, err) : err;
}

static __always_inline ssize_t write_result(const struct trace_node *node, int err, size_t len)
{
	if (likely(!err))
		return len;
	return likely(err == NOT_RECORDING) ? refuse_marker(node, err) : trace_fs_result(node, err);
}

static __always_inline bool copy_nofault(void *to, sockptr_t from, size_t len)
{
	if (!sockptr_is_kernel(from))
		return copy_own_nofault(to, from.user, len);
	memcpy(to, from.kernel, len);
	return true;
}

/* The text ends in a newline and a NUL. */
static __always_inline size_t text_record_size(size_t len)
{
	return sizeof(struct print_record) + len + 2;
}

static __always_inline void end_text(struct print_record *record, size_t len)
{
	record->buf[len] = record->buf[len - 1] == '\n' ? '\0' : '\n';
	record->buf[len + 1] = '\0';
}

static __always_inline bool has_triggers(struct trace_array *tr)
{
	/* A marker that races with a change of the triggers may go either way. */
	return unlikely(data_race(tr->marker_triggers));
}

/* Records only the usual case. Returns -EFAULT for a fault, and -EAGAIN for any other. Preemption is off. */
static __always_inline int write_text_fast(struct trace_array *tr, unsigned long ip,
					   const char __user *from, size_t len)
{
	unsigned long padded = ALIGN(text_record_size(len), 4);
	struct rb_fast_reservation res __uninitialized;
	struct rb_cpu_buffer *cpu_buffer;
	struct print_record *record;
	u32 end;

	if (has_triggers(tr))
		return -EAGAIN;
	if (!(rb_fast_cpu_buffer(tr->rb->cpus, &cpu_buffer) &&
	      rb_reserve_fast(cpu_buffer, padded, RB_BY_LINE, &end, &res)) &&
	    !(rb_global_cpu_buffer(tr->rb, &cpu_buffer) &&
	      rb_reserve_fast(cpu_buffer, padded, RB_BY_GLOBAL, &end, &res)) &&
	    !(record_clocked_cpu_buffer(tr, padded, &cpu_buffer) &&
	      rb_reserve_fast(cpu_buffer, padded, RB_BY_CLOCK, &end, &res)))
		return -EAGAIN;
	record = res.data;
	record_set_header(&record->ent, RECORD_PRINT, record_preempt_count(), false);
	record->ip = ip;
	if (unlikely(!copy_own_nofault(record->buf, from, len))) {
		rb_discard_fast(cpu_buffer, end, record, ALIGN(text_record_size(len), 4));
		return -EFAULT;
	}
	end_text(record, len);
	rb_commit_fast(cpu_buffer, end);
	return 0;
}

static int write_text(struct trace_array *tr, unsigned long ip, sockptr_t from, size_t len)
{
	unsigned int size = text_record_size(len);
	struct print_record *record;
	struct rb_reservation res __uninitialized;

	guard(preempt_notrace)();
	record = record_reserve(tr, RECORD_PRINT, size, &res);
	if (!record)
		return NOT_RECORDING;
	record->ip = ip;
	if (!copy_nofault(record->buf, from, len)) {
		rb_discard(&res);
		return -EFAULT;
	}
	end_text(record, len);

	record_export(record, size, TRACE_EXPORT_MARKER);
	if (has_triggers(tr))
		event_commit_marker(tr, record, size, len, &res);
	else
		rb_commit(&res);
	return 0;
}

/* No sub-buffer is smaller than a page, so a short marker needs no size check. */
#define SHORT_MARKER_BYTES 2048

static size_t text_length(struct trace_array *tr, size_t count)
{
	if (likely(count <= SHORT_MARKER_BYTES))
		return count;
	return min3(count, rb_max_record(tr->rb) - text_record_size(0), MAX_MARKER_BYTES);
}

static int write_raw(struct trace_array *tr, sockptr_t from, size_t len)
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
	if (!copy_nofault((void *)record + sizeof(record->ent), from, len)) {
		rb_discard(&res);
		return -EFAULT;
	}
	rb_commit(&res);
	return 0;
}

/* Write a marker from a kernel buffer. Here and below, an @ip of 0 means a raw marker. */
static int write_copy(struct trace_array *tr, unsigned long ip, char *bytes, size_t len)
{
	return ip ? write_text(tr, ip, KERNEL_SOCKPTR(bytes), text_length(tr, len)) :
		    write_raw(tr, KERNEL_SOCKPTR(bytes), len);
}

static noinline ssize_t write_faulting(const struct trace_node *node, unsigned long ip,
				       const char __user *from, size_t len)
{
	char *bytes __free(kvfree) = vmemdup_user(from, len);

	return write_result(node, PTR_ERR_OR_ZERO(bytes) ?: write_copy(node->tr, ip, bytes, len), len);
}

/* Write a top-level marker to each instance that has the option copy_trace_marker. */
static noinline ssize_t write_to_instances(const struct trace_node *node, unsigned long ip,
					   const char __user *from, size_t len)
{
	char *bytes __free(kvfree) = vmemdup_user(from, len);
	int err = NOT_RECORDING;
	struct trace_array *tr;

	if (IS_ERR(bytes))
		return trace_fs_result(node, PTR_ERR(bytes));
	scoped_guard(rcu) {
		list_for_each_entry_rcu(tr, &trace_instances, link) {
			if (option_bit_on(tr, OPT_COPY_MARKER) && !write_copy(tr, ip, bytes, len))
				err = 0;
		}
	}
	return write_result(node, err, len);
}

static __always_inline ssize_t write_slow(const struct trace_node *node, unsigned long ip,
					  const char __user *from, size_t len)
{
	if (!option_bit_on(node->tr, OPT_MARKERS))
		return refuse_marker(node, -EINVAL);
	/* An instance gets here only if "markers" was enabled a moment ago. */
	if (node->tr->name)
		return refuse_marker(node, NOT_RECORDING);
	return len ? write_to_instances(node, ip, from, len) : 0;
}

static noinline ssize_t write_marker(const struct trace_node *node, const char __user *from, size_t count,
				     unsigned long ip)
{
	size_t len = text_length(node->tr, count);
	int err;

	/* This may race with a change of the options, as in tracing_mark_write(). */
	if (unlikely(!data_race(node->tr->fast_markers)))
		return write_slow(node, ip, from, len);
	if (unlikely(!len))
		return 0;
	if (unlikely(!access_ok(from, len)))
		return trace_fs_result(node, -EFAULT);
	err = write_text(node->tr, ip, USER_SOCKPTR((void __user *)from), len);
	if (unlikely(err == -EFAULT))
		return write_faulting(node, ip, from, len);
	return write_result(node, err, len);
}

/* Clients look for this name in the trace. */
static __flatten ssize_t tracing_mark_write(struct file *file, const char __user *from, size_t count,
					    loff_t *pos)
{
	const struct trace_node *node = file->private_data;
	unsigned long ip = (unsigned long)tracing_mark_write;

	/* A marker that races with a change of the options may go either way. */
	if (likely(count - 1 < SHORT_MARKER_BYTES && data_race(node->tr->fast_markers) && access_ok(from, count))) {
		int err;

		preempt_disable_notrace();
		err = write_text_fast(node->tr, ip, from, count);
		if (likely(!err)) {
			preempt_enable_notrace();
			return count;
		}
		preempt_enable_notrace();
		if (err == -EFAULT)
			return write_faulting(node, ip, from, count);
	}
	return write_marker(node, from, count, ip);
}

static ssize_t raw_marker_write(struct file *file, const char __user *from, size_t count,
				loff_t *pos)
{
	const struct trace_node *node = file->private_data;
	int err;

	if (!option_bit_on(node->tr, OPT_MARKERS))
		return refuse_marker(node, -EINVAL);
	if (count < sizeof(u32))
		return trace_fs_refuse(node, -EINVAL, "a raw marker starts with an 'id' of 4 bytes");
	if (count > rb_max_record(node->tr->rb) - sizeof(struct trace_entry))
		return trace_fs_refuse(node, -EINVAL, "it does not fit in 'buffer_subbuf_size_kb'");
	/* This may race with a change of the options, as in tracing_mark_write(). */
	if (!data_race(node->tr->fast_markers))
		return write_slow(node, 0, from, count);
	if (!access_ok(from, count))
		return trace_fs_result(node, -EFAULT);
	err = write_raw(node->tr, USER_SOCKPTR((void __user *)from), count);
	return err == -EFAULT ? write_faulting(node, 0, from, count) : write_result(node, err, count);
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
