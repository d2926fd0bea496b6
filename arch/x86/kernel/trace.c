// SPDX-License-Identifier: GPL-2.0
/*
 * Reporting the local APIC's interrupts to osnoise. They do not pass the
 * irq_handler_entry tracepoint, so this probes each vector's own entry and exit
 * tracepoints.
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

/* In the order of registration: all exit tracepoints, then all entry tracepoints. */
static struct apic_tp {
	struct tracepoint *point;
	void (*probe)(void *name, int vector);
	const char *name;
} tps[2 * ARRAY_SIZE(vectors)];

static notrace void vector_entry(void *name, int vector)
{
	osnoise_trace_irq_entry(vector);
}

static notrace void vector_exit(void *name, int vector)
{
	osnoise_trace_irq_exit(vector, name);
}

static void find_apic_tracepoint(struct tracepoint *tp, void *unused)
{
	for (int i = 0; i < ARRAY_SIZE(vectors); i++) {
		size_t len = str_has_prefix(tp->name, vectors[i]);

		if (len && !strcmp(tp->name + len, "_exit"))
			tps[i] = (struct apic_tp){ tp, vector_exit, vectors[i] };
		if (len && !strcmp(tp->name + len, "_entry"))
			tps[ARRAY_SIZE(vectors) + i] = (struct apic_tp){ tp, vector_entry, vectors[i] };
	}
}

static void unregister_probes(int count)
{
	while (count--)
		if (tps[count].point)
			tracepoint_probe_unregister(tps[count].point, tps[count].probe,
						    (void *)tps[count].name);
}

int osnoise_arch_register(void)
{
	if (!IS_ENABLED(CONFIG_OSNOISE_TRACER))
		return 0;

	for_each_kernel_tracepoint(find_apic_tracepoint, NULL);
	for (int i = 0; i < ARRAY_SIZE(tps); i++) {
		const struct apic_tp *tp = &tps[i];
		int err;

		if (!tp->point)
			continue;
		err = tracepoint_probe_register(tp->point, tp->probe, (void *)tp->name);
		if (err) {
			unregister_probes(i);
			return err;
		}
	}
	return 0;
}

void osnoise_arch_unregister(void)
{
	unregister_probes(ARRAY_SIZE(tps));
}
