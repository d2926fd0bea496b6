/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUZZ_DAT_WRITER_H
#define FUZZ_DAT_WRITER_H

#include <stdbool.h>

/* The top level, and one instance. */
#define BUFFERS 2

/**
 * struct written - what a buffer of the file holds
 * @records: how many, of any kind
 * @entries: those of funcgraph_entry
 * @exits: those of funcgraph_exit
 * @lost: what the marks of losses add up to, with 1 for a mark without a count
 */
struct written {
	unsigned long records, entries, exits, lost;
};

extern struct written written[BUFFERS];
/* A format describes the records otherwise than they were written. */
extern bool formats_changed;

void dat_clear(void);
bool dat_take_line(char **words);
void dat_write(const char *path);

#endif /* FUZZ_DAT_WRITER_H */
