#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Without a filter, every context is traced, and lines are well formed and in order.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put tracing_on 0
put current_tracer function
put tracing_on 1
sleep 0.05
pokes 5
put tracing_on 0
# A CPU that has run this shell is no longer in the middle of a record.
pin 1
pin 0
cat trace >/tmp/all
put current_tracer nop

same "kill calls" "$(count "$mine check_kill_permission <-" /tmp/all)" 5
same "malformed lines" "$(records /tmp/all | grep -m3 -vE \
	'^.{16}-[0-9 ]{7} \[[0-9]{3}\] [.dbD][.Nnp][.hHsZz][.0-9a-f]{2} [ 0-9]{5}\.[0-9]{6}: [^ ]+ <-[^ ]+$')" ""
same "the header's count" "$(sed -n 's|.*entries-written: \([0-9]*\)/.*|\1|p' /tmp/all)" \
	"$(records /tmp/all | wc -l)"
grep -oE ' [0-9]+\.[0-9]{6}:' /tmp/all | tr -d : | sort -cn || fail "time runs backwards"
has "a hard interrupt" ' d.h.. .*: hrtimer_interrupt <-' /tmp/all
has "a soft interrupt" '\] ..s.. ' /tmp/all
has "the idle task" '^ {10}<idle>-0 ' /tmp/all
! configured PREEMPT_COUNT || has "a held spinlock" '\] ...[1-9]. .*: _raw_spin_unlock' /tmp/all
lacks "tasks without a name" '<\.\.\.>' /tmp/all
lacks "addresses without a name" '(: |<-)0x' /tmp/all
