/* Reads the elements of two tensors side by side, and measures how they differ. */
#include "tool/diff/elements.h"

#include "os/paths.h"
#include "os/tool.h"
#include "tensor/dtype.h"
#include "tensor/vector.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/diff/runs.h"
#include "tool/reader/elements.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- Works out which element of one array goes with which of the other. */

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Layouts have several letters for one thing: n, b and o are all the outermost count. */
static char usual_letter(char letter)
{
    static const char letters[] = "gnbodcfihywxt", usual[] = "gnnndccchhwwt";
    const char *found = strchr(letters, plg_lower(letter));
    return usual[found ? (size_t)(found - letters) : strlen(usual)];
}

bool plg_is_layout(const char *text)
{
    for (const char *at = text; *at; at++) {
        for (const char *earlier = text; earlier < at; earlier++) {
            if (usual_letter(*earlier) == usual_letter(*at)) {
                return false;
            }
        }
        if (!usual_letter(*at)) {
            return false;
        }
    }
    return *text != '\0';
}

/* One array's dimensions, without those of extent 1. Their steps are all under PLG_GOOD. */
struct outline {
    struct plg_shared_axis axes[PLG_ARRAY_MAX_RANK];
    int rank;
    bool has_layout;
};

static void outline_of(struct outline *outline, const struct plg_array_format *format,
                       const char *layout)
{
    const size_t rank = (size_t)format->rank;
    if (layout && strlen(layout) == rank + 1 && usual_letter(*layout) == 'n') {
        layout++;
    }
    *outline =
        (struct outline){.has_layout = layout && strlen(layout) == rank && plg_is_layout(layout)};
    for (int d = 0; d < format->rank; d++) {
        if (format->shape[d] != 1) {
            outline->axes[outline->rank++] = (struct plg_shared_axis){
                .extent = format->shape[d],
                .steps = {plg_step_along(format, d)},
                .dimension = d,
                .letter = (char)(layout && outline->has_layout ? usual_letter(layout[d]) : 0)};
        }
    }
}

bool plg_is_padding(uint64_t used, uint64_t extent)
{
    enum { LARGEST_BLOCK = 256, LARGEST_VECTOR = 16 };
    const uint64_t lowest_bit = extent & (~extent + 1);
    const uint64_t block = lowest_bit < LARGEST_BLOCK ? lowest_bit : LARGEST_BLOCK;
    return used < extent && extent - used < block && block >= 4 &&
           (2 * used > extent || (extent <= LARGEST_VECTOR && used % 2 && used > 1));
}

static bool may_match(uint64_t a, uint64_t b, bool allow_padding)
{
    return a == b || (allow_padding && (plg_is_padding(a, b) || plg_is_padding(b, a)));
}

enum rule { BY_POSITION, BY_LETTER, BY_EXTENT };

static bool match_axes(struct plg_match *match, const struct outline *good,
                       const struct outline *bad, enum rule rule)
{
    bool taken[PLG_ARRAY_MAX_RANK] = {false};
    *match = (struct plg_match){.rank = bad->rank};
    for (int b = 0; b < bad->rank; b++) {
        struct plg_shared_axis axis = bad->axes[b];
        int g = 0;
        while (g < good->rank && (taken[g] ||
                                  !may_match(good->axes[g].extent, axis.extent,
                                             rule != BY_EXTENT && !match->padded) ||
                                  (rule == BY_POSITION && g != b) ||
                                  (rule == BY_LETTER && good->axes[g].letter != axis.letter))) {
            g++;
        }
        if (g == good->rank) {
            return false;
        }
        taken[g] = true;
        match->padded |= good->axes[g].extent != axis.extent;
        axis.extent = least(axis.extent, good->axes[g].extent);
        axis.steps[PLG_BAD] = axis.steps[PLG_GOOD];
        axis.steps[PLG_GOOD] = good->axes[g].steps[PLG_GOOD];
        if (!axis.letter) {
            axis.letter = good->axes[g].letter;
        }
        match->axes[b] = axis;
    }
    return good->rank == bad->rank;
}

/* Whether the channels come last, and moving them before the height and width keeps the shape. */
static bool could_be_channels_first(const struct plg_match *match)
{
    const struct plg_shared_axis *last = match->axes + match->rank - 1;
    int spatial = 0;
    for (const struct plg_shared_axis *axis = match->axes; axis < last; axis++) {
        if (axis->letter && strchr("dhw", axis->letter)) {
            if (axis->extent != last->extent) {
                return false;
            }
            spatial++;
        }
    }
    return spatial && last->letter == 'c';
}

/* A layout has a letter for each dimension, as "nhwc", and may have an n before those. One that
 * does not suit its array is taken as unknown, as NULL is. */
static enum plg_fit match_shapes(struct plg_match *match,
                                 const struct plg_array_format *const formats[PLG_SIDES],
                                 const char *const layouts[PLG_SIDES])
{
    struct outline good, bad;
    outline_of(&good, formats[PLG_GOOD], layouts[PLG_GOOD]);
    outline_of(&bad, formats[PLG_BAD], layouts[PLG_BAD]);
    if (layouts[PLG_GOOD] && layouts[PLG_BAD] && good.has_layout && bad.has_layout) {
        const bool fits = match_axes(match, &good, &bad, BY_LETTER);
        match->transposed = strcmp(layouts[PLG_GOOD], layouts[PLG_BAD]) != 0;
        return fits ? PLG_FITS : PLG_DOES_NOT_FIT;
    }
    if (match_axes(match, &good, &bad, BY_POSITION)) {
        match->fits_either = match->rank > 1 && could_be_channels_first(match);
        return PLG_FITS;
    }
    return match_axes(match, &good, &bad, BY_EXTENT) ? PLG_NEEDS_LAYOUT : PLG_DOES_NOT_FIT;
}

/* Sets the count and the dense steps. */
static void finish_match(struct plg_match *match)
{
    match->count = 1;
    for (struct plg_shared_axis *axis = match->axes; axis < match->axes + match->rank; axis++) {
        match->count *= axis->extent;
        axis->dense_step = 1;
        for (int other = 0; other < match->rank; other++) {
            if (match->axes[other].steps[PLG_BAD] < axis->steps[PLG_BAD]) {
                axis->dense_step *= match->axes[other].extent;
            }
        }
    }
}

bool plg_view_whole(struct plg_view *view, const struct plg_array_format *format)
{
    struct outline outline;
    outline_of(&outline, format, NULL);
    *view = (struct plg_view){.rank = 1, .extents = {format->count}, .steps = {1}, .row_count = 1};
    if (outline.rank > PLG_VIEW_MAX_RANK || !outline.rank) {
        return !format->fortran_order;
    }
    view->rank = (uint64_t)outline.rank;
    for (int a = 0; a < outline.rank; a++) {
        view->extents[a] = outline.axes[a].extent;
        view->steps[a] = outline.axes[a].steps[PLG_GOOD];
    }
    return format->count > 0;
}

struct plg_view plg_cut_into_rows(const struct plg_view *whole, uint64_t axis)
{
    struct plg_view rows = {.row_count = whole->extents[axis],
                            .row_step = whole->steps[axis],
                            .padding = whole->padding};
    for (uint64_t a = 0; a < whole->rank; a++) {
        if (a != axis) {
            rows.extents[rows.rank] = whole->extents[a];
            rows.steps[rows.rank++] = whole->steps[a];
        }
    }
    return rows;
}

uint64_t plg_row_size(const struct plg_view *view)
{
    uint64_t size = 1;
    for (uint64_t a = 0; a < view->rank; a++) {
        size *= view->extents[a];
    }
    return size;
}

static bool is_dense(const struct plg_view *view)
{
    uint64_t step = 1;
    for (uint64_t a = view->rank; a-- > 0; step *= view->extents[a]) {
        if (view->steps[a] != step) {
            return false;
        }
    }
    return true;
}

bool plg_views_fit(const struct plg_view *a, const struct plg_view *b)
{
    return is_dense(a) || is_dense(b) || !memcmp(a->extents, b->extents, sizeof a->extents);
}

/* A dense view can take any shape, so the other one gives it. */
static void match_views(struct plg_match *match, const struct plg_diff *diff,
                        const struct plg_pair *pair)
{
    const struct plg_view *const views[] = {plg_view_at(diff, pair->views[PLG_GOOD]),
                                            plg_view_at(diff, pair->views[PLG_BAD])};
    const struct plg_view *shape =
        views[!is_dense(views[PLG_BAD]) ||
              (is_dense(views[PLG_GOOD]) && views[PLG_BAD]->rank >= views[PLG_GOOD]->rank)];
    *match = (struct plg_match){.rank = (int)shape->rank};
    for (int side = 0; side < PLG_SIDES; side++) {
        match->first[side] = pair->rows[side] * views[side]->row_step;
        uint64_t step = 1;
        for (int a = match->rank; a-- > 0; step *= shape->extents[a]) {
            match->axes[a].extent = shape->extents[a];
            match->axes[a].dimension = a;
            match->axes[a].steps[side] = is_dense(views[side]) ? step : views[side]->steps[a];
        }
    }
}

char *plg_shape_text(const struct plg_array_format *format)
{
    char text[21 * PLG_ARRAY_MAX_RANK + 1] = "scalar", *out = text;
    for (int d = 0; d < format->rank; d++) {
        out += sprintf(out, "%s%" PRIu64, d ? "x" : "", format->shape[d]);
    }
    return plg_cli_format("%s", text);
}

/* --- The arrays are cut into tiles: boxes whose elements lie in long runs in both files. Each tile
 * is read run by run, and then the good one is put in the bad one's order. */

/* Two tiles of floats stay in the second level of cache. */
enum { TILE_MAX = 1 << 16, ITEM_MAX = 8 };

struct plg_tile {
    struct plg_shared_axis axes[PLG_ARRAY_MAX_RANK];
    int rank;
    int order[PLG_SIDES][PLG_ARRAY_MAX_RANK]; /* of the axes in each file, fastest first */
    uint64_t full_size[PLG_ARRAY_MAX_RANK];
    uint64_t start[PLG_ARRAY_MAX_RANK], size[PLG_ARRAY_MAX_RANK]; /* of the one at hand */
    size_t count;
};

/* Arrays in the same order, with no gaps, are taken as one long row. */
static void take_axes(struct plg_tile *tile, const struct plg_match *match)
{
    *tile = (struct plg_tile){.rank = 1,
                              .axes = {{.extent = match->count, .steps = {1, 1}, .dense_step = 1}}};
    for (int a = 0; a < match->rank; a++) {
        const struct plg_shared_axis *axis = &match->axes[a];
        if (axis->steps[PLG_GOOD] != axis->dense_step || axis->steps[PLG_BAD] != axis->dense_step) {
            memcpy(tile->axes, match->axes, sizeof tile->axes);
            tile->rank = match->rank;
        }
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        for (int a = 0; a < tile->rank; a++) {
            int faster = 0;
            for (int other = 0; other < tile->rank; other++) {
                faster += tile->axes[other].steps[side] < tile->axes[a].steps[side];
            }
            tile->order[side][faster] = a;
        }
    }
}

/* The sides take turns to double the fastest of their axes that is not whole yet. */
static void choose_size(struct plg_tile *tile)
{
    uint64_t count = 1;
    for (int a = 0; a < tile->rank; a++) {
        tile->full_size[a] = 1;
    }
    for (int side = 0; 2 * count <= TILE_MAX; side = !side) {
        const int *a = tile->order[side], *end = a + tile->rank;
        while (a < end && tile->full_size[*a] == tile->axes[*a].extent) {
            a++;
        }
        if (a == end) {
            return;
        }
        count /= tile->full_size[*a];
        tile->full_size[*a] = least(2 * tile->full_size[*a], tile->axes[*a].extent);
        count *= tile->full_size[*a];
    }
}

static void cut_to_fit(struct plg_tile *tile)
{
    tile->count = 1;
    for (int a = 0; a < tile->rank; a++) {
        tile->size[a] = least(tile->full_size[a], tile->axes[a].extent - tile->start[a]);
        tile->count *= (size_t)tile->size[a];
    }
}

/* False after the last. */
static bool move_on(struct plg_tile *tile)
{
    for (int i = 0; i < tile->rank; i++) {
        const int a = tile->order[PLG_BAD][i];
        tile->start[a] += tile->size[a];
        if (tile->start[a] < tile->axes[a].extent) {
            return true;
        }
        tile->start[a] = 0;
    }
    return false;
}

/* Where an element is in a file, by its index among the tile's elements in that file's order. */
static uint64_t position_in_file(const struct plg_tile *tile, int side, uint64_t index)
{
    uint64_t position = 0;
    for (int i = 0; i < tile->rank; i++) {
        const int a = tile->order[side][i];
        position += (tile->start[a] + index % tile->size[a]) * tile->axes[a].steps[side];
        index /= tile->size[a];
    }
    return position;
}

uint64_t plg_position_of(const struct plg_piece *piece, size_t index)
{
    const struct plg_tile *tile = piece->tile;
    uint64_t position = 0, rest = piece->first + index;
    for (int i = 0; i < tile->rank; i++) {
        const int a = tile->order[PLG_BAD][i];
        position += (tile->start[a] + rest % tile->size[a]) * tile->axes[a].dense_step;
        rest /= tile->size[a];
    }
    return position;
}

size_t plg_run_at(const struct plg_piece *piece, size_t index)
{
    const uint64_t size = piece->tile->size[piece->tile->order[PLG_BAD][0]];
    return (size_t)least(size - (piece->first + index) % size, piece->count - index);
}

static const char *read_tile(const struct plg_tile *tile, int side, struct plg_array_reader *reader,
                             uint64_t first, char *out)
{
    size_t run = 1;
    for (int i = 0; i < tile->rank && tile->axes[tile->order[side][i]].steps[side] == run; i++) {
        run *= (size_t)tile->size[tile->order[side][i]];
    }
    const char *problem = NULL;
    for (size_t at = 0; at < tile->count && !problem; at += run) {
        problem = plg_read_array(reader, first + position_in_file(tile, side, at), run,
                                 out + at * plg_item_size(&reader->format));
    }
    return problem;
}

static void put_in_bad_order(const struct plg_tile *tile, const char *good, char *out,
                             size_t item_size)
{
    size_t steps[PLG_ARRAY_MAX_RANK] = {0}, index[PLG_ARRAY_MAX_RANK] = {0};
    for (size_t i = 0, step = item_size; i < (size_t)tile->rank; i++) {
        steps[tile->order[PLG_GOOD][i]] = step;
        step *= (size_t)tile->size[tile->order[PLG_GOOD][i]];
    }
    for (size_t n = 0, from = 0; n < tile->count; n++) {
        /* Each buffer has room to copy the widest item, which is quicker than any size. */
        memcpy(out + n * item_size, good + from, ITEM_MAX);
        for (int i = 0; i < tile->rank; i++) {
            const int a = tile->order[PLG_BAD][i];
            from += steps[a];
            if (++index[a] < tile->size[a]) {
                break;
            }
            from -= steps[a] * index[a];
            index[a] = 0;
        }
    }
}

/* Hands over every element once, of the first `sides` readers. Returns NULL, or what is wrong with
 * the file of `*side`. */
static const char *read_pieces(struct plg_array_reader *readers, int sides,
                               const struct plg_match *match, plg_piece_taker *take, void *user,
                               int *side)
{
    static _Alignas(64) char tiles[PLG_SIDES][TILE_MAX * ITEM_MAX], reordered[TILE_MAX * ITEM_MAX];
    if (!match->count) {
        return NULL;
    }
    struct plg_tile tile;
    take_axes(&tile, match);
    choose_size(&tile);
    const bool in_order = tile.rank == 1;
    const char *problem = NULL;
    for (*side = 0; *side < sides; ++*side) {
        if ((!in_order || match->count < readers[*side].format.count) &&
            (problem = plg_allow_any_order(&readers[*side]))) {
            return problem;
        }
    }
    const struct plg_array_format *good = &readers[PLG_GOOD].format,
                                  *bad = &readers[sides - 1].format;
    do {
        cut_to_fit(&tile);
        for (*side = 0; *side < sides; ++*side) {
            if ((problem =
                     read_tile(&tile, *side, &readers[*side], match->first[*side], tiles[*side]))) {
                return problem;
            }
        }
        if (!in_order) {
            put_in_bad_order(&tile, tiles[PLG_GOOD], reordered, plg_item_size(good));
        }
        for (size_t at = 0; at < tile.count; at += PLG_PIECE_MAX) {
            take(user, &(struct plg_piece){
                           {good->dtype, bad->dtype},
                           {(in_order ? tiles[PLG_GOOD] : reordered) + at * plg_item_size(good),
                            tiles[PLG_BAD] + at * plg_item_size(bad)},
                           (size_t)least(PLG_PIECE_MAX, tile.count - at),
                           &tile,
                           at});
        }
    } while (move_on(&tile));
    return NULL;
}

const char *plg_read_view(struct plg_array_reader *reader, const struct plg_view *view,
                          plg_piece_taker *take, void *user)
{
    const int outer = view->row_count > 1;
    struct plg_match match = {
        .rank = (int)view->rank + outer,
        .axes = {{.extent = view->row_count, .steps = {view->row_step, plg_row_size(view)}}}};
    uint64_t step = 1;
    for (int a = (int)view->rank; a-- > 0; step *= view->extents[a]) {
        match.axes[a + outer] =
            (struct plg_shared_axis){.extent = view->extents[a], .steps = {view->steps[a], step}};
    }
    finish_match(&match);
    int side;
    return read_pieces(reader, 1, &match, take, user, &side);
}

/* --- The sums and extremes from which a tensor's error follows, and a quick way to them for
 * floats. */

/* Over the elements that are finite on both sides. The error is bad less good. */
struct error_sums {
    double good_squares, bad_squares, error_squares, products;
    double good_fourths, error_fourths; /* fourth powers */
    double largest_good, largest_error; /* magnitudes */
    double lowest_bad, highest_bad;     /* or 0, if that is further out */
    uint64_t unequal;
};

#ifdef PLG_HAS_AVX2_LOOPS
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2,fma")))
enum { LANES = 8 };

static inline WITH_AVX2 double sum_of(__m256 lanes)
{
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    four = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return (double)_mm_cvtss_f32(_mm_add_ss(four, _mm_movehdup_ps(four)));
}

static inline WITH_AVX2 double largest_of(__m256 lanes)
{
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    four = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return (double)_mm_cvtss_f32(_mm_max_ss(four, _mm_movehdup_ps(four)));
}

static WITH_AVX2 struct error_sums sum_with_avx2(const float *good, const float *bad, size_t count)
{
    const __m256 zero = _mm256_setzero_ps(), sign = _mm256_set1_ps(-0.0F);
    __m256 good_squares = zero, bad_squares = zero, error_squares = zero, products = zero;
    __m256 largest_good = zero, largest_error = zero, lowest = zero, highest = zero;
    __m256 good_fourths = zero, error_fourths = zero;
    __m256i unequal = _mm256_setzero_si256();
    for (size_t i = 0; i < count; i += LANES) {
        const __m256 g = _mm256_loadu_ps(good + i), b = _mm256_loadu_ps(bad + i);
        const __m256 error = _mm256_sub_ps(b, g);
        const __m256 g_squared = _mm256_mul_ps(g, g), error_squared = _mm256_mul_ps(error, error);
        good_squares = _mm256_add_ps(g_squared, good_squares);
        bad_squares = _mm256_fmadd_ps(b, b, bad_squares);
        error_squares = _mm256_add_ps(error_squared, error_squares);
        products = _mm256_fmadd_ps(g, b, products);
        good_fourths = _mm256_fmadd_ps(g_squared, g_squared, good_fourths);
        error_fourths = _mm256_fmadd_ps(error_squared, error_squared, error_fourths);
        largest_good = _mm256_max_ps(largest_good, _mm256_andnot_ps(sign, g));
        largest_error = _mm256_max_ps(largest_error, _mm256_andnot_ps(sign, error));
        lowest = _mm256_min_ps(lowest, b);
        highest = _mm256_max_ps(highest, b);
        /* A comparison that holds gives -1. */
        unequal = _mm256_sub_epi32(unequal, _mm256_castps_si256(_mm256_cmp_ps(g, b, _CMP_NEQ_UQ)));
    }
    return (struct error_sums){sum_of(good_squares),
                               sum_of(bad_squares),
                               sum_of(error_squares),
                               sum_of(products),
                               sum_of(good_fourths),
                               sum_of(error_fourths),
                               largest_of(largest_good),
                               largest_of(largest_error),
                               -largest_of(_mm256_xor_ps(lowest, sign)),
                               largest_of(highest),
                               (uint64_t)sum_of(_mm256_cvtepi32_ps(unequal))};
}

/* Whether a float holds the powers of numbers near this one. */
static bool is_zero_or_above(double magnitude, double least)
{
    return magnitude == 0 || magnitude > least;
}

/* Uses vector instructions, in single precision, so `count` should be about a thousand. False if
 * the processor or the numbers do not suit that. */
static bool sum_quickly(struct error_sums *sums, const float *good, const float *bad, size_t count)
{
    if (count % LANES || !plg_vector_loops()) {
        return false;
    }
    *sums = sum_with_avx2(good, bad, count);
    return isfinite(sums->good_fourths + sums->bad_squares + sums->error_fourths) &&
           is_zero_or_above(sums->largest_good, 1e-8) &&
           is_zero_or_above(sums->largest_error, 1e-15) &&
           is_zero_or_above(sums->highest_bad - sums->lowest_bad, 1e-15);
}
#else
static bool sum_quickly(struct error_sums *sums, const float *good, const float *bad, size_t count)
{
    (void)sums, (void)good, (void)bad, (void)count;
    return false;
}
#endif

/* --- Measures how two tensors' elements differ. */

/* Starts as zeros, but for the tolerance and `skips_masks`. */
struct measurement {
    struct plg_tolerance tolerance;
    struct error_sums sums;
    uint64_t count, beyond;
    double excess;
    double at_largest[PLG_SIDES]; /* the values with the largest error */
    /* The worst of the elements that are beyond. */
    double worst_error;
    uint64_t worst_position;
    char worst_values[PLG_SIDES][32];
    /* Elements that are low enough on both sides to be masked, and the range of those. */
    bool skips_masks;
    uint64_t low;
    double least_low[PLG_SIDES], most_low[PLG_SIDES];
};

/* Unlike fmax, this needs no call. */
static double most(double a, double b)
{
    return a > b ? a : b;
}

static inline void add_sums(struct error_sums *all, const struct error_sums *part)
{
    all->good_squares += part->good_squares;
    all->bad_squares += part->bad_squares;
    all->error_squares += part->error_squares;
    all->products += part->products;
    all->good_fourths += part->good_fourths;
    all->error_fourths += part->error_fourths;
    all->largest_good = most(all->largest_good, part->largest_good);
    all->lowest_bad = -most(-all->lowest_bad, -part->lowest_bad);
    all->highest_bad = most(all->highest_bad, part->highest_bad);
}

static inline void add_element(struct error_sums *sums, double good, double bad, double error)
{
    add_sums(sums, &(struct error_sums){.good_squares = good * good,
                                        .bad_squares = bad * bad,
                                        .error_squares = error * error,
                                        .products = good * bad,
                                        .good_fourths = (good * good) * (good * good),
                                        .error_fourths = (error * error) * (error * error),
                                        .largest_good = fabs(good),
                                        .lowest_bad = bad,
                                        .highest_bad = bad});
}

/* Takes the piece unless it needs a look at single elements: it has the largest error so far, or
 * errors to hold against their tolerances. */
static bool measure_quickly(struct measurement *m, const struct plg_piece *piece)
{
    _Alignas(64) float room[PLG_SIDES][PLG_PIECE_MAX];
    const float *values[PLG_SIDES];
    for (int side = 0; side < PLG_SIDES; side++) {
        if (!plg_fits_float(piece->dtypes[side])) {
            return false;
        }
        values[side] =
            plg_as_floats(piece->dtypes[side], piece->elements[side], piece->count, room[side]);
    }
    struct error_sums sums;
    if (!sum_quickly(&sums, values[PLG_GOOD], values[PLG_BAD], piece->count) ||
        sums.largest_error > m->sums.largest_error || sums.lowest_bad < PLG_MASK_LEVEL ||
        (sums.unequal && plg_judges_elements(m->tolerance))) {
        return false;
    }
    add_sums(&m->sums, &sums);
    m->beyond += sums.unequal;
    return true;
}

static bool is_integer(const struct plg_piece *piece, int side)
{
    return !plg_is_float(plg_dtype_of(piece->dtypes[side]));
}

static struct plg_integer integer_at(const struct plg_piece *piece, int side, size_t index)
{
    return plg_integer_at(piece->dtypes[side], piece->elements[side], index);
}

/* Integers may have more digits than a double. */
static double integer_distance(const struct plg_piece *piece, size_t index)
{
    const struct plg_integer a = integer_at(piece, PLG_GOOD, index),
                             b = integer_at(piece, PLG_BAD, index);
    return a.negative != b.negative    ? (double)a.magnitude + (double)b.magnitude
           : a.magnitude > b.magnitude ? (double)(a.magnitude - b.magnitude)
                                       : (double)(b.magnitude - a.magnitude);
}

static void note_worst(struct measurement *m, const struct plg_piece *piece,
                       const double *const values[PLG_SIDES], size_t index)
{
    m->worst_position = plg_position_of(piece, index);
    for (int side = 0; side < PLG_SIDES; side++) {
        char *text = m->worst_values[side];
        if (is_integer(piece, side)) {
            const struct plg_integer integer = integer_at(piece, side, index);
            snprintf(text, sizeof *m->worst_values, "%s%" PRIu64, integer.negative ? "-" : "",
                     integer.magnitude);
        } else {
            snprintf(text, sizeof *m->worst_values, "%.*g",
                     piece->dtypes[side] == PARAMLOG_F64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
                     values[side][index]);
        }
    }
}

static void note_low(struct measurement *m, const double *const values[PLG_SIDES], size_t index)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        const double value = values[side][index];
        m->least_low[side] = m->low ? -most(-m->least_low[side], -value) : value;
        m->most_low[side] = m->low ? most(m->most_low[side], value) : value;
    }
    m->low++;
}

/* A mask gives several elements one value, to which a score may have been added. */
static bool may_have_mask(const struct measurement *m)
{
    return m->low > 1 && m->low < m->count &&
           m->least_low[PLG_GOOD] >= 1.1 * m->most_low[PLG_GOOD] &&
           m->least_low[PLG_BAD] >= 1.1 * m->most_low[PLG_BAD];
}

static void measure_each(struct measurement *m, const struct plg_piece *piece)
{
    double room[PLG_SIDES][PLG_PIECE_MAX];
    const double *values[PLG_SIDES];
    for (int side = 0; side < PLG_SIDES; side++) {
        values[side] =
            plg_as_doubles(piece->dtypes[side], piece->elements[side], piece->count, room[side]);
    }
    const bool integers = is_integer(piece, PLG_GOOD) && is_integer(piece, PLG_BAD);
    const bool tolerant = plg_judges_elements(m->tolerance);
    struct error_sums sums = {0};
    size_t worst = SIZE_MAX;
    for (size_t i = 0; i < piece->count; i++) {
        const double good = values[PLG_GOOD][i], bad = values[PLG_BAD][i];
        if (good < PLG_MASK_LEVEL && bad < PLG_MASK_LEVEL && !integers) {
            note_low(m, values, i);
            if (m->skips_masks) {
                continue;
            }
        }
        const double error = integers ? integer_distance(piece, i) : plg_distance(good, bad);
        if (isfinite(good) && isfinite(bad)) {
            add_element(&sums, good, bad, error);
        }
        if (error > m->sums.largest_error) {
            m->sums.largest_error = error;
            m->at_largest[PLG_GOOD] = good;
            m->at_largest[PLG_BAD] = bad;
        }
        if (tolerant && error > 0) {
            m->excess = most(
                m->excess, isinf(error) ? HUGE_VAL : error / plg_allowed(m->tolerance, fabs(good)));
        }
        if (tolerant ? !plg_within(m->tolerance, error, fabs(good)) : error > 0) {
            m->beyond++;
            if (error > m->worst_error) {
                m->worst_error = error;
                worst = i;
            }
        }
    }
    add_sums(&m->sums, &sums);
    if (worst != SIZE_MAX) {
        note_worst(m, piece, values, worst);
    }
}

static void measure_piece(void *measurement, const struct plg_piece *piece)
{
    struct measurement *m = measurement;
    if (!measure_quickly(m, piece)) {
        measure_each(m, piece);
    }
    m->count += piece->count;
}

static struct plg_error error_of(const struct measurement *m)
{
    const struct error_sums *sums = &m->sums;
    struct plg_error error = PLG_NO_ERROR;
    error.count = m->count;
    error.masked = m->skips_masks ? m->low : 0;
    error.scale = sums->largest_good;
    if (sums->largest_error == 0) {
        return error;
    }
    const double good = m->at_largest[PLG_GOOD], bad = m->at_largest[PLG_BAD];
    const double nmse = sums->error_squares / sums->good_squares;
    const double cosine = sums->products / (sqrt(sums->good_squares) * sqrt(sums->bad_squares));
    /* Doubles too large or too small to square must not pass for a small error. */
    const bool measured = isfinite(sums->largest_error) && isfinite(sums->good_squares);
    error.nmse = measured && !isnan(nmse) ? most(nmse, DBL_MIN) : HUGE_VAL;
    error.cosine = measured && isfinite(cosine) ? fmin(1, fmax(-1, cosine)) : (double)NAN;
    error.gain = isfinite(error.nmse) ? sums->products / sums->good_squares : 1;
    const double heavy = sqrt(sums->error_fourths / sums->good_fourths);
    error.heavy = measured && isfinite(heavy) ? heavy : error.nmse;
    error.largest = sums->largest_error;
    error.beyond = m->beyond;
    error.excess = m->excess;
    error.clipped =
        measured && bad != 0 && bad == (good > bad ? sums->highest_bad : sums->lowest_bad);
    error.too_large = m->tolerance.by_nmse ? error.nmse > m->tolerance.nmse : m->beyond > 0;
    return error;
}

/* --- Finds the arrays that two paired lines stand for, and compares their elements. */

/* Elements in the wrong order have an NMSE of about 1 or more. */
#define NMSE_OF_DISORDER 0.25

/* Looks under `directory` for ever shorter ends of the path. */
static char *find_under(struct plg_slice directory, const char *path)
{
    for (const char *end = path; end && *end; end = strchr(end + 1, '/')) {
        char *candidate =
            plg_cli_format("%.*s/%s", (int)directory.length, directory.text, end + (*end == '/'));
        struct plg_file_status facts;
        if (plg_tool_stat(candidate, &facts)) {
            return candidate;
        }
        free(candidate);
    }
    return NULL;
}

/* A file near the log comes before the logged path, which a later run may have used again. */
static char *find_dump(const struct plg_diff_run *run, const char *value)
{
    char *logged = plg_unquoted(value);
    const size_t lead = (size_t)(plg_last_part(run->path) - run->path);
    char *found =
        run->dumps ? plg_cli_format("%s/%s", run->dumps, plg_last_part(logged))
                   : find_under(lead ? (struct plg_slice){run->path, lead - 1} : plg_slice_of("."),
                                logged);
    if (!found) {
        return logged;
    }
    free(logged);
    return found;
}

/* Also gives the array's place, for the caller to free, and its layout, which may be empty. */
static char *open_side(struct plg_array_reader *reader, const struct plg_diff *diff, int side,
                       uint32_t line, char **place, char layout[PLG_ARRAY_MAX_RANK])
{
    const struct plg_diff_run *run = &diff->runs[side];
    struct plg_buffer signature = {0};
    plg_fetch_signature(diff, side, line, &signature);
    const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
    snprintf(layout, PLG_ARRAY_MAX_RANK, "%s",
             tensor.layout && plg_is_layout(tensor.layout) ? tensor.layout
             : run->layout                                 ? run->layout
                                                           : "");
    char *failure = NULL;
    if (run->container || tensor.file) {
        *place = run->container ? plg_place_of_array(run, line) : find_dump(run, tensor.file);
        struct plg_array dump = {.path = *place};
        const char *problem =
            plg_open_array(reader, run->container ? &run->arrays.items[line] : &dump);
        failure = problem ? plg_cli_format("%s: %s", *place, problem) : NULL;
    } else {
        failure = plg_cli_format("%s:%" PRIu64 " names no dump%s%s", run->name,
                                 run->lines.items[line].number, tensor.error ? ": " : "",
                                 tensor.error ? tensor.error : "");
    }
    free(signature.text);
    return failure;
}

char *plg_open_compared_tensor(struct plg_array_reader *reader, const struct plg_diff *diff,
                               int side, uint32_t line)
{
    char *place = NULL, layout[PLG_ARRAY_MAX_RANK];
    *reader = (struct plg_array_reader){.input = -1};
    char *problem = open_side(reader, diff, side, line, &place, layout);
    free(place);
    return problem;
}

bool plg_view_tensor(struct plg_view *view, const struct plg_diff *diff, int side, uint32_t line)
{
    struct plg_array_reader reader;
    char *problem = plg_open_compared_tensor(&reader, diff, side, line);
    const bool viewed = !problem && plg_view_whole(view, &reader.format);
    plg_close_array(&reader);
    free(problem);
    return viewed;
}

static char *match_dumps(struct plg_dumps *dumps)
{
    const char *const layouts[] = {*dumps->layouts[PLG_GOOD] ? dumps->layouts[PLG_GOOD] : NULL,
                                   *dumps->layouts[PLG_BAD] ? dumps->layouts[PLG_BAD] : NULL};
    const struct plg_array_format *const formats[] = {&dumps->readers[PLG_GOOD].format,
                                                      &dumps->readers[PLG_BAD].format};
    dumps->fit = match_shapes(&dumps->match, formats, layouts);
    if (dumps->fit == PLG_FITS) {
        return NULL;
    }
    char *good = plg_shape_text(formats[PLG_GOOD]), *bad = plg_shape_text(formats[PLG_BAD]);
    const char *hint = dumps->fit != PLG_NEEDS_LAYOUT ? ""
                       : !layouts[PLG_GOOD] == !layouts[PLG_BAD]
                           ? "; to transpose them, give --good-layout and --bad-layout"
                       : layouts[PLG_BAD] ? "; to transpose them, give --good-layout"
                                          : "; to transpose them, give --bad-layout";
    char *problem =
        plg_cli_format("%s and %s have different shapes, %s and %s%s", dumps->places[PLG_GOOD],
                       dumps->places[PLG_BAD], good, bad, hint);
    free(good);
    free(bad);
    return problem;
}

char *plg_open_dumps(struct plg_dumps *dumps, const struct plg_diff *diff,
                     const struct plg_pair *pair)
{
    *dumps = (struct plg_dumps){.readers = {{.input = -1}, {.input = -1}}};
    char *problem = NULL;
    for (int side = 0; side < PLG_SIDES; side++) {
        if ((problem = open_side(&dumps->readers[side], diff, side, pair->lines[side],
                                 &dumps->places[side], dumps->layouts[side]))) {
            return problem;
        }
    }
    if (!plg_has_arrays(diff) &&
        plg_is_same_file(&dumps->readers[PLG_GOOD].facts, &dumps->readers[PLG_BAD].facts)) {
        return plg_cli_format("both runs name the same file, %s; give each run its own dump_dir",
                              dumps->places[PLG_GOOD]);
    }
    if (pair->views[PLG_BAD]) {
        match_views(&dumps->match, diff, pair);
    } else {
        problem = match_dumps(dumps);
    }
    finish_match(&dumps->match);
    return problem;
}

char *plg_read_dumps(struct plg_dumps *dumps, plg_piece_taker *take, void *user)
{
    int side = 0;
    const char *problem = read_pieces(dumps->readers, PLG_SIDES, &dumps->match, take, user, &side);
    return problem ? plg_cli_format("%s: %s", dumps->places[side], problem) : NULL;
}

void plg_close_dumps(struct plg_dumps *dumps)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        plg_close_array(&dumps->readers[side]);
        free(dumps->places[side]);
    }
}

/* The index is in the bad array's shape, or in that of a view, and has `rank` numbers. */
static char *describe_worst(const struct plg_dumps *dumps, int rank, const struct measurement *m)
{
    uint64_t index[PLG_ARRAY_MAX_RANK] = {0};
    for (int a = 0; a < dumps->match.rank; a++) {
        const struct plg_shared_axis *axis = &dumps->match.axes[a];
        index[axis->dimension] = plg_index_along(axis, m->worst_position);
    }
    char text[21 * PLG_ARRAY_MAX_RANK + 1] = "", *out = text;
    for (int d = 0; d < rank; d++) {
        out += sprintf(out, "%s%" PRIu64, d ? "," : "", index[d]);
    }
    return plg_cli_format("[%s]: %s -> %s", text, m->worst_values[PLG_GOOD],
                          m->worst_values[PLG_BAD]);
}

static char *check_hash(struct plg_dumps *dumps, int side, const struct plg_diff_run *run,
                        const struct plg_logged_tensor *tensor)
{
    struct plg_array_reader *reader = &dumps->readers[side];
    const char *problem = reader->hashes ? plg_hash_array(reader) : NULL;
    if (problem) {
        return plg_cli_format("%s: %s", dumps->places[side], problem);
    }
    if (reader->hashes && tensor->hash && tensor->file_is_hashed &&
        (strlen(tensor->hash) < strlen("xxh3:") ||
         strtoull(tensor->hash + strlen("xxh3:"), NULL, 16) != reader->hash)) {
        return plg_cli_format("%s does not have the hash in %s, so it is of another run",
                              dumps->places[side], run->name);
    }
    return NULL;
}

static bool is_wide_integer(const struct plg_array_format *format)
{
    const struct plg_dtype *type = plg_dtype_of(format->dtype);
    return !plg_is_float(type) && type->bits >= 32;
}

/* Reads the dumps again without the elements that look masked. They are, if all the others are far
 * from that level, and the new measurement then takes the place of the old. */
static void leave_out_masks(struct measurement *m, const struct plg_diff *diff,
                            const struct plg_pair *pair)
{
    struct measurement rest = {.tolerance = m->tolerance, .skips_masks = true};
    struct plg_dumps dumps;
    char *problem = plg_open_dumps(&dumps, diff, pair);
    problem = problem ? problem : plg_read_dumps(&dumps, measure_piece, &rest);
    if (!problem && 10 * rest.sums.largest_good < -PLG_MASK_LEVEL) {
        *m = rest;
    }
    free(problem);
    plg_close_dumps(&dumps);
}

static char *measure_dumps(struct plg_dump_result *result, struct plg_dumps *dumps,
                           const struct plg_diff *diff, const struct plg_pair *pair,
                           const struct plg_logged_tensor tensors[PLG_SIDES])
{
    struct plg_array_reader *good = &dumps->readers[PLG_GOOD], *bad = &dumps->readers[PLG_BAD];
    /* Token 50255 is not close to token 50256. A quantized tensor is dumped as floats. */
    const bool ids = is_wide_integer(&good->format) || is_wide_integer(&bad->format);
    const struct plg_tolerance for_ids = {.absolute = diff->tolerance.absolute};
    struct measurement measurement = {.tolerance = ids ? for_ids : diff->tolerance};
    for (int side = 0; side < PLG_SIDES; side++) {
        dumps->readers[side].hashes = tensors[side].hash && !pair->rows[side];
    }
    char *problem = plg_read_dumps(dumps, measure_piece, &measurement);
    for (int side = 0; side < PLG_SIDES && !problem; side++) {
        problem = check_hash(dumps, side, &diff->runs[side], &tensors[side]);
    }
    if (problem) {
        return problem;
    }
    if (measurement.sums.largest_error > 0 && may_have_mask(&measurement)) {
        leave_out_masks(&measurement, diff, pair);
    }
    result->error = error_of(&measurement);
    result->error.ids = ids;
    if (dumps->match.fits_either && plg_has_arrays(diff) && result->error.nmse > NMSE_OF_DISORDER) {
        const int side = *dumps->layouts[PLG_GOOD] ? PLG_BAD : PLG_GOOD;
        return plg_cli_format("%s may have its channels first or last; give --%s-layout",
                              dumps->places[side], plg_side_name(side));
    }
    const int rank = pair->views[PLG_BAD] ? dumps->match.rank : bad->format.rank;
    result->worst = measurement.beyond ? describe_worst(dumps, rank, &measurement) : NULL;
    result->transposed = dumps->match.transposed;
    result->padded = dumps->match.padded;
    result->same_bytes = good->hashes && bad->hashes && good->hash == bad->hash &&
                         good->format.dtype == bad->format.dtype;
    return NULL;
}

void plg_compare_dumps(struct plg_dump_result *result, const struct plg_diff *diff,
                       const struct plg_pair *pair,
                       const struct plg_logged_tensor tensors[PLG_SIDES])
{
    struct plg_dumps dumps;
    result->problem = plg_open_dumps(&dumps, diff, pair);
    if (!result->problem) {
        result->problem = measure_dumps(result, &dumps, diff, pair, tensors);
    }
    for (int side = 0; side < PLG_SIDES && (dumps.fit == PLG_DOES_NOT_FIT || result->padded);
         side++) {
        result->shapes[side] = plg_shape_text(&dumps.readers[side].format);
    }
    plg_close_dumps(&dumps);
}

void plg_clear_dump_result(struct plg_dump_result *result)
{
    free(result->problem);
    free(result->worst);
    free(result->shapes[PLG_GOOD]);
    free(result->shapes[PLG_BAD]);
    *result = (struct plg_dump_result){0};
}
