# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Have kmemleak, if there is one, tell the console what it suspects: what two scans
# find unchanged and unreferenced, once it is 5 seconds old.
leaks=/sys/kernel/debug/kmemleak

[ -e $leaks ] || exit 0
echo scan >$leaks
sleep 5
echo scan >$leaks
head -n 100 $leaks | while IFS= read -r line; do echo "$line" >/dev/kmsg; done
