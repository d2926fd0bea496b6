#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's boot parameters name the initcalls that the kernel's own log finds slowest.
# boot: COUNT=1 APPEND='log_buf_len=1M initcall_debug trace_event=initcall:* traceoff_after_boot'
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

# The tutorial's slowest initcall comes with it.
needs SYSTEM_TRUSTED_KEYRING
! configured LTO || skip "under LTO the initcalls have other names than in the tutorial"
title="What slowed the boot?"
[[ $(</proc/cmdline) = *" $(blocks_of "$title" | grep -m 1 .)" ]] || fail "the tutorial has other parameters"
# Which calls are the slowest depends on the machine.
# shellcheck disable=SC2317 # The tutorial calls it.
head() { cat; }
follow "$title"

# The log's clock may be as coarse as a tick.
dmesg | sed -nE 's/.*initcall ([^ ]+) returned .* after ([0-9]+) usecs/\2 \1/p' | sort -rn >/tmp/logged
# The trace stops in one of the last.
same "initcalls that the answer lacks" $(($(wc -l </tmp/logged) - $(wc -l </tmp/answer))) \
	"$(dmesg | sed -n '/initcall finish_boot_tracing+/,$p' | count 'initcall [^ ]+ returned' -)"
while read -r us name; do
	within "$name, in microseconds" \
		"$(awk -v name="func=$name" '$3 == name { printf "%d", $1 * 1000 }' /tmp/answer)" \
		$((us - 10000)) $((us + 10000))
done < <(sed 5q /tmp/logged)
same "the slowest" "$(sed 's/.*func=//; q' /tmp/answer)" "$(sed 's/.* //; q' /tmp/logged)"
