// SPDX-License-Identifier: GPL-2.0
/* Selects tasks that are already running: those of some processes, of some cgroups, or all. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"

#define CGROUP_FILE	"set_trace_cgroup"
/* How often the threads are listed before a process that keeps making more is given up. */
#define MOST_ROUNDS	20
/* The stock kernel waits for a grace period after each write, so pids go in batches. */
#define BATCH_BYTES	2048

/* A pidfd for each process, or an open directory for each cgroup. */
static int *handles;
/* The kernel follows the threads only by following all children. */
static bool by_inheritance;

static bool has_exited(int pidfd)
{
	struct pollfd wait = { .fd = pidfd, .events = POLLIN };

	return poll(&wait, 1, 0) > 0;
}

static char *open_process(int pid, int *handle)
{
	struct thread thread;

	if (!thread_read(pid, &thread))
		die("there is no process %d", pid);
	if (thread.process != pid)
		die("%d is a thread of the process %d; -p takes a process", pid, thread.process);
	if (pid == getpid())
		die("%d is this program itself", pid);
	*handle = syscall(SYS_pidfd_open, pid, 0);
	if (*handle < 0)
		die("cannot watch the process %d: %m", pid);
	if (has_exited(*handle))
		die("the process %d has ended", pid);
	return text_of("%s (%d)", thread.name, pid);
}

/* *@path becomes absolute. */
static char *open_cgroup(char **path, int *handle)
{
	char *absolute = realpath(*path, NULL);
	struct statfs fs;

	*handle = absolute ? open(absolute, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	if (*handle < 0 || fstatfs(*handle, &fs))
		die("cannot open the cgroup %s: %m", *path);
	if (fs.f_type != CGROUP2_SUPER_MAGIC)
		die("%s is not a directory of cgroup2", *path);
	if (strchr(absolute, '\n'))
		die("%s cannot be selected, since its path has a newline", *path);
	if (!tracefs_file_exists(NULL, CGROUP_FILE))
		die("--cgroup needs the file " CGROUP_FILE ", which this kernel lacks; -p works without");
	*path = absolute;
	return text_of("%s", absolute);
}

/* Refuse what cannot be recorded. Return: a name for the rest. */
const char *service_open(void)
{
	int count = request.nr_pids + request.nr_cgroups;
	const char *name;
	char *all = NULL;

	if (!count)
		return "All tasks";
	handles = need(calloc(count, sizeof(*handles)));
	for (int i = 0; i < count; i++) {
		char *one = request.nr_pids ? open_process(request.pids[i], &handles[i]) :
					      open_cgroup(&request.cgroups[i], &handles[i]);
		char *longer = text_of("%s%s%s", all ?: "", all ? ", " : "", one);

		free(one);
		free(all);
		all = longer;
	}
	name = name_of(all, SIZE_MAX);
	free(all);
	return name;
}

/* Return: whether all the processes have ended, or all the cgroups have been removed. */
bool service_ended(void)
{
	for (int i = 0; i < request.nr_pids; i++) {
		if (!has_exited(handles[i]))
			return false;
	}
	for (int i = 0; i < request.nr_cgroups; i++) {
		if (!faccessat(handles[i], "cgroup.procs", F_OK, 0))
			return false;
	}
	return request.nr_pids || request.nr_cgroups;
}

void service_visit(void (*visit)(int id))
{
	for (int i = 0; i < request.nr_pids; i++)
		threads_of_process(request.pids[i], visit);
	for (int i = 0; i < request.nr_cgroups; i++)
		threads_of_cgroup(request.cgroups[i], visit);
	if (!handles)
		threads_of_system(visit);
}

/* A list of pids that is being completed. @known has a newline before and after each pid. */
static struct {
	struct tracefs_instance	*instance;
	const char		*file;
	char			*known;
	char			batch[BATCH_BYTES];
	size_t			length;
	bool			grew;
} list;

static void write_batch(void)
{
	const char *cause = list.length ? setting_try_lines(list.instance, list.file, list.batch) : NULL;

	if (cause)
		die("%s refuses the threads: %s", list.file, cause);
	list.length = 0;
}

static void add_thread(int id)
{
	char line[16];
	size_t length = sprintf(line, "\n%d\n", id);

	if (strstr(list.known, line))
		return;
	if (list.length + length > sizeof(list.batch))
		write_batch();
	list.length += sprintf(list.batch + list.length, "%d\n", id);
	list.grew = true;
}

/* A listed thread passes its entry on. One that is created meanwhile is found in the next round. */
static void list_threads(struct tracefs_instance *instance, const char *file)
{
	list.instance = instance;
	list.file = file;
	for (int round = 0; round < MOST_ROUNDS; round++) {
		char *text = setting_get(instance, file);

		list.known = text_of("\n%s\n", text);
		list.grew = false;
		free(text);
		service_visit(add_thread);
		write_batch();
		free(list.known);
		/* An empty list would select every task. */
		if (!list.grew && !round)
			die("the process has ended");
		if (!list.grew)
			return;
	}
	say("threads are created faster than they can be selected, so some may be missing");
}

static void select_processes(struct tracefs_instance *instance, const char *file,
			     const char *fork_option)
{
	const char *cause = NULL;

	setting_put(instance, fork_option, "0");
	for (int i = 0; i < request.nr_pids && !cause; i++) {
		char *line = text_of("tgid:%d\n", request.pids[i]);

		cause = setting_try_lines(instance, file, line);
		free(line);
	}
	/* The stock kernel does not know that word. */
	if (cause) {
		by_inheritance = true;
		setting_put(instance, fork_option, "1");
		list_threads(instance, file);
	}
}

/* The kernel trims the line, so the slash keeps a blank at the end of a name. */
static void select_cgroup(struct tracefs_instance *instance, const char *path)
{
	char *line = text_of("%s/\n", path);
	const char *cause = setting_try_lines(instance, CGROUP_FILE, line);

	if (cause)
		die(CGROUP_FILE " refuses '%s': %s", path, cause);
	free(line);
}

/* The stock kernel also traces the last calls of any task that gives its CPU to a chosen one. */
static bool is_wanted(int process)
{
	if (!process)
		return !by_inheritance;
	for (int i = 0; i < request.nr_pids; i++) {
		if (process == request.pids[i])
			return true;
	}
	return !request.nr_pids && process != getpid() && process < IDLE_ID;
}

void service_select(struct tracefs_instance *instance)
{
	/* Reading the records must not make more of them. */
	char *unwanted = text_of("0 %d", getpid());

	if (request.nr_pids) {
		select_processes(instance, "set_ftrace_pid", "options/function-fork");
		select_processes(instance, "set_event_pid", "options/event-fork");
	} else {
		setting_put(instance, "set_ftrace_notrace_pid", unwanted);
	}
	for (int i = 0; i < request.nr_cgroups; i++)
		select_cgroup(instance, request.cgroups[i]);
	free(unwanted);
	route_only(is_wanted);
}
