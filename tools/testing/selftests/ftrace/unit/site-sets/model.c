// SPDX-License-Identifier: GPL-2.0
/* Random edits of site sets, against an array of booleans. The argument is the seed. */
#include <stdio.h>

#include <linux/slab.h>

#include "ftrace/sites/set.h"

/* Addresses 1 to SPACE - 1, in regions that no run crosses. */
enum { REGION = 64, SPACE = 4 * REGION, STEPS = 20000 };

struct pair {
	struct ftrace_sites *set;
	bool model[SPACE];
	struct ftrace_sites *origin;	/* the last to be published */
	bool origin_model[SPACE];
};

static bool starved;
static int step;

void *kvmalloc(size_t size, int gfp)
{
	return starved ? NULL : malloc(size);
}

void ftrace_defer_free(struct free_head *old, size_t bytes, void (*release)(struct free_head *self))
{
	release(old);
}

static void check(bool holds, const char *what)
{
	if (holds)
		return;
	printf("# step %d: %s\n", step, what);
	exit(1);
}

static void compare(const struct pair *p)
{
	for (unsigned long ip = 0; ip < SPACE; ip++) {
		unsigned long until = SPACE;

		check(ftrace_sites_has(p->set, ip) == p->model[ip], "membership");
		check(ftrace_sites_test(p->set, ip, &until) == p->model[ip], "membership in a span");
		check(until > ip, "a span has a length");
		while (--until > ip)
			check(p->model[until] == p->model[ip], "a span is all alike");
	}
}

static void compare_with_origin(const struct pair *p, const struct pair *origin)
{
	unsigned long low = 0, high = SPACE;

	ftrace_sites_diff(origin->origin, p->set, &low, &high);
	for (unsigned long ip = 0; ip < SPACE; ip++)
		check(p->model[ip] == origin->origin_model[ip] || (ip >= low && ip < high),
		      "where two sets differ");
}

static void assign(struct pair *p)
{
	unsigned long base = random() % (SPACE / REGION) * REGION;
	unsigned long from = base + 1 + random() % (REGION - 2);
	unsigned long length = random() % 8 ? 1 : 1 + random() % (base + REGION - 1 - from);
	bool member = random() % 2;
	int err;

	starved = random() % 4 == 0;
	err = ftrace_sites_assign(&p->set, from, from + length, member);
	check(!err || starved, "only want of memory fails");
	starved = false;
	if (!err)
		memset(&p->model[from], member, length);
}

static void erase(struct pair *p)
{
	unsigned long base = random() % (SPACE / REGION) * REGION;

	ftrace_sites_erase(p->set, base, base + REGION);
	memset(&p->model[base], false, REGION);
	if (p->origin)
		ftrace_sites_erase(p->origin, base, base + REGION);
	memset(&p->origin_model[base], false, REGION);
}

static void copy(struct pair *p)
{
	struct ftrace_sites *old = p->set;
	unsigned int flips = 0;

	old->published = random() % 2;
	p->set = ftrace_sites_copy(old);
	if (old->published) {
		unsigned long low = 0, high = SPACE;

		ftrace_sites_diff(old, p->set, &low, &high);
		check(low >= high, "no difference at first");
		ftrace_sites_free(p->origin);
		p->origin = old;
		memcpy(p->origin_model, p->model, SPACE);
	} else {
		ftrace_sites_free(old);
	}

	for (int ip = 1; ip < SPACE; ip++)
		flips += p->model[ip] != p->model[ip - 1];
	check(p->set->count == flips, "no edge is to spare");
}

int main(int argc, char **argv)
{
	struct pair pairs[2] = { { ftrace_sites_copy(NULL) }, { ftrace_sites_copy(NULL) } };

	srandom(atoi(argv[1]));
	for (step = 0; step < STEPS; step++) {
		struct pair *p = &pairs[random() % 2];
		int dice = random() % 40;
		unsigned long meet = 0;

		if (dice < 2)
			erase(p);
		else if (dice < 4)
			copy(p);
		else
			assign(p);
		compare(p);
		compare_with_origin(p, &pairs[0]);
		compare_with_origin(p, &pairs[1]);

		for (int ip = SPACE - 1; ip >= 0; ip--)
			if (pairs[0].model[ip] && pairs[1].model[ip])
				meet = ip;
		check(ftrace_sites_overlap(pairs[0].set, pairs[1].set) == meet, "where two sets meet");
	}
	for (int i = 0; i < 2; i++) {
		ftrace_sites_free(pairs[i].set);
		ftrace_sites_free(pairs[i].origin);
	}
	return 0;
}
