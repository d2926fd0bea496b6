// SPDX-License-Identifier: GPL-2.0
/* Patching call sites, and shutting ftrace down when a site holds unexpected code. */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/ftrace_arch.h>
#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/sched/clock.h>

#include "ftrace/sites/sites.h"

int ftrace_enabled __read_mostly = 1;
bool ftrace_disabled __read_mostly;

/* True between arch_ftrace_patch_begin() and arch_ftrace_patch_end(). */
static bool patching;

/**
 * ftrace_kill - shut ftrace down, and refuse to register any more ops
 *
 * Ops that are not PERMANENT are removed from their sites at the next change to any ops,
 * or at the end of the change that detected the fault.
 *
 * Context: Any context.
 */
void ftrace_kill(void)
{
	WRITE_ONCE(ftrace_disabled, true);
	WRITE_ONCE(ftrace_enabled, 0);
	kprobe_ftrace_kill();
}

static void report_mismatch(unsigned long ip, const struct ftrace_mismatch *bad)
{
	bool modified = memcmp(bad->found, bad->expected, MCOUNT_INSN_SIZE);

	if (modified)
		pr_err_ratelimited("the call site at %pS holds %*ph, not %*ph\n", (void *)ip,
				   MCOUNT_INSN_SIZE, bad->found, MCOUNT_INSN_SIZE, bad->expected);
	WARN(!ftrace_disabled, "ftrace: kernel text %s; function tracing is off until reboot\n",
	     modified ? "was modified outside ftrace" : "could not be written");
	ftrace_kill();
}

atomic64_t ftrace_nop_times[2];

/* Turn into NOPs the sites in @entries that lie in the new text from @base to @end. */
void ftrace_init_nops(const unsigned long *entries, unsigned long count, unsigned long base,
		      unsigned long end)
{
	u64 start = sched_clock();
	struct ftrace_mismatch bad;

	for (unsigned long i = 0; i < count; i++) {
		unsigned long ip = arch_ftrace_site_of(entries[i]);

		if (ip >= base && ip < end && !arch_ftrace_init_site(ip, &bad))
			report_mismatch(ip, &bad);
	}
	atomic64_add(sched_clock() - start, &ftrace_nop_times[!is_kernel(base)]);
}

/**
 * ftrace_patch_site - change the target of a call site
 * @region: the region of the site
 * @index: the index of the site in @region
 * @from: the current target, or 0 for a NOP
 * @to: the new target, or 0 for a NOP
 *
 * The change takes effect by the time that ftrace_patch_finish() returns.
 *
 * Return: false if the site does not call @from. It is then left unchanged.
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
	/* Patching all sites takes tens of milliseconds, and the kernel may not be preemptible. */
	if (index % 512 == 511)
		cond_resched();
	if (arch_ftrace_patch_site(site_ip(region, index), from, to, &bad))
		return true;

	site->flags |= SITE_BROKEN;
	report_mismatch(site_ip(region, index), &bad);
	return false;
}

void ftrace_patch_finish(void)
{
	if (patching)
		arch_ftrace_patch_end();
	patching = false;
}
