// SPDX-License-Identifier: GPL-2.0
/*
 * The host's Makefile builds this file into every tracing kernel, for what a
 * tracer needs to know of x86's interrupt vectors. None of ours needs anything.
 */
