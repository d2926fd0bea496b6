// SPDX-License-Identifier: GPL-2.0
/* The pieces of text that call graphs, duration lists and profiles have in common. */
#include "tracers/graph/graph.h"

#define TASK_WIDTH	14
#define TASK_NAME_MAX	7

/* " 3) ", as wide as the highest CPU needs. */
char *trace_graph_fmt_cpu(char *to, int cpu)
{
	*to++ = ' ';
	if (nr_cpu_ids <= 10)
		*to++ = '0' + cpu;
	else
		to = trace_fmt_dec(to, cpu, 2 + (nr_cpu_ids > 100) + (nr_cpu_ids > 1000));
	return trace_fmt_lit(to, ") ");
}

/* "name-pid", centred. */
char *trace_graph_fmt_task(struct text_reader *reader, char *to, pid_t pid)
{
	char text[TEXT_COMM_SIZE + DECIMAL_DIGITS], *end;
	int len, pad;

	end = text + min(trace_output_comm(reader, pid, text), TASK_NAME_MAX);
	*end++ = '-';
	len = trace_fmt_dec(end, (unsigned int)pid, 0) - text;

	pad = max(TASK_WIDTH - len, 0);
	memset(to, ' ', TASK_WIDTH);
	memcpy(to + pad / 2, text, len);
	return to + len + pad;
}

/* "12.345 us   ". Decimals are dropped to keep the number within seven digits. */
char *trace_graph_fmt_duration(char *to, u64 ns)
{
	char *number = to;
	int whole;

	to = trace_fmt_dec(to, ns / NSEC_PER_USEC, 0);
	whole = to - number;
	if (whole < 7) {
		*to++ = '.';
		trace_fmt_digits(to, ns % NSEC_PER_USEC, 3);
		to += min(3, 7 - whole);
	}
	memcpy(to, " us     ", 8);
	return max(to, number + 8) + 4;
}

/* Print a record that is not a call as a C comment, and end the line. */
void trace_graph_print_comment(struct text_reader *reader)
{
	struct trace_seq *s = &reader->iter.seq;
	u16 type = reader->iter.ent->type;

	trace_seq_lit(s, "/* ");
	if (type == RECORD_PRINT || type == RECORD_BPRINT || type == RECORD_BPUTS)
		trace_output_message(reader);
	else
		trace_output_body(reader);
	while (!s->full && (trace_seq_buffer_ptr(s)[-1] == '\n' || trace_seq_buffer_ptr(s)[-1] == '\r'))
		trace_seq_advance(s, trace_seq_buffer_ptr(s) - 1);
	trace_seq_lit(s, " */\n");
}
