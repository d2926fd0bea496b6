// SPDX-License-Identifier: GPL-2.0
/* The "rwbs" field of the block layer's events. */
#include <linux/blktrace_api.h>
#include <linux/export.h>
#include <linux/trace_host.h>

static const char *operation_letters(enum req_op op)
{
	static const char *const letters[] = {
		[(__force int)REQ_OP_READ]		= "R",
		[(__force int)REQ_OP_WRITE]		= "W",
		[(__force int)REQ_OP_FLUSH]		= "F",
		[(__force int)REQ_OP_DISCARD]		= "D",
		[(__force int)REQ_OP_SECURE_ERASE]	= "DE",
#if TRACE_HOST_HAS_BLKTRACE2
		[(__force int)REQ_OP_WRITE_ZEROES]	= "WZ",
		[(__force int)REQ_OP_ZONE_APPEND]	= "ZA",
		[(__force int)REQ_OP_ZONE_OPEN]		= "ZO",
		[(__force int)REQ_OP_ZONE_CLOSE]	= "ZC",
		[(__force int)REQ_OP_ZONE_FINISH]	= "ZF",
		[(__force int)REQ_OP_ZONE_RESET]	= "ZR",
		[(__force int)REQ_OP_ZONE_RESET_ALL]	= "ZRA",
#endif
	};
	unsigned int index = (__force unsigned int)op;

	return index < ARRAY_SIZE(letters) && letters[index] ? letters[index] : "N";
}

/**
 * blk_fill_rwbs - format a block operation and its flags as letters
 * @rwbs: receives the string; at least RWBS_LEN bytes
 * @opf: the operation and its REQ_* flags
 *
 * The string is F for a preflush, if any; then R, W, F (flush), D (discard), DE (secure
 * erase) or N (other); then any of F (FUA), A (readahead), S (sync) and M (metadata).
 * Hosts with version 2 of blktrace also have the operations WZ (write zeroes) and Z with a
 * letter (for zones), and a final U (untorn).
 */
void blk_fill_rwbs(char *rwbs, blk_opf_t opf)
{
	static const blk_opf_t modifiers[] = { REQ_FUA, REQ_RAHEAD, REQ_SYNC, REQ_META };

	if (opf & REQ_PREFLUSH)
		*rwbs++ = 'F';
	for (const char *letter = operation_letters(opf & REQ_OP_MASK); *letter;)
		*rwbs++ = *letter++;
	for (int i = 0; i < ARRAY_SIZE(modifiers); i++)
		if (opf & modifiers[i])
			*rwbs++ = "FASM"[i];
	if (TRACE_HOST_HAS_BLKTRACE2 && opf & REQ_ATOMIC)
		*rwbs++ = 'U';
	*rwbs = '\0';
}
EXPORT_SYMBOL_GPL(blk_fill_rwbs);
