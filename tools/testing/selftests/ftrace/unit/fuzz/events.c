// SPDX-License-Identifier: GPL-2.0
/* Three events with every sort of field, a buffer that prints each record, and hits for all. */
#include "events/internal.h"
#include "events/kept_specs.h"
#include "events/trigger/trigger.h"
#include "harness.h"
#include "core/record.h"
#include "core/snapshot.h"
#include "dynevents/probes/fetch.h"
#include "ftrace/ops/internal.h"
#include "hist/hist.h"
#include "output/output.h"
#include "tracers/function/commands.h"

void __asan_poison_memory_region(const void *memory, size_t size);
void __asan_unpoison_memory_region(const void *memory, size_t size);

#define ROUNDS 4

static struct trace_event_fields fields[] = {
	{ "pid_t", "pid", 8, 4, .is_signed = true },
	{ "s8", "tiny", 12, 1, .is_signed = true },
	{ "u16", "small", 14, 2 },
	{ "u64", "big", 16, 8 },
	{ "unsigned long", "ip", 24, 8 },
	{ "const char *", "pointer", 32, 8 },
	{ "char[16]", "name", 40, 16, 16 },
	{ "__data_loc char[]", "path", 56, 4 },
	{ "__rel_loc char[]", "near", 60, 4 },
	{ "__data_loc cpumask_t", "mask", 64, 4 },
	{ "__data_loc u8[]", "bytes", 68, 4 },
	{ "u8[3]", "odd", 72, 3, 3 },
	{ "char[300]", "page", 75, 300, 300 },
	{}
};

/* As the marker has it. */
static struct trace_event_fields open_ended[] = {
	{ "pid_t", "pid", 8, 4, .is_signed = true }, { "char[]", "buf", 12, 0 }, {}
};

static struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	return strcmp(call->name, "note") ? fields : open_ended;
}

static void print_nothing(struct trace_iterator *iter, struct trace_event *event)
{
}

static const struct trace_event_class class = { .system = "test", .fields = fields_of };
static const struct trace_event_functions functions = { .trace = print_nothing };

#define EVENT(word) &(struct trace_event_call){ \
	.class = &class, .name = word, .event.funcs = &functions, .print_fmt = "" }

static struct trace_event_call *calls[] __used __section("ftrace_events") = {
	EVENT("one"), EVENT("two"), EVENT("note"),
};

struct trace_eval_map *__start_ftrace_eval_maps[0];
extern struct trace_eval_map *__stop_ftrace_eval_maps[0] __alias(__start_ftrace_eval_maps);

static struct trace_event *printers[EVENT_TYPES];
DEFINE_PER_CPU(pid_t, trace_comm_last_pid);
DEFINE_STATIC_KEY_FALSE(trace_export_key);
bool event_printk_on;
struct wait_queue_head event_pollers;

int trace_output_register(struct trace_event *event)
{
	for (int type = RECORD_FIRST_EVENT; type < EVENT_TYPES; type++) {
		if (!printers[type]) {
			event->type = type;
			printers[type] = event;
			return 0;
		}
	}
	return -EBUSY;
}

void trace_output_replace(struct trace_event *old, struct trace_event *new)
{
	printers[old->type] = new;
}

struct trace_event *trace_output_find_event(unsigned int type)
{
	return printers[type];
}

struct ring_buffer *rb_create(unsigned long bytes)
{
	static struct ring_buffer rb;

	return &rb;
}

struct ring_buffer *rb_create_snapshot(struct ring_buffer *rb)
{
	return rb;
}

/* Far less than a sub-buffer has, so that more records are cut. */
unsigned int rb_max_record(struct ring_buffer *rb)
{
	return 2200;
}

void *exact_reserve(unsigned int size, struct rb_reservation *res)
{
	*res = (struct rb_reservation){ .data = size <= U16_MAX ? malloc(size) : NULL, .size = size };
	return res->data;
}

void exact_commit(struct rb_reservation *res)
{
	static struct text_reader reader = { .iter.tr = &trace_top_level };
	struct trace_iterator *iter = &reader.iter;

	iter->ent = res->data;
	iter->ent_size = res->size;
	trace_seq_init(&iter->seq);
	printers[iter->ent->type]->funcs->trace(iter, printers[iter->ent->type]);
	free(res->data);
}

void *exact_scratch(void *room, unsigned int size)
{
	if (room)
		__asan_unpoison_memory_region(room, size);
	return room;
}

void exact_scratch_end(unsigned int size)
{
	__asan_poison_memory_region(raw_cpu_read(trace_scratch.base) +
				    (u16)raw_cpu_read(trace_scratch.used), ALIGN(size, 8));
}

unsigned int trace_walk_stack(unsigned long *calls, unsigned int most, unsigned long first)
{
	for (unsigned int i = 0; i < most; i++)
		calls[i] = FIRST_FUNCTION + i * FUNCTION_SIZE;
	return most;
}

/* Even rounds agree, so that one finds the variables of the other. Text may fill its array. */
static unsigned int fill(void *record, const struct trace_event_fields *table, unsigned int round)
{
	const u64 numbers[ROUNDS] = { 1, (unsigned long)readable, 1, U64_MAX };
	const unsigned int lengths[ROUNDS] = { 8, 304, 8, 1 };
	unsigned int size = sizeof(struct trace_entry), len = lengths[round];
	const struct trace_event_fields *field;

	for_each_field(field, table)
		size = max_t(unsigned int, size, field->offset + (field->size ?: 1));
	memset(record, 0, size);
	for_each_field(field, table) {
		bool relative = str_has_prefix(field->type, "__rel_loc");
		void *to = record + field->offset;

		if (!relative && !str_has_prefix(field->type, "__data_loc")) {
			memset(to, 'a', field->size);
			memcpy(to, &numbers[round], min(field->size, sizeof(u64)));
		} else if (size + len <= U16_MAX) {
			put_unaligned(len << 16 | (size - (relative ? field->offset + 4 : 0)), (u32 *)to);
			memset(record + size, 'a', len - 1);
			size += len;
			((char *)record)[size - 1] = '\0';
		}
	}
	return size;
}

/* Through the listeners, as a tracepoint does, or straight to the file, in exact room. */
static void happen(struct trace_event_file *file, unsigned int round)
{
	static char draft[SZ_128K];
	unsigned int size = fill(draft, event_fields(file->call), round);
	struct trace_event_buffer buffer = {};
	void *record;

	if (round % 2) {
		record = memcpy(malloc(size), draft, size);
		event_deliver(file, record, size);
		free(record);
		return;
	}
	record = trace_event_buffer_reserve(file->call->listeners, &buffer, size);
	if (record) {
		memcpy(record + sizeof(struct trace_entry), draft + sizeof(struct trace_entry),
		       size - sizeof(struct trace_entry));
		trace_event_buffer_commit(&buffer);
	}
}

static void fire(struct probe *probe, unsigned int round)
{
	unsigned long entry_args[MAX_FETCH_ARGS], value = round % 2 ? (unsigned long)&readable[round] : round;
	struct pt_regs regs = { .ax = value, .di = value, .si = value, .sp = (unsigned long)readable };
	struct probe_hit hit = { .ip = FIRST_FUNCTION, .regs = &regs, .entry_args = entry_args, .file_base = value };

	for (unsigned int i = 0; i < probe->program->nr_entry_args; i++)
		entry_args[i] = value;
	if (probe->kind->user)
		probe_fire_user(probe, &hit);
	else
		probe_fire(probe, &hit);
}

static void hit_all(unsigned int round)
{
	struct trace_event_file *file;
	struct probe *probe;

	guard(preempt)();
	for_each_event_file(file, &trace_top_level) {
		struct trace_event_call *call = file->call;

		if (!call->listeners || !call->listeners->count || (call->flags & TRACE_EVENT_FL_EPROBE))
			continue;
		if (!(call->flags & TRACE_EVENT_FL_HAS_REGS))
			happen(file, round);
		else
			for_each_probe_of(probe, call)
				fire(probe, round);
	}
}

static void print_histograms(struct trace_event_file *file)
{
	struct hist_view *view = hist_view_create(file);

	check(!IS_ERR(view), "the histograms cannot be read");
	for (size_t item = 0; item < hist_view_items(view); item++)
		hist_view_show(sink(), view, item);
	hist_view_free(view);
}

void tracer_exercise(void)
{
	struct trace_event_file *file;

	scoped_guard(mutex, &trace_mutex) {
		for_each_event_file(file, &trace_top_level) {
			if (file->call->flags & TRACE_EVENT_FL_DYNAMIC)
				event_show_format(sink(), file->call);
			if (file->call->flags & TRACE_EVENT_FL_DYNAMIC || file->filter)
				check(!event_file_enable(file, true, NULL), "%s cannot be enabled",
				      file->call->name);
		}
	}
	for (unsigned int round = 0; round < ROUNDS; round++)
		hit_all(round);
	check(raw_cpu_read(trace_scratch.used) == SCRATCH_EMPTY, "scratch was not given back");
	for_each_event_file(file, &trace_top_level)
		if (!list_empty(&file->triggers))
			print_histograms(file);
}

void tracer_reset(void)
{
	DEFINE_TRACE_TXN(txn);
	struct trace_event_file *file;
	struct refusal why = {};
	LIST_HEAD(triggers);

	guard(mutex)(&trace_mutex);
	trace_function_cmd_remove_all(&trace_top_level);
	scoped_guard(mutex, &ftrace_lock) {
		ftrace_filter_clear(&ftrace_global_filters.filter);
		ftrace_filter_clear(&ftrace_global_filters.except);
	}
	for_each_event_file(file, &trace_top_level) {
		event_trigger_remove_all(file, &triggers);
		event_file_set_filter(file, NULL);
		event_file_enable(file, false, NULL);
	}
	event_trigger_free_list(&triggers);
	event_kept_free(&instance_events(&trace_top_level)->waiting);
	check(!dynevent_remove_all(&txn, NULL, &why) && !trace_snapshot_free(&trace_top_level, &why),
	      "with all triggers gone, %s", why.text);
	trace_txn_end(&txn, 0, NULL);
	event_removed_free_types();
	trace_log_clear(&trace_top_level.errors);
	for_each_event_file(file, &trace_top_level)
		check(!file->soft_refs && !file->call->users && !file->call->listeners->count,
		      "%s is still held", file->call->name);
}

void tracer_boot(void)
{
	trace_scratch_init();
	exact_scratch_end(SCRATCH_SIZE);
	trace_instances_init();
	trace_actions_init();
	event_core_init();
	hist_init();
	for (int i = 0; i < ARRAY_SIZE(calls); i++)
		event_listeners_alloc(calls[i]);
}
