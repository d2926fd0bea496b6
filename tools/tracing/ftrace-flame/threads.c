// SPDX-License-Identifier: GPL-2.0
/* The threads that exist now. Any of them may vanish at any moment, which is no error. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static FILE *open_file(int id, const char *name)
{
	char *path = text_of("/proc/%d/%s", id, name);
	FILE *file = fopen(path, "re");

	free(path);
	return file;
}

/* Return: false, with @thread untouched, if there is no such thread. */
bool thread_read(int id, struct thread *thread)
{
	FILE *comm = open_file(id, "comm"), *status = open_file(id, "status");
	char name[64], line[256], state = 0;
	size_t length = comm ? fread(name, 1, sizeof(name), comm) : 0;
	int process = 0;

	/* The state comes first. */
	while (status && fgets(line, sizeof(line), status)) {
		if (sscanf(line, "State: %c", &state) != 1 && sscanf(line, "Tgid: %d", &process) == 1)
			break;
	}
	if (comm)
		fclose(comm);
	if (status)
		fclose(status);
	if (!length || !process)
		return false;
	*thread = (struct thread){ name_of(name, length - 1), process, state };
	return true;
}

void threads_of_process(int pid, void (*visit)(int id))
{
	char *path = text_of("/proc/%d/task", pid);
	DIR *dir = opendir(path);
	const struct dirent *entry;

	free(path);
	if (!dir)
		return;
	while ((entry = readdir(dir))) {
		if (atoi(entry->d_name))
			visit(atoi(entry->d_name));
	}
	closedir(dir);
}

void threads_of_system(void (*visit)(int id))
{
	DIR *dir = opendir("/proc");
	const struct dirent *entry;

	if (!dir)
		die("cannot read /proc: %m");
	while ((entry = readdir(dir))) {
		if (atoi(entry->d_name))
			threads_of_process(atoi(entry->d_name), visit);
	}
	closedir(dir);
}

static void read_members(const char *cgroup, void (*visit)(int id))
{
	char *path = text_of("%s/cgroup.threads", cgroup);
	FILE *file = fopen(path, "re");
	int id;

	free(path);
	if (!file)
		return;
	while (fscanf(file, "%d", &id) == 1)
		visit(id);
	fclose(file);
}

static bool is_child(const struct dirent *entry)
{
	const char *name = entry->d_name;

	return entry->d_type == DT_DIR && strcmp(name, ".") && strcmp(name, "..");
}

/* This includes the cgroups below @path. */
void threads_of_cgroup(const char *path, void (*visit)(int id))
{
	DIR *dir = opendir(path);
	const struct dirent *entry;

	if (!dir)
		return;
	read_members(path, visit);
	while ((entry = readdir(dir))) {
		char *below = is_child(entry) ? text_of("%s/%s", path, entry->d_name) : NULL;

		if (below)
			threads_of_cgroup(below, visit);
		free(below);
	}
	closedir(dir);
}
