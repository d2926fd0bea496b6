// SPDX-License-Identifier: GPL-2.0
/* User events as a kind of dynamic event: creating, finding and removing them. See user.h. */
#include <linux/capability.h>
#include <linux/hashtable.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/stringhash.h>
#include <linux/sysctl.h>

#include "dynevents/user/user.h"
#include "events/internal.h"

#define SYSTEM		"user_events"
#define MULTI_SYSTEM	"user_events_multi"

static DEFINE_HASHTABLE(by_alias, 10);
static unsigned int nr_events, max_events = 32768;

static struct user_event *user_of(const struct dynevent *event)
{
	return container_of(event, struct user_event, dynamic);
}

static u32 name_hash(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

static bool has_name(const struct user_event *event, const char *name)
{
	return !event->def.removing && !strcmp(event->dynamic.alias, name);
}

/* Mark the event for removal if it is not persistent and is unused. Returns whether it did. */
static bool remove_if_idle(struct trace_txn *txn, struct user_event *event)
{
	return !(event->flags & USER_EVENT_REG_PERSIST) && !dynevent_remove(txn, &event->def, NULL);
}

static void remove_idle_events(struct work_struct *work)
{
	struct dynevent_def *def;
	DEFINE_TRACE_TXN(txn);

	guard(mutex)(&trace_mutex);
	for_each_dynevent_def(def)
		if (def->event->kind == &user_event_kind)
			remove_if_idle(&txn, user_of(def->event));
	trace_txn_end(&txn, 0, NULL);
}

static DECLARE_WORK(idle_work, remove_idle_events);

void user_event_put(struct user_event *event)
{
	if (atomic_dec_and_test(&event->refs))
		queue_work(system_dfl_wq, &idle_work);
}

static void user_event_print(struct trace_iterator *iter, struct trace_event *printer)
{
	trace_output_event_fields(iter, printer);
}

static const struct trace_event_functions user_functions = { .trace = user_event_print };

static int check_text(const char *name, const char *fields, u16 flags, struct refusal *why)
{
	int limit = flags & USER_EVENT_REG_MULTI_FORMAT ? MAX_MULTI_NAME : NAME_MAX;
	const char *bad = strpbrk(name, "/:");

	if (!*name || strlen(name) > limit || name_is_dot_dotdot(name, strlen(name)))
		return refuse_at(why, name, -EINVAL, "'%.64s' is not a directory name of 1..%d bytes", name,
				 limit);
	if (bad)
		return refuse_at(why, bad, -EINVAL, "'%.64s' has a '%c', which is invalid in an event name",
				 name, *bad);
	/*
	 * The text appears in the trace and in listings, where a control character could forge
	 * a line.
	 */
	for (const char *c = name; *c && !bad; c++)
		bad = *c < ' ' ? c : NULL;
	for (const char *c = fields; *c && !bad; c++)
		bad = *c < ' ' && !strchr(DYNEVENT_SPACE, *c) ? c : NULL;
	return bad ? refuse_at(why, bad, -EINVAL, "'\\x%02x' is a control character", *bad) : 0;
}

/* A multi-format event is called NAME.NUMBER, and no number is used twice. */
static int init_event(struct user_event *event, const char *name, u16 flags)
{
	bool multi = flags & USER_EVENT_REG_MULTI_FORMAT;
	char numbered[NAME_MAX + 1];
	static u64 next_format_id;

	if (multi)
		snprintf(numbered, sizeof(numbered), "%s.%llx", name, next_format_id++);
	event->flags = flags;
	INIT_LIST_HEAD(&event->enablers);
	event->dynamic.alias = kstrdup(name, GFP_KERNEL_ACCOUNT);
	event->dynamic.fields = event->format.fields;
	event->dynamic.call.event.funcs = &user_functions;
	return dynevent_init(&event->dynamic, &user_event_kind, multi ? MULTI_SYSTEM : SYSTEM,
			     multi ? numbered : name) ?: event->dynamic.alias ? 0 : -ENOMEM;
}

/* Takes over @format, and leaves it zeroed. */
static struct user_event *new_user_event(struct trace_txn *txn, const char *name,
					 struct user_format *format, u16 flags, struct refusal *why)
{
	struct user_event *event = kzalloc(sizeof(*event), GFP_KERNEL_ACCOUNT);
	int err;

	if (!event)
		return ERR_PTR(-ENOMEM);
	swap(event->format, *format);
	err = init_event(event, name, flags) ?: dynevent_add(txn, &event->dynamic, &event->def, why);
	if (err) {
		dynevent_free(&event->dynamic);
		return ERR_PTR(err);
	}
	hash_add(by_alias, &event->by_alias, name_hash(name));
	nr_events++;
	return event;
}

static struct user_event *find_or_create(struct trace_txn *txn, const char *name,
					 struct user_format *format, u16 flags, struct refusal *why)
{
	unsigned int count = nr_events;
	struct user_event *event;

	hash_for_each_possible(by_alias, event, by_alias, name_hash(name)) {
		if (!has_name(event, name) || ((event->flags ^ flags) & USER_EVENT_REG_MULTI_FORMAT))
			continue;
		if (remove_if_idle(txn, event))
			count--;
		else if (!strcmp(event->format.text, format->text))
			return event;
		else if (!(flags & USER_EVENT_REG_MULTI_FORMAT))
			return ERR_PTR(refuse_at(why, name, -EADDRINUSE,
						 "'%.64s' exists with other fields: %.128s", name,
						 event->format.text));
	}
	if (count >= READ_ONCE(max_events))
		return ERR_PTR(refuse_at(why, name, -EMFILE,
					 "no room for '%.64s': kernel.user_events_max is %u", name,
					 max_events));
	return new_user_event(txn, name, format, flags, why);
}

static struct user_event *define_event(struct trace_txn *txn, char *text, u16 flags,
				       struct refusal *why)
{
	const char *name = strsep(&text, DYNEVENT_SPACE), *fields = text ?: "";
	struct user_format format = {};
	struct user_event *event;
	int err;

	if ((flags & USER_EVENT_REG_PERSIST) && !perfmon_capable())
		return ERR_PTR(refuse(why, -EPERM, "making '%.64s' persistent needs CAP_PERFMON", name));
	err = check_text(name, fields, flags, why) ?: user_event_format_parse(&format, fields, why);
	event = err ? ERR_PTR(err) : find_or_create(txn, name, &format, flags, why);
	user_event_format_free(&format);
	return event;
}

struct user_event *user_event_get(char *text, u16 flags, struct refusal *why)
{
	struct user_event *event;
	DEFINE_TRACE_TXN(txn);

	user_event_mm_reap();
	guard(mutex)(&trace_mutex);
	event = define_event(&txn, text, flags, why);
	if (!IS_ERR(event))
		atomic_inc(&event->refs);
	trace_txn_end(&txn, PTR_ERR_OR_ZERO(event), why);
	return event;
}

/* If the name has several formats, those that are not in use are removed even if others are. */
int user_event_delete(const char *name, struct refusal *why)
{
	struct user_event *event;
	DEFINE_TRACE_TXN(txn);
	bool found = false;
	int err = 0;

	user_event_mm_reap();
	guard(mutex)(&trace_mutex);
	hash_for_each_possible(by_alias, event, by_alias, name_hash(name)) {
		if (!has_name(event, name))
			continue;
		err = dynevent_remove(&txn, &event->def, why) ?: err;
		found = true;
	}
	trace_txn_end(&txn, 0, NULL);
	return found ? err : refuse(why, -ENOENT, "no user event is called '%.64s'", name);
}

static int user_event_create(const struct dynevent_kind *kind, struct trace_txn *txn, char *text,
			     struct refusal *why)
{
	if (!str_has_prefix(text, "u:"))
		return -ECANCELED;
	return PTR_ERR_OR_ZERO(define_event(txn, text + strlen("u:"), USER_EVENT_REG_PERSIST, why));
}

static void user_event_show(struct seq_file *m, const struct dynevent_def *def)
{
	const char *fields = user_of(def->event)->format.text;

	seq_printf(m, "u:%s%s%s\n", def->event->alias, *fields ? " " : "", fields);
}

static bool user_event_matches(const struct dynevent_def *def, int count, char *const *words)
{
	return user_event_format_matches(&user_of(def->event)->format, count, words);
}

static int user_event_may_remove(const struct dynevent *dynamic, struct refusal *why)
{
	const struct user_event *event = user_of(dynamic);

	/*
	 * Pairs with atomic_dec_and_test() in user_event_put(): the last user's accesses to the
	 * event happen before it is removed.
	 */
	if (atomic_read_acquire(&event->refs))
		return refuse(why, -EBUSY, "'%.64s' is registered by a program", dynamic->alias);
	if ((event->flags & USER_EVENT_REG_PERSIST) && !perfmon_capable())
		return refuse(why, -EPERM, "'%.64s' is persistent, so removing it needs CAP_PERFMON",
			      dynamic->alias);
	return 0;
}

/* A user of the event has released it. The work checks under trace_mutex whether any is left. */
static void user_event_released(struct trace_event_call *call)
{
	if (!atomic_read(&user_of(dynevent_of(call))->refs))
		queue_work(system_dfl_wq, &idle_work);
}

static int user_event_attach(struct trace_event_call *call, bool on)
{
	user_event_set_enabled(user_of(dynevent_of(call)), on);
	if (!on)
		user_event_released(call);
	return 0;
}

static void user_event_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	user_event_show_print_fmt(m, &user_of(dynevent_of(call))->format);
}

static void user_event_free_def(struct dynevent_def *def)
{
	hash_del(&user_of(def->event)->by_alias);
	nr_events--;
}

static void user_event_free(struct dynevent *dynamic)
{
	user_event_format_free(&user_of(dynamic)->format);
	kfree(dynamic->alias);
	kfree(user_of(dynamic));
}

struct dynevent_kind user_event_kind = {
	.name = "user_events",
	.events = { .attach = user_event_attach, .released = user_event_released,
		    .show_print_fmt = user_event_print_fmt },
	.create = user_event_create,
	.show = user_event_show,
	.matches = user_event_matches,
	.may_remove = user_event_may_remove,
	.free_def = user_event_free_def,
	.free = user_event_free,
};

void user_event_show_status(struct seq_file *m)
{
	const struct dynevent_def *def;
	unsigned int busy = 0;

	lockdep_assert_held(&trace_mutex);
	for_each_dynevent_def(def) {
		const struct event_listeners *listeners = def->event->call.listeners;

		if (def->event->kind != &user_event_kind)
			continue;
		seq_puts(m, def->event->call.name);
		if (listeners && listeners->count) {
			seq_printf(m, " # Used by%s%s", event_files_listen(listeners) ? " ftrace" : "",
				   listeners->perf_users ? " perf" : "");
			busy++;
		}
		seq_putc(m, '\n');
	}
	seq_printf(m, "\nActive: %u\nBusy: %u\n", nr_events, busy);
}

static struct ctl_table user_sysctls[] = {
	{
		.procname = "user_events_max", .mode = 0644, .proc_handler = proc_douintvec,
		.data = &max_events, .maxlen = sizeof(max_events),
	},
};

static int __init user_events_init(void)
{
	dynevent_kind_register(&user_event_kind);
	register_sysctl_init("kernel", user_sysctls);
	return 0;
}
core_initcall(user_events_init);
