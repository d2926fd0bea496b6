#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The writes of clients that are not installed here, when replayed, get the results they expect.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[[ -e kprobe_events && -e synthetic_events ]] || skip "no CONFIG_KPROBE_EVENTS or CONFIG_SYNTH_EVENTS"

# sends HOW FILE TEXT [ERRNO]: in one write, with no newline after it. close() must succeed too.
sends() { same "'$3' to $2" "$(writes "--$1" "$2" "$3")" "${4:-ok}"; }

# pm-graph tries each pair of probes alone, counts the lines, and then sets the good ones at once.
kept=
for function in vfs_mkdir not_in_this_kernel vfs_rmdir; do
	pair="p:${function}_cal $function "$'\n'"r:${function}_ret $function \$retval"$'\n'
	writes --truncate kprobe_events "$pair" >/dev/null
	(($(wc -l <kprobe_events) < 2)) || kept+=$pair
done
sends truncate kprobe_events "$kept"
same "pm-graph's probes" "$(wc -l <kprobe_events)" 4

# LISA saves the probes across 'trace-cmd reset', and checks that they read back alike.
saved=$(<kprobe_events)
put kprobe_events "$saved"
same "LISA's probes" "$(<kprobe_events)" "$saved"
: >kprobe_events

# bcc and libbpf, where they cannot use perf's own probes. bcc finds its line before it removes it.
sends append kprobe_events 'r64:kprobes/r_vfs_mkdir_bcc_77 vfs_mkdir'
has "bcc's probe" kprobes/r_vfs_mkdir_bcc_77 kprobe_events
sends append kprobe_events '-:kprobes/r_vfs_mkdir_bcc_77'
sends append kprobe_events 'r:kretprobes/libbpf_77_vfs_mkdir_0x0_0 vfs_mkdir+0x0'
has "libbpf's id" '^[0-9]+$' events/kretprobes/libbpf_77_vfs_mkdir_0x0_0/id
sends append kprobe_events '-:kretprobes/libbpf_77_vfs_mkdir_0x0_0'

# Perfetto takes EEXIST for success, and removes a trigger by the first word that is listed.
sends append kprobe_events 'r1024:perfetto_kretprobes/vfs_mkdir vfs_mkdir'
sends append kprobe_events 'r1024:perfetto_kretprobes/vfs_mkdir vfs_mkdir' EEXIST
sends append kprobe_events '-:perfetto_kretprobes/vfs_mkdir'
sends append set_graph_function $'vfs_read\nnot_in_this_kernel'
same "Perfetto's functions" "$(<set_graph_function)" vfs_read

trigger=events/kmem/rss_stat/trigger
sends append synthetic_events 'rss_stat_throttled unsigned int mm_id; unsigned int curr; int member; long size'
sends append $trigger 'hist:keys=mm_id,member:bucket=size/0x80000:onchange($bucket).rss_stat_throttled(mm_id,curr,member,size)'
sends append set_event synthetic:rss_stat_throttled
dd if=/dev/zero of=/dev/null bs=2M count=1 status=none
has "Perfetto's throttled event" 'dd-.* rss_stat_throttled: mm_id=[0-9]+ curr=1 member=1 size=[0-9]{6,}$'
sends append set_event '!synthetic:rss_stat_throttled'
read -r listed _ <$trigger
sends append $trigger "!$listed"
lacks "Perfetto's trigger" '^hist' $trigger

# rasdaemon sends the name of its clock with the NUL, and counts its ticks as hundredths of /proc/uptime.
mkdir instances/rasdaemon
printf 'uptime\0' >instances/rasdaemon/trace_clock || fail "rasdaemon's clock was refused"
read -r before _ </proc/uptime
put instances/rasdaemon/trace_marker now
read -r after _ </proc/uptime
within "rasdaemon's time" "$(records instances/rasdaemon/trace | sed -E 's/.* ([0-9]+): tracing_mark.*/\1/')" \
	$((10#${before/./} - 100)) $((10#${after/./} + 100))
rmdir instances/rasdaemon
