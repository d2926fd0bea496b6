// SPDX-License-Identifier: GPL-2.0
/*
 * The cost of tracing, measured through tracefs alone, so that one binary serves
 * both kernels. Prints "row value" lines; a feature that is missing, or that
 * fails its row's check, has the value "absent". Where the guest's clock counts
 * instructions, so do the values. "cost full" measures the rows that are taken on
 * the full flavour, with a disk.
 */
#define _GNU_SOURCE
#include <linux/aio_abi.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "measure.h"

enum { LOOPS = 4000, ROUNDS = 3, REQUESTS = 500, INSTANCES = 16 };

static int zero_fd, marker_fd;

static void do_read(void) { (void)!read(zero_fd, chunk, 1); }
static void do_getppid(void) { syscall(SYS_getppid); }
static void do_marker(void) { (void)!write(marker_fd, "B|1234|a typical marker\n", 24); }

static double per_step(void (*step)(void), double *events) { return time_step(step, LOOPS, 1, events); }

static void report_text_read(const char *name, int works)
{
	double start = now();
	long lines = works ? drain("trace") : 0;

	report(name, lines > 1000, (now() - start) / (lines ?: 1));
}

static void report_event(const char *name, const char *enable, double idle)
{
	double events = 0;
	int works = put(enable, "1");
	double took = per_step(do_getppid, &events);

	report(name, works && events >= 0.99, took - idle);
	put(enable, "0");
}

static void measure_functions(void)
{
	double events, calls, took;
	double idle = per_step(do_read, &events);
	int works, graphs;

	report("untraced_read_syscall", 1, idle);

	works = put("current_tracer", "function");
	took = per_step(do_read, &calls);
	works = works && calls > 3;
	report("function_per_call", works, (took - idle) / calls);
	report_text_read("function_text_per_line", works);

	works = put("current_tracer", "function_graph") && works;
	took = per_step(do_read, &events);
	works = works && events >= calls * 0.9;
	report("graph_per_call", works, (took - idle) / calls);
	report_text_read("graph_text_per_line", works);
	put("current_tracer", "nop");

	/* No call lasts a second, so none is recorded. */
	graphs = works && put("tracing_thresh", "1000000");
	graphs = graphs && put("current_tracer", "function_graph");
	took = per_step(do_read, &events);
	report("graph_under_thresh_per_call", graphs && events < 0.01, (took - idle) / calls);
	put("current_tracer", "nop");
	put("tracing_thresh", "0");

	works = put("function_profile_enabled", "1") && works;
	took = per_step(do_read, &events);
	works = works && drain("trace_stat/function0") > 5;
	report("profile_per_call", works, (took - idle) / calls);
	put("function_profile_enabled", "0");
}

static void measure_events(void)
{
	const char *filter = "events/raw_syscalls/sys_enter/filter";
	const char *trigger = "events/raw_syscalls/sys_enter/trigger";
	double events, took;
	double idle = per_step(do_getppid, &events);
	int works;

	report_event("event_per_hit", "events/raw_syscalls/sys_enter/enable", idle);
	report_event("syscall_event_per_hit", "events/syscalls/sys_enter_getppid/enable", idle);

	works = put(filter, "id == 9999") && put("events/raw_syscalls/sys_enter/enable", "1");
	took = per_step(do_getppid, &events);
	report("event_filtered_out", works && events < 0.01, took - idle);
	put("events/raw_syscalls/sys_enter/enable", "0");
	put(filter, "0");

	works = put(trigger, "hist:keys=id");
	took = per_step(do_getppid, &events);
	works = works && drain("events/raw_syscalls/sys_enter/hist") > 5;
	report("hist_per_hit", works, took - idle);
	put(trigger, "!hist:keys=id");

	put("kprobe_events", "p:cost " GETPPID "\n");
	report_event("kprobe_per_hit", "events/kprobes/cost/enable", idle);
	put("kprobe_events", "\n");

	took = per_step(do_marker, &events);
	report("marker_write", events >= 0.99, took);
}

static void measure_controls(void)
{
	double start = now();
	long functions = drain("available_filter_functions");
	int works = functions > 1000;

	report("list_functions_per_name", works, (now() - start) / (functions ?: 1));
	start = now();
	works = put("set_ftrace_filter", "vfs_read\n");
	report("filter_one_name", works, now() - start);
	start = now();
	works = put("set_ftrace_filter", "*lock*\n");
	report("filter_glob", works, now() - start);
	put("set_ftrace_filter", "\n");
	start = busy();
	works = put("current_tracer", "function") && put("current_tracer", "nop");
	report("patch_all_and_back", works, busy() - start);
}

static void measure_site_table(void)
{
	FILE *info = fopen("dyn_ftrace_total_info", "r");
	long sites = 1, pages = 0;
	int works = info && fscanf(info, "%ld pages:%ld", &sites, &pages) == 2;

	report("bytes_per_site", works, (double)pages * getpagesize() / sites);
	if (info)
		fclose(info);
}

/* Measured with the smallest ring buffer, and averaged, since slabs grow in steps. */
static void measure_instances(void)
{
	double before = free_bytes();
	char path[64];
	int works = 1;

	for (int i = 0; i < INSTANCES && works; i++) {
		snprintf(path, sizeof(path), "instances/cost%d", i);
		works = !mkdir(path, 0700);
		strcat(path, "/buffer_size_kb");
		works = works && put(path, "4");
	}
	report("bytes_per_instance", works, (before - free_bytes()) / INSTANCES);
	for (int i = 0; i < INSTANCES; i++) {
		snprintf(path, sizeof(path), "instances/cost%d", i);
		rmdir(path);
	}
}

static void measure_latency_tracers(void)
{
	static const char *const tracers[] = { "irqsoff", "wakeup" };
	double events, idle = per_step(do_read, &events);
	char row[64];
	int works;

	for (int i = 0; i < 2; i++) {
		works = put("current_tracer", tracers[i]);
		snprintf(row, sizeof(row), "%s_per_syscall", tracers[i]);
		report(row, works, per_step(do_read, &events) - idle);
		put("current_tracer", "nop");
	}
	put("options/function-trace", "0");
	works = put("current_tracer", "irqsoff");
	report("irqsoff_alone_per_syscall", works, per_step(do_read, &events) - idle);
	put("current_tracer", "nop");
	put("options/function-trace", "1");
}

/* Returns how often it found @word to be @old, which is at most @most. */
static long __attribute__((noinline)) spin(const unsigned int *word, unsigned int old, long most)
{
	long spins = 0;

	while (spins < most && __atomic_load_n(word, __ATOMIC_RELAXED) == old)
		spins++;
	return spins;
}

/*
 * One direct read, from its submission to its result. The wait for the disk is
 * spent in a loop of known cost, which is then taken off. 0 if it cannot be done.
 */
static double per_request(double *events)
{
	static char block[4096] __attribute__((aligned(4096)));
	struct iocb request = { .aio_buf = (unsigned long)block, .aio_nbytes = sizeof(block) };
	double best = 1e18, start, per_spin;
	unsigned int *tail;
	aio_context_t aio = 0;
	int fd = open("/dev/vda", O_RDONLY | O_DIRECT);

	if (fd < 0 || syscall(SYS_io_setup, 1, &aio))
		return 0;
	request.aio_fildes = fd;
	/* The context is the address of AIO's completion ring. */
	tail = (unsigned int *)aio + 3;

	per_spin = 1e18;
	for (int round = 0; round < 20; round++) {
		start = now();
		spin(tail, *tail, 100000);
		start = (now() - start) / 100000;
		per_spin = start < per_spin ? start : per_spin;
	}
	for (int round = 0; round < ROUNDS; round++) {
		long spins = 0;

		put("trace", "\n");
		put("tracing_on", "1");
		start = now();
		for (int i = 0; i < REQUESTS; i++) {
			unsigned int old = *tail;
			struct io_event result;

			if (syscall(SYS_io_submit, aio, 1, &(struct iocb *){ &request }) != 1)
				return 0;
			spins += spin(tail, old, 1L << 40);
			syscall(SYS_io_getevents, aio, 1, 1, &result, NULL);
		}
		start = (now() - start - spins * per_spin) / REQUESTS;
		put("tracing_on", "0");
		best = start < best ? start : best;
		*events = (double)written() / REQUESTS;
	}
	close(fd);
	return best;
}

static void measure_block_tracer(void)
{
	double events = 0, idle = per_request(&events);
	int works = idle && put("/sys/block/vda/trace/enable", "1") && put("current_tracer", "blk");
	double took = works ? per_request(&events) : 0;

	report("blk_per_request", works && events >= 4, took - idle);
}

int main(int argc, char **argv)
{
	if (chdir("/sys/kernel/tracing") || !put("buffer_size_kb", "1024"))
		return perror("tracefs"), 1;
	zero_fd = open("/dev/zero", O_RDONLY);
	marker_fd = open("trace_marker", O_WRONLY);
	if (argc > 1 && !strcmp(argv[1], "full")) {
		measure_latency_tracers();
		measure_block_tracer();
		return 0;
	}
	measure_functions();
	measure_events();
	measure_controls();
	measure_site_table();
	measure_instances();
	return 0;
}
