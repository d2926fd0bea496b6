#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The limits of the files in osnoise/ and hwlat_detector/.
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
refused osnoise/period_us 999999 EINVAL 'below runtime_us'
refused osnoise/runtime_us 1000001 EINVAL 'above period_us'
refused osnoise/timerlat_period_us 99 EINVAL
refused osnoise/timerlat_period_us 1000001 EINVAL
refused osnoise/stop_tracing_us 18446744073709551 EINVAL
refused osnoise/print_stack -1 EINVAL
refused osnoise/cpus 9999 ERANGE
refused osnoise/cpus some EINVAL
refused osnoise/options NO_DEFAULTS EINVAL
refused osnoise/options 'PANIC_ON_STOP LOUD' EINVAL LOUD
refused hwlat_detector/width 1000001 EINVAL 'above window'
refused hwlat_detector/window 499999 EINVAL 'below width'
refused hwlat_detector/mode random EINVAL

put osnoise/options NO_OSNOISE_WORKLOAD
same options "$(<osnoise/options)" \
	'NO_DEFAULTS NO_OSNOISE_WORKLOAD NO_PANIC_ON_STOP NO_OSNOISE_PREEMPT_DISABLE NO_OSNOISE_IRQ_DISABLE NO_TIMERLAT_ALIGN '
put hwlat_detector/mode per-cpu
same mode "$(<hwlat_detector/mode)" 'none round-robin [per-cpu]'
put osnoise/cpus 0

for pair in osnoise/options=DEFAULTS hwlat_detector/mode=none osnoise/cpus=; do
	file=${pair%=*}
	saved=$(<"$file")
	put "$file" "${pair#*=}"
	put "$file" "$saved"
	same "$file, written back" "$(<"$file")" "$saved"
done
