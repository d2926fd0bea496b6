// SPDX-License-Identifier: GPL-2.0
#include "lib/tracepoints.h"

static void detach_before(const struct tp_probe *end, const struct tp_probe *taps, void *data)
{
	while (end != taps) {
		end--;
		tracepoint_probe_unregister(end->point, end->probe, data);
	}
}

int trace_tp_register(const struct tp_probe *taps, void *data)
{
	for (const struct tp_probe *tap = taps; tap->point; tap++) {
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

void trace_tp_unregister(const struct tp_probe *taps, void *data)
{
	const struct tp_probe *end = taps;

	while (end->point)
		end++;
	detach_before(end, taps, data);
}
