#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A filter on a system call's path matches the path that the line shows.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

calls() { perl -e 'mkdir "/no/one"; mkdir "/no/two"; mkdir ""; rename "/no/one", "/no/two"'; }
name=sys_enter_mkdir
[ -d events/syscalls/$name ] || name=sys_enter_mkdirat
mkdir=events/syscalls/$name

# keeps FILTER PATHS
keeps() {
	put $mkdir/filter "$1"
	: >trace
	calls
	same "$1" "$(records | grep -o '".*"' | paste -sd ' ')" "$2"
}

put $mkdir/enable 1
keeps 'pathname ~ "/no/t*"' '"/no/two"'
keeps 'pathname == "/no/one"' '"/no/one"'
keeps 'pathname != "/no/one"' '"/no/two" ""'
keeps 'pathname == ""' '""'
keeps 'pathname.ustring ~ "*one"' '"/no/one"'
keeps '__pathname_val ~ "*one"' '"/no/one"'
put $mkdir/enable 0

put events/syscalls/filter 'oldname == "/no/one" && newname ~ "*two"'
put set_event 'sys_enter_rename*'
: >trace
calls
perl -e 'rename "/no/two", "/no/one"'
same "each of two paths" "$(count '"/no/one", .*"/no/two"') $(records | wc -l)" "1 1"
: >set_event

put $mkdir/trigger 'hist:keys=__pathname_val if pathname ~ "/no/*"'
add $mkdir/trigger 'stacktrace if pathname == "/no/two"'
add dynamic_events "e:made syscalls.$name"' path=$__pathname_val:string if pathname != "/no/two"'
put events/eprobes/made/enable 1
: >trace
calls
same "a histogram" "$(awk '/^\{/ { print $3, $NF }' $mkdir/hist | xargs)" "/no/one 1 /no/two 1"
same "a trigger" "$(count '<stack trace>')" 1
same "an event probe" "$(grep -o 'path=.*' trace | paste -sd ' ')" 'path="/no/one" path=""'

# Any other text among the arguments is in the process's memory too.
put events/syscalls/sys_enter_sethostname/filter 'name == "wanted"'
put set_event sys_enter_sethostname
hostname wanted
hostname "$HOSTNAME"
same "text that is no path" "$(count sys_sethostname)" 1
put events/syscalls/filter 0
: >$mkdir/trigger
add $mkdir/trigger '!stacktrace'
