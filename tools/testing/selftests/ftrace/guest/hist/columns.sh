#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every kind of key and value, with every modifier, and the sorts.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

needs TRACE_EVENT_INJECT
load unfired
# gives COMMAND ROWS
gives() {
	put $boost/trigger "hist:$1"
	six_boosts
	same "$1" "$(rows $boost)" "$2"
}

pin 1
put $boost/trigger hist:keys=pid:vals=newprio
six_boosts
same "the whole file" "$(<$boost/hist)" '# event histogram
#
# trigger info: hist:keys=pid:vals=hitcount,newprio:sort=hitcount:size=2048 [active]
#

{ pid:         -1 } hitcount:          1  newprio:          1
{ pid:          5 } hitcount:          2  newprio:        100
{ pid:          7 } hitcount:          3  newprio:         42

Totals:
    Hits: 6
    Entries: 3
    Dropped: 0'

gives keys=pid:sort=pid.descending '{ pid: 7 } hitcount: 3 { pid: 5 } hitcount: 2 { pid: -1 } hitcount: 1'
gives 'keys=comm,pid.hex:vals=newprio.hex:sort=comm if pid != 7' \
	'{ comm: bb , pid: 5 } hitcount: 2 newprio: 64 { comm: c , pid: ffffffffffffffff } hitcount: 1 newprio: 1'
gives 'keys=oldprio.buckets=3,newprio.log2:sort=oldprio,newprio.descending if pid == 7' \
	'{ oldprio: ~ 0-2, newprio: ~ 2^4 } hitcount: 1 { oldprio: ~ 3-5, newprio: ~ 2^5 } hitcount: 1 { oldprio: ~ 3-5, newprio: ~ 2^2 } hitcount: 1'
gives 'keys=pid:vals=newprio.percent,hitcount.graph:nohitcount if pid > 0' \
	'{ pid: 5 } newprio (%): 70.42 hitcount: ############# { pid: 7 } newprio (%): 29.57 hitcount: ####################'
gives keys=common_pid.execname,common_cpu,common_comm \
	"{ common_pid: $(</proc/$$/comm) [ $$], common_cpu: 1, common_comm: $(</proc/$$/comm) } hitcount: 6"
gives 'keys=$k:k=pid*2+1:vals=$v:v=newprio/oldprio-$k if pid == 7 && oldprio == 2' \
	'{ k: 15 } hitcount: 1 v: 18446744073709551605'
gives 'keys=-(pid):vals=newprio/oldprio if pid < 0' \
	'{ -(pid): 1 } hitcount: 1 newprio/oldprio: 18446744073709551615'
: >$boost/trigger

address=$(awk '$3 == "vfs_read" { print $1 }' /proc/kallsyms)
long=$(printf '%0300d' 0)
put $victim/trigger hist:keys=total_vm.sym,anon_rss.sym-offset,comm
happen $victim "total_vm=0x$address anon_rss=$((0x$address + 4 & 0xffffffff)) comm=\"$long\""
has "symbols, and a string that is cut" \
	"^\{ total_vm: \[$address\] vfs_read {37}, anon_rss: \[[0-9a-f]+\] 0x[0-9a-f]+ +, comm: 0{255} \}" $victim/hist
put $victim/trigger hist:keys=total_vm.sym-offset
happen $victim "total_vm=0x$(printf %x $((0x$address + 4)))"
has sym-offset '\] vfs_read\+0x4/0x[0-9a-f]+ +\}' $victim/hist
: >$victim/trigger

enter=events/raw_syscalls/sys_enter
put $enter/trigger "hist:keys=id.syscall if common_pid == $$"
pokes 9
has "system calls" '^\{ id: sys_kill {22}\[[ 0-9]{3}\] \} hitcount: +9$' $enter/hist
refused $enter/trigger hist:keys=args EINVAL args
: >$enter/trigger

signal=events/signal/signal_generate
put $signal/trigger "hist:keys=common_stacktrace,sig if common_pid == $$ && sig == 18"
kill -CONT $$; kill -CONT $$
[[ $(rows $signal) =~ ^\{\ common_stacktrace:\ (trace_signal_generate[^ ]*\ )?__send_signal_locked.*${sys}kill.*,\ sig:\ 18\}\ hitcount:\ 2$ ]] ||
	fail "a stack as key: $(rows $signal)"
: >$signal/trigger

put events/ftrace/print/trigger hist:keys=buf:sort=buf
for word in one two two; do put trace_marker $word; done
printf bare >trace_marker
same markers "$(rows events/ftrace/print)" '{ buf: bare } hitcount: 1 { buf: one\n } hitcount: 1 { buf: two\n } hitcount: 2'
: >events/ftrace/print/trigger
