/* SPDX-License-Identifier: GPL-2.0 */
/* hwlat's settings. Changing one needs trace_mutex. */
#ifndef _TRACE_TRACERS_HWLAT_HWLAT_H
#define _TRACE_TRACERS_HWLAT_HWLAT_H

#include "tracers/sampling/settings.h"

enum hwlat_mode { HWLAT_ANYWHERE, HWLAT_ROUND_ROBIN, HWLAT_PER_CPU, HWLAT_MODES };

extern struct sampling_setting hwlat_width, hwlat_window;
extern enum hwlat_mode hwlat_mode;

void hwlat_set_mode(enum hwlat_mode mode);

#endif /* _TRACE_TRACERS_HWLAT_HWLAT_H */
