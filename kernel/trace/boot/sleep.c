// SPDX-License-Identifier: GPL-2.0
/*
 * A hibernation image is copied a page at a time, by code that can be traced. A ring
 * that was written meanwhile would be saved torn, and the task's shadow stack with
 * calls on it that never return. And around a suspend to RAM the clock may be wrong.
 */
#include <linux/ftrace.h>
#include <linux/suspend.h>
#include <linux/trace_sleep.h>
#include <linux/vmalloc.h>

#include "boot/boot.h"

/*
 * Reserved memory need not be part of the image, and the kernel that loads the image
 * takes its ring over first. So the image gets a copy.
 */
static int prepare_copies(void)
{
	for_each_boot_buffer(reserved) {
		reserved->copy = __vmalloc(reserved->size, GFP_KERNEL | __GFP_NOWARN);
		if (!reserved->copy) {
			pr_err("tracing: no memory to save a ring of %zu KiB in the image\n",
			       reserved->size / SZ_1K);
			return -ENOMEM;
		}
	}
	return 0;
}

static void drop_copies(void)
{
	for_each_boot_buffer(reserved) {
		vfree(reserved->copy);
		reserved->copy = NULL;
	}
}

static int on_transition(struct notifier_block *block, unsigned long event, void *unused)
{
	int err = event == PM_HIBERNATION_PREPARE ? prepare_copies() : 0;

	if (err || event == PM_POST_HIBERNATION)
		drop_copies();
	return notifier_from_errno(err);
}

static int __init watch_transitions(void)
{
	static struct notifier_block watch = { .notifier_call = on_transition };

	return register_pm_notifier(&watch);
}
core_initcall(watch_transitions);

void tracing_freeze(void)
{
	pause_graph_tracing();
	rb_pause_all(true);
	for_each_boot_buffer(reserved)
		if (reserved->copy)
			memcpy(reserved->copy, reserved->memory, reserved->size);
}

/* @restored: this is the image, which another kernel has just loaded. */
void tracing_thaw(bool restored)
{
	for_each_boot_buffer(reserved)
		if (restored && reserved->copy)
			memcpy(reserved->memory, reserved->copy, reserved->size);
	rb_pause_all(false);
	unpause_graph_tracing();
}
