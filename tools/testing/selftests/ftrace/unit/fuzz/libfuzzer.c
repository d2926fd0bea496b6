// SPDX-License-Identifier: GPL-2.0
/* SEEDS=FILE parsers [OPTION...] CORPUS: scripts that libFuzzer steers by their coverage. */
#include <stdbool.h>
#include <stdlib.h>

#include "program.h"

size_t LLVMFuzzerMutate(char *data, size_t len, size_t room);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	if (getenv("SEEDS"))
		seeds_load(getenv("SEEDS"));
	fuzz_boot();
	return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t len, size_t room, unsigned int state)
{
	if (!nr_seeds || room < MAX_SCRIPT || len > MAX_SCRIPT || rand_r(&state) % 3 == 0)
		return LLVMFuzzerMutate(data, len, room);
	return mutate(data, len, &state);
}

int LLVMFuzzerTestOneInput(const char *data, size_t len)
{
	fuzz_script(data, len, false);
	return 0;
}
