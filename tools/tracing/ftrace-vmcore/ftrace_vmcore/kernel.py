# SPDX-License-Identifier: GPL-2.0
"""Reads the kernel's structures into those of model.py. No other module knows their names.

A pointer to a structure of another header is cast before it is followed. drgn takes each type from
whichever file it comes upon first, and that file may have seen only a declaration.
"""

import struct
from contextlib import contextmanager
from functools import cache, partial
from itertools import count
from typing import Any, Iterator

import drgn
from drgn import Object, cast, container_of
from drgn.helpers.linux.cpumask import for_each_possible_cpu
from drgn.helpers.linux.percpu import per_cpu_ptr

from . import returns, symbols
from .model import (CpuBuffer, Declared, Event, Field, Form, Probe, Refusal, RingBuffer, Slot, Subbuf,
                    Synthetic, SyscallEntry, Tail, Text, Unreadable, Warn)

# Macros leave nothing in the debugging symbols. These are from ring_buffer/types.h and
# ring_buffer/cpu_buffer.h; a pair is a field's lowest bit and its width.
TAIL_OFFSET, TAIL_TS, TAIL_FAST, TAIL_DEPTH, TAIL_SEQ = (0, 20), (20, 4), (24, 1), (25, 5), (32, 32)
SLOT_ID, SLOT_TAKEN, SLOT_SEQ = (0, 24), (24, 1), (25, 39)
DISABLE_REBUILD = 1 << 3


def _bits(word: int, place: tuple[int, int]) -> int:
    return word >> place[0] & (1 << place[1]) - 1


def _text(string: Object) -> str:
    return string.string_().decode("latin-1")


def _array(first: Object, length: int) -> Any:
    """The values of an array, in one read, from a pointer to it."""
    program = first.prog_
    array = program.array_type(first[0].type_, length)
    return Object(program, array, address=first.value_()).value_()


def _chain(first: Object, end: int) -> Iterator[Object]:
    """The nodes of a list. In a crashed kernel it may well be broken."""
    node, seen = first.read_(), set()
    while node.value_() != end:
        if node.value_() in seen:
            raise Unreadable("a list runs in a circle")
        seen.add(node.value_())
        yield node
        node = node.next.read_()


def _list(head: Object, entry: str | drgn.Type, link: str) -> Iterator[Object]:
    entry = head.prog_.type(entry) if isinstance(entry, str) else entry
    return (container_of(node, entry, link) for node in _chain(head.next, head.address_ or 0))


class Kernel:
    """A crashed kernel. What cannot be read is left out, with a warning."""

    def __init__(self, program: drgn.Program, warn: Warn) -> None:
        self._program, self._warn = program, warn
        if self._optional("trace_instances") is None:
            raise Refusal("that kernel has the stock tracer or none; for stock's, use crash's "
                          "trace extension")
        self.cpus = list(for_each_possible_cpu(program))
        self.page_size = int(program["PAGE_SIZE"])
        self._table_at = cache(self._read_table)
        self._eval_maps: dict[tuple[int, str], dict[str, int]] = {}

    def read(self, address: int, size: int) -> bytes:
        try:
            return self._program.read(address, size)
        except drgn.FaultError as error:
            raise Unreadable(str(error)) from None

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except (drgn.FaultError, Unreadable) as error:
            self._warn(f"{what} cannot be read: {error}")

    def _optional(self, name: str, file: str | None = None) -> Object | None:
        """Looks up an object that only some configurations have."""
        try:
            return self._program.object(name, drgn.FindObjectFlags.ANY, file)
        except LookupError:
            return None

    def _address(self, symbol: str) -> int:
        return self._program.symbol(symbol).address

    def uname(self) -> str:
        name = self._program["init_uts_ns"].name
        return " ".join(map(_text, (name.sysname, name.nodename, name.release, name.machine)))

    # Ring buffers

    def ring_buffers(self) -> list[RingBuffer]:
        """The top level's buffer comes first. A snapshot buffer follows its instance's."""
        top = self._program["trace_top_level"].address_of_()
        instances, ring_buffers = [top], []

        with self.reading("the list of instances"):
            for instance in _list(self._program["trace_instances"], "struct trace_array", "link"):
                if instance != top:
                    instances.append(instance)
        for instance in instances:
            with self.reading("an instance"):
                name = _text(instance.name) if instance.name else ""
                if instance.rb:
                    ring_buffers.append(self._ring_buffer(name, instance, instance.rb))
                if instance.snapshot:
                    name = f"{name}.snapshot" if name else "snapshot"
                    ring_buffers.append(self._ring_buffer(name, instance, instance.snapshot))
        return ring_buffers

    def _ring_buffer(self, name: str, instance: Object, rb: Object) -> RingBuffer:
        states = {cpu: per_cpu_ptr(rb.cpus, cpu) for cpu in self.cpus}
        return RingBuffer(name, _text(instance.clock.name), self.page_size << int(rb.order),
                          {cpu: partial(self._cpu_buffer, state)
                           for cpu, state in states.items() if state.cpu_buffer})

    def _cpu_buffer(self, state: Object) -> CpuBuffer:
        cpu_buffer = state.cpu_buffer.read_()
        store, tail, commit_seq = cpu_buffer.store, int(cpu_buffer.tail), int(cpu_buffer.commit_seq)
        timestamps, size = cpu_buffer.ts.value_(), int(store.count)
        depth, ts_index = _bits(tail, TAIL_DEPTH), _bits(tail, TAIL_TS)
        if _bits(tail, TAIL_FAST):
            timestamps[1] = int(cpu_buffer.fast_ts)
            ts_index = ts_index or 1
        elif ts_index and not depth:
            # A fast writer has left, and had yet to commit the records that interrupted it.
            depth, timestamps[1] = 1, 0

        if not 2 <= size < 1 << SLOT_ID[1] or store.order != state.rb.order:
            raise Unreadable("its size makes no sense")
        slots = [Slot(_bits(word, SLOT_SEQ), bool(_bits(word, SLOT_TAKEN)), _bits(word, SLOT_ID))
                 for word in _array(store.slots, size)]
        if any(slot.subbuf > size for slot in slots):
            raise Unreadable("its slots make no sense")
        persistent = cast("struct rb_persistent *", cpu_buffer.persistent)
        return CpuBuffer(
            page_size=self.page_size << int(store.order),
            subbufs=[Subbuf(each["page"], each["seq"], each["first"], each["length"], each["records"])
                     for each in _array(store.subbufs, size + 1)],
            slots=slots,
            tail=Tail(seq=commit_seq + (_bits(tail, TAIL_SEQ) - commit_seq) % (1 << TAIL_SEQ[1]),
                      offset=_bits(tail, TAIL_OFFSET),
                      ts=timestamps[ts_index],
                      # Each depth owns two elements, but ts[0] is the time of the last commit.
                      writers=[tuple(timestamps[max(2 * level, 1):2 * level + 2])
                               for level in range(depth)]),
            commit_seq=commit_seq,
            committed=int(cpu_buffer.records),
            unread=int(cpu_buffer.cursor.number),
            lost=int(cpu_buffer.lost),
            native=int(persistent.foreign) if persistent else 0,
            consumed=int(cpu_buffer.read),
            dropped=int(cpu_buffer.dropped.counter),
            commit_overrun=int(cpu_buffer.commit_overrun.counter),
            rebuilding=bool(state.disabled.counter & DISABLE_REBUILD))

    # Events

    def common_fields(self) -> list[Field]:
        return self._table_at(self._address("trace_output_common_fields"))

    def events(self) -> list[Event]:
        """The registered events, and the removed events that may have left records."""
        events = []

        with self.reading("the eval maps of events"):
            self._read_eval_maps()
        for name, file in ("calls", "events/registry.c"), ("removed_calls", "events/removed.c"):
            head = self._optional(name, f"kernel/trace/{file}")
            if head is None:
                continue
            with self.reading("the list of events"):
                for call in _list(head, "struct trace_event_call", "list"):
                    with self.reading(f"the format of event {int(call.event.type)}"):
                        events.append(self._event(call))
        return events

    def _read_eval_maps(self) -> None:
        file = "kernel/trace/events/format.c"
        head = self._optional("all_eval_maps", file)
        if head is None:
            return
        for group in _list(head, self._program.type("struct eval_map_set", file), "link"):
            for index in range(group.count):
                entry = group.maps[index]
                known = self._eval_maps.setdefault((group.mod.value_(), _text(entry.system)), {})
                known.setdefault(_text(entry.eval_string), int(cast("long", entry.eval_value)))

    def _old_host(self) -> bool:
        """The hosts differ in a few formats, as <linux/trace_host.h> tells."""
        return _text(self._program["init_uts_ns"].name.release).startswith("6.12.")

    def _read_table(self, address: int) -> list[Field]:
        table = Object(self._program, "struct trace_event_fields *", address)
        fields = []

        for index in count():
            row = table[index]
            if not row.type:
                break
            if not row.is_copy or not self._old_host():
                fields.append(Field(_text(row.type), _text(row.name), int(row.offset),
                                    int(row.size), int(row.len), bool(row.is_signed)))
        return fields

    def _event(self, call: Object) -> Event:
        program, of_class = self._program, call.member_("class")
        name = _text((call.tp if call.flags & program["TRACE_EVENT_FL_TRACEPOINT"] else call).name)
        system = _text(of_class.system) if of_class.system else ""
        event = Event(system or "unloaded", name, int(call.event.type), [], None)

        # Each branch does what that class's fields() and its kind's show_print_fmt() do.
        if call.flags & program["TRACE_EVENT_FL_DYNAMIC"]:
            dynevent = container_of(call, "struct dynevent", "call")
            table = dynevent.fields.value_()
            event.printing = self._dynevent_printing(dynevent)
        elif not system:
            table = container_of(call, "struct copied_event", "call").fields.address_
        elif system == "ftrace":
            record_type = program.type("struct record_type", "kernel/trace/output/record_type.h")
            table = container_of(call, record_type, "call").fields.value_()
        elif system == "syscalls":
            syscall = cast("struct syscall_metadata *", call.data)
            if call == syscall.exit_event:
                file = "kernel/trace/events/syscalls/syscalls.c"
                table = program.variable("exit_fields", file).address_
                event.printing = Declared('"0x%lx", REC->ret', {})
            else:
                table = syscall.fields.value_()
                paths, strings = ({i for i in range(syscall.nb_args) if mask >> i & 1}
                                  for mask in (int(syscall.paths), int(syscall.strings)))
                event.printing = SyscallEntry(paths if self._old_host() else set(), strings)
        else:
            on_x86 = program.platform and program.platform.arch == drgn.Architecture.X86_64
            returned = returns.on_x86_64 if on_x86 else returns.on_arm64
            table = returned(self.read, of_class.fields.value_())
        event.fields = self._table_at(table)
        if call.print_fmt:
            event.printing = Declared(_text(call.print_fmt),
                                      self._eval_maps.get((call.module.value_(), system), {}))
        return event

    def _dynevent_printing(self, dynevent: Object) -> Probe | Synthetic | None:
        program = self._program
        show_probe = self._optional("probe_event_show_print_fmt")

        if _text(dynevent.kind.name) == "synthetic_events":
            synth = container_of(dynevent, "struct synth_event", "dynamic")
            return Synthetic([_text(synth.fields[i].format) for i in range(synth.nr_fields)],
                             ", " if self._old_host() else " ")
        if show_probe is None or dynevent.kind.events.show_print_fmt.value_() != show_probe.address_:
            return None
        probe = container_of(dynevent, "struct probe_event", "dynamic")
        file = "kernel/trace/dynevents/probes/fetch.h"
        forms = {int(program.constant(f"FORM_{form.name}", file)): form
                 for form in Form if form is not Form.TEXT}
        args = [probe.args[i] for i in range(probe.count)]
        return Probe(int(probe.nr_addresses),
                     [(forms.get(int(each.form), Form.TEXT), int(each.count)) for each in args])

    # Names

    def strings(self) -> dict[int, str]:
        """The constant strings that records point to, by address."""
        file = "kernel/trace/core/printk_formats.c"
        strings = {}

        with self.reading("the formats of trace_printk()"):
            for section in "__trace_bprintk_fmt", "__tracepoint_str":
                for at in range(self._address(f"__start_{section}"),
                                self._address(f"__stop_{section}"), 8):
                    if text := Object(self._program, "char *", address=at):
                        strings[text.value_()] = _text(text)
            entry = self._program.type("struct kept_format", file)
            for bucket in self._program.variable("kept_formats", file):
                for node in _chain(bucket.first, 0):
                    kept = container_of(node, entry, "link")
                    strings[kept.text.address_] = _text(kept.text)
        return strings

    def tasks(self) -> dict[int, str]:
        """For each pid, the name of its last task that wrote a record, or else of the live task."""
        names = {}

        with self.reading("the list of tasks"):
            for leader in _list(self._program["init_task"].tasks, "struct task_struct", "tasks"):
                threads = cast("struct signal_struct *", leader.signal).thread_head
                for task in _list(threads, "struct task_struct", "thread_node"):
                    names[int(task.pid)] = _text(task.comm)
        with self.reading("the saved names of tasks"):
            table = self._program.variable("table", "kernel/trace/core/comms.c")
            slots = [table.slots[i] for i in range(table.size)] if table else []
            for slot in sorted((s for s in slots if s.name.pid), key=lambda s: int(s.born)):
                names[int(slot.name.pid)] = _text(slot.name.comm)
        return names

    def texts(self) -> list[Text]:
        """The kernel, its modules and BPF programs, followed by the unloaded modules."""
        texts, gone = [], []

        with self.reading("the kernel's symbols"):
            texts.append(self._kernel_text())
        with self.reading("the list of modules"):
            if (head := self._optional("modules", "kernel/module/main.c")) is not None:
                for module in _list(head, "struct module", "list"):
                    with self.reading(f"the symbols of {_text(module.name)}"):
                        texts.append(self._module_text(module))
        with self.reading("the names of BPF programs"):
            if (head := self._optional("bpf_kallsyms")) is not None:
                for code in _list(head, "struct bpf_ksym", "lnode"):
                    texts.append(Text("bpf", [range(code.start, code.end)],
                                      [(int(code.start), _text(code.name))]))
        with self.reading("the symbols of unloaded modules"):
            if (head := self._optional("kept_texts", "kernel/trace/lib/unloaded_symbols.c")) is not None:
                for kept in _list(head, "struct kept_text", "link"):
                    gone.append(self._kept_text(kept))
        return texts + gone[::-1]

    def _kernel_text(self) -> Text:
        names, tokens, index, offsets, markers, total = (
            self._address(f"kallsyms_{part}") for part in (
                "names", "token_table", "token_index", "offsets", "markers", "num_syms"))
        table = self.read(offsets, 4 * self._program.read_u32(total))
        distances = struct.unpack(f"<{len(table) // 4}i", table)
        if self._old_host():
            addresses = symbols.from_base(distances, self._program.read_u64(self._address("kallsyms_relative_base")))
        else:
            addresses = [offsets + 4 * i + distance for i, distance in enumerate(distances)]
        return Text("", [], list(symbols.unpack_kallsyms(
            self.read(names, markers - names), self.read(tokens, index - tokens), addresses)))

    def _module_text(self, module: Object) -> Text:
        table = module.kallsyms
        found = [(entry["st_value"], _text(table.strtab + entry["st_name"]))
                 for entry in _array(table.symtab, int(table.num_symtab)) if entry["st_shndx"]]
        extents = [range(part.base.value_(), part.base.value_() + int(part.size))
                   for part in module.mem if part.base]
        return Text(_text(module.name), extents,
                    [(address, name) for address, name in found
                     if not name.startswith(("$", ".L")) and any(address in e for e in extents)])

    def _kept_text(self, kept: Object) -> Text:
        base = int(kept.base)
        entries = _array(kept.symbols + 0, int(kept.count))
        # Here the last of several at one address counts.
        return Text(_text(kept.module), [range(base, base + int(kept.size))],
                    [(base + entry["offset"], _text(kept.names + entry["name"]))
                     for entry in reversed(entries)])
