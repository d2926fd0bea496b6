/* SPDX-License-Identifier: GPL-2.0 */
/* Probes in programs and libraries. All of this needs trace_mutex, unless it says otherwise. */
#ifndef _TRACE_PROBES_UPROBE_H
#define _TRACE_PROBES_UPROBE_H

#include <linux/path.h>

#include "probes/probes.h"

struct user_place {
	char *file;		/* as it was written */
	unsigned long offset;
	unsigned long counter;	/* the offset of a USDT semaphore, or 0 */
};

struct user_probe {
	struct probe probe;
	struct user_place at;
	struct path path;
	struct user_trap *trap;	/* while armed */
};

static inline struct user_probe *user_probe_of(const struct probe *probe)
{
	return container_of(probe, struct user_probe, probe);
}

/* uprobe.c */

extern struct probe_kind uprobe_kind;

int uprobe_set_place(struct probe *probe, const struct user_place *at, struct refusal *why);
/* Set the breakpoints that uprobe_wanted() now asks for, or else take away those it does not. */
int uprobes_apply(struct trace_event_call *call, bool add);

/* uprobe_perf.c */

int uprobe_perf_changed(struct perf_event *event, bool added);
void uprobe_files_changed(struct trace_event_call *call);

/* Who is interested in the process of @mm. It needs no lock. */
enum { WANTED_BY_FILES = BIT(0), WANTED_BY_PERF = BIT(1) };
unsigned int uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm);

#endif /* _TRACE_PROBES_UPROBE_H */
