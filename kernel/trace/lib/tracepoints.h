/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on several tracepoints that come and go together. */
#ifndef _TRACE_LIB_TRACEPOINTS_H
#define _TRACE_LIB_TRACEPOINTS_H

#include <linux/tracepoint.h>

/* A list of these ends with an empty one. */
struct tp_probe {
	struct tracepoint *point;
	void *probe;
};

/* The sizeof has the compiler check the probe's type. */
#define TP_PROBE(name, probe) \
	{ &__tracepoint_##name, sizeof(check_trace_callback_type_##name(probe), 1) ? probe : NULL }

/* All in their order, or after an error none. */
int trace_tp_register(const struct tp_probe *taps, void *data);

/* The last first. The probes may run until tracepoint_synchronize_unregister(). */
void trace_tp_unregister(const struct tp_probe *taps, void *data);

#endif /* _TRACE_LIB_TRACEPOINTS_H */
