// SPDX-License-Identifier: GPL-2.0
/* The "rwbs" field of the block layer's events. */
#include <linux/blktrace_api.h>
#include <linux/export.h>

static const char *operation_letters(enum req_op op)
{
	static const char *const letters[] = {
		[(__force int)REQ_OP_READ]		= "R",
		[(__force int)REQ_OP_WRITE]		= "W",
		[(__force int)REQ_OP_FLUSH]		= "F",
		[(__force int)REQ_OP_DISCARD]		= "D",
		[(__force int)REQ_OP_SECURE_ERASE]	= "DE",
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
	*rwbs = '\0';
}
EXPORT_SYMBOL_GPL(blk_fill_rwbs);
