/* Pairs the tensors that names have not, by their values:
 *
 * 1. The shapes of the two sides suggest views of each tensor: whole, transposed, without padding,
 *    or cut into a row for each token.
 * 2. Each row gets a sketch of 64 numbers. The distance between two sketches is close to that
 *    between their rows (this is a count sketch), so no file is read again in the search.
 * 3. Rows are sorted by the signs of their sketches, and compared with their neighbours only. Two
 *    that are clearly each other's nearest are a match.
 * 4. A port repeats its steps for each token, so the matches of some tokens give the pairs of
 *    those that have none.
 * 5. It also repeats its steps for each layer, so the pairs of some layers give those of the rest.
 * 6. Where partners stop, the order of the two runs suggests which tensor has been ruined. */
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/elements.h"
#include "tool/diff/pairing.h"
#include "tool/diff/runs.h"
#include "tool/reader/elements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SKETCH_SIZE = 64, MAX_VIEWS = 16, FEWEST_ELEMENTS = 4 };
/* A match is this many times nearer than the next best, and unrelated values would come as near in
 * no more than this share of all comparisons of two runs. */
#define CLEAR_MARGIN 2
#define CHANCE 1e-4
/* A match gives way to one that is this many times nearer. */
enum { FAR_CLOSER = 10 };

/* The tensors of one side that have the same dimensions. */
struct shape {
    struct plg_view whole;
    uint64_t count, count_on_other_side;
    uint32_t views[MAX_VIEWS], view_count;
};

struct tensor {
    uint32_t line, shape;
    uint32_t first_row, row_count; /* of all its views */
    uint32_t kind;                 /* the same name but for digits, call site and size */
    uint32_t view;                 /* by which it is paired */
    bool paired, is_input;
};

struct row {
    float sketch[SKETCH_SIZE];
    double mean, energy; /* of the elements; the sketch's sum of squares */
    uint64_t size, signs;
    uint32_t tensor, view, index;
    uint32_t original; /* the first row with the same values, which may be this one */
    uint32_t nearest;  /* on the other side */
    float distance, next_distance;
    bool varies, matched, paired;
};

struct side {
    struct PLG_LIST(struct shape) shapes;
    struct PLG_LIST(struct tensor) tensors;
    struct PLG_LIST(struct row) rows;
};

struct match {
    uint32_t rows[PLG_SIDES];
};

struct search {
    struct plg_diff *diff;
    struct side sides[PLG_SIDES];
    struct plg_ids view_ids, kind_ids, size_ids;
    size_t first_view;
    /* For each size of a row, the sketch of that many ones. */
    struct PLG_LIST(float *) ones;
    struct PLG_LIST(struct match) matches, pairs;
};

static uint64_t hash_bytes(const void *bytes, size_t size)
{
    return plg_hash_text((struct plg_slice){bytes, size});
}

static bool is_free(const struct plg_diff_line *line)
{
    return line->has_dump && line->partner == PLG_NO_ID && line->pairing <= PLG_BY_NAME;
}

static bool has_free_tensor(const struct plg_diff_run *run)
{
    for (size_t i = 0; i < run->lines.count; i++) {
        if (is_free(&run->lines.items[i])) {
            return true;
        }
    }
    return false;
}

static void list_tensors(struct search *s, int side)
{
    const struct plg_diff_run *run = &s->diff->runs[side];
    struct side *own = &s->sides[side];
    struct plg_ids shape_ids = {0};
    for (uint32_t i = 0; i < run->lines.count; i++) {
        if (!is_free(&run->lines.items[i])) {
            continue;
        }
        struct plg_array_reader reader;
        struct plg_view whole;
        char *problem = plg_open_compared_tensor(&reader, s->diff, side, i);
        if (problem) {
            *PLG_APPEND(&s->diff->unreadable) = problem;
        } else if (plg_view_whole(&whole, &reader.format)) {
            bool fresh;
            const uint32_t shape = plg_id_of(&shape_ids, hash_bytes(&whole, sizeof whole), &fresh);
            if (fresh) {
                *PLG_APPEND(&own->shapes) = (struct shape){.whole = whole};
            }
            const uint64_t site =
                plg_hash_more(plg_kind_of(s->diff, side, i), run->lines.items[i].caller);
            const uint64_t kind = plg_hash_more(site, whole.extents[whole.rank - 1]);
            *PLG_APPEND(&own->tensors) =
                (struct tensor){.line = i,
                                .shape = shape,
                                .kind = plg_id_of(&s->kind_ids, kind, NULL),
                                .is_input = side == PLG_GOOD && plg_is_module_input(s->diff, i)};
        }
        plg_close_array(&reader);
    }
    plg_free_ids(&shape_ids);
}

/* --- 1. Views. */

static void add_view(struct search *s, struct shape *shape, const struct plg_view *view)
{
    if (plg_row_size(view) < FEWEST_ELEMENTS || shape->view_count == MAX_VIEWS) {
        return;
    }
    bool fresh;
    const uint32_t id = (uint32_t)s->first_view + 1 +
                        plg_id_of(&s->view_ids, hash_bytes(view, sizeof *view), &fresh);
    if (fresh) {
        *PLG_APPEND(&s->diff->views) = *view;
    }
    for (uint32_t i = 0; i < shape->view_count; i++) {
        if (shape->views[i] == id) {
            return;
        }
    }
    shape->views[shape->view_count++] = id;
}

/* Whether joining neighbouring axes of one view gives the extents of another, of the same size. */
static bool reshapes_to(const struct plg_view *view, const struct plg_view *other)
{
    uint64_t a = 0;
    for (uint64_t o = 0; o < other->rank; o++) {
        uint64_t joined = 1;
        while (a < view->rank && joined < other->extents[o]) {
            joined *= view->extents[a++];
        }
        if (joined != other->extents[o]) {
            return false;
        }
    }
    return true;
}

/* Whether an order of the axes moves the channels from before the last two axes to behind them, or
 * back. */
static bool moves_channels(const uint64_t *order, uint64_t rank)
{
    const uint64_t first = rank < 3 ? 0 : rank - 3, count = rank - first;
    bool forth = true, back = true;
    for (uint64_t a = 0; a < rank; a++) {
        forth &= order[a] == (a < first ? a : first + (a - first + 1) % count);
        back &= order[a] == (a < first ? a : first + (a - first + count - 1) % count);
    }
    return forth || back;
}

/* Where the shapes fit as they are, only channels may have moved. Any other order is a bug. */
static void add_transposed(struct search *s, struct shape *shape, const struct plg_view *view,
                           const struct plg_view *other)
{
    const bool fits = reshapes_to(view, other);
    uint64_t codes = 1;
    for (uint64_t a = 0; a < view->rank; a++) {
        codes *= view->rank;
    }
    for (uint64_t code = 0; code < codes; code++) {
        struct plg_view turned = *view;
        uint64_t order[PLG_VIEW_MAX_RANK] = {0}, used = 0;
        for (uint64_t a = 0, rest = code; a < view->rank; a++, rest /= view->rank) {
            order[a] = rest % view->rank;
            used |= 1U << order[a];
            turned.extents[a] = view->extents[order[a]];
            turned.steps[a] = view->steps[order[a]];
        }
        if (used + 1 == 1U << view->rank && reshapes_to(&turned, other) &&
            (!fits || (moves_channels(order, view->rank) && view->rank + (other->rank == 1) > 2))) {
            add_view(s, shape, &turned);
        }
    }
}

/* Some ways to cut `view` into rows like `other` are tried only if the partner's side has enough
 * tensors of that shape to spare. */
static void relate_rare_cuts(struct search *s, struct shape *shape, const struct plg_view *view,
                             struct shape *partner, const struct plg_view *other)
{
    struct plg_view cuts[PLG_VIEW_MAX_RANK];
    size_t count = 0;
    for (uint64_t a = 0; a + 1 < view->rank; a++) {
        cuts[count++] = plg_cut_into_rows(view, a);
    }
    if (view->rank == 2 && view->extents[0] != view->extents[1]) {
        /* The tokens come last, as in a conv1d. */
        cuts[count++] = plg_cut_into_rows(view, 1);
    } else if (view->rank == 3 && view->steps[0] == view->extents[1] * view->steps[1]) {
        /* The rows of all heads, as a kernel for one row of a softmax makes them. */
        cuts[count] = plg_cut_into_rows(&cuts[0], 0);
        cuts[count++].row_count *= view->extents[0];
    }
    for (const struct plg_view *rows = cuts; rows < cuts + count; rows++) {
        if (plg_row_size(rows) == plg_row_size(other) &&
            partner->count >= partner->count_on_other_side + rows->row_count) {
            add_view(s, shape, rows);
            add_view(s, partner, other);
        }
    }
}

/* Adds the views by which `view`, of `shape`, could hold the values of `other`, of `partner`. */
static void relate(struct search *s, struct shape *shape, const struct plg_view *view,
                   struct shape *partner, const struct plg_view *other, bool may_transpose)
{
    const uint64_t size = plg_row_size(view), other_size = plg_row_size(other);
    if (size == other_size) {
        add_view(s, shape, view);
        add_view(s, partner, other);
    }
    if (size == other_size && view->rank > 1 && view->rank + may_transpose > other->rank) {
        add_transposed(s, shape, view, other);
    }
    relate_rare_cuts(s, shape, view, partner, other);
    /* Where both sides have both shapes, it takes the counts to show that one is a batch. */
    const bool may_cut = !(shape->count_on_other_side && partner->count_on_other_side);
    for (uint64_t a = 0; may_cut && a + 1 < view->rank; a++) {
        const struct plg_view rows = plg_cut_into_rows(view, a);
        if (plg_row_size(&rows) == other_size) {
            add_view(s, shape, &rows);
            add_view(s, partner, other);
        } else if (other->rank == 2 && size > other_size &&
                   plg_row_size(&rows) == other->extents[1]) {
            /* The other has some of the tokens, as the prompt does. */
            const struct plg_view other_rows = plg_cut_into_rows(other, 0);
            add_view(s, shape, &rows);
            add_view(s, partner, &other_rows);
        }
    }
    if (view->rank > 2 && view->rank == other->rank && size > other_size &&
        !partner->count_on_other_side &&
        size / view->extents[0] == other_size / other->extents[0] &&
        view->extents[1] == other->extents[1] && view->extents[1] != view->extents[2]) {
        /* The same, where both have their heads apart. Square rows are taken for pictures. */
        const struct plg_view rows = plg_cut_into_rows(view, 0),
                              other_rows = plg_cut_into_rows(other, 0);
        add_view(s, shape, &rows);
        add_view(s, partner, &other_rows);
    }
}

static void relate_without_padding(struct search *s, struct shape *shape, struct shape *partner)
{
    const struct plg_view *whole = &shape->whole, *other = &partner->whole;
    for (uint64_t a = 0; a < whole->rank; a++) {
        for (uint64_t o = 0; o < other->rank; o++) {
            if (plg_is_padding(other->extents[o], whole->extents[a])) {
                struct plg_view used = *whole;
                used.extents[a] = other->extents[o];
                used.padding = plg_row_size(whole) - plg_row_size(&used);
                relate(s, shape, &used, partner, other, true);
                relate(s, partner, other, shape, &used, false);
            }
        }
    }
}

static void choose_views(struct search *s)
{
    enum { FIND_SHARED, AS_THEY_ARE, WITHOUT_PADDING, ROUNDS };
    const struct side *goods = &s->sides[PLG_GOOD], *bads = &s->sides[PLG_BAD];
    for (struct side *own = s->sides; own < s->sides + PLG_SIDES; own++) {
        for (size_t t = 0; t < own->tensors.count; t++) {
            own->shapes.items[own->tensors.items[t].shape].count++;
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t g = 0; g < goods->shapes.count; g++) {
            for (size_t b = 0; b < bads->shapes.count; b++) {
                struct shape *good = &goods->shapes.items[g], *bad = &bads->shapes.items[b];
                if (round == FIND_SHARED &&
                    !memcmp(good->whole.extents, bad->whole.extents, sizeof bad->whole.extents)) {
                    good->count_on_other_side = bad->count;
                    bad->count_on_other_side = good->count;
                } else if (round == AS_THEY_ARE) {
                    relate(s, good, &good->whole, bad, &bad->whole, true);
                    relate(s, bad, &bad->whole, good, &good->whole, false);
                } else if (round == WITHOUT_PADDING &&
                           !(good->count_on_other_side && bad->count_on_other_side)) {
                    relate_without_padding(s, good, bad);
                    relate_without_padding(s, bad, good);
                }
            }
        }
    }
}

/* --- 2. Sketches. Element i is added to number i % 64, with a sign that looks random. */

enum { SIGN_BITS = 12 };

/* The signs of the 64 elements from 64 * `block` on. */
static const float *signs_of_block(uint64_t block)
{
    static float signs[(1 << SIGN_BITS) + SKETCH_SIZE];
    for (size_t i = signs[0] == 0 ? 0 : SIZE_MAX; i < sizeof signs / sizeof *signs; i++) {
        signs[i] = hash_bytes(&(uint64_t){i}, sizeof(uint64_t)) >> 63 ? 1 : -1;
    }
    return signs + (block * 0x9e3779b97f4a7c15U >> (64 - SIGN_BITS));
}

/* Masks, infinities and NaN count as 0. */
static inline float usable(float value)
{
    const int within = (int)(value > (float)PLG_MASK_LEVEL) & (int)(value < 1e30F);
    return within ? value : 0;
}

static void add_to_sketch(struct row *row, uint64_t position, const float *restrict values,
                          size_t count)
{
    float sketch[SKETCH_SIZE], sums[SKETCH_SIZE] = {0};
    memcpy(sketch, row->sketch, sizeof sketch);
    for (size_t length; count; count -= length, values += length, position += length) {
        const size_t start = position % SKETCH_SIZE;
        const float *signs = signs_of_block(position / SKETCH_SIZE);
        length = count < SKETCH_SIZE - start ? count : SKETCH_SIZE - start;
        if (length == SKETCH_SIZE) {
            /* A fixed count lets the compiler use vector instructions. */
            for (size_t i = 0; i < SKETCH_SIZE; i++) {
                const float value = usable(values[i]);
                sketch[i] += value * signs[i];
                sums[i] += value;
            }
            continue;
        }
        for (size_t i = 0; i < length; i++) {
            sketch[start + i] += usable(values[i]) * signs[start + i];
            sums[i] += usable(values[i]);
        }
    }
    memcpy(row->sketch, sketch, sizeof sketch);
    double sum = 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++) {
        sum += (double)sums[i];
    }
    row->mean += sum / (double)row->size;
}

/* The user is the view's first row. Until its sketch is whole, a row's `distance` holds its first
 * value, to see whether it varies. */
static void sketch_piece(void *user, const struct plg_piece *piece)
{
    static float floats[PLG_PIECE_MAX];
    const float *values = floats;
    if (plg_fits_float(piece->dtypes[PLG_GOOD])) {
        values =
            plg_as_floats(piece->dtypes[PLG_GOOD], piece->elements[PLG_GOOD], piece->count, floats);
    } else {
        double room[PLG_PIECE_MAX];
        const double *wide =
            plg_as_doubles(piece->dtypes[PLG_GOOD], piece->elements[PLG_GOOD], piece->count, room);
        for (size_t i = 0; i < piece->count; i++) {
            floats[i] = fabs(wide[i]) < 1e30 ? (float)wide[i] : 0;
        }
    }
    struct row *rows = user;
    for (size_t at = 0, count; at < piece->count; at += count) {
        const uint64_t position = plg_position_of(piece, at), start = position % rows->size;
        struct row *row = rows + position / rows->size;
        count = plg_run_at(piece, at);
        count = count < row->size - start ? count : (size_t)(row->size - start);
        row->distance = start ? row->distance : usable(values[at]);
        for (size_t i = 0; i < count && !row->varies; i++) {
            row->varies = usable(values[at + i]) != row->distance;
        }
        add_to_sketch(row, start, values + at, count);
    }
}

/* The sketch of the row less its mean, which any two rows might share. */
static void centre(struct search *s, const struct row *row, double centred[SKETCH_SIZE])
{
    bool fresh;
    const uint32_t id = plg_id_of(&s->size_ids, plg_hash_more(0, row->size), &fresh);
    if (fresh) {
        float *ones = *PLG_APPEND(&s->ones) = plg_filled(SKETCH_SIZE, sizeof *ones, 0);
        for (uint64_t first = 0; first < row->size; first += SKETCH_SIZE) {
            const float *signs = signs_of_block(first / SKETCH_SIZE);
            for (size_t i = 0; i < SKETCH_SIZE && first + i < row->size; i++) {
                ones[i] += signs[i];
            }
        }
    }
    for (size_t i = 0; i < SKETCH_SIZE; i++) {
        centred[i] = (double)row->sketch[i] - row->mean * (double)s->ones.items[id][i];
    }
}

static void finish_sketch(struct search *s, struct row *row)
{
    double centred[SKETCH_SIZE];
    centre(s, row, centred);
    for (size_t i = 0; i < SKETCH_SIZE; i++) {
        row->signs = row->signs << 1 | (centred[i] > 0);
        row->energy += (double)row->sketch[i] * (double)row->sketch[i];
    }
    row->distance = row->next_distance = HUGE_VALF;
}

static void sketch_view(struct search *s, int side, uint32_t tensor, uint32_t view_id)
{
    struct side *own = &s->sides[side];
    const struct plg_view *view = plg_view_at(s->diff, view_id);
    const size_t first = own->rows.count;
    for (uint32_t i = 0; i < view->row_count; i++) {
        *PLG_APPEND(&own->rows) = (struct row){.size = plg_row_size(view),
                                               .tensor = tensor,
                                               .view = view_id,
                                               .index = i,
                                               .nearest = PLG_NO_ID};
    }
    struct plg_array_reader reader;
    const uint32_t line = own->tensors.items[tensor].line;
    char *failure = plg_open_compared_tensor(&reader, s->diff, side, line);
    const char *problem =
        failure ? NULL : plg_read_view(&reader, view, sketch_piece, own->rows.items + first);
    if (problem) {
        char *place = plg_label_place(s->diff, side, line);
        failure = plg_cli_format("%s: %s", place, problem);
        free(place);
    }
    if (failure) {
        *PLG_APPEND(&s->diff->unreadable) = failure;
        own->rows.count = first;
    }
    plg_close_array(&reader);
    for (size_t i = first; i < own->rows.count; i++) {
        finish_sketch(s, &own->rows.items[i]);
    }
}

/* A module often passes on its last child's output as it is. Such copies are one tensor. So is a
 * row that another tensor has at another index, as after a token is put in front. Equal rows of one
 * tensor are not copies: they are a token that came twice. */
static void find_copies(struct side *own)
{
    struct plg_ids ids = {0}, ids_at_any_index = {0};
    uint32_t *firsts = plg_filled(own->rows.count, sizeof *firsts, 0);
    uint32_t *firsts_at_any_index = plg_filled(own->rows.count, sizeof *firsts, 0);
    for (uint32_t i = 0; i < own->rows.count; i++) {
        struct row *row = &own->rows.items[i];
        const uint64_t values =
            plg_hash_more(hash_bytes(row->sketch, sizeof row->sketch), row->size);
        bool fresh;
        uint32_t *first = &firsts_at_any_index[plg_id_of(&ids_at_any_index, values, &fresh)];
        *first = fresh ? i : *first;
        const uint32_t id = plg_id_of(&ids, plg_hash_more(values, row->index), &fresh);
        if (fresh) {
            firsts[id] = own->rows.items[*first].tensor == row->tensor ? i : *first;
        }
        row->original = firsts[id];
    }
    free(firsts);
    free(firsts_at_any_index);
    plg_free_ids(&ids);
    plg_free_ids(&ids_at_any_index);
}

static void sketch_side(struct search *s, int side)
{
    struct side *own = &s->sides[side];
    for (uint32_t t = 0; t < own->tensors.count; t++) {
        struct tensor *tensor = &own->tensors.items[t];
        const struct shape *shape = &own->shapes.items[tensor->shape];
        tensor->first_row = (uint32_t)own->rows.count;
        for (uint32_t v = 0; v < shape->view_count; v++) {
            sketch_view(s, side, t, shape->views[v]);
        }
        tensor->row_count = (uint32_t)own->rows.count - tensor->first_row;
    }
    find_copies(own);
}

/* --- 3. Matches. */

static struct row *row_at(const struct search *s, int side, uint32_t row)
{
    return &s->sides[side].rows.items[row];
}

static struct tensor *tensor_of(const struct search *s, int side, uint32_t row)
{
    return &s->sides[side].tensors.items[row_at(s, side, row)->tensor];
}

static uint64_t rows_in_view_of(const struct search *s, const struct row *row)
{
    return plg_view_at(s->diff, row->view)->row_count;
}

static bool can_pair(const struct search *s, const struct row *a, const struct row *b)
{
    return a->size == b->size &&
           plg_views_fit(plg_view_at(s->diff, a->view), plg_view_at(s->diff, b->view));
}

/* It is 0 for equal rows, and about 1 for unrelated ones. Lengths count little where the
 * directions agree, so that a row with a wrong factor stays nearer than the rows that are made from
 * it. Otherwise they count, since the input of a norm has nearly the direction of its output. */
static float distance_between(const struct row *a, const struct row *b)
{
    enum { LANES = 4 };
    double sums[LANES] = {0};
    for (size_t i = 0; i < SKETCH_SIZE; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += (double)a->sketch[i + lane] * (double)b->sketch[i + lane];
        }
    }
    const double product = sums[0] + sums[1] + sums[2] + sums[3];
    const double by_direction = 1 - product / sqrt(a->energy * b->energy);
    const double by_value = 1 - 2 * product / (a->energy + b->energy);
    return (float)(sqrt(fabs(by_direction * by_value)) + fabs(by_value) / 100);
}

/* Unrelated vectors of n numbers reach a correlation r with a chance of about (1 - r^2)^(n/2 - 1).
 * This asks whether that is too small to happen once in so many tries. */
static bool are_related(struct search *s, const struct row *a, const struct row *b, double tries)
{
    double x[SKETCH_SIZE], y[SKETCH_SIZE], xx = 0, yy = 0, xy = 0;
    centre(s, a, x);
    centre(s, b, y);
    for (size_t i = 0; i < SKETCH_SIZE; i++) {
        xx += x[i] * x[i];
        yy += y[i] * y[i];
        xy += x[i] * y[i];
    }
    const double numbers = (double)(a->size < SKETCH_SIZE ? a->size : SKETCH_SIZE);
    return a->varies && b->varies && xy > 0 &&
           tries * pow(fmax(0, 1 - xy / xx * xy / yy), numbers / 2 - 1) < CHANCE;
}

static void offer(struct row *row, uint32_t other, float distance)
{
    if (distance < row->distance) {
        row->next_distance = row->distance;
        row->distance = distance;
        row->nearest = other;
    } else if (other != row->nearest && distance < row->next_distance) {
        row->next_distance = distance;
    }
}

struct sorted_row {
    uint64_t size, signs;
    uint32_t row;
};

static int order_sorted_rows(const void *left, const void *right)
{
    const struct sorted_row *a = left, *b = right;
    return a->size != b->size     ? PLG_ORDER(a->size, b->size)
           : a->signs != b->signs ? PLG_ORDER(a->signs, b->signs)
                                  : PLG_ORDER(a->row, b->row);
}

/* Sorts by size, and then by the signs from the one at `turn` on. Returns the count. */
static size_t sort_rows(const struct side *own, unsigned turn, struct sorted_row *sorted)
{
    size_t count = 0;
    for (uint32_t i = 0; i < own->rows.count; i++) {
        const struct row *row = &own->rows.items[i];
        if (row->varies && row->original == i && row->energy > 0) {
            sorted[count++] = (struct sorted_row){
                row->size, row->signs << turn | row->signs >> (64 - turn) % 64, i};
        }
    }
    qsort(sorted, count, sizeof *sorted, order_sorted_rows);
    return count;
}

/* Near rows differ in few signs, so they are neighbours in at least one of several orders. A small
 * run can afford to look further. */
static void find_nearest(struct search *s)
{
    enum { TURN = 16, LEAST_REACH = 8, COMPARISONS = 1 << 17 };
    struct sorted_row *goods = plg_filled(s->sides[PLG_GOOD].rows.count, sizeof *goods, 0);
    struct sorted_row *bads = plg_filled(s->sides[PLG_BAD].rows.count, sizeof *bads, 0);
    for (unsigned turn = 0; turn < SKETCH_SIZE; turn += TURN) {
        const size_t good_count = sort_rows(&s->sides[PLG_GOOD], turn, goods);
        const size_t bad_count = sort_rows(&s->sides[PLG_BAD], turn, bads);
        const size_t reach = LEAST_REACH + COMPARISONS / (bad_count + 1);
        for (size_t b = 0, middle = 0; b < bad_count; b++) {
            while (middle < good_count && order_sorted_rows(&goods[middle], &bads[b]) < 0) {
                middle++;
            }
            struct row *bad = row_at(s, PLG_BAD, bads[b].row);
            for (size_t g = middle > reach ? middle - reach : 0;
                 g < good_count && g < middle + reach; g++) {
                if (goods[g].size == bad->size) {
                    struct row *good = row_at(s, PLG_GOOD, goods[g].row);
                    const float distance = distance_between(good, bad);
                    offer(good, bads[b].row, distance);
                    offer(bad, goods[g].row, distance);
                }
            }
        }
    }
    free(goods);
    free(bads);
}

static void find_matches(struct search *s)
{
    const double tries =
        (double)s->sides[PLG_GOOD].rows.count * (double)s->sides[PLG_BAD].rows.count;
    find_nearest(s);
    for (uint32_t b = 0; b < s->sides[PLG_BAD].rows.count; b++) {
        const struct row *bad = row_at(s, PLG_BAD, b);
        const struct row *good =
            bad->nearest == PLG_NO_ID ? NULL : row_at(s, PLG_GOOD, bad->nearest);
        if (good && good->nearest == b && can_pair(s, good, bad) &&
            CLEAR_MARGIN * bad->distance < fminf(good->next_distance, bad->next_distance) &&
            are_related(s, good, bad, tries)) {
            *PLG_APPEND(&s->matches) = (struct match){{bad->nearest, b}};
        }
    }
}

/* A tensor may match one dump as a whole, and others by its rows, as when a wrong sum is twice its
 * branch. The rows give way if the whole is clearly nearer. */
static void prefer_whole_matches(struct search *s)
{
    bool *has_whole = plg_filled(s->sides[PLG_GOOD].tensors.count, sizeof *has_whole, 0);
    float *distances = plg_filled(s->sides[PLG_GOOD].tensors.count, sizeof *distances, 0);
    for (size_t i = 0; i < s->matches.count; i++) {
        const struct row *good = row_at(s, PLG_GOOD, s->matches.items[i].rows[PLG_GOOD]);
        if (rows_in_view_of(s, good) == 1) {
            has_whole[good->tensor] = true;
            distances[good->tensor] = good->distance;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < s->matches.count; i++) {
        const struct row *good = row_at(s, PLG_GOOD, s->matches.items[i].rows[PLG_GOOD]);
        if (!has_whole[good->tensor] || rows_in_view_of(s, good) == 1 ||
            good->distance <= CLEAR_MARGIN * distances[good->tensor]) {
            s->matches.items[count++] = s->matches.items[i];
        }
    }
    s->matches.count = count;
    free(has_whole);
    free(distances);
}

/* Whether a far closer match follows in the bad run, but comes first in the good one. */
static bool is_too_early(const struct search *s, size_t at)
{
    enum { MATCHES_AHEAD = 16 };
    const struct row *good = row_at(s, PLG_GOOD, s->matches.items[at].rows[PLG_GOOD]);
    for (size_t i = at + 1; i < s->matches.count && i <= at + MATCHES_AHEAD; i++) {
        const struct row *later = row_at(s, PLG_GOOD, s->matches.items[i].rows[PLG_GOOD]);
        if (later->index == good->index && later->tensor < good->tensor &&
            (float)FAR_CLOSER * later->distance < good->distance) {
            return true;
        }
    }
    return false;
}

/* If a layer's output is ruined, the sum from before its last branch may be the nearest to the
 * reference's. That one comes too early, and its kind has had no partner in the layers before. */
static void drop_forerunners(struct search *s)
{
    enum { SEEN = 1, MATCHED = 2 };
    if (!s->diff->runs[PLG_GOOD].ordered || !s->diff->runs[PLG_BAD].ordered) {
        return;
    }
    uint8_t *kinds = plg_filled(s->kind_ids.count, sizeof *kinds, 0);
    const struct tensor *passed = s->sides[PLG_BAD].tensors.items;
    size_t count = 0;
    for (size_t i = 0; i < s->matches.count; i++) {
        const struct tensor *tensor = tensor_of(s, PLG_BAD, s->matches.items[i].rows[PLG_BAD]);
        for (; passed < tensor; passed++) {
            kinds[passed->kind] |= SEEN;
        }
        if (kinds[tensor->kind] != SEEN || !is_too_early(s, i)) {
            kinds[tensor->kind] |= MATCHED;
            s->matches.items[count++] = s->matches.items[i];
        }
    }
    s->matches.count = count;
    free(kinds);
}

static void add_pair(struct search *s, struct match match, enum plg_pairing basis)
{
    struct plg_pair *pair = PLG_APPEND(&s->diff->pairs);
    pair->basis = basis;
    for (int side = 0; side < PLG_SIDES; side++) {
        struct row *row = row_at(s, side, match.rows[side]);
        pair->lines[side] = tensor_of(s, side, match.rows[side])->line;
        pair->views[side] = row->view;
        pair->rows[side] = row->index;
        row->paired = true;
        if (basis == PLG_BY_VALUE) {
            s->diff->runs[side].lines.items[pair->lines[side]].pairing = PLG_IN_VIEWS;
        }
    }
}

static void mark_paired(struct search *s, struct match match, bool paired)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        struct row *row = row_at(s, side, match.rows[side]);
        struct tensor *tensor = tensor_of(s, side, match.rows[side]);
        row->paired = tensor->paired = paired;
        tensor->view = row->view;
    }
}

static void accept(struct search *s, struct match match)
{
    *PLG_APPEND(&s->pairs) = match;
    mark_paired(s, match, true);
}

/* --- 4. A token at a time against a batch. The other side's tensor for a layer and a position is
 * at the position's start plus the layer's offset. The matches vote for both. */

struct vote {
    uint32_t subject; /* a position or a layer */
    int64_t value;
    uint32_t match, position;
};

static int order_votes(const void *left, const void *right)
{
    const struct vote *a = left, *b = right;
    return a->subject != b->subject ? PLG_ORDER(a->subject, b->subject)
           : a->value != b->value   ? PLG_ORDER(a->value, b->value)
                                    : PLG_ORDER(a->match, b->match);
}

/* Sorts the votes, and gives one for the commonest value. There must be one. */
static struct vote count_votes(struct vote *votes, size_t count)
{
    size_t best = 0, most = 0;
    qsort(votes, count, sizeof *votes, order_votes);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && votes[end].value == votes[start].value) {
            end++;
        }
        best = end - start > most ? start : best;
        most = end - start > most ? end - start : most;
    }
    return votes[best];
}

#define UNKNOWN INT64_MIN

struct decoder {
    int batch; /* the side whose tensors have all the positions */
    struct PLG_LIST(struct vote) votes;
    struct vote *layers; /* by the batch's tensor; the value is the offset */
    int64_t *starts;     /* by position */
    uint32_t positions;
};

/* The votes are sorted by position, and their values are the other side's tensors. */
static void find_starts(const struct search *s, struct decoder *d)
{
    struct vote *ballot = plg_filled(d->votes.count, sizeof *ballot, 0);
    for (size_t position = 0, first = 0, end = 0; position < d->positions;
         position++, first = end) {
        size_t count = 0;
        for (; end < d->votes.count && d->votes.items[end].position == position; end++) {
            const struct vote *vote = &d->votes.items[end];
            const int64_t offset =
                d->layers[row_at(s, d->batch, s->matches.items[vote->match].rows[d->batch])->tensor]
                    .value;
            if (offset != UNKNOWN) {
                ballot[count++] = (struct vote){.value = vote->value - offset};
            }
        }
        const int64_t last = position ? d->starts[position - 1] : UNKNOWN;
        const int64_t stride = position > 1 && last != UNKNOWN && d->starts[position - 2] != UNKNOWN
                                   ? last - d->starts[position - 2]
                                   : 0;
        int64_t start = count                            ? count_votes(ballot, count).value
                        : last == UNKNOWN && end > first ? d->votes.items[first].value
                                                         : UNKNOWN;
        /* Once the runs have chosen other tokens, nothing matches, or some other position does. */
        if (last != UNKNOWN && (start < last || (stride && start >= last + 2 * stride))) {
            start = stride ? last + stride : UNKNOWN;
        }
        d->starts[position] = start;
        for (size_t i = first; i < end && start != UNKNOWN; i++) {
            const struct vote *vote = &d->votes.items[i];
            struct vote *layer =
                &d->layers[row_at(s, d->batch, s->matches.items[vote->match].rows[d->batch])
                               ->tensor];
            layer->value = layer->value == UNKNOWN ? vote->value - start : layer->value;
        }
    }
    free(ballot);
}

static void find_offsets(const struct search *s, struct decoder *d)
{
    size_t count = 0;
    for (size_t i = 0; i < d->votes.count; i++) {
        struct vote vote = d->votes.items[i];
        if (d->starts[vote.position] != UNKNOWN) {
            vote.subject = row_at(s, d->batch, s->matches.items[vote.match].rows[d->batch])->tensor;
            vote.value -= d->starts[vote.position];
            d->votes.items[count++] = vote;
        }
    }
    d->votes.count = count;
    qsort(d->votes.items, count, sizeof *d->votes.items, order_votes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t layer = d->votes.items[first].subject;
        while (end < count && d->votes.items[end].subject == layer) {
            end++;
        }
        d->layers[layer] = count_votes(d->votes.items + first, end - first);
    }
}

/* The free row of a tensor that can go with `other`: the one at `index`, or its only one. */
static uint32_t find_row(const struct search *s, int side, const struct tensor *tensor,
                         uint32_t index, const struct row *other)
{
    uint32_t best = PLG_NO_ID;
    for (uint32_t first = tensor->first_row, count; first < tensor->first_row + tensor->row_count;
         first += count) {
        count = (uint32_t)rows_in_view_of(s, row_at(s, side, first));
        const uint32_t at = count == 1 ? first : first + index;
        if (at < first + count && !row_at(s, side, at)->paired &&
            can_pair(s, row_at(s, side, at), other) &&
            (best == PLG_NO_ID || distance_between(row_at(s, side, at), other) <
                                      distance_between(row_at(s, side, best), other))) {
            best = at;
        }
    }
    return best;
}

/* The positions of a prompt have one start. A tensor that has only one of them, as its logits do,
 * has the last, so that goes first. */
static void pair_layer(struct search *s, const struct decoder *d, const struct vote *layer)
{
    const struct match *model = &s->matches.items[layer->match];
    const struct side *steps = &s->sides[!d->batch];
    const struct row *sample = row_at(s, d->batch, model->rows[d->batch]);
    const uint32_t kind = tensor_of(s, !d->batch, model->rows[!d->batch])->kind;
    const uint32_t count = (uint32_t)rows_in_view_of(s, sample);
    for (uint32_t position = count, first = count; position-- > 0;) {
        if (position < first) {
            for (first = position; first && d->starts[first - 1] == d->starts[position];) {
                first--;
            }
        }
        const int64_t at = d->starts[position] == UNKNOWN ? -1 : d->starts[position] + layer->value;
        if (at < 0 || (uint64_t)at >= steps->tensors.count ||
            steps->tensors.items[at].kind != kind) {
            continue;
        }
        struct match match = {{0}};
        match.rows[d->batch] = model->rows[d->batch] - sample->index + position;
        match.rows[!d->batch] = find_row(s, !d->batch, &steps->tensors.items[at], position - first,
                                         row_at(s, d->batch, match.rows[d->batch]));
        /* A row's own match counts for more than the rule, which experts, for one, do not follow.
         */
        const struct row *row =
            match.rows[!d->batch] == PLG_NO_ID ? NULL : row_at(s, !d->batch, match.rows[!d->batch]);
        if (row && (!row->matched || row_at(s, d->batch, row->nearest)->tensor == sample->tensor)) {
            accept(s, match);
        }
    }
}

/* A port may instead loop over the tokens within each layer, as encoders do. Then a layer's tensors
 * are evenly spaced, at a stride of its own. */
struct loop {
    struct vote layer; /* the value is the other side's tensor for position 0 */
    int64_t stride;
};
struct loops PLG_LIST(struct loop);

static size_t count_equal(const struct vote *votes, size_t count, int64_t value)
{
    size_t equal = 0;
    for (size_t i = 0; i < count; i++) {
        equal += votes[i].value == value;
    }
    return equal;
}

/* The votes are sorted by layer, and their values are the other side's tensors. Returns how many of
 * them the loops explain. */
static size_t find_loops(const struct vote *votes, size_t count, struct loops *loops)
{
    enum { FEWEST_TURNS = 3 }; /* any two are evenly spaced */
    struct vote *ballot = plg_filled(count, sizeof *ballot, 0);
    size_t explained = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t strides = 0;
        for (end++; end < count && votes[end].subject == votes[first].subject; end++) {
            const int64_t turns = (int64_t)votes[end].position - votes[end - 1].position;
            const int64_t span = votes[end].value - votes[end - 1].value;
            if (turns > 0 && span > 0 && span % turns == 0) {
                ballot[strides++] = (struct vote){.value = span / turns};
            }
        }
        const int64_t stride = strides ? count_votes(ballot, strides).value : 0;
        const size_t evenly_spaced = count_equal(ballot, strides, stride) + 1;
        if (evenly_spaced < FEWEST_TURNS) {
            continue;
        }
        explained += evenly_spaced;
        for (size_t i = first; i < end; i++) {
            ballot[i - first] = votes[i];
            ballot[i - first].value -= stride * votes[i].position;
        }
        const struct vote layer = count_votes(ballot, end - first);
        const size_t turns = count_equal(ballot, end - first, layer.value);
        /* If the rest could be another loop, as for another head, each match stands for itself. */
        if (turns >= FEWEST_TURNS && end - first - turns < FEWEST_TURNS) {
            *PLG_APPEND(loops) = (struct loop){layer, stride};
        }
    }
    free(ballot);
    return explained;
}

/* How many matches the starts and the offsets explain, once find_offsets has counted them. */
static size_t count_explained(const struct decoder *d)
{
    size_t explained = 0;
    for (size_t i = 0; i < d->votes.count; i++) {
        explained += d->votes.items[i].value == d->layers[d->votes.items[i].subject].value;
    }
    return explained;
}

static void follow_tokens(struct search *s, int batch)
{
    struct decoder d = {.batch = batch};
    const size_t layer_count = s->sides[batch].tensors.count;
    for (uint32_t i = 0; i < s->matches.count; i++) {
        const struct row *own = row_at(s, batch, s->matches.items[i].rows[batch]);
        const struct row *other = row_at(s, !batch, s->matches.items[i].rows[!batch]);
        const uint64_t count = rows_in_view_of(s, own);
        if (count > rows_in_view_of(s, other)) {
            *PLG_APPEND(&d.votes) = (struct vote){own->tensor, other->tensor, i, own->index};
            d.positions = count > d.positions ? (uint32_t)count : d.positions;
        }
    }
    if (!d.votes.count) {
        return;
    }
    qsort(d.votes.items, d.votes.count, sizeof *d.votes.items, order_votes);
    struct loops loops = {0};
    const size_t in_loops = find_loops(d.votes.items, d.votes.count, &loops);
    for (size_t i = 0; i < d.votes.count; i++) {
        d.votes.items[i].subject = d.votes.items[i].position;
    }
    qsort(d.votes.items, d.votes.count, sizeof *d.votes.items, order_votes);
    d.starts = plg_filled(d.positions, sizeof *d.starts, 0);
    d.layers = plg_filled(layer_count, sizeof *d.layers, 0);
    for (size_t i = 0; i < layer_count; i++) {
        d.layers[i].value = UNKNOWN;
    }
    find_starts(s, &d);
    find_offsets(s, &d);
    const bool has_loops = in_loops > count_explained(&d);
    for (size_t i = 0; !has_loops && i < layer_count; i++) {
        if (d.layers[i].value != UNKNOWN) {
            pair_layer(s, &d, &d.layers[i]);
        }
    }
    for (size_t i = 0; has_loops && i < loops.count; i++) {
        for (uint32_t position = 0; position < d.positions; position++) {
            d.starts[position] = position * loops.items[i].stride;
        }
        pair_layer(s, &d, &loops.items[i].layer);
    }
    free(loops.items);
    free(d.votes.items);
    free(d.starts);
    free(d.layers);
}

/* Takes the matches of whole tensors, or those of rows that follow no rule of a decoder. */
static void accept_the_rest(struct search *s, bool whole)
{
    for (size_t i = 0; i < s->matches.count; i++) {
        const struct match match = s->matches.items[i];
        bool vacant = true;
        for (int side = 0; side < PLG_SIDES; side++) {
            const struct row *row = row_at(s, side, match.rows[side]);
            const struct tensor *tensor = tensor_of(s, side, match.rows[side]);
            vacant &=
                rows_in_view_of(s, row) == 1
                    ? !tensor->paired
                    : !whole && !row->paired && (!tensor->paired || tensor->view == row->view);
        }
        if (vacant) {
            accept(s, match);
        }
    }
}

/* --- 5. Habits: in one layer as in another, a pair is followed by the same next pair. This holds
 * in whatever order the port takes its branches, and whatever else it dumps on the way. */

enum { GAP_REACH = 16 };

/* The way from a row of one pair to that of the next, on one side. */
struct move {
    int32_t tensors, rows; /* how many further on */
    uint32_t kind, view;   /* of the tensor there */
};

struct habit {
    struct move moves[PLG_SIDES];
    uint32_t count;
    double distances; /* the sum over the pairs that it has led to */
};

struct habits {
    struct plg_ids ids; /* by the kinds of the first pair, and a number that counts its habits */
    struct PLG_LIST(struct habit);
};

static int order_matches(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    return PLG_ORDER(a->rows[PLG_BAD], b->rows[PLG_BAD]);
}

static double distance_of(const struct search *s, struct match match)
{
    return (double)distance_between(row_at(s, PLG_GOOD, match.rows[PLG_GOOD]),
                                    row_at(s, PLG_BAD, match.rows[PLG_BAD]));
}

static uint64_t key_of_habit(const struct search *s, struct match pair, uint32_t number)
{
    const uint32_t key[] = {tensor_of(s, PLG_GOOD, pair.rows[PLG_GOOD])->kind,
                            tensor_of(s, PLG_BAD, pair.rows[PLG_BAD])->kind, number};
    return hash_bytes(key, sizeof key);
}

static void learn_habit(const struct search *s, struct habits *habits, struct match pair,
                        struct match next)
{
    struct habit seen = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct row *from = row_at(s, side, pair.rows[side]),
                         *to = row_at(s, side, next.rows[side]);
        seen.moves[side] = (struct move){
            (int32_t)to->tensor - (int32_t)from->tensor,
            rows_in_view_of(s, to) == 1 ? 0 : (int32_t)to->index - (int32_t)from->index,
            tensor_of(s, side, next.rows[side])->kind, to->view};
        if (abs(seen.moves[side].tensors) > GAP_REACH || abs(seen.moves[side].rows) > 1) {
            return;
        }
    }
    for (uint32_t number = 0; number < GAP_REACH; number++) {
        bool fresh;
        const uint32_t id = plg_id_of(&habits->ids, key_of_habit(s, pair, number), &fresh);
        if (fresh) {
            *PLG_APPEND(habits) = seen;
        }
        struct habit *habit = &habits->items[id];
        if (!memcmp(habit->moves, seen.moves, sizeof seen.moves)) {
            habit->count++;
            habit->distances += distance_of(s, next);
            return;
        }
    }
}

/* The row to which a move leads, or PLG_NO_ID if there is no such tensor. */
static uint32_t follow_move(const struct search *s, int side, uint32_t row, struct move move)
{
    const struct side *own = &s->sides[side];
    const int64_t at = (int64_t)row_at(s, side, row)->tensor + move.tensors;
    if (at < 0 || (uint64_t)at >= own->tensors.count || own->tensors.items[at].kind != move.kind) {
        return PLG_NO_ID;
    }
    const struct tensor *tensor = &own->tensors.items[at];
    for (uint32_t first = tensor->first_row, count; first < tensor->first_row + tensor->row_count;
         first += count) {
        count = (uint32_t)rows_in_view_of(s, row_at(s, side, first));
        const int64_t index = count == 1 ? 0 : (int64_t)row_at(s, side, row)->index + move.rows;
        if (row_at(s, side, first)->view == move.view && index >= 0 && index < count) {
            return first + (uint32_t)index;
        }
    }
    return PLG_NO_ID;
}

/* Finds the pair that follows `pair` in the layers where it agrees best, and gives the mean of its
 * distances there. That is infinite if there is no such pair. */
static double predict(const struct search *s, const struct habits *habits, struct match pair,
                      struct match *best)
{
    double least = HUGE_VAL;
    *best = pair;
    for (uint32_t number = 0, id;
         (id = plg_find_id(&habits->ids, key_of_habit(s, pair, number))) < habits->count;
         number++) {
        const struct habit *habit = &habits->items[id];
        struct match next;
        for (int side = 0; side < PLG_SIDES; side++) {
            next.rows[side] = follow_move(s, side, pair.rows[side], habit->moves[side]);
        }
        if (habit->distances / habit->count < least && next.rows[PLG_GOOD] != PLG_NO_ID &&
            next.rows[PLG_BAD] != PLG_NO_ID) {
            least = habit->distances / habit->count;
            *best = next;
        }
    }
    return least;
}

/* If a sum is wrong, one of its terms may be nearer to the reference's sum than it is. The partner
 * that the other layers have takes its place, if theirs are far closer. */
static void correct_by_habit(struct search *s, const struct habits *habits)
{
    for (size_t i = 1; i < s->pairs.count; i++) {
        struct match *pair = &s->pairs.items[i], usual;
        if (FAR_CLOSER * predict(s, habits, pair[-1], &usual) < distance_of(s, *pair) &&
            usual.rows[PLG_GOOD] == pair->rows[PLG_GOOD] &&
            !tensor_of(s, PLG_BAD, usual.rows[PLG_BAD])->paired) {
            mark_paired(s, *pair, false);
            mark_paired(s, usual, true);
            *pair = usual;
        }
    }
}

/* --- 6. Gaps: bad tensors with no partner, between two that have one. */

struct gap {
    uint32_t first[PLG_SIDES], end[PLG_SIDES]; /* tensors */
    uint32_t position;
};

/* Whether each of its rows is one of an earlier tensor. */
static bool is_copy(const struct search *s, int side, const struct tensor *tensor, bool of_paired)
{
    for (uint32_t first = tensor->first_row, count; first < tensor->first_row + tensor->row_count;
         first += count) {
        count = (uint32_t)rows_in_view_of(s, row_at(s, side, first));
        bool copy = true;
        for (uint32_t i = first; i < first + count && copy; i++) {
            const uint32_t original = row_at(s, side, i)->original;
            copy = tensor_of(s, side, original) != tensor && row_at(s, side, i)->varies &&
                   (!of_paired || tensor_of(s, side, original)->paired);
        }
        if (copy) {
            return true;
        }
    }
    return false;
}

static double ratio_of(double a, double b)
{
    return a == b ? 1 : fmax(a / b, b / a);
}

/* What is known of a kind of bad tensor. */
enum { HAS_PARTNERS = 1, LACKS_PARTNERS = 2 };

/* The good row of the gap that suits a bad tensor best: the nearest that is related to it, or else
 * the one that is most like it in size and mean. Returns false if none has its shape.
 *
 * The port may have no dump of a module's input, so a gap offers that only to a kind of tensor
 * that has partners elsewhere. */
static bool find_candidate(struct search *s, const struct gap *gap, const struct tensor *tensor,
                           uint8_t kind, struct match *best, bool *related)
{
    double least = HUGE_VAL;
    *related = false;
    for (uint32_t b = tensor->first_row, count; b < tensor->first_row + tensor->row_count;
         b += count) {
        const struct row *bad = row_at(s, PLG_BAD, b);
        count = (uint32_t)rows_in_view_of(s, bad);
        for (uint32_t t = gap->first[PLG_GOOD];
             count == 1 && t < gap->end[PLG_GOOD] && t < gap->first[PLG_GOOD] + GAP_REACH; t++) {
            const struct tensor *other = &s->sides[PLG_GOOD].tensors.items[t];
            const uint32_t g = other->paired || (other->is_input && !(kind & HAS_PARTNERS))
                                   ? PLG_NO_ID
                                   : find_row(s, PLG_GOOD, other, gap->position, bad);
            if (g == PLG_NO_ID || !row_at(s, PLG_GOOD, g)->varies ||
                is_copy(s, PLG_GOOD, other, false)) {
                continue;
            }
            const struct row *good = row_at(s, PLG_GOOD, g);
            const bool is_related = are_related(s, good, bad, GAP_REACH);
            /* Distances are at most 2. The rows of a batch take the first, so that all agree. */
            const double unlike =
                fabs(good->mean - bad->mean) / sqrt(good->energy / (double)good->size) +
                fmin(1, 1 - 1 / ratio_of(good->energy, bad->energy)) / 4;
            const double cost = is_related ? (double)distance_between(good, bad)
                                : rows_in_view_of(s, good) > 1 || !isfinite(unlike) ? 3 + (double)t
                                                                                    : 3 + unlike;
            if (cost < least) {
                least = cost;
                *related = is_related;
                *best = (struct match){{g, b}};
            }
        }
    }
    return least < HUGE_VAL;
}

/* Whether a tensor is a copy or a near relative of one that has a partner, as a query after RoPE
 * is of the query before. A copy whose kind always has partners is a step that did nothing. */
static bool is_derived(struct search *s, uint32_t b, uint8_t kind)
{
    const struct row *bad = row_at(s, PLG_BAD, b);
    if (bad->original != b && bad->varies) {
        return kind != HAS_PARTNERS;
    }
    return bad->nearest != PLG_NO_ID && row_at(s, PLG_GOOD, bad->nearest)->paired &&
           are_related(s, row_at(s, PLG_GOOD, bad->nearest), bad, GAP_REACH);
}

/* Pairs the tensors that are related to a candidate, and by its place the first that is not. */
static void fill_gap(struct search *s, struct gap gap, const uint8_t *kinds)
{
    for (uint32_t t = gap.first[PLG_BAD], passed = 0; t < gap.end[PLG_BAD] && passed++ < GAP_REACH;
         t++) {
        const struct tensor *tensor = &s->sides[PLG_BAD].tensors.items[t];
        struct match match = {{0}};
        bool related;
        if (kinds[tensor->kind] == LACKS_PARTNERS ||
            !find_candidate(s, &gap, tensor, kinds[tensor->kind], &match, &related) ||
            (!related && is_derived(s, match.rows[PLG_BAD], kinds[tensor->kind])) ||
            (!s->pairs.count && !row_at(s, PLG_BAD, match.rows[PLG_BAD])->varies)) {
            continue;
        }
        related = related && CLEAR_MARGIN * distance_of(s, match) < 1 && s->pairs.count;
        add_pair(s, match, related ? PLG_BY_VALUE : PLG_BY_PLACE);
        if (!related) {
            return;
        }
        gap.first[PLG_GOOD] = row_at(s, PLG_GOOD, match.rows[PLG_GOOD])->tensor + 1;
        passed = 0;
    }
}

/* Fills a gap as the other layers do, up to the first pair whose tensors are not related. Returns
 * false if they have nothing to say. */
static bool fill_by_habit(struct search *s, const struct habits *habits, struct match pair,
                          uint32_t end)
{
    bool filled = false, related = true;
    for (struct match next; related; pair = next) {
        const double usual = predict(s, habits, pair, &next);
        /* If the error would rise here, the other layers must show that it need not. Otherwise
         * their pair may be a mere likeness. */
        if (usual == HUGE_VAL || (distance_of(s, next) > FAR_CLOSER * distance_of(s, pair) &&
                                  distance_of(s, next) < CLEAR_MARGIN * usual)) {
            break;
        }
        const struct row *good = row_at(s, PLG_GOOD, next.rows[PLG_GOOD]),
                         *bad = row_at(s, PLG_BAD, next.rows[PLG_BAD]);
        if (good->paired || bad->paired || bad->tensor >= end) {
            /* What the port makes on its usual way back to an earlier branch belongs to that. */
            const struct row *from = row_at(s, PLG_GOOD, pair.rows[PLG_GOOD]);
            return filled || (bad->tensor == end && good->index == from->index &&
                              good->tensor < from->tensor);
        }
        related = are_related(s, good, bad, GAP_REACH) && CLEAR_MARGIN * distance_of(s, next) < 1;
        add_pair(s, next, related ? PLG_BY_VALUE : PLG_BY_PLACE);
        filled = true;
    }
    return filled;
}

/* The gap after a pair. They are sorted by their bad rows. If the port now turns to a branch that
 * the reference has taken earlier, the gap ends where the two meet again. */
static struct gap gap_after(const struct search *s, size_t pair)
{
    struct gap gap = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        gap.first[side] = row_at(s, side, s->pairs.items[pair].rows[side])->tensor + 1;
        gap.end[side] = (uint32_t)s->sides[side].tensors.count;
        for (size_t i = pair + 1; i < s->pairs.count && i <= pair + GAP_REACH; i++) {
            const uint32_t next = row_at(s, side, s->pairs.items[i].rows[side])->tensor;
            if (side == PLG_BAD || next >= gap.first[side]) {
                gap.end[side] = next;
                break;
            }
        }
    }
    gap.position = row_at(s, PLG_GOOD, s->pairs.items[pair].rows[PLG_GOOD])->index;
    return gap;
}

static void fill_gaps(struct search *s, const struct habits *habits)
{
    struct gap start = {.end = {(uint32_t)s->sides[PLG_GOOD].tensors.count,
                                (uint32_t)s->sides[PLG_BAD].tensors.count}};
    for (int side = 0; s->pairs.count && side < PLG_SIDES; side++) {
        start.end[side] = row_at(s, side, s->pairs.items[0].rows[side])->tensor;
    }
    uint8_t *kinds = plg_filled(s->kind_ids.count, sizeof *kinds, 0);
    for (size_t i = 0; i < s->pairs.count; i++) {
        kinds[tensor_of(s, PLG_BAD, s->pairs.items[i].rows[PLG_BAD])->kind] |= HAS_PARTNERS;
    }
    for (size_t i = 0; i < s->pairs.count; i++) {
        const struct gap gap = gap_after(s, i);
        /* A short gap with nothing to offer shows that the reference does not have such tensors. */
        for (uint32_t t = gap.first[PLG_BAD];
             t < gap.end[PLG_BAD] && gap.end[PLG_BAD] - gap.first[PLG_BAD] < GAP_REACH; t++) {
            const struct tensor *tensor = &s->sides[PLG_BAD].tensors.items[t];
            struct match match = {{0}};
            bool related;
            kinds[tensor->kind] |=
                gap.end[PLG_GOOD] < s->sides[PLG_GOOD].tensors.count &&
                        !find_candidate(s, &gap, tensor, kinds[tensor->kind], &match, &related)
                    ? LACKS_PARTNERS
                    : 0;
        }
    }
    /* Habits are the better evidence, so they have the first choice of partners. */
    bool *filled = plg_filled(s->pairs.count, sizeof *filled, 0);
    for (size_t i = 0; i < s->pairs.count; i++) {
        filled[i] = fill_by_habit(s, habits, s->pairs.items[i], gap_after(s, i).end[PLG_BAD]);
    }
    fill_gap(s, start, kinds);
    for (size_t i = 0; i < s->pairs.count; i++) {
        if (!filled[i]) {
            fill_gap(s, gap_after(s, i), kinds);
        }
    }
    free(filled);
    free(kinds);
}

static void follow_order(struct search *s)
{
    struct habits habits = {0};
    if (s->pairs.count) {
        qsort(s->pairs.items, s->pairs.count, sizeof *s->pairs.items, order_matches);
    }
    for (size_t i = 1; i < s->pairs.count; i++) {
        learn_habit(s, &habits, s->pairs.items[i - 1], s->pairs.items[i]);
    }
    correct_by_habit(s, &habits);
    fill_gaps(s, &habits);
    plg_free_ids(&habits.ids);
    free(habits.items);
}

/* An array that repeats one that has a partner needs none. */
static void leave_out_copies(const struct search *s)
{
    const struct side *own = &s->sides[PLG_GOOD];
    struct plg_diff_run *run = &s->diff->runs[PLG_GOOD];
    for (size_t t = 0; run->container && t < own->tensors.count; t++) {
        struct plg_diff_line *line = &run->lines.items[own->tensors.items[t].line];
        if (is_free(line) && is_copy(s, PLG_GOOD, &own->tensors.items[t], true)) {
            line->pairing = PLG_LEFT_OUT;
        }
    }
}

void plg_pair_by_value(struct plg_diff *diff)
{
    if (!has_free_tensor(&diff->runs[PLG_GOOD]) || !has_free_tensor(&diff->runs[PLG_BAD])) {
        return;
    }
    struct search s = {.diff = diff, .first_view = diff->views.count};
    list_tensors(&s, PLG_GOOD);
    list_tensors(&s, PLG_BAD);
    choose_views(&s);
    sketch_side(&s, PLG_GOOD);
    sketch_side(&s, PLG_BAD);
    find_matches(&s);
    prefer_whole_matches(&s);
    drop_forerunners(&s);
    for (size_t i = 0; i < s.matches.count; i++) {
        for (int side = 0; side < PLG_SIDES; side++) {
            row_at(&s, side, s.matches.items[i].rows[side])->matched = true;
        }
    }
    follow_tokens(&s, PLG_GOOD);
    follow_tokens(&s, PLG_BAD);
    accept_the_rest(&s, true);
    accept_the_rest(&s, false);
    if (diff->runs[PLG_GOOD].ordered && diff->runs[PLG_BAD].ordered) {
        follow_order(&s);
    }
    for (size_t i = 0; i < s.pairs.count; i++) {
        add_pair(&s, s.pairs.items[i], PLG_BY_VALUE);
    }
    leave_out_copies(&s);

    for (struct side *own = s.sides; own < s.sides + PLG_SIDES; own++) {
        free(own->shapes.items);
        free(own->tensors.items);
        free(own->rows.items);
    }
    for (size_t i = 0; i < s.ones.count; i++) {
        free(s.ones.items[i]);
    }
    free((void *)s.ones.items);
    free(s.matches.items);
    free(s.pairs.items);
    plg_free_ids(&s.view_ids);
    plg_free_ids(&s.kind_ids);
    plg_free_ids(&s.size_ids);
}
