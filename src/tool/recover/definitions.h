/* The layouts and constant fields that a flight recorder's file defines. None is trusted. */
#ifndef PLG_TOOL_RECOVER_DEFINITIONS_H
#define PLG_TOOL_RECOVER_DEFINITIONS_H

#include "record/constants.h"
#include "record/layout.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plg_definition {
    int what;
    uint32_t plan;
    uint64_t time;
    void *bytes; /* a plg_layout that is safe to render, or a plg_constants */
};

/* Layouts come first, by plan, and then the fields, by time. */
struct plg_definitions {
    struct PLG_LIST(struct plg_definition);
    char *partial;
    size_t partial_size;
};

/* Takes the pieces in the order in which they were written. Returns false if this one is
 * damaged. */
bool plg_add_piece(struct plg_definitions *definitions, const struct plg_record *record);
void plg_sort_definitions(struct plg_definitions *definitions);
const struct plg_layout *plg_find_layout(const struct plg_definitions *definitions, uint32_t plan);
const struct plg_constants *plg_find_fields(const struct plg_definitions *definitions,
                                            uint64_t time);
void plg_free_definitions(struct plg_definitions *definitions);

#endif
