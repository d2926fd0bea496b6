// SPDX-License-Identifier: GPL-2.0
/* The lines at the top of the file "trace". */
#include <linux/cred.h>
#include <linux/preempt.h>
#include <linux/utsname.h>

#include "output/internal.h"

/* Draws the line from each flag's label down to its column. */
static void print_legend(struct trace_seq *s, int column, const char *const *labels, int count,
			 int width)
{
	for (int i = 0; i <= count; i++) {
		int bars = max(i - 1, 0);

		trace_seq_printf(s, "#%*s%.*s %s", column, "", bars, "|||||", i ? "/" : "");
		if (i < count)
			trace_seq_printf(s, " _%.*s=> %-*s\n", count - i, "------", width, labels[i]);
		else
			trace_seq_printf(s, "     %-*s\n", width, "delay");
	}
}

static const char *const labels[] = {
	"CPU#", "irqs-off/BH-disabled", "need-resched", "hardirq/softirq", "preempt-depth",
	"migrate-disable",
};

static void print_counts(struct text_reader *reader)
{
	trace_seq_printf(&reader->iter.seq, "# entries-in-buffer/entries-written: %llu/%llu   #P:%d\n#\n",
			 reader->entries, reader->entries + reader->overrun, num_online_cpus());
}

static void print_columns(struct text_reader *reader)
{
	bool tgid = text_option(reader, OPT_RECORD_TGID);
	struct trace_seq *s = &reader->iter.seq;

	print_counts(reader);
	if (!text_option(reader, OPT_IRQ_INFO)) {
		trace_seq_printf(s, "#           TASK-PID    %s CPU#     TIMESTAMP  FUNCTION\n",
				 tgid ? "   TGID   " : "");
		trace_seq_printf(s, "#              | |      %s   |         |         |\n",
				 tgid ? "     |    " : "");
		return;
	}
	print_legend(s, tgid ? 40 : 30, labels + 1, ARRAY_SIZE(labels) - 1, 0);
	trace_seq_printf(s, "#           TASK-PID  %s   CPU#  |||||  TIMESTAMP  FUNCTION\n",
			 tgid ? "     TGID " : "");
	trace_seq_printf(s, "#              | |    %s     |   |||||     |         |\n",
			 tgid ? "       |  " : "");
}

static void print_section_ip(struct text_reader *reader, const char *label, unsigned long ip)
{
	trace_seq_printf(&reader->iter.seq, "#  => %-12s", label);
	trace_output_addr(reader, ip);
	trace_seq_putc(&reader->iter.seq, '\n');
}

/* Without a latency tracer the report is all zeroes, and the header prints those. */
void trace_output_lat_header(struct text_reader *reader)
{
	const struct latency_report *report = &reader->report;
	struct trace_seq *s = &reader->iter.seq;

	trace_seq_printf(s, "# %s latency trace v1.1.5 on %s\n", reader->tracer->name,
			 init_utsname()->release);
	trace_seq_puts(s, "# --------------------------------------------------------------------\n");
	trace_seq_printf(s, "# latency: %llu us, #%llu/%llu, CPU#%d | (M:%s %s #P:%d)\n",
			 report->length / NSEC_PER_USEC, reader->entries,
			 reader->entries + reader->overrun, report->cpu, trace_preempt_model(),
			 "VP:0, KP:0, SP:0 HP:0", num_online_cpus());
	trace_seq_puts(s, "#    -----------------\n#    | task: ");
	trace_seq_escaped(s, report->comm, strnlen(report->comm, TASK_COMM_LEN));
	trace_seq_printf(s, "-%d (uid:%d nice:%d policy:%d rt_prio:%d)\n#    -----------------\n",
			 report->pid, from_kuid_munged(current_user_ns(), report->uid), report->nice,
			 report->policy, report->rt_priority);
	if (report->first_call.ip) {
		print_section_ip(reader, "started at:", report->started_at);
		print_section_ip(reader, "ended at:", report->ended_at);
		trace_seq_puts(s, "#\n");
	}
	trace_seq_puts(s, "#\n");
}

static void print_latency_columns(struct text_reader *reader)
{
	struct trace_seq *s = &reader->iter.seq;

	trace_output_lat_header(reader);
	if (text_option(reader, OPT_VERBOSE))
		return;
	print_legend(s, 18, labels, ARRAY_SIZE(labels), 16);
	trace_seq_printf(s, "%-47s\n%-45s\n", "#  cmd     pid     |||||| time  |   caller",
			 "#     \\   /        ||||||  \\    |    /");
}

/*
 * The start of a critical section is not written to the ring buffer, because nearly all
 * sections are too short to keep. Its line is printed from the report.
 */
static void print_first_call(struct text_reader *reader)
{
	const struct latency_report *report = &reader->report;
	struct trace_iterator *iter = &reader->iter;
	u64 next = reader->nr_ready ? reader->heap[0]->head.ts : report->start;

	iter->ent = &report->first_call.ent;
	iter->ent_size = sizeof(report->first_call);
	iter->ts = report->start;
	iter->cpu = report->cpu;
	reader->known_tasks = 0;
	reader->last_printer = NULL;
	if (reader->style && reader->style->line(reader))
		return;
	if (text_option(reader, OPT_CONTEXT_INFO) && text_option(reader, OPT_LATENCY_FORMAT))
		trace_output_lat_context(reader, &iter->seq, iter->ent, next - report->start);
	else if (text_option(reader, OPT_CONTEXT_INFO))
		trace_output_context(reader);
	trace_output_body(reader);
}

static bool has_own_header(const struct text_reader *reader)
{
	return reader->style && reader->style->header;
}

static bool has_default_columns(const struct text_reader *reader)
{
	return !has_own_header(reader) && text_option(reader, OPT_CONTEXT_INFO) &&
	       !text_option(reader, OPT_LATENCY_FORMAT) && !text_option(reader, OPT_VERBOSE);
}

/* The default header always has the entry counts. Other layouts get them after an overrun. */
static void print_lost_counts(struct text_reader *reader)
{
	struct trace_seq *s = &reader->iter.seq;

	if (reader->incomplete)
		trace_seq_puts(s, "# incomplete: records of this report were lost; the buffer was too small, or being changed\n#\n");
	else if (reader->report.overlaps)
		trace_seq_puts(s, "# incomplete: the first records of this wait went to the report of a shorter one\n#\n");
	if (reader->dropped)
		trace_seq_printf(s, "# records-dropped: %llu\n#\n", reader->dropped);
	if (reader->overrun && !has_default_columns(reader))
		print_counts(reader);
}

void trace_output_header(struct text_reader *reader)
{
	trace_seq_printf(&reader->iter.seq, "# tracer: %s\n#\n", reader->tracer->name);
	trace_parts_print_header(reader->iter.tr, &reader->iter.seq);
	print_lost_counts(reader);
	/* The functions and the task of a latency report are named as they were at its start. */
	trace_viewpoint_enter(&reader->view, READ_ONCE(reader->iter.tr->clock), &reader->report.start);
	if (has_own_header(reader))
		reader->style->header(reader);
	else if (has_default_columns(reader))
		print_columns(reader);
	else if (text_option(reader, OPT_CONTEXT_INFO) && text_option(reader, OPT_LATENCY_FORMAT) &&
		 reader->entries)
		print_latency_columns(reader);
	if (reader->report.first_call.ip)
		print_first_call(reader);
	trace_viewpoint_leave(&reader->view);
}
