#include "os/linux/shim/objects.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#define VERSION_HIDDEN 0x8000U
#define FIRST_VERSION 2

bool plg_same_name(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

/* The value of an entry of the dynamic section, or 0. */
static uintptr_t dynamic_value(const struct plg_object *object, int tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* The loader has added the base to some entries, and not to others. */
static const void *dynamic_table(const struct plg_object *object, int tag)
{
    const uintptr_t value = dynamic_value(object, tag);
    return (const void *)(value && value < object->base ? object->base + value : value);
}

static const ElfW(Phdr) *
    segment_at(const struct plg_object *object, uint32_t type, uintptr_t address)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = object->segments + i;
        if (segment->p_type == type &&
            address - object->base - segment->p_vaddr < segment->p_memsz) {
            return segment;
        }
    }
    return NULL;
}

bool plg_object_holds(const struct plg_object *object, uintptr_t address)
{
    return segment_at(object, PT_LOAD, address) != NULL;
}

static void find_tables(struct plg_object *object)
{
    object->symbols = dynamic_table(object, DT_SYMTAB);
    object->names = dynamic_table(object, DT_STRTAB);
    object->gnu_hash = dynamic_table(object, DT_GNU_HASH);
    object->versions = dynamic_table(object, DT_VERSYM);
}

struct tour {
    bool (*visit)(const struct plg_object *object, void *data);
    void *data;
    bool shim_seen;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct tour *tour = data;
    struct plg_object object = {.path = info->dlpi_name,
                                .base = info->dlpi_addr,
                                .segments = info->dlpi_phdr,
                                .segment_count = info->dlpi_phnum,
                                .follows_shim = tour->shim_seen};
    object.is_shim = plg_object_holds(&object, (uintptr_t)visit_object);
    tour->shim_seen |= object.is_shim;
    for (size_t i = 0; i < object.segment_count; i++) {
        if (object.segments[i].p_type == PT_DYNAMIC) {
            object.dynamic = (const void *)(object.base + object.segments[i].p_vaddr);
        }
    }
    find_tables(&object);
    return tour->visit(&object, tour->data);
}

bool plg_visit_objects(bool (*visit)(const struct plg_object *object, void *data), void *data)
{
    return dl_iterate_phdr(visit_object, &(struct tour){visit, data, false}) != 0;
}

struct search {
    uintptr_t address;
    struct plg_object *found;
};

static bool take_holder(const struct plg_object *object, void *data)
{
    const struct search *search = data;
    const bool holds = plg_object_holds(object, search->address);
    if (holds) {
        *search->found = *object;
    }
    return holds;
}

bool plg_find_object(uintptr_t address, struct plg_object *object)
{
    *object = (struct plg_object){0};
    return plg_visit_objects(take_holder, &(struct search){address, object});
}

static int take_count(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(uint64_t *)count = info->dlpi_adds;
    return 1;
}

uint64_t plg_objects_loaded(void)
{
    uint64_t count = 0;
    dl_iterate_phdr(take_count, &count);
    return count;
}

/* The symbols from `first` to before `end` include all that have the name. */
static void narrow_down(const struct plg_object *object, const char *name, size_t *first,
                        size_t *end)
{
    const uint32_t *table = object->gnu_hash;
    if (!table) {
        const uint32_t *older_table = dynamic_table(object, DT_HASH);
        *first = 0;
        *end = older_table ? older_table[1] : 0;
        return;
    }
    uint32_t hash = 5381;
    for (; *name; name++) {
        hash = hash * 33 + (unsigned char)*name;
    }
    /* Four words, a Bloom filter, the buckets, and a word for each symbol that can end a chain. */
    const uint32_t bucket_count = table[0], first_hashed = table[1];
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    *first = *end = buckets[hash % bucket_count];
    for (bool last = *first == 0; !last; ++*end) {
        last = buckets[bucket_count + *end - first_hashed] & 1;
    }
}

const plg_symbol *plg_next_export(const struct plg_object *object, const char *name,
                                  const plg_symbol *previous)
{
    size_t at, end;
    narrow_down(object, name, &at, &end);
    for (at = previous ? (size_t)(previous - object->symbols) + 1 : at; at < end; at++) {
        const plg_symbol *symbol = object->symbols + at;
        const int type = ELF32_ST_TYPE(symbol->st_info);
        if (symbol->st_shndx != SHN_UNDEF &&
            (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
            plg_same_name(object->names + symbol->st_name, name)) {
            return symbol;
        }
    }
    return NULL;
}

/* The list that the loader keeps for debuggers needs no lock as far as the C library, which came
 * with the program. */
uintptr_t plg_loader_function(const char *name)
{
    bool shim_seen = false;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        struct plg_object object = {.base = map->l_addr, .dynamic = map->l_ld};
        find_tables(&object);
        for (const plg_symbol *symbol = NULL;
             shim_seen && (symbol = plg_next_export(&object, name, symbol));) {
            if (!plg_version_of(&object, symbol).is_hidden) {
                return object.base + symbol->st_value;
            }
        }
        shim_seen |= map->l_ld == _DYNAMIC;
    }
    return 0;
}

/* The lists of versions are linked by offsets, of which 0 is the end. */
static const void *linked(const void *from, uint32_t offset)
{
    return offset ? (const char *)from + offset : NULL;
}

static const char *version_name(const struct plg_object *object, unsigned number)
{
    for (const ElfW(Verdef) *defined = dynamic_table(object, DT_VERDEF); defined;
         defined = linked(defined, defined->vd_next)) {
        const ElfW(Verdaux) *name = linked(defined, defined->vd_aux);
        if (name && defined->vd_ndx == number) {
            return object->names + name->vda_name;
        }
    }
    for (const ElfW(Verneed) *file = dynamic_table(object, DT_VERNEED); file;
         file = linked(file, file->vn_next)) {
        for (const ElfW(Vernaux) *needed = linked(file, file->vn_aux); needed;
             needed = linked(needed, needed->vna_next)) {
            if ((needed->vna_other & ~VERSION_HIDDEN) == number) {
                return object->names + needed->vna_name;
            }
        }
    }
    return NULL;
}

struct plg_version plg_version_of(const struct plg_object *object, const plg_symbol *symbol)
{
    const unsigned word = object->versions ? object->versions[symbol - object->symbols] : 0;
    const unsigned number = word & ~VERSION_HIDDEN;
    return (struct plg_version){number < FIRST_VERSION ? NULL : version_name(object, number),
                                number == FIRST_VERSION, (word & VERSION_HIDDEN) != 0};
}

static bool search_relocations(const struct plg_object *object, int table_tag, int size_tag,
                               const char *name, uintptr_t value, struct plg_reference *reference)
{
    const uintptr_t form =
        table_tag == DT_JMPREL ? dynamic_value(object, DT_PLTREL) : (uintptr_t)table_tag;
    const size_t step = form == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    const char *table = dynamic_table(object, table_tag);
    const size_t size = table ? dynamic_value(object, size_tag) : 0;
    for (size_t at = 0; at < size; at += step) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        const size_t index = relocation->r_info >> (__ELF_NATIVE_CLASS == 64 ? 32 : 8);
        *reference = (struct plg_reference){(uintptr_t *)(object->base + relocation->r_offset),
                                            object->symbols + index};
        /* Relaxed: the loader may be filling the slot for another thread. */
        if (index && plg_same_name(object->names + reference->symbol->st_name, name) &&
            (!value || ((uintptr_t)reference->slot % sizeof value == 0 &&
                        __atomic_load_n(reference->slot, __ATOMIC_RELAXED) == value))) {
            return true;
        }
    }
    return false;
}

bool plg_find_reference(const struct plg_object *object, const char *name, uintptr_t value,
                        struct plg_reference *reference)
{
    return search_relocations(object, DT_JMPREL, DT_PLTRELSZ, name, value, reference) ||
           search_relocations(object, DT_RELA, DT_RELASZ, name, value, reference) ||
           search_relocations(object, DT_REL, DT_RELSZ, name, value, reference);
}

struct rewrite {
    uintptr_t *slot;
    uintptr_t old, value;
};

static bool rewrite_in(const struct plg_object *object, void *data)
{
    struct rewrite *rewrite = data;
    const uintptr_t address = (uintptr_t)rewrite->slot;
    const ElfW(Phdr) *segment = segment_at(object, PT_LOAD, address);
    if (!segment || !(segment->p_flags & PF_W)) {
        return false;
    }
    /* The loader protects the pages of this segment, except a last one that it does not fill. */
    const ElfW(Phdr) *relro = segment_at(object, PT_GNU_RELRO, address);
    const uintptr_t page_size = getauxval(AT_PAGESZ), page = address & ~(page_size - 1);
    const bool read_only =
        relro && page + page_size <= object->base + relro->p_vaddr + relro->p_memsz;
    if (read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    /* Release: whoever jumps through the slot must find the stub's entry filled. */
    __atomic_compare_exchange_n(rewrite->slot, &rewrite->old, rewrite->value, false,
                                __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    if (read_only) {
        mprotect((void *)page, page_size, PROT_READ);
    }
    return true;
}

bool plg_rewrite_slot(uintptr_t *slot, uintptr_t old, uintptr_t value)
{
    return plg_visit_objects(rewrite_in, &(struct rewrite){slot, old, value});
}
