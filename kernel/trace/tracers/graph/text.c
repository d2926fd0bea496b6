// SPDX-License-Identifier: GPL-2.0
/*
 * The text output of a call graph. Each line has some optional columns, then C-like text:
 *
 *	 1)               |  vfs_read() {
 *	 1)   0.210 us    |    rw_verify_area();
 *	 1)   1.830 us    |  }
 *
 * Each record holds its own depth, so any part of a ring buffer can be printed. The state kept
 * for each CPU serves only to fold leaf calls into one line, to name closing braces, and to
 * mark interrupts and task switches.
 */
#include <asm/trace_arch.h>
#include <linux/errname.h>

#include "tracers/graph/graph.h"

#define OPT(name)	BIT(GRAPH_OPT_##name)

/* A latency report has fixed columns. The first is the time since the latency began. */
#define IN_REPORT	BIT(GRAPH_OPTIONS)
#define REPORT_OPTIONS	(IN_REPORT | OPT(CPU) | OPT(PROC) | OPT(DURATION) | OPT(OVERHEAD) | OPT(IRQS))

/**
 * struct cpu_view - the output state of one CPU
 * @pid: the task of the last record
 * @seen: a record has been printed, so @pid is valid
 * @in_irq: the marker for the start of an interrupt handler has not been closed yet
 * @irq_depth: the depth of that handler
 * @depth: the depth of the call that a comment would be in
 * @parts: for funcgraph-breakdown
 * @open: for each depth, the function whose opening brace was printed last, or 0
 */
struct cpu_view {
	pid_t		pid;
	bool		seen;
	bool		in_irq;
	int		irq_depth;
	int		depth;
	struct parts_view parts;
	unsigned long	open[FGRAPH_MAX_FRAMES];
};

/* The line that is being printed. */
struct line {
	struct text_reader	*reader;
	struct trace_seq	*s;
	struct cpu_view		*view;
	unsigned long		options;
};

static bool has_context(const struct line *line)
{
	return text_option(line->reader, OPT_CONTEXT_INFO);
}

/*
 * Print the time, CPU, task and flags. Returns where to continue, with room for the indent, or
 * NULL if the line does not fit.
 */
static __always_inline char *fmt_context(const struct line *line)
{
	const struct trace_iterator *iter = &line->reader->iter;
	char *to = trace_seq_room(line->s, GRAPH_LEAD_MAX);

	if (!to || !has_context(line))
		return to;
	if (line->options & OPT(ABSTIME)) {
		to = trace_fmt_dec(to, iter->ts / NSEC_PER_SEC, 5);
		*to++ = '.';
		to = trace_fmt_lit(trace_fmt_digits(to, iter->ts / NSEC_PER_USEC, 6), " |  ");
	} else if (line->options & IN_REPORT) {
		to = trace_fmt_dec(to, text_elapsed(line->reader) / NSEC_PER_USEC, 9);
		to = trace_fmt_lit(to, " us |  ");
	}
	if (line->options & OPT(CPU))
		to = trace_graph_fmt_cpu(to, iter->cpu);
	if (line->options & OPT(PROC))
		to = trace_fmt_lit(trace_graph_fmt_task(line->reader, to, iter->ent->pid), " | ");
	if (text_option(line->reader, OPT_LATENCY_FORMAT)) {
		*to++ = ' ';
		trace_seq_advance(line->s, to);
		trace_output_flags(line->s, iter->ent);
		to = trace_fmt_lit(trace_seq_buffer_ptr(line->s), " | ");
	}
	return to;
}

/* Print all the columns and the indent. Only a line that ends a call has a duration. */
static void print_columns(const struct line *line, const struct graph_exit_record *exit,
			  unsigned int depth)
{
	char *to = fmt_context(line);

	if (!to)
		return;
	if (line->options & OPT(DURATION) && has_context(line)) {
		if (exit) {
			u64 ns = exit->rettime - exit->calltime;

			*to++ = line->options & OPT(OVERHEAD) ? trace_output_delay_mark(ns) : ' ';
			*to++ = ' ';
			to = trace_fmt_lit(trace_graph_fmt_duration(to, ns), "|  ");
		} else {
			to = trace_fmt_lit(to, "              |  ");
		}
	}
	trace_seq_advance(line->s, trace_graph_fmt_indent(to, depth));
}

static noinline void print_task_switch(const struct line *line, pid_t next)
{
	static const char rule[] = " ------------------------------------------\n";
	char *to = trace_seq_room(line->s, 2 * sizeof(rule) + 4 * GRAPH_COLUMN_MAX);

	if (!to)
		return;
	to = trace_graph_fmt_cpu(trace_fmt_lit(to, rule), line->reader->iter.cpu);
	to = trace_fmt_lit(trace_graph_fmt_task(line->reader, to, line->view->pid), " => ");
	to = trace_fmt_lit(trace_graph_fmt_task(line->reader, to, next), "\n");
	trace_seq_advance(line->s, trace_fmt_lit(trace_fmt_lit(to, rule), "\n"));
}

static noinline void print_irq_marker(const struct line *line, const char *arrow)
{
	bool column = line->options & OPT(DURATION) && has_context(line);
	char *to = fmt_context(line);

	if (to)
		trace_seq_advance(line->s, to);
	trace_seq_printf(line->s, column ? "  %s |\n" : "%s\n", arrow);
}

/* Interrupt entry functions are in .irqentry.text, or the architecture knows their names. */
static noinline bool is_irq_handler(const struct line *line, unsigned long ip)
{
	struct trace_seq *name __maybe_unused = &line->reader->iter.tmp_seq;

	if (ip >= (unsigned long)__irqentry_text_start && ip < (unsigned long)__irqentry_text_end)
		return true;
#ifdef arch_trace_is_irq_handler
	trace_seq_init(name);
	trace_sym_print(line->reader->iter.names, name, ip, SYM_BARE);
	trace_seq_putc(name, '\0');
	return arch_trace_is_irq_handler(name->buffer);
#else
	return false;
#endif
}

/* funcgraph-irqs also hides interrupts that were recorded while it was on. */
static bool is_hidden(const struct line *line)
{
	return unlikely(line->view->in_irq) && !(line->options & OPT(IRQS));
}

static bool shows_retval(const struct line *line, const struct graph_exit_record *exit)
{
	if (unlikely(line->options & OPT(RETVAL)))
		return !trace_output_returns_void(line->reader, exit->func);
	return line->options & OPT(ERRORS) && !trace_graph_cannot_fail(exit->func);
}

static void print_retval(const struct line *line, const struct graph_exit_record *exit)
{
	int err = graph_errno(graph_exit_retval(exit));
	const char *name = err && line->options & OPT(ERRORS) ? errname(-err) : NULL;

	/* The stock kernels that have funcgraph-retaddr all print "ret=". */
	if (line->options & OPT(RETADDR))
		trace_seq_lit(line->s, " ret=");
	else
		trace_seq_lit(line->s, TRACE_GRAPH_RETVAL_TEXT);
	if (err && !(line->options & OPT(RETVAL_HEX))) {
		trace_seq_lit(line->s, "-");
		trace_seq_dec(line->s, -err, 0);
	} else {
		trace_seq_lit(line->s, "0x");
		trace_seq_hex(line->s, graph_exit_retval(exit));
	}
	if (name)
		trace_seq_printf(line->s, " %s", name);
}

static bool has_details(const struct line *line)
{
	return unlikely(line->reader->iter.ent_size >= sizeof(struct graph_detailed_record));
}

/* Print the rest of an entry's line, after the name. @exit is NULL unless the call is a leaf. */
static noinline void print_details(const struct line *line, const struct graph_exit_record *exit, bool value)
{
	struct text_reader *reader = line->reader;
	const struct graph_detailed_record *record = (const void *)reader->iter.ent;
	bool detailed = has_details(line);
	bool caller = detailed && record->shows_caller;

	if (detailed && record->shows_args)
		trace_output_args(reader, record->entry.func, record->args);
	else
		trace_seq_lit(line->s, "()");
	trace_seq_puts(line->s, exit ? ";" : " {");
	if (caller || value)
		trace_seq_lit(line->s, " /*");
	if (caller) {
		trace_seq_lit(line->s, " <-");
		trace_output_sym(reader, record->caller, SYM_OFFSET);
		if (text_option(reader, OPT_SYM_ADDR))
			trace_seq_printf(line->s, " <%016lx>", record->caller);
	}
	if (value)
		print_retval(line, exit);
	trace_seq_puts(line->s, caller || value ? " */\n" : "\n");
}

static noinline void print_parts(const struct line *line, const struct graph_exit_record *exit)
{
	if (!trace_graph_add_parts(line->reader, &line->view->parts, exit))
		return;
	print_columns(line, NULL, exit->depth);
	trace_graph_print_causes(line->reader, &line->view->parts);
}

static void print_leaf(const struct line *line, const struct graph_exit_record *exit)
{
	bool value = shows_retval(line, exit);

	print_columns(line, exit, exit->depth);
	trace_output_sym(line->reader, exit->func, SYM_MODULE);
	if (has_details(line) || value)
		print_details(line, exit, value);
	else
		trace_seq_lit(line->s, "();\n");
	if (unlikely(line->view->parts.next.ent.type))
		print_parts(line, exit);
}

/* Print a closing brace, with the function's name if the opening brace was not printed. */
static void print_brace(const struct line *line, const struct graph_exit_record *exit)
{
	bool value = shows_retval(line, exit);

	print_columns(line, exit, exit->depth);
	if (value || line->options & OPT(TAIL) || line->view->open[exit->depth] != exit->func) {
		trace_seq_lit(line->s, "} /* ");
		trace_output_sym(line->reader, exit->func, SYM_MODULE);
		if (value)
			print_retval(line, exit);
		trace_seq_lit(line->s, " */\n");
	} else {
		trace_seq_lit(line->s, "}\n");
	}
	if (unlikely(line->view->parts.next.ent.type))
		print_parts(line, exit);
	if (line->options & OPT(OVERRUN))
		trace_seq_printf(line->s, " (Overruns: %u)\n", exit->overrun);
}

static void track_exit(const struct line *line, int depth)
{
	struct cpu_view *view = line->view;

	view->open[depth] = 0;
	view->depth = depth - 1;
	if (unlikely(view->in_irq) && depth <= view->irq_depth) {
		if (!is_hidden(line))
			print_irq_marker(line, "<==========");
		view->in_irq = false;
	}
}

static noinline const struct graph_exit_record *skip_parts(const struct line *line, const void *parts)
{
	const struct rb_record *next;

	keep_parts(&line->view->parts, parts);
	trace_output_skip(line->reader);
	next = trace_output_peek(line->reader);
	return next ? next->data : NULL;
}

/* Return: the exit of the current entry, if that is the next record of its CPU but for its parts. */
static const struct graph_exit_record *leaf_exit(const struct line *line)
{
	struct text_reader *reader = line->reader;
	const struct rb_record *next = trace_output_peek(reader);
	const struct graph_entry_record *entry = (const void *)reader->iter.ent;
	const struct graph_exit_record *exit = next ? next->data : NULL;

	if (exit && unlikely(exit->ent.type == RECORD_GRAPH_PARTS) && reader->origin != RB_OTHER_KERNEL)
		exit = skip_parts(line, exit);
	if (exit && exit->ent.type == RECORD_GRAPH_EXIT &&
	    exit->func == entry->func && exit->depth == entry->depth &&
	    exit->ent.pid == entry->ent.pid)
		return exit;
	return NULL;
}

static void draw_entry(const struct line *line)
{
	const struct graph_exit_record *exit = leaf_exit(line);
	const struct graph_entry_record *entry = (const void *)line->reader->iter.ent;
	struct cpu_view *view = line->view;

	if (unlikely(entry->ent.flags & TRACE_FLAG_HARDIRQ) && !view->in_irq &&
	    is_irq_handler(line, entry->func)) {
		view->in_irq = true;
		view->irq_depth = entry->depth;
		if (!is_hidden(line))
			print_irq_marker(line, "==========>");
	}

	if (exit) {
		if (!is_hidden(line))
			print_leaf(line, exit);
		track_exit(line, entry->depth);
		trace_output_skip(line->reader);
		return;
	}

	view->open[entry->depth] = entry->func;
	view->depth = entry->depth;
	if (is_hidden(line))
		return;
	print_columns(line, NULL, entry->depth);
	trace_output_sym(line->reader, entry->func, SYM_MODULE);
	if (has_details(line))
		print_details(line, NULL, false);
	else
		trace_seq_lit(line->s, "() {\n");
}

static void draw_exit(const struct line *line)
{
	const struct graph_exit_record *exit = (const void *)line->reader->iter.ent;

	if (!is_hidden(line))
		print_brace(line, exit);
	track_exit(line, exit->depth);
}

/* As in stock ftrace, a comment in an outermost call is not indented. */
static void draw_comment(const struct line *line)
{
	int depth = line->view->depth;

	print_columns(line, NULL, depth > 0 ? depth + 1 : 0);
	trace_graph_print_comment(line->reader);
}

/* The two ends of a critical section are function records, shown as calls of no duration. */
static noinline void draw_function(const struct line *line)
{
	const struct function_record *call = (const void *)line->reader->iter.ent;

	print_leaf(line, &(struct graph_exit_record){ .func = call->ip });
}

/*
 * Stack traces keep their default output, as do function records outside a latency report, and
 * graph records whose depth this kernel cannot have written.
 */
static bool is_drawn(const struct trace_entry *ent, unsigned long options)
{
	switch (ent->type) {
	case RECORD_GRAPH_ENTRY:
		return (u64)((const struct graph_entry_record *)ent)->depth < FGRAPH_MAX_FRAMES;
	case RECORD_GRAPH_EXIT:
		return (u32)((const struct graph_exit_record *)ent)->depth < FGRAPH_MAX_FRAMES;
	case RECORD_FUNCTION:
		return options & IN_REPORT;
	default:
		return ent->type != RECORD_KERNEL_STACK;
	}
}

static bool draw_line(struct text_reader *reader, unsigned long options)
{
	const struct trace_entry *ent = reader->iter.ent;
	struct cpu_view *view = (struct cpu_view *)reader->state + reader->iter.cpu;
	const struct line line = {
		.reader = reader, .s = &reader->iter.seq, .view = view, .options = options,
	};

	if (!is_drawn(ent, options))
		return false;
	if (unlikely(view->pid != ent->pid) && view->seen)
		print_task_switch(&line, ent->pid);
	view->pid = ent->pid;
	view->seen = true;
	/* The handler's exit may have been lost. */
	if (unlikely(view->in_irq) && !(ent->flags & TRACE_FLAG_HARDIRQ))
		view->in_irq = false;

	if (ent->type == RECORD_GRAPH_ENTRY)
		draw_entry(&line);
	else if (ent->type == RECORD_GRAPH_EXIT)
		draw_exit(&line);
	else if (ent->type == RECORD_GRAPH_PARTS && reader->origin != RB_OTHER_KERNEL)
		keep_parts(&view->parts, ent);
	else if (ent->type == RECORD_FUNCTION)
		draw_function(&line);
	else
		draw_comment(&line);
	return true;
}

static void print_flags_legend(struct trace_seq *s, unsigned long options)
{
	static const char * const legend[] = {
		"  _-----=> irqs-off        ",
		" / _----=> need-resched    ",
		"| / _---=> hardirq/softirq ",
		"|| / _--=> preempt-depth   ",
		"||| /                      ",
	};
	int indent = (options & (OPT(ABSTIME) | IN_REPORT) ? 16 : 0) +
		     (options & OPT(CPU) ? 4 : 0) + (options & OPT(PROC) ? 17 : 0);

	for (int i = 0; i < ARRAY_SIZE(legend); i++)
		trace_seq_printf(s, "#%*s%s\n", indent, "", legend[i]);
}

static void draw_header(struct text_reader *reader, unsigned long options)
{
	bool latency = text_option(reader, OPT_LATENCY_FORMAT);
	struct trace_seq *s = &reader->iter.seq;
	const struct {
		bool shown;
		const char *rows[2];
	} columns[] = {
		{ true,			   { "#", "#" } },
		{ options & OPT(ABSTIME),  { "     TIME       ", "      |         " } },
		{ options & IN_REPORT,	   { "   REL TIME     ", "      |         " } },
		{ options & OPT(CPU),	   { " CPU", " |  " } },
		{ options & OPT(PROC),	   { "  TASK/PID       ", "   |    |        " } },
		{ latency,		   { "||||   ", "||||   " } },
		{ options & OPT(DURATION), { "  DURATION   ", "   |   |      " } },
		{ true,			   { "               FUNCTION CALLS\n",
					     "               |   |   |   |\n" } },
	};

	trace_graph_print_notices(reader);
	if (!text_option(reader, OPT_CONTEXT_INFO) || (latency && !reader->entries))
		return;
	if (latency) {
		trace_output_lat_header(reader);
		print_flags_legend(s, options);
	}
	for (int row = 0; row < 2; row++) {
		for (int i = 0; i < ARRAY_SIZE(columns); i++) {
			if (columns[i].shown)
				trace_seq_puts(s, columns[i].rows[row]);
		}
	}
}

static void graph_header(struct text_reader *reader)
{
	draw_header(reader, trace_graph_flags(reader->iter.tr));
}

static bool graph_line(struct text_reader *reader)
{
	return draw_line(reader, trace_graph_flags(reader->iter.tr));
}

const struct text_style trace_graph_style = {
	.cpu_state_size	= sizeof(struct cpu_view),
	.header		= graph_header,
	.line		= graph_line,
};

static bool wants_graph(const struct trace_array *tr)
{
	return option_bit_on(tr, OPT_DISPLAY_GRAPH);
}

static void latency_header(struct text_reader *reader)
{
	draw_header(reader, REPORT_OPTIONS);
}

static bool latency_line(struct text_reader *reader)
{
	return draw_line(reader, REPORT_OPTIONS);
}

const struct text_style trace_graph_latency_style = {
	.cpu_state_size	= sizeof(struct cpu_view),
	.applies	= wants_graph,
	.header		= latency_header,
	.line		= latency_line,
};
