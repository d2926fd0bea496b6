// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that cannot return an errno, according to BTF: they return
 * nothing, or less than an int. What such a function leaves in the return
 * register is often the error of the last call that it made.
 *
 * The set exists while funcgraph-errors is in use, and is under sites_lock.
 */
#include <linux/bpf.h>
#include <linux/btf.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/stringhash.h>

#include "tracers/graph.h"

static struct site_filter infallible;
static unsigned int users;

/* A hash table of one BTF's functions, by name. A slot is a type id, or 0. */
struct function_index {
	const struct btf	*btf;
	u32			*slots;
	u32			mask;
};

static const char *function_name(const struct btf *btf, u32 id)
{
	return btf_name_by_offset(btf, btf_type_by_id(btf, id)->name_off);
}

static bool can_fail(const struct btf *btf, u32 id)
{
	const struct btf_type *prototype = btf_type_by_id(btf, btf_type_by_id(btf, id)->type);
	const struct btf_type *result = btf_type_skip_modifiers(btf, prototype->type, NULL);

	return btf_type_is_ptr(result) || (!btf_type_is_void(result) && result->size >= sizeof(int));
}

static u32 *find_slot(const struct function_index *index, const char *name, size_t len)
{
	for (u32 hash = full_name_hash(NULL, name, len);; hash++) {
		u32 *slot = &index->slots[hash & index->mask];
		const char *other = *slot ? function_name(index->btf, *slot) : NULL;

		if (!other || (!strncmp(other, name, len) && !other[len]))
			return slot;
	}
}

static int build_index(struct function_index *index, const struct btf *btf)
{
	u32 first = btf_base_btf(btf) ? btf_nr_types(btf_base_btf(btf)) : 1;
	u32 end = btf_nr_types(btf);

	/* Each function comes with other types, so the table stays sparse. */
	index->btf = btf;
	index->mask = roundup_pow_of_two(end - first + 2) - 1;
	index->slots = kvcalloc(index->mask + 1, sizeof(u32), GFP_KERNEL);
	if (!index->slots)
		return -ENOMEM;

	for (u32 id = first; id < end; id++) {
		const char *name;
		u32 *slot;

		if (!btf_type_is_func(btf_type_by_id(btf, id)))
			continue;
		name = function_name(btf, id);
		slot = find_slot(index, name, strlen(name));
		/* Of static functions with one name, any that can fail speaks for all. */
		if (!*slot || can_fail(btf, id))
			*slot = id;
	}
	return 0;
}

static int add_region(struct site_filter *draft, struct site_region *region,
		      const struct function_index *index)
{
	int err = site_names_load(region);

	for (unsigned int i = 0; !err && i < region->count; i++) {
		const char *name = site_name(region, i);
		/* BTF knows "name.isra.0" as "name". */
		u32 id = *find_slot(index, name, strchrnul(name, '.') - name);

		if (id && !can_fail(index->btf, id))
			err = site_filter_edit_ip(draft, site_ip(region, i), true);
	}
	return err;
}

static int add_regions(struct site_filter *draft, struct module *mod, const struct btf *btf)
{
	struct function_index index;
	struct site_region *region;
	int err = build_index(&index, btf);

	for_each_site_region(region) {
		if (!err && region->mod == mod)
			err = add_region(draft, region, &index);
	}
	kvfree(index.slots);
	return err;
}

static struct btf *get_module_btf(struct module *mod)
{
	struct btf *btf;
	int id;

	spin_lock_bh(&btf_idr_lock);
	idr_for_each_entry(&btf_idr, btf, id) {
		if (btf_is_module(btf) && !strcmp(btf_get_name(btf), module_name(mod))) {
			btf_get(btf);
			break;
		}
	}
	spin_unlock_bh(&btf_idr_lock);
	return btf;
}

static int add_module(struct site_filter *draft, struct module *mod)
{
	struct btf *btf = get_module_btf(mod);
	int err = 0;

	if (btf) {
		err = add_regions(draft, mod, btf);
		btf_put(btf);
	}
	return err;
}

static int add_everything(struct site_filter *draft, const struct btf *vmlinux)
{
	struct module *done = NULL;
	struct site_region *region;
	int err = add_regions(draft, NULL, vmlinux);

	for_each_site_region(region) {
		if (!err && region->mod && region->mod != done)
			err = add_module(draft, region->mod);
		done = region->mod;
	}
	return err;
}

int infallible_get(void)
{
	const struct btf *vmlinux = bpf_get_btf_vmlinux();
	struct site_filter draft = {};
	int err = 0;

	guard(mutex)(&sites_lock);
	if (!users && !IS_ERR_OR_NULL(vmlinux)) {
		err = add_everything(&draft, vmlinux);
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
