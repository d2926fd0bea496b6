#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's commands print what it shows, and each finds the cause that the test set up.
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

[ -e options/func-args ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
only_on x86_64 "functions have other names than in the tutorial"

titles=$(grep -B1 '^==*$' "$manual/tutorial.rst" | grep -c '?$')
same "questions, of which the other tutorial-*.sh have seven" "$titles" 11

# The lock is waited for until a timer of 0.3 s ends, which starts just before the call.
follow "Why is this call slow?"
same "the innermost call" "$(grep -oE '[a-z_]+\(\);' /tmp/answer)" 'schedule();'
mapfile -t times < <(grep -oE '[0-9]+(\.[0-9]+)? us' /tmp/answer | grep -oE '^[0-9]+')
within "the sleep, in microseconds" "${times[0]}" 250000 $((600000 * slow))
within "its share of the call, in percent" $((100 * times[0] / times[-1])) 80 100

follow "Who calls this?"
same "calls of vfs_mkdir()" "$(count ': vfs_mkdir\(' /tmp/answer)" 1
has "its task and its mode, 0700" "^ +mkdir-.* mode=0x1c0[,)].* <-$mkdirat\$" /tmp/answer
same "its stack" "$(sed -n 's/^ => //p' /tmp/answer | head -n 4 | xargs)" \
	"vfs_mkdir $mkdirat __x64_sys_mkdir do_syscall_64"
# A cat opens the same libraries each time, and then its files.
opens() {
	awk '/^\{/ { cat = /common_comm: cat / } /^\} hitcount/ && cat { sum += $3 } END { print sum }' \
		events/kprobes/opens/hist
}
before=$(opens)
cat /etc/{passwd,group}{,,,,} >/dev/null
with_ten=$(($(opens) - before)) before=$(opens)
cat /etc/passwd >/dev/null
same "opens that nine more files add" $((with_ten - ($(opens) - before))) 9

# The sleep ends after 3 s, and sha1sum has the CPU until 4 s have passed.
# A first start of these programs is slow, and would shift one time against the other.
timeout 60 taskset -c 1 chrt -f 2 sha1sum /dev/null >/dev/null
follow "What delayed this task?"
# Short waits may follow, as the two take turns at closing their files.
within "the wait between the two events, in milliseconds" "$(awk '/sched_waking/ { woken = $4 }
	/sched_switch/ && woken { if ($4 - woken > wait) wait = $4 - woken; woken = 0 }
	END { printf "%d", wait * 1000 }' /tmp/answer)" 700 $((2000 * slow))
within "the worst wait, in microseconds" "$(awk '/max:.* prev_comm: sha1sum/ { print $2 }' /tmp/answer)" \
	700000 $((2000000 * slow))

! configured CC_IS_CLANG || skip "the other answers hold, but clang calls the sample's init init_module"
# The sample's init starts two threads, and one of them counts the seconds in its event.
follow "What does my module do?"
same "calls of its init" "$(count '^ +modprobe-.*: trace_event_init <-do_one_initcall$' /tmp/answer)" 1
same "its threads" "$(sed -n 's/.*: \(.*\) <-kthread$/\1/p' /tmp/answer | sort | xargs)" \
	"simple_thread simple_thread_fn"
same "its first events" "$(sed -n 's/.*Look at me //p' /tmp/answer | head -n 2 | xargs)" "0 1"
