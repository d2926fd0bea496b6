// SPDX-License-Identifier: GPL-2.0
/*
 * recordmcount [-w] OBJECT...
 *
 * Lists the ftrace call sites of x86-64 objects, compiled with -pg -mfentry, in a section
 * named __mcount_loc. The linker combines these sections into the table of the sites that
 * the kernel may patch.
 *
 * A site is a call to __fentry__ at the start of a function, in any section: the list is
 * the one that GCC's -mrecord-mcount would make. A jump to __fentry__, a call later in a
 * function or a use of its address was written by the programmer and must not be patched;
 * -w reports those that occur in code sections.
 *
 * Sites that the object already lists are not listed again, and an object with nothing to
 * add is not written.
 */
#include "recordmcount.h"

#define TABLE_NAME	"__mcount_loc"
#define ENDBR64		"\xf3\x0f\x1e\xfa"

#ifndef SHT_LLVM_ADDRSIG
#define SHT_LLVM_ADDRSIG 0x6fff4c03
#endif

struct place {
	size_t section;
	Elf64_Addr offset;
};

struct places {
	struct place *at;
	size_t count;
	size_t capacity;
};

/* The information about a section that is needed to list the sites in it. */
struct home {
	size_t symbol;		/* its section symbol */
	size_t group;		/* the group it belongs to, or 0 */
	size_t relocs;		/* in a group's entry (0: no group), its table's relocations */
};

static bool warn_of_others;

static int place_compare(const void *left, const void *right)
{
	const struct place *a = left, *b = right;

	if (a->section != b->section)
		return a->section < b->section ? -1 : 1;
	return (a->offset > b->offset) - (a->offset < b->offset);
}

static void places_add(const struct object *obj, struct places *set, struct place place)
{
	set->at = reserve(obj, set->at, &set->capacity, (set->count + 1) * sizeof(place));
	set->at[set->count++] = place;
}

static void places_sort(struct places *set)
{
	if (set->count)
		qsort(set->at, set->count, sizeof(*set->at), place_compare);
}

static bool places_have(const struct places *set, struct place place)
{
	return set->count && bsearch(&place, set->at, set->count, sizeof(place), place_compare);
}

static struct place symbol_place(const struct object *obj, size_t index)
{
	return (struct place){ symbol_section(obj, index), symbol_at(obj, index)->st_value };
}

/* Returns the section that section @index relocates, or 0 if it relocates none. */
static size_t relocated_by(const struct object *obj, size_t index)
{
	const Elf64_Shdr *hdr = &section_at(obj, index)->hdr;

	if (hdr->sh_type != SHT_RELA)
		return 0;
	if (hdr->sh_link != obj->symtab || !hdr->sh_info || hdr->sh_info >= obj->nr_sections)
		fail(obj, "damaged: the relocations in section %zu belong to nothing", index);
	return hdr->sh_info;
}

static void find_functions(const struct object *obj, struct places *functions)
{
	for (size_t i = 1, count = symbol_count(obj); i < count; i++) {
		const Elf64_Sym *sym = symbol_at(obj, i);

		if (ELF64_ST_TYPE(sym->st_info) == STT_FUNC)
			places_add(obj, functions, symbol_place(obj, i));
		if (sym->st_shndx == SHN_UNDEF && !strcmp(symbol_name(obj, i), "mcount"))
			fail(obj, "calls mcount: compiled with -pg, but without -mfentry");
	}
	places_sort(functions);
}

static void find_listed(const struct object *obj, struct places *listed)
{
	for (size_t i = 1; i < obj->nr_sections; i++) {
		size_t table = relocated_by(obj, i), count;
		const Elf64_Rela *relocs;

		if (!table || strcmp(section_name(obj, table), TABLE_NAME))
			continue;
		relocs = section_array(obj, i, ELF_T_RELA, &count);
		for (size_t r = 0; r < count; r++) {
			struct place site = symbol_place(obj, ELF64_R_SYM(relocs[r].r_info));

			site.offset += relocs[r].r_addend;
			places_add(obj, listed, site);
		}
	}
	places_sort(listed);
}

/* If @bytes end at @place in the code, moves @place to their start. */
static bool step_back(const struct object *obj, struct place *place, const char *bytes)
{
	size_t size, length = strlen(bytes);
	const char *code = section_array(obj, place->section, ELF_T_BYTE, &size);

	if (place->offset < length || memcmp(code + place->offset - length, bytes, length))
		return false;
	place->offset -= length;
	return true;
}

/* If the relocation at @place is the operand of a call, moves @place to the call. */
static bool step_to_call(const struct object *obj, struct place *place, const Elf64_Rela *reloc)
{
	size_t size = section_at(obj, place->section)->hdr.sh_size;

	if (place->offset > size || size - place->offset < sizeof(Elf64_Word))
		fail(obj, "damaged: a relocation lies outside section %zu", place->section);

	switch (ELF64_R_TYPE(reloc->r_info)) {
	case R_X86_64_PLT32:
	case R_X86_64_PC32:		/* call __fentry__ */
		return reloc->r_addend == -4 && step_back(obj, place, "\xe8");
	case R_X86_64_GOTPCREL:
	case R_X86_64_GOTPCRELX:	/* -fpic: call *__fentry__@GOTPCREL(%rip) */
		return reloc->r_addend == -4 && step_back(obj, place, "\xff\x15");
	case R_X86_64_64:		/* -mcmodel=large: movabs $__fentry__, %r10 */
		return !reloc->r_addend && step_back(obj, place, "\x49\xba");
	default:
		return false;
	}
}

static bool opens_function(const struct object *obj, const struct places *functions,
			   struct place call)
{
	return places_have(functions, call) ||
	       (step_back(obj, &call, ENDBR64) && places_have(functions, call));
}

static void find_new_sites(const struct object *obj, struct places *sites)
{
	struct places functions = { 0 }, listed = { 0 };

	find_functions(obj, &functions);
	find_listed(obj, &listed);

	for (size_t i = 1; i < obj->nr_sections; i++) {
		size_t code = relocated_by(obj, i), count;
		const Elf64_Rela *relocs;

		if (!code || !(section_at(obj, code)->hdr.sh_flags & SHF_EXECINSTR))
			continue;
		relocs = section_array(obj, i, ELF_T_RELA, &count);
		for (size_t r = 0; r < count; r++) {
			struct place at = { code, relocs[r].r_offset };

			if (strcmp(symbol_name(obj, ELF64_R_SYM(relocs[r].r_info)), "__fentry__"))
				continue;
			if (step_to_call(obj, &at, &relocs[r]) &&
			    opens_function(obj, &functions, at)) {
				if (!places_have(&listed, at))
					places_add(obj, sites, at);
			} else if (warn_of_others) {
				fprintf(stderr, "recordmcount: %s: warning: %s+0x%llx: %s\n",
					obj->path, section_name(obj, code),
					(unsigned long long)relocs[r].r_offset,
					"not a site: __fentry__ is not called at a function's entry");
			}
		}
	}
	places_sort(sites);
	free(functions.at);
	free(listed.at);
}

/* Returns an array with a struct home for each section. */
static struct home *find_homes(const struct object *obj)
{
	struct home *homes = zalloc(obj, obj->nr_sections, sizeof(*homes));

	for (size_t i = 1; i < section_at(obj, obj->symtab)->hdr.sh_info; i++) {
		const Elf64_Sym *sym = symbol_at(obj, i);

		if (sym->st_info == ELF64_ST_INFO(STB_LOCAL, STT_SECTION) && !sym->st_value)
			homes[symbol_section(obj, i)].symbol = i;
	}
	for (size_t i = 1; i < obj->nr_sections; i++) {
		const Elf64_Word *words;
		size_t count;

		if (section_at(obj, i)->hdr.sh_type != SHT_GROUP)
			continue;
		/* A word of flags, then the members. */
		words = section_array(obj, i, ELF_T_WORD, &count);
		for (size_t w = 1; w < count; w++) {
			if (words[w] >= obj->nr_sections)
				fail(obj, "damaged: there is no section %u", words[w]);
			homes[words[w]].group = i;
		}
	}
	return homes;
}

static void shift_reloc(Elf64_Xword *info, size_t first, size_t by)
{
	if (ELF64_R_SYM(*info) >= first)
		*info += ELF64_R_INFO(by, 0);
}

/* Updates all references to the symbols from @first on, whose indexes have grown by @by. */
static void shift_symbols(struct object *obj, size_t first, size_t by)
{
	for (size_t i = 1, count; i < obj->nr_sections; i++) {
		Elf64_Shdr *hdr = &section_at(obj, i)->hdr;
		Elf64_Rela *rela;
		Elf64_Rel *rel;

		if (hdr->sh_link != obj->symtab)
			continue;
		switch (hdr->sh_type) {
		case SHT_RELA:
			rela = section_array(obj, i, ELF_T_RELA, &count);
			while (count--)
				shift_reloc(&rela[count].r_info, first, by);
			break;
		case SHT_REL:
			rel = section_array(obj, i, ELF_T_REL, &count);
			while (count--)
				shift_reloc(&rel[count].r_info, first, by);
			break;
		case SHT_GROUP:
			if (hdr->sh_info >= first)
				hdr->sh_info += by;
			break;
		case SHT_LLVM_ADDRSIG:
			/* This is only a hint, which the linker ignores if sh_link is 0. */
			hdr->sh_link = 0;
			break;
		}
	}
}

/*
 * A site's relocation refers to the symbol of its section. If it referred to the symbol
 * of its function, the site of a weak function would move to the function that overrides
 * it. Assemblers omit unused section symbols, so add the missing ones. They go after the
 * other local symbols, since all local symbols must precede the global ones.
 */
static void add_section_symbols(struct object *obj, const struct places *sites, struct home *homes)
{
	size_t first = section_at(obj, obj->symtab)->hdr.sh_info, count = 0;
	Elf64_Word *xindex = zalloc(obj, sites->count, sizeof(*xindex));
	Elf64_Sym *syms = zalloc(obj, sites->count, sizeof(*syms));

	for (size_t i = 0; i < sites->count; i++) {
		size_t section = sites->at[i].section;

		if (homes[section].symbol)
			continue;
		syms[count].st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION);
		/*
		 * The function's symbol has this index too, so the xindex table exists if needed.
		 */
		syms[count].st_shndx = section < SHN_LORESERVE ? section : SHN_XINDEX;
		xindex[count] = section < SHN_LORESERVE ? 0 : section;
		homes[section].symbol = first + count++;
	}
	if (count) {
		section_insert(obj, obj->symtab, first * sizeof(*syms),
			       syms, count * sizeof(*syms));
		if (obj->xindex)
			section_insert(obj, obj->xindex, first * sizeof(*xindex),
				       xindex, count * sizeof(*xindex));
		section_at(obj, obj->symtab)->hdr.sh_info += count;
		shift_symbols(obj, first, count);
	}
	free(syms);
	free(xindex);
}

/*
 * Adds an empty __mcount_loc section and returns the index of its relocation section. A
 * section group gets its own, which the linker discards together with a duplicate group.
 */
static size_t add_table(struct object *obj, size_t group)
{
	Elf64_Xword membership = group ? SHF_GROUP : 0;
	Elf64_Word added[2];

	added[0] = section_add(obj, TABLE_NAME, ELF_T_BYTE, (Elf64_Shdr){
		.sh_type	= SHT_PROGBITS,
		.sh_flags	= SHF_ALLOC | membership,
		.sh_addralign	= sizeof(Elf64_Addr),
	});
	added[1] = section_add(obj, ".rela" TABLE_NAME, ELF_T_RELA, (Elf64_Shdr){
		.sh_type	= SHT_RELA,
		.sh_flags	= SHF_INFO_LINK | membership,
		.sh_link	= obj->symtab,
		.sh_info	= added[0],
		.sh_addralign	= sizeof(Elf64_Addr),
		.sh_entsize	= sizeof(Elf64_Rela),
	});
	if (group)
		section_append(obj, group, added, sizeof(added));
	return added[1];
}

static void list_sites(struct object *obj, const struct places *sites)
{
	static const Elf64_Addr blank;
	struct home *homes = find_homes(obj);

	add_section_symbols(obj, sites, homes);
	for (size_t i = 0; i < sites->count; i++) {
		const struct home *home = &homes[sites->at[i].section];
		struct home *group = &homes[home->group];
		Elf64_Rela reloc = {
			.r_info = ELF64_R_INFO(home->symbol, R_X86_64_64),
			.r_addend = sites->at[i].offset,
		};

		if (!group->relocs)
			group->relocs = add_table(obj, home->group);
		reloc.r_offset = section_append(obj, relocated_by(obj, group->relocs),
						&blank, sizeof(blank));
		section_append(obj, group->relocs, &reloc, sizeof(reloc));
	}
	free(homes);
}

static void record(const char *path)
{
	struct places sites = { 0 };
	struct object obj;

	object_load(&obj, path);
	find_new_sites(&obj, &sites);
	if (sites.count) {
		list_sites(&obj, &sites);
		object_save(&obj);
	}
	free(sites.at);
	object_free(&obj);
}

int main(int argc, char **argv)
{
	int option;

	while ((option = getopt(argc, argv, "w")) == 'w')
		warn_of_others = true;
	if (option != -1 || optind == argc) {
		fputs("usage: recordmcount [-w] OBJECT...\n", stderr);
		return 2;
	}
	while (optind < argc)
		record(argv[optind++]);
	return EXIT_SUCCESS;
}
