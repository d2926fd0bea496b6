// SPDX-License-Identifier: GPL-2.0
/* Converting bootconfig's tree of keys for a histogram into the text of a hist trigger. */
#include <linux/bootconfig.h>
#include <linux/ctype.h>
#include <linux/seq_buf.h>

#include "boot/boot.h"

/* Appends a key's values, separated by commas, without the spaces that would end the trigger. */
static void __init format_values(struct seq_buf *text, struct xbc_node *key)
{
	struct xbc_node *item = xbc_node_get_child(key);
	const char *value;

	if (!item || !xbc_node_is_value(item))
		return;
	xbc_array_for_each_value(item, value) {
		for (; *value; value++)
			if (!isspace(*value))
				seq_buf_putc(text, *value);
		if (xbc_node_is_array(item))
			seq_buf_putc(text, ',');
	}
}

static void __init format_setting(struct seq_buf *text, struct xbc_node *key)
{
	seq_buf_printf(text, ":%s=", xbc_node_get_data(key));
	format_values(text, key);
}

static bool __init is_named(struct xbc_node *key, const char *name)
{
	return !strcmp(xbc_node_get_data(key), name);
}

/* Appends HANDLER(SUBJECT).ACTION(VALUES) for @node, and for each of its numbered subkeys. */
static int __init format_handlers(struct seq_buf *text, const char *handler, struct xbc_node *node,
				  struct refusal *why)
{
	const char *subject_key = strcmp(handler, "onmatch") ? "var" : "event";
	struct xbc_node *key, *subject = NULL, *action = NULL;
	int err = 0;

	xbc_node_for_each_subkey(node, key) {
		if (isdigit(*xbc_node_get_data(key)))
			err = err ?: format_handlers(text, handler, key, why);
		else if (is_named(key, subject_key))
			subject = key;
		else
			action = key;
	}
	if (err || (!subject && !action))
		return err;
	if (!subject || !action)
		return refuse(why, -EINVAL, "'%s' needs %s, and one of trace, save and snapshot",
			      handler, subject_key);

	seq_buf_printf(text, ":%s(", handler);
	format_values(text, subject);
	seq_buf_printf(text, ").%s(", xbc_node_get_data(action));
	format_values(text, action);
	seq_buf_putc(text, ')');
	return 0;
}

/* Returns 0 or an errno. @text stays empty if @node has only numbered histograms. */
int __init trace_boot_format_hist(struct seq_buf *text, struct xbc_node *node, struct refusal *why)
{
	const char *filter = xbc_node_find_value(node, "filter", NULL);
	struct xbc_node *key, *variable;
	int err = 0;

	xbc_node_for_each_subkey(node, key) {
		const char *name = xbc_node_get_data(key);

		if (isdigit(*name) || is_named(key, "filter") || str_has_prefix(name, "on"))
			continue;
		if (!seq_buf_used(text))
			seq_buf_puts(text, "hist");
		if (is_named(key, "var")) {
			xbc_node_for_each_subkey(key, variable)
				format_setting(text, variable);
		} else if (!xbc_node_get_child(key)) {
			seq_buf_printf(text, ":%s", name);
		} else {
			format_setting(text, key);
		}
	}
	xbc_node_for_each_subkey(node, key)
		if (str_has_prefix(xbc_node_get_data(key), "on"))
			err = err ?: format_handlers(text, xbc_node_get_data(key), key, why);
	if (filter && *filter && seq_buf_used(text))
		seq_buf_printf(text, " if %s", filter);
	return err;
}
