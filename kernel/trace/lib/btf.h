/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An index by name of the functions in one BTF object. The host's own search is linear,
 * and takes about a million instructions.
 */
#ifndef _TRACE_LIB_BTF_H
#define _TRACE_LIB_BTF_H

#include <linux/btf.h>

struct module;

/* An open-addressed hash table. A slot holds a type id, or 0 if it is free. */
struct btf_index {
	struct btf *btf;
	u32 *slots;
	u32 mask;
};

/* The BTF of @mod, or of vmlinux if @mod is NULL, for btf_put(). NULL if there is none. */
struct btf *trace_btf_get(struct module *mod);

/*
 * Index the functions of @mod, or of vmlinux if @mod is NULL. @mod must stay loaded
 * during the call, but the index remains usable after it is unloaded. The index is empty
 * if there is no BTF, and after an error.
 */
int trace_btf_build(struct btf_index *index, struct module *mod);
void trace_btf_free(struct btf_index *index);

/*
 * Return the prototype of the next function called @name, or NULL. Several static
 * functions may have the same name. Set *@cursor to 0 before the first call.
 */
const struct btf_type *trace_btf_next(const struct btf_index *index, const char *name, size_t len,
				      u32 *cursor);

/*
 * Look up one prototype, or one structure or union, in vmlinux and all modules, without an
 * index. If it is found, the caller must release *@btf with btf_put().
 */
const struct btf_type *trace_btf_find_proto(const char *symbol, struct btf **btf);
const struct btf_type *trace_btf_find_struct(const char *name, struct btf **btf);

#endif /* _TRACE_LIB_BTF_H */
