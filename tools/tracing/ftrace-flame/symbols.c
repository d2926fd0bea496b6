// SPDX-License-Identifier: GPL-2.0
/* The names of the kernel's functions, with those of modules that come and go meanwhile. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

/* A call site is at the start of its function, but for a landing pad or the like. */
#define FURTHEST_SITE	32
#define CACHE_SLOTS	8191

/* A name that is valid for timestamps up to @until and, in the cache, only after @since. */
struct symbol {
	u64		address, size;
	u64		since, until;
	const char	*name;
};

static struct tep_handle *symbols;
static u64 modules_at_load;
static struct symbol cache[CACHE_SLOTS];

/* The kernel forgets none of them while the file is open. The stock kernel has no such file. */
static FILE *saved_symbols;
static struct symbol *freed;	/* oldest first */
static size_t freed_count;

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

static void load_present(void)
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

/* Return: whether the saved symbols have changed since the last call. */
static bool load_freed(void)
{
	u64 latest = freed_count ? freed[freed_count - 1].until : 0;
	struct symbol sym = {};
	size_t room = 0;
	char *name;

	if (!saved_symbols)
		return false;
	rewind(saved_symbols);
	freed_count = 0;
	while (fscanf(saved_symbols, "%llx %llu %llu %ms %*s", &sym.address, &sym.size, &sym.until,
		      &name) == 4) {
		if (freed_count == room) {
			room = 2 * room + 64;
			freed = need(reallocarray(freed, room, sizeof(*freed)));
		}
		sym.name = name_of(name, SIZE_MAX);
		freed[freed_count++] = sym;
		free(name);
	}
	return sym.until != latest;
}

/* In this order, a module that goes meanwhile is in one table or in both. */
static void load(void)
{
	load_present();
	load_freed();
	memset(cache, 0, sizeof(cache));
}

void symbols_open(struct tracefs_instance *instance)
{
	int fd = tracefs_instance_file_open(instance, "saved_symbols", O_RDONLY | O_CLOEXEC);

	saved_symbols = fd < 0 ? NULL : need(fdopen(fd, "r"));
	/* This runs before settings_restore(): an open file would keep the instance. */
	atexit(symbols_close);
	load();
}

/* For a file, which has the names of the kernel that it was recorded on. */
void symbols_use(struct tep_handle *names)
{
	symbols = names;
}

/* After this, symbol_at() knows of every record that had been written before. */
void symbols_update(void)
{
	if (digest_modules() != modules_at_load || load_freed())
		load();
}

void symbols_close(void)
{
	if (saved_symbols)
		fclose(saved_symbols);
	saved_symbols = NULL;
}

static const char *present_name(u64 address)
{
	bool near = address - tep_find_function_address(symbols, address) <= FURTHEST_SITE;
	const char *symbol = near ? tep_find_function(symbols, address) : NULL;
	char number[20];

	snprintf(number, sizeof(number), "%#llx", address);
	return name_of(symbol ?: number, SIZE_MAX);
}

static struct symbol resolve(u64 address, u64 ts)
{
	u64 since = 0;

	for (size_t i = 0; i < freed_count; i++) {
		const struct symbol *old = &freed[i];

		if (address - old->address >= old->size)
			continue;
		if (ts <= old->until)
			return (struct symbol){ address, 1, since, old->until, old->name };
		since = old->until;
	}
	return (struct symbol){ address, 1, since, UINT64_MAX, present_name(address) };
}

const char *symbol_at(u64 address, u64 ts)
{
	struct symbol *slot = &cache[address % CACHE_SLOTS];

	if (slot->address != address || ts <= slot->since || ts > slot->until)
		*slot = resolve(address, ts);
	return slot->name;
}
