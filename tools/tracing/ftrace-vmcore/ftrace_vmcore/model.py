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
class Sub:
    """A sub-buffer. Only the page holds before it is published, and the length once it is left."""

    page: int
    seq: int
    first: int  # The number of its first record.
    length: int
    records: int  # Valid once a later one is published.


@dataclass
class Slot:
    seq: int
    taken: bool  # A consumer has had that seq, and the sub-buffer here is blank.
    sub: int


@dataclass
class Head:
    """Where the next record would go."""

    seq: int
    offset: int
    stamp: int
    # For each writer that is inside, outermost first, the times that its record can have.
    writers: list[tuple[int, ...]]


@dataclass
class Lane:
    """One CPU's part of a ring."""

    page_size: int
    subs: list[Sub]
    slots: list[Slot]
    head: Head
    shown: int  # The seq of the newest published sub-buffer.
    published: int  # How many records there have been.
    unread: int  # The number of the first that no consumer has passed.
    lost: int  # Before that one, and not yet told to a consumer.
    native: int  # The number of the first that this very kernel wrote.
    consumed: int
    dropped: int
    commit_overrun: int
    rebuilding: bool


@dataclass
class Ring:
    name: str  # Empty for the top level.
    clock: str
    page_size: int
    lanes: dict[int, Callable[[], Lane]]  # Each CPU's is read when its turn comes.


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
    """The event has a "print fmt" of its own, in which these constants may occur."""

    text: str
    constants: dict[str, int]


@dataclass
class SyscallEntry:
    paths: set[int]  # The arguments whose text is recorded.


@dataclass
class Probe:
    addresses: int  # How many fields come before the arguments.
    arguments: list[tuple[Form, int]]  # The count is that of an array, or else 0.


@dataclass
class Synthetic:
    conversions: list[str]


@dataclass
class Event:
    system: str
    name: str
    number: int
    fields: list[Field]
    printing: Declared | SyscallEntry | Probe | Synthetic | None


@dataclass
class Text:
    """A stretch of addresses, and its symbols. Of several at one address, the first counts."""

    owner: str  # Empty for the kernel itself.
    extents: list[range]
    symbols: list[tuple[int, str]]
