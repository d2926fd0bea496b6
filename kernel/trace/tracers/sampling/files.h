/* SPDX-License-Identifier: GPL-2.0 */
/* What the folders hwlat_detector/ and osnoise/ share. Both are at the top level only. */
#ifndef _TRACE_TRACERS_SAMPLING_FILES_H
#define _TRACE_TRACERS_SAMPLING_FILES_H

#include "fs/fs.h"
#include "tracers/sampling/settings.h"

int noise_setting_show(struct seq_file *m, const struct trace_node *node);
int noise_setting_set(struct input *in);

/* A row for noise_fill(). */
#define NOISE_SETTING(its_name, setting) \
	{ .name = its_name, .data = &(setting), .show = noise_setting_show, .set = noise_setting_set }

int noise_fill(struct dentry *folder, const struct trace_file *files);

/* noise_timerlat.c */
int timerlat_fill(struct dentry *folder);

#endif /* _TRACE_TRACERS_SAMPLING_FILES_H */
