// SPDX-License-Identifier: GPL-2.0
/* Random calls and waits, against a sum for every open call and task. The argument is the seed. */
#include <stdio.h>
#include <stdlib.h>

#include "tracers/graph/causes.h"

enum { MAX_DEPTH = 12, MAX_PID = 100, STEPS = 100000, LONGEST = 1000 };

/* One wait for this task outlasts all waits for the others together. */
#define HOG	MAX_PID
#define HOG_NS	(1ULL << 40)

static struct call {
	bool waited;
	u64 ns[MAX_PID + 1];
} calls[MAX_DEPTH + 1];

static struct causes causes;
static int depth, step, overflows, answers;

static void check(bool holds, const char *what)
{
	if (holds)
		return;
	printf("# step %d: %s\n", step, what);
	exit(1);
}

static void blame(pid_t pid, u64 ns)
{
	trace_graph_causes_add(&causes, depth, pid, ns);
	for (int frame = 1; frame <= depth && pid; frame++)
		calls[frame].ns[pid] += ns;
}

/* The innermost call waits for a few of the first @pids tasks, or for nobody. */
static void wait_for(int pids, bool with_hog)
{
	int waited_before = 0;

	for (int frame = 1; frame <= depth; frame++) {
		if (calls[frame].waited)
			waited_before = frame;
		calls[frame].waited = true;
	}
	trace_graph_causes_begin(&causes, waited_before);
	for (int turns = rand() % 8; turns; turns--)
		blame(rand() % (pids + 1), 1 + rand() % LONGEST);
	if (with_hog && rand() % 50 == 0)
		blame(HOG, HOG_NS);
	check(causes.count <= MAX_CAUSES, "the table has its bound");
	overflows += causes.count == MAX_CAUSES;
}

static void check_innermost(bool exact)
{
	const struct call *call = &calls[depth];
	pid_t named = trace_graph_main_cause(&causes, depth);
	u64 most = 0;

	for (pid_t pid = 1; pid <= MAX_PID; pid++)
		most = call->ns[pid] > most ? call->ns[pid] : most;
	check(!named || call->ns[named], "the call has waited for the task that is named");
	check(!call->ns[HOG] || named == HOG, "a full table keeps the largest cause");
	check(!exact || call->ns[named] == most, "no task has cost the call more");
	answers += !!named;
}

static void run(int deepest, int pids)
{
	bool exact = deepest * pids <= MAX_CAUSES;

	depth = overflows = answers = 0;
	for (step = 0; step < STEPS; step++) {
		int choice = rand() % 3;

		if (!depth || (choice == 0 && depth < deepest)) {
			calls[++depth] = (struct call){};
		} else if (choice == 1) {
			if (calls[depth].waited)
				check_innermost(exact);
			depth--;
		} else {
			wait_for(pids, !exact);
		}
	}
	check(answers > STEPS / 10, "many calls have named a task");
	check(exact || overflows > STEPS / 10, "the table was often full");
}

int main(int argc, char **argv)
{
	srand(atoi(argv[1]));
	run(4, 8);
	run(8, 4);
	run(MAX_DEPTH, MAX_PID - 1);
	return 0;
}
