/* What the shim knows of the loaded objects and of the functions that it wraps. binding.c fills it
 * in. */
#ifndef PLG_SHIM_OBJECTS_H
#define PLG_SHIM_OBJECTS_H

#include <link.h>
#include <paramlog/detail/shim.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define PLG_PROGRAM_FILE "/proc/self/exe"

/* A program or library that is, or once was, loaded. */
struct plg_object {
    const struct plg_object *older;
    uintptr_t base, start, end;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    const char *path; /* empty for the program */
};

/* The release that adds an object pairs with the acquire below. */
extern __attribute__((__visibility__("hidden"))) const struct plg_object *_Atomic plg_object_list;

/* Returns the object that was loaded last. Each function here is free of locks. */
static inline const struct plg_object *plg_newest_object(void)
{
    return atomic_load_explicit(&plg_object_list, memory_order_acquire);
}

/* The newest object that holds the address, or NULL. */
const struct plg_object *plg_object_at(uintptr_t address);

/* A table of symbols in an object's file. Each name in it ends within `names_size` bytes. */
struct plg_symbols {
    const ElfW(Sym) * first, *end;
    const char *names;
    size_t names_size;
};

/* Calls `visit` for each such table, until it returns true. Only the file names the functions that
 * are not exported. There is no table if the file is gone, or was replaced after it was loaded. */
void plg_visit_symbols(const struct plg_object *object,
                       bool (*visit)(const struct plg_symbols *symbols, void *data), void *data);
/* Returns the name of the function that the symbol defines, or NULL if it defines none. */
const char *plg_function_name(const struct plg_symbols *symbols, const ElfW(Sym) * symbol);

/* The wrapped functions, as the linker has gathered them. */
extern
    __attribute__((__visibility__("hidden"))) struct paramlog_wrapped_ __start_paramlog_functions[],
    __stop_paramlog_functions[];

/* Each gives NULL if there is none. */
struct paramlog_wrapped_ *plg_wrapped_as(const char *symbol);
struct paramlog_definition_ *plg_definition_at(const struct paramlog_wrapped_ *function,
                                               uintptr_t address);

/* For binding.c, under the loader's lock. */
void plg_remember_object(const struct dl_phdr_info *info);
void plg_index_functions(void);

/* Zeroed memory that is never freed, or NULL. It does not use the program's allocator. */
void *plg_shim_allocate(size_t size);
/* A copy in such memory, or NULL. */
const void *plg_shim_copy(const void *bytes, size_t size);

#endif
