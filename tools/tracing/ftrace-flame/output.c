// SPDX-License-Identifier: GPL-2.0
/*
 * The file that is written. It is opened first, so that a wrong path fails before
 * recording, and truncated last, so that a failure leaves an earlier picture intact.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "flame.h"

struct picture picture;

static const char *file_name;
static FILE *file;
static bool created, stale;

const struct format *format_named(const char *name)
{
	static const struct format *const formats[] = {
		&svg_format, &folded_format, &json_format, &table_format,
	};

	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (!strcmp(name, formats[i]->name))
			return formats[i];
	}
	return NULL;
}

const char *describe_durations(void)
{
	if (picture.sleep)
		return picture.compensated ? "elapsed time, without the tracer's cost" :
					     "elapsed time, with the tracer's cost";
	return picture.compensated ? "time on the CPU, without the tracer's cost" :
				     "time on the CPU, with the tracer's cost";
}

char *describe_whole(const struct node *root)
{
	char *time = describe_time(root->time), *calls = describe_calls();
	char *whole = text_of("%s of %s; %s", time, describe_durations(), calls);

	free(time);
	free(calls);
	return whole;
}

/* Return: how long the recording lasted and how much of the whole is waiting, or NULL. */
char *describe_waits(const struct node *root)
{
	u64 asleep = node_time_named(root, asleep_name);
	u64 runnable = node_time_named(root, runnable_name);
	char *for_time = describe_time(picture.recorded);
	char *sleep_time = describe_time(asleep), *queue_time = describe_time(runnable);
	char *text = NULL;

	if (picture.recorded && (asleep || runnable))
		text = text_of("recorded for %s; the tasks were %s asleep and %s runnable", for_time,
			       sleep_time, queue_time);
	else if (picture.recorded)
		text = text_of("recorded for %s", for_time);
	else if (asleep || runnable)
		text = text_of("the tasks were %s asleep and %s runnable", sleep_time, queue_time);
	free(for_time);
	free(sleep_time);
	free(queue_time);
	return text;
}

static void remove_unfinished(void)
{
	if (created)
		unlink(file_name);
}

static void cannot_write(void)
{
	die("cannot write %s: %m", file_name);
}

void output_open(const char *path)
{
	static char buffer[1 << 16];
	int fd;

	if (!strcmp(path, "-")) {
		file_name = "to standard output";
		file = stdout;
		return;
	}
	file_name = path;
	fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
	created = fd >= 0;
	stale = !created && errno == EEXIST;
	if (stale)
		fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT, 0666);
	if (fd < 0)
		cannot_write();
	atexit(remove_unfinished);
	file = need(fdopen(fd, "w"));
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
}

/* Return: the stream to write to, if all has gone well with it so far. */
FILE *output(void)
{
	/* A pipe or a device has no length. */
	if (stale && ftruncate(fileno(file), 0) && errno != EINVAL)
		cannot_write();
	stale = false;
	if (ferror(file))
		cannot_write();
	return file;
}

void output_close(void)
{
	if (fclose(output()))
		cannot_write();
	created = false;
}
