/* SPDX-License-Identifier: GPL-2.0 */
/* Probes in programs and libraries. All of this needs trace_mutex, unless it says otherwise. */
#ifndef _TRACE_DYNEVENTS_PROBES_UPROBE_H
#define _TRACE_DYNEVENTS_PROBES_UPROBE_H

#include <linux/path.h>

#include "dynevents/probes/probes.h"

struct uprobe_place {
	char *file;		/* as it was written */
	unsigned long offset;
	unsigned long counter;	/* the offset of a USDT semaphore, or 0 */
};

/* What came of looking up a name. */
struct probe_path {
	int err;
	struct path path;
	const struct inode *inode;	/* that has the data; NULL unless it is a regular file */
};

struct trace_uprobe {
	struct probe probe;
	struct uprobe_place at;
	struct probe_path file;

	struct mutex lock;	/* for the rest; never taken under trace_mutex */
	struct uprobe_trap *trap;	/* while the host has the probe */
};

static inline struct trace_uprobe *to_uprobe(const struct probe *probe)
{
	return container_of(probe, struct trace_uprobe, probe);
}

/* uprobe.c */

extern struct probe_kind probe_uprobe_kind;

bool probe_is_uprobe_def(const char *line);	/* needs no lock */
/*
 * Without trace_mutex: if the line that starts with the word @head would join an
 * event that is on, see whether the host takes a probe at @place. Cuts up both.
 */
int probe_uprobe_try_def(char *head, char *place, const struct probe_path *file, struct uprobe_place *at,
			 struct refusal *why);
/* The caller holds @file until it has dropped trace_mutex. */
int probe_uprobe_set_place(struct probe *probe, const struct uprobe_place *at,
			   const struct probe_path *file, struct refusal *why);

/* uprobe_files.c. Only those that take const files may be called under trace_mutex. */

/* @file is for probe_path_put() even if this fails. */
int probe_path_lookup(struct probe_path *file, const char *name);
void probe_path_put(struct probe_path *file);

/*
 * Look up the file of @line, if that defines a uprobe, and try the line. It is cut up, and
 * *@files starts as NULL. False if the line is going to be refused, and so all that follow.
 */
bool probe_paths_add(void **prepared, char *line);
const struct probe_path *probe_paths_find(const struct probe_paths *files, const char *name);
/* Refuses the place, if it was tried and failed. */
int probe_paths_check(const struct probe_paths *files, const struct uprobe_place *at,
		      struct refusal *why);
void probe_paths_free(void *prepared);

/* uprobe_traps.c. All is done in errands, and trace_defer_finish() tells of a failure. */

/* How the processes for which probe_uprobe_wanted() is true have changed. */
enum trap_change { TRAP_SAME, TRAP_MORE, TRAP_FEWER };

int probe_uprobe_arm(struct probe *probe);
void probe_uprobe_disarm(struct probe *probe);
void probe_uprobe_update(struct trace_event_call *call, enum trap_change change);
void probe_uprobe_confirm(struct trace_event_call *call);
void probe_uprobe_unregister(struct list_head *probes);

/* At once, and without trace_mutex: set and remove a probe in the processes that @sibling is in. */
int probe_uprobe_try(struct probe *sibling, const struct uprobe_place *at, const struct probe_path *file,
		     struct refusal *why);

/* uprobe_perf.c */

int probe_uprobe_perf_changed(struct perf_event *event, bool added);
void probe_uprobe_refilter(struct trace_event_call *call);

/* Who is interested in the process of @mm. It needs RCU, and no lock. */
enum { WANTED_BY_FILES = BIT(0), WANTED_BY_PERF = BIT(1) };
unsigned int probe_uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm);

#endif /* _TRACE_DYNEVENTS_PROBES_UPROBE_H */
