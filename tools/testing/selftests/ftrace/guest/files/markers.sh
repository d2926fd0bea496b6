#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_marker records text as it came, and trace_marker_raw an id and bytes.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

bodies() { records | sed -E "s/^ *[a-z]+-[^:]*: //"; }

put trace_marker 'hello  world '
has "a marker" "^ {12}bash$mine tracing_mark_write: hello  world $"

: >trace
writes --append trace_marker 'no newline' '100% %s %n' '# not a comment' >/dev/null
same "one record a write" "$(bodies)" "\
tracing_mark_write: no newline
tracing_mark_write: 100% %s %n
tracing_mark_write: # not a comment"

: >trace
long=$(printf 'x%.0s' {1..10000})
same "a marker longer than a record" "$(writes --append trace_marker "$long")" ok
same "short writes lose none of it" "$(bodies | sed 's/.*: //' | tr -d '\n')" "$long"

: >trace
printf 'abcd\x01\x02\xfe' >trace_marker_raw || fail "a raw marker was refused"
has "a raw marker, padded with zeroes" "$mine # 64636261 buf: 01 02 fe( 00)*$"
same "a raw marker without a whole id" "$(writes --append trace_marker_raw abc)" EINVAL
same "a raw marker longer than a record" "$(writes --append trace_marker_raw "$long$long$long$long$long$long$long")" EINVAL

mkdir instances/other
for file in instances/other/trace_marker{,_raw}; do
	same "$file from pages that fault, and from a hole" "$(untouched-marker "$file" | xargs)" "19 EFAULT"
done
same "their records" "$(records instances/other/trace | sed -E 's/.*[0-9]{6}: //; s/(buf: .. ..).*/\1/')" "\
tracing_mark_write: abcd, never touched
# 64636261 buf: 2c 20"
rmdir instances/other

put options/markers 0
same "a marker under nomarkers" "$(writes --append trace_marker text)" EINVAL
same "a raw marker under nomarkers" "$(writes --append trace_marker_raw text)" EINVAL
same "records from refused markers" "$(records | wc -l)" 1
