# SPDX-License-Identifier: GPL-2.0
"""Finds the address that a function returns, if that is all that it does.

The fields of a TRACE_EVENT() are a table inside such a function, so they have no symbol that
tells whose they are. The code is in every dump, even that of modules without debugging symbols.
"""

import struct

from .model import Read, Unreadable

MOST_INSTRUCTIONS = 16
WORD = (1 << 64) - 1


def _signed(value: int, bits: int) -> int:
    value &= (1 << bits) - 1
    return value - (value >> bits - 1 << bits)


def on_x86_64(read: Read, function: int) -> int:
    """Looks for the "mov $address, %rax" among whatever hardening has put around it."""
    move = b"\x48\xc7\xc0"
    code = b""

    # A byte at a time, since the function may be the last of its page.
    while len(code) < 4 * MOST_INSTRUCTIONS:
        code += read(function + len(code), 1)
        if code.endswith(move):
            return int.from_bytes(read(function + len(code), 4), "little", signed=True) & WORD
    raise Unreadable(f"the code at {function:#x} returns no address")


def on_arm64(read: Read, function: int) -> int:
    """Runs the instructions that can make an address, and passes over any other."""
    registers: dict[int, int] = {}
    at = function

    for _ in range(MOST_INSTRUCTIONS):
        (word,) = struct.unpack("<I", read(at, 4))
        to, source = word & 31, word >> 5 & 31
        step = 4

        if word == 0xD65F03C0 and 0 in registers:  # ret
            return registers[0] & WORD
        if word & 0x1F000000 == 0x10000000:  # adr, adrp
            distance = _signed(word >> 5 << 2 | word >> 29 & 3, 21)
            registers[to] = (at & ~0xFFF) + (distance << 12) if word >> 31 else at + distance
        elif word & 0xBF800000 == 0x91000000 and source in registers:  # add, sub
            amount = (word >> 10 & 0xFFF) << 12 * (word >> 22 & 1)
            registers[to] = registers[source] + (-amount if word >> 30 & 1 else amount)
        elif word & 0xFC000000 == 0x14000000:  # b, to and from the veneer of a moved adrp
            step = 4 * _signed(word, 26)
        at += step
    raise Unreadable(f"the code at {function:#x} returns no address")
