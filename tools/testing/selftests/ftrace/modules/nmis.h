/* SPDX-License-Identifier: GPL-2.0 */
/* Real NMIs for a module, where it can send them. Elsewhere HAS_NMIS is 0, and none come. */
#ifndef _NMIS_H
#define _NMIS_H

#include <linux/delay.h>
#include <linux/nmi.h>

/* <linux/nmi.h> offers x86's handlers only along with ACPI. */
#if defined(CONFIG_X86_LOCAL_APIC) && defined(CONFIG_ACPI)
#include <asm/apic.h>

#define HAS_NMIS 1

static struct cpumask nmis_due;
static void (*nmi_action)(void);

static int take_nmi(unsigned int type, struct pt_regs *regs)
{
	if (!cpumask_test_and_clear_cpu(smp_processor_id(), &nmis_due))
		return NMI_DONE;
	nmi_action();
	return NMI_HANDLED;
}

static inline int catch_nmis(void (*action)(void))
{
	nmi_action = action;
	return register_nmi_handler(NMI_LOCAL, take_nmi, 0, KBUILD_MODNAME);
}

/* Does nothing if one is on its way there. */
static inline void raise_nmi(unsigned int cpu)
{
	guard(preempt)();
	if (cpu_online(cpu) && !cpumask_test_and_set_cpu(cpu, &nmis_due))
		__apic_send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

/* Returns when the action of every NMI that was raised has ended. */
static inline void release_nmis(void)
{
	while (!cpumask_empty(&nmis_due))
		fsleep(2000);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
#else
#define HAS_NMIS 0

static inline int catch_nmis(void (*action)(void)) { return 0; }
static inline void raise_nmi(unsigned int cpu) { }
static inline void release_nmis(void) { }
#endif

#endif /* _NMIS_H */
