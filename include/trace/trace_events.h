/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turn an event header into code, by including it once for each stage.
 *
 * stages/variants.h reduces every form of TRACE_EVENT() to
 *
 *	__TE_CLASS		a layout, the code that fills it, and its print format
 *	__TE_OWN_PRINT		a print format that replaces the class's for one event
 *	__TE_EVENT		an event of a class
 *	__TE_TRACEPOINT		the tracepoint beneath an event
 *	__TE_SYSCALL		both of those, for a tracepoint whose probes may fault
 *
 * and stages/fields.h reduces every kind of field to __TE_FIELD, __TE_ARRAY or __TE_DYNAMIC. A
 * stage defines the few of these that it needs; stages/clear.h makes the rest expand to
 * nothing. The event header is included from here and not from the stages, because a relative
 * TRACE_INCLUDE_PATH starts from this directory.
 */
#include <linux/trace_events.h>

#include "stages/fields.h"

#include "stages/layout.h"
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)

#include "stages/offsets.h"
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
