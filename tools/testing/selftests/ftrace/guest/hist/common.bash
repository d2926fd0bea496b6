# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Three events that do not happen unless they are injected, and ways to look at their histograms.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# A test that uses the first loads the module "unfired".
boost=events/unfired/boost		# char comm[16], pid_t pid, int oldprio, int newprio
adjust=events/oom/oom_score_adj_update	# pid_t pid, char comm[16], short oom_score_adj
victim=events/oom/mark_victim		# int pid, __data_loc comm, unsigned long total_vm, ...

# happen EVENT FIELDS...: once for each FIELDS.
happen() {
	local fields

	for fields in "${@:2}"; do
		put "$1/inject" "$fields"
	done
}

# Six hits: three with pid 7, two with 5 and one with -1.
six_boosts() {
	happen $boost 'comm="bb" pid=5 oldprio=-3 newprio=100' 'comm="aa" pid=7 oldprio=2 newprio=9' \
		'comm="aa" pid=7 oldprio=4 newprio=30' 'comm="c" pid=-1 oldprio=0 newprio=1' \
		'comm="aa" pid=7 oldprio=4 newprio=3' 'comm="bb" pid=5 oldprio=1 newprio=0'
}

# rows EVENT: all rows on one line, without the padding. totals EVENT: hits, entries, dropped.
rows() { grep -vE '^(#|$|Totals|    [HED])' "$1/hist" | tr -s ' \t\n' ' ' | sed 's/ $//'; }
totals() { awk '/^    (Hits|Entries|Dropped)/ { print $2 }' "$1/hist" | xargs; }
listed() { grep -vc '^#' "$1/trigger"; }

# denied EVENT COMMAND ERRNO: for what > would let through, by removing the histograms first.
denied() { same "'$2'" "$(writes --append "$1/trigger" "$2")" "$3"; }
