/* SPDX-License-Identifier: GPL-2.0 */
/*
 * User events: events that processes define and write.
 *
 *	open file --write index--> event <--- enabler ---> mm <-- tasks
 *
 * An enabler is a bit in the memory of a process that shows whether the event is enabled. Each
 * enabler, and each open file that has a write index for the event, holds a reference to it. An
 * event that is not persistent is removed when it has no references and no listeners.
 *
 * Lock order: user_writer.mutex, then trace_mutex or mmap_lock, then enablers_mutex. All
 * processes share trace_mutex and enablers_mutex, so nothing that a process can delay, such as
 * a page fault, is waited for under them.
 */
#ifndef _TRACE_DYNEVENTS_USER_USER_H
#define _TRACE_DYNEVENTS_USER_USER_H

#include <linux/uio.h>
#include <linux/user_events.h>
#include <linux/xarray.h>

#include "dynevents/dynevent.h"

#define MAX_USER_DEFINITION	4096		/* bytes, with the NUL */
#define MAX_MULTI_NAME		(NAME_MAX - 17)	/* leaves room for ".NUMBER" */
#define MAX_USER_ARRAY		1024		/* bytes in a char[N] */
#define MAX_USER_RECORD		U16_MAX		/* with the header; the limit of a __data_loc */

/* A __data_loc or __rel_loc field. It must be checked, as the writer can point it anywhere. */
struct user_validator {
	u16 field;
	bool relative, is_string;
};

struct user_format {
	char *text;			/* the field list, normalized */
	char *strings;			/* the names and types in @fields */
	struct trace_event_fields *fields;
	struct user_validator *validators;
	unsigned int nr_validators;
	unsigned int size;		/* of a record's fixed part */
};

struct user_event {
	struct dynevent dynamic;	/* .alias is the name as it was registered */
	struct dynevent_def def;
	struct user_format format;
	struct hlist_node by_alias;
	struct list_head enablers;
	atomic_t refs;			/* raised from zero only under trace_mutex */
	u16 flags;			/* USER_EVENT_REG_* */
	bool on;
};

/* user.c. These take trace_mutex. */

extern struct dynevent_kind user_event_kind;

/* Find or create the event "NAME [FIELD[;FIELD]...]", and take a reference. Modifies @text. */
struct user_event *user_event_get(char *text, u16 flags, struct refusal *why);
void user_event_put(struct user_event *event);			/* takes no lock */
int user_event_delete(const char *name, struct refusal *why);
void user_event_show_status(struct seq_file *m);		/* the caller holds it */

/* format.c */

/* @format must be zeroed. Free it with user_event_format_free() even on failure. */
int user_event_format_parse(struct user_format *format, const char *text, struct refusal *why);
void user_event_format_free(struct user_format *format);
bool user_event_format_matches(const struct user_format *format, int count, char *const *words);
void user_event_show_print_fmt(struct seq_file *m, const struct user_format *format);

/* enablers.c. The enabler is bit @number of the @size bytes at @address in current->mm. */

bool user_event_enabler_exists(unsigned long address, unsigned int number);
int user_event_enabler_add(struct user_event *event, unsigned long address, unsigned int size,
			   unsigned int number);
int user_event_enabler_remove(unsigned long address, unsigned int number);
void user_event_set_enabled(struct user_event *event, bool on);
void user_event_mm_reap(void);	/* free the enablers of processes that have exited */

/* write.c: the state of an open user_events_data file. These take their own locks. */

struct user_writer {
	struct xarray events;		/* by write index */
	struct user_event *first[16];	/* the same for the first indices, without a lookup */
	struct xarray indices;		/* write indices, by event type ID */
	struct mutex mutex;		/* serializes registrations */
};

void user_event_writer_init(struct user_writer *writer);
void user_event_writer_exit(struct user_writer *writer);

/* @text is a copy of the string at reg->name_args, and is modified. Sets reg->write_index. */
int user_event_register(struct user_writer *writer, struct user_reg *reg, char *text,
			struct refusal *why);
int user_event_unregister(const struct user_unreg *unreg, struct refusal *why);

/*
 * @from holds a write index and the record's data. If the event is disabled, returns -EBADF
 * without setting @why.
 */
int user_event_write(struct user_writer *writer, struct iov_iter *from, struct refusal *why);
int user_event_write_buffer(struct user_writer *writer, const char __user *from, size_t count,
			    struct refusal *why);

#endif /* _TRACE_DYNEVENTS_USER_USER_H */
