/* Puts stubs between the program and the functions that the shim wraps. The loader alone decides
 * which definition a call reaches: the shim exports none of their names, and looks none up.
 *
 * When the loader has relocated new objects, and before their constructors run, each definition of
 * a wrapped function gets a stub of its own. The stub's address replaces the definition's in:
 *
 *     the defining object's symbol table, where lazy binding, dlsym and later objects will find it
 *     the slots that the loader has already filled with it
 *
 * Two other ways were rejected. A shim that exports the names has to redo the loader's search, with
 * its scopes, versions and reference counts. An LD_AUDIT module is not told of calls that were
 * compiled with -fno-plt, as all of conda-forge is, or of tables of functions, as SciPy has; and it
 * stops a program whose libraries have a few kilobytes of static thread-local storage. */
#ifndef PLG_SHIM_BINDING_H
#define PLG_SHIM_BINDING_H

#include <link.h>
#include <paramlog/detail/shim.h>
#include <stdbool.h>
#include <stdint.h>

/* A program or library that is, or once was, loaded. */
struct plg_object {
    const struct plg_object *older;
    uintptr_t base, start, end;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    const char *path; /* empty for the program */
};

/* The object that was loaded last. Each function here is free of locks. */
const struct plg_object *plg_newest_object(void);
/* The newest object that holds the address, or NULL. */
const struct plg_object *plg_object_at(uintptr_t address);

/* The wrapped functions, as the linker has gathered them. */
extern
    __attribute__((__visibility__("hidden"))) struct paramlog_wrapped_ __start_paramlog_functions[],
    __stop_paramlog_functions[];

/* Each gives NULL if there is none. */
struct paramlog_wrapped_ *plg_wrapped_as(const char *symbol);
struct paramlog_definition_ *plg_definition_at(const struct paramlog_wrapped_ *function,
                                               uintptr_t address);

/* Zeroed memory that is never freed, or NULL. It does not use the program's allocator. */
void *plg_shim_allocate(size_t size);

#endif
