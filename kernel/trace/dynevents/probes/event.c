// SPDX-License-Identifier: GPL-2.0
/* The event that probes record: creating, enabling and disabling it, and counting hits. */
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "fprobe/returns.h"

struct probe_event *probe_event_new(const struct probe *probe, const char *group, const char *name)
{
	const struct fetch_program *program = probe->program;
	struct probe_event *event;
	int err;

	event = kzalloc(struct_size(event, args, program->count), GFP_KERNEL);
	if (!event)
		return NULL;
	event->count = program->count;
	for (unsigned int i = 0; i < program->count; i++)
		event->args[i] = program->args[i].field;
	event->kind = probe->kind;
	event->nr_addresses = probe_nr_addresses(probe);
	event->size = program->size;
	event->place = kstrdup(probe->place, GFP_KERNEL);

	err = dynevent_init(&event->dynamic, &probe->kind->dynamic, group, name);
	event->dynamic.fields = probe_event_make_fields(event);
	event->dynamic.call.flags = probe->kind->call_flags;
	event->dynamic.call.event.funcs = &probe_printer;
	if (!err && event->place && event->dynamic.fields)
		return event;
	dynevent_free(&event->dynamic);
	return NULL;
}

void probe_event_free(struct dynevent *dynamic)
{
	struct probe_event *event = probe_event_of(&dynamic->call);

	kfree(dynamic->fields);
	kfree(event->place);
	kfree(event);
}

int probe_arm(struct probe *probe)
{
	int err;

	probe->missed_before = probe_misses(probe);
	WRITE_ONCE(probe->armed, true);
	err = probe->kind->arm(probe);
	if (err)
		WRITE_ONCE(probe->armed, false);
	return err;
}

static void probe_disarm(struct probe *probe)
{
	if (!probe->armed)
		return;
	probe->kind->disarm(probe);
	WRITE_ONCE(probe->armed, false);
}

int probe_event_attach(struct trace_event_call *call, bool on)
{
	struct probe *probe;
	int err = 0;

	if (on)
		for_each_probe_of(probe, call)
			err = err ?: probe_arm(probe);
	if (!on || err)
		for_each_probe_of(probe, call)
			probe_disarm(probe);
	probe_event_of(call)->on = on && !err;
	return err;
}

void probe_stop_list(struct list_head *probes)
{
	const struct probe_kind *kind = list_first_entry(probes, struct probe, def.change.link)->kind;
	struct probe *probe;

	lockdep_assert_held(&trace_mutex);
	for_each_probe_in(probe, probes) {
		probe_disarm(probe);
		if (IS_ENABLED(CONFIG_FUNCTION_RETURNS) && probe->ret)
			fprobe_ret_stop(probe->ret);
		cond_resched();
	}
	if (kind->unreg)
		kind->unreg(probes);
}

unsigned long probe_hits(const struct probe *probe)
{
	unsigned long hits = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		hits += READ_ONCE(per_cpu_ptr(probe->counts, cpu)->hits);
	return hits;
}

unsigned long probe_misses(const struct probe *probe)
{
	unsigned long missed = probe->kind->missed ? probe->kind->missed(probe) : 0;
	int cpu;

	for_each_possible_cpu(cpu)
		missed += READ_ONCE(per_cpu_ptr(probe->counts, cpu)->missed);
	return missed;
}

/* Hits missed since the event was last enabled. */
unsigned long probe_event_missed(const struct trace_event_call *call)
{
	unsigned long missed = 0;
	struct probe *probe;

	for_each_probe_of(probe, call)
		missed += probe_misses(probe) - probe->missed_before;
	return missed;
}
