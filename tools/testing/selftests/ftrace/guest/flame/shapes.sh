#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every format has the calls of a command and its children, under any name, and no others.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

# The name has a cut character at its end.
cat >"$out/job" <<-END
	echo 7 >$run/forest
	(printf '<a&"\\\\;]]>\\n\\033é\\303' >/proc/self/comm; echo 3 >$run/deep)
END
name='<a&"\;]]>\x0a\x1bé\xc3'
forest='sh;forest=1 sh;forest;tree=7 sh;forest;tree;branch=7 sh;forest;tree;branch;leaf=14 sh;forest;tree;leaf=7'
deep="$name;deep=1 $name;deep;deep=1 $name;deep;deep;deep=1"
# Our instance would inherit this.
[ ! -e options/funcgraph-errors ] || put options/funcgraph-errors 1
before=$(settings)

while sleep 0.1; do call tree 1; done &
for format in svg json folded; do
	flame a.$format -r -m 0 -t $'</text>"\n' -l 'calls_forest calls_tree calls_branch' -l calls_leaf \
		-l '[bc]alls_deep' sh "$out/job"
	has "the summary" ': 39 calls \(0 in interrupts\), 2 tasks, 0 migrations' "$said"
	has "the summary" ': 0 records lost, 0 calls unfinished, 0 without an entry$' "$said"
done
kill $!
same "the settings" "$(settings)" "$before"

parse a.svg a.json a.folded
same "the flame graph" "$(stacks a.svg)" "$name=0 $deep sh=0 $forest "
same "the timeline" "$(stacks a.json)" "$deep $forest "
same "the folded stacks" "$(cut -f 1 "$out/a.folded.stacks")" "$(cut -f 1 "$out/a.svg.stacks")"
lacks "what the picture needs from elsewhere" 'href|src=|@import|url\(' "$out/a.svg"
