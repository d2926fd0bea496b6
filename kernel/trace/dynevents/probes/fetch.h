/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The compiled arguments of a probe. Each has a source, dereference steps and a field:
 *
 *	+8(+0x20(%di)):u32	the register; steps 0x20 and 8; four bytes, unsigned
 *
 * A step adds its offset to the current value, which gives an address. The next step starts
 * from the word at that address. The data to record is at the last address. If there are no
 * steps, the value of the source itself is recorded.
 */
#ifndef _TRACE_DYNEVENTS_PROBES_FETCH_H
#define _TRACE_DYNEVENTS_PROBES_FETCH_H

#include <linux/limits.h>
#include <linux/unaligned.h>

#include "dynevents/probes/probes.h"
#include "dynevents/probes/registers.h"

#define MAX_FETCH_ARGS		128
#define MAX_FETCH_NAME		32	/* characters before the '=' */
#define MAX_FETCH_TEXT		255	/* characters after the '=' */
#define MAX_FETCH_STEPS		14	/* dereferences in the definition */
#define MAX_IMPLIED_STEPS	3	/* dereferences added by a type, such as %pD */
#define MAX_FETCH_ARRAY		64
#define MAX_FETCH_BYTES		3072	/* of all arguments, without string data */
#define MAX_FETCH_STRING	PATH_MAX	/* with its NUL */
#define MAX_FETCH_STRINGS_BYTES	(3 * MAX_FETCH_STRING)

enum fetch_source {
	SOURCE_CONSTANT,	/* @operand itself */
	SOURCE_SYMBOL,		/* @operand, the address of the symbol @text */
	SOURCE_REGISTER,	/* at offset @operand in pt_regs */
	SOURCE_STACK_POINTER,
	SOURCE_STACK,		/* word @operand of the stack */
	SOURCE_PARAMETER,	/* parameter @operand, by the calling convention */
	SOURCE_ENTRY_ARG,	/* hit->entry_args[@operand] */
	SOURCE_RETVAL,
	SOURCE_DURATION,
	SOURCE_CURRENT,
	SOURCE_FILE,		/* the address of offset @operand of the probed file */
	SOURCE_SIGNED_FIELD,	/* the number at offset @operand in hit->record */
	SOURCE_UNSIGNED_FIELD,
	SOURCE_ARRAY_FIELD,	/* the address of offset @operand in hit->record */
	SOURCE_THIS_CPU,	/* this CPU's address for the per-CPU pointer @inner */
	/* append_string() relies on the order of the remaining values. */
	SOURCE_DATA_LOC,	/* the address that the __data_loc at that offset refers to */
	SOURCE_REL_LOC,
	SOURCE_COMM,
	SOURCE_TEXT,		/* the immediate string @text */
};

enum fetch_form {
	FORM_UNSIGNED,
	FORM_SIGNED,
	FORM_HEX,
	FORM_CHAR,
	FORM_SYMBOL,
	FORM_ERRNO,
	FORM_PORT,		/* this and FORM_IPV4 are recorded in the host's order */
	FORM_IPV4,
	FORM_IPV6,		/* fetched as an array of two words */
	/* The remaining forms are stored as a __data_loc, whose length is 0 after a fault. */
	FORM_STRING,
	FORM_USER_STRING,
	FORM_SYMBOL_STRING,
};

/* The layout of an argument in a record. It is the same for all probes of an event. */
struct probe_field {
	u16 offset;
	u8 form;
	u8 size;		/* of one element */
	u8 count;		/* of an array, else 0 */
	char name[MAX_FETCH_NAME + 1];
};

static inline bool fetch_is_string(const struct probe_field *field)
{
	return field->form >= FORM_STRING;
}

/* Whether the last address points to a string, and not to a number. */
static inline bool fetch_reads_string(const struct probe_field *field)
{
	return field->form == FORM_STRING || field->form == FORM_USER_STRING;
}

static inline unsigned int fetch_nr_elems(const struct probe_field *field)
{
	return field->count ?: 1;
}

struct fetch_arg {
	u8 source;
	u8 src_size;		/* for SOURCE_*SIGNED_FIELD */
	u8 shift, width;	/* of a bitfield; else 0 */
	u8 value_size;		/* of the number that is fetched; 0 for an errno of unknown size */
	bool converted;		/* the field does not get that number as it is */
	u8 nr_steps;
	u8 word;		/* index of the argument in the definition, before $arg* expands */
	u8 word_of_regs;	/* if the program has @nr_plain */
	u32 user_steps;		/* bit N: step N gives a user-space address */
	unsigned long operand;
	struct probe_field field;
	long steps[MAX_FETCH_STEPS + MAX_IMPLIED_STEPS];
	long bias;		/* in an @inner one: added to its value */
	struct fetch_arg *inner;
	char *text;
	char *expr;		/* the text that is listed after "NAME=" */
};

struct fetch_program {
	unsigned int size;	/* of a record, without string data */
	unsigned int max_size;	/* of a record, with string data */
	unsigned int str_min;	/* bytes guaranteed to each string */
	unsigned int unreserved; /* @max_size minus @str_min for each string */
	unsigned int count;
	bool user;		/* FETCH_FL_USER */
	bool timed;		/* an argument is $duration */
	unsigned int nr_plain;	/* @count if every argument is the value of a register, else 0 */
	unsigned int nr_entry_args;
	u16 entry_args[MAX_FETCH_ARGS];	/* parameters to save at entry for the return */
	struct fetch_arg args[];
};

/* @arg, and each argument that is nested in it. */
#define for_each_nested_arg(part, arg) for (struct fetch_arg *part = (arg); part; part = part->inner)

#define for_each_fetch_arg(arg, program) \
	for (arg = (program)->args; arg < (program)->args + (program)->count; arg++)

/* parse.c. The first argument is stored at @offset in the record. */
struct fetch_program *probe_args_compile(char *const *words, int count, const struct fetch_scope *scope,
					 bool returns, unsigned int offset, struct refusal *why);
void probe_args_free(struct fetch_program *program);
int probe_args_resolve(struct fetch_program *program, struct refusal *why);

/* fetch.c. Sets @nr_plain if it applies. */
void probe_args_find_registers(struct fetch_program *program);

unsigned int probe_args_fetch_any(const struct fetch_program *program, const struct probe_hit *hit,
				  void *record);

static __always_inline void store_as_is(void *to, const struct fetch_arg *arg, u64 value)
{
	if (arg->field.size == 8)
		put_unaligned(value, (u64 *)to);
	else if (arg->field.size == 4)
		put_unaligned(value, (u32 *)to);
	else if (arg->field.size == 2)
		put_unaligned(value, (u16 *)to);
	else
		*(u8 *)to = value;
}

/* Fills in @record, which has program->max_size bytes. Returns the size used. */
static __always_inline unsigned int probe_args_fetch(const struct fetch_program *program,
						     const struct probe_hit *hit, void *record)
{
	const unsigned long *words = (const unsigned long *)hit->regs;
	const struct fetch_arg *arg = program->args;
	unsigned int left = program->nr_plain;

	if (!left)
		return probe_args_fetch_any(program, hit, record);
	for (; left; left--, arg++)
		store_as_is(record + arg->field.offset, arg, words[arg->word_of_regs]);
	return program->size;
}

#endif /* _TRACE_DYNEVENTS_PROBES_FETCH_H */
