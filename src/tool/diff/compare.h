/* Finds the fields that differ between two paired lines. */
#ifndef PLG_TOOL_DIFF_COMPARE_H
#define PLG_TOOL_DIFF_COMPARE_H

#include "tool/base/memory.h"
#include "tool/diff/dumps.h"
#include "tool/diff/line.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a field that differs tells of. */
enum plg_subject {
    PLG_OF_CALL,
    PLG_OF_NAMING,  /* the function and name of a tensor that paired by name; it never counts */
    PLG_OF_STORAGE, /* the description of the tensor whose values the line logs */
    PLG_OF_VALUES   /* its statistics */
};

struct plg_change {
    const char *key;
    const char *values[PLG_SIDES]; /* NULL where the key is absent */
    enum plg_subject subject;
};

/* Starts as zeros, and may be used again. Its pointers last until then. */
struct plg_comparison {
    struct plg_buffer signatures[PLG_SIDES];
    struct plg_logged_tensor tensors[PLG_SIDES];
    struct PLG_LIST(struct plg_change) changes;
    bool by_name;
    bool differs;
    bool tolerated;  /* a number differs, within the tolerance */
    bool unverified; /* a hash differs, and there were only the statistics to go by */
    bool has_error;  /* the elements were compared, and `dumps` tells how they differ */
    struct plg_dump_result dumps;
};

void plg_compare(const struct plg_diff *diff, const uint32_t lines[PLG_SIDES],
                 struct plg_comparison *c);
bool plg_has_change(const struct plg_comparison *c, enum plg_subject subject);
void plg_free_comparison(struct plg_comparison *comparison);

#endif
