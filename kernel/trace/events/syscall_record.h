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

/* What the format file does not declare; see syscalls.c. */
struct syscall_paths {
	u32 shown;		/* the record goes on, and has the text */
	u32 words[];		/* a __data_loc for each path */
};

static inline unsigned int syscall_args_end(const struct syscall_metadata *meta)
{
	return struct_size_t(struct syscall_trace_enter, args, meta->nb_args);
}

/*
 * perf takes whatever follows the arguments for strings in a layout of its own, so
 * its sample ends with them and 4 bytes of padding. Its filter still finds the paths.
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
