/* SPDX-License-Identifier: GPL-2.0 */
/* The host includes this by name, and uses it only under CONFIG_FPROBE. */
#ifndef _LINUX_FPROBE_H
#define _LINUX_FPROBE_H

#include <linux/ftrace.h>
#include <linux/rethook.h>

struct fprobe;

#endif /* _LINUX_FPROBE_H */
