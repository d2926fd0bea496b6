// SPDX-License-Identifier: GPL-2.0
/* Changes to tracefs, each of which is explained if it fails, and undone at exit. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel.h"

struct saved_setting {
	struct saved_setting	*earlier;
	struct tracefs_instance	*instance;
	const char		*file;
	char			*value;
};

static struct tracefs_instance *private;
static struct saved_setting *last_saved;

void settings_check_access(void)
{
	const char *top = tracefs_tracing_dir();

	if (!top)
		die("tracefs is not mounted, and cannot be%s", geteuid() ? " without root" : "");
	if (access(top, R_OK | W_OK | X_OK))
		die("cannot use %s: %m%s", top, geteuid() ? "; tracing needs root" : "");
	atexit(settings_restore);
}

struct tracefs_instance *settings_private_instance(void)
{
	char *name = text_of(PROGRAM "-%d", getpid());

	private = tracefs_instance_create(name);
	if (!private)
		die("cannot make the instance %s: %m", name);
	free(name);
	return private;
}

/* Return: the text without its last newline. It is empty for no file, and for a list of "all". */
char *setting_get(struct tracefs_instance *instance, const char *file)
{
	char *text = tracefs_instance_file_read(instance, file, NULL);
	size_t length;

	if (!text)
		return need(strdup(""));
	length = *text == '#' ? 0 : strlen(text);
	text[length - (length && text[length - 1] == '\n')] = '\0';
	return text;
}

bool setting_is(struct tracefs_instance *instance, const char *file, const char *value)
{
	char *text = setting_get(instance, file);
	bool same = !strcmp(text, value);

	free(text);
	return same;
}

static bool is_set(struct tracefs_instance *instance, const char *file)
{
	return !setting_is(instance, file, "") && !setting_is(instance, file, "0");
}

/* Return: @instance, or the top level for a file that the stock kernel has only there. */
struct tracefs_instance *setting_owner(struct tracefs_instance *instance, const char *file)
{
	return tracefs_file_exists(instance, file) ? instance : NULL;
}

/* Return: false if the tracer waits to see whether a call is slow or fails. */
bool settings_write_entries_at_once(struct tracefs_instance *instance)
{
	struct tracefs_instance *owner = setting_owner(instance, "tracing_thresh");

	return !is_set(owner, "tracing_thresh") && !is_set(instance, "options/funcgraph-errors") &&
	       !is_set(instance, "options/funcgraph-whole");
}

/* A list shows "[module]" after a function, and does not take it back. A glob may begin alike. */
static bool names_module(const char *word)
{
	return *word == '[' && strcspn(word, "]") == strlen(word) - 1;
}

/*
 * A word at a time, since the stock kernel takes no more.
 *
 * Return: NULL, or the word that was refused, with errno set.
 */
static char *write_words(struct tracefs_instance *instance, const char *file, const char *value)
{
	int fd = tracefs_instance_file_open(instance, file, O_WRONLY | O_TRUNC | O_CLOEXEC);
	char *words, *word, *refused = NULL;
	int err = 0;

	if (fd < 0)
		return need(strdup(value));
	words = need(strdup(value));
	for (word = strtok(words, "\n "); word; word = strtok(NULL, "\n ")) {
		if (!names_module(word) && dprintf(fd, "%s\n", word) < 0 && !refused) {
			err = errno;
			refused = need(strdup(word));
		}
	}
	free(words);
	close(fd);
	errno = err;
	return refused;
}

/* Only our own instance's error_log is certain to describe our write. */
static const char *cause_of_refusal(struct tracefs_instance *instance, int err)
{
	static const char mark[] = "error: ";
	char *log = instance && instance == private ? tracefs_error_last(instance) : NULL;
	char *cause = log ? strstr(log, mark) : NULL;

	return cause ? strtok(cause + strlen(mark), "\n") : strerror(err);
}

/* For the private instance, whose settings disappear with it. */
void setting_put(struct tracefs_instance *instance, const char *file, const char *value)
{
	const char *refused = write_words(instance, file, value);

	if (refused)
		die("%s refuses '%s': %s", file, refused, cause_of_refusal(instance, errno));
}

/*
 * Append @lines, each with its newline, to a list of the private instance. This is one write.
 *
 * Return: NULL, or why they were refused.
 */
const char *setting_try_lines(struct tracefs_instance *instance, const char *file,
			      const char *lines)
{
	if (tracefs_instance_file_append(instance, file, lines) >= 0)
		return NULL;
	return cause_of_refusal(instance, errno);
}

/* For a setting that others share. It is restored at exit. */
void setting_borrow(struct tracefs_instance *instance, const char *file, const char *value)
{
	struct saved_setting *saved = need(malloc(sizeof(*saved)));

	*saved = (struct saved_setting){ last_saved, instance, file, setting_get(instance, file) };
	last_saved = saved;
	setting_put(instance, file, value);
}

void settings_restore(void)
{
	struct saved_setting *saved;

	while ((saved = last_saved)) {
		char *refused = write_words(saved->instance, saved->file, saved->value);

		if (refused)
			say("cannot put '%s' back into %s: %m", refused, saved->file);
		last_saved = saved->earlier;
		free(refused);
		free(saved->value);
		free(saved);
	}
	if (private && tracefs_instance_destroy(private))
		say("cannot remove the instance %s: %m", tracefs_instance_get_name(private));
	private = NULL;
}
