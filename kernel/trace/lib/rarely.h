/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_LIB_RARELY_H
#define _TRACE_LIB_RARELY_H

#include <linux/compiler.h>

/*
 * To the compiler, unlikely() means one time in ten, and it keeps registers safe
 * from a call on such a path at every passing. This puts that cost on the path itself.
 */
#if __has_builtin(__builtin_expect_with_probability)
#define rarely(x)	__builtin_expect_with_probability(!!(x), 0, 0.9999)
#else
#define rarely(x)	unlikely(x)
#endif

#endif /* _TRACE_LIB_RARELY_H */
