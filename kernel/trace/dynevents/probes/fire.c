// SPDX-License-Identifier: GPL-2.0
/*
 * What happens at a hit. A record of known size is filled in where it is to
 * stay. One with strings is put together first, so that each is read once; if it
 * is too large for a listener, events/truncate.c shortens them.
 */
#include <linux/kprobes.h>
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "fprobe/returns.h"
#include "lib/scratch.h"

/* A uprobe's record up to this size needs no allocation. */
#define SMALL_RECORD 256

static __always_inline void *reserve(struct trace_event_buffer *buffer, const struct probe *probe,
				     const struct probe_hit *hit, unsigned int size)
{
	buffer->ip = hit->frame;
	buffer->count = 1;
	buffer->task = NULL;
	buffer->regs = hit->regs;
	if (rarely(hit->unsampled))
		buffer->regs = NULL;
	return trace_event_buffer_reserve(buffer, probe->event->dynamic.call.listeners, size);
}

/* All but the header. Returns the size. */
static __always_inline unsigned int fill(const struct probe *probe, const struct probe_hit *hit,
					 struct probe_record *record, unsigned int nr_addresses)
{
	const struct fetch_program *program = probe->program;

	if (likely(nr_addresses == 1)) {
		record->addresses[0] = hit->ip;
	} else if (nr_addresses) {
		record->addresses[0] = hit->ip;
		record->addresses[1] = hit->return_ip;
	}
	return program->count ? probe_args_fetch(program, hit, record) : program->size;
}

static void copy_out(struct probe *probe, const struct probe_hit *hit,
		     const struct probe_record *draft, unsigned int size)
{
	struct trace_event_buffer buffer __uninitialized;
	struct probe_record *record;

	if (unlikely(!size)) {
		probe_miss(probe);
		return;
	}
	record = reserve(&buffer, probe, hit, size);
	if (!record)
		return;
	memcpy(record->addresses, draft->addresses, size - sizeof(*record));
	trace_event_buffer_commit(&buffer);
}
NOKPROBE_SYMBOL(copy_out);

static noinline void fire_with_text(struct probe *probe, const struct probe_hit *hit)
{
	unsigned int room = probe->program->room;
	struct probe_record *draft = trace_scratch_get(room);

	copy_out(probe, hit, draft, draft ? fill(probe, hit, draft, probe->event->nr_addresses) : 0);
	if (draft)
		trace_scratch_put(room);
}
NOKPROBE_SYMBOL(fire_with_text);

void probe_fire(struct probe *probe, const struct probe_hit *hit)
{
	const struct fetch_program *program = probe->program;
	struct trace_event_buffer buffer __uninitialized;
	struct probe_record *record;

	/* A ring would turn it away, but triggers and perf would not. */
	if (called_by_clock())
		return;
	this_cpu_inc(probe->counts->hits);
	if (program->room != program->size) {
		fire_with_text(probe, hit);
		return;
	}
	record = reserve(&buffer, probe, hit, program->size);
	if (likely(record)) {
		fill(probe, hit, record, probe->event->nr_addresses);
		trace_event_buffer_commit(&buffer);
	}
}
NOKPROBE_SYMBOL(probe_fire);

void probe_fire_user(struct probe *probe, const struct probe_hit *hit)
{
	void *large __free(kfree) = NULL;
	unsigned int room = probe->program->room;
	u64 small[SMALL_RECORD / sizeof(u64)];
	unsigned int size;
	void *draft = small;

	this_cpu_inc(probe->counts->hits);
	if (room > sizeof(small)) {
		large = kmalloc(room, GFP_KERNEL | __GFP_NOWARN);
		draft = large;
	}
	/* This may sleep. The event of a probe that is disarmed meanwhile may be gone. */
	size = draft ? fill(probe, hit, draft, 1 + probe->returns) : 0;

	scoped_guard(preempt_notrace)
		if (READ_ONCE(probe->armed))
			copy_out(probe, hit, draft, size);
}

/* What an entry leaves for its return. */
struct awaited {
	unsigned long ip;
	unsigned long kept[];
};

/* A bit for each context that is recording a return, which may call the probed function. */
static DEFINE_PER_CPU(int, returning);

static void returned(void *owner, void *data, unsigned long return_ip, struct pt_regs *regs)
{
	int context = BIT(interrupt_context_level());
	const struct awaited *awaited = data;
	struct probe *probe = owner;
	struct probe_hit hit = {
		.ip = awaited->ip, .return_ip = return_ip, .frame = return_ip, .regs = regs,
		.kept = awaited->kept,
	};

	if (!READ_ONCE(probe->armed))
		return;
	if (this_cpu_read(returning) & context) {
		probe_miss(probe);
		return;
	}
	this_cpu_or(returning, context);
	probe->kind->returned(probe, &hit);
	this_cpu_and(returning, ~context);
}
NOKPROBE_SYMBOL(returned);

void probe_hook_return(struct probe *probe, unsigned long ip, struct pt_regs *regs, bool at_site)
{
	const struct fetch_program *program = probe->program;
	struct awaited *awaited;

	awaited = IS_ENABLED(CONFIG_FUNCTION_RETURNS) ? fprobe_ret_get(probe->waiter) : NULL;
	if (!awaited) {
		probe_miss(probe);
		return;
	}
	awaited->ip = ip;
	for (unsigned int i = 0; i < program->nr_kept; i++)
		awaited->kept[i] = probe_parameter(regs, program->kept[i]);
	fprobe_ret_arm(awaited, regs, at_site);
}
NOKPROBE_SYMBOL(probe_hook_return);

int probe_prepare_returns(struct probe *probe, struct refusal *why)
{
	size_t bytes = struct_size_t(struct awaited, kept, probe->program->nr_kept);

	if (!probe->returns || !probe->kind->returned)
		return 0;
	if (!IS_ENABLED(CONFIG_FUNCTION_RETURNS))
		return refuse(why, -EOPNOTSUPP, "this architecture cannot probe a return");
	probe->waiter = fprobe_ret_new(returned, probe, bytes, probe->maxactive);
	if (!probe->waiter)
		return refuse(why, -ENOMEM, "no memory to await the returns of '%.100s'", probe->place);
	return 0;
}
