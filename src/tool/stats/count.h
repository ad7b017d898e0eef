/* Counts calls by function and arguments, and gives each exit's duration to its entry. */
#ifndef PLG_TOOL_STATS_COUNT_H
#define PLG_TOOL_STATS_COUNT_H

#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/log.h"

#include <stddef.h>
#include <stdint.h>

struct plg_configuration {
    char *function;
    uint32_t function_id;
    uint32_t first; /* its rank by first appearance */
    struct plg_buffer fields;
    uint64_t calls;
    struct PLG_LIST(uint64_t) durations;
    uint64_t total, median, worst; /* nanoseconds */
};

struct plg_census {
    struct PLG_LIST(struct plg_configuration) rows;
    size_t function_count;
};

void plg_take_census(struct plg_census *census, struct plg_log *log,
                     const struct plg_key_patterns *ignored);
void plg_free_census(struct plg_census *census);

#endif
