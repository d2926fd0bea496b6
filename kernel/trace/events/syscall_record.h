/* SPDX-License-Identifier: GPL-2.0 */
/* The record of a system call's entry. */
#ifndef _TRACE_EVENTS_SYSCALL_RECORD_H
#define _TRACE_EVENTS_SYSCALL_RECORD_H

#include <trace/syscall.h>

/* BPF programs look this up by name. */
struct syscall_trace_enter {
	struct trace_entry ent;
	int nr;
	unsigned long args[];	/* then, if any is a path, a struct syscall_paths */
};

/* The part of the record that the format file does not declare; see syscalls/syscalls.c. */
struct syscall_paths {
	u32 shown;		/* non-zero if the text of the paths follows */
	u32 words[];		/* a __data_loc for each path */
};

static inline unsigned int syscall_args_end(const struct syscall_metadata *meta)
{
	return struct_size_t(struct syscall_trace_enter, args, meta->nb_args);
}

/*
 * The size of a record as a perf sample. The perf tool parses whatever follows the arguments
 * as strings in its own layout, so the sample ends with the arguments and 4 bytes of padding.
 * perf's filter still finds the paths in the full record.
 */
static inline unsigned int syscall_sample_size(const struct trace_event_call *call, void *record,
					       unsigned int size)
{
	const struct syscall_metadata *meta = call->data;
	struct syscall_paths *paths;

	if (likely(!meta->paths) || call != meta->enter_event)
		return size;
	paths = record + syscall_args_end(meta);
	paths->shown = false;
	return (void *)paths->words - record;
}

#endif /* _TRACE_EVENTS_SYSCALL_RECORD_H */
