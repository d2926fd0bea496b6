/* SPDX-License-Identifier: GPL-2.0 */
/* The ABI of user events. A C library's kernel headers may be too old to have it. */
#ifndef _USER_EVENTS_H
#define _USER_EVENTS_H

#include <stdint.h>
#include <sys/ioctl.h>

struct __attribute__((packed)) user_reg {
	uint32_t size;
	uint8_t enable_bit, enable_size;
	uint16_t flags;
	uint64_t enable_addr, name_args;
	uint32_t write_index;
};

struct user_unreg {
	uint32_t size;
	uint8_t disable_bit, zero[3];
	uint64_t disable_addr;
};

enum { PERSIST = 1, MULTI_FORMAT = 2, UNKNOWN_FLAG = 4 };

#define DIAG_IOCSREG	_IOWR('*', 0, void *)
#define DIAG_IOCSDEL	_IOW('*', 1, void *)
#define DIAG_IOCSUNREG	_IOW('*', 2, void *)

#endif /* _USER_EVENTS_H */
