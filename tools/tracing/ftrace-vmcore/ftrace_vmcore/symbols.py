# SPDX-License-Identifier: GPL-2.0
"""The names of addresses. They come from the dump, so that they are those that "trace" showed."""

from typing import Iterable, Iterator, Sequence

from .model import Text


def from_base(distances: Sequence[int], base: int) -> list[int]:
    """The addresses of an older host's symbols, with 0 for per-CPU variables."""
    # Where per-CPU variables have absolute addresses, all the others are counted downwards.
    if distances[-1] < 0:
        return [base - 1 - distance if distance < 0 else 0 for distance in distances]
    return [base + distance for distance in distances]


def unpack_kallsyms(names: bytes, tokens: bytes, addresses: list[int]) -> Iterator[tuple[int, str]]:
    """Expands the kernel's own tables, without the symbols whose address is 0."""
    token_of = tokens.decode("latin-1").split("\0")[:256]
    at = 0

    for address in addresses:
        length = names[at]
        if length & 0x80:
            at += 1
            length = length & 0x7F | names[at] << 7
        # The first letter is the symbol's type.
        name = names[at + 1:at + 1 + length].decode("latin-1").translate(token_of)[1:]
        at += 1 + length
        if address:
            yield address, name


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
