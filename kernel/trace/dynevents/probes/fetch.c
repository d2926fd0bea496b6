// SPDX-License-Identifier: GPL-2.0
/*
 * Fetching a probe's arguments at a hit. No address is trusted: a number that
 * cannot be read is recorded as 0, and text as a fault. Only a program with
 * FETCH_FL_USER may sleep, and pages its task's memory in. Where an address alone
 * tells whose memory it is, "u" and "ustring" may be left out.
 */
#include <linux/kallsyms.h>

#include "dynevents/probes/fetch.h"
#include "lib/nofault.h"
#include "output/fields.h"

struct fetch_state {
	const struct probe_hit *hit;
	void *record;
	unsigned int used;		/* bytes of @record */
	unsigned int room, share;	/* @room grows by @share for each string */
	bool user;
};

static bool read_bytes(const struct fetch_state *state, void *to, unsigned long from, size_t size,
		       bool user)
{
	if (state->user)
		return !copy_from_user(to, (const void __user *)from, size);
	if (user || is_task_address(from))
		return !copy_from_user_nofault(to, (const void __user *)from, size);
	return !copy_from_kernel_nofault(to, (const void *)from, size);
}

/* Returns its size with the NUL, or 0. Text that is longer than @room is cut. */
static unsigned int read_text(const struct fetch_state *state, char *to, unsigned long from,
			      unsigned int room, bool user)
{
	long size;

	if (!state->user)
		return copy_str_nofault(to, from, room, user || is_task_address(from));
	size = strncpy_from_user(to, (const char __user *)from, room);
	to[room - 1] = '\0';
	return size < 0 ? 0 : min_t(long, size + 1, room);
}

static noinline u64 user_stack_word(const struct fetch_state *state, struct pt_regs *regs,
				    unsigned long n)
{
	unsigned int size = probe_user_word(regs);
	u64 word;

	if (!read_bytes(state, &word, probe_stack_pointer(regs, true) + n * size, size, true))
		return 0;
	return load_number(&word, size);
}

static __always_inline u64 read_source(const struct fetch_state *state, const struct fetch_arg *arg)
{
	const struct probe_hit *hit = state->hit;
	unsigned long operand = arg->operand;
	unsigned int len;

	switch (arg->source) {
	case SOURCE_REGISTER:
		return probe_register(hit->regs, operand);
	case SOURCE_PARAMETER:
		return probe_parameter(hit->regs, operand);
	case SOURCE_ENTRY_ARG:
		return hit->kept[operand];
	case SOURCE_RETVAL:
		return regs_return_value(hit->regs);
	case SOURCE_STACK_POINTER:
		return probe_stack_pointer(hit->regs, state->user);
	case SOURCE_STACK:
		if (!state->user)
			return probe_stack_word(hit->regs, operand);
		return user_stack_word(state, hit->regs, operand);
	case SOURCE_FILE:
		return hit->file_base + operand;
	case SOURCE_SIGNED_FIELD:
		return sign_extend64(load_number(hit->record + operand, arg->field_size),
				     arg->field_size * BITS_PER_BYTE - 1);
	case SOURCE_UNSIGNED_FIELD:
		return load_number(hit->record + operand, arg->field_size);
	case SOURCE_ARRAY_FIELD:
		return (unsigned long)hit->record + operand;
	case SOURCE_DATA_LOC:
	case SOURCE_REL_LOC:
		operand = (unsigned long)dynamic_bytes(hit->record, operand,
						       arg->source == SOURCE_REL_LOC, &len);
		return len ? operand : 0;
	case SOURCE_COMM:
		return (unsigned long)current->comm;
	case SOURCE_TEXT:
		return (unsigned long)arg->text;
	}
	return operand;
}

static bool last_step_is_user(const struct fetch_arg *arg)
{
	return arg->nr_steps && arg->user_steps & BIT(arg->nr_steps - 1);
}

/* Turns the source's value into the last address. */
static bool walk(const struct fetch_state *state, const struct fetch_arg *arg, unsigned long *at)
{
	for (unsigned int i = 0; i < arg->nr_steps; i++) {
		if (i && !read_bytes(state, at, *at, sizeof(*at), arg->user_steps & BIT(i - 1)))
			return false;
		*at += arg->steps[i];
	}
	return true;
}

static __always_inline void store_number(void *to, const struct fetch_arg *arg, u64 value)
{
	if (unlikely(arg->width))
		value = (value >> arg->shift) & GENMASK_ULL(arg->width - 1, 0);
	if (arg->shape.size == 8)
		put_unaligned(value, (u64 *)to);
	else if (arg->shape.size == 4)
		put_unaligned(value, (u32 *)to);
	else if (arg->shape.size == 2)
		put_unaligned(value, (u16 *)to);
	else
		*(u8 *)to = value;
}

/* Element by element, so that an array that runs off its page keeps its start. */
static noinline void fetch_numbers(const struct fetch_state *state, const struct fetch_arg *arg,
				   unsigned long at)
{
	void *to = state->record + arg->shape.offset;
	unsigned int size = arg->shape.size;
	bool good = walk(state, arg, &at);

	for (unsigned int i = 0; i < fetch_nr_elems(&arg->shape); i++, to += size, at += size) {
		good = good && read_bytes(state, to, at, size, last_step_is_user(arg));
		store_number(to, arg, good ? load_number(to, size) : 0);
	}
}

/* Text in a field of another event ends with that field, whether or not a NUL says so. */
static unsigned int read_field_text(const struct fetch_state *state, const struct fetch_arg *arg,
				    char *to, unsigned long from, unsigned int room, bool user)
{
	unsigned long start;
	unsigned int len;

	start = (unsigned long)dynamic_bytes(state->hit->record, arg->operand,
					     arg->source == SOURCE_REL_LOC, &len);
	if (from - start < len)
		room = min_t(unsigned long, room, start + len - from + 1);
	return read_text(state, to, from, room, user);
}

/* Adds the text at @from, or the name of that address, and returns the word that leads to it. */
static u32 add_text(struct fetch_state *state, const struct fetch_arg *arg, unsigned long from,
		    bool good)
{
	bool user = arg->shape.form == FORM_USER_STRING || last_step_is_user(arg);
	unsigned int offset = state->used, size, room;
	char *to = state->record + offset;

	state->room += state->share;
	room = min(state->room - offset, MAX_FETCH_STRING);
	if (!good)
		size = 0;
	else if (arg->shape.form == FORM_SYMBOL_STRING)
		size = 1 + (room >= KSYM_SYMBOL_LEN ? sprint_symbol(to, from) :
						      scnprintf(to, room, "%pS", (void *)from));
	else if (likely(arg->source < SOURCE_DATA_LOC))
		size = read_text(state, to, from, room, user);
	else if (arg->source < SOURCE_COMM)
		size = read_field_text(state, arg, to, from, room, user);
	else
		size = strscpy(to, (const char *)from, room) < 0 ? room : strlen(to) + 1;

	if (!size)
		*to = '\0';
	else if (unlikely(size == room) && room < MAX_FETCH_STRING)
		mark_truncated(to, size);
	state->used += max(size, 1U);
	return size << 16 | offset;
}

/* What lies at the last address is the text itself, or pointers if there are several. */
static noinline void fetch_texts(struct fetch_state *state, const struct fetch_arg *arg,
				 unsigned long at)
{
	bool pointers = arg->nr_steps && (arg->shape.count || !fetch_reads_string(&arg->shape));
	u32 *to = state->record + arg->shape.offset;
	bool good = walk(state, arg, &at);

	for (unsigned int i = 0; i < fetch_nr_elems(&arg->shape); i++, at += sizeof(long)) {
		unsigned long from = at;

		if (pointers && good)
			good = read_bytes(state, &from, at, sizeof(from), last_step_is_user(arg));
		put_unaligned(add_text(state, arg, from, good), &to[i]);
	}
}

unsigned int probe_args_fetch(const struct fetch_program *program, const struct probe_hit *hit,
			      void *record)
{
	struct fetch_state state = {
		hit, record, program->size, program->free_room, program->share, program->user,
	};
	const struct fetch_arg *arg;

	for_each_fetch_arg(arg, program) {
		u64 value = read_source(&state, arg);

		if (fetch_is_string(&arg->shape))
			fetch_texts(&state, arg, value);
		else if (arg->nr_steps)
			fetch_numbers(&state, arg, value);
		else
			store_number(record + arg->shape.offset, arg, value);
	}
	return state.used;
}
