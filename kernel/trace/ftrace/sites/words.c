// SPDX-License-Identifier: GPL-2.0
/*
 * The ":mod:" words that a function filter keeps for later loads of their modules.
 *
 * A removal drops the words that it wholly undoes. If it takes only some functions from a
 * word, it is kept as an exception, so that the next load does not bring them back.
 */
#include <linux/glob.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "ftrace/sites/sites.h"

static int insert_word(struct ftrace_mod_word **pos, const struct ftrace_mod_word *model)
{
	size_t function_size = strlen(model->pattern.function) + 1;
	size_t module_size = strlen(model->pattern.module) + 1;
	struct ftrace_mod_word *word;

	word = kmalloc(struct_size(word, text, function_size + module_size), GFP_KERNEL);
	if (!word)
		return -ENOMEM;
	*word = *model;
	word->pattern.function = memcpy(word->text, model->pattern.function, function_size);
	word->pattern.module = memcpy(word->text + function_size, model->pattern.module, module_size);
	word->next = *pos;
	*pos = word;
	return 0;
}

static void drop_word(struct ftrace_mod_word **pos)
{
	struct ftrace_mod_word *word = *pos;

	*pos = word->next;
	kfree(word);
}

void ftrace_words_free(struct ftrace_mod_word **words)
{
	while (*words)
		drop_word(words);
}

/* After -ENOMEM, @to has the words that were copied. */
int ftrace_words_copy(struct ftrace_mod_word **to, const struct ftrace_mod_word *from)
{
	for (; from; from = from->next, to = &(*to)->next)
		if (insert_word(to, from))
			return -ENOMEM;
	return 0;
}

static bool is_one_function(const char *function)
{
	return *function && !ftrace_is_glob(function);
}

static bool is_one_module(const char *module)
{
	return *module != '!' && !ftrace_is_glob(module);
}

/* These two say whether @outer is certain to match all that @inner does. */
static bool function_includes(const char *outer, const char *inner)
{
	return !*outer || !strcmp(outer, "*") || !strcmp(outer, inner) ||
	       (is_one_function(inner) && glob_match(outer, inner));
}

static bool module_includes(const char *outer, const char *inner)
{
	return !strcmp(outer, inner) || (!strcmp(outer, "*") && *inner != '!') ||
	       (is_one_module(inner) && ftrace_module_matches(outer, inner));
}

/* Whether some function may match both. Two globs are taken to have one in common. */
static bool may_overlap(const struct ftrace_pattern *a, const struct ftrace_pattern *b)
{
	return (function_includes(a->function, b->function) || function_includes(b->function, a->function) ||
		(!is_one_function(a->function) && !is_one_function(b->function))) &&
	       (module_includes(a->module, b->module) || module_includes(b->module, a->module) ||
		(!is_one_module(a->module) && !is_one_module(b->module)));
}

/* Whether a word before @end adds functions that @pattern may match. */
static bool any_selects(const struct ftrace_mod_word *word, const struct ftrace_mod_word *end,
			const struct ftrace_pattern *pattern, bool (*counts)(const struct ftrace_mod_word *word))
{
	for (; word != end; word = word->next)
		if (word->add && may_overlap(&word->pattern, pattern) && (!counts || counts(word)))
			return true;
	return false;
}

bool ftrace_words_may_select(const struct ftrace_mod_word *words, const struct ftrace_pattern *pattern)
{
	return any_selects(words, NULL, pattern, NULL);
}

static void drop_idle_exceptions(struct ftrace_mod_word **words)
{
	for (struct ftrace_mod_word **pos = words; *pos;) {
		if ((*pos)->add || any_selects(*words, *pos, &(*pos)->pattern, NULL))
			pos = &(*pos)->next;
		else
			drop_word(pos);
	}
}

static bool same_word(const struct ftrace_mod_word *a, const struct ftrace_mod_word *b)
{
	return a->add == b->add && !strcmp(a->pattern.function, b->pattern.function) &&
	       !strcmp(a->pattern.module, b->pattern.module);
}

/* Append a copy of @word. An equal one moves to the end, where it overrides the others. */
int ftrace_words_add(struct ftrace_mod_word **words, const struct ftrace_mod_word *word,
		     struct refusal *why)
{
	struct ftrace_mod_word **pos = words;
	unsigned int count = 0;
	bool moved = false;
	int err;

	while (*pos) {
		if (same_word(*pos, word)) {
			drop_word(pos);
			moved = true;
		} else {
			pos = &(*pos)->next;
			count++;
		}
	}
	if (count == FTRACE_MOD_WORDS)
		return refuse(why, -ENOSPC, "No room for a word about '%s': a list keeps %d for modules",
			      word->pattern.module, FTRACE_MOD_WORDS);
	err = insert_word(pos, word);
	if (moved)
		drop_idle_exceptions(words);
	cond_resched();
	return err;
}

static bool is_absent(const struct ftrace_mod_word *word)
{
	return ftrace_module_is_absent(&word->pattern);
}

static bool never_applied(const struct ftrace_mod_word *word)
{
	return !word->applied;
}

/* A @pattern without a module is about the functions that are loaded now. */
static bool undoes(const struct ftrace_pattern *pattern, const struct ftrace_mod_word *word)
{
	return word->add && function_includes(pattern->function, word->pattern.function) &&
	       (pattern->module ? module_includes(pattern->module, word->pattern.module) : !is_absent(word));
}

/*
 * An exception names the narrower of the two sets of modules, so that a listing of it does not
 * take functions from other modules when it is written back. Returns as the next function.
 */
static int add_exceptions(struct ftrace_mod_word **words, const struct ftrace_pattern *pattern,
			  struct refusal *why)
{
	struct ftrace_mod_word exception = { .pattern.function = pattern->function }, *word;
	int waiting = 0, err;

	for_each_mod_word(word, *words) {
		const char *module = word->pattern.module;

		if (!word->add || !may_overlap(&word->pattern, pattern))
			continue;
		if (!module_includes(pattern->module, module))
			module = pattern->module;
		waiting += is_absent(word);
		if (exception.pattern.module && !strcmp(exception.pattern.module, module))
			continue;
		exception.pattern.module = module;
		err = ftrace_words_add(words, &exception, why);
		if (err)
			return err;
		waiting += is_absent(&exception);
	}
	return waiting;
}

/*
 * Keep later loads from adding the functions of @pattern. Without a module, it only drops
 * words. Returns a positive number if it has dropped a word, or made an exception for a module
 * that is not loaded.
 */
int ftrace_words_remove(struct ftrace_mod_word **words, const struct ftrace_pattern *pattern,
			struct refusal *why)
{
	int dropped = 0, waiting;

	for (struct ftrace_mod_word **pos = words; *pos;) {
		if (undoes(pattern, *pos)) {
			drop_word(pos);
			dropped++;
		} else {
			pos = &(*pos)->next;
		}
	}
	if (dropped)
		drop_idle_exceptions(words);
	waiting = pattern->module ? add_exceptions(words, pattern, why) : 0;
	return waiting ?: dropped;
}

bool ftrace_words_any_absent(const struct ftrace_mod_word *words)
{
	for (; words; words = words->next)
		if (words->add && is_absent(words))
			return true;
	return false;
}

/*
 * A loaded module's functions are listed in place of its words. Unless @after_unload is set,
 * the words do not come back into the listing. An exception goes with the words before it.
 */
bool ftrace_word_is_listed(const struct ftrace_mod_word *words, const struct ftrace_mod_word *word,
			   bool after_unload)
{
	typeof(is_absent) *waits = after_unload ? is_absent : never_applied;

	return word->add ? waits(word) : any_selects(words, word, &word->pattern, waits);
}
