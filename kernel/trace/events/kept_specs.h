/* SPDX-License-Identifier: GPL-2.0 */
/* The specs that an instance keeps for modules. See kept_specs.c. All need trace_mutex. */
#ifndef _TRACE_EVENTS_KEPT_SPECS_H
#define _TRACE_EVENTS_KEPT_SPECS_H

#include "events/events.h"

#define MODULE_MARK ":mod:"

struct kept_spec {
	struct list_head link;
	struct event_spec spec;
	bool loaded;		/* it has been applied to its module, which is still there */
	char text[];		/* as set_event lists it, then a copy that @spec points into */
};

int event_kept_add(struct list_head *specs, const struct event_spec *spec, bool loaded,
		   struct refusal *why);
int event_kept_remove(struct list_head *specs, const struct event_spec *spec, struct refusal *why);
int event_kept_copy(struct list_head *to, const struct list_head *from);
void event_kept_free(struct list_head *specs);
void event_kept_unload(struct trace_array *tr, const char *module);

#endif /* _TRACE_EVENTS_KEPT_SPECS_H */
