// SPDX-License-Identifier: GPL-2.0
#include "lib/tracepoints.h"

static void detach_before(const struct tap *end, const struct tap *taps, void *data)
{
	while (end != taps) {
		end--;
		tracepoint_probe_unregister(end->point, end->probe, data);
	}
}

int taps_attach(const struct tap *taps, void *data)
{
	for (const struct tap *tap = taps; tap->point; tap++) {
		int err = tracepoint_probe_register(tap->point, tap->probe, data);

		if (err) {
			detach_before(tap, taps, data);
			/* The caller need not know that some have run. */
			tracepoint_synchronize_unregister();
			return err;
		}
	}
	return 0;
}

void taps_detach(const struct tap *taps, void *data)
{
	const struct tap *end = taps;

	while (end->point)
		end++;
	detach_before(end, taps, data);
}
