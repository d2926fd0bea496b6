// SPDX-License-Identifier: GPL-2.0
/* The two sources of records: tracing a command, or reading an existing trace. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"

#define COMPENSATE	"options/funcgraph-compensate"
#define SLEEP_TIME	"options/sleep-time"

/* The inode of the first pid namespace, whose pids are the ones that records have. */
#define FIRST_PID_NAMESPACE	0xeffffffc

static void check_can_record(void)
{
	struct stat namespace;

	if (!tracefs_tracer_available(NULL, "function_graph"))
		die("this kernel has no function_graph tracer (CONFIG_FUNCTION_GRAPH_TRACER)");
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != FIRST_PID_NAMESPACE)
		die("cannot follow a command inside a pid namespace");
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

static void set_up(struct tracefs_instance *instance, const struct request *request, int pid)
{
	char *number = text_of("%d", pid);

	setting_put(instance, "tracing_on", "0");
	choose_calls(instance, "set_graph_function", request->graph_functions);
	choose_calls(instance, "set_graph_notrace", NULL);
	choose_calls(instance, "max_graph_depth", request->depth);
	choose_calls(instance, "tracing_thresh", NULL);
	if (request->functions)
		setting_put(instance, "set_ftrace_filter", request->functions);
	size_buffers(instance, request->buffer_kb);
	/* The kernel keeps this clock in step across CPUs and, unlike mono, calls nothing traced. */
	setting_put(instance, "trace_clock", "perf");
	setting_put(instance, "options/function-fork", "1");
	setting_put(instance, "set_ftrace_pid", number);
	free(number);

	if (tracefs_file_exists(instance, COMPENSATE)) {
		picture.compensated = !request->raw;
		setting_put(instance, COMPENSATE, picture.compensated ? "1" : "0");
	}
	/* In the stock kernel all instances share this one. */
	setting_borrow(instance, SLEEP_TIME, picture.sleep ? "1" : "0");
	records_follow_tasks(instance);
}

static void read_the_rest(void)
{
	int requests = stop_requests;

	buffers_drain(UINT64_MAX, "reading");
	if (requests != stop_requests)
		say("interrupted: the rest of the records is left out");
	buffers_count_losses();
	buffers_close();
	symbols_close();
	settings_restore();
}

/* Return: the command's status, unless a signal ended the recording first. */
int session_record(const struct request *request, char **argv)
{
	struct tracefs_instance *instance;
	int pid, status = 0;

	check_can_record();
	pid = command_prepare(argv);
	signals_catch();
	/* It will have this name, and the exec is its work and not ours. */
	task_add(pid, name_of(basename(argv[0]), 15));
	records_learn_calls();
	instance = settings_private_instance();
	set_up(instance, request, pid);
	symbols_open(instance);
	setting_put(instance, "current_tracer", "function_graph");
	buffers_open(instance);
	/* The reader must keep up even where it shares a CPU with the command. */
	setpriority(PRIO_PROCESS, 0, -10);

	if (!stop_signal) {
		setting_put(instance, "tracing_on", "1");
		command_start();
	}
	while (!stop_signal && !command_ended(&status)) {
		if (buffers_wait(250))
			buffers_drain(buffers_now(), "recording");
		progress("recording");
	}
	setting_put(instance, "tracing_on", "0");
	/* A terminal signals the command itself. */
	if (stop_signal && !stop_from_terminal)
		command_signal(stop_signal);
	read_the_rest();
	return status;
}

/* Reading consumes the records, so refuse what cannot be drawn before it is gone. */
static void check_can_read(struct tracefs_instance *instance)
{
	char *tracer = setting_get(instance, "current_tracer");
	char *clock = tracefs_get_clock(instance);

	if (strcmp(tracer, "function_graph") && strcmp(tracer, "function_duration"))
		die("no call graph to read: the tracer is %s, and no command is given", tracer);
	if (picture.format == &json_format && clock &&
	    (strstr(clock, "counter") || !strcmp(clock, "uptime") || !strcmp(clock, "x86-tsc")))
		die("a timeline needs nanoseconds, which the trace_clock %s does not count", clock);
	free(tracer);
	free(clock);
}

void session_read(const char *instance_name)
{
	struct tracefs_instance *instance = NULL;

	if (instance_name) {
		if (!tracefs_instance_exists(instance_name))
			die("there is no instance %s", instance_name);
		instance = need(tracefs_instance_alloc(NULL, instance_name));
	}
	check_can_read(instance);
	picture.compensated = setting_is(instance, COMPENSATE, "1");
	picture.sleep = !setting_is(instance, SLEEP_TIME, "0");

	signals_catch();
	setting_borrow(instance, "tracing_on", "0");
	records_learn_calls();
	records_use_saved_names();
	symbols_open(instance);
	buffers_open(instance);
	if (!stop_signal)
		read_the_rest();
}
