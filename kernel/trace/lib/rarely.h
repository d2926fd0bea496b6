/* SPDX-License-Identifier: GPL-2.0 */
/* rarely(): a stronger unlikely(), for fast paths. */
#ifndef _TRACE_LIB_RARELY_H
#define _TRACE_LIB_RARELY_H

#include <linux/compiler.h>

/*
 * The compiler takes unlikely() to mean one time in ten. If the unlikely branch makes a
 * call, it still saves registers for that call on the common path. rarely() moves that
 * cost into the branch itself.
 */
#if __has_builtin(__builtin_expect_with_probability)
#define rarely(x)	__builtin_expect_with_probability(!!(x), 0, 0.9999)
#else
#define rarely(x)	unlikely(x)
#endif

#endif /* _TRACE_LIB_RARELY_H */
