#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rasdaemon, which reads an instance's raw pages, reports one error at once and stores it.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs MEMORY_FAILURE
command -v rasdaemon >/dev/null || skip "rasdaemon is not installed"
[ -w /var/lib ] || skip "it needs a root that can be written"

systemctl start rasdaemon || fail "it did not start"
# It waits half a minute for each event that the kernel lacks.
listening() { readlink "/proc/$(pgrep -ox rasdaemon)"/fd/* | grep -q trace_pipe_raw; }
slow=10 eventually "it has opened the ring buffers" listening

# A page of this program's own is declared broken, which kills it.
run python3 -c '
import mmap, os
if not os.fork():
	page = mmap.mmap(-1, mmap.PAGESIZE, mmap.MAP_PRIVATE)
	page[0] = 1
	page.madvise(mmap.MADV_HWPOISON)
	os._exit(0)
os.wait()'
page=$(dmesg | sed -n 's/.*Memory failure: \(0x[0-9a-f]*\): recovery action.*/\1/p')
[ -n "$page" ] || fail "the kernel saw no error"

stored() {
	sqlite3 /var/lib/rasdaemon/ras-mc_event.db 'select pfn, action_result from memory_failure_event' >rows 2>&1
	grep -qx "$page|Recovered" rows
}
eventually "the error is in its database" stored
systemctl stop rasdaemon
