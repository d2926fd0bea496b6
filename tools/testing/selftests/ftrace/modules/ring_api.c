// SPDX-License-Identifier: GPL-2.0
/*
 * Tests a ring buffer of its own through the ring_buffer_* calls, with real softirqs,
 * interrupts and NMIs. It loads only if every check holds.
 */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/ring_buffer.h>
#include <linux/trace_host.h>
#include <linux/workqueue.h>

#include "contexts.h"
#include "nmis.h"

#define DEEPEST (HAS_NMIS ? NMI : HARDIRQ)

struct note {
	u32 context;
	u32 number;
	u32 check;
};

static struct trace_buffer *buf;
static u32 written[CONTEXTS], refused;
static bool descend, failed;

static void check(bool holds, const char *what, int line)
{
	if (!holds && !failed)
		pr_err("ring_api.c:%d: not so: %s\n", line, what);
	failed |= !holds;
}

#define CHECK(truth) check(truth, #truth, __LINE__)

static void write_note(void);

static void on_softirq(struct tasklet_struct *unused)
{
	write_note();
}

static void on_irq(struct irq_work *unused)
{
	write_note();
}

static DECLARE_TASKLET(softirq, on_softirq);
static struct irq_work irq = IRQ_WORK_INIT_HARD(on_irq);

/* Returns when a writer in the next context up has come and gone. */
static void be_interrupted(unsigned int context)
{
	unsigned int above = context_above(context);

	if (above == SOFTIRQ) {
		local_bh_disable();
		tasklet_schedule(&softirq);
		local_bh_enable();
	} else if (above == HARDIRQ) {
		irq_work_queue(&irq);
	} else {
		raise_nmi(0);
	}
	for (int i = 0; i < 1000 && !READ_ONCE(written[above]); i++)
		mdelay(1);
	CHECK(ring_buffer_empty_cpu(buf, 0));
}

static void write_note(void)
{
	unsigned int context = this_context(), number = written[context];
	struct ring_buffer_event *record;
	struct note *note;

	record = ring_buffer_lock_reserve(buf, sizeof(*note) + number % 16 * 12);
	if (!record) {
		refused++;
		return;
	}
	note = ring_buffer_event_data(record);
	note->context = context;
	note->number = number;
	if (descend && context < DEEPEST)
		be_interrupted(context);
	note->check = ~(context + number);
	ring_buffer_unlock_commit(buf);
	WRITE_ONCE(written[context], number + 1);
}

static void start_over(void)
{
	ring_buffer_reset(buf);
	memset(written, 0, sizeof(written));
	refused = 0;
}

/* Each context interrupts the one below in the middle of its record. */
static long nest(void *unused)
{
	struct ring_buffer_event *record;
	u64 stamp, last = 0;

	descend = true;
	write_note();
	descend = false;
	for (int context = TASK; context <= DEEPEST; context = context_above(context)) {
		record = ring_buffer_consume(buf, 0, &stamp, NULL);
		CHECK(record && ((struct note *)ring_buffer_event_data(record))->context == context);
		CHECK(stamp > last);
		last = stamp;
	}
	CHECK(ring_buffer_empty(buf));
	return 0;
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	write_note();
	tasklet_schedule(&softirq);
	hrtimer_forward_now(timer, 100 * NSEC_PER_USEC);
	return HRTIMER_RESTART;
}

static bool storming;

static void storm(struct work_struct *unused)
{
	struct hrtimer timer;

	hrtimer_setup_on_stack(&timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
	while (READ_ONCE(storming)) {
		write_note();
		cond_resched();
	}
	hrtimer_cancel(&timer);
	destroy_hrtimer_on_stack(&timer);
	tasklet_kill(&softirq);
}

struct tally {
	u32 next[CONTEXTS];
	unsigned long read, lost, skipped;
	u64 stamp;
};

static bool read_note(struct tally *tally)
{
	struct ring_buffer_event *record;
	unsigned long lost;
	struct note *note;
	u64 stamp;

	record = ring_buffer_consume(buf, 0, &stamp, &lost);
	if (!record)
		return false;
	note = ring_buffer_event_data(record);
	CHECK(note->context < CONTEXTS && note->check == ~(note->context + note->number));
	if (failed)
		return false;
	CHECK(ring_buffer_event_length(record) == sizeof(*note) + note->number % 16 * 12);
	CHECK(stamp >= tally->stamp && note->number >= tally->next[note->context]);
	tally->skipped += note->number - tally->next[note->context];
	tally->next[note->context] = note->number + 1;
	tally->stamp = stamp;
	tally->lost += lost;
	tally->read++;
	CHECK(tally->skipped <= tally->lost);
	return true;
}

/* CPU 0 writes from all contexts at once, while this one reads and sends the NMIs. */
static long read_storm(void *unused)
{
	static DECLARE_WORK(work, storm);
	unsigned long end = jiffies + HZ, sum = 0;
	struct tally tally = { };

	WRITE_ONCE(storming, true);
	schedule_work_on(0, &work);
	while (time_before(jiffies, end)) {
		for (int i = 0; i < 100; i++)
			read_note(&tally);
		raise_nmi(0);
		usleep_range(100, 200);
	}
	msleep(50);
	WRITE_ONCE(storming, false);
	flush_work(&work);
	while (read_note(&tally))
		;

	for (int context = TASK; context <= DEEPEST; context++) {
		CHECK(written[context]);
		sum += written[context];
	}
	CHECK(tally.lost && tally.lost == ring_buffer_overruns(buf) && sum == tally.read + tally.lost);
	CHECK(tally.read == ring_buffer_read_events_cpu(buf, 0));
	CHECK(!refused == !ring_buffer_commit_overrun_cpu(buf, 0));
	pr_info("ring_api: %u + %u + %u + %u written, %lu read, %lu lost\n", written[TASK],
		written[SOFTIRQ], written[HARDIRQ], written[NMI], tally.read, tally.lost);
	return 0;
}

static bool is_text(struct ring_buffer_event *record, const char *text)
{
	return record && !strcmp(ring_buffer_event_data(record), text);
}

static int say(char *text)
{
	return ring_buffer_write(buf, strlen(text) + 1, text);
}

static void check_iterator(void)
{
	struct ring_buffer_iter *iter = ring_buffer_read_start(buf, 0, GFP_KERNEL);

	CHECK(is_text(ring_buffer_iter_peek(iter, NULL), "one") && !ring_buffer_iter_dropped(iter));
	ring_buffer_iter_advance(iter);
	CHECK(is_text(ring_buffer_iter_peek(iter, NULL), "two"));
	ring_buffer_iter_advance(iter);
	CHECK(ring_buffer_iter_empty(iter) && !ring_buffer_iter_peek(iter, NULL));
	ring_buffer_iter_reset(iter);
	CHECK(is_text(ring_buffer_iter_peek(iter, NULL), "one"));
	ring_buffer_read_finish(iter);
}

static void check_pages(void)
{
	struct buffer_data_read_page *page = NULL;

	CHECK(!ring_buffer_subbuf_order_set(buf, 1) && ring_buffer_subbuf_order_get(buf) == 1);
	CHECK(ring_buffer_max_event_size(buf) == ring_buffer_subbuf_size_get(buf) - 24);
	CHECK(!ring_buffer_lock_reserve(buf, ring_buffer_max_event_size(buf) + 1));
	CHECK(!say("paged") && !ring_buffer_alloc_read_page(buf, 0, &page));
	CHECK(ring_buffer_read_page_size(page) == 2 * PAGE_SIZE);
	CHECK(ring_buffer_read_page(buf, page, 2 * PAGE_SIZE, 0, true) < 0);
	CHECK(!ring_buffer_read_page(buf, page, 2 * PAGE_SIZE, 0, false));
	CHECK(is_text(ring_buffer_read_page_data(page) + 16, "paged") && ring_buffer_empty(buf));
	ring_buffer_free_read_page(buf, 0, page);
}

static long use_the_rest(void *unused)
{
	struct trace_buffer *other = ring_buffer_alloc(ring_buffer_size(buf, 0), 0);
	u64 before = ring_buffer_time_stamp(buf);

	CHECK(!say("one"));
	ring_buffer_discard_commit(buf, ring_buffer_lock_reserve(buf, 100));
	ring_buffer_record_off(buf);
	CHECK(say("off") == -EBUSY);
	ring_buffer_record_disable_cpu(buf, 0);
	ring_buffer_record_on(buf);
	CHECK(say("disabled") == -EBUSY);
	ring_buffer_record_enable_cpu(buf, 0);
	CHECK(!say("two") && ring_buffer_entries(buf) == 2);
	CHECK(ring_buffer_oldest_event_ts(buf, 0) >= before);
	check_iterator();

	CHECK(!ring_buffer_swap_cpu(buf, other, 0) && ring_buffer_empty(buf));
	CHECK(!ring_buffer_resize(other, 10 * PAGE_SIZE, RING_BUFFER_ALL_CPUS));
	CHECK(ring_buffer_swap_cpu(buf, other, 0) == -EINVAL);
	CHECK(is_text(ring_buffer_peek(other, 0, NULL, NULL), "one"));
	ring_buffer_free(other);
	check_pages();
	return 0;
}

static int __init ring_api_init(void)
{
	int err = cpu_online(1) ? catch_nmis(write_note) : -ENODEV;

	if (err)
		return err;
	buf = ring_buffer_alloc(4 * PAGE_SIZE, RB_FL_OVERWRITE);
	if (buf) {
		work_on_cpu(0, nest, NULL);
		start_over();
		work_on_cpu(1, read_storm, NULL);
		start_over();
		work_on_cpu(0, use_the_rest, NULL);
		ring_buffer_free(buf);
	}
	release_nmis();
	return !buf || failed ? -EINVAL : 0;
}
module_init(ring_api_init);

static void __exit ring_api_exit(void)
{
}
module_exit(ring_api_exit);

MODULE_DESCRIPTION("Tests the ring_buffer_* calls from every context");
MODULE_LICENSE("GPL");
