/* The getters of a C++ class: public const functions that take nothing and return something. */
#ifndef PLG_TOOL_DESCRIBE_GETTERS_H
#define PLG_TOOL_DESCRIBE_GETTERS_H

#include "tool/base/memory.h"
#include "tool/describe/index.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

struct plg_getter {
    const char *name;
    Dwarf_Die result; /* its DW_AT_type is what the getter returns, without a reference */
    bool plain; /* it is named after a field that is not public, as stride() is after _stride */
};

struct plg_getters PLG_LIST(struct plg_getter);

/* Lists the getters that code can call on an object of the class, inherited ones first. The caller
 * frees the list. */
struct plg_getters plg_list_getters(const struct plg_job *job, Dwarf_Die type);

#endif
