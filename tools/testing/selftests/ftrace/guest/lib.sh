# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What every guest test starts with:  . "${0%/*}/../lib.sh"
#
# A test runs as root in /sys/kernel/tracing, with tracing at its defaults. It
# exits with 0 to pass, calls skip, or fails. $MODULES is the root for modprobe
# and $PROGRAMS the directory of the compiled programs/*.c, which is on the PATH.

set -u
PATH=$PROGRAMS:$PATH

# The start of a trace line of this shell, from the pid to the timestamp.
mine="-$$ +\[[0-9]{3}\] [^ ]{4,5} +[0-9]+\.[0-9]{6}:"

# The prefix of a system call's function, a caller of them all, and where the timer's interrupt enters.
case $HOSTTYPE in
x86_64) sys=__x64_sys_ syscall_caller=do_syscall_64 timer_irq=__sysvec_apic_timer_interrupt ;;
aarch64) sys=__arm64_sys_ syscall_caller=el0_svc timer_irq=gic_handle_irq ;;
esac

# The hosts differ in what precedes a graph's return value, and a system call's argument in hex.
old_host() { [[ $(uname -r) = 6.12.* ]]; }
if old_host; then ret=' = ' ox=''; else ret=' ret=' ox=0x; fi
# What mkdir(2) calls.
if old_host; then mkdirat=do_mkdirat; else mkdirat=filename_mkdirat; fi

# How many times longer things take under the kernel's own checkers.
[ -e /proc/lockdep ] && slow=10 || slow=1

# fail WHY: end the test, also from inside a pipeline or $(...).
fail() {
	echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
	[ $BASHPID = $$ ] || kill -USR2 $$
	exit 1
}
trap 'exit 1' USR2

skip() { echo "$*"; exit 4; }

# only_on MACHINE WHY: skip on any but x86_64 or aarch64, saying what holds there.
only_on() { [ "$HOSTTYPE" = "$1" ] || skip "on $HOSTTYPE, $2"; }

configured() { zcat -f /proc/config.gz "$KERNEL_CONFIG" 2>/dev/null | grep -q "^CONFIG_$1=[ym]"; }

# needs OPTION...: skip unless the kernel has them all. On a line of its own, this saves the boot.
needs() {
	local option

	for option; do
		configured "$option" || skip "the kernel lacks CONFIG_$option"
	done
}

page_kb() { echo $(($(getconf PAGESIZE) / 1024)); }
needs_small_pages() { (($(page_kb) == 4)) || skip "its figures are those of 4 KiB pages"; }

# put FILE TEXT, add FILE TEXT: write a line through > or >>, which must be accepted.
put() { echo "$2" >"$1" || fail "$1 refused '$2'$(last_error)"; }
add() { echo "$2" >>"$1" || fail "$1 refused '$2'$(last_error)"; }
last_error() { echo; tail -n 3 error_log; }

# same WHAT GOT WANTED
same() { [ "$2" = "$3" ] || fail "$1: got '$2', wanted '$3'"; }

# within WHAT GOT LEAST MOST
within() {
	if ! [[ $2 =~ ^-?[0-9]+$ ]] || (($2 < $3 || $2 > $4)); then
		fail "$1: got '$2', wanted $3..$4"
	fi
}

# has WHAT REGEX [FILE], lacks WHAT REGEX [FILE], count REGEX [FILE]
# The expressions are extended ones, and the file is trace unless named.
has() {
	grep -aqE -- "$2" "${3:-trace}" ||
		fail "$1: nothing in ${3:-trace} matches /$2/"$'\n'"$(timeout 5 head -n 25 "${3:-trace}")"
}

lacks() {
	local found

	found=$(grep -aE -m5 -- "$2" "${3:-trace}")
	[ $? = 1 ] || fail "$1: ${3:-trace} is unreadable or matches /$2/"$'\n'"$found"
}

count() { grep -acE -- "$1" "${2:-trace}"; }

# records [FILE]: the lines of a trace, without its header.
# shellcheck disable=SC2120
records() { grep -av '^#' "${1:-trace}"; }

# hooked: enabled_functions, less the functions that systemd keeps traced on a real machine.
hooked() { awk '!/^\t/ { theirs = /^bpf_lsm_/ } !theirs' /sys/kernel/tracing/enabled_functions; }

# fresh: empty the ring buffer and record again.
fresh() { put tracing_on 0; : >trace; put tracing_on 1; }

# is_recording INSTANCE: its directory exists, and function_graph is writing there.
is_recording() {
	local tracer on

	read -r tracer <"$1/current_tracer" && read -r on <"$1/tracing_on" && [ "$tracer$on" = function_graph1 ]
} 2>/dev/null

# refused FILE TEXT ERRNO [WORD]: writing the line TEXT, through >> and through >,
# fails with ERRNO (such as EINVAL), leaves FILE as it was, and logs an error that
# quotes WORD (by default, TEXT). The entry stays in error_log. A file that > empties
# as it is opened gets only the first.
refused() {
	local before how log

	before=$(cat "$1" 2>&1)
	for how in --append --truncate; do
		: >error_log
		same "'$2' to $1 ($how)" "$(writes $how "$1" "$2"$'\n')" "$3"
		log=$(<error_log)
		same "$1 after refusing '$2' ($how)" "$(cat "$1" 2>&1)" "$before"
		[[ $log = *'error: '?* && $log = *"${4:-$2}"* ]] ||
			fail "refusing '$2' to $1 did not log '${4:-$2}': $log"
		case ${1##*/} in *_events | set_event | trigger) break ;; esac
	done
}

# load MODULE [PARAMETER...], unload MODULE: a test module or one of the kernel's samples.
# On an installed system, which has no reason to have them, their absence is a skip.
load() {
	[ "$MODULES" != / ] || modinfo "$1" &>/dev/null || skip "the module $1 is not installed"
	modprobe --first-time -d "$MODULES" "$@" || fail "cannot load $1"
}

unload() { rmmod "$1" || fail "cannot unload $1"; }

# run_case MODULE NAME: one case of a loaded module that is made of them (modules/cases.h).
run_case() { echo "$2" >"/sys/module/$1/parameters/run" || fail "$2: $(dmesg | grep "$1:")"; }

# Who calls check_kill_permission() for a poke. That depends on what is inlined.
poker='(kill_[a-z_]+|group_send_sig_info)'

# pokes N: call kill(2), and so check_kill_permission(), exactly N times.
pokes() {
	local i

	for ((i = 0; i < $1; i++)); do
		kill -0 $BASHPID
	done
}

# pin CPU: keep this shell and its future children on one CPU.
pin() { taskset -pc "$1" $BASHPID >/dev/null || fail "cannot move to CPU $1"; }

# eventually WHAT COMMAND...: wait for COMMAND to succeed, for up to 20 seconds times $slow.
eventually() {
	local end=$((SECONDS + 20 * slow))

	until "${@:2}"; do
		((SECONDS < end)) || fail "$1: still not so after $((20 * slow)) s"
		sleep 0.05
	done
}

cd /sys/kernel/tracing || fail "tracefs is not mounted"
