// SPDX-License-Identifier: GPL-2.0
/*
 * Pausing tracing for suspend and hibernation.
 *
 * A hibernation image is copied a page at a time, by code that can be traced. A ring buffer
 * that was written meanwhile would be saved in an inconsistent state, and the task's shadow
 * stack would be saved with calls that never return. Around a suspend to RAM, the clock may be
 * wrong.
 */
#include <linux/ftrace.h>
#include <linux/suspend.h>
#include <linux/trace_sleep.h>
#include <linux/vmalloc.h>

#include "boot/boot.h"

/*
 * Reserved memory need not be part of the image, and the kernel that loads the image uses the
 * persistent buffers itself before that. So the image gets a copy of each.
 */
static int alloc_copies(void)
{
	for_each_boot_buffer(reserved) {
		reserved->copy = __vmalloc(reserved->size, GFP_KERNEL | __GFP_NOWARN);
		if (!reserved->copy) {
			pr_err("tracing: no memory to save a buffer of %zu KiB in the image\n",
			       reserved->size / SZ_1K);
			return -ENOMEM;
		}
	}
	return 0;
}

static int hibernation_notify(struct notifier_block *block, unsigned long event, void *unused)
{
	int err = event == PM_HIBERNATION_PREPARE ? alloc_copies() : 0;

	if (err || event == PM_POST_HIBERNATION) {
		for_each_boot_buffer(reserved) {
			vfree(reserved->copy);
			reserved->copy = NULL;
		}
	}
	return notifier_from_errno(err);
}

static int __init sleep_init(void)
{
	static struct notifier_block pm_nb = { .notifier_call = hibernation_notify };

	return register_pm_notifier(&pm_nb);
}
core_initcall(sleep_init);

void tracing_freeze(void)
{
	pause_graph_tracing();
	rb_pause_all(true);
	for_each_boot_buffer(reserved)
		if (reserved->copy)
			memcpy(reserved->copy, reserved->memory, reserved->size);
}

/* @restored: the system is running from a hibernation image that another kernel has loaded. */
void tracing_thaw(bool restored)
{
	for_each_boot_buffer(reserved)
		if (restored && reserved->copy)
			memcpy(reserved->memory, reserved->copy, reserved->size);
	rb_pause_all(false);
	unpause_graph_tracing();
}
