// SPDX-License-Identifier: GPL-2.0
/*
 * Pairs entry and exit records into calls.
 *
 * Each task has a stack of frames, which the depth in every record keeps in step
 * with the kernel's. Interrupts nest in it like any call. Either end of a call
 * may be missing:
 *
 *  - With no exit, it lasts as long as its callees did.
 *  - With no entry, its frame is detached: the callees gather in a tree of their
 *    own, which joins the main tree when the exit names the function. So a buffer
 *    that was overwritten, or that holds only exits, still gives whole stacks.
 *
 * Where records were lost, the open calls may have been replaced by others. Their
 * frames are detached too, so that no call is put under a guessed caller.
 */
#include <stdlib.h>

#include "flame.h"

/* The tracer's own work for one record takes less than this. */
#define LONGEST_OVERHEAD	(10 * NSEC_PER_USEC)

const char *const unknown_name = "[unknown]", *const lost_name = "[lost]";

static struct node root = { .name = "all" };

/* For each CPU, the timestamp of the first record after its latest loss. */
static u64 *gap_ends;
static int gap_cpus;

static struct frame *top(struct task *task)
{
	return &task->frames[task->depth - 1];
}

static struct node *top_node(struct task *task)
{
	return task->depth ? top(task)->node : node_child(&root, task->name);
}

static void push(struct task *task, struct frame frame)
{
	if (task->depth == task->room) {
		task->room += 32;
		task->frames = need(reallocarray(task->frames, task->room, sizeof(frame)));
	}
	if (frame.detached)
		frame.node = node_new();
	task->frames[task->depth++] = frame;
	if (picture.format->open)
		picture.format->open(task, top(task));
}

/* Pop the top frame. A detached one gets @name; without a name, its callees take its place. */
static struct node *pop(struct task *task, const char *name, u64 time, u64 end)
{
	struct frame *frame = top(task);
	struct node *node = frame->node;

	if (picture.format->close)
		picture.format->close(task, frame, frame->detached ? name : node->name, time, end);
	if (--task->depth)
		top(task)->callees = plus(top(task)->callees, time);
	if (frame->detached) {
		node = name ? node_child(top_node(task), name) : top_node(task);
		node_merge(node, frame->node);
	}
	return node;
}

static void pop_without_exit(struct task *task)
{
	const struct frame *frame = top(task);

	pop(task, frame->node->children && !frame->filler ? unknown_name : NULL, frame->callees, 0);
}

static void abandon_to(struct task *task, int depth)
{
	while (task->depth > depth) {
		counts.unfinished += !!top(task)->func;
		pop_without_exit(task);
	}
}

/* Draw the open calls as far as they are known, and reopen them as detached frames. */
static void cut(struct task *task)
{
	int depth = task->depth;

	while (task->depth)
		pop_without_exit(task);
	for (const struct frame *old = task->frames; task->depth < depth; old++) {
		push(task, (struct frame){
			.func = old->func, .interrupt = old->interrupt, .opened = task->ts,
			.before = plus(old->before, old->callees), .detached = true, .cut = true,
		});
	}
}

/* Records of @cpu are missing from its last one so far until the timestamp @until. */
void calls_gap(int cpu, u64 until)
{
	if (cpu >= gap_cpus)
		gap_ends = need(reallocarray(gap_ends, cpu + 1, sizeof(*gap_ends)));
	while (gap_cpus <= cpu)
		gap_ends[gap_cpus++] = 0;
	gap_ends[cpu] = until;
}

static bool gap_since(int cpu, u64 ts)
{
	return cpu < gap_cpus && gap_ends[cpu] > ts;
}

bool calls_any_gap(u64 since)
{
	for (int cpu = 0; cpu < gap_cpus; cpu++) {
		if (gap_since(cpu, since))
			return true;
	}
	return false;
}

/*
 * The task is on @cpu at the timestamp @ts.
 *
 * Return: whether it may have lost records, where it was or where it is now.
 */
bool calls_follow(struct task *task, int cpu, u64 ts)
{
	bool gap = gap_since(cpu, task->ts) || (task->seen && gap_since(task->cpu, task->ts));
	u64 passed = less(ts, task->ts);

	if (gap) {
		cut(task);
		task->off = false;
	} else if (task->depth && !task->off &&
		   (!picture.compensated || passed > LONGEST_OVERHEAD)) {
		top(task)->own = plus(top(task)->own, passed);
	}
	counts.tasks += !task->seen;
	counts.migrations += task->seen && task->cpu != cpu;
	task->seen = true;
	task->early = false;
	task->cpu = cpu;
	task->ts = ts;
	return gap;
}

/* Leave exactly @depth frames open. Those that have to be made up are like @missing. */
static void reach_depth(struct task *task, int depth, struct frame missing)
{
	missing.detached = true;
	abandon_to(task, depth);
	while (task->depth < depth)
		push(task, missing);
}

static void count_call(struct node *node, bool interrupt)
{
	node->calls++;
	node->interrupt |= interrupt;
	counts.calls++;
	counts.in_interrupts += interrupt;
}

void calls_enter(struct task *task, const struct record *entry)
{
	/*
	 * The stock kernel counts a call's level before it writes the entry, and
	 * until after it writes the exit. An interrupt there is one level too deep.
	 */
	bool too_deep = task->seen && entry->depth == task->depth + 1;
	bool gap = calls_follow(task, entry->cpu, entry->stamp);
	struct node *node;

	reach_depth(task, entry->depth, (struct frame){
		.opened = entry->stamp, .cut = gap, .filler = too_deep && !gap,
	});
	node = node_child(top_node(task), symbol_at(entry->func, entry->stamp));
	count_call(node, entry->interrupt);
	push(task, (struct frame){
		.func = entry->func, .node = node, .opened = entry->stamp,
		.interrupt = entry->interrupt,
	});
}

void calls_exit(struct task *task, const struct record *exit)
{
	bool gap = calls_follow(task, exit->cpu, exit->stamp);
	struct frame missing = { .opened = less(exit->stamp, exit->duration), .cut = gap };
	struct frame *frame;
	struct node *node;
	u64 time;

	reach_depth(task, exit->depth + 1, missing);
	if (!top(task)->detached && top(task)->func != exit->func) {
		abandon_to(task, exit->depth);
		reach_depth(task, exit->depth + 1, missing);
	}
	frame = top(task);
	if (frame->func != exit->func) {
		counts.unfinished += !!frame->func;
		counts.headless++;
		frame->before = 0;
		frame->interrupt = exit->interrupt;
		count_call(frame->node, exit->interrupt);
	}

	time = less(exit->duration, frame->before);
	if (frame->cut && time > frame->callees)
		node_add_time(node_child(frame->node, lost_name), time - frame->callees);
	node = pop(task, frame->detached ? symbol_at(exit->func, exit->stamp) : NULL, time,
		   exit->stamp);
	node_add_time(node, time);
}

/* Open a frame that is not a recorded call, such as a wait. */
struct node *calls_open_span(struct task *task, const char *name, u64 from)
{
	struct node *node = node_child(top_node(task), name);

	push(task, (struct frame){ .node = node, .opened = from });
	return node;
}

void calls_close_span(struct task *task, u64 until)
{
	u64 time = less(until, top(task)->opened);

	node_add_time(pop(task, NULL, time, until), time);
}

/* The recording has ended in these calls. They get the time that they have taken so far. */
void calls_stop_task(struct task *task)
{
	while (task->depth) {
		struct frame *frame = top(task);

		if (!frame->detached) {
			frame->callees = plus(frame->callees, frame->own);
			node_add_time(frame->node, frame->callees);
		}
		abandon_to(task, task->depth - 1);
	}
}

void calls_end_task(struct task *task)
{
	abandon_to(task, 0);
	if (task->seen && picture.format->end_task)
		picture.format->end_task(task);
	task_remove(task);
}

/* Return: the finished tree. */
struct node *calls_finish(void)
{
	struct task *task;

	while ((task = task_any()))
		calls_end_task(task);
	tree_finish(&root);
	if (root.time == UINT64_MAX)
		die("the calls add up to more than 584 years, so their records must be damaged");
	return &root;
}
