/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ftrace-flame draws the records of the graph tracers. They flow one way:
 *
 *   buffers.c or dat_file.c -> route.c -> calls.c -> tree.c -> folded.c, svg.c, table.c
 *                                |          ^     -> json.c
 *                                +-----> waits.c
 *
 * No record is kept. What stays is a node for each distinct stack, and the open
 * calls of each task that lives. Times are in nanoseconds.
 */
#ifndef FLAME_H
#define FLAME_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/param.h>

#define PROGRAM		"ftrace-flame"
#define NSEC_PER_USEC	1000ULL
#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1000000000ULL
#define COUNT_OF(array)	(sizeof(array) / sizeof(*(array)))
#define PRINTF_LIKE	__attribute__((format(printf, 1, 2)))

/* As with env(1), any exit status below these is the command's own. */
enum { STATUS_FAILED = 125, STATUS_CANNOT_RUN, STATUS_NOT_FOUND };

typedef unsigned long long u64;

/* A difference of times, which stops at 0. */
static inline u64 less(u64 time, u64 part)
{
	return time - MIN(time, part);
}

/* A sum of times, which stops at the greatest. */
static inline u64 plus(u64 time, u64 more)
{
	return time + MIN(more, UINT64_MAX - time);
}

/* report.c */

struct counts {
	u64 records;		/* read */
	u64 lost;		/* records that the kernel could not keep */
	bool uncounted;		/* more were lost, and nobody knows how many */
	u64 calls;		/* with an entry, an exit or both */
	u64 unfinished;		/* calls with no exit */
	u64 headless;		/* calls with no entry */
	u64 in_interrupts;	/* calls */
	u64 tasks;
	u64 migrations;
	u64 switches;		/* sched_switch records */
};

extern struct counts counts;
extern bool quiet;

void say(const char *format, ...) PRINTF_LIKE;
_Noreturn void die(const char *format, ...) PRINTF_LIKE;
char *text_of(const char *format, ...) PRINTF_LIKE;
void *need(void *allocated);
u64 monotonic_ns(void);
void progress(const char *activity);
char *describe_time(u64 time);
char *describe_calls(void);
char *describe_flaws(void);

/* names.c: a name is printable UTF-8, is never freed, and can be compared by its address. */

const char *name_of(const char *bytes, size_t most);
const char *skip_characters(const char *name, size_t count);

/* symbols.c */

const char *symbol_at(u64 address, u64 ts);

/* tree.c */

/**
 * struct node - a distinct stack
 * @name: of its innermost frame; the root's children are named after tasks
 * @children: the stacks that are one frame longer
 * @next: sibling
 * @time: with that of the children, after tree_finish()
 * @calls: how many ended in this stack; for a wait, how many times it happened
 * @interrupt: the function ran in a hard or soft interrupt
 */
struct node {
	const char	*name;
	struct node	*children, *next;
	u64		time;
	u64		calls;
	bool		interrupt;
};

struct node *node_new(void);
struct node *node_child(struct node *parent, const char *name);
void node_add_time(struct node *node, u64 time);
void node_merge(struct node *into, struct node *from);
void tree_finish(struct node *node);
u64 node_own_time(const struct node *node);
u64 node_time_named(const struct node *node, const char *name);

/* tasks.c */

/**
 * struct frame - a call that is open
 * @func: its address; 0 without an entry
 * @node: where its callees go
 * @opened: the timestamp of the record that revealed it
 * @callees: the time of those that have ended
 * @own: the time between them, for a call that outlasts the recording
 * @before: the time that was drawn before records were lost
 * @detached: it is not known what was called, so @node is not in the tree yet
 * @cut: records were lost while it was open
 * @filler: there may be no such call; see calls_enter()
 * @interrupt: it began in an interrupt
 * @earliest: for json.c, the least start that keeps the slices nested
 * @latest: and the greatest
 */
struct frame {
	u64		func;
	struct node	*node;
	u64		opened;
	u64		callees, own, before;
	bool		detached, cut, filler, interrupt;
	u64		earliest, latest;
};

/**
 * struct sleeper - where a task was off the CPU, soon after the recording began
 * @ts: a timestamp from after the stack was read
 * @asleep: it was not runnable
 * @depth: the number of @names
 * @names: its stack, outermost first
 */
struct sleeper {
	u64		ts;
	bool		asleep;
	int		depth;
	const char	*names[];
};

/**
 * struct task - a thread
 * @id: its pid, or IDLE_ID plus the CPU
 * @process: the pid of its thread group
 * @name: what it is called now
 * @seen: it has made a call, so the next two are valid
 * @cpu: of its last record
 * @ts: the timestamp of its last record
 * @frames: its open calls, outermost first
 * @depth: how many
 * @room: how many would fit
 * @cursor: for json.c, how far its track is drawn
 * @foreign: the kernel traces it, but it was not asked for
 * @early: it is older than the recording, and has not been seen on a CPU yet
 * @sleeper: what is known of an early task, or NULL
 * @off: it has left the CPU
 * @dead: it has left the CPU for the last time
 * @woken: since when it is runnable while off the CPU, or 0
 */
struct task {
	int		id, process;
	const char	*name;
	bool		seen;
	int		cpu;
	u64		ts;
	struct frame	*frames;
	int		depth, room;
	u64		cursor;
	bool		foreign, early;
	struct sleeper	*sleeper;
	bool		off, dead;
	u64		woken;
};

/* Above every pid. */
#define IDLE_ID	10000000

struct task *task_find(int id);
struct task *task_add(int id, const char *name);
struct task *task_any(void);
void tasks_visit(void (*visit)(struct task *task));
void task_remove(struct task *task);

/* calls.c */

enum record_kind { CALL_ENTRY, CALL_EXIT, SWITCH, WAKEUP, NEW_TASK, RENAME, FREE_TASK, KINDS };

/**
 * struct record - a decoded record; the idle task's id stands for pid 0
 * @kind: which of the members after @id are valid
 * @stamp: its timestamp
 * @cpu: where it was written
 * @id: the task that wrote it
 * @depth: of an entry or exit
 * @func: of an entry or exit
 * @began: of an exit, by the tracer's own clock
 * @duration: of an exit
 * @interrupt: the entry or exit is in an interrupt
 * @other: the task that gets the CPU, or is woken, created, renamed or freed
 * @runnable: the task that leaves the CPU was preempted
 * @dead: that task has ended
 * @name: of a task that is created or renamed
 * @thread: the new task belongs to its creator's process
 */
struct record {
	enum record_kind	kind;
	u64			stamp;
	int			cpu, id;
	int			depth;
	u64			func, began, duration;
	bool			interrupt;
	int			other;
	bool			runnable, dead;
	const char		*name;
	bool			thread;
};

/* The frames that stand for what is missing. */
extern const char *const unknown_name, *const lost_name;

void calls_enter(struct task *task, const struct record *entry);
void calls_exit(struct task *task, const struct record *exit);
void calls_gap(int cpu, u64 until);
bool calls_any_gap(u64 since);
bool calls_follow(struct task *task, int cpu, u64 ts);
struct node *calls_open_span(struct task *task, const char *name, u64 from);
void calls_close_span(struct task *task, u64 until);
void calls_stop_task(struct task *task);
void calls_end_task(struct task *task);
struct node *calls_finish(void);

/* waits.c */

/* The frames for time off the CPU, and the one below calls that are older than the recording. */
extern const char *const asleep_name, *const runnable_name, *const earlier_name;

bool is_wait(const char *name);
void waits_start(u64 ts, bool narrowed);
void waits_leave(struct task *task, const struct record *record);
void waits_wake(struct task *task, u64 ts);
void waits_return(struct task *task, int cpu, u64 ts);
void waits_stop(u64 ts);

/* survey.c */

/**
 * struct survey - how a graph was recorded, as far as its records show
 * @calls: it has an entry or an exit
 * @nanoseconds: its timestamps count nanoseconds
 * @timely: calls have entry records, which were written when they began
 * @compensated: durations are without the tracer's cost
 * @sleep: durations include time off the CPU
 */
struct survey {
	bool calls, nanoseconds, timely, compensated, sleep;
};

bool survey_take(const struct record *record);
struct survey survey_finish(void);

/* output.c */

/**
 * struct format - a kind of output; all but @finish are optional
 * @name: also the ending of its files
 * @open: a call has begun, in the task's top frame
 * @close: that call took @time and ended at @end, or has no exit and @end is 0.
 *	Without @name there turned out to be no call.
 * @end_task: the task has no more calls
 * @finish: no task has any more calls
 */
struct format {
	const char *name;
	void (*open)(struct task *task, struct frame *frame);
	void (*close)(struct task *task, struct frame *frame, const char *name, u64 time, u64 end);
	void (*end_task)(const struct task *task);
	void (*finish)(const struct node *root);
};

extern const struct format folded_format, svg_format, json_format, table_format;

/* The text of zoom.js. */
extern const char zoom_script[];

/**
 * struct picture - what is being made
 * @format: its kind
 * @title: a name
 * @least: the percentage of the whole below which the SVG leaves a frame out
 * @rows: how many functions each table lists
 * @recorded: how long a service was recorded, or a command until --seconds ran out; or 0
 * @compensated: durations are without the tracer's cost
 * @sleep: durations include time off the CPU
 * @switches: the times of context switches can be compared with those of calls
 */
struct picture {
	const struct format	*format;
	const char		*title;
	double			least;
	int			rows;
	u64			recorded;
	bool			compensated, sleep, switches;
};

extern struct picture picture;

const struct format *format_named(const char *name);
const char *describe_durations(void);
char *describe_whole(const struct node *root);
char *describe_waits(const struct node *root);
void output_open(const char *path);
FILE *output(void);
void output_close(void);

/* signals.c */

/* The last signal that asked us to stop, how many did, and whether a terminal sent it. */
extern atomic_int stop_signal, stop_requests, stop_from_terminal;

void signals_catch(void);
void signals_reraise(void);

/* command.c */

int command_prepare(char **argv);
void command_start(void);
bool command_ended(int *status);
void command_signal(int signal);

#endif /* FLAME_H */
