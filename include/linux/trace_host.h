/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Everything that depends on the version of the host kernel. The tracer is written for the
 * newest host, and no other file tests the version. See Documentation/trace/porting.rst.
 *
 * There are only macros here, so that any header can include this one.
 */
#ifndef _LINUX_TRACE_HOST_H
#define _LINUX_TRACE_HOST_H

#include <linux/version.h>

#if LINUX_VERSION_CODE >= KERNEL_VERSION(7, 3, 0)

/*
 * Every tracepoint probe that records or reads per-CPU or RCU data starts with this. It is
 * then as if the tracepoint had disabled preemption once. The probe can still be entered
 * until trace_tp_synchronize().
 */
#define tracepoint_probe_guard()	guard(preempt_notrace)()

/* Whether the probes of sys_enter and sys_exit may fault, before their guard. */
#define TRACE_SYSCALL_PROBES_FAULT	true

/*
 * Whether the host's perf expects a system call's format to declare what is copied from user
 * space, and whether its text has that, and numbers with 0x, by default.
 */
#define TRACE_SYSCALL_DECLARES_COPIES	true

/* A bit that preempt_count() never has, and that none of its context masks includes. */
#define TRACE_SPARE_PREEMPT_BIT		(HARDIRQ_SHIFT - 1)

/* The thread flag of a lazy reschedule, or 0. */
#define TRACE_TIF_LAZY	(IS_ENABLED(CONFIG_ARCH_HAS_PREEMPT_LAZY) ? _TIF_NEED_RESCHED_LAZY : 0)

/* The name of the tracepoint that DECLARE_TRACE(name) makes. */
#define TRACE_BARE_NAME(name)		name##_tp

/* The parameter lists of functions that the host calls, or whose callbacks it supplies. */
#define TRACE_OPS_FUNC_PARAMS(ops, ip, cmd)	ops, ip, cmd
#define TRACE_UPROBE_PARAMS(params...)		params, __u64 *session
#define TRACE_CLONE_FLAGS			u64

/* In a uprobe's handlers, the word that the host keeps from a call's entry to its return. */
#define TRACE_UPROBE_SESSION		session
#define TRACE_UPROBE_SESSION_H		"linux/uprobes.h"

/* What an fprobe's handlers get for the registers, and for the function's address. */
#define FPROBE_REGS			struct ftrace_regs
#define fprobe_handler_regs(fregs, regs)	(fregs)
#define fprobe_handler_ip(site)		(site)

/* What an automount returns for its new @mount. */
#define trace_automounted(mount)	(mount)

/*
 * What the host's selftests want refused in a probe's argument: deeper nesting, a longer text
 * without "->", and a field of a system call event without its '$'.
 */
#define TRACE_FETCH_NESTING		8
#define TRACE_FETCH_PLAIN_TEXT		255
#define TRACE_FETCH_BARE_SYSCALL_FIELDS	true

/* What stock prints before a return value in a graph. */
#define TRACE_GRAPH_RETVAL_TEXT		" ret="

/* Whether a graph's entry record has its depth in a long, and both records' depths are unsigned. */
#define TRACE_GRAPH_LONG_DEPTH		1

/* Whether graph-time is listed under every tracer, and only at the top level. */
#define TRACE_GRAPH_TIME_GLOBAL		true

/* Whether dyn_ftrace_total_info has the time that was spent on making NOPs. */
#define TRACE_SHOWS_NOP_TIMES		true

/* Further texts that differ. */
#define TRACE_SYNTH_SEPARATOR		" "
#define TRACE_HEADER_PAGE_OVERWRITE	"char overwrite;\toffset:8;\tsize:1;\tsigned:0;"
#define trace_preempt_model()		preempt_model_str()

/* Whether <trace/events/osnoise.h> has the events osnoise_sample and timerlat_sample. */
#define TRACE_HOST_HAS_SAMPLE_EVENTS	1

/* Whether blktrace has its version 2, and the letters of "rwbs" tell zone operations apart. */
#define TRACE_HOST_HAS_BLKTRACE2	1

/* Whether last_boot_info lists addresses, and not offsets. */
#define TRACE_LAST_BOOT_ADDRESSES	true

/* The per-CPU variables that x86's assembly reads. */
#define TRACE_X86_CURRENT		current_task
#define TRACE_X86_PREEMPT_COUNT		__preempt_count

#define trace_is_endbr(insn)		is_endbr(insn)
#define TRACE_PID_MAX			init_pid_ns.pid_max
#define TRACE_TEXT_PATCHING_H		"linux/text-patching.h"

#else /* 6.12 */

#define tracepoint_probe_guard()	do { } while (0)
#define TRACE_SYSCALL_PROBES_FAULT	false
#define TRACE_SYSCALL_DECLARES_COPIES	false
#define TRACE_SPARE_PREEMPT_BIT		31
#define TRACE_TIF_LAZY			0
#define TRACE_BARE_NAME(name)		name

#define TRACE_OPS_FUNC_PARAMS(ops, ip, cmd)	ops, cmd
#define TRACE_UPROBE_PARAMS(params...)		params
#define TRACE_CLONE_FLAGS			unsigned long

#define TRACE_UPROBE_SESSION		utask_session(current->utask)
#define TRACE_UPROBE_SESSION_H		"linux/uprobe_session.h"

#define FPROBE_REGS			struct pt_regs
#define fprobe_handler_regs(fregs, regs)	(regs)
/* BPF can get from a site to its function only on x86. */
#define fprobe_handler_ip(site)		(IS_ENABLED(CONFIG_X86) ? (site) : ftrace_get_symaddr(site))

#define trace_automounted(mount)	mntget(mount)

#define TRACE_FETCH_NESTING		16
#define TRACE_FETCH_PLAIN_TEXT		63
#define TRACE_FETCH_BARE_SYSCALL_FIELDS	false
#define TRACE_GRAPH_RETVAL_TEXT		" = "
#define TRACE_GRAPH_LONG_DEPTH		0
#define TRACE_GRAPH_TIME_GLOBAL		false
#define TRACE_SHOWS_NOP_TIMES		false
#define TRACE_SYNTH_SEPARATOR		", "
#define TRACE_HEADER_PAGE_OVERWRITE	"int overwrite;\toffset:8;\tsize:1;\tsigned:1;"
#define trace_preempt_model()							\
	(preempt_model_rt() ? "preempt_rt" : preempt_model_full() ? "preempt" :	\
	 preempt_model_voluntary() ? "desktop" : "server")
#define TRACE_HOST_HAS_SAMPLE_EVENTS	0
#define TRACE_HOST_HAS_BLKTRACE2	0
#define TRACE_LAST_BOOT_ADDRESSES	false

#define TRACE_X86_CURRENT		(pcpu_hot + X86_current_task)
#define TRACE_X86_PREEMPT_COUNT		(pcpu_hot + X86_preempt_count)

#define trace_is_endbr(insn)		is_endbr(*(insn))
#define TRACE_PID_MAX			pid_max
#define TRACE_TEXT_PATCHING_H		<asm/patching.h>

/* Today's names for this host's functions. */
#define DEFINE_TRACE_SYSCALL		DEFINE_TRACE_FN
#define execmem_alloc_rw		execmem_alloc
#define name_is_dot_dotdot		is_dot_dotdot
#define smp_text_poke_batch_add		text_poke_queue
#define smp_text_poke_batch_finish	text_poke_finish
#define smp_text_poke_single		text_poke_bp
#define hrtimer_setup(timer, callback, clock, mode) \
	({ hrtimer_init(timer, clock, mode); (timer)->function = (callback); })
#define hrtimer_setup_on_stack(timer, callback, clock, mode) \
	({ hrtimer_init_on_stack(timer, clock, mode); (timer)->function = (callback); })

#endif

#endif /* _LINUX_TRACE_HOST_H */
