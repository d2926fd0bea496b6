#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The manual names every file, option, tracer and boot parameter.
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

# What stands between double backquotes, word by word.
# shellcheck disable=SC2016 # They are meant as text.
cat "$manual"/*.rst | grep -oE '``[^`]+``' | tr -s '`/=[ \n' '\n' | sort -u >/tmp/named

unnamed() { sort -u | comm -23 - /tmp/named | xargs; }

# The host's manual has the files of rv/.
same "files" "$(find . -path './events/*/*' -prune -o -path './rv/*' -prune -o -path './events/*' -type d -o \
	-mindepth 1 ! -name 'cpu[0-9]*' ! -name 'function[0-9]*' -printf '%f\n' | unnamed)" ''
same "files of events" "$(find events/{sched/sched_switch,ftrace/print} -type f -printf '%f\n' | unnamed)" ''
same "tracers" "$(xargs -n 1 <available_tracers | unnamed)" ''
same "clocks" "$(tr -d '[]' <trace_clock | xargs -n 1 | unnamed)" ''
parameters=$(grep -rhoE '^(BOOT_PARAM|__setup|early_param)\("\w+' "$top/kernel/trace" | cut -d '"' -f 2)
within "boot parameters that were found" "$(wc -l <<<"$parameters")" 20 100
same "boot parameters" "$(unnamed <<<"$parameters")" ''
