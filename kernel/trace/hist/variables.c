// SPDX-License-Identifier: GPL-2.0
/*
 * Variables: NAME=EXPRESSION stores a value in the entry of each hit, and $NAME
 * in another histogram fetches it from the entry that has the same key. Within
 * its own histogram, $NAME just stands for the expression.
 */
#include <linux/ctype.h>

#include "hist/internal.h"

struct hist_variable *hist_own_variable(struct hist *hist, const char *name)
{
	for (unsigned int i = 0; i < hist->nr_variables; i++)
		if (!strcmp(hist->variables[i].name, name))
			return &hist->variables[i];
	return NULL;
}

/* The histogram of @file that defines @name. An event has no two variables of one name. */
static struct hist *find_definer(struct trace_event_file *file, const char *name)
{
	struct hist *hist;

	for_each_hist_of(hist, file)
		if (hist_own_variable(hist, name))
			return hist;
	return NULL;
}

static bool is_name(const char *text)
{
	const char *at = text;

	while (isascii(*at) && (isalnum(*at) || *at == '_'))
		at++;
	return at > text && !*at;
}

/* NAME=EXPRESSION[,NAME=EXPRESSION...] */
int hist_declare_variables(struct hist_parser *p, char *text)
{
	struct hist *hist = p->hist;

	while (text) {
		char *definition = strsep(&text, ","), *name = strsep(&definition, "=");

		if (!definition || !is_name(name))
			return hist_refuse(p, name, -EINVAL, "'%.64s' does not begin NAME=EXPRESSION",
					   name);
		if (hist_own_variable(hist, name) || (!p->id_only && find_definer(p->cmd->file, name)))
			return hist_refuse(p, name, -EINVAL, "this event has a variable '%.64s' already",
					   name);
		if (hist->nr_variables == MAX_HIST_VARIABLES)
			return hist_refuse(p, name, -EINVAL, "'%.64s' is one variable more than %d", name,
					   MAX_HIST_VARIABLES);
		hist->variables[hist->nr_variables++] = (struct hist_variable){ name, definition };
	}
	return 0;
}

static int compile_variable(struct hist_parser *p, struct hist_variable *variable)
{
	static const struct hist_type comm = { "char[16]", TASK_COMM_LEN, HIST_STRING };
	struct hist_term *term = &variable->term;
	int err;

	if (variable->step)
		return 0;
	if (p->nesting == MAX_HIST_NESTING)
		return hist_refuse(p, variable->name, -EINVAL,
				   "'%.64s' is reached through more than %d variables not yet defined",
				   variable->name, MAX_HIST_NESTING);
	p->nesting++;
	variable->compiling = true;
	err = hist_parse_expression(p, variable->definition, term);
	variable->compiling = false;
	p->nesting--;

	err = err ?: hist_check_modifier(p, term, variable->definition, "variable",
					 BIT(MOD_LOG2) | BIT(MOD_BUCKETS) | VALUE_MODIFIERS);
	if (err)
		return err;
	variable->step = term->modifier == MOD_EXECNAME ? hist_add_step(p, OP_EXECNAME, comm) :
							  term->step;
	return PTR_ERR_OR_ZERO(variable->step);
}

int hist_compile_variables(struct hist_parser *p)
{
	for (unsigned int i = 0; i < p->hist->nr_variables; i++) {
		struct hist_variable *variable = &p->hist->variables[i];
		int err = compile_variable(p, variable);

		if (err)
			return err;
		variable->cell = hist_entry_alloc(p->hist, CELL_WORDS(variable->step->words));
	}
	return 0;
}

/*
 * How many keys of @hist form a key of @source, or 0 if they do not fit. Further keys of
 * @hist are ignored.
 */
static unsigned int shared_keys(const struct hist *hist, const struct hist *source)
{
	if (source->nr_keys > hist->nr_keys)
		return 0;
	for (unsigned int i = 0; i < source->nr_keys; i++)
		if (source->keys[i].step->type.kind != hist->keys[i].step->type.kind)
			return 0;
	return source->nr_keys;
}

/* However often a command names a variable, a hit fetches it once. */
static int add_fetch(struct hist_parser *p, struct hist *source, const char *name,
		     struct hist_term *term)
{
	const struct hist_variable *variable = hist_own_variable(source, name);
	struct hist_step *step;

	for_each_step(step, p->hist) {
		if (step->op == OP_FETCH && step->source == source && step->cell == variable->cell) {
			term->step = step;
			return 0;
		}
	}
	step = hist_add_step(p, OP_FETCH, variable->step->type);
	if (IS_ERR(step))
		return PTR_ERR(step);
	step->source = source;
	step->cell = variable->cell;
	step->keys = shared_keys(p->hist, source);
	source->users++;
	term->step = step;
	return 0;
}

static bool is_matched(const struct hist *hist, const struct trace_event_file *file)
{
	const struct hist_action *action;

	for_each_action(action, hist)
		if (action->match == file)
			return true;
	return false;
}

/* Returns how many tables of the instance have the variable. */
static unsigned int search_var(struct hist_parser *p, const char *name, bool matched_only,
			       struct hist **source)
{
	unsigned int found = 0;
	struct hist *hist;

	for_each_hist(hist) {
		if (hist->tr != p->hist->tr || !hist_own_variable(hist, name))
			continue;
		if (matched_only && !is_matched(p->hist, hist->trigger.file))
			continue;
		if (!found || hist->store != (*source)->store)
			found++;
		*source = hist;
	}
	return found;
}

/* Looks in @file, or if that is NULL, in the events of onmatch() and then in all. */
static int fetch_named(struct hist_parser *p, struct trace_event_file *file, const char *name,
		       const char *word, struct hist_term *term)
{
	struct hist *source = file ? find_definer(file, name) : NULL;

	if (!file && (search_var(p, name, true, &source) ?: search_var(p, name, false, &source)) > 1)
		return hist_refuse(p, word, -EINVAL,
				   "several events have a '$%.64s'; write SYSTEM.EVENT. before it", name);
	if (!source)
		return hist_refuse(p, word, -EINVAL, "no histogram of %s has a variable '$%.64s'",
				   file ? trace_event_name(file->call) : "this instance", name);
	return add_fetch(p, source, name, term);
}

/* Leaves *@file unchanged if @name has no SYSTEM.EVENT prefix. */
static int find_event(struct hist_parser *p, const struct hist_name *name,
		      struct trace_event_file **file)
{
	if (!name->system)
		return 0;
	*file = event_file_find(p->hist->tr, name->system, name->event);
	if (!*file)
		return hist_refuse(p, name->rest, -EINVAL, "no event is called '%.64s.%.64s'",
				   name->system, name->event);
	return 0;
}

static int use_own_var(struct hist_parser *p, struct hist_variable *variable, struct hist_term *term)
{
	int err = compile_variable(p, variable);

	*term = variable->term;
	if (term->compound)
		*term = (struct hist_term){ term->step, hist_sprintf(p, "$%s", variable->name),
					    variable->name };
	return err;
}

/* [SYSTEM.EVENT.]$NAME. In its own definition, a variable's name means another event's. */
int hist_parse_reference(struct hist_parser *p, const char *text, struct hist_term *term)
{
	struct hist_name name = hist_split_name(p, text);
	struct trace_event_file *file = NULL;
	struct hist_variable *own;
	const char *bare;

	if (*name.rest != '$')
		return hist_refuse(p, name.rest, -EINVAL, "'%.64s' is neither a field nor a $variable",
				   name.rest);
	bare = name.rest + 1;
	own = name.own ? hist_own_variable(p->hist, bare) : NULL;
	if (own && !own->compiling)
		return use_own_var(p, own, term);

	*term = (struct hist_term){ .text = text, .label = bare };
	if (name.system)
		term->label = hist_sprintf(p, "%s.%s.%s", name.system, name.event, bare);
	if (p->id_only) {
		term->step = hist_add_step(p, OP_FETCH, hist_u64);
		return PTR_ERR_OR_ZERO(term->step);
	}
	return find_event(p, &name, &file) ?: fetch_named(p, file, bare, name.rest, term);
}

static bool same_key_types(const struct hist *a, const struct hist *b)
{
	if (a->nr_keys != b->nr_keys)
		return false;
	for (unsigned int i = 0; i < a->nr_keys; i++)
		if (strcmp(a->keys[i].step->type.name, b->keys[i].step->type.name))
			return false;
	return true;
}

static struct hist *find_same_keys(const struct hist *ours, struct trace_event_file *file)
{
	struct hist *hist;

	for_each_hist_of(hist, file)
		if (same_key_types(hist, ours))
			return hist;
	return NULL;
}

/*
 * A field of another event must be saved until this event is hit. For that, the other
 * event gets an automatic histogram, with the keys and filter of one that it already has.
 */
static int fetch_field(struct hist_parser *p, struct trace_event_file *file, const char *field,
		       struct hist_term *term)
{
	const char *name = hist_sprintf(p, "synthetic_%s", field);
	const struct hist *model = find_same_keys(p->hist, file);
	struct hist *source = find_definer(file, name);
	char *command;
	int err;

	if (!model)
		return hist_refuse(p, field, -EINVAL,
				   "'%.64s' is not this event's, and %s has no histogram with such keys",
				   field, trace_event_name(file->call));
	if (!source) {
		command = hist_sprintf(p, "hist:keys=%s:%s=%s%s%s", hist_keys_text(p, model), name, field,
				       model->condition ? " if " : "", model->condition ?: "");
		err = event_trigger_command(p->cmd->txn, file, command, NULL);
		source = err ? NULL : find_definer(file, name);
		if (!source)
			return hist_refuse(p, field, err ?: -EINVAL, "%s has no field '%.64s' to pass to the action",
					   trace_event_name(file->call), field);
		source->automatic = true;
	}
	return add_fetch(p, source, name, term);
}

/*
 * [SYSTEM.EVENT.]$NAME or [SYSTEM.EVENT.]FIELD. A name that this event lacks is looked up
 * in @match, the event of onmatch().
 */
int hist_parse_parameter(struct hist_parser *p, struct trace_event_file *match, const char *text,
			 struct hist_term *term)
{
	struct hist_name name = hist_split_name(p, text);
	const char *bare = name.rest + (*name.rest == '$');
	struct hist_variable *own = name.own ? hist_own_variable(p->hist, bare) : NULL;
	int err = find_event(p, &name, &match);

	if (err)
		return err;
	*term = (struct hist_term){ .text = name.rest };
	if (*name.rest == '$' && own) {
		term->step = own->step;
		return 0;
	}
	if (*name.rest == '$')
		return fetch_named(p, match, bare, bare, term);
	if (!match || (name.own && hist_has_field(p, bare)))
		return hist_parse_field(p, bare, term);
	return fetch_field(p, match, bare, term);
}
