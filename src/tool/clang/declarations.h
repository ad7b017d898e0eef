/* Reads declarations from libclang's syntax tree, and states them for tool/rules. All text that
 * comes back lasts until plg_free_deferred. */
#ifndef PLG_TOOL_CLANG_DECLARATIONS_H
#define PLG_TOOL_CLANG_DECLARATIONS_H

#include "tool/base/memory.h"
#include "tool/rules/choice.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>
#include <stdbool.h>

struct plg_cursors PLG_LIST(CXCursor); /* for the caller to free */

struct plg_cursors plg_children_of(CXCursor parent);
struct plg_cursors plg_parameters_of(CXCursor function);
/* Returns a name such as nn::Conv::configure. */
char *plg_qualified_name(CXCursor cursor, bool with_template_arguments);
/* Returns the name of a struct or an enum as debug information has it. */
char *plg_name_of_type(CXType type);

/* The members are the parameters in order, and then `result` unless that is void. A parameter
 * without a name has the name "". `printable` is from plg_find_printable_types, or NULL in C. */
struct plg_owner plg_owner_of_function(CXCursor function, const struct plg_words *printable);

/* Lists the classes that have a to_string or an operator<<. The caller frees the list's array. */
struct plg_words plg_find_printable_types(CXTranslationUnit unit);
/* Gives --constants the unit's macros, in the place of any earlier ones. The unit was parsed with
 * CXTranslationUnit_DetailedPreprocessingRecord. */
void plg_read_macros(struct plg_rules *rules, CXTranslationUnit unit);

#endif
