// SPDX-License-Identifier: GPL-2.0
/*
 * Printing a function's arguments. The record holds six registers, and BTF gives their names
 * and types. If BTF is missing or ambiguous, the six are printed in hex.
 */
#include <asm/trace_arch.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "lib/btf.h"
#include "lib/symbol_names.h"
#include "lib/unloaded_symbols.h"
#include "output/internal.h"

/* A cached BTF index of the kernel or of one module. A reader has a list of these. */
struct prototypes {
	struct prototypes *next;
	struct module *mod;		/* only compared, never dereferenced */
	unsigned int generation;
	struct btf_index index;
};

void trace_output_free_protos(struct prototypes *protos)
{
	for (struct prototypes *next; protos; protos = next) {
		next = protos->next;
		trace_btf_free(&protos->index);
		kfree(protos);
	}
}

/* A module that is found live here cannot be freed while trace_output_sem is held. */
static bool find_owner(unsigned long ip, struct module **mod)
{
	*mod = NULL;
	if (is_ksym_addr(ip))
		return true;
#ifdef CONFIG_MODULES
	guard(preempt)();
	*mod = __module_text_address(ip);
	return *mod && module_is_live(*mod) && !trace_unloaded_owns(ip);
#else
	return false;
#endif
}

static const struct btf_index *btf_index_for(struct text_reader *reader, unsigned long ip)
{
	unsigned int generation = trace_sym_generation();
	struct prototypes *protos;
	struct module *mod;

	if (reader->atomic || !find_owner(ip, &mod))
		return NULL;
	if (reader->prototypes && reader->prototypes->generation != generation) {
		trace_output_free_protos(reader->prototypes);
		reader->prototypes = NULL;
	}
	for (protos = reader->prototypes; protos; protos = protos->next) {
		if (protos->mod == mod)
			return &protos->index;
	}
	protos = kmalloc(sizeof(*protos), GFP_KERNEL | __GFP_NOWARN);
	if (!protos)
		return NULL;
	*protos = (struct prototypes){ reader->prototypes, mod, generation };
	trace_btf_build(&protos->index, mod);
	reader->prototypes = protos;
	return &protos->index;
}

/* A compiler-made variant, such as "name.isra.0", has other parameters, so it is not matched. */
static const struct btf_type *prototype_of(struct text_reader *reader, unsigned long ip,
					   const struct btf_index *index)
{
	struct trace_seq *name = &reader->iter.tmp_seq;
	const struct btf_type *first, *other;
	u32 cursor = 0;
	size_t len;

	trace_seq_init(name);
	trace_sym_print(reader->iter.names, name, ip, SYM_BARE);
	len = source_name_length(seq_buf_str(&name->seq));
	first = trace_btf_next(index, name->buffer, len, &cursor);
	while (first && (other = trace_btf_next(index, name->buffer, len, &cursor))) {
		if (other != first)
			return NULL;
	}
	return first;
}

static void print_hex(struct trace_seq *s, u64 value)
{
	trace_seq_lit(s, "0x");
	trace_seq_hex(s, value);
}

static void print_registers(struct trace_seq *s, const unsigned long *args, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		if (i)
			trace_seq_lit(s, ", ");
		print_hex(s, args[i]);
	}
}

static unsigned int size_of(const struct btf_type *type)
{
	return btf_type_is_ptr(type) ? sizeof(long) : btf_type_is_void(type) ? 0 : type->size;
}

static bool is_in_memory(const struct btf_type *type)
{
	return size_of(type) > 2 * sizeof(long);
}

static unsigned int registers_of(const struct btf_type *type)
{
	if (is_in_memory(type))
		return ARCH_TRACE_LARGE_ARGUMENT_REGS;
	return DIV_ROUND_UP(size_of(type), sizeof(long));
}

/* The bits of a register above a narrow value are undefined. */
static void print_arg(struct trace_seq *s, const struct btf_type *type, const unsigned long *args)
{
	unsigned int top = size_of(type) * BITS_PER_BYTE - 1;
	s64 number;

	if (is_in_memory(type)) {
		trace_seq_lit(s, "{...}");
	} else if (registers_of(type) != 1) {
		trace_seq_lit(s, "{");
		print_registers(s, args, registers_of(type));
		trace_seq_lit(s, "}");
	} else if (btf_type_is_signed_int(type) || btf_is_any_enum(type)) {
		number = sign_extend64(*args, top);
		if (number < 0)
			trace_seq_lit(s, "-");
		trace_seq_dec(s, number < 0 ? -(u64)number : number, 0);
	} else {
		print_hex(s, *args & GENMASK(top, 0));
	}
}

static void print_params(struct trace_seq *s, const struct btf *btf,
			 const struct btf_type *prototype, const unsigned long *args)
{
	const struct btf_param *parameter = btf_params(prototype);
	unsigned int used = is_in_memory(btf_type_skip_modifiers(btf, prototype->type, NULL)) ?
			    ARCH_TRACE_LARGE_RESULT_REGS : 0;

	for (unsigned int i = 0; i < btf_type_vlen(prototype); i++, parameter++) {
		const struct btf_type *type = btf_type_skip_modifiers(btf, parameter->type, NULL);

		if (i)
			trace_seq_lit(s, ", ");
		if (!parameter->type || used + registers_of(type) > RECORD_ARGUMENTS) {
			trace_seq_lit(s, "...");
			return;
		}
		trace_seq_puts(s, btf_name_by_offset(btf, parameter->name_off));
		trace_seq_lit(s, "=");
		print_arg(s, type, args + used);
		used += registers_of(type);
	}
}

/* Whether BTF says that the function at @ip returns nothing. */
bool trace_output_returns_void(struct text_reader *reader, unsigned long ip)
{
	const struct btf_index *index = btf_index_for(reader, ip);
	const struct btf_type *prototype = index ? prototype_of(reader, ip, index) : NULL;

	return prototype && btf_type_is_void(btf_type_skip_modifiers(index->btf, prototype->type, NULL));
}

void trace_output_args(struct text_reader *reader, unsigned long ip, const unsigned long *args)
{
	const struct btf_index *index = btf_index_for(reader, ip);
	const struct btf_type *prototype = index ? prototype_of(reader, ip, index) : NULL;
	struct trace_seq *s = &reader->iter.seq;

	trace_seq_lit(s, "(");
	if (prototype)
		print_params(s, index->btf, prototype, args);
	else
		print_registers(s, args, RECORD_ARGUMENTS);
	trace_seq_lit(s, ")");
}
