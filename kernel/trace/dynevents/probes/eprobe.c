// SPDX-License-Identifier: GPL-2.0
/*
 * Event probes, which fetch their arguments from the record of another event. Each listens to
 * that event through a standalone event file, so the event's enable state, filter and PID list
 * in any instance do not affect it.
 */
#include <linux/slab.h>

#include "dynevents/probes/probes.h"
#include "events/trigger/trigger.h"

struct trace_eprobe {
	struct probe probe;
	struct trace_event_file file;
	struct event_filter *filter;
	struct eprobe_trigger *listener;	/* while armed */
};

/* A trigger cannot be reattached until a grace period has passed, so each arm() allocates one. */
struct eprobe_trigger {
	struct trigger trigger;
	struct probe *probe;
	struct rcu_head rcu;
};

static struct trace_eprobe *to_eprobe(const struct probe *probe)
{
	return container_of(probe, struct trace_eprobe, probe);
}

static int compile_condition(struct trace_eprobe *ep, const char *condition, struct refusal *why)
{
	struct event_filter *filter;

	if (!*condition)
		return refuse_at(why, condition + 1, -EINVAL, "a filter must follow the 'if'");
	filter = event_filter_compile(ep->file.call, condition, why);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	ep->filter = filter;
	return 0;
}

/* GROUP.EVENT or GROUP/EVENT */
static int eprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	char *name = request->place, *group = strsep(&name, "./");
	struct trace_eprobe *ep = to_eprobe(probe);
	struct trace_event_call *source;

	if (!*group || !name || !*name)
		return refuse(why, -EINVAL, "an event probe's place is GROUP.EVENT");
	source = event_find(group, name);
	if (!source || !event_can_enable(source))
		return refuse(why, -ENODEV, "no event is called '%.64s.%.64s'; see available_events",
			      group, name);
	if (source->flags & (TRACE_EVENT_FL_UKPROBE | TRACE_EVENT_FL_EPROBE))
		return refuse(why, -ENODEV, "'%s.%s' is a probe itself: give it the argument instead",
			      group, name);

	event_standalone_init(&ep->file, source);
	probe->def.source = source;
	probe->place = kasprintf(GFP_KERNEL, "%s.%s", group, name);
	strscpy(request->name, name);
	request->scope.event = source;
	return request->condition ? compile_condition(ep, request->condition, why) : 0;
}

static void eprobe_trigger_fire(struct trigger *trigger, struct trigger_hit *hit)
{
	probe_fire(container_of(trigger, struct eprobe_trigger, trigger)->probe,
		   &(struct probe_hit){ .record = hit->record, .frame = hit->ip });
}

static int eprobe_arm(struct probe *probe)
{
	struct eprobe_trigger *listener __free(kfree) = kzalloc(sizeof(*listener), GFP_KERNEL);
	struct trace_eprobe *ep = to_eprobe(probe);
	int err;

	if (!listener)
		return -ENOMEM;
	listener->probe = probe;
	listener->trigger.fire = eprobe_trigger_fire;
	listener->trigger.filter = ep->filter;
	err = event_trigger_attach(&listener->trigger, &ep->file, NULL);
	if (!err)
		ep->listener = no_free_ptr(listener);
	return err;
}

static void eprobe_disarm(struct probe *probe)
{
	struct eprobe_trigger *listener = to_eprobe(probe)->listener;

	event_trigger_detach(&listener->trigger);
	kfree_rcu(listener, rcu);
}

static void eprobe_unregister(struct list_head *probes)
{
	struct probe *probe;

	for_each_probe_in(probe, probes)
		event_standalone_exit(&to_eprobe(probe)->file);
}

static void eprobe_free(struct probe *probe)
{
	event_filter_free(to_eprobe(probe)->filter);
}

static bool eprobe_match_place(const struct probe *probe, const char *word)
{
	const struct trace_event_call *source = probe->def.source;
	size_t len = str_has_prefix(word, event_system(source));

	return len && word[len] == '/' && !strcmp(word + len + 1, trace_event_name(source));
}

static struct probe_kind eprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("event_probe"),
	.letters = "e",
	.group = "eprobes",
	.size = sizeof(struct trace_eprobe),
	.call_flags = TRACE_EVENT_FL_EPROBE,
	.no_address = true,
	.conditional = true,
	.parse = eprobe_parse,
	.arm = eprobe_arm,
	.disarm = eprobe_disarm,
	.unreg = eprobe_unregister,
	.free = eprobe_free,
	.match_place = eprobe_match_place,
};

static int __init eprobe_kind_init(void)
{
	dynevent_kind_register(&eprobe_kind.dynamic);
	return 0;
}
core_initcall(eprobe_kind_init);
