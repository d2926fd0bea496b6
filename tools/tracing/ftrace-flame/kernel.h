/* SPDX-License-Identifier: GPL-2.0 */
/* The parts that talk to tracefs. A NULL instance is the top level. */
#ifndef FLAME_KERNEL_H
#define FLAME_KERNEL_H

#include <tracefs.h>

#include "flame.h"

/* settings.c */

void settings_check_access(void);
struct tracefs_instance *settings_private_instance(void);
char *setting_get(struct tracefs_instance *instance, const char *file);
bool setting_is(struct tracefs_instance *instance, const char *file, const char *value);
void setting_put(struct tracefs_instance *instance, const char *file, const char *value);
void setting_borrow(struct tracefs_instance *instance, const char *file, const char *value);
void settings_restore(void);

/* records.c */

struct kbuffer *records_kbuffer(void);
void records_learn_calls(void);
void records_follow_tasks(struct tracefs_instance *instance);
void records_use_saved_names(void);
void records_take(void *data, int size, int cpu, u64 ts);

/* symbols.c */

void symbols_open(struct tracefs_instance *instance);
void symbols_update(void);
void symbols_close(void);

/* buffers.c */

void buffers_open(struct tracefs_instance *instance);
bool buffers_wait(int milliseconds);
u64 buffers_now(void);
void buffers_drain(u64 horizon, const char *activity);
void buffers_count_losses(void);
void buffers_close(void);

/* session.c */

/* What to record. The lists are words with blanks between them; NULL leaves a file alone. */
struct request {
	char	*graph_functions;
	char	*functions;
	char	*depth;
	char	*buffer_kb;
	bool	raw;
};

int session_record(const struct request *request, char **argv);
void session_read(const char *instance_name);

#endif /* FLAME_KERNEL_H */
