/* SPDX-License-Identifier: GPL-2.0 */
/* saved_cmdlines: the names of the tasks that wrote records, kept after the tasks exit. */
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

/* Only the first record after a task switch has to save the name. */
static __always_inline bool trace_comm_is_saved(void)
{
	return current->pid == raw_cpu_read(trace_comm_last_pid);
}

/* For a task that a record mentions, other than its writer. Call with preemption disabled. */
void trace_comm_save(const struct task_struct *task);

/*
 * Finds the task that had @pid at the time of @view. Works in any context. An unknown task is
 * called "<...>". The name is not escaped. Returns true if the name is also right for later
 * records with this PID.
 */
bool trace_comm_find(pid_t pid, struct viewpoint *view, struct task_name *name);

/* These need trace_mutex, which lockdep checks where they dereference the table. */
int trace_comm_alloc(struct refusal *why);
int trace_comm_update(struct trace_array *tr, struct refusal *why);
void trace_comm_trim(void);
int trace_comm_resize(unsigned int size);
unsigned int trace_comm_size(void);
bool trace_comm_get(unsigned int index, struct task_name *name);

void trace_comm_init(void);

#endif /* _TRACE_CORE_COMMS_H */
