// SPDX-License-Identifier: GPL-2.0
/* replay FILE COUNT SEED: run the seeds of FILE, and then COUNT scripts made from them. */
#include <err.h>
#include <sanitizer/common_interface_defs.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

static char script[MAX_SCRIPT];
static size_t len;

static void show_script(void)
{
	fputs("in the script:\n", stderr);
	fwrite(script, 1, len, stderr);
}

static void start_from(const struct seed *seed)
{
	len = seed->len;
	memcpy(script, seed->text, len);
}

int main(int argc, char **argv)
{
	unsigned int state;

	if (argc != 4)
		errx(2, "usage: replay FILE COUNT SEED");
	state = atoi(argv[3]);
	seeds_load(argv[1]);
	fuzz_boot();
	__sanitizer_set_death_callback(show_script);
	for (unsigned int i = 0; i < nr_seeds; i++) {
		start_from(&seeds[i]);
		fuzz_script(script, len, true);
	}
	for (int count = atoi(argv[2]); count > 0; count--) {
		start_from(&seeds[rand_r(&state) % nr_seeds]);
		for (int changes = 1 + rand_r(&state) % 6; changes; changes--)
			len = mutate(script, len, &state);
		fuzz_script(script, len, false);
	}
	printf("%lu lines, %lu of them accepted\n", fuzz_lines, fuzz_accepted);
	if (fuzz_starved)
		printf("%lu more with an allocation failing\n", fuzz_starved);
	return 0;
}
