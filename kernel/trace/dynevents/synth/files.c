// SPDX-License-Identifier: GPL-2.0
/* The synthetic_events file. */
#include "dynevents/files.h"
#include "dynevents/synth/synth.h"

static const struct trace_file synth_files[] = {
	{
		.name = "synthetic_events", DYNEVENT_LIST(&synth_kind),
		.help = "Events that histograms and modules fill. !<event> removes one.\n"
			"\t\techo 'slow u64 lat; char comm[16]; long[] stack' >> synthetic_events\n"
			"\t\tIn dynamic_events: s:[synthetic/]<event> <type> <field>[; ...]",
	},
	{}
};
TRACE_FILES(synth_files);
