/* SPDX-License-Identifier: GPL-2.0 */
/* Probes in programs and libraries. All of this needs trace_mutex, unless it says otherwise. */
#ifndef _TRACE_DYNEVENTS_PROBES_UPROBE_H
#define _TRACE_DYNEVENTS_PROBES_UPROBE_H

#include <linux/path.h>

#include "dynevents/probes/probes.h"

struct user_place {
	char *file;		/* as it was written */
	unsigned long offset;
	unsigned long counter;	/* the offset of a USDT semaphore, or 0 */
};

/* What came of looking up a name. */
struct found_file {
	int err;
	struct path path;
	const struct inode *inode;	/* that has the data; NULL unless it is a regular file */
};

struct user_probe {
	struct probe probe;
	struct user_place at;
	struct found_file file;

	struct mutex lock;	/* for the rest; never taken under trace_mutex */
	struct user_trap *trap;	/* while the host has the probe */
};

static inline struct user_probe *user_probe_of(const struct probe *probe)
{
	return container_of(probe, struct user_probe, probe);
}

/* uprobe.c */

extern struct probe_kind uprobe_kind;

bool uprobe_is_defined_by(const char *line);	/* needs no lock */
/*
 * Without trace_mutex: if the line that starts with the word @head would join an
 * event that is on, see whether the host takes a probe at @place. Cuts up both.
 */
int uprobe_try_line(char *head, char *place, const struct found_file *file, struct user_place *at,
		    struct refusal *why);
/* The caller holds @file until it has dropped trace_mutex. */
int uprobe_set_place(struct probe *probe, const struct user_place *at,
		     const struct found_file *file, struct refusal *why);

/* uprobe_files.c. Only those that take const files may be called under trace_mutex. */

/* @file is for uprobe_file_put() even if this fails. */
int uprobe_file_find(struct found_file *file, const char *name);
void uprobe_file_put(struct found_file *file);

/*
 * Look up the file of @line, if that defines a uprobe, and try the line. It is cut up, and
 * *@files starts as NULL. False if the line is going to be refused, and so all that follow.
 */
bool uprobe_files_add(void **prepared, char *line);
const struct found_file *uprobe_files_get(const struct found_files *files, const char *name);
/* Refuses the place, if it was tried and failed. */
int uprobe_files_check(const struct found_files *files, const struct user_place *at,
		       struct refusal *why);
void uprobe_files_free(void *prepared);

/* uprobe_traps.c. All is done in errands, and errands_finish() tells of a failure. */

/* How the processes for which uprobe_wanted() is true have changed. */
enum trap_change { TRAP_SAME, TRAP_MORE, TRAP_FEWER };

int uprobe_arm(struct probe *probe);
void uprobe_disarm(struct probe *probe);
void uprobes_change(struct trace_event_call *call, enum trap_change change);
void uprobes_confirm(struct trace_event_call *call);
void uprobes_uproot(struct list_head *probes);

/* At once, and without trace_mutex: set and remove a probe in the processes that @sibling is in. */
int uprobe_try(struct probe *sibling, const struct user_place *at, const struct found_file *file,
	       struct refusal *why);

/* uprobe_perf.c */

int uprobe_perf_changed(struct perf_event *event, bool added);
void uprobe_listeners_changed(struct trace_event_call *call);

/* Who is interested in the process of @mm. It needs RCU, and no lock. */
enum { WANTED_BY_FILES = BIT(0), WANTED_BY_PERF = BIT(1) };
unsigned int uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm);

#endif /* _TRACE_DYNEVENTS_PROBES_UPROBE_H */
