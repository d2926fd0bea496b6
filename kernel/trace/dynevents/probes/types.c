// SPDX-License-Identifier: GPL-2.0
/* Parsing the TYPE part of an argument, and checking it against the FETCH part. */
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
	{ "errno", FORM_ERRNO, sizeof(s64) },
	{ "port", FORM_PORT, sizeof(u16) },
	{ "ipv4", FORM_IPV4, sizeof(u32) },
	{ "ipv6", FORM_IPV6, sizeof(u64) },
	{ "string", FORM_STRING, sizeof(u32) },
	{ "ustring", FORM_USER_STRING, sizeof(u32) },
	{ "symstr", FORM_SYMBOL_STRING, sizeof(u32) },
};

static bool set_type(struct fetch_arg *arg, const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(types); i++) {
		if (!strcmp(types[i].name, name)) {
			arg->field.form = types[i].form;
			arg->field.size = types[i].size;
			return true;
		}
	}
	return false;
}

/* Parse "[COUNT]", and strip it from @type. */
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
	parser->arg->field.count = elements;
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
		return parser_refuse(parser, type, "'%s': the bits do not lie within %d", type, size);
	arg->field.form = FORM_UNSIGNED;
	arg->field.size = size / BITS_PER_BYTE;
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
	set_type(arg, "string");
	parser->type = NULL;
	return 0;
}

static int parse_given_type(struct fetch_parser *parser, char *type)
{
	int err;

	if (!strcmp(type, "%pd") || !strcmp(type, "%pD"))
		return parse_file_name(parser, type);
	err = parse_array(parser, type);
	if (err || set_type(parser->arg, type))
		return err;
	if (type[0] == 'b' && isdigit(type[1]))
		return parse_bitfield(parser, type);
	return parser_refuse(parser, type, "no type is called '%s'; README lists them", type);
}

/* If BTF says that the member is a bitfield, extract its bits from whatever type is read. */
static int set_member_bits(struct fetch_parser *parser, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;
	int unused = arg->field.size * BITS_PER_BYTE - parser->first_bit - parser->bits;

	if (unused < 0)
		return parser_refuse(parser, fetch, "the bits of this member do not fit in %u bytes",
				     arg->field.size);
	arg->shift = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? unused : parser->first_bit;
	arg->width = parser->bits;
	arg->converted = true;
	return 0;
}

/* A register, parameter or stack slot can only point to a string, and so needs "+0()". */
static bool may_be_string(const struct fetch_arg *arg)
{
	return arg->nr_steps || arg->source == SOURCE_CONSTANT || arg->source >= SOURCE_SIGNED_FIELD;
}

/* An array in another event's record, or a pointer by BTF, is the address of the 16 bytes. */
static int locate_ipv6(struct fetch_parser *parser, const char *type, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;

	if (probe_btf_is_pointer(parser) || (!arg->nr_steps && arg->source == SOURCE_ARRAY_FIELD))
		fetch_push_step(arg, 0, false);
	if (!arg->nr_steps)
		return parser_refuse(parser, type, "'ipv6' is read from memory, as in +0(%s):ipv6", fetch);
	arg->field.count = 2;
	return 0;
}

/* errno, port, ipv4 and ipv6 */
static int check_readable_type(struct fetch_parser *parser, const char *type, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;
	enum fetch_form form = arg->field.form;

	if (parser->bits)
		return parser_refuse(parser, type, "the bitfield '%s' cannot have the type '%s'", fetch, type);
	if (arg->field.count && (form == FORM_ERRNO || form == FORM_IPV6))
		return parser_refuse(parser, type, "there are no arrays of '%s'", type);
	if (form == FORM_IPV6)
		return locate_ipv6(parser, type, fetch);
	if (form == FORM_ERRNO)
		arg->value_size = probe_btf_value_size(parser) ?: arg->nr_steps ? sizeof(int) : 0;
	arg->converted = true;
	return 0;
}

static int check_type(struct fetch_parser *parser, const char *type, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;
	struct probe_field *field = &arg->field;

	arg->value_size = field->size;
	arg->converted = arg->width;
	if ((arg->source == SOURCE_COMM || arg->source == SOURCE_TEXT) &&
	    (field->form != FORM_STRING || field->count || arg->nr_steps))
		return parser_refuse(parser, type, "'%s' can only be a string", fetch);
	if (arg->source == SOURCE_DURATION && (field->form > FORM_HEX || field->count || arg->nr_steps))
		return parser_refuse(parser, type, "'%s' can only be a number, such as u64", fetch);
	if (field->form == FORM_SYMBOL_STRING && parser_allows(parser, FETCH_FL_USER))
		return parser_refuse(parser, type, "'symstr' knows only the kernel's symbols");
	if (field->count && (!arg->nr_steps || field->form == FORM_SYMBOL_STRING))
		return parser_refuse(parser, type, "an array needs an address, as in +0(FETCH):%s[%u]",
				     fetch_is_string(field) ? "string" : type, field->count);

	if (field->form >= FORM_ERRNO && field->form <= FORM_IPV6)
		return check_readable_type(parser, type, fetch);
	if (fetch_reads_string(field) && parser->type && !field->count)
		return probe_btf_string(parser, fetch);
	if (fetch_reads_string(field) && !may_be_string(arg))
		return parser_refuse(parser, type, "a string needs an address, as in +0(%s):%s", fetch, type);
	if (parser->bits && !arg->width && !fetch_is_string(field))
		return set_member_bits(parser, fetch);
	return 0;
}

int probe_parse_type(struct fetch_parser *parser, char *type, const char *fetch)
{
	struct fetch_arg *arg = parser->arg;

	if (type)
		return parse_given_type(parser, type) ?: check_type(parser, type, fetch);

	arg->field.form = FORM_HEX;
	arg->field.size = sizeof(long);
	if (arg->source == SOURCE_COMM || arg->source == SOURCE_TEXT)
		set_type(arg, "string");
	else if (arg->source == SOURCE_DURATION)
		set_type(arg, "u64");
	else if (parser->type)
		probe_btf_set_type(parser);
	return check_type(parser, fetch, fetch);
}
