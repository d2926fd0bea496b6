/* SPDX-License-Identifier: GPL-2.0 */
/* Internal interfaces of the parser of probe arguments. */
#ifndef _TRACE_DYNEVENTS_PROBES_PARSE_H
#define _TRACE_DYNEVENTS_PROBES_PARSE_H

#include "dynevents/probes/fetch.h"

struct btf;
struct btf_type;

/**
 * struct fetch_parser - the state of parsing one definition's arguments
 * @scope: what the arguments may refer to
 * @returns: the probe is a return probe
 * @program: the arguments compiled so far
 * @arg: the last argument of @program, which is being parsed
 * @why: receives the reason for a refusal
 * @depth: how many dereferences, casts and per-CPU accesses enclose the text being parsed
 * @function_btf: the BTF in which @prototype was found
 * @prototype: the prototype of the function, or NULL if it has none or @searched is false
 * @searched: @prototype has been looked up
 * @cast_btf: the BTF in which the latest cast found its structure
 * @btf: one of those two, to which @type belongs
 * @type: the BTF type of the value of @arg so far, or NULL
 * @first_bit: for a bitfield, its bit offset within the byte at its address
 * @bits: for a bitfield, its width; otherwise 0
 */
struct fetch_parser {
	const struct fetch_scope *scope;
	bool returns;
	struct fetch_program *program;
	struct fetch_arg *arg;
	struct refusal *why;
	unsigned int depth;

	struct btf *function_btf;
	const struct btf_type *prototype;
	bool searched;
	struct btf *cast_btf, *btf;
	const struct btf_type *type;
	unsigned int first_bit, bits;
};

#define parser_refuse(parser, at, fmt...) refuse_at((parser)->why, at, -EINVAL, fmt)

static inline bool parser_allows(const struct fetch_parser *parser, unsigned int what)
{
	return parser->scope->flags & what;
}

static inline void fetch_push_step(struct fetch_arg *arg, long offset, bool user)
{
	arg->user_steps |= (u32)user << arg->nr_steps;
	arg->steps[arg->nr_steps++] = offset;
}

/* sources.c. @text is modified. @index includes the hidden parameters. */
int probe_parse_fetch(struct fetch_parser *parser, char *text);
int probe_add_step(struct fetch_parser *parser, const char *at, long offset, bool user);
int probe_use_param(struct fetch_parser *parser, unsigned int index);
int probe_check_params(struct fetch_parser *parser, const char *at);

/* types.c. @type is NULL if none was given. @fetch is the expression that it applies to. */
int probe_parse_type(struct fetch_parser *parser, char *type, const char *fetch);

/* btf.c */
#ifdef CONFIG_PROBE_EVENTS_BTF_ARGS

/* The number of parameters of the function, including hidden ones, or 0 if it is unknown. */
unsigned int probe_btf_nr_params(struct fetch_parser *parser);
const char *probe_btf_param_name(struct fetch_parser *parser, unsigned int index);
/* Parse a parameter name or "$retval", and any member accesses that follow it. */
int probe_btf_parse(struct fetch_parser *parser, char *text);
/* Parse the member accesses in @text, from a value of parser->type. */
int probe_btf_members(struct fetch_parser *parser, char *text);
/* Likewise, from a pointer to the structure "NAME" or to its member in "NAME,MEMBER". */
int probe_btf_cast(struct fetch_parser *parser, char *cast, char *text);
/* The value has been replaced by what it points to. */
void probe_btf_pointee(struct fetch_parser *parser);
bool probe_btf_is_pointer(const struct fetch_parser *parser);
/* The size of the value if it is known to be a number or a pointer, and otherwise 0. */
unsigned int probe_btf_value_size(const struct fetch_parser *parser);
/* These two need parser->type. */
void probe_btf_set_type(struct fetch_parser *parser);
int probe_btf_string(struct fetch_parser *parser, const char *at);
void probe_btf_put(struct fetch_parser *parser);

#else

static inline unsigned int probe_btf_nr_params(struct fetch_parser *parser) { return 0; }
static inline void probe_btf_pointee(struct fetch_parser *parser) { }
static inline bool probe_btf_is_pointer(const struct fetch_parser *parser) { return false; }
static inline unsigned int probe_btf_value_size(const struct fetch_parser *parser) { return 0; }
static inline void probe_btf_set_type(struct fetch_parser *parser) { }
static inline int probe_btf_string(struct fetch_parser *parser, const char *at) { return 0; }
static inline void probe_btf_put(struct fetch_parser *parser) { }

static inline const char *probe_btf_param_name(struct fetch_parser *parser, unsigned int index)
{
	return "";
}

static inline int probe_btf_members(struct fetch_parser *parser, char *text)
{
	if (!*text)
		return 0;
	return refuse_at(parser->why, text, -EOPNOTSUPP,
			 "'%s' needs BTF, and this kernel lacks CONFIG_PROBE_EVENTS_BTF_ARGS", text);
}

static inline int probe_btf_cast(struct fetch_parser *parser, char *cast, char *text)
{
	return probe_btf_members(parser, text);
}

static inline int probe_btf_parse(struct fetch_parser *parser, char *text)
{
	return strcmp(text, "$retval") ? probe_btf_members(parser, text) : 0;
}

#endif /* CONFIG_PROBE_EVENTS_BTF_ARGS */

#endif /* _TRACE_DYNEVENTS_PROBES_PARSE_H */
