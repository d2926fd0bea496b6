// SPDX-License-Identifier: GPL-2.0
/* Who prints each type of record, and the printers of the tracer's own. */
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/xarray.h>

#include "output/internal.h"

DECLARE_RWSEM(text_printers_lock);
static DEFINE_XARRAY_ALLOC(printers);
static struct trace_event *own_printers[RECORD_FIRST_EVENT];

/* Numbers go round, so that a type in an old record is not soon another's. */
static u32 next_type, first_unsettled __ro_after_init;

void __init text_printers_settle(void)
{
	first_unsettled = max_t(u32, next_type, RECORD_FIRST_EVENT);
}

bool text_type_is_settled(unsigned int type)
{
	return type < first_unsettled;
}

/* An event that comes with a number gets the next free one from there on, and only once. */
int text_printer_register(struct trace_event *event)
{
	u32 type = event->type ?: RECORD_FIRST_EVENT;
	int err;

	if (type < RECORD_FIRST_EVENT) {
		WRITE_ONCE(own_printers[type], event);
		return 0;
	}
	if (xa_load(&printers, type) == event)
		return 0;
	err = xa_alloc_cyclic(&printers, &type, event, XA_LIMIT(type, U16_MAX), &next_type,
			      GFP_KERNEL);
	if (err < 0)
		return err;
	event->type = type;
	return 0;
}

/* Afterwards no reader uses @old. A NULL @new frees the number. */
void text_printer_replace(struct trace_event *old, struct trace_event *new)
{
	guard(rwsem_write)(&text_printers_lock);
	if (new)
		xa_store(&printers, old->type, new, GFP_KERNEL);
	else
		xa_erase(&printers, old->type);
}

struct trace_event *text_printer_find(unsigned int type)
{
	return type < RECORD_FIRST_EVENT ? READ_ONCE(own_printers[type]) : xa_load(&printers, type);
}

void text_put_address(struct text_reader *reader, unsigned long ip)
{
	if (unlikely(!ip)) {
		seq_literal(&reader->iter.seq, "0");
		return;
	}
	text_put_name(reader, ip, text_option(reader, OPT_SYM_OFFSET) ? NAME_OFFSET : NAME_BARE);
	if (unlikely(text_option(reader, OPT_SYM_ADDR)))
		trace_seq_printf(&reader->iter.seq, " <%016lx>", ip);
}

static __always_inline void put_parent(struct text_reader *reader, unsigned long parent_ip)
{
	if (parent_ip && text_option(reader, OPT_PRINT_PARENT)) {
		seq_literal(&reader->iter.seq, " <-");
		text_put_address(reader, parent_ip);
	}
}

static void print_function(struct trace_iterator *iter, struct trace_event *event)
{
	const struct function_args_record *record = (const void *)iter->ent;
	struct text_reader *reader = text_reader_of(iter);

	text_put_address(reader, record->call.ip);
	if (unlikely(iter->ent_size >= sizeof(*record)))
		text_put_arguments(reader, record->call.ip, record->args);
	put_parent(reader, record->call.parent_ip);
	seq_literal(&iter->seq, "\n");
}

static void print_repeats(struct trace_iterator *iter, struct trace_event *event)
{
	const struct repeats_record *record = (const void *)iter->ent;
	struct text_reader *reader = text_reader_of(iter);
	u64 last = iter->ts - repeats_age(record);

	/* It was written at the next call, when the module of these may have gone. */
	reader->view.stamp = &last;
	text_put_address(reader, record->ip);
	put_parent(reader, record->parent_ip);
	reader->view.stamp = &iter->ts;
	trace_seq_printf(&iter->seq, " (repeats: %u, last_ts: ", record->count);
	text_put_stamp(reader, last);
	seq_literal(&iter->seq, ")\n");
}

static void print_switch(struct trace_iterator *iter, struct trace_event *event)
{
	const struct switch_record *record = (const void *)iter->ent;
	char comm[TEXT_COMM_SIZE];

	text_comm(text_reader_of(iter), record->next_pid, comm);
	trace_seq_printf(&iter->seq, " %7d:%3d:%c %s [%03d] %7d:%3d:%c %s\n", record->prev_pid,
			 record->prev_prio, task_index_to_char(record->prev_state),
			 event->type == RECORD_WAKEUP ? "  +" : "==>", record->next_cpu,
			 record->next_pid, record->next_prio, task_index_to_char(record->next_state),
			 comm);
}

static void print_kernel_stack(struct trace_iterator *iter, struct trace_event *event)
{
	const struct kernel_stack_record *record = (const void *)iter->ent;
	unsigned int room = (iter->ent_size - sizeof(*record)) / sizeof(long);

	seq_literal(&iter->seq, "<stack trace>\n");
	for (unsigned int i = 0; i < min_t(unsigned int, record->size, room); i++) {
		seq_literal(&iter->seq, " => ");
		text_put_address(text_reader_of(iter), record->caller[i]);
		seq_literal(&iter->seq, "\n");
	}
}

/* A record has the host's number, which a later process may have got. */
static struct mm_struct *mm_of_process(pid_t tgid)
{
	struct viewpoint *view = viewpoint_of_caller();
	struct task_struct *task;

	guard(rcu)();
	task = find_task_by_pid_ns(tgid, &init_pid_ns);
	if (!task || (view && viewpoint_predates(view, task->start_boottime)))
		return NULL;
	return get_task_mm(task);
}

/* "/usr/lib/libc.so.6[+0x1f37]". Waiting for the mm here could deadlock with a mapper. */
static bool put_user_object(struct trace_seq *s, struct mm_struct *mm, unsigned long ip)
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
		seq_escape_from(s, start);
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

	seq_literal(&iter->seq, "<user stack trace>\n");
	for (int i = 0; i < STACK_RECORD_CALLERS && record->caller[i]; i++) {
		seq_literal(&iter->seq, " => ");
		if (!put_user_object(&iter->seq, mm, record->caller[i]) ||
		    text_option(reader, OPT_SYM_ADDR))
			trace_seq_printf(&iter->seq, " <%016lx>", record->caller[i]);
		seq_literal(&iter->seq, "\n");
	}
	if (mm)
		mmput_async(mm);
}

/* It ends with exactly the one newline that it was given, or is given one. */
void text_put_message(struct text_reader *reader)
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
		seq_escape_line(s, start, packed->fmt, 0);
	} else {
		trace_seq_putmem(s, print->buf,
				 strnlen(print->buf, reader->iter.ent_size - sizeof(*print)));
		seq_escape_line(s, start, "", 0);
	}
	if (s->seq.len == start || s->seq.buffer[s->seq.len - 1] != '\n')
		seq_literal(s, "\n");
}

static void print_message(struct trace_iterator *iter, struct trace_event *event)
{
	const struct print_record *record = (const void *)iter->ent;

	text_put_address(text_reader_of(iter), record->ip);
	seq_literal(&iter->seq, ": ");
	text_put_message(text_reader_of(iter));
}

static void print_raw_data(struct trace_iterator *iter, struct trace_event *event)
{
	const struct raw_data_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "# %x buf:", record->id);
	for (unsigned int i = 0; i < iter->ent_size - sizeof(*record); i++) {
		char *to = trace_seq_acquire(&iter->seq, 3);

		if (to)
			hex_byte_pack(put_literal(to, " "), record->buf[i]);
	}
	seq_literal(&iter->seq, "\n");
}

static struct trace_event builtin[] = {
	TEXT_PRINTER(RECORD_FUNCTION, print_function),
	TEXT_PRINTER(RECORD_FUNC_REPEATS, print_repeats),
	TEXT_PRINTER(RECORD_SWITCH, print_switch),
	TEXT_PRINTER(RECORD_WAKEUP, print_switch),
	TEXT_PRINTER(RECORD_KERNEL_STACK, print_kernel_stack),
	TEXT_PRINTER(RECORD_USER_STACK, print_user_stack),
	TEXT_PRINTER(RECORD_PRINT, print_message),
	TEXT_PRINTER(RECORD_BPRINT, print_message),
	TEXT_PRINTER(RECORD_BPUTS, print_message),
	TEXT_PRINTER(RECORD_RAW_DATA, print_raw_data),
};

void __init text_printers_init(void)
{
	for (int i = 0; i < ARRAY_SIZE(builtin); i++)
		text_printer_register(&builtin[i]);
}
