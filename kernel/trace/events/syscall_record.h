/* SPDX-License-Identifier: GPL-2.0 */
/* The record of a system call's entry. syscalls/copies.c describes what follows the arguments. */
#ifndef _TRACE_EVENTS_SYSCALL_RECORD_H
#define _TRACE_EVENTS_SYSCALL_RECORD_H

#include <trace/syscall.h>

/* BPF programs look this up by name. */
struct syscall_trace_enter {
	struct trace_entry ent;
	int nr;
	unsigned long args[];
};

static inline unsigned int syscall_args_end(const struct syscall_metadata *meta)
{
	return struct_size_t(struct syscall_trace_enter, args, meta->nb_args);
}

/* Where a record has the __data_loc of its copy number @index. */
static inline unsigned int syscall_copy_word(const struct syscall_metadata *meta, unsigned int index)
{
	return syscall_args_end(meta) + (index + !TRACE_SYSCALL_DECLARES_COPIES) * sizeof(u32);
}

/*
 * The size of a record as a perf sample. If the copies are not declared, the perf tool parses
 * whatever follows the arguments as strings in its own layout. The sample then ends with the
 * arguments and a word of zeroes. perf's filter still finds the copies in the full record.
 */
static inline unsigned int syscall_sample_size(const struct trace_event_call *call, void *record,
					       unsigned int size)
{
	const struct syscall_metadata *meta = call->data;

	if (TRACE_SYSCALL_DECLARES_COPIES || likely(!meta->copied) || call != meta->enter_event)
		return size;
	*(u32 *)(record + syscall_args_end(meta)) = 0;
	return syscall_copy_word(meta, 0);
}

#endif /* _TRACE_EVENTS_SYSCALL_RECORD_H */
