// SPDX-License-Identifier: GPL-2.0
/*
 * Fetching a probe's arguments at a hit. No address is trusted: an unreadable number is
 * recorded as 0, and an unreadable string as a fault. Only probes with FETCH_FL_USER may sleep,
 * and they fault user pages in. Where the address alone shows that it is in user space, "u" and
 * "ustring" are optional.
 */
#include <linux/kallsyms.h>

#include "dynevents/probes/fetch.h"
#include "lib/nofault.h"
#include "output/fields.h"

/* Both architectures pass at least this many. */
#define PARAMETERS_IN_REGISTERS 6

struct fetch_state {
	const struct probe_hit *hit;
	void *record;
	unsigned int used;		/* bytes of @record in use */
	unsigned int limit, str_min;	/* @limit grows by @str_min for each string */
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

/* Returns the size of the string with its NUL, or 0 on a fault. It is truncated to @room. */
static unsigned int read_string(const struct fetch_state *state, char *to, unsigned long from,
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
	unsigned int size = arch_trace_user_word(regs);
	u64 word;

	if (!read_bytes(state, &word, probe_stack_pointer(regs, true) + n * size, size, true))
		return 0;
	return load_number(&word, size);
}

static unsigned long this_cpu_address(const struct fetch_state *state, const struct fetch_arg *arg);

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
		return hit->entry_args[operand];
	case SOURCE_RETVAL:
		return regs_return_value(hit->regs);
	case SOURCE_DURATION:
		return hit->duration;
	case SOURCE_CURRENT:
		return (unsigned long)current;
	case SOURCE_THIS_CPU:
		return this_cpu_address(state, arg->inner);
	case SOURCE_STACK_POINTER:
		return probe_stack_pointer(hit->regs, state->user);
	case SOURCE_STACK:
		if (!state->user)
			return probe_stack_word(hit->regs, operand);
		return user_stack_word(state, hit->regs, operand);
	case SOURCE_FILE:
		return hit->file_base + operand;
	case SOURCE_SIGNED_FIELD:
		return sign_extend64(load_number(hit->record + operand, arg->src_size),
				     arg->src_size * BITS_PER_BYTE - 1);
	case SOURCE_UNSIGNED_FIELD:
		return load_number(hit->record + operand, arg->src_size);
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

/* Apply the steps to the source's value in *@at, giving the last address. False on a fault. */
static bool follow(const struct fetch_state *state, const struct fetch_arg *arg, unsigned long *at)
{
	for (unsigned int i = 0; i < arg->nr_steps; i++) {
		if (i && !read_bytes(state, at, *at, sizeof(*at), arg->user_steps & BIT(i - 1)))
			return false;
		*at += arg->steps[i];
	}
	return true;
}

/* @arg yields a per-CPU pointer. Returns 0 on a fault. */
static noinline unsigned long this_cpu_address(const struct fetch_state *state,
					       const struct fetch_arg *arg)
{
	unsigned long at = read_source(state, arg);

	if (arg->nr_steps && !(follow(state, arg, &at) &&
			       read_bytes(state, &at, at, sizeof(at), last_step_is_user(arg))))
		return 0;
	return (unsigned long)raw_cpu_ptr((void __percpu __force *)(at + arg->bias));
}

/*
 * An int leaves the upper half of its register zero, or extends its sign. A pointer that is not
 * an error becomes 0, so that only errors are negative.
 */
static __always_inline s64 to_errno(u64 value, unsigned int size)
{
	if (!size && !upper_32_bits(value) && IS_ERR_VALUE((long)(s32)value))
		return (s32)value;
	if (size && size < sizeof(value))
		return sign_extend64(value, size * BITS_PER_BYTE - 1);
	return (s64)value < -MAX_ERRNO ? 0 : value;
}

static __always_inline u64 convert(const struct fetch_arg *arg, u64 value)
{
	if (arg->width)
		return (value >> arg->shift) & GENMASK_ULL(arg->width - 1, 0);
	if (arg->field.form == FORM_PORT)
		return be16_to_cpu((__force __be16)value);
	if (arg->field.form == FORM_IPV4)
		return be32_to_cpu((__force __be32)value);
	return to_errno(value, arg->value_size);
}

static __always_inline void store_number(void *to, const struct fetch_arg *arg, u64 value)
{
	if (rarely(arg->converted))
		value = convert(arg, value);
	store_as_is(to, arg, value);
}

/* Read element by element, so that an array that runs into an unmapped page keeps its start. */
static noinline void fetch_numbers(const struct fetch_state *state, const struct fetch_arg *arg,
				   unsigned long at)
{
	void *to = state->record + arg->field.offset;
	unsigned int size = arg->value_size;
	bool ok = follow(state, arg, &at);

	for (unsigned int i = 0; i < fetch_nr_elems(&arg->field); i++, to += size, at += size) {
		ok = ok && read_bytes(state, to, at, size, last_step_is_user(arg));
		store_number(to, arg, ok ? load_number(to, size) : 0);
	}
}

/* A string in a field of another event ends with that field, even without a NUL. */
static unsigned int read_field_string(const struct fetch_state *state, const struct fetch_arg *arg,
				      char *to, unsigned long from, unsigned int room, bool user)
{
	unsigned long start;
	unsigned int len;

	start = (unsigned long)dynamic_bytes(state->hit->record, arg->operand,
					     arg->source == SOURCE_REL_LOC, &len);
	if (from - start < len)
		room = min_t(unsigned long, room, start + len - from + 1);
	return read_string(state, to, from, room, user);
}

/* Append the string at @from, or the symbol name of that address. Returns its __data_loc. */
static u32 append_string(struct fetch_state *state, const struct fetch_arg *arg, unsigned long from,
			 bool ok)
{
	bool user = arg->field.form == FORM_USER_STRING || last_step_is_user(arg);
	unsigned int offset = state->used, size, room;
	char *to = state->record + offset;

	state->limit += state->str_min;
	room = min(state->limit - offset, MAX_FETCH_STRING);
	if (!ok)
		size = 0;
	else if (arg->field.form == FORM_SYMBOL_STRING)
		size = 1 + (room >= KSYM_SYMBOL_LEN ? sprint_symbol(to, from) :
						      scnprintf(to, room, "%pS", (void *)from));
	else if (likely(arg->source < SOURCE_DATA_LOC))
		size = read_string(state, to, from, room, user);
	else if (arg->source < SOURCE_COMM)
		size = read_field_string(state, arg, to, from, room, user);
	else
		size = strscpy(to, (const char *)from, room) < 0 ? room : strlen(to) + 1;

	if (!size)
		*to = '\0';
	else if (unlikely(size == room) && room < MAX_FETCH_STRING)
		mark_truncated(to, size);
	state->used += max(size, 1U);
	return size << 16 | offset;
}

/* The last address holds the string itself, or pointers for a string array or a symstr. */
static noinline void fetch_strings(struct fetch_state *state, const struct fetch_arg *arg,
				   unsigned long at)
{
	bool pointers = arg->nr_steps && (arg->field.count || !fetch_reads_string(&arg->field));
	u32 *to = state->record + arg->field.offset;
	bool ok = follow(state, arg, &at);

	for (unsigned int i = 0; i < fetch_nr_elems(&arg->field); i++, at += sizeof(long)) {
		unsigned long from = at;

		if (pointers && ok)
			ok = read_bytes(state, &from, at, sizeof(from), last_step_is_user(arg));
		put_unaligned(append_string(state, arg, from, ok), &to[i]);
	}
}

unsigned int probe_args_fetch_any(const struct fetch_program *program, const struct probe_hit *hit,
				  void *record)
{
	struct fetch_state state = {
		hit, record, program->size, program->unreserved, program->str_min, program->user,
	};
	const struct fetch_arg *arg;

	for_each_fetch_arg(arg, program) {
		u64 value = read_source(&state, arg);

		if (fetch_is_string(&arg->field))
			fetch_strings(&state, arg, value);
		else if (arg->nr_steps)
			fetch_numbers(&state, arg, value);
		else
			store_number(record + arg->field.offset, arg, value);
	}
	return state.used;
}

/* Each word of a pt_regs is given its own index, which the host's accessors then return. */
void probe_args_find_registers(struct fetch_program *program)
{
	struct pt_regs regs;
	struct fetch_state state = { .hit = &(struct probe_hit){ .regs = &regs } };
	struct fetch_arg *arg;

	for (unsigned int i = 0; i < sizeof(regs) / sizeof(long); i++)
		((unsigned long *)&regs)[i] = i;
	for_each_fetch_arg(arg, program) {
		if (program->user || arg->nr_steps || arg->converted || fetch_is_string(&arg->field))
			return;
		if (arg->source != SOURCE_REGISTER && arg->source != SOURCE_RETVAL &&
		    (arg->source != SOURCE_PARAMETER || arg->operand >= PARAMETERS_IN_REGISTERS))
			return;
		arg->word_of_regs = read_source(&state, arg);
	}
	program->nr_plain = program->count;
}
