// SPDX-License-Identifier: GPL-2.0
/*
 * model SEED whole|lossy|exits FILE: random tasks with random names make random
 * calls on several CPUs, and ftrace-flame draws what is left of the records.
 *
 * A function's address is its caller's with one more digit, so every stack shows
 * whether it is true.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "flame.h"

#define TASKS		6
#define CPUS		3
#define DEEPEST		6
#define BASE		4
#define FUNCTIONS	4096	/* BASE to the power of DEEPEST */
#define STEPS		20000

static struct runner {
	struct task	*task;
	int		cpu, depth;
	bool		may_move;
	u64		func, began[DEEPEST];
} runners[TASKS];

static struct sums {
	u64 calls, time;
} truth[FUNCTIONS], drawn[FUNCTIONS];

static u64 clock_now = 1000, losing_until[CPUS], kept_entries, kept_exits;
static bool lossy, exits_only;

const char *symbol_at(u64 address, u64 stamp)
{
	char name[20];

	snprintf(name, sizeof(name), "%llu", address);
	return name_of(name, sizeof(name));
}

/* Punctuation, and the bytes at which UTF-8 changes its mind. */
static const char *random_name(void)
{
	static const char bytes[] =
		"a ;<>&\"'\\]\n\r\t\x01\x7f\x80\x85\xa0\xa8\xbe\xbf\xc0\xc2\xe0\xe2\xed\xef\xf0\xf4\xff";
	char name[15];

	for (size_t i = 0; i < sizeof(name); i++)
		name[i] = bytes[rand() % sizeof(bytes)];
	return name_of(name, sizeof(name));
}

static void step(struct runner *runner, bool enter)
{
	struct record record = { .stamp = clock_now, .cpu = runner->cpu };

	if (enter) {
		record.func = runner->func = runner->func * BASE + 1 + rand() % (BASE - 1);
		record.depth = runner->depth;
		runner->began[runner->depth++] = clock_now;
	} else {
		record.func = runner->func;
		record.depth = --runner->depth;
		record.duration = clock_now - runner->began[runner->depth];
		runner->func /= BASE;
		truth[record.func].calls++;
		truth[record.func].time += record.duration;
	}
	if (clock_now < losing_until[runner->cpu] || (enter && exits_only))
		return;
	(enter ? calls_enter : calls_exit)(runner->task, &record);
	kept_entries += enter;
	kept_exits += !enter;
	runner->may_move = true;
}

static void run(void)
{
	for (int i = 0; i < STEPS; i++) {
		struct runner *runner = &runners[rand() % TASKS];
		int cpu = rand() % CPUS;

		clock_now += 1 + rand() % 50;
		if (lossy && !(rand() % 300) && clock_now > losing_until[cpu]) {
			losing_until[cpu] = clock_now + rand() % 3000;
			calls_gap(cpu, losing_until[cpu]);
		}
		/* A visit to a CPU that leaves no record at all cannot be noticed. */
		if (runner->may_move && !(rand() % 20)) {
			runner->cpu = cpu;
			runner->may_move = false;
		}
		step(runner, !runner->depth || (runner->depth < DEEPEST && rand() % 2));
	}
	for (struct runner *runner = runners; runner < runners + TASKS; runner++) {
		for (clock_now++; runner->depth; clock_now++)
			step(runner, false);
	}
}

/* @caller is 0 for a task, and negative if it is unknown. */
static void check_callees(const struct node *node, long caller)
{
	for (node = node->children; node; node = node->next) {
		long func = atol(node->name);

		if (!func) {
			assert(lossy);
			check_callees(node, -1);
			continue;
		}
		assert(caller < 0 || func / BASE == caller);
		drawn[func].calls += node->calls;
		drawn[func].time += node->time;
		check_callees(node, func);
	}
}

static void check(const struct node *root)
{
	u64 elapsed = 0;

	for (const struct node *task = root->children; task; task = task->next)
		check_callees(task, 0);
	for (int func = 1; func < BASE; func++)
		elapsed += truth[func].time;
	assert(counts.calls == kept_entries + counts.headless);
	assert(counts.calls == kept_exits + counts.unfinished);
	if (lossy) {
		assert(counts.headless && counts.unfinished);
		assert(root->time <= elapsed && root->time > elapsed / 2);
	} else {
		assert(!memcmp(drawn, truth, sizeof(truth)));
		assert(root->time == elapsed);
	}
}

int main(int argc, char **argv)
{
	const struct node *root;

	srand(atoi(argv[1]));
	lossy = !strcmp(argv[2], "lossy");
	exits_only = !strcmp(argv[2], "exits");
	picture.format = format_named(strrchr(argv[3], '.') + 1);
	picture.title = random_name();
	picture.sleep = atoi(argv[1]) % 2;
	output_open(argv[3]);
	for (int i = 0; i < TASKS; i++)
		runners[i].task = task_add(i + 1, random_name());

	run();
	root = calls_finish();
	check(root);
	picture.format->finish(root);
	output_close();
	return 0;
}
