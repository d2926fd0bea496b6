#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every trace clock can be selected, and supplies the timestamps of records.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

stamps() { records | sed -E 's/^.{37} *([0-9.]+):.*/\1/'; }
declare -A clock_gettime=([x86_64]=228 [aarch64]=113)
seconds() { perl -e 'syscall shift, 0 + shift, $t = "\0" x 16; print unpack "q", $t' "${clock_gettime[$HOSTTYPE]}" "$1"; }
declare -A posix_id=([local]=1 [global]=1 [perf]=1 [mono]=1 [mono_raw]=4 [boot]=7 [tai]=11)

clocks="local global counter uptime perf mono mono_raw boot tai"
[ "$HOSTTYPE" != x86_64 ] || clocks+=" x86-tsc"
same "the clocks" "$(<trace_clock)" "[local]${clocks#local}"
pin 0
for clock in $clocks; do
	put trace_marker "under the old clock"
	put trace_clock "$clock"
	has "$clock is marked" "^[^[]*\[$clock\][^[]*$" trace_clock
	same "records after changing to $clock" "$(records)" ""

	[ -z "${posix_id[$clock]:-}" ] || before=$(seconds "${posix_id[$clock]}")
	put trace_marker one
	sleep 0.1
	put trace_marker two
	{ read -r one; read -r two; } < <(stamps)
	case $clock in
	counter) same "counter's step" $((two - one)) 1 ;;
	uptime) within "uptime's step, in hundredths" $((two - one)) 9 2000 ;;
	x86-tsc) within "the TSC's step" $((two - one)) 10000000 100000000000 ;;
	*)
		within "$clock's step, in microseconds" $((10#${two/./} - 10#${one/./})) 99000 20000000
		within "$clock's seconds" "${one%.*}" $((before - 2)) $(($(seconds "${posix_id[$clock]}") + 2))
		;;
	esac
done

# Markers and events work out "global" by themselves. "perf" is the clock that it is made from.
mkdir instances/perf
put instances/perf/trace_clock perf
put trace_clock global
put events/task/task_rename/enable 1
for _ in 1 2 3; do
	put instances/perf/trace_marker before
	put trace_marker between
	put /proc/self/comm between
	put instances/perf/trace_marker after
done
put tracing_on 0
same "the order by both clocks" "$({ records; records instances/perf/trace; } |
	sed -E 's/^.{37} *([0-9.]+):.*(before|between|after).*/\1 \2/' | sort -n | cut -d ' ' -f 2 | xargs)" \
	"$(printf 'before between between after %.0s' 1 2 3 | xargs)"
