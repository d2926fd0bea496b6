/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stage of raw tracepoints, under the name by which the host's bpf_probe.h
 * asks for it. That file gives a meaning to DECLARE_EVENT_CLASS() and
 * DEFINE_EVENT(), so the other forms are led back to those two.
 */
#include "clear.h"

#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, ...) \
	DECLARE_EVENT_CLASS(class, PARAMS(proto), PARAMS(args), /* no record */, , )

#undef DEFINE_EVENT_FN
#define DEFINE_EVENT_FN(class, name, proto, args, on, off) \
	DEFINE_EVENT(class, name, PARAMS(proto), PARAMS(args))
