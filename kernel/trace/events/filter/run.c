// SPDX-License-Identifier: GPL-2.0
/* Asking one test of a filter about a record. */
#include <linux/glob.h>

#include "events/filter/filter.h"
#include "events/internal.h"
#include "lib/nofault.h"
#include "lib/scratch.h"

/* So much of a string is compared that has to be copied first. */
#define MAX_FETCHED_TEXT PATH_MAX

static bool text_answer(const struct filter_pred *test, const char *text)
{
	return test->question == IS_TEXT ? !strcmp(text, test->text) : glob_match(test->text, text);
}

/* A string that cannot be read without a fault matches nothing. */
static bool fetched_answer(const struct filter_pred *test, const char *from, unsigned int most)
{
	unsigned int size = min(most + 1, MAX_FETCHED_TEXT);
	bool user = test->source == FROM_USER_POINTER, readable = true, answer;
	char *copy = trace_scratch_get(size);

	if (!copy)
		return false;
	if (user || test->source == FROM_KERNEL_POINTER) {
		readable = copy_str_nofault(copy, (unsigned long)from, size, user);
	} else {
		memcpy(copy, from, size - 1);
		copy[size - 1] = '\0';
	}
	answer = readable && text_answer(test, copy);
	trace_scratch_put(size);
	return answer;
}

static bool eval_string_pred(const struct filter_pred *test, const void *record)
{
	const char *text = record + test->offset;
	unsigned int len = test->size;

	switch (test->source) {
	case FROM_KERNEL_POINTER:
	case FROM_USER_POINTER:
		return fetched_answer(test, get_unaligned((const char **)text), MAX_FETCHED_TEXT);
	case FROM_DATA_LOC:
	case FROM_REL_LOC:
		text = dynamic_bytes(record, test->offset, test->source == FROM_REL_LOC, &len);
		break;
	case FROM_COMM:
		text = current->comm;
		len = TASK_COMM_LEN;
		break;
	}
	/* An array of no stated size runs to its NUL. Any other may be full, and lack one. */
	if ((test->source == FROM_CHARS && !len) || strnlen(text, len) < len)
		return text_answer(test, text);
	return fetched_answer(test, text, len);
}

/* A program's mask may be of any length. The CPUs that it lacks are not in it. */
static bool eval_mask_pred(const struct filter_pred *test, const void *record)
{
	unsigned int bytes;
	const void *mask = dynamic_bytes(record, test->offset, test->source == FROM_REL_LOC, &bytes);
	bool same = true;

	for (unsigned int i = 0; i < BITS_TO_LONGS(nr_cpu_ids); i++) {
		unsigned long ours = cpumask_bits(test->cpus)[i], theirs = 0;
		unsigned int at = i * sizeof(long);

		if (at + sizeof(long) <= bytes)
			theirs = get_unaligned((const unsigned long *)(mask + at));
		else if (at < bytes)
			memcpy(&theirs, mask + at, bytes % sizeof(long));
		if (i == nr_cpu_ids / BITS_PER_LONG)
			theirs &= BITMAP_LAST_WORD_MASK(nr_cpu_ids);
		if (test->question == MEETS_MASK && (ours & theirs))
			return true;
		same &= ours == theirs;
	}
	return test->question == IS_SAME_MASK && same;
}

bool event_pred_eval(const struct filter_pred *test, const void *record)
{
	u64 value;

	if (test->question == IS_TEXT || test->question == MATCHES_GLOB)
		return eval_string_pred(test, record);
	if (test->question == IS_SAME_MASK || test->question == MEETS_MASK)
		return eval_mask_pred(test, record);

	value = test->source == FROM_CPU ? raw_smp_processor_id() :
					   load_number(record + test->offset, test->size);
	if (test->question == IS_WITHIN)
		return ((value - test->low) & test->width) <= test->span;
	if (test->question == HAS_BITS)
		return value & test->bits;
	return value < nr_cpu_ids && cpumask_test_cpu(value, test->cpus);
}

/* For the perf core. */
int filter_match_preds(struct event_filter *filter, void *record)
{
	return !filter || event_filter_run(filter, record, false);
}
EXPORT_SYMBOL_GPL(filter_match_preds);
