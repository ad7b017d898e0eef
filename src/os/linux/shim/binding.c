#include "os/linux/shim/binding.h"

#include "os/linux/shim/objects.h"
#include "os/linux/shim/stubs.h"
#include "os/linux/shim/unseen.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#define VERSION_HIDDEN 0x8000U
#define FIRST_VERSION 2

static const ElfW(Phdr) *
    segment_at(const struct dl_phdr_info *info, uint32_t type, uintptr_t address)
{
    for (const ElfW(Phdr) *s = info->dlpi_phdr; s < info->dlpi_phdr + info->dlpi_phnum; s++) {
        if (s->p_type == type && address - info->dlpi_addr - s->p_vaddr < s->p_memsz) {
            return s;
        }
    }
    return NULL;
}

/* --- An object's tables. */

/* The value of an entry of the dynamic section, or 0. */
static uintptr_t dynamic_value(const struct dl_phdr_info *info, int tag)
{
    for (const ElfW(Phdr) *s = info->dlpi_phdr; s < info->dlpi_phdr + info->dlpi_phnum; s++) {
        for (const ElfW(Dyn) *entry = (const void *)(info->dlpi_addr + s->p_vaddr);
             s->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == tag) {
                return entry->d_un.d_val;
            }
        }
    }
    return 0;
}

/* The loader has added the base to some entries, and not to others. */
static void *dynamic_table(const struct dl_phdr_info *info, int tag)
{
    const uintptr_t value = dynamic_value(info, tag);
    return (void *)(value && !segment_at(info, PT_LOAD, value) ? info->dlpi_addr + value : value);
}

/* Only a hash table tells how many symbols there are. GNU's has four words, a Bloom filter, the
 * buckets, and then a word for each hashed symbol, whose low bit ends a chain. */
static size_t count_symbols(const struct dl_phdr_info *info)
{
    const uint32_t *table = dynamic_table(info, DT_GNU_HASH);
    if (!table) {
        table = dynamic_table(info, DT_HASH);
        return table ? table[1] : 0;
    }
    const uint32_t bucket_count = table[0], first_hashed = table[1];
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    size_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++) {
        last = buckets[i] > last ? buckets[i] : last;
    }
    while (last && !(buckets[bucket_count + last - first_hashed] & 1)) {
        last++;
    }
    return last + 1;
}

/* NULL if the number stands for no version. */
static const char *version_name(const struct dl_phdr_info *info, unsigned number)
{
    const ElfW(Verdef) *version = number < FIRST_VERSION ? NULL : dynamic_table(info, DT_VERDEF);
    while (version && version->vd_ndx != number) {
        version =
            version->vd_next ? (const void *)((const char *)version + version->vd_next) : NULL;
    }
    if (!version) {
        return NULL;
    }
    const ElfW(Verdaux) *name = (const void *)((const char *)version + version->vd_aux);
    return (const char *)dynamic_table(info, DT_STRTAB) + name->vda_name;
}

/* Stores a value, and makes a symbol's `type`, if one is given, that of a plain function. Returns
 * false if the system does not let the page be written. */
static bool overwrite(const struct dl_phdr_info *info, uintptr_t *place, uintptr_t value,
                      unsigned char *type)
{
    const uintptr_t address = (uintptr_t)place, page_size = getauxval(AT_PAGESZ);
    const uintptr_t page = address & ~(page_size - 1);
    const uintptr_t lowest = type && (uintptr_t)type < page ? page - page_size : page;
    const size_t length =
        (type && (uintptr_t)type > address ? (uintptr_t)type : address) + 1 - lowest;
    const ElfW(Phdr) *segment = segment_at(info, PT_LOAD, address);
    /* The loader protects the pages of this segment, except a last one that it does not fill. */
    const ElfW(Phdr) *relro = segment_at(info, PT_GNU_RELRO, address);
    const bool read_only =
        !(segment->p_flags & PF_W) ||
        (relro && page + page_size <= info->dlpi_addr + relro->p_vaddr + relro->p_memsz);
    const int access = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    if (read_only && mprotect((void *)lowest, length, access | PROT_WRITE) != 0) {
        return false;
    }
    if (type) {
        *type = (unsigned char)ELF32_ST_INFO(ELF32_ST_BIND(*type), STT_FUNC);
    }
    /* Release: whoever jumps to the stub must find its definition filled in. */
    __atomic_store_n(place, value, __ATOMIC_RELEASE);
    if (read_only) {
        mprotect((void *)lowest, length, access);
    }
    return true;
}

/* --- Wrapped functions and their definitions. Only one thread at a time changes them. */

/* Release pairs with acquire, here and for a function's list. */
static atomic_size_t definition_count;

/* A library that is loaded again at the same address gets the same stubs. NULL if none is left. */
static struct paramlog_definition_ *add_definition(struct paramlog_wrapped_ *function,
                                                   uintptr_t address)
{
    const size_t number = atomic_load_explicit(&definition_count, memory_order_relaxed);
    if (!plg_definition_at(function, address) && number < PLG_STUB_COUNT) {
        plg_definitions[number] = (struct paramlog_definition_){
            function, (paramlog_code_)address, function->definitions, 0, true, NULL};
        __atomic_store_n(&function->definitions, plg_definitions + number, __ATOMIC_RELEASE);
        atomic_store_explicit(&definition_count, number + 1, memory_order_release);
    }
    return plg_definition_at(function, address);
}

paramlog_code_ paramlog_beside_(const struct paramlog_wrapped_call_ *call, const char *symbol)
{
    const struct paramlog_wrapped_ *function = plg_wrapped_as(symbol);
    const struct plg_object *library = plg_object_at((uintptr_t)call->real);
    for (const struct paramlog_definition_ *definition =
             function ? __atomic_load_n(&function->definitions, __ATOMIC_ACQUIRE) : NULL;
         library && definition; definition = definition->next) {
        if (!definition->is_other_version &&
            plg_object_at((uintptr_t)definition->real) == library) {
            return definition->real;
        }
    }
    return NULL;
}

/* Two releases of a library may give one name other parameters. Their versions tell them apart. */
static bool is_first_version(struct paramlog_wrapped_ *function, const char *version)
{
    if (version && !function->version) {
        function->version = plg_shim_copy(version, strlen(version) + 1);
    }
    return !version || !function->version || strcmp(function->version, version) == 0;
}

/* Returns how many definitions could not get a stub. */
static size_t redirect_definitions(const struct dl_phdr_info *info)
{
    ElfW(Sym) *symbols = dynamic_table(info, DT_SYMTAB);
    const char *names = dynamic_table(info, DT_STRTAB);
    const ElfW(Half) *versions = dynamic_table(info, DT_VERSYM);
    size_t failures = 0;
    for (size_t i = 1, count = count_symbols(info); i < count; i++) {
        ElfW(Sym) *symbol = symbols + i;
        const int type = ELF32_ST_TYPE(symbol->st_info);
        uintptr_t address = info->dlpi_addr + symbol->st_value;
        const bool may_be_code = symbol->st_shndx != SHN_UNDEF &&
                                 (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
        struct paramlog_wrapped_ *function =
            may_be_code ? plg_wrapped_as(names + symbol->st_name) : NULL;
        /* A symbol that has been redirected lies in no segment. */
        const ElfW(Phdr) *segment = function ? segment_at(info, PT_LOAD, address) : NULL;
        if (!segment || !(segment->p_flags & PF_X)) {
            continue;
        }
        if (type == STT_GNU_IFUNC) {
            address = ((uintptr_t(*)(unsigned long))address)(getauxval(AT_HWCAP));
        }
        struct paramlog_definition_ *definition =
            address ? add_definition(function, address) : NULL;
        if (definition) {
            const unsigned version = versions ? versions[i] : 0;
            definition->object = plg_object_at(address);
            definition->size = type == STT_GNU_IFUNC ? 0 : (uint32_t)symbol->st_size;
            definition->is_other_version &=
                (version & VERSION_HIDDEN) ||
                !is_first_version(function, version_name(info, version));
        }
        failures +=
            !definition || !overwrite(info, (uintptr_t *)&symbol->st_value,
                                      plg_stub_of(definition) - info->dlpi_addr, &symbol->st_info);
    }
    return failures;
}

/* Returns how many slots of one table of relocations could not be changed. */
static size_t redirect_slots(const struct dl_phdr_info *info, int table_tag, int size_tag)
{
    const ElfW(Sym) *symbols = dynamic_table(info, DT_SYMTAB);
    const char *names = dynamic_table(info, DT_STRTAB), *table = dynamic_table(info, table_tag);
    const uintptr_t form =
        table_tag == DT_JMPREL ? dynamic_value(info, DT_PLTREL) : (uintptr_t)table_tag;
    const size_t step = form == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    size_t failures = 0;
    for (size_t at = 0, size = table ? dynamic_value(info, size_tag) : 0; at < size; at += step) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        const size_t index = relocation->r_info >> (__ELF_NATIVE_CLASS == 64 ? 32 : 8);
        uintptr_t *slot = (uintptr_t *)(info->dlpi_addr + relocation->r_offset);
        const struct paramlog_wrapped_ *function =
            index && (uintptr_t)slot % sizeof *slot == 0
                ? plg_wrapped_as(names + symbols[index].st_name)
                : NULL;
        /* Relaxed: the loader may be filling the slot for another thread. */
        const struct paramlog_definition_ *definition =
            function ? plg_definition_at(function, __atomic_load_n(slot, __ATOMIC_RELAXED)) : NULL;
        failures += definition && !overwrite(info, slot, plg_stub_of(definition), NULL);
    }
    return failures;
}

/* --- New objects. The loader lists objects in the order of their loading, and counts all that it
 * ever loaded. If some of those have gone again, a few old ones are taken for new, to no harm. */

enum step { COUNT, FIND_CALLER, DEFINITIONS, SLOTS };

struct visit {
    enum step step;
    uintptr_t caller;
    size_t index, first_new;
    bool after_shim;
    size_t failures;
    struct plg_unseen *unseen;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct visit *visit = data;
    const bool is_new = visit->index++ >= visit->first_new, after_shim = visit->after_shim;
    const bool is_shim = segment_at(info, PT_LOAD, (uintptr_t)plg_stubs) != NULL;
    visit->after_shim |= is_shim;
    if (is_new && visit->step == FIND_CALLER) {
        return segment_at(info, PT_LOAD, visit->caller) != NULL;
    }
    if (is_new && visit->step == DEFINITIONS) {
        plg_remember_object(info);
        /* The program's own functions, and those that the user preloads, are not the library's. */
        visit->failures += after_shim ? redirect_definitions(info) : 0;
    } else if (is_new && visit->step == SLOTS && !is_shim) {
        visit->failures += redirect_slots(info, DT_JMPREL, DT_PLTRELSZ) +
                           redirect_slots(info, DT_RELA, DT_RELASZ) +
                           redirect_slots(info, DT_REL, DT_RELSZ);
    }
    return 0;
}

static int visit_all(struct visit *visit, enum step step)
{
    visit->step = step;
    visit->index = 0;
    visit->after_shim = false;
    return dl_iterate_phdr(visit_object, visit);
}

/* This runs as a callback of dl_iterate_phdr, and so under the lock of the loader's list. */
static int redirect_under_lock(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    static uint64_t loads_seen;
    struct visit *visit = data;
    const uint64_t added = info->dlpi_adds - loads_seen;
    if (added) {
        visit_all(visit, COUNT);
        visit->first_new = added < visit->index ? visit->index - (size_t)added : 0;
    }
    /* If an old object calls, the new ones are another thread's, which may be relocating them. */
    if (added && (!visit->caller || !loads_seen || visit_all(visit, FIND_CALLER))) {
        if (!loads_seen) {
            plg_index_functions();
        }
        loads_seen = info->dlpi_adds;
        const struct plg_object *known = plg_newest_object();
        visit_all(visit, DEFINITIONS);
        visit_all(visit, SLOTS);
        const size_t count = atomic_load_explicit(&definition_count, memory_order_relaxed);
        for (const struct plg_object *object = plg_newest_object(); object != known;
             object = object->older) {
            if (object != plg_object_at((uintptr_t)plg_stubs)) {
                visit->unseen = plg_find_unseen(visit->unseen, object, count);
            }
        }
    }
    return 1;
}

/* The shim sees only its own namespace. From 2.35 on, glibc raises the version of its interface for
 * debuggers once there has been another. The flag is relaxed, since it publishes nothing. */
static void warn_of_namespaces(void)
{
    static atomic_bool has_warned;
    if (_r_debug.r_version > 1 &&
        !atomic_exchange_explicit(&has_warned, true, memory_order_relaxed)) {
        PARAMLOG_MSG(PARAMLOG_WARN, "some calls are not logged: libraries were loaded into another "
                                    "namespace, as by dlmopen");
    }
}

static void redirect_new_objects(uintptr_t caller)
{
    const int saved = errno;
    struct visit visit = {.caller = caller};
    dl_iterate_phdr(redirect_under_lock, &visit);
    plg_warn_of_unseen(visit.unseen);
    warn_of_namespaces();
    if (visit.failures) {
        PARAMLOG_MSG(PARAMLOG_WARN,
                     "some calls are not logged: the shim has no stub left, or may not write to a "
                     "library's tables",
                     PARAMLOG_NAMED("places", visit.failures));
    }
    errno = saved;
}

/* --- How the shim learns of new objects. The _init function, which the linker puts into every
 * program and library, calls __gmon_start__ if anyone defines that. It is meant for profilers. */

#define EXPORTED __attribute__((__visibility__("default")))
EXPORTED void __gmon_start__(void);
EXPORTED void paramlog_on_new_object_(uintptr_t caller);

static pid_t first_process;
static void (*next_shim)(uintptr_t caller);
static int (*next_dladdr1)(const void *address, Dl_info *info, void **extra, int flags);

/* This runs before main, when there is one thread, and no message of dlerror to keep. */
void plg_start_binding(void)
{
    if (!first_process) {
        const int saved = errno;
        first_process = getpid();
        paramlog_keep_files_private_(); /* nobody has chosen what goes into these lines */
        *(void **)&next_shim = dlsym(RTLD_NEXT, "paramlog_on_new_object_");
        *(void **)&next_dladdr1 = dlsym(RTLD_NEXT, "dladdr1"); /* success clears that message */
        errno = saved;
    }
}

/* One paramlog run may be inside another. Only the first shim gets the call, and passes it on. */
void paramlog_on_new_object_(uintptr_t caller)
{
    plg_start_binding();
    redirect_new_objects(caller);
    if (next_shim) {
        next_shim(caller);
    }
}

void __gmon_start__(void)
{
    paramlog_on_new_object_((uintptr_t)__builtin_return_address(0));
}

/* A program that was built for gprof has its own __gmon_start__. */
__attribute__((__constructor__)) static void on_load(void)
{
    if (!plg_newest_object()) {
        paramlog_on_new_object_(0);
    }
}

/* Tells of a library that came without a call of the hook. */
__attribute__((__destructor__)) static void on_unload(void)
{
    const size_t before = atomic_load_explicit(&definition_count, memory_order_acquire);
    if (first_process == getpid()) {
        redirect_new_objects(0);
    }
    warn_of_namespaces();
    if (atomic_load_explicit(&definition_count, memory_order_acquire) > before) {
        const struct plg_object *library = plg_object_at((uintptr_t)plg_definitions[before].real);
        PARAMLOG_MSG(PARAMLOG_WARN,
                     "calls were not logged: the library has no _init function, or the program was "
                     "built with -pg",
                     PARAMLOG_NAMED("library", library ? (const char *)library->path : ""));
    }
}

/* --- dladdr, by which a library finds its own folder. It is told of the real function behind a
 * stub, and of the names that the symbol tables no longer place. */

EXPORTED int dladdr(const void *address, Dl_info *info)
{
    return dladdr1(address, info, NULL, 0);
}

EXPORTED int dladdr1(const void *address, Dl_info *info, void **extra_info, int flags)
{
    plg_start_binding();
    const struct paramlog_definition_ *behind = plg_behind_stub((uintptr_t)address);
    const uintptr_t real = behind && behind->real ? (uintptr_t)behind->real : (uintptr_t)address;
    const int found = next_dladdr1((const void *)real, info, extra_info, flags);
    for (size_t i = atomic_load_explicit(&definition_count, memory_order_acquire);
         found && !info->dli_sname && i-- > 0;) {
        const struct paramlog_definition_ *definition = plg_definitions + i;
        if (real - (uintptr_t)definition->real < definition->size) {
            info->dli_sname = definition->function->symbol;
            info->dli_saddr = (void *)(uintptr_t)definition->real;
        }
    }
    if (found && behind && (uintptr_t)info->dli_saddr == real) {
        info->dli_saddr = (void *)(uintptr_t)address;
    }
    return found;
}
