/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers that ignore the suffixes and attributes that compilers add to function and type names. */
#ifndef _TRACE_LIB_SYMBOL_NAMES_H
#define _TRACE_LIB_SYMBOL_NAMES_H

#include <linux/string.h>

#define ATTRIBUTE_START "__attribute__("

/*
 * ThinLTO renames a static function to "name.llvm.NUMBER" when another file needs it. It
 * is still the same function, and the number differs from build to build. Returns the
 * length of @symbol without that suffix.
 */
static inline size_t source_name_length(const char *symbol)
{
	const char *dot = strchrnul(symbol, '.'), *end;

	if (strncmp(dot, ".llvm.", strlen(".llvm.")))
		return dot - symbol + strlen(dot);
	end = strchrnul(dot + strlen(".llvm."), '.');
	return *end ? strlen(symbol) : dot - symbol;
}

/* Whether @symbol is @name, with or without a ThinLTO suffix. */
static inline bool symbol_has_name(const char *symbol, const char *name)
{
	size_t len;

	if (*symbol != *name)
		return false;
	len = strlen(name);
	return !strncmp(symbol, name, len) && (!symbol[len] || source_name_length(symbol) == len);
}

/*
 * Whether @symbol is a compiler-made variant of @name, such as name.isra.0. A ".cold"
 * part does not count: it is jumped to, and is not a function.
 */
static inline bool symbol_is_variant_of(const char *symbol, const char *name)
{
	size_t len = strlen(name);

	return *symbol == *name && !strncmp(symbol, name, len) && symbol[len] == '.' &&
	       (symbol[len + 1] < '0' || symbol[len + 1] > '9') && !strstr(symbol + len, ".cold");
}

/* Rewrite @type as if each macro that gave it an attribute, such as __user, had been empty. */
static inline void drop_attributes(char *type)
{
	char *start;

	while ((start = strstr(type, ATTRIBUTE_START))) {
		char *end = start + strlen(ATTRIBUTE_START);

		for (int depth = 1; *end && depth; end++)
			depth += (*end == '(') - (*end == ')');
		if (*end == ' ' && (start == type || start[-1] == ' '))
			end++;
		else if (!*end && start != type && start[-1] == ' ')
			start--;
		memmove(start, end, strlen(end) + 1);
	}
}

#endif /* _TRACE_LIB_SYMBOL_NAMES_H */
