// SPDX-License-Identifier: GPL-2.0
/*
 * Fails allocations of the task that calls itself "starve-once" or "starve-on":
 * the first that comes by a call path which has not failed yet and, for the
 * second name, all that follow. Unlike failing the nth, this reaches every path
 * in as many tries as there are paths, and reaches per-CPU memory too.
 *
 * "failures" counts them. Writing 0 there begins a new try, and 1 to "forget"
 * makes every path new.
 */
#include <linux/ftrace.h>
#include <linux/jhash.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

#define PATHS	4096

/* Each allocator, and which of its arguments has the flags. All fail with 0. */
static struct allocator {
	char *name;
	unsigned int gfp;
	struct ftrace_ops ops;
} allocators[] = {
	{ "__alloc_pages_noprof", 0 },
	{ "alloc_pages_bulk_noprof", 0 },
	{ "__kmalloc_noprof", 1 },
	{ "__kmalloc_cache_noprof", 1 },
	{ "__kmalloc_cache_node_noprof", 1 },
	{ "__kmalloc_node_noprof", 1 },
	{ "__kmalloc_node_track_caller_noprof", 1 },
	{ "kmem_cache_alloc_noprof", 1 },
	{ "kmem_cache_alloc_node_noprof", 1 },
	{ "kmem_cache_alloc_lru_noprof", 2 },
	{ "pcpu_alloc_noprof", 3 },
};

static u32 paths[PATHS];
static unsigned int path_count, failures;
static bool forget;
static char path[512];

module_param(failures, uint, 0600);
module_param(forget, bool, 0600);
module_param_string(path, path, sizeof(path), 0400);

/* Whether the caller's path is new. If so, "path" names its innermost functions. */
static bool is_new_path(void)
{
	unsigned long calls[40];
	unsigned int depth = stack_trace_save(calls, ARRAY_SIZE(calls), 4), length = 0;
	u32 hash = jhash(calls, depth * sizeof(*calls), 0);

	if (forget)
		path_count = 0;
	forget = false;
	for (unsigned int i = 0; i < path_count; i++)
		if (paths[i] == hash)
			return false;
	if (WARN_ON_ONCE(path_count == PATHS))
		return false;
	paths[path_count++] = hash;
	for (unsigned int i = 0; i < depth; i++)
		length += scnprintf(path + length, sizeof(path) - length, " %ps", (void *)calls[i]);
	return true;
}

static void notrace maybe_fail(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			       struct ftrace_regs *fregs)
{
	gfp_t gfp = (__force gfp_t)ftrace_regs_get_argument(fregs,
			container_of(ops, struct allocator, ops)->gfp);

	/* Who cannot wait is an interrupt, a checker's own bookkeeping, or has a second try. */
	if (!in_task() || strncmp(current->comm, "starve-o", 8) || gfp & __GFP_NOFAIL ||
	    !gfpflags_allow_blocking(gfp) || gfp & __GFP_NOMEMALLOC)
		return;
	if (failures ? strcmp(current->comm, "starve-on") : !is_new_path())
		return;
	failures++;
	ftrace_regs_set_return_value(fregs, 0);
	ftrace_override_function_with_return(fregs);
}

static void stop_starving(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(allocators); i++) {
		unregister_ftrace_function(&allocators[i].ops);
		ftrace_free_filter(&allocators[i].ops);
	}
}

static int __init start_starving(void)
{
	int err = 0;

	for (unsigned int i = 0; !err && i < ARRAY_SIZE(allocators); i++) {
		struct allocator *allocator = &allocators[i];

		allocator->ops.func = maybe_fail;
		allocator->ops.flags = FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_RECURSION;
		err = ftrace_set_filter(&allocator->ops, allocator->name, strlen(allocator->name), 0) ?:
		      register_ftrace_function(&allocator->ops);
	}
	if (err)
		stop_starving();
	return err;
}
module_init(start_starving);
module_exit(stop_starving);

MODULE_DESCRIPTION("Fail each of a task's allocations once");
MODULE_LICENSE("GPL");
