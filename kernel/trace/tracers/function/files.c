// SPDX-License-Identifier: GPL-2.0
/* The tracefs files that list the traceable functions and filter them, by name or by PID. */
#include "fs/pids.h"
#include "tracers/function/filters.h"
#include "tracers/function/list.h"

/* A listing of the site table. The position in the file is the number of a site. */
struct site_listing {
	bool (*wanted)(const struct site *site);
	bool addresses;
	bool callbacks;
};

struct table_cursor {
	const struct site_listing *listing;
	struct ftrace_region *region;
	unsigned int index;
};

static void *find_site(struct table_cursor *at, loff_t *pos)
{
	for (; at->region; ++*pos, at->index++) {
		if (at->index == at->region->count)
			at->region = ftrace_nth_site(*pos, &at->index);
		if (at->region && (!at->listing->wanted ||
				   at->listing->wanted(&at->region->sites[at->index])))
			return at;
	}
	return NULL;
}

static void *table_start(struct seq_file *m, loff_t *pos)
{
	struct table_cursor *at = trace_fs_seq_state(m);

	mutex_lock(&ftrace_lock);
	at->listing = trace_fs_seq_node(m)->data;
	at->region = ftrace_nth_site(*pos, &at->index);
	return find_site(at, pos);
}

static void *table_next(struct seq_file *m, void *line, loff_t *pos)
{
	struct table_cursor *at = line;

	++*pos;
	at->index++;
	return find_site(at, pos);
}

static void table_stop(struct seq_file *m, void *line)
{
	mutex_unlock(&ftrace_lock);
}

static int table_show(struct seq_file *m, void *line)
{
	const struct table_cursor *at = line;

	if (at->listing->addresses)
		seq_printf(m, "%lx ", site_ip(at->region, at->index));
	if (trace_function_show_name(m, at->region, at->index))
		return -ENOMEM;
	if (at->listing->callbacks)
		ftrace_show_site(m, at->region, at->index);
	seq_putc(m, '\n');
	return 0;
}

static const struct seq_operations table_seq_ops = {
	.start	= table_start,
	.next	= table_next,
	.stop	= table_stop,
	.show	= table_show,
};

#define SITE_LISTING(listing) \
	.data = &(listing), .seq_ops = &table_seq_ops, .seq_size = sizeof(struct table_cursor)

static bool is_enabled(const struct site *site)
{
	return site->route;
}

static bool was_touched(const struct site *site)
{
	return site->flags & SITE_TOUCHED;
}

static struct site_listing all_names;
static struct site_listing all_addresses = { .addresses = true };
static struct site_listing enabled_sites = { .wanted = is_enabled, .callbacks = true };
static struct site_listing touched_sites = { .wanted = was_touched, .callbacks = true };

static int show_totals(struct seq_file *m, const struct trace_node *node)
{
	unsigned long sites = 0, bytes = 0, regions = 0;
	struct ftrace_region *region;

	guard(mutex)(&ftrace_lock);
	for_each_ftrace_region(region) {
		sites += region->count;
		bytes += struct_size(region, sites, region->count);
		regions++;
	}
	seq_printf(m, "%lu pages:%lu groups: %lu\n", sites, DIV_ROUND_UP(bytes, PAGE_SIZE), regions);
	for (int i = 0; TRACE_SHOWS_NOP_TIMES && i < ARRAY_SIZE(ftrace_nop_times); i++)
		seq_printf(m, "ftrace %s update time = %lld (ns)\n", i ? "module total" : "boot",
			   atomic64_read(&ftrace_nop_times[i]));
	return 0;
}

static struct ftrace_filters *filters_of(const struct trace_node *node)
{
	return trace_function_filters(node->tr);
}

static struct ftrace_filter *filter_of(const struct trace_node *node)
{
	return &filters_of(node)->filter;
}

static struct ftrace_filter *notrace_of(const struct trace_node *node)
{
	return &filters_of(node)->except;
}

static struct function_list filter_list = {
	.sites		= filter_of,
	.filters	= filters_of,
	.blank		= ALL_FUNCTIONS_ENABLED,
	.commands	= true,
	/* Scripts expect the file to be empty once its only module has gone. */
	.hides_applied	= true,
};

static struct function_list notrace_list = {
	.sites		= notrace_of,
	.filters	= filters_of,
	.blank		= NO_FUNCTIONS_DISABLED,
	.excludes	= true,
};

static struct pid_filter *pids_of(struct trace_array *tr)
{
	return &tr->function_pids;
}

static const struct trace_file function_files[] = {
	{
		.name = "available_filter_functions",
		.help = "the functions that can be traced",
		.flags = FILE_TOP_ONLY,
		SITE_LISTING(all_names),
	}, {
		.name = "available_filter_functions_addrs",
		.help = "the same, with the address of each call site",
		.flags = FILE_TOP_ONLY,
		SITE_LISTING(all_addresses),
	}, {
		.name = "enabled_functions",
		.help = "the functions that have callbacks attached now, and which",
		.flags = FILE_TOP_ONLY,
		SITE_LISTING(enabled_sites),
	}, {
		.name = "touched_functions",
		.help = "the functions that have had a callback attached since boot",
		.flags = FILE_TOP_ONLY,
		SITE_LISTING(touched_sites),
	}, {
		.name = "dyn_ftrace_total_info",
		.help = "the number of call sites, and the size of their table",
		.flags = FILE_TOP_ONLY,
		.show = show_totals,
	}, {
		.name = "set_ftrace_filter",
		.help = "trace only these functions; a leading ! takes some off the list\n"
			"\t\taccepts: name, line number in available_filter_functions, glob-matching-pattern\n"
			"\t\tin a module, now and at each later load: [<glob>]:mod:<module>\n"
			"\t\ton each call: <function>:<command>[:<count>]\n"
			"\t\tcommands: traceon traceoff stacktrace dump cpudump snapshot\n"
			"\t\t          enable_event:<system>:<event> disable_event:<system>:<event>",
		FUNCTION_LIST_FILE(filter_list),
	}, {
		.name = "set_ftrace_notrace",
		.help = "never trace these, whatever set_ftrace_filter says",
		FUNCTION_LIST_FILE(notrace_list),
	}, {
		.name = "set_ftrace_pid",
		.help = "Trace functions only in these tasks; with function-fork, in their children too.",
		PID_FILE(PIDS_ONLY, pids_of, trace_update_tracer, .shows_none = true),
	}, {
		.name = "set_ftrace_notrace_pid",
		.help = "Never trace functions in these tasks.",
		PID_FILE(PIDS_NEVER, pids_of, trace_update_tracer, .shows_none = true),
	},
	{}
};
TRACE_FILES(function_files);
