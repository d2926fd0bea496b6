// SPDX-License-Identifier: GPL-2.0
/*
 * Synthetic events for modules; see Documentation/trace/dynamic-events.rst.
 * Defining and deleting may sleep. Recording works from any context.
 */
#include <linux/slab.h>

#include "dynevents/synth/synth.h"
#include "events/internal.h"
#include "lib/modules.h"
#include "lib/scratch.h"

static int run_command(struct dynevent_cmd *cmd)
{
	struct dynevent *event;
	int err;

	guard(mutex)(&trace_mutex);
	err = dynevent_run_locked(&synth_kind, seq_buf_str(&cmd->seq));
	event = err ? NULL : dynevent_find(&synth_kind, SYNTH_SYSTEM, cmd->event_name ?: "");
	if (event)
		synth_of(event)->owner = cmd->private_data;
	return err;
}

void synth_event_cmd_init(struct dynevent_cmd *cmd, char *buf, int size)
{
	dynevent_cmd_init(cmd, buf, size, DYNEVENT_TYPE_SYNTH, run_command);
}
EXPORT_SYMBOL_GPL(synth_event_cmd_init);

static int add_declaration(struct dynevent_cmd *cmd, const char *type, const char *name)
{
	if (!type || !name || cmd->n_fields == MAX_SYNTH_FIELDS)
		return -EINVAL;
	cmd->n_fields++;
	return dynevent_cmd_printf(cmd, DYNEVENT_TYPE_SYNTH, " %s %s;", type, name);
}

int synth_event_add_field(struct dynevent_cmd *cmd, const char *type, const char *name)
{
	return type && synth_type_valid(type) ? add_declaration(cmd, type, name) : -EINVAL;
}
EXPORT_SYMBOL_GPL(synth_event_add_field);

int synth_event_add_field_str(struct dynevent_cmd *cmd, const char *declaration)
{
	return add_declaration(cmd, declaration, "");
}
EXPORT_SYMBOL_GPL(synth_event_add_field_str);

int synth_event_add_fields(struct dynevent_cmd *cmd, struct synth_field_desc *fields,
			   unsigned int count)
{
	int err = 0;

	for (unsigned int i = 0; i < count && !err; i++)
		err = synth_event_add_field(cmd, fields[i].type, fields[i].name);
	return err;
}
EXPORT_SYMBOL_GPL(synth_event_add_fields);

int synth_event_gen_cmd_array_start(struct dynevent_cmd *cmd, const char *name,
				    struct module *owner, struct synth_field_desc *fields,
				    unsigned int count)
{
	if (!name)
		return -EINVAL;
	cmd->event_name = name;
	cmd->private_data = owner;
	return dynevent_cmd_printf(cmd, DYNEVENT_TYPE_SYNTH, "%s", name) ?:
	       synth_event_add_fields(cmd, fields, count);
}
EXPORT_SYMBOL_GPL(synth_event_gen_cmd_array_start);

int __synth_event_gen_cmd_start(struct dynevent_cmd *cmd, const char *name, struct module *owner,
				...)
{
	int err = synth_event_gen_cmd_array_start(cmd, name, owner, NULL, 0);
	const char *type;
	va_list args;

	va_start(args, owner);
	while (!err && (type = va_arg(args, const char *)))
		err = synth_event_add_field(cmd, type, va_arg(args, const char *));
	va_end(args);
	return err;
}
EXPORT_SYMBOL_GPL(__synth_event_gen_cmd_start);

int synth_event_create(const char *name, struct synth_field_desc *fields, unsigned int count,
		       struct module *owner)
{
	char *buf __free(kfree) = kmalloc(MAX_DYNEVENT_CMD_LEN, GFP_KERNEL);
	struct dynevent_cmd cmd;

	if (!buf)
		return -ENOMEM;
	synth_event_cmd_init(&cmd, buf, MAX_DYNEVENT_CMD_LEN);
	return synth_event_gen_cmd_array_start(&cmd, name, owner, fields, count) ?:
	       dynevent_create(&cmd);
}
EXPORT_SYMBOL_GPL(synth_event_create);

int synth_event_delete(const char *name)
{
	return dynevent_run(&synth_kind, "!%s", name);
}
EXPORT_SYMBOL_GPL(synth_event_delete);

/* An event outlives a module that does not delete it. */
static int disown(struct notifier_block *block, unsigned long state, void *mod)
{
	struct dynevent_def *line;

	if (state != MODULE_STATE_GOING)
		return NOTIFY_DONE;
	guard(mutex)(&trace_mutex);
	for_each_dynevent_def(line)
		if (line->event->kind == &synth_kind && synth_of(line->event)->owner == mod)
			synth_of(line->event)->owner = NULL;
	return NOTIFY_OK;
}

static struct notifier_block module_watch = { .notifier_call = disown };

static int __init watch_modules(void)
{
	return register_module_notifier(&module_watch);
}
core_initcall(watch_modules);

/* NULL if @file is another kind of event. */
static struct synth_event *event_in(const struct trace_event_file *file)
{
	return file->call->class->kind == &synth_kind.events ?
	       synth_of(dynevent_of(file->call)) : NULL;
}

static bool wanted(const struct trace_event_file *file)
{
	return READ_ONCE(file->state) & (EVENT_ON | EVENT_TRIGGERS);
}

/* Preemption stays off until finish(), unless this fails. */
static void *begin(struct trace_event_file *file, unsigned int size)
{
	void *record;

	preempt_disable_notrace();
	record = size < SCRATCH_SIZE ? trace_scratch_get(size) : NULL;
	if (record)
		return record;
	event_count_dropped(file);
	preempt_enable_notrace();
	return NULL;
}

static void finish(struct trace_event_file *file, void *record, unsigned int size)
{
	event_deliver_if_on(file, record, size);
	trace_scratch_put(size);
	preempt_enable_notrace();
}

int synth_event_trace_array(struct trace_event_file *file, u64 *values, unsigned int count)
{
	const struct synth_event *event = event_in(file);
	u16 lengths[MAX_SYNTH_FIELDS] __uninitialized;
	unsigned int size;
	void *record;

	if (!wanted(file))
		return 0;
	if (!event || count != event->nr_fields)
		return -EINVAL;
	size = synth_record_size(event, values, lengths);
	record = begin(file, size);
	if (!record)
		return -EINVAL;
	synth_fill(event, record, values, lengths);
	finish(file, record, size);
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_array);

int synth_event_trace(struct trace_event_file *file, unsigned int count, ...)
{
	u64 values[MAX_SYNTH_FIELDS] __uninitialized;
	va_list args;

	if (!wanted(file))
		return 0;
	if (count > MAX_SYNTH_FIELDS)
		return -EINVAL;
	va_start(args, count);
	for (unsigned int i = 0; i < count; i++)
		values[i] = va_arg(args, u64);
	va_end(args);
	return synth_event_trace_array(file, values, count);
}
EXPORT_SYMBOL_GPL(synth_event_trace);

int synth_event_trace_start(struct trace_event_file *file, struct synth_event_trace_state *state)
{
	const struct synth_event *event = event_in(file);

	if (!state)
		return -EINVAL;
	*state = (struct synth_event_trace_state){ .file = file };
	if (!wanted(file))
		return 0;
	if (!event)
		return -EINVAL;
	/* The size is not known before all values are. Callers expect this errno. */
	if (event->varies)
		return -ENOTSUPP;
	state->record = begin(file, event->size);
	if (!state->record)
		return -EINVAL;
	memset(state->record, 0, event->size);
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_start);

static int add_value(struct synth_event_trace_state *state, unsigned int index, u64 value)
{
	const struct synth_event *event = event_in(state->file);

	if (index >= event->nr_fields || (event->fields[index].shape == SYNTH_CHARS && !value))
		return -EINVAL;
	synth_set_field(&event->fields[index], state->record, value);
	return 0;
}

int synth_event_add_next_val(u64 value, struct synth_event_trace_state *state)
{
	if (!state || state->by_name)
		return -EINVAL;
	state->next++;
	return state->record ? add_value(state, state->next - 1, value) : 0;
}
EXPORT_SYMBOL_GPL(synth_event_add_next_val);

int synth_event_add_val(const char *field, u64 value, struct synth_event_trace_state *state)
{
	const struct trace_event_fields *table, *row;

	if (!field)
		return synth_event_add_next_val(value, state);
	if (!state || state->next)
		return -EINVAL;
	state->by_name = true;
	if (!state->record)
		return 0;
	table = event_fields(state->file->call);
	row = trace_output_find_field(table, field, strlen(field));
	return row ? add_value(state, row - table, value) : -EINVAL;
}
EXPORT_SYMBOL_GPL(synth_event_add_val);

int synth_event_trace_end(struct synth_event_trace_state *state)
{
	if (!state)
		return -EINVAL;
	if (state->record)
		finish(state->file, state->record, event_in(state->file)->size);
	state->record = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_end);
