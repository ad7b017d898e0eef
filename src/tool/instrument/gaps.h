/* The closing list: what lines will show only as a size or an address, with the rules that would
 * likely show it. */
#ifndef PLG_TOOL_INSTRUMENT_GAPS_H
#define PLG_TOOL_INSTRUMENT_GAPS_H

#include "tool/base/memory.h"

#include <stddef.h>

struct plg_counted_gap {
    char *function;   /* a pattern for the functions that have the parameter; NULL for a type */
    char *name;       /* of the parameter, the type or the field */
    char *suggestion; /* a rule for the first such function, or for the type; or NULL */
    size_t calls, order;
};
struct plg_gaps PLG_LIST(struct plg_counted_gap);

/* Counts a gap in so many calls. Parameters of one name that need the same rule count together. */
void plg_add_gap(struct plg_gaps *gaps, const char *function, const char *name,
                 const char *suggestion, size_t calls);
/* Prints the commonest, each as a line that a rules file takes. */
void plg_print_gaps(struct plg_gaps *gaps);
void plg_free_gaps(struct plg_gaps *gaps);

#endif
