/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The compiled form of a hist trigger.
 *
 * A hist command is compiled to an array of steps. Each step stores one value in the
 * frame, a temporary array of 64-bit words, and may use the values of earlier steps. A
 * hit, which is one occurrence of the event, runs the steps of the keys, builds the key,
 * runs the other steps, and finds its entry in the table. Then it passes values from the
 * frame to the sums, variables and actions.
 */
#ifndef _TRACE_HIST_INTERNAL_H
#define _TRACE_HIST_INTERNAL_H

#include <linux/math64.h>

#include "core/modules.h"
#include "events/trigger/trigger.h"
#include "hist/hist.h"
#include "hist/table.h"
#include "lib/cgroups.h"

#define MAX_HIST_KEYS		8
#define MAX_HIST_VALUES		8	/* besides hitcount */
#define MAX_HIST_VARIABLES	32
#define MAX_HIST_ACTIONS	8
#define MAX_HIST_SORTS		2
#define MAX_HIST_OPERATORS	3	/* in one expression */
#define MAX_HIST_NESTING	4	/* variables used before their definition, in a chain */
#define MAX_HIST_TEXT		256	/* bytes of a string, with the NUL */
#define MAX_HIST_STACK		16	/* return addresses */
#define MAX_HIST_FRAME		1024	/* words */

#define MIN_HIST_SIZE		128
#define DEFAULT_HIST_SIZE	2048
#define MAX_HIST_SIZE		(1 << 22)

#define COMM_WORDS		(TASK_COMM_LEN / sizeof(u64))
#define STACK_WORDS(calls)	DIV_ROUND_UP((1 + (calls)) * sizeof(long), sizeof(u64))

/*
 * Each kind encodes its own length, so keys compare word by word whichever fields they
 * came from.
 */
enum hist_value_kind {
	HIST_NUMBER,	/* one word, sign-extended if the type is signed */
	HIST_STRING,	/* padded with one to eight NULs to the end of a word */
	HIST_STACK,	/* unsigned longs: a count, and that many return addresses */
};

enum hist_op {
	OP_NUMBER,	/* these five read the field at @offset */
	OP_CHARS,
	OP_DATA_LOC,
	OP_REL_LOC,
	OP_STORED_STACK,
	OP_IPV6,	/* the address at @offset, as a string */
	OP_CONSTANT,
	OP_CPU,
	OP_TGID,
	OP_CGROUP,
	OP_TIME,
	OP_COMM,
	OP_EXECNAME,
	OP_STACK,
	OP_FETCH,	/* a variable of another histogram; if unset, the hit is ignored */
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_NEGATE,
	OP_LOG2,
	OP_BUCKET,
};

struct hist_type {
	const char *name;	/* the C type */
	u16 size;		/* bytes of a number or a string */
	u8 kind;		/* enum hist_value_kind */
	bool is_signed;
	bool usecs;
	u8 filter_type;		/* of the field that a number comes from */
};

struct hist_step {
	u8 op;
	u8 shift;		/* OP_NUMBER: shifting left and right by this sign-extends */
	u16 offset;
	u16 at, words;		/* index and length of its value in the frame */
	u16 left, right;	/* indexes of its operands in the frame */
	struct hist_type type;
	union {
		u64 constant;	/* or the width of a bucket */
		struct {
			struct hist *source;
			u16 cell;
			u8 keys;	/* how many of our keys form @source's key; 0 if none fit */
			bool consume;
		};
	};
};

enum hist_modifier {
	MOD_NONE, MOD_HEX, MOD_SYM, MOD_SYM_OFFSET, MOD_EXECNAME, MOD_SYSCALL, MOD_STACKTRACE,
	MOD_LOG2, MOD_USECS, MOD_PERCENT, MOD_GRAPH, MOD_PATH, MOD_BUCKETS,
};

/* The modifiers that are valid only for values, and those that are valid only for keys. */
#define VALUE_MODIFIERS	(BIT(MOD_PERCENT) | BIT(MOD_GRAPH))
#define KEY_MODIFIERS	(BIT(MOD_SYM) | BIT(MOD_SYM_OFFSET) | BIT(MOD_SYSCALL) | BIT(MOD_LOG2) | \
			 BIT(MOD_PATH) | BIT(MOD_BUCKETS))

/* A key, a value, a variable's definition or an action's parameter. */
struct hist_term {
	struct hist_step *step;
	const char *text;	/* as the trigger file shows it */
	const char *label;	/* as the hist file shows it */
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

/* The layouts of an action's @cell and of its @snap_cell. */
enum { SAVED_TIME, SAVED_VALUES };
enum { SNAP_TIME, SNAP_VALUE, SNAP_COMM, SNAP_KEY = SNAP_COMM + COMM_WORDS };

/* HANDLER(SUBJECT).NAME(ARGUMENTS), as in onmax($x).save(comm) */
struct hist_action {
	enum hist_handler handler;
	enum hist_action_id id;
	const char *prefix, *subject;		/* "onmax($x)" and "$x" */
	const char *name;
	const char **arguments;
	struct hist_term *parameters;	/* compiled @arguments, without trace()'s first */
	unsigned int nr_arguments, nr_parameters;

	struct trace_event_file *match;	/* only while the command is compiled */
	u16 var_at;			/* in the frame: the subject of onmax or onchange */
	u16 tracker;			/* in the entry: the maximum or latest value of that */

	struct synth_event *synth;
	u16 values;			/* in the frame, for synth_emit() */
	u16 cell, cell_words;		/* in the entry, for save() */
	atomic64_t overall;		/* for snapshot(): like @tracker, over all entries */
	struct hist_cell *snap_cell;	/* describes the hit that took the last snapshot */
};

/* The table, and the other state that all histograms with the same name= share. */
struct hist_store {
	struct hist_table __rcu *table;
	bool polled;			/* the next hit must wake event_pollers */
	unsigned int users;
	struct trace_addr_holder holder;
};

struct hist {
	struct trigger trigger;
	struct hist_store *store;
	bool paused;

	struct hist_step *steps;
	unsigned int nr_steps, nr_key_steps;
	unsigned int frame_words, key_at;
	unsigned int entry_words, key_words, sums;
	/* Word indexes in an entry, or 0 if it has no such part. */
	unsigned int comm_cell;		/* for .execname; a word after it identifies the task */
	unsigned int ts_word;		/* its creation time, if a key has code addresses */

	unsigned int nr_keys, nr_values, nr_variables, nr_actions, nr_sorts;
	struct hist_term keys[MAX_HIST_KEYS], values[MAX_HIST_VALUES];
	struct hist_variable variables[MAX_HIST_VARIABLES];
	struct hist_action actions[MAX_HIST_ACTIONS];
	struct hist_sort sorts[MAX_HIST_SORTS];
	const char *name;
	const char *condition;		/* the filter's text, or NULL */
	const char *identity;		/* with @condition, distinguishes it from others */
	const char *head, *tail;	/* its command, before and after the size */
	const struct trace_clock_def *clock;	/* NULL if it does not use common_timestamp */
	unsigned int size;
	bool hides_hitcount;

	/* Changes that take effect when the current transaction is committed. */
	bool to_pause, to_continue, to_clear;
	struct hist_table *cleared;	/* the empty table that will replace the current one */

	struct trace_array *tr;
	struct list_head link;		/* in hists, until its trigger is freed */
	struct hist_memory *memory;
	unsigned int users;		/* its trigger, steps that fetch from it, and views */
	bool automatic;			/* created to save a field for another's action */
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
static __always_inline unsigned int value_words(enum hist_value_kind kind, const u64 *value)
{
	unsigned int words = 1;

	if (kind == HIST_STACK)
		return STACK_WORDS(*(const unsigned long *)value);
	if (kind == HIST_STRING)
		while (((const char *)value)[words * sizeof(u64) - 1])
			words++;
	return words;
}

static inline const u64 *hist_key_part(const struct hist *hist, const u64 *key, unsigned int index)
{
	for (unsigned int i = 0; i < index; i++)
		key += value_words(hist->keys[i].step->type.kind, key);
	return key;
}

static inline bool key_has_symbols(const struct hist_term *key)
{
	return key->step->type.kind == HIST_STACK || key->modifier == MOD_SYM ||
	       key->modifier == MOD_SYM_OFFSET;
}

/* trigger.c. Everything below needs trace_mutex. */

struct hist *hist_next(const struct hist *hist, const struct trace_event_file *file);

/* The histograms that will exist once the current transaction is committed, oldest first. */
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
	struct trigger_command *cmd;
	bool id_only;		/* only identify the histogram; look up no other event */
	bool out_of_memory;
	bool uses_time;
	unsigned int max_steps, operators, nesting;
	char *keys, *values, *sorts;
	const char *clock;
};

/* Refuse the command. error_log's caret points to the first occurrence of @word in it. */
#define hist_refuse(p, word, err, fmt...) \
	refuse_at((p)->cmd->why, strstr((p)->cmd->text, word), err, fmt)

struct hist *hist_parse(struct trigger_command *cmd, bool id_only);
char *hist_find_condition(char *command);
int hist_check_modifier(struct hist_parser *p, const struct hist_term *term, const char *text,
			const char *role, unsigned long invalid);

/*
 * memory.c. Allocations are freed with the histogram. If one fails, p->out_of_memory is
 * set, and hist_sprintf() returns an empty string.
 */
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
	bool own;		/* it names no event, or the trigger's own */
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
