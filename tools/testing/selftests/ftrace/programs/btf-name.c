// SPDX-License-Identifier: GPL-2.0
/* btf-name ID: print the name of that type of the kernel's BTF, or a prototype's parameters. */
#include <bpf/btf.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	const struct btf *btf = btf__load_vmlinux_btf();
	const struct btf_type *type = btf && argc == 2 ? btf__type_by_id(btf, atoi(argv[1])) : NULL;

	if (!type)
		return 1;
	if (!btf_is_func_proto(type))
		return puts(btf__name_by_offset(btf, type->name_off)) < 0;
	for (int i = 0; i < btf_vlen(type); i++)
		printf("%s%s", i ? ", " : "(", btf__name_by_offset(btf, btf_params(type)[i].name_off));
	return puts(")") < 0;
}
