/* SPDX-License-Identifier: GPL-2.0 */
/* The work that is traced, and the tables that link.lds makes. */
#ifndef _NATIVE_LOAD_H
#define _NATIVE_LOAD_H

/* How many calls or events one round makes. */
#define LOAD_HITS	255

/* Each returns a word that some record of the round must hold. */
unsigned long load_calls(void);
unsigned long load_events(void);

/* The trampolines of floor.S. */
void floor_call(void);
void floor_graph(void);

/* As the host lays them out for code that is built in. */
struct parameter {
	const char *name;
	int (*set)(char *value);
	int early;
};

extern const struct parameter parameters[] asm("__setup_start"), parameters_end[] asm("__setup_end");
extern const int initcalls[], initcalls_end[];

#endif
