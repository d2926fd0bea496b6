#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The types errno, port, ipv4 and ipv6, in the trace, in filters and in histograms.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/../kprobes/common.bash"

needs FPROBE_EVENTS HIST_TRIGGERS NET
values() { for n in "${@:2}"; do put "/sys/module/probe_values/parameters/$1" "$n"; done; }
fields() { records "${1:-trace}" | sed -E 's/.*\) //' | paste -sd '|'; : >"${1:-trace}"; }
keys() { sed -nE 's/ +/ /g; s/^\{ (.*[^ ]) \} hitcount: /\1 = /p' "$1/hist" | paste -sd '|'; }

load probe_values
put dynamic_events 'p:t/x values_send a=$arg1:ipv4 p=$arg2:port b=+0($arg3):ipv6 +16($arg3):ipv4[2] +24($arg3):port[2] bad=@0:ipv6'
mkdir instances/other
put instances/other/events/t/x/enable 1
values send 7
same "addresses" "$(fields instances/other/trace)" \
	'a=192.0.2.7 p=8007 b=2001:db8::7 arg4={192.0.2.7,10.0.0.254} arg5={8007,65534} bad=::'
rmdir instances/other

# passes FILTER PORTS: which of five packets do.
passes() {
	put events/t/x/filter "$1"
	values send 1 2 127 128 255
	same "$1" "$(fields | grep -oE ' p=[0-9]+' | cut -d = -f 2 | xargs)" "$2"
}

put events/t/x/enable 1
passes 'p == 8002' 8002
passes 'p > 8127' '8128 8255'
passes 'a == 192.0.2.2' 8002
passes 'a == 0xc0000202' 8002
passes 'a != "192.0.2.2"&&a < 192.0.2.128' '8001 8127'
passes 'a == 192.0.2.77/25' '8001 8002 8127'
passes '(a != 192.0.2.0/25)' '8128 8255'
passes 'a == 0.0.0.0/0' '8001 8002 8127 8128 8255'
passes 'a == 2.2.0.192' ''
passes 'b == 2001:db8:0:0::7F' 8127
passes 'b == 2001:db8::80/121' '8128 8255'
passes 'b != 2001:db8::/126 && b == ::/0' '8127 8128 8255'
passes 'b == fe80::/10' ''
for text in 'a == 192.0.2' 'a == 192.0.2.256' 'a == 192.0.2.0/33' 'a == ::1' 'b == 192.0.2.1' 'b == 5'; do
	refused events/t/x/filter "$text" EINVAL "ADDRESS or ADDRESS/BITS"
done
refused events/t/x/filter 'a < 192.0.2.0/24' EINVAL "takes == or !="
refused events/t/x/filter 'b > ::1' EINVAL "takes == or !="
put events/t/x/filter 0
put events/t/x/enable 0

put events/t/x/trigger 'hist:keys=a,b,p:sort=a if b != 2001:db8::3'
values send 200 9 3 10 9
same "keys" "$(keys events/t/x)" \
	"a: 192.0.2.9, b: 2001:db8::9 , p: 8009 = 2|a: 192.0.2.10, b: 2001:db8::a , p: 8010 = 1|a: 192.0.2.200, b: 2001:db8::c8 , p: 8200 = 1"
put reset 1

# An event probe finds the address in its source's record.
put dynamic_events $'f:t/x values_send b=+0($arg4):ipv6 raw=$arg2:u16\ne:t/y t.x b=$b:ipv6 p=$raw:port'
put events/t/y/enable 1
values send 1
same "from another event" "$(fields)" 'b=2001:db8::1 p=8001'
put reset 1

for function in int long pointer; do
	add dynamic_events "r:t/x values_$function ret=\$retval:errno"
done
put events/t/x/enable 1
values fail -2 -512 -4000 0 5
same "errnos of an int, a long and a pointer" "$(fields | sed 's/ret=//g')" \
	'-ENOENT|-ENOENT|-ENOENT|-ERESTARTSYS|-ERESTARTSYS|-ERESTARTSYS|-4000|-4000|-4000|0|0|0|5|5|0'
put events/t/x/filter 'ret == -2'
values fail -2 -17 2
same "one errno" "$(fields)" 'ret=-ENOENT|ret=-ENOENT|ret=-ENOENT'
put events/t/x/filter 'ret < 0'
values fail 0x17fffffff -17
same "any errno" "$(fields)" 'ret=-EEXIST|ret=-EEXIST|ret=-EEXIST'
put events/t/x/trigger hist:keys=ret:sort=ret
values fail -2 -17 -2 0
same "errnos as keys" "$(keys events/t/x)" 'ret: -EEXIST = 3|ret: -ENOENT = 6|ret: 0 = 3'
put reset 1

put dynamic_events 'p:t/x values_long +28($arg2):errno'
put events/t/x/enable 1
values fail -13 70000
same "an int in memory" "$(fields)" 'arg1=-EACCES|arg1=70000'
put reset 1

faulty EINVAL 'p values_send $arg1:^ipv6' "'ipv6' is read from memory"
faulty EINVAL 'p values_send +0($arg3):^ipv6[2]' "no arrays of 'ipv6'"
faulty EINVAL 'p values_send +0($arg3):^errno[2]' "no arrays of 'errno'"
faulty EINVAL 'p values_send $comm:^port' "can only be a string"
has "the help" 'errno, and ipv4, ipv6 and port' README

configured DEBUG_INFO_BTF_MODULES && grep -qF '<argname>' README || exit 0
put dynamic_events 'p:t/x values_send a=six:ipv6 b=peer->six:ipv6 c=four:ipv4'
add dynamic_events 'r:t/y values_long a=peer->little:errno b=peer->wide:errno c=$retval:errno'
put events/t/enable 1
values send 1
values fail -2 0xfffffffe
same "with the sizes that BTF gives" "$(fields)" \
	'a=2001:db8::1 b=2001:db8::1 c=192.0.2.1|a=-ENOENT b=-ENOENT c=-ENOENT|a=-ENOENT b=4294967294 c=4294967294'
put reset 1
