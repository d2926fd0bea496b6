/* SPDX-License-Identifier: GPL-2.0 */
/* Reading text at an address that is not trusted, in any context and without a fault. */
#ifndef _TRACE_LIB_NOFAULT_H
#define _TRACE_LIB_NOFAULT_H

#include <linux/string.h>
#include <linux/uaccess.h>

#include <asm/tlb.h>

/* False wherever an address alone does not tell whose memory it is. */
static inline bool is_task_address(unsigned long address)
{
	return IS_ENABLED(CONFIG_ARCH_HAS_NON_OVERLAPPING_ADDRESS_SPACE) && address < TASK_SIZE;
}

/*
 * Returns the size with the NUL, or 0 if the text cannot be read. Text that is longer
 * than @room is cut. In a kernel thread, or in mid-switch, the user memory that is
 * mapped is some other task's.
 */
static inline unsigned int copy_str_nofault(char *to, unsigned long from, unsigned int room, bool user)
{
	long size = -EFAULT;

	if (!user)
		size = strncpy_from_kernel_nofault(to, (const void *)from, room);
	else if (nmi_uaccess_okay())
		size = strncpy_from_user_nofault(to, (const char __user *)from, room) ?: 1;
	return max(size, 0L);
}

#define TRUNCATED_MARK "..."

/* Text that lacks its end must not pass for whole. @size counts the NUL. */
static inline void mark_truncated(char *text, unsigned int size)
{
	memcpy(text + size - sizeof(TRUNCATED_MARK), TRUNCATED_MARK, sizeof(TRUNCATED_MARK));
}

#endif /* _TRACE_LIB_NOFAULT_H */
