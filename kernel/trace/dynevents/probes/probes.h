/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probe events. A probe is one definition in dynamic_events:
 *
 *	LETTER[MAXACTIVE][:[GROUP/][EVENT]] PLACE [[NAME=]FETCH[:TYPE]]...
 *
 * A kind of probe handles only PLACE: it parses it, gets control there, and says what can be
 * fetched. Names, arguments, formats, output, listing, removal and hit counts are common to all
 * kinds. The life of a probe is:
 *
 *	parse -> register -> (arm -> hits -> disarm)... -> unregister -> free
 *
 * Functions here need trace_mutex, unless they say otherwise.
 */
#ifndef _TRACE_DYNEVENTS_PROBES_PROBES_H
#define _TRACE_DYNEVENTS_PROBES_PROBES_H

#include <linux/percpu.h>

#include "dynevents/dynevent.h"
#include "lib/clock.h"
#include "lib/offline.h"

#define MAX_MAXACTIVE 4096

/* What can be fetched at a place, besides memory, immediates and $comm. */
enum {
	FETCH_FL_REGS		= BIT(0),	/* %reg */
	FETCH_FL_STACK		= BIT(1),	/* $stack and $stackN */
	FETCH_FL_PARAMS		= BIT(2),	/* $argN, at a function's entry or return */
	FETCH_FL_USER		= BIT(3),	/* user memory only; @+OFFSET, no @SYMBOL */
	FETCH_FL_UNLOADED	= BIT(4),	/* module not loaded; @SYMBOL may be unknown */
};

/**
 * struct fetch_scope - what the arguments of a probe may refer to
 * @flags: FETCH_FL_*. A return probe always has $retval and $duration as well.
 * @function: the function whose BTF prototype names the parameters, or NULL
 * @hidden: number of leading parameters that $argN and $arg* skip, such as a tracepoint's data
 *	pointer
 * @event: the event whose fields $NAME reads from hit->record, or NULL
 */
struct fetch_scope {
	unsigned int flags;
	const char *function;
	unsigned int hidden;
	const struct trace_event_call *event;
};

/**
 * struct probe_request - input and output of a kind's parse()
 * @place: the second word of the definition. The kind may modify it, and point a refusal into
 *	it.
 * @name: the default event name, set by the kind. Invalid characters become '_'.
 * @scope: filled in by the kind
 * @wants_retval: some argument mentions $retval
 * @files: the files named by the uprobes of this write, looked up in advance
 * @condition: the text after "if", for a kind that is @conditional, or NULL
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
 * struct probe - the common part of a probe; the first member of its kind's structure
 * @def: its definition in dynamic_events
 * @kind: its kind
 * @event: the event that it records; valid from the kind's reg() on
 * @letter: the first character of the definition. The kind may change it.
 * @returns: it is a return probe. Initially true if @letter is 'r'.
 * @maxactive: maximum number of pending returns, or 0 to use the shared pool
 * @place: the form that is listed and compared; the kind allocates it with kasprintf()
 * @armed: true between arm() and disarm()
 */
struct probe {
	struct dynevent_def def;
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
	struct fprobe_ret *ret;
	unsigned long missed_before;	/* misses at the time when it was last armed */
};

/**
 * struct probe_hit - the context of a hit; members that a kind does not know are zero
 * @ip: the probed instruction; for a return probe, the function
 * @return_ip: the address that the function returns to
 * @frame: the return address at which a stack trace should begin
 * @regs: for fetching arguments, and for perf
 * @entry_args: for a return probe, the parameters that were saved at function entry
 * @duration: for a return probe whose program is @timed, the nanoseconds since the entry
 * @record: the record of &fetch_scope.event
 * @file_base: the address at which offset 0 of the probed file would be mapped
 * @skip_perf: do not pass the hit to perf, for instance because a BPF program rejected it
 */
struct probe_hit {
	unsigned long ip, return_ip, frame;
	struct pt_regs *regs;
	const unsigned long *entry_args;
	union {
		u64 duration;
		const void *record;
	};
	unsigned long file_base;
	bool skip_perf;
};

/* Sets what every hit needs. gcc would clear a whole structure with a slow string instruction. */
static __always_inline void probe_hit_init(struct probe_hit *hit, unsigned long ip, struct pt_regs *regs)
{
	hit->ip = ip;
	hit->regs = regs;
	hit->skip_perf = false;
}

/**
 * struct probe_kind - one type of probe
 * @dynamic: set with PROBE_DYNEVENT_KIND(), and passed to dynevent_kind_register()
 * @letters: a definition of this kind starts with one of these
 * @group: the default group of its events
 * @size: size of the kind's probe structure, which is allocated zeroed
 * @call_flags: TRACE_EVENT_FL_*
 * @user: addresses are in user space, and are printed as numbers
 * @no_address: records contain no address; the place is printed instead
 * @conditional: a definition may end with "if FILTER"
 * @parse: parse the place. Sets probe->place, and may set probe->returns and probe->letter.
 * @reg: optional: the rest of the definition is valid; register the probe, disarmed
 * @arm: start calling probe_fire()
 * @disarm: stop, without waiting. Late hits can occur until @unreg has completed.
 * @unreg: optional: unregister these disarmed probes; see for_each_probe_in(). One RCU grace
 *	period follows. If hits can outlast that, wait once for all the probes, or, if user
 *	space could prolong the wait, hold them with probe_get().
 * @free: optional: release what @parse acquired, even if it failed halfway
 * @match_place: optional: whether @word in a removal command is another form of the place
 * @missed: optional: number of hits that the host could not deliver
 * @ret_handler: for kinds that use probe_hook_return(): calls probe_fire() with @hit, which is
 *	completely filled in. Preemption is disabled.
 */
struct probe_kind {
	struct dynevent_kind dynamic;
	const char *letters, *group;
	size_t size;
	int call_flags;
	bool user, no_address, conditional;

	int (*parse)(struct probe *probe, struct probe_request *request, struct refusal *why);
	int (*reg)(struct probe *probe, struct refusal *why);
	int (*arm)(struct probe *probe);
	void (*disarm)(struct probe *probe);
	void (*unreg)(struct list_head *probes);
	void (*free)(struct probe *probe);
	bool (*match_place)(const struct probe *probe, const char *word);
	unsigned long (*missed)(const struct probe *probe);
	void (*ret_handler)(struct probe *probe, struct probe_hit *hit);
};

#define PROBE_DYNEVENT_KIND(prefix, more...) {					\
	.name = prefix, .create = probe_create,					\
	.events.attach = probe_event_attach,					\
	.events.missed = probe_event_missed,					\
	.events.show_print_fmt = probe_event_show_print_fmt,			\
	.show = probe_show, .matches = probe_matches, .stop = probe_stop_list,	\
	.free_def = probe_free_def, .free = probe_event_free, more		\
}

int probe_event_attach(struct trace_event_call *call, bool on);
unsigned long probe_event_missed(const struct trace_event_call *call);
void probe_event_show_print_fmt(struct seq_file *m, const struct trace_event_call *call);
void probe_show(struct seq_file *m, const struct dynevent_def *def);
bool probe_matches(const struct dynevent_def *def, int count, char *const *words);
void probe_stop_list(struct list_head *defs);
void probe_free_def(struct dynevent_def *def);
void probe_event_free(struct dynevent *event);

static inline struct probe *probe_of(const struct dynevent_def *def)
{
	return container_of(def, struct probe, def);
}

static inline struct trace_event_call *probe_call(const struct probe *probe)
{
	return &probe->def.event->call;
}

/* The oldest probe of the event. */
static inline struct probe *probe_of_call(const struct trace_event_call *call)
{
	return list_first_entry(&dynevent_of(call)->defs, struct probe, def.sibling);
}

#define for_each_probe_in(probe, probes) list_for_each_entry(probe, probes, def.change.link)
#define for_each_probe_of(probe, call) \
	list_for_each_entry(probe, &dynevent_of(call)->defs, def.sibling)
#define for_each_probe(probe, kind) \
	for (probe = probe_next(kind, NULL); probe; probe = probe_next(kind, probe))

/* define.c */

/* Iterates over the listed probes of @kind, oldest first. NULL starts and ends the iteration. */
struct probe *probe_next(const struct probe_kind *kind, const struct probe *probe);

int probe_create(const struct dynevent_kind *dynamic, struct trace_txn *txn, char *text,
		 struct refusal *why);

/* Whether the definition @text is one of @kind. Needs no lock. */
bool probe_is_of_kind(const struct probe_kind *kind, const char *text);

/* Replace characters that are invalid in an event name with '_'. Needs no lock. */
void probe_sanitize_name(char *name);

/* Strip "%return" from @place, and set probe->returns. Any other '%' is refused. */
int probe_parse_return(struct probe *probe, char *place, struct refusal *why);

/*
 * A perf-local probe has no arguments and no tracefs files, and is not listed. The kind fills
 * in the result of probe_new() as its parse() would. probe_create_local() registers the probe,
 * or frees it on failure. probe_destroy_local() waits for the last hit.
 */
struct probe *probe_new(const struct probe_kind *kind);
int probe_create_local(struct probe *probe, const char *name);
void probe_destroy_local(struct trace_event_call *call);

/* A reference keeps the probe allocated, but not its event. probe_put() needs no lock. */
static inline struct probe *probe_get(struct probe *probe)
{
	refcount_inc(&probe->refs);
	return probe;
}

void probe_put(struct probe *probe);

/* Resolve the @SYMBOL arguments again after a module was loaded. The probe must not be firing. */
int probe_find_symbols(struct probe *probe, struct refusal *why);

/* fire.c and event.c: these need no lock */

/* Any context. Preemption must be disabled, and one level of that is attributed to the tracer. */
void probe_fire(struct probe *probe, const struct probe_hit *hit);
/*
 * For FETCH_FL_USER. Task context; may sleep in page faults, during which the event may be
 * freed.
 */
void probe_fire_user(struct probe *probe, const struct probe_hit *hit);

/* Count a hit that could not be recorded. The header of the trace file reports these. */
static __always_inline void probe_miss(struct probe *probe)
{
	this_cpu_inc(probe->counts->missed);
}

unsigned long probe_hits(const struct probe *probe);
unsigned long probe_misses(const struct probe *probe);

/*
 * Call at the entry of the function at @ip, with preemption disabled. Arranges for
 * kind->ret_handler() to be called when it returns, or counts a miss. @at_site means that @regs
 * come from an ftrace trampoline, and not from a breakpoint. A probe that saves nothing at the
 * entry can call fprobe_ret_hook() with @ip instead, which is quicker.
 */
void probe_hook_return(struct probe *probe, unsigned long ip, struct pt_regs *regs, bool at_site);

/*
 * A call may end on another CPU, so it is timed by a clock on which all CPUs agree. Only a
 * reading in an NMI can be slightly out of order.
 */
static __always_inline u64 probe_time_since(u64 start)
{
	return max_t(s64, trace_clock_mono() - start, 0);
}

/* symbols.c: needs no lock */

/*
 * Find the only symbol called @name in @module. If that is NULL, look in the kernel, and failing
 * that in all modules. With -ENOENT, @why lists any compiler-generated variants of the name.
 * With -EADDRNOTAVAIL the name is ambiguous, and @why lists the addresses.
 */
int probe_find_function(const char *module, const char *name, unsigned long *address,
			struct refusal *why);

/* kprobe.c */

extern struct probe_kind probe_kprobe_kind;

#endif /* _TRACE_DYNEVENTS_PROBES_PROBES_H */
