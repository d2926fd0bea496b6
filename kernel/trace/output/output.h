/* SPDX-License-Identifier: GPL-2.0 */
/* Turning the records of a ring buffer into lines of text, in time order. */
#ifndef _TRACE_OUTPUT_OUTPUT_H
#define _TRACE_OUTPUT_OUTPUT_H

#include <linux/rwsem.h>
#include <linux/trace_events.h>

#include "core/comms.h"
#include "core/instance.h"
#include "core/record_types.h"
#include "lib/seq.h"
#include "lib/symbol_cache.h"
#include "lib/viewpoint.h"

/* A reader's position in one per-CPU buffer. @head is the next record to print. */
struct text_cpu {
	struct rb_record head;
	struct rb_iter *iter;		/* NULL when consuming */
	int cpu;
	bool ready;			/* @head is valid */
	bool started;			/* one of its records has been printed */
};

/* trace_output_peek() works only if the current record is no larger than this. */
#define TEXT_PEEK_BYTES 88

struct text_reader {
	struct trace_iterator iter;	/* the current record, and iter.seq for its text */
	const struct tracer *tracer;	/* the one that was current at opening */
	const struct text_style *style;	/* its style, if that applied then */
	void *state;			/* the style's private state */
	struct ring_buffer *rb;
	int only_cpu;			/* or RB_ALL_CPUS */
	bool consuming;
	bool atomic;			/* the oops dump: nothing may sleep */

	struct latency_report report;	/* set when reading a latency tracer's report */

	/* private: merge.c */
	struct text_cpu *cpus, **heap;
	unsigned int nr_cpus, nr_ready;
	bool peeked;
	u64 horizon;
	u64 current_copy[TEXT_PEEK_BYTES / 8];

	/* private: line.c */
	struct prototypes *prototypes;	/* for arguments.c */
	enum rb_origin origin;		/* of the current record */
	struct viewpoint view;		/* the time of the current record */
	unsigned long index;		/* records printed so far */
	u64 entries, overrun;		/* records present and overwritten, at opening */
	u64 dropped;			/* records that the buffer had rejected */
	bool incomplete;		/* the report lacks its first records, or all */
	struct trace_event *last_printer;
	u8 known_tasks;			/* a bit for each of @tasks that is valid */
	struct task_columns {
		pid_t pid;
		int cpu;
		unsigned int len;
		char text[96];
	} tasks[BITS_PER_BYTE];
};

/**
 * struct text_style - a tracer's own layout
 * @state_size: bytes at reader->state, zeroed whenever reading starts over
 * @cpu_state_size: further bytes after those, for each of nr_cpu_ids
 * @applies: optional: returns whether to use this layout at all
 * @header: prints what follows the "# tracer: NAME" lines in the file "trace"
 * @preface: prints what trace_pipe starts with; returns false if not all of it fitted
 * @loss: reports lost records, in place of the default notice
 * @line: prints the current record, or returns false to get the default line
 *
 * The oops dump calls @line from any context, so it must not sleep or allocate.
 */
struct text_style {
	size_t state_size, cpu_state_size;
	bool (*applies)(const struct trace_array *tr);
	void (*header)(struct text_reader *reader);
	bool (*preface)(struct text_reader *reader);
	void (*loss)(struct text_reader *reader, unsigned long lost);
	bool (*line)(struct text_reader *reader);
};

static inline struct text_reader *text_reader_of(struct trace_iterator *iter)
{
	return container_of(iter, struct text_reader, iter);
}

static inline bool text_option(const struct text_reader *reader, unsigned int bit)
{
	return option_bit_on(reader->iter.tr, bit);
}

/* The current record's time since the report's start, or else since the buffer was cleared. */
static inline u64 text_elapsed(const struct text_reader *reader)
{
	const struct trace_iterator *iter = &reader->iter;

	return max_t(s64, iter->ts - (reader->report.start ?: iter->tr->cleared_at), 0);
}

/* For styles and printers. All add to reader->iter.seq. */

/* The record after the current one on its CPU, if it is there yet. iter.ent may move. */
const struct rb_record *trace_output_peek(struct text_reader *reader);
/* Treats the record from trace_output_peek() as printed. Its data is then no longer valid. */
void trace_output_skip(struct text_reader *reader);

void trace_output_body(struct text_reader *reader);	/* the record, without context */
void trace_output_message(struct text_reader *reader);	/* only the text of a print record */
void trace_output_addr(struct text_reader *reader, unsigned long ip);	/* by sym-* options */
void trace_output_ts(struct text_reader *reader, u64 ts);	/* "%5llu.%06u", or "%12llu" */
void trace_output_flags(struct trace_seq *s, const struct trace_entry *ent);	/* "d.h1." */
void trace_output_lat_header(struct text_reader *reader);

/* "(file=0x..., count=0x309)", for the function at @ip and RECORD_ARGUMENTS registers. */
#ifdef CONFIG_DEBUG_INFO_BTF
void trace_output_args(struct text_reader *reader, unsigned long ip, const unsigned long *args);
bool trace_output_returns_void(struct text_reader *reader, unsigned long ip);
#else
static inline void trace_output_args(struct text_reader *reader, unsigned long ip,
				     const unsigned long *args) { }
static inline bool trace_output_returns_void(struct text_reader *reader, unsigned long ip) { return false; }
#endif

/* Pid, CPU and time, as the options bin and hex have them. */
typedef void (*put_bytes_fn)(struct trace_seq *s, const void *mem, unsigned int len);
void trace_output_bin_context(struct text_reader *reader, put_bytes_fn put);

static inline void trace_output_sym(struct text_reader *reader, unsigned long ip,
				    enum sym_style style)
{
	trace_sym_print(reader->iter.names, &reader->iter.seq, ip, style);
}

/* " <-PARENT", if the option print-parent is on. */
static __always_inline void trace_output_parent(struct text_reader *reader, unsigned long parent_ip)
{
	if (parent_ip && text_option(reader, OPT_PRINT_PARENT)) {
		trace_seq_lit(&reader->iter.seq, " <-");
		trace_output_addr(reader, parent_ip);
	}
}

/*
 * Gets the name of the task that had @pid at the time of the current record, with line breaks
 * escaped. Returns its length.
 */
#define TEXT_COMM_SIZE (2 * TASK_COMM_LEN)
unsigned int trace_output_comm(struct text_reader *reader, pid_t pid, char comm[TEXT_COMM_SIZE]);

/* The mark for a long time: ' ' up to 10 us, then '+', '!', '#', '*', '@' and '$'. */
char trace_output_delay_mark(u64 ns);

/* The printer of each record type: printers.c */

/* Read-locked while printing, so that a module's printer cannot be removed meanwhile. */
extern struct rw_semaphore trace_output_sem;

/* A zero @event->type is given a number. */
int trace_output_register(struct trace_event *event);
void trace_output_replace(struct trace_event *old, struct trace_event *new);
struct trace_event *trace_output_find_event(unsigned int type);
void trace_output_init(void);
/* Marks the types registered so far as stable: every boot of this kernel numbers them alike. */
void trace_output_freeze_types(void);
bool trace_output_type_stable(unsigned int type);

/* Readers: merge.c, header.c and line.c */

/* The space that is guaranteed for one line. A longer line is truncated, with a notice. */
#define TEXT_LINE_MAX (4 * TRACE_SEQ_SIZE)

size_t trace_output_size(struct trace_array *tr, int cpu, bool consuming);
struct text_reader *trace_output_open(struct trace_array *tr, struct ring_buffer *rb, int cpu,
				      bool consuming);
struct text_reader *trace_output_open_empty(struct trace_array *tr);
struct text_reader *trace_output_open_report(struct trace_array *tr);
void trace_output_close(struct text_reader *reader);
bool trace_output_has_iters(void);
void trace_output_rewind(struct text_reader *reader);	/* to the same records */

void trace_output_header(struct text_reader *reader);
/* Add whole lines, stopping once @wanted bytes are there. False if no record is left. */
bool trace_output_lines(struct text_reader *reader, size_t wanted);

void trace_output_dump_init(void);

/* dump.c: the value of ftrace_dump_on_oops */
extern char trace_output_dump_setting[];

#endif /* _TRACE_OUTPUT_OUTPUT_H */
