# SPDX-License-Identifier: GPL-2.0
"""An event's format file, which the kernel generates only when it is read."""

import re

from .model import Declared, Event, Field, Form, Probe, Synthetic, SyscallEntry

# A string, or a name or number with the members that follow it.
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"?|(\w+)((?:(?:\.|->)\w*)*)', re.ASCII | re.DOTALL)

# A conversion, and the expression that it prints.
Value = tuple[str, str]


def format_file(event: Event, common: list[Field]) -> str:
    return (f"name: {event.name}\nID: {event.number}\nformat:\n"
            f"{_fields(common)}\n{_fields(event.fields)}\nprint fmt: {_print_fmt(event)}\n")


def _fields(fields: list[Field]) -> str:
    return "".join(f"\tfield:{_declaration(field)};\toffset:{field.offset};\tsize:{field.size};"
                   f"\tsigned:{field.signed:d};\n" for field in fields)


def _declaration(field: Field) -> str:
    element, bracket, _ = field.type.partition("[")
    if not bracket or field.type.startswith("__data_loc"):
        return f"{field.type} {field.name}"
    return f"{element} {field.name}[{field.length or ''}]"


def _print_fmt(event: Event) -> str:
    printing, fields = event.printing, event.fields

    if isinstance(printing, Declared):
        return _declared(printing)
    if isinstance(printing, SyscallEntry):
        return _syscall_entry(printing, fields[1:])
    if isinstance(printing, Probe):
        return _probe(printing, fields)
    if isinstance(printing, Synthetic):
        return _named(printing.separator, fields, list(map(_synthetic_value, fields, printing.conversions)))
    return _named(" ", fields, list(map(_plain_value, fields)))


def _join(text: str, expressions: list[str]) -> str:
    return ", ".join([f'"{text}"', *expressions])


def _named(between: str, fields: list[Field], values: list[Value]) -> str:
    return _join(between.join(f"{field.name}={value[0]}" for field, value in zip(fields, values)),
                 [value[1] for value in values])


def _declared(declared: Declared) -> str:
    def expand(token: re.Match[str]) -> str:
        if token[1] in declared.eval_maps:
            return f"{declared.eval_maps[token[1]]}{token[2]}"
        return token[0]

    return TOKEN.sub(expand, declared.text) if declared.eval_maps else declared.text


def _syscall_entry(entry: SyscallEntry, fields: list[Field]) -> str:
    """kernel/trace/events/syscalls/copies.c tells how this reaches the text of paths."""
    copies = {field.name for field in fields if field.type.startswith("__data_loc")}
    arguments = [field for field in fields if field.name not in copies]

    def if_recorded(text: str) -> str:
        return f'REC->__syscall_nr[{2 + 2 * len(arguments)}] ? {text} : ""'

    paths = if_recorded("__get_str(common_type)")
    parts, expressions = [], []

    for index, argument in enumerate(arguments):
        parts.append(f"{argument.name}: 0x%08lx")
        expressions.append(f"((unsigned long)(REC->{argument.name}))")
        if entry.paths == {index}:
            parts[-1] += "%s"
            expressions.append(paths)
        elif (copy := f"__{argument.name}_val") in copies:
            parts[-1] += r' \"%s\"' if index in entry.strings else " (%s)"
            expressions.append(f"__get_str({copy})" if index in entry.strings else
                               f"__print_array(__get_dynamic_array({copy}), __get_dynamic_array_len({copy}), 1)")
    if len(entry.paths) > 1:
        parts[-1] += "%s%s"
        expressions += [if_recorded('", paths:"'), paths]
    return _join(", ".join(parts), expressions)


def _probe(probe: Probe, fields: list[Field]) -> str:
    text = ["", "(%lx)", "(%lx <- %lx)"][probe.addresses]
    expressions = [f"REC->{field.name}" for field in fields[:probe.addresses]]

    for field, (form, count) in zip(fields[probe.addresses:], probe.arguments):
        wide = "L" if field.size == 8 * (count or 1) else ""
        conversion = {Form.UNSIGNED: f"%{wide}u", Form.SIGNED: f"%{wide}d", Form.HEX: f"0x%{wide}x",
                      Form.CHAR: "'%c'", Form.SYMBOL: "%pS", Form.TEXT: r"\"%s\""}[form]
        text += f" {field.name}="
        text += "{" + ",".join([conversion] * count) + "}" if count else conversion
        for name in [f"{field.name}[{i}]" for i in range(count)] or [field.name]:
            expressions.append(f"__get_str({name})" if form is Form.TEXT else f"REC->{name}")
    return _join(text, expressions)


def _synthetic_value(field: Field, conversion: str) -> Value:
    if not field.type.startswith("__data_loc"):
        return conversion, f"REC->{field.name}"
    return conversion, f"__get_{'str' if 'char' in field.type else 'stacktrace'}({field.name})"


def _plain_value(field: Field) -> Value:
    """For an event that has only its fields: a user event, or one of an unloaded module."""
    name = field.name

    if "_loc " in field.type:
        get = "__get_rel" if field.type.startswith("__rel_loc") else "__get"
        if " char[" in field.type:
            return "%s", f"{get}_str({name})"
        return "%s", f"__print_hex({get}_dynamic_array({name}), {get}_dynamic_array_len({name}))"
    if "char[" in field.type:
        return "%s", f"REC->{name}"
    if "[" in field.type or field.size not in (1, 2, 4, 8):
        return "%s", f"__print_hex(REC->{name}, {field.size})"
    if "*" in field.type:
        return "0x%llx", f"REC->{name}"
    width = {1: "hh", 2: "h", 4: "", 8: "ll"}[field.size]
    return f"%{width}{'d' if field.signed else 'u'}", f"REC->{name}"
