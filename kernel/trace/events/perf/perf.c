// SPDX-License-Identifier: GPL-2.0
/*
 * perf as a listener of events. struct event_listeners has, for each CPU, a list of the perf
 * events that are scheduled in there. The perf core does the rest.
 *
 * The copies that child tasks inherit are created and freed within the lifetime of the
 * original, and rely on its registration as a listener. So fork and exit do not take
 * trace_mutex, whose holder may be waiting for a kernel thread to start or to exit.
 */
#include <linux/bpf.h>
#include <linux/slab.h>

#include "core/deferred.h"
#include "core/record.h"
#include "events/filter/filter.h"
#include "events/hit.h"
#include "events/internal.h"
#include "events/syscall_record.h"
#include "events/truncate.h"
#include "lib/scratch.h"
#include "lib/tracepoints.h"

static bool is_function(const struct perf_event *event)
{
	return event->tp_event->event.type == RECORD_FUNCTION;
}

/* Anybody may count hits. Reading the records, or tracing functions, needs privilege. */
static int check_permission(struct trace_event_call *call, struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	int err = call->perf_perm ? call->perf_perm(call, event) : 0;

	if (err)
		return err;

	if (call->event.type == RECORD_FUNCTION) {
		/* Reading user memory can fault, and the fault handler would be traced in turn. */
		bool reads_user = !attr->exclude_callchain_user ||
				  (attr->sample_type & PERF_SAMPLE_STACK_USER);

		return perf_allow_tracepoint() ?: is_sampling_event(event) && reads_user ? -EINVAL : 0;
	}
	if (!(attr->sample_type & PERF_SAMPLE_RAW))
		return 0;
	if ((call->flags & TRACE_EVENT_FL_CAP_ANY) && event->attach_state == PERF_ATTACH_TASK)
		return 0;
	return perf_allow_tracepoint();
}

/* For a tracepoint's hit that is only counted. All that perf asks of them is the kernel's mode. */
static struct pt_regs counted_regs __ro_after_init;

static int __init init_counted_regs(void)
{
	struct pt_regs *regs = &counted_regs;

	perf_arch_fetch_caller_regs(regs, 0);
	return 0;
}
early_initcall(init_counted_regs);

/* From the return on, every hit has a record. */
static void need_records(struct event_listeners *listeners)
{
	if (listeners->perf_reads)
		return;
	listeners->perf_reads = true;
	event_listeners_refresh(listeners);
	trace_tp_synchronize();
}

static int add_listener(struct trace_event_call *call, bool samples)
{
	struct hlist_head __percpu *lists;
	int err;

	if (call->listeners && call->listeners->perf_users) {
		call->listeners->perf_users++;
		if (samples)
			need_records(call->listeners);
		return 0;
	}
	lists = alloc_percpu(struct hlist_head);
	err = lists ? event_listeners_add(call, NULL) : -ENOMEM;
	if (err) {
		free_percpu(lists);
		return err;
	}
	call->listeners->perf_users = 1;
	/* What a process writes to a user event is checked as it is copied. */
	call->listeners->perf_reads =
		samples || (call->flags & TRACE_EVENT_FL_DYNAMIC && !(call->flags & TRACE_EVENT_FL_HAS_REGS));
	/*
	 * Pairs with the address dependencies in reserve_for_perf(), reserve_if_wanted() and
	 * event_to_perf(): the lists are initialized before a probe sees them.
	 */
	smp_store_release(&call->listeners->perf_events, lists);
	event_listeners_refresh(call->listeners);
	/* A hit that began under the last counter would give the events of its target task no record. */
	if (call->listeners->perf_reads && atomic_read(&call->listeners->perf_closing))
		trace_tp_synchronize();
	return 0;
}

static int notify_kind(struct perf_event *event, bool added)
{
	const struct trace_event_kind *kind = event->tp_event->class->kind;

	return kind && kind->perf_changed ? kind->perf_changed(event, added) : 0;
}

static int start_listening(struct perf_event *event)
{
	int err;

	if (is_function(event))
		return event_perf_func_start(event);
	err = notify_kind(event, true);
	if (err)
		return err;
	err = add_listener(event->tp_event, is_sampling_event(event));
	if (err) {
		notify_kind(event, false);
		event_notify_listeners(event->tp_event);
	}
	return err;
}

int event_perf_open(struct perf_event *event, struct trace_event_call *call)
{
	int err = check_permission(call, event);

	if (err)
		return err;
	if (!event_pin(call))
		return -EINVAL;

	event->tp_event = call;
	err = start_listening(event);
	if (err) {
		event->tp_event = NULL;
		event_unpin(call);
	}
	return err;
}

int event_perf_finish_open(struct perf_event *event, void (*destroy)(struct trace_event_call *call))
{
	int err = trace_defer_finish(0);

	if (err) {
		event_perf_close(event, destroy);
		event->tp_event = NULL;
	}
	return err;
}

int event_perf_inherit(struct perf_event *event)
{
	event->tp_event = event->parent->tp_event;
#ifdef CONFIG_BPF_SYSCALL
	/*
	 * The perf core passes the BPF program to the child too, and would detach it from the
	 * call when the child exits.
	 */
	if (event->prog)
		bpf_prog_put(event->prog);
	event->prog = NULL;
#endif
	return notify_kind(event, true);
}

static void del_listener(struct event_listeners *listeners)
{
	struct hlist_head __percpu *lists = NULL;

	scoped_guard(mutex, &trace_mutex) {
		if (--listeners->perf_users) {
			event_notify_listeners(listeners->call);
		} else {
			lists = listeners->perf_events;
			atomic_inc(&listeners->perf_closing);
			WRITE_ONCE(listeners->perf_events, NULL);
			event_listeners_del(listeners);
		}
	}
	if (lists) {
		trace_tp_synchronize();
		atomic_dec(&listeners->perf_closing);
		free_percpu(lists);
	}
}

/* The part of closing that is deferred, and so must not use the perf event. */
struct close_work {
	struct trace_deferred step;
	struct trace_event_call *call;
	struct ftrace_ops *ops;		/* if the call is ftrace:function */
	void (*destroy)(struct trace_event_call *call);
};

static int finish_close(struct trace_deferred *step, int failure)
{
	struct close_work *work = container_of(step, struct close_work, step);
	struct trace_event_call *call = work->call;

	if (work->ops)
		event_perf_func_stop(work->ops);
	else
		del_listener(call->listeners);

	guard(mutex)(&trace_mutex);
	event_unpin(call);
	if (work->destroy)
		work->destroy(call);
	return 0;
}

/* Closing is deferred, since the exit of any child task may drop the original's last reference. */
void event_perf_close(struct perf_event *event, void (*destroy)(struct trace_event_call *call))
{
	struct close_work *work;

	if (!is_function(event))
		notify_kind(event, false);
	if (event->parent)
		return;
	work = trace_defer_alloc(struct close_work);
	work->call = event->tp_event;
	work->ops = is_function(event) ? event_perf_func_ops(event) : NULL;
	work->destroy = destroy;
	trace_defer_add(&work->step, finish_close);
}

static int open_by_type(struct perf_event *event)
{
	struct trace_event_call *call;

	guard(mutex)(&trace_mutex);
	call = trace_locked_down ? NULL : event_by_type(event->attr.config);
	if (!call || (!event_can_enable(call) && call->event.type != RECORD_FUNCTION))
		return -EINVAL;
	return event_perf_open(event, call);
}

int perf_trace_init(struct perf_event *event)
{
	if (event->parent)
		return event_perf_inherit(event);
	return open_by_type(event) ?: event_perf_finish_open(event, NULL);
}

void perf_trace_destroy(struct perf_event *event)
{
	event_perf_close(event, NULL);
}

int perf_trace_add(struct perf_event *event, int flags)
{
	event->hw.state = flags & PERF_EF_START ? 0 : PERF_HES_STOPPED;
	if (is_sampling_event(event)) {
		event->hw.last_period = event->hw.sample_period;
		perf_swevent_set_period(event);
	}
	if (is_function(event))
		event_perf_func_sched(event, true);
	else
		hlist_add_head_rcu(&event->hlist_entry,
				   this_cpu_ptr(event->tp_event->listeners->perf_events));
	return 0;
}

void perf_trace_del(struct perf_event *event, int flags)
{
	if (is_function(event))
		event_perf_func_sched(event, false);
	else
		hlist_del_rcu(&event->hlist_entry);
}

/* No event has this type. It tells perf_trace_buf_update() that nobody reads the record. */
#define ONLY_COUNTED 0

/* The perf core fills in the header last, since BPF programs get a pt_regs pointer in its place. */
void perf_trace_buf_update(void *record, u16 type)
{
	if (type != ONLY_COUNTED)
		record_fill_header(record, type, record_preempt_count(), arch_irqs_disabled());
}

/*
 * perf's guard against recursion, with a short way for a task. BPF programs need it too: they
 * share perf's buffers for call chains, and trace_call_bpf() itself has tracepoints under lockdep.
 */
static __always_inline int get_context(void)
{
	if (rarely(!in_task() || current->perf_recursion[0]))
		return perf_swevent_get_recursion_context();
	current->perf_recursion[0] = 1;
	barrier();
	return 0;
}

static __always_inline void put_context(int context)
{
	barrier();
	current->perf_recursion[context] = 0;
}

/* For each context that perf tells apart. The members that are never set stay zero. */
static DEFINE_PER_CPU(struct pt_regs [PERF_NR_CONTEXTS], caller_regs);

/* Call chains must start at the tracepoint. @buffer lies in the stack frame of its probe. */
static __always_inline struct pt_regs *regs_at_tracepoint(struct trace_event_buffer *buffer, int context)
{
	struct pt_regs *regs = raw_cpu_ptr(&caller_regs[context]);

	perf_arch_fetch_caller_regs(regs, buffer->ip);
	regs->sp = (unsigned long)buffer;
	arch_trace_skip_frames(regs, buffer->ip);
	return regs;
}

/* Takes over the recursion @context. @record fits in a sample. */
static __always_inline void sample(struct event_listeners *listeners, struct trace_event_buffer *buffer,
				   void *record, unsigned int size, enum perf_source source, int context)
{
	struct hlist_head __percpu *lists = READ_ONCE(listeners->perf_events);
	struct pt_regs *regs;

	/* The record may have been reserved for a file that has since left. */
	if (unlikely(!lists || (source == FROM_PROBE && !buffer->regs) ||
		     (source == FROM_SYSCALL && TRACE_SYSCALL_PROBES_FAULT && !buffer->to_perf)))
		return put_context(context);

	/* With the word for its size in front, a raw sample is a multiple of 8 bytes. */
	put_unaligned(0, (u64 *)(record + size));
	size = ALIGN(size + sizeof(u32), sizeof(u64)) - sizeof(u32);
	if (source == FROM_TRACEPOINT) {
		regs = regs_at_tracepoint(buffer, context);
	} else if (source == FROM_PROBE) {
		regs = buffer->regs;
	} else {
		/* With the user's registers, a perf event that excludes the kernel counts it. */
		regs = current_pt_regs();
		size = syscall_sample_size(listeners->call, record, size);
	}
	perf_tp_event(listeners->type, source == FROM_TRACEPOINT ? buffer->more + 1 : 1, record, size, regs,
		      raw_cpu_ptr(lists), context, source == FROM_TRACEPOINT ? buffer->task : NULL);
}

static noinline void sample_any(struct event_listeners *listeners, struct trace_event_buffer *buffer,
				void *record, unsigned int size, int context)
{
	sample(listeners, buffer, record, size, listeners->perf_source, context);
}

/* Returns whether the programs let perf have the hit. If not, this gives up the @context. */
static __always_inline bool run_bpf(struct trace_event_call *call, struct trace_event_buffer *buffer,
				    void *record, int context)
{
	*(struct pt_regs **)record = regs_at_tracepoint(buffer, context);
	if (trace_call_bpf(call, record))
		return true;
	put_context(context);
	return false;
}

static noinline void commit_to_bpf(struct trace_event_buffer *buffer)
{
	int context = get_context();
	struct event_hit *hit = hit_of(buffer);

	if (likely(context >= 0) && unlikely(run_bpf(hit->listeners->call, buffer, hit->record, context)))
		sample_any(hit->listeners, buffer, hit->record, hit->size, context);
	trace_scratch_release(hit->mark);
}

#define DEFINE_COMMIT(name, source)								\
	static noinline void name(struct trace_event_buffer *buffer)				\
	{											\
		int context = get_context();							\
		struct event_hit *hit = hit_of(buffer);						\
												\
		if (likely(context >= 0))							\
			sample(hit->listeners, buffer, hit->record, hit->size, source, context);	\
		trace_scratch_release(hit->mark);						\
	}

DEFINE_COMMIT(commit_tracepoint, FROM_TRACEPOINT)
DEFINE_COMMIT(commit_syscall, FROM_SYSCALL)
DEFINE_COMMIT(commit_probe, FROM_PROBE)

/* All that perf reads of a counted hit's record is the type, to find the events of its target task. */
void *event_count_tracepoint(struct trace_event_buffer *buffer, struct event_listeners *listeners,
			     struct hlist_head *list)
{
	int context = get_context();

	static_assert(offsetof(struct trace_entry, type) == 0);
	if (likely(context >= 0))
		perf_tp_event(ONLY_COUNTED, buffer->more + 1, &listeners->type, 0, &counted_regs, list, context,
			      buffer->task);
	return NULL;
}

void *event_count_once(struct event_listeners *listeners, struct pt_regs *regs, struct hlist_head *list)
{
	int context = get_context();

	if (likely(context >= 0))
		perf_tp_event(ONLY_COUNTED, 1, &listeners->type, 0, regs, list, context, NULL);
	return NULL;
}

#define MAX_SAMPLE (PERF_MAX_TRACE_SIZE - sizeof(u32))

/* Returns the new size, or 0 if the record cannot be made to fit. */
static noinline unsigned int truncate_sample(struct event_listeners *listeners, void *record,
					     unsigned int size)
{
	struct event_truncate cut;

	if (!event_truncate_plan(&cut, listeners->call, record, size, MAX_SAMPLE))
		return 0;
	event_truncate(&cut, record);
	return cut.size;
}

/* @record has 8 spare bytes after it, and may be modified: perf is its last user. */
void event_to_perf(struct event_listeners *listeners, struct trace_event_buffer *buffer,
		   void *record, unsigned int size)
{
	struct hlist_head __percpu *lists = READ_ONCE(listeners->perf_events);
	int context;

	if (!lists || !event_perf_wants(listeners, lists, buffer))
		return;
	if (unlikely(size > MAX_SAMPLE)) {
		size = truncate_sample(listeners, record, size);
		if (!size)
			return;
	}
	context = get_context();
	if (context >= 0 && (!has_bpf_to_run(listeners, listeners->perf_source) ||
			     run_bpf(listeners->call, buffer, record, context)))
		sample_any(listeners, buffer, record, size, context);
}

/* Commits a short record in scratch, if perf is the only listener. */
void event_commit_to_perf(struct trace_event_buffer *buffer, const struct event_listeners *listeners)
{
	enum perf_source source = listeners->perf_source;

	if (has_bpf_to_run(listeners, source))
		commit_to_bpf(buffer);
	else if (source == FROM_TRACEPOINT)
		commit_tracepoint(buffer);
	else if (source == FROM_SYSCALL)
		commit_syscall(buffer);
	else
		commit_probe(buffer);
}

static int set_filter(struct perf_event *event, char *text, struct refusal *why)
{
	struct event_filter *filter;
	int err;

	if (event->filter)
		return refuse(why, -EEXIST, "this perf event has the filter '%.100s' already",
			      event_filter_text(event->filter));
	if (is_function(event))
		return event_perf_func_filter(event, text, why);

	filter = event_filter_compile(event->tp_event, text, why);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	/* The counts alone would give such a string away. */
	err = event_filter_reads_kernel(filter) ? perf_allow_kernel() ?: perf_allow_tracepoint() : 0;
	if (err) {
		event_filter_free(filter);
		return refuse(why, err, "a filter that follows a pointer into the kernel needs CAP_PERFMON");
	}
	need_records(event->tp_event->listeners);
	/*
	 * Pairs with the address dependency in perf_tp_filter_match(): the filter is fully
	 * built before a hit can see it.
	 */
	smp_store_release(&event->filter, filter);
	return 0;
}

/* perf can only return an errno, so the reason goes to the top-level error_log. */
int ftrace_profile_set_filter(struct perf_event *event, int id, char *text)
{
	char *copy __free(kfree) = kstrdup(text, GFP_KERNEL);
	struct refusal why = {};
	int err;

	if (!copy)
		return -ENOMEM;
	guard(mutex)(&trace_mutex);
	err = event->tp_event ? set_filter(event, copy, &why) : -EINVAL;
	if (err && why.text[0] && perfmon_capable())
		trace_log_add(&trace_top_level.errors, "perf", why.text, text, strlen(text),
			      why.at ? why.at - copy : 0);
	return err;
}

void ftrace_profile_free_filter(struct perf_event *event)
{
	event_filter_free(event->filter);
	event->filter = NULL;
}

/* How many bytes of a record a BPF program may read. It gets no copies of user memory. */
int trace_event_get_offsets(struct trace_event_call *call)
{
	const struct trace_event_fields *field;
	int end = sizeof(struct trace_entry);

	for_each_field(field, event_fields(call))
		if (!field->is_copy)
			end = field->offset + field->size;
	return end;
}
