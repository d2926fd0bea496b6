// SPDX-License-Identifier: GPL-2.0
/* Parsing FIELD[.MODIFIER]: a field of the event, or one that every hit has, such as common_cpu. */
#include <linux/inet.h>

#include "hist/internal.h"
#include "output/fields.h"

const struct hist_type hist_u64 = { "u64", sizeof(u64) };

#define CPU_TYPE	{ "unsigned int", sizeof(int) }
#define STACK_TYPE	{ "unsigned long[]", .kind = HIST_STACK }

/*
 * Fields that are not in the record. One with a @canonical name is an alias, and an
 * event's own field of the same name takes precedence over it.
 */
static const struct common_field {
	const char *name;
	enum hist_op op;
	struct hist_type type;
	const char *canonical;
} common_fields[] = {
	{ "common_timestamp",	OP_TIME,	{ "u64", sizeof(u64) } },
	{ "common_comm",	OP_COMM,	{ "char[16]", TASK_COMM_LEN, HIST_STRING } },
	{ "common_cpu",		OP_CPU,		CPU_TYPE },
	{ "cpu",		OP_CPU,		CPU_TYPE,	"common_cpu" },
	{ "CPU",		OP_CPU,		CPU_TYPE,	"common_cpu" },
	{ "common_tgid",	OP_TGID,	{ "pid_t", sizeof(pid_t), .is_signed = true } },
#ifdef CONFIG_CGROUPS
	{ "common_cgroup",	OP_CGROUP,	{ "u64", sizeof(u64) } },
#endif
	{ "common_stacktrace",	OP_STACK,	STACK_TYPE },
	{ "stacktrace",		OP_STACK,	STACK_TYPE,	"common_stacktrace" },
	{ "STACKTRACE",		OP_STACK,	STACK_TYPE,	"common_stacktrace" },
	{ "hitcount",		OP_CONSTANT,	{ "u64", sizeof(u64) } },
};

/* In the order of enum hist_modifier, from MOD_HEX. */
static const char *const modifiers[] = {
	"hex", "sym", "sym-offset", "execname", "syscall", "stacktrace", "log2", "usecs", "percent",
	"graph", "path",
};

struct hist_name hist_split_name(struct hist_parser *p, const char *text)
{
	const char *first = strchr(text, '.'), *second = first ? strchr(first + 1, '.') : NULL;
	struct trace_event_call *call = p->cmd->file->call;
	struct hist_name name = { .rest = text, .own = true };

	if (second) {
		name.system = hist_sprintf(p, "%.*s", (int)(first - text), text);
		name.event = hist_sprintf(p, "%.*s", (int)(second - first - 1), first + 1);
		name.rest = second + 1;
		name.own = !strcmp(name.system, event_system(call)) &&
			   !strcmp(name.event, trace_event_name(call));
	}
	return name;
}

static const struct trace_event_fields *find_field(struct hist_parser *p, const char *name,
						   size_t len)
{
	return trace_output_find_field(trace_output_common_fields, name, len) ?:
	       trace_output_find_field(event_fields(p->cmd->file->call), name, len);
}

static const struct common_field *find_common_field(const char *name, size_t len)
{
	for (int i = 0; i < ARRAY_SIZE(common_fields); i++)
		if (!strncmp(common_fields[i].name, name, len) && !common_fields[i].name[len])
			return &common_fields[i];
	return NULL;
}

bool hist_has_field(struct hist_parser *p, const char *text)
{
	size_t len = strcspn(text, ".");

	return find_field(p, text, len) || find_common_field(text, len);
}

/* A pointer to a string is read as a number: the string may be freed, or in user space. */
static struct hist_step *field_step(struct hist_parser *p, const struct trace_event_fields *field)
{
	struct hist_type type = { field->type, MAX_HIST_TEXT, HIST_STRING };
	struct hist_step *step;
	enum hist_op op;

	switch (field->filter_type) {
	case FILTER_STATIC_STRING:
		op = OP_CHARS;
		type.size = field->size ?: MAX_HIST_TEXT;
		break;
	case FILTER_DYN_STRING:
		op = OP_DATA_LOC;
		break;
	case FILTER_RDYN_STRING:
		op = OP_REL_LOC;
		break;
	case FILTER_IPV6:
		op = OP_IPV6;
		type.size = INET6_ADDRSTRLEN;
		break;
	case FILTER_STACKTRACE:
		op = OP_STORED_STACK;
		type.kind = HIST_STACK;
		break;
	default:
		if (field->size > sizeof(u64) || !is_power_of_2(field->size))
			return ERR_PTR(hist_refuse(p, field->name, -EINVAL,
						   "'%s' is a %s, neither a number nor a string",
						   field->name, field->type));
		op = OP_NUMBER;
		type = (struct hist_type){ field->type, field->size, .is_signed = field->is_signed };
		type.filter_type = field->filter_type;
	}

	step = hist_add_step(p, op, type);
	if (IS_ERR(step))
		return step;
	step->offset = field->offset;
	step->shift = type.is_signed ? 64 - type.size * BITS_PER_BYTE : 0;
	return step;
}

static int parse_field_name(struct hist_parser *p, const char *name, struct hist_term *term)
{
	const struct common_field *common = find_common_field(name, strlen(name));
	const struct trace_event_fields *field = find_field(p, name, strlen(name));

	*term = (struct hist_term){ .text = name, .label = name };
	if (field && (!common || common->canonical)) {
		term->step = field_step(p, field);
		return PTR_ERR_OR_ZERO(term->step);
	}
	if (!common)
		return hist_refuse(p, name, -EINVAL, "%s has no field '%.64s'; see its format",
				   trace_event_name(p->cmd->file->call), name);

	term->step = hist_add_step(p, common->op, common->type);
	if (IS_ERR(term->step))
		return PTR_ERR(term->step);
	term->text = common->canonical ?: name;
	if (common->op == OP_STACK)
		term->label = term->text;
	if (common->op == OP_CONSTANT)
		term->step->constant = 1;
	p->uses_time |= common->op == OP_TIME;
	return 0;
}

/* .log2 and .buckets change the value itself, so that a range of values shares an entry. */
static int add_grouping(struct hist_parser *p, struct hist_term *term, enum hist_op op, u64 width)
{
	struct hist_step *step = hist_add_step(p, op, term->step->type);

	if (IS_ERR(step))
		return PTR_ERR(step);
	step->type.is_signed = false;
	step->left = term->step->at;
	step->constant = width;
	term->step = step;
	return 0;
}

static int parse_buckets(struct hist_parser *p, struct hist_term *term, const char *text)
{
	u64 width;

	text += *text == '=';
	if (kstrtou64(text, 0, &width) || !width)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is no width for .buckets=WIDTH", text);
	term->modifier = MOD_BUCKETS;
	term->text = hist_sprintf(p, "%s.buckets=%llu", term->text, width);
	return add_grouping(p, term, OP_BUCKET, width);
}

static int parse_modifier(struct hist_parser *p, struct hist_term *term, const char *text)
{
	int index = match_string(modifiers, ARRAY_SIZE(modifiers), text);
	enum hist_modifier modifier = index < 0 ? MOD_BUCKETS : MOD_HEX + index;
	struct hist_type *type = &term->step->type;

	if (index < 0 && !str_has_prefix(text, "buckets"))
		return hist_refuse(p, text, -EINVAL, "no modifier is called '%.64s'", text);
	if (modifier == MOD_EXECNAME && strcmp(term->label, "common_pid"))
		return hist_refuse(p, text, -EINVAL, "'execname' is only for common_pid");
	if (modifier == MOD_PATH && term->step->op != OP_CGROUP)
		return hist_refuse(p, text, -EINVAL, "'path' is only for common_cgroup");
	if (type->kind != (modifier == MOD_STACKTRACE ? HIST_STACK : HIST_NUMBER))
		return hist_refuse(p, term->label, -EINVAL, "'%s' is not a %s, as .%.64s needs",
				   term->label, modifier == MOD_STACKTRACE ? "stack" : "number", text);

	if (modifier == MOD_BUCKETS)
		return parse_buckets(p, term, text + strlen("buckets"));
	if (modifier == MOD_STACKTRACE)
		return 0;
	term->modifier = modifier;
	term->text = hist_sprintf(p, "%s.%s", term->text, text);
	type->usecs = modifier == MOD_USECS;
	return modifier == MOD_LOG2 ? add_grouping(p, term, OP_LOG2, 0) : 0;
}

int hist_parse_field(struct hist_parser *p, const char *text, struct hist_term *term)
{
	struct hist_name name = hist_split_name(p, text);
	const char *dot = strchrnul(name.rest, '.');
	const char *field = hist_sprintf(p, "%.*s", (int)(dot - name.rest), name.rest);
	int err;

	if (!name.own)
		return hist_refuse(p, field, -EINVAL,
				   "'%.100s' is no field of this event; another's needs a $variable",
				   text);
	err = parse_field_name(p, field, term);
	if (!err && term->step->op == OP_STORED_STACK) {
		term->modifier = MOD_STACKTRACE;
		term->text = hist_sprintf(p, "%s.stacktrace", field);
	}
	return err || !*dot ? err : parse_modifier(p, term, dot + 1);
}
