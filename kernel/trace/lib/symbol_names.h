/* SPDX-License-Identifier: GPL-2.0 */
/* What clang adds to the names of functions and types, and which means nothing to a user. */
#ifndef _TRACE_LIB_SYMBOL_NAMES_H
#define _TRACE_LIB_SYMBOL_NAMES_H

#include <linux/string.h>

#define ATTRIBUTE_START "__attribute__("

/*
 * ThinLTO calls a static function "name.llvm.NUMBER" once another file needs it.
 * It is still the same function, and the number differs from build to build.
 * Returns the length of @symbol without that.
 */
static inline size_t source_name_length(const char *symbol)
{
	const char *dot = strchrnul(symbol, '.'), *end;

	if (strncmp(dot, ".llvm.", strlen(".llvm.")))
		return dot - symbol + strlen(dot);
	end = strchrnul(dot + strlen(".llvm."), '.');
	return *end ? strlen(symbol) : dot - symbol;
}

/* Whether @symbol is @name, as it stands or as the source has it. */
static inline bool symbol_has_name(const char *symbol, const char *name)
{
	size_t len;

	if (*symbol != *name)
		return false;
	len = strlen(name);
	return !strncmp(symbol, name, len) && (!symbol[len] || source_name_length(symbol) == len);
}

/* name.isra.0 and the like. A part that ends in ".cold" is jumped to, and is no function. */
static inline bool symbol_is_variant_of(const char *symbol, const char *name)
{
	size_t len = strlen(name);

	return *symbol == *name && !strncmp(symbol, name, len) && symbol[len] == '.' &&
	       (symbol[len + 1] < '0' || symbol[len + 1] > '9') && !strstr(symbol + len, ".cold");
}

/* Spell @type as if each macro that gave it an attribute, such as __user, had been empty. */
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
