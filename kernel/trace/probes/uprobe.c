// SPDX-License-Identifier: GPL-2.0
/* The place PATH:OFFSET[%return][(COUNTER)]. The host sets the breakpoints and steps over them. */
#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/namei.h>
#include <linux/slab.h>
#include <linux/uprobes.h>

#include "probes/uprobe.h"
#include "trace_probe.h"

/* One arming. The host may walk through it after disarming, so the next is another. */
struct user_trap {
	struct uprobe_consumer consumer;
	struct user_probe *owner;
	struct uprobe *uprobe;
	struct llist_node spent;
};

static LLIST_HEAD(spent_traps);

static struct user_probe *owner_of(const struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct user_trap, consumer)->owner;
}

static struct inode *inode_of(const struct user_probe *user)
{
	return d_real_inode(user->path.dentry);
}

/* Whether perf may have the hit. The programs may sleep. */
static bool run_bpf(struct trace_event_call *call, const struct probe_hit *hit)
{
	struct uprobe_dispatch_data place = { .bp_addr = hit->ip };

	if (!IS_ENABLED(CONFIG_BPF_EVENTS))
		return true;
	current->utask->vaddr = (unsigned long)&place;
	/* The host calls its handlers as a reader of the kind that guards the array. */
	return bpf_prog_run_array_uprobe(rcu_dereference_raw(call->prog_array), hit->regs,
					 bpf_prog_run);
}

static int fire(struct user_probe *user, struct probe_hit *hit)
{
	struct trace_event_call *call = probe_call(&user->probe);
	unsigned int wanted = uprobe_wanted(call, current->mm);

	/* The breakpoint is somebody else's, or was inherited. */
	if (!wanted)
		return UPROBE_HANDLER_REMOVE;
	hit->file_base = hit->ip - user->at.offset;
	hit->unsampled = !(wanted & WANTED_BY_PERF) || !run_bpf(call, hit);
	probe_fire_user(&user->probe, hit);
	return 0;
}

static int on_breakpoint(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	struct probe_hit hit = { .ip = instruction_pointer(regs), .regs = regs };

	return fire(owner_of(consumer), &hit);
}

static bool wants_process(struct uprobe_consumer *consumer, struct mm_struct *mm)
{
	return uprobe_wanted(probe_call(&owner_of(consumer)->probe), mm);
}

static int before_return(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	if (!wants_process(consumer, current->mm))
		return UPROBE_HANDLER_REMOVE;
	/* The host will not await this one. */
	if (current->utask->depth >= MAX_URETPROBE_DEPTH)
		probe_miss(&owner_of(consumer)->probe);
	return 0;
}

static int on_return(struct uprobe_consumer *consumer, unsigned long function, struct pt_regs *regs)
{
	struct probe_hit hit = {
		.ip = function, .return_ip = instruction_pointer(regs), .regs = regs,
	};

	fire(owner_of(consumer), &hit);
	return 0;
}

/* The line was accepted long ago, and whoever enables the event learns only the errno. */
static int explain(const struct user_probe *user, int err)
{
	const char *place = user->probe.place, *reason = NULL;

	if (err == -ENOTSUPP || err == -ENOEXEC)
		reason = "there is no instruction here that the kernel can step over";
	else if (err == -EIO)
		reason = "the file is of a kind that cannot be mapped and patched";
	else if (err == -EINVAL && user->at.offset > i_size_read(inode_of(user)))
		reason = "the offset is past the end of the file";
	else if (err == -EINVAL)
		reason = "an offset is misaligned, or another user has a different counter here";
	if (reason)
		error_log_add(&top_instance.errors, uprobe_kind.dynamic.name, reason, place,
			      strlen(place), strlen(user->at.file) + 1);
	return err;
}

static int arm(struct probe *probe)
{
	struct user_trap *trap __free(kfree) = kzalloc(sizeof(*trap), GFP_KERNEL);
	struct user_probe *user = user_probe_of(probe);

	if (!trap)
		return -ENOMEM;
	trap->owner = user;
	trap->consumer.filter = wants_process;
	trap->consumer.handler = probe->returns ? before_return : on_breakpoint;
	trap->consumer.ret_handler = probe->returns ? on_return : NULL;
	trap->uprobe = uprobe_register(inode_of(user), user->at.offset, user->at.counter,
				       &trap->consumer);
	if (IS_ERR(trap->uprobe))
		return explain(user, PTR_ERR(trap->uprobe));
	user->trap = no_free_ptr(trap);
	return 0;
}

static void free_spent(struct work_struct *work)
{
	struct llist_node *batch = llist_del_all(&spent_traps);
	struct user_trap *trap, *next;

	if (batch)
		uprobe_unregister_sync();
	llist_for_each_entry_safe(trap, next, batch, spent)
		kfree(trap);
}

static DECLARE_WORK(reaper, free_spent);

static void disarm(struct probe *probe)
{
	struct user_probe *user = user_probe_of(probe);

	uprobe_unregister_nosync(user->trap->uprobe, &user->trap->consumer);
	llist_add(&user->trap->spent, &spent_traps);
	queue_work(system_unbound_wq, &reaper);
	user->trap = NULL;
}

int uprobes_apply(struct trace_event_call *call, bool add)
{
	struct probe *probe;
	int err = 0;

	for_each_probe_of(probe, call) {
		struct user_trap *trap = user_probe_of(probe)->trap;

		if (trap)
			err = uprobe_apply(trap->uprobe, &trap->consumer, add) ?: err;
	}
	return err;
}

/* Handlers may sleep, so RCU's grace period does not cover them. */
static void uproot(struct list_head *probes)
{
	flush_work(&reaper);
}

static void release(struct probe *probe)
{
	path_put(&user_probe_of(probe)->path);
	kfree(user_probe_of(probe)->at.file);
}

static int find_file(struct path *found, const char *file, struct refusal *why)
{
	struct path path;
	int err = kern_path(file, LOOKUP_FOLLOW, &path);

	if (err == -ENOENT)
		return refuse_at(why, file, err, "no such file: '%.180s'", file);
	if (err)
		return refuse_at(why, file, err, "cannot look up '%.160s': %pe", file, ERR_PTR(err));
	*found = path;
	if (!d_is_reg(path.dentry))
		return refuse_at(why, file, -EINVAL, "'%.160s' is not a regular file", file);
	return 0;
}

int uprobe_set_place(struct probe *probe, const struct user_place *at, struct refusal *why)
{
	struct user_probe *user = user_probe_of(probe);
	char counter[sizeof("(0x)") + 16] = "";
	int err = find_file(&user->path, at->file, why);

	if (err)
		return err;
	if (at->counter)
		snprintf(counter, sizeof(counter), "(0x%lx)", at->counter);
	user->at = *at;
	user->at.file = kstrdup(at->file, GFP_KERNEL);
	probe->letter = probe->returns ? 'r' : 'p';
	probe->place = kasprintf(GFP_KERNEL, "%s:0x%0*lx%s", at->file, BITS_PER_LONG / 4, at->offset,
				 counter);
	return user->at.file && probe->place ? 0 : -ENOMEM;
}

/* @text is what follows the '('. */
static int parse_counter(char *text, unsigned long *counter, struct refusal *why)
{
	char *end = strchrnul(text, ')');

	if (!*end)
		return refuse_at(why, end, -EINVAL, "the reference counter '%.64s' lacks its ')'",
				 text);
	if (end[1])
		return refuse_at(why, end + 1, -EINVAL,
				 "'%.64s' follows the reference counter, which must come last", end + 1);
	*end = '\0';
	if (kstrtoul(text, 0, counter))
		return refuse_at(why, text, -EINVAL,
				 "the reference counter's offset '%.64s' is not a number", text);
	return 0;
}

/* Cuts up @text. A "%return" is noted in @probe. */
static int parse_place(char *text, struct user_place *at, struct probe *probe, struct refusal *why)
{
	char *rest = strrchr(text, ':'), *offset;
	int err;

	if (!rest)
		return refuse_at(why, text, -EINVAL, "'%.160s' is not PATH:OFFSET", text);
	*rest++ = '\0';
	*at = (struct user_place){ .file = text };
	offset = strsep(&rest, "(");

	err = rest ? parse_counter(rest, &at->counter, why) : 0;
	err = err ?: probe_parse_return(probe, offset, why);
	if (!err && kstrtoul(offset, 0, &at->offset))
		return refuse_at(why, offset, -EINVAL,
				 "'%.64s' is not an offset in the file; 'perf probe -x' finds that of a function",
				 offset);
	return err;
}

/* The host keeps one counter for an instruction, and would refuse another only when it is armed. */
static int check_counter(const struct user_probe *new, const char *text, struct refusal *why)
{
	struct probe *probe;

	for_each_probe(probe, &uprobe_kind) {
		const struct user_probe *old = user_probe_of(probe);

		if (old->at.offset == new->at.offset && old->at.counter != new->at.counter &&
		    !probe->line.leaving && inode_of(old) == inode_of(new))
			return refuse_at(why, text, -EINVAL,
					 "'%.64s' probes this instruction with the reference counter 0x%lx",
					 probe_call(probe)->name, old->at.counter);
	}
	return 0;
}

static int parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct user_place at;
	const char *base;
	int err;

	err = parse_place(request->place, &at, probe, why) ?: uprobe_set_place(probe, &at, why);
	if (err)
		return err;

	base = kbasename(at.file);
	snprintf(request->name, sizeof(request->name), "p_%.*s_0x%lx", (int)strcspn(base, ".-_"),
		 base, at.offset);
	request->scope.offers = OFFERS_REGISTERS | OFFERS_STACK | OFFERS_USER;
	return check_counter(user_probe_of(probe), request->place, why);
}

/* The listing pads the offset with zeroes, which a removal need not. */
static bool is_at(const struct probe *probe, const char *word)
{
	const struct user_place *own = &user_probe_of(probe)->at;
	size_t len = str_has_prefix(word, own->file);
	struct probe spelt = {};
	struct user_place at;
	char rest[80];

	return len && strscpy(rest, word + len) > 0 && !parse_place(rest, &at, &spelt, NULL) &&
	       !*at.file && at.offset == own->offset && at.counter == own->counter;
}

static int create(struct dynamic_batch *batch, char *text, struct refusal *why)
{
	if ((*text != 'p' && *text != 'r') || !probe_names_file(text))
		return -ECANCELED;
	return probe_create(&uprobe_kind, batch, text, why);
}

struct probe_kind uprobe_kind = {
	.dynamic = PROBE_DYNAMIC_KIND("trace_uprobe", create,
				      .events.perf_changed = uprobe_perf_changed,
				      .events.files_changed = uprobe_files_changed),
	.group = "uprobes",
	.size = sizeof(struct user_probe),
	.call_flags = TRACE_EVENT_FL_UPROBE,
	.user = true,
	.parse = parse,
	.arm = arm,
	.disarm = disarm,
	.uproot = uproot,
	.free = release,
	.is_at = is_at,
};

static int __init register_uprobe_kind(void)
{
	dynamic_kind_register(&uprobe_kind.dynamic);
	return 0;
}
core_initcall(register_uprobe_kind);
