# SPDX-License-Identifier: GPL-2.0

obj-y += function/ graph/ fast/ profile/ stack/ sched_switch/ latency/ mmio/ branch/ blk/

# These come last because the tracer that registers last is listed first in
# available_tracers. libtracefs' tests start that one in an instance, where
# mmiotrace, branch and blk cannot run.
obj-y += sampling/ hwlat/ osnoise/
