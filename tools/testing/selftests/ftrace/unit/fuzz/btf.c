// SPDX-License-Identifier: GPL-2.0
/* Looking things up in the BTF of btf_types.c. */
#include "harness.h"

extern const struct btf_header _binary_types_btf_start;

static const struct btf_type *types[64] = { &(const struct btf_type){} };
static const char *strings;

bool btf_is_module(const struct btf *btf)
{
	return false;
}

const struct btf_type *btf_type_by_id(const struct btf *btf, u32 id)
{
	return types[id];
}

const char *btf_name_by_offset(const struct btf *btf, u32 offset)
{
	return strings + offset;
}

const struct btf_type *btf_type_skip_modifiers(const struct btf *btf, u32 id, u32 *found)
{
	while (btf_kind(types[id]) == BTF_KIND_TYPEDEF || btf_kind(types[id]) == BTF_KIND_CONST)
		id = types[id]->type;
	return types[id];
}

s32 bpf_find_btf_id(const char *name, u32 kind, struct btf **btf)
{
	*btf = (struct btf *)types;
	for (int id = 1; types[id]; id++)
		if (btf_kind(types[id]) == kind && !strcmp(strings + types[id]->name_off, name))
			return id;
	return -ENOENT;
}

static int __init index_types(void)
{
	static const u8 fixed[NR_BTF_KINDS] = {
		[BTF_KIND_INT] = sizeof(u32), [BTF_KIND_ARRAY] = sizeof(struct btf_array),
	};
	static const u8 each[NR_BTF_KINDS] = {
		[BTF_KIND_STRUCT] = sizeof(struct btf_member), [BTF_KIND_UNION] = sizeof(struct btf_member),
		[BTF_KIND_ENUM] = sizeof(struct btf_enum), [BTF_KIND_FUNC_PROTO] = sizeof(struct btf_param),
	};
	const struct btf_header *header = &_binary_types_btf_start;
	const void *start = (const void *)header + header->hdr_len, *at = start + header->type_off;

	strings = start + header->str_off;
	for (int id = 1; at < start + header->type_off + header->type_len; id++) {
		const struct btf_type *type = at;

		types[id] = type;
		at += sizeof(*type) + fixed[btf_kind(type)] + each[btf_kind(type)] * btf_vlen(type);
	}
	return 0;
}
core_initcall(index_types);
