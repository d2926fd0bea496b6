// SPDX-License-Identifier: GPL-2.0
/*
 * A call graph as text. Each line is some optional columns, then C:
 *
 *	 1)               |  vfs_read() {
 *	 1)   0.210 us    |    rw_verify_area();
 *	 1)   1.830 us    |  }
 *
 * A record tells its own depth, so any stretch of a ring can be drawn. What is
 * remembered for each CPU only folds, names and marks.
 */
#include <asm/trace_arch.h>
#include <linux/errname.h>

#include "tracers/graph/graph.h"

#define OPT(name)	BIT(GRAPH_OPT_##name)

/* A latency report has fixed columns, the first being the time since its stretch began. */
#define IN_STRETCH	BIT(GRAPH_OPTIONS)
#define STRETCH_OPTIONS	(IN_STRETCH | OPT(CPU) | OPT(PROC) | OPT(DURATION) | OPT(OVERHEAD) | OPT(IRQS))

/**
 * struct cpu_view - where the drawing of one CPU stands
 * @pid: of the last record
 * @seen: there has been one
 * @in_irq: the marker of an interrupt handler is open
 * @irq_depth: at this depth
 * @depth: of the call that a comment would be in
 * @open: for each depth, the function whose opening line is the last one there
 */
struct cpu_view {
	pid_t		pid;
	bool		seen;
	bool		in_irq;
	int		irq_depth;
	int		depth;
	unsigned long	open[FGRAPH_MAX_FRAMES];
};

/* The line in hand. */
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

/* Time, CPU, task and flags. Return: where to go on, with room for the indent; or NULL. */
static __always_inline char *put_context(const struct line *line)
{
	const struct trace_iterator *iter = &line->reader->iter;
	char *to = trace_seq_room(line->s, GRAPH_LEAD_MAX);

	if (!to || !has_context(line))
		return to;
	if (line->options & OPT(ABSTIME)) {
		to = trace_fmt_dec(to, iter->ts / NSEC_PER_SEC, 5);
		*to++ = '.';
		to = trace_fmt_lit(trace_fmt_digits(to, iter->ts / NSEC_PER_USEC, 6), " |  ");
	} else if (line->options & IN_STRETCH) {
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

/* All that comes before the C. Only a line that ends a call has a duration. */
static void put_lead(const struct line *line, const struct graph_exit_record *exit,
		     unsigned int depth)
{
	char *to = put_context(line);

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

static noinline void put_task_switch(const struct line *line, pid_t next)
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

static noinline void put_irq_marker(const struct line *line, const char *arrow)
{
	bool column = line->options & OPT(DURATION) && has_context(line);
	char *to = put_context(line);

	if (to)
		trace_seq_advance(line->s, to);
	trace_seq_printf(line->s, column ? "  %s |\n" : "%s\n", arrow);
}

/* The functions where an interrupt starts have a section of their own, or else known names. */
static noinline bool is_irq_handler(const struct line *line, unsigned long ip)
{
	struct trace_seq *name __maybe_unused = &line->reader->iter.tmp_seq;

	if (ip >= (unsigned long)__irqentry_text_start && ip < (unsigned long)__irqentry_text_end)
		return true;
#ifdef arch_trace_is_irq_handler
	trace_seq_init(name);
	trace_sym_print(line->reader->names, name, ip, SYM_BARE);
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

static bool shows_value(const struct line *line, const struct graph_exit_record *exit)
{
	return line->options & OPT(RETVAL) ||
	       (line->options & OPT(ERRORS) && !trace_graph_cannot_fail(exit->func));
}

static void put_value(const struct line *line, const struct graph_exit_record *exit)
{
	int err = graph_errno(graph_exit_retval(exit));
	const char *name = err && line->options & OPT(ERRORS) ? errname(-err) : NULL;

	/* Each as the kernels have it that brought the option. */
	if (line->options & OPT(RETADDR))
		trace_seq_lit(line->s, " ret=");
	else
		trace_seq_lit(line->s, " = ");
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

/* All of an entry's line after the name. It has an @exit if the call is a leaf. */
static noinline void put_details(const struct line *line, const struct graph_exit_record *exit)
{
	struct text_reader *reader = line->reader;
	const struct graph_detailed_record *record = (const void *)reader->iter.ent;
	bool detailed = has_details(line);
	bool caller = detailed && record->shows_caller, value = exit && shows_value(line, exit);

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
		put_value(line, exit);
	trace_seq_puts(line->s, caller || value ? " */\n" : "\n");
}

static void put_leaf(const struct line *line, const struct graph_exit_record *exit)
{
	put_lead(line, exit, exit->depth);
	trace_output_sym(line->reader, exit->func, SYM_MODULE);
	if (has_details(line) || shows_value(line, exit))
		put_details(line, exit);
	else
		trace_seq_lit(line->s, "();\n");
}

/* The brace is named if its partner is not in sight. */
static void put_brace(const struct line *line, const struct graph_exit_record *exit)
{
	bool value = shows_value(line, exit);

	put_lead(line, exit, exit->depth);
	if (value || line->options & OPT(TAIL) || line->view->open[exit->depth] != exit->func) {
		trace_seq_lit(line->s, "} /* ");
		trace_output_sym(line->reader, exit->func, SYM_MODULE);
		if (value)
			put_value(line, exit);
		trace_seq_lit(line->s, " */\n");
	} else {
		trace_seq_lit(line->s, "}\n");
	}
	if (line->options & OPT(OVERRUN))
		trace_seq_printf(line->s, " (Overruns: %u)\n", exit->overrun);
}

static void note_exit(const struct line *line, int depth)
{
	struct cpu_view *view = line->view;

	view->open[depth] = 0;
	view->depth = depth - 1;
	if (unlikely(view->in_irq) && depth <= view->irq_depth) {
		if (!is_hidden(line))
			put_irq_marker(line, "<==========");
		view->in_irq = false;
	}
}

/* Return: the exit of the current entry, if that is the very next record of its CPU. */
static const struct graph_exit_record *own_exit(struct text_reader *reader)
{
	const struct rb_record *next = trace_output_peek(reader);
	const struct graph_entry_record *entry = (const void *)reader->iter.ent;
	const struct graph_exit_record *exit = next ? next->data : NULL;

	if (exit && exit->ent.type == RECORD_GRAPH_EXIT &&
	    exit->func == entry->func && exit->depth == entry->depth &&
	    exit->ent.pid == entry->ent.pid)
		return exit;
	return NULL;
}

static void draw_entry(const struct line *line)
{
	const struct graph_exit_record *exit = own_exit(line->reader);
	const struct graph_entry_record *entry = (const void *)line->reader->iter.ent;
	struct cpu_view *view = line->view;

	if (unlikely(entry->ent.flags & TRACE_FLAG_HARDIRQ) && !view->in_irq &&
	    is_irq_handler(line, entry->func)) {
		view->in_irq = true;
		view->irq_depth = entry->depth;
		if (!is_hidden(line))
			put_irq_marker(line, "==========>");
	}

	if (exit) {
		if (!is_hidden(line))
			put_leaf(line, exit);
		note_exit(line, entry->depth);
		trace_output_skip(line->reader);
		return;
	}

	view->open[entry->depth] = entry->func;
	view->depth = entry->depth;
	if (is_hidden(line))
		return;
	put_lead(line, NULL, entry->depth);
	trace_output_sym(line->reader, entry->func, SYM_MODULE);
	if (has_details(line))
		put_details(line, NULL);
	else
		trace_seq_lit(line->s, "() {\n");
}

static void draw_exit(const struct line *line)
{
	const struct graph_exit_record *exit = (const void *)line->reader->iter.ent;

	if (!is_hidden(line))
		put_brace(line, exit);
	note_exit(line, exit->depth);
}

/* As ever, a comment in an outermost call stands level with it. */
static void draw_comment(const struct line *line)
{
	int depth = line->view->depth;

	put_lead(line, NULL, depth > 0 ? depth + 1 : 0);
	trace_graph_print_comment(line->reader);
}

/* The two ends of a stretch are function records, and take no time. */
static noinline void draw_instant(const struct line *line)
{
	const struct function_record *call = (const void *)line->reader->iter.ent;

	put_leaf(line, &(struct graph_exit_record){ .func = call->ip });
}

/* Stacks and other function records keep their usual lines. So does what cannot be ours. */
static bool is_drawn(const struct trace_entry *ent, unsigned long options)
{
	switch (ent->type) {
	case RECORD_GRAPH_ENTRY:
		return (u32)((const struct graph_entry_record *)ent)->depth < FGRAPH_MAX_FRAMES;
	case RECORD_GRAPH_EXIT:
		return (u32)((const struct graph_exit_record *)ent)->depth < FGRAPH_MAX_FRAMES;
	case RECORD_FUNCTION:
		return options & IN_STRETCH;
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
		put_task_switch(&line, ent->pid);
	view->pid = ent->pid;
	view->seen = true;
	/* The handler's exit may have been lost. */
	if (unlikely(view->in_irq) && !(ent->flags & TRACE_FLAG_HARDIRQ))
		view->in_irq = false;

	if (ent->type == RECORD_GRAPH_ENTRY)
		draw_entry(&line);
	else if (ent->type == RECORD_GRAPH_EXIT)
		draw_exit(&line);
	else if (ent->type == RECORD_FUNCTION)
		draw_instant(&line);
	else
		draw_comment(&line);
	return true;
}

static void put_flags_legend(struct trace_seq *s, unsigned long options)
{
	static const char * const legend[] = {
		"  _-----=> irqs-off        ",
		" / _----=> need-resched    ",
		"| / _---=> hardirq/softirq ",
		"|| / _--=> preempt-depth   ",
		"||| /                      ",
	};
	int indent = (options & (OPT(ABSTIME) | IN_STRETCH) ? 16 : 0) +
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
		{ options & IN_STRETCH,	   { "   REL TIME     ", "      |         " } },
		{ options & OPT(CPU),	   { " CPU", " |  " } },
		{ options & OPT(PROC),	   { "  TASK/PID       ", "   |    |        " } },
		{ latency,		   { "||||   ", "||||   " } },
		{ options & OPT(DURATION), { "  DURATION   ", "   |   |      " } },
		{ true,			   { "               FUNCTION CALLS\n",
					     "               |   |   |   |\n" } },
	};

	trace_graph_print_overruns(reader);
	if (!text_option(reader, OPT_CONTEXT_INFO) || (latency && !reader->entries))
		return;
	if (latency) {
		trace_output_lat_header(reader);
		put_flags_legend(s, options);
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

static void stretch_header(struct text_reader *reader)
{
	draw_header(reader, STRETCH_OPTIONS);
}

static bool stretch_line(struct text_reader *reader)
{
	return draw_line(reader, STRETCH_OPTIONS);
}

const struct text_style trace_graph_latency_style = {
	.cpu_state_size	= sizeof(struct cpu_view),
	.applies	= wants_graph,
	.header		= stretch_header,
	.line		= stretch_line,
};
