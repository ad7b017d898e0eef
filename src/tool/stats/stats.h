/* paramlog stats: count.c gathers each function's configurations, and print.c lists them. */
#ifndef PLG_CLI_STATS_H
#define PLG_CLI_STATS_H

#include "tool/diff/form.h"
#include "tool/diff/ids.h"

struct plg_configuration {
    char *function;
    uint32_t function_id;
    uint32_t first; /* its rank by first appearance */
    struct plg_buffer fields;
    uint64_t calls;
    uint64_t *durations;
    size_t timed;
    uint64_t total, median, worst; /* nanoseconds */
};

struct plg_census {
    struct plg_configuration *rows;
    size_t count, function_count;
};

void plg_take_census(struct plg_census *census, struct plg_log *log,
                     const struct plg_ignored *ignored);
void plg_free_census(struct plg_census *census);

/* Both print the first `count` rows. */
void plg_print_census_table(const struct plg_census *census, size_t count, bool full);
void plg_print_census_csv(const struct plg_census *census, size_t count);

#endif
