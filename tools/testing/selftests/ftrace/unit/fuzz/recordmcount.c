// SPDX-License-Identifier: GPL-2.0
/*
 * recordmcount on any bytes, for libFuzzer. A refusal leaves the file as it was.
 * An object that is taken leaks nothing, and a second run finds nothing to add.
 */
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include <gelf.h>

#define PATH "object.o"

/* A refusal ends the program, and so frees nothing. What it has is noted here. */
static void *blocks[4096];
static Elf *elves[2];
static size_t nr_blocks;
static jmp_buf refused;

static void *note_block(void *old, void *new)
{
	for (size_t i = 0; i < nr_blocks; i++)
		if (blocks[i] == old)
			blocks[i] = blocks[--nr_blocks];
	if (new)
		blocks[nr_blocks++] = new;
	return new;
}

static int end_elf(Elf *elf)
{
	elves[elf == elves[1]] = NULL;
	return elf_end(elf);
}

#define calloc(count, size)	note_block(NULL, calloc(count, size))
#define realloc(old, size)	note_block(old, realloc(old, size))
#define free(old)		(note_block(old, NULL), free(old))
#define elf_begin(fd, how, ref)	(elves[(how) == ELF_C_WRITE] = elf_begin(fd, how, ref))
#define elf_end			end_elf
#define exit(status)		longjmp(refused, 1)
#define main			recordmcount_main
#include <recordmcount.c>

static bool is_taken(void)
{
	int first_free = dup(0);

	close(first_free);
	if (!setjmp(refused)) {
		record(PATH);
		assert(!nr_blocks && !elves[0] && !elves[1]);
		return true;
	}
	while (nr_blocks)
		(free)(blocks[--nr_blocks]);
	for (int i = 1; i >= 0; i--) {
		end_elf(elves[i]);
		close(first_free + i);
	}
	return false;
}

/* It writes a new file, and renames that. */
static ino_t inode(void)
{
	struct stat status;

	assert(!stat(PATH, &status));
	return status.st_ino;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	FILE *file = fopen(PATH, "w");
	ino_t before;

	assert(file && fwrite(data, 1, size, file) == size && !fclose(file));
	before = inode();
	if (is_taken()) {
		before = inode();
		assert(is_taken());
	}
	assert(inode() == before);
	return 0;
}

/* Sections may be aligned to 256 MiB, which would be slow to write. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	warn_of_others = true;
	signal(SIGXFSZ, SIG_IGN);
	return setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 1 << 22, 1 << 22 });
}
