/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of one BTF, by name. The host's own search takes a million instructions. */
#ifndef _TRACE_LIB_BTF_H
#define _TRACE_LIB_BTF_H

#include <linux/btf.h>

struct module;

/* A hash table. A slot is a type id, or 0. */
struct btf_index {
	struct btf *btf;
	u32 *slots;
	u32 mask;
};

/*
 * Of @mod, which cannot go meanwhile, or with NULL of the kernel. The index stays
 * usable after the module has gone. Without BTF it is empty, and also after an error.
 */
int trace_btf_build(struct btf_index *index, struct module *mod);
void trace_btf_free(struct btf_index *index);

/*
 * The prototype of the next function of that name, or NULL; static ones may share
 * a name. *@cursor starts at 0.
 */
const struct btf_type *trace_btf_next(const struct btf_index *index, const char *name, size_t len,
				      u32 *cursor);

/*
 * For a single lookup, in the kernel and every module, with no index. If there is a
 * prototype, *@btf is for btf_put().
 */
const struct btf_type *trace_btf_find_proto(const char *symbol, struct btf **btf);

#endif /* _TRACE_LIB_BTF_H */
