/* SPDX-License-Identifier: GPL-2.0 */
/* The counters that the compiler lays out, one for each hint and for each if statement. */
#ifndef _TRACE_TRACERS_BRANCH_BRANCH_H
#define _TRACE_TRACERS_BRANCH_BRANCH_H

#include <linux/compiler_types.h>

/* From the linker script. Modules count their branches too, but outside these sections. */
extern struct ftrace_likely_data __start_annotated_branch_profile[];
extern struct ftrace_likely_data __stop_annotated_branch_profile[];
extern struct ftrace_branch_data __start_branch_profile[], __stop_branch_profile[];

#endif /* _TRACE_TRACERS_BRANCH_BRANCH_H */
