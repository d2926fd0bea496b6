# SPDX-License-Identifier: GPL-2.0
"""The tracer's state as plain values, which no longer depend on how the kernel names it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Callable

Warn = Callable[[str], None]

# Takes an address and a size.
Read = Callable[[int, int], bytes]


class Refusal(Exception):
    """The work cannot be done. The text says why, in one line."""


class Unreadable(Exception):
    """The dump lacks some memory, or holds nonsense there."""


@dataclass
class Subbuf:
    """A sub-buffer. Beyond the commit page only page is valid, and length once the tail has moved on."""

    page: int
    seq: int
    first: int  # The number of its first record.
    length: int
    records: int  # Valid once it is closed.


@dataclass
class Slot:
    seq: int
    taken: bool  # The consumer has removed that seq, and the sub-buffer here is blank.
    subbuf: int


@dataclass
class Tail:
    """Where the next record would go."""

    seq: int
    offset: int
    ts: int
    # For each writer in progress, outermost first, the timestamps that its record can have.
    writers: list[tuple[int, ...]]


@dataclass
class CpuBuffer:
    """A per-CPU buffer: one CPU's part of a ring buffer."""

    page_size: int
    subbufs: list[Subbuf]
    slots: list[Slot]
    tail: Tail
    commit_seq: int  # The sequence number of the commit page.
    committed: int  # How many records have been committed so far.
    unread: int  # The number of the first record that has not been consumed.
    lost: int  # Records lost before that one, and not yet reported to a consumer.
    native: int  # The number of the first record that this kernel build wrote.
    consumed: int
    dropped: int
    commit_overrun: int
    rebuilding: bool


@dataclass
class RingBuffer:
    name: str  # Empty for the top level.
    clock: str
    page_size: int
    cpu_buffers: dict[int, Callable[[], CpuBuffer]]  # Each is read from the dump on demand.


@dataclass
class Field:
    type: str
    name: str
    offset: int
    size: int
    length: int
    signed: bool


class Form(Enum):
    """How a probe shows an argument."""

    UNSIGNED = auto()
    SIGNED = auto()
    HEX = auto()
    CHAR = auto()
    SYMBOL = auto()
    TEXT = auto()


@dataclass
class Declared:
    """The event has a "print fmt" of its own, in which the names of these eval maps may occur."""

    text: str
    eval_maps: dict[str, int]


@dataclass
class SyscallEntry:
    paths: set[int]  # The arguments whose text is printed, although it has no declared field.
    strings: set[int]  # The arguments whose copies are text.


@dataclass
class Probe:
    addresses: int  # How many fields come before the arguments.
    arguments: list[tuple[Form, int]]  # The count is that of an array, or else 0.


@dataclass
class Synthetic:
    conversions: list[str]
    separator: str


@dataclass
class Event:
    system: str
    name: str
    number: int
    fields: list[Field]
    printing: Declared | SyscallEntry | Probe | Synthetic | None


@dataclass
class Text:
    """A range of addresses, and its symbols. Of several at one address, the first counts."""

    owner: str  # Empty for the kernel itself.
    extents: list[range]
    symbols: list[tuple[int, str]]
