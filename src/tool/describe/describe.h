/* paramlog describe. A file's debug information becomes an index (open.c, index.c); the types asked
 * for, with all that they reach, become descriptions (reach.c, fields.c); those become a header. */
#ifndef PLG_DESCRIBE_H
#define PLG_DESCRIBE_H

#include "tool/cli.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    PLG_MAX_ITEMS = 512, /* fields or enumerators in one description */
    PLG_MAX_TYPES = 998, /* descriptions in one source file */
    PLG_MAX_NESTING = 64 /* deeper than this, debug information is taken to be a loop */
};

#define PLG_DEFINITION_ADVICE                                                                      \
    "Give a file that defines it, or compile with -fstandalone-debug (clang) or "                  \
    "-femit-class-debug-always (gcc)"

struct plg_list {
    void **items;
    size_t count;
};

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

struct plg_description {
    const struct plg_dwarf_entry *entry;
    const char *spelling;  /* as source code names the type */
    const char *label;     /* as the user names it */
    struct plg_list items; /* the text of each field or enumerator */
    struct plg_list notes; /* what is left out, and why */
    bool follows;          /* logging it may read through a pointer */
};

struct plg_job {
    const char *path;
    const char *source;
    struct plg_list follow, skip; /* of patterns */
    struct plg_list entries;      /* in the file's order */
    struct plg_list by_address;
    struct plg_list seen;      /* descriptions, finished or not */
    struct plg_list ready;     /* those that have items, each after the ones that it needs */
    struct plg_list undefined; /* names that a warning has reported as only declared */
};

/* How the walk came to a type. */
struct plg_route {
    const char *lvalue; /* an expression of the type, which names it if nothing else does */
    const char *label;
    const struct plg_dwarf_entry *owner; /* the struct whose field this is */
    bool named;                          /* by the user, in full */
    bool address;                        /* behind a pointer that is not followed */
};

/* pool.c: zeroed memory, text and lists that last until plg_pool_free. */
void *plg_pool_alloc(size_t size) __attribute__((__returns_nonnull__));
char *plg_pool_text(const char *format, ...) PLG_PRINTF_LIKE __attribute__((__returns_nonnull__));
void plg_list_add(struct plg_list *list, void *item);
void plg_pool_free(void);

/* die.c. Like the rest, these exit with a message when the information is damaged. */
_Noreturn void plg_die_damaged(void);
bool plg_die_child(Dwarf_Die *parent, Dwarf_Die *child);
bool plg_die_next(Dwarf_Die *die);
/* Moves to what an attribute refers to, if the DIE has it. */
bool plg_die_follow(Dwarf_Die *die, unsigned attribute);
/* Moves to the DIE's type, through typedefs and qualifiers. Returns its tag, or 0 for void. */
int plg_die_to_type(Dwarf_Die *die);
/* Moves from a std::vector, array or optional to the parameter that gives its elements' type. */
bool plg_die_to_elements(const struct plg_job *job, Dwarf_Die *die);
Dwarf_Word plg_die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise);
/* Returns an array's rank, and sets its outermost length, which is 0 if unknown. */
unsigned plg_die_rank(Dwarf_Die *array, Dwarf_Word *length);
const char *plg_die_identifier(Dwarf_Die *die);
const char *plg_die_file(Dwarf_Die *die);
bool plg_die_is_public(Dwarf_Die *die, Dwarf_Die *parent);
bool plg_die_is_field(Dwarf_Die *die);
/* Whether it has a reserved name (for a member, any that starts with _) and comes from the system's
 * headers. */
bool plg_die_is_internal(Dwarf_Die *die, const char *name);
bool plg_die_same_layout(Dwarf_Die *a, Dwarf_Die *b);
bool plg_tag_is_describable(int tag);
bool plg_tag_is_transparent(int tag);

/* open.c */
void plg_debug_open(struct plg_job *job);
void plg_debug_close(void);

/* index.c */
void plg_index_unit(struct plg_job *job, Dwarf_Die *unit);
void plg_index_finish(struct plg_job *job);
const struct plg_dwarf_entry *plg_index_find(const struct plg_job *job, const Dwarf_Die *die);
const struct plg_dwarf_entry *plg_index_definition(const struct plg_job *job,
                                                   const struct plg_dwarf_entry *declaration);
/* "ns::outer::" or "". This and the next give NULL for what code at file scope cannot name. */
const char *plg_entry_prefix(const struct plg_dwarf_entry *entry);
const char *plg_entry_name(const struct plg_dwarf_entry *entry);
/* "struct " and the like, or "". */
const char *plg_entry_keyword(const struct plg_dwarf_entry *entry);
bool plg_entry_in_std(const struct plg_dwarf_entry *entry);

/* reach.c. Describes a type and all that it reaches. Returns whether logging a value of it may read
 * through a pointer inside that value. */
bool plg_reach(struct plg_job *job, Dwarf_Die type, struct plg_route route);
/* The last pattern that matches the type, or its field if that is not NULL. */
struct plg_pattern *plg_match(const struct plg_list *patterns, const struct plg_description *type,
                              const char *field);

/* fields.c */
void plg_list_fields(struct plg_job *job, struct plg_description *type);
void plg_list_enumerators(struct plg_description *type);

/* header.c */
void plg_write_header(const struct plg_job *job, FILE *out);

#endif
