// SPDX-License-Identifier: GPL-2.0
/* The folder trace/ of each disk and partition. Setting any part of the filter begins a watch. */
#include <linux/device.h>
#include <linux/slab.h>

#include "lib/encoding.h"
#include "lib/pid_list.h"
#include "tracers/blk/blk.h"

enum setting { ENABLE, ACT_MASK, PID, START_LBA, END_LBA };

struct setting_attribute {
	struct device_attribute attribute;
	enum setting setting;
};

/* By bit of enum blktrace_cat. */
static const char *const category_names[] = {
	"read", "write", "flush", "sync", "queue", "requeue", "issue", "complete",
	"fs", "pc", "notify", "ahead", "meta", "discard", "drv_data", "fua",
};

static ssize_t show_categories(char *page, unsigned long categories)
{
	int bit, len = 0;

	for_each_set_bit(bit, &categories, ARRAY_SIZE(category_names))
		len += sysfs_emit_at(page, len, "%s%s", len ? "," : "", category_names[bit]);
	return len + sysfs_emit_at(page, len, "\n");
}

/* 0 would say that every task is watched. */
static ssize_t show_pid(char *page, int pid)
{
	return pid < 0 ? sysfs_emit(page, "outside\n") : sysfs_emit(page, "%d\n", pid);
}

static ssize_t show(struct device *dev, struct device_attribute *attribute, char *page)
{
	enum setting setting = container_of(attribute, struct setting_attribute, attribute)->setting;
	struct request_queue *q = bdev_get_queue(dev_to_bdev(dev));
	const struct blk_trace *watch;

	guard(mutex)(&q->debugfs_mutex);
	watch = blk_trace_of(q);
	if (setting == ENABLE)
		return sysfs_emit(page, "%d\n", !!watch);
	if (!watch)
		return sysfs_emit(page, "disabled\n");
	if (setting == ACT_MASK)
		return show_categories(page, watch->categories);
	if (setting == PID)
		return show_pid(page, trace_pid_to_user(watch->pid));
	return sysfs_emit(page, "%llu\n",
			  setting == START_LBA ? watch->first_sector : watch->last_sector);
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

static int parse(enum setting setting, const char *page, u64 *value, struct refusal *why)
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

static int apply(struct block_device *bdev, enum setting setting, u64 value)
{
	struct request_queue *q = bdev_get_queue(bdev);
	struct blk_trace *old, *watch;

	guard(mutex)(&q->debugfs_mutex);
	if (setting == ENABLE && !value) {
		blk_trace_detach(q);
		return 0;
	}
	old = blk_trace_of(q);
	watch = old ?: blk_trace_alloc(bdev->bd_dev, bdev);
	if (!watch)
		return -ENOMEM;

	if (setting == ACT_MASK)
		WRITE_ONCE(watch->categories, value);
	else if (setting == PID)
		WRITE_ONCE(watch->pid, value);
	else if (setting == START_LBA)
		WRITE_ONCE(watch->first_sector, value);
	else if (setting == END_LBA)
		WRITE_ONCE(watch->last_sector, value);
	return old ? 0 : blk_trace_attach(q, watch);
}

static ssize_t store(struct device *dev, struct device_attribute *attribute, const char *page,
		     size_t count)
{
	enum setting setting = container_of(attribute, struct setting_attribute, attribute)->setting;
	struct refusal why = {};
	u64 value;
	int err = trace_check_encoding(page, count, NULL, &why) ?: parse(setting, page, &value, &why) ?:
		  apply(dev_to_bdev(dev), setting, value);

	return blk_trace_log_error(err, page, &why) ?: count;
}

#define SETTING(name, setting) \
	(&(&(struct setting_attribute){ __ATTR(name, 0644, show, store), setting })->attribute.attr)

static struct attribute *attributes[] = {
	SETTING(enable, ENABLE), SETTING(act_mask, ACT_MASK), SETTING(pid, PID),
	SETTING(start_lba, START_LBA), SETTING(end_lba, END_LBA), NULL
};

struct attribute_group blk_trace_attr_group = { .name = "trace", .attrs = attributes };
