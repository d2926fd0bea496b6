// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing a whole hist command. Its parts may come in any order, so they are first split
 * up, and then compiled in a fixed order: keys, variables, values, actions.
 */
#include <linux/ctype.h>
#include <linux/slab.h>

#include "hist/internal.h"

#define ANY_OF(word, names...) ({					\
	static const char *const list[] = { names };			\
	match_string(list, ARRAY_SIZE(list), word) >= 0;		\
})

static int parse_size(struct hist_parser *p, const char *text)
{
	unsigned int size;

	if (kstrtouint(text, 0, &size) || size <= MIN_HIST_SIZE / 2 || size > MAX_HIST_SIZE)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is not a size from %d to %d", text,
				   MIN_HIST_SIZE, MAX_HIST_SIZE);
	p->hist->size = roundup_pow_of_two(size);
	return 0;
}

static int parse_assignment(struct hist_parser *p, char *part)
{
	char *value = strchr(part, '=') + 1;
	const char *name = hist_sprintf(p, "%.*s", (int)(value - 1 - part), part);

	if (!*value)
		return hist_refuse(p, part, -EINVAL, "'%.64s' has nothing after its =", part);
	if (ANY_OF(name, "key", "keys"))
		p->keys = value;
	else if (ANY_OF(name, "val", "vals", "values"))
		p->values = value;
	else if (!strcmp(name, "sort"))
		p->sorts = value;
	else if (!strcmp(name, "name"))
		p->hist->name = value;
	else if (!strcmp(name, "clock"))
		p->clock = strim(value);
	else if (!strcmp(name, "size"))
		return parse_size(p, value);
	else
		return hist_declare_variables(p, part);
	return 0;
}

static int parse_part(struct hist_parser *p, char *part)
{
	struct hist *hist = p->hist;

	if (hist_is_action(part))
		return hist_declare_action(p, part);
	if (strchr(part, '='))
		return parse_assignment(p, part);

	if (ANY_OF(part, "nohitcount", "NOHC"))
		hist->hides_hitcount = true;
	else if (!strcmp(part, "pause"))
		hist->to_pause = true;
	else if (ANY_OF(part, "cont", "continue"))
		hist->to_continue = true;
	else if (!strcmp(part, "clear"))
		hist->to_clear = true;
	else
		return hist_refuse(p, part, -EINVAL, "'%.64s' is no part of a hist command; see README",
				   part);
	return 0;
}

/* Finds the "if" of the filter. A blank alone does not start one: parameters may have blanks. */
char *hist_find_condition(char *command)
{
	for (char *at = strstr(command, "if"); at; at = strstr(at + 1, "if"))
		if (at > command && isspace(at[-1]) && (!at[2] || isspace(at[2]) || at[2] == '('))
			return at;
	return NULL;
}

static int parse_parts(struct hist_parser *p)
{
	char *text = hist_sprintf(p, "%s", p->cmd->text);
	char *condition = hist_find_condition(text), *first;
	int err = 0;

	if (condition) {
		condition[-1] = '\0';
		p->hist->condition = skip_spaces(condition + strlen("if"));
	}
	first = strsep(&text, ":");
	while (text && !err)
		err = parse_part(p, strim(strsep(&text, ":")));
	if (!err && (!p->keys || strcmp(first, "hist")))
		return hist_refuse(p, "", -EINVAL, "'hist' needs :keys=FIELD");
	return err;
}

/* @invalid is a mask of the modifiers that a @role cannot have. */
int hist_check_modifier(struct hist_parser *p, const struct hist_term *term, const char *text,
			const char *role, unsigned long invalid)
{
	const char *dot = strrchr(text, '.');

	if (!(BIT(term->modifier) & invalid))
		return 0;
	return hist_refuse(p, dot && BIT(term->modifier) & VALUE_MODIFIERS ? dot + 1 : text, -EINVAL,
			   "'%.100s' has a modifier that is not for a %s", term->text, role);
}

static int parse_key(struct hist_parser *p, const char *text)
{
	struct hist *hist = p->hist;
	struct hist_term *key = &hist->keys[hist->nr_keys];
	const struct hist_step *step;
	int err;

	if (hist->nr_keys == MAX_HIST_KEYS)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is one key more than %d", text,
				   MAX_HIST_KEYS);
	err = hist_parse_expression(p, text, key) ?:
	      hist_check_modifier(p, key, text, "key", VALUE_MODIFIERS);
	if (err)
		return err;
	for_each_step(step, hist)
		if (step->op == OP_FETCH)
			return hist_refuse(p, text, -EINVAL,
					   "the key '%.64s' needs a variable that is not this histogram's",
					   text);
	hist->nr_keys++;
	hist->key_words += key->step->words;
	return 0;
}

static int parse_keys(struct hist_parser *p)
{
	struct hist *hist = p->hist;
	int err = 0, at;

	while (p->keys && !err)
		err = parse_key(p, strsep(&p->keys, ","));
	at = err ?: hist_frame_alloc(p, hist->key_words);
	if (at < 0)
		return at;
	hist->key_at = at;
	hist->nr_key_steps = hist->nr_steps;

	hist_entry_alloc(hist, hist->key_words);
	for (unsigned int i = 0; i < hist->nr_keys; i++) {
		if (hist->keys[i].modifier == MOD_EXECNAME && !hist->comm_cell)
			hist->comm_cell = hist_entry_alloc(hist, CELL_WORDS(COMM_WORDS) + 1);
		if (key_has_symbols(&hist->keys[i]) && !hist->ts_word)
			hist->ts_word = hist_entry_alloc(hist, 1);
	}
	return 0;
}

static int parse_value(struct hist_parser *p, const char *text)
{
	struct hist *hist = p->hist;
	struct hist_term *value = &hist->values[hist->nr_values], term;
	int err;

	/* Every entry counts its hits anyway, so this needs no step. */
	if (!strcmp(text, "hitcount"))
		return 0;
	err = hist_parse_expression(p, text, &term) ?:
	      hist_check_modifier(p, &term, text, "value", KEY_MODIFIERS);
	if (err || !strcmp(term.text, "hitcount"))
		return err;
	if (term.step->type.kind != HIST_NUMBER)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is not a number, and has no sum", text);
	if (hist->nr_values == MAX_HIST_VALUES)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is one value more than %d", text,
				   MAX_HIST_VALUES);
	*value = term;
	hist->nr_values++;
	return 0;
}

static int parse_values(struct hist_parser *p)
{
	struct hist *hist = p->hist;
	int err = 0;

	while (p->values && !err)
		err = parse_value(p, strsep(&p->values, ","));
	if (!err && hist->hides_hitcount && !hist->nr_values)
		return hist_refuse(p, "", -ENOENT, "'nohitcount' leaves no value to show");
	hist->sums = hist_entry_alloc(hist, hist->nr_values);
	return err;
}

static bool find_term(struct hist_sort *sort, const struct hist_term *terms, unsigned int count,
		      const char *name)
{
	for (unsigned int i = 0; i < count; i++) {
		if (!strcmp(terms[i].label, name) || !strcmp(terms[i].text, name)) {
			sort->term = &terms[i];
			sort->index = i;
			return true;
		}
	}
	return false;
}

static bool find_column(struct hist *hist, struct hist_sort *sort, const char *name)
{
	if (!strcmp(name, "hitcount"))
		return true;
	if (find_term(sort, hist->values, hist->nr_values, name)) {
		sort->index++;
		return true;
	}
	sort->by_key = true;
	return find_term(sort, hist->keys, hist->nr_keys, name);
}

/* COLUMN[.ascending|.descending]. COLUMN may have its modifier, as in the trigger file. */
static int parse_sort(struct hist_parser *p, struct hist_sort *sort, char *text)
{
	char *dot = strrchr(text, '.'), *modifier = text;

	if (!*text || *text == '.')
		return hist_refuse(p, "sort=", -EINVAL, "'sort=' has an empty field");
	if (dot && ANY_OF(dot, ".ascending", ".descending")) {
		sort->descending = dot[1] == 'd';
		*dot = '\0';
	}
	if (find_column(p->hist, sort, text))
		return 0;

	strsep(&modifier, ".");
	if (modifier && find_column(p->hist, sort, text))
		return hist_refuse(p, modifier, -EINVAL, "'%.64s' is neither ascending nor descending",
				   modifier);
	return hist_refuse(p, text, -EINVAL, "'%.64s' is no key or value to sort by", text);
}

static int parse_sorts(struct hist_parser *p)
{
	struct hist *hist = p->hist;
	int err = 0;

	hist->nr_sorts = !p->sorts;
	while (p->sorts && !err) {
		if (hist->nr_sorts == MAX_HIST_SORTS)
			return hist_refuse(p, "sort=", -EINVAL, "'sort=' takes %d fields at most",
					   MAX_HIST_SORTS);
		err = parse_sort(p, &hist->sorts[hist->nr_sorts++], strsep(&p->sorts, ","));
	}
	return err;
}

static int select_clock(struct hist_parser *p)
{
	if (!p->uses_time)
		return 0;
	p->hist->clock = trace_clock_find(p->clock);
	if (!p->hist->clock)
		return hist_refuse(p, p->clock, -EINVAL,
				   "no clock is called '%.64s'; trace_clock lists them", p->clock);
	return 0;
}

static int compile_hist(struct hist_parser *p)
{
	int err;

	/* Each step comes from at least one character of the command, which bounds their number. */
	p->max_steps = strlen(p->cmd->text);
	p->hist->steps = hist_alloc(p, array_size(p->max_steps, sizeof(struct hist_step)));
	if (!p->hist->steps)
		return -ENOMEM;

	err = parse_parts(p) ?: parse_keys(p) ?: hist_compile_variables(p) ?: parse_values(p) ?:
	      parse_sorts(p);
	if (!err && !p->id_only)
		err = hist_compile_actions(p) ?: select_clock(p);
	if (!err)
		hist_describe(p);
	return err;
}

/*
 * With @id_only, the result can only be used to find the histogram that the command
 * names. Parsing then does not depend on the current histograms of other events.
 */
struct hist *hist_parse(struct trigger_command *cmd, bool id_only)
{
	struct hist *hist = kzalloc(sizeof(*hist), GFP_KERNEL);
	struct hist_parser p = { .hist = hist, .cmd = cmd, .id_only = id_only, .clock = "global" };
	int err;

	lockdep_assert_held(&trace_mutex);
	if (!hist)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&hist->link);
	hist->tr = cmd->file->tr;
	hist->size = DEFAULT_HIST_SIZE;
	hist->users = 1;

	err = compile_hist(&p);
	if (p.out_of_memory)
		err = refuse(cmd->why, -ENOMEM, "no memory for 'hist'");
	if (!err)
		return hist;
	hist_destroy(hist);
	return ERR_PTR(err);
}
