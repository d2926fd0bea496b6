/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stage for BPF's raw tracepoints, under the file name that the host's bpf_probe.h
 * includes. That file defines DECLARE_EVENT_CLASS() and DEFINE_EVENT(), so the other forms are
 * mapped to those two.
 */
#include "clear.h"

#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, ...) \
	DECLARE_EVENT_CLASS(class, PARAMS(proto), PARAMS(args), /* no record */, , )

#undef DEFINE_EVENT_FN
#define DEFINE_EVENT_FN(class, name, proto, args, on, off) \
	DEFINE_EVENT(class, name, PARAMS(proto), PARAMS(args))

#undef __TE_SYSCALL
#define __TE_SYSCALL(name, on, off, proto, args) DEFINE_EVENT(name, name, PARAMS(proto), PARAMS(args))
