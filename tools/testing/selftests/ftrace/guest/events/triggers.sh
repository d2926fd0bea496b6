#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each trigger action works, with counts and conditions, also on a disabled event.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

kill=events/syscalls/sys_enter_kill
cont() { kill -CONT $$; }

put $kill/trigger stacktrace:2
same "a trigger's event" "$(<$kill/enable)" '0*'
pokes 5
same "stacks and events" "$(count '<stack trace>') $(count sys_kill)" "2 0"
same "the count left" "$(<$kill/trigger)" stacktrace:count=0
refused $kill/trigger stacktrace EEXIST
put $kill/trigger '!stacktrace'
same "after removal" "$(<$kill/enable)" 0

put $kill/enable 1
put $kill/trigger 'traceoff if sig == 18'
refused $kill/trigger traceon EEXIST
fresh; pokes 3; cont; pokes 4
same traceoff "$(<tracing_on) $(count sys_kill) $(count "sig: ${ox}12")" "0 4 1"
shown=$(<$kill/trigger)
same "what is shown" "$shown" 'traceoff:unlimited if sig == 18'
put $kill/trigger "!$shown"
put $kill/trigger "$shown"
put $kill/trigger '!traceoff'

put $kill/trigger 'traceon:1 if sig == 18'
: >trace; pokes 3; cont; pokes 4
same traceon "$(count sys_kill) $(count "sig: ${ox}12")" "5 1"
put $kill/trigger '!traceon'

put $kill/trigger 'snapshot:1 if sig == 18'
refused snapshot 0 EBUSY snapshot
fresh; pokes 3; cont; pokes 2; cont
same snapshot "$(count sys_kill snapshot) $(count sys_kill)" "4 3"
put $kill/trigger '!snapshot'

put $kill/enable 0
put $kill/trigger 'enable_event:syscalls:sys_exit_kill:1 if sig == 18'
put events/syscalls/sys_enter_chdir/trigger disable_event:syscalls:sys_exit_kill
fresh; pokes 3; cont; pokes 2; cd . || exit; pokes 4; cont
same "enable_event and disable_event" "$(count 'sys_kill ->')" 3

refused $kill/trigger stacktrce EINVAL
refused $kill/trigger traceoff:many EINVAL many
refused $kill/trigger 'traceoff when sig == 1' EINVAL when
refused $kill/trigger 'traceoff if nofield == 1' EINVAL nofield
refused $kill/trigger enable_event:sched:nonesuch EINVAL nonesuch
put snapshot 0
refused $kill/trigger $'snapshot\nstacktrce' EINVAL stacktrce
has "the snapshot of a refused trigger" 'is freed' snapshot

put events/ftrace/print/trigger 'traceoff if buf ~ "stop*"'
fresh; put trace_marker go; put trace_marker stop; echo late 2>/dev/null >trace_marker
same "a trigger on markers" "$(records | grep -oE '(go|stop|late)$' | xargs)" "go stop"
put events/ftrace/print/trigger '!traceoff'
put $kill/trigger '!enable_event:syscalls:sys_exit_kill'
put events/syscalls/sys_enter_chdir/trigger '!disable_event:syscalls:sys_exit_kill'
put snapshot 0
