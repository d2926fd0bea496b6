// SPDX-License-Identifier: GPL-2.0
/*
 * job ARCHIVE [counted]: unpack ARCHIVE on the ext4 of /dev/vda and write it out, once
 * under each kind of tracing. Prints "kind nanoseconds records" lines.
 *
 * A guest that counts instructions jumps from timer to timer while it waits for its
 * disk, minutes ahead. So there a task of the lowest class spins, and its time is left out.
 */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>

#include "measure.h"

static clockid_t spinner_clock;

static void start_spinner(void)
{
	pid_t pid = fork();

	while (!pid)
		;
	if (pid < 0 || sched_setscheduler(pid, SCHED_IDLE, &(struct sched_param){ 0 }) ||
	    clock_getcpuclockid(pid, &spinner_clock))
		err(1, "the spinner");
}

static double elapsed(void) { return now() - (spinner_clock ? read_clock(spinner_clock) : 0); }

static void run(const char *command)
{
	if (system(command))
		errx(1, "failed: %s", command);
}

static void measure(const char *kind, const char *tracer)
{
	double start, took;

	if (!put("current_tracer", tracer) || !put("trace", "\n"))
		err(1, "%s", kind);
	setenv("KIND", kind, 1);
	put("tracing_on", "1");
	start = elapsed();
	run("cd /tmp/disk && mkdir $KIND && tar -xf ../archive -C $KIND && sync -f .");
	took = elapsed() - start;
	put("tracing_on", "0");
	printf("%s %.0f %ld\n", kind, took, written());
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: job ARCHIVE [counted]");
	setenv("ARCHIVE", argv[1], 1);
	run("cp \"$ARCHIVE\" /tmp/archive && mkdir /tmp/disk && mount -t ext4 /dev/vda /tmp/disk");
	if (argc > 2)
		start_spinner();
	measure("warming", "nop");
	measure("off", "nop");
	measure("function", "function");
	measure("function_graph", "function_graph");
	if (!put("events/sched/enable", "1") || !put("events/block/enable", "1"))
		err(1, "events");
	measure("events", "nop");
	return 0;
}
