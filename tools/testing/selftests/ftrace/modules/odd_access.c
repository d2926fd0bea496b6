// SPDX-License-Identifier: GPL-2.0
/* On loading, touches device memory with an instruction that mmiotrace cannot decode. */
#include <linux/io.h>
#include <linux/module.h>

static unsigned long address;
module_param(address, ulong, 0);

static int __init odd_access_init(void)
{
	void __iomem *device = address ? ioremap(address, PAGE_SIZE) : NULL;

	if (!device)
		return -ENXIO;
#ifdef CONFIG_X86_64
	asm volatile("orl $5, (%0)" : : "a" (device) : "cc", "memory");
#endif
	iounmap(device);
	return 0;
}
module_init(odd_access_init);

static void __exit odd_access_exit(void)
{
}
module_exit(odd_access_exit);

MODULE_DESCRIPTION("A read-modify-write of device memory");
MODULE_LICENSE("GPL");
