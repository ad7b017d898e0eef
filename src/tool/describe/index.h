/* The state of one run of the describer, and its index of the namespaces, types and functions in a
 * file's debug information. */
#ifndef PLG_TOOL_DESCRIBE_INDEX_H
#define PLG_TOOL_DESCRIBE_INDEX_H

#include "tool/base/memory.h"
#include "tool/rules/rules.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

/* One source file holds this many descriptions. */
enum { PLG_MAX_TYPES = 998 };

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

/* Something that a line will show only as a size or an address. */
struct plg_gap {
    const char *name;       /* a type, or one of its fields */
    const char *suggestion; /* the rule that would likely show it, or NULL */
};

struct plg_descriptions PLG_LIST(struct plg_description *);

struct plg_description {
    const struct plg_dwarf_entry *entry;
    const char *spelling;   /* as source code names the type */
    const char *label;      /* as the user names it */
    const char *code;       /* what describes it, or NULL if it gets no description */
    struct plg_words notes; /* what is left out, and why */
    struct PLG_LIST(struct plg_gap) gaps;
    struct plg_descriptions inner; /* the types that its fields show */
    bool is_better_left; /* it has no code, since its own text or its address serves better */
    bool follows;        /* logging it may read through a pointer */
};

struct plg_job {
    const char *path;
    const char *source;
    struct plg_rules *rules;
    bool only_logged; /* no description for what lies behind a field that prints as an address */
    struct plg_words printable; /* the classes that have a to_string or an operator<< */
    struct PLG_LIST(struct plg_dwarf_entry *) entries; /* in the file's order */
    struct PLG_LIST(struct plg_dwarf_entry *) by_address;
    struct plg_descriptions seen;  /* finished or not */
    struct plg_descriptions ready; /* those that have code, each after the ones that it needs */
    struct plg_words undefined;    /* names that a warning has reported as only declared */
};

/* How the walk over the types arrived at one of them. */
struct plg_route {
    const char *lvalue; /* an expression of the type, which names it if nothing else does */
    const char *label;
    const struct plg_dwarf_entry *owner; /* the struct whose field this is */
    struct plg_descriptions *found;      /* gets the types that are reached; or NULL */
    bool named;                          /* by the user, in full */
    bool address;                        /* behind a pointer that is not followed */
};

void plg_debug_open(struct plg_job *job);
/* Gives --constants the macros of the open file, which has them if it was compiled with -g3. */
void plg_read_debug_macros(const struct plg_job *job);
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
