// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing a filter's text into predicates.
 *
 *	any	= all { "||" all }
 *	all	= one { "&&" one }
 *	one	= "!" one | "(" any ")" | FIELD OPERATOR VALUE
 *
 * The target of a predicate's jump is known only once the text after it has been parsed. Until
 * then the jump is on a list of exits, which is linked through the jumps themselves.
 */
#include <linux/ctype.h>
#include <linux/errname.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>
#include <trace/syscall.h>

#include "events/filter/filter.h"
#include "events/internal.h"
#include "lib/cgroups.h"

#define MAX_NESTING 64

/* A jump is identified by 2 * the index of its predicate + the result. */
#define NO_JUMP -1

struct exits {
	int jumps[2];	/* list heads: the jumps taken if the expression is false, or true */
};

/* The whole filter, or what stands between two parentheses. */
struct group {
	const char *open;
	struct exits decided;	/* false: exits of this run of &&; true: of the group */
	bool negated;
};

enum relation { EQUAL, NOT_EQUAL, AT_MOST, AT_LEAST, LESS, GREATER, BITS, GLOB };

static const char *const operators[] = {
	[EQUAL] = "==", [NOT_EQUAL] = "!=", [AT_MOST] = "<=", [AT_LEAST] = ">=",
	[LESS] = "<", [GREATER] = ">", [BITS] = "&", [GLOB] = "~",
};

/* Further values of trace_event_fields.filter_type, which no record has. */
enum { FILTER_TGID = FILTER_STACKTRACE + 1, FILTER_CGROUP };

/* Every event has these, unless a field of its own has the name. */
static const struct trace_event_fields generic_fields[] = {
	{ "int", "CPU", .size = sizeof(int), .filter_type = FILTER_CPU, .is_signed = true },
	{ "int", "cpu", .size = sizeof(int), .filter_type = FILTER_CPU, .is_signed = true },
	{ "int", "common_cpu", .size = sizeof(int), .filter_type = FILTER_CPU, .is_signed = true },
	{ "pid_t", "common_tgid", .size = sizeof(pid_t), .filter_type = FILTER_TGID, .is_signed = true },
#ifdef CONFIG_CGROUPS
	{ "u64", "common_cgroup", .size = sizeof(u64), .filter_type = FILTER_CGROUP },
#endif
	{ "char *", "COMM", .filter_type = FILTER_COMM },
	{ "char *", "comm", .filter_type = FILTER_COMM },
	{}
};

struct parser {
	const struct trace_event_call *call;
	struct event_filter *filter;
	struct refusal *why;
	const char *at;
	struct group *groups, *group;	/* the whole filter, and the innermost */

	/* The predicate being parsed. */
	struct filter_pred *pred;
	const struct trace_event_fields *field;
	struct trace_event_fields declared;	/* see use_declared_type() */
	const char *operator;
	enum relation relation;
	bool negated;
};

#define fail(p, where, fmt...) refuse_at((p)->why, where, -EINVAL, fmt)

static bool consume(struct parser *p, const char *token)
{
	size_t len;

	p->at = skip_spaces(p->at);
	len = str_has_prefix(p->at, token);
	p->at += len;
	return len;
}

static size_t name_length(const char *text)
{
	size_t len = 0;

	while (isalnum(text[len]) || text[len] == '_')
		len++;
	return len;
}

/* How much of the text at an error to quote in the message. */
static int word_length(const char *text)
{
	return min(strcspn(text, " \t\r\n"), 64);
}

static int wrong_operator(struct parser *p, const char *takes)
{
	return fail(p, p->operator, "'%s' does not apply here: '%s' takes %s",
		    operators[p->relation], p->field->name, takes);
}

static bool is_equality(const struct parser *p)
{
	return p->relation == EQUAL || p->relation == NOT_EQUAL;
}

static int number_source(struct parser *p)
{
	const struct trace_event_fields *field = p->field;
	int kind = field->filter_type;

	if (kind == FILTER_CPU)
		p->pred->source = FROM_CPU;
	else if (kind == FILTER_TGID || kind == FILTER_CGROUP)
		p->pred->source = kind == FILTER_TGID ? FROM_TGID : FROM_CGROUP;
	else if ((kind == FILTER_OTHER || kind == FILTER_TRACE_FN || kind == FILTER_ERRNO ||
		  kind == FILTER_IPV4) && field->size <= 8 &&
		 is_power_of_2(field->size) && !field->location)
		p->pred->source = FROM_1_BYTE - ilog2(field->size);
	else
		return fail(p, p->at, "'%s' is a %s, not a number", field->name, field->type);
	return 0;
}

/* As in C, a value too wide for the field is truncated to its width. */
static void compare_with(struct parser *p, u64 value)
{
	struct filter_pred *pred = p->pred;
	u64 width = GENMASK_ULL(p->field->size * BITS_PER_BYTE - 1, 0);
	u64 lowest = p->field->is_signed ? width / 2 + 1 : 0;

	value &= width;
	if (p->relation == BITS) {
		pred->op = PRED_BITS;
		pred->bits = value;
		return;
	}
	pred->op = PRED_RANGE;
	pred->width = width;
	pred->low = p->relation == AT_MOST || p->relation == GREATER ? lowest : value;
	if (p->relation == AT_MOST || p->relation == GREATER)
		pred->span = (value - lowest) & width;
	else if (p->relation == AT_LEAST || p->relation == LESS)
		pred->span = (lowest - 1 - value) & width;
	p->negated ^= p->relation == GREATER || p->relation == LESS;
}

static int read_integer(struct parser *p, bool may_be_negative, u64 *value)
{
	size_t len = (*p->at == '-') + name_length(p->at + (*p->at == '-'));
	char digits[32];

	if (len && len < sizeof(digits)) {
		strscpy(digits, p->at, len + 1);
		if (*digits == '-' ? may_be_negative && !kstrtos64(digits, 0, (s64 *)value) :
				     !kstrtou64(digits, 0, value)) {
			p->at += len;
			return 0;
		}
	}
	return fail(p, p->at, "'%.*s' is not a number that the %s field '%s' can hold",
		    len ? (int)min(len, 64) : word_length(p->at), p->at,
		    may_be_negative ? "signed" : "unsigned", p->field->name);
}

/* Returns the positive errno that is called @name, or 0. */
static int errno_called(const char *name, size_t len)
{
	static const struct {
		const char *name;
		int err;
	} aliases[] = { { "EWOULDBLOCK", EAGAIN }, { "EDEADLOCK", EDEADLK }, { "ENOTSUP", EOPNOTSUPP } };

	for (int i = 0; i < ARRAY_SIZE(aliases); i++)
		if (str_has_prefix(name, aliases[i].name) == len)
			return aliases[i].err;
	for (int err = 1; err <= MAX_ERRNO; err++)
		if (errname(err) && str_has_prefix(name, errname(err)) == len)
			return err;
	return 0;
}

/* Compare only the low half of a field of 8 bytes. */
static void narrow_field(struct parser *p)
{
	p->declared = *p->field;
	p->declared.size = sizeof(int);
	p->field = &p->declared;
	p->pred->size = sizeof(int);
	p->pred->offset += IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? sizeof(int) : 0;
}

static bool is_result(const struct parser *p)
{
	const char *system = p->call->class->system;

	return p->field->filter_type == FILTER_ERRNO ||
	       (!strcmp(p->field->name, "ret") && (!strcmp(system, "syscalls") || !strcmp(system, "raw_syscalls")));
}

/* EEXIST or -EEXIST. An unsigned field may hold a register, of which an int sets only the low half. */
static int read_errno(struct parser *p, u64 *value)
{
	bool negative = *p->at == '-';
	const char *name = p->at + negative;
	size_t len = name_length(name);
	s64 err = errno_called(name, len);

	if (!err)
		return fail(p, p->at, "'%.*s' is neither a number nor an errno that this kernel has a name for",
			    (int)min(len + negative, 64), p->at);
	if (!negative && is_result(p))
		return fail(p, p->at, "'%s' has its errors as negative numbers; write -%.*s", p->field->name,
			    (int)len, name);
	if (negative && is_equality(p) && !p->field->is_signed && p->field->size == sizeof(u64))
		narrow_field(p);
	*value = negative ? -err : err;
	p->at = name + len;
	return 0;
}

/* A cgroup's path in quotes stands for its id. */
static int read_cgroup(struct parser *p, u64 *id)
{
	char *path __free(kfree) = NULL;
	const char *start = p->at + 1, *end = strchrnul(start, *p->at);

	path = kmemdup_nul(start, end - start, GFP_KERNEL);
	if (!path)
		return -ENOMEM;
	if (!is_equality(p))
		return wrong_operator(p, "== or != before a path");
	if (!*end)
		return fail(p, p->at, "the path lacks its closing quote");
	if (*path != '/' || trace_cgroup_find(path, id))
		return fail(p, p->at, "there is no cgroup '%.128s'; write its path as /proc/PID/cgroup has it",
			    path);
	p->at = end + 1;
	return 0;
}

static int read_value(struct parser *p, u64 *value)
{
	if (p->at[*p->at == '-'] == 'E')
		return read_errno(p, value);
	if (p->field->filter_type == FILTER_CGROUP && (*p->at == '"' || *p->at == '\''))
		return read_cgroup(p, value);
	return read_integer(p, p->field->is_signed, value);
}

/*
 * A system call's argument is recorded as a whole register, but is compared with the width and
 * sign of its declared type.
 */
static void use_declared_type(struct parser *p)
{
	static const char *const narrow[] = {
		"int", "const int", "pid_t", "clockid_t", "const clockid_t", "key_t", "key_serial_t",
		"mqd_t", "timer_t", "__s32",
	};
	static const char *const wide[] = { "long", "off_t", "loff_t" };
	const struct trace_event_kind *kind = p->call->class->kind;
	bool is_narrow = match_string(narrow, ARRAY_SIZE(narrow), p->field->type) >= 0;

	if (!kind || !kind->in_user || p->field->size != sizeof(long) ||
	    (!is_narrow && match_string(wide, ARRAY_SIZE(wide), p->field->type) < 0))
		return;
	p->declared = *p->field;
	p->declared.is_signed = true;
	p->field = &p->declared;
	if (is_narrow)
		narrow_field(p);
}

static int parse_number(struct parser *p)
{
	u64 value = 0;
	int err;

	if (p->relation == GLOB)
		return wrong_operator(p, "== != < <= > >= or &");
	use_declared_type(p);
	/* Reading the value may narrow the field. */
	err = number_source(p) ?: read_value(p, &value) ?: number_source(p);
	if (!err)
		compare_with(p, value);
	return err;
}

/* An IPv4 address is a number, and so a network is a range. */
static int parse_address(struct parser *p)
{
	bool ipv6 = p->field->filter_type == FILTER_IPV6;
	struct filter_network network;
	size_t len = event_parse_network(p->at, ipv6, &network);
	u32 hosts;

	if (!len && !ipv6 && isdigit(*p->at) && p->at[name_length(p->at)] != '.')
		return parse_number(p);
	if (!len)
		return fail(p, p->at, "'%.*s' is not an IPv%d ADDRESS or ADDRESS/BITS", word_length(p->at),
			    p->at, ipv6 ? 6 : 4);
	if (!is_equality(p) && (ipv6 || network.bits < 32 || p->relation == GLOB))
		return wrong_operator(p, "== or != before that value");
	p->at += len;
	if (ipv6) {
		p->pred->op = PRED_NETWORK;
		p->pred->source = FROM_CHARS;
		p->pred->network = network;
		return 0;
	}
	hosts = (u64)U32_MAX >> network.bits;
	p->pred->source = FROM_4_BYTES;
	compare_with(p, get_unaligned_be32(network.bytes) & ~hosts);
	if (hosts)
		p->pred->span = hosts;
	return 0;
}

/* FIELD.function: true if the field points into the function given by a name or an address. */
static int parse_function(struct parser *p)
{
	size_t len = strcspn(p->at, " \t\r\n()&|");
	unsigned long size, offset;
	const char *start = p->at;
	u64 address = 0;
	int err;

	if (!is_equality(p))
		return wrong_operator(p, "== or != after .function");
	if (p->field->size != sizeof(long))
		return fail(p, p->operator, "'%s' is too narrow to be an address", p->field->name);
	err = number_source(p);
	if (!err && isdigit(*start)) {
		err = read_integer(p, false, &address);
	} else if (!err) {
		char *name __free(kfree) = kmemdup_nul(start, len, GFP_KERNEL);

		if (!name)
			return -ENOMEM;
		address = kallsyms_lookup_name(name);
		p->at += len;
	}
	if (err)
		return err;
	if (!address || !kallsyms_lookup_size_offset(address, &size, &offset))
		return fail(p, start, "'%.*s' is not a kernel function", (int)min(len, 100), start);

	compare_with(p, address - offset);
	p->pred->span = size - 1;
	return 0;
}

/* A system call's pointer argument points to user space. A path is matched by its recorded text. */
static int argument_source(struct parser *p)
{
	const struct trace_event_fields *path =
		trace_output_find_copy(event_fields(p->call), p->field->name);

	/* Of a buffer that is written, the record has only the start. */
	if (!path || !((const struct syscall_metadata *)p->call->data)->strings)
		return FROM_USER_POINTER;
	p->pred->offset = path->offset;
	return FROM_DATA_LOC;
}

static int string_source(struct parser *p, bool user)
{
	const struct trace_event_kind *kind = p->call->class->kind;

	switch (p->field->filter_type) {
	case FILTER_STATIC_STRING:
		return FROM_CHARS;
	case FILTER_DYN_STRING:
		return FROM_DATA_LOC;
	case FILTER_RDYN_STRING:
		return FROM_REL_LOC;
	case FILTER_PTR_STRING:
		if (user)
			return FROM_USER_POINTER;
		return kind && kind->in_user ? argument_source(p) : FROM_KERNEL_POINTER;
	case FILTER_COMM:
		return FROM_COMM;
	default:
		return -1;
	}
}

/* Whether the field is a task's name, of which the kernel keeps only the start. */
static bool is_task_name(const struct parser *p, int source)
{
	return source == FROM_COMM || (source == FROM_CHARS && p->field->size == TASK_COMM_LEN &&
				       strstr(p->field->name, "comm"));
}

static int parse_string(struct parser *p, int source)
{
	const char *start = p->at + 1, *end;

	if (!is_equality(p) && p->relation != GLOB)
		return wrong_operator(p, "== != or ~");
	if (*p->at != '"' && *p->at != '\'')
		return fail(p, p->at, "'%s' is text, so '%.*s' needs quotes", p->field->name,
			    word_length(p->at), p->at);
	end = strchr(start, *p->at);
	if (!end)
		return fail(p, p->at, "the quote before '%.*s' is never closed", word_length(start),
			    start);
	if (end - start >= MAX_FILTER_STR_VAL)
		return fail(p, p->at, "'%.32s...' is longer than %u bytes", start,
			    MAX_FILTER_STR_VAL - 1);

	if (p->relation == GLOB && *start == '!') {
		p->negated = !p->negated;
		start++;
	}
	p->at = end + 1;
	if (is_equality(p) && is_task_name(p, source))
		end = min(end, start + TASK_COMM_LEN - 1);
	p->pred->source = source;
	p->pred->op = p->relation == GLOB ? PRED_GLOB : PRED_STR_EQ;
	p->pred->text = kmemdup_nul(start, end - start, GFP_KERNEL);
	if (!p->pred->text)
		return -ENOMEM;
	p->pred->glob = event_glob_form(p->pred->text);
	return 0;
}

static int parse_cpus(struct parser *p)
{
	struct cpumask *cpus __free(kfree) = kzalloc(cpumask_size(), GFP_KERNEL);
	char *list __free(kfree) = kmemdup_nul(p->at, strcspn(p->at, "}"), GFP_KERNEL);
	const char *start = p->at, *end = strchrnul(start, '}');
	struct filter_pred *pred = p->pred;
	int err;

	if (!cpus || !list)
		return -ENOMEM;
	if (!is_equality(p) && p->relation != BITS)
		return wrong_operator(p, "== != or & before CPUS{}");
	if (!*end || !*skip_spaces(list) || cpulist_parse(list, cpus))
		return fail(p, start, "'%.64s' is not a list of CPUs from 0 to %u, closed by }", list,
			    nr_cpu_ids - 1);

	if (p->field->filter_type == FILTER_CPUMASK) {
		pred->source = str_has_prefix(p->field->type, "__rel") ? FROM_REL_LOC : FROM_DATA_LOC;
		pred->op = p->relation == BITS ? PRED_MASK_AND : PRED_MASK_EQ;
	} else {
		err = number_source(p);
		if (err)
			return err;
		pred->op = PRED_CPU_IN;
		/* One CPU is never equal to several. */
		if (p->relation != BITS && cpumask_weight(cpus) > 1)
			cpumask_clear(cpus);
	}
	pred->cpus = no_free_ptr(cpus);
	p->at = end + 1;
	return 0;
}

static int parse_field(struct parser *p, const char *name, size_t len)
{
	p->field = trace_output_find_field(event_fields(p->call), name, len) ?:
		   trace_output_find_field(generic_fields, name, len) ?:
		   trace_output_find_field(trace_output_common_fields, name, len);
	if (!p->field)
		return fail(p, p->at, "%s has no field '%.*s'; see its format",
			    trace_event_name(p->call), (int)min(len, 64), name);
	p->pred->offset = p->field->offset;
	p->pred->size = p->field->size;
	return 0;
}

static int parse_comparison(struct parser *p)
{
	const char *name = p->at;
	size_t len = name_length(name);
	bool user, function;
	int err, source;

	if (!len && !*name)
		return fail(p, name, "the filter ends where a field's name should come");
	if (!len)
		return fail(p, name, "'%.*s' stands where a field's name should", word_length(name),
			    name);
	p->at += len;
	user = consume(p, ".ustring");
	function = consume(p, ".function");
	p->operator = p->at = skip_spaces(p->at);
	err = parse_field(p, name, len);
	if (err)
		return err;

	for (p->relation = 0; !consume(p, operators[p->relation]); p->relation++)
		if (p->relation == GLOB)
			return fail(p, p->at, "'%s' must be followed by == != < <= > >= & or ~",
				    p->field->name);
	p->negated = p->relation == NOT_EQUAL;

	if (consume(p, "CPUS{"))
		return parse_cpus(p);
	if (function)
		return parse_function(p);
	if (p->field->filter_type == FILTER_IPV4 || p->field->filter_type == FILTER_IPV6)
		return parse_address(p);
	source = string_source(p, user);
	return source >= 0 ? parse_string(p, source) : parse_number(p);
}

static s16 *jump_slot(struct parser *p, int name)
{
	return &p->filter->preds[name / 2].next[name % 2];
}

static void resolve_jumps(struct parser *p, int list, int target)
{
	while (list != NO_JUMP) {
		s16 *slot = jump_slot(p, list);

		list = *slot;
		*slot = target;
	}
}

/* Concatenate two lists of jumps. @first is walked, so it should be the shorter. */
static int join_jumps(struct parser *p, int first, int second)
{
	s16 *last = jump_slot(p, first);

	while (*last != NO_JUMP)
		last = jump_slot(p, *last);
	*last = second;
	return first;
}

static int parse_pred(struct parser *p, bool negated, struct exits *exits)
{
	unsigned int index = p->filter->count++;
	int err;

	p->pred = &p->filter->preds[index];
	p->pred->next[false] = NO_JUMP;
	p->pred->next[true] = NO_JUMP;
	err = parse_comparison(p);
	negated ^= p->negated;
	*exits = (struct exits){ { 2 * index + negated, 2 * index + !negated } };
	return err;
}

/* Parse up to and including the next predicate, opening a group for each '('. */
static int parse_operand(struct parser *p, struct exits *exits)
{
	for (;;) {
		bool negated = false;

		while (consume(p, "!"))
			negated = !negated;
		if (!consume(p, "("))
			return parse_pred(p, negated, exits);
		if (p->group == &p->groups[MAX_NESTING])
			return fail(p, p->at - 1, "'(' is nested more than %d deep", MAX_NESTING);
		*++p->group = (struct group){ p->at - 1, { { NO_JUMP, NO_JUMP } }, negated };
	}
}

/*
 * Add the operand with these @exits to its group. After && or ||, the result that does not
 * short-circuit jumps to the next predicate. Returns false at the end of the group.
 */
static bool link_operand(struct parser *p, const struct exits *exits)
{
	int *decided = p->group->decided.jumps;

	decided[false] = join_jumps(p, exits->jumps[false], decided[false]);
	if (consume(p, "&&")) {
		resolve_jumps(p, exits->jumps[true], p->filter->count);
		return true;
	}
	decided[true] = join_jumps(p, exits->jumps[true], decided[true]);
	if (!consume(p, "||"))
		return false;
	resolve_jumps(p, decided[false], p->filter->count);
	decided[false] = NO_JUMP;
	return true;
}

/* This is not recursive, since the text may come from any perf user and the stack is small. */
static int parse_expression(struct parser *p, struct exits *exits)
{
	p->group = p->groups;
	p->group->decided = (struct exits){ { NO_JUMP, NO_JUMP } };

	for (;;) {
		int err = parse_operand(p, exits);

		if (err)
			return err;
		while (!link_operand(p, exits)) {
			*exits = p->group->decided;
			if (p->group == p->groups)
				return 0;
			if (!consume(p, ")"))
				return fail(p, *p->at ? p->at : p->group->open,
					    "this '(' is never closed");
			if (p->group->negated)
				swap(exits->jumps[false], exits->jumps[true]);
			p->group--;
		}
	}
}

static void free_filter(struct rcu_head *rcu)
{
	struct event_filter *filter = container_of(rcu, struct event_filter, rcu);

	for (unsigned int i = 0; i < filter->count; i++)
		if (filter->preds[i].op > PRED_BITS)
			kfree(filter->preds[i].text);
	kfree(filter->text);
	kfree(filter);
}

void event_filter_free(struct event_filter *filter)
{
	if (filter)
		call_rcu(&filter->rcu, free_filter);
}

const char *event_filter_text(const struct event_filter *filter)
{
	return filter->text;
}

static int parse_filter(struct parser *p)
{
	struct exits exits;
	int err = parse_expression(p, &exits);

	if (err)
		return err;
	if (*p->at == ')')
		return fail(p, p->at, "this ')' closes nothing");
	if (*p->at)
		return fail(p, p->at, "'%.*s' stands where && or || should", word_length(p->at), p->at);
	resolve_jumps(p, exits.jumps[false], FILTER_REJECT);
	resolve_jumps(p, exits.jumps[true], FILTER_ACCEPT);

	p->filter->fast = true;
	for (struct filter_pred *pred = p->filter->preds; pred <= p->pred; pred++)
		p->filter->fast &= event_pred_is_fast(pred) && pred->offset >= sizeof(struct trace_entry);
	return 0;
}

/* On an error, @why->at points into @text, which is at most a page long. */
struct event_filter *event_filter_compile(const struct trace_event_call *call, const char *text,
					  struct refusal *why)
{
	struct group *groups __free(kfree) = kcalloc(MAX_NESTING + 1, sizeof(*groups), GFP_KERNEL);
	struct parser p = { .call = call, .why = why, .at = text, .groups = groups };
	size_t max_preds = 1;
	int err;

	for (const char *c = text; *c; c++)
		max_preds += (*c == '&' || *c == '|') && c[1] == *c;
	if (max_preds > S16_MAX / 2)
		return ERR_PTR(fail(&p, text, "a filter has at most %d predicates", S16_MAX / 2));

	p.filter = groups ? kzalloc(struct_size(p.filter, preds, max_preds), GFP_KERNEL) : NULL;
	if (!p.filter)
		return ERR_PTR(-ENOMEM);
	p.filter->text = kstrdup(text, GFP_KERNEL);
	err = p.filter->text ? parse_filter(&p) : -ENOMEM;
	if (err) {
		if (why)
			why->who = "event filter parse error";
		free_filter(&p.filter->rcu);
		return ERR_PTR(err);
	}
	/* It is shown as one line, and may have been written as several. */
	strreplace(strreplace(p.filter->text, '\n', ' '), '\r', ' ');
	return p.filter;
}
