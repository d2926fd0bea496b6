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

/* In the order of hooking: every end before any beginning. */
static struct edge {
	struct tracepoint *point;
	void (*probe)(void *name, int vector);
	const char *name;
} edges[2 * ARRAY_SIZE(vectors)];

static notrace void vector_began(void *name, int vector)
{
	osnoise_trace_irq_entry(vector);
}

static notrace void vector_ended(void *name, int vector)
{
	osnoise_trace_irq_exit(vector, name);
}

static void note_if_edge(struct tracepoint *tp, void *unused)
{
	for (int i = 0; i < ARRAY_SIZE(vectors); i++) {
		size_t len = str_has_prefix(tp->name, vectors[i]);

		if (len && !strcmp(tp->name + len, "_exit"))
			edges[i] = (struct edge){ tp, vector_ended, vectors[i] };
		if (len && !strcmp(tp->name + len, "_entry"))
			edges[ARRAY_SIZE(vectors) + i] = (struct edge){ tp, vector_began, vectors[i] };
	}
}

static void unregister_first(int count)
{
	while (count--)
		if (edges[count].point)
			tracepoint_probe_unregister(edges[count].point, edges[count].probe,
						    (void *)edges[count].name);
}

int osnoise_arch_register(void)
{
	if (!IS_ENABLED(CONFIG_OSNOISE_TRACER))
		return 0;

	for_each_kernel_tracepoint(note_if_edge, NULL);
	for (int i = 0; i < ARRAY_SIZE(edges); i++) {
		const struct edge *edge = &edges[i];
		int err;

		if (!edge->point)
			continue;
		err = tracepoint_probe_register(edge->point, edge->probe, (void *)edge->name);
		if (err) {
			unregister_first(i);
			return err;
		}
	}
	return 0;
}

void osnoise_arch_unregister(void)
{
	unregister_first(ARRAY_SIZE(edges));
}
