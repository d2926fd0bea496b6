// SPDX-License-Identifier: GPL-2.0
/* Parsing the FETCH part of an argument: the source, and the dereferences. */
#include <linux/ctype.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>

#include "dynevents/probes/parse.h"
#include "output/fields.h"

/* Upper limit of N in $argN and $stackN. */
#define STACK_WORDS (THREAD_SIZE / sizeof(long))

static int set_source(struct fetch_parser *parser, enum fetch_source source, unsigned long operand)
{
	parser->arg->source = source;
	parser->arg->operand = operand;
	return 0;
}

int probe_add_step(struct fetch_parser *parser, const char *at, long offset, bool user)
{
	if (parser->arg->nr_steps == MAX_FETCH_STEPS)
		return parser_refuse(parser, at, "an argument reads memory at most %d times",
				     MAX_FETCH_STEPS);
	fetch_push_step(parser->arg, offset, user);
	return 0;
}

int probe_check_params(struct fetch_parser *parser, const char *at)
{
	if (!IS_ENABLED(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API))
		return parser_refuse(parser, at, "'%.63s': this architecture has no $argN", at);
	if (!parser_allows(parser, FETCH_FL_PARAMS))
		return parser_refuse(parser, at,
				     "'%.63s': parameters are known only at a kernel function's entry and return",
				     at);
	return 0;
}

/* At a return the registers have been overwritten, so the parameter is saved at entry. */
int probe_use_param(struct fetch_parser *parser, unsigned int index)
{
	struct fetch_program *program = parser->program;
	unsigned int slot = 0;

	if (!parser->returns)
		return set_source(parser, SOURCE_PARAMETER, index);

	while (slot < program->nr_entry_args && program->entry_args[slot] != index)
		slot++;
	if (slot == program->nr_entry_args)
		program->entry_args[program->nr_entry_args++] = index;
	return set_source(parser, SOURCE_ENTRY_ARG, slot);
}

/* A numeric field yields its value. A string or a larger field yields its address. */
static int use_field(struct fetch_parser *parser, const struct trace_event_fields *field)
{
	enum fetch_source source = field->is_signed ? SOURCE_SIGNED_FIELD : SOURCE_UNSIGNED_FIELD;

	if (field->location == FIELD_DATA_LOC)
		source = SOURCE_DATA_LOC;
	else if (field->location == FIELD_REL_LOC)
		source = SOURCE_REL_LOC;
	else if (field->filter_type == FILTER_STATIC_STRING || field->size > sizeof(u64) ||
		 !is_power_of_2(field->size))
		source = SOURCE_ARRAY_FIELD;
	else
		parser->arg->src_size = field->size;
	return set_source(parser, source, field->offset);
}

/* Whether @text is @name followed by a decimal number. */
static bool parse_numbered(const char *text, const char *name, unsigned long *number)
{
	size_t len = str_has_prefix(text, name);

	return len && isdigit(text[len]) && !kstrtoul(text + len, 10, number);
}

static int parse_retval(struct fetch_parser *parser, char *text)
{
	if (!parser->returns)
		return parser_refuse(parser, text, "'$retval' needs a return probe");
	set_source(parser, SOURCE_RETVAL, 0);
	return probe_btf_parse(parser, text);
}

static int parse_duration(struct fetch_parser *parser, const char *text)
{
	if (!parser->returns)
		return parser_refuse(parser, text, "'$duration' needs a return probe");
	if (parser->depth)
		return parser_refuse(parser, text, "'$duration' is a time, and not an address");
	parser->program->timed = true;
	return set_source(parser, SOURCE_DURATION, 0);
}

static const struct trace_event_fields *find_field(const struct trace_event_call *event,
						   const char *name)
{
	return trace_output_find_field(event_fields(event), name, strlen(name)) ?:
	       trace_output_find_field(trace_output_common_fields, name, strlen(name));
}

static int parse_bare_field(struct fetch_parser *parser, const char *name)
{
	const struct trace_event_call *event = parser->scope->event;
	const struct trace_event_fields *field = find_field(event, name);

	if (!field)
		return parser_refuse(parser, name, "'%s' has no field '%s'", trace_event_name(event), name);
	if (!TRACE_FETCH_BARE_SYSCALL_FIELDS && !strcmp(event_system(event), "syscalls"))
		return parser_refuse(parser, name, "'%s': a system call's field takes a '$' before it", name);
	return use_field(parser, field);
}

/* $current[->MEMBER]... */
static int parse_current(struct fetch_parser *parser, char *text, char *members)
{
	char cast[] = "task_struct";
	int err;

	if (parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, text, "'$current' is in the kernel's memory");
	set_source(parser, SOURCE_CURRENT, 0);
	if (!*members)
		return 0;
	err = probe_btf_cast(parser, cast, members);
	if (err && parser->why && parser->why->at == cast)
		parser->why->at = text;
	return err;
}

/* Returns the length of @name if @text is that, alone or followed by member accesses. */
static size_t is_variable(const char *text, const char *name)
{
	size_t len = str_has_prefix(text, name);

	return isalnum(text[len]) || text[len] == '_' ? 0 : len;
}

static int parse_variable(struct fetch_parser *parser, char *text)
{
	const struct trace_event_call *event = parser->scope->event;
	const struct trace_event_fields *field = event ? find_field(event, text + 1) : NULL;
	size_t len = is_variable(text, "$current");
	unsigned long number;

	if (field)
		return use_field(parser, field);
	if (!strcmp(text, "$comm") || !strcmp(text, "$COMM"))
		return set_source(parser, SOURCE_COMM, 0);
	if (len)
		return parse_current(parser, text, text + len);
	if (!strcmp(text, "$duration"))
		return parse_duration(parser, text);
	if (event)
		return parser_refuse(parser, text, "'%s' has no field '%s'", trace_event_name(event),
				     text + 1);

	if (is_variable(text, "$retval"))
		return parse_retval(parser, text);
	if (parse_numbered(text, "$arg", &number)) {
		if (!number || number > STACK_WORDS)
			return parser_refuse(parser, text, "'%s': parameters count from 1 to %zu", text,
					     (size_t)STACK_WORDS);
		return probe_check_params(parser, text) ?:
		       probe_use_param(parser, parser->scope->hidden + number - 1);
	}
	if (!strcmp(text, "$arg*"))
		return parser_refuse(parser, text, "'$arg*' must stand alone");

	if (str_has_prefix(text, "$stack") && !parser_allows(parser, FETCH_FL_STACK))
		return parser_refuse(parser, text, "'%s': this kind of probe has no stack", text);
	if (!strcmp(text, "$stack"))
		return set_source(parser, SOURCE_STACK_POINTER, 0);
	if (!parse_numbered(text, "$stack", &number))
		return parser_refuse(parser, text,
				     "'%s' is none of $argN, $retval, $duration, $stack, $stackN, $comm and $current",
				     text);
	if (number > STACK_WORDS && !parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, text, "'%s': a stack has only %zu words", text,
				     (size_t)STACK_WORDS);
	return set_source(parser, SOURCE_STACK, number);
}

static int parse_register(struct fetch_parser *parser, const char *text)
{
	int offset = probe_register_offset(text + 1);

	if (!parser_allows(parser, FETCH_FL_REGS))
		return parser_refuse(parser, text, "'%s': this kind of probe has no registers", text);
	if (offset < 0)
		return parser_refuse(parser, text, "no register is called '%s'", text + 1);
	return set_source(parser, SOURCE_REGISTER, offset);
}

/* @SYMBOL[+-OFFSET] */
static int parse_symbol(struct fetch_parser *parser, const char *text)
{
	size_t len = strcspn(text + 1, "+-");
	struct fetch_arg *arg = parser->arg;
	long offset = 0;

	if (parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, text, "'%s': a program's symbols are not known; use @+OFFSET",
				     text);
	if (text[1 + len] && kstrtol(text + 1 + len, 0, &offset))
		return parser_refuse(parser, text, "'%s' is not an offset", text + 1 + len);
	arg->text = kmemdup_nul(text + 1, len, GFP_KERNEL);
	if (!arg->text)
		return -ENOMEM;

	set_source(parser, SOURCE_SYMBOL, len ? kallsyms_lookup_name(arg->text) : 0);
	if (!arg->operand && !parser_allows(parser, FETCH_FL_UNLOADED))
		return refuse_at(parser->why, text, -ENOENT, "no symbol is called '%s'", arg->text);
	return probe_add_step(parser, text, offset, false);
}

static int parse_memory(struct fetch_parser *parser, const char *text)
{
	bool in_file = text[1] == '+';
	unsigned long number;

	if (!in_file && !isdigit(text[1]))
		return parse_symbol(parser, text);
	if (in_file && !parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, text, "'%s': only a uprobe has a file", text);
	if (kstrtoul(text + 1 + in_file, 0, &number))
		return parser_refuse(parser, text, "'%s' is not %s", text + 1 + in_file,
				     in_file ? "an offset" : "an address");
	set_source(parser, in_file ? SOURCE_FILE : SOURCE_CONSTANT, number);
	return probe_add_step(parser, text, 0, false);
}

/* \NUMBER or \"TEXT" */
static int parse_immediate(struct fetch_parser *parser, const char *text)
{
	size_t len = strlen(text);
	unsigned long number;

	if (text[1] != '"') {
		if (text[1] == '-' ? kstrtol(text + 1, 0, (long *)&number) :
				     kstrtoul(text + 1, 0, &number))
			return parser_refuse(parser, text + 1, "'%s' is not a number", text + 1);
		return set_source(parser, SOURCE_CONSTANT, number);
	}
	if (len < 3 || text[len - 1] != '"')
		return parser_refuse(parser, text + len, "'%s' lacks its closing quote", text);
	parser->arg->text = kmemdup_nul(text + 2, len - 3, GFP_KERNEL);
	return parser->arg->text ? set_source(parser, SOURCE_TEXT, 0) : -ENOMEM;
}

/* Parse the operand @inner of the dereference, cast or per-CPU access at @outer. */
static int parse_address(struct fetch_parser *parser, const char *outer, char *inner)
{
	int err;

	if (parser->depth == TRACE_FETCH_NESTING)
		return parser_refuse(parser, outer, "an argument is nested at most %d deep",
				     TRACE_FETCH_NESTING);
	parser->depth++;
	err = probe_parse_fetch(parser, inner);
	parser->depth--;
	parser->bits = 0;
	if (!err && (parser->arg->source == SOURCE_COMM || parser->arg->source == SOURCE_TEXT))
		return parser_refuse(parser, inner, "'%s' is text, and not an address", inner);
	return err;
}

/* +-[u]OFFSET(FETCH) */
static int parse_dereference(struct fetch_parser *parser, char *text)
{
	char *inner = strchr(text, '('), *close = strrchr(text, ')');
	bool user = text[1] == 'u';
	long offset;
	int err;

	if (!inner)
		return parser_refuse(parser, text, "'%s' lacks the '(' after its offset", text);
	*inner++ = '\0';
	if (kstrtol(text + 1 + user, 0, &offset))
		return parser_refuse(parser, text, "'%s' is not an offset", text);
	if (!close || close < inner)
		return parser_refuse(parser, strchr(inner, '\0'), "'%s(%s' lacks its ')'", text, inner);
	if (close[1])
		return parser_refuse(parser, close + 1, "'%s' follows the last ')'", close + 1);
	*close = '\0';

	err = parse_address(parser, text, inner);
	parser->type = NULL;
	return err ?: probe_add_step(parser, inner, *text == '-' ? -offset : offset, user);
}

/* Replace the ')' that matches @open by a NUL, and return what follows it. NULL if there is none. */
static char *split_parentheses(char *open)
{
	for (int depth = 0; *open; open++) {
		depth += (*open == '(') - (*open == ')');
		if (!depth) {
			*open = '\0';
			return open + 1;
		}
	}
	return NULL;
}

/* The first "->" that is not inside parentheses, or the end of @text. */
static char *find_outer_arrow(char *text)
{
	for (int depth = 0; *text && (depth || !str_has_prefix(text, "->")); text++)
		depth += (*text == '(') - (*text == ')');
	return text;
}

static int refuse_unclosed(struct fetch_parser *parser, const char *open)
{
	return parser_refuse(parser, strchr(open, '\0'), "'%s' lacks its ')'", open);
}

/* (FETCH)->MEMBER..., or (STRUCT[,MEMBER]) before that or before a simple FETCH->MEMBER... */
static int parse_cast(struct fetch_parser *parser, char *text)
{
	char *operand = split_parentheses(text), *members;
	int err;

	if (!operand)
		return refuse_unclosed(parser, text);
	if (parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, text, "BTF has only the kernel's types");
	if (str_has_prefix(operand, "->"))
		return parse_address(parser, text, text + 1) ?: probe_btf_members(parser, operand);

	if (*operand == '(') {
		members = split_parentheses(operand);
		if (!members)
			return refuse_unclosed(parser, operand);
		operand++;
	} else {
		members = find_outer_arrow(operand);
	}
	if (!str_has_prefix(members, "->"))
		return parser_refuse(parser, members, "a cast needs '->' and a member after its operand");
	*members = '\0';
	err = parse_address(parser, text, operand);
	*members = '-';
	return err ?: probe_btf_cast(parser, text + 1, members);
}

/* this_cpu_ptr(FETCH) or this_cpu_read(FETCH), whose parenthesis is at @open. */
static int parse_this_cpu(struct fetch_parser *parser, char *text, char *open, bool read)
{
	char *members = split_parentheses(open);
	struct fetch_arg *arg = parser->arg, *inner;
	int err;

	if (parser_allows(parser, FETCH_FL_USER) || parser->scope->event)
		return parser_refuse(parser, text, "this kind of probe has no per-CPU variables");
	if (!members)
		return refuse_unclosed(parser, open);
	inner = kzalloc(sizeof(*inner), GFP_KERNEL);
	if (!inner)
		return -ENOMEM;
	arg->inner = inner;
	set_source(parser, SOURCE_THIS_CPU, 0);

	parser->arg = inner;
	err = parse_address(parser, text, open + 1);
	parser->arg = arg;
	if (err)
		return err;
	/* A per-CPU symbol is the pointer itself, and not a place to read one from. */
	if (open[1] == '@' && inner->source == SOURCE_SYMBOL)
		inner->bias = inner->steps[--inner->nr_steps];
	if (read) {
		fetch_push_step(arg, 0, false);
		probe_btf_pointee(parser);
	}
	return probe_btf_members(parser, members);
}

int probe_parse_fetch(struct fetch_parser *parser, char *text)
{
	bool read = str_has_prefix(text, "this_cpu_read(");

	if (read || str_has_prefix(text, "this_cpu_ptr("))
		return parse_this_cpu(parser, text, strchr(text, '('), read);

	switch (*text) {
	case '(':
		return parse_cast(parser, text);
	case '$':
		return parse_variable(parser, text);
	case '%':
		return parse_register(parser, text);
	case '@':
		return parse_memory(parser, text);
	case '\\':
		return parse_immediate(parser, text);
	case '+':
	case '-':
		return parse_dereference(parser, text);
	}
	if (!isalpha(*text) && *text != '_')
		return parser_refuse(parser, text, "'%s' begins with none of $ %% @ \\ + - ( or a name",
				     text);
	if (parser->scope->event)
		return parse_bare_field(parser, text);
	return probe_check_params(parser, text) ?: probe_btf_parse(parser, text);
}
