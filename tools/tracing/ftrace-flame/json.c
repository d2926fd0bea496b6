// SPDX-License-Identifier: GPL-2.0
/*
 * Chrome's trace event format: a track for each task, and a slice for each call,
 * written as the call ends.
 *
 * A viewer finds the nesting from the times alone. So every slice lasts at least
 * a nanosecond, and begins at least one after its caller's.
 *
 * Durations that leave something out do not fit the timestamps: the callees would
 * outlast their caller. Then only an outermost call begins at its true time, and
 * those inside it are packed end to end.
 */
#include <stdlib.h>

#include "flame.h"

static bool packed(void)
{
	return picture.compensated || !picture.sleep;
}

static void print_string(FILE *out, const char *text)
{
	putc('"', out);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			putc('\\', out);
		putc(*text, out);
	}
	putc('"', out);
}

/*
 * In microseconds. Perfetto multiplies a double by 1000 and cuts off the rest. The
 * last digit keeps that from losing a nanosecond, and a callee from outlasting its caller.
 */
static void print_time(FILE *out, const char *key, u64 time)
{
	fprintf(out, ",\"%s\":%llu.%03llu2", key, time / 1000, time % 1000);
}

static FILE *begin_event(const struct task *task, char phase, const char *name)
{
	static const char *before = "{\"traceEvents\":[\n";
	FILE *out = output();

	fprintf(out, "%s{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", before, phase,
		task->process, task->id);
	print_string(out, name);
	before = ",\n";
	return out;
}

static void json_open(struct task *task, struct frame *frame)
{
	if (packed() && frame == task->frames)
		task->cursor = MAX(task->cursor, frame->opened);
	frame->earliest = task->cursor++;
	frame->latest = UINT64_MAX;
}

static void json_close(struct task *task, struct frame *frame, const char *name, u64 time, u64 end)
{
	u64 start = frame->earliest;
	FILE *out;

	if (!packed())
		start = MAX(start, end ? end - MIN(end, time) : frame->opened);
	start = MIN(start, frame->latest);
	if (frame != task->frames)
		frame[-1].latest = MIN(frame[-1].latest, start - 1);
	if (!name)
		return;
	task->cursor = MAX(MAX(task->cursor, start + 1), packed() || !end ? start + time : end);

	out = begin_event(task, 'X', name);
	print_time(out, "ts", start);
	print_time(out, "dur", task->cursor - start);
	if (frame->interrupt)
		fputs(",\"cat\":\"interrupt\"", out);
	else if (is_wait(name))
		fputs(",\"cat\":\"off-cpu\"", out);
	if (!end)
		fputs(",\"args\":{\"missing\":\"exit\"}", out);
	else if (frame->cut)
		fputs(",\"args\":{\"missing\":\"records\"}", out);
	putc('}', out);
}

static void print_name(const struct task *task, const char *kind)
{
	FILE *out = begin_event(task, 'M', kind);

	fputs(",\"args\":{\"name\":", out);
	print_string(out, task->name);
	fputs("}}", out);
}

static void json_end_task(const struct task *task)
{
	print_name(task, "thread_name");
	if (task->id == task->process)
		print_name(task, "process_name");
}

static void json_finish(const struct node *root)
{
	char *calls = describe_calls(), *flaws = describe_flaws();
	FILE *out = output();

	fputs("\n],\"otherData\":{\"title\":", out);
	print_string(out, picture.title);
	fprintf(out, ",\"durations\":\"%s\",\"calls\":\"%s\",\"missing\":\"%s\"}}\n",
		describe_durations(), calls, flaws);
	free(calls);
	free(flaws);
}

const struct format json_format = {
	.name		= "json",
	.open		= json_open,
	.close		= json_close,
	.end_task	= json_end_task,
	.finish		= json_finish,
};
