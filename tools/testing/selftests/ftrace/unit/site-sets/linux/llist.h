/* SPDX-License-Identifier: GPL-2.0 */
/* As much of the kernel as kernel/trace/ftrace/sites/set.c needs. */
#ifndef _SHIM_LLIST_H
#define _SHIM_LLIST_H

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long u64;

struct llist_node {
	struct llist_node *next;
};

#define READ_ONCE(x)			(x)
#define WRITE_ONCE(x, value)		((x) = (value))
#define min(a, b)			((a) < (b) ? (a) : (b))
#define max(a, b)			((a) > (b) ? (a) : (b))
#define container_of(at, type, member)	((type *)((char *)(at) - offsetof(type, member)))
#define struct_size_t(type, member, n)	(sizeof(type) + (n) * sizeof(((type *)0)->member[0]))

#endif
