/* The two runs that are compared, and what their lines say. */
#ifndef PLG_TOOL_DIFF_RUNS_H
#define PLG_TOOL_DIFF_RUNS_H

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/array.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* --- The two things that are compared, as indices. */

enum { PLG_GOOD, PLG_BAD, PLG_SIDES };

static inline const char *plg_side_name(int side)
{
    return side == PLG_GOOD ? "good" : "bad";
}

/* --- How far two numbers, or two tensors, may be apart. */

struct plg_tolerance {
    double absolute, relative;
    bool by_nmse; /* then `nmse` alone judges a tensor's elements */
    double nmse;
};

static inline bool plg_is_tolerant(struct plg_tolerance tolerance)
{
    return tolerance.absolute > 0 || tolerance.relative > 0;
}

/* Whether each element of a tensor has a tolerance of its own. */
static inline bool plg_judges_elements(struct plg_tolerance tolerance)
{
    return plg_is_tolerant(tolerance) && !tolerance.by_nmse;
}

static inline double plg_allowed(struct plg_tolerance tolerance, double magnitude)
{
    return tolerance.absolute + tolerance.relative * magnitude;
}

static inline bool plg_within(struct plg_tolerance tolerance, double error, double magnitude)
{
    return error == 0 || (isfinite(error) && error <= plg_allowed(tolerance, magnitude));
}

/* --- The two runs, as a few numbers for each line, and each distinct signature in a temporary
 * file. A side that is arrays has a line for each, with no signature, thread or scope. */

/* A signature, with hashes that tell how alike two are. */
struct plg_diff_signature {
    uint64_t exact;   /* of all but a dump's path */
    uint64_t outline; /* also without fractions and statistics, which rounding may change */
    uint64_t offset;  /* in the temporary file */
    uint32_t length;
    uint32_t operation; /* the same function and event */
    uint16_t unseen;    /* values that the logger did not show */
    uint16_t addresses; /* pointers, behind which nothing was logged */
};

struct plg_diff_operation {
    uint32_t function; /* a name */
    bool exits;
    bool in_run[PLG_SIDES];
};

enum plg_pairing {
    PLG_BY_ALIGNMENT,
    PLG_BY_NAME,
    PLG_BY_VALUE,
    PLG_BY_PLACE,  /* only its neighbours' partners suggest its own */
    PLG_IN_VIEWS,  /* of a line: it is among the pairs that have views */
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
    bool shares_name; /* another function logs a tensor of the same name */
    uint8_t pairing;
};

/* A way to read a tensor's file: in another order, without its padding, or as several rows, such as
 * one for each token. The extents and steps are those of one row, slowest first, in elements. */
enum { PLG_VIEW_MAX_RANK = 5 };
struct plg_view {
    uint64_t rank;
    uint64_t extents[PLG_VIEW_MAX_RANK], steps[PLG_VIEW_MAX_RANK];
    uint64_t row_count, row_step;
    uint64_t padding; /* elements of the file that are in no row */
};

/* Two lines that go together. A tensor that has several rows may be in a pair for each. */
struct plg_pair {
    uint32_t lines[PLG_SIDES];
    uint32_t views[PLG_SIDES]; /* count from 1; 0 is for whole tensors, matched by their layouts */
    uint32_t rows[PLG_SIDES];
    enum plg_pairing basis;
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
    bool ordered;          /* its lines are in the order in which they were made */
    uint32_t restarts;     /* processes that start over: later runs, or children */
    uint64_t restart_line; /* the number of the line where that first happened */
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
    struct plg_words names;
    struct plg_ids signature_ids, operation_ids, name_ids;

    int lead;                    /* the side whose order and names the report follows */
    bool ordered;                /* whether that is the order in which the tensors were made */
    struct plg_words unreadable; /* why tensors could not be paired by their values */
    struct plg_words doubts;     /* what to tell the user of the pairing */

    /* The pairs that have views. All others are in their lines' `partner`. */
    struct PLG_LIST(struct plg_pair) pairs;
    struct PLG_LIST(struct plg_view) views;

    size_t unlogged; /* warnings, in either log, of calls that could not be logged */

    uint32_t team_count; /* a team is a thread, with its partner in the other run if it has one */
    size_t moved;        /* calls that another thread made */
    size_t overtaken;    /* calls that kept their thread but not their order, in a pool */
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

/* The view must not be 0. */
static inline const struct plg_view *plg_view_at(const struct plg_diff *diff, uint32_t view)
{
    return &diff->views.items[view - 1];
}

/* The rows into which a pair's view cuts its tensor of one side. */
static inline uint64_t plg_count_rows(const struct plg_diff *diff, const struct plg_pair *pair,
                                      int side)
{
    return pair->views[side] ? plg_view_at(diff, pair->views[side])->row_count : 1;
}

/* The array's file, and its name if that has several. For the caller to free. */
char *plg_place_of_array(const struct plg_diff_run *run, uint32_t line);
void plg_fetch_signature(const struct plg_diff *diff, int side, uint32_t line,
                         struct plg_buffer *signature);
uint32_t plg_name_id(struct plg_diff *diff, struct plg_slice name);
void plg_free_diff(struct plg_diff *diff);
/* Closes a file of results. False if it could not be written, which has been reported. */
bool plg_close_written(FILE *file, const char *path);

/* --- Loads both sides, each of which is a log or arrays, and settles whose order counts. */

/* The runs have their paths. False if one could not be read, which has been reported. */
bool plg_load_sides(struct plg_diff *diff);

/* --- What a line says of the tensor whose values it logs. */

/* The texts are as logged, with any quotes, and NULL where the line has none. */
struct plg_logged_tensor {
    struct plg_slice key; /* of the argument; empty if the line logs no values */
    const char *name, *layout, *hash, *file, *error;
    bool file_is_hashed;         /* it holds the very bytes that were hashed */
    bool holds_ids;              /* plain integers of 32 or 64 bits */
    double magnitude, mean, std; /* the first is the largest */
};

/* The result points into the signature. */
struct plg_logged_tensor plg_tensor_in(const struct plg_buffer *signature);

/* "shape" for the key "t.shape" of the tensor `t`. NULL for a key that is not the tensor's. */
const char *plg_member_of(const struct plg_logged_tensor *tensor, const char *key);

/* Whether rounding could change a logged value. */
bool plg_has_fraction(const char *value);
/* The bytes that a logged text stands for, for the caller to free. */
char *plg_unquoted(const char *value);

/* --- Texts that say which call a line is. Each is safe to print, and for the caller to free. */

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
struct plg_changes PLG_LIST(struct plg_change);

/* The function, with as many fields as help to recognise the call; names come first. It leaves
 * out the fields in `changed`, which may be NULL. */
char *plg_label_call(const struct plg_diff *diff, int side, uint32_t line,
                     const struct plg_changes *changed);
/* The tensor's name, or else its function and key. */
char *plg_name_tensor(const struct plg_diff *diff, int side, uint32_t line);
/* That name as it stands between the quotes of a JSON string. */
char *plg_name_in_json(const struct plg_diff *diff, int side, uint32_t line);
/* The name, with its function before it if the name does not tell which call it is. */
char *plg_title_tensor(const struct plg_diff *diff, int side, uint32_t line);
/* That title, with the other arguments of its line and of its scopes. */
char *plg_label_tensor(const struct plg_diff *diff, int side, uint32_t line);
/* The log and the line's number, or the array's file. */
char *plg_label_place(const struct plg_diff *diff, int side, uint32_t line);

/* A hash of the tensor's name without its digits, which the same tensor of each layer shares. */
uint64_t plg_kind_of(const struct plg_diff *diff, int side, uint32_t line);
/* Whether the reference has this tensor as what a module is given, which paramlog.torch names as in
 * mlp[input]. A port may compute it outside any kernel, and what follows it is made from it. */
bool plg_is_module_input(const struct plg_diff *diff, uint32_t good_line);

/* Ends the buffer's text with a NUL, and returns it. */
static inline char *plg_finish_text(struct plg_buffer *buffer)
{
    *plg_reserve(buffer, 1) = '\0';
    return buffer->text;
}

/* A copy of any bytes. */
char *plg_printable(const char *text);

#endif
