// SPDX-License-Identifier: GPL-2.0
/*
 * Whom a call has waited for most, over all its waits.
 *
 * A task has one table for all its open calls. A wait is entered under the innermost call only,
 * and counts for that frame and all that lie around it. What a call leaves when it returns is
 * handed to its caller at the task's next wait, so a return costs nothing.
 */
#include <linux/kprobes.h>

#include "tracers/graph/causes.h"

#define for_each_cause(cause, causes) \
	for (cause = (causes)->of; cause < (causes)->of + (causes)->count; cause++)

static struct cause *find_cause(struct causes *causes, unsigned int frame, pid_t pid)
{
	struct cause *cause;

	for_each_cause(cause, causes)
		if (cause->frame == frame && cause->pid == pid)
			return cause;
	return NULL;
}

/* Begins a wait. Of the calls that were open in the last one, @frame is the innermost that still is, or 0. */
void trace_graph_causes_begin(struct causes *causes, unsigned int frame)
{
	if (!frame)
		causes->count = 0;
	for (unsigned int i = causes->count; i--;) {
		struct cause *cause = &causes->of[i], *twin;

		cause->fresh = false;
		if (cause->frame <= frame)
			continue;
		twin = find_cause(causes, frame, cause->pid);
		if (twin) {
			twin->ns += cause->ns;
			*cause = causes->of[--causes->count];
		} else {
			cause->frame = frame;
		}
	}
}

/* A full table gives up its smallest cause, but none of this wait: the innermost call may have no others. */
static struct cause *make_room(struct causes *causes)
{
	struct cause *cause, *least = causes->of;

	if (causes->count < MAX_CAUSES)
		return &causes->of[causes->count++];
	for_each_cause(cause, causes)
		if (!cause->fresh && (least->fresh || cause->ns < least->ns))
			least = cause;
	return least;
}

/* The call at @frame, the innermost, has waited @ns for @pid. That may be 0 for nobody. */
void trace_graph_causes_add(struct causes *causes, unsigned int frame, pid_t pid, u64 ns)
{
	struct cause *cause;

	if (!pid)
		return;
	cause = find_cause(causes, frame, pid);
	if (!cause) {
		cause = make_room(causes);
		*cause = (struct cause){ .pid = pid, .frame = frame };
	}
	cause->ns += ns;
	cause->fresh = true;
}

/* For a call that was open in the task's last wait. Returns a PID, or 0. */
pid_t trace_graph_main_cause(const struct causes *causes, unsigned int frame)
{
	const struct cause *cause, *other;
	pid_t pid = 0;
	u64 most = 0;

	for_each_cause(cause, causes) {
		u64 ns = 0;

		if (cause->frame < frame)
			continue;
		for_each_cause(other, causes)
			if (other->pid == cause->pid && other->frame >= frame)
				ns += other->ns;
		if (ns >= most) {
			most = ns;
			pid = cause->pid;
		}
	}
	return pid;
}
NOKPROBE_SYMBOL(trace_graph_main_cause);
