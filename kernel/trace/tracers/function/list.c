// SPDX-License-Identifier: GPL-2.0
/* Reading and writing the files that hold a list of functions, such as set_ftrace_filter. */
#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/unaligned.h>

#include "tracers/function/commands.h"
#include "tracers/function/list.h"

/* Whole words are copied. site_name() allows that. */
static void put_name(struct seq_file *m, const char *name, size_t len)
{
	char *to = m->buf + m->count;

	if (m->count + len + sizeof(long) >= m->size) {
		seq_commit(m, -1);
		return;
	}
	for (size_t i = 0; i < len; i += sizeof(long))
		put_unaligned(get_unaligned((const long *)(name + i)), (long *)(to + i));
	m->count += len;
}

int trace_function_show_name(struct seq_file *m, struct ftrace_region *region, unsigned int index)
{
	lockdep_assert_held(&ftrace_lock);
	if (!region->names && ftrace_names_load(region))
		return -ENOMEM;
	put_name(m, site_name(region, index), site_name_length(region, index));
	if (region->mod)
		seq_printf(m, " [%s]", module_name(region->mod));
	return 0;
}

/*
 * A file position has a part in its upper half and a number in its lower half. The number is
 * the index of a site among all sites, or of a ":mod:" word. Each function command has two
 * further parts, for its sites and its words, from PART_COMMANDS on.
 */
enum { PART_BLANK, PART_SITES, PART_WORDS, PART_COMMANDS };

static loff_t position(u32 part, u32 number)
{
	return (loff_t)part << 32 | number;
}

/* Advance to the first site of @filter at or after @pos. */
static bool find_site(struct function_cursor *at, const struct ftrace_filter *filter, loff_t *pos)
{
	const struct ftrace_sites *set = ftrace_filter_sites(filter);
	unsigned int from;

	while (set && (at->region = ftrace_nth_site(lower_32_bits(*pos), &from))) {
		at->index = ftrace_sites_next(set, at->region, from);
		*pos += at->index - from;
		if (at->index < at->region->count)
			return true;
	}
	return false;
}

/* Advance to the first word of @filter that is listed, at or after @pos. */
static bool find_word(struct function_cursor *at, const struct ftrace_filter *filter, loff_t *pos,
		      bool after_unload)
{
	u32 before = lower_32_bits(*pos);

	for_each_mod_word(at->word, filter->waiting) {
		if (before) {
			before--;
			continue;
		}
		if (ftrace_word_is_listed(filter->waiting, at->word, after_unload))
			return true;
		++*pos;
	}
	return false;
}

/* The first line at or after @pos. */
static void *find_line(struct seq_file *m, loff_t *pos)
{
	const struct trace_node *node = trace_fs_seq_node(m);
	const struct function_list *list = node->data;
	const struct ftrace_filter *filter = list->sites(node);
	struct function_cursor *at = trace_fs_seq_state(m);

	for (u32 part = upper_32_bits(*pos); ; *pos = position(++part, 0)) {
		bool found;

		*at = (struct function_cursor){};
		if (part == PART_BLANK) {
			found = !*pos && ftrace_filter_blank(filter);
		} else if (part == PART_SITES) {
			found = find_site(at, filter, pos);
		} else if (part == PART_WORDS) {
			found = find_word(at, filter, pos, !list->hides_applied);
		} else {
			if (list->commands)
				at->cmd = trace_function_cmd_at(node->tr, (part - PART_COMMANDS) / 2);
			if (!at->cmd)
				return NULL;
			filter = trace_function_cmd_sites(at->cmd);
			found = (part - PART_COMMANDS) % 2 ? find_word(at, filter, pos, true) :
							     find_site(at, filter, pos);
		}
		if (found)
			return at;
	}
}

static void *list_start(struct seq_file *m, loff_t *pos)
{
	mutex_lock(&ftrace_lock);
	return find_line(m, pos);
}

static void *list_next(struct seq_file *m, void *at, loff_t *pos)
{
	++*pos;
	return find_line(m, pos);
}

static void list_stop(struct seq_file *m, void *at)
{
	mutex_unlock(&ftrace_lock);
}

static int list_show(struct seq_file *m, void *line)
{
	const struct function_list *list = trace_fs_seq_node(m)->data;
	const struct function_cursor *at = line;

	if (at->word)
		seq_printf(m, "%s%s:mod:%s", at->word->add ? "" : "!", at->word->pattern.function,
			   at->word->pattern.module);
	else if (!at->region)
		seq_puts(m, list->blank);
	else if (trace_function_show_name(m, at->region, at->index))
		return -ENOMEM;
	if (at->cmd)
		trace_function_cmd_show(m, at->cmd, at->word ? at->word->count :
					trace_function_cmd_count(at->cmd, site_ip(at->region, at->index)));
	seq_putc(m, '\n');
	return 0;
}

const struct seq_operations trace_function_seq_ops = {
	.start	= list_start,
	.next	= list_next,
	.stop	= list_stop,
	.show	= list_show,
};

/* The edited copy of the list. It is the first change of its transaction; commands follow. */
struct function_draft {
	struct trace_change change;
	const struct trace_node *node;
	struct ftrace_filter sites;
	bool edited;
};

static int commit_list(const struct trace_node *node, struct ftrace_filter *draft)
{
	const struct function_list *list = node->data;

	guard(mutex)(&ftrace_lock);
	if (list->filters)
		return ftrace_filters_update(list->filters(node), list->sites(node), draft);
	ftrace_filter_commit(list->sites(node), draft);
	ftrace_filter_clear(draft);
	return 0;
}

static int list_end(struct list_head *changes, int err, struct refusal *why)
{
	struct function_draft *draft = trace_first_change(changes, struct function_draft);
	const struct function_list *list = draft->node->data;

	if (!err)
		trace_function_cmd_prune();
	if (!err && draft->edited) {
		err = commit_list(draft->node, &draft->sites);
		if (!err && list->changed)
			list->changed(draft->node);
	}
	scoped_guard(mutex, &ftrace_lock)
		ftrace_filter_clear(&draft->sites);
	kfree(draft);
	return err;
}

static int list_begin(struct input *in, bool replace)
{
	const struct function_list *list = in->node.data;
	struct function_draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return -ENOMEM;
	draft->node = &in->node;
	draft->edited = replace;
	trace_txn_add(&in->txn, &draft->change, list_end);

	guard(mutex)(&ftrace_lock);
	return replace ? 0 : ftrace_filter_copy(&draft->sites, list->sites(&in->node));
}

/* The colon at which a command starts, after FUNCTION or FUNCTION:mod:MODULE. */
static char *find_command(char *word)
{
	char *colon = strchr(word, ':');

	if (colon && str_has_prefix(colon, ":mod:"))
		return strchr(colon + strlen(":mod:"), ':');
	return colon && strcmp(colon, ":mod") ? colon : NULL;
}

static int add_word(struct input *in, char *word, enum ftrace_keep keep)
{
	const struct function_list *list = in->node.data;
	struct function_draft *draft = trace_first_change(&in->txn.changes, struct function_draft);
	char *command = find_command(word);

	/* O_TRUNC does not remove commands, and adding one again would reset its count. */
	if (command && in->theirs)
		return 0;
	if (command && !list->commands)
		return refuse(&in->why, -EINVAL, "'%s': only set_ftrace_filter takes commands",
			      command + 1);
	if (command) {
		*command++ = '\0';
		return trace_function_cmd_add(&in->txn, in->node.tr, word, command, keep, &in->why);
	}

	draft->edited = true;
	guard(mutex)(&ftrace_lock);
	return ftrace_filter_edit_keep(&draft->sites, word, list->excludes ? KEEP_ALL : keep, &in->why);
}

/* The length of MODULE if @text starts with the word "[MODULE]" or "[MODULE]:...", else 0. */
static size_t module_in_brackets(const char *text)
{
	const char *name = text + 1, *end = name;

	if (*text != '[')
		return 0;
	while (isalnum(*end) || *end == '_' || *end == '-')
		end++;
	return *end == ']' && (!end[1] || end[1] == ':' || isspace(end[1])) ? end - name : 0;
}

static char *next_word(char **text)
{
	char *word = strsep(text, " \t");

	*text = *text ? skip_spaces(*text) : word + strlen(word);
	return word;
}

/* An item is a word, and any that follow it and start with '[': a module, or more globs. */
static int list_add_item(struct input *in)
{
	char *rest = in->text;
	int err = 0;

	while (!err && *rest) {
		char *word = next_word(&rest), *joined __free(kfree) = NULL;
		int len = module_in_brackets(rest);

		if (len) {
			const char *module = next_word(&rest) + 1;

			joined = kasprintf(GFP_KERNEL, "%s:mod:%.*s%s", word, len, module,
					   module + len + 1);
			if (!joined)
				return -ENOMEM;
		}
		/* A listing that is written back may have any number of "name [module]". */
		err = add_word(in, joined ?: word, joined ? KEEP_WAITING : KEEP_MOD_WORDS);
		if (err)
			in->why.at = word;
	}
	return err;
}

const struct list_ops trace_function_list_ops = {
	.begin		= list_begin,
	.add		= list_add_item,
	.defer_trunc	= true,
};
