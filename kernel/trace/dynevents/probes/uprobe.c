// SPDX-License-Identifier: GPL-2.0
/* The place PATH:OFFSET[%return][(COUNTER)]. The host sets the breakpoints and steps over them. */
#include <linux/slab.h>

#include "dynevents/probes/uprobe.h"

static void release(struct probe *probe)
{
	path_put(&user_probe_of(probe)->file.path);
	kfree(user_probe_of(probe)->at.file);
}

static int check_file(const struct found_file *file, const char *name, struct refusal *why)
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

int uprobe_set_place(struct probe *probe, const struct user_place *at,
		     const struct found_file *file, struct refusal *why)
{
	struct user_probe *user = user_probe_of(probe);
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
		    !probe->line.leaving && old->file.inode == new->file.inode)
			return refuse_at(why, text, -EINVAL,
					 "'%.64s' probes this instruction with the reference counter 0x%lx",
					 probe_call(probe)->name, old->at.counter);
	}
	return 0;
}

static void name_after(char name[MAX_EVENT_NAME], const struct user_place *at)
{
	const char *base = kbasename(at->file);

	snprintf(name, MAX_EVENT_NAME, "p_%.*s_0x%lx", (int)strcspn(base, ".-_"), base, at->offset);
}

static int parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct user_place at;
	int err;

	err = parse_place(request->place, &at, probe, why) ?:
	      uprobe_set_place(probe, &at, uprobe_files_get(request->files, at.file), why);
	if (err)
		return err;

	name_after(request->name, &at);
	request->scope.offers = OFFERS_REGISTERS | OFFERS_STACK | OFFERS_USER;
	return check_counter(user_probe_of(probe), request->place, why) ?:
	       uprobe_files_check(request->files, &at, why);
}

/* A probe of that event, for probe_put(), if the event is on. */
static struct probe *get_armed(const char *group, const char *name)
{
	struct dynamic_event *event;
	struct probe *probe;

	guard(mutex)(&trace_mutex);
	event = dynamic_find(&uprobe_kind.dynamic, group, name);
	probe = event ? probe_of_call(&event->call) : NULL;
	return probe && probe->armed ? probe_get(probe) : NULL;
}

/* A line that cannot be read is left for parse() to refuse. */
int uprobe_try_line(char *head, char *place, const struct found_file *file, struct user_place *at,
		    struct refusal *why)
{
	char usual[MAX_EVENT_NAME], *given = strchr(head, ':');
	const char *group = uprobe_kind.group, *name = usual;
	struct probe spelt = {}, *sibling;
	int err;

	if (parse_place(place, at, &spelt, why) ||
	    (given && dynamic_parse_name(given + 1, &group, &name, why)))
		return 0;
	name_after(usual, at);
	probe_mend_name(usual);
	sibling = get_armed(group, name);
	if (!sibling)
		return 0;
	err = uprobe_try(sibling, at, file, why);
	probe_put(sibling);
	return err;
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

bool uprobe_is_defined_by(const char *line)
{
	return (*line == 'p' || *line == 'r') && probe_names_file(line);
}

static int create(struct trace_txn *txn, char *text, struct refusal *why)
{
	if (!uprobe_is_defined_by(text))
		return -ECANCELED;
	return probe_create(&uprobe_kind, txn, text, why);
}

struct probe_kind uprobe_kind = {
	.dynamic = PROBE_DYNAMIC_KIND("trace_uprobe", create,
				      .prepare = uprobe_files_add, .unprepare = uprobe_files_free,
				      .events.perf_changed = uprobe_perf_changed,
				      .events.confirm = uprobes_confirm,
				      .events.listeners_changed = uprobe_listeners_changed),
	.group = "uprobes",
	.size = sizeof(struct user_probe),
	.call_flags = TRACE_EVENT_FL_UPROBE,
	.user = true,
	.parse = parse,
	.arm = uprobe_arm,
	.disarm = uprobe_disarm,
	.uproot = uprobes_uproot,
	.free = release,
	.is_at = is_at,
};

static int __init register_uprobe_kind(void)
{
	dynamic_kind_register(&uprobe_kind.dynamic);
	return 0;
}
core_initcall(register_uprobe_kind);
