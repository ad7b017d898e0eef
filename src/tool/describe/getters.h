/* The getters of a C++ class: public const functions that take nothing and return something. */
#ifndef PLG_TOOL_DESCRIBE_GETTERS_H
#define PLG_TOOL_DESCRIBE_GETTERS_H

#include "tool/describe/job.h"
#include "tool/describe/pool.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

struct plg_getter {
    const char *name;
    Dwarf_Die result; /* its DW_AT_type is what the getter returns, without a reference */
    bool plain; /* it is named after a field that is not public, as stride() is after _stride */
};

/* Those that code can call on an object of the class, inherited ones first. */
struct plg_list plg_list_getters(const struct plg_job *job, Dwarf_Die type);

#endif
