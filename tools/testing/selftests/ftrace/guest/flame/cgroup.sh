#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --cgroup records the tasks in and below a cgroup, later ones too, and no others.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

groups=$out/groups
mkdir "$groups"
mount -t cgroup2 none "$groups" || skip "no cgroup2"
chosen="$groups/flame $$ "
trap 'rmdir "$chosen/below" "$chosen" "$groups/empty" 2>/dev/null; umount "$groups"' EXIT
mkdir -p "$chosen/below" "$groups/empty"
few=(-r -l 'calls_forest calls_tree calls_deep calls_nap')
before=$(settings)

if [ ! -e set_trace_cgroup ]; then
	ftrace-flame -o "$out/none" --cgroup "$chosen" 2>"$said"
	same "the status" $? 125
	has "the cause" 'needs the file set_trace_cgroup, which this kernel lacks' "$said"
	skip "this kernel has no set_trace_cgroup, and --cgroup says so"
fi

serve
put "$chosen/below/cgroup.procs" $service
order thread idle slow 1000000 1
eventually "a thread sleeps" naps idle

# The path is relative, and has blanks, one at its end. The recording ends when the cgroup is removed.
watch group.svg -s -m 0 --cgroup "$(realpath --relative-to=. "$chosen")" "${few[@]}"
order thread late forest 7 1
order child child forest 3 1
call deep 2
(put "$chosen/cgroup.procs" $BASHPID; call forest 5)
eventually "the child ends" eval "ps -o stat= --ppid $service | grep -q Z"
eventually "the late thread ends" eval '! thread_named late'
exec 9>&-
wait $service
eventually "the cgroups can be removed" rmdir "$chosen/below" "$chosen"
watched 0
same "the settings" "$(settings)" "$before"
parse group.svg
has "a later thread" $'^late;calls_forest;calls_tree\t7\t' "$out/group.svg.stacks"
has "a child" $'^child;calls_forest;calls_tree\t3\t' "$out/group.svg.stacks"
has "a task that moved in" $'^bash;calls_forest;calls_tree\t5\t' "$out/group.svg.stacks"
has "a thread that slept" '^idle;\[begun earlier\];calls_nap;\[asleep\]' "$out/group.svg.stacks"
lacks "a task outside" calls_deep "$out/group.svg.stacks"
has "the title" ">$chosen<" "$out/group.svg"

watch empty.svg --cgroup "$groups/empty" --seconds 1 "${few[@]}"
call deep 2
watched 125
has "an empty cgroup" 'the tasks made none of the chosen calls in 1.00 s' "$said"

# The reader is in the root cgroup itself.
watch root.folded --cgroup "$groups" --seconds 1 -l 'calls_deep vfs_read'
call deep 1
watched 0
has "a task of the root" '^bash;calls_deep ' "$out/root.folded"
lacks "the reader" '^ftrace-flame' "$out/root.folded"
