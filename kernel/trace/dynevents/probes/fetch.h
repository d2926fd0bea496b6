/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A probe's arguments, compiled. Each is a source, some steps and a shape:
 *
 *	+8(+0x20(%di)):u32	the register; steps 0x20 and 8; four bytes, unsigned
 *
 * A step adds its offset to the value so far, which makes an address. The next
 * step starts from the word that lies there. At the last address lies the datum
 * itself; with no steps, the source's value is the datum.
 */
#ifndef _TRACE_DYNEVENTS_PROBES_FETCH_H
#define _TRACE_DYNEVENTS_PROBES_FETCH_H

#include <linux/limits.h>

#include "dynevents/probes/probes.h"
#include "dynevents/probes/registers.h"

#define MAX_FETCH_ARGS		128
#define MAX_FETCH_NAME		32	/* characters before the '=' */
#define MAX_FETCH_TEXT		63	/* and after it */
#define MAX_FETCH_STEPS		14	/* as written */
#define MAX_IMPLIED_STEPS	3	/* that a type adds, as %pD does */
#define MAX_FETCH_ARRAY		64
#define MAX_FETCH_BYTES		3072	/* of all arguments, less the text of strings */
#define MAX_FETCH_STRING	PATH_MAX	/* with its NUL */
#define MAX_FETCH_STRINGS_BYTES	(3 * MAX_FETCH_STRING)

enum fetch_source {
	SOURCE_CONSTANT,	/* the operand */
	SOURCE_SYMBOL,		/* likewise: the address of @text */
	SOURCE_REGISTER,	/* at that offset in pt_regs */
	SOURCE_STACK_POINTER,
	SOURCE_STACK,		/* that word of the stack */
	SOURCE_PARAMETER,	/* that one, by the calling convention */
	SOURCE_ENTRY_ARG,	/* that one of hit->kept */
	SOURCE_RETVAL,
	SOURCE_FILE,		/* where that offset of the probed file is mapped */
	SOURCE_SIGNED_FIELD,	/* the number at that offset in hit->record */
	SOURCE_UNSIGNED_FIELD,
	SOURCE_ARRAY_FIELD,	/* the address of that offset */
	/* add_text() relies on the order of the rest. */
	SOURCE_DATA_LOC,	/* the address that the word there leads to */
	SOURCE_REL_LOC,
	SOURCE_COMM,
	SOURCE_TEXT,		/* @text */
};

enum fetch_form {
	FORM_UNSIGNED,
	FORM_SIGNED,
	FORM_HEX,
	FORM_CHAR,
	FORM_SYMBOL,
	/* These are a __data_loc word, whose length is 0 after a fault. */
	FORM_STRING,
	FORM_USER_STRING,
	FORM_SYMBOL_STRING,
};

/* An argument as it lies in a record. All probes of an event agree on these. */
struct probe_field {
	u16 offset;
	u8 form;
	u8 size;		/* of one element */
	u8 count;		/* of an array, else 0 */
	char name[MAX_FETCH_NAME + 1];
};

static inline bool fetch_is_string(const struct probe_field *shape)
{
	return shape->form >= FORM_STRING;
}

/* Whether the last address is that of text, and not of a number. */
static inline bool fetch_reads_string(const struct probe_field *shape)
{
	return shape->form == FORM_STRING || shape->form == FORM_USER_STRING;
}

static inline unsigned int fetch_nr_elems(const struct probe_field *shape)
{
	return shape->count ?: 1;
}

struct fetch_arg {
	u8 source;
	u8 field_size;		/* for SOURCE_*SIGNED_FIELD */
	u8 shift, width;	/* of a bitfield; else 0 */
	u8 nr_steps;
	u8 word;		/* of the line's arguments, the one that it came from */
	u32 user_steps;		/* a bit for each that leads into the task's memory */
	unsigned long operand;
	struct probe_field shape;
	long steps[MAX_FETCH_STEPS + MAX_IMPLIED_STEPS];
	char *text;
	char *written;		/* what is listed after "NAME=" */
};

struct fetch_program {
	unsigned int size;	/* of a record, up to the text of its strings */
	unsigned int room;	/* for a record with that text */
	unsigned int share;	/* of it that each string is sure of, however long the others */
	unsigned int free_room;	/* @room less all those shares */
	unsigned int count;
	bool user;		/* FETCH_FL_USER */
	unsigned int nr_kept;
	u16 kept[MAX_FETCH_ARGS];	/* the parameters that a return needs from its entry */
	struct fetch_arg args[];
};

#define for_each_fetch_arg(arg, program) \
	for (arg = (program)->args; arg < (program)->args + (program)->count; arg++)

/* parse.c. The first argument goes at @offset in the record. */
struct fetch_program *probe_args_compile(char *const *words, int count, const struct fetch_scope *scope,
					 bool returns, unsigned int offset, struct refusal *why);
void probe_args_free(struct fetch_program *program);
int probe_args_resolve(struct fetch_program *program, struct refusal *why);

/* fetch.c. Fills in @record, of program->room bytes. Returns its size. */
unsigned int probe_args_fetch(const struct fetch_program *program, const struct probe_hit *hit,
			      void *record);

#endif /* _TRACE_DYNEVENTS_PROBES_FETCH_H */
