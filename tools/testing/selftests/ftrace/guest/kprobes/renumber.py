# SPDX-License-Identifier: GPL-2.0
"""renumber.py MODULE COPY: in the copy's BTF, the last function refers to a type that does not exist."""
import pathlib
import struct
import sys

FUNC = 12
# What follows a type's 12 bytes, by its kind: a fixed size, or a size for each member.
FIXED = {1: 4, 3: 12, 14: 4, 17: 4}
EACH = {4: 12, 5: 12, 6: 8, 13: 8, 15: 12, 19: 12}

module = bytearray(pathlib.Path(sys.argv[1]).read_bytes())
header = module.index(struct.pack('<HBB', 0xeb9f, 1, 0))
header_size, offset, size = struct.unpack_from('<3I', module, header + 4)
at = header + header_size + offset
end = at + size
functions = []
while at < end:
    members, kind = struct.unpack_from('<HxB', module, at + 4)
    kind &= 31
    if kind == FUNC:
        functions.append(at)
    at += 12 + FIXED.get(kind, 0) + members * EACH.get(kind, 0)
struct.pack_into('<I', module, functions[-1] + 8, 0xfffff)
# The signature no longer fits, and without its marker the kernel overlooks it.
pathlib.Path(sys.argv[2]).write_bytes(module.removesuffix(b'~Module signature appended~\n'))
