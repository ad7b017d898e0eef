/* What names hint at. A hint may be a reason to read less, or to suggest a rule, but never to read
 * more. */
#ifndef PLG_TOOL_RULES_HINTS_H
#define PLG_TOOL_RULES_HINTS_H

#include "tool/rules/member.h"

#include <stdbool.h>

bool plg_seems_secret(const struct plg_member *member);
/* Returns whether a struct that is not const seems to have no value yet. */
bool plg_seems_output(const struct plg_owner *owner, const struct plg_member *member);
/* Returns whether a pointer seems to be the end of a range, where no object is. */
bool plg_seems_end(const struct plg_member *member);
/* Returns whether a parameter of a template's type may well be a pointer into a buffer. */
bool plg_seems_iterator(const struct plg_member *member);
/* Returns whether anything in the declaration suggests that text has no NUL. */
bool plg_seems_unterminated(const struct plg_owner *owner, const struct plg_member *text);
/* Returns the member whose name says that it counts the items of `list`, or NULL. */
const struct plg_member *plg_named_count(const struct plg_owner *owner,
                                         const struct plg_member *list);

/* Returns the options that would likely show a pointer or an array, or NULL. One that the user
 * has to complete is a comment. */
const char *plg_suggest_rule(const struct plg_owner *owner, const struct plg_member *member);

#endif
