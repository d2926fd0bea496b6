// SPDX-License-Identifier: GPL-2.0
/*
 * schedule SEED elapsed|cpu FILE: tasks make random calls, sleep and are preempted, from
 * before the recording until after it. Every nanosecond must be drawn where it was spent.
 *
 * A function's address is its caller's with one more digit, as in model.c.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "flame.h"

#define TASKS		40
#define DEEPEST		5
#define BASE		4
#define FUNCTIONS	4096	/* with the calls that follow a sched_switch */
#define START		1000000
#define END		1200000
/* In place of a function: the first waits, with their stack and without. */
#define PLACED		(FUNCTIONS - 1)
#define UNPLACED	0

static struct sums {
	u64 own, asleep, runnable;
} truth[FUNCTIONS], drawn[FUNCTIONS];

static struct task *task;
static u64 now, func, spent[DEEPEST + 1];
static int depth;

const char *symbol_at(u64 address, u64 stamp)
{
	char name[20];

	snprintf(name, sizeof(name), "%llu", address);
	return name_of(name, sizeof(name));
}

/* Add up to @most nanoseconds to *@sum. Return: whether the recording still goes on. */
static bool pass(u64 *sum, int most, bool off)
{
	u64 time = 1 + rand() % most;

	time = MIN(time, END - now);
	now += time;
	if (!off || picture.sleep) {
		*sum += time;
		for (int i = 0; i < depth; i++)
			spent[i] += time;
	}
	return now < END;
}

static void enter(void)
{
	func = func * BASE + 1 + rand() % (BASE - 1);
	spent[depth] = 0;
	calls_enter(task, &(struct record){ .stamp = now, .func = func, .depth = depth++ });
}

static void leave(void)
{
	depth--;
	calls_exit(task, &(struct record){
		.stamp = now, .func = func, .depth = depth, .duration = spent[depth],
	});
	func /= BASE;
}

static void stay_away(struct sums *sums, bool asleep, int most)
{
	if (asleep && !pass(&sums->asleep, most, true))
		return;
	if (asleep)
		waits_wake(task, now);
	if (pass(&sums->runnable, 3000, true))
		waits_return(task, 0, now);
}

static void lose_cpu(void)
{
	struct sums outside_calls = {};
	bool asleep = rand() % 2;

	/* A task may be woken before it has gone to sleep. */
	if (!(rand() % 4))
		waits_wake(task, now);
	waits_leave(task, &(struct record){ .stamp = now, .runnable = !asleep });
	if (depth && rand() % 2) {
		enter();
		if (!pass(&truth[func].own, 50, false))
			return;
		leave();
	}
	stay_away(depth ? &truth[func] : &outside_calls, asleep, 20000);
}

/* It is on a CPU at the start, or else its stack is read in time or too late. */
static void begin_early(int how)
{
	task->early = true;
	if (!how)
		return;
	task->sleeper = need(malloc(sizeof(*task->sleeper) + sizeof(char *)));
	*task->sleeper = (struct sleeper){ .ts = how == 1 ? START : END, .asleep = true, .depth = 1 };
	task->sleeper->names[0] = symbol_at(PLACED, 0);
	if (how == 1)
		stay_away(&truth[PLACED], true, 2 * (END - START));
	else
		stay_away(&truth[UNPLACED], rand() % 2, 1000);
}

static void run(int id)
{
	u64 in_user_space = 0;

	task = task_add(id, symbol_at(id + FUNCTIONS, 0));
	now = START;
	func = 0;
	depth = 0;
	begin_early(id % 3);
	while (now < END && pass(depth ? &truth[func].own : &in_user_space, 300, false)) {
		if (!(rand() % 10))
			lose_cpu();
		else if (!depth || (depth < DEEPEST && rand() % 2))
			enter();
		else
			leave();
	}
}

static void add_callees(const struct node *node, long caller)
{
	for (node = node->children; node; node = node->next) {
		if (node->name == asleep_name) {
			drawn[caller].asleep += node->time;
		} else if (node->name == runnable_name) {
			drawn[caller].runnable += node->time;
		} else {
			drawn[atol(node->name)].own += node_own_time(node);
			add_callees(node, atol(node->name));
		}
	}
}

int main(int argc, char **argv)
{
	const struct node *root;

	srand(atoi(argv[1]));
	picture = (struct picture){
		.format = format_named(strrchr(argv[3], '.') + 1), .title = "schedule",
		.rows = FUNCTIONS, .sleep = !strcmp(argv[2], "elapsed"), .switches = true,
	};
	output_open(argv[3]);
	waits_start(START, false);
	for (int id = 1; id <= TASKS; id++)
		run(id);
	waits_stop(END);

	root = calls_finish();
	for (const struct node *node = root->children; node; node = node->next)
		add_callees(node, 0);
	assert(counts.unfinished);
	assert(!picture.sleep || (truth[PLACED].asleep && truth[UNPLACED].runnable));
	assert(!memcmp(drawn, truth, sizeof(truth)));
	picture.format->finish(root);
	output_close();
	return 0;
}
