/* The program and its shared objects, as they are in memory. The shim reads their tables itself:
 * dlsym and dladdr would free the text of the program's dlerror, and wait for any thread that is
 * inside dlopen. */
#ifndef PLG_SHIM_OBJECTS_H
#define PLG_SHIM_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef ElfW(Sym) plg_symbol;

struct plg_object {
    const char *path; /* empty for the program */
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    bool is_shim;
    bool follows_shim; /* the loader comes to it after the shim */
    const ElfW(Dyn) * dynamic;
    const plg_symbol *symbols;
    const char *names;
    const uint32_t *gnu_hash;
    const uint16_t *versions;
};

/* Visits the objects in the loader's order until `visit` returns true, and returns whether it did.
 * Meanwhile no object is unloaded, and no other thread visits. */
bool plg_visit_objects(bool (*visit)(const struct plg_object *object, void *data), void *data);
bool plg_object_holds(const struct plg_object *object, uintptr_t address);
/* The object that holds the address. Code that was made at run time is in none. */
bool plg_find_object(uintptr_t address, struct plg_object *object);
/* Rises whenever an object is loaded. */
uint64_t plg_objects_loaded(void);

/* The next function of this name that the object exports, after `previous` or from NULL. */
const plg_symbol *plg_next_export(const struct plg_object *object, const char *name,
                                  const plg_symbol *previous);

/* The dlsym or dlclose that comes after the shim's. This calls nothing outside the shim, since
 * ThreadSanitizer calls dlsym before its own dl_iterate_phdr works. */
uintptr_t plg_loader_function(const char *name);

struct plg_version {
    const char *name; /* NULL if the symbol has no version */
    bool is_first;    /* of the object's versions */
    bool is_hidden;   /* programs that are linked today get another */
};
struct plg_version plg_version_of(const struct plg_object *object, const plg_symbol *symbol);

/* A word that the loader fills with a symbol's address. */
struct plg_reference {
    uintptr_t *slot;
    const plg_symbol *symbol;
};
/* The first reference to `name` whose slot holds `value`; or with 0, the first of any. */
bool plg_find_reference(const struct plg_object *object, const char *name, uintptr_t value,
                        struct plg_reference *reference);
/* Changes the slot from `old` to `value`, though the loader may have made it read-only. */
bool plg_rewrite_slot(uintptr_t *slot, uintptr_t old, uintptr_t value);

/* As strcmp == 0, which the program may have replaced by code that calls dlsym. */
bool plg_same_name(const char *a, const char *b);

#endif
