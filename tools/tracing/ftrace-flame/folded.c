// SPDX-License-Identifier: GPL-2.0
/* Folded stacks: "task;caller;callee nanoseconds", the time being the callee's own. */
#include "flame.h"

struct path {
	const struct path *caller;
	const char *name;
};

static void print_path(FILE *out, const struct path *path)
{
	if (path->caller) {
		print_path(out, path->caller);
		putc(';', out);
	}
	for (const char *c = path->name; *c; c++) {
		if (*c == ';')
			fputs("\\x3b", out);
		else
			putc(*c, out);
	}
}

static void print_callees(const struct node *node, const struct path *caller)
{
	for (node = node->children; node; node = node->next) {
		struct path path = { caller, node->name };
		u64 time = node_own_time(node);

		if (time || !node->children) {
			FILE *out = output();

			print_path(out, &path);
			fprintf(out, " %llu\n", time);
		}
		print_callees(node, &path);
	}
}

static void folded_finish(const struct node *root)
{
	print_callees(root, NULL);
}

const struct format folded_format = {
	.name	= "folded",
	.finish	= folded_finish,
};
