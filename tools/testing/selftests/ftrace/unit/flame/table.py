# SPDX-License-Identifier: GPL-2.0
"""table.py TABLE FOLDED: fail unless the table is the sum of the folded stacks, in its order."""
import collections
import sys

own, total, asleep, runnable = (collections.Counter() for _ in range(4))
with open(sys.argv[2], encoding="utf-8") as folded:
    for line in folded:
        stack, time = line.rsplit(" ", 1)
        names = stack.split(";")[1:]
        if names[-1] in ("[asleep]", "[runnable]"):
            (asleep if names[-1] == "[asleep]" else runnable)[names[-2]] += int(time)
        else:
            own[names[-1]] += int(time)
            total.update({name: int(time) for name in names})

with open(sys.argv[1], encoding="utf-8") as table:
    work, _, waits = table.read().partition("OFF THE CPU IN\n")


def rows(text, columns):
    for row in text.splitlines():
        if not row.startswith("#"):
            *figures, name = row.split(None, columns)
            yield name, [int(figure.replace(".", "")) for figure in figures]


def descends(times):
    return times == sorted(times, reverse=True)


assert {name: (row[0], row[2]) for name, row in rows(work, 5) if row[0]} == {
    name: (time, total[name]) for name, time in own.items() if time}
assert {name: row[:2] for name, row in rows(waits, 3)} == {
    name: [asleep[name], runnable[name]] for name in asleep + runnable}
assert descends([row[0] for _, row in rows(work, 5)])
assert descends([row[0] + row[1] for _, row in rows(waits, 3)])
assert all(abs(row[1] - 10000 * row[0] / sum(own.values())) <= 0.5 for _, row in rows(work, 5))
