// SPDX-License-Identifier: GPL-2.0
/* Parsing and checking the place of a kprobe: [MODULE:]FUNCTION[+OFFSET], or an address. */
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>

#include "dynevents/probes/kprobe.h"

/* Find the module of a function that was given without one, so the probe follows reloads. */
static int set_module(struct trace_kprobe *kp)
{
	char buffer[KSYM_NAME_LEN], name[MODULE_NAME_LEN];
	char *module = NULL;

	if (kp->module || is_ksym_addr(kp->address))
		return 0;
	scoped_guard(preempt) {
		if (!kallsyms_lookup(kp->address, NULL, NULL, &module, buffer) || !module)
			return 0;
		strscpy(name, module);
	}
	kp->module = kstrdup(name, GFP_KERNEL);
	if (!module_is_loaded(name))
		kp->address = 0;
	return kp->module ? 0 : -ENOMEM;
}

int probe_kprobe_set_place(struct trace_kprobe *kp, const char *symbol, unsigned long address,
			   unsigned int offset, struct refusal *why)
{
	const char *colon = symbol ? strchr(symbol, ':') : NULL;

	kp->offset = offset;
	if (!symbol) {
		kp->address = address;
		kp->probe.place = kasprintf(GFP_KERNEL, "0x%0*lx", (int)(2 * sizeof(long)), address);
		return 0;
	}

	kp->probe.place = kasprintf(GFP_KERNEL, offset ? "%s+%u" : "%s", symbol, offset);
	kp->symbol = kstrdup(symbol, GFP_KERNEL);
	kp->module = colon ? kmemdup_nul(symbol, colon - symbol, GFP_KERNEL) : NULL;
	if (!kp->symbol || (colon && !kp->module))
		return -ENOMEM;
	kp->function = kp->symbol + (colon ? colon + 1 - symbol : 0);
	if (!*kp->function || colon == symbol)
		return refuse(why, -EINVAL, "'%.100s' is not [MODULE:]FUNCTION", symbol);
	if (colon && !module_is_loaded(strreplace(kp->module, '-', '_')))
		return 0;
	return probe_find_function(kp->module, kp->function, &kp->address, why) ?: set_module(kp);
}

/*
 * Hash an address for use in an event name. Anyone who can enter tracefs can list events/,
 * whatever the modes of the files.
 */
static unsigned long hash_address(unsigned long address)
{
	unsigned long hash;

	return ptr_to_hashval((void *)address, &hash) ? get_random_u32() : hash;
}

static int parse_place(struct trace_kprobe *kp, struct probe_request *request, struct refusal *why)
{
	char *place = request->place, letter = kp->probe.letter;
	char *sign = strpbrk(strchr(place, ':') ?: place, "+-");
	unsigned int offset = 0;
	unsigned long address;
	int err;

	if (!kstrtoul(place, 0, &address)) {
		snprintf(request->name, MAX_EVENT_NAME, "%c_0x%016lx", letter, hash_address(address));
		return probe_kprobe_set_place(kp, NULL, address, 0, why);
	}
	if (sign && kstrtouint(sign, 0, &offset))
		return refuse(why, -EINVAL, "'%.64s' is not a '+' and an offset", sign);
	if (sign)
		*sign = '\0';
	snprintf(request->name, MAX_EVENT_NAME, "%c_%s_%u", letter, place, offset);
	err = probe_kprobe_set_place(kp, place, 0, offset, why);
	return err == -ENOMEM || !err ? err : -EINVAL;
}

static bool at_entry(const struct trace_kprobe *kp)
{
	if (!kp->address)
		return !kp->offset;
	return !kprobe_on_func_entry((kprobe_opcode_t *)kp->address, NULL, kp->offset);
}

int probe_kprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	/*
	 * The function at a plain address. Can be static, because trace_mutex serializes
	 * parsing.
	 */
	static char name[KSYM_NAME_LEN];
	struct trace_kprobe *kp = to_kprobe(probe);
	struct fetch_scope *scope = &request->scope;
	int err = probe_parse_return(probe, request->place, why);

	probe->letter = probe->returns ? 'r' : 'p';
	err = err ?: parse_place(kp, request, why);
	if (err)
		return err;

	scope->flags = FETCH_FL_REGS | FETCH_FL_STACK;
	if (kp->function && !kp->address)
		scope->flags |= FETCH_FL_UNLOADED;
	if (!at_entry(kp))
		return probe->returns ? probe_kprobe_check(kp, why) : 0;
	scope->flags |= FETCH_FL_PARAMS;
	if (kp->function && !kp->offset)
		scope->function = kp->function;
	else if (!lookup_symbol_name(kp->address + kp->offset, name))
		scope->function = name;
	return 0;
}

/* The ".cold" part of a function has no call site of its own, so check the main part. */
static bool is_traceable(unsigned long start, unsigned long size, char *name)
{
	char *dot = strchr(name, '.');

	if (probe_kprobe_traceable(start, size))
		return true;
	if (!dot)
		return false;
	*dot = '\0';
	start = kallsyms_lookup_name(name);
	*dot = '.';
	return start && kallsyms_lookup_size_offset(start, &size, NULL) &&
	       probe_kprobe_traceable(start, size);
}

static bool in_kretprobe_blacklist(unsigned long start)
{
	for (int i = 0; i < kretprobe_blacklist_size; i++)
		if ((unsigned long)kretprobe_blacklist[i].addr == start)
			return true;
	return false;
}

/* Check what can be checked before register_kprobe(), whose errors give no reason. */
int probe_kprobe_check(const struct trace_kprobe *kp, struct refusal *why)
{
	unsigned long address = kp->address + kp->offset, size, offset;
	const char *place = kp->probe.place;
	char name[KSYM_NAME_LEN];
	bool waiting = kp->function && !kp->address;

	if (!waiting && (!kernel_text_address(address) ||
			 !kallsyms_lookup(address, &size, &offset, NULL, name)))
		return refuse(why, -EINVAL, "'%.100s' is not in the code of the kernel or a module",
			      place);
	if (kp->probe.returns && !at_entry(kp))
		return refuse(why, -EINVAL, "'%.100s': a return probe must be at a function's start",
			      place);
	if (waiting)
		return 0;
	if (within_kprobe_blacklist(address) ||
	    (kp->probe.returns && in_kretprobe_blacklist(address - offset)))
		return refuse(why, -EINVAL, "'%.100s' is blacklisted: a probe there could crash", name);
	if (!is_traceable(address - offset, size, name))
		return refuse(why, -EINVAL,
			      "'%.100s' is notrace, and so needs CONFIG_KPROBE_EVENTS_ON_NOTRACE", name);
	return 0;
}
