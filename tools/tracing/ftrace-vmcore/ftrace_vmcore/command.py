# SPDX-License-Identifier: GPL-2.0
"""The command line and the main sequence."""

import argparse
import os
import signal
import sys
from typing import Iterable, Iterator

import drgn

from .cpu_buffers import CpuBufferReader
from .datfile import DatFile
from .dump import open_dump
from .formats import format_file
from .kernel import Kernel
from .model import Refusal, RingBuffer
from .symbols import kallsyms_file

# For these events trace-cmd's plugins would leave out the caller, and misname the states of tasks.
REPORT = ("trace-cmd", "report", "-n", "function", "-n", "sched")


def say(text: str) -> None:
    print(f"ftrace-vmcore: {text}", file=sys.stderr)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ftrace-vmcore",
        description="Recover the trace of a crashed kernel: write it for trace-cmd, and print it.")
    parser.add_argument("vmcore", help="/proc/vmcore, a copy of it, or what makedumpfile wrote")
    parser.add_argument("-k", "--vmlinux", help="that kernel with its debugging symbols; "
                        "by default, the one of its -dbg package")
    parser.add_argument("-o", "--output", default="trace.dat", help="by default, trace.dat")
    parser.add_argument("-n", "--no-text", action="store_true", help="only write the file")
    return parser.parse_args()


def add_ring_buffer(dat: DatFile, kernel: Kernel, rb: RingBuffer) -> bool:
    stats = {}

    def cpu_buffers() -> Iterator[tuple[int, Iterable[bytes]]]:
        for cpu, read_cpu_buffer in rb.cpu_buffers.items():
            where = f"{rb.name}: CPU {cpu}" if rb.name else f"CPU {cpu}"
            with kernel.reading(f"{where}: its buffer"):
                reader = CpuBufferReader(read_cpu_buffer(), kernel.read,
                                         lambda text: say(f"{where}: {text}"))
                yield cpu, reader
                stats[cpu] = reader.stats()

    has_records = dat.add_buffer(rb.name, rb.clock, rb.page_size, cpu_buffers())
    if has_records:
        dat.add_stats(rb.name, stats)
    return has_records


def write_trace(kernel: Kernel, path: str) -> bool:
    """Returns whether there were any records."""
    ring_buffers = kernel.ring_buffers()
    if not ring_buffers or ring_buffers[0].name:
        raise Refusal("that kernel's tracing had not started, or the dump lacks its memory")
    formats: dict[str, list[str]] = {}
    for event in kernel.events():
        formats.setdefault(event.system, []).append(format_file(event, kernel.common_fields()))

    # The file reveals kernel addresses, as the dump does, so only its owner may read it.
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        dat = DatFile(file, ring_buffers[0].page_size)
        dat.add_machine(kernel.uname(), kernel.cpus[-1] + 1)
        dat.add_formats(formats)
        dat.add_kallsyms(kallsyms_file(kernel.texts()))
        dat.add_strings(kernel.strings())
        dat.add_tasks(kernel.tasks())
        filled = [add_ring_buffer(dat, kernel, rb) for rb in ring_buffers]
        dat.finish()
    return any(filled)


def recover(arguments: argparse.Namespace) -> None:
    output = arguments.output

    for source in arguments.vmcore, arguments.vmlinux:
        if source and os.path.exists(output) and os.path.samefile(source, output):
            raise Refusal(f"the output would overwrite {source}")
    program = open_dump(arguments.vmcore, arguments.vmlinux, os.path.dirname(output) or ".")
    try:
        has_records = write_trace(Kernel(program, say), output)
    except drgn.FaultError as error:
        raise Refusal(f"{arguments.vmcore} lacks the kernel's own variables: {error}") from None
    except (AttributeError, LookupError) as error:
        raise Refusal(f"that kernel's tracer is of another version than this program: {error}") \
            from None
    if not has_records:
        say("the trace was empty")
    elif not arguments.no_text:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        try:
            os.execvp(REPORT[0], [*REPORT, "-i", output])
        except FileNotFoundError:
            raise Refusal(f"{output} is written, but printing it needs trace-cmd") from None


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        recover(parse_arguments())
    except Refusal as refusal:
        say(str(refusal))
        return 2
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    return 0
