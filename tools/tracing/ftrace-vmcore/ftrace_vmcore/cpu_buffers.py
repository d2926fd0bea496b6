# SPDX-License-Identifier: GPL-2.0
"""Reads the unread records of a per-CPU buffer, by the protocol of kernel/trace/ring_buffer/write.c.

Nothing runs any more, but a writer or the consumer may have stopped at any instruction.
So this trusts the slots and the records' numbers, but no state that takes several stores to update.
"""

from typing import Iterator

from . import pages
from .model import CpuBuffer, Read, Subbuf, Unreadable, Warn
from .pages import Page


class CpuBufferReader:
    """Iterates over sub-buffers for a trace.dat, in which each gap is marked with its count."""

    def __init__(self, cpu_buffer: CpuBuffer, read: Read, warn: Warn) -> None:
        self._cpu_buffer, self._read, self._warn = cpu_buffer, read, warn
        self._next = cpu_buffer.unread
        self._lost = cpu_buffer.lost
        self._entries = self._missing = self._damaged = self._foreign = 0

    def __iter__(self) -> Iterator[bytes]:
        cpu_buffer = self._cpu_buffer
        page = None

        if cpu_buffer.rebuilding:
            self._warn("its buffer was being cleared or resized, so records may be missing")
        for subbuf in self._committed_subbufs():
            page = self._load_committed(subbuf)
            if page is not None:
                yield from self._take(page, subbuf.first, range(len(page)))
        if self._missing:
            self._warn(f"{self._missing} of its sub-buffers are not in the dump")
        if self._damaged:
            self._warn(f"{self._damaged} of its sub-buffers are damaged")
        if self._foreign:
            self._warn(f"{self._foreign} records of another kernel are left out")
        if cpu_buffer.tail.writers and page is not None and page.sound:
            yield from self._uncommitted(subbuf, len(page))
        elif cpu_buffer.committed > self._next:
            self._warn(f"its last {cpu_buffer.committed - self._next} records are lost")
        if refused := cpu_buffer.dropped + cpu_buffer.commit_overrun:
            self._warn(f"{refused} records had been dropped before they reached the buffer")

    def stats(self) -> str:
        """What per_cpu/cpuN/stats would say of the records, once they have been iterated over."""
        cpu_buffer = self._cpu_buffer
        overrun = max(self._next, cpu_buffer.committed) - cpu_buffer.consumed - self._entries
        return (f"entries: {self._entries}\noverrun: {overrun}\n"
                f"commit overrun: {cpu_buffer.commit_overrun}\ndropped events: {cpu_buffer.dropped}\n"
                f"read events: {cpu_buffer.consumed}\n")

    def _in_slot(self, seq: int) -> Subbuf | None:
        slot = self._cpu_buffer.slots[seq % len(self._cpu_buffer.slots)]
        return self._cpu_buffer.subbufs[slot.subbuf] if slot.seq == seq and not slot.taken else None

    def _committed_subbufs(self) -> Iterator[Subbuf]:
        cpu_buffer = self._cpu_buffer
        reader_page = set(range(len(cpu_buffer.subbufs))) - {slot.subbuf for slot in cpu_buffer.slots}

        # The reader page is in no slot, and is older than all sub-buffers that are.
        if len(reader_page) == 1:
            yield cpu_buffer.subbufs[reader_page.pop()]
        for seq in range(cpu_buffer.commit_seq + 1 - len(cpu_buffer.slots), cpu_buffer.commit_seq + 1):
            if subbuf := self._in_slot(seq):
                yield subbuf

    def _load(self, subbuf: Subbuf, end: int | None = None) -> Page:
        return pages.parse(self._read(subbuf.page, self._cpu_buffer.page_size), end)

    def _load_committed(self, subbuf: Subbuf) -> Page | None:
        cpu_buffer = self._cpu_buffer
        closed = subbuf.seq != cpu_buffer.commit_seq
        count = subbuf.records if closed else cpu_buffer.committed - subbuf.first

        # A binary reader may have swapped out the page of a sub-buffer that it has consumed.
        if closed and subbuf.first + count <= cpu_buffer.unread:
            return None
        try:
            page = self._load(subbuf)
        except Unreadable:
            self._missing += 1
            return None
        # A writer counts its records just before it commits them.
        if not page.sound or (len(page) != count and (closed or not cpu_buffer.tail.writers)):
            self._damaged += 1
            page.sound = False
            del page.offsets[max(count, 0) + 1:]
        return page

    def _take(self, page: Page, first: int, records: range) -> Iterator[bytes]:
        """Yields those of the records that are unread. The page starts at record number first."""
        unread = range(max(records.start, self._next - first), records.stop)
        wanted = range(max(unread.start, self._cpu_buffer.native - first), unread.stop)

        self._foreign += len(unread) - len(wanted)
        if wanted:
            yield from pages.pack(page, wanted, self._lost + first + wanted.start - self._next)
            self._entries += len(wanted)
            self._next, self._lost = first + wanted.stop, 0

    def _uncommitted(self, commit_page: Subbuf, committed: int) -> Iterator[bytes]:
        """Yields the records whose commit was waiting for a writer that they had interrupted.

        After a crash in an interrupt these are the last records, and so the most useful. Those
        of the writers that never finished are recognised by their timestamps, and count as lost.
        """
        reserved = self._load_reserved(commit_page, committed)
        if reserved is None:
            self._warn("it stopped in the middle of a write; all from that record on is left out")
            return
        unfinished = {ts for timestamps in self._cpu_buffer.tail.writers for ts in timestamps}
        first, start, skipped = commit_page.first, committed, 0

        for page in reserved:
            for index in range(start, len(page)):
                if page.timestamps[index + 1] in unfinished:
                    yield from self._take(page, first, range(start, index))
                    start = index + 1
                    skipped += 1
            yield from self._take(page, first, range(start, len(page)))
            first, start = first + len(page), 0
        if skipped:
            self._warn(f"it stopped in the middle of a write; unfinished records: {skipped}")

    def _load_reserved(self, commit_page: Subbuf, committed: int) -> list[Page] | None:
        """Parses everything up to the tail. Fails if a writer had not yet written its header."""
        cpu_buffer, tail = self._cpu_buffer, self._cpu_buffer.tail
        reserved = []

        for seq in range(cpu_buffer.commit_seq, tail.seq + 1):
            subbuf = commit_page if seq == cpu_buffer.commit_seq else self._in_slot(seq)
            if subbuf is None:
                return None
            try:
                reserved.append(self._load(subbuf, tail.offset if seq == tail.seq else subbuf.length))
            except Unreadable:
                return None
        if not all(page.sound for page in reserved) or reserved[-1].last_ts != tail.ts:
            return None

        # A stale header may have the right length, but it does not lead to its writer's timestamp.
        timestamps = reserved[0].timestamps[committed:]
        timestamps += [ts for page in reserved[1:] for ts in page.timestamps[1:]]
        outermost = tail.writers[0][0]
        if not timestamps or timestamps != sorted(timestamps):
            return None
        if timestamps[0] < outermost < timestamps[-1] and outermost not in timestamps:
            return None
        return reserved
