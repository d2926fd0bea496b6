// SPDX-License-Identifier: GPL-2.0
/* The records of synthetic events: filling them with values, and printing them. */
#include "dynevents/synth/synth.h"
#include "events/internal.h"
#include "lib/nofault.h"
#include "output/output.h"

#define FAULT "(fault)"

static unsigned int string_size(unsigned long address)
{
	unsigned int len, size = 0;
	char chunk[64];

	do {
		len = copy_str_nofault(chunk, address + size, sizeof(chunk), is_task_address(address));
		if (!len)
			return sizeof(FAULT);
		size += len - 1;
	} while (len == sizeof(chunk) && size < MAX_SYNTH_DYNSTR);
	return min(size + 1, MAX_SYNTH_DYNSTR);
}

/* Always writes @size bytes, even if the string has changed since it was measured. */
static void store_string(char *to, unsigned long from, unsigned int size)
{
	unsigned int len = copy_str_nofault(to, from, size, is_task_address(from));

	if (len)
		memset(to + len, 0, size - len);
	else
		strscpy_pad(to, FAULT, size);
}

static unsigned int stack_size(const unsigned long *stack)
{
	return stack ? (min_t(unsigned long, stack[0], MAX_SYNTH_STACK) + 1) * sizeof(long) : 0;
}

static void store_stack(void *to, const unsigned long *stack, unsigned int size)
{
	if (!size)
		return;
	memcpy(to, stack, size);
	put_unaligned(size / sizeof(long) - 1, (unsigned long *)to);
}

unsigned int synth_record_size(const struct synth_event *event, const u64 *values, u16 *lengths)
{
	unsigned int size = event->size;

	for (unsigned int i = 0; event->var_size && i < event->nr_fields; i++) {
		if (event->fields[i].kind == SYNTH_STRING)
			lengths[i] = string_size(values[i]);
		else if (event->fields[i].kind == SYNTH_STACK)
			lengths[i] = stack_size((void *)(unsigned long)values[i]);
		else
			continue;
		size += lengths[i];
	}
	return size;
}

/* A number occupies the first @size bytes of its 8-byte slot, and the rest is zeroed. */
static __always_inline void store_number(void *to, u64 value, unsigned int size)
{
	unsigned int shift = BITS_PER_BYTE * (sizeof(u64) - size);

	value <<= shift;
	put_unaligned(IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? value : value >> shift, (u64 *)to);
}

void synth_set_field(const struct synth_field *field, void *record, u64 value)
{
	if (field->kind == SYNTH_NUMBER)
		store_number(record + field->offset, value, field->size);
	else
		store_string(record + field->offset, value, MAX_SYNTH_STRING);
}

void synth_fill(const struct synth_event *event, void *record, const u64 *values,
		const u16 *lengths)
{
	unsigned int end = event->size;

	for (unsigned int i = 0; i < event->nr_fields; i++) {
		const struct synth_field *field = &event->fields[i];

		if (field->kind == SYNTH_NUMBER || field->kind == SYNTH_CHARS) {
			synth_set_field(field, record, values[i]);
			continue;
		}
		if (field->kind == SYNTH_STRING)
			store_string(record + end, values[i], lengths[i]);
		else
			store_stack(record + end, (void *)(unsigned long)values[i], lengths[i]);
		store_number(record + field->offset, lengths[i] << 16 | end, sizeof(u32));
		end += lengths[i];
	}
}

void synth_emit(struct synth_event *event, const u64 *values)
{
	struct trace_event_buffer buffer __uninitialized;
	u16 lengths[MAX_SYNTH_FIELDS] __uninitialized;
	unsigned int size;
	void *record;

	/* Pairs with the release in synth_attach(): call.listeners is set if @on is. */
	if (!smp_load_acquire(&event->on))
		return;
	buffer.ip = _RET_IP_;
	buffer.more = 0;
	buffer.task = NULL;
	size = synth_record_size(event, values, lengths);
	if (unlikely(size > MAX_SYNTH_RECORD)) {
		event_count_dropped_all(event->dynamic.call.listeners);
		return;
	}
	record = trace_event_buffer_reserve(event->dynamic.call.listeners, &buffer, size);
	if (!record)
		return;
	synth_fill(event, record, values, lengths);
	trace_event_buffer_commit(&buffer);
}

static void print_number(struct trace_iterator *iter, const struct synth_field *field)
{
	u64 value = load_number((const void *)iter->ent + field->offset, field->size);

	if (!strcmp(field->type, "gfp_t"))
		trace_seq_printf(&iter->seq, "%llx (%pGg)", value, &(gfp_t){ (__force gfp_t)value });
	else if (field->is_signed)
		trace_seq_printf(&iter->seq, "%lld",
				 sign_extend64(value, field->size * BITS_PER_BYTE - 1));
	else
		trace_seq_dec(&iter->seq, value, 0);
}

static void print_stack(struct trace_seq *s, const unsigned long *stack, unsigned int size)
{
	trace_seq_lit(s, "STACK:\n");
	for (unsigned int i = 1; i < size / sizeof(long); i++)
		trace_seq_printf(s, "=> %pS\n", (void *)get_unaligned(&stack[i]));
}

static void print_value(struct trace_iterator *iter, const struct synth_field *field, bool last)
{
	const void *record = iter->ent, *at = record + field->offset;
	unsigned int size = MAX_SYNTH_STRING;

	if (field->kind == SYNTH_NUMBER) {
		print_number(iter, field);
		return;
	}
	if (field->kind != SYNTH_CHARS)
		at = dynamic_bytes(record, field->offset, false, &size);
	/* An injected record ends after the declared size of its last field, not after its slot. */
	size = clamp_t(long, record + iter->ent_size - at, 0, size);
	if (field->kind == SYNTH_STACK)
		print_stack(&iter->seq, at, size);
	else
		trace_seq_text(&iter->seq, at, strnlen(at, size), last);
}

static void synth_print_record(struct trace_iterator *iter, struct trace_event *printer)
{
	const struct synth_event *event = container_of(printer, struct synth_event,
						       dynamic.call.event);
	struct trace_seq *s = &iter->seq;

	trace_seq_puts(s, synth_name(event));
	trace_seq_putc(s, ':');
	for (unsigned int i = 0; i < event->nr_fields; i++) {
		const struct synth_field *field = &event->fields[i];

		if (!i || field[-1].kind != SYNTH_STACK)
			trace_seq_putc(s, ' ');
		if (option_bit_on(iter->tr, OPT_VERBOSE))
			trace_seq_printf(s, "%s ", field->format);
		trace_seq_puts(s, field->name);
		trace_seq_putc(s, '=');
		print_value(iter, field, i == event->nr_fields - 1);
	}
	trace_seq_putc(s, '\n');
}

const struct trace_event_functions synth_functions = { .trace = synth_print_record };
