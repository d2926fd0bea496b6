# SPDX-License-Identifier: GPL-2.0
"""Reads a lane as a consumer would have next, by the protocol of kernel/trace/ring_buffer/write.c.

Nothing runs any more, but a writer or the consumer may have stopped at any instruction.
So the slots and the records' numbers are believed, and what takes several stores is not.
"""

from typing import Iterator

from . import pages
from .model import Lane, Read, Sub, Unreadable, Warn
from .pages import Page


class LaneReader:
    """Iterates over sub-buffers for a trace.dat, in which each gap is marked with its count."""

    def __init__(self, lane: Lane, read: Read, warn: Warn) -> None:
        self._lane, self._read, self._warn = lane, read, warn
        self._next = lane.unread
        self._lost = lane.lost
        self._entries = self._missing = self._damaged = self._foreign = 0

    def __iter__(self) -> Iterator[bytes]:
        lane = self._lane
        page = None

        if lane.rebuilding:
            self._warn("its ring was being cleared or resized, so records may be missing")
        for sub in self._published_subs():
            page = self._load_published(sub)
            if page is not None:
                yield from self._take(page, sub.first, range(len(page)))
        if self._missing:
            self._warn(f"{self._missing} of its sub-buffers are not in the dump")
        if self._damaged:
            self._warn(f"{self._damaged} of its sub-buffers are damaged")
        if self._foreign:
            self._warn(f"{self._foreign} records of another kernel are left out")
        if lane.head.writers and page is not None and page.sound:
            yield from self._unpublished(sub, len(page))
        elif lane.published > self._next:
            self._warn(f"its last {lane.published - self._next} records are lost")
        if refused := lane.dropped + lane.commit_overrun:
            self._warn(f"{refused} records had been dropped before they reached the ring")

    def stats(self) -> str:
        """What per_cpu/cpuN/stats would say of the records, once they have been iterated over."""
        lane = self._lane
        overrun = max(self._next, lane.published) - lane.consumed - self._entries
        return (f"entries: {self._entries}\noverrun: {overrun}\n"
                f"commit overrun: {lane.commit_overrun}\ndropped events: {lane.dropped}\n"
                f"read events: {lane.consumed}\n")

    def _in_slot(self, seq: int) -> Sub | None:
        slot = self._lane.slots[seq % len(self._lane.slots)]
        return self._lane.subs[slot.sub] if slot.seq == seq and not slot.taken else None

    def _published_subs(self) -> Iterator[Sub]:
        lane = self._lane
        held = set(range(len(lane.subs))) - {slot.sub for slot in lane.slots}

        # The consumer's is in no slot, and is older than all that are.
        if len(held) == 1:
            yield lane.subs[held.pop()]
        for seq in range(lane.shown + 1 - len(lane.slots), lane.shown + 1):
            if sub := self._in_slot(seq):
                yield sub

    def _load(self, sub: Sub, end: int | None = None) -> Page:
        return pages.parse(self._read(sub.page, self._lane.page_size), end)

    def _load_published(self, sub: Sub) -> Page | None:
        lane = self._lane
        closed = sub.seq != lane.shown
        count = sub.records if closed else lane.published - sub.first

        # A binary reader may have exchanged the page of one that it has consumed.
        if closed and sub.first + count <= lane.unread:
            return None
        try:
            page = self._load(sub)
        except Unreadable:
            self._missing += 1
            return None
        # A writer counts its records just before it publishes them.
        if not page.sound or (len(page) != count and (closed or not lane.head.writers)):
            self._damaged += 1
            page.sound = False
            del page.offsets[max(count, 0) + 1:]
        return page

    def _take(self, page: Page, first: int, records: range) -> Iterator[bytes]:
        """Hands on some records of a page whose first has that number, unless they are behind."""
        unread = range(max(records.start, self._next - first), records.stop)
        wanted = range(max(unread.start, self._lane.native - first), unread.stop)

        self._foreign += len(unread) - len(wanted)
        if wanted:
            yield from pages.pack(page, wanted, self._lost + first + wanted.start - self._next)
            self._entries += len(wanted)
            self._next, self._lost = first + wanted.stop, 0

    def _unpublished(self, newest: Sub, published: int) -> Iterator[bytes]:
        """Hands on the records that were waiting for a writer which they had interrupted.

        After a crash in an interrupt these are the last, and so the most wanted. Those of
        the writers that never left are known by their times, and count as lost.
        """
        claimed = self._load_claimed(newest, published)
        if claimed is None:
            self._warn("it stopped in the middle of a write; all from that record on is left out")
            return
        unfinished = {stamp for stamps in self._lane.head.writers for stamp in stamps}
        first, start, skipped = newest.first, published, 0

        for page in claimed:
            for index in range(start, len(page)):
                if page.stamps[index + 1] in unfinished:
                    yield from self._take(page, first, range(start, index))
                    start = index + 1
                    skipped += 1
            yield from self._take(page, first, range(start, len(page)))
            first, start = first + len(page), 0
        if skipped:
            self._warn(f"it stopped in the middle of a write; unfinished records: {skipped}")

    def _load_claimed(self, newest: Sub, published: int) -> list[Page] | None:
        """Parses all up to the head. Fails if a writer had not yet put in its record's header."""
        lane, head = self._lane, self._lane.head
        claimed = []

        for seq in range(lane.shown, head.seq + 1):
            sub = newest if seq == lane.shown else self._in_slot(seq)
            if sub is None:
                return None
            try:
                claimed.append(self._load(sub, head.offset if seq == head.seq else sub.length))
            except Unreadable:
                return None
        if not all(page.sound for page in claimed) or claimed[-1].last_stamp != head.stamp:
            return None

        # A stale header may have the right length, but it does not lead to its writer's time.
        stamps = claimed[0].stamps[published:] + [s for p in claimed[1:] for s in p.stamps[1:]]
        outermost = head.writers[0][0]
        if not stamps or stamps != sorted(stamps):
            return None
        if stamps[0] < outermost < stamps[-1] and outermost not in stamps:
            return None
        return claimed
