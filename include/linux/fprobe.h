/* SPDX-License-Identifier: GPL-2.0 */
/* Handlers on entry to and return from functions. See Documentation/trace/fprobe.rst. */
#ifndef _LINUX_FPROBE_H
#define _LINUX_FPROBE_H

#include <linux/ftrace.h>
#include <linux/rethook.h>

struct fprobe;

/*
 * Handlers run with preemption disabled. @site is the function's call site, @caller is
 * its return address, and @data is per-call storage that the two handlers share. If the
 * entry handler returns non-zero, the exit handler is not called for that call.
 * FPROBE_REGS is struct ftrace_regs, or on Linux 6.12 struct pt_regs.
 */
typedef int (*fprobe_entry_cb)(struct fprobe *fp, unsigned long site, unsigned long caller,
			       FPROBE_REGS *regs, void *data);
typedef void (*fprobe_exit_cb)(struct fprobe *fp, unsigned long site, unsigned long caller,
			       FPROBE_REGS *regs, void *data);

/* Registered, but the handlers are not called. */
#define FPROBE_FL_DISABLED	BIT(0)
/* The handlers are shared with kprobes, so a kprobe and this fprobe must not nest. */
#define FPROBE_FL_KPROBE_SHARED	BIT(1)

/**
 * struct fprobe - an entry and an exit handler; zero the members that you do not set
 * @entry_handler: called on entry, or NULL
 * @exit_handler: called on return, or NULL
 * @entry_data_size: the size of the handlers' @data
 * @nr_maxactive: the maximum number of calls with a pending return, or 0 for no limit
 * @flags: FPROBE_FL_*
 * @nmissed: the number of times that a handler could not be called
 * @hooks: internal; set while it is registered
 */
struct fprobe {
	fprobe_entry_cb		entry_handler;
	fprobe_exit_cb		exit_handler;
	size_t			entry_data_size;
	int			nr_maxactive;
	unsigned int		flags;
	unsigned long		nmissed;
	struct fprobe_hooks	*hooks;
};

#ifdef CONFIG_FPROBE

int register_fprobe(struct fprobe *fp, const char *filter, const char *except);
int register_fprobe_ips(struct fprobe *fp, unsigned long *ips, int count);
int register_fprobe_syms(struct fprobe *fp, const char **names, int count);
int unregister_fprobe(struct fprobe *fp);
int unregister_fprobe_async(struct fprobe *fp);

static inline bool fprobe_is_registered(struct fprobe *fp)
{
	return fp && fp->hooks;
}

#else

#define fprobe_absent(fp, ...)			((void)(fp), ##__VA_ARGS__, -EOPNOTSUPP)
#define register_fprobe(fp, filter, except)	fprobe_absent(fp, (void)(filter), (void)(except))
#define register_fprobe_ips(fp, ips, count)	fprobe_absent(fp, (void)(ips), (void)(count))
#define register_fprobe_syms(fp, names, count)	fprobe_absent(fp, (void)(names), (void)(count))

static inline int unregister_fprobe(struct fprobe *fp) { return -EOPNOTSUPP; }
static inline int unregister_fprobe_async(struct fprobe *fp) { return -EOPNOTSUPP; }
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

/* Disable and enable the handlers. No text is patched, so these work in any context. */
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
