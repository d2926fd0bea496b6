// SPDX-License-Identifier: GPL-2.0
/*
 * Probes on the local APIC's interrupts. They do not pass the irq_handler_entry tracepoint,
 * and each vector has entry and exit tracepoints of its own.
 */
#include <linux/ftrace_irq.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/tracepoint.h>
#include <asm/trace_arch.h>

/* Tracepoints are found by name, since which of them exist depends on the configuration. */
static const char *const vectors[] = {
	"call_function", "call_function_single", "deferred_error_apic", "error_apic", "irq_work",
	"local_timer", "reschedule", "spurious_apic", "thermal_apic", "threshold_apic",
	"x86_platform_ipi",
};

/* In the order of registration: all exit tracepoints, then all entry tracepoints. */
static struct tracepoint *points[2 * ARRAY_SIZE(vectors)];

static void find_apic_tracepoint(struct tracepoint *tp, void *unused)
{
	for (int i = 0; i < ARRAY_SIZE(vectors); i++) {
		size_t len = str_has_prefix(tp->name, vectors[i]);

		if (len && !strcmp(tp->name + len, "_exit"))
			points[i] = tp;
		if (len && !strcmp(tp->name + len, "_entry"))
			points[ARRAY_SIZE(vectors) + i] = tp;
	}
}

static int set_probe(int i, vector_probe_t entry, vector_probe_t exit, bool on)
{
	vector_probe_t probe = i < ARRAY_SIZE(vectors) ? exit : entry;
	void *name = (void *)vectors[i % ARRAY_SIZE(vectors)];

	if (!points[i])
		return 0;
	return on ? tracepoint_probe_register(points[i], probe, name) :
		    tracepoint_probe_unregister(points[i], probe, name);
}

int arch_trace_probe_vectors(vector_probe_t entry, vector_probe_t exit)
{
	int i, err = 0;

	for_each_kernel_tracepoint(find_apic_tracepoint, NULL);
	for (i = 0; !err && i < ARRAY_SIZE(points); i++)
		err = set_probe(i, entry, exit, true);
	for (i -= 2; err && i >= 0; i--)
		set_probe(i, entry, exit, false);
	return err;
}

void arch_trace_unprobe_vectors(vector_probe_t entry, vector_probe_t exit)
{
	for (int i = ARRAY_SIZE(points); i--;)
		set_probe(i, entry, exit, false);
}

#ifdef CONFIG_OSNOISE_TRACER
static notrace void vector_entry(void *name, int vector)
{
	osnoise_trace_irq_entry(vector);
}

static notrace void vector_exit(void *name, int vector)
{
	osnoise_trace_irq_exit(vector, name);
}

int osnoise_arch_register(void)
{
	return arch_trace_probe_vectors(vector_entry, vector_exit);
}

void osnoise_arch_unregister(void)
{
	arch_trace_unprobe_vectors(vector_entry, vector_exit);
}
#endif
