// SPDX-License-Identifier: GPL-2.0
/* The names of the kernel's functions, with those of modules that load meanwhile. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

/* A call site is at the start of its function, but for a landing pad or the like. */
#define FURTHEST_SITE	32
#define CACHE_SLOTS	8191

static struct tep_handle *symbols;
static u64 modules_at_load;

/* Return: a number that changes when a module comes or goes. */
static u64 digest_modules(void)
{
	FILE *file = fopen("/proc/modules", "re");
	char name[64];
	u64 digest = 0;

	if (!file)
		return 0;
	while (fscanf(file, "%63s%*[^\n]", name) == 1)
		digest = digest * 31 + (uintptr_t)name_of(name, sizeof(name));
	fclose(file);
	return digest;
}

/* Of several names for one address the kernel shows the first. '$' starts arm64's markers. */
static bool add_symbol(char *line)
{
	static u64 previous;
	char *rest;
	u64 address = strtoull(line, &rest, 16);

	if (!address || address == previous || strlen(rest) < 4 || !strchr("tTwW", rest[1]) ||
	    rest[3] == '$')
		return false;
	previous = address;
	rest[3 + strcspn(rest + 3, "\t\n")] = '\0';
	if (tep_register_function(symbols, rest + 3, address, NULL))
		die("out of memory");
	return true;
}

void symbols_load(void)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	bool any = false;
	char *line = NULL;
	size_t size;

	if (!file)
		die("cannot read /proc/kallsyms: %m");
	modules_at_load = digest_modules();
	tep_free(symbols);
	symbols = need(tep_alloc());
	while (getline(&line, &size, file) > 0)
		any |= add_symbol(line);
	free(line);
	fclose(file);
	if (!any)
		die("/proc/kallsyms hides its addresses; see the sysctl kernel.kptr_restrict");
	/* The first search sorts the table, which should not happen while records pile up. */
	tep_find_function(symbols, 0);
}

static const char *look_up(u64 address)
{
	if (address - tep_find_function_address(symbols, address) > FURTHEST_SITE)
		return NULL;
	return tep_find_function(symbols, address);
}

static const char *resolve(u64 address)
{
	const char *symbol = look_up(address);
	char number[20];

	if (!symbol && digest_modules() != modules_at_load) {
		symbols_load();
		symbol = look_up(address);
	}
	snprintf(number, sizeof(number), "%#llx", address);
	return name_of(symbol ?: number, SIZE_MAX);
}

const char *symbol_at(u64 address)
{
	static struct {
		u64 address;
		const char *name;
	} cache[CACHE_SLOTS], *slot;

	slot = &cache[address % CACHE_SLOTS];
	if (slot->address != address || !slot->name) {
		slot->name = resolve(address);
		slot->address = address;
	}
	return slot->name;
}
