#include "os/linux/shim/callers.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM "/proc/self/exe"
enum { PATH_KEPT = 320, NAME_KEPT = 320 };
_Static_assert(PATH_KEPT + NAME_KEPT + sizeof ":+0x" + 16 <= PLG_PLACE_SIZE, "the longest fits");

/* Only the file has the names of functions that are not exported. */
struct file {
    const char *bytes;
    size_t size;
};

static struct file map_file(const char *path)
{
    struct file file = {0};
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
        void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        file = bytes == MAP_FAILED ? file : (struct file){bytes, (size_t)status.st_size};
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return file;
}

/* NULL if the file has no such part. */
static const void *part(struct file file, size_t offset, size_t size)
{
    return file.bytes && offset <= file.size && size <= file.size - offset ? file.bytes + offset
                                                                           : NULL;
}

/* NULL if it is no ELF file, or has been replaced since it was loaded. */
static const ElfW(Ehdr) * header_of(struct file file, const struct plg_object *object)
{
    const ElfW(Ehdr) *header = part(file, 0, sizeof *header);
    const size_t size = object->segment_count * sizeof *object->segments;
    const void *segments = header ? part(file, header->e_phoff, size) : NULL;
    return segments && memcmp(segments, object->segments, size) == 0 ? header : NULL;
}

static char *put_text(char *out, const char *text, size_t most)
{
    for (; most > 0 && *text; most--) {
        *out++ = *text++;
    }
    return out;
}

static char *put_hex(char *out, uintptr_t number)
{
    int digits = 1;
    for (uintptr_t rest = number / 16; rest; rest /= 16) {
        digits++;
    }
    for (out = put_text(out, "0x", 2); digits-- > 0;) {
        *out++ = "0123456789abcdef"[number >> 4 * digits & 15];
    }
    return out;
}

/* Writes FUNCTION+ and makes the address an offset from it, if the table has a function there. */
static char *put_function(char *out, struct file file, const ElfW(Shdr) * table,
                          const ElfW(Shdr) * strings, uintptr_t *address)
{
    const ElfW(Sym) *symbols = part(file, table->sh_offset, table->sh_size);
    const char *names = part(file, strings->sh_offset, strings->sh_size);
    for (size_t i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++) {
        const ElfW(Sym) *symbol = symbols + i;
        if (*address - symbol->st_value < symbol->st_size && symbol->st_shndx != SHN_UNDEF &&
            ELF32_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_name < strings->sh_size) {
            const size_t left = strings->sh_size - symbol->st_name;
            *address -= symbol->st_value;
            out = put_text(out, names + symbol->st_name, left < NAME_KEPT ? left : NAME_KEPT);
            return put_text(out, "+", 1);
        }
    }
    return out;
}

static char *put_offset(char *start, const struct plg_object *object, uintptr_t address)
{
    char *out = start;
    const struct file file = map_file(*object->path ? object->path : PROGRAM);
    const ElfW(Ehdr) *header = header_of(file, object);
    const ElfW(Shdr) *sections =
        header ? part(file, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;
    for (size_t i = 0; sections && i < header->e_shnum && out == start; i++) {
        const ElfW(Shdr) *table = sections + i;
        if ((table->sh_type == SHT_SYMTAB || table->sh_type == SHT_DYNSYM) &&
            table->sh_link < header->e_shnum) {
            out = put_function(out, file, table, sections + table->sh_link, &address);
        }
    }
    if (file.bytes) {
        munmap((void *)(uintptr_t)file.bytes, file.size);
    }
    return put_hex(out, address);
}

/* A long path keeps its end. */
static char *put_path(char *out, const char *path)
{
    if (*path) {
        const size_t length = strlen(path);
        return put_text(out, path + (length > PATH_KEPT ? length - PATH_KEPT : 0), PATH_KEPT);
    }
    const ssize_t length = readlink(PROGRAM, out, PATH_KEPT);
    return length > 0 && length < PATH_KEPT
               ? out + length
               : put_text(out, program_invocation_short_name, PATH_KEPT);
}

void plg_name_place(char place[PLG_PLACE_SIZE], const struct plg_object *object, uintptr_t address)
{
    if (object) {
        char *out = put_text(put_path(place, object->path), ":", 1);
        *put_offset(out, object, address - object->base) = '\0';
    } else {
        *put_hex(place, address) = '\0';
    }
}
