/* SPDX-License-Identifier: GPL-2.0 */
/* Writers and readers that log what they do, and the audit that compares the two logs. */
#ifndef BOOKS_H
#define BOOKS_H

#include <stdio.h>

#include "ring_buffer/cpu_buffer.h"

void __attribute__((__noreturn__, __format__(printf, 1, 2))) fail(const char *format, ...);
#define CHECK(truth) do { if (!(truth)) fail("%s:%d: %s", __func__, __LINE__, #truth); } while (0)

/* Supplied by each test program. */
void interruptible(void);	/* a writer is reading the clock, or filling its record */
void access_memory(void *address);	/* only by those that link accesses.c */
void describe_case(void);	/* before a failure is reported */

unsigned int random_below(unsigned int limit);
unsigned int setting(const char *name, unsigned int fallback);
extern __thread u64 random_state;

/* This CPU's clock: each reading moves it by @clock_step, the next by @clock_jump too. */
extern __thread u64 clock_now;
extern __thread long clock_step, clock_jump;

#define SMALL	12	/* 15 to a sub-buffer */
#define MEDIUM	72	/* 3 */
#define LARGE	116	/* 1, in the long form */
#define GIANT	232	/* all of it */

/*
 * Whether a record tries rb_reserve_fast() first, and with which clock. One that is to be
 * discarded does so only with BY_CLOCK, so that rb_discard() meets the fast path too.
 */
enum fast_mode { NOT_FAST, BY_LINE, BY_CALL, BY_CLOCK, BY_GLOBAL, FAST_MODES };
extern __thread enum fast_mode reserve_fast;
void *reserve_record(struct ring_buffer *rb, unsigned int size, unsigned int pc, bool keep,
		     struct rb_reservation *res);
void commit_record(struct rb_reservation *res);
void discard_record(struct rb_reservation *res, unsigned int size);

void reset_log(void);
bool write_record(struct ring_buffer *rb, unsigned int size, bool keep);
void write_at_random(struct ring_buffer *rb);

/* Each returns how many records it read. */
int read_record(struct ring_buffer *rb, int cpu);
int read_page(struct ring_buffer *rb, int cpu, size_t room, bool closed);
int read_mapped(struct ring_buffer *rb, int cpu);
int iterate(struct ring_buffer *rb, int cpu, void (*meanwhile)(void));
extern __thread unsigned long iter_loss;	/* reported to the last iterate() */
void check_stats(struct ring_buffer *rb, int cpu);
void pretend_mapped(struct ring_buffer *rb, int cpu, bool mapped);

/* Drains and checks @rb and its snapshot buffer. Returns how many records were overwritten. */
u64 audit(struct ring_buffer *rb);

#endif
