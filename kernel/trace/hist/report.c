// SPDX-License-Identifier: GPL-2.0
/* Printing the text of the hist file. */
#include <linux/sched/signal.h>
#include <linux/seq_file.h>

#include "events/syscalls/syscalls.h"
#include "hist/report.h"
#include "lib/seq.h"
#include "lib/viewpoint.h"
#include "output/fields.h"

#define GRAPH_WIDTH 20

/* Escapes the string: any user can set a task's name, and must not forge a row with it. */
static void print_string(struct seq_file *m, const void *value, int width)
{
	for (const char *text = value; *text; text++, width--) {
		char letter = escape_letter(*text);

		if (letter) {
			seq_putc(m, '\\');
			width--;
		}
		seq_putc(m, letter ?: *text);
	}
	seq_printf(m, "%*s", max(width, 0), "");
}

static void print_stack(struct seq_file *m, const u64 *value)
{
	const unsigned long *stack = (const unsigned long *)value;

	for (unsigned long i = 1; i <= stack[0]; i++)
		seq_printf(m, "%9s%pS\n", "", (void *)stack[i]);
}

static void print_by_type(struct seq_file *m, const struct hist_type *type, u64 value)
{
	if (type->filter_type == FILTER_IPV4)
		seq_printf(m, "%15pI4h", &(u32){ value });
	else if (type->filter_type == FILTER_ERRNO && errno_name(value))
		seq_printf(m, "%10s", errno_name(value));
	else
		seq_printf(m, type->is_signed ? "%10lld" : "%10llu", value);
}

static void print_cgroup(struct seq_file *m, u64 id)
{
	u64 path[MAX_HIST_TEXT / sizeof(u64)];

	if (!trace_cgroup_get_path(id, (char *)path, sizeof(path)))
		strscpy((char *)path, "(removed)", sizeof(path));
	print_string(m, path, 50);
	seq_printf(m, "[%10llu]", id);
}

static void print_number(struct seq_file *m, const struct hist_term *key, u64 value,
			 const u64 *comm)
{
	switch (key->modifier) {
	case MOD_HEX:
		seq_printf(m, "%llx", value);
		break;
	case MOD_SYM:
		seq_printf(m, "[%llx] %-45ps", value, (void *)(unsigned long)value);
		break;
	case MOD_SYM_OFFSET:
		seq_printf(m, "[%llx] %-55pS", value, (void *)(unsigned long)value);
		break;
	case MOD_EXECNAME:
		print_string(m, comm, TASK_COMM_LEN);
		seq_printf(m, "[%10llu]", value);
		break;
	case MOD_PATH:
		print_cgroup(m, value);
		break;
	case MOD_SYSCALL:
		seq_printf(m, "%-30s[%3llu]", event_syscall_name(value) ?: "unknown_syscall", value);
		break;
	case MOD_LOG2:
		seq_printf(m, "~ 2^%-2llu", value);
		break;
	case MOD_BUCKETS:
		seq_printf(m, "~ %llu-%llu", value, value + key->step->constant - 1);
		break;
	default:
		print_by_type(m, &key->step->type, value);
	}
}

/* @when selects the module symbols for a key that has code addresses. */
static void print_key(struct seq_file *m, const struct hist *hist, const u64 *words,
		      const u64 *comm, const u64 *when)
{
	bool has_stack = false;

	scoped_viewpoint(when);
	for (unsigned int i = 0; i < hist->nr_keys; i++) {
		const struct hist_term *key = &hist->keys[i];
		const u64 *value = hist_key_part(hist, words, i);
		enum hist_value_kind kind = key->step->type.kind;

		seq_puts(m, i ? ", " : "{ ");
		if (kind == HIST_STACK) {
			seq_printf(m, key->step->op == OP_STACK ? "%s:\n" : "%s", key->text);
			print_stack(m, value);
			has_stack = true;
		} else if (kind == HIST_STRING) {
			seq_printf(m, "%s: ", key->label);
			print_string(m, value, 50);
		} else {
			seq_printf(m, "%s: ", key->label);
			print_number(m, key, *value, comm);
		}
	}
	seq_puts(m, has_stack ? "}" : " }");
}

static void print_value(struct seq_file *m, const struct hist_term *value, u64 sum, u64 total,
			u64 maximum)
{
	unsigned int share;

	if (value->modifier == MOD_PERCENT && sum > total) {
		/* The total has overflowed, or some sums are negative. */
		seq_printf(m, "  %s (%%):[ERROR]", value->label);
	} else if (value->modifier == MOD_PERCENT) {
		share = sum ? mul_u64_u64_div_u64(sum, 10000, total) : 0;
		seq_printf(m, "  %s (%%): %3u.%02u", value->label, share / 100, share % 100);
	} else if (value->modifier == MOD_GRAPH) {
		share = sum ? mul_u64_u64_div_u64(sum, GRAPH_WIDTH, maximum) : 0;
		seq_printf(m, "  %s: ", value->label);
		for (unsigned int i = 0; i < GRAPH_WIDTH; i++)
			seq_putc(m, i < share ? '#' : ' ');
	} else {
		seq_printf(m, value->modifier == MOD_HEX ? "  %s: %10llx" : "  %s: %10llu", value->label,
			   sum);
	}
}

/* An empty cell reads as zeroes. A writer holds a cell only briefly, so this reader retries. */
static bool read_cell(struct hist_cell *cell, u64 *words, unsigned int count)
{
	int err;

	while ((err = hist_cell_read(cell, words, count, false)) == -EBUSY &&
	       !fatal_signal_pending(current))
		cond_resched();
	if (err)
		memset(words, 0, count * sizeof(u64));
	return !err;
}

static void print_saved(struct seq_file *m, const struct hist_action *action,
			struct hist_entry *entry, u64 *words)
{
	read_cell(hist_cell_at(entry, action->cell), words, action->cell_words);
	scoped_viewpoint(&words[SAVED_TIME]);
	words += SAVED_VALUES;
	for (unsigned int i = 0; i < action->nr_parameters; i++) {
		const struct hist_step *step = action->parameters[i].step;

		seq_printf(m, "  %s:", action->arguments[i]);
		if (step->type.kind == HIST_NUMBER) {
			seq_printf(m, " %10llu", *words);
		} else if (step->type.kind == HIST_STRING) {
			seq_putc(m, ' ');
			print_string(m, words, 32);
		} else {
			seq_putc(m, '\n');
			print_stack(m, words);
		}
		words += step->words;
	}
}

void hist_print_row(struct seq_file *m, const struct hist_report *report, const struct hist_row *row,
		    u64 *words)
{
	const struct hist *hist = report->hist;
	const struct hist_action *action;

	if (hist->comm_cell)
		read_cell(hist_cell_at(row->entry, hist->comm_cell), words, COMM_WORDS);
	print_key(m, hist, row->entry->words, words, &row->entry->words[hist->ts_word]);
	if (!hist->hides_hitcount)
		seq_printf(m, " hitcount: %10llu", row->sums[0]);
	for (unsigned int i = 1; i <= hist->nr_values; i++)
		print_value(m, &hist->values[i - 1], row->sums[i], report->totals[i], report->maximum[i]);

	for_each_action(action, hist) {
		if (action->handler == ON_MATCH || action->id == DO_SNAPSHOT)
			continue;
		seq_printf(m, "\n\t%s: %10llu", action->handler == ON_MAX ? "max" : "changed",
			   atomic64_read(hist_counter(row->entry, action->tracker)));
		if (action->id == DO_SAVE)
			print_saved(m, action, row->entry, words);
	}
	seq_putc(m, '\n');
}

void hist_print_header(struct seq_file *m, const struct hist_report *report)
{
	seq_puts(m, "# event histogram\n#\n# trigger info: ");
	hist_show_command(m, report->hist);
	seq_puts(m, "\n#\n\n");
}

void hist_print_totals(struct seq_file *m, const struct hist_report *report, u64 *words)
{
	const struct hist_action *action;

	for_each_action(action, report->hist) {
		if (action->id != DO_SNAPSHOT || !read_cell(action->snap_cell, words, action->cell_words))
			continue;
		seq_puts(m, "\nSnapshot taken (see tracing/snapshot).  Details:\n");
		seq_printf(m, "\ttriggering value { %s }: %10llu\ttriggered by event with key: ",
			   action->prefix, words[SNAP_VALUE]);
		print_key(m, report->hist, words + SNAP_KEY, words + SNAP_COMM, words + SNAP_TIME);
		seq_putc(m, '\n');
	}
	seq_printf(m, "\nTotals:\n    Hits: %llu\n    Entries: %zu\n    Dropped: %llu\n",
		   report->totals[0], report->nr_rows, report->dropped);
}
