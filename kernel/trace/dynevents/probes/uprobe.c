// SPDX-License-Identifier: GPL-2.0
/*
 * Uprobe events. The place is PATH:OFFSET[%return][(COUNTER)]. The host sets the breakpoints
 * and single-steps the instructions.
 */
#include <linux/slab.h>

#include "dynevents/probes/uprobe.h"

static void trace_uprobe_free(struct probe *probe)
{
	path_put(&to_uprobe(probe)->file.path);
	kfree(to_uprobe(probe)->at.file);
}

static int check_file(const struct probe_path *file, const char *name, struct refusal *why)
{
	/* A name is left without a lookup only for lack of memory, or after a fatal signal. */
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
	struct trace_uprobe *up = to_uprobe(probe);
	char counter[sizeof("(0x)") + 16] = "";
	int err = check_file(file, at->file, why);

	if (err)
		return err;
	mutex_init(&up->lock);
	up->file = *file;
	path_get(&file->path);
	if (at->counter)
		snprintf(counter, sizeof(counter), "(0x%lx)", at->counter);
	up->at = *at;
	up->at.file = kstrdup(at->file, GFP_KERNEL);
	probe->letter = probe->returns ? 'r' : 'p';
	probe->place = kasprintf(GFP_KERNEL, "%s:0x%0*lx%s", at->file, BITS_PER_LONG / 4, at->offset,
				 counter);
	return up->at.file && probe->place ? 0 : -ENOMEM;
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

/* Modifies @text. A "%return" sets probe->returns. */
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

/* The host allows one counter for each instruction, but would only refuse another on arming. */
static int check_counter(const struct trace_uprobe *new, const char *text, struct refusal *why)
{
	struct probe *probe;

	for_each_probe(probe, &probe_uprobe_kind) {
		const struct trace_uprobe *old = to_uprobe(probe);

		if (old->at.offset == new->at.offset && old->at.counter != new->at.counter &&
		    !probe->def.removing && old->file.inode == new->file.inode)
			return refuse_at(why, text, -EINVAL,
					 "'%.64s' probes this instruction with the reference counter 0x%lx",
					 probe_call(probe)->name, old->at.counter);
	}
	return 0;
}

static void default_name(char name[MAX_EVENT_NAME], const struct uprobe_place *at)
{
	const char *base = kbasename(at->file);

	snprintf(name, MAX_EVENT_NAME, "p_%.*s_0x%lx", (int)strcspn(base, ".-_"), base, at->offset);
}

static int trace_uprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct uprobe_place at;
	int err;

	err = parse_place(request->place, &at, probe, why) ?:
	      probe_uprobe_set_place(probe, &at, probe_paths_find(request->files, at.file), why);
	if (err)
		return err;

	default_name(request->name, &at);
	request->scope.flags = FETCH_FL_REGS | FETCH_FL_STACK | FETCH_FL_USER;
	return check_counter(to_uprobe(probe), request->place, why) ?:
	       probe_paths_check(request->files, &at, why);
}

/* If the event is enabled, returns one of its probes, with a reference. */
static struct probe *get_armed(const char *group, const char *name)
{
	struct dynevent *event;
	struct probe *probe;

	guard(mutex)(&trace_mutex);
	event = dynevent_find(&probe_uprobe_kind.dynamic, group, name);
	probe = event ? probe_of_call(&event->call) : NULL;
	return probe && probe->armed ? probe_get(probe) : NULL;
}

/* Syntax errors are ignored here; trace_uprobe_parse() reports them later. */
int probe_uprobe_try_def(char *head, char *place, const struct probe_path *file,
			 struct uprobe_place *at, struct refusal *why)
{
	char fallback[MAX_EVENT_NAME], *given = strchr(head, ':');
	const char *group = probe_uprobe_kind.group, *name = fallback;
	struct probe dummy = {}, *sibling;
	int err;

	if (parse_place(place, at, &dummy, why) ||
	    (given && dynevent_parse_name(given + 1, &group, &name, why)))
		return 0;
	default_name(fallback, at);
	probe_sanitize_name(fallback);
	sibling = get_armed(group, name);
	if (!sibling)
		return 0;
	err = probe_uprobe_try(sibling, at, file, why);
	probe_put(sibling);
	return err;
}

/* The listing pads the offset with zeroes, but a removal command need not. */
static bool trace_uprobe_match(const struct probe *probe, const char *word)
{
	const struct uprobe_place *own = &to_uprobe(probe)->at;
	size_t len = str_has_prefix(word, own->file);
	struct probe dummy = {};
	struct uprobe_place at;
	char rest[80];

	return len && strscpy(rest, word + len) > 0 && !parse_place(rest, &at, &dummy, NULL) &&
	       !*at.file && at.offset == own->offset && at.counter == own->counter;
}

struct probe_kind probe_uprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_uprobe",
				       .prepare = probe_paths_add, .unprepare = probe_paths_free,
				       .events.perf_changed = probe_uprobe_perf_changed,
				       .events.confirm = probe_uprobe_confirm,
				       .events.listeners_changed = probe_uprobe_refilter),
	.letters = "pr",
	.group = "uprobes",
	.size = sizeof(struct trace_uprobe),
	.call_flags = TRACE_EVENT_FL_UPROBE,
	.user = true,
	.parse = trace_uprobe_parse,
	.arm = probe_uprobe_arm,
	.disarm = probe_uprobe_disarm,
	.unreg = probe_uprobe_unregister,
	.free = trace_uprobe_free,
	.match_place = trace_uprobe_match,
};

static int __init register_uprobe_kind(void)
{
	dynevent_kind_register(&probe_uprobe_kind.dynamic);
	return 0;
}
core_initcall(register_uprobe_kind);
