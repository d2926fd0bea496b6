// SPDX-License-Identifier: GPL-2.0
/*
 * Registering and writing events through an open user_events_data file. Written data is copied
 * before it is validated, so the process cannot change it afterwards, and is validated before
 * it reaches any filter, trigger or ring buffer.
 */
#include <linux/nospec.h>
#include <linux/pagemap.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "dynevents/user/user.h"
#include "events/internal.h"

#define HEADER sizeof(struct trace_entry)

/* A record up to this size is copied to the stack. */
#define SMALL_RECORD 256

void user_event_writer_init(struct user_writer *writer)
{
	xa_init_flags(&writer->events, XA_FLAGS_ALLOC | XA_FLAGS_ACCOUNT);
	xa_init_flags(&writer->indices, XA_FLAGS_ACCOUNT);
	memset(writer->first, 0, sizeof(writer->first));
	mutex_init(&writer->mutex);
}

void user_event_writer_exit(struct user_writer *writer)
{
	struct user_event *event;
	unsigned long index;

	xa_for_each(&writer->events, index, event)
		user_event_put(event);
	xa_destroy(&writer->events);
	xa_destroy(&writer->indices);
}

static int check_user_reg(const struct user_reg *reg, struct refusal *why)
{
	const char __user *address = u64_to_user_ptr(reg->enable_addr);
	unsigned int size = reg->enable_size;

	if (reg->flags >= USER_EVENT_REG_MAX)
		return refuse(why, -EINVAL, "the flags '%#x' are not known", reg->flags);
	if (size != sizeof(u32) && size != sizeof(long))
		return refuse(why, -EINVAL, "enable_size is '%u', and not that of an int or a long",
			      size);
	if (!IS_ALIGNED(reg->enable_addr, size) || reg->enable_bit >= size * BITS_PER_BYTE)
		return refuse(why, -EINVAL, "there is no bit '%u' in %u aligned bytes at enable_addr",
			      reg->enable_bit, size);
	/* User space expects ENOMEM for this case, as from mprotect(). */
	if (fault_in_safe_writeable(address, size))
		return refuse(why, access_ok(address, size) ? -ENOMEM : -EFAULT,
			      "'enable_addr' is not in writable memory");
	return user_event_enabler_exists(reg->enable_addr, reg->enable_bit) ? -EADDRINUSE : 0;
}

static int add_enabler(struct user_event *event, const struct user_reg *reg)
{
	return user_event_enabler_add(event, reg->enable_addr, reg->enable_size, reg->enable_bit);
}

/*
 * A write index can never be withdrawn, so its slot stays empty until nothing can fail. On
 * success the writer takes over the caller's reference to @event.
 */
static int add_with_index(struct user_writer *writer, struct user_event *event,
			  struct user_reg *reg)
{
	int type = event->dynamic.call.event.type;
	u32 index;
	int err = xa_alloc(&writer->events, &index, NULL, xa_limit_31b, GFP_KERNEL);

	if (err)
		return err;
	err = xa_insert(&writer->indices, type, xa_mk_value(index), GFP_KERNEL) ?:
	      add_enabler(event, reg);
	if (err) {
		xa_erase(&writer->indices, type);
		xa_erase(&writer->events, index);
		return err;
	}
	xa_store(&writer->events, index, event, GFP_KERNEL);
	if (index < ARRAY_SIZE(writer->first))
		/* Pairs with the address dependency in find_event(): the event is complete. */
		smp_store_release(&writer->first[index], event);
	reg->write_index = index;
	return 0;
}

static int add_event(struct user_writer *writer, struct user_reg *reg, char *text, struct refusal *why)
{
	struct user_event *event = user_event_get(text, reg->flags, why);
	void *index;
	int err;

	if (IS_ERR(event))
		return PTR_ERR(event);
	index = xa_load(&writer->indices, event->dynamic.call.event.type);
	if (index)
		reg->write_index = xa_to_value(index);
	err = index ? add_enabler(event, reg) : add_with_index(writer, event, reg);
	if (err || index)
		user_event_put(event);
	return err;
}

int user_event_register(struct user_writer *writer, struct user_reg *reg, char *text,
			struct refusal *why)
{
	int err = mutex_lock_killable(&writer->mutex);

	if (err)
		return err;
	err = check_user_reg(reg, why) ?: add_event(writer, reg, text, why);
	mutex_unlock(&writer->mutex);

	if (err == -EADDRINUSE && !why->text[0])
		return refuse(why, err, "bit '%u' at enable_addr is registered already", reg->enable_bit);
	return err;
}

int user_event_unregister(const struct user_unreg *unreg, struct refusal *why)
{
	int err;

	if (unreg->__reserved || unreg->__reserved2)
		return refuse(why, -EINVAL, "the reserved fields of 'user_unreg' are not zero");
	err = user_event_enabler_remove(unreg->disable_addr, unreg->disable_bit);
	if (err)
		refuse(why, err, "bit '%u' at disable_addr %s", unreg->disable_bit,
		       err == -ENOENT ? "is not registered" : "is unregistered, but cannot be cleared");
	return err;
}

/* A __data_loc or __rel_loc must not point into the header, which is filled in later. */
static int validate_record(const struct user_event *event, const char *record, unsigned int size,
			   struct refusal *why)
{
	const struct user_format *format = &event->format;

	for (unsigned int i = 0; i < format->nr_validators; i++) {
		const struct user_validator *v = &format->validators[i];
		const struct trace_event_fields *field = &format->fields[v->field];
		unsigned int len, start;

		start = (const char *)dynamic_bytes(record, field->offset, v->relative, &len) - record;
		if (start + len > size || (len && start < HEADER))
			return refuse(why, -EFAULT, "'%.64s' of '%.64s' points outside the data",
				      field->name, event->dynamic.alias);
		if (v->is_string && len && record[start + len - 1])
			return refuse(why, -EFAULT, "'%.64s' of '%.64s' does not end with a NUL",
				      field->name, event->dynamic.alias);
	}
	return 0;
}

/* A NULL @copy stands for a record that is too large, which is counted as dropped. */
static void emit_record(const struct user_event *event, const void *copy, unsigned int size)
{
	struct trace_event_buffer buffer __uninitialized;
	void *record;

	buffer.ip = _THIS_IP_;
	buffer.more = 0;
	buffer.task = NULL;
	guard(preempt_notrace)();
	if (unlikely(!copy))
		return event_count_dropped_all(event->dynamic.call.listeners);
	record = trace_event_buffer_reserve(event->dynamic.call.listeners, &buffer, size);
	if (!record)
		return;
	memcpy(record + HEADER, copy + HEADER, size - HEADER);
	trace_event_buffer_commit(&buffer);
}

static int copy_and_emit(const struct user_event *event, void *copy, unsigned int size,
			 struct iov_iter *from, struct refusal *why)
{
	int err;

	if (!copy_from_iter_full(copy + HEADER, size - HEADER, from))
		return refuse(why, -EFAULT, "the data for '%.64s' cannot be read", event->dynamic.alias);
	err = validate_record(event, copy, size, why);
	if (!err)
		emit_record(event, copy, size);
	return err;
}

static noinline int write_large(const struct user_event *event, size_t size, struct iov_iter *from,
				struct refusal *why)
{
	void *copy __free(kvfree) = NULL;

	if (size > MAX_USER_RECORD) {
		emit_record(event, NULL, 0);
		return 0;
	}
	copy = kvmalloc(size, GFP_KERNEL);
	return copy ? copy_and_emit(event, copy, size, from, why) : -ENOMEM;
}

/* Finds the event of @index, if a record of @size bytes may be written to it. */
static __always_inline int find_event(struct user_writer *writer, int index, size_t size,
				      const struct user_event **found, struct refusal *why)
{
	const struct user_event *event = NULL;

	/* The address dependency pairs with the release in add_with_index(). */
	if (likely((unsigned int)index < ARRAY_SIZE(writer->first)))
		event = READ_ONCE(writer->first[array_index_nospec(index, ARRAY_SIZE(writer->first))]);
	else if (index > 0)
		event = xa_load(&writer->events, index);
	if (unlikely(!event))
		return refuse(why, index < 0 ? -EINVAL : -ENOENT,
			      "this open file has no write index '%d'", index);
	if (unlikely(size < event->format.size))
		return refuse(why, -EINVAL, "the data for '%.64s' is %zu bytes short",
			      event->dynamic.alias, event->format.size - size);
	*found = event;
	/* Pairs with the release in user_event_set_enabled(): call.listeners is set if @on is. */
	return smp_load_acquire(&event->on) ? 0 : -EBADF;
}

int user_event_write(struct user_writer *writer, struct iov_iter *from, struct refusal *why)
{
	u64 copy[SMALL_RECORD / sizeof(u64)] __uninitialized;
	const struct user_event *event = NULL;
	int index, err;
	size_t size;

	if (!copy_from_iter_full(&index, sizeof(index), from))
		return refuse(why, -EFAULT, "the data does not start with a 'write_index'");
	size = HEADER + iov_iter_count(from);
	err = find_event(writer, index, size, &event, why);
	if (err)
		return err;
	return size <= sizeof(copy) ? copy_and_emit(event, copy, size, from, why) :
				      write_large(event, size, from, why);
}

static noinline int write_by_iterator(struct user_writer *writer, const char __user *from, size_t count,
				      struct refusal *why)
{
	struct iov_iter iter;

	iov_iter_ubuf(&iter, ITER_SOURCE, (void __user *)from, count);
	return user_event_write(writer, &iter, why);
}

/* One copy takes both the index, which lands in the record's header, and the data. */
int user_event_write_buffer(struct user_writer *writer, const char __user *from, size_t count,
			    struct refusal *why)
{
	int copy[SMALL_RECORD / sizeof(int)] __aligned(8) __uninitialized;
	int *index = &copy[HEADER / sizeof(int) - 1], err;
	size_t size = HEADER + count - sizeof(*index);
	const struct user_event *event = NULL;

	if (unlikely(count < sizeof(*index) || size > sizeof(copy) || copy_from_user(index, from, count)))
		return write_by_iterator(writer, from, count, why);
	err = find_event(writer, *index, size, &event, why) ?: validate_record(event, (char *)copy, size, why);
	if (!err)
		emit_record(event, copy, size);
	return err;
}
