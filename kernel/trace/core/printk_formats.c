// SPDX-License-Identifier: GPL-2.0
/*
 * The constant strings that records point to. A module's records outlive the module, so its
 * strings are replaced with copies that are never freed, one for each distinct string.
 */
#include <linux/hashtable.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "core/instance.h"
#include "core/printk.h"

struct kept_format {
	struct hlist_node link;
	char text[];
};

static DEFINE_HASHTABLE(kept_formats, 6);

static __maybe_unused const char *copy_format(const char *text)
{
	size_t len = strlen(text);
	unsigned int hash = full_name_hash(NULL, text, len);
	struct kept_format *kept;

	hash_for_each_possible(kept_formats, kept, link, hash)
		if (!strcmp(kept->text, text))
			return kept->text;

	kept = kmalloc(struct_size(kept, text, len + 1), GFP_KERNEL);
	if (!kept)
		return NULL;
	memcpy(kept->text, text, len + 1);
	hash_add(kept_formats, &kept->link, hash);
	return kept->text;
}

static void visit_section(const char **from, const char **to,
			  void (*visit)(const char *text, void *data), void *data)
{
	for (; from < to; from++)
		if (*from)
			visit(*from, data);
}

void trace_printk_fmt_walk(void (*visit)(const char *text, void *data), void *data)
{
	struct kept_format *kept;
	int bucket;

	lockdep_assert_held(&trace_mutex);
	visit_section(__start___trace_bprintk_fmt, __stop___trace_bprintk_fmt, visit, data);
	visit_section(__start___tracepoint_str, __stop___tracepoint_str, visit, data);
	hash_for_each(kept_formats, bucket, kept, link)
		visit(kept->text, data);
}

/**
 * trace_printk_init_buffers - prepare the top-level instance for trace_printk()
 *
 * Expands its ring buffer from the minimal boot-time size, and logs once that trace_printk()
 * is in use. A reset does not shrink the buffer again.
 *
 * Context: May sleep.
 */
void trace_printk_init_buffers(void)
{
	guard(mutex)(&trace_mutex);
	pr_notice_once("tracing: trace_printk() is in use, which is meant for debugging\n");
	trace_expand_buffer(&trace_top_level, NULL);
	trace_top_level.booted.expanded = true;
}
EXPORT_SYMBOL_GPL(trace_printk_init_buffers);

#ifdef CONFIG_MODULES
static int printk_module_notify(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;

	if (state != MODULE_STATE_COMING || !mod->num_trace_bprintk_fmt)
		return NOTIFY_DONE;
	trace_printk_init_buffers();

	guard(mutex)(&trace_mutex);
	for (unsigned int i = 0; i < mod->num_trace_bprintk_fmt; i++) {
		const char **format = &mod->trace_bprintk_fmt_start[i];

		if (!*format)
			continue;
		*format = copy_format(*format);
		if (!*format)
			return notifier_from_errno(-ENOMEM);
	}
	return NOTIFY_OK;
}

static struct notifier_block module_nb = { .notifier_call = printk_module_notify };

static int __init printk_formats_init(void)
{
	return register_module_notifier(&module_nb);
}
early_initcall(printk_formats_init);
#endif

void __init trace_printk_fmt_init(void)
{
	if (&__stop___trace_bprintk_fmt[0] > &__start___trace_bprintk_fmt[0])
		trace_printk_init_buffers();
}
