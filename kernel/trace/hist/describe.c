// SPDX-License-Identifier: GPL-2.0
/* Formatting a histogram's command in canonical form, which the trigger file also accepts. */
#include <linux/seq_file.h>

#include "hist/internal.h"

/* Returns @list with @item after it, and a comma between unless @list is empty. */
static const char *append(struct hist_parser *p, const char *list, const char *item)
{
	return *list ? hist_sprintf(p, "%s,%s", list, item) : item;
}

static const char *terms_text(struct hist_parser *p, const char *list,
			      const struct hist_term *terms, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		list = append(p, list, terms[i].text);
	return list;
}

const char *hist_keys_text(struct hist_parser *p, const struct hist *hist)
{
	return terms_text(p, "", hist->keys, hist->nr_keys);
}

static const char *head_text(struct hist_parser *p, bool with_hitcount)
{
	const char *variables = "", *sorts = "";
	const struct hist *hist = p->hist;

	for (unsigned int i = 0; i < hist->nr_variables; i++)
		variables = append(p, variables, hist_sprintf(p, "%s=%s", hist->variables[i].name,
							      hist->variables[i].term.text));
	for (const struct hist_sort *sort = hist->sorts; sort < hist->sorts + hist->nr_sorts; sort++)
		sorts = append(p, sorts, hist_sprintf(p, "%s%s", sort->term ? sort->term->text : "hitcount",
						      sort->descending ? ".descending" : ""));

	return hist_sprintf(p, "hist:%skeys=%s:vals=%s%s%s:sort=%s",
			    hist->name ? hist_sprintf(p, "name=%s:", hist->name) : "",
			    hist_keys_text(p, hist),
			    terms_text(p, with_hitcount ? "hitcount" : "", hist->values, hist->nr_values),
			    *variables ? ":" : "", variables, sorts);
}

static const char *actions_text(struct hist_parser *p)
{
	const struct hist_action *action;
	const char *text = "";

	for_each_action(action, p->hist) {
		const char *arguments = "";

		for (unsigned int i = 0; i < action->nr_arguments; i++)
			arguments = append(p, arguments, action->arguments[i]);
		text = hist_sprintf(p, "%s:%s.%s(%s)", text, action->prefix, action->name, arguments);
	}
	return text;
}

/* The size, the clock and nohitcount are not part of a histogram's identity. */
void hist_describe(struct hist_parser *p)
{
	struct hist *hist = p->hist;

	hist->head = head_text(p, !hist->hides_hitcount);
	hist->tail = actions_text(p);
	hist->identity = hist_sprintf(p, "%s%s", hist->hides_hitcount ? head_text(p, true) : hist->head,
				      hist->tail);
}

void hist_show_command(struct seq_file *m, const struct hist *hist)
{
	seq_printf(m, "%s:size=%u", hist->head, hist->size);
	if (hist->clock)
		seq_printf(m, ":clock=%s", hist->clock->name);
	if (hist->hides_hitcount)
		seq_puts(m, ":nohitcount");
	seq_puts(m, hist->tail);
	if (hist->condition)
		seq_printf(m, " if %s", hist->condition);
	seq_puts(m, READ_ONCE(hist->paused) ? HIST_PAUSED : HIST_ACTIVE);
}
