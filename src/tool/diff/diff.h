/* paramlog diff works in stages, each in its own file:
 *
 *     load     keeps a few numbers for each line, and each distinct form in a temporary file
 *     threads  puts each thread in a team with the other run's thread that is most like it
 *     pool     pairs the work that moved between teams, and hands the rest to
 *     align    which pairs the lines of two sequences
 *     compare  finds the fields that differ in a pair; dumps, the elements
 *     report   prints the first differences and the summary; chart, the tensors' errors
 *
 * Pairing rests on likeness alone. Only `compare` decides that two lines are the same. */
#ifndef PLG_DIFF_H
#define PLG_DIFF_H

#include "tool/diff/form.h"
#include "tool/diff/ids.h"
#include "tool/diff/npy.h"

enum { PLG_GOOD, PLG_BAD, PLG_SIDES };

/* A form, with hashes that tell how alike two are. */
struct plg_diff_form {
    uint64_t exact;   /* of all but a dump's path */
    uint64_t outline; /* also without fractions and statistics, which rounding may change */
    uint64_t offset;  /* in the temporary file */
    uint32_t length;
    uint32_t kind; /* the same function and event */
};

struct plg_diff_kind {
    uint32_t function; /* a name */
    bool enters, exits;
    bool in_run[PLG_SIDES];
};

struct plg_diff_line {
    uint64_t number;
    uint32_t form, thread;
    uint32_t caller;  /* a name */
    uint32_t scope;   /* the line that entered the innermost one; for an exit, its own entry */
    uint32_t partner; /* in the other run */
    bool has_dump;
};

/* Lines of one run, by index. */
struct plg_sequence {
    uint32_t *items;
    size_t count;
};

struct plg_open_scope {
    uint64_t span;
    uint32_t line;
};

struct plg_diff_thread {
    uint32_t name;
    uint32_t team;
    struct plg_sequence lines;
    struct plg_open_scope *open;
    size_t depth;
};

struct plg_run {
    char *path;
    char *name;        /* safe to print */
    const char *dumps; /* the directory that the user named, or NULL */
    struct plg_diff_line *lines;
    struct plg_diff_thread *threads;
    uint32_t line_count, thread_count;
};

struct plg_tolerance {
    double absolute, relative;
};

struct plg_diff {
    struct plg_run runs[PLG_SIDES];
    struct plg_tolerance tolerance;
    struct plg_ignored ignored;

    FILE *form_texts;
    uint64_t form_bytes;
    struct plg_diff_form *forms;
    struct plg_diff_kind *kinds;
    char **names;
    struct plg_ids form_ids, kind_ids, name_ids;

    uint32_t team_count;
    size_t moved; /* calls that another thread made */
};

static inline const struct plg_diff_form *plg_form_at(const struct plg_diff *diff, int side,
                                                      uint32_t line)
{
    return &diff->forms[diff->runs[side].lines[line].form];
}

/* False if the log could not be read, which has been reported. */
bool plg_load_run(struct plg_diff *diff, int side);
void plg_fetch_form(const struct plg_diff *diff, int side, uint32_t line, struct plg_buffer *form);
uint32_t plg_name_id(struct plg_diff *diff, struct plg_slice name);
void plg_free_diff(struct plg_diff *diff);

/* Pairs the nth item of one side that has a key with the nth of the other. An item takes part if
 * its partner is PLG_NO_ID. */
struct plg_keyed {
    uint64_t key;
    uint32_t partner;
};
void plg_pair_by_key(struct plg_keyed *const items[PLG_SIDES], const uint32_t counts[PLG_SIDES]);

void plg_form_teams(struct plg_diff *diff);
void plg_pair_lines(struct plg_diff *diff);
/* Sets the lines' partners, keeping their order. It passes over items that are PLG_NO_ID, and
 * overwrites the sequences' items. */
void plg_align(struct plg_diff *diff, struct plg_sequence good, struct plg_sequence bad);

/* How two tensors' elements differ. */
struct plg_error {
    uint64_t count, beyond; /* all, and those outside the tolerance */
    double largest;         /* infinite where only one side is finite */
    double scale;           /* the largest finite magnitude in the good tensor */
    bool same_bytes;
    /* The worst of those outside the tolerance. */
    char index[21 * PLG_NPY_MAX_RANK + 3];
    char values[PLG_SIDES][32];
};

struct plg_dump {
    const char *path; /* as logged, with any quotes */
    const char *hash; /* of the file's elements; NULL if not known */
};

/* Returns NULL, or why the files cannot be compared, for the caller to free. */
char *plg_compare_dumps(const struct plg_diff *diff, const struct plg_dump dumps[PLG_SIDES],
                        struct plg_error *error);

struct plg_change {
    const char *key;
    const char *values[PLG_SIDES]; /* NULL where the key is absent */
};

/* Starts as zeros, and may be used again. Its pointers last until then. */
struct plg_comparison {
    struct plg_buffer forms[PLG_SIDES];
    struct plg_change *changes;
    size_t change_count;
    bool differs;
    bool tolerated;  /* a number differs, within the tolerance */
    bool unverified; /* a hash differs, and only the statistics show that it is by little */
    bool has_error;  /* both runs dumped the tensor, and `error` tells how it differs */
    struct plg_error error;
    char *problem; /* or both did, and this is why it does not */
};

void plg_compare(const struct plg_diff *diff, uint32_t good, uint32_t bad,
                 struct plg_comparison *result);
void plg_free_comparison(struct plg_comparison *comparison);
bool plg_within(struct plg_tolerance tolerance, double error, double magnitude);
/* The name of the tensor whose values the form tells of, or else its key. */
struct plg_slice plg_tensor_name(const struct plg_buffer *form);

/* For each dumped tensor, its worst error. */
struct plg_chart {
    struct plg_ids ids;
    struct plg_chart_row *rows;
    bool has_start;
};
void plg_add_to_chart(struct plg_diff *diff, struct plg_chart *chart, uint32_t bad,
                      const struct plg_comparison *comparison);
void plg_print_chart(const struct plg_diff *diff, const struct plg_chart *chart);
void plg_free_chart(struct plg_chart *chart);

struct plg_difference {
    uint64_t place;            /* sorts them as the bad run met them */
    uint32_t lines[PLG_SIDES]; /* PLG_NO_ID in the run that lacks the line */
    uint32_t after;            /* in that run, the line that it would follow, if any */
};
void plg_print_difference(const struct plg_diff *diff, const struct plg_difference *difference,
                          size_t number);

/* A copy of any bytes that is safe for a terminal. */
char *plg_printable(const char *text);

/* Prints the first `shown` differences and the summary, unless quiet. True if the runs differ. */
bool plg_report_runs(struct plg_diff *diff, size_t shown, bool quiet);

#define PLG_BOLD "\033[1m"
#define PLG_RED "\033[31m"
#define PLG_GREEN "\033[32m"
#define PLG_PLAIN "\033[m"
static inline const char *plg_paint(const char *colour)
{
    return plg_cli_colour() ? colour : "";
}

#endif
