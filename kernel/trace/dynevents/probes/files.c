// SPDX-License-Identifier: GPL-2.0
/* kprobe_events, kprobe_profile, and the README text that is common to all probes. */
#include "dynevents/files.h"
#include "dynevents/probes/probes.h"

#ifdef CONFIG_KPROBE_EVENTS
static int kprobe_profile_show(struct seq_file *m, const struct trace_node *node)
{
	const struct probe *probe;

	for_each_probe(probe, &probe_kprobe_kind)
		seq_printf(m, "  %-44s %15lu %15lu\n", probe_call(probe)->name, probe_hits(probe),
			   probe_misses(probe));
	return 0;
}
#endif

static const struct trace_file probe_files[] = {
#ifdef CONFIG_KPROBE_EVENTS
	{
		.name = "kprobe_events", DYNEVENT_LIST(&probe_kprobe_kind.dynamic),
		.help = "Events at an instruction of the kernel, or at a function's return:\n"
			"\t\t  p[:[<group>/][<event>]] <place> [<args>]\n"
			"\t\t  r[maxactive][:[<group>/][<event>]] <place> [<args>]\n"
			"\t\tplace: [<module>:]<symbol>[+<offset>], or an address\n"
			"\t\tplace (kretprobe): [<module>:]<symbol>[+<offset>]%return, if after a p",
	}, {
		.name = "kprobe_profile", .flags = FILE_TOP_ONLY, .show = kprobe_profile_show,
		.help = "For each kprobe, its event, its hits and its missed hits.",
	},
#endif
	{}
};

/* Tools search this text to detect features, so do not reword it. */
static const char probes_help[] =
#ifdef CONFIG_FPROBE_EVENTS
	"  Probes, in dynamic_events, at a function's entry or return, and at a tracepoint:\n"
	"\t\tf[:[<group>/][<event>]] <func-name>[%return] [<args>]\n"
	"\t\tt[:[<group>/][<event>]] <tracepoint> [<args>]\n"
#endif
	"  Event probes, in dynamic_events, record from another event, whose fields are $<field>:\n"
	"\t\te[:[<group>/][<event>]] <attached-group>.<attached-event> [<args>] [if <filter>]\n"
	"  The <args> of any probe are each [<name>=]<fetcharg>[:<type>]\n"
	"\t\tfetcharg: $comm, $current, %<register>, $stack, $stack<N>, $retval,\n"
	"\t\t  $duration for the nanoseconds from a function's entry to its return,\n"
#ifdef CONFIG_HAVE_FUNCTION_ARG_ACCESS_API
	"\t\t  $arg<N> (kernel return probes support: that too, as it was at the entry),\n"
#endif
#ifdef CONFIG_PROBE_EVENTS_BTF_ARGS
	"\t\t  [(structname[,field])]<argname>[->field[->field|.field...]],\n"
	"\t\t  [(structname[,field])](<fetcharg>)->field... and $arg*, by the kernel's BTF,\n"
#endif
	"\t\t  \\imm-value, \\\"imm-string\", @<address>, @<symbol>[+|-<offset>],\n"
	"\t\t  this_cpu_read(<fetcharg>) and this_cpu_ptr(<fetcharg>) for per-CPU data,\n"
	"\t\t  +|-[u]<offset>(<fetcharg>) for memory, the task's if with a u\n"
	"\t\ttype: u8/16/32/64, s8/16/32/64, x8/16/32/64, char, string, ustring,\n"
	"\t\t  symbol, symstr, %pd/%pD for a dentry's or a file's name,\n"
	"\t\t  errno, and ipv4, ipv6 and port for values in the network's order,\n"
	"\t\t  b<width>@<shift>/<size> for bits, <type>\\[<array-size>\\]\n";

TRACE_FILES(probe_files, .help = probes_help);
