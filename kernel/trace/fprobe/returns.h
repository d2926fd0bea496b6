/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calling a function when a probed function returns. A struct fprobe_ret stands for one
 * such callback and its owner.
 *
 * Each hooked call holds a slot until it returns, which can take long if it sleeps. So
 * the slots come from one pool that all probes share, and the pool grows before it runs
 * out.
 */
#ifndef _TRACE_FPROBE_RETURNS_H
#define _TRACE_FPROBE_RETURNS_H

#include <linux/ftrace.h>

struct fprobe_ret;

/* A probe that needs more data than this for each call gets a pool of its own. */
#define FPROBE_SHARED_BYTES	64
#define FPROBE_MAX_BYTES	4096

/* Called with preemption disabled. @data is what fprobe_ret_get() returned at the entry. */
typedef void (*fprobe_ret_fn)(void *owner, void *data, unsigned long return_ip, struct pt_regs *regs);

/*
 * @bytes is the size of the data for each call. @limit is the maximum number of pending
 * returns, or 0 for no limit. @missed is where fprobe_ret_hook() counts, and may be NULL if
 * that is never called. Returns NULL if there is not enough memory.
 */
struct fprobe_ret *fprobe_ret_new(fprobe_ret_fn func, void *owner, size_t bytes,
				  unsigned int limit, unsigned long __percpu *missed);
/* The callback may still run for one RCU grace period. Later returns are not reported. */
void fprobe_ret_stop(struct fprobe_ret *ret);
/* Call a grace period after both fprobe_ret_stop() and the last fprobe_ret_get(). Accepts NULL. */
void fprobe_ret_free(struct fprobe_ret *ret);

/*
 * Call these at a function's entry, in any context, with preemption disabled.
 * fprobe_ret_get() returns the data area for this call, or NULL if no slot is free. Then
 * either hook the return with fprobe_ret_arm() or release the slot with fprobe_ret_put().
 * @at_site says that @regs come from the ftrace trampoline, not from a breakpoint.
 */
void *fprobe_ret_get(struct fprobe_ret *ret);
void fprobe_ret_arm(void *data, struct pt_regs *regs, bool at_site);
void fprobe_ret_put(void *data);

/* Gets a slot, stores @word as its data and hooks the return, or else counts the call as missed. */
void fprobe_ret_hook(struct fprobe_ret *ret, unsigned long word, struct pt_regs *regs, bool at_site);

#ifdef CONFIG_FUNCTION_TRACER
/* For a callback with FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED: its registers, or a copy in @storage. */
static __always_inline struct pt_regs *fprobe_regs_get(struct ftrace_regs *fregs,
						       struct pt_regs *storage)
{
	return IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS) ? ftrace_get_regs(fregs) :
							     ftrace_partial_regs(fregs, storage);
}

/* For any callback: fills in as much of @regs as it takes to hook the return. */
static __always_inline void fprobe_regs_for_hook(struct ftrace_regs *fregs, struct pt_regs *regs)
{
#ifdef CONFIG_X86
	regs->sp = ftrace_regs_get_stack_pointer(fregs);
#else
	ftrace_partial_regs(fregs, regs);
#endif
}

/* Makes a return address that fprobe_ret_arm() has replaced in such a copy take effect. */
static __always_inline void fprobe_regs_put(struct ftrace_regs *fregs, struct pt_regs *regs)
{
#ifndef CONFIG_DYNAMIC_FTRACE_WITH_REGS
	*ftrace_regs_return_slot(fregs) = procedure_link_pointer(regs);
#endif
}
#endif

#endif /* _TRACE_FPROBE_RETURNS_H */
