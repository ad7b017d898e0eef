/* Declarations as the rules see them. A command reads them from debug information or from libclang,
 * and states them in these terms. */
#ifndef PLG_TOOL_RULES_MEMBER_H
#define PLG_TOOL_RULES_MEMBER_H

#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a member holds, once its pointers, arrays and reference are taken away. */
enum plg_item {
    PLG_ITEM_VOID,
    PLG_ITEM_OPAQUE, /* a struct that is only declared, or anything volatile behind a pointer */
    PLG_ITEM_FUNCTION,
    PLG_ITEM_CHARACTER,
    PLG_ITEM_INTEGER,
    PLG_ITEM_NUMBER, /* any other scalar */
    PLG_ITEM_ENUM,
    PLG_ITEM_STRUCT, /* plain data: logging it runs none of the program's code */
    PLG_ITEM_CLASS,  /* logging it may run a printer or a getter, or walk a container */
    PLG_ITEM_ANY     /* a parameter of a template */
};

/* A parameter, a result, a field or a getter. */
struct plg_member {
    const char *name;       /* in rules, and as the key */
    const char *expression; /* how code reads it, such as `rank()`; NULL if that is its name */
    enum plg_item item;
    const char *item_type;    /* the item's type as code spells it, if it has a name; or NULL */
    unsigned pointers;        /* 2 for `T **` and for `T *p[]`; an array parameter counts as one */
    unsigned rank;            /* of an array */
    uint64_t length;          /* of an array, or 0 if that is not known */
    uint64_t size, item_size; /* of a field, and of one of its items, in bytes */
    bool is_const;            /* what it points or refers to */
    bool is_reference;        /* to an lvalue */
    bool is_size;             /* its type is size_t or the like */
    bool is_result, is_getter, is_bit_field, is_inherited, is_pack;
    bool is_smart_pointer;     /* to such an item */
    bool may_overload_address; /* its type may have an operator& */
    bool takes_index;          /* a function that takes one integer, as a step in a count */
    bool is_container;         /* a field that is a standard container of such items */
    bool is_unvouched_getter;  /* it may do more than get a field */
    unsigned union_number;     /* the same for the members of one union, and otherwise 0 */
    bool follows_inside;       /* its type's own description may read through a pointer */
    const char *obstacle;      /* why it cannot be logged, or NULL */
    const void *declaration;   /* for the owner's `find_inside` */
};

/* A function with its parameters, or a type with its fields and getters. */
struct plg_owner {
    struct PLG_LIST(struct plg_member);
    const char *names[3]; /* a rule may use any. The first is for messages; others may be NULL */
    const char *spelling; /* of a type, as code names it */
    const char *obstacle_to_exit; /* why a function's exit cannot be logged, or NULL */
    bool is_function, cxx;
    bool runs_in_shim;    /* paramlog run logs it, and so has handles, conditions and questions */
    bool counts_at_entry; /* it logs through PARAMLOG_SCOPE, which reads an extent at the entry */
    /* Looks up a field or a const function of a member's struct, for a count such as `config.dim`.
     * It may be NULL. */
    bool (*find_inside)(const struct plg_member *outer, const char *name, struct plg_member *found);
};

#endif
