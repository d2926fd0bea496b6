// SPDX-License-Identifier: GPL-2.0
/*
 * Expressions: fields, $variables and constants, joined by + - * and /, or
 * -(EXPRESSION) as a whole. The arithmetic is that of u64.
 */
#include <linux/ctype.h>

#include "hist/internal.h"

static int parse_expr(struct hist_parser *p, const char *text, struct hist_term *term);

static int add_constant(struct hist_parser *p, u64 value, struct hist_term *term)
{
	struct hist_step *step = hist_add_step(p, OP_CONSTANT, hist_u64);

	if (IS_ERR(step))
		return PTR_ERR(step);
	step->constant = value;
	*term = (struct hist_term){ step, hist_sprintf(p, "%llu", value), "" };
	return 0;
}

static int parse_atom(struct hist_parser *p, const char *text, struct hist_term *term)
{
	u64 value;

	if (strchr(text, '$'))
		return hist_parse_reference(p, text, term);
	/* The name of a system may begin with a digit. */
	if (!isdigit(*text) || strchr(text, '.'))
		return hist_parse_field(p, text, term);
	if (kstrtou64(text, 0, &value))
		return hist_refuse(p, text, -EINVAL, "'%.64s' is not a number of 64 bits", text);
	return add_constant(p, value, term);
}

static int parse_operand(struct hist_parser *p, const char *text, struct hist_term *term)
{
	int err = parse_expr(p, text, term);

	if (!err && term->step->type.kind != HIST_NUMBER)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is not a number to calculate with", text);
	return err;
}

static int parse_negation(struct hist_parser *p, const char *text, struct hist_term *term)
{
	const char *inside = text + strlen("-("), *close = strrchr(inside, ')');
	struct hist_step *step;
	int err;

	if (!close || close[1])
		return hist_refuse(p, inside, -EINVAL, "'%.64s': -(...) must be all of an expression",
				   text);
	err = parse_operand(p, hist_sprintf(p, "%.*s", (int)(close - inside), inside), term);
	if (err)
		return err;
	step = hist_add_step(p, OP_NEGATE, term->step->type);
	if (IS_ERR(step))
		return PTR_ERR(step);
	step->left = term->step->at;
	text = hist_sprintf(p, "-(%s)", term->text);
	*term = (struct hist_term){ step, text, text, .compound = true };
	return 0;
}

/* Replaces @term with "@term @sign @other". */
static int add_operation(struct hist_parser *p, struct hist_term *term, char sign,
			 const struct hist_term *other)
{
	enum hist_op op = sign == '+' ? OP_ADD : sign == '-' ? OP_SUBTRACT :
			  sign == '*' ? OP_MULTIPLY : OP_DIVIDE;
	struct hist_step *left = term->step, *right = other->step, *step;
	const char *text;

	if (left->op == OP_CONSTANT && right->op == OP_CONSTANT)
		return add_constant(p, hist_calculate(op, left->constant, right->constant), term);

	step = hist_add_step(p, op, left->type);
	if (IS_ERR(step))
		return PTR_ERR(step);
	step->left = left->at;
	step->right = right->at;

	/*
	 * A variable that is used in arithmetic is consumed, so that a start time pairs
	 * with only one end. A variable that is only passed on stays set.
	 */
	if (left->op == OP_FETCH)
		left->consume = true;
	if (right->op == OP_FETCH)
		right->consume = true;

	text = hist_sprintf(p, "%s%c%s", term->text, sign, other->text);
	*term = (struct hist_term){ step, text, text, .compound = true };
	return 0;
}

static int parse_operation(struct hist_parser *p, const char *text, const char *sign,
			   struct hist_term *term)
{
	struct hist_term right;
	int err;

	if (sign == text || !sign[1])
		return hist_refuse(p, text, -EINVAL, "'%c' in '%.64s' needs something on both sides",
				   *sign, text);
	err = parse_operand(p, hist_sprintf(p, "%.*s", (int)(sign - text), text), term) ?:
	      parse_operand(p, sign + 1, &right);
	if (err)
		return err;

	if (!p->id_only && term->step->type.usecs != right.step->type.usecs)
		return hist_refuse(p, "", -EINVAL, "only one side of '%.100s' is in .usecs", text);
	if (*sign == '/' && right.step->op == OP_CONSTANT && !right.step->constant)
		return hist_refuse(p, sign + 1, -EDOM, "'%.100s' divides by zero", text);
	return add_operation(p, term, *sign, &right);
}

/* The last of the operators @signs in @text. The '-' of ".sym-offset" is not one. */
static const char *last_operator(const char *text, const char *signs)
{
	const char *last = NULL;

	for (const char *at = strpbrk(text, signs); at; at = strpbrk(at + 1, signs))
		if (at - text < strlen(".sym") || !str_has_prefix(at - strlen(".sym"), ".sym-offset"))
			last = at;
	return last;
}

/* Splits the text at the operator that is applied last. */
static int parse_expr(struct hist_parser *p, const char *text, struct hist_term *term)
{
	const char *sign = last_operator(text, "+-") ?: last_operator(text, "*/");

	if (p->operators > MAX_HIST_OPERATORS)
		return hist_refuse(p, text, -EINVAL, "'%.64s' exceeds an expression's limit of %d operators",
				   text, MAX_HIST_OPERATORS);
	if (!sign)
		return parse_atom(p, text, term);
	p->operators++;
	if (str_has_prefix(text, "-("))
		return parse_negation(p, text, term);
	return parse_operation(p, text, sign, term);
}

int hist_parse_expression(struct hist_parser *p, const char *text, struct hist_term *term)
{
	unsigned int outer = p->operators;
	int err;

	p->operators = 0;
	err = parse_expr(p, text, term);
	p->operators = outer;
	return err;
}
