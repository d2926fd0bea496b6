/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Getting control when a function returns. Each call that is awaited takes a
 * slot until then, which may be long if it sleeps. So slots come from one pool
 * for all who wait, and the pool grows before it runs dry.
 */
#ifndef _TRACE_FPROBE_RETURNS_H
#define _TRACE_FPROBE_RETURNS_H

#include <linux/types.h>

struct pt_regs;
struct fprobe_ret;

/* A waiter that keeps more than this for each call gets a pool of its own. */
#define FPROBE_SHARED_BYTES	64
#define FPROBE_MAX_BYTES	4096

/* With preemption off. @data is as the entry left it. */
typedef void (*fprobe_ret_fn)(void *owner, void *data, unsigned long return_ip, struct pt_regs *regs);

/* @limit is the most calls to await at once, or 0 for no limit. Returns NULL without memory. */
struct fprobe_ret *fprobe_ret_new(fprobe_ret_fn returned, void *owner, size_t bytes,
				  unsigned int limit);
/* Its function may yet run for an RCU grace period. Calls that return later go unnoticed. */
void fprobe_ret_stop(struct fprobe_ret *waiter);
/* A grace period after stopping, and after the last fprobe_ret_get(). Takes NULL. */
void fprobe_ret_free(struct fprobe_ret *waiter);

/*
 * At a function's entry, in any context, with preemption off. fprobe_ret_get()
 * gives the bytes for this call, or NULL if there is no slot; one of the other
 * two must follow. @at_site says that @regs come from the function tracer's
 * trampoline, and not from a breakpoint.
 */
void *fprobe_ret_get(struct fprobe_ret *waiter);
void fprobe_ret_arm(void *data, struct pt_regs *regs, bool at_site);
void fprobe_ret_put(void *data);

#endif /* _TRACE_FPROBE_RETURNS_H */
