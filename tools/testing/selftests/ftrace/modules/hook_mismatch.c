// SPDX-License-Identifier: GPL-2.0
/* Swaps the NOP at one of its own call sites for another NOP, behind the tracer's back. */
#include <linux/ftrace.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/vmalloc.h>

static noinline __aligned(16) __used int tampered_with(void)
{
	return 0;
}

static int __init mismatch_init(void)
{
	u8 *site = RELOC_HIDE((u8 *)tampered_with, FTRACE_MCOUNT_MAX_OFFSET);
	struct page *page = vmalloc_to_page(site);
	u8 *alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);

	if (!alias)
		return -ENOMEM;
	if (IS_ENABLED(CONFIG_X86))
		alias[offset_in_page(site) + 4] = 0x5a;	/* a displacement that the NOP ignores */
	else
		alias[offset_in_page(site)] = 0x3f;	/* YIELD */
	vunmap(alias);
	return 0;
}
module_init(mismatch_init);

static void __exit mismatch_exit(void)
{
}
module_exit(mismatch_exit);

MODULE_DESCRIPTION("A call site with the wrong bytes");
MODULE_LICENSE("GPL");
