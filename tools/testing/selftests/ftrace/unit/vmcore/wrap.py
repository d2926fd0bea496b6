# SPDX-License-Identifier: GPL-2.0
"""wrap.py MEMORY FACTS VMLINUX CORE [ADDRESS[=BYTE]...]: makes of an x86-64 guest's memory the
ELF file that /proc/vmcore would be. FACTS has the lines of /proc/iomem and /proc/kallsyms that
say where the kernel was. The page at each physical ADDRESS is left out, or filled with BYTE."""

import os
import re
import struct
import subprocess
import sys

PAGE = 4096
PT_LOAD, PT_NOTE = 1, 4
NOWHERE = 1 << 62  # Only the kernel's image is mapped here. Its page tables lead to the rest.

memory, facts, vmlinux, core, *flaws = sys.argv[1:]
facts = open(facts).read()


def fact(pattern):
    return int(re.search(pattern, facts, re.M)[1], 16)


text, text_end, table = (fact(rf"^(\w+) . {name}$") for name in ("_text", "_end", "init_top_pgt"))
placed = fact(r"(\w+)-\w+ : Kernel code")
with open(vmlinux, "rb") as file:
    (linked,) = struct.unpack("<80xQ", file.read(88))  # The address of its first segment.
info = (f"OSRELEASE={facts.split()[0]}\nPAGESIZE={PAGE}\nSYMBOL(swapper_pg_dir)={table:x}\n"
        f"KERNELOFFSET={text - linked:x}\nNUMBER(pgtable_l5_enabled)=0\n"
        f"NUMBER(phys_base)={placed - (text - 0xffffffff80000000)}\n").encode()
note = struct.pack("<III12s", 11, len(info), 0, b"VMCOREINFO") + info + bytes(-len(info) % 4)

# The headers go behind the memory, so that an offset in the file is a physical address.
size = os.path.getsize(memory)
holes = sorted(int(flaw, 0) for flaw in flaws if "=" not in flaw)
segments = [(PT_NOTE, size, 0, len(note)), (PT_LOAD, placed, text, text_end - text)]
for start, end in zip([PAGE] + [hole + PAGE for hole in holes], holes + [size]):
    segments.append((PT_LOAD, start, NOWHERE + start, end - start))

subprocess.run(["cp", "--sparse=always", memory, core], check=True)
with open(core, "r+b") as file:
    file.write(struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 4, 62, 1, 0, size + PAGE, 0, 0,
                           64, 56, len(segments), 0, 0, 0))
    for address, byte in (flaw.split("=") for flaw in flaws if "=" in flaw):
        file.seek(int(address, 0))
        file.write(bytes([int(byte, 0)]) * PAGE)
    file.seek(size)
    file.write(note.ljust(PAGE, b"\0"))
    for kind, offset, address, length in segments:
        file.write(struct.pack("<IIQQQQQQ", kind, 0, offset, address, offset, length, length, 0))
