// SPDX-License-Identifier: GPL-2.0
/* The headers of "trace" under osnoise and timerlat. */
#include "tracers/osnoise/osnoise.h"

#define HEADER_LINES 9

/* The lines of both headers start alike. @rest has what follows from column 48 on. */
static void print_header(struct text_reader *reader, const char *const rest[HEADER_LINES])
{
	static const char *const starts[HEADER_LINES] = {
		"#                                _-----=> irqs-off",
		"#                               / _----=> need-resched",
		"#                              | / _---=> hardirq/softirq",
		"#                              || / _--=> preempt-depth",
		"#                              ||| / _-=> migrate-disable",
		"#                              |||| /     delay",
		"#                              |||||",
		"#           TASK-PID      CPU# |||||   TIMESTAMP",
		"#              | |         |   |||||      |",
	};

	for (int i = 0; i < HEADER_LINES; i++)
		trace_seq_printf(&reader->iter.seq, "%-*s%s\n", rest[i] ? 48 : 0, starts[i],
				 rest[i] ?: "");
}

static void osnoise_header(struct text_reader *reader)
{
	static const char *const rest[HEADER_LINES] = {
		[4] = "                         MAX",
		"                                  SINGLE      Interference counters:",
		"   RUNTIME      NOISE  %% OF CPU  NOISE    +-----------------------------+",
		"    IN US       IN US  AVAILABLE  IN US     HW    NMI    IRQ   SIRQ THREAD",
		"      |             |    |            |      |      |      |      |      |",
	};

	print_header(reader, rest);
}

static void timerlat_header(struct text_reader *reader)
{
	static const char *const rest[HEADER_LINES] = {
		[6] = "ACTIVATION",
		"   ID            CONTEXT                 LATENCY",
		"    |                  |                       |",
	};

	print_header(reader, rest);
}

const struct text_style osnoise_style = { .header = osnoise_header };
const struct text_style timerlat_style = { .header = timerlat_header };
