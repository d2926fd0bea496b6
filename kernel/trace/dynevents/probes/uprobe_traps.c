// SPDX-License-Identifier: GPL-2.0
/*
 * Setting and removing the breakpoints of uprobes, and handling their hits.
 *
 * To set a breakpoint, the host locks the mm of each process that maps the file, and reads the
 * file. A hit faults in the memory that its arguments point to. A process or a file server can
 * make any of this last arbitrarily long. So only the desired state is changed under
 * trace_mutex. Deferred steps then apply it, each under the lock of its own probe.
 *
 * A hit may therefore outlive the event. It accesses the event only under RCU, and only while
 * the probe is armed. The probe is not freed until the last hit has finished.
 */
#include <asm/trace_arch.h>
#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/slab.h>
#include <linux/trace_host.h>
#include <linux/uprobes.h>
#include TRACE_UPROBE_SESSION_H

#include "core/deferred.h"
#include "dynevents/probes/internal.h"
#include "dynevents/probes/uprobe.h"
#include "trace_probe.h"

/*
 * One registration with the host. The host may still traverse it after it is unregistered, so
 * each registration allocates a new one.
 */
struct uprobe_trap {
	struct uprobe_consumer consumer;
	struct trace_uprobe *owner;
	struct uprobe *uprobe;
	struct llist_node free_node;
};

struct trap_deferred {
	struct trace_deferred base;
	struct trace_uprobe *up;
	enum trap_change change;
	bool appended;		/* the probe was just appended to an enabled event */
};

static LLIST_HEAD(traps_to_free);

static struct trace_uprobe *owner_of(const struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct uprobe_trap, consumer)->owner;
}

/* The caller holds rcu_read_lock(). */
static unsigned int wanted_in(const struct probe *probe, const struct mm_struct *mm)
{
	return READ_ONCE(probe->armed) ? probe_uprobe_wanted(probe_call(probe), mm) : 0;
}

/* Returns whether to pass the hit on to perf. The BPF programs may sleep. */
static bool run_bpf(const struct bpf_prog_array *programs, const struct probe_hit *hit)
{
	struct uprobe_dispatch_data place = { .bp_addr = hit->ip };

	if (!IS_ENABLED(CONFIG_BPF_EVENTS))
		return true;
	current->utask->vaddr = (unsigned long)&place;
	return bpf_prog_run_array_uprobe(programs, hit->regs, bpf_prog_run);
}

static int uprobe_fire(struct trace_uprobe *up, struct probe_hit *hit)
{
	const struct bpf_prog_array *programs;
	unsigned int wanted;

	scoped_guard(rcu) {
		wanted = wanted_in(&up->probe, current->mm);
		/* The breakpoint belongs to another consumer, or was inherited. */
		if (!wanted)
			return UPROBE_HANDLER_REMOVE;
		/* The host calls handlers under the RCU flavor that protects the array. */
		programs = rcu_dereference_raw(probe_call(&up->probe)->prog_array);
	}
	hit->file_base = hit->ip - up->at.offset;
	hit->skip_perf = !(wanted & WANTED_BY_PERF) || !run_bpf(programs, hit);
	probe_fire_user(&up->probe, hit);
	return 0;
}

static int uprobe_on_hit(TRACE_UPROBE_PARAMS(struct uprobe_consumer *consumer, struct pt_regs *regs))
{
	struct probe_hit hit __uninitialized;

	probe_hit_init(&hit, instruction_pointer(regs), regs);
	hit.frame = 0;
	return uprobe_fire(owner_of(consumer), &hit);
}

static bool uprobe_traces_mm(struct uprobe_consumer *consumer, struct mm_struct *mm)
{
	guard(rcu)();
	return wanted_in(&owner_of(consumer)->probe, mm);
}

static __always_inline int await_return(struct uprobe_consumer *consumer)
{
	if (!uprobe_traces_mm(consumer, current->mm))
		return UPROBE_HANDLER_REMOVE;
	/* The host does not hook a return at this depth. */
	if (current->utask->depth >= MAX_URETPROBE_DEPTH)
		probe_miss(&owner_of(consumer)->probe);
	return 0;
}

static int uprobe_on_entry(TRACE_UPROBE_PARAMS(struct uprobe_consumer *consumer, struct pt_regs *regs))
{
	return await_return(consumer);
}

static int uprobe_on_timed_entry(TRACE_UPROBE_PARAMS(struct uprobe_consumer *consumer,
						     struct pt_regs *regs))
{
	int verdict = await_return(consumer);

	if (!verdict)
		*TRACE_UPROBE_SESSION = trace_clock_mono();
	return verdict;
}

static __always_inline void fire_return(struct uprobe_consumer *consumer, struct probe_hit *hit,
					unsigned long func, struct pt_regs *regs)
{
	probe_hit_init(hit, func, regs);
	hit->return_ip = instruction_pointer(regs);
	hit->frame = 0;
	uprobe_fire(owner_of(consumer), hit);
}

static int uprobe_on_return(TRACE_UPROBE_PARAMS(struct uprobe_consumer *consumer, unsigned long func,
						struct pt_regs *regs))
{
	struct probe_hit hit __uninitialized;

	fire_return(consumer, &hit, func, regs);
	return 0;
}

static int uprobe_on_timed_return(TRACE_UPROBE_PARAMS(struct uprobe_consumer *consumer,
						      unsigned long func, struct pt_regs *regs))
{
	struct probe_hit hit __uninitialized;
	u64 start = *TRACE_UPROBE_SESSION;

	/* The call began before this probe was set, and another has hooked its return. */
	if (!start)
		return 0;
	hit.duration = probe_time_since(start);
	fire_return(consumer, &hit, func, regs);
	return 0;
}

static struct uprobe_consumer handlers_for(const struct probe *probe)
{
	if (!probe->returns)
		return (struct uprobe_consumer){ .handler = uprobe_on_hit };
	if (!probe->program->timed)
		return (struct uprobe_consumer){ .handler = uprobe_on_entry, .ret_handler = uprobe_on_return };
	return (struct uprobe_consumer){
		.handler = uprobe_on_timed_entry, .ret_handler = uprobe_on_timed_return,
	};
}

#define NO_INSTRUCTION "there is no instruction here that the kernel can step over"

/* Explain in @why the error @err with which the host refused a probe at @at. */
static int refuse_trap(const struct uprobe_place *at, const struct inode *inode, int err,
		       struct refusal *why)
{
	if (err == -ENOTSUPP || err == -ENOEXEC)
		return refuse(why, err, NO_INSTRUCTION);
	if (err == -EIO)
		return refuse(why, err, "the file cannot be read, or is of a kind that cannot be patched");
	if (err == -EINVAL && at->offset > i_size_read(inode))
		return refuse(why, err, "the offset is past the end of the file");
	if (err == -EINVAL && (at->offset % UPROBE_SWBP_INSN_SIZE || at->counter % sizeof(short)))
		return refuse(why, err, "an offset is misaligned");
	if (err == -EINVAL)
		return refuse(why, err, "%sanother uprobe here has a different reference counter",
			      ARCH_TRACE_UPROBE_INSN_EINVAL ? NO_INSTRUCTION ", or " : "");
	return refuse(why, err, "the breakpoint could not be set: %pe", ERR_PTR(err));
}

/* Log the reason, since the definition was accepted earlier and enabling only gives an errno. */
static int log_trap_error(const struct trace_uprobe *up, const struct inode *inode, int err)
{
	const char *place = up->probe.place;
	struct refusal why;

	refuse_trap(&up->at, inode, err, &why);
	trace_log_add(&trace_top_level.errors, probe_uprobe_kind.dynamic.name, why.text, place,
		      strlen(place), strlen(up->at.file) + 1);
	return err;
}

/* The breakpoint is set in the processes that @owner traces. */
static struct uprobe_trap *register_trap(struct trace_uprobe *owner, struct inode *inode,
					 const struct uprobe_place *at, struct uprobe_consumer handlers)
{
	struct uprobe_trap *trap __free(kfree) = kzalloc(sizeof(*trap), GFP_KERNEL);

	if (!trap)
		return ERR_PTR(-ENOMEM);
	trap->owner = owner;
	trap->consumer = handlers;
	trap->consumer.filter = uprobe_traces_mm;
	trap->uprobe = uprobe_register(inode, at->offset, at->counter, &trap->consumer);
	return IS_ERR(trap->uprobe) ? ERR_CAST(trap->uprobe) : no_free_ptr(trap);
}

/* Get the inode again: overlayfs may have copied the file up since the lookup. */
static int set_trap(struct trace_uprobe *up)
{
	struct inode *inode = d_real_inode(up->file.path.dentry);
	struct uprobe_trap *trap = register_trap(up, inode, &up->at, handlers_for(&up->probe));

	if (IS_ERR(trap))
		return log_trap_error(up, inode, PTR_ERR(trap));
	up->trap = trap;
	return 0;
}

static void free_traps(struct work_struct *work)
{
	struct llist_node *batch = llist_del_all(&traps_to_free);
	struct uprobe_trap *trap, *next;

	if (batch)
		uprobe_unregister_sync();
	llist_for_each_entry_safe(trap, next, batch, free_node) {
		probe_put(&trap->owner->probe);
		kfree(trap);
	}
}

static DECLARE_DELAYED_WORK(free_work, free_traps);

/*
 * uprobe_unregister_sync() waits for hits in every process, so leave it to a work item that
 * nothing waits for. Its delay lets one wait serve all the probes of a write.
 */
static void unregister_trap(struct uprobe_trap *trap)
{
	uprobe_unregister_nosync(trap->uprobe, &trap->consumer);
	probe_get(&trap->owner->probe);
	llist_add(&trap->free_node, &traps_to_free);
	queue_delayed_work(system_dfl_wq, &free_work, HZ / 10);
}

static void remove_trap(struct trace_uprobe *up)
{
	if (up->trap)
		unregister_trap(up->trap);
	up->trap = NULL;
}

static int ignore_hit(TRACE_UPROBE_PARAMS(struct uprobe_consumer *consumer, struct pt_regs *regs))
{
	return 0;
}

/* The host checks an instruction only when it sets a breakpoint on it in some process. */
int probe_uprobe_try(struct probe *sibling, const struct uprobe_place *at,
		     const struct probe_path *file, struct refusal *why)
{
	struct inode *inode = d_real_inode(file->path.dentry);
	struct uprobe_trap *trap = register_trap(to_uprobe(sibling), inode, at,
						 (struct uprobe_consumer){ .handler = ignore_hit });

	lockdep_assert_not_held(&trace_mutex);
	if (IS_ERR(trap))
		return refuse_trap(at, inode, PTR_ERR(trap), why);
	unregister_trap(trap);
	return 0;
}

/*
 * The probe cannot be set. Remove it, or else disable its event, so that it does not look
 * active.
 */
static void disable_failed(struct probe *probe, bool appended)
{
	DEFINE_TRACE_TXN(txn);

	guard(mutex)(&trace_mutex);
	if (!probe->armed)
		return;
	if (appended && !dynevent_remove(&txn, &probe->def, NULL))
		trace_txn_end(&txn, 0, NULL);
	else
		event_shut_down(probe_call(probe));
}

/*
 * The desired state may have changed again since this step was queued. Every change queues a
 * step, so the last one sees the final state.
 */
static int update_trap(struct trace_deferred *base, int failure)
{
	struct trap_deferred *step = container_of(base, struct trap_deferred, base);
	struct trace_uprobe *up = step->up;
	int err = 0;

	scoped_guard(mutex, &up->lock) {
		if (!READ_ONCE(up->probe.armed)) {
			remove_trap(up);
		} else if (!up->trap) {
			/*
			 * TRAP_SAME only checks that the breakpoint can be set. That is
			 * pointless if the write has already failed.
			 */
			if (step->change == TRAP_MORE || (step->change == TRAP_SAME && !failure))
				err = set_trap(up);
		} else if (step->change == TRAP_MORE) {
			err = uprobe_apply(up->trap->uprobe, &up->trap->consumer, true);
			if (err)
				log_trap_error(up, up->file.inode, err);
		} else if (step->change == TRAP_FEWER) {
			uprobe_apply(up->trap->uprobe, &up->trap->consumer, false);
		}
	}
	if (err)
		disable_failed(&up->probe, step->appended);
	probe_put(&up->probe);
	return err;
}

/* Late hits need the probe but not its file. Release the file now, so that it can be unmounted. */
static int release_file(struct trace_deferred *base, int failure)
{
	struct trace_uprobe *up = container_of(base, struct trap_deferred, base)->up;
	struct path path = {};

	scoped_guard(mutex, &up->lock) {
		remove_trap(up);
		swap(path, up->file.path);
	}
	path_put(&path);
	probe_put(&up->probe);
	return 0;
}

static struct trap_deferred *alloc_step(struct probe *probe, enum trap_change change)
{
	struct trap_deferred *step = trace_defer_alloc(struct trap_deferred);

	step->up = to_uprobe(probe_get(probe));
	step->change = change;
	return step;
}

/* An earlier registration may still exist, but processes may have lost its breakpoints since. */
int probe_uprobe_arm(struct probe *probe)
{
	struct trap_deferred *step = alloc_step(probe, TRAP_MORE);

	step->appended = probe->event->on;
	trace_defer_add(&step->base, update_trap);
	return 0;
}

void probe_uprobe_disarm(struct probe *probe)
{
	trace_defer_add(&alloc_step(probe, TRAP_FEWER)->base, update_trap);
}

void probe_uprobe_update(struct trace_event_call *call, enum trap_change change)
{
	struct probe *probe;

	for_each_probe_of(probe, call)
		if (probe->armed)
			trace_defer_add(&alloc_step(probe, change)->base, update_trap);
}

/* Another task may have armed the event, and its deferred step may be pending or have failed. */
void probe_uprobe_confirm(struct trace_event_call *call)
{
	probe_uprobe_update(call, TRAP_SAME);
}

void probe_uprobe_unregister(struct list_head *probes)
{
	struct probe *probe;

	for_each_probe_in(probe, probes)
		trace_defer_add(&alloc_step(probe, TRAP_FEWER)->base, release_file);
}
