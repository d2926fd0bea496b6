// SPDX-License-Identifier: GPL-2.0
/*
 * An entry and an exit event for each system call. SYSCALL_DEFINEn() defines them. This file
 * gives them their fields, and their hits from the tracepoints sys_enter and sys_exit.
 */
#include <linux/kallsyms.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/syscalls.h>
#include <trace/events/syscalls.h>
#include <asm/syscall.h>

#include "events/syscalls/internal.h"
#include "events/syscalls/syscalls.h"
#include "lib/symbol_names.h"
#include "output/output.h"

enum { ENTER, EXIT };

/* The listeners of each enabled event. They are never freed, so clearing an entry needs no wait. */
static struct event_listeners *by_nr[2][NR_syscalls];
static unsigned int attached[2];
static const char *names[NR_syscalls] __ro_after_init;
DEFINE_STATIC_KEY_FALSE(syscall_copies_traced);

static __always_inline struct event_listeners *listeners_for(int side, struct pt_regs *regs, long nr)
{
#ifdef ARCH_TRACE_IGNORE_COMPAT_SYSCALLS
	/* Compat system calls are numbered differently. */
	if (arch_trace_is_compat_syscall(regs))
		return NULL;
#endif
	if ((unsigned long)nr >= NR_syscalls)
		return NULL;
	return READ_ONCE(by_nr[side][array_index_nospec(nr, NR_syscalls)]);
}

/*
 * Runs just before the tracepoint, on a host whose probes cannot fault. It records the entry of a
 * call that has strings, and pages in the bytes that the probe is about to copy for any other.
 */
void syscall_trace_touch(struct pt_regs *regs, long nr)
{
	struct event_listeners *listeners = listeners_for(ENTER, regs, nr);
	const struct syscall_metadata *meta;

	if (!listeners)
		return;
	meta = listeners->call->data;
	if (meta->strings)
		event_syscall_record_strings(listeners, regs, nr, _RET_IP_, true);
	else if (syscall_has_copies(meta))
		event_syscall_touch(meta, regs);
}

static __always_inline void record_enter(struct event_listeners *listeners, struct pt_regs *regs, long nr,
					 unsigned long ip, unsigned long count, bool to_perf)
{
	struct trace_event_buffer buffer __uninitialized;
	unsigned long args[MAX_ARGS] __uninitialized;
	struct syscall_trace_enter *record;

	record = syscall_reserve(&buffer, listeners, sizeof(*record) + count * sizeof(long), true, nr, ip,
				 to_perf);
	if (!record)
		return;
	if (count) {
		syscall_get_arguments(current, regs, args);
		while (count--)
			WRITE_ONCE(record->args[count], args[count]);
	}
	trace_event_buffer_commit(&buffer);
}

/*
 * Where a probe may fault, the event's BPF programs may sleep, and so run before the record is
 * made. They get @count @values after the number. Returns whether they let perf have the hit.
 */
static noinline bool run_bpf(struct trace_event_call *call, long nr, const unsigned long *values,
			     unsigned int count)
{
	struct pt_regs regs = {};
	struct {
		struct pt_regs *regs;	/* in place of the header */
		int nr, padding;
		unsigned long values[MAX_ARGS];
	} context = { &regs, nr };

#ifdef CONFIG_PERF_EVENTS
	perf_fetch_caller_regs(&regs);
#endif
	memcpy(context.values, values, count * sizeof(*values));
	return trace_call_bpf_faultable(call, &context);
}

static noinline bool run_bpf_on_enter(struct trace_event_call *call, struct pt_regs *regs, long nr)
{
	const struct syscall_metadata *meta = call->data;
	unsigned long args[MAX_ARGS];

	/* A program that cannot sleep can then read the strings too. */
	if (syscall_has_copies(meta))
		event_syscall_touch(meta, regs);
	syscall_get_arguments(current, regs, args);
	return run_bpf(call, nr, args, meta->nb_args);
}

static __always_inline bool runs_bpf_first(struct event_listeners *listeners)
{
	return TRACE_SYSCALL_PROBES_FAULT && IS_ENABLED(CONFIG_BPF_EVENTS) &&
	       bpf_prog_array_valid(listeners->call);
}

/* The probe jumps here, so the return address is the tracepoint's. */
static noinline void on_enter(struct event_listeners *listeners, struct pt_regs *regs, long nr)
{
	unsigned long ip = _RET_IP_;
	const struct syscall_metadata *meta = listeners->call->data;
	bool to_perf = !runs_bpf_first(listeners) || run_bpf_on_enter(listeners->call, regs, nr);
	bool copies = syscall_has_copies(meta);

	if (copies && meta->strings) {
		/* On another host, syscall_trace_touch() has done this. */
		if (TRACE_SYSCALL_PROBES_FAULT)
			event_syscall_record_strings(listeners, regs, nr, ip, to_perf);
		return;
	}
	if (copies && TRACE_SYSCALL_PROBES_FAULT)
		event_syscall_touch(meta, regs);
	tracepoint_probe_guard();
	if (copies)
		event_syscall_record_copies(listeners, regs, nr, ip, to_perf);
	else
		record_enter(listeners, regs, nr, ip, meta->nb_args, to_perf);
}

static __always_inline bool seems_counted(const struct event_listeners *listeners)
{
	/* Either answer leads to a path that is right. */
	return unlikely(data_race(listeners->counting));
}

/* Counts the hit and returns true, if that is all that anybody wants. */
static __always_inline bool only_count(struct event_listeners *listeners, struct pt_regs *regs)
{
	struct hlist_head __percpu *lists;

	tracepoint_probe_guard();
	lists = READ_ONCE(listeners->counting);
	if (!lists || bpf_prog_array_valid(listeners->call))
		return false;
	if (raw_cpu_read(lists->first))
		event_count_once(listeners, regs, raw_cpu_ptr(lists));
	return true;
}

static noinline void on_counted_enter(struct event_listeners *listeners, struct pt_regs *regs, long nr)
{
	const struct syscall_metadata *meta = listeners->call->data;

	/* A call with strings is syscall_trace_touch()'s affair, where the host calls that. */
	if ((!TRACE_SYSCALL_PROBES_FAULT && meta->strings) || !only_count(listeners, regs))
		on_enter(listeners, regs, nr);
}

/* The two probes run for every system call of every task, so they return as early as they can. */
static void probe_enter(void *unused, struct pt_regs *regs, long nr)
{
	struct event_listeners *listeners = listeners_for(ENTER, regs, nr);

	if (!listeners)
		return;
	if (seems_counted(listeners))
		on_counted_enter(listeners, regs, nr);
	else
		on_enter(listeners, regs, nr);
}

static noinline void record_exit(struct event_listeners *listeners, long nr, long ret, unsigned long ip,
				 bool to_perf)
{
	struct trace_event_buffer buffer __uninitialized;
	struct syscall_trace_exit *record;

	record = syscall_reserve(&buffer, listeners, sizeof(*record), true, nr, ip, to_perf);
	if (record) {
		record->ret = ret;
		trace_event_buffer_commit(&buffer);
	}
}

static void probe_exit(void *unused, struct pt_regs *regs, long ret)
{
	long nr = syscall_get_nr(current, regs);
	struct event_listeners *listeners = listeners_for(EXIT, regs, nr);
	bool to_perf;

	if (!listeners || (seems_counted(listeners) && only_count(listeners, regs)))
		return;
	to_perf = !runs_bpf_first(listeners) || run_bpf(listeners->call, nr, &(unsigned long){ ret }, 1);
	tracepoint_probe_guard();
	record_exit(listeners, nr, ret, _RET_IP_, to_perf);
}

static int attach(struct trace_event_call *call, bool on)
{
	const struct syscall_metadata *meta = call->data;
	int side = call == meta->exit_event;
	struct tracepoint *tp = side == ENTER ? &__tracepoint_sys_enter : &__tracepoint_sys_exit;
	void *probe = side == ENTER ? (void *)probe_enter : (void *)probe_exit;

	if (on && !attached[side]) {
		int err = tracepoint_probe_register(tp, probe, NULL);

		if (err)
			return err;
	}
	attached[side] += on ? 1 : -1;
	if (!attached[side])
		tracepoint_probe_unregister(tp, probe, NULL);

	if (side == ENTER && meta->strings)
		syscall_want_touch(on);
	/*
	 * Pairs with the address dependency in listeners_for(): the listeners are initialized
	 * before a probe can see them.
	 */
	smp_store_release(&by_nr[side][meta->syscall_nr], on ? call->listeners : NULL);
	return 0;
}

static struct trace_event_fields exit_fields[] = {
	{ "int", "__syscall_nr", offsetof(struct syscall_trace_exit, nr), sizeof(int),
	  .is_signed = true },
	{ "long", "ret", offsetof(struct syscall_trace_exit, ret), sizeof(long), .is_signed = true },
	{}
};

static struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	const struct syscall_metadata *meta = call->data;

	return call == meta->exit_event ? exit_fields : meta->fields;
}

static const struct trace_event_kind kind = {
	.attach = attach, .in_user = true, .show_print_fmt = event_syscall_show_print_fmt,
};

struct trace_event_class event_class_syscall_enter = {
	"syscalls", fields_of, .kind = &kind, TRACE_CLASS_NAME("enter")
};

struct trace_event_class event_class_syscall_exit = {
	"syscalls", fields_of, .kind = &kind, TRACE_CLASS_NAME("exit")
};

/* SYSCALL_DEFINEn() stringifies types after __user has expanded to clang's BTF attribute. */
static int __init clean_types(struct syscall_metadata *meta)
{
	for (int i = 0; i < meta->nb_args; i++) {
		char *type;

		if (!strstr(meta->types[i], ATTRIBUTE_START))
			continue;
		type = kstrdup(meta->types[i], GFP_KERNEL);
		if (!type)
			return -ENOMEM;
		drop_attributes(type);
		meta->types[i] = type;
	}
	return 0;
}

static int __init init_fields(struct syscall_metadata *meta)
{
	unsigned int offset = offsetof(struct syscall_trace_enter, args), i;
	struct trace_event_fields *field;
	unsigned long copied;

	if (clean_types(meta))
		return -ENOMEM;
	event_syscall_find_copies(meta);

	/* A field must be in every record of its event. */
	copied = TRACE_SYSCALL_DECLARES_COPIES ? meta->copied : meta->strings;
	field = kcalloc(meta->nb_args + hweight_long(copied) + 2, sizeof(*field), GFP_KERNEL);
	if (!field)
		return -ENOMEM;
	meta->fields = field;
	*field++ = exit_fields[0];
	for (i = 0; i < meta->nb_args; i++, offset += sizeof(long))
		*field++ = (struct trace_event_fields){ meta->types[i], meta->args[i], offset,
							sizeof(long) };
	offset = syscall_copy_word(meta, 0);
	for (; copied; copied &= copied - 1) {
		char *name = kasprintf(GFP_KERNEL, "__%s_val", meta->args[__ffs(copied)]);

		if (!name)
			return -ENOMEM;
		*field++ = (struct trace_event_fields){ "__data_loc char[]", name, offset, sizeof(u32),
							.is_copy = true };
		offset += sizeof(u32);
	}
	return 0;
}

/*
 * If copies are not declared, the type number is the offset of the paths; see copies.c. So it
 * must lie past the record's __data_loc words. The shortest records are numbered first, which
 * wastes the least space.
 */
static void __init number_events_with_paths(void)
{
	for (int nb_args = 1; nb_args <= MAX_ARGS; nb_args++) {
		for (struct syscall_metadata **each = __start_syscalls_metadata;
		     each < __stop_syscalls_metadata; each++) {
			const struct syscall_metadata *meta = *each;

			if (meta->syscall_nr < 0 || !meta->paths || meta->nb_args != nb_args)
				continue;
			meta->enter_event->event.type = syscall_copy_word(meta, hweight8(meta->copied));
			trace_output_register(&meta->enter_event->event);
		}
	}
}

unsigned long __init __weak arch_syscall_addr(int nr)
{
	return (unsigned long)sys_call_table[nr];
}

/* The table has each call's wrapper, such as __x64_sys_read for sys_read. */
void __init event_syscalls_init(void)
{
	for (int nr = 0; nr < NR_syscalls; nr++) {
		struct syscall_metadata **meta = __start_syscalls_metadata;
		char symbol[KSYM_NAME_LEN];
		const char *name;

		name = kallsyms_lookup(arch_syscall_addr(nr), NULL, NULL, NULL, symbol);
		name = name ? strstr(name, "sys_") : NULL;
		if (!name || !strcmp(name, "sys_ni_syscall"))
			continue;
		while (meta < __stop_syscalls_metadata && strcmp((*meta)->name, name))
			meta++;
		if (meta == __stop_syscalls_metadata)
			continue;
		names[nr] = (*meta)->name;
		if ((*meta)->syscall_nr < 0 && !init_fields(*meta))
			(*meta)->syscall_nr = nr;
	}
	if (!TRACE_SYSCALL_DECLARES_COPIES)
		number_events_with_paths();
	event_syscall_settings_init();

	for (struct syscall_metadata **meta = __start_syscalls_metadata;
	     meta < __stop_syscalls_metadata; meta++) {
		if ((*meta)->syscall_nr < 0) {
			(*meta)->enter_event->flags |= TRACE_EVENT_FL_ABSENT;
			(*meta)->exit_event->flags |= TRACE_EVENT_FL_ABSENT;
		}
	}
}

const char *event_syscall_name(u64 nr)
{
	return nr < NR_syscalls ? names[array_index_nospec((unsigned long)nr, NR_syscalls)] : NULL;
}
