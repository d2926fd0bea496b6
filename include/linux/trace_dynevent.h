/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Creating synthetic events and kprobe events from kernel code. Included by
 * <linux/trace_events.h>; see Documentation/trace/dynamic-events.rst.
 */
#ifndef _LINUX_TRACE_DYNEVENT_H
#define _LINUX_TRACE_DYNEVENT_H

#include <linux/seq_buf.h>
#include <linux/types.h>

struct dynevent_cmd;
struct module;
struct synth_event;
struct trace_event_file;

/* A buffer of this size holds any command that callers are expected to build. */
#define MAX_DYNEVENT_CMD_LEN 2048

enum dynevent_type { DYNEVENT_TYPE_SYNTH = 1, DYNEVENT_TYPE_KPROBE, DYNEVENT_TYPE_NONE };

typedef int (*dynevent_create_fn_t)(struct dynevent_cmd *cmd);

/* A definition that is being built in the caller's buffer. */
struct dynevent_cmd {
	enum dynevent_type type;
	struct seq_buf seq;
	dynevent_create_fn_t run_command;
	const char *event_name;
	void *private_data;
	unsigned int n_fields;
};

int dynevent_create(struct dynevent_cmd *cmd);

/* Defining a synthetic event: in one call, or by init, start, any number of adds, and end. */

struct synth_field_desc {
	const char *type, *name;
};

int synth_event_create(const char *name, struct synth_field_desc *fields, unsigned int count,
		       struct module *owner);
int synth_event_delete(const char *name);

void synth_event_cmd_init(struct dynevent_cmd *cmd, char *buf, int size);
int __synth_event_gen_cmd_start(struct dynevent_cmd *cmd, const char *name, struct module *owner,
				...);
#define synth_event_gen_cmd_start(cmd, name, owner, types_and_names...) \
	__synth_event_gen_cmd_start(cmd, name, owner, ##types_and_names, NULL)
int synth_event_gen_cmd_array_start(struct dynevent_cmd *cmd, const char *name,
				    struct module *owner, struct synth_field_desc *fields,
				    unsigned int count);
int synth_event_add_field(struct dynevent_cmd *cmd, const char *type, const char *name);
int synth_event_add_field_str(struct dynevent_cmd *cmd, const char *declaration);
int synth_event_add_fields(struct dynevent_cmd *cmd, struct synth_field_desc *fields,
			   unsigned int count);
#define synth_event_gen_cmd_end dynevent_create

/* Recording a synthetic event: in one call, or by start, values in order or by name, and end. */

struct synth_event_trace_state {
	struct trace_event_file *file;
	void *record;			/* NULL if the event is disabled */
	unsigned int next;		/* number of values added in order */
	bool by_name;
};

int synth_event_trace(struct trace_event_file *file, unsigned int count, ...);
int synth_event_trace_array(struct trace_event_file *file, u64 *values, unsigned int count);

int synth_event_trace_start(struct trace_event_file *file, struct synth_event_trace_state *state);
int synth_event_add_next_val(u64 value, struct synth_event_trace_state *state);
int synth_event_add_val(const char *field, u64 value, struct synth_event_trace_state *state);
int synth_event_trace_end(struct synth_event_trace_state *state);

/* Defining a kprobe event: by init, start, any number of adds, and end. */

void kprobe_event_cmd_init(struct dynevent_cmd *cmd, char *buf, int size);
int __kprobe_event_gen_cmd_start(struct dynevent_cmd *cmd, bool at_return, const char *name,
				 const char *place, ...);
#define kprobe_event_gen_cmd_start(cmd, name, place, args...) \
	__kprobe_event_gen_cmd_start(cmd, false, name, place, ##args, NULL)
#define kretprobe_event_gen_cmd_start(cmd, name, place, args...) \
	__kprobe_event_gen_cmd_start(cmd, true, name, place, ##args, NULL)
int __kprobe_event_add_fields(struct dynevent_cmd *cmd, ...);
#define kprobe_event_add_fields(cmd, args...)	__kprobe_event_add_fields(cmd, ##args, NULL)
#define kprobe_event_add_field(cmd, arg)	kprobe_event_add_fields(cmd, arg)
#define kprobe_event_gen_cmd_end		dynevent_create
#define kretprobe_event_gen_cmd_end		dynevent_create
int kprobe_event_delete(const char *name);

#endif /* _LINUX_TRACE_DYNEVENT_H */
