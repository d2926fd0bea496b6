# SPDX-License-Identifier: GPL-2.0
"""Opens a vmcore together with the vmlinux that belongs to it, or says why not."""

import logging
import os
import re
import struct
import subprocess
import tempfile
from contextlib import ExitStack

import drgn

from .model import Refusal

VMLINUX_PLACES = ("/usr/lib/debug/boot/vmlinux-{}", "/usr/lib/debug/lib/modules/{}/vmlinux",
                  "/lib/modules/{}/build/vmlinux")
BUILD_ID = re.compile(rb"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0.{20}", re.DOTALL)


def open_dump(vmcore: str, vmlinux: str | None, scratch: str) -> drgn.Program:
    """A flattened dump is first rearranged in the directory that scratch names."""
    # Later versions of drgn complain of each module without symbols, and we need none.
    logging.getLogger("drgn").setLevel(logging.CRITICAL)
    program = _open_core(vmcore, scratch)
    vmlinux = vmlinux or _find_vmlinux(program["UTS_RELEASE"].string_().decode(errors="replace"))
    build_id = _inspect_vmlinux(vmlinux)

    try:
        program.load_debug_info([vmlinux])
        start, end = (program.symbol(f"__{edge}_notes").address for edge in ("start", "stop"))
        belongs = build_id in program.read(start, end - start)
    except (drgn.MissingDebugInfoError, drgn.FaultError, LookupError):
        belongs = False
    if not belongs:
        raise Refusal(f"{vmlinux} is not the kernel that crashed: {vmcore} lacks its build ID")
    return program


def _open_core(vmcore: str, scratch: str) -> drgn.Program:
    program = drgn.Program()
    path = vmcore

    with open(vmcore, "rb") as file, ExitStack() as cleanup:
        if os.pread(file.fileno(), 12, 0) == b"makedumpfile":
            path = cleanup.enter_context(tempfile.TemporaryDirectory(dir=scratch)) + "/vmcore"
            try:
                subprocess.run(["makedumpfile", "-R", path], stdin=file, capture_output=True,
                               check=True)
            except (OSError, subprocess.CalledProcessError):
                raise Refusal(f"{vmcore} is flattened, and 'makedumpfile -R' is missing or "
                              f"could not rearrange it in {scratch}") from None
        try:
            program.set_core_dump(path)
        # For a flaw in the file, drgn has no exception of its own.
        except Exception as error:
            raise Refusal(f"{vmcore} is not a vmcore: {error}".splitlines()[0]) from None
    if not program.flags & drgn.ProgramFlags.IS_LINUX_KERNEL:
        raise Refusal(f"{vmcore} is not a vmcore: it has no VMCOREINFO note")
    if program.flags & drgn.ProgramFlags.IS_LIVE:
        raise Refusal(f"{vmcore} is of a running kernel; use 'trace-cmd extract'")
    return program


def _find_vmlinux(release: str) -> str:
    for place in VMLINUX_PLACES:
        if os.path.exists(place.format(release)):
            return place.format(release)
    raise Refusal(f"no debugging symbols for {release}: install linux-image-{release}-dbg, "
                  "or name its vmlinux with -k")


def _inspect_vmlinux(path: str) -> bytes:
    """Returns the note with its build ID, which not every version of drgn compares."""
    with open(path, "rb") as file:
        def read(offset: int, size: int) -> bytes:
            return os.pread(file.fileno(), size, offset)

        try:
            magic, table, count, names = struct.unpack("<6s34xQ12xHH", read(0, 64))
            if magic != b"\x7fELF\2\1":
                raise ValueError
            headers = list(struct.iter_unpack("<I20xQQ24x", read(table, 64 * count)))
            strings = read(*headers[names][1:])
            sections = {strings[name:strings.index(0, name)]: place for name, *place in headers}
            (build_id,) = BUILD_ID.findall(read(*sections[b".notes"]))
        except (struct.error, LookupError, ValueError, OverflowError):
            raise Refusal(f"{path} is not a vmlinux") from None
    if b".debug_info" not in sections:
        raise Refusal(f"{path} has no debugging symbols; they need CONFIG_DEBUG_INFO")
    return bytes(build_id)
