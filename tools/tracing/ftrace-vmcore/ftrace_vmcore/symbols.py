# SPDX-License-Identifier: GPL-2.0
"""The names of addresses. They come from the dump, so that they are those that "trace" showed."""

import struct
from typing import Iterable, Iterator

from .model import Text


def unpack_kallsyms(names: bytes, tokens: bytes, offsets: bytes,
                    base: int) -> Iterator[tuple[int, str]]:
    """Expands the kernel's own tables, without per-CPU variables."""
    token_of = tokens.decode("latin-1").split("\0")[:256]
    distances = struct.unpack(f"<{len(offsets) // 4}i", offsets)
    # Where per-CPU variables have absolute addresses, all the others are counted downwards.
    downwards = distances[-1] < 0
    at = 0

    for distance in distances:
        length = names[at]
        if length & 0x80:
            at += 1
            length = length & 0x7F | names[at] << 7
        # The first letter is the symbol's type.
        name = names[at + 1:at + 1 + length].decode("latin-1").translate(token_of)[1:]
        at += 1 + length
        if not downwards:
            yield base + distance, name
        elif distance < 0:
            yield base - 1 - distance, name


def kallsyms_file(texts: Iterable[Text]) -> str:
    """One name for each address. Where texts overlap, the one that comes first has it."""
    lines: dict[int, str] = {}
    taken: list[range] = []

    for text in texts:
        suffix = f"\t[{text.owner}]" if text.owner else ""
        rivals = [other for other in taken
                  if any(other.start < own.stop and own.start < other.stop for own in text.extents)]
        for address, name in text.symbols:
            if name and address not in lines and not (rivals and any(address in r for r in rivals)):
                lines[address] = f"{address:016x} t {name}{suffix}\n"
        taken += text.extents
    # To trace-cmd a symbol reaches as far as the next, and so the last one names nothing.
    for end in {extent.stop for extent in taken} - lines.keys():
        if not any(end in extent for extent in taken):
            lines[end] = f"{end:016x} t <unknown>\n"
    return "".join(lines[address] for address in sorted(lines))
