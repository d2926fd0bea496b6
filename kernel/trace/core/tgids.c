// SPDX-License-Identifier: GPL-2.0
/*
 * The map from PID to TGID, for the option record-tgid.
 *
 * It has a word for each PID below pid_max, so unlike the table of names it loses nothing when
 * many tasks are created. When pid_max is raised, the higher PIDs share words with lower ones
 * until a worker has allocated a larger map.
 */
#include <linux/bitfield.h>
#include <linux/log2.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/trace_host.h>
#include <linux/workqueue.h>

#include "core/instance.h"
#include "core/tgids.h"
#include "lib/grace.h"

#define MIN_MAP_BITS	15

#define WORD_TGID	GENMASK_ULL(21, 0)
#define WORD_PID_HIGH	GENMASK_ULL(28, 22)	/* the pid's bits above MIN_MAP_BITS */
#define WORD_BORN	GENMASK_ULL(63, 29)
#define BORN_SHIFT	24			/* start time: units of 17 ms, for 18 years */

static_assert(PID_MAX_LIMIT - 1 <= WORD_TGID);

struct trace_tgid_map {
	unsigned int size;
	u64 words[] __counted_by(size);
};

struct trace_tgid_map __rcu *trace_tgid_map;

static u64 *word_of(struct trace_tgid_map *map, pid_t pid)
{
	return &map->words[pid & (map->size - 1)];
}

void trace_tgid_store(struct trace_tgid_map *map, const struct task_struct *task)
{
	u64 *entry = word_of(map, task->pid);
	u64 word = FIELD_PREP(WORD_TGID, task->tgid) |
		   FIELD_PREP(WORD_PID_HIGH, task->pid >> MIN_MAP_BITS) |
		   FIELD_PREP(WORD_BORN, task->start_boottime >> BORN_SHIFT);

	if (READ_ONCE(*entry) != word)
		WRITE_ONCE(*entry, word);
}

pid_t trace_tgid_find(pid_t pid, u64 *born)
{
	struct trace_tgid_map *map = rcu_dereference_raw(trace_tgid_map);
	u64 word = map ? READ_ONCE(*word_of(map, pid)) : 0;

	if (FIELD_GET(WORD_PID_HIGH, word) != pid >> MIN_MAP_BITS)
		return 0;
	if (born)
		*born = FIELD_GET(WORD_BORN, word) << BORN_SHIFT;
	return FIELD_GET(WORD_TGID, word);
}

static struct trace_tgid_map *locked_map(void)
{
	return rcu_dereference_protected(trace_tgid_map, lockdep_is_held(&trace_mutex));
}

static bool get_word(const struct trace_tgid_map *map, unsigned int index, pid_t *pid, u64 *word)
{
	*word = READ_ONCE(map->words[index]);
	*pid = FIELD_GET(WORD_PID_HIGH, *word) << MIN_MAP_BITS | index % BIT(MIN_MAP_BITS);
	return *word;
}

/* An entry that a writer has stored in @new meanwhile is newer than the old one, and is kept. */
static void replace_map(struct trace_tgid_map *new)
{
	struct trace_tgid_map *old = locked_map();
	pid_t pid;
	u64 word;

	rcu_assign_pointer(trace_tgid_map, new);
	if (!old)
		return;
	synchronize_tracers();
	for (unsigned int i = 0; new && i < old->size; i++)
		if (get_word(old, i, &pid, &word))
			cmpxchg64(word_of(new, pid), 0, word);
	kvfree(old);
}

/* Also makes the map larger, if pid_max has been raised. */
int trace_tgid_alloc(void)
{
	unsigned int pids = max(READ_ONCE(TRACE_PID_MAX), 1 << MIN_MAP_BITS);
	unsigned int size = roundup_pow_of_two(pids);
	struct trace_tgid_map *map;

	if (size <= trace_tgid_size())
		return 0;
	map = kvzalloc(struct_size(map, words, size), GFP_KERNEL);
	if (!map)
		return locked_map() ? 0 : -ENOMEM;
	map->size = size;
	replace_map(map);
	return 0;
}

void trace_tgid_free(void)
{
	replace_map(NULL);
}

static void grow_map(struct work_struct *work)
{
	guard(mutex)(&trace_mutex);
	if (locked_map())
		trace_tgid_alloc();
}

void trace_tgid_grow(pid_t pid)
{
	const struct trace_tgid_map *map = rcu_dereference_sched(trace_tgid_map);
	static DECLARE_WORK(grow_work, grow_map);

	if (map && pid >= map->size)
		queue_work(system_dfl_wq, &grow_work);
}

unsigned int trace_tgid_size(void)
{
	return locked_map() ? locked_map()->size : 0;
}

bool trace_tgid_get(unsigned int index, pid_t *pid, pid_t *tgid)
{
	u64 word;

	if (index >= trace_tgid_size() || !get_word(locked_map(), index, pid, &word))
		return false;
	*tgid = FIELD_GET(WORD_TGID, word);
	return true;
}
