/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table of call sites, each with the address of a direct call. */
#ifndef _TRACE_FTRACE_OPS_HASH_H
#define _TRACE_FTRACE_OPS_HASH_H

#include <linux/ftrace.h>

struct ftrace_hash {
	unsigned int bits;
	unsigned long count;
	struct hlist_head buckets[];
};

#define for_each_hash_entry(entry, hash, bucket)		\
	for (bucket = 0; bucket < BIT((hash)->bits); bucket++)	\
		hlist_for_each_entry(entry, &(hash)->buckets[bucket], hlist)

#endif /* _TRACE_FTRACE_OPS_HASH_H */
