// SPDX-License-Identifier: GPL-2.0
/* Parsing that all kinds share. Text is split in place, so error carets keep their column. */
#include <linux/slab.h>
#include <linux/string.h>

#include "dynevents/dynevent.h"

#define LETTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS	"0123456789"

char *dynevent_trim(char *text)
{
	char *end;

	text += strspn(text, DYNEVENT_SPACE);
	end = strchrnul(text, '#');
	while (end > text && strchr(DYNEVENT_SPACE, end[-1]))
		end--;
	*end = '\0';
	return text;
}

char *dynevent_next_word(char **text)
{
	if (*text)
		*text += strspn(*text, DYNEVENT_SPACE);
	return *text && **text ? strsep(text, DYNEVENT_SPACE) : NULL;
}

char **dynevent_split(char *text, int *count)
{
	char **words = kmalloc_array(strlen(text) / 2 + 2, sizeof(*words), GFP_KERNEL);

	*count = 0;
	while (words && (words[*count] = dynevent_next_word(&text)))
		++*count;
	return words;
}

static bool is_identifier(const char *name, const char *allowed)
{
	return *name && !strchr(DIGITS, *name) && !name[strspn(name, allowed)];
}

bool dynevent_name_valid(const char *name)
{
	return is_identifier(name, LETTERS DIGITS);
}

static int check_name(const char *name, const char *what, const char *allowed, struct refusal *why)
{
	if (!*name)
		return refuse_at(why, name, -EINVAL, "the %s's name is missing", what);
	if (strlen(name) >= MAX_EVENT_NAME)
		return refuse_at(why, name, -EINVAL, "the %s's name '%.32s...' is longer than %d bytes",
				 what, name, MAX_EVENT_NAME - 1);
	if (!is_identifier(name, allowed))
		return refuse_at(why, name, -EINVAL,
				 "the %s's name '%s' is not a valid C identifier",
				 what, name);
	return 0;
}

int dynevent_parse_name(char *text, const char **group, const char **name, struct refusal *why)
{
	char *end = strchr(text, '/') ?: strchr(text, '.');
	int err;

	if (end) {
		*end = '\0';
		err = check_name(text, "group", LETTERS DIGITS "-", why);
		if (err)
			return err;
		*group = text;
		text = end + 1;
		if (!*text)
			return 0;
	}
	err = check_name(text, "event", LETTERS DIGITS, why);
	if (!err)
		*name = text;
	return err;
}
