// SPDX-License-Identifier: GPL-2.0
/*
 * The map has a word for each pid below pid_max, so it outlasts the table of names
 * however many tasks come and go. Pids beyond its size share words with lower ones.
 */
#include <linux/bitfield.h>
#include <linux/log2.h>
#include <linux/slab.h>

#include "base/grace.h"
#include "instance/instance.h"
#include "instance/tgids.h"

#define LEAST_BITS	15
#define MOST_BITS	21

#define WORD_TGID	GENMASK_ULL(21, 0)
#define WORD_PID_HIGH	GENMASK_ULL(28, 22)	/* the pid's bits above LEAST_BITS */
#define WORD_BORN	GENMASK_ULL(63, 29)
#define BORN_SHIFT	24			/* steps of 17 ms, for 18 years */

static_assert(PID_MAX_LIMIT - 1 <= WORD_TGID);

struct tgid_map {
	unsigned int size;
	u64 *words;
};

struct tgid_map __rcu *tgid_map;

static u64 *word_of(const struct tgid_map *map, pid_t pid)
{
	return &map->words[pid & (map->size - 1)];
}

void tgids_store(struct tgid_map *map, const struct task_struct *task)
{
	u64 *place = word_of(map, task->pid);
	u64 word = FIELD_PREP(WORD_TGID, task->tgid) |
		   FIELD_PREP(WORD_PID_HIGH, task->pid >> LEAST_BITS) |
		   FIELD_PREP(WORD_BORN, task->start_boottime >> BORN_SHIFT);

	if (READ_ONCE(*place) != word)
		WRITE_ONCE(*place, word);
}

pid_t tgids_find(pid_t pid, u64 *born)
{
	const struct tgid_map *map = rcu_dereference_raw(tgid_map);
	u64 word = map ? READ_ONCE(*word_of(map, pid)) : 0;

	if (FIELD_GET(WORD_PID_HIGH, word) != pid >> LEAST_BITS)
		return 0;
	if (born)
		*born = FIELD_GET(WORD_BORN, word) << BORN_SHIFT;
	return FIELD_GET(WORD_TGID, word);
}

static struct tgid_map *locked_map(void)
{
	return rcu_dereference_protected(tgid_map, lockdep_is_held(&trace_mutex));
}

int tgids_start(void)
{
	static struct tgid_map map;

	if (locked_map())
		return 0;
	map.size = BIT(clamp(order_base_2(READ_ONCE(pid_max)), LEAST_BITS, MOST_BITS));
	map.words = kvcalloc(map.size, sizeof(*map.words), GFP_KERNEL);
	if (!map.words)
		return -ENOMEM;
	rcu_assign_pointer(tgid_map, &map);
	return 0;
}

void tgids_stop(void)
{
	struct tgid_map *map = locked_map();

	if (!map)
		return;
	RCU_INIT_POINTER(tgid_map, NULL);
	synchronize_tracers();
	kvfree(map->words);
}

unsigned int tgids_size(void)
{
	return locked_map() ? locked_map()->size : 0;
}

bool tgids_get(unsigned int index, pid_t *pid, pid_t *tgid)
{
	u64 word = index < tgids_size() ? READ_ONCE(locked_map()->words[index]) : 0;

	*pid = FIELD_GET(WORD_PID_HIGH, word) << LEAST_BITS | index % BIT(LEAST_BITS);
	*tgid = FIELD_GET(WORD_TGID, word);
	return *tgid;
}
