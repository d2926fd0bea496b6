// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that cannot return an errno, according to BTF: they return
 * nothing, or less than an int. What such a function leaves in the return
 * register is often the error of the last call that it made.
 *
 * The set exists while funcgraph-errors is in use, and is under sites_lock.
 */
#include <linux/bpf.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#include "base/btf_index.h"
#include "tracers/graph.h"

static struct site_filter infallible;
static unsigned int users;

static bool can_fail(const struct btf *btf, const struct btf_type *prototype)
{
	const struct btf_type *result = btf_type_skip_modifiers(btf, prototype->type, NULL);

	return btf_type_is_ptr(result) || (!btf_type_is_void(result) && result->size >= sizeof(int));
}

/* Of static functions with one name, any that can fail speaks for all. */
static bool never_fails(const struct btf_index *index, const char *name)
{
	/* BTF knows "name.isra.0" as "name". */
	size_t len = strchrnul(name, '.') - name;
	const struct btf_type *prototype;
	bool known = false;
	u32 cursor = 0;

	while ((prototype = btf_index_next(index, name, len, &cursor))) {
		if (can_fail(index->btf, prototype))
			return false;
		known = true;
	}
	return known;
}

static int add_region(struct site_filter *draft, struct site_region *region,
		      const struct btf_index *index)
{
	int err = site_names_load(region);

	for (unsigned int i = 0; !err && i < region->count; i++) {
		if (never_fails(index, site_name(region, i)))
			err = site_filter_edit_ip(draft, site_ip(region, i), true);
	}
	return err;
}

/* NULL is the kernel itself. */
static int add_module(struct site_filter *draft, struct module *mod)
{
	struct site_region *region;
	struct btf_index index;
	int err = btf_index_build(&index, mod);

	for_each_site_region(region) {
		if (!err && index.btf && region->mod == mod)
			err = add_region(draft, region, &index);
	}
	btf_index_free(&index);
	return err;
}

static int add_everything(struct site_filter *draft)
{
	struct module *done = NULL;
	struct site_region *region;
	int err = add_module(draft, NULL);

	for_each_site_region(region) {
		if (!err && region->mod && region->mod != done)
			err = add_module(draft, region->mod);
		done = region->mod;
	}
	return err;
}

int infallible_get(void)
{
	struct site_filter draft = {};
	int err = 0;

	/* Its first use takes the verifier's lock, which must not come after sites_lock. */
	bpf_get_btf_vmlinux();
	guard(mutex)(&sites_lock);
	if (!users) {
		err = add_everything(&draft);
		if (!err)
			site_filter_publish(&infallible, &draft);
		site_filter_clear(&draft);
	}
	if (!err)
		users++;
	return err;
}

void infallible_put(void)
{
	guard(mutex)(&sites_lock);
	if (!--users)
		site_filter_clear(&infallible);
}

/* Any context. @ip is a call site. */
bool is_infallible(unsigned long ip)
{
	return site_filter_has(&infallible, ip, false);
}
NOKPROBE_SYMBOL(is_infallible);

/* Short of memory, the module's functions are judged by their values alone. */
static int module_came(struct notifier_block *block, unsigned long state, void *mod)
{
	struct site_filter draft = {};

	guard(mutex)(&sites_lock);
	if (state != MODULE_STATE_COMING || !users)
		return NOTIFY_DONE;
	if (!site_filter_copy(&draft, &infallible) && !add_module(&draft, mod))
		site_filter_publish(&infallible, &draft);
	site_filter_clear(&draft);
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
