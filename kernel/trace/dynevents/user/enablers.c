// SPDX-License-Identifier: GPL-2.0
/*
 * Enable bits: keeping a bit in a program's memory equal to whether an event is on.
 *
 * A bit is written at once if its page is there and writable, and the address space
 * is not locked. A fault or the lock could take any time, at the program's choice,
 * so they are left to a worker of that address space, which then tries again. So
 * nothing waits under bits_mutex, which fork, exec and exit take.
 *
 * Bits belong to an address space, whichever thread registered them. The host
 * tells us of tasks only, and threads that are older than the first bit have no
 * pointer to the space. So when the last task with one leaves while the memory
 * is still in use, the space is an orphan, and is looked at until that ends.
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

/* A page may be taken away again between its fault and the write. */
#define MAX_FAULTS 10

struct user_event_mm {
	struct mm_struct *mm;
	struct rb_root bits;
	struct list_head stale;		/* bits that wait for a fault or for mmap_lock */
	struct work_struct fault_work;
	struct hlist_node by_mm;	/* also under RCU */
	struct list_head orphan;
	atomic_t tasks;			/* comes to and leaves zero only under the mutex */
	struct kref refs;		/* the table's, a queued work's, and errands' */
	struct rcu_head rcu;
};

struct enabler_addr {
	unsigned long address;		/* as registered */
	u8 number;
	u8 word;			/* how many u32 after @address its own lies */
};

struct user_enabler {
	struct enabler_addr place;
	struct user_event *event;
	struct user_event_mm *space;
	struct rb_node in_space;
	struct list_head in_event, stale;
	unsigned int faults;
};

/* For all that is in this file, and for an event's @bits and @on. */
static DEFINE_MUTEX(bits_mutex);
static DEFINE_HASHTABLE(spaces, 8);
static LIST_HEAD(orphans);

static unsigned long word_address(const struct enabler_addr *place)
{
	return place->address + place->word * sizeof(u32);
}

struct enabler_deferred {
	struct trace_deferred errand;
	union {
		struct page *page;
		struct user_event_mm *space;
	};
};

static int unpin_dirty(struct trace_deferred *errand, int failure)
{
	unpin_user_pages_dirty_lock(&container_of(errand, struct enabler_deferred, errand)->page, 1, true);
	return 0;
}

/* Marking a page as dirty takes its lock, which a filesystem may hold. */
static void unpin_written(struct page *page)
{
	struct enabler_deferred *later;

	if (folio_test_dirty(page_folio(page))) {
		unpin_user_page(page);
		return;
	}
	later = trace_defer_alloc(struct enabler_deferred);
	later->page = page;
	trace_defer_add(&later->errand, unpin_dirty);
}

/* Without FOLL_WRITE it only looks. False if it takes a fault to make the bit @on. */
static bool reach(struct mm_struct *mm, const struct enabler_addr *place, bool on, unsigned int write)
{
	unsigned long address = word_address(place);
	int mask = BIT(place->number % 32);
	struct page *page;
	atomic_t *word;
	bool right;

	if ((write ? pin_user_pages_remote : get_user_pages_remote)(mm, address, 1,
			write | FOLL_NOFAULT, &page, NULL) != 1)
		return false;
	word = kmap_local_page(page) + offset_in_page(address);
	if (write && on)
		atomic_or(mask, word);
	else if (write)
		atomic_andnot(mask, word);
	right = write || !!(atomic_read(word) & mask) == on;
	kunmap_local(word);
	if (write)
		unpin_written(page);
	else
		put_page(page);
	return right;
}

/* Under mmap_lock. Looking first spares a child the copy of a page that is right already. */
static bool put_bit(struct mm_struct *mm, const struct enabler_addr *place, bool on)
{
	return reach(mm, place, on, 0) || reach(mm, place, on, FOLL_WRITE);
}

static void free_space(struct kref *refs)
{
	struct user_event_mm *space = container_of(refs, struct user_event_mm, refs);

	mmdrop(space->mm);
	kfree_rcu(space, rcu);
}

static void mark_fresh(struct user_enabler *bit)
{
	list_del_init(&bit->stale);
	bit->faults = 0;
}

static void mark_stale(struct user_enabler *bit)
{
	struct user_event_mm *space = bit->space;

	if (!list_empty(&bit->stale))
		return;
	list_add_tail(&bit->stale, &space->stale);
	if (queue_work(system_unbound_wq, &space->fault_work))
		kref_get(&space->refs);
}

/* Under mmap_lock. */
static void write_stale_bits(struct user_event_mm *space)
{
	struct user_enabler *bit, *next;

	list_for_each_entry_safe(bit, next, &space->stale, stale)
		if (put_bit(space->mm, &bit->place, bit->event->on))
			mark_fresh(bit);
}

/* The lock is mostly free again in a moment, and the caller expects the bit to be right. */
static int await_lock(struct trace_deferred *errand, int failure)
{
	struct user_event_mm *space = container_of(errand, struct enabler_deferred, errand)->space;

	if (mmget_not_zero(space->mm)) {
		if (!mmap_read_lock_killable(space->mm)) {
			scoped_guard(mutex, &bits_mutex)
				write_stale_bits(space);
			mmap_read_unlock(space->mm);
		}
		mmput_async(space->mm);
	}
	kref_put(&space->refs, free_space);
	return 0;
}

static void update_when_unlocked(struct user_enabler *bit)
{
	struct enabler_deferred *later;

	mark_stale(bit);
	/* These have no caller, and no signal would end their wait. */
	if (current->flags & (PF_KTHREAD | PF_EXITING))
		return;
	later = trace_defer_alloc(struct enabler_deferred);
	later->space = bit->space;
	kref_get(&bit->space->refs);
	trace_defer_add(&later->errand, await_lock);
}

static void update(struct user_enabler *bit)
{
	struct mm_struct *mm = bit->space->mm;

	if (!mmget_not_zero(mm))
		return;
	if (mmap_read_trylock(mm)) {
		if (put_bit(mm, &bit->place, bit->event->on))
			mark_fresh(bit);
		else
			mark_stale(bit);
		mmap_read_unlock(mm);
	} else {
		update_when_unlocked(bit);
	}
	mmput_async(mm);
}

void user_event_set_enabled(struct user_event *event, bool on)
{
	struct user_enabler *bit;

	guard(mutex)(&bits_mutex);
	/* Pairs with user_event_write(), which goes on to read the event's hub. */
	smp_store_release(&event->on, on);
	list_for_each_entry(bit, &event->bits, in_event) {
		update(bit);
		cond_resched();
	}
}

/* The address that needs a fault next, or false. A bit that is given up is told in @why. */
static bool next_fault(struct user_event_mm *space, unsigned long *address, struct refusal *why)
{
	struct user_enabler *bit, *next;

	guard(mutex)(&bits_mutex);
	write_stale_bits(space);
	list_for_each_entry_safe(bit, next, &space->stale, stale) {
		*address = word_address(&bit->place);
		if (bit->faults++ < MAX_FAULTS)
			return true;
		refuse(why, -EFAULT, "a program cannot be told that '%.64s' is %s: its bit is not in writable memory",
		       bit->event->dynamic.alias, bit->event->on ? "on" : "off");
		mark_fresh(bit);
	}
	return false;
}

static void take_faults(struct work_struct *work)
{
	struct user_event_mm *space = container_of(work, struct user_event_mm, fault_work);
	struct refusal why = {};
	unsigned long address;
	bool unlocked;

	for (bool more = true; more && mmget_not_zero(space->mm); mmput(space->mm)) {
		mmap_read_lock(space->mm);
		more = next_fault(space, &address, &why);
		if (more)
			fixup_user_fault(space->mm, address, FAULT_FLAG_WRITE | FAULT_FLAG_REMOTE,
					 &unlocked);
		mmap_read_unlock(space->mm);
	}
	kref_put(&space->refs, free_space);
	if (why.text[0])
		trace_log_add(&trace_top_level.errors, user_event_kind.name, why.text, "", 0, 0);
}

static struct user_event_mm *find_space(const struct mm_struct *mm)
{
	struct user_event_mm *space;

	hash_for_each_possible_rcu(spaces, space, by_mm, (unsigned long)mm,
				   lockdep_is_held(&bits_mutex))
		if (space->mm == mm)
			return space;
	return NULL;
}

static struct user_event_mm *make_space(struct mm_struct *mm)
{
	struct user_event_mm *space = kzalloc(sizeof(*space), GFP_KERNEL_ACCOUNT);

	if (!space)
		return NULL;
	mmgrab(mm);
	space->mm = mm;
	INIT_LIST_HEAD(&space->stale);
	INIT_LIST_HEAD(&space->orphan);
	INIT_WORK(&space->fault_work, take_faults);
	kref_init(&space->refs);
	hash_add_rcu(spaces, &space->by_mm, (unsigned long)mm);
	return space;
}

static struct user_event_mm *join_space(struct task_struct *task)
{
	struct user_event_mm *space = find_space(task->mm) ?: make_space(task->mm);

	if (space && !task->user_event_mm) {
		task->user_event_mm = space;
		atomic_inc(&space->tasks);
		list_del_init(&space->orphan);
	}
	return space;
}

static int compare(const void *key, const struct rb_node *node)
{
	const struct enabler_addr *a = key, *b = &rb_entry(node, struct user_enabler, in_space)->place;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return a->number - b->number;
}

static int compare_bits(struct rb_node *a, const struct rb_node *b)
{
	return compare(&rb_entry(a, struct user_enabler, in_space)->place, b);
}

static struct user_enabler *own_bit(unsigned long address, unsigned int number)
{
	struct user_event_mm *space = find_space(current->mm);
	struct enabler_addr place = { .address = address, .number = number };

	return space ? rb_entry_safe(rb_find(&place, &space->bits, compare), struct user_enabler, in_space) :
		       NULL;
}

/* Somebody holds @event meanwhile. */
static int add_bit(struct user_event_mm *space, struct user_event *event,
		   const struct enabler_addr *place)
{
	struct user_enabler *bit = space ? kzalloc(sizeof(*bit), GFP_KERNEL_ACCOUNT) : NULL;

	if (!bit)
		return -ENOMEM;
	bit->place = *place;
	if (rb_find_add(&bit->in_space, &space->bits, compare_bits)) {
		kfree(bit);
		return -EADDRINUSE;
	}
	bit->space = space;
	bit->event = event;
	atomic_inc(&event->holders);
	INIT_LIST_HEAD(&bit->stale);
	list_add_tail(&bit->in_event, &event->bits);
	update(bit);
	return 0;
}

static void free_bit(struct user_enabler *bit)
{
	list_del(&bit->in_event);
	list_del(&bit->stale);
	user_event_put(bit->event);
	kfree(bit);
}

bool user_event_enabler_exists(unsigned long address, unsigned int number)
{
	guard(mutex)(&bits_mutex);
	return own_bit(address, number);
}

int user_event_enabler_add(struct user_event *event, unsigned long address, unsigned int size,
			   unsigned int number)
{
	struct enabler_addr place = { .address = address, .number = number, .word = number / 32 };

	if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) && size == sizeof(u64))
		place.word ^= 1;
	guard(mutex)(&bits_mutex);
	return add_bit(join_space(current), event, &place);
}

static bool clear_own_bit(const struct enabler_addr *place)
{
	bool done;

	mmap_read_lock(current->mm);
	done = put_bit(current->mm, place, false);
	mmap_read_unlock(current->mm);
	return done;
}

/* The bit is no longer registered afterwards, even if it could not be cleared. */
int user_event_enabler_remove(unsigned long address, unsigned int number)
{
	struct enabler_addr place;

	scoped_guard(mutex, &bits_mutex) {
		struct user_enabler *bit = own_bit(address, number);

		if (!bit)
			return -ENOENT;
		place = bit->place;
		rb_erase(&bit->in_space, &bit->space->bits);
		free_bit(bit);
	}
	for (int faults = 0; !clear_own_bit(&place); faults++)
		if (faults == MAX_FAULTS ||
		    fault_in_safe_writeable((const char __user *)word_address(&place), sizeof(u32)))
			return -EFAULT;
	return 0;
}

static void end_space(struct user_event_mm *space)
{
	struct user_enabler *bit, *next;

	rbtree_postorder_for_each_entry_safe(bit, next, &space->bits, in_space)
		free_bit(bit);
	list_del(&space->orphan);
	hash_del_rcu(&space->by_mm);
	kref_put(&space->refs, free_space);
}

static void reap_later(struct work_struct *work)
{
	user_event_mm_reap();
}

static DECLARE_DELAYED_WORK(reap_work, reap_later);

void user_event_mm_reap(void)
{
	struct user_event_mm *space, *next;

	guard(mutex)(&bits_mutex);
	list_for_each_entry_safe(space, next, &orphans, orphan)
		if (!atomic_read(&space->mm->mm_users))
			end_space(space);
	if (!list_empty(&orphans))
		queue_delayed_work(system_unbound_wq, &reap_work, HZ);
}

/* At exit the task still counts among the users of its memory. After exec it has another. */
void user_space_leave(struct task_struct *task)
{
	struct user_event_mm *space = task->user_event_mm;

	task->user_event_mm = NULL;
	if (!atomic_dec_and_mutex_lock(&space->tasks, &bits_mutex))
		return;
	if (atomic_read(&space->mm->mm_users) > (task->mm == space->mm)) {
		list_add(&space->orphan, &orphans);
		mod_delayed_work(system_unbound_wq, &reap_work, 1);
	} else {
		end_space(space);
	}
	mutex_unlock(&bits_mutex);
}

/* The memory was copied a while ago, so each bit is checked against its event anew. */
static void copy_bits(struct task_struct *child)
{
	struct user_event_mm *parent;
	int err = 0;

	guard(mutex)(&bits_mutex);
	parent = find_space(current->mm);
	for (struct rb_node *node = rb_first(&parent->bits); node && !err; node = rb_next(node)) {
		struct user_enabler *bit = rb_entry(node, struct user_enabler, in_space);

		err = add_bit(join_space(child), bit->event, &bit->place);
		cond_resched();
	}
	if (err)
		pr_warn_ratelimited("tracing: no memory for the user events of %s's child\n",
				    current->comm);
}

/* The child begins as a copy, with its parent's pointer. A space lasts while its memory is used. */
void user_events_fork(struct task_struct *child, unsigned long clone_flags)
{
	if (clone_flags & CLONE_VM) {
		if (child->user_event_mm)
			atomic_inc(&child->user_event_mm->tasks);
		return;
	}
	child->user_event_mm = NULL;
	scoped_guard(rcu) {
		if (!child->mm || !find_space(current->mm))
			return;
	}
	copy_bits(child);
}
