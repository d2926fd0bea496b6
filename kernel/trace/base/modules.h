/* SPDX-License-Identifier: GPL-2.0 */
/* For files with a module notifier. Without modules it is never called, but must compile. */
#ifndef _TRACE_BASE_MODULES_H
#define _TRACE_BASE_MODULES_H

#include <linux/module.h>

#ifndef CONFIG_MODULES
enum { MODULE_STATE_COMING, MODULE_STATE_GOING };
#endif

#endif /* _TRACE_BASE_MODULES_H */
