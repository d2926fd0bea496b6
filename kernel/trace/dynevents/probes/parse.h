/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the arguments' parser share. */
#ifndef _TRACE_DYNEVENTS_PROBES_PARSE_H
#define _TRACE_DYNEVENTS_PROBES_PARSE_H

#include "dynevents/probes/fetch.h"

struct btf;
struct btf_type;

/**
 * struct fetch_parser - the state of one line
 * @scope: what the place offers
 * @returns: it is a return
 * @program: so far
 * @arg: the last of its arguments, which is being read
 * @why: for refusals
 * @btf: where @prototype was found
 * @prototype: the function's, once asked for; NULL if it has none
 * @asked: it has been
 * @type: what BTF says of @arg's value so far, or NULL
 * @first_bit: if that is a bitfield, where in the byte at its address it starts
 * @bits: and its width; else 0
 */
struct fetch_parser {
	const struct fetch_scope *scope;
	bool returns;
	struct fetch_program *program;
	struct fetch_arg *arg;
	struct refusal *why;

	struct btf *btf;
	const struct btf_type *prototype;
	bool asked;
	const struct btf_type *type;
	unsigned int first_bit, bits;
};

#define parser_refuse(parser, at, fmt...) refuse_at((parser)->why, at, -EINVAL, fmt)

static inline bool parser_allows(const struct fetch_parser *parser, unsigned int what)
{
	return parser->scope->offers & what;
}

static inline void fetch_push_step(struct fetch_arg *arg, long offset, bool user)
{
	arg->user_steps |= (u32)user << arg->nr_steps;
	arg->steps[arg->nr_steps++] = offset;
}

/* sources.c. @text is cut up. @index counts the hidden parameters too. */
int probe_parse_fetch(struct fetch_parser *parser, char *text);
int probe_add_step(struct fetch_parser *parser, const char *at, long offset, bool user);
int probe_use_param(struct fetch_parser *parser, unsigned int index);
int probe_check_params(struct fetch_parser *parser, const char *at);

/* types.c. @type is NULL if none was written; @fetch is what it applies to. */
int probe_parse_type(struct fetch_parser *parser, char *type, const char *fetch);

/* btf.c */
#ifdef CONFIG_PROBE_EVENTS_BTF_ARGS

/* How many parameters the function has, the hidden ones too; 0 if that is not known. */
unsigned int probe_btf_nr_params(struct fetch_parser *parser);
const char *probe_btf_param_name(struct fetch_parser *parser, unsigned int index);
/* A parameter's name, or "$retval", and any members after it. */
int probe_btf_parse(struct fetch_parser *parser, char *text);
/* These two need parser->type. */
void probe_btf_set_type(struct fetch_parser *parser);
int probe_btf_string(struct fetch_parser *parser, const char *at);
void probe_btf_put(struct fetch_parser *parser);

#else

static inline unsigned int probe_btf_nr_params(struct fetch_parser *parser) { return 0; }
static inline void probe_btf_set_type(struct fetch_parser *parser) { }
static inline int probe_btf_string(struct fetch_parser *parser, const char *at) { return 0; }
static inline void probe_btf_put(struct fetch_parser *parser) { }

static inline const char *probe_btf_param_name(struct fetch_parser *parser, unsigned int index)
{
	return "";
}

static inline int probe_btf_parse(struct fetch_parser *parser, char *text)
{
	if (!strcmp(text, "$retval"))
		return 0;
	return refuse_at(parser->why, text, -EOPNOTSUPP,
			 "'%s' needs BTF, and this kernel lacks CONFIG_PROBE_EVENTS_BTF_ARGS", text);
}

#endif /* CONFIG_PROBE_EVENTS_BTF_ARGS */

#endif /* _TRACE_DYNEVENTS_PROBES_PARSE_H */
