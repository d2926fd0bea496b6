// SPDX-License-Identifier: GPL-2.0
/* An event's btf_ids file, by which BPF tools find the types of its arguments and of its record. */
#include <linux/bpf.h>
#include <linux/kallsyms.h>

#include "events/files.h"
#include "lib/btf.h"

/* Returns 0 if there is no such type. */
static int find_id(const struct btf *btf, const char *prefix, const char *name, u8 kind)
{
	char full[KSYM_NAME_LEN];

	snprintf(full, sizeof(full), "%s%s", prefix, name);
	return max(btf_find_by_name_kind(btf, full, kind), 0);
}

static int show_btf_ids(struct seq_file *m, const struct trace_node *node)
{
	struct trace_event_call *call = ((struct trace_event_file *)node->data)->call;
	struct btf *btf = trace_btf_get(call->module);
	const char *class = call->class->name;
	int probe = 0, record;

	if (!btf)
		return trace_fs_refuse(node, -ENOENT, "the event's module has no BTF");
	if (call->flags & TRACE_EVENT_FL_TRACEPOINT)
		probe = find_id(btf, "__bpf_trace_", class, BTF_KIND_FUNC);
	record = find_id(btf, call->class->kind ? "syscall_trace_" : "trace_event_raw_", class,
			 BTF_KIND_STRUCT);
	seq_printf(m, "btf_obj_id: %u\nraw_btf_id: %u\ntp_btf_id: %d\n", btf_obj_id(btf),
		   probe ? btf_type_by_id(btf, probe)->type : 0, record);
	btf_put(btf);
	return 0;
}

static int __init add_btf_ids_file(void)
{
	return event_dir_add_file(&(struct trace_file){
		.name = "btf_ids", .flags = FILE_TYPED_EVENT, .show = show_btf_ids,
	});
}
core_initcall(add_btf_ids_file);
