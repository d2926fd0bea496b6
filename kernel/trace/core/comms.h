/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the tasks that wrote records, kept beyond their exit. */
#ifndef _TRACE_CORE_COMMS_H
#define _TRACE_CORE_COMMS_H

#include <linux/percpu.h>
#include <linux/sched.h>

struct refusal;
struct trace_array;
struct viewpoint;

#define DEFAULT_SAVED_COMMS	8192
#define MAX_SAVED_COMMS		32768

struct task_name {
	pid_t pid;
	pid_t tgid;		/* 0 if unknown */
	char comm[TASK_COMM_LEN];
};

DECLARE_PER_CPU(pid_t, trace_comm_last_pid);
void trace_comm_save_current(void);

/* A name costs something only in the first record after a task switch. */
static __always_inline bool trace_comm_is_saved(void)
{
	return current->pid == raw_cpu_read(trace_comm_last_pid);
}

/* For a task that a record only mentions. The caller has disabled preemption. */
void trace_comm_save(const struct task_struct *task);

/*
 * Who had @pid at the time of @view, from any context. An unknown task is called
 * "<...>". The name is not escaped. Returns whether it holds for later records too.
 */
bool trace_comm_find(pid_t pid, struct viewpoint *view, struct task_name *name);

/* These need trace_mutex. */
int trace_comm_alloc(struct refusal *why);
int trace_comm_update(struct trace_array *tr, struct refusal *why);
void trace_comm_trim(void);
int trace_comm_resize(unsigned int size);
unsigned int trace_comm_size(void);
bool trace_comm_get(unsigned int index, struct task_name *name);

void trace_comm_init(void);

#endif /* _TRACE_CORE_COMMS_H */
