// SPDX-License-Identifier: GPL-2.0
/* The work that is traced: a binary tree of 255 small functions, and as many events. */
#include "load.h"

#define CREATE_TRACE_POINTS
#include "hit.h"

/* The barrier keeps the compiler from merging functions, and from making tail calls. */
#define NODE(name, calls) static noinline void name(void) { calls; asm volatile("# " #name ::: "memory"); }
#define PARENT(name) NODE(name, name##0(); name##1())
#define DEPTH1(name) NODE(name, barrier())
#define DEPTH2(name) static void name(void); DEPTH1(name##0) DEPTH1(name##1) PARENT(name)
#define DEPTH3(name) static void name(void); DEPTH2(name##0) DEPTH2(name##1) PARENT(name)
#define DEPTH4(name) static void name(void); DEPTH3(name##0) DEPTH3(name##1) PARENT(name)
#define DEPTH5(name) static void name(void); DEPTH4(name##0) DEPTH4(name##1) PARENT(name)
#define DEPTH6(name) static void name(void); DEPTH5(name##0) DEPTH5(name##1) PARENT(name)
#define DEPTH7(name) static void name(void); DEPTH6(name##0) DEPTH6(name##1) PARENT(name)
#define DEPTH8(name) static void name(void); DEPTH7(name##0) DEPTH7(name##1) PARENT(name)

DEPTH8(node)

notrace unsigned long load_calls(void)
{
	node();
	return (unsigned long)node0101010;
}

notrace unsigned long load_events(void)
{
	static const unsigned long args[6] = { 0x123456789abcdef };

	for (int i = 0; i < LOAD_HITS; i++)
		trace_hit(i, args);
	return args[0];
}
