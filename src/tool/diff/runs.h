/* The two runs, as a few numbers for each line, and each distinct signature in a temporary file.
 * A side that is arrays has a line for each, with no signature, thread or scope. */
#ifndef PLG_TOOL_DIFF_RUNS_H
#define PLG_TOOL_DIFF_RUNS_H

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/diff/side.h"
#include "tool/diff/tolerance.h"
#include "tool/reader/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A signature, with hashes that tell how alike two are. */
struct plg_diff_signature {
    uint64_t exact;   /* of all but a dump's path */
    uint64_t outline; /* also without fractions and statistics, which rounding may change */
    uint64_t offset;  /* in the temporary file */
    uint32_t length;
    uint32_t operation; /* the same function and event */
    uint32_t unseen;    /* values that the logger did not show */
};

struct plg_diff_operation {
    uint32_t function; /* a name */
    bool exits;
    bool in_run[PLG_SIDES];
};

enum plg_pairing {
    PLG_BY_ALIGNMENT,
    PLG_BY_NAME,
    PLG_AMBIGUOUS, /* it has several possible partners, and gets none */
    PLG_LEFT_OUT   /* it takes no part */
};

struct plg_diff_line {
    uint64_t number;
    uint32_t signature, thread;
    uint32_t caller;  /* a name */
    uint32_t scope;   /* the line that entered the innermost one; for an exit, its own entry */
    uint32_t partner; /* in the other run */
    bool has_values, has_dump;
    uint8_t pairing;
};

/* Lines of one run, by index. */
struct plg_sequence PLG_LIST(uint32_t);

struct plg_diff_thread {
    uint32_t name;
    uint32_t team;
    struct plg_sequence lines;
};

struct plg_diff_run {
    char *path;
    char *name;         /* safe to print */
    const char *dumps;  /* the directory that the user named, or NULL */
    const char *layout; /* that the user gave for tensors that state none, or NULL */
    enum plg_container container;
    struct plg_array_list arrays;
    struct PLG_LIST(struct plg_diff_line) lines;
    struct PLG_LIST(struct plg_diff_thread) threads;
};

struct plg_diff {
    struct plg_diff_run runs[PLG_SIDES];
    struct plg_tolerance tolerance;
    struct plg_key_patterns ignored;

    FILE *signature_texts;
    uint64_t signature_bytes;
    struct PLG_LIST(struct plg_diff_signature) signatures;
    struct PLG_LIST(struct plg_diff_operation) operations;
    struct PLG_LIST(char *) names;
    struct plg_ids signature_ids, operation_ids, name_ids;

    int lead;                       /* the side whose order and names the report follows */
    bool ordered;                   /* whether that is the order in which the tensors were made */
    struct PLG_LIST(char *) doubts; /* what to tell the user of the pairing */

    uint32_t team_count;
    size_t moved; /* calls that another thread made */
};

static inline const struct plg_diff_signature *plg_signature_at(const struct plg_diff *diff,
                                                                int side, uint32_t line)
{
    return &diff->signatures.items[diff->runs[side].lines.items[line].signature];
}

static inline bool plg_has_arrays(const struct plg_diff *diff)
{
    return diff->runs[PLG_GOOD].container || diff->runs[PLG_BAD].container;
}

/* False if the log could not be read, which has been reported. */
bool plg_load_run(struct plg_diff *diff, int side);
/* The array's file, and its name if that has several. For the caller to free. */
char *plg_place_of_array(const struct plg_diff_run *run, uint32_t line);
void plg_fetch_signature(const struct plg_diff *diff, int side, uint32_t line,
                         struct plg_buffer *signature);
uint32_t plg_name_id(struct plg_diff *diff, struct plg_slice name);
void plg_free_diff(struct plg_diff *diff);

#endif
