/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An x86-64 relocatable object, as recordmcount edits it: an array of sections in memory,
 * where sections can be extended and added. libelf reads the file, and lays out and
 * writes the file that replaces it.
 *
 * No index or offset from the file is trusted; the accessors check them. Any failure ends
 * the program, and only the last step of object_save() changes the file.
 */
#ifndef RECORDMCOUNT_H
#define RECORDMCOUNT_H

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The largest alignment that GCC can request. More would fill the new file with padding. */
#define MAX_ALIGNMENT	(256 * 1024 * 1024)

struct section {
	Elf64_Shdr hdr;
	Elf_Type type;		/* of the elements of @data */
	void *data;		/* hdr.sh_size bytes, in the host's byte order */
	size_t capacity;	/* of @data, or 0 while libelf owns it */
};

struct object {
	const char *path;
	char *draft;		/* the temporary file that will replace @path */
	int fd;
	struct stat stat;
	Elf *elf;
	Elf64_Ehdr hdr;
	struct section *sections;
	size_t nr_sections;
	size_t capacity;	/* of @sections, in bytes */
	size_t names;		/* section that holds the section names */
	size_t symtab;		/* section that holds the symbols, or 0 */
	size_t xindex;		/* section that holds their large section numbers, or 0 */
};

static _Noreturn void fail(const struct object *obj, const char *format, ...)
{
	va_list args;

	fprintf(stderr, "recordmcount: %s: ", obj->path);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	if (obj->draft)
		unlink(obj->draft);
	exit(EXIT_FAILURE);
}

static void *zalloc(const struct object *obj, size_t count, size_t size)
{
	void *memory = calloc(count + 1, size);

	if (!memory)
		fail(obj, "out of memory");
	return memory;
}

/* Returns @memory, reallocated if necessary, with room for @size bytes. */
static void *reserve(const struct object *obj, void *memory, size_t *capacity, size_t size)
{
	if (size <= *capacity)
		return memory;
	*capacity = 2 * size;
	memory = realloc(memory, *capacity);
	if (!memory)
		fail(obj, "out of memory");
	return memory;
}

/* The pointer is valid until the next section_add(). */
static struct section *section_at(const struct object *obj, size_t index)
{
	if (!index || index >= obj->nr_sections)
		fail(obj, "damaged: there is no section %zu", index);
	return &obj->sections[index];
}

/* Returns the elements of a section that has to be an array of @type. */
static void *section_array(const struct object *obj, size_t index, Elf_Type type, size_t *count)
{
	const struct section *sec = section_at(obj, index);

	if (sec->type != type || (sec->hdr.sh_size && !sec->data))
		fail(obj, "damaged: section %zu has the wrong type", index);
	*count = sec->hdr.sh_size / elf64_fsize(type, 1, EV_CURRENT);
	return sec->data;
}

static const char *string_at(const struct object *obj, size_t table, size_t offset)
{
	size_t size;
	const char *strings = section_array(obj, table, ELF_T_BYTE, &size);

	if (obj->sections[table].hdr.sh_type != SHT_STRTAB || offset >= size || strings[size - 1])
		fail(obj, "damaged: section %zu has no string at %zu", table, offset);
	return strings + offset;
}

static const char *section_name(const struct object *obj, size_t index)
{
	return string_at(obj, obj->names, section_at(obj, index)->hdr.sh_name);
}

/* Inserts @size bytes at @offset, which is at most the size of the section. */
static void section_insert(struct object *obj, size_t index, size_t offset,
			   const void *bytes, size_t size)
{
	struct section *sec = section_at(obj, index);
	size_t old_size = sec->hdr.sh_size;
	bool ours = sec->capacity;
	char *data = reserve(obj, ours ? sec->data : NULL, &sec->capacity, old_size + size);

	if (!ours && old_size)
		memcpy(data, sec->data, old_size);
	memmove(data + offset + size, data + offset, old_size - offset);
	memcpy(data + offset, bytes, size);
	sec->data = data;
	sec->hdr.sh_size += size;
}

/* Returns the offset of the appended bytes. */
static size_t section_append(struct object *obj, size_t index, const void *bytes, size_t size)
{
	size_t offset = section_at(obj, index)->hdr.sh_size;

	section_insert(obj, index, offset, bytes, size);
	return offset;
}

/* Adds an empty section, and returns its index. */
static size_t section_add(struct object *obj, const char *name, Elf_Type type, Elf64_Shdr hdr)
{
	hdr.sh_name = section_append(obj, obj->names, name, strlen(name) + 1);
	obj->sections = reserve(obj, obj->sections, &obj->capacity,
				(obj->nr_sections + 1) * sizeof(*obj->sections));
	obj->sections[obj->nr_sections] = (struct section){ .hdr = hdr, .type = type };
	return obj->nr_sections++;
}

static size_t symbol_count(const struct object *obj)
{
	size_t count = 0;

	if (obj->symtab)
		section_array(obj, obj->symtab, ELF_T_SYM, &count);
	return count;
}

static const Elf64_Sym *symbol_at(const struct object *obj, size_t index)
{
	if (index >= symbol_count(obj))
		fail(obj, "damaged: there is no symbol %zu", index);
	return (const Elf64_Sym *)obj->sections[obj->symtab].data + index;
}

static const char *symbol_name(const struct object *obj, size_t index)
{
	const Elf64_Sym *sym = symbol_at(obj, index);

	return string_at(obj, obj->sections[obj->symtab].hdr.sh_link, sym->st_name);
}

/* Returns the section that defines a symbol, or 0 if none does. */
static size_t symbol_section(const struct object *obj, size_t index)
{
	size_t section = symbol_at(obj, index)->st_shndx;

	if (section == SHN_XINDEX) {
		if (!obj->xindex)
			fail(obj, "damaged: symbol %zu has no section number", index);
		section = ((const Elf64_Word *)obj->sections[obj->xindex].data)[index];
	} else if (section >= SHN_LORESERVE) {
		return 0;
	}
	if (section >= obj->nr_sections)
		fail(obj, "damaged: there is no section %zu", section);
	return section;
}

static void load_header(struct object *obj)
{
	const Elf64_Ehdr *hdr = &obj->hdr;

	if (elf_kind(obj->elf) != ELF_K_ELF || !gelf_getehdr(obj->elf, &obj->hdr))
		fail(obj, "not an ELF file");
	if (hdr->e_ident[EI_CLASS] != ELFCLASS64 || hdr->e_ident[EI_DATA] != ELFDATA2LSB ||
	    hdr->e_machine != EM_X86_64)
		fail(obj, "not an x86-64 object");
	if (hdr->e_type != ET_REL || hdr->e_phnum)
		fail(obj, "not a relocatable object");
	/* libelf reports a truncated section table as an empty one. */
	if (elf_getshdrnum(obj->elf, &obj->nr_sections) || !obj->nr_sections ||
	    elf_getshdrstrndx(obj->elf, &obj->names) || hdr->e_shentsize != sizeof(Elf64_Shdr))
		fail(obj, "truncated or damaged: cannot read the section table");
}

static void load_section(struct object *obj, size_t index)
{
	struct section *sec = &obj->sections[index];
	Elf_Scn *scn = elf_getscn(obj->elf, index);
	Elf_Data *data = elf_getdata(scn, NULL);

	if (!data || !gelf_getshdr(scn, &sec->hdr))
		fail(obj, "truncated or damaged: section %zu: %s", index, elf_errmsg(-1));
	if (data->d_size != sec->hdr.sh_size || sec->hdr.sh_addralign > MAX_ALIGNMENT)
		fail(obj, "damaged: section %zu has an impossible size or alignment", index);
	sec->type = data->d_type;
	sec->data = data->d_buf;

	if (sec->hdr.sh_type == SHT_SYMTAB) {
		if (obj->symtab)
			fail(obj, "damaged: there are two symbol tables");
		obj->symtab = index;
	} else if (sec->hdr.sh_type == SHT_SYMTAB_SHNDX) {
		obj->xindex = index;
	}
}

static void check_symbol_table(const struct object *obj)
{
	size_t count = symbol_count(obj), nr_locals, nr_xindex = count;

	if (!obj->symtab)
		return;
	if (obj->xindex)
		section_array(obj, obj->xindex, ELF_T_WORD, &nr_xindex);
	nr_locals = obj->sections[obj->symtab].hdr.sh_info;
	if (!nr_locals || nr_locals > count || nr_xindex != count)
		fail(obj, "damaged: the counts of symbols disagree");
}

static void object_load(struct object *obj, const char *path)
{
	*obj = (struct object){ .path = path };
	obj->fd = open(path, O_RDONLY | O_NONBLOCK);
	if (obj->fd < 0 || fstat(obj->fd, &obj->stat))
		fail(obj, "%s", strerror(errno));
	if (!S_ISREG(obj->stat.st_mode))
		fail(obj, "not a regular file");

	elf_version(EV_CURRENT);
	obj->elf = elf_begin(obj->fd, ELF_C_READ, NULL);
	if (!obj->elf)
		fail(obj, "truncated or damaged: %s", elf_errmsg(-1));
	load_header(obj);

	obj->sections = zalloc(obj, obj->nr_sections, sizeof(*obj->sections));
	obj->capacity = obj->nr_sections * sizeof(*obj->sections);
	for (size_t i = 1; i < obj->nr_sections; i++)
		load_section(obj, i);
	for (size_t i = 1; i < obj->nr_sections; i++)
		section_name(obj, i);
	check_symbol_table(obj);
}

static bool write_section(Elf *out, struct section *sec)
{
	Elf_Scn *scn = elf_newscn(out);
	Elf_Data *data = elf_newdata(scn);

	if (!data)
		return false;
	data->d_buf = sec->data;
	data->d_size = sec->hdr.sh_size;
	data->d_type = sec->type;
	data->d_align = 1;
	return gelf_update_shdr(scn, &sec->hdr);
}

static bool write_elf(Elf *out, struct object *obj)
{
	Elf64_Ehdr hdr = obj->hdr;
	Elf64_Shdr zeroth = { 0 };

	/* Values that are too large for the file header are stored in section 0. */
	hdr.e_shstrndx = obj->names < SHN_LORESERVE ? obj->names : SHN_XINDEX;
	if (obj->names >= SHN_LORESERVE)
		zeroth.sh_link = obj->names;
	if (obj->nr_sections >= SHN_LORESERVE)
		zeroth.sh_size = obj->nr_sections;

	if (!gelf_newehdr(out, ELFCLASS64) || !gelf_update_ehdr(out, &hdr))
		return false;
	for (size_t i = 1; i < obj->nr_sections; i++)
		if (!write_section(out, &obj->sections[i]))
			return false;
	return gelf_update_shdr(elf_getscn(out, 0), &zeroth) && elf_update(out, ELF_C_WRITE) >= 0;
}

static void object_save(struct object *obj)
{
	char *draft = zalloc(obj, strlen(obj->path) + sizeof(".XXXXXX"), 1);
	Elf *out;
	int fd;

	sprintf(draft, "%s.XXXXXX", obj->path);
	fd = mkstemp(draft);
	if (fd < 0)
		fail(obj, "cannot create a file beside it: %s", strerror(errno));
	obj->draft = draft;

	out = elf_begin(fd, ELF_C_WRITE, NULL);
	if (!out || !write_elf(out, obj))
		fail(obj, "cannot write the new object: %s", elf_errmsg(-1));
	elf_end(out);
	if (fchmod(fd, obj->stat.st_mode & 0777) || close(fd) || rename(draft, obj->path))
		fail(obj, "cannot replace it: %s", strerror(errno));
	obj->draft = NULL;
	free(draft);
}

static void object_free(struct object *obj)
{
	for (size_t i = 1; i < obj->nr_sections; i++)
		if (obj->sections[i].capacity)
			free(obj->sections[i].data);
	free(obj->sections);
	elf_end(obj->elf);
	close(obj->fd);
}

#endif /* RECORDMCOUNT_H */
