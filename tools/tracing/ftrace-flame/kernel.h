/* SPDX-License-Identifier: GPL-2.0 */
/* The parts that talk to tracefs, /proc and trace.dat files. A NULL instance is the top level. */
#ifndef FLAME_KERNEL_H
#define FLAME_KERNEL_H

#include <tracefs.h>

#include "flame.h"

/* settings.c */

#define COMPENSATE	"options/funcgraph-compensate"
#define SLEEP_TIME	"options/sleep-time"

void settings_check_access(void);
struct tracefs_instance *settings_private_instance(void);
char *setting_get(struct tracefs_instance *instance, const char *file);
bool setting_is(struct tracefs_instance *instance, const char *file, const char *value);
struct tracefs_instance *setting_owner(struct tracefs_instance *instance, const char *file);
void setting_put(struct tracefs_instance *instance, const char *file, const char *value);
const char *setting_try_lines(struct tracefs_instance *instance, const char *file,
			      const char *lines);
void setting_borrow(struct tracefs_instance *instance, const char *file, const char *value);
bool settings_write_entries_at_once(struct tracefs_instance *instance);
void settings_restore(void);

/* records.c */

struct kbuffer *records_kbuffer(void);
void records_learn_calls(void);
void records_enable(struct tracefs_instance *instance, enum record_kind kind);
void records_learn_switches(void);
void records_learn_file(struct tep_handle *formats);
bool records_decode(const void *data, int size, int cpu, u64 ts, struct record *record);

/* strangers.c */

void strangers_from_kernel(bool running);
void strangers_from_file(struct tep_handle *names);
struct task *stranger_add(int id);

/* route.c */

void route_only(bool (*wanted)(int process));
void route_record(const void *data, int size, int cpu, u64 ts);
u64 route_latest(void);

/* threads.c */

/* What /proc says of a thread. @state is a letter, as in ps. */
struct thread {
	const char	*name;
	int		process;
	char		state;
};

bool thread_read(int id, struct thread *thread);
void threads_of_process(int pid, void (*visit)(int id));
void threads_of_cgroup(const char *path, void (*visit)(int id));
void threads_of_system(void (*visit)(int id));

/* symbols.c */

void symbols_open(struct tracefs_instance *instance);
void symbols_use(struct tep_handle *names);
void symbols_update(void);
void symbols_close(void);

/* buffers.c */

void buffers_open(struct tracefs_instance *instance);
bool buffers_wait(int milliseconds);
u64 buffers_now(void);
void buffers_drain(u64 horizon, const char *activity);
void buffers_count_losses(void);
void buffers_close(void);

/* options.c */

/**
 * struct request - the command line, except for what is in struct picture
 * @command: the command's words, or NULL
 * @pids: the processes to record
 * @nr_pids: how many
 * @cgroups: the directories to record
 * @nr_cgroups: how many
 * @limit: how long to record, or 0
 * @service: tasks that are already running are recorded
 * @graph_functions: for set_graph_function, with blanks between the words; NULL leaves it alone
 * @functions: likewise for set_ftrace_filter
 * @depth: likewise for max_graph_depth
 * @buffer_kb: the size of each CPU's buffer, or NULL
 * @waits: draw the time off the CPU
 * @raw: leave the tracer's cost in the durations
 * @input: the trace.dat to read, or NULL
 * @instance: the instance to read, or NULL
 * @path: the file to write
 * @default_path: the user did not choose it
 */
struct request {
	char		**command;
	int		*pids, nr_pids;
	char		**cgroups;
	int		nr_cgroups;
	u64		limit;
	bool		service;
	char		*graph_functions, *functions, *depth, *buffer_kb;
	bool		waits, raw;
	const char	*input, *instance;
	const char	*path;
	bool		default_path;
};

extern struct request request;

void options_parse(int argc, char **argv);

/* service.c */

const char *service_open(void);
void service_select(struct tracefs_instance *instance);
void service_visit(void (*visit)(int id));
bool service_ended(void);

/* sleepers.c */

void sleepers_find(struct tracefs_instance *instance);
void sleepers_start(u64 ts);
void sleeper_read(int id);

/* session.c */

int session_record(void);

/* leftovers.c */

void leftovers_read(void);
void leftovers_drain(u64 horizon, u64 end);

/* dat_file.c */

void dat_file_read(void);

#endif /* FLAME_KERNEL_H */
