/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the files that stand in for the rest of the kernel. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "program.h"

/* The C library's. What these allocate is not the kernel's: it is not counted, and never fails. */
void *malloc(size_t size);
void free(void *memory);

/* host.c */
__printf(1, 2) __noreturn void broken(const char *fmt, ...);
#define check(condition, fmt...) ((condition) ? (void)0 : broken(fmt))

void host_boot(void);
void host_run_pending(void);	/* let a grace period pass, and queued work be done */

/* cgroups.c */
struct dentry *cgroup_directory(const char *name);	/* NULL if it is none */
void cgroups_boot(void);

/* memory.c */
extern long blocks_in_use;
extern unsigned int allocations_left;	/* the one that takes this to 0 fails */
extern const char *being_written;	/* to a file, and so in user space */

/* All that a probe can read, besides the stack and scratch: text, and pointers into itself. */
extern unsigned long readable[1024];
void memory_boot(void);

/* kernel.c */
#define FIRST_FUNCTION	0xffffffff81000000
#define FUNCTION_SIZE	0x40
void functions_boot(void);

/* events.c */
void tracer_boot(void);
void tracer_exercise(void);	/* make all that is defined happen, and print it */
void tracer_reset(void);

/* script.c: what the file at @path shows, for free(). NULL if there is no such file. */
char *read_file(const char *path);
struct seq_file *sink(void);	/* an empty one, for text that nobody reads */

#endif /* FUZZ_HARNESS_H */
