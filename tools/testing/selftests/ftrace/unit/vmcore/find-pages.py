# SPDX-License-Identifier: GPL-2.0
"""find-pages.py VMCORE VMLINUX: prints the physical addresses of three sub-buffers, apart from each
other and from the ends of the instance "function" on CPU 0. The vmcore is one of wrap.py."""

import mmap
import sys

from ftrace_vmcore.dump import open_dump
from ftrace_vmcore.kernel import Kernel

kernel = Kernel(open_dump(sys.argv[1], sys.argv[2], "."), sys.exit)
cpu_buffer = next(rb for rb in kernel.ring_buffers() if rb.name == "function").cpu_buffers[0]()
with open(sys.argv[1], "rb") as file:
    memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
for back in 2, 4, 6:
    subbuf = cpu_buffer.subbufs[cpu_buffer.slots[(cpu_buffer.commit_seq - back) % len(cpu_buffer.slots)].subbuf]
    page = kernel.read(subbuf.page, 4096)
    print(next(at for at in range(0, len(memory) - 4096, 4096) if memory[at:at + 4096] == page),
          end=" ")
print()
