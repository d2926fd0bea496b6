// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing and listing the definitions of synthetic events:
 *
 *	[s:[synthetic/]]NAME TYPE FIELD[; TYPE FIELD]...
 *
 * In a record, a char array takes MAX_SYNTH_STRING bytes and any other field takes 8. A
 * variable-length string or stack is a __data_loc, with its data at the end of the record.
 */
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/synth/synth.h"

#define DATA_LOC "__data_loc "

#define NUMBER(type, format) { #type, format, sizeof(type) }

static const struct number_type {
	const char *name, *format;
	u8 size;
} number_types[] = {
	NUMBER(u8, "%u"), NUMBER(u16, "%u"), NUMBER(u32, "%u"), NUMBER(u64, "%llu"),
	NUMBER(s8, "%d"), NUMBER(s16, "%d"), NUMBER(s32, "%d"), NUMBER(s64, "%lld"),
	NUMBER(char, "%d"), NUMBER(int, "%d"), NUMBER(long, "%ld"),
	NUMBER(unsigned char, "%u"), NUMBER(unsigned int, "%u"), NUMBER(unsigned long, "%lu"),
	NUMBER(bool, "%d"), NUMBER(pid_t, "%d"), NUMBER(gfp_t, "%x"),
};

/* @text is what follows "char[". */
static bool parse_length(struct synth_field *field, const char *text)
{
	size_t digits = strcspn(text, "]");
	char number[8] = "0";

	if (strcmp(text + digits, "]") || digits >= sizeof(number))
		return false;
	memcpy(number, text, digits);
	if (kstrtou16(number, 0, &field->size) || field->size > MAX_SYNTH_STRING)
		return false;
	field->kind = field->size ? SYNTH_CHARS : SYNTH_STRING;
	return true;
}

/* A refusal points at @type_at, or at @length_at if the array length is wrong. */
static int parse_type(struct synth_field *field, const char *type_at, const char *length_at,
		      struct refusal *why)
{
	const char *base = field->type + str_has_prefix(field->type, "unsigned ");

	field->is_signed = *field->type != 'u' && strcmp(field->type, "gfp_t");
	field->format = "%s";
	if (str_has_prefix(base, "long[")) {
		field->kind = SYNTH_STACK;
		return 0;
	}
	if (str_has_prefix(base, "char[")) {
		if (parse_length(field, base + strlen("char[")))
			return 0;
		return refuse_at(why, length_at, -EINVAL, "'%.64s' is not char[] or char[1..%d]",
				 field->type, MAX_SYNTH_STRING);
	}
	for (int i = 0; i < ARRAY_SIZE(number_types); i++) {
		if (!strcmp(field->type, number_types[i].name)) {
			field->size = number_types[i].size;
			field->format = number_types[i].format;
			return 0;
		}
	}
	return refuse_at(why, type_at, -EINVAL,
			 "'%.64s' is no type; there are u8..s64, [unsigned] char, int and long, bool, pid_t, gfp_t, char[N], char[] and long[]",
			 field->type);
}

bool synth_type_valid(const char *type)
{
	return !parse_type(&(struct synth_field){ .type = type }, NULL, NULL, NULL);
}

static void layout_field(struct synth_event *event, struct synth_field *field,
			 struct trace_event_fields *row)
{
	bool var_size = field->kind == SYNTH_STRING || field->kind == SYNTH_STACK;

	field->offset = event->size;
	event->size += field->kind == SYNTH_CHARS ? MAX_SYNTH_STRING : sizeof(u64);
	event->var_size |= var_size;
	*row = (struct trace_event_fields){
		.type = var_size ? field->type - strlen(DATA_LOC) : field->type,
		.name = field->name,
		.offset = field->offset,
		.size = var_size ? sizeof(u64) : field->size,
		.filter_type = field->kind == SYNTH_STACK ? FILTER_STACKTRACE : FILTER_OTHER,
		.is_signed = field->is_signed || var_size,
	};
}

/* Parse the field whose first word is @first. Its other words are taken from *@rest. */
static int parse_field(struct synth_field *field, char *first, char **rest, struct refusal *why)
{
	bool is_unsigned = !strcmp(first, "unsigned");
	char *type = is_unsigned ? dynevent_next_word(rest) : first;
	char *name = dynevent_next_word(rest), *brackets, *strings;
	const char *length_at;
	int len;

	if (!name)
		return refuse_at(why, first, -EINVAL, "'%.64s' starts a field that lacks %s", first,
				 is_unsigned ? "a type or a name" : "a name");
	brackets = strchrnul(name, '[');
	length_at = *brackets ? name : type;
	len = brackets - name;

	/* One allocation holds the name, a NUL, DATA_LOC for the format file, and the type. */
	strings = kasprintf(GFP_KERNEL, "%.*s " DATA_LOC "%s%s%s", len, name,
			    is_unsigned ? "unsigned " : "", type, brackets);
	if (!strings)
		return -ENOMEM;
	strings[len] = '\0';
	field->name = strings;
	field->type = strings + len + 1 + strlen(DATA_LOC);
	if (!dynevent_name_valid(field->name))
		return refuse_at(why, name, -EINVAL, "'%.64s' is not a valid C identifier", name);
	return parse_type(field, type, length_at, why);
}

/* The semicolons may be left out. */
static int parse_fields(struct synth_event *event, struct trace_event_fields *table, char *text,
			struct refusal *why)
{
	char *part, *word;

	while ((part = strsep(&text, ";"))) {
		while ((word = dynevent_next_word(&part))) {
			unsigned int i = event->nr_fields;
			int err;

			if (i == MAX_SYNTH_FIELDS)
				return refuse(why, -EINVAL, "'%.64s' has more than %d fields",
					      synth_name(event), MAX_SYNTH_FIELDS);
			event->nr_fields++;
			err = parse_field(&event->fields[i], word, &part, why);
			if (err)
				return err;
			layout_field(event, &event->fields[i], &table[i]);
		}
	}
	return 0;
}

static unsigned int count_words(const char *text, const char *end)
{
	unsigned int count = 0;

	while ((text += strspn(text, DYNEVENT_SPACE ";")) < end) {
		text += strcspn(text, DYNEVENT_SPACE ";");
		count++;
	}
	return count;
}

static int synth_define(struct trace_txn *txn, const char *name, char *text, struct refusal *why)
{
	/* A field has at least two words, except that the last may be incomplete. */
	size_t nr = min(count_words(text, text + strlen(text)) / 2 + 1, MAX_SYNTH_FIELDS);
	struct synth_event *event = kzalloc(struct_size(event, fields, nr), GFP_KERNEL);
	struct trace_event_fields *table;
	int err;

	if (!event)
		return -ENOMEM;
	table = kcalloc(nr + 1, sizeof(*table), GFP_KERNEL);
	event->dynamic.fields = table;
	event->dynamic.call.event.funcs = &synth_functions;
	event->size = sizeof(struct trace_entry);

	err = dynevent_init(&event->dynamic, &synth_kind, SYNTH_SYSTEM, name);
	if (!err)
		err = table ? parse_fields(event, table, text, why) : -ENOMEM;
	if (!err)
		err = dynevent_add(txn, &event->dynamic, &event->def, why);
	if (err)
		dynevent_free(&event->dynamic);
	return err;
}

static int synth_parse_def(struct trace_txn *txn, char *text, struct refusal *why)
{
	const char *name;

	if (count_words(text, strchrnul(text, ';')) < 3)
		return refuse(why, -EINVAL, "'%.64s' is not NAME TYPE FIELD[; TYPE FIELD]...", text);
	name = strsep(&text, DYNEVENT_SPACE);
	if (!dynevent_name_valid(name) || strlen(name) > NAME_MAX)
		return refuse_at(why, name, -EINVAL,
				 "'%.64s' is not a valid C identifier of up to %d bytes", name,
				 NAME_MAX);
	if (event_find(SYNTH_SYSTEM, name))
		return refuse_at(why, name, -EEXIST, "there is a synthetic event '%.64s' already", name);
	return synth_define(txn, name, text, why);
}

static int synth_create(const struct dynevent_kind *kind, struct trace_txn *txn, char *text,
			struct refusal *why)
{
	if (!str_has_prefix(text, "s:"))
		return -ECANCELED;
	text += strlen("s:");
	if (strchr(text, '/') && !str_has_prefix(text, SYNTH_SYSTEM "/"))
		return refuse(why, -EINVAL, "'%.64s' is not in the group \"synthetic\"", text);
	return synth_parse_def(txn, text + str_has_prefix(text, SYNTH_SYSTEM "/"), why);
}

/* synthetic_events takes no "s:" prefix. "!NAME" removes an event, and ignores any other words. */
static int synth_create_own(struct trace_txn *txn, char *text, struct refusal *why)
{
	struct dynevent *event;
	const char *name;

	if (*text != '!')
		return synth_parse_def(txn, text, why);
	name = strsep(&text, DYNEVENT_SPACE) + 1;
	event = dynevent_find(&synth_kind, SYNTH_SYSTEM, name);
	if (!event)
		return refuse_at(why, name, -ENOENT, "no synthetic event is called '%.64s'", name);
	return dynevent_remove(txn, &synth_of(event)->def, why);
}

static void synth_show_own(struct seq_file *m, const struct dynevent_def *def)
{
	const struct synth_event *event = synth_of(def->event);

	seq_puts(m, synth_name(event));
	for (unsigned int i = 0; i < event->nr_fields; i++)
		seq_printf(m, "%s%s %s", i ? "; " : "\t", event->fields[i].type, event->fields[i].name);
	seq_putc(m, '\n');
}

static void synth_show(struct seq_file *m, const struct dynevent_def *def)
{
	seq_puts(m, "s:" SYNTH_SYSTEM "/");
	synth_show_own(m, def);
}

static void synth_show_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	const struct synth_event *event = synth_of(dynevent_of(call));
	const struct synth_field *field, *end = event->fields + event->nr_fields;

	for (field = event->fields; field < end; field++)
		seq_printf(m, "%s%s=%s", field == event->fields ? "\"" : TRACE_SYNTH_SEPARATOR,
			   field->name, field->format);
	seq_putc(m, '"');
	for (field = event->fields; field < end; field++)
		seq_printf(m, field->kind == SYNTH_STRING ? ", __get_str(%s)" :
			      field->kind == SYNTH_STACK ? ", __get_stacktrace(%s)" : ", REC->%s",
			   field->name);
}

static int synth_attach(struct trace_event_call *call, bool on)
{
	struct synth_event *event = synth_of(dynevent_of(call));

	if (!on)
		module_put(event->owner);
	else if (!try_module_get(event->owner))
		return -EBUSY;
	/* Pairs with the acquire in synth_emit(), which then reads call->listeners. */
	smp_store_release(&event->on, on);
	return 0;
}

static void synth_free(struct dynevent *dynamic)
{
	struct synth_event *event = synth_of(dynamic);

	for (unsigned int i = 0; i < event->nr_fields; i++)
		kfree(event->fields[i].name);
	kfree(dynamic->fields);
	kfree(event);
}

struct dynevent_kind synth_kind = {
	.name = "synthetic_events",
	.events = { .attach = synth_attach, .show_print_fmt = synth_show_print_fmt },
	.create = synth_create,
	.show = synth_show,
	.free = synth_free,
	.create_own = synth_create_own,
	.show_own = synth_show_own,
};

struct synth_event *synth_pin(const char *name)
{
	struct dynevent *event = dynevent_find(&synth_kind, SYNTH_SYSTEM, name);

	return event && event_pin(&event->call) ? synth_of(event) : NULL;
}

void synth_unpin(struct synth_event *event)
{
	event_unpin(&event->dynamic.call);
}

static int __init synth_init(void)
{
	dynevent_kind_register(&synth_kind);
	return 0;
}
core_initcall(synth_init);
