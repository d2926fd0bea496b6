#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each refusal has its errno, and its caret where the ^ is.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

load unfired

put synthetic_events 'pair u64 wide; int narrow'
put $adjust/trigger 'hist:keys=pid:far=pid'
while read -r errno marked; do
	command=${marked/^/} before=${marked%^*}
	: >error_log
	denied $boost "$command" "$errno"
	mapfile -t log <error_log
	[[ ${log[0]} = *'] hist:unfired:boost: error: '?* ]] || fail "'$command': ${log[0]}"
	same "the caret of '$command'" $((${#log[2]} - 12)) ${#before}
done <<'END'
EINVAL ^hist
EINVAL hist:^keys=
EINVAL hist:keys=^nofield
EINVAL hist:keys=pid:^junk
EINVAL hist:keys=pid.^junk
EINVAL hist:keys=pid.^execname
EINVAL hist:keys=pid.^percent
EINVAL hist:keys=pid.buckets=^0
EINVAL hist:keys=^comm.hex
EINVAL hist:keys=^$far
EINVAL hist:keys=1,2,3,4,5,6,7,8,^9
EINVAL hist:keys=pid:vals=1,2,3,4,5,6,7,8,^9
EINVAL hist:keys=pid:vals=^comm
EINVAL hist:keys=pid:vals=^newprio.log2
EINVAL hist:keys=pid:size=^64
EINVAL hist:keys=pid:size=^4194305
EINVAL hist:keys=pid:sort=^comm
EINVAL hist:keys=pid:sort=pid.^up
EINVAL hist:keys=pid:^sort=pid,
EINVAL hist:keys=pid:^sort=pid,pid,pid
EINVAL hist:keys=common_timestamp:clock=^sundial
ENOENT ^hist:keys=pid:nohitcount
EINVAL hist:keys=pid:^x=pid,x=comm
EINVAL hist:keys=pid:x=^$x
EINVAL hist:keys=pid:a=$b,b=$c,c=$f,f=$^g,g=1
EINVAL hist:keys=pid:x=1+^comm
EINVAL hist:keys=pid:x=^1x
EINVAL hist:keys=pid:x=^1+2+3+4+5
EINVAL hist:keys=pid:x=-(^1)+2
EDOM hist:keys=pid:x=pid/^0
EINVAL ^hist:keys=pid:x=common_timestamp.usecs-$far
EINVAL hist:keys=pid:x=pid:onmax($^z).save(comm)
EINVAL ^hist:keys=pid:x=pid:onmax($x)
EINVAL hist:keys=pid:x=pid:onmax($x).save(^nofield)
EEXIST ^hist:keys=pid:x=pid:onmax($x).save(comm):onchange($x).save(pid)
EBUSY hist:keys=pid:x=pid:onmax($x).^snapshot():onchange($x).snapshot()
EINVAL hist:keys=pid:onmatch(oom.^nonesuch).pair(pid,pid)
EINVAL hist:keys=pid:onmatch(oom.mark_victim).^save(pid)
EINVAL hist:keys=pid:x=pid:onmax($x).trace(^nonesuch,pid)
EINVAL hist:keys=pid:x=1:onmax($x).^pair($x)
EINVAL hist:keys=pid:x=1:onmax($x).pair($x,^comm)
EINVAL hist:keys=pid:x=1:onmax($x).pair($x,oom.mark_victim.^uid)
END
same "histograms left" "$(listed $boost)" 0
has "the snapshot of a refused action" 'is freed' snapshot
: >$adjust/trigger
: >synthetic_events
