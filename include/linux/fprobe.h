/* SPDX-License-Identifier: GPL-2.0 */
/* Handlers on entry to and return from functions. See Documentation/trace/fprobe.rst. */
#ifndef _LINUX_FPROBE_H
#define _LINUX_FPROBE_H

#include <linux/ftrace.h>
#include <linux/rethook.h>

struct fprobe;

/*
 * Handlers run with preemption off. @site is the function's call site, @caller
 * where it returns to, and @data the bytes that the two share for one call. An
 * entry handler that returns non-zero has no use for this call's return.
 */
typedef int (*fprobe_entry_cb)(struct fprobe *fp, unsigned long site, unsigned long caller,
			       struct pt_regs *regs, void *data);
typedef void (*fprobe_exit_cb)(struct fprobe *fp, unsigned long site, unsigned long caller,
			       struct pt_regs *regs, void *data);

/* Registered, but the handlers are not called. */
#define FPROBE_FL_DISABLED	BIT(0)
/* The handlers serve kprobes too, so neither kind may run inside the other. */
#define FPROBE_FL_KPROBE_SHARED	BIT(1)

/**
 * struct fprobe - a pair of handlers; zero what you do not set
 * @entry_handler: called on entry, or NULL
 * @exit_handler: called on return, or NULL
 * @entry_data_size: the size of their @data
 * @nr_maxactive: the most calls that may await their return, or 0 for no limit
 * @flags: FPROBE_FL_*
 * @nmissed: how many calls the handlers have not seen
 * @waiter: the tracer's
 * @ops: the tracer's
 */
struct fprobe {
	fprobe_entry_cb		entry_handler;
	fprobe_exit_cb		exit_handler;
	size_t			entry_data_size;
	int			nr_maxactive;
	unsigned int		flags;
	unsigned long		nmissed;
#ifdef CONFIG_FPROBE
	struct fprobe_ret	*waiter;
	struct ftrace_ops	ops;
#endif
};

#ifdef CONFIG_FPROBE

int register_fprobe(struct fprobe *fp, const char *filter, const char *except);
int register_fprobe_ips(struct fprobe *fp, unsigned long *ips, int count);
int register_fprobe_syms(struct fprobe *fp, const char **names, int count);
int unregister_fprobe(struct fprobe *fp);

static inline bool fprobe_is_registered(struct fprobe *fp)
{
	return fp && fp->ops.flags & FTRACE_OPS_FL_ENABLED;
}

#else

#define fprobe_absent(fp, ...)			((void)(fp), ##__VA_ARGS__, -EOPNOTSUPP)
#define register_fprobe(fp, filter, except)	fprobe_absent(fp, (void)(filter), (void)(except))
#define register_fprobe_ips(fp, ips, count)	fprobe_absent(fp, (void)(ips), (void)(count))
#define register_fprobe_syms(fp, names, count)	fprobe_absent(fp, (void)(names), (void)(count))

static inline int unregister_fprobe(struct fprobe *fp) { return -EOPNOTSUPP; }
static inline bool fprobe_is_registered(struct fprobe *fp) { return false; }

#endif /* CONFIG_FPROBE */

static inline bool fprobe_disabled(struct fprobe *fp)
{
	return fp && READ_ONCE(fp->flags) & FPROBE_FL_DISABLED;
}

static inline bool fprobe_shared_with_kprobes(struct fprobe *fp)
{
	return fp && fp->flags & FPROBE_FL_KPROBE_SHARED;
}

/* Mute and unmute the handlers. No text is patched, so any context will do. */
static inline void disable_fprobe(struct fprobe *fp)
{
	if (fp)
		WRITE_ONCE(fp->flags, fp->flags | FPROBE_FL_DISABLED);
}

static inline void enable_fprobe(struct fprobe *fp)
{
	if (fp)
		WRITE_ONCE(fp->flags, fp->flags & ~FPROBE_FL_DISABLED);
}

#endif /* _LINUX_FPROBE_H */
