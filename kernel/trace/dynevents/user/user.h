/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that programs define and write.
 *
 *	open file --write index--> event <--- bit ---> address space <-- tasks
 *
 * An event is held by each file that has an index for it, and by each bit that
 * tells a program whether it is on. Unless it is persistent, it goes when nobody
 * holds it and nobody listens.
 *
 * Lock order: a writer's mutex, then trace_mutex or mmap_lock, then the mutex in
 * user_bits.c. Under the two that all programs share, no program is waited for.
 */
#ifndef _TRACE_DYNEVENTS_USER_USER_H
#define _TRACE_DYNEVENTS_USER_USER_H

#include <linux/uio.h>
#include <linux/user_events.h>
#include <linux/xarray.h>

#include "dynevents/dynevent.h"

#define MAX_USER_DEFINITION	4096		/* bytes, with the NUL */
#define MAX_MULTI_NAME		(NAME_MAX - 17)	/* leaves room for a format's number */
#define MAX_USER_ARRAY		1024		/* bytes in a char[N] */
#define MAX_USER_RECORD		U16_MAX		/* with its header: a __data_loc's reach */

/* A __data_loc or __rel_loc, which a program could make point anywhere. */
struct user_validator {
	u16 field;
	bool relative, text;
};

struct user_format {
	char *text;			/* the fields, spelt in one way */
	char *strings;			/* for @fields */
	struct trace_event_fields *fields;
	struct user_validator *checks;
	unsigned int nr_checks;
	unsigned int size;		/* of a record's fixed part */
};

struct user_event {
	struct dynevent dynamic;	/* .alias is the name as it was registered */
	struct dynevent_def line;
	struct user_format format;
	struct hlist_node by_alias;
	struct list_head bits;
	atomic_t holders;		/* leaves zero only under trace_mutex */
	u16 flags;			/* USER_EVENT_REG_* */
	bool on;
};

/* user.c. These take trace_mutex. */

extern struct dynevent_kind user_event_kind;

/* Find or make the event that "NAME [FIELD[;FIELD]...]" defines, and hold it. @text is cut up. */
struct user_event *user_event_get(char *text, u16 flags, struct refusal *why);
void user_event_put(struct user_event *event);			/* takes no lock */
int user_event_delete(const char *name, struct refusal *why);
void user_event_show_status(struct seq_file *m);		/* needs the mutex */

/* user_format.c */

/* @format is zeroed. It is for user_event_format_free() even if this fails. */
int user_event_format_parse(struct user_format *format, const char *text, struct refusal *why);
void user_event_format_free(struct user_format *format);
bool user_event_format_matches(const struct user_format *format, int count, char *const *words);
void user_event_show_print_fmt(struct seq_file *m, const struct user_format *format);

/* user_bits.c. Bit @number is one of the @size bytes at @address, in the caller's memory. */

bool user_event_enabler_exists(unsigned long address, unsigned int number);
int user_event_enabler_add(struct user_event *event, unsigned long address, unsigned int size,
			   unsigned int number);
int user_event_enabler_remove(unsigned long address, unsigned int number);
void user_event_set_enabled(struct user_event *event, bool on);
void user_event_mm_reap(void);	/* drop the bits of programs that have just ended */

/* user_writer.c: an open user_events_data. These take their own locks. */

struct user_writer {
	struct xarray events;		/* by write index */
	struct xarray indices;		/* by type of event */
	struct mutex mutex;		/* for changes */
};

void user_event_writer_init(struct user_writer *writer);
void user_event_writer_exit(struct user_writer *writer);

/* @text is what reg->name_args points at. It is cut up. Sets reg->write_index. */
int user_event_register(struct user_writer *writer, struct user_reg *reg, char *text,
			struct refusal *why);
int user_event_unregister(const struct user_unreg *unreg, struct refusal *why);

/* A write index and a record's data. An event that is off gives -EBADF, and no reason. */
int user_event_write(struct user_writer *writer, struct iov_iter *from, struct refusal *why);

#endif /* _TRACE_DYNEVENTS_USER_USER_H */
