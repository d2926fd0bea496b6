# SPDX-License-Identifier: GPL-2.0
"""The bytes of a sub-buffer, in the format of kernel/trace/ring_buffer/format.h."""

import struct
from dataclasses import dataclass
from typing import Iterator

HEADER = struct.Struct("<QQ")
COUNT = struct.Struct("<Q")

TYPE_BITS = 5
DELTA_BITS = 27
PADDING, EXTEND, ABSOLUTE = 29, 30, 31
TIME_MAX = (1 << DELTA_BITS + 32) - 1
RECORD_MIN = 12

COMMIT_LENGTH = (1 << 27) - 1
COMMIT_COUNTED = 1 << 30
COMMIT_LOST = 1 << 31

HEADER_EVENT = (
    "# compressed entry header\n"
    f"\ttype_len    :    {TYPE_BITS} bits\n"
    f"\ttime_delta  :   {DELTA_BITS} bits\n"
    "\tarray       :   32 bits\n\n"
    f"\tpadding     : type == {PADDING}\n"
    f"\ttime_extend : type == {EXTEND}\n"
    f"\ttime_stamp : type == {ABSOLUTE}\n"
    f"\tdata max type_len  == {PADDING - 1}\n"
)


def header_page(page_size: int) -> str:
    return (
        "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
        "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
        "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
        f"\tfield: char data;\toffset:16;\tsize:{page_size - HEADER.size};\tsigned:0;\n"
    )


@dataclass
class Page:
    """A parsed sub-buffer. Each record takes with it the padding and time entries before it."""

    data: bytes
    # Record i lies between offsets i and i + 1, and has timestamp i + 1.
    offsets: list[int]
    timestamps: list[int]
    sound: bool  # Its entries end just where they should. If not, it has those before the flaw.
    last_ts: int  # The time at the end, which padding may have moved on.

    def __len__(self) -> int:
        return len(self.offsets) - 1


def parse(raw: bytes, end: int | None = None) -> Page:
    """Parses the entries before the offset end, or else those that are committed."""
    ts, commit = HEADER.unpack_from(raw)
    data = raw[HEADER.size:]
    if end is None:
        end = commit & COMMIT_LENGTH
    # One word more, so that a damaged last entry can be looked at.
    words = struct.unpack(f"<{len(data) // 4}I", data) + (0,)
    limit = min(end, len(data))
    at, offsets, timestamps = 0, [0], [ts]

    while at < limit:
        word = words[at >> 2]
        kind, time = word & 31, word >> TYPE_BITS
        if 0 < kind < PADDING:
            length = 4 + 4 * kind
        elif kind >= EXTEND:
            length = 8
            time |= words[(at >> 2) + 1] << DELTA_BITS
        else:
            length = 4 + words[(at >> 2) + 1]
        if length & 3 or at + length > limit or length < (8 if kind >= PADDING else 4 + RECORD_MIN):
            break
        at += length
        ts = (ts & ~TIME_MAX if kind == ABSOLUTE else ts) + time & (1 << 64) - 1
        if kind < PADDING:
            offsets.append(at)
            timestamps.append(ts)
    return Page(data, offsets, timestamps, at == end, ts)


def pack(page: Page, records: range, lost: int) -> Iterator[bytes]:
    """Makes sub-buffers of some records of a page, the first of which follows that many lost ones."""
    size = HEADER.size + len(page.data)
    data = page.data[page.offsets[records.start]:page.offsets[records.stop]]
    commit = len(data) | (COMMIT_LOST if lost else 0)

    # The count goes behind the records, so in a full page the last of them moves to the next.
    if lost and len(data) + COUNT.size <= len(page.data):
        commit |= COMMIT_COUNTED
        data += COUNT.pack(lost)
    elif lost and len(records) > 1:
        yield from pack(page, records[:-1], lost)
        yield from pack(page, records[-1:], 0)
        return
    yield (HEADER.pack(page.timestamps[records.start], commit) + data).ljust(size, b"\0")
