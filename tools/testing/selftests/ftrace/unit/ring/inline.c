// SPDX-License-Identifier: GPL-2.0
/* The inline writer, in a file that is instrumented as the ring's own are. */
#include "books.h"

void *claim_record(struct ring *ring, unsigned int size, unsigned int pc, struct ring_claim *claim)
{
	struct ring_lane *lane;

	if (quick_claims && ring_find_quick_lane(ring, &lane) && ring_try_claim(lane, size, claim))
		return claim->data;
	return ring_claim(ring, size, pc, claim);
}

void publish_record(struct ring_claim *claim)
{
	ring_publish(claim);
}
