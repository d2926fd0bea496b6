// SPDX-License-Identifier: GPL-2.0
/*
 * What tracing costs in the set-ups that cost.c leaves out: PID filters, other clocks, several
 * listeners, stacks, probes and readers. It prints rows as cost.c does.
 */
#define _GNU_SOURCE
#include <glob.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "measure.h"

#define ENTER	"events/raw_syscalls/sys_enter/"
#define SWITCH	"events/sched/sched_switch/"
#define SECOND	"instances/second/"
#define GROUPS	"/tmp/groups"
#define PATH	"/tmp/absent/lib/x86_64-linux-gnu/libexample.so.6"

enum { LOOPS = 1000 };

static char self[16];
static int zero_fd, user_fd, ping[2], pong[2];
static __u32 user_index;

static bool add(const char *file, const char *text) { return write_file(file, text, O_APPEND); }

static const char *text(const char *format, ...)
{
	static char texts[4][256];
	static unsigned int next;
	char *to = texts[next++ % 4];
	va_list args;

	va_start(args, format);
	vsnprintf(to, sizeof(texts[0]), format, args);
	va_end(args);
	return to;
}

static void do_read(void) { (void)!read(zero_fd, chunk, 1); }
static void do_getppid(void) { syscall(SYS_getppid); }
static void do_open(void) { syscall(SYS_openat, AT_FDCWD, PATH, O_RDONLY, 0); }
static __attribute__((noinline)) void probed(void) { asm volatile("nop"); }

static void do_user_event(void)
{
	__u32 data[] = { user_index, 7 };

	(void)!write(user_fd, data, sizeof(data));
}

/* Two context switches. */
static void do_round_trip(void)
{
	(void)!write(ping[1], chunk, 1);
	(void)!read(pong[0], chunk, 1);
}

static double records;	/* for each step of the last measurement */

static double measure(void (*step)(void), bool on)
{
	return time_step(step, LOOPS, on, &records);
}

/* What a group measures: a step, its time untraced, and the calls or hits in it. */
static void (*step)(void);
static double idle, hits;

static void use_step(void (*chosen)(void), double count)
{
	step = chosen;
	idle = measure(step, true);
	hits = count;
}

enum expect { SILENT, RECORDED, EITHER, SWITCHED_OFF };

static void row(const char *name, bool works, enum expect expect)
{
	double took = works ? measure(step, expect != SWITCHED_OFF) : 0;

	if (expect == RECORDED)
		works = works && records >= 0.9;
	else if (expect != EITHER)
		works = works && records < 0.5;
	report(name, works, (took - idle) / hits);
}

/* A row with one file changed, which is then put back. */
static void row_with(const char *name, const char *file, const char *value, const char *usual,
		     enum expect expect)
{
	row(name, put(file, value), expect);
	put(file, usual);
}

static void count_calls(void)
{
	use_step(do_read, 1);
	put("current_tracer", "function");
	measure(step, true);
	hits = records;
}

static void measure_function(void)
{
	count_calls();
	row("function_tracing_off", true, SWITCHED_OFF);
	row_with("function_clock_mono", "trace_clock", "mono", "local", RECORDED);
	row("function_own_pid", put("set_ftrace_pid", self), RECORDED);
	row_with("function_other_pid", "set_ftrace_pid", "2", "", SILENT);
	row_with("function_other_process", "set_ftrace_pid", "tgid:2", "", SILENT);
	mkdir(SECOND, 0700);
	row("function_two_instances", put(SECOND "current_tracer", "function"), RECORDED);
	row("function_and_graph", put("current_tracer", "function_graph"), RECORDED);
	put("current_tracer", "nop");
	put(SECOND "current_tracer", "nop");
	rmdir(SECOND);

	hits = 1;
	put("set_ftrace_filter", "vfs_read");
	put("current_tracer", "function");
	row_with("function_with_stack", "options/func_stack_trace", "1", "0", RECORDED);
	put("current_tracer", "nop");
	put("set_ftrace_filter", "");
}

/* The filter spares the patching of every site, and does not change a call's cost. */
static void measure_graph(void)
{
	put("set_ftrace_filter", "*read*");
	count_calls();
	put("current_tracer", "function_graph");
	row("graph_tracing_off", true, SWITCHED_OFF);
	row_with("graph_clock_mono", "trace_clock", "mono", "local", RECORDED);
	row_with("graph_no_sleep_time", "options/sleep-time", "0", "1", RECORDED);
	row("graph_inside_root", put("set_graph_function", "ksys_read"), RECORDED);
	row_with("graph_outside_root", "set_graph_function", "vfs_mkdir", "", SILENT);
	row("graph_own_pid", put("set_ftrace_pid", self), RECORDED);
	row_with("graph_other_pid", "set_ftrace_pid", "2", "", SILENT);
	row_with("graph_breakdown", "options/funcgraph-breakdown", "1", "0", RECORDED);
	put("set_graph_function", "ksys_read");
	row("graph_whole_kept", put("options/funcgraph-whole", "1"), RECORDED);
	put("tracing_thresh", "100000");
	row_with("graph_whole_dropped", "options/funcgraph-whole", "1", "0", SILENT);
	put("tracing_thresh", "0");
	put("set_graph_function", "");
	put("current_tracer", "nop");
	put("set_ftrace_filter", "");
}

static void measure_events(void)
{
	use_step(do_getppid, 1);
	put(ENTER "enable", "1");
	row("event_tracing_off", true, SWITCHED_OFF);
	row_with("event_clock_mono", "trace_clock", "mono", "local", RECORDED);
	row("event_own_pid", put("set_event_pid", self), RECORDED);
	row_with("event_other_pid", "set_event_pid", "2", "", SILENT);
	row_with("event_filter_passes", ENTER "filter", "id != 9999", "0", RECORDED);
	row_with("event_filter_comm_passes", ENTER "filter", "comm ~ \"*e*\"", "0", RECORDED);
	row_with("event_filter_tgid_passes", ENTER "filter", "common_tgid != 2", "0", RECORDED);
	row_with("event_with_stack", "options/stacktrace", "1", "0", RECORDED);
	mkdir(SECOND, 0700);
	row("event_two_instances", put(SECOND ENTER "enable", "1"), RECORDED);
	put(SECOND ENTER "enable", "0");
	rmdir(SECOND);
	put(ENTER "enable", "0");

	row("hist_comm_and_id", add(ENTER "trigger", "hist:keys=common_pid.execname,id"), SILENT);
	put(ENTER "trigger", "");
	row("hist_by_stack", add(ENTER "trigger", "hist:keys=common_stacktrace"), SILENT);
	put(ENTER "trigger", "");

	use_step(do_open, 1);
	row("syscall_with_path", put("events/syscalls/sys_enter_openat/enable", "1"), RECORDED);
	put("events/syscalls/sys_enter_openat/enable", "0");
}

static pid_t start_partner(void)
{
	pid_t partner;

	if (pipe(ping) || pipe(pong))
		exit(1);
	partner = fork();
	if (!partner) {
		close(ping[1]);
		while (read(ping[0], chunk, 1) == 1)
			(void)!write(pong[1], chunk, 1);
		_exit(0);
	}
	return partner;
}

static void stop_partner(pid_t partner)
{
	close(ping[1]);
	waitpid(partner, NULL, 0);
}

static void measure_tasks(void)
{
	pid_t partner = start_partner();

	use_step(do_round_trip, 2);
	row("sched_switch", put(SWITCH "enable", "1"), RECORDED);
	row_with("sched_switch_clock_global", "trace_clock", "global", "local", RECORDED);
	row_with("sched_switch_other_pid", "set_event_pid", "2", "", SILENT);
	row_with("sched_switch_other_process", "set_event_pid", "tgid:2", "", SILENT);
	row_with("sched_switch_with_stack", "options/stacktrace", "1", "0", RECORDED);
	put(SWITCH "enable", "0");

	put("set_ftrace_filter", "schedule");
	put("current_tracer", "function_graph");
	row("switch_in_graph", true, RECORDED);
	row_with("switch_in_graph_breakdown", "options/funcgraph-breakdown", "1", "0", RECORDED);
	put("current_tracer", "nop");
	put("set_ftrace_filter", "");
	stop_partner(partner);
}

/* Only the full flavour has cgroups. */
static void measure_cgroups(void)
{
	mkdir(GROUPS, 0700);
	if (mount("none", GROUPS, "cgroup2", 0, NULL) || mkdir(GROUPS "/other", 0700))
		return;
	count_calls();
	row_with("full_function_other_pid", "set_ftrace_pid", "2", "", SILENT);
	row_with("full_function_other_cgroup", "set_trace_cgroup", GROUPS "/other", "", SILENT);
	put("current_tracer", "nop");

	use_step(do_getppid, 1);
	put(ENTER "enable", "1");
	row_with("full_event_other_pid", "set_event_pid", "2", "", SILENT);
	row_with("full_event_other_cgroup", "set_trace_cgroup", GROUPS "/other", "", SILENT);
	put(ENTER "enable", "0");
}

/* These two tasks have one priority, so a wakeup is timed only if its task is listed. */
static void measure_wakeups(void)
{
	pid_t partner = start_partner();

	use_step(do_round_trip, 2);
	put("options/function-trace", "0");
	row("full_switch_in_wakeup", put("current_tracer", "wakeup"), EITHER);
	row_with("full_switch_in_wakeup_own_process", "set_ftrace_pid", text("tgid:%s", self), "", EITHER);
	put("current_tracer", "nop");
	put("options/function-trace", "1");
	stop_partner(partner);
}

static void row_of_filtered_probe(const char *name, const char *line, const char *filter)
{
	row(name, add("dynamic_events", line) && (!filter || put("events/cost/a/filter", filter)) &&
	    put("events/cost/enable", "1"), RECORDED);
	put("events/cost/enable", "0");
	put("dynamic_events", "");
}

static void row_of_probe(const char *name, const char *line)
{
	row_of_filtered_probe(name, line, NULL);
}

/* The readable types, beside plain ones of the same sizes. */
static void measure_types(void)
{
	static const char plain[] =
		"f:cost/a __task_pid_nr_ns a=$arg2:u32 b=+0($arg1):x64[2] c=$arg2:u16 d=$arg2:s32";
	static const char readable[] =
		"f:cost/a __task_pid_nr_ns a=$arg2:ipv4 b=+0($arg1):ipv6 c=$arg2:port d=$arg2:errno";

	row_of_probe("fprobe_plain_types", plain);
	row_of_probe("fprobe_readable_types", readable);
	row_of_filtered_probe("fprobe_filter_numbers", plain, "a != 10 && c != 443");
	row_of_filtered_probe("fprobe_filter_addresses", readable, "a != 10.0.0.0/8 && b != fe80::/10");
}

static void measure_user_event(void)
{
	static __u32 enabled;
	struct __attribute__((packed)) {
		__u32 size;
		__u8 bit, width;
		__u16 flags;
		__u64 address, definition;
		__u32 index;
	} wish = { sizeof(wish), 0, 4, 0, (long)&enabled, (long)"cost u32 n" };
	bool works;

	user_fd = open("user_events_data", O_RDWR);
	works = !ioctl(user_fd, _IOWR('*', 0, void *), &wish) &&
		put("events/user_events/cost/enable", "1");
	user_index = wish.index;
	step = do_user_event;
	idle = 0;
	row("user_event_write", works, RECORDED);
	put("events/user_events/cost/enable", "0");
}

static void measure_probes(void)
{
	unsigned long offset = (const char *)probed - __executable_start;
	char program[200] = "";

	use_step(do_getppid, 1);
	row_of_probe("kretprobe", "r:cost/a " GETPPID " $retval");
	row_of_probe("fprobe", "f:cost/a __task_pid_nr_ns $arg1");
	row_of_probe("fprobe_return", "f:cost/a __task_pid_nr_ns%return $retval");
	row_of_probe("fprobe_return_duration", "f:cost/a __task_pid_nr_ns%return $duration");
	row_of_probe("tprobe", "t:cost/a sys_enter $arg2");
	measure_types();

	(void)!readlink("/proc/self/exe", program, sizeof(program) - 1);
	use_step(probed, 1);
	row_of_probe("uprobe", text("p:cost/a %s:%#lx", program, offset));
	row_of_probe("uretprobe", text("r:cost/a %s:%#lx $retval", program, offset));
	measure_user_event();
}

/* Returns the bytes that can be read without waiting. */
static long read_all(const char *file)
{
	int fd = open(file, O_RDONLY | O_NONBLOCK);
	long bytes = 0;
	ssize_t got;

	while (fd >= 0 && (got = read(fd, chunk, sizeof(chunk))) > 0)
		bytes += got;
	if (fd >= 0)
		close(fd);
	return bytes;
}

static long fill(int steps)
{
	put("trace", "");
	put("tracing_on", "1");
	while (steps--)
		step();
	put("tracing_on", "0");
	return statistic("entries: %ld");
}

/* For each record. */
static void row_of_reader(const char *name, int steps, const char *file)
{
	long count = fill(steps);
	double start = busy();
	long bytes = read_all(file);

	report(name, count >= steps && bytes > count, (busy() - start) / (count ?: 1));
}

static void row_of_text(const char *name, void (*chosen)(void), const char *enable)
{
	step = chosen;
	put(enable, "1");
	row_of_reader(name, 2000, "trace");
	put(enable, "0");
}

static void measure_readers(void)
{
	pid_t partner = start_partner();
	double start;
	int fd, got;

	row_of_text("text_of_sched_switch", do_round_trip, SWITCH "enable");
	stop_partner(partner);
	row_of_text("text_of_raw_syscall", do_getppid, ENTER "enable");
	row_of_text("text_of_openat", do_open, "events/syscalls/sys_enter_openat/enable");
	row_of_text("text_of_kmem_cache_alloc", do_open, "events/kmem/kmem_cache_alloc/enable");
	add("dynamic_events", "p:cost/a " GETPPID " $arg1 $comm");
	row_of_text("text_of_kprobe", do_getppid, "events/cost/enable");
	put("dynamic_events", "");

	step = do_getppid;
	put(ENTER "enable", "1");
	row_of_reader("pipe_of_raw_syscall", 2000, "trace_pipe");
	row_of_reader("raw_read_of_event", 10000, "per_cpu/cpu0/trace_pipe_raw");

	/* "head trace" on a big ring that is recording. */
	put("buffer_size_kb", "32768");
	fill(500000);
	put("tracing_on", "1");
	start = busy();
	fd = open("trace", O_RDONLY);
	got = read(fd, chunk, 1024);
	close(fd);
	report("head_of_32_mb_trace", got == 1024, busy() - start);
	put(ENTER "enable", "0");
	put("buffer_size_kb", "2048");

	step = do_read;
	put("set_ftrace_filter", "vfs_read");
	put("current_tracer", "function");
	row_of_reader("pipe_of_function", 4000, "trace_pipe");
	put("current_tracer", "nop");
	put("set_ftrace_filter", "");
}

static void measure_controls(void)
{
	double start = busy();
	bool works = put("events/sched/enable", "1");
	glob_t formats;

	report("sched_events_on", works, busy() - start);
	put("events/sched/enable", "0");

	start = busy();
	glob("events/*/*/format", GLOB_NOSORT, NULL, &formats);
	for (size_t i = 0; i < formats.gl_pathc; i++)
		read_all(formats.gl_pathv[i]);
	report("find_and_read_a_format", formats.gl_pathc, (busy() - start) / (formats.gl_pathc ?: 1));
}

int main(int argc, char **argv)
{
	if (chdir("/sys/kernel/tracing") || !put("buffer_size_kb", "2048"))
		return perror("tracefs"), 1;
	setvbuf(stdout, NULL, _IOLBF, 0);
	snprintf(self, sizeof(self), "%d", getpid());
	zero_fd = open("/dev/zero", O_RDONLY);
	if (argc > 1 && !strcmp(argv[1], "full")) {
		measure_cgroups();
		measure_wakeups();
		return 0;
	}
	measure_function();
	measure_graph();
	measure_events();
	measure_tasks();
	measure_readers();
	measure_controls();
	measure_probes();
	return 0;
}
