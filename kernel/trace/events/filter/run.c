// SPDX-License-Identifier: GPL-2.0
/* Evaluating one predicate of a filter on a record. */
#include <linux/glob.h>

#include "events/filter/filter.h"
#include "events/internal.h"
#include "lib/cgroups.h"
#include "lib/nofault.h"
#include "lib/scratch.h"

/* Maximum size of a string that is copied for comparison. */
#define MAX_COPIED_STRING PATH_MAX

enum filter_glob event_glob_form(const char *pattern)
{
	const char *word = pattern + (*pattern == '*');
	size_t len = strcspn(word, "*?[\\");

	if (!len || strcmp(word + len, "*"))
		return GLOB_ANY;
	return word == pattern ? GLOB_PREFIX : GLOB_PART;
}

/* Whether @text begins with @part, which ends at a star. */
static __always_inline bool begins_with(const char *text, const char *part)
{
	for (; *part != '*'; text++, part++)
		if (*text != *part)
			return false;
	return true;
}

static bool match_string_pred(const struct filter_pred *pred, const char *text)
{
	if (pred->op == PRED_STR_EQ)
		return !strcmp(text, pred->text);
	if (pred->glob == GLOB_PREFIX)
		return begins_with(text, pred->text);
	if (pred->glob != GLOB_PART)
		return glob_match(pred->text, text);
	for (char first = pred->text[1]; *text; text++)
		if (*text == first && begins_with(text, pred->text + 1))
			return true;
	return false;
}

/* A string that cannot be read without a fault matches nothing. */
static bool match_copy(const struct filter_pred *pred, const char *from, unsigned int max_len)
{
	unsigned int size = min(max_len + 1, MAX_COPIED_STRING);
	bool user = pred->source == FROM_USER_POINTER, readable = true, match;
	char *copy = trace_scratch_get(size);

	if (!copy)
		return false;
	if (user || pred->source == FROM_KERNEL_POINTER) {
		readable = copy_str_nofault(copy, (unsigned long)from, size, user);
	} else {
		memcpy(copy, from, size - 1);
		copy[size - 1] = '\0';
	}
	match = readable && match_string_pred(pred, copy);
	trace_scratch_put(size);
	return match;
}

static bool eval_string_pred(const struct filter_pred *pred, const void *record)
{
	const char *text = record + pred->offset;
	unsigned int len = pred->size;

	switch (pred->source) {
	case FROM_KERNEL_POINTER:
	case FROM_USER_POINTER:
		return match_copy(pred, get_unaligned((const char **)text), MAX_COPIED_STRING);
	case FROM_DATA_LOC:
	case FROM_REL_LOC:
		text = dynamic_bytes(record, pred->offset, pred->source == FROM_REL_LOC, &len);
		break;
	case FROM_COMM:
		text = current->comm;
		len = TASK_COMM_LEN;
		break;
	}
	/* An array of size 0 ends at its NUL. Any other may be full, and then lacks a NUL. */
	if ((len ? !text[len - 1] : pred->source == FROM_CHARS) || strnlen(text, len) < len)
		return match_string_pred(pred, text);
	return match_copy(pred, text, len);
}

/* A user event's mask may have any length. CPUs beyond its end count as not set. */
static bool eval_mask_pred(const struct filter_pred *pred, const void *record)
{
	unsigned int bytes;
	const void *mask = dynamic_bytes(record, pred->offset, pred->source == FROM_REL_LOC, &bytes);
	bool same = true;

	for (unsigned int i = 0; i < BITS_TO_LONGS(nr_cpu_ids); i++) {
		unsigned long wanted = cpumask_bits(pred->cpus)[i], found = 0;
		unsigned int at = i * sizeof(long);

		if (at + sizeof(long) <= bytes)
			found = get_unaligned((const unsigned long *)(mask + at));
		else if (at < bytes)
			memcpy(&found, mask + at, bytes % sizeof(long));
		if (i == nr_cpu_ids / BITS_PER_LONG)
			found &= BITMAP_LAST_WORD_MASK(nr_cpu_ids);
		if (pred->op == PRED_MASK_AND && (wanted & found))
			return true;
		same &= wanted == found;
	}
	return pred->op == PRED_MASK_EQ && same;
}

static __always_inline u64 number_of(const struct filter_pred *pred, const void *record)
{
	if (pred->source < FROM_CPU)
		return load_number(record + pred->offset, pred->size);
	if (pred->source == FROM_CPU)
		return raw_smp_processor_id();
	return pred->source == FROM_TGID ? current->tgid : trace_cgroup_of(current);
}

bool event_pred_eval(const struct filter_pred *pred, const void *record)
{
	u64 value;

	if (pred->op == PRED_STR_EQ || pred->op == PRED_GLOB)
		return eval_string_pred(pred, record);
	if (pred->op == PRED_MASK_EQ || pred->op == PRED_MASK_AND)
		return eval_mask_pred(pred, record);

	value = number_of(pred, record);
	if (pred->op == PRED_RANGE)
		return ((value - pred->low) & pred->width) <= pred->span;
	if (pred->op == PRED_BITS)
		return value & pred->bits;
	if (pred->op == PRED_NETWORK)
		return event_network_has(&pred->network, record + pred->offset);
	return value < nr_cpu_ids && cpumask_test_cpu(value, pred->cpus);
}

/**
 * filter_match_preds - evaluate a filter on a record
 * @filter: a compiled filter, or NULL
 * @record: a record of the event that @filter was compiled for
 *
 * Context: Any, with preemption disabled.
 * Return: 1 if the record passes or @filter is NULL, otherwise 0.
 */
int filter_match_preds(struct event_filter *filter, void *record)
{
	return !filter || event_filter_run(filter, record, false);
}
EXPORT_SYMBOL_GPL(filter_match_preds);
