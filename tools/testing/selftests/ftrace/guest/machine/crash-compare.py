# SPDX-License-Identifier: GPL-2.0
"""crash-compare.py DIR TEXT DAT: what ftrace-vmcore printed and wrote, against what the
kernel printed into DIR before crash.bash crashed it. Prints "ok NAME" or "not ok NAME"."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

before, text, dat = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
failed = False

LINE = re.compile(r" *(.*?)-(\d+) +\[(\d+)\] +(?:\S{4,6} +)?(\d+)\.(\d{6}): (.*)")
GRAPH_LINE = re.compile(r" *(\d+)\.(\d{6}) \| +(\d+)\) +(.*?)-(\d+) +\|(.*\|.*)")
INSTANCE = re.compile(r" *(?:(snapshot|function|function_graph|last): +)?(.*)")


class About(int):
    """A time in microseconds, which function_graph cuts off and trace-cmd rounds."""

    def __eq__(self, other):
        return abs(self - other) <= 1


def check(name, got, wanted, least=1):
    global failed
    wrong = [pair for pair in itertools.zip_longest(got, wanted) if pair[0] != pair[1]]
    if wrong or len(wanted) < least:
        failed = True
        print(f"not ok {name}\n# got {len(got)}, wanted {len(wanted)} and at least {least}")
        for pair in wrong[:3]:
            print("# got: %r\n# wanted: %r" % pair)
    else:
        print(f"ok {name}\n# {len(wanted)} compared")


def words(body):
    """What a line says, less the ways in which the kernel and trace-cmd differ in printing it."""
    body = re.sub(r"^(function|print|bprint|bputs): +", "", body)
    body = re.sub(r"^sys_(enter|exit)_", "sys_", body)
    body = re.sub(r"^(poked|answered): +\(.*?\)", r"\1", body)
    body = re.sub(r"=0x\w+ \((-?\d+)\)", r"=\1", body)
    return [re.sub(r"^(0x)?0*(?=.)", "", word) for word in re.findall(r"-\d+|\w+", body)]


def records(lines):
    """By CPU, since records of the same time may come in either order."""
    found = [(int(m[3]), m[1], int(m[2]), int(m[4] + m[5]), m[6])
             for m in map(LINE.match, lines) if m]
    return sorted(found, key=lambda record: record[0])


def spelt(lines):
    return [(*record[:4], words(record[4])) for record in records(lines)]


def calls(graph):
    """The entries and exits, whether or not a leaf's two have been joined."""
    found = []
    for cpu, pid, stamp, body in sorted(graph, key=lambda line: line[0]):
        call = body.rsplit("|", 1)[1].strip()
        if entry := re.match(r"([\w.]+)(?: \[\w+\])?\(\)( \{|;)", call):
            found.append((cpu, pid, About(stamp), entry[1]))
        if call.startswith("}") or (entry and entry[2] == ";"):
            found.append((cpu, pid, "return"))
    return found


def formats(all_of_them):
    return sorted(re.findall(r"^name: .*?^print fmt: .*?(?=\s*(?:^name: |^\t\t|^\t\[|\Z))",
                             all_of_them, re.M | re.S))


def kernels(name):
    return (before / name).read_text("latin-1").splitlines()


ours = {}
instance = rest = ""
for line in text.read_text("latin-1").splitlines():
    # A note of a loss takes the instance's name away from the record that follows it.
    of_loss = instance if rest.endswith("DROPPED]") else None
    instance, rest = INSTANCE.match(line).groups(of_loss or "top")
    ours.setdefault(instance, []).append(rest)

check("events", spelt(ours["top"]), spelt(kernels("top")), 50)
check("snapshot", spelt(ours["snapshot"]), spelt(kernels("snapshot")))
check("function", spelt(ours["function"]), spelt(kernels("function")), 4000)
check("function_graph",
      calls((cpu, *rest) for cpu, _, *rest in records(ours["function_graph"])),
      calls((int(m[3]), int(m[5]), int(m[1] + m[2]), m[6])
            for m in map(GRAPH_LINE.match, kernels("function_graph")) if m), 3000)

losses = {name: sorted(re.findall(r"CPU:(\d+) \[(\d+) EVENTS DROPPED\]", "\n".join(lines)))
          for name, lines in ours.items()}
check("overruns", losses["function"] + losses["function_graph"],
      [(str(cpu), line.split()[1]) for name in ("function", "function_graph")
       for cpu, line in enumerate(kernels(f"{name}.overrun"))], 4)
check("records-inside-an-unfinished-one",
      losses["last"] + [words(record[4]) for record in records(ours["last"])],
      [("0", "1"), ["tracing_mark_write", "last", "words"]] +
      [["inner", "number", str(number)] for number in range(1, 1001)])

listing = subprocess.run(["trace-cmd", "dump", "--ftrace-events", "--events", "-i", dat],
                         check=True, capture_output=True, encoding="latin-1").stdout
# Two events are removed, and the tool leaves the flags of openat as a number.
gone = ("name: answered\n", "name: numbers\n", "name: sys_enter_openat\n")
check("formats", [text for text in formats(listing) if not text.startswith(gone)],
      [text for text in formats("\n".join(kernels("formats"))) if not text.startswith(gone)], 500)
sys.exit(failed)
