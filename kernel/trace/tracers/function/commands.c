// SPDX-License-Identifier: GPL-2.0
/*
 * Function commands, such as "schedule:traceoff:3" in set_ftrace_filter.
 *
 * One ftrace_ops serves all the functions that have the same command with the same arguments
 * in an instance. Each function has its own count, which starts again when its module is
 * loaded again.
 */
#include <linux/hashtable.h>
#include <linux/sched/mm.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "core/action.h"
#include "lib/memory.h"
#include "lib/modules.h"
#include "tracers/function/commands.h"

/* What identifies a command: its action, its instance, and the event that it names. */
struct cmd_action {
	struct trace_action base;
	char *event;		/* "SYSTEM:EVENT", or empty */
};

/*
 * How many more times a command may run for one function. A function without a counter has no
 * limit. The counters of functions that have gone are freed when a module is loaded.
 */
struct cmd_counter {
	struct hlist_node link;
	unsigned long ip;
	atomic_long_t left;
	struct free_head free_head;
};

struct function_cmd {
	struct ftrace_ops ops;
	struct cmd_action action;
	struct list_head link;
	struct ftrace_filter draft;	/* its functions once the pending requests commit */
	bool has_draft;
	bool active;			/* the requests that created it have committed */
	DECLARE_HASHTABLE(counters, 10);
};

/* A parsed request to add a command to some functions, or to remove it from them. */
struct cmd_request {
	struct trace_change change;
	struct cmd_action action;
	struct ftrace_filter sites;
	struct function_cmd *cmd;	/* the command that it changes; set during the commit */
	long count;
	bool remove;
	char word[];			/* the functions, after the '!' of a removal */
};

static int end_requests(struct list_head *requests, int err, struct refusal *why);

/* Newest first. Changed under both trace_mutex and ftrace_lock. */
static LIST_HEAD(function_cmds);

static DEFINE_PER_CPU(int, command_guard);

static struct cmd_counter *counter_of(const struct function_cmd *cmd, unsigned long ip)
{
	struct cmd_counter *counter;

	hash_for_each_possible_rcu_notrace(cmd->counters, counter, link, ip)
		if (counter->ip == ip)
			return counter;
	return NULL;
}

static void command_hit(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct function_cmd *cmd = container_of(ops, struct function_cmd, ops);
	const struct trace_action *action = &cmd->action.base;
	int token = ftrace_guard_enter(&command_guard);

	if (token < 0)
		return;
	/* Pairs with the release in activate_cmd(): an active command has its counts set. */
	if (smp_load_acquire(&cmd->active) && !called_by_clock() && trace_action_is_due(action) &&
	    (!(action->type->flags & ACTION_RECORDS) || rb_is_on(action->tr->rb))) {
		struct cmd_counter *counter = counter_of(cmd, ip);

		if (!counter || trace_action_use_count(&counter->left))
			action->type->run(action, ip + MCOUNT_INSN_SIZE);
	}
	ftrace_guard_leave(&command_guard, token);
}

static bool same_action(const struct cmd_action *a, const struct cmd_action *b)
{
	return a->base.type == b->base.type && a->base.tr == b->base.tr && !strcmp(a->event, b->event);
}

static void release_action(struct cmd_action *action)
{
	trace_action_unbind(&action->base);
	kfree(action->event);
}

static struct function_cmd *find_cmd(const struct cmd_action *action)
{
	struct function_cmd *cmd;

	list_for_each_entry(cmd, &function_cmds, link)
		if (same_action(&cmd->action, action))
			return cmd;
	return NULL;
}

static int parse_command(struct cmd_request *req, const char *text, struct refusal *why)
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

	req->action.base.type = type;
	req->action.event = kstrndup(event, max(end - event, 0), GFP_KERNEL);
	if (!req->action.event)
		return -ENOMEM;
	req->count = type->flags & ACTION_ONCE ? 1 : ACTION_UNLIMITED;
	return *end && end[1] ? trace_action_parse_count(end + 1, &req->count, why) : 0;
}

/* Whether @req names functions that @filter has, or will have when their module is loaded. */
static bool names_some_of(const struct cmd_request *req, const struct ftrace_filter *filter)
{
	const struct ftrace_mod_word *word = req->sites.waiting;

	return ftrace_sites_overlap(ftrace_filter_sites(&req->sites), ftrace_filter_sites(filter)) ||
	       (word && ftrace_words_may_select(filter->waiting, &word->pattern));
}

/*
 * At least one of the functions must have the command that is to be removed, either now or
 * through an earlier request in the same transaction.
 */
static int check_removal(const struct cmd_request *req, const struct list_head *earlier,
			 const char *functions, struct refusal *why)
{
	const struct function_cmd *cmd = find_cmd(&req->action);
	const struct cmd_request *other;

	if (cmd && names_some_of(req, trace_function_cmd_sites(cmd)))
		return 0;
	list_for_each_entry(other, earlier, change.link)
		if (other->change.end == end_requests && !other->remove &&
		    same_action(&other->action, &req->action) && names_some_of(req, &other->sites))
			return 0;
	return refuse(why, cmd ? -EINVAL : -ENODEV, "'%s' has no '%s' command to remove",
		      functions, req->action.base.type->name);
}

static int select_sites(struct cmd_request *req, const struct list_head *earlier,
			const char *functions, enum ftrace_keep keep, struct refusal *why)
{
	int err;

	if (!*functions || *functions == '!')
		return refuse(why, -EINVAL, "'%s' needs a function before it",
			      req->action.base.type->name);

	guard(mutex)(&ftrace_lock);
	if (ftrace_disabled && !req->remove)
		return refuse(why, -ENODEV, "Function tracing is off after a fault; see dmesg");
	err = ftrace_filter_edit_keep(&req->sites, functions, keep, why);
	if (err)
		return err;
	if (req->sites.waiting)
		req->sites.waiting->count = req->count;
	return req->remove ? check_removal(req, earlier, functions, why) : 0;
}

static void free_request(struct cmd_request *req)
{
	scoped_guard(mutex, &ftrace_lock)
		ftrace_filter_clear(&req->sites);
	release_action(&req->action);
	kfree(req);
}

/**
 * trace_function_cmd_add - check a command and add it to a transaction
 * @txn: the transaction
 * @tr: the instance
 * @functions: a word for ftrace_filter_edit(); a leading '!' removes the command
 * @command: COMMAND[:ARGUMENT...][:COUNT]
 * @keep: whether a ":mod:" word for a loaded module holds for its next load
 * @why: receives the reason for an error
 *
 * Return: 0 or a negative errno.
 */
int trace_function_cmd_add(struct trace_txn *txn, struct trace_array *tr, const char *functions,
			   const char *command, enum ftrace_keep keep, struct refusal *why)
{
	size_t size = strlen(functions) + 1;
	struct cmd_request *req = kzalloc(struct_size(req, word, size), GFP_KERNEL);
	int err;

	lockdep_assert_held(&trace_mutex);
	if (!req)
		return -ENOMEM;
	req->action.base.tr = tr;
	req->remove = *functions == '!';
	memcpy(req->word, functions, size);

	err = parse_command(req, command, why) ?:
	      select_sites(req, &txn->changes, functions + req->remove, keep, why);
	if (!err && !req->remove)
		err = trace_action_bind(&req->action.base, req->action.event, why);
	if (err)
		free_request(req);
	else
		trace_txn_add(txn, &req->change, end_requests);
	return err;
}

/* A new counter is unlimited, so adding it has no effect until its count is set. */
static struct cmd_counter *new_counter(struct function_cmd *cmd, unsigned long ip, gfp_t gfp)
{
	struct cmd_counter *counter = kmalloc(sizeof(*counter), gfp);

	if (!counter)
		return NULL;
	counter->ip = ip;
	atomic_long_set(&counter->left, ACTION_UNLIMITED);
	hash_add_rcu(cmd->counters, &counter->link, ip);
	return counter;
}

static int add_counter(const struct cmd_request *req, unsigned long ip)
{
	if (req->count == ACTION_UNLIMITED || counter_of(req->cmd, ip))
		return 0;
	return new_counter(req->cmd, ip, GFP_KERNEL) ? 0 : -ENOMEM;
}

static int set_count(const struct cmd_request *req, unsigned long ip)
{
	struct cmd_counter *counter = counter_of(req->cmd, ip);

	if (counter)
		atomic_long_set(&counter->left, req->count);
	return 0;
}

static int for_added_sites(const struct cmd_request *req,
			   int (*visit)(const struct cmd_request *req, unsigned long ip))
{
	const struct ftrace_sites *set = ftrace_filter_sites(&req->sites);
	struct ftrace_region *region;
	int err = 0;

	if (req->remove)
		return 0;
	for_each_ftrace_region(region)
		for (unsigned int i = ftrace_sites_next(set, region, 0); !err && i < region->count;
		     i = ftrace_sites_next(set, region, i + 1))
			err = visit(req, site_ip(region, i));
	return err;
}

/* Takes over the action of @req. register_if_new() registers the ftrace_ops later. */
static struct function_cmd *alloc_cmd(struct cmd_request *req)
{
	struct function_cmd *cmd = kvzalloc(sizeof(*cmd), GFP_KERNEL);

	if (!cmd)
		return NULL;
	cmd->ops.filters = ftrace_filters_new();
	if (!cmd->ops.filters) {
		kvfree(cmd);
		return NULL;
	}
	cmd->ops.func = command_hit;
	swap(cmd->action, req->action);
	list_add(&cmd->link, &function_cmds);
	return cmd;
}

static void unregister_cmd(struct function_cmd *cmd, struct list_head *removed)
{
	ftrace_unregister_locked(&cmd->ops);
	list_move(&cmd->link, removed);
}

static void free_cmds(struct list_head *removed)
{
	struct function_cmd *cmd, *next;
	struct cmd_counter *counter;
	struct hlist_node *tmp;
	int bucket;

	if (!list_empty(removed))
		ftrace_synchronize();
	list_for_each_entry_safe(cmd, next, removed, link) {
		hash_for_each_safe(cmd->counters, bucket, tmp, counter, link)
			kfree(counter);
		ftrace_filters_free(cmd->ops.filters);
		release_action(&cmd->action);
		kvfree(cmd);
	}
}

/* Apply @req to the words that its command keeps for modules. */
static int edit_words(const struct cmd_request *req, struct ftrace_filter *draft)
{
	int err;

	if (!req->remove && !req->sites.waiting)
		return 0;
	if (!req->remove)
		return ftrace_filter_add_word(draft, req->sites.waiting, NULL);
	err = draft->waiting ? ftrace_filter_edit(draft, req->word, NULL) : 0;
	/* An earlier request, or the unloading of a module, has left nothing to remove. */
	return err == -EINVAL ? 0 : err;
}

/* Allocate all the memory that @req needs, and apply it to its command's draft filter. */
static int prepare_request(struct cmd_request *req)
{
	struct function_cmd *cmd = find_cmd(&req->action);
	int err = 0;

	if (!cmd && req->remove)
		return 0;
	if (!req->remove && !enough_memory(1))
		return -ENOMEM;
	cmd = cmd ?: alloc_cmd(req);
	if (!cmd)
		return -ENOMEM;
	req->cmd = cmd;
	if (!cmd->has_draft)
		err = ftrace_filter_copy(&cmd->draft, trace_function_cmd_sites(cmd));
	cmd->has_draft = true;
	return err ?:
	       ftrace_filter_edit_set(&cmd->draft, ftrace_filter_sites(&req->sites), !req->remove) ?:
	       edit_words(req, &cmd->draft) ?: for_added_sites(req, add_counter);
}

/* The update can only fail for an ftrace_ops that redirects calls, which these never do. */
static void commit_draft(struct function_cmd *cmd)
{
	ftrace_filters_update(cmd->ops.filters, &cmd->ops.filters->filter, &cmd->draft);
	cmd->has_draft = false;
}

/* A command with a blank draft is not registered, since a blank filter means every function. */
static int register_if_new(struct function_cmd *cmd)
{
	if (cmd->active || ftrace_filter_blank(&cmd->draft))
		return 0;
	commit_draft(cmd);
	return ftrace_register_locked(&cmd->ops);
}

/* Returns false if the command has no function left, and waits for no module. */
static bool activate_cmd(struct function_cmd *cmd)
{
	const struct ftrace_filter *filter = cmd->has_draft ? &cmd->draft : trace_function_cmd_sites(cmd);
	const struct ftrace_sites *set = ftrace_filter_sites(filter);

	if (!set || (!ftrace_sites_overlap(set, set) && !filter->waiting))
		return false;
	if (cmd->has_draft)
		commit_draft(cmd);
	cmd->action.base.made_snapshot = false;
	/* Pairs with the acquire in command_hit(), which must see the counts that were set. */
	smp_store_release(&cmd->active, true);
	return true;
}

/* Either all the requests take effect, or none does. */
static int commit_requests(struct list_head *requests)
{
	struct function_cmd *cmd, *next;
	struct cmd_request *req;
	LIST_HEAD(removed);
	int err = 0;

	lockdep_assert_held(&trace_mutex);
	scoped_guard(mutex, &ftrace_lock) {
		list_for_each_entry(req, requests, change.link)
			err = err ?: prepare_request(req);
		list_for_each_entry_reverse(cmd, &function_cmds, link)
			err = err ?: register_if_new(cmd);
		list_for_each_entry(req, requests, change.link)
			err = err ?: for_added_sites(req, set_count);
		list_for_each_entry_safe(cmd, next, &function_cmds, link) {
			if (err ? !cmd->active : !activate_cmd(cmd))
				unregister_cmd(cmd, &removed);
			ftrace_filter_clear(&cmd->draft);
			cmd->has_draft = false;
		}
	}
	free_cmds(&removed);
	return err;
}

static int end_requests(struct list_head *requests, int err, struct refusal *why)
{
	struct cmd_request *req, *next;

	err = err ?: commit_requests(requests);
	if (err == -ENOSPC)
		refuse(why, err, "A command keeps at most %d words for modules", FTRACE_MOD_WORDS);
	list_for_each_entry_safe(req, next, requests, change.link)
		free_request(req);
	return err;
}

void trace_function_cmd_prune(void)
{
	LIST_HEAD(none);

	commit_requests(&none);
}

void trace_function_cmd_remove(struct trace_array *tr, const void *target)
{
	struct function_cmd *cmd, *next;
	LIST_HEAD(removed);

	lockdep_assert_held(&trace_mutex);
	scoped_guard(mutex, &ftrace_lock)
		list_for_each_entry_safe(cmd, next, &function_cmds, link)
			if (cmd->action.base.tr == tr && (!target || cmd->action.base.target == target))
				unregister_cmd(cmd, &removed);
	free_cmds(&removed);
}

/* Returns command @number of @tr, counting from 0, or NULL past the last one. */
const struct function_cmd *trace_function_cmd_at(const struct trace_array *tr, unsigned int number)
{
	const struct function_cmd *cmd;

	list_for_each_entry(cmd, &function_cmds, link)
		if (cmd->action.base.tr == tr && !number--)
			return cmd;
	return NULL;
}

const struct ftrace_filter *trace_function_cmd_sites(const struct function_cmd *cmd)
{
	return &cmd->ops.filters->filter;
}

long trace_function_cmd_count(const struct function_cmd *cmd, unsigned long ip)
{
	const struct cmd_counter *counter = counter_of(cmd, ip);

	return counter ? atomic_long_read(&counter->left) : ACTION_UNLIMITED;
}

/* Print the ":command:count" that follows the name of a function. */
void trace_function_cmd_show(struct seq_file *m, const struct function_cmd *cmd, long count)
{
	seq_printf(m, ":%s%s%s", cmd->action.base.type->name, *cmd->action.event ? ":" : "",
		   cmd->action.event);
	trace_action_show_count(m, count);
}

static void free_counter(struct free_head *free_head)
{
	kfree(container_of(free_head, struct cmd_counter, free_head));
}

static void drop_stale_counters(struct function_cmd *cmd)
{
	struct cmd_counter *counter;
	struct hlist_node *next;
	int bucket;

	hash_for_each_safe(cmd->counters, bucket, next, counter, link) {
		if (ftrace_filter_has(trace_function_cmd_sites(cmd), counter->ip, false))
			continue;
		hash_del_rcu(&counter->link);
		ftrace_defer_free(&counter->free_head, sizeof(*counter), free_counter);
	}
}

struct word_of_cmd {
	struct function_cmd *cmd;
	const struct ftrace_mod_word *word;
};

/* The function has the command already, and without a counter it would have no limit. */
static int restart_count(struct ftrace_region *region, unsigned int index, void *data)
{
	const struct word_of_cmd *at = data;
	struct cmd_counter *counter = counter_of(at->cmd, site_ip(region, index));

	if (!counter && at->word->count != ACTION_UNLIMITED)
		counter = new_counter(at->cmd, site_ip(region, index), GFP_KERNEL | __GFP_NOFAIL);
	if (counter)
		atomic_long_set(&counter->left, at->word->count);
	return 0;
}

static void restart_counts(struct function_cmd *cmd, struct ftrace_region *region)
{
	struct word_of_cmd at = { cmd };

	for_each_mod_word(at.word, trace_function_cmd_sites(cmd)->waiting) {
		if (!at.word->add || !ftrace_pattern_covers(&at.word->pattern, region))
			continue;
		/* The names may have been dropped since the filter was applied. */
		while (ftrace_region_match(region, at.word->pattern.function, restart_count, &at) < 0)
			memalloc_retry_wait(GFP_KERNEL);
	}
}

/* The commands' filters have taken in the module's functions, and none of those has run yet. */
static int count_on_load(struct notifier_block *block, unsigned long state, void *mod)
{
	struct ftrace_region *region;
	struct function_cmd *cmd;

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	guard(mutex)(&ftrace_lock);
	list_for_each_entry(cmd, &function_cmds, link) {
		for_each_ftrace_region(region)
			if (region->mod == mod)
				restart_counts(cmd, region);
		drop_stale_counters(cmd);
	}
	return NOTIFY_OK;
}

static struct notifier_block module_nb = { .notifier_call = count_on_load };

static void run_dump(const struct trace_action *action, unsigned long ip)
{
	ftrace_dump(action->type->on ? DUMP_ALL : DUMP_ORIG);
}

static struct trace_action_type dump_actions[] = {
	{ "dump", ACTION_COMMAND | ACTION_ONCE, .on = true, .run = run_dump },
	{ "cpudump", ACTION_COMMAND | ACTION_ONCE, .run = run_dump },
	{}
};

static int __init commands_init(void)
{
	trace_actions_register(dump_actions);
	return register_module_notifier(&module_nb);
}
core_initcall(commands_init);
