// SPDX-License-Identifier: GPL-2.0
/* Compiling a probe's argument list: names, $arg*, and the layout of the record. */
#include <linux/kallsyms.h>
#include <linux/slab.h>

#include "dynevents/probes/parse.h"
#include "lib/nofault.h"
#include "output/fields.h"

static bool name_is_taken(const struct fetch_parser *parser, const char *name)
{
	static const char *const reserved[] = {
		"common_tgid", "__probe_ip", "__probe_ret_ip", "__probe_func",
	};

	for (const struct fetch_arg *arg = parser->program->args; arg < parser->arg; arg++)
		if (!strcmp(arg->field.name, name))
			return true;
	return trace_output_find_field(trace_output_common_fields, name, strlen(name)) ||
	       match_string(reserved, ARRAY_SIZE(reserved), name) >= 0;
}

/* An unnamed argument is named after the parameter that it fetches, or else "argN". */
static int name_arg(struct fetch_parser *parser, const char *word, const char *equals,
		    const char *text)
{
	size_t len = equals ? equals - word : strcspn(text, ":");
	char *name = parser->arg->field.name;

	if (equals && !len)
		return parser_refuse(parser, word, "a name must precede the '='");
	if (equals && len > MAX_FETCH_NAME)
		return parser_refuse(parser, word, "'%.32s...' is longer than %d characters", word,
				     MAX_FETCH_NAME);
	if (len <= MAX_FETCH_NAME)
		strscpy(name, equals ? word : text, len + 1);

	if (equals && !dynevent_name_valid(name))
		return parser_refuse(parser, word, "'%s' is not a valid C identifier", name);
	if (!equals && (!dynevent_name_valid(name) || strstr(text, ":%p")))
		sprintf(name, "arg%u", parser->program->count);
	if (name_is_taken(parser, name))
		return parser_refuse(parser, word, "the event has a field '%s' already", name);
	return 0;
}

/* Parse FETCH[:TYPE], from a copy so that the definition is not modified. */
static int parse_text(struct fetch_parser *parser, const char *text)
{
	int limit = strstr(text, "->") ? MAX_FETCH_TEXT : TRACE_FETCH_PLAIN_TEXT;
	char copy[MAX_FETCH_TEXT + 1], *type;
	int err;

	if (!*text)
		return parser_refuse(parser, text, "nothing follows '%s='", parser->arg->field.name);
	if (strscpy(copy, text, limit + 1) < 0)
		return parser_refuse(parser, text, "'%.32s...' is longer than %d characters", text, limit);
	type = strchr(strrchr(copy, '"') ?: copy, ':');
	if (type)
		*type++ = '\0';

	parser->type = NULL;
	parser->first_bit = 0;
	parser->bits = 0;
	err = probe_parse_fetch(parser, copy) ?: probe_parse_type(parser, type, copy);
	if (err && parser->why && parser->why->at)
		parser->why->at = text + (parser->why->at - copy);
	return err;
}

static int layout_arg(struct fetch_parser *parser, const char *word)
{
	struct probe_field *field = &parser->arg->field;
	struct fetch_program *program = parser->program;

	field->offset = program->size;
	program->size += field->size * fetch_nr_elems(field);
	if (program->size - program->args[0].field.offset > MAX_FETCH_BYTES)
		return refuse_at(parser->why, word, -E2BIG,
				 "with '%s' the arguments take more than %d bytes", field->name,
				 MAX_FETCH_BYTES);
	return 0;
}

static int add_arg(struct fetch_parser *parser, const char *word, unsigned int index)
{
	const char *equals = memchr(word, '=', strcspn(word, "\""));
	const char *text = equals ? equals + 1 : word;
	unsigned int count = parser->program->count;
	struct fetch_program *program;

	if (count == MAX_FETCH_ARGS)
		return refuse_at(parser->why, word, -E2BIG, "a probe has at most %d arguments",
				 MAX_FETCH_ARGS);
	program = krealloc(parser->program, struct_size(program, args, count + 1), GFP_KERNEL);
	if (!program)
		return -ENOMEM;
	parser->program = program;
	parser->arg = &program->args[program->count++];
	*parser->arg = (struct fetch_arg){ .word = index, .expr = kstrdup(text, GFP_KERNEL) };
	if (!parser->arg->expr)
		return -ENOMEM;
	return name_arg(parser, word, equals, text) ?: parse_text(parser, text) ?:
	       layout_arg(parser, word);
}

/* Add an argument as if @word had been the parameter's name followed by @type. */
static int add_parameter(struct fetch_parser *parser, unsigned int parameter, const char *type,
			 const char *word, unsigned int index)
{
	char *text __free(kfree) = kasprintf(GFP_KERNEL, "%s%s",
					     probe_btf_param_name(parser, parameter), type);
	int err = text ? add_arg(parser, text, index) : -ENOMEM;
	const char *colon = text ? strchr(text, ':') : NULL;
	struct refusal *why = parser->why;

	/* The caret belongs in the line as it was typed: in the type, or else at the word. */
	if (err && why)
		why->at = colon && why->at > colon ? type + (why->at - colon) : word;
	return err;
}

static int add_all_parameters(struct fetch_parser *parser, char *const *words, unsigned int index)
{
	const char *word = words[index];
	int err = probe_check_params(parser, word);

	if (err)
		return err;
	for (unsigned int i = 0; i < index; i++)
		if (!strcmp(words[i], word))
			return parser_refuse(parser, word, "'$arg*' may be used only once");
	if (probe_btf_nr_params(parser) <= parser->scope->hidden)
		return refuse_at(parser->why, word, -EOPNOTSUPP,
				 "'$arg*' needs BTF, which lists no parameters here");
	for (unsigned int i = parser->scope->hidden; i < probe_btf_nr_params(parser) && !err; i++)
		err = add_parameter(parser, i, "", word, index);
	return err;
}

/* With BTF, a plain $argN gets the name and type of its parameter. */
static int add_word(struct fetch_parser *parser, char *const *words, unsigned int index)
{
	unsigned int hidden = parser->scope->hidden;
	const char *word = words[index];
	unsigned int number = 0;
	int len = 0;

	if (!strcmp(word, "$arg*"))
		return add_all_parameters(parser, words, index);
	if (sscanf(word, "$arg%8u%n", &number, &len) != 1 || !number ||
	    (word[len] && word[len] != ':') ||
	    !parser_allows(parser, FETCH_FL_PARAMS) || probe_btf_nr_params(parser) <= hidden)
		return add_arg(parser, word, index);
	if (number > probe_btf_nr_params(parser) - hidden)
		return refuse_at(parser->why, word, -ENOENT, "'%.32s': there are only %u parameters",
				 word, probe_btf_nr_params(parser) - hidden);
	return add_parameter(parser, hidden + number - 1, word + len, word, index);
}

/* Each string may have this many bytes, unless there are too many strings for that. */
#define USUAL_STRING 64U

/* Even with the maximum number of strings, each has room for a few characters. */
static_assert(MAX_FETCH_STRINGS_BYTES / (MAX_FETCH_BYTES / sizeof(u32)) > sizeof(TRUNCATED_MARK));

static void size_strings(struct fetch_program *program)
{
	unsigned int text = 0, strings = 0;
	const struct fetch_arg *arg;

	for_each_fetch_arg(arg, program) {
		unsigned int limit = MAX_FETCH_STRING;

		if (!fetch_is_string(&arg->field))
			continue;
		if (arg->field.form == FORM_SYMBOL_STRING)
			limit = KSYM_SYMBOL_LEN;
		else if (arg->source == SOURCE_COMM || arg->source == SOURCE_TEXT)
			limit = max_t(unsigned int, USUAL_STRING, strlen(arg->text ?: "") + 1);
		text += limit * fetch_nr_elems(&arg->field);
		strings += fetch_nr_elems(&arg->field);
	}
	text = min(text, MAX_FETCH_STRINGS_BYTES);
	program->max_size = program->size + text;
	program->str_min = strings ? min(text / strings, USUAL_STRING) : 0;
	program->unreserved = program->max_size - strings * program->str_min;
}

struct fetch_program *probe_args_compile(char *const *words, int count, const struct fetch_scope *scope,
					 bool returns, unsigned int offset, struct refusal *why)
{
	struct fetch_parser parser = { .scope = scope, .returns = returns, .why = why };
	int err = 0;

	parser.program = kzalloc(sizeof(*parser.program), GFP_KERNEL);
	if (!parser.program)
		return ERR_PTR(-ENOMEM);
	parser.program->size = offset;
	parser.program->user = scope->flags & FETCH_FL_USER;

	for (int i = 0; i < count && !err; i++)
		err = add_word(&parser, words, i);
	probe_btf_put(&parser);
	if (err) {
		probe_args_free(parser.program);
		return ERR_PTR(err);
	}
	size_strings(parser.program);
	probe_args_find_registers(parser.program);
	return parser.program;
}

static void free_arg(struct fetch_arg *arg)
{
	if (arg->inner)
		free_arg(arg->inner);
	kfree(arg->inner);
	kfree(arg->text);
	kfree(arg->expr);
}

void probe_args_free(struct fetch_program *program)
{
	struct fetch_arg *arg;

	if (!program)
		return;
	for_each_fetch_arg(arg, program)
		free_arg(arg);
	kfree(program);
}

int probe_args_resolve(struct fetch_program *program, struct refusal *why)
{
	struct fetch_arg *arg;

	for_each_fetch_arg(arg, program) {
		for_each_nested_arg(part, arg) {
			if (part->source != SOURCE_SYMBOL)
				continue;
			part->operand = kallsyms_lookup_name(part->text);
			if (!part->operand)
				return refuse(why, -ENOENT, "no symbol is called '%s'", part->text);
		}
	}
	return 0;
}
