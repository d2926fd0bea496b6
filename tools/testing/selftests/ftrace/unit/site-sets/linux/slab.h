/* SPDX-License-Identifier: GPL-2.0 */
/* An allocator that the test can make fail. */
#ifndef _SHIM_SLAB_H
#define _SHIM_SLAB_H

#include <linux/llist.h>

#define GFP_KERNEL 0
#define __GFP_NOFAIL 1
#define kvfree free
#define gfp_t int

void *kvmalloc(size_t size, int gfp);

#endif
