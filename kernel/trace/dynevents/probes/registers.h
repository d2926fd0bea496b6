/* SPDX-License-Identifier: GPL-2.0 */
/* Access to pt_regs. The stubs are never reached: the parser refuses what an architecture lacks. */
#ifndef _TRACE_DYNEVENTS_PROBES_REGISTERS_H
#define _TRACE_DYNEVENTS_PROBES_REGISTERS_H

#include <asm/trace_arch.h>
#include <linux/ptrace.h>

#ifdef CONFIG_HAVE_REGS_AND_STACK_ACCESS_API
#define probe_register_offset	regs_query_register_offset
#define probe_register		regs_get_register
#define probe_stack_word	regs_get_kernel_stack_nth

static __always_inline unsigned long probe_stack_pointer(struct pt_regs *regs, bool user)
{
	return user ? user_stack_pointer(regs) : kernel_stack_pointer(regs);
}
#else
static inline int probe_register_offset(const char *name) { return -EINVAL; }
static inline unsigned long probe_register(struct pt_regs *regs, unsigned int offset) { return 0; }
static inline unsigned long probe_stack_word(struct pt_regs *regs, unsigned int n) { return 0; }
static inline unsigned long probe_stack_pointer(struct pt_regs *regs, bool user) { return 0; }
#endif

#ifdef CONFIG_HAVE_FUNCTION_ARG_ACCESS_API
#define probe_parameter regs_get_kernel_argument
#else
static inline unsigned long probe_parameter(struct pt_regs *regs, unsigned int n) { return 0; }
#endif

#endif /* _TRACE_DYNEVENTS_PROBES_REGISTERS_H */
