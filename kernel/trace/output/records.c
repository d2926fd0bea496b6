// SPDX-License-Identifier: GPL-2.0
/* Formats and printers of the common records: function calls, stack traces and messages. */
#include <linux/hex.h>
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>

#include "output/record_type.h"

void trace_output_addr(struct text_reader *reader, unsigned long ip)
{
	if (unlikely(!ip)) {
		trace_seq_lit(&reader->iter.seq, "0");
		return;
	}
	trace_output_sym(reader, ip, text_option(reader, OPT_SYM_OFFSET) ? SYM_OFFSET : SYM_BARE);
	if (unlikely(text_option(reader, OPT_SYM_ADDR)))
		trace_seq_printf(&reader->iter.seq, " <%016lx>", ip);
}

static void print_function(struct trace_iterator *iter, struct trace_event *event)
{
	const struct function_args_record *record = (const void *)iter->ent;
	struct text_reader *reader = text_reader_of(iter);

	trace_output_addr(reader, record->call.ip);
	if (unlikely(iter->ent_size >= sizeof(*record)))
		trace_output_args(reader, record->call.ip, record->args);
	trace_output_parent(reader, record->call.parent_ip);
	trace_seq_lit(&iter->seq, "\n");
}

static void print_function_raw(struct trace_iterator *iter, struct trace_event *event)
{
	const struct function_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "%lx %lx\n", record->ip, record->parent_ip);
}

DEFINE_RECORD_TYPE(function, RECORD_FUNCTION,
	.print = print_function, .print_raw = print_function_raw,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(function, ip), RECORD_FUNCTION_FIELD(function, parent_ip),
		RECORD_ARRAY(function_args, unsigned long, args, 0)),
	.print_fmt = "\" %ps <-- %ps\", (void *)REC->ip, (void *)REC->parent_ip");

static void print_kernel_stack(struct trace_iterator *iter, struct trace_event *event)
{
	const struct kernel_stack_record *record = (const void *)iter->ent;
	unsigned int room = (iter->ent_size - sizeof(*record)) / sizeof(long);

	trace_seq_lit(&iter->seq, "<stack trace>\n");
	for (unsigned int i = 0; i < min_t(unsigned int, record->size, room); i++) {
		trace_seq_lit(&iter->seq, " => ");
		trace_output_addr(text_reader_of(iter), record->caller[i]);
		trace_seq_lit(&iter->seq, "\n");
	}
}

/* @tgid is a PID in the initial namespace. A later process may have reused it. */
static struct mm_struct *mm_of_process(pid_t tgid)
{
	struct viewpoint *view = trace_viewpoint_get();
	struct task_struct *task;

	guard(rcu)();
	task = find_task_by_pid_ns(tgid, &init_pid_ns);
	if (!task || (view && trace_viewpoint_before(view, task->start_boottime)))
		return NULL;
	return get_task_mm(task);
}

/*
 * Prints "/usr/lib/libc.so.6[+0x1f37]". Waiting for mmap_lock here could deadlock with a task
 * that is mapping the ring buffer.
 */
static bool print_user_object(struct trace_seq *s, struct mm_struct *mm, unsigned long ip)
{
	struct vm_area_struct *vma;
	bool found;

	if (!mm || !mmap_read_trylock(mm))
		return false;
	vma = vma_lookup(mm, ip);
	found = vma && vma->vm_file;
	if (found) {
		size_t start = s->seq.len;

		trace_seq_path(s, file_user_path(vma->vm_file));
		trace_seq_escape(s, start);
		trace_seq_printf(s, "[+0x%lx]", ip - vma->vm_start);
	}
	mmap_read_unlock(mm);
	return found;
}

static void print_user_stack(struct trace_iterator *iter, struct trace_event *event)
{
	const struct user_stack_record *record = (const void *)iter->ent;
	struct text_reader *reader = text_reader_of(iter);
	struct mm_struct *mm = NULL;

	if (text_option(reader, OPT_SYM_USEROBJ) && !reader->atomic)
		mm = mm_of_process(record->tgid);

	trace_seq_lit(&iter->seq, "<user stack trace>\n");
	for (int i = 0; i < STACK_RECORD_CALLERS && record->caller[i]; i++) {
		trace_seq_lit(&iter->seq, " => ");
		if (!print_user_object(&iter->seq, mm, record->caller[i]) ||
		    text_option(reader, OPT_SYM_ADDR))
			trace_seq_printf(&iter->seq, " <%016lx>", record->caller[i]);
		trace_seq_lit(&iter->seq, "\n");
	}
	if (mm)
		mmput_async(mm);
}

#define FRAME(i)	", (void *)REC->caller[" #i "]"
#define STACK_FORMAT								\
	"\"\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\" \"\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\" "	\
	"\"\\t=> %ps\\n\\t=> %ps\\n\""							\
	FRAME(0) FRAME(1) FRAME(2) FRAME(3) FRAME(4) FRAME(5) FRAME(6) FRAME(7)

DEFINE_RECORD_TYPE(kernel_stack, RECORD_KERNEL_STACK,
	.print = print_kernel_stack,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(kernel_stack, int, size),
		RECORD_ARRAY(kernel_stack, unsigned long, caller, STACK_RECORD_CALLERS)),
	.print_fmt = STACK_FORMAT);

DEFINE_RECORD_TYPE(user_stack, RECORD_USER_STACK,
	.print = print_user_stack,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(user_stack, unsigned int, tgid),
		RECORD_ARRAY(user_stack, unsigned long, caller, STACK_RECORD_CALLERS)),
	.print_fmt = STACK_FORMAT);

/* The output ends with one newline: the message's own, or one that is added. */
void trace_output_message(struct text_reader *reader)
{
	const struct bprint_record *packed = (const void *)reader->iter.ent;
	const struct bputs_record *constant = (const void *)reader->iter.ent;
	const struct print_record *print = (const void *)reader->iter.ent;
	struct trace_seq *s = &reader->iter.seq;
	size_t start = s->seq.len;

	if (print->ent.type == RECORD_BPUTS) {
		trace_seq_puts(s, constant->str);
	} else if (print->ent.type == RECORD_BPRINT) {
		trace_seq_bprintf(s, packed->fmt, packed->buf);
		trace_seq_escape_line(s, start, packed->fmt, 0);
	} else {
		trace_seq_putmem(s, print->buf,
				 strnlen(print->buf, reader->iter.ent_size - sizeof(*print)));
		trace_seq_escape_line(s, start, "", 0);
	}
	if (s->seq.len == start || s->seq.buffer[s->seq.len - 1] != '\n')
		trace_seq_lit(s, "\n");
}

static void print_message(struct trace_iterator *iter, struct trace_event *event)
{
	const struct print_record *record = (const void *)iter->ent;

	trace_output_addr(text_reader_of(iter), record->ip);
	trace_seq_lit(&iter->seq, ": ");
	trace_output_message(text_reader_of(iter));
}

static void print_message_raw(struct trace_iterator *iter, struct trace_event *event)
{
	const struct print_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, record->ent.type == RECORD_PRINT ? "# %lx " : ": %lx : ",
			 record->ip);
	trace_output_message(text_reader_of(iter));
}

DEFINE_RECORD_TYPE(print, RECORD_PRINT,
	.print = print_message, .print_raw = print_message_raw,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(print, ip), RECORD_ARRAY(print, char, buf, 0)),
	.print_fmt = "\"%ps: %s\", (void *)REC->ip, REC->buf");

DEFINE_RECORD_TYPE(bprint, RECORD_BPRINT,
	.print = print_message, .print_raw = print_message_raw,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(bprint, ip), RECORD_FIELD(bprint, const char *, fmt),
		RECORD_ARRAY(bprint, u32, buf, 0)),
	.print_fmt = "\"%ps: %s\", (void *)REC->ip, REC->fmt");

DEFINE_RECORD_TYPE(bputs, RECORD_BPUTS,
	.print = print_message, .print_raw = print_message_raw,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(bputs, ip), RECORD_FIELD(bputs, const char *, str)),
	.print_fmt = "\"%ps: %s\", (void *)REC->ip, REC->str");

static void print_raw_data(struct trace_iterator *iter, struct trace_event *event)
{
	const struct raw_data_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "# %x buf:", record->id);
	for (unsigned int i = 0; i < iter->ent_size - sizeof(*record); i++) {
		char *to = trace_seq_acquire(&iter->seq, 3);

		if (to)
			hex_byte_pack(trace_fmt_lit(to, " "), record->buf[i]);
	}
	trace_seq_lit(&iter->seq, "\n");
}

static void print_raw_data_raw(struct trace_iterator *iter, struct trace_event *event)
{
	trace_output_body(text_reader_of(iter));
}

DEFINE_RECORD_TYPE(raw_data, RECORD_RAW_DATA,
	.print = print_raw_data, .print_raw = print_raw_data_raw,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(raw_data, unsigned int, id), RECORD_ARRAY(raw_data, char, buf, 0)),
	.print_fmt = "\"id:%04x %08x\", REC->id, (int)REC->buf[0]");
