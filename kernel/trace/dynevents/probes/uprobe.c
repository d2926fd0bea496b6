// SPDX-License-Identifier: GPL-2.0
/* The place PATH:OFFSET[%return][(COUNTER)]. The host sets the breakpoints and steps over them. */
#include <linux/slab.h>

#include "dynevents/probes/uprobe.h"

static void release(struct probe *probe)
{
	path_put(&to_uprobe(probe)->file.path);
	kfree(to_uprobe(probe)->at.file);
}

static int check_file(const struct probe_path *file, const char *name, struct refusal *why)
{
	/* Only the lack of memory, or a fatal signal, keeps a name from being looked up. */
	if (!file)
		return -ENOMEM;
	if (file->err == -ENOENT)
		return refuse_at(why, name, file->err, "no such file: '%.180s'", name);
	if (file->err)
		return refuse_at(why, name, file->err, "cannot look up '%.160s': %pe", name,
				 ERR_PTR(file->err));
	if (!file->inode)
		return refuse_at(why, name, -EINVAL, "'%.160s' is not a regular file", name);
	return 0;
}

int probe_uprobe_set_place(struct probe *probe, const struct uprobe_place *at,
			   const struct probe_path *file, struct refusal *why)
{
	struct trace_uprobe *user = to_uprobe(probe);
	char counter[sizeof("(0x)") + 16] = "";
	int err = check_file(file, at->file, why);

	if (err)
		return err;
	mutex_init(&user->lock);
	user->file = *file;
	path_get(&file->path);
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
static int parse_place(char *text, struct uprobe_place *at, struct probe *probe, struct refusal *why)
{
	char *rest = strrchr(text, ':'), *offset;
	int err;

	if (!rest)
		return refuse_at(why, text, -EINVAL, "'%.160s' is not PATH:OFFSET", text);
	*rest++ = '\0';
	*at = (struct uprobe_place){ .file = text };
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
static int check_counter(const struct trace_uprobe *new, const char *text, struct refusal *why)
{
	struct probe *probe;

	for_each_probe(probe, &probe_uprobe_kind) {
		const struct trace_uprobe *old = to_uprobe(probe);

		if (old->at.offset == new->at.offset && old->at.counter != new->at.counter &&
		    !probe->line.leaving && old->file.inode == new->file.inode)
			return refuse_at(why, text, -EINVAL,
					 "'%.64s' probes this instruction with the reference counter 0x%lx",
					 probe_call(probe)->name, old->at.counter);
	}
	return 0;
}

static void name_after(char name[MAX_EVENT_NAME], const struct uprobe_place *at)
{
	const char *base = kbasename(at->file);

	snprintf(name, MAX_EVENT_NAME, "p_%.*s_0x%lx", (int)strcspn(base, ".-_"), base, at->offset);
}

static int parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct uprobe_place at;
	int err;

	err = parse_place(request->place, &at, probe, why) ?:
	      probe_uprobe_set_place(probe, &at, probe_paths_find(request->files, at.file), why);
	if (err)
		return err;

	name_after(request->name, &at);
	request->scope.offers = FETCH_FL_REGS | FETCH_FL_STACK | FETCH_FL_USER;
	return check_counter(to_uprobe(probe), request->place, why) ?:
	       probe_paths_check(request->files, &at, why);
}

/* A probe of that event, for probe_put(), if the event is on. */
static struct probe *get_armed(const char *group, const char *name)
{
	struct dynevent *event;
	struct probe *probe;

	guard(mutex)(&trace_mutex);
	event = dynevent_find(&probe_uprobe_kind.dynamic, group, name);
	probe = event ? probe_of_call(&event->call) : NULL;
	return probe && probe->armed ? probe_get(probe) : NULL;
}

/* A line that cannot be read is left for parse() to refuse. */
int probe_uprobe_try_def(char *head, char *place, const struct probe_path *file, struct uprobe_place *at,
			 struct refusal *why)
{
	char usual[MAX_EVENT_NAME], *given = strchr(head, ':');
	const char *group = probe_uprobe_kind.group, *name = usual;
	struct probe spelt = {}, *sibling;
	int err;

	if (parse_place(place, at, &spelt, why) ||
	    (given && dynevent_parse_name(given + 1, &group, &name, why)))
		return 0;
	name_after(usual, at);
	probe_sanitize_name(usual);
	sibling = get_armed(group, name);
	if (!sibling)
		return 0;
	err = probe_uprobe_try(sibling, at, file, why);
	probe_put(sibling);
	return err;
}

/* The listing pads the offset with zeroes, which a removal need not. */
static bool is_at(const struct probe *probe, const char *word)
{
	const struct uprobe_place *own = &to_uprobe(probe)->at;
	size_t len = str_has_prefix(word, own->file);
	struct probe spelt = {};
	struct uprobe_place at;
	char rest[80];

	return len && strscpy(rest, word + len) > 0 && !parse_place(rest, &at, &spelt, NULL) &&
	       !*at.file && at.offset == own->offset && at.counter == own->counter;
}

bool probe_is_uprobe_def(const char *line)
{
	return (*line == 'p' || *line == 'r') && probe_has_path(line);
}

static int create(struct trace_txn *txn, char *text, struct refusal *why)
{
	if (!probe_is_uprobe_def(text))
		return -ECANCELED;
	return probe_create(&probe_uprobe_kind, txn, text, why);
}

struct probe_kind probe_uprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_uprobe", create,
				       .prepare = probe_paths_add, .unprepare = probe_paths_free,
				       .events.perf_changed = probe_uprobe_perf_changed,
				       .events.confirm = probe_uprobe_confirm,
				       .events.listeners_changed = probe_uprobe_refilter),
	.group = "uprobes",
	.size = sizeof(struct trace_uprobe),
	.call_flags = TRACE_EVENT_FL_UPROBE,
	.user = true,
	.parse = parse,
	.arm = probe_uprobe_arm,
	.disarm = probe_uprobe_disarm,
	.uproot = probe_uprobe_unregister,
	.free = release,
	.is_at = is_at,
};

static int __init register_uprobe_kind(void)
{
	dynevent_kind_register(&probe_uprobe_kind.dynamic);
	return 0;
}
core_initcall(register_uprobe_kind);
