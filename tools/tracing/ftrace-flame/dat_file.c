// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a trace.dat, twice: for the survey, and then for the picture.
 *
 * A loss is marked on the record after it, but must be known from the record
 * before it on, since a task may leave that CPU among the lost records. So the
 * CPUs are merged here, one record ahead, and not by tracecmd_iterate_events().
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "kernel.h"

/* No trace.dat is shorter. The library crashes on one that ends within its first header. */
#define SHORTEST_FILE	256

static struct tracecmd_input *file, *instance;
static int nr_cpus;

/* The library may have unpacked the records into temporary files. */
static void close_file(void)
{
	tracecmd_close(instance);
	tracecmd_close(file);
}

static void open_file(const char *path)
{
	static const char magic[] = "\027\010Dtracing";
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char start[sizeof(magic) - 1];
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		die("cannot read %s: %m", path);
	if (!S_ISREG(status.st_mode))
		die("cannot read %s: a trace.dat must be a regular file", path);
	if (pread(fd, start, sizeof(start), 0) != sizeof(start) || memcmp(start, magic, sizeof(start)))
		die("%s is not a trace.dat, which 'trace-cmd record' writes", path);
	close(fd);
	tracecmd_set_loglevel(TEP_LOG_NONE);
	/* tracecmd_open() would close a file whose records are cut short, and crash in that. */
	if (status.st_size >= SHORTEST_FILE)
		file = tracecmd_open_head(path, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!file || tracecmd_init_data(file) < 0)
		die("%s is cut short or damaged, or too new for this libtracecmd", path);
	atexit(close_file);
}

static void note_loss(const struct tep_record *record, int cpu)
{
	if (!record || !record->missed_events)
		return;
	/* A full sub-buffer has no room for the count. */
	counts.uncounted |= record->missed_events < 0;
	counts.lost += MAX(record->missed_events, 1);
	calls_gap(cpu, record->ts);
}

/* Return: false if the survey needs no more. */
static bool take(const struct tep_record *raw, int cpu, bool surveying)
{
	struct record record;

	if (surveying)
		return !records_decode(raw->data, raw->size, cpu, raw->ts, &record) ||
		       survey_take(&record);
	route_record(raw->data, raw->size, cpu, raw->ts);
	return true;
}

static int oldest_cpu(struct tep_record **next)
{
	int oldest = -1;

	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		if (next[cpu] && (oldest < 0 || next[cpu]->ts < next[oldest]->ts))
			oldest = cpu;
	}
	return oldest;
}

static void read_records(struct tracecmd_input *buffer, bool surveying)
{
	struct tep_record **next = need(calloc(nr_cpus, sizeof(*next)));
	unsigned int count = 0;
	int cpu;

	for (cpu = 0; cpu < nr_cpus; cpu++) {
		next[cpu] = tracecmd_read_cpu_first(buffer, cpu);
		if (!surveying)
			note_loss(next[cpu], cpu);
	}
	while (!stop_signal && (cpu = oldest_cpu(next)) >= 0 && take(next[cpu], cpu, surveying)) {
		tracecmd_free_record(next[cpu]);
		next[cpu] = tracecmd_read_data(buffer, cpu);
		if (!surveying)
			note_loss(next[cpu], cpu);
		if (!(++count % 4096))
			progress(surveying ? "surveying" : "reading");
	}
	for (cpu = 0; cpu < nr_cpus; cpu++)
		tracecmd_free_record(next[cpu]);
	free(next);
}

static struct survey survey_buffer(struct tracecmd_input *buffer)
{
	read_records(buffer, true);
	return survey_finish();
}

static void open_instance(int index)
{
	tracecmd_close(instance);
	instance = tracecmd_buffer_instance_handle(file, index);
	if (!instance)
		die("the instance %s of %s is cut short or damaged",
		    tracecmd_buffer_instance_name(file, index), request.input);
}

/* Return: the instance that was asked for, or else the first buffer that has calls. */
static struct tracecmd_input *choose_buffer(struct survey *survey)
{
	int instances = tracecmd_buffer_instances(file);

	if (!request.instance) {
		*survey = survey_buffer(file);
		if (survey->calls)
			return file;
	}
	for (int i = 0; i < instances; i++) {
		const char *name = tracecmd_buffer_instance_name(file, i);

		if (request.instance && strcmp(name, request.instance))
			continue;
		open_instance(i);
		*survey = survey_buffer(instance);
		if (survey->calls && !request.instance && !quiet)
			say("reading the instance %s", name);
		if (survey->calls || request.instance)
			return instance;
	}
	if (request.instance)
		die("%s has no instance %s", request.input, request.instance);
	return file;
}

void dat_file_read(void)
{
	struct tracecmd_input *buffer;
	struct tep_handle *tep;
	struct survey survey = {};

	open_file(request.input);
	tep = tracecmd_get_tep(file);
	nr_cpus = MAX(tep_get_cpus(tep), 1);
	records_learn_file(tep);
	strangers_from_file(tep);
	symbols_use(tep);
	signals_catch();

	buffer = choose_buffer(&survey);
	if (stop_signal)
		return;
	if (!survey.calls)
		die("%s holds no calls; record with 'trace-cmd record -p function_graph'", request.input);
	if (picture.format == &json_format && !survey.nanoseconds)
		die("a timeline needs nanoseconds, which the clock of %s does not count", request.input);
	picture.compensated = survey.compensated;
	picture.sleep = survey.sleep;
	picture.switches = survey.timely;

	read_records(buffer, false);
	if (stop_signal)
		say("interrupted: the rest of the records is left out");
	if (counts.switches)
		waits_stop(route_latest());
	else if (picture.sleep && picture.switches && !quiet)
		say("to tell time off the CPU apart, record with -e sched_switch -e sched_wakeup");
}
