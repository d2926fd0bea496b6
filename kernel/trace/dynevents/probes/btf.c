// SPDX-License-Identifier: GPL-2.0
/* BTF arguments: parameters by name, casts, and "->" and "." member accesses. */
#include <linux/bpf.h>
#include <linux/btf.h>

#include "dynevents/probes/parse.h"
#include "lib/btf.h"

/* Maximum nesting depth of anonymous structures and unions. */
#define MAX_ANONYMOUS_DEPTH 16

/* The search costs about a million instructions, so it is done only on first use. */
static const struct btf_type *get_prototype(struct fetch_parser *parser)
{
	if (!parser->searched && parser->scope->function)
		parser->prototype = trace_btf_find_proto(parser->scope->function, &parser->function_btf);
	parser->searched = true;
	return parser->prototype;
}

void probe_btf_put(struct fetch_parser *parser)
{
	if (parser->prototype)
		btf_put(parser->function_btf);
	if (parser->cast_btf)
		btf_put(parser->cast_btf);
}

unsigned int probe_btf_nr_params(struct fetch_parser *parser)
{
	unsigned int count = get_prototype(parser) ? btf_type_vlen(parser->prototype) : 0;

	/* A "..." is listed last, with no type. */
	return count && !btf_params(parser->prototype)[count - 1].type ? count - 1 : count;
}

const char *probe_btf_param_name(struct fetch_parser *parser, unsigned int index)
{
	return btf_name_by_offset(parser->function_btf,
				  btf_params(parser->prototype)[index].name_off) ?: "";
}

static const struct btf_type *plain_type(const struct fetch_parser *parser, u32 id)
{
	return btf_type_skip_modifiers(parser->btf, id, NULL);
}

/* Add the member's bit offset to *@bit, and store its type and bitfield width in @parser. */
static bool find_member(struct fetch_parser *parser, const struct btf_type *owner, const char *name,
			unsigned int *bit, unsigned int depth)
{
	const struct btf_member *member;
	unsigned int i;

	if (!btf_type_is_struct(owner) || depth > MAX_ANONYMOUS_DEPTH)
		return false;
	for_each_member(i, owner, member) {
		const struct btf_type *type = plain_type(parser, member->type);

		if (!member->name_off) {
			if (!find_member(parser, type, name, bit, depth + 1))
				continue;
		} else if (!strcmp(btf_name_by_offset(parser->btf, member->name_off), name)) {
			parser->type = type;
			parser->bits = __btf_member_bitfield_size(owner, member);
		} else {
			continue;
		}
		*bit += __btf_member_bit_offset(owner, member);
		return true;
	}
	return false;
}

/* What a cast says of a pointer: it points @offset bytes into a @structure. */
struct cast {
	const struct btf_type *structure;
	unsigned int offset;
};

/* Step from the current value to its member @name, through a pointer if @arrow. */
static int enter_member(struct fetch_parser *parser, const char *name, bool arrow, struct cast cast)
{
	const struct btf_type *owner = cast.structure ?: parser->type;
	struct fetch_arg *arg = parser->arg;
	unsigned int bit = 0;

	if (!owner)
		return refuse_at(parser->why, name, -ENOENT, "BTF has no type in which to find '%s'",
				 name);
	if (!arrow && !arg->nr_steps)
		return refuse_at(parser->why, name, -EOPNOTSUPP,
				 "'%s': a parameter's members are accessible only through '->'", name);
	if (arrow && !cast.structure && !btf_type_is_ptr(owner))
		return parser_refuse(parser, name, "the value before '->%s' is not a pointer", name);
	if (arrow && !cast.structure)
		owner = plain_type(parser, owner->type);
	if (!btf_type_is_struct(owner))
		return parser_refuse(parser, name, "'%s' follows neither a structure nor a union", name);
	if (!find_member(parser, owner, name, &bit, 0))
		return refuse_at(parser->why, name, -ENOENT, "'%s' has no member '%s'",
				 btf_name_by_offset(parser->btf, owner->name_off), name);

	parser->first_bit = bit % BITS_PER_BYTE;
	if (arrow)
		return probe_add_step(parser, name, (long)(bit / BITS_PER_BYTE) - cast.offset, false);
	arg->steps[arg->nr_steps - 1] += bit / BITS_PER_BYTE;
	return 0;
}

static int use_retval(struct fetch_parser *parser, const char *at)
{
	if (!get_prototype(parser))
		return 0;
	if (!parser->prototype->type)
		return refuse_at(parser->why, at, -ENOENT, "'%.100s' returns nothing",
				 parser->scope->function);
	parser->btf = parser->function_btf;
	parser->type = plain_type(parser, parser->prototype->type);
	return 0;
}

static int use_parameter(struct fetch_parser *parser, const char *name)
{
	if (!get_prototype(parser))
		return refuse_at(parser->why, name, -ENOENT,
				 "BTF does not know this function, so use $argN for '%s'", name);
	for (unsigned int i = parser->scope->hidden; i < probe_btf_nr_params(parser); i++) {
		if (!strcmp(probe_btf_param_name(parser, i), name)) {
			parser->btf = parser->function_btf;
			parser->type = plain_type(parser, btf_params(parser->prototype)[i].type);
			return probe_use_param(parser, i);
		}
	}
	return refuse_at(parser->why, name, -ENOENT, "no parameter is called '%s'; $arg* lists them",
			 name);
}

static int parse_members(struct fetch_parser *parser, char *text, struct cast cast)
{
	int err = 0;

	while (*text && !err) {
		bool arrow = *text == '-';
		char *name, separator;

		if (arrow ? text[1] != '>' : *text != '.')
			return parser_refuse(parser, text, "'%s' begins with neither '->' nor '.'", text);
		name = text + 1 + arrow;
		text = name + strcspn(name, ".-");
		separator = *text;
		*text = '\0';
		err = enter_member(parser, name, arrow, cast);
		*text = separator;
		cast = (struct cast){};
	}
	return err;
}

int probe_btf_members(struct fetch_parser *parser, char *text)
{
	return parse_members(parser, text, (struct cast){});
}

int probe_btf_parse(struct fetch_parser *parser, char *text)
{
	char *members = text + strcspn(text, ".-"), separator = *members;
	int err;

	*members = '\0';
	err = *text == '$' ? use_retval(parser, text) : use_parameter(parser, text);
	*members = separator;
	return err ?: probe_btf_members(parser, members);
}

/* Find the offset of "MEMBER[.MEMBER]..." in the structure of @cast. */
static int find_container_offset(struct fetch_parser *parser, char *path, struct cast *cast)
{
	const char *start = path, *arrow = strstr(path, "->"), *name;
	unsigned int bit = 0;

	if (arrow && arrow != path)
		return parser_refuse(parser, arrow, "a cast's member must lie in the structure itself");
	for (parser->type = cast->structure; (name = strsep(&path, "."));)
		if (!find_member(parser, parser->type, name, &bit, 0))
			return refuse_at(parser->why, name, -ENOENT, "the cast has no member '%s'", name);
	if (bit % BITS_PER_BYTE || parser->bits)
		return parser_refuse(parser, start, "nothing can point to the bitfield '%s'", start);
	cast->offset = bit / BITS_PER_BYTE;
	return 0;
}

int probe_btf_cast(struct fetch_parser *parser, char *member, char *text)
{
	const char *name = strsep(&member, ",");
	struct btf *btf;
	struct cast cast = { trace_btf_find_struct(name, &btf) };

	if (!cast.structure)
		return refuse_at(parser->why, name, -ENOENT, "BTF has no structure or union '%s'", name);
	if (parser->cast_btf)
		btf_put(parser->cast_btf);
	parser->cast_btf = btf;
	parser->btf = btf;
	return (member ? find_container_offset(parser, member, &cast) : 0) ?:
	       parse_members(parser, text, cast);
}

bool probe_btf_is_pointer(const struct fetch_parser *parser)
{
	return parser->type && btf_type_is_ptr(parser->type);
}

void probe_btf_pointee(struct fetch_parser *parser)
{
	parser->type = probe_btf_is_pointer(parser) ? plain_type(parser, parser->type->type) : NULL;
}

unsigned int probe_btf_value_size(const struct fetch_parser *parser)
{
	const struct btf_type *type = parser->type;

	if (type && (btf_type_is_small_int(type) || btf_is_any_enum(type)))
		return type->size;
	return probe_btf_is_pointer(parser) ? sizeof(long) : 0;
}

void probe_btf_set_type(struct fetch_parser *parser)
{
	struct probe_field *field = &parser->arg->field;
	const struct btf_type *type = parser->type;

	if (parser->bits) {
		unsigned int bytes = BITS_TO_BYTES(parser->first_bit + parser->bits);

		field->form = FORM_UNSIGNED;
		field->size = min(roundup_pow_of_two(bytes), sizeof(u64));
	} else if (btf_type_is_small_int(type) || btf_is_any_enum(type)) {
		field->form = btf_type_is_int(type) && !btf_type_is_signed_int(type) ?
			      FORM_UNSIGNED : FORM_SIGNED;
		field->size = type->size;
	}
}

static bool is_char(const struct fetch_parser *parser, u32 id)
{
	const struct btf_type *type = plain_type(parser, id);

	return btf_type_is_int(type) && type->size == 1;
}

/* A char array is the string itself. A char pointer needs one more dereference. */
int probe_btf_string(struct fetch_parser *parser, const char *at)
{
	const struct btf_type *type = parser->type;

	if (btf_type_is_array(type) && is_char(parser, btf_array(type)->type))
		return 0;
	if (!btf_type_is_ptr(type) || !is_char(parser, type->type))
		return parser_refuse(parser, at, "'%s' is neither an array of char nor a pointer to one",
				     at);
	fetch_push_step(parser->arg, 0, false);
	return 0;
}
