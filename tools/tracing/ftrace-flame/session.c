// SPDX-License-Identifier: GPL-2.0
/* Records a command or a service, in an instance of our own. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"

#define LONGEST_WAIT_MS		250

/* The inode of the first pid namespace, whose pids are the ones that records have. */
#define FIRST_PID_NAMESPACE	0xeffffffc

static bool is_switched_off(void)
{
	FILE *file = fopen("/proc/sys/kernel/ftrace_enabled", "re");
	bool off = file && getc(file) == '0';

	if (file)
		fclose(file);
	return off;
}

static void check_can_record(void)
{
	struct stat namespace;

	if (!tracefs_tracer_available(NULL, "function_graph"))
		die("this kernel has no function_graph tracer (CONFIG_FUNCTION_GRAPH_TRACER)");
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != FIRST_PID_NAMESPACE)
		die("cannot record inside a pid namespace");
	if (is_switched_off())
		die("no function is traced while the sysctl kernel.ftrace_enabled is 0");
}

/* 32 MiB for each CPU, or less where there are so many that all would pass 512 MiB. */
static void size_buffers(struct tracefs_instance *instance, const char *asked)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	char *usual = text_of("%ld", 512 * 1024 / MAX(cpus, 16));

	setting_put(instance, "buffer_size_kb", asked ?: usual);
	free(usual);
	/* Reading waits for this, so that a short command runs undisturbed. */
	setting_put(instance, "buffer_percent", "25");
	/* Only overwriting leaves a mark at the place of a loss. */
	setting_put(instance, "options/overwrite", "1");
}

/*
 * The stock kernel has these files at the top level only. In ours an instance
 * has them too, but follows the top level's while its own are blank.
 */
static void choose_calls(struct tracefs_instance *instance, const char *file, const char *value)
{
	if (value && tracefs_file_exists(instance, file))
		setting_put(instance, file, value);
	else if (value)
		setting_borrow(NULL, file, value);
	else if (!setting_is(NULL, file, "") && !setting_is(NULL, file, "0"))
		say("%s is set at the top level, and limits this recording too", file);
}

/* An instance starts with the top level's options, and these would leave calls out. */
static void keep_all_calls(struct tracefs_instance *instance)
{
	static const char *const options[] = { "options/funcgraph-errors", "options/funcgraph-whole" };

	for (size_t i = 0; i < sizeof(options) / sizeof(*options); i++)
		if (tracefs_file_exists(instance, options[i]))
			setting_put(instance, options[i], "0");
	if (setting_is(instance, "options/funcgraph-irqs", "0"))
		say("funcgraph-irqs is off at the top level, and limits this recording too");
}

/* Words such as "!vfs_read" are accepted and leave a list empty, which selects every function. */
static void check_narrowed(struct tracefs_instance *instance, const char *file, const char *words)
{
	if (words && setting_is(setting_owner(instance, file), file, ""))
		die("'%s' selects no function for %s", words, file);
}

/* The header of our kernel's trace tells when the lists of functions exclude each other. */
static void check_roots(struct tracefs_instance *instance)
{
	static const char mark[] = "# no calls: ";
	char *header = tracefs_instance_file_read(instance, "trace", NULL);
	char *cause = header ? strstr(header, mark) : NULL;

	if (cause && strstr(strtok(cause, "\n"), " leaves out "))
		die("no call can be recorded: %s", cause + strlen(mark));
	free(header);
}

static void set_up(struct tracefs_instance *instance)
{
	setting_put(instance, "tracing_on", "0");
	choose_calls(instance, "set_graph_function", request.graph_functions);
	choose_calls(instance, "set_graph_notrace", NULL);
	choose_calls(instance, "max_graph_depth", request.depth);
	choose_calls(instance, "tracing_thresh", NULL);
	keep_all_calls(instance);
	if (request.functions)
		setting_put(instance, "set_ftrace_filter", request.functions);
	check_narrowed(instance, "set_graph_function", request.graph_functions);
	check_narrowed(instance, "set_ftrace_filter", request.functions);
	size_buffers(instance, request.buffer_kb);
	/* The kernel keeps this clock in step across CPUs and, unlike mono, calls nothing traced. */
	setting_put(instance, "trace_clock", "perf");

	if (tracefs_file_exists(instance, COMPENSATE)) {
		picture.compensated = !request.raw;
		setting_put(instance, COMPENSATE, picture.compensated ? "1" : "0");
	}
	/* In the stock kernel all instances share this one. */
	setting_borrow(instance, SLEEP_TIME, picture.sleep ? "1" : "0");
}

/* A service needs them even without its waits, to tell which open calls are on a CPU at the end. */
static bool needs_switches(void)
{
	return request.service || request.waits;
}

static void select_command(struct tracefs_instance *instance, int pid)
{
	char *number = text_of("%d", pid);

	/* It will have this name, and the exec is its work and not ours. */
	task_add(pid, name_of(basename(*request.command), 15));
	setting_put(instance, "options/function-fork", "1");
	setting_put(instance, "set_ftrace_pid", number);
	if (needs_switches()) {
		setting_put(instance, "options/event-fork", "1");
		setting_put(instance, "set_event_pid", number);
	}
	free(number);
}

static void enable_events(struct tracefs_instance *instance)
{
	records_enable(instance, NEW_TASK);
	records_enable(instance, RENAME);
	/* Any task may free another, so that event is of no use once events are limited to some. */
	records_enable(instance, needs_switches() ? SWITCH : FREE_TASK);
	if (needs_switches() && picture.sleep)
		records_enable(instance, WAKEUP);
	picture.switches = needs_switches() && settings_write_entries_at_once(instance);
}

/* The timestamp at which --seconds is over. Later records are never read. */
static u64 deadline = UINT64_MAX;

static void keep_up(int milliseconds)
{
	if (buffers_wait(milliseconds)) {
		u64 now = buffers_now();

		buffers_drain(MIN(now, deadline), "recording");
	}
	progress("recording");
}

/* A service may have thousands of threads, and the buffers fill meanwhile. */
static void read_sleeper(int id)
{
	sleeper_read(id);
	keep_up(0);
}

static u64 start(struct tracefs_instance *instance)
{
	u64 now;

	setting_put(instance, "tracing_on", "1");
	now = buffers_now();
	if (request.limit)
		deadline = now + request.limit;
	if (request.command) {
		command_start();
		return now;
	}
	sleepers_start(now);
	if (picture.sleep && picture.switches)
		service_visit(read_sleeper);
	if (!quiet && !request.limit)
		say("recording until Ctrl-C");
	return now;
}

/* Return: the command's status, if that has ended. */
static int wait_for_end(void)
{
	int status = 0;

	while (!stop_signal && !(request.command ? command_ended(&status) : service_ended())) {
		u64 left = request.limit ? less(deadline, buffers_now()) : UINT64_MAX;

		if (!left)
			break;
		keep_up(MIN(left / NSEC_PER_MSEC + 1, LONGEST_WAIT_MS));
	}
	return status;
}

static int record(struct tracefs_instance *instance)
{
	u64 began = start(instance), end;
	int status = wait_for_end();

	end = buffers_now();
	setting_put(instance, "tracing_on", "0");
	if (request.service || end >= deadline)
		picture.recorded = MIN(end, deadline) - began;
	/* A terminal signals the command itself. */
	if (!stop_signal || !stop_from_terminal)
		command_signal(stop_signal ?: SIGTERM);
	leftovers_drain(deadline, MIN(end, deadline));
	return status;
}

/* Return: the command's status, unless a signal or the time limit ended the recording first. */
int session_record(void)
{
	struct tracefs_instance *instance;
	int pid = 0;

	check_can_record();
	if (request.command) {
		pid = command_prepare(request.command);
	} else {
		const char *name = service_open();

		picture.title = picture.title ?: name;
	}
	signals_catch();
	records_learn_calls();
	instance = settings_private_instance();
	set_up(instance);
	if (request.command)
		select_command(instance, pid);
	else
		service_select(instance);
	enable_events(instance);
	strangers_from_kernel(true);
	symbols_open(instance);
	setting_put(instance, "current_tracer", "function_graph");
	check_roots(instance);
	buffers_open(instance);
	if (request.service)
		sleepers_find(instance);
	/* The reader must keep up even where it shares a CPU with the tasks. */
	setpriority(PRIO_PROCESS, 0, -10);
	return stop_signal ? 0 : record(instance);
}
