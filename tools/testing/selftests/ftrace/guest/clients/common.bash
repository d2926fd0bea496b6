# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For tests that run a client. They work in an empty directory, not in tracefs.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

tracefs=$PWD
pm_graph=$PROGRAMS/../linux/tools/power/pm-graph
cd "$(mktemp -d)" || fail "no directory to work in"

# Calls write(1, ..., 777) 123 times, and writes nothing else.
writer=(dd if=/dev/zero of=/dev/null bs=777 count=123 status=none)

# How trace-cmd and perf print the pointer to those bytes.
if old_host; then buf='0x[0-9a-f]+'; else buf='0x[0-9a-f]+ \([^)]*\)'; fi

# run COMMAND...: it must succeed, and leaves what it printed in the files out and err.
run() { "$@" >out 2>err || fail "'$*' failed: $(tail -n 5 err)"; }

# report ARGUMENT...: print a recording into out. trace-cmd must understand all of it.
report() {
	run trace-cmd report "$@"
	lacks "trace-cmd's parser" 'FAILED TO PARSE|UNKNOWN EVENT|CANT FIND FIELD' out
}

# perf_record OPTION... -- COMMAND...: without the slow search for build ids.
perf_record() { run perf record -B -N --no-bpf-event "$@"; }

# counted EVENT: what 'perf stat -x,' has just counted.
counted() { awk -F, -v event="$1" '$3 == event { print $1 }' err; }

# The number of write(2).
# shellcheck disable=SC2034
case $HOSTTYPE in
x86_64) write=1 ;;
aarch64) write=64 ;;
esac
