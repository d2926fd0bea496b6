// SPDX-License-Identifier: GPL-2.0
/* The part of an argument after the ':', and whether it suits what comes before. */
#include <linux/ctype.h>
#include <linux/dcache.h>
#include <linux/fs.h>

#include "dynevents/probes/parse.h"

static const struct {
	const char *name;
	u8 form, size;
} types[] = {
	{ "u8", FORM_UNSIGNED, 1 }, { "u16", FORM_UNSIGNED, 2 },
	{ "u32", FORM_UNSIGNED, 4 }, { "u64", FORM_UNSIGNED, 8 },
	{ "s8", FORM_SIGNED, 1 }, { "s16", FORM_SIGNED, 2 },
	{ "s32", FORM_SIGNED, 4 }, { "s64", FORM_SIGNED, 8 },
	{ "x8", FORM_HEX, 1 }, { "x16", FORM_HEX, 2 },
	{ "x32", FORM_HEX, 4 }, { "x64", FORM_HEX, 8 },
	{ "char", FORM_CHAR, 1 },
	{ "symbol", FORM_SYMBOL, sizeof(long) },
	{ "string", FORM_STRING, sizeof(u32) },
	{ "ustring", FORM_USER_STRING, sizeof(u32) },
	{ "symstr", FORM_SYMBOL_STRING, sizeof(u32) },
};

static bool set_shape(struct fetch_arg *arg, const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(types); i++) {
		if (!strcmp(types[i].name, name)) {
			arg->shape.form = types[i].form;
			arg->shape.size = types[i].size;
			return true;
		}
	}
	return false;
}

/* Cuts "[COUNT]" off @type. */
static int parse_array(struct fetch_parser *parser, char *type)
{
	char *count = strchr(type, '['), *close;
	unsigned int elements;

	if (!count)
		return 0;
	close = strchrnul(count, ']');
	if (!*close)
		return parser_refuse(parser, close, "'%s' lacks its ']'", type);
	if (close[1])
		return parser_refuse(parser, close + 1, "'%s' follows the ']'", close + 1);
	*count++ = '\0';
	*close = '\0';
	if (kstrtouint(count, 0, &elements) || !elements || elements > MAX_FETCH_ARRAY)
		return parser_refuse(parser, count, "'%s' is not a number from 1 to %d", count,
				     MAX_FETCH_ARRAY);
	parser->arg->shape.count = elements;
	return 0;
}

/* bWIDTH@SHIFT/SIZE */
static int parse_bitfield(struct fetch_parser *parser, const char *type)
{
	struct fetch_arg *arg = parser->arg;
	int width, shift, size, len = 0;

	if (sscanf(type, "b%4i@%4i/%4i%n", &width, &shift, &size, &len) != 3 || type[len])
		return parser_refuse(parser, type, "'%s' is not bWIDTH@SHIFT/SIZE", type);
	if (size != 8 && size != 16 && size != 32 && size != 64)
		return parser_refuse(parser, type, "'%s': the size must be 8, 16, 32 or 64", type);
	if (width <= 0 || shift < 0 || width + shift > size)
		return parser_refuse(parser, type, "'%s': those are no bits among %d", type, size);
	arg->shape.form = FORM_UNSIGNED;
	arg->shape.size = size / BITS_PER_BYTE;
	arg->shift = shift;
	arg->width = width;
	return 0;
}

/* %pd is the name of a dentry, and %pD that of a file. */
static int parse_file_name(struct fetch_parser *parser, const char *type)
{
	struct fetch_arg *arg = parser->arg;

	if (parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, type, "'%s' needs the kernel's memory", type);
	if (type[2] == 'D')
		fetch_push_step(arg, offsetof(struct file, f_path.dentry), false);
	fetch_push_step(arg, offsetof(struct dentry, d_name.name), false);
	fetch_push_step(arg, 0, false);
	set_shape(arg, "string");
	parser->type = NULL;
	return 0;
}

static int parse_written(struct fetch_parser *parser, char *type)
{
	int err;

	if (!strcmp(type, "%pd") || !strcmp(type, "%pD"))
		return parse_file_name(parser, type);
	err = parse_array(parser, type);
	if (err || set_shape(parser->arg, type))
		return err;
	if (type[0] == 'b' && isdigit(type[1]))
		return parse_bitfield(parser, type);
	return parser_refuse(parser, type, "no type is called '%s'; README lists them", type);
}

/* A member that BTF knows as a bitfield is cut out of whatever type it is read as. */
static int take_member_bits(struct fetch_parser *parser, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;
	int spare = arg->shape.size * BITS_PER_BYTE - parser->first_bit - parser->bits;

	if (spare < 0)
		return parser_refuse(parser, fetch, "the bits of this member do not fit in %u bytes",
				     arg->shape.size);
	arg->shift = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? spare : parser->first_bit;
	arg->width = parser->bits;
	return 0;
}

/* Registers, parameters and the stack hold a pointer to text, which takes a "+0()". */
static bool may_be_text(const struct fetch_arg *arg)
{
	return arg->nr_steps || arg->source == SOURCE_CONSTANT || arg->source >= SOURCE_SIGNED_FIELD;
}

static int check_suits(struct fetch_parser *parser, const char *type, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;
	struct probe_field *shape = &arg->shape;

	if ((arg->source == SOURCE_COMM || arg->source == SOURCE_TEXT) &&
	    (shape->form != FORM_STRING || shape->count || arg->nr_steps))
		return parser_refuse(parser, type, "'%s' can only be a string", fetch);
	if (shape->form == FORM_SYMBOL_STRING && parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, type, "'symstr' knows only the kernel's symbols");
	if (shape->count && (!arg->nr_steps || shape->form == FORM_SYMBOL_STRING))
		return parser_refuse(parser, type, "an array lies in memory, as in +0(FETCH):%s[%u]",
				     fetch_is_string(shape) ? "string" : type, shape->count);

	if (fetch_reads_string(shape) && parser->type && !shape->count)
		return probe_btf_string(parser, fetch);
	if (fetch_reads_string(shape) && !may_be_text(arg))
		return parser_refuse(parser, type, "text lies in memory, as in +0(%s):%s", fetch, type);
	if (parser->bits && !arg->width && !fetch_is_string(shape))
		return take_member_bits(parser, fetch);
	return 0;
}

int probe_parse_type(struct fetch_parser *parser, char *type, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;

	if (type)
		return parse_written(parser, type) ?: check_suits(parser, type, fetch);

	arg->shape.form = FORM_HEX;
	arg->shape.size = sizeof(long);
	if (arg->source == SOURCE_COMM || arg->source == SOURCE_TEXT)
		set_shape(arg, "string");
	else if (parser->type)
		probe_btf_set_type(parser);
	return check_suits(parser, fetch, fetch);
}
