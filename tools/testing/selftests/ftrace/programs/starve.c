// SPDX-License-Identifier: GPL-2.0
/*
 * starve < STEPS: with the module of that name, do each step again and again
 * while one allocation after another fails. A step is one line:
 *
 *	ACTION			is only done
 *	ACTION | UNDO | FILE	is starved, and ends done; FILE shows its effect
 *	once ACTION | ...	likewise, but with memory again after the first failure
 *
 * An action is "> FILE TEXT", ">> FILE TEXT", "< FILE", "mkdir NAME", "rmdir NAME"
 * or nothing. In a text, ^ is a newline. A starved action must either fail with
 * ENOMEM and leave FILE as it was or as its open emptied it, or have the effect
 * that it has when fed.
 */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "text-files.h"

#define MODULE	"/sys/module/starve/parameters/"

struct action {
	char verb[8], file[256], text[1024];
};

static const char *step;
static int faults, tries, refusals;

static void parse(struct action *action, const char *words)
{
	*action = (struct action){};
	if (sscanf(words, "%7s %255s %1000[^\n]", action->verb, action->file, action->text) < 1)
		return;
	for (char *newline = action->text; (newline = strchr(newline, '^'));)
		*newline = '\n';
	strcat(action->text, "\n");
}

static int read_through(const char *path)
{
	static char text[TEXT];
	int fd = open(path, O_RDONLY | O_NONBLOCK), error;
	ssize_t got;

	if (fd < 0)
		return errno;
	while ((got = read(fd, text, sizeof(text))) > 0)
		;
	error = got < 0 && errno != EAGAIN ? errno : 0;
	close(fd);
	return error;
}

static int perform(const struct action *action)
{
	if (!strcmp(action->verb, "mkdir"))
		return mkdir(action->file, 0750) ? errno : 0;
	if (!strcmp(action->verb, "rmdir"))
		return rmdir(action->file) ? errno : 0;
	if (action->verb[0] == '<')
		return read_through(action->file);
	if (action->verb[0] == '>')
		return put(action->file, action->text, action->verb[1] ? O_APPEND : O_TRUNC);
	return 0;
}

static void fault(const char *what, const char *detail)
{
	char path[TEXT];

	printf("%s\n  %s %s\n  at%s", step, what, detail, get(MODULE "path", path));
	faults++;
}

static void must(const struct action *action)
{
	int error = perform(action);

	if (error) {
		printf("%s\n  '%s %s' failed with %s\n", step, action->verb, action->file,
		       strerrorname_np(error));
		exit(1);
	}
}

static char *look(const char *file, char text[TEXT])
{
	return access(file, R_OK) ? strcpy(text, "absent\n") : get(file, text);
}

/* Returns whether anything failed: if not, the paths have run out. */
static bool try(const struct action *action, const char *how, int *error)
{
	char text[TEXT];

	put(MODULE "failures", "0", 0);
	/* The host's lookup calls a file missing if it has no memory for the inode. */
	access(action->file, F_OK);
	prctl(PR_SET_NAME, how);
	*error = perform(action);
	prctl(PR_SET_NAME, "fed");
	return atoi(get(MODULE "failures", text));
}

static bool emptied_by_open(const struct action *action, const char *now)
{
	bool empties = strstr(action->file, "_events") || !strcmp(action->file, "set_event") ||
		       strstr(action->file, "/trigger");

	return empties && !strcmp(action->verb, ">") && (!*now || *now == '#');
}

static void starve(const struct action *action, const struct action *undo, const char *file,
		   const char *how)
{
	static char before[TEXT], now[TEXT], done[TEXT];
	bool was_done = false, starved = true;
	int error;

	put(MODULE "forget", "1", 0);
	while (starved) {
		look(file, before);
		starved = try(action, how, &error);
		look(file, now);
		tries += starved;
		refusals += !!error;

		if (error && (error != ENOMEM || !starved))
			fault("failed with", strerrorname_np(error));
		if (error && strcmp(before, now)) {
			if (!emptied_by_open(action, now))
				fault("failed, and left", now);
			perform(undo);
		}
		if (error)
			continue;
		if (was_done && strcmp(done, now))
			fault("had two effects; one is", done);
		was_done = true;
		strcpy(done, now);
		if (starved)
			must(undo);
	}
}

int main(void)
{
	char line[TEXT], whole[TEXT];

	/* A page fault that gets no memory is tried again for ever. */
	if (mlockall(MCL_CURRENT | MCL_FUTURE))
		return perror("mlockall"), 1;
	setlinebuf(stdout);
	step = whole;

	while (fgets(line, sizeof(line), stdin)) {
		bool once = !strncmp(line, "once ", 5);
		char *words = line + (once ? 5 : 0), *undoing, *file;
		struct action action, undo;

		line[strcspn(line, "\n")] = '\0';
		strcpy(whole, line);
		undoing = strstr(words, " | ");
		file = undoing ? strstr(undoing + 2, " | ") : NULL;
		if (file)
			*undoing = *file = '\0';
		parse(&action, words);
		if (!file) {
			must(&action);
			continue;
		}
		parse(&undo, undoing + 2);
		starve(&action, &undo, file + 3, "starve-once");
		if (once)
			continue;
		must(&undo);
		starve(&action, &undo, file + 3, "starve-on");
	}
	printf("%d starved tries, %d refused, %d faults\n", tries, refusals, faults);
	return faults || !refusals;
}
