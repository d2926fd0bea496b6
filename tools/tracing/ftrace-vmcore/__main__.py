# SPDX-License-Identifier: GPL-2.0
"""Starts ftrace-vmcore, from this directory or from the file that it is packed into."""

import sys

sys.dont_write_bytecode = True

try:
    from ftrace_vmcore.command import main
except ModuleNotFoundError as error:
    if error.name != "drgn":
        raise
    print(f"ftrace-vmcore: {sys.executable} has no drgn; install python3-drgn", file=sys.stderr)
    sys.exit(2)

sys.exit(main())
