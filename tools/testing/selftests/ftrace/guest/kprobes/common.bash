# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2034 source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e kprobe_events ] || skip "the kernel lacks CONFIG_KPROBE_EVENTS"
comm=$(</proc/$$/comm)

# target PARAMETER VALUE: set modules/probe_target.c to work.
target() { echo "$2" >"/sys/module/probe_target/parameters/$1" || fail "probe_target refused $1=$2"; }

# bodies: the records, from the event's name on, with no offsets after functions.
bodies() { records | sed -E 's/^.{20,}[0-9]\.[0-9]{6}: //; s/\+0x[0-9a-f]+\/0x[0-9a-f]+//g'; }

# fetches ARGUMENTS WANTED: what a probe with these prints for probe_target_call(7, ...).
fetches() {
	put kprobe_events "p:x probe_target_call $1"
	put events/kprobes/x/enable 1
	: >trace
	target call 7
	put events/kprobes/x/enable 0
	same "$1" "$(bodies)" "x: (probe_target_call [probe_target]) $2"
}

# faulty ERRNO LINE WORDS: LINE is refused with WORDS, and with the caret where LINE has a ^.
faulty() {
	local head=${2%^*} before log

	before=$(<dynamic_events)
	: >error_log
	same "$2" "$(writes --append dynamic_events "${2/^/}")" "$1"
	same "the list after $2" "$(<dynamic_events)" "$before"
	mapfile -t log <error_log
	[[ ${log[0]} = *"$3"* ]] || fail "refusing $2 did not log '$3': ${log[0]}"
	same "the caret of $2" $((${#log[2]} - 12)) ${#head}
}
