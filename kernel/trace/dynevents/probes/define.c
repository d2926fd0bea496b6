// SPDX-License-Identifier: GPL-2.0
/* From a line to a probe, and back. */
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "fprobe/returns.h"
#include "lib/grace.h"

/* A line, cut up. */
struct definition {
	char **words;
	int count;
	const char *group, *name;
	struct probe_request request;
};

struct probe *probe_new(const struct probe_kind *kind)
{
	struct probe *probe __free(kfree) = kzalloc(kind->size, GFP_KERNEL);

	if (!probe)
		return NULL;
	probe->kind = kind;
	refcount_set(&probe->refs, 1);
	probe->counts = alloc_percpu(struct probe_counts);
	return probe->counts ? no_free_ptr(probe) : NULL;
}

void probe_put(struct probe *probe)
{
	if (!refcount_dec_and_test(&probe->refs))
		return;
	if (probe->kind->free)
		probe->kind->free(probe);
	if (IS_ENABLED(CONFIG_FUNCTION_RETURNS))
		fprobe_ret_free(probe->waiter);
	probe_args_free(probe->program);
	free_percpu(probe->counts);
	kfree(probe->condition);
	kfree(probe->place);
	kfree(probe);
}

void probe_free_def(struct dynevent_def *line)
{
	probe_put(probe_of(line));
}

struct probe *probe_next(const struct probe_kind *kind, const struct probe *probe)
{
	const struct dynevent_def *line = probe ? &probe->line : NULL;

	line = list_prepare_entry(line, &dynevent_defs, link);
	list_for_each_entry_continue(line, &dynevent_defs, link)
		if (line->event->kind == &kind->dynamic)
			return probe_of(line);
	return NULL;
}

int probe_find_symbols(struct probe *probe, struct refusal *why)
{
	return probe_args_resolve(probe->program, why);
}

bool probe_has_path(const char *text)
{
	text += strcspn(text, DYNEVENT_SPACE);
	text += strspn(text, DYNEVENT_SPACE);
	return memchr(text, '/', strcspn(text, DYNEVENT_SPACE));
}

int probe_parse_return(struct probe *probe, char *place, struct refusal *why)
{
	char *suffix = strchr(place, '%');

	if (!suffix)
		return 0;
	if (strcmp(suffix, "%return"))
		return refuse_at(why, suffix, -EINVAL, "'%.64s' is not '%%return'", suffix);
	*suffix = '\0';
	probe->returns = true;
	return 0;
}

/* Ends @text before the word "if", and returns what follows that. */
static char *cut_condition(char *text)
{
	for (char *word = text; *word; word += strspn(word, DYNEVENT_SPACE)) {
		size_t len = strcspn(word, DYNEVENT_SPACE);

		if (len == 2 && str_has_prefix(word, "if")) {
			*word = '\0';
			return word + len + strspn(word + len, DYNEVENT_SPACE);
		}
		word += len;
	}
	return NULL;
}

/* An event probe is called as its source, even "9p_client_req", and its listing is taken back. */
static void drop_source_name(char *name, const char *place)
{
	const char *source = strchr(place, '.');
	char *event = strchr(name, '/');

	if (event && source && isdigit(event[1]) && !strcmp(event + 1, source + 1))
		event[1] = '\0';
}

/* LETTER[MAXACTIVE][:[GROUP/][EVENT]] */
static int parse_head(struct probe *probe, struct definition *def, struct refusal *why)
{
	char *name = def->words[0], *limit = strsep(&name, ":") + 1;

	probe->letter = *def->words[0];
	probe->returns = probe->letter == 'r';
	if (*limit && (kstrtouint(limit, 0, &probe->maxactive) || !probe->maxactive ||
		       probe->maxactive > MAX_MAXACTIVE))
		return refuse_at(why, limit, -EINVAL, "maxactive '%.32s' is not a number from 1 to %d",
				 limit, MAX_MAXACTIVE);
	if (name && probe->kind->placeless)
		drop_source_name(name, def->words[1]);
	return name ? dynevent_parse_name(name, &def->group, &def->name, why) : 0;
}

void probe_sanitize_name(char *name)
{
	for (char *c = name; *c; c++)
		if (!isascii(*c) || !isalnum(*c))
			*c = '_';
}

static int parse_place(struct probe *probe, struct definition *def, struct refusal *why)
{
	struct probe_request *request = &def->request;
	int err;

	request->place = def->words[1];
	for (int i = 2; i < def->count; i++)
		request->wants_retval |= !!strstr(def->words[i], "$retval");
	err = probe->kind->parse(probe, request, why);
	if (err)
		return err;
	if (probe->maxactive && !(probe->returns && probe->kind->returned))
		return refuse_at(why, def->words[0] + 1, -EINVAL,
				 "only the return of a kernel function has a maxactive");

	probe_sanitize_name(request->name);
	if (request->condition)
		probe->condition = kstrdup(request->condition, GFP_KERNEL);
	return probe->place && (probe->condition || !request->condition) ? 0 : -ENOMEM;
}

static int compile(struct probe *probe, char *const *words, int count,
		   const struct fetch_scope *scope, struct refusal *why)
{
	size_t offset = struct_size_t(struct probe_record, addresses, probe_nr_addresses(probe));
	struct fetch_program *program;

	program = probe_args_compile(words, count, scope, probe->returns, offset, why);
	if (IS_ERR(program))
		return PTR_ERR(program);
	probe->program = program;
	return 0;
}

static bool same_shape(const struct probe_field *a, const struct probe_field *b)
{
	return a->form == b->form && a->size == b->size && a->count == b->count &&
	       !strcmp(a->name, b->name);
}

/* For probes of one event, whose shapes agree. */
static bool same_probe(const struct probe *a, const struct probe *b)
{
	if (strcmp(a->place, b->place))
		return false;
	for (unsigned int i = 0; i < a->program->count; i++)
		if (strcmp(a->program->args[i].written, b->program->args[i].written))
			return false;
	return true;
}

/* Whether @probe may join the others of @event. */
static int check_fits(const struct probe *probe, const struct probe_event *event,
		      const struct definition *def, struct refusal *why)
{
	const struct fetch_program *program = probe->program;
	const char *name = event->dynamic.call.name;
	const struct probe *other;
	unsigned int same = 0;

	if (probe->kind->placeless)
		return refuse_at(why, def->words[0], -EEXIST, "there is an event '%s/%s' already",
				 def->group, name);
	if (event->nr_addresses != probe_nr_addresses(probe))
		return refuse_at(why, def->words[0], -EEXIST, "the probes of '%s' are %s returns", name,
				 probe->returns ? "not at" : "at");

	while (same < min(event->count, program->count) &&
	       same_shape(&event->shapes[same], &program->args[same].shape))
		same++;
	if (same < program->count)
		return refuse_at(why, def->words[2 + program->args[same].word], -EEXIST,
				 "'%s' is not argument %u of '%s', by name and type",
				 program->args[same].shape.name, same + 1, name);
	if (same < event->count)
		return refuse_at(why, def->words[0], -EEXIST, "the probes of '%s' also record '%s'",
				 name, event->shapes[same].name);

	for_each_probe_of(other, &event->dynamic.call)
		if (!other->line.leaving && same_probe(probe, other))
			return refuse_at(why, def->words[0], -EEXIST, "'%s' has this very probe already",
					 name);
	return 0;
}

static int plant(struct probe *probe, struct refusal *why)
{
	return probe_prepare_returns(probe, why) ?:
	       probe->kind->plant ? probe->kind->plant(probe, why) : 0;
}

static void stop_one(struct probe *probe)
{
	LIST_HEAD(one);

	list_add(&probe->line.change.link, &one);
	probe_stop_list(&one);
}

static int add_to_event(struct probe *probe, struct trace_txn *txn,
			const struct definition *def, struct refusal *why)
{
	struct dynevent *old = dynevent_find(&probe->kind->dynamic, def->group, def->name);
	int err;

	probe->event = old ? probe_event_of(&old->call) :
			     probe_event_new(probe, def->group, def->name);
	if (!probe->event)
		return -ENOMEM;
	probe->line.event = &probe->event->dynamic;
	err = old ? check_fits(probe, probe->event, def, why) : 0;
	if (err)
		return err;

	err = plant(probe, why);
	if (err) {
		why->at = why->at ?: def->words[1];
	} else {
		err = dynevent_add(txn, &probe->event->dynamic, &probe->line, why);
		if (err)
			stop_one(probe);
	}
	if (err && !old)
		dynevent_free(&probe->event->dynamic);
	return err;
}

static int define(struct probe *probe, struct trace_txn *txn, struct definition *def,
		  struct refusal *why)
{
	int err;

	if (def->count < 2)
		return refuse(why, -EINVAL, "'%.64s' lacks the place to probe", def->words[0]);
	err = parse_head(probe, def, why);
	if (err)
		return err;
	err = parse_place(probe, def, why);
	if (err) {
		why->at = why->at ?: def->words[1];
		return err;
	}
	return compile(probe, def->words + 2, def->count - 2, &def->request.scope, why) ?:
	       add_to_event(probe, txn, def, why);
}

int probe_create(const struct probe_kind *kind, struct trace_txn *txn, char *text,
		 struct refusal *why)
{
	struct definition def = { .group = kind->group, .name = def.request.name };
	struct probe *probe = probe_new(kind);
	int err;

	if (!probe)
		return -ENOMEM;
	def.request.files = txn->prepared;
	if (kind->conditional)
		def.request.condition = cut_condition(text);
	def.words = dynevent_split(text, &def.count);
	err = def.words ? define(probe, txn, &def, why) : -ENOMEM;
	kfree(def.words);
	if (err) {
		probe_put(probe);
		return err;
	}
	return probe->event->on ? probe_arm(probe) : 0;
}

int probe_create_local(struct probe *probe, const char *name)
{
	int err = probe->place ? compile(probe, NULL, 0, &(struct fetch_scope){}, NULL) : -ENOMEM;

	if (!err) {
		probe->event = probe_event_new(probe, probe->kind->group, name);
		err = probe->event ? 0 : -ENOMEM;
	}
	if (!err) {
		probe->line.event = &probe->event->dynamic;
		list_add(&probe->line.sibling, &probe->event->dynamic.lines);
		err = plant(probe, NULL);
		if (err)
			dynevent_free(&probe->event->dynamic);
	}
	if (err)
		probe_put(probe);
	return err;
}

void probe_destroy_local(struct trace_event_call *call)
{
	struct probe *probe = probe_of_call(call);
	struct probe_event *event = probe->event;

	stop_one(probe);
	if (event->dynamic.call.listeners)
		synchronize_rcu_soon();
	probe_put(probe);
	dynevent_free(&event->dynamic);
}

void probe_show(struct seq_file *m, const struct dynevent_def *line)
{
	const struct probe *probe = probe_of(line);
	const struct fetch_arg *arg;

	seq_putc(m, probe->letter);
	if (probe->maxactive)
		seq_printf(m, "%u", probe->maxactive);
	seq_printf(m, ":%s/%s %s", event_system(probe_call(probe)), probe_call(probe)->name,
		   probe->place);
	for_each_fetch_arg(arg, probe->program)
		seq_printf(m, " %s=%s", arg->shape.name, arg->written);
	if (probe->condition)
		seq_printf(m, " if %s", probe->condition);
	seq_putc(m, '\n');
}

/* As it is listed, or without its name. */
static bool is_written_as(const struct fetch_arg *arg, const char *word)
{
	size_t len = str_has_prefix(word, arg->shape.name);

	return !strcmp(len && word[len] == '=' ? word + len + 1 : word, arg->written);
}

/* The place, and as many of the arguments as the user cares to repeat. */
bool probe_matches(const struct dynevent_def *line, int count, char *const *words)
{
	const struct probe *probe = probe_of(line);

	if (strcmp(probe->place, words[0]) &&
	    !(probe->kind->is_at && probe->kind->is_at(probe, words[0])))
		return false;
	for (int i = 1; i < count; i++) {
		if (probe->condition && !strcmp(words[i], "if"))
			break;
		if (i > probe->program->count || !is_written_as(&probe->program->args[i - 1], words[i]))
			return false;
	}
	return true;
}
