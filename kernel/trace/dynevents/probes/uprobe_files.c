// SPDX-License-Identifier: GPL-2.0
/* uprobe_events and uprobe_profile. */
#include "dynevents/files.h"
#include "dynevents/probes/uprobe.h"

static int uprobe_profile_show(struct seq_file *m, const struct trace_node *node)
{
	struct probe *probe;

	for_each_probe(probe, &probe_uprobe_kind)
		seq_printf(m, "  %s %-44s %15lu\n", to_uprobe(probe)->at.file,
			   probe_call(probe)->name, probe_hits(probe));
	return 0;
}

static const struct trace_file uprobe_files[] = {
	{
		.name = "uprobe_events", DYNEVENT_LIST(&probe_uprobe_kind.dynamic),
		.help = "Events in a program or a library, by the p and r lines of kprobe_events:\n"
			"\t\tplace (uprobe): <path>:<offset>[%return][(ref_ctr_offset)]",
	}, {
		.name = "uprobe_profile", .flags = FILE_TOP_ONLY, .show = uprobe_profile_show,
		.help = "For each uprobe, its file, its event and its hits.",
	},
	{}
};
TRACE_FILES(uprobe_files);
