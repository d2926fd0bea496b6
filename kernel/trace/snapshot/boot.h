/* SPDX-License-Identifier: GPL-2.0 */
/* The snapshot's boot parameters. boot/ calls both functions under trace_mutex. */
#ifndef _TRACE_SNAPSHOT_BOOT_H
#define _TRACE_SNAPSHOT_BOOT_H

void trace_snapshot_boot_params(void);
void trace_snapshot_after_boot(void);

#endif /* _TRACE_SNAPSHOT_BOOT_H */
