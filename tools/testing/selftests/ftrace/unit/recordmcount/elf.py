# SPDX-License-Identifier: GPL-2.0
"""Reads x86-64 ELF files without libelf, to judge what was written with it."""
import struct
from collections import namedtuple

TABLE = "__mcount_loc"
SYMTAB, STRTAB, RELA, NOBITS, REL, GROUP, SYMTAB_SHNDX = 2, 3, 4, 8, 9, 17, 18
LORESERVE, XINDEX = 0xff00, 0xffff
LOCAL, SECTION_SYMBOL, R_X86_64_64, SHF_ALLOC = 0, 3, 1, 2

SECTION_HEADER = struct.Struct("<IIQQQQIIQQ")
Section = namedtuple("Section", "name type flags addr offset size link info align entsize")
Symbol = namedtuple("Symbol", "name info other section value size")


class Elf:
    def __init__(self, path):
        self.data = path.read_bytes()
        self.table_offset, count, names = struct.unpack_from("<Q12xHH", self.data, 40)
        zeroth = Section(*SECTION_HEADER.unpack_from(self.data, self.table_offset))
        assert (count == 0) == (zeroth.size >= LORESERVE), "count of sections is misplaced"
        table = self.data[self.table_offset:][:(count or zeroth.size) * SECTION_HEADER.size]
        raw = [Section(*fields) for fields in SECTION_HEADER.iter_unpack(table)]
        names = raw[zeroth.link if names == XINDEX else names]
        self.sections = [Section(self.string(names, s.name), *s[1:]) for s in raw]
        self.symbols = list(self.read_symbols())

    def string(self, table, offset):
        start = table.offset + offset
        return self.data[start:self.data.index(0, start)].decode()

    def contents(self, section):
        return b"" if section.type == NOBITS else self.data[section.offset:section.offset + section.size]

    def array(self, section, layout):
        return list(struct.iter_unpack(layout, self.contents(section)))

    def of_type(self, kind):
        return [s for s in self.sections if s.type == kind]

    def named(self, name):
        return next(s for s in self.sections if s.name == name)

    def read_symbols(self):
        large = [word for s in self.of_type(SYMTAB_SHNDX) for word, in self.array(s, "<I")]
        for symtab in self.of_type(SYMTAB):
            for i, (name, info, other, index, value, size) in enumerate(self.array(symtab, "<IBBHQQ")):
                assert (info >> 4 == LOCAL) == (i < symtab.info), f"symbol {i} is out of order"
                if index == XINDEX:
                    index = self.sections[large[i]].name
                elif index < LORESERVE:
                    index = self.sections[index].name
                yield Symbol(self.string(self.sections[symtab.link], name), info, other, index, value, size)

    def relocations(self, section):
        layout = "<QIIq" if section.type == RELA else "<QII"
        return [(at, kind, self.symbols[symbol], *addend)
                for at, kind, symbol, *addend in self.array(section, layout)]

    def sites(self):
        """The (section, offset) of each site that an object lists, sorted."""
        found = []
        for section in self.of_type(RELA):
            table = self.sections[section.info]
            if table.name != TABLE:
                continue
            relocations = self.relocations(section)
            assert table.flags & SHF_ALLOC, "the table would not be loaded"
            assert [r[0] for r in relocations] == list(range(0, table.size, 8)), "the table has holes"
            for _, kind, symbol, addend in relocations:
                assert kind == R_X86_64_64 and symbol.info >> 4 == LOCAL, f"site relative to {symbol}"
                found.append((symbol.section, symbol.value + addend))
        return sorted(found)

    def addresses(self):
        """The sites of a linked program, sorted."""
        return sorted(address for address, in self.array(self.named(TABLE), "<Q"))

    def address_of(self, name):
        return next(s.value for s in self.symbols if s.name == name)

    def meaning(self, section):
        if section.type in (RELA, REL):
            return section.info, self.relocations(section)
        if section.type == GROUP:
            flags, *members = (word for word, in self.array(section, "<I"))
            return flags, self.symbols[section.info], [m for m in members if TABLE not in self.sections[m].name]
        return section.size, self.contents(section)

    def rest(self):
        """All that recording must leave as it is, free of symbol numbers and file offsets."""
        return ([s for s in self.symbols if s.info != SECTION_SYMBOL],
                [(s.name, s.type, s.flags, s.align or 1, s.entsize, self.meaning(s))
                 for s in self.sections[1:]
                 if s.type not in (SYMTAB, STRTAB, SYMTAB_SHNDX) and TABLE not in s.name])
