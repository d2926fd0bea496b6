// SPDX-License-Identifier: GPL-2.0
/* spell type TYPE | name SYMBOL | is SYMBOL NAME: print what lib/symbol_names.h makes of it. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/symbol_names.h"

int main(int argc, char **argv)
{
	/* On the heap, where the sanitizer knows its end. */
	char *text = strdup(argv[2]);

	if (!strcmp(argv[1], "type"))
		drop_attributes(text);
	else if (!strcmp(argv[1], "name"))
		text[source_name_length(text)] = '\0';
	puts(argc < 4 ? text : symbol_has_name(text, argv[3]) ? "yes" : "no");
	free(text);
	return 0;
}
