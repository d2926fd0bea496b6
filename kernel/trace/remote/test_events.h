/* SPDX-License-Identifier: GPL-2.0 */
/* The event of remote_test.c. <trace/define_remote_events.h> includes this twice. */

REMOTE_EVENT(selftest, 1, RE_STRUCT(re_field(u64, id)), RE_PRINTK("id=%llu", __entry->id));
