#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_options and options/ show and change the same options.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

for default in print-parent nosym-offset nosym-addr noverbose noraw nohex nobin noblock \
	trace_printk annotate nouserstacktrace nosym-userobj noprintk-msg-only context-info \
	nolatency-format record-cmd norecord-tgid overwrite nodisable_on_free irq-info markers \
	nopause-on-trace hash-ptr nofunction-fork nostacktrace function-trace; do
	[[ $'\n'$(<trace_options)$'\n' = *$'\n'$default$'\n'* ]] || fail "$default is not a default"
done

shown() {
	local line

	while read -r line; do
		[ "$line" != "$1" ] || return 0
	done <trace_options
	fail "trace_options does not show $1"
}

mapfile -t lines <trace_options
for line in "${lines[@]}"; do
	name=${line#no} was=1 opposite=no$line
	[ "$name" = "$line" ] || was=0 opposite=$name
	[[ $name != trace_printk_dest && $name != test_nop_refuse ]] || continue
	read -r value <"options/$name"
	same "options/$name" "$value" $was
	put trace_options "$opposite"
	read -r value <"options/$name"
	same "options/$name after '$opposite'" "$value" $((!was))
	shown "$opposite"
	put "options/$name" $was
	shown "$line"
done

lacks "another tracer's options" func_stack_trace trace_options
put set_ftrace_filter check_kill_permission
put current_tracer function
shown nofunc_stack_trace
shown nofunc-no-repeats
put trace_options func_stack_trace
same "a tracer's option" "$(<options/func_stack_trace)" 1
