# SPDX-License-Identifier: GPL-2.0
"""Recovers the trace from a crashed kernel's memory.

command      the command line and the main sequence
dump         opens a vmcore with its vmlinux, or refuses
kernel       the only module that knows the names of the kernel's structures and variables
model        the plain values that kernel.py passes to the other modules
cpu_buffers  finds the records of a per-CPU buffer that are unread, complete and intact
pages        the bytes of a sub-buffer
formats      the text of an event's format file
returns      what a function that only returns an address would return
symbols      the names of addresses
datfile      trace-cmd's file format
"""
