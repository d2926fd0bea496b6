// SPDX-License-Identifier: GPL-2.0
/*
 * refusal-sweep DIR [PATTERN]
 *
 * Makes the usual mistakes with every file of the instance in DIR, and looks
 * in its error_log after each that is refused. Of the directories of single events,
 * those that PATTERN does not match get one mistake for each writable file.
 *
 * Prints each refusal that has no reason, or only its errno for one, and last
 * "FILES REFUSED EXPLAINED".
 */
#define _GNU_SOURCE
#include <err.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdlib.h>

#include "mapped-ring.h"
#include "text-files.h"

static const char *path, *thorough = "*";
static int files, refusals, explained, log_fd;
static long page;
static void *nowhere;

/* Pass the result of a system call. */
static void judge(const char *what, long result)
{
	int error = errno;
	char log[TEXT];
	ssize_t len;

	if (result >= 0 || error == EAGAIN)
		return;
	len = pread(log_fd, log, sizeof(log) - 1, 0);
	log[len > 0 ? len : 0] = '\0';
	refusals++;
	if (strstr(log, ": error: ") && !strstr(log, "failed with"))
		explained++;
	else
		printf("%s: %s: %s\n", path, what, strerrorname_np(error));
	put("error_log", "", O_TRUNC);
}

static int open_as(int how)
{
	int fd = open(path, how | O_NONBLOCK);

	judge("open", fd);
	return fd;
}

/* A list may refuse its last word only when it is closed. */
static void write_badly(const char *what, const void *text, size_t len)
{
	int fd = open_as(O_WRONLY | O_APPEND);
	ssize_t taken;

	if (fd < 0)
		return;
	taken = write(fd, text, len);
	judge(what, taken);
	judge("close", close(fd));
}

static void write_text(const char *text)
{
	write_badly(text[1] == 'x' ? "a long word" : strndupa(text, strcspn(text, "\n")), text,
		    strlen(text));
}

static void write_all_badly(void)
{
	static char long_word[6000];

	memset(long_word, 'x', sizeof(long_word) - 1);
	write_text(long_word);
	write_text("-1\n");
	write_text("999999999999999999999999\n");
	write_text("a:b/c (d\n");
	write_text("\x01\xff");
	write_badly("a write from a bad address", nowhere, 8);
}

static void map_badly(int fd, const char *what, size_t len, int protection, int flags, off_t at)
{
	void *mapping = mmap(NULL, len, protection, flags, fd, at);

	judge(what, mapping == MAP_FAILED ? -1 : munmap(mapping, len));
}

static void use_ring_badly(int fd)
{
	char *mapping;
	int pipes[2];

	judge("an ioctl before mapping", ioctl(fd, GET_READER));
	map_badly(fd, "a private mapping", page, PROT_READ, MAP_PRIVATE, 0);
	map_badly(fd, "an executable mapping", page, PROT_READ | PROT_EXEC, MAP_SHARED, 0);
	map_badly(fd, "too long a mapping", page << 16, PROT_READ, MAP_SHARED, 0);
	map_badly(fd, "a mapping beyond the end", page, PROT_READ, MAP_SHARED, page << 16);

	mapping = mmap(NULL, 2 * page, PROT_READ, MAP_SHARED, fd, 0);
	if (mapping == MAP_FAILED || pipe(pipes))
		err(1, "%s", path);
	judge("unmapping a part", munmap(mapping, page));
	munmap(mapping, 2 * page);
	judge("a short splice", splice(fd, NULL, pipes[1], NULL, 100, SPLICE_F_NONBLOCK));
	close(pipes[0]);
	close(pipes[1]);
}

static bool is(const char *pattern)
{
	return !fnmatch(pattern, path, 0);
}

static void read_badly(void)
{
	int fd = open_as(O_RDONLY), second;

	if (fd < 0)
		return;
	judge("a read to a bad address", read(fd, nowhere, 8));
	second = open_as(O_RDONLY);
	if (second >= 0)
		close(second);
	if (is("*trace_pipe_raw") || is("user_events_data"))
		judge("an unknown ioctl", ioctl(fd, _IO('R', 0x7f)));
	if (is("*trace_pipe_raw"))
		use_ring_badly(fd);
	close(fd);
}

static int visit(const char *name, const struct stat *st, int type, struct FTW *where)
{
	bool in_depth;

	path = name + strlen("./") * !!where->level;
	/* The files of rv/ are the host's, which knows nothing of error_log. */
	if (is("instances") || is("rv"))
		return FTW_SKIP_SUBTREE;
	in_depth = !is("events/*/*/*") || is(thorough);
	if (type != FTW_F || is("error_log") || (!in_depth && !(st->st_mode & 0200)))
		return FTW_CONTINUE;

	files++;
	write_text("no_such_thing\n");
	if (in_depth) {
		write_all_badly();
		read_badly();
	}
	return FTW_CONTINUE;
}

int main(int argc, char **argv)
{
	if (argc < 2 || argc > 3 || chdir(argv[1]))
		errx(2, "usage: refusal-sweep FOLDER [PATTERN]");
	if (argc == 3)
		thorough = argv[2];
	page = sysconf(_SC_PAGESIZE);
	nowhere = mmap(NULL, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	log_fd = open("error_log", O_RDONLY);
	if (log_fd < 0 || put("error_log", "", O_TRUNC) || nftw(".", visit, 16, FTW_ACTIONRETVAL))
		err(1, "%s", argv[1]);
	printf("%d %d %d\n", files, refusals, explained);
	return 0;
}
