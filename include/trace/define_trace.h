/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every event header ends by including this. In the one source file that
 * defines CREATE_TRACE_POINTS, it reads the header again to define its
 * tracepoints, and trace_events.h reads it further to define its events.
 *
 * The header may set TRACE_INCLUDE_FILE (default: TRACE_SYSTEM) and
 * TRACE_INCLUDE_PATH (default: include/trace/events) to say where it is.
 */
#ifdef CREATE_TRACE_POINTS

/* Event headers that this one includes are defined elsewhere. */
#undef CREATE_TRACE_POINTS
#define TRACE_HEADER_MULTI_READ

#include <linux/trace_host.h>

#include "stages/include_path.h"
#include "stages/undef_variants.h"
#include "stages/variants.h"

#include "stages/clear.h"
#undef __TE_TRACEPOINT
#define __TE_TRACEPOINT(name, reg, unreg, proto, args) \
	DEFINE_TRACE_FN(name, reg, unreg, PARAMS(proto), PARAMS(args));
#undef __TE_SYSCALL
#define __TE_SYSCALL(name, reg, unreg, proto, args) \
	DEFINE_TRACE_SYSCALL(name, reg, unreg, PARAMS(proto), PARAMS(args));

/* Rust cannot call an inline function, so its tracepoints each get a real one. */
#pragma push_macro("DEFINE_RUST_DO_TRACE")
#ifdef CREATE_RUST_TRACE_POINTS
#undef DEFINE_RUST_DO_TRACE
#define DEFINE_RUST_DO_TRACE __DEFINE_RUST_DO_TRACE
#endif
#include TRACE_INCLUDE(TRACE_INCLUDE_FILE)
#pragma pop_macro("DEFINE_RUST_DO_TRACE")

#if defined(CONFIG_EVENT_TRACING) && defined(TRACEPOINTS_ENABLED)
#include <trace/trace_events.h>
#include <trace/bpf_probe.h>
#endif

/* The next inclusion of <linux/tracepoint.h> restores the macros that only declare. */
#include "stages/undef_variants.h"
#include "stages/undef_include_path.h"

#undef TRACE_HEADER_MULTI_READ
#define CREATE_TRACE_POINTS

#endif /* CREATE_TRACE_POINTS */
