/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers that a trampoline saved for a callback. The layout belongs to
 * the architecture, whose <asm/ftrace.h> defines struct __arch_ftrace_regs and:
 *
 *   ftrace_regs_get_argument(fregs, n)
 *   ftrace_regs_get_stack_pointer(fregs)
 *   ftrace_regs_get_frame_pointer(fregs)
 *   ftrace_regs_get_instruction_pointer(fregs)
 *   ftrace_regs_set_instruction_pointer(fregs, ip)
 *   ftrace_regs_get_return_value(fregs)
 *   ftrace_regs_set_return_value(fregs, value)
 *   ftrace_regs_query_register_offset(name)
 *   ftrace_regs_return_slot(fregs)	where the traced function's return address is
 *   ftrace_regs_frame_key(fregs)	the unwinder's key for that function's frame
 *   ftrace_partial_regs(fregs, regs)	the saved registers, as a struct pt_regs
 *   ftrace_partial_regs_update(fregs, regs)	take over a result and an address set in those
 *   ftrace_regs_at_return(regs, storage)	the pt_regs of a return, as ftrace_regs
 *   ftrace_get_symaddr(ip)		the start of the function whose site is @ip
 *   arch_ftrace_get_regs(fregs)	NULL unless every register was saved
 */
#ifndef _LINUX_FTRACE_REGS_H
#define _LINUX_FTRACE_REGS_H

struct ftrace_regs;

void ftrace_override_function_with_return(struct ftrace_regs *fregs);

#define arch_ftrace_regs(fregs)	((struct __arch_ftrace_regs *)(fregs))
#define ftrace_regs_size()	sizeof(struct __arch_ftrace_regs)

#endif /* _LINUX_FTRACE_REGS_H */
