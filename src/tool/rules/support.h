/* Writes descriptions, and the small types and functions that some rules need. The code is both C
 * and C++. Text that comes back lasts until plg_free_deferred. */
#ifndef PLG_TOOL_RULES_SUPPORT_H
#define PLG_TOOL_RULES_SUPPORT_H

#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

/* A description holds this many fields or enumerators. */
enum { PLG_MAX_ITEMS = 512 };

/* Each piece of support code stands between `#ifndef`, with a name that starts so, and `#endif`.
 * So files that include each other may all have it. */
#define PLG_SUPPORT_GUARD "PARAMLOG_HAS_"
#define PLG_TENSOR_SUPPORT "#include <paramlog/tensor.h>\n"
#define PLG_IF_LOGGING "#if defined(PARAMLOG_ENABLED) && PARAMLOG_ENABLED\n"

/* Appends a choice's support, which may be NULL, unless `code` has it already. */
void plg_add_support(struct plg_buffer *code, const char *support);

/* `form` is STRUCT, VIEW or the like. */
char *plg_description_text(const char *form, const char *type, const struct plg_words *items);

struct plg_enumerator {
    const char *name, *value;
};
struct plg_enumerators PLG_LIST(struct plg_enumerator);
/* Describes an enum. If it has more enumerators than a description holds, it gets a printer. */
char *plg_enum_text(const char *type, const struct plg_enumerators *enumerators, bool of_bits);

/* A type, and the code that defines and describes it. */
struct plg_support {
    const char *type, *code;
};
/* A struct that logs as its one member, so that a pointer to a number can be followed. */
struct plg_support plg_box_of(const char *item_type);
/* An enum that has these macros as its names. With a `field_type`, a struct of one such integer,
 * which logs as that enum. */
struct plg_support plg_enum_of_macros(const struct plg_words *macros, const char *field_type);

/* A view of `type` as a tensor. The expressions read the object through PLG_VIEWED. */
#define PLG_VIEWED "paramlog_object->"
char *plg_tensor_view(const char *type, const char *data, const char *dtype,
                      const struct plg_words *extents);

#endif
