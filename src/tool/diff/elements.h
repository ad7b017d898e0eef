/* Reads the elements of two tensors side by side, and measures how they differ. */
#ifndef PLG_TOOL_DIFF_ELEMENTS_H
#define PLG_TOOL_DIFF_ELEMENTS_H

#include "tool/diff/runs.h"
#include "tool/reader/array.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* --- Works out which element of one array goes with which of the other. */

/* A dimension that both have. Those of extent 1 are left out. */
struct plg_shared_axis {
    uint64_t extent;
    uint64_t steps[PLG_SIDES]; /* between neighbours in each file, in elements */
    uint64_t dense_step;       /* the same in a copy of the matched elements, in the bad order */
    int dimension;             /* in the bad array's shape */
    char letter;               /* one of "gndchwt", or 0 if neither layout is known */
};

struct plg_match {
    struct plg_shared_axis axes[PLG_ARRAY_MAX_RANK]; /* in the order of the bad array's shape */
    int rank;
    uint64_t first[PLG_SIDES]; /* where the matched elements start in each file */
    uint64_t count;
    bool padded;      /* one array is longer along an axis, and only the common part is matched */
    bool transposed;  /* the layouts differ */
    bool fits_either; /* one is channels-last, and the other, of no layout, could be either */
};

enum plg_fit {
    PLG_FITS,
    PLG_NEEDS_LAYOUT, /* the same extents in another order, and a layout is unknown */
    PLG_DOES_NOT_FIT
};

bool plg_is_layout(const char *text);
/* Whether `extent` is `used` rounded up to a block of a power of two. */
bool plg_is_padding(uint64_t used, uint64_t extent);

/* The whole array as one row, without its dimensions of 1. False if it has no such view. */
bool plg_view_whole(struct plg_view *view, const struct plg_array_format *format);
/* The same for a line's tensor. False too if its file cannot be read. */
bool plg_view_tensor(struct plg_view *view, const struct plg_diff *diff, int side, uint32_t line);
/* The view cut into a row for each index along an axis. */
struct plg_view plg_cut_into_rows(const struct plg_view *whole, uint64_t axis);
/* The number of elements in one row. */
uint64_t plg_row_size(const struct plg_view *view);
/* Whether a row of one can be read beside a row of the other, which has the same size. */
bool plg_views_fit(const struct plg_view *a, const struct plg_view *b);

/* A position counts the matched elements in the order of the bad file. */
static inline uint64_t plg_index_along(const struct plg_shared_axis *axis, uint64_t position)
{
    return position / axis->dense_step % axis->extent;
}

/* As 1x3x8x8, for the caller to free. */
char *plg_shape_text(const struct plg_array_format *format);

/* --- Reads two arrays side by side in constant memory, whatever the order of each file. */

enum { PLG_PIECE_MAX = 1024 };

/* Elements that go together, one for one. */
struct plg_piece {
    paramlog_data_type dtypes[PLG_SIDES];
    const void *elements[PLG_SIDES];
    size_t count;
    const struct plg_tile *tile; /* that it is a part of, from `first` */
    size_t first;
};

uint64_t plg_position_of(const struct plg_piece *piece, size_t index);
/* How many elements from this index on have consecutive positions. */
size_t plg_run_at(const struct plg_piece *piece, size_t index);

typedef void plg_piece_taker(void *user, const struct plg_piece *piece);

/* Hands over all the rows of a view, as the good side of each piece. Returns NULL, or what is wrong
 * with the file. */
const char *plg_read_view(struct plg_array_reader *reader, const struct plg_view *view,
                          plg_piece_taker *take, void *user);

/* --- Measures how two tensors' elements differ. */

/* Attention masks fill with -10,000 or less, which bfloat16 rounds to -9,984. */
#define PLG_MASK_LEVEL (-9000.0)

/* NaN agrees with NaN, and an infinity with its like. Against anything else, their error is
 * infinite. */
static inline double plg_distance(double good, double bad)
{
    const double distance = fabs(bad - good);
    return !isnan(distance) ? distance : good == bad || (isnan(good) && isnan(bad)) ? 0 : HUGE_VAL;
}

static inline double plg_square(double x)
{
    return x * x;
}

struct plg_error {
    uint64_t count;
    uint64_t beyond; /* elements outside their own tolerance, or unequal if they have none */
    uint64_t masked; /* elements that both sides mask, which are left out */
    double nmse;     /* the sum of the errors' squares, over that of the good elements */
    double heavy;    /* the root of the same for fourth powers, which weighs large errors more */
    double cosine;   /* NaN if there is none */
    double gain;     /* the factor that best turns the good tensor into the bad one */
    double largest;
    double scale;   /* the largest finite magnitude in the good tensor */
    double excess;  /* the most that an element's error is of its own tolerance */
    bool clipped;   /* at its largest error, the bad tensor is at the end of its range */
    bool ids;       /* they are integers that name things, so that none is close to another */
    bool too_large; /* the verdict */
};

/* That of a tensor against itself. */
#define PLG_NO_ERROR ((struct plg_error){.cosine = 1, .gain = 1})

/* --- Finds the arrays that two paired lines stand for, and compares their elements. */

/* Two arrays, open and matched. */
struct plg_dumps {
    struct plg_array_reader readers[PLG_SIDES];
    char *places[PLG_SIDES]; /* for messages: a path, and any name in that file */
    char layouts[PLG_SIDES][PLG_ARRAY_MAX_RANK]; /* empty if unknown */
    struct plg_match match;
    enum plg_fit fit;
};

/* These return NULL, or why the arrays cannot be read or compared, for the caller to free. Close
 * the reader or the dumps whatever the result. */
char *plg_open_compared_tensor(struct plg_array_reader *reader, const struct plg_diff *diff,
                               int side, uint32_t line);
char *plg_open_dumps(struct plg_dumps *dumps, const struct plg_diff *diff,
                     const struct plg_pair *pair);
char *plg_read_dumps(struct plg_dumps *dumps, plg_piece_taker *take, void *user);
void plg_close_dumps(struct plg_dumps *dumps);

/* What came of a comparison. Its owner frees the texts. */
struct plg_dump_result {
    char *problem; /* NULL if they were compared */
    struct plg_error error;
    char *worst;             /* "[45,7]: 40 -> 40.0625", if any element is beyond */
    char *shapes[PLG_SIDES]; /* if those differ, and no layout could mend it */
    bool transposed, padded;
    bool same_bytes; /* known only if both lines have a hash */
};

void plg_compare_dumps(struct plg_dump_result *result, const struct plg_diff *diff,
                       const struct plg_pair *pair,
                       const struct plg_logged_tensor tensors[PLG_SIDES]);
/* Leaves it as zeros. */
void plg_clear_dump_result(struct plg_dump_result *result);

#endif
