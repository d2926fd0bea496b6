// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that cannot return an errno, according to BTF: they return
 * nothing, or less than an int. What such a function leaves in the return
 * register is often the error of the last call that it made. Of those that can,
 * the number of parameters is kept, to tell arguments from stale registers.
 *
 * The sets exist while funcgraph-errors is in use, and are under ftrace_lock.
 */
#include <linux/bpf.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#include "lib/btf.h"
#include "lib/symbol_names.h"
#include "tracers/graph/graph.h"

/*
 * What is known of a function is four bits, and each bit has a set of the functions
 * that have it: INFALLIBLE, or one more than the number of parameters, or 0 for nothing.
 */
#define COUNT_BITS	3
#define INFALLIBLE	BIT(COUNT_BITS)

static_assert(RECORD_ARGUMENTS + 1 < INFALLIBLE);

static struct ftrace_filter sets[COUNT_BITS + 1];
static unsigned int users;

static bool can_fail(const struct btf *btf, const struct btf_type *prototype)
{
	const struct btf_type *result = btf_type_skip_modifiers(btf, prototype->type, NULL);

	return btf_type_is_ptr(result) || (!btf_type_is_void(result) && result->size >= sizeof(int));
}

/*
 * Static functions may share a name, and then have to agree. BTF knows
 * "name.isra.0" as "name", though the compiler may have taken its result or a
 * parameter away.
 */
static unsigned long judge(const struct btf_index *index, const char *name)
{
	size_t len = strchrnul(name, '.') - name;
	const struct btf_type *prototype;
	unsigned int parameters = RECORD_ARGUMENTS;
	bool can = false, cannot = false;
	u32 cursor = 0;

	while ((prototype = trace_btf_next(index, name, len, &cursor))) {
		if (can_fail(index->btf, prototype))
			can = true;
		else
			cannot = true;
		parameters = min_t(unsigned int, parameters, btf_type_vlen(prototype));
	}
	if (can == cannot || (can && source_name_length(name) != len))
		return 0;
	return can ? parameters + 1 : INFALLIBLE;
}

static int add_region(struct ftrace_filter *drafts, struct ftrace_region *region,
		      const struct btf_index *index)
{
	int err = ftrace_names_load(region);

	for (unsigned int i = 0; !err && i < region->count; i++) {
		unsigned long known = judge(index, site_name(region, i)), bit;

		for_each_set_bit(bit, &known, ARRAY_SIZE(sets))
			err = err ?: ftrace_filter_edit_ip(&drafts[bit], site_ip(region, i), true);
	}
	return err;
}

/* NULL is the kernel itself. */
static int add_module(struct ftrace_filter *drafts, struct module *mod)
{
	struct ftrace_region *region;
	struct btf_index index;
	int err = trace_btf_build(&index, mod);

	for_each_ftrace_region(region) {
		if (!err && index.btf && region->mod == mod)
			err = add_region(drafts, region, &index);
	}
	trace_btf_free(&index);
	return err;
}

static int add_everything(struct ftrace_filter *drafts)
{
	struct module *done = NULL;
	struct ftrace_region *region;
	int err = add_module(drafts, NULL);

	for_each_ftrace_region(region) {
		if (!err && region->mod && region->mod != done)
			err = add_module(drafts, region->mod);
		done = region->mod;
	}
	return err;
}

/* Publish the drafts, unless there was an error in making them. */
static void finish(struct ftrace_filter *drafts, int err)
{
	for (int i = 0; i < ARRAY_SIZE(sets); i++) {
		if (!err)
			ftrace_filter_commit(&sets[i], &drafts[i]);
		ftrace_filter_clear(&drafts[i]);
	}
}

int trace_graph_btf_get(void)
{
	struct ftrace_filter drafts[ARRAY_SIZE(sets)] = {};
	int err = 0;

	/* Its first use takes the verifier's lock, which must not come after ftrace_lock. */
	bpf_get_btf_vmlinux();
	guard(mutex)(&ftrace_lock);
	if (!users) {
		err = add_everything(drafts);
		finish(drafts, err);
	}
	if (!err)
		users++;
	return err;
}

void trace_graph_btf_put(void)
{
	guard(mutex)(&ftrace_lock);
	if (--users)
		return;
	for (int i = 0; i < ARRAY_SIZE(sets); i++)
		ftrace_filter_clear(&sets[i]);
}

/* Any context. @ip is a call site. */
bool trace_graph_cannot_fail(unsigned long ip)
{
	return ftrace_filter_has(&sets[COUNT_BITS], ip, false);
}
NOKPROBE_SYMBOL(trace_graph_cannot_fail);

/* Likewise. Return: how many arguments it has in registers, if it is known to be fallible; else -1. */
int trace_graph_nr_args(unsigned long ip)
{
	int known = 0;

	for (int bit = 0; bit < COUNT_BITS; bit++)
		known |= ftrace_filter_has(&sets[bit], ip, false) << bit;
	return known - 1;
}
NOKPROBE_SYMBOL(trace_graph_nr_args);

/* Short of memory, the module's functions are judged by their values alone. */
static int module_came(struct notifier_block *block, unsigned long state, void *mod)
{
	struct ftrace_filter drafts[ARRAY_SIZE(sets)] = {};
	int err = 0;

	guard(mutex)(&ftrace_lock);
	if (state != MODULE_STATE_COMING || !users)
		return NOTIFY_DONE;
	for (int i = 0; !err && i < ARRAY_SIZE(sets); i++)
		err = ftrace_filter_copy(&drafts[i], &sets[i]);
	finish(drafts, err ?: add_module(drafts, mod));
	return NOTIFY_OK;
}

static struct notifier_block module_watch = {
	.notifier_call	= module_came,
	.priority	= -1,	/* after the module's BTF is parsed */
};

static int __init infallible_init(void)
{
	return register_module_notifier(&module_watch);
}
core_initcall(infallible_init);
