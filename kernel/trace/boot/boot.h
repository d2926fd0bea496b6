/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_BOOT_BOOT_H
#define _TRACE_BOOT_BOOT_H

void cmdline_apply_early(void);
void crash_watch_init(void);

#endif /* _TRACE_BOOT_BOOT_H */
