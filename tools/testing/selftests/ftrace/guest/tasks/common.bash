# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For the tests of selecting tasks: a running programs/crew.c, and three instances that see its pokes.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

coproc crew
crew=$COPROC_PID

# order WHAT N: have the crew do that, and wait for it.
order() {
	echo "$@" >&"${COPROC[1]}"
	read -r -u "${COPROC[0]}" _ || fail "the crew has ended"
}

watch_pokes() {
	local in

	for in in instances/{function,function_graph,nop}; do
		mkdir "$in"
		put "$in/set_ftrace_filter" check_kill_permission
		put "$in/current_tracer" "${in#*/}"
	done
	put instances/nop/set_event sys_enter_kill
}

# everywhere COMMAND FILE TEXT: put or add, in the three. A FILE with KIND is that for functions, or events.
everywhere() {
	"$1" "instances/function/${2/KIND/ftrace}" "$3"
	"$1" "instances/function_graph/${2/KIND/ftrace}" "$3"
	"$1" "instances/nop/${2/KIND/event}" "$3"
}

# seen WHAT COUNT: of 1 poke by this shell, 2 by a new thread of the crew and 4 by a child of it.
seen() {
	everywhere put trace ''
	pokes 1
	order poke 2
	order fork 4
	same "$1, functions, graph and events" "$(count 'check_kill_permission <-' instances/function/trace) $(
		count 'check_kill_permission\(' instances/function_graph/trace) $(count sys_kill instances/nop/trace)" "$2 $2 $2"
}

groups=/tmp/groups

# Mount cgroup2 there, and make the cgroups $@.
make_groups() {
	mkdir -p $groups
	mountpoint -q $groups || mount -t cgroup2 none $groups || fail "cannot mount cgroup2"
	(cd $groups && mkdir -p "$@") || fail "cannot make cgroups"
}
