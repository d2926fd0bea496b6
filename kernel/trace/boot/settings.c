// SPDX-License-Identifier: GPL-2.0
/* Settings that both the command line and bootconfig make. */
#include <linux/ftrace.h>
#include <linux/security.h>

#include "boot/boot.h"
#include "events/events.h"
#include "tracers/function/filters.h"

bool boot_chose_clock __initdata;

void __init boot_apply(struct trace_array *tr, const char *parameter, char *item, boot_setter apply)
{
	struct refusal why = {};
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	err = err ? refuse(&why, err, "the kernel is locked down") : apply(tr, item, &why);
	if (err && why.text[0])
		pr_warn("tracing: %s: %s\n", parameter, why.text);
	else if (err)
		pr_warn("tracing: %s: '%s' failed with %pe\n", parameter, item, ERR_PTR(err));
}

int __init boot_set_tracer(struct trace_array *tr, char *name, struct refusal *why)
{
	const struct tracer *tracer = tracer_find(name);

	if (!tracer)
		return refuse(why, -EINVAL, "no tracer is called '%s'", name);
	return instance_set_tracer(tr, tracer, why);
}

int __init boot_set_clock(struct trace_array *tr, char *name, struct refusal *why)
{
	const struct named_clock *clock = named_clock_find(name);

	if (!clock)
		return refuse(why, -EINVAL, "no clock is called '%s'", name);
	instance_set_clock(tr, clock);
	boot_chose_clock |= tr == &top_instance;
	return 0;
}

int __init boot_set_option(struct trace_array *tr, char *word, struct refusal *why)
{
	size_t negated = str_has_prefix(word, "no");
	const struct trace_option *option = option_find(word + negated);

	if (!option)
		return refuse(why, -EINVAL, "no option is called '%s'", word);
	return option_set(tr, option->bit, !negated, why);
}

static int __init choose_functions(struct trace_array *tr, char *pattern, bool wanted,
				   struct refusal *why)
{
	int err = -ENODEV;

#ifdef CONFIG_FUNCTION_TRACER
	struct ftrace_ops ops = { .filters = instance_filters(tr) };

	err = (wanted ? ftrace_set_filter : ftrace_set_notrace)(&ops, pattern, strlen(pattern), 0);
#endif
	return err ? refuse(why, err, "'%s' matches no function", pattern) : 0;
}

int __init boot_add_filter(struct trace_array *tr, char *pattern, struct refusal *why)
{
	return choose_functions(tr, pattern, true, why);
}

int __init boot_add_notrace(struct trace_array *tr, char *pattern, struct refusal *why)
{
	return choose_functions(tr, pattern, false, why);
}

int __init boot_switch_events(struct trace_array *tr, char *text, struct refusal *why)
{
	return events_switch_word(tr, event_word_parse(text), why);
}

int __init boot_add_trigger(struct trace_event_file *file, char *text, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	return trace_txn_end(&txn, triggers_order(&txn, file, text, why), why);
}

int __init boot_parse_size(const char *text, unsigned long *bytes, struct refusal *why)
{
	char *end;
	unsigned long long size = memparse(text, &end);

	if (!size || *end)
		return refuse(why, -EINVAL, "'%s' is not a size, such as 4M", text);
	*bytes = size;
	return 0;
}

int __init boot_check_instance_name(const char *name, struct refusal *why)
{
	if (!*name || strchr(name, '/') || *name == '.')
		return refuse(why, -EINVAL, "'%s' cannot be the name of a folder", name);
	if (instance_find(name))
		return refuse(why, -EEXIST, "the instance '%s' is there already", name);
	return 0;
}
