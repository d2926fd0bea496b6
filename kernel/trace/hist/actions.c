// SPDX-License-Identifier: GPL-2.0
/*
 * Actions: parsing and compiling what a hit does besides being counted.
 *
 *	onmatch(SYSTEM.EVENT).	trace(SYNTHETIC,PARAMETER...)
 *	onmax($VARIABLE).	SYNTHETIC(PARAMETER...)
 *	onchange($VARIABLE).	save(FIELD...), snapshot()
 *
 * onmatch() tests nothing itself: a hit that gets as far as its actions has
 * found all the variables that it fetches. It only names the event to look in.
 */
#include "core/snapshot.h"
#include "dynevents/synth/synth.h"
#include "hist/internal.h"

static const char *const handlers[] = {
	[ON_MATCH] = "onmatch(", [ON_MAX] = "onmax(", [ON_CHANGE] = "onchange(",
};

static int handler_of(const char *text)
{
	for (int i = 0; i < ARRAY_SIZE(handlers); i++)
		if (str_has_prefix(text, handlers[i]))
			return i;
	return -1;
}

bool hist_is_action(const char *text)
{
	return handler_of(text) >= 0;
}

static int find_match(struct hist_parser *p, struct hist_action *action)
{
	char *event = hist_sprintf(p, "%s", action->subject), *system = strsep(&event, ".");

	if (!event)
		return hist_refuse(p, system, -EINVAL, "'%.64s' is not SYSTEM.EVENT", system);
	if (p->id_only)
		return 0;
	action->match = event_file_find(p->hist->tr, system, event);
	if (!action->match)
		return hist_refuse(p, event, -EINVAL, "no event is called '%.100s'", action->subject);
	return 0;
}

static int split_arguments(struct hist_parser *p, struct hist_action *action, char *text)
{
	unsigned int count = 1;

	for (const char *at = text; *at; at++)
		count += *at == ',';
	if (count > MAX_SYNTH_FIELDS + 1)
		return hist_refuse(p, action->name, -EINVAL, "'%.64s' has more than %d parameters",
				   action->name, MAX_SYNTH_FIELDS);
	action->arguments = hist_alloc(p, count * sizeof(*action->arguments));
	action->parameters = hist_alloc(p, count * sizeof(*action->parameters));
	if (!action->arguments || !action->parameters)
		return -ENOMEM;

	while (text) {
		const char *argument = strim(strsep(&text, ","));

		if (!*argument)
			return hist_refuse(p, "", -EINVAL, "'%.64s' has an empty parameter", action->name);
		action->arguments[action->nr_arguments++] = argument;
	}
	return 0;
}

/* .NAME(ARGUMENTS) */
static int parse_action(struct hist_parser *p, struct hist_action *action, const char *text)
{
	const char *open = strchr(text, '('), *close = strchr(open ?: "", ')');

	if (*text != '.' || !open)
		return hist_refuse(p, "", -EINVAL, "'%.100s' needs .ACTION(...) after it", action->prefix);
	action->name = hist_sprintf(p, "%.*s", (int)(open - text - 1), text + 1);
	if (!close || close[1])
		return hist_refuse(p, open + 1, -EINVAL, "'%.100s' does not end at its ')'", text + 1);

	action->id = !strcmp(action->name, "save") ? DO_SAVE :
		     !strcmp(action->name, "snapshot") ? DO_SNAPSHOT : DO_TRACE;
	if (action->id != DO_TRACE && action->handler == ON_MATCH)
		return hist_refuse(p, action->name, -EINVAL, "'%s' needs onmax() or onchange()",
				   action->name);
	if (action->id != DO_SNAPSHOT)
		return split_arguments(p, action,
				       hist_sprintf(p, "%.*s", (int)(close - open - 1), open + 1));
	if (close > open + 1)
		return hist_refuse(p, open + 1, -EINVAL, "'snapshot' takes no parameters");
	return 0;
}

int hist_declare_action(struct hist_parser *p, const char *text)
{
	const char *subject = strchr(text, '(') + 1, *close = strchr(subject, ')');
	struct hist_action *action;

	if (p->hist->nr_actions == MAX_HIST_ACTIONS)
		return hist_refuse(p, text, -EINVAL, "'%.64s' is one action more than %d", text,
				   MAX_HIST_ACTIONS);
	if (!close)
		return hist_refuse(p, subject, -EINVAL, "'%.100s' lacks a ')'", text);

	action = &p->hist->actions[p->hist->nr_actions++];
	action->handler = handler_of(text);
	action->prefix = hist_sprintf(p, "%.*s", (int)(close + 1 - text), text);
	action->subject = hist_sprintf(p, "%.*s", (int)(close - subject), subject);
	return (action->handler == ON_MATCH ? find_match(p, action) : 0) ?:
	       parse_action(p, action, close + 1);
}

static int compile_subject(struct hist_parser *p, struct hist_action *action)
{
	const char *name = action->subject + (*action->subject == '$');
	const struct hist_variable *variable = hist_own_variable(p->hist, name);

	if (name == action->subject || !variable || variable->step->type.kind != HIST_NUMBER)
		return hist_refuse(p, name, -EINVAL,
				   "'%.64s' is not a $variable of this histogram that holds a number",
				   action->subject);
	action->var_at = variable->step->at;
	action->tracker = hist_entry_alloc(p->hist, 1);
	return 0;
}

/*
 * Whether @parameter can be passed for @field. Only a variable must match in signedness.
 * Equal type names always fit, because a system call's int is stored as a long.
 */
static bool type_fits(const struct hist_term *parameter, const struct synth_field *field)
{
	const struct hist_type *type = &parameter->step->type;

	if (field->kind == SYNTH_NUMBER && !strcmp(type->name, field->type))
		return true;
	switch (field->kind) {
	case SYNTH_NUMBER:
		return type->kind == HIST_NUMBER && type->size == field->size &&
		       (type->is_signed == field->is_signed || *parameter->text != '$');
	case SYNTH_CHARS:
		return type->kind == HIST_STRING && type->size <= field->size;
	case SYNTH_STRING:
		return type->kind == HIST_STRING;
	default:
		return type->kind == HIST_STACK;
	}
}

static int compile_trace(struct hist_parser *p, struct hist_action *action)
{
	bool by_keyword = !strcmp(action->name, "trace");
	const char *name = by_keyword ? action->arguments[0] : action->name;
	unsigned int count = action->nr_arguments - by_keyword;
	struct synth_event *synth = synth_pin(name);
	int at;

	if (!synth)
		return hist_refuse(p, name, -EINVAL, "no synthetic event is called '%.64s'", name);
	action->synth = synth;

	for (unsigned int i = 0; i < min(count, synth->nr_fields); i++) {
		struct hist_term *parameter = &action->parameters[action->nr_parameters++];
		const struct synth_field *field = &synth->fields[i];
		const char *text = action->arguments[by_keyword + i];
		int err = hist_parse_parameter(p, action->match, text, parameter);

		if (err)
			return err;
		if (!type_fits(parameter, field))
			return hist_refuse(p, hist_split_name(p, text).rest, -EINVAL,
					   "'%.64s' is not of the type of '%s %s'", text, field->type,
					   field->name);
	}
	if (count != synth->nr_fields)
		return hist_refuse(p, name, -EINVAL, "'%s' has %u fields, and is given %u", name,
				   synth->nr_fields, count);

	at = hist_frame_alloc(p, count);
	if (at < 0)
		return at;
	action->values = at;
	return 0;
}

static int compile_save(struct hist_parser *p, struct hist_action *action)
{
	for (const struct hist_action *earlier = p->hist->actions; earlier < action; earlier++)
		if (earlier->id == DO_SAVE)
			return hist_refuse(p, "", -EEXIST, "a histogram has only one 'save'");

	action->cell_words = SAVED_VALUES;
	for (unsigned int i = 0; i < action->nr_arguments; i++) {
		struct hist_term *parameter = &action->parameters[action->nr_parameters++];
		int err = hist_parse_field(p, action->arguments[i], parameter);

		if (err)
			return err;
		action->cell_words += parameter->step->words;
	}
	action->cell = hist_entry_alloc(p->hist, CELL_WORDS(action->cell_words));
	return 0;
}

/* An instance has one snapshot buffer, so with two actions neither could say what it holds. */
static bool has_snapshot_action(const struct hist *ours)
{
	const struct hist *hist;

	for_each_hist(hist)
		if (hist->tr == ours->tr && hist->holds_snapshot)
			return true;
	return ours->holds_snapshot;
}

static int compile_snapshot(struct hist_parser *p, struct hist_action *action)
{
	struct hist *hist = p->hist;
	int err;

	if (has_snapshot_action(hist))
		return hist_refuse(p, "snapshot", -EBUSY, "an instance has only one 'snapshot' action");
	action->cell_words = SNAP_KEY + hist->key_words;
	action->snap_cell = hist_alloc(p, CELL_WORDS(action->cell_words) * sizeof(u64));
	if (!action->snap_cell)
		return -ENOMEM;
	hist->allocated_snapshot = !hist->tr->has_snapshot;
	err = trace_snapshot_get(hist->tr, p->cmd->why);
	hist->holds_snapshot = !err;
	return err;
}

int hist_compile_actions(struct hist_parser *p)
{
	struct hist_action *action;

	for_each_action(action, p->hist) {
		int err = action->handler == ON_MATCH ? 0 : compile_subject(p, action);

		if (!err && action->id == DO_TRACE)
			err = compile_trace(p, action);
		else if (!err && action->id == DO_SAVE)
			err = compile_save(p, action);
		else if (!err)
			err = compile_snapshot(p, action);
		if (err)
			return err;
	}
	return 0;
}
