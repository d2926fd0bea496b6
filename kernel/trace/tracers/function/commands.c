// SPDX-License-Identifier: GPL-2.0
/*
 * Function commands. One hook serves all the functions that have the same
 * command with the same arguments in an instance; each function has its own count.
 */
#include <linux/hashtable.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "core/action.h"
#include "lib/memory.h"
#include "tracers/function/commands.h"

/* What is to be done, and where. */
struct action {
	struct trace_action what;
	char *event;		/* "SYSTEM:EVENT", or empty */
};

/* A function without one has no limit. It stays until its whole command goes. */
struct counter {
	struct hlist_node link;
	unsigned long ip;
	atomic_long_t left;
};

struct function_cmd {
	struct ftrace_ops ops;
	struct action action;
	struct list_head link;
	struct ftrace_filter draft;	/* its functions, once the present orders are carried out */
	bool drafted;
	bool in_force;			/* the orders that made it have been */
	DECLARE_HASHTABLE(counters, 10);
};

struct order {
	struct trace_change change;
	struct action action;
	struct ftrace_filter sites;
	struct function_cmd *armed;	/* that it changes, while it is being carried out */
	long count;
	bool remove;
};

static int end_orders(struct list_head *orders, int err, struct refusal *why);


/* Newest first. Changed under both trace_mutex and ftrace_lock. */
static LIST_HEAD(function_cmds);

static DEFINE_PER_CPU(int, command_guard);

static struct counter *counter_of(const struct function_cmd *armed, unsigned long ip)
{
	struct counter *counter;

	hash_for_each_possible_rcu_notrace(armed->counters, counter, link, ip)
		if (counter->ip == ip)
			return counter;
	return NULL;
}

static void command_hit(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct function_cmd *armed = container_of(ops, struct function_cmd, ops);
	const struct trace_action *action = &armed->action.what;
	int token = ftrace_guard_enter(&command_guard);

	if (token < 0)
		return;
	/* Pairs with the release in put_in_force(), which follows the counts. */
	if (smp_load_acquire(&armed->in_force) && !called_by_clock() && trace_action_is_due(action) &&
	    (!(action->type->flags & ACTION_RECORDS) || rb_is_on(action->tr->rb))) {
		struct counter *counter = counter_of(armed, ip);

		if (!counter || trace_action_use_count(&counter->left))
			action->type->run(action, ip + MCOUNT_INSN_SIZE);
	}
	ftrace_guard_leave(&command_guard, token);
}

static bool same_action(const struct action *a, const struct action *b)
{
	return a->what.type == b->what.type && a->what.tr == b->what.tr && !strcmp(a->event, b->event);
}

static void release_action(struct action *action)
{
	trace_action_unbind(&action->what);
	kfree(action->event);
}

static struct function_cmd *find_armed(const struct action *action)
{
	struct function_cmd *armed;

	list_for_each_entry(armed, &function_cmds, link)
		if (same_action(&armed->action, action))
			return armed;
	return NULL;
}

static int parse_command(struct order *order, const char *text, struct refusal *why)
{
	const char *end = strchrnul(text, ':'), *event = end + !!*end;
	const struct trace_action_type *type = trace_action_find(text, end - text, ACTION_COMMAND);

	if (!type)
		return refuse(why, -EINVAL, "No function command '%.*s'", (int)(end - text), text);
	for (int i = 0; type->flags & ACTION_NAMES_EVENT && i < 2; i++) {
		if (!*end)
			return refuse(why, -EINVAL, "'%s' needs 2 arguments", type->name);
		end = strchrnul(end + 1, ':');
	}

	order->action.what.type = type;
	order->action.event = kstrndup(event, max(end - event, 0), GFP_KERNEL);
	if (!order->action.event)
		return -ENOMEM;
	order->count = type->flags & ACTION_ONCE ? 1 : ACTION_UNLIMITED;
	return *end && end[1] ? trace_action_parse_count(end + 1, &order->count, why) : 0;
}

/* A removal must find its command on some of its functions, now or by an earlier order. */
static int check_removal(const struct order *order, const struct list_head *earlier,
			 const char *functions, struct refusal *why)
{
	const struct function_cmd *armed = find_armed(&order->action);
	const struct ftrace_sites *sites = ftrace_filter_sites(&order->sites);
	const struct order *other;

	if (armed && ftrace_sites_overlap(sites, ftrace_filter_sites(trace_function_cmd_sites(armed))))
		return 0;
	list_for_each_entry(other, earlier, change.link)
		if (other->change.end == end_orders && !other->remove &&
		    same_action(&other->action, &order->action) &&
		    ftrace_sites_overlap(sites, ftrace_filter_sites(&other->sites)))
			return 0;
	return refuse(why, armed ? -EINVAL : -ENODEV, "'%s' has no '%s' command to remove",
		      functions, order->action.what.type->name);
}

static int select_sites(struct order *order, const struct list_head *earlier,
			const char *functions, struct refusal *why)
{
	int err;

	if (!*functions || *functions == '!')
		return refuse(why, -EINVAL, "'%s' needs a function before it",
			      order->action.what.type->name);

	guard(mutex)(&ftrace_lock);
	if (ftrace_disabled && !order->remove)
		return refuse(why, -ENODEV, "Function tracing is off after a fault; see dmesg");
	err = ftrace_filter_edit(&order->sites, functions, why);
	if (err)
		return err;
	if (order->sites.waiting)
		return refuse(why, -EINVAL, "A command cannot wait for module '%s'",
			      order->sites.waiting->module);
	return order->remove ? check_removal(order, earlier, functions, why) : 0;
}

static void free_order(struct order *order)
{
	scoped_guard(mutex, &ftrace_lock)
		ftrace_filter_clear(&order->sites);
	release_action(&order->action);
	kfree(order);
}

/**
 * trace_function_cmd_add - check a command and add it to a transaction
 * @txn: the transaction
 * @tr: the instance
 * @functions: a word for ftrace_filter_edit(), after '!' to remove the command
 * @command: COMMAND[:ARGUMENT...][:COUNT]
 * @why: the reason for an error
 *
 * Return: 0 or an errno.
 */
int trace_function_cmd_add(struct trace_txn *txn, struct trace_array *tr, const char *functions,
			   const char *command, struct refusal *why)
{
	struct order *order = kzalloc(sizeof(*order), GFP_KERNEL);
	int err;

	if (!order)
		return -ENOMEM;
	order->action.what.tr = tr;
	order->remove = *functions == '!';

	err = parse_command(order, command, why) ?:
	      select_sites(order, &txn->changes, functions + order->remove, why);
	if (!err && !order->remove)
		err = trace_action_bind(&order->action.what, order->action.event, why);
	if (err)
		free_order(order);
	else
		trace_txn_add(txn, &order->change, end_orders);
	return err;
}

/* A new counter has no limit, and so changes nothing yet. */
static int add_counter(const struct order *order, unsigned long ip)
{
	struct counter *counter;

	if (order->count == ACTION_UNLIMITED || counter_of(order->armed, ip))
		return 0;
	counter = kmalloc(sizeof(*counter), GFP_KERNEL);
	if (!counter)
		return -ENOMEM;
	counter->ip = ip;
	atomic_long_set(&counter->left, ACTION_UNLIMITED);
	hash_add_rcu(order->armed->counters, &counter->link, ip);
	return 0;
}

static int set_count(const struct order *order, unsigned long ip)
{
	struct counter *counter = counter_of(order->armed, ip);

	if (counter)
		atomic_long_set(&counter->left, order->count);
	return 0;
}

static int for_added_sites(const struct order *order,
			   int (*visit)(const struct order *order, unsigned long ip))
{
	const struct ftrace_sites *set = ftrace_filter_sites(&order->sites);
	struct ftrace_region *region;
	int err = 0;

	if (order->remove)
		return 0;
	for_each_ftrace_region(region)
		for (unsigned int i = ftrace_sites_next(set, region, 0); !err && i < region->count;
		     i = ftrace_sites_next(set, region, i + 1))
			err = visit(order, site_ip(region, i));
	return err;
}

/* Takes over the order's action. The hook is registered once it has functions. */
static struct function_cmd *new_armed(struct order *order)
{
	struct function_cmd *armed = kvzalloc(sizeof(*armed), GFP_KERNEL);

	if (!armed)
		return NULL;
	armed->ops.filters = ftrace_filters_new();
	if (!armed->ops.filters) {
		kvfree(armed);
		return NULL;
	}
	armed->ops.func = command_hit;
	swap(armed->action, order->action);
	list_add(&armed->link, &function_cmds);
	return armed;
}

static void disarm(struct function_cmd *armed, struct list_head *disarmed)
{
	ftrace_unregister_locked(&armed->ops);
	list_move(&armed->link, disarmed);
}

static void free_disarmed(struct list_head *disarmed)
{
	struct function_cmd *armed, *next;
	struct counter *counter;
	struct hlist_node *tmp;
	int bucket;

	if (!list_empty(disarmed))
		ftrace_synchronize();
	list_for_each_entry_safe(armed, next, disarmed, link) {
		hash_for_each_safe(armed->counters, bucket, tmp, counter, link)
			kfree(counter);
		ftrace_filters_free(armed->ops.filters);
		release_action(&armed->action);
		kvfree(armed);
	}
}

/* Take all the memory that @order needs, and note it in its command's draft. */
static int prepare(struct order *order)
{
	struct function_cmd *armed = find_armed(&order->action);
	int err = 0;

	if (!armed && order->remove)
		return 0;
	if (!order->remove && !enough_memory(1))
		return -ENOMEM;
	armed = armed ?: new_armed(order);
	if (!armed)
		return -ENOMEM;
	order->armed = armed;
	if (!armed->drafted)
		err = ftrace_filter_copy(&armed->draft, trace_function_cmd_sites(armed));
	armed->drafted = true;
	return err ?: ftrace_filter_edit_set(&armed->draft, ftrace_filter_sites(&order->sites), !order->remove) ?:
	       for_added_sites(order, add_counter);
}

/* Only a hook that redirects could refuse. */
static void publish(struct function_cmd *armed)
{
	ftrace_filters_update(armed->ops.filters, &armed->ops.filters->filter, &armed->draft);
	armed->drafted = false;
}

/* A blank filter would mean every function. */
static int hook_if_new(struct function_cmd *armed)
{
	if (armed->in_force || ftrace_filter_blank(&armed->draft))
		return 0;
	publish(armed);
	return ftrace_register_locked(&armed->ops);
}

/* False if it has no function left, by the orders or because all were unloaded. */
static bool put_in_force(struct function_cmd *armed)
{
	const struct ftrace_sites *set = ftrace_filter_sites(armed->drafted ? &armed->draft :
									      trace_function_cmd_sites(armed));

	if (!set || !ftrace_sites_overlap(set, set))
		return false;
	if (armed->drafted)
		publish(armed);
	armed->action.what.made_snapshot = false;
	/* Pairs with the acquire in command_hit(). */
	smp_store_release(&armed->in_force, true);
	return true;
}

/* All take effect, or none. */
static int carry_out(struct list_head *orders)
{
	struct function_cmd *armed, *next;
	struct order *order;
	LIST_HEAD(disarmed);
	int err = 0;

	scoped_guard(mutex, &ftrace_lock) {
		list_for_each_entry(order, orders, change.link)
			err = err ?: prepare(order);
		list_for_each_entry_reverse(armed, &function_cmds, link)
			err = err ?: hook_if_new(armed);
		list_for_each_entry(order, orders, change.link)
			err = err ?: for_added_sites(order, set_count);
		list_for_each_entry_safe(armed, next, &function_cmds, link) {
			if (err ? !armed->in_force : !put_in_force(armed))
				disarm(armed, &disarmed);
			ftrace_filter_clear(&armed->draft);
			armed->drafted = false;
		}
	}
	free_disarmed(&disarmed);
	return err;
}

static int end_orders(struct list_head *orders, int err, struct refusal *why)
{
	struct order *order, *next;

	err = err ?: carry_out(orders);
	list_for_each_entry_safe(order, next, orders, change.link)
		free_order(order);
	return err;
}

void trace_function_cmd_prune(void)
{
	LIST_HEAD(none);

	carry_out(&none);
}

void trace_function_cmd_remove(struct trace_array *tr, const void *target)
{
	struct function_cmd *armed, *next;
	LIST_HEAD(disarmed);

	scoped_guard(mutex, &ftrace_lock)
		list_for_each_entry_safe(armed, next, &function_cmds, link)
			if (armed->action.what.tr == tr && (!target || armed->action.what.target == target))
				disarm(armed, &disarmed);
	free_disarmed(&disarmed);
}

/* The commands of @tr are numbered from 0. NULL past the last. */
const struct function_cmd *trace_function_cmd_at(const struct trace_array *tr, unsigned int number)
{
	const struct function_cmd *armed;

	list_for_each_entry(armed, &function_cmds, link)
		if (armed->action.what.tr == tr && !number--)
			return armed;
	return NULL;
}

const struct ftrace_filter *trace_function_cmd_sites(const struct function_cmd *armed)
{
	return &armed->ops.filters->filter;
}

/* What follows the name of the function at @ip. */
void trace_function_cmd_show(struct seq_file *m, const struct function_cmd *armed, unsigned long ip)
{
	const struct counter *counter = counter_of(armed, ip);

	seq_printf(m, ":%s%s%s", armed->action.what.type->name, *armed->action.event ? ":" : "",
		   armed->action.event);
	trace_action_show_count(m, counter ? atomic_long_read(&counter->left) : ACTION_UNLIMITED);
}

static void run_dump(const struct trace_action *action, unsigned long ip)
{
	ftrace_dump(action->type->on ? DUMP_ALL : DUMP_ORIG);
}

static struct trace_action_type dump_actions[] = {
	{ "dump", ACTION_COMMAND | ACTION_ONCE, .on = true, .run = run_dump },
	{ "cpudump", ACTION_COMMAND | ACTION_ONCE, .run = run_dump },
	{}
};

static int __init register_dump_actions(void)
{
	trace_actions_register(dump_actions);
	return 0;
}
core_initcall(register_dump_actions);
