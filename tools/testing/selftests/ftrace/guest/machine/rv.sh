#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runtime verification has its directory, and its monitors' events are recorded.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs RV_MON_WWNR RV_MON_WIP RV_REACT_PRINTK
trap 'echo >rv/enabled_monitors' EXIT
same "monitors" "$(sort rv/available_monitors | xargs)" "wip wwnr"
put rv/monitors/wwnr/reactors printk
has "the reactor" '\[printk\]' rv/monitors/wwnr/reactors
put rv/monitors/wwnr/reactors nop

put events/rv/enable 1
for monitor in wwnr wip; do
	fresh
	put rv/monitors/$monitor/enable 1
	same "enabled" "$(<rv/enabled_monitors)" $monitor
	sleep 0.05
	put tracing_on 0
	put rv/monitors/$monitor/enable 0
	has "a transition of $monitor" "event_$monitor: .*[a-z_]+ x [a-z_]+ -> [a-z_]+"
done
