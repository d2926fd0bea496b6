# SPDX-License-Identifier: GPL-2.0
"""parse.py FILE...: read each output of ftrace-flame as its viewer would, fail if it is
malformed, and write FILE.stacks: "stack<TAB>calls<TAB>nanoseconds", callees included."""
import collections
import json
import re
import sys
import xml.etree.ElementTree

SVG = "{http://www.w3.org/2000/svg}"
UNITS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


def read_folded(file):
    """The format has no counts."""
    for line in file.read().splitlines():
        stack, time = line.rsplit(" ", 1)
        names = [name.replace(r"\x3b", ";") for name in stack.split(";")]
        assert all(names), line
        for depth in range(len(names)):
            yield names[:depth + 1], 0, int(time)


def read_svg(file):
    """A frame's caller is the one that it stands on."""
    below = []
    for group in xml.etree.ElementTree.parse(file).find(SVG + "g[@id='frames']"):
        name, figures = group.find(SVG + "title").text.split("\n")
        x, y, width = (float(group.find(SVG + "rect").get(key)) for key in ("x", "y", "width"))
        while below and below[-1][0] <= y:
            below.pop()
        assert y > 0, name + " is above the picture"
        assert not below or below[-1][1] <= x and x + width <= below[-1][2] + 0.003, name + " juts out"
        below.append((y, x, x + width, name))
        time, unit = figures.split()[:2]
        calls = re.search(r"(\d+) (call|wait)s?$", figures)
        if len(below) > 1:
            yield [frame[3] for frame in below[1:]], int(calls[1]) if calls else 0, float(time) * UNITS[unit]


def read_json(file):
    """A slice's caller is the one around it. No two may start together, or overlap in part."""
    names, tracks = {}, collections.defaultdict(list)
    for event in json.load(file)["traceEvents"]:
        if event["ph"] == "X":
            start = int(event["ts"] * 1000)
            tracks[event["tid"]].append((start, start + int(event["dur"] * 1000), event["name"]))
        elif event["name"] == "thread_name":
            names[event["tid"]] = event["args"]["name"]
    for tid, slices in tracks.items():
        around = []
        for start, end, name in sorted(slices):
            while around and around[-1][1] <= start:
                around.pop()
            assert start < end, name + " is empty"
            assert not around or around[-1][0] < start and end <= around[-1][1], name + " juts out"
            around.append((start, end, name))
            yield [names[tid]] + [outer[2] for outer in around], 1, end - start


for path in sys.argv[1:]:
    sums = collections.defaultdict(lambda: [0, 0])
    with open(path, encoding="utf-8") as source:
        for frames, count, nanoseconds in globals()["read_" + path.rsplit(".")[-1]](source):
            total = sums[";".join(frames)]
            total[0] += count
            total[1] += nanoseconds
    with open(path + ".stacks", "w", encoding="utf-8") as result:
        result.writelines(f"{stack}\t{count}\t{time:.0f}\n" for stack, (count, time) in sorted(sums.items()))
