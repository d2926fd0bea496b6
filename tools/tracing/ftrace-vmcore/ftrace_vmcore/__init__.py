# SPDX-License-Identifier: GPL-2.0
"""Recovers the trace from a crashed kernel's memory.

command      the command line, and the order of the work
dump         opens a vmcore with its vmlinux, or refuses
kernel       the only module that knows the names of the kernel's structures and variables
model        what that one hands to the others
cpu_buffers  which of a CPU's records are unread, whole and sound
pages        the bytes of a sub-buffer
formats      the text of an event's format file
returns      what a function that only returns an address would return
symbols      the names of addresses
datfile      trace-cmd's file format
"""
