#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 5,000 names can be written to the filter and read back, and exactly those are traced.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

grep -v '^bpf_lsm_\| \[' available_filter_functions | sort | uniq -u | awk 'NR % 3 == 0' | head -n 5000 >/tmp/wanted
same "names to try" "$(wc -l </tmp/wanted)" 5000
cat /tmp/wanted >set_ftrace_filter || fail "refused$(last_error)"
sort set_ftrace_filter | cmp -s - /tmp/wanted || fail "the list differs"

# Each is looked up among all symbols, the first and the last by name too, and brings no variant along.
grep -v ' \[' available_filter_functions | sort >/tmp/all
cat /tmp/all >set_ftrace_notrace || fail "refused$(last_error)"
# A name also selects the modules' functions of that name.
awk 'NR == FNR { named[$1]; next } $1 in named' /tmp/all available_filter_functions | sort >/tmp/selected
sort set_ftrace_notrace | cmp -s - /tmp/selected || fail "the list of all differs"
: >set_ftrace_notrace
name=$(sed -n 's/\.part\.0$//p' /tmp/all | grep -m1 -xFf /tmp/wanted || head -n 1 /tmp/wanted)
put set_ftrace_notrace "$name"
same "one name" "$(<set_ftrace_notrace)" "$name"
: >set_ftrace_notrace

put tracing_on 0
put current_tracer function
hooked | cut -d' ' -f1 | sort | cmp -s - /tmp/wanted || fail "the traced functions differ"
tail -n +2 /tmp/wanted | sed 's/^/!/' >>set_ftrace_filter || fail "refused$(last_error)"
same "after removing all but one" "$(hooked | cut -d' ' -f1)" "$(head -n 1 /tmp/wanted)"
