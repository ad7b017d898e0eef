/* The state of one run of the describer, and its index of the namespaces, types and functions in a
 * file's debug information. */
#ifndef PLG_TOOL_DESCRIBE_INDEX_H
#define PLG_TOOL_DESCRIBE_INDEX_H

#include "tool/base/memory.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

enum {
    PLG_MAX_ITEMS = 512, /* fields or enumerators in one description */
    PLG_MAX_TYPES = 998, /* descriptions in one source file */

};

#define PLG_DEFINITION_ADVICE                                                                      \
    "Give a file that defines it, or compile with -fstandalone-debug (clang) or "                  \
    "-femit-class-debug-always (gcc)"

/* A namespace, type, typedef or function that is not local to a function. */
struct plg_dwarf_entry {
    Dwarf_Die die;
    const char *name;                    /* NULL if it has none */
    const struct plg_dwarf_entry *scope; /* NULL at file scope, and always in C */
    const struct plg_dwarf_entry *alias; /* the first typedef of this very type */
    bool cxx;
    bool hidden;   /* private or protected */
    bool selected; /* by --source */
};

/* A glob from the command line. */
struct plg_pattern {
    const char *glob;
    const char *count; /* of --follow GLOB:COUNT */
    bool used;
};

struct plg_patterns PLG_LIST(struct plg_pattern *);

struct plg_description {
    const struct plg_dwarf_entry *entry;
    const char *spelling;   /* as source code names the type */
    const char *label;      /* as the user names it */
    struct plg_words items; /* the text of each field or enumerator */
    struct plg_words notes; /* what is left out, and why */
    bool follows;           /* logging it may read through a pointer */
    bool of_bits;           /* it is an enum whose values are mostly single bits */
};

struct plg_job {
    const char *path;
    const char *source;
    bool omit_zero;
    bool follow_const; /* as if --follow named each field that points to const text or a struct */
    bool only_logged;  /* no description for what lies behind a field that prints as an address */
    struct plg_patterns follow, skip, call;
    struct PLG_LIST(struct plg_dwarf_entry *) entries; /* in the file's order */
    struct PLG_LIST(struct plg_dwarf_entry *) by_address;
    struct PLG_LIST(struct plg_description *) seen; /* descriptions, finished or not */
    struct PLG_LIST(struct plg_description *)
        ready;                  /* those that have items, each after the ones that it needs */
    struct plg_words undefined; /* names that a warning has reported as only declared */
};

/* How the walk over the types arrived at one of them. */
struct plg_route {
    const char *lvalue; /* an expression of the type, which names it if nothing else does */
    const char *label;
    const struct plg_dwarf_entry *owner; /* the struct whose field this is */
    bool named;                          /* by the user, in full */
    bool address;                        /* behind a pointer that is not followed */
};

void plg_debug_open(struct plg_job *job);
/* Closes the file, if it was opened, and frees the job's lists. */
void plg_free_job(struct plg_job *job);

struct plg_dwarf_entry *plg_index_find(const struct plg_job *job, const Dwarf_Die *die);
const struct plg_dwarf_entry *plg_index_definition(const struct plg_job *job,
                                                   const struct plg_dwarf_entry *declaration);
/* These return the entry's scope, as "ns::outer::" or "", and its qualified name. They return NULL
 * for what code at file scope cannot name. */
const char *plg_entry_prefix(const struct plg_dwarf_entry *entry);
const char *plg_entry_name(const struct plg_dwarf_entry *entry);
/* Returns "struct " or the like, or "". */
const char *plg_entry_keyword(const struct plg_dwarf_entry *entry);
bool plg_entry_in_std(const struct plg_dwarf_entry *entry);

/* Moves from a std::vector, optional or the like to the parameter that gives its elements' type. */
bool plg_die_to_elements(const struct plg_job *job, Dwarf_Die *die);
/* Lists the type parameters of a std::pair, tuple, variant or map. The caller frees the list. */
struct plg_dies PLG_LIST(Dwarf_Die);
struct plg_dies plg_die_parts(const struct plg_job *job, Dwarf_Die *die);

#endif
