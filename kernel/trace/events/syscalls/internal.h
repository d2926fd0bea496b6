/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the system call events share. */
#ifndef _TRACE_EVENTS_SYSCALLS_INTERNAL_H
#define _TRACE_EVENTS_SYSCALLS_INTERNAL_H

#include "events/internal.h"
#include "events/syscall_record.h"

#define MAX_ARGS 6

/* BPF programs look this up by name. */
struct syscall_trace_exit {
	struct trace_entry ent;
	int nr;
	long ret;
};

static __always_inline void syscall_fill_nr(struct syscall_trace_enter *record, long nr)
{
	/* Zero the padding after the number: unprivileged perf users can read it. */
	*(u64 *)((void *)record + sizeof(record->ent)) = 0;
	record->nr = nr;
}

static __always_inline void *syscall_reserve(struct trace_event_buffer *buf,
					     struct event_listeners *listeners, unsigned int size,
					     bool small, long nr, unsigned long ip, bool to_perf)
{
	void *record;

	buf->ip = ip;
	if (TRACE_SYSCALL_PROBES_FAULT)
		buf->to_perf = to_perf;
	record = small ? trace_event_reserve_small(listeners, buf, size) :
			 trace_event_buffer_reserve(listeners, buf, size);
	if (record)
		syscall_fill_nr(record, nr);
	return record;
}

/* Counts the reasons for a host whose probes cannot fault to call syscall_trace_touch(). */
static inline void syscall_want_touch(bool on)
{
	if (TRACE_SYSCALL_PROBES_FAULT)
		return;
	if (on)
		static_branch_inc(&syscall_copies_traced);
	else
		static_branch_dec(&syscall_copies_traced);
}

/* settings.c */

/* The most that syscall_user_buf_size can be. */
#define MAX_USER_BUF 165

extern struct trace_option event_syscall_details[];
extern unsigned int event_syscall_detailed;	/* the instances that have that option on */
extern unsigned int event_syscall_cutting;	/* those whose size is below the default */

void event_syscall_settings_init(void);
unsigned int event_syscall_buf_size(const struct trace_array *tr);

/* Whether an entry's record has more than the arguments. */
static __always_inline bool syscall_has_copies(const struct syscall_metadata *meta)
{
	return unlikely(meta->copied) &&
	       (TRACE_SYSCALL_DECLARES_COPIES || meta->strings || READ_ONCE(event_syscall_detailed));
}

/* copies.c */
void event_syscall_find_copies(struct syscall_metadata *meta);
/* The first pages in what the second is about to copy, with preemption disabled. */
void event_syscall_touch(const struct syscall_metadata *meta, struct pt_regs *regs);
void event_syscall_record_copies(struct event_listeners *listeners, struct pt_regs *regs, long nr,
				 unsigned long ip, bool to_perf);
/* Does both for a call that has strings, and so may sleep. */
void event_syscall_record_strings(struct event_listeners *listeners, struct pt_regs *regs, long nr,
				  unsigned long ip, bool to_perf);

/* text.c */
void event_syscall_show_print_fmt(struct seq_file *m, const struct trace_event_call *call);

#endif /* _TRACE_EVENTS_SYSCALLS_INTERNAL_H */
