// SPDX-License-Identifier: GPL-2.0
/* The columns before a record's own text: task, CPU, flags and time. */
#include "output/internal.h"

/* Returns whether the name is right for later records too. PIDs of an earlier boot have no name. */
static bool find_task(struct text_reader *reader, pid_t pid, struct task_name *name)
{
	if (reader->origin == RB_THIS_BOOT || !pid)
		return trace_comm_find(pid, &reader->view, name);
	*name = (struct task_name){ pid, 0, "<...>" };
	return false;
}

static unsigned int escape_comm(const struct task_name *name, char comm[TEXT_COMM_SIZE])
{
	char *to = comm;

	for (const char *from = name->comm; *from; from++) {
		char letter = escape_letter(*from);

		if (letter)
			*to++ = '\\';
		*to++ = letter ?: *from;
	}
	*to = '\0';
	return to - comm;
}

unsigned int trace_output_comm(struct text_reader *reader, pid_t pid, char comm[TEXT_COMM_SIZE])
{
	struct task_name name;

	find_task(reader, pid, &name);
	return escape_comm(&name, comm);
}

static __always_inline char *fmt_flags(char *to, const struct trace_entry *ent)
{
	static const char depths[] = ".123456789abcdef";
	unsigned int flags = ent->flags;

	to = trace_fmt_lit(to, "...");
	if (flags) {
		bool hard = flags & TRACE_FLAG_HARDIRQ;

		to[-3] = ".dbD"[!!(flags & TRACE_FLAG_IRQS_OFF) + 2 * !!(flags & TRACE_FLAG_BH_OFF)];
		to[-2] = ".npNlbLB"[!!(flags & TRACE_FLAG_NEED_RESCHED) +
				    2 * !!(flags & TRACE_FLAG_PREEMPT_RESCHED) +
				    4 * !!(flags & TRACE_FLAG_NEED_RESCHED_LAZY)];
		to[-1] = flags & TRACE_FLAG_NMI ? "zZ"[hard] :
			 ".hsH"[hard + 2 * !!(flags & TRACE_FLAG_SOFTIRQ)];
	}
	*to++ = depths[ent->preempt_count & 15];
	*to++ = depths[ent->preempt_count >> 4];
	return to;
}

void trace_output_flags(struct trace_seq *s, const struct trace_entry *ent)
{
	char *to = trace_seq_room(s, 5);

	if (to)
		trace_seq_advance(s, fmt_flags(to, ent));
}

static u64 nearest_us(u64 ns)
{
	return (ns + NSEC_PER_USEC / 2) / NSEC_PER_USEC;
}

#define TS_BYTES (DECIMAL_DIGITS + 8)

static __always_inline char *fmt_ts(const struct text_reader *reader, char *to, u64 ts)
{
	u64 us = nearest_us(ts);
	u32 part = us % USEC_PER_SEC;

	if (!reader->iter.tr->clock->in_ns)
		return trace_fmt_dec(to, ts, 12);
	to = trace_fmt_dec(to, us / USEC_PER_SEC, 5);
	*to++ = '.';
	to = trace_fmt_pair(to, part / 10000);
	to = trace_fmt_pair(to, part / 100 % 100);
	return trace_fmt_pair(to, part % 100);
}

void trace_output_ts(struct text_reader *reader, u64 ts)
{
	char *to = trace_seq_room(&reader->iter.seq, TS_BYTES);

	if (to)
		trace_seq_advance(&reader->iter.seq, fmt_ts(reader, to, ts));
}

/* Formats "            bash-56      (     56) [001] ", for reuse by later records of that task and CPU. */
static noinline void cache_task_columns(struct text_reader *reader, unsigned int slot)
{
	struct task_columns *task = &reader->tasks[slot];
	char comm[TEXT_COMM_SIZE], *to = task->text;
	pid_t pid = reader->iter.ent->pid;
	struct task_name name;
	bool cacheable = find_task(reader, pid, &name);
	unsigned int len = escape_comm(&name, comm);

	for (unsigned int column = len; column < TASK_COMM_LEN; column++)
		*to++ = ' ';
	to = trace_fmt_words(to, comm, len);
	*to++ = '-';
	to = trace_fmt_dec(to, (u32)pid, -7);
	if (text_option(reader, OPT_RECORD_TGID)) {
		to = trace_fmt_lit(to, " (");
		to = name.tgid ? trace_fmt_dec(to, name.tgid, 7) : trace_fmt_lit(to, "-------");
		*to++ = ')';
	}
	to = trace_fmt_lit(to, " [");
	to = trace_fmt_digits(to, reader->iter.cpu, reader->iter.cpu < 1000 ? 3 : 4);
	to = trace_fmt_lit(to, "] ");

	task->pid = pid;
	task->cpu = cacheable ? reader->iter.cpu : -1;
	task->len = to - task->text;
	reader->known_tasks |= BIT(slot);
}

void trace_output_context(struct text_reader *reader)
{
	struct trace_iterator *iter = &reader->iter;
	unsigned int slot = (iter->ent->pid + 3U * iter->cpu) % ARRAY_SIZE(reader->tasks);
	const struct task_columns *task = &reader->tasks[slot];
	char *to = trace_seq_room(&iter->seq, sizeof(task->text) + TS_BYTES + 16);

	if (!to)
		return;
	if (iter->ent->pid != task->pid || iter->cpu != task->cpu || !(reader->known_tasks & BIT(slot)))
		cache_task_columns(reader, slot);
	to = trace_fmt_words(to, task->text, task->len);
	if (text_option(reader, OPT_IRQ_INFO))
		to = fmt_flags(to, iter->ent);
	*to++ = ' ';
	to = fmt_ts(reader, to, iter->ts);
	trace_seq_advance(&iter->seq, trace_fmt_lit(to, ": "));
}

char trace_output_delay_mark(u64 ns)
{
	const char *mark = " +!#*@$";

	for (u64 limit = 10 * NSEC_PER_USEC; mark[1] && ns > limit; limit *= 10)
		mark++;
	return *mark;
}

static void print_verbose_context(struct text_reader *reader, struct trace_seq *s, const char *comm,
				  const struct trace_entry *ent, u64 elapsed, u64 until_next)
{
	struct trace_iterator *iter = &reader->iter;

	trace_seq_printf(s, "%16s %7d %3d %d %08x %08lx ", comm, ent->pid, iter->cpu, ent->flags,
			 ent->preempt_count & 15, reader->index);
	if (!iter->tr->clock->in_ns) {
		trace_seq_printf(s, "[%016llx] %lld (+%lld): ", iter->ts, elapsed, until_next);
		return;
	}
	elapsed = nearest_us(elapsed);
	until_next = nearest_us(until_next);
	trace_seq_printf(s, "[%08llx] %llu.%03llums (+%llu.%03llums): ", nearest_us(iter->ts),
			 elapsed / 1000, elapsed % 1000, until_next / 1000, until_next % 1000);
}

/* @ent is a copy of the record's header, because iter->ent may no longer be valid. */
void trace_output_lat_context(struct text_reader *reader, struct trace_seq *s,
			      const struct trace_entry *ent, u64 until_next)
{
	struct trace_iterator *iter = &reader->iter;
	u64 elapsed = text_elapsed(reader);
	char comm[TEXT_COMM_SIZE];

	trace_output_comm(reader, ent->pid, comm);
	if (text_option(reader, OPT_VERBOSE)) {
		print_verbose_context(reader, s, comm, ent, elapsed, until_next);
		return;
	}
	trace_seq_printf(s, "%8.8s-%-7d %3d", comm, ent->pid, iter->cpu);
	trace_output_flags(s, ent);
	if (iter->tr->clock->in_ns)
		trace_seq_printf(s, " %4lluus%c: ", nearest_us(elapsed),
				 trace_output_delay_mark(until_next));
	else
		trace_seq_printf(s, " %4llu: ", elapsed);
}
