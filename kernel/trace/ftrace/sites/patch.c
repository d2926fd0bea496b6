// SPDX-License-Identifier: GPL-2.0
/* Changing what sites call, and giving up when text is not what it should be. */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/ftrace_arch.h>
#include <linux/kprobes.h>

#include "ftrace/sites/sites.h"

int ftrace_enabled __read_mostly = 1;
bool ftrace_disabled __read_mostly;

/* Whether arch_ftrace_patch_end() is owed. */
static bool patching;

/**
 * ftrace_kill - refuse all new hooks from now on
 *
 * Hooks that are not PERMANENT come off their sites at the next change of any
 * hook, or at the end of the change that found the fault.
 */
void ftrace_kill(void)
{
	WRITE_ONCE(ftrace_disabled, true);
	WRITE_ONCE(ftrace_enabled, 0);
	kprobe_ftrace_kill();
}

static void give_up(unsigned long ip, const struct ftrace_mismatch *bad)
{
	pr_err_ratelimited("the call site at %pS holds %*ph, not %*ph\n", (void *)ip,
			   MCOUNT_INSN_SIZE, bad->found, MCOUNT_INSN_SIZE, bad->expected);
	WARN(!ftrace_disabled, "ftrace: kernel text was changed behind our back; function tracing is off until reboot\n");
	ftrace_kill();
}

/* Turn the sites of @entries that lie in new text, from @base to @end, into NOPs. */
void ftrace_init_nops(const unsigned long *entries, unsigned long count, unsigned long base,
		      unsigned long end)
{
	struct ftrace_mismatch bad;

	for (unsigned long i = 0; i < count; i++) {
		unsigned long ip = arch_ftrace_site_of(entries[i]);

		if (ip >= base && ip < end && !arch_ftrace_init_site(ip, &bad))
			give_up(ip, &bad);
	}
}

/**
 * ftrace_patch_site - have a site call something else, by ftrace_patch_finish() at the latest
 * @region: its region
 * @index: its place there
 * @from: what it calls now, or 0
 * @to: what it is to call, or 0
 *
 * Return: false if the site is not as @from says, and stays as it is.
 */
bool ftrace_patch_site(struct ftrace_region *region, unsigned int index, unsigned long from,
		       unsigned long to)
{
	struct site *site = &region->sites[index];
	struct ftrace_mismatch bad;

	if (site->flags & SITE_BROKEN)
		return false;
	if (!patching) {
		arch_ftrace_patch_begin();
		patching = true;
	}
	/* Changing all sites takes tens of milliseconds, and not every kernel can be preempted. */
	if (index % 512 == 511)
		cond_resched();
	if (arch_ftrace_patch_site(site_ip(region, index), from, to, &bad))
		return true;

	site->flags |= SITE_BROKEN;
	give_up(site_ip(region, index), &bad);
	return false;
}

void ftrace_patch_finish(void)
{
	if (patching)
		arch_ftrace_patch_end();
	patching = false;
}
