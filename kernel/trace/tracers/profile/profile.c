// SPDX-License-Identifier: GPL-2.0
/*
 * The function profiler: a hash table of totals for each CPU.
 *
 * Only the callbacks on that CPU write to a table, and they do not nest. A reader takes no
 * lock, so the members of a row may disagree by one call, which does no harm.
 */
#include <linux/hash.h>
#include <linux/kprobes.h>
#include <linux/math64.h>
#include <linux/sort.h>

#include "core/modules.h"
#include "fgraph/quick.h"
#include "ftrace/ops/ops.h"
#include "lib/clock_line.h"
#include "lib/unloaded_symbols.h"
#include "tracers/graph/graph.h"
#include "tracers/profile/profile.h"

#define BUCKET_BITS	12
/* The number of different functions that one CPU can count in one run. */
#define MAX_ROWS	24000
#define NO_SITE		S32_MIN

/* With graph-time off, the timing of a call is paused while one of its callees is timed. */
#define FRAME_SELF_TIME		(FGRAPH_USER_FLAG << 0)
#define FRAME_STOPS_CALLER	(FGRAPH_USER_FLAG << 1)

struct row {
	struct row	*next;
	u64		hits;
	u64		returns;
	u64		time;
	u64		squares, squares_high;	/* for a u128, gcc would realign the stack */
	u64		first_seen;
	s32		site;
	s32		key;	/* @site, or NO_SITE once a module reuses the address */
};

struct table {
	struct row	*buckets[BIT(BUCKET_BITS)];
	struct clock_line line;		/* drawn before the first row is added */
	u64		missed;
	u32		used;
	struct row	rows[MAX_ROWS];
};

static DEFINE_PER_CPU(struct table *, tables);
static bool self_time;
static bool has_options;	/* that, or time is excluded */
bool trace_profile_enabled;

static struct trace_option profile_options[] = {
	{ "graph-time", .initially = true, .top_only = TRACE_GRAPH_TIME_GLOBAL },
	{}
};

static __always_inline struct row **bucket_of(struct table *table, s32 site)
{
	return &table->buckets[hash_32(site, BUCKET_BITS)];
}

static __always_inline struct row *find_row(struct table *table, s32 site)
{
	struct row *row = *bucket_of(table, site);

	/* Another CPU may set a key to NO_SITE, but only while nothing can call its site. */
	while (likely(row) && unlikely(data_race(row->key) != site))
		row = row->next;
	return row;
}

static struct row *find_or_add_row(struct table *table, s32 site)
{
	struct row *row = find_row(table, site), **bucket = bucket_of(table, site);

	if (row || table->used == MAX_ROWS)
		return row;
	clock_line_update(&table->line);
	row = &table->rows[table->used];
	*row = (struct row){ .site = site, .key = site, .next = *bucket,
			     .first_seen = trace_clock_local() };
	*bucket = row;
	/*
	 * Pairs with the acquires in trace_profile_report() and retire_renamed_rows(): the row
	 * is initialised before they count it.
	 */
	smp_store_release(&table->used, table->used + 1);
	return row;
}
NOKPROBE_SYMBOL(find_or_add_row);

static __always_inline void add_time(struct row *row, u64 ns)
{
	row->returns++;
	row->time += ns;
	if (rarely(check_add_overflow(row->squares, ns * ns, &row->squares)))
		row->squares_high++;
	if (rarely(ns > U32_MAX))
		row->squares_high += mul_u64_u64_shr(ns, ns, 64);
}

/*
 * Pause the timing of a call, or resume it. While it is paused, frame->start holds the time
 * elapsed. While it runs, frame->start is as if the call had begun that long ago.
 */
static __always_inline void toggle_timing(const struct fgraph_stack *stack, struct fgraph_frame *frame,
					  u64 now)
{
	frame->start = now - frame->start;
	frame->excluded = fgraph_excluded(stack, frame) - frame->excluded;
}

static noinline bool profile_enter_slow(struct fgraph_stack *stack, struct fgraph_frame *frame,
					struct fgraph_frame *caller)
{
	struct table *table = raw_cpu_read(tables);
	struct row *row;

	if (trace_pids_active(&trace_top_level.function_pids) &&
	    trace_pids_skip_current(&trace_top_level.function_pids))
		return false;
	row = find_or_add_row(table, frame->site);
	if (!row) {
		table->missed++;
		return false;
	}
	row->hits++;

	fgraph_start(stack, frame, fgraph_now(stack, frame));
	if (READ_ONCE(self_time))
		frame->flags |= FRAME_SELF_TIME;
	if (caller->flags & FRAME_SELF_TIME) {
		frame->flags |= FRAME_STOPS_CALLER;
		toggle_timing(stack, caller, frame->start);
	}
	return true;
}
NOKPROBE_SYMBOL(profile_enter_slow);

static noinline void profile_leave_slow(struct fgraph_stack *stack, struct fgraph_frame *frame)
{
	struct row *row = find_or_add_row(raw_cpu_read(tables), frame->site);
	u64 now = fgraph_now(stack, frame);

	if (frame->flags & FRAME_STOPS_CALLER)
		toggle_timing(stack, fgraph_caller(frame), now);
	if (row)
		add_time(row, fgraph_elapsed(stack, frame, now));
}
NOKPROBE_SYMBOL(profile_leave_slow);

/* The fast paths of the two above: default options, and a function that already has a row. */
static bool profile_enter(struct fgraph_ops *gops, struct fgraph_stack *stack,
			  struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct row *row = find_row(raw_cpu_read(tables), frame->site);

	if (gops->quick_return)
		clock_line_update(&raw_cpu_read(tables)->line);
	if (unlikely(!row || frame->flags | caller->flags | READ_ONCE(self_time) ||
		     trace_pids_active(&trace_top_level.function_pids)))
		return profile_enter_slow(stack, frame, caller);
	row->hits++;
	frame->start = fgraph_clock();
	return true;
}
NOKPROBE_SYMBOL(profile_enter);

static void profile_leave(struct fgraph_ops *gops, struct fgraph_stack *stack,
			  struct fgraph_frame *frame, unsigned long retval)
{
	struct row *row = find_row(raw_cpu_read(tables), frame->site);
	u64 start = frame->start;

	if (unlikely(!row || frame->flags))
		profile_leave_slow(stack, frame);
	else
		add_time(row, max_t(s64, fgraph_clock() - start, 0));
}
NOKPROBE_SYMBOL(profile_leave);

static struct fgraph_ops profiler = {
	.enter	= profile_enter,
	.leave	= profile_leave,
};

/* The same once more, within fgraph's handlers, where the clock is a line. */
static __always_inline bool quick_enter(s32 site, u64 *start)
{
	struct table *table = raw_cpu_read(tables);
	struct row *row = find_row(table, site);

	if (rarely(!row) || !clock_line_read(&table->line, start))
		return false;
	row->hits++;
	return true;
}

static __always_inline bool quick_leave(s32 site, u64 start)
{
	struct table *table = raw_cpu_read(tables);
	struct row *row = find_row(table, site);
	u64 now;

	if (rarely(!row) || !clock_line_read(&table->line, &now) || rarely(now - start > U32_MAX))
		return false;
	add_time(row, now - start);
	return true;
}

static void profile_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *fregs)
{
	s32 site = ip - (unsigned long)_stext;

	/* This keeps the compiler from saving @ip as well. */
	OPTIMIZER_HIDE_VAR(site);
	/* A call that races with a change of the options may go either way. */
	if (rarely(data_race(has_options)) || rarely(trace_pids_active(&trace_top_level.function_pids)) ||
	    !fgraph_quick_entry(&profiler, site, fregs, quick_enter))
		fgraph_entry(fgraph_site_ip(site), 0, &profiler.ops, fregs);
}
NOKPROBE_SYMBOL(profile_call);

static unsigned long profile_return(unsigned long retval, unsigned long *slot)
{
	return fgraph_quick_return(&profiler, slot, quick_leave) ? *slot : fgraph_return(retval, slot);
}
NOKPROBE_SYMBOL(profile_return);

/* @mod may reuse the address of an unloaded function. Its calls must get a new row. */
static void retire_renamed_rows(struct trace_addr_holder *holder, struct module *mod)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct table *table = per_cpu(tables, cpu);
		/* Pairs with the release in find_or_add_row(). */
		u32 used = table ? smp_load_acquire(&table->used) : 0;

		for (u32 i = 0; i < used; i++) {
			struct row *row = &table->rows[i];
			u64 first_seen = row->first_seen;

			if (trace_unloaded_renamed(mod, (unsigned long)_stext + row->site, &first_seen))
				WRITE_ONCE(row->key, NO_SITE);
		}
		cond_resched();
	}
}

static struct trace_addr_holder holder = { .since = U64_MAX, .module_coming = retire_renamed_rows };

static void free_tables(struct table **set)
{
	int cpu;

	for_each_possible_cpu(cpu)
		kvfree(set[cpu]);
	kfree(set);
}

static struct table **new_tables(void)
{
	struct table **set = kcalloc(nr_cpu_ids, sizeof(*set), GFP_KERNEL);
	int cpu;

	if (!set)
		return NULL;
	for_each_possible_cpu(cpu) {
		set[cpu] = kvmalloc_node(sizeof(struct table), GFP_KERNEL | __GFP_NOWARN,
					 cpu_to_node(cpu));
		if (!set[cpu]) {
			free_tables(set);
			return NULL;
		}
		memset(set[cpu], 0, offsetof(struct table, rows));
	}
	return set;
}

static void swap_tables(struct table **set)
{
	int cpu;

	for_each_possible_cpu(cpu)
		swap(per_cpu(tables, cpu), set[cpu]);
}

/* Each run starts with empty tables. If it fails to start, the last run's figures remain. */
int trace_profile_start(struct refusal *why)
{
	u64 now = trace_clock_local();
	struct table **set;
	int err;

	lockdep_assert_held(&trace_mutex);
	if (trace_profile_enabled)
		return 0;
	set = new_tables();
	if (!set)
		return refuse(why, -ENOMEM, "cannot set '1': no memory for the profiler's tables");

	swap_tables(set);
	has_options = self_time || trace_graph_time_flags(&trace_top_level);
	profiler.ops.filters = &ftrace_global_filters;
	profiler.entry = clock_has_line() ? profile_call : NULL;
	profiler.quick_return = profiler.entry ? profile_return : NULL;
	err = fgraph_register(&profiler, trace_graph_time_flags(&trace_top_level));
	if (err)
		swap_tables(set);
	else
		holder.since = now;
	free_tables(set);
	trace_profile_enabled = !err;
	return err ? trace_graph_refuse(why, err, "function_profile_enabled") : 0;
}

void trace_profile_stop(void)
{
	lockdep_assert_held(&trace_mutex);
	if (trace_profile_enabled)
		fgraph_unregister(&profiler);
	trace_profile_enabled = false;
}

/* Returns the quotient, or U64_MAX if that is less. The kernel has no 128-bit division. */
static u64 divide(u128 dividend, u64 divisor)
{
	u64 quotient = 0;

	for (int bit = 63; bit >= 0; bit--) {
		if ((u128)(quotient | BIT_ULL(bit)) * divisor <= dividend)
			quotient |= BIT_ULL(bit);
	}
	return quotient;
}

/*
 * The sample variance. Writing time as n * mean + rest lets time * time / n be computed
 * without a 128-bit division.
 */
static u64 variance_of(u128 squares, u64 time, u64 n)
{
	u64 mean, rest;
	u128 centre;

	if (n < 2)
		return 0;
	mean = div64_u64_rem(time, n, &rest);
	centre = (u128)mean * (time + rest) + mul_u64_u64_div_u64(rest, rest, n);
	return squares > centre ? divide(squares - centre, (n - 1) * NSEC_PER_USEC) : 0;
}

static int by_time(const void *a, const void *b)
{
	const struct profile_line *x = a, *y = b;

	if (x->time != y->time)
		return x->time > y->time ? -1 : 1;
	return x->ip < y->ip ? -1 : 1;
}

/* Functions that are quicker than tracing_thresh on average are left out. */
struct trace_profile_report *trace_profile_report(int cpu)
{
	const struct table *table = per_cpu(tables, cpu);
	/* Pairs with the release in find_or_add_row(). */
	u32 used = table ? smp_load_acquire(&table->used) : 0;
	struct trace_profile_report *report = kvzalloc(struct_size(report, lines, used), GFP_KERNEL);

	lockdep_assert_held(&trace_mutex);
	if (!report || !table)
		return report;
	report->overruns = atomic_long_read(&profiler.overruns);
	report->missed = READ_ONCE(table->missed);
	for (u32 i = 0; i < used; i++) {
		/* The row may change while it is copied; see the top of this file. */
		struct row row = data_race(table->rows[i]);
		u64 average = row.returns ? div64_u64(row.time, row.returns) : 0;

		if (average < trace_top_level.thresh)
			continue;
		report->lines[report->count++] = (struct profile_line){
			.ip = (unsigned long)_stext + row.site,
			.first_seen = row.first_seen,
			.hits = row.hits,
			.time = row.time,
			.average = average,
			.variance = variance_of((u128)row.squares_high << 64 | row.squares, row.time,
						row.returns),
		};
	}
	sort(report->lines, report->count, sizeof(*report->lines), by_time, NULL);
	return report;
}

static int profile_options_changed(struct trace_array *tr, struct refusal *why)
{
	int err;

	if (tr != &trace_top_level)
		return 0;
	WRITE_ONCE(self_time, !option_on(tr, &profile_options[0]));
	WRITE_ONCE(has_options, self_time || trace_graph_time_flags(tr));
	err = trace_profile_enabled ? fgraph_set_exclude(&profiler, trace_graph_time_flags(tr)) : 0;
	return err ? trace_graph_refuse(why, err, "funcgraph-compensate") : 0;
}

static void profile_reset(struct trace_array *tr, struct reset *reset)
{
	int cpu;

	if (tr != &trace_top_level)
		return;
	trace_profile_stop();
	holder.since = U64_MAX;
	for_each_possible_cpu(cpu) {
		kvfree(per_cpu(tables, cpu));
		per_cpu(tables, cpu) = NULL;
	}
}

static struct instance_part profile_part = {
	.options_changed = profile_options_changed,
	.reset = profile_reset,
};

static int __init profile_init(void)
{
	scoped_guard(mutex, &trace_mutex)
		trace_addr_holder_add(&holder);
	return trace_options_register(profile_options, TRACE_GRAPH_TIME_GLOBAL ? NULL : &trace_graph_tracer) ?:
	       trace_options_register(trace_profile_options, NULL) ?:
	       trace_part_register(&profile_part);
}
core_initcall(profile_init);
