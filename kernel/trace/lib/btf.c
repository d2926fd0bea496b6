// SPDX-License-Identifier: GPL-2.0
/* Lookup of types in BTF, by name. */
#include <linux/bpf.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/stringhash.h>

#include "lib/btf.h"
#include "lib/symbol_names.h"

static struct btf *get_kernel_btf(void)
{
	struct btf *btf = bpf_get_btf_vmlinux();

	if (IS_ERR_OR_NULL(btf))
		return NULL;
	btf_get(btf);
	return btf;
}

static u32 first_own_id(const struct btf *btf)
{
	return btf_base_btf(btf) ? btf_nr_types(btf_base_btf(btf)) : 1;
}

/*
 * With CONFIG_MODULE_ALLOW_BTF_MISMATCH, a module's BTF may be numbered for another build of
 * the kernel, and the host does not check where its references lead. They are then all wrong,
 * which shows in functions that have no prototype. Returns @btf, or puts it and returns NULL.
 */
static struct btf *keep_if_matching(struct btf *btf)
{
	if (!btf_is_module(btf))
		return btf;
	for (u32 id = first_own_id(btf), end = btf_nr_types(btf); id < end; id++) {
		const struct btf_type *type = btf_type_by_id(btf, id);

		if (!btf_type_is_func(type))
			continue;
		type = btf_type_by_id(btf, type->type);
		if (!type || !btf_type_is_func_proto(type)) {
			btf_put(btf);
			return NULL;
		}
	}
	return btf;
}

/* The BTF of an unloaded module of the same name may still be in use: take the newest. */
static struct btf *get_module_btf(struct module *mod)
{
	struct btf *btf, *newest = NULL;
	int id;

	spin_lock_irq(&btf_idr_lock);
	idr_for_each_entry(&btf_idr, btf, id) {
		if (btf_is_module(btf) && !strcmp(btf_get_name(btf), module_name(mod)))
			newest = btf;
	}
	if (newest)
		btf_get(newest);
	spin_unlock_irq(&btf_idr_lock);
	return newest ? keep_if_matching(newest) : NULL;
}

static void index_add(struct btf_index *index, u32 id, const char *name)
{
	u32 hash = full_name_hash(NULL, name, strlen(name));

	while (index->slots[hash & index->mask])
		hash++;
	index->slots[hash & index->mask] = id;
}

struct btf *trace_btf_get(struct module *mod)
{
	return mod ? get_module_btf(mod) : get_kernel_btf();
}

int trace_btf_build(struct btf_index *index, struct module *mod)
{
	struct btf *btf = trace_btf_get(mod);
	u32 first, end;

	*index = (struct btf_index){ .btf = btf };
	if (!btf)
		return 0;
	first = first_own_id(btf);
	end = btf_nr_types(btf);

	/* There is a slot for every type but only functions go in, so the table stays sparse. */
	index->mask = roundup_pow_of_two(end - first + 2) - 1;
	index->slots = kvcalloc(index->mask + 1, sizeof(u32), GFP_KERNEL);
	if (!index->slots)
		return -ENOMEM;
	for (u32 id = first; id < end; id++) {
		const struct btf_type *type = btf_type_by_id(btf, id);

		if (btf_type_is_func(type))
			index_add(index, id, btf_name_by_offset(btf, type->name_off));
	}
	return 0;
}

void trace_btf_free(struct btf_index *index)
{
	kvfree(index->slots);
	if (index->btf)
		btf_put(index->btf);
}

const struct btf_type *trace_btf_next(const struct btf_index *index, const char *name, size_t len,
				      u32 *cursor)
{
	u32 start = full_name_hash(NULL, name, len), id;

	while (index->slots && (id = index->slots[(start + (*cursor)++) & index->mask])) {
		const struct btf_type *function = btf_type_by_id(index->btf, id);
		const char *other = btf_name_by_offset(index->btf, function->name_off);

		if (!strncmp(other, name, len) && !other[len])
			return btf_type_by_id(index->btf, function->type);
	}
	return NULL;
}

static const struct btf_type *find_type(const char *name, u32 kind, struct btf **btf)
{
	s32 id = bpf_find_btf_id(name, kind, btf);

	return id > 0 && keep_if_matching(*btf) ? btf_type_by_id(*btf, id) : NULL;
}

const struct btf_type *trace_btf_find_struct(const char *name, struct btf **btf)
{
	if (!*name)
		return NULL;
	return find_type(name, BTF_KIND_STRUCT, btf) ?: find_type(name, BTF_KIND_UNION, btf);
}

const struct btf_type *trace_btf_find_proto(const char *symbol, struct btf **btf)
{
	const struct btf_type *function;
	char name[KSYM_NAME_LEN];

	strscpy(name, symbol, min(source_name_length(symbol) + 1, sizeof(name)));
	function = find_type(name, BTF_KIND_FUNC, btf);
	return function ? btf_type_by_id(*btf, function->type) : NULL;
}
