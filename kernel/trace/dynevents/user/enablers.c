// SPDX-License-Identifier: GPL-2.0
/*
 * Enablers: bits in user memory that the kernel keeps set while a user event is enabled.
 *
 * A bit is written immediately if its page is present and writable and mmap_lock is available.
 * The process can make a page fault or a wait for mmap_lock last arbitrarily long, so both are
 * left to a work item of that mm, which then retries. Thus nothing waits under enablers_mutex,
 * which fork, exec and exit take.
 *
 * Enablers belong to an mm, whichever thread registered them. The host only notifies us about
 * tasks, and threads that were created before the first enabler have no pointer to the struct
 * user_event_mm. So if the last task with such a pointer exits while the mm still has users,
 * the structure becomes an orphan, and is polled until the mm has none.
 */
#include <linux/hashtable.h>
#include <linux/highmem.h>
#include <linux/kref.h>
#include <linux/pagemap.h>
#include <linux/rbtree.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "core/deferred.h"
#include "dynevents/user/user.h"

/* Limits retries: the page may be reclaimed again between the fault and the write. */
#define MAX_FAULTS 10

struct user_event_mm {
	struct mm_struct *mm;
	struct rb_root enablers;
	struct list_head stale;		/* enablers that wait for a fault or for mmap_lock */
	struct work_struct fault_work;
	struct hlist_node by_mm;	/* also read under RCU */
	struct list_head orphan;
	atomic_t tasks;			/* changes to or from zero only under enablers_mutex */
	struct kref refs;		/* held by user_mms, queued work and deferred steps */
	struct rcu_head rcu;
};

struct enabler_addr {
	unsigned long address;		/* as registered */
	u8 number;
	u8 word;			/* index of the u32 at @address that contains the bit */
};

struct user_enabler {
	struct enabler_addr addr;
	struct user_event *event;
	struct user_event_mm *umm;
	struct rb_node in_mm;
	struct list_head in_event, stale;
	unsigned int faults;
};

/* Protects all state in this file, and @enablers and @on in struct user_event. */
static DEFINE_MUTEX(enablers_mutex);
static DEFINE_HASHTABLE(user_mms, 8);
static LIST_HEAD(orphans);

static unsigned long word_address(const struct enabler_addr *addr)
{
	return addr->address + addr->word * sizeof(u32);
}

struct enabler_deferred {
	struct trace_deferred base;
	union {
		struct page *page;
		struct user_event_mm *umm;
	};
};

static int unpin_dirty(struct trace_deferred *base, int failure)
{
	unpin_user_pages_dirty_lock(&container_of(base, struct enabler_deferred, base)->page, 1, true);
	return 0;
}

/* Marking a page dirty takes the page lock, which a filesystem may hold, so defer that. */
static void unpin_written(struct page *page)
{
	struct enabler_deferred *step;

	if (folio_test_dirty(page_folio(page))) {
		unpin_user_page(page);
		return;
	}
	step = trace_defer_alloc(struct enabler_deferred);
	step->page = page;
	trace_defer_add(&step->base, unpin_dirty);
}

/*
 * With FOLL_WRITE in @write, set the bit to @on; otherwise only test that it equals @on.
 * Returns false if it does not, or if the access would need a page fault.
 */
static bool try_bit(struct mm_struct *mm, const struct enabler_addr *addr, bool on, unsigned int write)
{
	unsigned long address = word_address(addr);
	int mask = BIT(addr->number % 32);
	struct page *page;
	atomic_t *word;
	bool ok;

	if ((write ? pin_user_pages_remote : get_user_pages_remote)(mm, address, 1,
			write | FOLL_NOFAULT, &page, NULL) != 1)
		return false;
	word = kmap_local_page(page) + offset_in_page(address);
	if (write && on)
		atomic_or(mask, word);
	else if (write)
		atomic_andnot(mask, word);
	ok = write || !!(atomic_read(word) & mask) == on;
	kunmap_local(word);
	if (write)
		unpin_written(page);
	else
		put_page(page);
	return ok;
}

/*
 * The caller holds mmap_lock. Testing first avoids copy-on-write in a child whose bit is
 * already correct.
 */
static bool update_bit(struct mm_struct *mm, const struct enabler_addr *addr, bool on)
{
	return try_bit(mm, addr, on, 0) || try_bit(mm, addr, on, FOLL_WRITE);
}

static void free_user_mm(struct kref *refs)
{
	struct user_event_mm *umm = container_of(refs, struct user_event_mm, refs);

	mmdrop(umm->mm);
	kfree_rcu(umm, rcu);
}

static void clear_stale(struct user_enabler *enabler)
{
	list_del_init(&enabler->stale);
	enabler->faults = 0;
}

static void mark_stale(struct user_enabler *enabler)
{
	struct user_event_mm *umm = enabler->umm;

	if (!list_empty(&enabler->stale))
		return;
	list_add_tail(&enabler->stale, &umm->stale);
	if (queue_work(system_dfl_wq, &umm->fault_work))
		kref_get(&umm->refs);
}

/* The caller holds mmap_lock. */
static void update_stale(struct user_event_mm *umm)
{
	struct user_enabler *enabler, *next;

	list_for_each_entry_safe(enabler, next, &umm->stale, stale)
		if (update_bit(umm->mm, &enabler->addr, enabler->event->on))
			clear_stale(enabler);
}

/*
 * Deferred step. mmap_lock is usually released soon, and the task that enabled or registered
 * the event expects the bit to be correct when its system call returns.
 */
static int update_after_lock(struct trace_deferred *base, int failure)
{
	struct user_event_mm *umm = container_of(base, struct enabler_deferred, base)->umm;

	if (mmget_not_zero(umm->mm)) {
		if (!mmap_read_lock_killable(umm->mm)) {
			scoped_guard(mutex, &enablers_mutex)
				update_stale(umm);
			mmap_read_unlock(umm->mm);
		}
		mmput_async(umm->mm);
	}
	kref_put(&umm->refs, free_user_mm);
	return 0;
}

static void update_when_unlocked(struct user_enabler *enabler)
{
	struct enabler_deferred *step;

	mark_stale(enabler);
	/* These tasks do not return to user space, and no signal would end their wait. */
	if (current->flags & (PF_KTHREAD | PF_EXITING))
		return;
	step = trace_defer_alloc(struct enabler_deferred);
	step->umm = enabler->umm;
	kref_get(&enabler->umm->refs);
	trace_defer_add(&step->base, update_after_lock);
}

static void update_enabler(struct user_enabler *enabler)
{
	struct mm_struct *mm = enabler->umm->mm;

	if (!mmget_not_zero(mm))
		return;
	if (mmap_read_trylock(mm)) {
		if (update_bit(mm, &enabler->addr, enabler->event->on))
			clear_stale(enabler);
		else
			mark_stale(enabler);
		mmap_read_unlock(mm);
	} else {
		update_when_unlocked(enabler);
	}
	mmput_async(mm);
}

void user_event_set_enabled(struct user_event *event, bool on)
{
	struct user_enabler *enabler;

	guard(mutex)(&enablers_mutex);
	/* Pairs with the acquire in find_event(), which then reads call.listeners. */
	smp_store_release(&event->on, on);
	list_for_each_entry(enabler, &event->enablers, in_event) {
		update_enabler(enabler);
		cond_resched();
	}
}

/*
 * Find the next address to fault in, or return false if there is none. An enabler that has
 * faulted too often is skipped, and reported in @why.
 */
static bool next_fault(struct user_event_mm *umm, unsigned long *address, struct refusal *why)
{
	struct user_enabler *enabler, *next;

	guard(mutex)(&enablers_mutex);
	update_stale(umm);
	list_for_each_entry_safe(enabler, next, &umm->stale, stale) {
		*address = word_address(&enabler->addr);
		if (enabler->faults++ < MAX_FAULTS)
			return true;
		refuse(why, -EFAULT, "a program cannot be told that '%.64s' is %s: its bit is not in writable memory",
		       enabler->event->dynamic.alias, enabler->event->on ? "on" : "off");
		clear_stale(enabler);
	}
	return false;
}

static void enabler_fault_work(struct work_struct *work)
{
	struct user_event_mm *umm = container_of(work, struct user_event_mm, fault_work);
	struct refusal why = {};
	unsigned long address;
	bool unlocked;

	for (bool more = true; more && mmget_not_zero(umm->mm); mmput(umm->mm)) {
		mmap_read_lock(umm->mm);
		more = next_fault(umm, &address, &why);
		if (more)
			fixup_user_fault(umm->mm, address, FAULT_FLAG_WRITE | FAULT_FLAG_REMOTE,
					 &unlocked);
		mmap_read_unlock(umm->mm);
	}
	kref_put(&umm->refs, free_user_mm);
	if (why.text[0])
		trace_log_add(&trace_top_level.errors, user_event_kind.name, why.text, "", 0, 0);
}

static struct user_event_mm *find_user_mm(const struct mm_struct *mm)
{
	struct user_event_mm *umm;

	hash_for_each_possible_rcu(user_mms, umm, by_mm, (unsigned long)mm,
				   lockdep_is_held(&enablers_mutex))
		if (umm->mm == mm)
			return umm;
	return NULL;
}

static struct user_event_mm *new_user_mm(struct mm_struct *mm)
{
	struct user_event_mm *umm = kzalloc(sizeof(*umm), GFP_KERNEL_ACCOUNT);

	if (!umm)
		return NULL;
	mmgrab(mm);
	umm->mm = mm;
	INIT_LIST_HEAD(&umm->stale);
	INIT_LIST_HEAD(&umm->orphan);
	INIT_WORK(&umm->fault_work, enabler_fault_work);
	kref_init(&umm->refs);
	hash_add_rcu(user_mms, &umm->by_mm, (unsigned long)mm);
	return umm;
}

static struct user_event_mm *join_user_mm(struct task_struct *task)
{
	struct user_event_mm *umm = find_user_mm(task->mm) ?: new_user_mm(task->mm);

	if (umm && !task->user_event_mm) {
		task->user_event_mm = umm;
		atomic_inc(&umm->tasks);
		list_del_init(&umm->orphan);
	}
	return umm;
}

static int cmp_addr(const void *key, const struct rb_node *node)
{
	const struct enabler_addr *a = key, *b = &rb_entry(node, struct user_enabler, in_mm)->addr;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return a->number - b->number;
}

static int cmp_enablers(struct rb_node *a, const struct rb_node *b)
{
	return cmp_addr(&rb_entry(a, struct user_enabler, in_mm)->addr, b);
}

static struct user_enabler *find_enabler(unsigned long address, unsigned int number)
{
	struct user_event_mm *umm = find_user_mm(current->mm);
	struct enabler_addr addr = { .address = address, .number = number };

	return umm ? rb_entry_safe(rb_find(&addr, &umm->enablers, cmp_addr),
				   struct user_enabler, in_mm) : NULL;
}

/* The caller ensures that @event already has a reference. */
static int add_enabler(struct user_event_mm *umm, struct user_event *event,
		       const struct enabler_addr *addr)
{
	struct user_enabler *enabler = umm ? kzalloc(sizeof(*enabler), GFP_KERNEL_ACCOUNT) : NULL;

	if (!enabler)
		return -ENOMEM;
	enabler->addr = *addr;
	if (rb_find_add(&enabler->in_mm, &umm->enablers, cmp_enablers)) {
		kfree(enabler);
		return -EADDRINUSE;
	}
	enabler->umm = umm;
	enabler->event = event;
	atomic_inc(&event->refs);
	INIT_LIST_HEAD(&enabler->stale);
	list_add_tail(&enabler->in_event, &event->enablers);
	update_enabler(enabler);
	return 0;
}

static void free_enabler(struct user_enabler *enabler)
{
	list_del(&enabler->in_event);
	list_del(&enabler->stale);
	user_event_put(enabler->event);
	kfree(enabler);
}

bool user_event_enabler_exists(unsigned long address, unsigned int number)
{
	guard(mutex)(&enablers_mutex);
	return find_enabler(address, number);
}

int user_event_enabler_add(struct user_event *event, unsigned long address, unsigned int size,
			   unsigned int number)
{
	struct enabler_addr addr = { .address = address, .number = number, .word = number / 32 };

	if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) && size == sizeof(u64))
		addr.word ^= 1;
	guard(mutex)(&enablers_mutex);
	return add_enabler(join_user_mm(current), event, &addr);
}

static bool clear_current_bit(const struct enabler_addr *addr)
{
	bool done;

	mmap_read_lock(current->mm);
	done = update_bit(current->mm, addr, false);
	mmap_read_unlock(current->mm);
	return done;
}

/* The enabler is unregistered even if its bit cannot be cleared. */
int user_event_enabler_remove(unsigned long address, unsigned int number)
{
	struct enabler_addr addr;

	scoped_guard(mutex, &enablers_mutex) {
		struct user_enabler *enabler = find_enabler(address, number);

		if (!enabler)
			return -ENOENT;
		addr = enabler->addr;
		rb_erase(&enabler->in_mm, &enabler->umm->enablers);
		free_enabler(enabler);
	}
	for (int faults = 0; !clear_current_bit(&addr); faults++)
		if (faults == MAX_FAULTS ||
		    fault_in_safe_writeable((const char __user *)word_address(&addr), sizeof(u32)))
			return -EFAULT;
	return 0;
}

static void destroy_user_mm(struct user_event_mm *umm)
{
	struct user_enabler *enabler, *next;

	rbtree_postorder_for_each_entry_safe(enabler, next, &umm->enablers, in_mm)
		free_enabler(enabler);
	list_del(&umm->orphan);
	hash_del_rcu(&umm->by_mm);
	kref_put(&umm->refs, free_user_mm);
}

static void reap_orphans(struct work_struct *work)
{
	user_event_mm_reap();
}

static DECLARE_DELAYED_WORK(reap_work, reap_orphans);

void user_event_mm_reap(void)
{
	struct user_event_mm *umm, *next;

	guard(mutex)(&enablers_mutex);
	list_for_each_entry_safe(umm, next, &orphans, orphan)
		if (!atomic_read(&umm->mm->mm_users))
			destroy_user_mm(umm);
	if (!list_empty(&orphans))
		queue_delayed_work(system_dfl_wq, &reap_work, HZ);
}

/* On exit, the task is still counted in mm_users. After exec, it already has another mm. */
void user_event_mm_leave(struct task_struct *task)
{
	struct user_event_mm *umm = task->user_event_mm;

	task->user_event_mm = NULL;
	if (!atomic_dec_and_mutex_lock(&umm->tasks, &enablers_mutex))
		return;
	if (atomic_read(&umm->mm->mm_users) > (task->mm == umm->mm)) {
		list_add(&umm->orphan, &orphans);
		mod_delayed_work(system_dfl_wq, &reap_work, 1);
	} else {
		destroy_user_mm(umm);
	}
	mutex_unlock(&enablers_mutex);
}

/* An event may have changed state since fork copied the memory, so each bit is updated. */
static int copy_enablers(struct task_struct *child)
{
	struct user_event_mm *parent;
	int err = 0;

	guard(mutex)(&enablers_mutex);
	parent = find_user_mm(current->mm);
	for (struct rb_node *node = rb_first(&parent->enablers); node && !err; node = rb_next(node)) {
		struct user_enabler *enabler = rb_entry(node, struct user_enabler, in_mm);

		err = add_enabler(join_user_mm(child), enabler->event, &enabler->addr);
		cond_resched();
	}
	return err;
}

/*
 * @child starts with a copy of its parent's user_event_mm pointer. A struct user_event_mm is
 * not freed while its mm has users.
 *
 * After an error, a newer host fails the fork. An older one calls this too late for that, and
 * its child runs without its enablers, or with some of them.
 */
int user_events_fork(struct task_struct *child, unsigned long clone_flags)
{
	int err;

	if (clone_flags & CLONE_VM) {
		if (child->user_event_mm)
			atomic_inc(&child->user_event_mm->tasks);
		return 0;
	}
	child->user_event_mm = NULL;
	scoped_guard(rcu) {
		if (!child->mm || !find_user_mm(current->mm))
			return 0;
	}
	err = copy_enablers(child);
	if (err) {
		pr_warn_ratelimited("tracing: no memory for the user events of %s's child\n",
				    current->comm);
		user_events_exit(child);
	}
	return err;
}
