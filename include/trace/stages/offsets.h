/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Second stage: where a probe keeps each dynamic field's location and source between measuring
 * the record and filling it in.
 */
#include "clear.h"

#undef __TE_DYNAMIC
#define __TE_DYNAMIC(word, name, ...)	u32 name; const char *name##_source;

#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, fields, assign, print) \
	struct trace_event_offsets_##class { fields };
