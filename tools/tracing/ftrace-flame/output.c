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
	static const struct format *const formats[] = { &svg_format, &folded_format, &json_format };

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
