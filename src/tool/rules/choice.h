/* Decides what a parameter or a field becomes in a line, from its declaration and the rules. All
 * text that comes back lasts until plg_free_deferred. */
#ifndef PLG_TOOL_RULES_CHOICE_H
#define PLG_TOOL_RULES_CHOICE_H

#include "tool/rules/member.h"
#include "tool/rules/rules.h"
#include "tool/rules/support.h"

#include <stdbool.h>
#include <stddef.h>

enum plg_form {
    PLG_LEFT_OUT,
    PLG_AS_ADDRESS,
    PLG_AS_VALUE, /* also text, or one object behind a pointer */
    PLG_AS_LIST,
    PLG_AS_SHAPE,
    PLG_AS_TENSOR,
    PLG_AS_CONSTANT
};

struct plg_choice {
    enum plg_form form;
    const char *text;    /* the macro's argument, or a description's items, one a line; or NULL */
    const char *at_exit; /* if --out applies, the argument of PARAMLOG_SCOPE; `text` reads it now */
    const char *support; /* code that must come before `text`, at file scope; or NULL */
    const char *why;     /* it is left out, if that needs saying */
    const char *suggestion; /* a rule that would likely show more, as options; or NULL */
    bool is_gap;            /* it shows only as an address, or not at all, for want of a rule */
    bool is_secret;         /* it is such a gap because of its name */
    const char *type;       /* that a rule gives to what it points to, or NULL */
    /* These four are only for a shim. */
    const char *condition; /* code; if it is not NULL and does not hold, `otherwise` applies */
    const struct plg_choice *otherwise;
    const char *asks; /* the library's function that gives its count, or NULL */
    bool is_changed;  /* it is a handle that --out names, and so is logged at the entry too */
    bool by_rule;
    bool reads_through_pointer;
};

/* How a list names a member that is such a secret. */
#define PLG_WITHHELD "%s, withheld as a secret unless --follow names it"

/* Decides on one member of `owner`, and records in `rules` which of them applied. A field that
 * becomes a tensor has no text: its support is a view, which describes the whole type. */
struct plg_choice plg_choose(struct plg_rules *rules, const struct plg_owner *owner, size_t index);

/* Returns whether --skip names the type, or a header of --include describes it. */
bool plg_is_left_undescribed(struct plg_rules *rules, const struct plg_owner *type);

#endif
