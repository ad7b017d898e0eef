#include "os/linux/shim/objects.h"

#include "os/linux/shim/stubs.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CHUNK_SIZE ((size_t)64 << 10)
#define NAME_BUCKETS 8192

void *plg_shim_allocate(size_t size)
{
    static struct chunk {
        atomic_size_t used; /* relaxed: it only hands out room */
        uintptr_t words[];
    } * _Atomic latest; /* release pairs with acquire */
    const size_t count = (size + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);
    for (struct chunk *chunk = atomic_load_explicit(&latest, memory_order_acquire);;) {
        const size_t at =
            chunk ? atomic_fetch_add_explicit(&chunk->used, count, memory_order_relaxed) : 0;
        if (chunk && at + count < CHUNK_SIZE / sizeof(uintptr_t)) {
            return chunk->words + at;
        }
        chunk = mmap(NULL, CHUNK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED) {
            return NULL;
        }
        atomic_store_explicit(&latest, chunk, memory_order_release);
    }
}

const void *plg_shim_copy(const void *bytes, size_t size)
{
    void *copy = size < CHUNK_SIZE / 2 ? plg_shim_allocate(size) : NULL;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* --- Objects. The shim keeps its own list, since the loader's needs a lock that a forked child may
 * find taken for ever. */

const struct plg_object *_Atomic plg_object_list;

const struct plg_object *plg_object_at(uintptr_t address)
{
    const struct plg_object *object = plg_newest_object();
    while (object && (address < object->start || address >= object->end)) {
        object = object->older;
    }
    return object;
}

void plg_remember_object(const struct dl_phdr_info *info)
{
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *s = info->dlpi_phdr; s < info->dlpi_phdr + info->dlpi_phnum; s++) {
        if (s->p_type == PT_LOAD) {
            start = end ? start : info->dlpi_addr + s->p_vaddr;
            end = info->dlpi_addr + s->p_vaddr + s->p_memsz;
        }
    }
    const struct plg_object *known = plg_object_at(start);
    if (known && known->start == start && known->end == end &&
        strcmp(known->path, info->dlpi_name) == 0) {
        return;
    }
    struct plg_object *object = plg_shim_allocate(sizeof *object);
    const char *path = plg_shim_copy(info->dlpi_name, strlen(info->dlpi_name) + 1);
    const ElfW(Phdr) *segments =
        plg_shim_copy(info->dlpi_phdr, info->dlpi_phnum * sizeof *segments);
    if (object && path && segments) {
        *object = (struct plg_object){
            plg_newest_object(), info->dlpi_addr, start, end, segments, info->dlpi_phnum, path};
        atomic_store_explicit(&plg_object_list, object, memory_order_release);
    }
}

/* --- An object's file. */

struct file {
    const char *bytes;
    size_t size;
};

/* The C library's open and close could cancel this thread, while it holds the loader's lock. */
static struct file map_file(const char *path)
{
    const int descriptor =
        (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return (struct file){0};
    }
    struct stat status;
    const size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    const void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    syscall(SYS_close, descriptor);
    return bytes == MAP_FAILED ? (struct file){0} : (struct file){bytes, size};
}

/* Returns NULL if the file is too short for the part. */
static const void *part_of(struct file file, size_t offset, size_t size)
{
    return offset <= file.size && size <= file.size - offset ? file.bytes + offset : NULL;
}

/* Returns NULL if the file is not the one that was loaded. */
static const ElfW(Ehdr) * header_of(struct file file, const struct plg_object *object)
{
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    const size_t size = object->segment_count * sizeof *object->segments;
    const void *segments = header ? part_of(file, header->e_phoff, size) : NULL;
    return segments && memcmp(segments, object->segments, size) == 0 ? header : NULL;
}

void plg_visit_symbols(const struct plg_object *object,
                       bool (*visit)(const struct plg_symbols *symbols, void *data), void *data)
{
    const struct file file = map_file(*object->path ? object->path : PLG_PROGRAM_FILE);
    if (!file.bytes) {
        return;
    }
    const ElfW(Ehdr) *header = header_of(file, object);
    const ElfW(Shdr) *sections =
        header ? part_of(file, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        const ElfW(Shdr) *table = sections + i;
        if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) ||
            table->sh_link >= header->e_shnum) {
            continue;
        }
        const size_t size = sections[table->sh_link].sh_size;
        const char *names = part_of(file, sections[table->sh_link].sh_offset, size);
        const ElfW(Sym) *first = part_of(file, table->sh_offset, table->sh_size);
        if (first && names && size && !names[size - 1] &&
            visit(&(struct plg_symbols){first, first + table->sh_size / sizeof *first, names, size},
                  data)) {
            break;
        }
    }
    munmap((void *)(uintptr_t)file.bytes, file.size);
}

const char *plg_function_name(const struct plg_symbols *symbols, const ElfW(Sym) * symbol)
{
    const bool is_function = ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
                             symbol->st_shndx != SHN_UNDEF && symbol->st_name < symbols->names_size;
    return is_function ? symbols->names + symbol->st_name : NULL;
}

/* --- Wrapped functions and their definitions. Only one thread at a time changes them. */

static struct paramlog_wrapped_ **bucket_of(const char *symbol)
{
    static struct paramlog_wrapped_ *buckets[NAME_BUCKETS];
    uint32_t hash = 0;
    for (; *symbol; symbol++) {
        hash = hash * 33 + (unsigned char)*symbol;
    }
    return buckets + hash % NAME_BUCKETS;
}

void plg_index_functions(void)
{
    for (struct paramlog_wrapped_ *function = __start_paramlog_functions;
         function != __stop_paramlog_functions; function++) {
        function->next = *bucket_of(function->symbol);
        *bucket_of(function->symbol) = function;
    }
}

struct paramlog_wrapped_ *plg_wrapped_as(const char *symbol)
{
    struct paramlog_wrapped_ *function = *bucket_of(symbol);
    while (function && strcmp(function->symbol, symbol) != 0) {
        function = function->next;
    }
    return function;
}

struct paramlog_definition_ *plg_definition_at(const struct paramlog_wrapped_ *function,
                                               uintptr_t address)
{
    struct paramlog_definition_ *definition = function->definitions;
    while (definition && (uintptr_t)definition->real != address) {
        definition = definition->next;
    }
    return definition;
}
