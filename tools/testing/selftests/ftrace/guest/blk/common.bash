# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Known requests to a blank disk.

controls=/sys/block/vda/trace
device=$(tr : , </sys/block/vda/dev)

# Ten writes of 8 sectors from sector 800, then six reads of 16 from sector 3200.
requests() {
	dd if=/dev/zero of=/dev/vda bs=4096 seek=100 count=10 oflag=direct status=none || fail "no writes"
	dd if=/dev/vda of=/dev/null bs=8192 skip=200 count=6 iflag=direct status=none || fail "no reads"
}

# sectors STEP DIRECTION [FILE]: where the requests began that took this step.
sectors() { sed -nE "s/.* $1 +$2[A-Z]* +([0-9]+) \+ .*/\1/p" "${3:-trace}" | sort -n | xargs; }

# all_requests WHAT FILE
all_requests() {
	local step

	for step in Q G D C; do
		same "$1, $step of writes" "$(sectors $step W "$2")" "$(seq -s ' ' 800 8 872)"
		same "$1, $step of reads" "$(sectors $step R "$2")" "$(seq -s ' ' 3200 16 3280)"
	done
}
