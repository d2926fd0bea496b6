// SPDX-License-Identifier: GPL-2.0
/*
 * Kconfig's conf, for many configurations of one tree. Reading the tree and probing
 * the compiler take most of conf's time, so this does that once. Each line of standard
 * input is then a run: NAME=VALUE words for its environment, and last an option of conf.
 *
 * It is linked with conf's own objects, and -Wl,--wrap=main,--wrap=conf_parse.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int main_function(int argc, char **argv);
typedef void parse_function(const char *name);

/* The linker gives these names to conf's own main() and conf_parse(). */
main_function __real_main;
parse_function __real_conf_parse;

void __wrap_conf_parse(const char *name)
{
}

static int run_conf(char *line)
{
	char *word = strtok(line, "\n ");

	for (; word && *word != '-'; word = strtok(NULL, "\n "))
		putenv(word);
	if (!word)
		errx(2, "a line has no option for conf");
	return __real_main(4, (char *[]){ "conf", "--silent", word, "Kconfig", NULL });
}

int __wrap_main(int argc, char **argv)
{
	char line[1024];

	__real_conf_parse("Kconfig");
	while (fgets(line, sizeof(line), stdin)) {
		pid_t child = fork();
		int status;

		/* exit() would move the shared position in standard input. */
		if (!child)
			_exit(run_conf(line));
		if (child < 0 || waitpid(child, &status, 0) < 0 || status)
			errx(1, "conf failed for: %s", line);
	}
	return 0;
}
