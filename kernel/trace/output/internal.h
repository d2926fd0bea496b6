/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_OUTPUT_INTERNAL_H
#define _TRACE_OUTPUT_INTERNAL_H

#include "output/output.h"

/* merge.c */
struct text_reader *merge_alloc(size_t state_size);
void merge_attach(struct text_reader *reader, struct trace_array *tr, struct ring *ring, int cpu);
size_t merge_state_size(const struct text_style *style);
void merge_resume(struct text_reader *reader);
struct text_lane *merge_current(struct text_reader *reader);
unsigned long merge_advance(struct text_reader *reader);

/* caches.c. An open reader has joined, and has reader->names only while it has borrowed. */
void caches_join(void);
void caches_leave(void);
struct text_caches *caches_borrow(struct text_reader *reader);
void caches_return(struct text_reader *reader, struct text_caches *set);

/* arguments.c */
#ifdef CONFIG_DEBUG_INFO_BTF
void prototypes_free(struct prototypes *known);
#else
static inline void prototypes_free(struct prototypes *known) { }
#endif

/* context.c */
void put_context(struct text_reader *reader);
void put_latency_context(struct text_reader *reader, struct trace_seq *s,
			 const struct trace_entry *ent, u64 until_next);

/* line.c */
void put_lines(struct text_reader *reader, size_t wanted);

/* raw.c */
void put_raw_line(struct text_reader *reader);

#endif /* _TRACE_OUTPUT_INTERNAL_H */
