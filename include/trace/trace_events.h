/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turn an event header into code, by reading it once for each stage.
 *
 * relatives.h reduces every form of TRACE_EVENT() to
 *
 *	__TE_CLASS		a layout, the code that fills it, and its text
 *	__TE_EVENT		an event of a class
 *	__TE_OWN_PRINT		a text that replaces the class's for one event
 *	__TE_TRACEPOINT		the tracepoint beneath an event
 *
 * and fields.h every kind of field to __TE_FIELD, __TE_ARRAY or __TE_DYNAMIC.
 * A stage gives a meaning to the few of these that it needs; clear.h makes the
 * rest expand to nothing. The re-reading is done here and not in the stages,
 * because a relative TRACE_INCLUDE_PATH counts from this folder.
 */
#include <linux/trace_events.h>

#include "stages/fields.h"

#include "stages/layout.h"
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)

#include "stages/places.h"
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)

/* With clang, __user and its like are attributes, which no reader of a format file expects. */
#pragma push_macro("BTF_TYPE_TAG")
#undef BTF_TYPE_TAG
#define BTF_TYPE_TAG(tag)
#include "stages/describe.h"
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)
#pragma pop_macro("BTF_TYPE_TAG")

#include "stages/accessors.h"

#include "stages/measure.h"
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)

#include "stages/probe.h"
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)

#include "stages/clear.h"
