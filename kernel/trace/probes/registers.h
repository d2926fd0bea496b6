/* SPDX-License-Identifier: GPL-2.0 */
/* What an architecture can tell from a pt_regs. Where it cannot, the parser has refused. */
#ifndef _TRACE_PROBES_REGISTERS_H
#define _TRACE_PROBES_REGISTERS_H

#include <linux/ptrace.h>

#ifdef CONFIG_HAVE_REGS_AND_STACK_ACCESS_API
#define probe_register_offset(name)	regs_query_register_offset(name)
#define probe_register(regs, offset)	regs_get_register(regs, offset)
#define probe_stack_word(regs, n)	regs_get_kernel_stack_nth(regs, n)
#define probe_stack_pointer(regs, user)	\
	((user) ? user_stack_pointer(regs) : kernel_stack_pointer(regs))
#else
#define probe_register_offset(name)	(-EINVAL)
#define probe_register(regs, offset)	0UL
#define probe_stack_word(regs, n)	0UL
#define probe_stack_pointer(regs, user)	0UL
#endif

#ifdef CONFIG_HAVE_FUNCTION_ARG_ACCESS_API
#define probe_parameter(regs, n)	regs_get_kernel_argument(regs, n)
#else
#define probe_parameter(regs, n)	0UL
#endif

#endif /* _TRACE_PROBES_REGISTERS_H */
