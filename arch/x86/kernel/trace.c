// SPDX-License-Identifier: GPL-2.0
/*
 * The local APIC's interrupts have no handler that irq_handler_entry would tell
 * of. osnoise hears of them through each vector's own pair of tracepoints.
 */
#include <linux/ftrace_irq.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/tracepoint.h>

/* Tracepoints are found by name, since which of them exist depends on the configuration. */
static const char *const vectors[] = {
	"call_function", "call_function_single", "deferred_error_apic", "error_apic", "irq_work",
	"local_timer", "reschedule", "spurious_apic", "thermal_apic", "threshold_apic",
	"x86_platform_ipi",
};

struct vector_edge {
	const char *suffix;
	void (*probe)(void *name, int vector);
	int (*change)(struct tracepoint *tp, void *probe, void *data);
	int err;
};

static notrace void vector_began(void *name, int vector)
{
	osnoise_trace_irq_entry(vector);
}

static notrace void vector_ended(void *name, int vector)
{
	osnoise_trace_irq_exit(vector, name);
}

static void change_if_edge(struct tracepoint *tp, void *data)
{
	struct vector_edge *edge = data;

	for (int i = 0; i < ARRAY_SIZE(vectors); i++) {
		size_t len = str_has_prefix(tp->name, vectors[i]);

		if (len && !strcmp(tp->name + len, edge->suffix))
			edge->err = edge->change(tp, edge->probe, (void *)vectors[i]) ?: edge->err;
	}
}

static int change_vectors(int (*change)(struct tracepoint *tp, void *probe, void *data))
{
	struct vector_edge exits = { "_exit", vector_ended, change };
	struct vector_edge entries = { "_entry", vector_began, change };

	for_each_kernel_tracepoint(change_if_edge, &exits);
	for_each_kernel_tracepoint(change_if_edge, &entries);
	return exits.err ?: entries.err;
}

int osnoise_arch_register(void)
{
	return IS_ENABLED(CONFIG_OSNOISE_TRACER) ? change_vectors(tracepoint_probe_register) : 0;
}

void osnoise_arch_unregister(void)
{
	if (IS_ENABLED(CONFIG_OSNOISE_TRACER))
		change_vectors(tracepoint_probe_unregister);
}
