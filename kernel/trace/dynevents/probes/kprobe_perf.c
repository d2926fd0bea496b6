// SPDX-License-Identifier: GPL-2.0
/* The local probes of perf's "kprobe" PMU, and BPF's queries about kprobe events. */
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "dynevents/probes/kprobe.h"
#include "trace_probe.h"

static struct probe *create_local_kprobe(const struct perf_event_attr *attr, const char *symbol,
					 bool on_return)
{
	struct probe *probe;
	int err;

	if (symbol && attr->probe_offset > UINT_MAX)
		return ERR_PTR(-EINVAL);
	probe = probe_new(&probe_kprobe_kind);
	if (!probe)
		return ERR_PTR(-ENOMEM);
	probe->returns = on_return;
	err = probe_kprobe_set_place(to_kprobe(probe), symbol, attr->kprobe_addr,
				     symbol ? attr->probe_offset : 0, NULL);
	/* A local probe is not listed, so nothing would register it when its module is loaded. */
	if (!err && !to_kprobe(probe)->address)
		err = -ENOENT;
	if (err) {
		probe_put(probe);
		return ERR_PTR(err);
	}
	err = probe_create_local(probe, symbol ?: "DUMMY_EVENT");
	return err ? ERR_PTR(err) : probe;
}

int perf_kprobe_init(struct perf_event *event, bool on_return)
{
	char *symbol __free(kfree) = NULL;
	struct probe *probe;
	int err;

	if (event->parent)
		return event_perf_inherit(event);
	if (event->attr.kprobe_func) {
		symbol = strndup_user(u64_to_user_ptr(event->attr.kprobe_func), KSYM_NAME_LEN);
		if (IS_ERR(symbol))
			return PTR_ERR(symbol) == -EINVAL ? -E2BIG : PTR_ERR(symbol);
	}

	guard(mutex)(&trace_mutex);
	probe = create_local_kprobe(&event->attr, symbol && *symbol ? symbol : NULL, on_return);
	if (IS_ERR(probe))
		return PTR_ERR(probe);
	err = event_perf_open(event, probe_call(probe));
	if (err)
		probe_destroy_local(probe_call(probe));
	return err;
}

void perf_kprobe_destroy(struct perf_event *event)
{
	event_perf_close(event, probe_destroy_local);
}

int bpf_get_kprobe_info(const struct perf_event *event, u32 *fd_type, const char **symbol,
			u64 *offset, u64 *address, unsigned long *missed, bool listed)
{
	const struct trace_kprobe *kp = to_kprobe(probe_of_call(event->tp_event));

	lockdep_assert_held(&trace_mutex);	/* until the caller has copied @symbol */
	*fd_type = kp->probe.returns ? BPF_FD_TYPE_KRETPROBE : BPF_FD_TYPE_KPROBE;
	*symbol = kp->symbol;
	*offset = kp->offset;
	*address = kallsyms_show_value(current_cred()) ? (unsigned long)kp->kprobe.addr : 0;
	if (missed)
		*missed = probe_misses(&kp->probe);
	return 0;
}

bool trace_kprobe_on_func_entry(struct trace_event_call *call)
{
	return !READ_ONCE(probe_event_of(call)->not_at_entry);
}

bool trace_kprobe_error_injectable(struct trace_event_call *call)
{
	return !READ_ONCE(probe_event_of(call)->not_injectable);
}
