# SPDX-License-Identifier: GPL-2.0
"""Cases that a guest cannot produce on demand: per-CPU buffers stopped between two stores, and arm64 code."""

import struct
import sys

from ftrace_vmcore import returns
from ftrace_vmcore.cpu_buffers import CpuBufferReader
from ftrace_vmcore.model import CpuBuffer, Slot, Subbuf, Tail

# Record n takes 16 bytes, contains n, and has the timestamp 10 * (n + 1). Four fill a sub-buffer.
SIZE, EACH = 80, 4
failed = False


def check(name, got, wanted):
    global failed
    failed |= got != wanted
    print(f"ok {name}" if got == wanted else f"not ok {name}\n# got: {got}\n# wanted: {wanted}")


def time_of(number):
    return 10 * (number + 1)


class Stopped:
    """A per-CPU buffer of four slots. Sub-buffer 0 is the reader page, and the others follow in order."""

    def __init__(self, committed, reserved=0, unfinished=()):
        reserved = reserved or committed
        commit_seq, last = (committed - 1) // EACH, (reserved - 1) // EACH
        self.memory = [bytearray(struct.pack("<QQ", time_of(seq * EACH - 1),
                                             16 * min(max(committed - seq * EACH, 0), EACH)) +
                                 b"".join(struct.pack("<I3I", 10 << 5 | 3, seq * EACH + i, 0, 0)
                                          for i in range(EACH))) for seq in range(5)]
        self.cpu_buffer = CpuBuffer(
            page_size=SIZE,
            subbufs=[Subbuf(seq, seq, seq * EACH, 16 * EACH, EACH) for seq in range(5)],
            slots=[Slot(seq if seq <= last else seq - 4, seq > last, seq) for seq in (4, 1, 2, 3)],
            tail=Tail(last, 16 * (reserved - last * EACH), time_of(reserved - 1),
                      [(time_of(number),) for number in unfinished]),
            commit_seq=commit_seq, committed=committed, unread=0, lost=0, native=0, consumed=0,
            dropped=0, commit_overrun=0, rebuilding=False)

    def set_delta(self, number, delta):
        struct.pack_into("<I", self.memory[number // EACH], 16 + number % EACH * 16, delta << 5 | 3)

    def read(self):
        """The records' numbers, with losses and warnings at their places. All times are checked."""
        found = []
        for page in CpuBufferReader(self.cpu_buffer, lambda at, _: bytes(self.memory[at]), found.append):
            ts, commit = struct.unpack_from("<QQ", page)
            end = 16 + (commit & 0xFFFF)
            if commit >> 30:
                found.append(f"lost {struct.unpack_from('<Q', page, end)[0]}")
            for word, number, _, _ in struct.iter_unpack("<4I", page[16:end]):
                ts += word >> 5
                found.append(number if ts == time_of(number) else f"{number} at {ts}")
        return found


LEFT_OUT = "it stopped in the middle of a write; all from that record on is left out"
UNFINISHED = "it stopped in the middle of a write; unfinished records: "

stopped = Stopped(10)
stopped.cpu_buffer.unread = 3
check("consumed-records-stay-away", stopped.read(), [*range(3, 10)])

stopped = Stopped(10)
stopped.cpu_buffer.unread, stopped.cpu_buffer.slots[1] = 4, Slot(1, True, 0)
check("consumer-between-slot-and-cursor", stopped.read(), [*range(4, 10)])

stopped = Stopped(14)
stopped.cpu_buffer.unread, stopped.cpu_buffer.lost, stopped.cpu_buffer.slots[1] = 3, 7, Slot(5, False, 1)
check("loss-before-a-full-page", stopped.read(), ["lost 7", 3, "lost 4", *range(8, 14)])

stopped = Stopped(10)
stopped.cpu_buffer.native = 6
check("records-of-another-kernel", stopped.read(),
      ["lost 6", *range(6, 10), "6 records of another kernel are left out"])

check("entered-without-a-reservation", Stopped(6, 11, [5]).read(), [*range(11)])
check("three-writers-inside", Stopped(6, 15, [6, 9, 14]).read(),
      [*range(6), "lost 1", 7, 8, "lost 1", *range(10, 14), UNFINISHED + "3"])

stopped = Stopped(6, 7, [6])
stopped.cpu_buffer.committed = 7
check("counted-but-not-committed", stopped.read(), [*range(6), UNFINISHED + "1"])

for name, reserved in ("last", 8), ("earlier", 11):
    stopped = Stopped(6, reserved, [6])
    stopped.set_delta(6, 3)
    check(f"stale-header-in-the-{name}-page", stopped.read(), [*range(6), LEFT_OUT])

stopped = Stopped(10)
stopped.memory[2][32:40] = bytes(8)
check("damage-at-the-end", stopped.read(),
      [*range(9), "1 of its sub-buffers are damaged", "its last 1 records are lost"])


def returned(start, *words):
    code = struct.pack(f"<{len(words)}I", *words)
    return returns.on_arm64(lambda at, size: code[at - start:at - start + size], start)


BTI, RET, START = 0xD503245F, 0xD65F03C0, 0xFFFF800080010FF0
# adrp x0, .-0x3000; add x0, x0, #0x120; add x0, x0, #1, lsl 12; sub x0, x0, #8
check("arm64-page-and-offsets",
      returned(START, BTI, 0xB0FFFFE0, 0x91048000, 0x91400400, 0xD1002000, RET), 0xFFFF80008000E118)
# b 1f; 0: add x0, x0, #0x120; ret; 1: adr x0, .+0x104; b 0b
check("arm64-veneer", returned(START, 0x14000003, 0x91048000, RET, 0x10000820, 0x17FFFFFD),
      START + 12 + 0x104 + 0x120)
sys.exit(failed)
