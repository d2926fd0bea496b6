#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A reader or writer whose user buffer is slow to page in does not block other tasks.
# shellcheck source=tools/testing/selftests/ftrace/guest/locks/common.bash
. "${0%/*}/common.bash"

[ -e kprobe_events ] || skip "the kernel lacks CONFIG_KPROBE_EVENTS"
pin 0
for use in read:{trace,available_events,per_cpu/cpu0/trace_pipe_raw} write:{trace_marker,current_tracer,dynamic_events} \
	list:events/sched; do
	put trace_marker 'something to read'
	shut
	use-page $stall/page "${use%:*}" "${use#*:}" &
	others_go_on "$use"
	wait $!
done

# Listing a directory locks it, and removing the instance has to wait for that.
mkdir instances/listed
shut
use-page $stall/page list instances/listed/options &
lister=$!
hangs
rmdir instances/listed &
waits_in $! tracefs_remove
same "a file that is still to be removed" "$(writes --append instances/listed/options/raw 1)" ENODEV
others_go_on "removing an instance that is being listed"
wait $! || fail "cannot remove the instance"
wait $lister

# So has the making of one. The VFS makes a mkdir wait beforehand, but not a driver.
shut
use-page $stall/page list instances &
lister=$!
hangs
load sample-trace-array &
soon "the driver waiting" sh -c 'grep -qs tracefs_start_creating /proc/[0-9]*/stack'
others_go_on "making an instance while they are listed"
wait $! || fail "the driver did not get its instance"
wait $lister
has "the driver's instance" '^nop$' instances/sample-instance/current_tracer
unload sample_trace_array
same instances "$(ls instances)" ''
unload stall
