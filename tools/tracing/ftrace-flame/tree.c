// SPDX-License-Identifier: GPL-2.0
/* The tree of distinct stacks. */
#include <stdlib.h>
#include <string.h>

#include "flame.h"

struct node *node_new(void)
{
	return need(calloc(1, sizeof(struct node)));
}

/* Find or make a child. It moves to the front, so that busy ones are found at once. */
struct node *node_child(struct node *parent, const char *name)
{
	struct node **link = &parent->children, *child;

	while (*link && (*link)->name != name)
		link = &(*link)->next;
	child = *link;
	if (child) {
		*link = child->next;
	} else {
		child = node_new();
		child->name = name;
	}
	child->next = parent->children;
	parent->children = child;
	return child;
}

void node_add_time(struct node *node, u64 time)
{
	node->time = plus(node->time, time);
}

/* Add the tree @from to @into, and free it. */
void node_merge(struct node *into, struct node *from)
{
	struct node *child;

	node_add_time(into, from->time);
	into->calls += from->calls;
	into->interrupt |= from->interrupt;
	while ((child = from->children)) {
		from->children = child->next;
		node_merge(node_child(into, child->name), child);
	}
	free(from);
}

static u64 time_of_children(const struct node *node)
{
	u64 sum = 0;

	for (const struct node *child = node->children; child; child = child->next)
		sum = plus(sum, child->time);
	return sum;
}

static int compare_nodes(const void *a, const void *b)
{
	return strcmp((*(struct node **)a)->name, (*(struct node **)b)->name);
}

static void sort_children(struct node *node)
{
	struct node **sorted, *child;
	size_t count = 0;

	for (child = node->children; child; child = child->next)
		count++;
	if (count < 2)
		return;
	sorted = need(calloc(count, sizeof(*sorted)));
	count = 0;
	for (child = node->children; child; child = child->next)
		sorted[count++] = child;
	qsort(sorted, count, sizeof(*sorted), compare_nodes);
	for (node->children = NULL; count--; node->children = sorted[count])
		sorted[count]->next = node->children;
	free(sorted);
}

/*
 * Sort by name, and make each node as long as its children at least. It is
 * shorter if a call is unfinished, or by the error of compensation. That error
 * has either sign, so it is corrected in the sums and not call by call.
 */
void tree_finish(struct node *node)
{
	u64 inside;

	sort_children(node);
	for (struct node *child = node->children; child; child = child->next)
		tree_finish(child);
	inside = time_of_children(node);
	node->time = MAX(node->time, inside);
}

u64 node_own_time(const struct node *node)
{
	return node->time - time_of_children(node);
}

/* Return: the time of the frames called @name, from @node upwards. */
u64 node_time_named(const struct node *node, const char *name)
{
	u64 sum = 0;

	if (node->name == name)
		return node->time;
	for (node = node->children; node; node = node->next)
		sum += node_time_named(node, name);
	return sum;
}
