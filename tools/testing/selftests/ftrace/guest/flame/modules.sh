#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# ftrace-flame names the functions of modules that follow each other at one address.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

# visits MODULE...: load and unload each, and note where it lay. Meanwhile a small buffer gets read.
cat >"$out/visits" <<-'END'
	for module; do
		modprobe -d "$MODULES" $module
		sed -n "s/ t ${module}_work.*//p" /proc/kallsyms
		echo 300 >/sys/module/calls/parameters/forest
		sleep 1
		rmmod $module
	done >"${0%/*}/places"
END
names() { grep -oE '[a-z]+_arrive;[a-z]+_work' "$out/$1" | sort -u | xargs; }
one_place() { [ "$(uniq "$out/places" | wc -l)" = 1 ]; }
both='successor_arrive;successor_work visitor_arrive;visitor_work'

recorded() {
	flame recorded.folded -g do_one_initcall -g calls_tree -b 256 -- sh "$out/visits" visitor successor
	same "while recording" "$(names recorded.folded)" "$both"
	one_place
}
eventually "one place while recording" recorded

read_later() {
	put reset 1
	put set_graph_function do_one_initcall
	put current_tracer function_graph
	sh "$out/visits" visitor successor
	flame read.folded
	same "from the ring buffer" "$(names read.folded)" "$both"
	one_place
}
eventually "one place in the ring buffer" read_later
