# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For tests of hwlat, osnoise and timerlat. Their settings are put back afterwards.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# settings DIR NAME=VALUE...
settings() {
	local pair

	for pair in "${@:2}"; do
		put "$1/${pair%%=*}" "${pair#*=}"
	done
}

defaults() {
	put current_tracer nop
	settings hwlat_detector width=0 window=1000000 width=500000 mode=round-robin
	settings osnoise options=DEFAULTS cpus=all runtime_us=0 period_us=1000000 runtime_us=1000000 \
		stop_tracing_us=0 stop_tracing_total_us=0 timerlat_period_us=1000 print_stack=0
}
[[ ! -d hwlat_detector || ! -e osnoise/print_stack ]] || trap defaults EXIT

# The microseconds that the kernel may add to a disturbance, or leave out of it.
slack=$((100 * slow))

# disturb KIND CPU MICROSECONDS: see modules/disturb.c.
disturb() { put /sys/module/disturb/parameters/with "$*"; }

# quiet SECONDS: wait, without the noise of starting a program.
exec {silence}<> <(:)
quiet() { read -rt "$1" -u "$silence" || true; }

# threads REGEX: the names of those tasks, on one line.
threads() { pgrep -l "$1" | cut -d' ' -f2 | sort | xargs; }

# largest REGEX [FILE]: the largest number that its one group matches. REGEX starts at a word.
largest() { sed -nE "s,(^|.* )$1.*,\\2,p" "${2:-trace}" | sort -n | tail -n 1; }

# shows REGEX [FILE], stopped: for "eventually".
shows() { grep -aqE -- "$1" "${2:-trace}"; }
stopped() { [ "$(<tracing_on)" = 0 ]; }
