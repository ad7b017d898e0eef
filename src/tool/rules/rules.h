/* The rules that describe, instrument and run share: reading them from options and files, matching
 * them with names, and reporting those that never applied. docs/rules.md introduces them, and
 * choice.h turns them into code. */
#ifndef PLG_TOOL_RULES_RULES_H
#define PLG_TOOL_RULES_RULES_H

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

/* These are also the ids of the options. The last three only change `struct plg_rules`. */
enum plg_rule_kind {
    PLG_RULE_FOLLOW = PLG_LONG_ONLY + PLG_OPTIONS_MAX,
    PLG_RULE_SHAPE,
    PLG_RULE_TENSOR,
    PLG_RULE_CONSTANTS,
    PLG_RULE_SKIP,
    PLG_RULE_OUT,
    PLG_RULE_CALL,
    PLG_RULE_NAMES,
    PLG_RULE_OMIT_ZERO,
    PLG_RULE_INCLUDE,
    PLG_RULE_FILE
};

/* A command puts these among its options, and PLG_RULES_HELP in its help. */
/* clang-format off */
#define PLG_RULE_OPTIONS                                                                           \
    {"follow", true, PLG_RULE_FOLLOW}, {"shape", true, PLG_RULE_SHAPE},                            \
    {"tensor", true, PLG_RULE_TENSOR}, {"constants", true, PLG_RULE_CONSTANTS},                    \
    {"skip", true, PLG_RULE_SKIP}, {"out", true, PLG_RULE_OUT}, {"call", true, PLG_RULE_CALL},     \
    {"omit-zero", false, PLG_RULE_OMIT_ZERO}, {"include", true, PLG_RULE_INCLUDE},                 \
    {"names", true, PLG_RULE_NAMES}, {"rules", true, PLG_RULE_FILE}
/* clang-format on */

#define PLG_RULES_HELP                                                                             \
    "Rules say what a declaration does not. OWNER is a type or a function, and NAME is a field,\n" \
    "a getter, a parameter or 'result'. Both take wildcards.\n"                                    \
    "      --follow=OWNER.NAME[:COUNT]     it points to one object or text, or to COUNT items\n"   \
    "      --shape=OWNER.NAME:COUNT        it is a shape, such as 1x3x224x224\n"                   \
    "      --tensor=OWNER.NAME:EXTENT,...  it points to the elements of a tensor\n"                \
    "      --out=FUNCTION.NAME             read it at the exit\n"                                  \
    "      --constants=OWNER.NAME=PATTERN  it is one of the #defines that match\n"                 \
    "      --call=TYPE.FUNCTION            log what this const function returns\n"                 \
    "      --names=FUNCTION:NAME,...       for run: the parameters' names, if the header has "     \
    "none\n"                                                                                       \
    "      --skip=TYPE, --skip=OWNER.NAME  leave it out\n"                                         \
    "      --omit-zero                     log a field only when it is not zero\n"                 \
    "      --include=HEADER                your own descriptions and views, which come first\n"    \
    "      --rules=FILE                    these options, one a line, without the dashes\n"

struct plg_rule {
    enum plg_rule_kind kind;
    char *shown;     /* how a message names it, with its file and line */
    char *target;    /* OWNER.NAME, or a TYPE or FUNCTION alone */
    char *detail;    /* the count, extents, pattern or names; or NULL */
    char *type;      /* after `as`: what a pointer points to; or NULL */
    char *condition; /* after `if`: NAME=VALUE; or NULL */
    bool shipped;    /* it may match nothing, and it yields to the user's rules */
    bool applied;
    char *misfit;  /* why it did not fit the first thing that it matched; or NULL */
    char *choices; /* the names in the owner that it names, for a message; or NULL */
};

/* A header that --include names. */
struct plg_header {
    char *name; /* as the user wrote it */
    char *path; /* where it was found, or NULL if it is left to the compiler's search */
};

struct plg_macro {
    char *name;
    char *text; /* NULL if it takes arguments */
    void *file; /* these two say where it is defined, in the command's own terms */
    size_t offset;
    bool is_hidden; /* from the code that is being written */
};

/* It starts as zeros. Nothing in it is released by plg_free_deferred. */
struct plg_rules {
    struct PLG_LIST(struct plg_rule);
    bool omit_zero;
    /* Says whether the headers declare a name. Only paramlog run has it, once it has read them. */
    bool (*is_declared)(struct plg_slice name);
    struct PLG_LIST(struct plg_header) headers;
    struct plg_words described;               /* the types that those headers describe */
    struct PLG_LIST(struct plg_macro) macros; /* for --constants */
};

/* Returns false if the option is not one of PLG_RULE_OPTIONS. A bad value exits with a message. */
bool plg_take_rule_option(struct plg_rules *rules, int option, const char *value);
/* Reads a rules file, or exits with a message. */
void plg_read_rules(struct plg_rules *rules, const char *path, bool shipped);
void plg_free_rules(struct plg_rules *rules);

bool plg_has_rule(const struct plg_rules *rules, enum plg_rule_kind kind);
/* Returns whether the rule names this member of the owner, or the owner itself if `member` is NULL.
 * A rule may leave out the namespaces and the template arguments of the owner. */
bool plg_rule_matches(const struct plg_rule *rule, const char *owner, const char *member);
/* Reports each of the user's rules that applied to nothing, and then exits if there was one. `hint`
 * follows the message for a rule whose owner was not seen. */
void plg_require_rules_applied(const struct plg_rules *rules, const char *hint);

/* Adds the types that the text of a source file describes to `types`, whose owner frees them. */
void plg_find_described_types(struct plg_words *types, struct plg_slice text);
bool plg_is_among_types(const struct plg_words *types, const char *type);

/* Tells --constants of a #define. `text` is its replacement, or NULL if it takes arguments. */
struct plg_macro *plg_add_macro(struct plg_rules *rules, const char *name, const char *text);
void plg_forget_macros(struct plg_rules *rules);
/* Lists the macros that match and stand for integers. The caller frees the list's array. */
struct plg_words plg_find_constants(const struct plg_rules *rules, const char *pattern);

/* Matches the name of a type or a file. Brackets may be a set, as in [a-c], or part of the name, as
 * in box<int[2]>. */
bool plg_name_matches(const char *glob, const char *name);

#endif
