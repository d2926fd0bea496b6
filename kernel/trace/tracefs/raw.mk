# SPDX-License-Identifier: GPL-2.0
obj-y += read_raw.o subbufs.o
