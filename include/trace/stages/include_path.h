/* SPDX-License-Identifier: GPL-2.0 */
/* Make TRACE_INCLUDE(TRACE_INCLUDE_FILE) name the event header being expanded. */
#include <linux/stringify.h>

#ifndef TRACE_INCLUDE_FILE
#define __TE_DEFAULT_FILE
#define TRACE_INCLUDE_FILE TRACE_SYSTEM
#endif

#ifdef TRACE_INCLUDE_PATH
#define __TE_HEADER(file) __stringify(TRACE_INCLUDE_PATH/file.h)
#else
#define __TE_DEFAULT_PATH
#define __TE_HEADER(file) <trace/events/file.h>
#endif

#define TRACE_INCLUDE(file) __TE_HEADER(file)
