/* SPDX-License-Identifier: GPL-2.0 */
#include <stdbool.h>
#include <string.h>
