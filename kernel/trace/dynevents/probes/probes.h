/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probe events. A probe is one line of dynamic_events,
 *
 *	LETTER[MAXACTIVE][:[GROUP/][EVENT]] PLACE [[NAME=]FETCH[:TYPE]]...
 *
 * and its kind knows only PLACE: how to read it, how to get control there, and
 * what there is to fetch. Names, arguments, formats, text, listing, removal and
 * counting are the same for all kinds.
 *
 *	parse -> plant -> (arm -> hits -> disarm)... -> uproot -> free
 *
 * Functions here need trace_mutex, unless they say otherwise.
 */
#ifndef _TRACE_DYNEVENTS_PROBES_PROBES_H
#define _TRACE_DYNEVENTS_PROBES_PROBES_H

#include <linux/percpu.h>

#include "dynevents/dynevent.h"

#define MAX_MAXACTIVE 4096

/* What a place offers, beyond memory, immediates and $comm. */
enum {
	FETCH_FL_REGS		= BIT(0),		/* %reg */
	FETCH_FL_STACK		= BIT(1),	/* $stack and $stackN */
	FETCH_FL_PARAMS		= BIT(2),		/* $argN: a function's entry, or its return */
	FETCH_FL_USER		= BIT(3),	/* all memory is the task's; @+OFFSET, no @SYMBOL */
	FETCH_FL_UNLOADED	= BIT(4),	/* its module is not loaded, so @SYMBOL may not be */
};

/**
 * struct fetch_scope - what the arguments of a probe may refer to
 * @offers: OFFERS_*. Any return probe has $retval too.
 * @function: whose prototype in BTF names the parameters, or NULL
 * @hidden: leading parameters that $arg1 and $arg* skip, as a tracepoint's data
 * @event: whose fields $NAME reads from hit->record, or NULL
 */
struct fetch_scope {
	unsigned int offers;
	const char *function;
	unsigned int hidden;
	const struct trace_event_call *event;
};

/**
 * struct probe_request - a line on its way to being a probe
 * @place: its second word. The kind may cut it up, and point a refusal into it.
 * @name: the event's if the line gives none. Characters that will not do become '_'.
 * @scope: for the kind to fill in
 * @wants_retval: some argument mentions $retval
 * @files: those that the write's uprobes name
 * @condition: for a kind with @conditional, what followed "if", or NULL
 */
struct probe_request {
	char *place;
	char name[MAX_EVENT_NAME];
	struct fetch_scope scope;
	bool wants_retval;
	const struct probe_paths *files;
	char *condition;
};

struct probe_counts {
	unsigned long hits, missed;
};

/**
 * struct probe - the first member of what its kind keeps
 * @line: in dynamic_events
 * @kind: of its place
 * @event: what it records; known from plant() on
 * @letter: begins the line. The kind may change it.
 * @returns: it records a return. True at first if @letter is 'r'.
 * @maxactive: how many calls it can await at once; 0 to draw on the common pool
 * @place: as it is listed, and compared. The kind makes it, with kasprintf().
 * @armed: between arm() and disarm()
 */
struct probe {
	struct dynevent_def line;
	const struct probe_kind *kind;
	struct probe_event *event;
	char letter;
	bool returns;
	bool armed;
	unsigned int maxactive;
	char *place;

	/* private: */
	refcount_t refs;
	char *condition;
	struct fetch_program *program;
	struct probe_counts __percpu *counts;
	struct fprobe_ret *waiter;
	unsigned long missed_before;	/* it was last armed */
};

/**
 * struct probe_hit - what a kind knows at a hit; the rest is zero
 * @ip: the probed instruction; at a return, its function
 * @return_ip: where that returns to
 * @frame: the return address with which a stack trace is to begin
 * @regs: for the arguments, and for perf
 * @kept: at a return, the parameters that were kept from the entry
 * @record: of &fetch_scope.event
 * @file_base: the address that the probed file's offset 0 would have
 * @unsampled: a BPF program has said that perf is not to see it
 */
struct probe_hit {
	unsigned long ip, return_ip, frame;
	struct pt_regs *regs;
	const unsigned long *kept;
	const void *record;
	unsigned long file_base;
	bool unsampled;
};

/**
 * struct probe_kind - one sort of place
 * @dynamic: PROBE_DYNEVENT_KIND(), for dynevent_kind_register()
 * @group: of events that name none
 * @size: of the kind's structure, which comes zeroed
 * @call_flags: TRACE_EVENT_FL_*
 * @user: addresses are a task's, and are printed as numbers
 * @placeless: records have no address, and print their place instead
 * @conditional: the line may end with "if FILTER"
 * @parse: read the place. Sets probe->place, and perhaps @returns and @letter.
 * @plant: optional: all else about the line is good. Get ready, but do not fire.
 * @arm: start calling probe_fire()
 * @disarm: stop, without waiting. Hits may straggle until @uproot is done.
 * @uproot: optional: these planted and disarmed probes are going; see
 *	    for_each_probe_in(). One RCU grace period follows. If that is not
 *	    enough for the hits to be over, wait once for all, or keep the probes
 *	    with probe_get() if a program could draw it out.
 * @free: optional: release what @parse took, even if it failed halfway
 * @is_at: optional: whether @word in a removal is another spelling of the place
 * @missed: optional: hits that the host could not hand over
 * @returned: for kinds that use probe_hook_return(): calls probe_fire() with
 *	      @hit, which is complete. Preemption is off.
 */
struct probe_kind {
	struct dynevent_kind dynamic;
	const char *group;
	size_t size;
	int call_flags;
	bool user, placeless, conditional;

	int (*parse)(struct probe *probe, struct probe_request *request, struct refusal *why);
	int (*plant)(struct probe *probe, struct refusal *why);
	int (*arm)(struct probe *probe);
	void (*disarm)(struct probe *probe);
	void (*uproot)(struct list_head *probes);
	void (*free)(struct probe *probe);
	bool (*is_at)(const struct probe *probe, const char *word);
	unsigned long (*missed)(const struct probe *probe);
	void (*returned)(struct probe *probe, struct probe_hit *hit);
};

/* @creator returns -ECANCELED for another kind's line, and gives the rest to probe_create(). */
#define PROBE_DYNEVENT_KIND(prefix, creator, more...) {				\
	.name = prefix, .create = creator,					\
	.events.attach = probe_event_attach,					\
	.events.missed = probe_event_missed,					\
	.events.show_print_fmt = probe_event_show_print_fmt,			\
	.show = probe_show, .matches = probe_matches, .stop = probe_stop_list,	\
	.free_line = probe_free_def, .free = probe_event_free, more		\
}

int probe_event_attach(struct trace_event_call *call, bool on);
unsigned long probe_event_missed(const struct trace_event_call *call);
void probe_event_show_print_fmt(struct seq_file *m, const struct trace_event_call *call);
void probe_show(struct seq_file *m, const struct dynevent_def *line);
bool probe_matches(const struct dynevent_def *line, int count, char *const *words);
void probe_stop_list(struct list_head *lines);
void probe_free_def(struct dynevent_def *line);
void probe_event_free(struct dynevent *event);

static inline struct probe *probe_of(const struct dynevent_def *line)
{
	return container_of(line, struct probe, line);
}

static inline struct trace_event_call *probe_call(const struct probe *probe)
{
	return &probe->line.event->call;
}

/* The oldest of its event. */
static inline struct probe *probe_of_call(const struct trace_event_call *call)
{
	return list_first_entry(&dynevent_of(call)->lines, struct probe, line.sibling);
}

#define for_each_probe_in(probe, probes) list_for_each_entry(probe, probes, line.change.link)
#define for_each_probe_of(probe, call) \
	list_for_each_entry(probe, &dynevent_of(call)->lines, line.sibling)
#define for_each_probe(probe, kind) \
	for (probe = probe_next(kind, NULL); probe; probe = probe_next(kind, probe))

/* define.c */

/* The listed probes of @kind, oldest first. NULL comes before the first and after the last. */
struct probe *probe_next(const struct probe_kind *kind, const struct probe *probe);

int probe_create(const struct probe_kind *kind, struct trace_txn *txn, char *text,
		 struct refusal *why);

/* Whether the place in the line @text has a '/': that tells a uprobe from a kprobe. */
bool probe_has_path(const char *text);

/* Put '_' for what will not do in an event's name. Needs no lock. */
void probe_sanitize_name(char *name);

/* Cut "%return" off @place, and note it in @probe. Any other '%' is refused. */
int probe_parse_return(struct probe *probe, char *place, struct refusal *why);

/*
 * A probe of perf's own: it has no arguments and no files, and is not listed.
 * The kind fills in a probe_new() as parse() would. probe_create_local() plants
 * it, or else frees it. probe_destroy_local() waits for the last hit.
 */
struct probe *probe_new(const struct probe_kind *kind);
int probe_create_local(struct probe *probe, const char *name);
void probe_destroy_local(struct trace_event_call *call);

/* Keeps the probe's memory, but not its event. Putting needs no lock. */
static inline struct probe *probe_get(struct probe *probe)
{
	refcount_inc(&probe->refs);
	return probe;
}

void probe_put(struct probe *probe);

/* A module has come: look up the @SYMBOLs anew. The probe is not firing. */
int probe_find_symbols(struct probe *probe, struct refusal *why);

/* fire.c: no lock */

/* From any context. Preemption is off, and one level of that is the tracer's. */
void probe_fire(struct probe *probe, const struct probe_hit *hit);
/* For FETCH_FL_USER: from the task, which may sleep to page its memory in, and outlast the event. */
void probe_fire_user(struct probe *probe, const struct probe_hit *hit);

/* A hit that could not be recorded. The head of "trace" tells of these. */
static __always_inline void probe_miss(struct probe *probe)
{
	this_cpu_inc(probe->counts->missed);
}

unsigned long probe_hits(const struct probe *probe);
unsigned long probe_misses(const struct probe *probe);

/*
 * At the entry of the function at @ip, with preemption off. Has kind->returned()
 * called when it returns, or counts a miss. @at_site says that @regs come from
 * the function tracer's trampoline, and not from a breakpoint.
 */
void probe_hook_return(struct probe *probe, unsigned long ip, struct pt_regs *regs, bool at_site);

/* symbols.c: no lock */

/*
 * The address of the one symbol of that name; in @module, unless that is NULL.
 * -ENOENT tells of what the compiler made of the name, and -EADDRNOTAVAIL of
 * the several that have it.
 */
int probe_find_function(const char *module, const char *name, unsigned long *address,
			struct refusal *why);

/* kprobe.c */

extern struct probe_kind probe_kprobe_kind;

#endif /* _TRACE_DYNEVENTS_PROBES_PROBES_H */
