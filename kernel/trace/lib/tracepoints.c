// SPDX-License-Identifier: GPL-2.0
/* Registration of an array of tracepoint probes, all or none. */
#include "lib/tracepoints.h"

static void unregister_before(const struct tp_probe *end, const struct tp_probe *probes, void *data)
{
	while (end != probes) {
		end--;
		tracepoint_probe_unregister(end->point, end->probe, data);
	}
}

int trace_tp_register(const struct tp_probe *probes, void *data)
{
	for (const struct tp_probe *tp = probes; tp->point; tp++) {
		int err = tracepoint_probe_register(tp->point, tp->probe, data);

		if (err) {
			unregister_before(tp, probes, data);
			/* Some probes may be running. Wait, so that the caller does not have to. */
			trace_tp_synchronize();
			return err;
		}
	}
	return 0;
}

void trace_tp_unregister(const struct tp_probe *probes, void *data)
{
	const struct tp_probe *end = probes;

	while (end->point)
		end++;
	unregister_before(end, probes, data);
}
