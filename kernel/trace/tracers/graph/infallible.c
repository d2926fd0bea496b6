// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that cannot return an errno, according to BTF: they return void, or a type
 * smaller than an int. What such a function leaves in the return register is often the error
 * of the last call that it made. For the functions that can fail, the number of parameters is
 * kept, to tell arguments from stale registers.
 *
 * The sets exist while funcgraph-errors is in use, and change under ftrace_lock.
 */
#include <linux/bpf.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#include "lib/btf.h"
#include "lib/symbol_names.h"
#include "tracers/graph/graph.h"

/*
 * Each function has a four-bit value: INFALLIBLE, or its number of parameters plus one, or 0
 * if nothing is known. sets[n] holds the functions whose value has bit n set.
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
 * Returns the four-bit value for @name. Static functions may share a name, and then have to
 * agree. BTF lists "name.isra.0" as "name", though the compiler may have removed its result or
 * a parameter.
 */
static unsigned long classify_function(const struct btf_index *index, const char *name)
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
		unsigned long value = classify_function(index, site_name(region, i)), bit;

		for_each_set_bit(bit, &value, ARRAY_SIZE(sets))
			err = err ?: ftrace_filter_edit_ip(&drafts[bit], site_ip(region, i), true);
	}
	return err;
}

/* A NULL @mod stands for vmlinux. */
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

static int add_all_modules(struct ftrace_filter *drafts)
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

/* Commit the drafts, unless building them failed with @err, and free them. */
static void commit_sets(struct ftrace_filter *drafts, int err)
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

	/* The first call takes the BPF verifier's lock, which must not nest inside ftrace_lock. */
	bpf_get_btf_vmlinux();
	guard(mutex)(&ftrace_lock);
	if (!users) {
		err = add_all_modules(drafts);
		commit_sets(drafts, err);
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

/*
 * Any context. Returns the number of register arguments of the function whose call site is
 * @ip, if it is known to be able to fail, or else -1.
 */
int trace_graph_nr_args(unsigned long ip)
{
	int value = 0;

	for (int bit = 0; bit < COUNT_BITS; bit++)
		value |= ftrace_filter_has(&sets[bit], ip, false) << bit;
	return value - 1;
}
NOKPROBE_SYMBOL(trace_graph_nr_args);

/* If memory runs out, the module's functions are judged by their return values alone. */
static int on_module_coming(struct notifier_block *block, unsigned long state, void *mod)
{
	struct ftrace_filter drafts[ARRAY_SIZE(sets)] = {};
	int err = 0;

	guard(mutex)(&ftrace_lock);
	if (state != MODULE_STATE_COMING || !users)
		return NOTIFY_DONE;
	for (int i = 0; !err && i < ARRAY_SIZE(sets); i++)
		err = ftrace_filter_copy(&drafts[i], &sets[i]);
	commit_sets(drafts, err ?: add_module(drafts, mod));
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = {
	.notifier_call	= on_module_coming,
	.priority	= -1,	/* after the module's BTF is parsed */
};

static int __init infallible_init(void)
{
	return register_module_notifier(&module_notifier);
}
core_initcall(infallible_init);
