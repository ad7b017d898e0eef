/* Lists configurations as a table for people, or as CSV. */
#ifndef PLG_TOOL_STATS_PRINT_H
#define PLG_TOOL_STATS_PRINT_H

#include "tool/stats/count.h"

#include <stdbool.h>
#include <stddef.h>

/* Both print the first `count` rows. */
void plg_print_census_table(const struct plg_census *census, size_t count, bool full);
void plg_print_census_csv(const struct plg_census *census, size_t count);

#endif
