// SPDX-License-Identifier: GPL-2.0
/*
 * The in-kernel API of synthetic events; see Documentation/trace/dynamic-events.rst. Creating
 * and deleting may sleep. Recording works from any context.
 */
#include <linux/slab.h>

#include "dynevents/synth/synth.h"
#include "events/internal.h"
#include "lib/modules.h"
#include "lib/scratch.h"

static int synth_run_command(struct dynevent_cmd *cmd)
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

/**
 * synth_event_cmd_init - begin the definition of a synthetic event
 * @cmd: the command to initialize; pass it to synth_event_gen_cmd_start() next
 * @buf: holds the text of the command until synth_event_gen_cmd_end()
 * @size: size of @buf, usually MAX_DYNEVENT_CMD_LEN
 */
void synth_event_cmd_init(struct dynevent_cmd *cmd, char *buf, int size)
{
	dynevent_cmd_init(cmd, buf, size, DYNEVENT_TYPE_SYNTH, synth_run_command);
}
EXPORT_SYMBOL_GPL(synth_event_cmd_init);

static int add_declaration(struct dynevent_cmd *cmd, const char *type, const char *name)
{
	if (!type || !name || cmd->n_fields == MAX_SYNTH_FIELDS)
		return -EINVAL;
	cmd->n_fields++;
	return dynevent_cmd_printf(cmd, DYNEVENT_TYPE_SYNTH, " %s %s;", type, name);
}

/**
 * synth_event_add_field - add a field to the definition of a synthetic event
 * @cmd: a command that has been started and not yet ended
 * @type: the type, such as "u64" or "char[16]"
 * @name: the name of the field
 *
 * Return: 0, -E2BIG if the buffer is full, or -EINVAL for an unknown type, a NULL argument, too
 * many fields or a command of another type.
 */
int synth_event_add_field(struct dynevent_cmd *cmd, const char *type, const char *name)
{
	return type && synth_type_valid(type) ? add_declaration(cmd, type, name) : -EINVAL;
}
EXPORT_SYMBOL_GPL(synth_event_add_field);

/**
 * synth_event_add_field_str - add a field, given as one string
 * @cmd: a command that has been started and not yet ended
 * @declaration: "TYPE NAME"; it is not parsed until the command is ended
 *
 * Return: 0, -E2BIG if the buffer is full, or -EINVAL.
 */
int synth_event_add_field_str(struct dynevent_cmd *cmd, const char *declaration)
{
	return add_declaration(cmd, declaration, "");
}
EXPORT_SYMBOL_GPL(synth_event_add_field_str);

/**
 * synth_event_add_fields - add an array of fields
 * @cmd: a command that has been started and not yet ended
 * @fields: the type and name of each field
 * @count: number of entries in @fields
 *
 * Return: 0, or the first error from synth_event_add_field().
 */
int synth_event_add_fields(struct dynevent_cmd *cmd, struct synth_field_desc *fields,
			   unsigned int count)
{
	int err = 0;

	for (unsigned int i = 0; i < count && !err; i++)
		err = synth_event_add_field(cmd, fields[i].type, fields[i].name);
	return err;
}
EXPORT_SYMBOL_GPL(synth_event_add_fields);

/**
 * synth_event_gen_cmd_array_start - start a definition with an array of fields
 * @cmd: initialized by synth_event_cmd_init()
 * @name: the name of the event; must remain valid until the command is ended
 * @owner: module to keep loaded while the event is enabled, or NULL
 * @fields: the type and name of each initial field
 * @count: number of entries in @fields
 *
 * Return: 0, -E2BIG if the buffer is full, or -EINVAL.
 */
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

/**
 * __synth_event_gen_cmd_start - start a definition with fields as arguments
 * @cmd: initialized by synth_event_cmd_init()
 * @name: the name of the event; must remain valid until the command is ended
 * @owner: module to keep loaded while the event is enabled, or NULL
 * @...: a type and a name for each initial field, then NULL
 *
 * Use synth_event_gen_cmd_start(), which appends the NULL.
 *
 * Return: 0, -E2BIG if the buffer is full, or -EINVAL.
 */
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

/**
 * synth_event_create - create a synthetic event in one call
 * @name: the name of the event, in the group "synthetic"
 * @fields: the type and name of each field
 * @count: number of entries in @fields
 * @owner: module to keep loaded while the event is enabled, or NULL
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: 0, -EEXIST if the name is taken, or another errno.
 */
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

/**
 * synth_event_delete - remove a synthetic event
 * @name: the name of the event, without its group
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: 0, -ENOENT, -EBUSY while the event is enabled or otherwise in use, or -ENOMEM.
 */
int synth_event_delete(const char *name)
{
	return dynevent_run(&synth_kind, "!%s", name);
}
EXPORT_SYMBOL_GPL(synth_event_delete);

/* If a module is unloaded without deleting its events, they remain, without an owner. */
static int synth_module_notify(struct notifier_block *block, unsigned long state, void *mod)
{
	struct dynevent_def *def;

	if (state != MODULE_STATE_GOING)
		return NOTIFY_DONE;
	guard(mutex)(&trace_mutex);
	for_each_dynevent_def(def)
		if (def->event->kind == &synth_kind && synth_of(def->event)->owner == mod)
			synth_of(def->event)->owner = NULL;
	return NOTIFY_OK;
}

static struct notifier_block synth_module_nb = { .notifier_call = synth_module_notify };

static int __init synth_api_init(void)
{
	return register_module_notifier(&synth_module_nb);
}
core_initcall(synth_api_init);

/* NULL if @file is another kind of event. */
static struct synth_event *file_to_synth(const struct trace_event_file *file)
{
	return file->call->class->kind == &synth_kind.events ?
	       synth_of(dynevent_of(file->call)) : NULL;
}

static bool file_is_active(const struct trace_event_file *file)
{
	return READ_ONCE(file->state) & (EVENT_ON | EVENT_TRIGGERS);
}

/* On success, preemption remains disabled until commit_record(). */
static void *begin_record(struct trace_event_file *file, unsigned int size)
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

static void commit_record(struct trace_event_file *file, void *record, unsigned int size)
{
	event_deliver_if_on(file, record, size);
	trace_scratch_put(size);
	preempt_enable_notrace();
}

/**
 * synth_event_trace_array - record a synthetic event, with values from an array
 * @file: the event in one instance, from trace_get_event_file()
 * @values: one value for each field, in order; an address for a string or a stack
 * @count: number of entries in @values
 *
 * Context: Any context.
 * Return: 0, also if the event is disabled. -EINVAL if @file is not a synthetic event with
 * @count fields, or if the record was dropped for lack of scratch space.
 */
int synth_event_trace_array(struct trace_event_file *file, u64 *values, unsigned int count)
{
	const struct synth_event *event = file_to_synth(file);
	u16 lengths[MAX_SYNTH_FIELDS] __uninitialized;
	unsigned int size;
	void *record;

	if (!file_is_active(file))
		return 0;
	if (!event || count != event->nr_fields)
		return -EINVAL;
	size = synth_record_size(event, values, lengths);
	record = begin_record(file, size);
	if (!record)
		return -EINVAL;
	synth_fill(event, record, values, lengths);
	commit_record(file, record, size);
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_array);

/**
 * synth_event_trace - record a synthetic event, with values as arguments
 * @file: the event in one instance, from trace_get_event_file()
 * @count: number of values
 * @...: one u64 for each field, in order; an address for a string or a stack
 *
 * Context: Any context.
 * Return: The same as synth_event_trace_array().
 */
int synth_event_trace(struct trace_event_file *file, unsigned int count, ...)
{
	u64 values[MAX_SYNTH_FIELDS] __uninitialized;
	va_list args;

	if (!file_is_active(file))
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

/**
 * synth_event_trace_start - begin a record whose values are added one by one
 * @file: the event in one instance, from trace_get_event_file()
 * @state: initialized here, and passed to the calls that follow
 *
 * Fields that are given no value are zero. After success the caller must call
 * synth_event_trace_end(), and must not sleep until then.
 *
 * Context: Any context. Disables preemption if a record is begun.
 * Return: 0, also if the event is disabled. -ENOTSUPP if the event has a field of variable
 * length. -EINVAL for a bad argument, or for lack of scratch space.
 */
int synth_event_trace_start(struct trace_event_file *file, struct synth_event_trace_state *state)
{
	const struct synth_event *event = file_to_synth(file);

	if (!state)
		return -EINVAL;
	*state = (struct synth_event_trace_state){ .file = file };
	if (!file_is_active(file))
		return 0;
	if (!event)
		return -EINVAL;
	/* The size is unknown until all values have been added. Callers expect this errno. */
	if (event->var_size)
		return -ENOTSUPP;
	state->record = begin_record(file, event->size);
	if (!state->record)
		return -EINVAL;
	memset(state->record, 0, event->size);
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_start);

static int add_value(struct synth_event_trace_state *state, unsigned int index, u64 value)
{
	const struct synth_event *event = file_to_synth(state->file);

	if (index >= event->nr_fields || (event->fields[index].kind == SYNTH_CHARS && !value))
		return -EINVAL;
	synth_set_field(&event->fields[index], state->record, value);
	return 0;
}

/**
 * synth_event_add_next_val - set the next field of a record
 * @value: the value; an address for a char array
 * @state: from synth_event_trace_start()
 *
 * Return: 0, or -EINVAL if no field is left, if a string is NULL, or if a field of this record
 * has been set by name.
 */
int synth_event_add_next_val(u64 value, struct synth_event_trace_state *state)
{
	if (!state || state->by_name)
		return -EINVAL;
	state->next++;
	return state->record ? add_value(state, state->next - 1, value) : 0;
}
EXPORT_SYMBOL_GPL(synth_event_add_next_val);

/**
 * synth_event_add_val - set a field of a record by name
 * @field: the name of the field; NULL acts as synth_event_add_next_val()
 * @value: the value; an address for a char array
 * @state: from synth_event_trace_start()
 *
 * Return: 0, or -EINVAL if there is no such field, if a string is NULL, or if a field of this
 * record has been set by position.
 */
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

/**
 * synth_event_trace_end - commit a record
 * @state: from synth_event_trace_start()
 *
 * Call this even if adding a value failed. It restores preemption.
 *
 * Return: 0, or -EINVAL if @state is NULL.
 */
int synth_event_trace_end(struct synth_event_trace_state *state)
{
	if (!state)
		return -EINVAL;
	if (state->record)
		commit_record(state->file, state->record, file_to_synth(state->file)->size);
	state->record = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_end);
