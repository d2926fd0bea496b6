// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that cannot return an errno, according to BTF: they return
 * nothing, or less than an int. What such a function leaves in the return
 * register is often the error of the last call that it made. Of those that can,
 * the number of parameters is kept, to tell arguments from stale registers.
 *
 * The sets exist while funcgraph-errors is in use, and are under sites_lock.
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

static struct site_filter sets[COUNT_BITS + 1];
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

	while ((prototype = btf_index_next(index, name, len, &cursor))) {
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

static int add_region(struct site_filter *drafts, struct site_region *region,
		      const struct btf_index *index)
{
	int err = site_names_load(region);

	for (unsigned int i = 0; !err && i < region->count; i++) {
		unsigned long known = judge(index, site_name(region, i)), bit;

		for_each_set_bit(bit, &known, ARRAY_SIZE(sets))
			err = err ?: site_filter_edit_ip(&drafts[bit], site_ip(region, i), true);
	}
	return err;
}

/* NULL is the kernel itself. */
static int add_module(struct site_filter *drafts, struct module *mod)
{
	struct site_region *region;
	struct btf_index index;
	int err = btf_index_build(&index, mod);

	for_each_site_region(region) {
		if (!err && index.btf && region->mod == mod)
			err = add_region(drafts, region, &index);
	}
	btf_index_free(&index);
	return err;
}

static int add_everything(struct site_filter *drafts)
{
	struct module *done = NULL;
	struct site_region *region;
	int err = add_module(drafts, NULL);

	for_each_site_region(region) {
		if (!err && region->mod && region->mod != done)
			err = add_module(drafts, region->mod);
		done = region->mod;
	}
	return err;
}

/* Publish the drafts, unless there was an error in making them. */
static void finish(struct site_filter *drafts, int err)
{
	for (int i = 0; i < ARRAY_SIZE(sets); i++) {
		if (!err)
			site_filter_publish(&sets[i], &drafts[i]);
		site_filter_clear(&drafts[i]);
	}
}

int infallible_get(void)
{
	struct site_filter drafts[ARRAY_SIZE(sets)] = {};
	int err = 0;

	/* Its first use takes the verifier's lock, which must not come after sites_lock. */
	bpf_get_btf_vmlinux();
	guard(mutex)(&sites_lock);
	if (!users) {
		err = add_everything(drafts);
		finish(drafts, err);
	}
	if (!err)
		users++;
	return err;
}

void infallible_put(void)
{
	guard(mutex)(&sites_lock);
	if (--users)
		return;
	for (int i = 0; i < ARRAY_SIZE(sets); i++)
		site_filter_clear(&sets[i]);
}

/* Any context. @ip is a call site. */
bool is_infallible(unsigned long ip)
{
	return site_filter_has(&sets[COUNT_BITS], ip, false);
}
NOKPROBE_SYMBOL(is_infallible);

/* Likewise. Return: how many arguments it has in registers, if it is known to be fallible; else -1. */
int fallible_arguments(unsigned long ip)
{
	int known = 0;

	for (int bit = 0; bit < COUNT_BITS; bit++)
		known |= site_filter_has(&sets[bit], ip, false) << bit;
	return known - 1;
}
NOKPROBE_SYMBOL(fallible_arguments);

/* Short of memory, the module's functions are judged by their values alone. */
static int module_came(struct notifier_block *block, unsigned long state, void *mod)
{
	struct site_filter drafts[ARRAY_SIZE(sets)] = {};
	int err = 0;

	guard(mutex)(&sites_lock);
	if (state != MODULE_STATE_COMING || !users)
		return NOTIFY_DONE;
	for (int i = 0; !err && i < ARRAY_SIZE(sets); i++)
		err = site_filter_copy(&drafts[i], &sets[i]);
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
