// SPDX-License-Identifier: GPL-2.0
/*
 * Setting and removing the breakpoints of uprobes, and taking their hits.
 *
 * The host locks the memory of each process that maps the file, and reads the
 * file. A hit pages in what its arguments point at. Any of that can last as long
 * as a program or a server likes. So trace_mutex covers only what is wanted, and
 * errands then make it so, each under the lock of its own probe.
 *
 * A hit may therefore outlast the event. It looks at that only under RCU, and
 * only while the probe is armed. The probe stays until the last hit is over.
 */
#include <asm/trace_arch.h>
#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/slab.h>
#include <linux/uprobes.h>

#include "core/deferred.h"
#include "dynevents/probes/internal.h"
#include "dynevents/probes/uprobe.h"
#include "trace_probe.h"

/* One registration. The host may walk through it after its end, so the next is another. */
struct uprobe_trap {
	struct uprobe_consumer consumer;
	struct trace_uprobe *owner;
	struct uprobe *uprobe;
	struct llist_node spent;
};

struct trap_deferred {
	struct trace_deferred errand;
	struct trace_uprobe *user;
	enum trap_change change;
	bool appended;		/* the probe has just joined an event that is on */
};

static LLIST_HEAD(spent_traps);

static struct trace_uprobe *owner_of(const struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct uprobe_trap, consumer)->owner;
}

/* Under RCU. */
static unsigned int wanted_in(const struct probe *probe, const struct mm_struct *mm)
{
	return READ_ONCE(probe->armed) ? probe_uprobe_wanted(probe_call(probe), mm) : 0;
}

/* Whether perf may have the hit. The programs may sleep. */
static bool run_bpf(const struct bpf_prog_array *programs, const struct probe_hit *hit)
{
	struct uprobe_dispatch_data place = { .bp_addr = hit->ip };

	if (!IS_ENABLED(CONFIG_BPF_EVENTS))
		return true;
	current->utask->vaddr = (unsigned long)&place;
	return bpf_prog_run_array_uprobe(programs, hit->regs, bpf_prog_run);
}

static int fire(struct trace_uprobe *user, struct probe_hit *hit)
{
	const struct bpf_prog_array *programs;
	unsigned int wanted;

	scoped_guard(rcu) {
		wanted = wanted_in(&user->probe, current->mm);
		/* The breakpoint is somebody else's, or was inherited. */
		if (!wanted)
			return UPROBE_HANDLER_REMOVE;
		/* The host calls its handlers as a reader of the kind that guards the array. */
		programs = rcu_dereference_raw(probe_call(&user->probe)->prog_array);
	}
	hit->file_base = hit->ip - user->at.offset;
	hit->unsampled = !(wanted & WANTED_BY_PERF) || !run_bpf(programs, hit);
	probe_fire_user(&user->probe, hit);
	return 0;
}

static int on_breakpoint(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	struct probe_hit hit = { .ip = instruction_pointer(regs), .regs = regs };

	return fire(owner_of(consumer), &hit);
}

static bool wants_process(struct uprobe_consumer *consumer, struct mm_struct *mm)
{
	guard(rcu)();
	return wanted_in(&owner_of(consumer)->probe, mm);
}

static int before_return(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	if (!wants_process(consumer, current->mm))
		return UPROBE_HANDLER_REMOVE;
	/* The host will not await this one. */
	if (current->utask->depth >= MAX_URETPROBE_DEPTH)
		probe_miss(&owner_of(consumer)->probe);
	return 0;
}

static int on_return(struct uprobe_consumer *consumer, unsigned long function, struct pt_regs *regs)
{
	struct probe_hit hit = {
		.ip = function, .return_ip = instruction_pointer(regs), .regs = regs,
	};

	fire(owner_of(consumer), &hit);
	return 0;
}

#define NO_INSTRUCTION "there is no instruction here that the kernel can step over"

/* Why the host would not set a probe at @at. */
static int find_reason(const struct uprobe_place *at, const struct inode *inode, int err,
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
		return refuse(why, err, "%sanother user has a different counter here",
			      ARCH_TRACE_UPROBE_INSN_EINVAL ? NO_INSTRUCTION ", or " : "");
	return refuse(why, err, "the breakpoint could not be set: %pe", ERR_PTR(err));
}

/* The line was accepted long ago, and whoever enables the event learns only the errno. */
static int explain(const struct trace_uprobe *user, const struct inode *inode, int err)
{
	const char *place = user->probe.place;
	struct refusal why;

	find_reason(&user->at, inode, err, &why);
	trace_log_add(&trace_top_level.errors, probe_uprobe_kind.dynamic.name, why.text, place, strlen(place),
		      strlen(user->at.file) + 1);
	return err;
}

/* It is set in the processes that @owner wants. */
static struct uprobe_trap *register_trap(struct trace_uprobe *owner, struct inode *inode,
					 const struct uprobe_place *at, struct uprobe_consumer handlers)
{
	struct uprobe_trap *trap __free(kfree) = kzalloc(sizeof(*trap), GFP_KERNEL);

	if (!trap)
		return ERR_PTR(-ENOMEM);
	trap->owner = owner;
	trap->consumer = handlers;
	trap->consumer.filter = wants_process;
	trap->uprobe = uprobe_register(inode, at->offset, at->counter, &trap->consumer);
	return IS_ERR(trap->uprobe) ? ERR_CAST(trap->uprobe) : no_free_ptr(trap);
}

/* An overlay may have copied the file up since it was found. */
static int set_trap(struct trace_uprobe *user)
{
	struct inode *inode = d_real_inode(user->file.path.dentry);
	struct uprobe_trap *trap = register_trap(user, inode, &user->at, (struct uprobe_consumer){
		.handler = user->probe.returns ? before_return : on_breakpoint,
		.ret_handler = user->probe.returns ? on_return : NULL,
	});

	if (IS_ERR(trap))
		return explain(user, inode, PTR_ERR(trap));
	user->trap = trap;
	return 0;
}

static void free_spent(struct work_struct *work)
{
	struct llist_node *batch = llist_del_all(&spent_traps);
	struct uprobe_trap *trap, *next;

	if (batch)
		uprobe_unregister_sync();
	llist_for_each_entry_safe(trap, next, batch, spent) {
		probe_put(&trap->owner->probe);
		kfree(trap);
	}
}

static DECLARE_WORK(reaper, free_spent);

/* The reaper waits for the hits of every program, so nobody waits for the reaper. */
static void spend(struct uprobe_trap *trap)
{
	uprobe_unregister_nosync(trap->uprobe, &trap->consumer);
	probe_get(&trap->owner->probe);
	llist_add(&trap->spent, &spent_traps);
	queue_work(system_unbound_wq, &reaper);
}

static void remove_trap(struct trace_uprobe *user)
{
	if (user->trap)
		spend(user->trap);
	user->trap = NULL;
}

static int ignore_hit(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	return 0;
}

/* The host looks at an instruction only as it sets a breakpoint on it in some process. */
int probe_uprobe_try(struct probe *sibling, const struct uprobe_place *at, const struct probe_path *file,
		     struct refusal *why)
{
	struct inode *inode = d_real_inode(file->path.dentry);
	struct uprobe_trap *trap = register_trap(to_uprobe(sibling), inode, at,
						 (struct uprobe_consumer){ .handler = ignore_hit });

	if (IS_ERR(trap))
		return find_reason(at, inode, PTR_ERR(trap), why);
	spend(trap);
	return 0;
}

/* The probe cannot be set, so nobody must be left to think that it is. */
static void give_up(struct probe *probe, bool appended)
{
	DEFINE_TRACE_TXN(txn);

	guard(mutex)(&trace_mutex);
	if (!probe->armed)
		return;
	if (appended && !dynevent_remove(&txn, &probe->line, NULL))
		trace_txn_end(&txn, 0, NULL);
	else
		event_shut_down(probe_call(probe));
}

/* What is wanted may have changed again since. Each change has an errand, so the last sees it. */
static int change_trap(struct trace_deferred *errand, int failure)
{
	struct trap_deferred *order = container_of(errand, struct trap_deferred, errand);
	struct trace_uprobe *user = order->user;
	int err = 0;

	scoped_guard(mutex, &user->lock) {
		if (!READ_ONCE(user->probe.armed)) {
			remove_trap(user);
		} else if (!user->trap) {
			/* A write that has failed already needs no confirmation. */
			if (order->change == TRAP_MORE || (order->change == TRAP_SAME && !failure))
				err = set_trap(user);
		} else if (order->change == TRAP_MORE) {
			err = uprobe_apply(user->trap->uprobe, &user->trap->consumer, true);
			if (err)
				explain(user, user->file.inode, err);
		} else if (order->change == TRAP_FEWER) {
			uprobe_apply(user->trap->uprobe, &user->trap->consumer, false);
		}
	}
	if (err)
		give_up(&user->probe, order->appended);
	probe_put(&user->probe);
	return err;
}

/* Late hits need the probe but not its file, which may be unmounted as soon as this is over. */
static int let_file_go(struct trace_deferred *errand, int failure)
{
	struct trace_uprobe *user = container_of(errand, struct trap_deferred, errand)->user;
	struct path path = {};

	scoped_guard(mutex, &user->lock) {
		remove_trap(user);
		swap(path, user->file.path);
	}
	path_put(&path);
	probe_put(&user->probe);
	return 0;
}

static struct trap_deferred *order_for(struct probe *probe, enum trap_change change)
{
	struct trap_deferred *order = trace_defer_alloc(struct trap_deferred);

	order->user = to_uprobe(probe_get(probe));
	order->change = change;
	return order;
}

/* The trap may still be there from before, but processes have shed its breakpoints meanwhile. */
int probe_uprobe_arm(struct probe *probe)
{
	struct trap_deferred *order = order_for(probe, TRAP_MORE);

	order->appended = probe->event->on;
	trace_defer_add(&order->errand, change_trap);
	return 0;
}

void probe_uprobe_disarm(struct probe *probe)
{
	trace_defer_add(&order_for(probe, TRAP_FEWER)->errand, change_trap);
}

void probe_uprobe_update(struct trace_event_call *call, enum trap_change change)
{
	struct probe *probe;

	for_each_probe_of(probe, call)
		if (probe->armed)
			trace_defer_add(&order_for(probe, change)->errand, change_trap);
}

/* The event may be armed on another's account, whose errand has yet to run or has failed. */
void probe_uprobe_confirm(struct trace_event_call *call)
{
	probe_uprobe_update(call, TRAP_SAME);
}

void probe_uprobe_unregister(struct list_head *probes)
{
	struct probe *probe;

	for_each_probe_in(probe, probes)
		trace_defer_add(&order_for(probe, TRAP_FEWER)->errand, let_file_go);
}
