// SPDX-License-Identifier: GPL-2.0
/* An event that happens only when a test injects it. */
#include <linux/module.h>

#define CREATE_TRACE_POINTS
#include "unfired.h"

MODULE_DESCRIPTION("An event that nothing fires");
MODULE_LICENSE("GPL");
