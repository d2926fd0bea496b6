/* SPDX-License-Identifier: GPL-2.0 */
/* Between the files that see the kernel's headers and those that see the C library's. */
#ifndef FUZZ_PROGRAM_H
#define FUZZ_PROGRAM_H

#define MAX_SCRIPT 1024

/* script.c or flame/script.c. A seed is held to its verdicts. */
void fuzz_boot(void);
void fuzz_script(const char *script, size_t len, bool is_seed);
extern unsigned long fuzz_lines, fuzz_accepted, fuzz_starved;

/* mutate.c */
struct seed {
	const char *text;
	size_t len;
};

extern struct seed seeds[];
extern unsigned int nr_seeds;

void seeds_load(const char *path);
size_t mutate(char *script, size_t len, unsigned int *state);

#endif /* FUZZ_PROGRAM_H */
