/* SPDX-License-Identifier: GPL-2.0 */
/* Internal interfaces of uprobe events. Functions need trace_mutex, unless they say otherwise. */
#ifndef _TRACE_DYNEVENTS_PROBES_UPROBE_H
#define _TRACE_DYNEVENTS_PROBES_UPROBE_H

#include <linux/path.h>

#include "dynevents/probes/probes.h"

struct uprobe_place {
	char *file;		/* as it was written */
	unsigned long offset;
	unsigned long counter;	/* the offset of a USDT semaphore, or 0 */
};

/* The result of looking up a path. */
struct probe_path {
	int err;
	struct path path;
	const struct inode *inode;	/* the real inode; NULL unless it is a regular file */
};

struct trace_uprobe {
	struct probe probe;
	struct uprobe_place at;
	struct probe_path file;

	struct mutex lock;	/* protects @trap; never taken under trace_mutex */
	struct uprobe_trap *trap;	/* set while registered with the host */
};

static inline struct trace_uprobe *to_uprobe(const struct probe *probe)
{
	return container_of(probe, struct trace_uprobe, probe);
}

/* uprobe.c */

extern struct probe_kind probe_uprobe_kind;

/*
 * Call without trace_mutex. If the definition whose first word is @head would be appended to an
 * enabled event, test whether the host accepts a probe at @place. Modifies both strings.
 */
int probe_uprobe_try_def(char *head, char *place, const struct probe_path *file,
			 struct uprobe_place *at, struct refusal *why);
/* The caller keeps its reference to @file until it has dropped trace_mutex. */
int probe_uprobe_set_place(struct probe *probe, const struct uprobe_place *at,
			   const struct probe_path *file, struct refusal *why);

/* uprobe_paths.c. Only the functions with a const @files may be called under trace_mutex. */

/* Release @file with probe_path_put() even on failure. */
int probe_path_lookup(struct probe_path *file, const char *name);
void probe_path_put(struct probe_path *file);

/*
 * If @text defines a uprobe, look up its file and test the probe. Modifies @text. *@prepared is
 * initially NULL. Returns false if the definition will be refused, which makes it pointless to
 * prepare those that follow.
 */
bool probe_paths_add(void **prepared, char *text);
const struct probe_path *probe_paths_find(const struct probe_paths *files, const char *name);
/* Refuses the place if probe_paths_add() tested it and that failed. */
int probe_paths_check(const struct probe_paths *files, const struct uprobe_place *at,
		      struct refusal *why);
void probe_paths_free(void *prepared);

/* uprobe_traps.c. These only queue deferred steps; trace_defer_finish() reports any failure. */

/* How the set of processes for which probe_uprobe_wanted() is nonzero has changed. */
enum trap_change { TRAP_SAME, TRAP_MORE, TRAP_FEWER };

int probe_uprobe_arm(struct probe *probe);
void probe_uprobe_disarm(struct probe *probe);
void probe_uprobe_update(struct trace_event_call *call, enum trap_change change);
void probe_uprobe_confirm(struct trace_event_call *call);
void probe_uprobe_unregister(struct list_head *probes);

/*
 * Set and remove a test probe in the processes that @sibling traces. Not deferred, so the
 * caller must not hold trace_mutex.
 */
int probe_uprobe_try(struct probe *sibling, const struct uprobe_place *at,
		     const struct probe_path *file, struct refusal *why);

/* uprobe_perf.c */

int probe_uprobe_perf_changed(struct perf_event *event, bool added);
void probe_uprobe_refilter(struct trace_event_call *call);

/* Which listeners want hits in @mm. Needs rcu_read_lock() instead of trace_mutex. */
enum { WANTED_BY_FILES = BIT(0), WANTED_BY_PERF = BIT(1) };
unsigned int probe_uprobe_wanted(const struct trace_event_call *call, const struct mm_struct *mm);

#endif /* _TRACE_DYNEVENTS_PROBES_UPROBE_H */
