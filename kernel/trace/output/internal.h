/* SPDX-License-Identifier: GPL-2.0 */
/* Declarations that only the files of output/ share. */
#ifndef _TRACE_OUTPUT_INTERNAL_H
#define _TRACE_OUTPUT_INTERNAL_H

#include "output/output.h"

/* merge.c */
struct text_reader *trace_output_alloc(size_t state_size);
void trace_output_attach(struct text_reader *reader, struct trace_array *tr, struct ring_buffer *rb,
			 int cpu);
size_t trace_output_state_size(const struct text_style *style);
void trace_output_resume(struct text_reader *reader);
struct text_cpu *trace_output_current(struct text_reader *reader);
unsigned long trace_output_advance(struct text_reader *reader);

/*
 * caches.c. Each open reader holds a reference. It has reader->iter.names and reader->prototypes
 * from the caches only between lock and unlock.
 */
void trace_output_cache_get(void);
void trace_output_cache_put(void);
struct text_caches *trace_output_cache_lock(struct text_reader *reader);
void trace_output_cache_unlock(struct text_reader *reader, struct text_caches *set);

/* arguments.c */
#ifdef CONFIG_DEBUG_INFO_BTF
void trace_output_free_protos(struct prototypes *protos);
#else
static inline void trace_output_free_protos(struct prototypes *protos) { }
#endif

/* context.c */
void trace_output_context(struct text_reader *reader);
void trace_output_lat_context(struct text_reader *reader, struct trace_seq *s,
			      const struct trace_entry *ent, u64 until_next);

/* line.c */
void trace_output_batch(struct text_reader *reader, size_t wanted);

/* raw.c */
void trace_output_raw_line(struct text_reader *reader);

#endif /* _TRACE_OUTPUT_INTERNAL_H */
