// SPDX-License-Identifier: GPL-2.0
/* Creating a probe from its definition, listing it, and matching it for removal. */
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "fprobe/returns.h"
#include "lib/grace.h"

/* A definition, split into words. */
struct probe_spec {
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
		fprobe_ret_free(probe->ret);
	probe_args_free(probe->program);
	free_percpu(probe->counts);
	kfree(probe->condition);
	kfree(probe->place);
	kfree(probe);
}

void probe_free_def(struct dynevent_def *def)
{
	probe_put(probe_of(def));
}

struct probe *probe_next(const struct probe_kind *kind, const struct probe *probe)
{
	const struct dynevent_def *def = probe ? &probe->def : NULL;

	def = list_prepare_entry(def, &dynevent_defs, link);
	list_for_each_entry_continue(def, &dynevent_defs, link)
		if (def->event->kind == &kind->dynamic)
			return probe_of(def);
	return NULL;
}

int probe_find_symbols(struct probe *probe, struct refusal *why)
{
	return probe_args_resolve(probe->program, why);
}

static bool place_is_path(const char *text)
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

/* Truncate @text at the word "if", and return the text after that word, or NULL. */
static char *split_condition(char *text)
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

/*
 * By default an event probe is named after its source, even if that name is invalid, like
 * "9p_client_req". Drop such a name, so that a listed definition can be written back.
 */
static void drop_source_name(char *name, const char *place)
{
	const char *source = strchr(place, '.');
	char *event = strchr(name, '/');

	if (event && source && isdigit(event[1]) && !strcmp(event + 1, source + 1))
		event[1] = '\0';
}

/* LETTER[MAXACTIVE][:[GROUP/][EVENT]] */
static int parse_first_word(struct probe *probe, struct probe_spec *spec, struct refusal *why)
{
	char *name = spec->words[0], *limit = strsep(&name, ":") + 1;

	probe->letter = *spec->words[0];
	probe->returns = probe->letter == 'r';
	if (*limit && (kstrtouint(limit, 0, &probe->maxactive) || !probe->maxactive ||
		       probe->maxactive > MAX_MAXACTIVE))
		return refuse_at(why, limit, -EINVAL, "maxactive '%.32s' is not a number from 1 to %d",
				 limit, MAX_MAXACTIVE);
	if (name && probe->kind->no_address)
		drop_source_name(name, spec->words[1]);
	return name ? dynevent_parse_name(name, &spec->group, &spec->name, why) : 0;
}

void probe_sanitize_name(char *name)
{
	for (char *c = name; *c; c++)
		if (!isascii(*c) || !isalnum(*c))
			*c = '_';
}

static int parse_place(struct probe *probe, struct probe_spec *spec, struct refusal *why)
{
	struct probe_request *request = &spec->request;
	int err;

	request->place = spec->words[1];
	for (int i = 2; i < spec->count; i++)
		request->wants_retval |= !!strstr(spec->words[i], "$retval");
	err = probe->kind->parse(probe, request, why);
	if (err)
		return err;
	if (probe->maxactive && !(probe->returns && probe->kind->ret_handler))
		return refuse_at(why, spec->words[0] + 1, -EINVAL,
				 "only the return of a kernel function has a maxactive");

	probe_sanitize_name(request->name);
	if (request->condition)
		probe->condition = kstrdup(request->condition, GFP_KERNEL);
	return probe->place && (probe->condition || !request->condition) ? 0 : -ENOMEM;
}

static int compile_args(struct probe *probe, char *const *words, int count,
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

static bool same_field(const struct probe_field *a, const struct probe_field *b)
{
	return a->form == b->form && a->size == b->size && a->count == b->count &&
	       !strcmp(a->name, b->name);
}

/* Compare two probes of one event. Their fields are known to be the same. */
static bool same_probe(const struct probe *a, const struct probe *b)
{
	if (strcmp(a->place, b->place))
		return false;
	for (unsigned int i = 0; i < a->program->count; i++)
		if (strcmp(a->program->args[i].expr, b->program->args[i].expr))
			return false;
	return true;
}

/* Check that @probe can be appended to the existing @event. */
static int check_append(const struct probe *probe, const struct probe_event *event,
			const struct probe_spec *spec, struct refusal *why)
{
	const struct fetch_program *program = probe->program;
	const char *name = event->dynamic.call.name;
	const struct probe *other;
	unsigned int same = 0;

	if (probe->kind->no_address)
		return refuse_at(why, spec->words[0], -EEXIST, "there is an event '%s/%s' already",
				 spec->group, name);
	if (event->nr_addresses != probe_nr_addresses(probe))
		return refuse_at(why, spec->words[0], -EEXIST, "the probes of '%s' are %s returns", name,
				 probe->returns ? "not at" : "at");

	while (same < min(event->count, program->count) &&
	       same_field(&event->args[same], &program->args[same].field))
		same++;
	if (same < program->count)
		return refuse_at(why, spec->words[2 + program->args[same].word], -EEXIST,
				 "'%s' is not argument %u of '%s', by name and type",
				 program->args[same].field.name, same + 1, name);
	if (same < event->count)
		return refuse_at(why, spec->words[0], -EEXIST, "the probes of '%s' also record '%s'",
				 name, event->args[same].name);

	for_each_probe_of(other, &event->dynamic.call)
		if (!other->def.removing && same_probe(probe, other))
			return refuse_at(why, spec->words[0], -EEXIST, "'%s' has this very probe already",
					 name);
	return 0;
}

static int register_probe(struct probe *probe, struct refusal *why)
{
	return probe_prepare_returns(probe, why) ?:
	       probe->kind->reg ? probe->kind->reg(probe, why) : 0;
}

static void stop_probe(struct probe *probe)
{
	LIST_HEAD(one);

	list_add(&probe->def.change.link, &one);
	probe_stop_list(&one);
}

static int add_to_event(struct probe *probe, struct trace_txn *txn,
			const struct probe_spec *spec, struct refusal *why)
{
	struct dynevent *old = dynevent_find(&probe->kind->dynamic, spec->group, spec->name);
	int err;

	probe->event = old ? probe_event_of(&old->call) :
			     probe_event_new(probe, spec->group, spec->name);
	if (!probe->event)
		return -ENOMEM;
	probe->def.event = &probe->event->dynamic;
	err = old ? check_append(probe, probe->event, spec, why) : 0;
	if (err)
		return err;

	err = register_probe(probe, why);
	if (err) {
		why->at = why->at ?: spec->words[1];
	} else {
		err = dynevent_add(txn, &probe->event->dynamic, &probe->def, why);
		if (err)
			stop_probe(probe);
	}
	if (err && !old)
		dynevent_free(&probe->event->dynamic);
	return err;
}

static int define_probe(struct probe *probe, struct trace_txn *txn, struct probe_spec *spec,
			struct refusal *why)
{
	int err;

	if (spec->count < 2)
		return refuse(why, -EINVAL, "'%.64s' lacks the place to probe", spec->words[0]);
	err = parse_first_word(probe, spec, why);
	if (err)
		return err;
	err = parse_place(probe, spec, why);
	if (err) {
		why->at = why->at ?: spec->words[1];
		return err;
	}
	return compile_args(probe, spec->words + 2, spec->count - 2, &spec->request.scope, why) ?:
	       add_to_event(probe, txn, spec, why);
}

/* kprobes and uprobes share their letters, and only a uprobe's place is a path. */
bool probe_is_of_kind(const struct probe_kind *kind, const char *text)
{
	return *text && strchr(kind->letters, *text) &&
	       (!strchr("pr", *text) || place_is_path(text) == kind->user);
}

int probe_create(const struct dynevent_kind *dynamic, struct trace_txn *txn, char *text,
		 struct refusal *why)
{
	const struct probe_kind *kind = container_of(dynamic, struct probe_kind, dynamic);
	struct probe_spec spec = { .group = kind->group, .name = spec.request.name };
	struct probe *probe;
	int err;

	if (!probe_is_of_kind(kind, text))
		return -ECANCELED;
	probe = probe_new(kind);
	if (!probe)
		return -ENOMEM;
	spec.request.files = txn->prepared;
	if (kind->conditional)
		spec.request.condition = split_condition(text);
	spec.words = dynevent_split(text, &spec.count);
	err = spec.words ? define_probe(probe, txn, &spec, why) : -ENOMEM;
	kfree(spec.words);
	if (err) {
		probe_put(probe);
		return err;
	}
	return probe->event->on ? probe_arm(probe) : 0;
}

int probe_create_local(struct probe *probe, const char *name)
{
	int err = probe->place ? compile_args(probe, NULL, 0, &(struct fetch_scope){}, NULL) : -ENOMEM;

	lockdep_assert_held(&trace_mutex);
	if (!err) {
		probe->event = probe_event_new(probe, probe->kind->group, name);
		err = probe->event ? 0 : -ENOMEM;
	}
	if (!err) {
		probe->def.event = &probe->event->dynamic;
		list_add(&probe->def.sibling, &probe->event->dynamic.defs);
		err = register_probe(probe, NULL);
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

	stop_probe(probe);
	if (event->dynamic.call.listeners)
		synchronize_rcu_soon();
	probe_put(probe);
	dynevent_free(&event->dynamic);
}

void probe_show(struct seq_file *m, const struct dynevent_def *def)
{
	const struct probe *probe = probe_of(def);
	const struct fetch_arg *arg;

	seq_putc(m, probe->letter);
	if (probe->maxactive)
		seq_printf(m, "%u", probe->maxactive);
	seq_printf(m, ":%s/%s %s", event_system(probe_call(probe)), probe_call(probe)->name,
		   probe->place);
	for_each_fetch_arg(arg, probe->program)
		seq_printf(m, " %s=%s", arg->field.name, arg->expr);
	if (probe->condition)
		seq_printf(m, " if %s", probe->condition);
	seq_putc(m, '\n');
}

/* Whether @word is the argument as it is listed, with or without "NAME=". */
static bool arg_matches(const struct fetch_arg *arg, const char *word)
{
	size_t len = str_has_prefix(word, arg->field.name);

	return !strcmp(len && word[len] == '=' ? word + len + 1 : word, arg->expr);
}

/* @words are the place, and then any number of the leading arguments. */
bool probe_matches(const struct dynevent_def *def, int count, char *const *words)
{
	const struct probe *probe = probe_of(def);

	if (strcmp(probe->place, words[0]) &&
	    !(probe->kind->match_place && probe->kind->match_place(probe, words[0])))
		return false;
	for (int i = 1; i < count; i++) {
		if (probe->condition && !strcmp(words[i], "if"))
			break;
		if (i > probe->program->count || !arg_matches(&probe->program->args[i - 1], words[i]))
			return false;
	}
	return true;
}
