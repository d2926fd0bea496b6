/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hist command is compiled to a row of steps. Each leaves one value in a
 * frame of 64-bit words, and may use those before it. A hit runs the steps of
 * the keys, puts the key together, runs the other steps, finds its entry, and
 * then moves values from the frame to sums, variables and actions.
 */
#ifndef _TRACE_HIST_INTERNAL_H
#define _TRACE_HIST_INTERNAL_H

#include <linux/math64.h>

#include "core/modules.h"
#include "events/trigger/trigger.h"
#include "hist/hist.h"
#include "hist/table.h"

#define MAX_HIST_KEYS		8
#define MAX_HIST_VALUES		8	/* besides hitcount */
#define MAX_HIST_VARIABLES	32
#define MAX_HIST_ACTIONS	8
#define MAX_HIST_SORTS		2
#define MAX_HIST_OPERATORS	3	/* in one expression */
#define MAX_HIST_NESTING	4	/* variables used before their definition, in a chain */
#define MAX_HIST_TEXT		256	/* bytes of a string, with the NUL */
#define MAX_HIST_STACK		16	/* calls */
#define MAX_HIST_FRAME		1024	/* words */

#define MIN_HIST_SIZE		128
#define DEFAULT_HIST_SIZE	2048
#define MAX_HIST_SIZE		(1 << 22)

#define COMM_WORDS		(TASK_COMM_LEN / sizeof(u64))
#define STACK_WORDS(calls)	DIV_ROUND_UP((1 + (calls)) * sizeof(long), sizeof(u64))

/* Each tells its own length, so that keys compare word by word whatever fields they came from. */
enum hist_value_kind {
	HIST_NUMBER,	/* one word, extended by its sign */
	HIST_STRING,	/* with one to eight NULs, up to the end of a word */
	HIST_STACK,	/* unsigned longs: a count, and that many calls */
};

enum hist_op {
	OP_NUMBER,	/* these five read the field at @offset */
	OP_CHARS,
	OP_DATA_LOC,
	OP_REL_LOC,
	OP_STORED_STACK,
	OP_CONSTANT,
	OP_CPU,
	OP_TIME,
	OP_COMM,
	OP_EXECNAME,
	OP_STACK,
	OP_FETCH,	/* a variable of another histogram; without it the hit does not count */
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_NEGATE,
	OP_LOG2,
	OP_BUCKET,
};

struct hist_type {
	const char *name;	/* in C */
	u16 size;		/* bytes, of a number or a text */
	u8 shape;
	bool is_signed;
	bool usecs;
};

struct hist_step {
	u8 op;
	u8 shift;		/* OP_NUMBER: up and down by this extends the sign */
	u16 offset;
	u16 at, words;		/* its value's place in the frame */
	u16 left, right;	/* its operands' */
	struct hist_type type;
	union {
		u64 constant;	/* or the width of a bucket */
		struct {
			struct hist *source;
			u16 cell;
			u8 keys;	/* how many of ours make its key; 0 if they cannot */
			bool consume;
		};
	};
};

enum hist_modifier {
	MOD_NONE, MOD_HEX, MOD_SYM, MOD_SYM_OFFSET, MOD_EXECNAME, MOD_SYSCALL, MOD_STACKTRACE,
	MOD_LOG2, MOD_USECS, MOD_PERCENT, MOD_GRAPH, MOD_BUCKETS,
};

/* Those that only values, or only keys, can be shown with. */
#define VALUE_MODIFIERS	(BIT(MOD_PERCENT) | BIT(MOD_GRAPH))
#define KEY_MODIFIERS	(BIT(MOD_SYM) | BIT(MOD_SYM_OFFSET) | BIT(MOD_SYSCALL) | BIT(MOD_LOG2) | \
			 BIT(MOD_BUCKETS))

/* A key, a value, a variable's definition or an action's parameter. */
struct hist_term {
	struct hist_step *step;
	const char *text;	/* as the trigger file shows it */
	const char *label;	/* as the hist file does */
	u8 modifier;
	bool compound;		/* it has operators */
};

struct hist_variable {
	const char *name, *definition;
	struct hist_term term;
	struct hist_step *step;	/* what is stored, once it is compiled */
	u16 cell;
	bool compiling;
};

struct hist_sort {
	const struct hist_term *term;	/* NULL for hitcount */
	u8 index;			/* among the keys, or among hitcount and the values */
	bool by_key, descending;
};

enum hist_handler { ON_MATCH, ON_MAX, ON_CHANGE };
enum hist_action_id { DO_TRACE, DO_SAVE, DO_SNAPSHOT };

/* The words of an action's @cell, and of its @shot. */
enum { SAVED_TIME, SAVED_VALUES };
enum { SNAP_TIME, SNAP_VALUE, SNAP_COMM, SNAP_KEY = SNAP_COMM + COMM_WORDS };

/* HANDLER(SUBJECT).NAME(ARGUMENTS) */
struct hist_action {
	enum hist_handler handler;
	enum hist_action_id deed;
	const char *cause, *subject;	/* "onmax($x)" and "$x" */
	const char *name;
	const char **arguments;
	struct hist_term *parameters;	/* the arguments but for trace()'s first */
	unsigned int nr_arguments, nr_parameters;

	struct trace_event_file *match;	/* only while the command is compiled */
	u16 watched;			/* in the frame: the subject of onmax or onchange */
	u16 tracker;			/* in the entry: its greatest or latest value */

	struct synth_event *synth;
	u16 values;			/* in the frame, for synth_emit() */
	u16 cell, cell_words;		/* in the entry, for save() */
	atomic64_t overall;		/* for snapshot(), a tracker of all entries */
	struct hist_cell *shot;		/* and which hit took the last one */
};

/* What the histograms of one name share. */
struct hist_store {
	struct hist_table __rcu *table;
	bool watched;			/* the next hit is to wake event_pollers */
	unsigned int users;
	struct trace_addr_holder keeper;
};

struct hist {
	struct trigger trigger;
	struct hist_store *store;
	bool paused;

	struct hist_step *steps;
	unsigned int nr_steps, nr_key_steps;
	unsigned int frame_words, key_at;
	unsigned int entry_words, key_words, sums;
	unsigned int comm_cell;		/* and after it a word that tells the task; 0 without .execname */
	unsigned int birth;		/* the entry's word for its time; 0 if no key names code */

	unsigned int nr_keys, nr_values, nr_variables, nr_actions, nr_sorts;
	struct hist_term keys[MAX_HIST_KEYS], values[MAX_HIST_VALUES];
	struct hist_variable variables[MAX_HIST_VARIABLES];
	struct hist_action actions[MAX_HIST_ACTIONS];
	struct hist_sort sorts[MAX_HIST_SORTS];
	const char *name;
	const char *condition;		/* the filter's text, or NULL */
	const char *identity;		/* what tells it from others, besides @condition */
	const char *head, *tail;	/* its command, before and after the size */
	const struct trace_clock_def *clock;	/* NULL if it does not look at the time */
	unsigned int size;
	bool hides_hitcount;

	/* What the orders of the present write ask of it. */
	bool to_pause, to_continue, to_clear;
	struct hist_table *cleared;

	struct trace_array *tr;
	struct list_head link;		/* in hists, until its trigger is freed */
	struct hist_memory *memory;
	unsigned int users;		/* its trigger, steps that fetch from it, and views */
	bool automatic;			/* made to keep a field for another's action */
	bool holds_snapshot, allocated_snapshot;
};

#define for_each_step(step, hist) \
	for (step = (hist)->steps; step < (hist)->steps + (hist)->nr_steps; step++)

#define for_each_action(action, hist) \
	for (action = (hist)->actions; action < (hist)->actions + (hist)->nr_actions; action++)

static __always_inline u64 hist_calculate(enum hist_op op, u64 left, u64 right)
{
	if (op == OP_SUBTRACT)
		return left - right;
	if (op == OP_ADD)
		return left + right;
	if (op == OP_MULTIPLY)
		return left * right;
	return right ? div64_u64(left, right) : U64_MAX;
}

/* How many words of a value are in use. */
static __always_inline unsigned int value_words(enum hist_value_kind shape, const u64 *value)
{
	unsigned int words = 1;

	if (shape == HIST_STACK)
		return STACK_WORDS(*(const unsigned long *)value);
	if (shape == HIST_STRING)
		while (((const char *)value)[words * sizeof(u64) - 1])
			words++;
	return words;
}

static inline const u64 *hist_key_part(const struct hist *hist, const u64 *key, unsigned int index)
{
	for (unsigned int i = 0; i < index; i++)
		key += value_words(hist->keys[i].step->type.shape, key);
	return key;
}

static inline bool key_has_symbols(const struct hist_term *key)
{
	return key->step->type.shape == HIST_STACK || key->modifier == MOD_SYM ||
	       key->modifier == MOD_SYM_OFFSET;
}

/* order.c. Everything below needs trace_mutex. */

struct hist *hist_next(const struct hist *hist, const struct trace_event_file *file);

/* Those that will be in force once the present orders are carried out, oldest first. */
#define for_each_hist_of(hist, file) \
	for (hist = hist_next(NULL, file); hist; hist = hist_next(hist, file))
#define for_each_hist(hist) for_each_hist_of(hist, NULL)

static inline struct hist_table *hist_table(const struct hist *hist)
{
	return rcu_dereference_protected(hist->store->table, lockdep_is_held(&trace_mutex));
}

void hist_destroy(struct hist *hist);
void hist_put(struct hist *hist);

/* parse.c */

struct hist_parser {
	struct hist *hist;
	struct trigger_command *order;
	bool naming;		/* only to learn which histogram is meant: look up nothing else */
	bool out_of_memory;
	bool uses_time;
	unsigned int most_steps, operators, nesting;
	char *keys, *values, *sorts;
	const char *clock;
};

/* The caret goes under the first place where @word stands in the command. */
#define hist_refuse(p, word, err, fmt...) \
	refuse_at((p)->order->why, strstr((p)->order->text, word), err, fmt)

struct hist *hist_parse(struct trigger_command *order, bool naming);
char *hist_find_condition(char *command);
int hist_check_modifier(struct hist_parser *p, const struct hist_term *term, const char *text,
			const char *role, unsigned long unfit);

/* memory.c: these last as long as the histogram. A string that cannot be had is empty. */
void *hist_alloc(struct hist_parser *p, size_t size);
__printf(2, 3) char *hist_sprintf(struct hist_parser *p, const char *fmt, ...);
void hist_free_memory(struct hist *hist);
int hist_frame_alloc(struct hist_parser *p, unsigned int words);
unsigned int hist_entry_alloc(struct hist *hist, unsigned int words);
struct hist_step *hist_add_step(struct hist_parser *p, enum hist_op op, struct hist_type type);

/* fields.c */

extern const struct hist_type hist_u64;

/* [SYSTEM.EVENT.]REST */
struct hist_name {
	const char *system, *event, *rest;
	bool own;		/* it names no other event than the trigger's */
};

struct hist_name hist_split_name(struct hist_parser *p, const char *text);
bool hist_has_field(struct hist_parser *p, const char *text);
int hist_parse_field(struct hist_parser *p, const char *text, struct hist_term *term);

/* expr.c */
int hist_parse_expression(struct hist_parser *p, const char *text, struct hist_term *term);

/* variables.c */
int hist_declare_variables(struct hist_parser *p, char *text);
int hist_compile_variables(struct hist_parser *p);
struct hist_variable *hist_own_variable(struct hist *hist, const char *name);
int hist_parse_reference(struct hist_parser *p, const char *text, struct hist_term *term);
int hist_parse_parameter(struct hist_parser *p, struct trace_event_file *match, const char *text,
			 struct hist_term *term);

/* actions.c */
bool hist_is_action(const char *text);
int hist_declare_action(struct hist_parser *p, const char *text);
int hist_compile_actions(struct hist_parser *p);

/* describe.c */

#define HIST_ACTIVE " [active]"
#define HIST_PAUSED " [paused]"

const char *hist_keys_text(struct hist_parser *p, const struct hist *hist);
void hist_describe(struct hist_parser *p);
void hist_show_command(struct seq_file *m, const struct hist *hist);	/* needs no lock */

/* modules.c */
void hist_watch_modules(struct hist *hist);	/* for a new store */

/* run.c */
void hist_select_fire(struct hist *hist);

#endif /* _TRACE_HIST_INTERNAL_H */
