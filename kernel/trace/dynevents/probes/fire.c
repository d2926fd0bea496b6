// SPDX-License-Identifier: GPL-2.0
/*
 * Recording a hit. A record of fixed size is filled in directly in the reserved space. A record
 * with strings is first built in a temporary buffer, so that each string is read only once. If
 * it is too large for a listener, events/truncate.c shortens the strings.
 */
#include <linux/kprobes.h>
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "fprobe/returns.h"
#include "lib/scratch.h"

/* A uprobe's record up to this size needs no allocation. */
#define SMALL_RECORD 256

static __always_inline void *reserve_hit(struct trace_event_buffer *buffer, const struct probe *probe,
					 const struct probe_hit *hit, unsigned int size)
{
	buffer->ip = hit->frame;
	buffer->more = 0;
	buffer->task = NULL;
	buffer->regs = hit->regs;
	if (rarely(hit->skip_perf)) {
		barrier();
		buffer->regs = NULL;
	}
	return trace_event_buffer_reserve(probe->event->dynamic.call.listeners, buffer, size);
}

/* Fill in everything except the header. Returns the size of the record. */
static __always_inline unsigned int fill_hit(const struct probe *probe, const struct probe_hit *hit,
					     struct probe_record *record, unsigned int nr_addresses)
{
	const struct fetch_program *program = probe->program;

	if (likely(nr_addresses))
		record->addresses[0] = hit->ip;
	if (nr_addresses > 1)
		record->addresses[1] = hit->return_ip;
	return program->count ? probe_args_fetch(program, hit, record) : program->size;
}

static void emit_copy(struct probe *probe, const struct probe_hit *hit,
		      const struct probe_record *copy, unsigned int size)
{
	struct trace_event_buffer buffer __uninitialized;
	struct probe_record *record;

	if (unlikely(!size)) {
		probe_miss(probe);
		return;
	}
	record = reserve_hit(&buffer, probe, hit, size);
	if (!record)
		return;
	memcpy(record->addresses, copy->addresses, size - sizeof(*record));
	trace_event_buffer_commit(&buffer);
}
NOKPROBE_SYMBOL(emit_copy);

static noinline void probe_fire_strings(struct probe *probe, const struct probe_hit *hit)
{
	unsigned int room = probe->program->max_size;
	struct probe_record *copy = trace_scratch_get(room);

	emit_copy(probe, hit, copy, copy ? fill_hit(probe, hit, copy, probe->event->nr_addresses) : 0);
	if (copy)
		trace_scratch_put(room);
}
NOKPROBE_SYMBOL(probe_fire_strings);

void probe_fire(struct probe *probe, const struct probe_hit *hit)
{
	const struct fetch_program *program = probe->program;
	struct trace_event_buffer buffer __uninitialized;
	struct probe_record *record;

	/*
	 * Inside the trace clock, the ring buffer would reject the record, but triggers and
	 * perf would not.
	 */
	if (called_by_clock())
		return;
	if (in_offline_idle())
		return probe_miss(probe);
	this_cpu_inc(probe->counts->hits);
	if (program->max_size != program->size) {
		probe_fire_strings(probe, hit);
		return;
	}
	record = reserve_hit(&buffer, probe, hit, program->size);
	if (likely(record)) {
		fill_hit(probe, hit, record, probe->event->nr_addresses);
		trace_event_buffer_commit(&buffer);
	}
}
NOKPROBE_SYMBOL(probe_fire);

static noinline void fetch_and_fire(struct probe *probe, const struct probe_hit *hit)
{
	void *large __free(kfree) = NULL;
	unsigned int room = probe->program->max_size;
	u64 small[SMALL_RECORD / sizeof(u64)] __uninitialized;
	unsigned int size;
	void *copy = small;

	this_cpu_inc(probe->counts->hits);
	if (room > sizeof(small)) {
		large = kmalloc(room, GFP_KERNEL | __GFP_NOWARN);
		copy = large;
	}
	/* This may sleep. If the probe is disarmed meanwhile, its event may have been freed. */
	size = copy ? fill_hit(probe, hit, copy, 1 + probe->returns) : 0;

	scoped_guard(preempt_notrace)
		if (READ_ONCE(probe->armed))
			emit_copy(probe, hit, copy, size);
}

void probe_fire_user(struct probe *probe, const struct probe_hit *hit)
{
	if (probe->program->count)
		return fetch_and_fire(probe, hit);
	guard(preempt_notrace)();
	if (READ_ONCE(probe->armed))
		probe_fire(probe, hit);
}

/* Saved at function entry for the return handler. A timed probe's start follows the arguments. */
struct probe_entry {
	unsigned long ip;
	unsigned long entry_args[];
};

static_assert(sizeof(unsigned long) == sizeof(u64));

/* One bit for each context that is recording a return, since that may call the probed function. */
static DEFINE_PER_CPU(int, in_return_handler);

static __always_inline void handle_return(struct probe *probe, const struct probe_entry *entry,
					  unsigned long return_ip, struct pt_regs *regs, bool timed)
{
	int context = likely(in_task()) ? 1 : BIT(interrupt_context_level());
	struct probe_hit hit __uninitialized;

	if (!READ_ONCE(probe->armed))
		return;
	probe_hit_init(&hit, entry->ip, regs);
	hit.return_ip = return_ip;
	hit.frame = return_ip;
	hit.entry_args = entry->entry_args;
	if (this_cpu_read(in_return_handler) & context) {
		probe_miss(probe);
		return;
	}
	this_cpu_or(in_return_handler, context);
	if (timed)
		hit.duration = probe_time_since(entry->entry_args[probe->program->nr_entry_args]);
	probe->kind->ret_handler(probe, &hit);
	this_cpu_and(in_return_handler, ~context);
}

static void probe_on_return(void *probe, void *entry, unsigned long return_ip, struct pt_regs *regs)
{
	handle_return(probe, entry, return_ip, regs, false);
}
NOKPROBE_SYMBOL(probe_on_return);

static void probe_on_timed_return(void *probe, void *entry, unsigned long return_ip, struct pt_regs *regs)
{
	handle_return(probe, entry, return_ip, regs, true);
}
NOKPROBE_SYMBOL(probe_on_timed_return);

static __always_inline void save_and_hook(struct probe *probe, unsigned long ip, struct pt_regs *regs,
					  bool at_site, bool timed)
{
	const struct fetch_program *program = probe->program;
	struct probe_entry *entry;

	entry = IS_ENABLED(CONFIG_FUNCTION_RETURNS) ? fprobe_ret_get(probe->ret) : NULL;
	if (!entry) {
		probe_miss(probe);
		return;
	}
	entry->ip = ip;
	for (unsigned int i = 0; i < program->nr_entry_args; i++)
		entry->entry_args[i] = probe_parameter(regs, program->entry_args[i]);
	if (timed)
		entry->entry_args[program->nr_entry_args] = trace_clock_mono();
	fprobe_ret_arm(entry, regs, at_site);
}

static noinline void hook_with_args(struct probe *probe, unsigned long ip, struct pt_regs *regs,
				    bool at_site)
{
	save_and_hook(probe, ip, regs, at_site, false);
}
NOKPROBE_SYMBOL(hook_with_args);

static noinline void hook_with_time(struct probe *probe, unsigned long ip, struct pt_regs *regs,
				    bool at_site)
{
	/* The probed function may be one that the clock calls. */
	if (!called_by_clock())
		save_and_hook(probe, ip, regs, at_site, true);
}
NOKPROBE_SYMBOL(hook_with_time);

void probe_hook_return(struct probe *probe, unsigned long ip, struct pt_regs *regs, bool at_site)
{
	if (probe->program->timed)
		hook_with_time(probe, ip, regs, at_site);
	else
		hook_with_args(probe, ip, regs, at_site);
}
NOKPROBE_SYMBOL(probe_hook_return);

int probe_prepare_returns(struct probe *probe, struct refusal *why)
{
	const struct fetch_program *program = probe->program;
	size_t bytes = struct_size_t(struct probe_entry, entry_args, program->nr_entry_args + program->timed);

	if (!probe->returns || !probe->kind->ret_handler)
		return 0;
	if (!IS_ENABLED(CONFIG_FUNCTION_RETURNS))
		return refuse(why, -EOPNOTSUPP, "this architecture cannot probe a return");
	probe->ret = fprobe_ret_new(program->timed ? probe_on_timed_return : probe_on_return, probe, bytes,
				    probe->maxactive, &probe->counts->missed);
	if (!probe->ret)
		return refuse(why, -ENOMEM, "no memory for the return probe at '%.100s'", probe->place);
	return 0;
}
