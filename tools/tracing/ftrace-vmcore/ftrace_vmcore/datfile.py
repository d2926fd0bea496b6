# SPDX-License-Identifier: GPL-2.0
"""Writes the format of trace-cmd.dat.v7(5), without compression."""

import struct
from contextlib import contextmanager
from enum import IntEnum
from typing import BinaryIO, Iterable, Iterator

from . import pages

# trace-cmd maps sub-buffers from the file, and no machine has larger pages than this.
ALIGNMENT = 1 << 16


class Id(IntEnum):
    """Of an option, and of the section that it points to."""

    OPTIONS = 0
    CPUSTAT = 2
    BUFFER = 3
    TRACECLOCK = 4
    UNAME = 5
    CPUCOUNT = 8
    STRINGS = 15
    HEADER_INFO = 16
    FTRACE_EVENTS = 17
    EVENT_FORMATS = 18
    KALLSYMS = 19
    PRINTK = 20
    CMDLINES = 21


def _string(text: str) -> bytes:
    return text.encode("latin-1") + b"\0"


def _sized(size: str, text: str) -> bytes:
    return struct.pack(f"<{size}", len(text)) + text.encode("latin-1")


def _format_list(formats: list[str]) -> bytes:
    return struct.pack("<I", len(formats)) + b"".join(_sized("Q", text) for text in formats)


class DatFile:
    """Takes its parts in any order, and is readable after finish(). Text is bytes, as Latin-1."""

    def __init__(self, file: BinaryIO, page_size: int) -> None:
        self._file = file
        self._options = self._strings = b""
        file.write(b"\x17\x08\x44tracing7\0" + struct.pack("<BBI", 0, 8, page_size) + b"none\0\0")
        self._options_pointer = file.tell()
        file.write(bytes(8))
        self._add(Id.HEADER_INFO,
                  _string("header_page") + _sized("Q", pages.header_page(page_size)) +
                  _string("header_event") + _sized("Q", pages.HEADER_EVENT))

    def add_machine(self, uname: str, cpus: int) -> None:
        self._option(Id.UNAME, _string(uname))
        self._option(Id.CPUCOUNT, struct.pack("<I", cpus))

    def add_formats(self, by_system: dict[str, list[str]]) -> None:
        others = [_string(system) + _format_list(formats)
                  for system, formats in by_system.items() if system != "ftrace"]
        self._add(Id.FTRACE_EVENTS, _format_list(by_system.get("ftrace", [])))
        self._add(Id.EVENT_FORMATS, struct.pack("<I", len(others)) + b"".join(others))

    def add_kallsyms(self, text: str) -> None:
        self._add(Id.KALLSYMS, _sized("I", text))

    def add_strings(self, by_address: dict[int, str]) -> None:
        escapes = str.maketrans({"\n": r"\n", "\t": r"\t", '"': r"\""})
        lines = (f'{at:#x} : "{text.translate(escapes)}"\n' for at, text in by_address.items())
        self._add(Id.PRINTK, _sized("I", "".join(lines)))

    def add_tasks(self, by_pid: dict[int, str]) -> None:
        # trace-cmd reads no further than a line that it cannot parse.
        names = {pid: name.replace("\n", "?").strip() or "<...>" for pid, name in by_pid.items()}
        self._add(Id.CMDLINES, _sized("Q", "".join(f"{pid} {n}\n" for pid, n in names.items())))

    def add_buffer(self, name: str, clock: str, page_size: int,
                   cpus: Iterable[tuple[int, Iterable[bytes]]]) -> bool:
        """Returns whether it had records. One without is left out, unless it is the top level."""
        places = []

        with self._section(Id.BUFFER) as offset:
            for cpu, sub_buffers in cpus:
                start = 0
                for sub_buffer in sub_buffers:
                    if not start:
                        self._file.write(bytes(-self._file.tell() % max(ALIGNMENT, page_size)))
                        start = self._file.tell()
                    self._file.write(sub_buffer)
                if start:
                    places.append(struct.pack("<IQQ", cpu, start, self._file.tell() - start))
        if not name:
            self._option(Id.TRACECLOCK, _string(f"[{clock}]\n"))
        if places or not name:
            self._option(Id.BUFFER, struct.pack("<Q", offset) + _string(name) + _string(clock) +
                         struct.pack("<II", page_size, len(places)) + b"".join(places))
        return bool(places)

    def add_stats(self, name: str, by_cpu: dict[int, str]) -> None:
        if name:
            self._option(Id.CPUSTAT, _string(f"\nBuffer: {name}\n\n"))
        for cpu, text in by_cpu.items():
            self._option(Id.CPUSTAT, _string(f"CPU: {cpu}\n{text}"))

    def finish(self) -> None:
        self._option(Id.OPTIONS, bytes(8))
        with self._section(Id.OPTIONS) as offset:
            self._file.write(self._options)
        with self._section(Id.STRINGS):
            self._file.write(self._strings)
        self._patch(self._options_pointer, offset)

    def _option(self, option: Id, data: bytes) -> None:
        self._options += struct.pack("<HI", option, len(data)) + data

    def _add(self, section: Id, data: bytes) -> None:
        with self._section(section) as offset:
            self._file.write(data)
        self._option(section, struct.pack("<Q", offset))

    @contextmanager
    def _section(self, section: Id) -> Iterator[int]:
        offset = self._file.tell()
        self._file.write(struct.pack("<HHIQ", section, 0, len(self._strings), 0))
        self._strings += _string(section.name.lower())
        start = self._file.tell()
        yield offset
        self._patch(start - 8, self._file.tell() - start)

    def _patch(self, offset: int, value: int) -> None:
        end = self._file.tell()
        self._file.seek(offset)
        self._file.write(struct.pack("<Q", value))
        self._file.seek(end)
