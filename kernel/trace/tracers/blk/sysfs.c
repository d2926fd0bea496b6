// SPDX-License-Identifier: GPL-2.0
/*
 * The sysfs directory trace/ of each disk and partition. Setting any part of the filter starts
 * tracing the queue.
 */
#include <linux/device.h>
#include <linux/slab.h>

#include "lib/encoding.h"
#include "lib/pid_list.h"
#include "tracers/blk/blk.h"

enum setting { ENABLE, ACT_MASK, PID, START_LBA, END_LBA };

struct setting_attr {
	struct device_attribute dev;
	enum setting setting;
};

/* By bit of enum blktrace_cat. */
static const char *const category_names[] = {
	"read", "write", "flush", "sync", "queue", "requeue", "issue", "complete",
	"fs", "pc", "notify", "ahead", "meta", "discard", "drv_data", "fua",
#if TRACE_HOST_HAS_BLKTRACE2
	"zone-append", "zone-reset", "zone-reset-all", "zone-finish", "zone-open", "zone-close",
	"write-zeroes",
#endif
};

static ssize_t show_categories(char *page, unsigned long categories)
{
	int bit, len = 0;

	for_each_set_bit(bit, &categories, ARRAY_SIZE(category_names))
		len += sysfs_emit_at(page, len, "%s%s", len ? "," : "", category_names[bit]);
	return len + sysfs_emit_at(page, len, "\n");
}

/* A task outside the reader's PID namespace is not shown as 0, which means every task. */
static ssize_t show_pid(char *page, int pid)
{
	return pid < 0 ? sysfs_emit(page, "outside\n") : sysfs_emit(page, "%d\n", pid);
}

static ssize_t attr_show(struct device *dev, struct device_attribute *attribute, char *page)
{
	enum setting setting = container_of(attribute, struct setting_attr, dev)->setting;
	struct request_queue *q = bdev_get_queue(dev_to_bdev(dev));
	const struct blk_trace *bt;

	guard(blk_debugfs)(q);
	bt = blk_trace_of(q);
	if (setting == ENABLE)
		return sysfs_emit(page, "%d\n", !!bt);
	if (!bt)
		return sysfs_emit(page, "disabled\n");
	if (setting == ACT_MASK)
		return show_categories(page, bt->categories);
	if (setting == PID)
		return show_pid(page, trace_pid_to_user(bt->pid));
	return sysfs_emit(page, "%llu\n",
			  setting == START_LBA ? bt->first_sector : bt->last_sector);
}

static int parse_categories(char *names, u64 *categories, struct refusal *why)
{
	char *name;

	*categories = 0;
	while ((name = strsep(&names, ","))) {
		int bit;

		name = strim(name);
		string_lower(name, name);
		bit = match_string(category_names, ARRAY_SIZE(category_names), name);
		if (bit >= 0)
			*categories |= BIT(bit);
		else if (*name)
			return refuse(why, -EINVAL, "no category of requests is called '%.64s'", name);
	}
	return 0;
}

static int translate_pid(u64 *value, struct refusal *why)
{
	unsigned int pid = *value;
	int err;

	if (*value > INT_MAX)
		return refuse(why, -EINVAL, "'%llu' is too large for a pid", *value);
	err = trace_pid_from_user(&pid, why);
	*value = pid;
	return err;
}

static int parse_setting(enum setting setting, const char *page, u64 *value, struct refusal *why)
{
	char *copy __free(kfree) = kstrdup(page, GFP_KERNEL);
	char *text;

	if (!copy)
		return -ENOMEM;
	text = strim(copy + str_has_prefix(copy, BYTE_ORDER_MARK));
	if (kstrtou64(text, 0, value))
		return setting == ACT_MASK ? parse_categories(text, value, why) :
		       refuse(why, -EINVAL, "'%.64s' is not a number", text);
	return setting == PID ? translate_pid(value, why) : 0;
}

static int apply_setting(struct block_device *bdev, enum setting setting, u64 value)
{
	struct request_queue *q = bdev_get_queue(bdev);
	struct blk_trace *old, *bt;

	guard(blk_debugfs)(q);
	if (setting == ENABLE && !value) {
		blk_trace_detach(q);
		return 0;
	}
	old = blk_trace_of(q);
	bt = old ?: blk_trace_alloc(bdev->bd_dev, bdev);
	if (!bt)
		return -ENOMEM;

	if (setting == ACT_MASK)
		WRITE_ONCE(bt->categories, value);
	else if (setting == PID)
		WRITE_ONCE(bt->pid, value);
	else if (setting == START_LBA)
		WRITE_ONCE(bt->first_sector, value);
	else if (setting == END_LBA)
		WRITE_ONCE(bt->last_sector, value);
	return old ? 0 : blk_trace_attach(q, bt);
}

static ssize_t attr_store(struct device *dev, struct device_attribute *attribute, const char *page,
			  size_t count)
{
	enum setting setting = container_of(attribute, struct setting_attr, dev)->setting;
	struct refusal why = {};
	u64 value;
	int err = trace_check_encoding(page, count, NULL, &why) ?:
		  parse_setting(setting, page, &value, &why) ?:
		  apply_setting(dev_to_bdev(dev), setting, value);

	return blk_trace_log_error(err, page, &why) ?: count;
}

#define SETTING(name, setting) \
	(&(&(struct setting_attr){ __ATTR(name, 0644, attr_show, attr_store), setting })->dev.attr)

static struct attribute *attributes[] = {
	SETTING(enable, ENABLE), SETTING(act_mask, ACT_MASK), SETTING(pid, PID),
	SETTING(start_lba, START_LBA), SETTING(end_lba, END_LBA), NULL
};

struct attribute_group blk_trace_attr_group = { .name = "trace", .attrs = attributes };
