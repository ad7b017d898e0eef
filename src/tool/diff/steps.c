/* Finds the steps: the places where an error enters and lasts. Each layer is judged by the largest
 * error before it, and by whether the layers after it are right again. */
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Tensors that are this far apart have other inputs, or are not the same tensor. */
#define UNRELATED 0.1
/* Quantization starts with the first weights, which come within this many tensors. */
enum { FIRST_TENSORS = 4 };
/* A branch beside the wrong one may have this many tensors, which are right. */
enum { LONGEST_BRANCH = 8 };

/* No id is close to another, and an error larger than the values says no more than one as large. */
static double size_of(const struct plg_error *error)
{
    return error->ids && error->largest > 0 ? 1 : fmin(error->nmse, 1);
}

/* --- Layers and positions. */

struct place {
    uint64_t layer;
    uint32_t position, row;
};

static int order_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    return a->layer != b->layer         ? PLG_ORDER(a->layer, b->layer)
           : a->position != b->position ? PLG_ORDER(a->position, b->position)
                                        : PLG_ORDER(a->row, b->row);
}

/* A tensor that was cut into rows is a layer, and its rows are the positions. Pairs that values
 * made go by the order of the reference, since a doubtful one may be too early in the other run. */
static bool place_by_views(const struct plg_diff *diff, const struct plg_chart *chart,
                           struct place *places)
{
    size_t batches[PLG_SIDES] = {0}, by_value = 0;
    for (size_t i = 0; i < chart->rows.count; i++) {
        const struct plg_pair *pair = &chart->rows.items[i].pair;
        const uint64_t good = plg_count_rows(diff, pair, PLG_GOOD),
                       bad = plg_count_rows(diff, pair, PLG_BAD);
        batches[PLG_GOOD] += good > 1 && good >= bad;
        batches[PLG_BAD] += bad > good;
        by_value += pair->basis == PLG_BY_VALUE;
    }
    const int side = batches[PLG_BAD] > batches[PLG_GOOD];
    const bool cut = 2 * batches[side] > chart->rows.count;
    uint32_t *firsts = plg_filled(diff->runs[side].lines.count, sizeof *firsts, 0xff);
    for (uint32_t i = 0; i < chart->rows.count; i++) {
        const struct plg_pair *pair = &chart->rows.items[i].pair;
        uint32_t *first = &firsts[pair->lines[side]];
        *first = *first == PLG_NO_ID ? i : *first;
        const uint32_t position = !cut                                   ? 0
                                  : plg_count_rows(diff, pair, side) > 1 ? pair->rows[side]
                                  : i                                    ? places[i - 1].position
                                                                         : 0;
        places[i] = (struct place){by_value && diff->runs[side].ordered &&
                                           (cut || diff->runs[side].threads.count < 2)
                                       ? pair->lines[side]
                                   : cut ? *first
                                         : i,
                                   position, i};
    }
    free(firsts);
    return cut;
}

/* Names that repeat in a cycle, thread by thread, are the passes of a decoder or the frames of a
 * video. They are not if each cycle starts with the error that the last one ended with. */
static bool place_by_cycle(const struct plg_diff *diff, const struct plg_chart *chart,
                           struct place *places)
{
    const size_t count = chart->rows.count;
    struct place *order = plg_filled(count, sizeof *order, 0);
    size_t *border = plg_filled(count, sizeof *border, 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t line = chart->rows.items[i].pair.lines[diff->lead];
        order[i] = (struct place){diff->runs[diff->lead].lines.items[line].thread, 0, i};
    }
    qsort(order, count, sizeof *order, order_places);
    /* The period follows from the longest start that is also an end, as in Knuth, Morris and Pratt.
     */
    for (size_t i = 0; i < count; i++) {
        char *name = plg_name_tensor(diff, diff->lead,
                                     chart->rows.items[order[i].row].pair.lines[diff->lead]);
        order[i].layer = plg_hash_text(plg_slice_of(name));
        free(name);
        size_t length = i ? border[i - 1] : 0;
        while (length && order[length].layer != order[i].layer) {
            length = border[length - 1];
        }
        border[i] = length + (i && order[length].layer == order[i].layer);
    }
    const size_t period = count - border[count - 1];
    const double start = size_of(&chart->rows.items[order[0].row].error);
    bool cycles = period > 1 && 2 * period <= count;
    for (size_t i = period; cycles && i < count; i += period) {
        const double size = size_of(&chart->rows.items[order[i].row].error);
        if (size > UNRELATED) {
            break;
        }
        cycles = size <= fmax(PLG_RISE * start, PLG_FLOAT_ROUNDING);
    }
    for (size_t i = 0; cycles && i < count; i++) {
        places[order[i].row] = (struct place){i % period, (uint32_t)(i / period), order[i].row};
    }
    free(order);
    free(border);
    return cycles;
}

/* Gives the layer the mean NMSE of its rows before the inputs part, and the worst of the rest. */
static void sum_up_layer(const struct plg_findings *found, struct plg_chart_row *layer)
{
    double sum = 0, heavy = 0, gain = 0, counted = 0;
    uint64_t count = 0;
    layer->error = PLG_NO_ERROR;
    bool too_large = false;
    for (uint32_t i = 0; i < layer->member_count; i++) {
        const struct plg_chart_row *row = plg_member_row(found, layer, i);
        if (row->compared && row->position < found->parting) {
            layer->error = row->error.nmse >= layer->error.nmse ? row->error : layer->error;
            too_large |= row->error.too_large;
            sum += row->error.nmse;
            heavy += row->error.heavy;
            gain += row->error.gain;
            count += row->error.count;
            counted++;
        }
    }
    layer->compared = counted > 0;
    /* The largest error of one short row of many is at the end of its range by chance. */
    layer->error.clipped &= counted < 2 || layer->error.count >= PLG_MANY_ELEMENTS;
    layer->error.nmse = layer->compared ? sum / counted : 0;
    layer->error.heavy = layer->compared ? heavy / counted : 0;
    layer->error.gain = layer->compared ? gain / counted : 1;
    layer->error.count = count;
    layer->error.too_large = too_large;
}

static void find_layers(const struct plg_diff *diff, struct plg_findings *found)
{
    struct plg_chart *chart = &found->chart;
    struct place *places = plg_filled(chart->rows.count, sizeof *places, 0);
    const bool cut = place_by_views(diff, chart, places);
    const bool in_time =
        cut || (place_by_cycle(diff, chart, places) && diff->runs[diff->lead].threads.count < 2);
    qsort(places, chart->rows.count, sizeof *places, order_places);
    found->members = plg_cli_resize(found->members, chart->rows.count, sizeof *found->members);
    found->layers.rows.count = found->positions = 0;
    for (uint32_t i = 0; i < chart->rows.count; i++) {
        struct plg_chart_row *row = &chart->rows.items[places[i].row];
        found->members[i] = places[i].row;
        row->position = in_time ? places[i].position : 0;
        found->positions = row->position < found->positions ? found->positions : row->position + 1;
        if (!i || places[i].layer != places[i - 1].layer) {
            *PLG_APPEND(&found->layers.rows) =
                (struct plg_chart_row){.pair = row->pair, .first_member = i};
        }
        struct plg_chart_row *layer = &found->layers.rows.items[found->layers.rows.count - 1];
        layer->member_count++;
        layer->pair.basis = row->pair.basis == PLG_BY_PLACE ? layer->pair.basis : row->pair.basis;
    }
    free(places);
    const struct plg_chart_row *first = found->layers.rows.items;
    found->parting = PLG_NO_ID;
    for (uint32_t i = 0; found->layers.rows.count > 1 && i < first->member_count; i++) {
        const struct plg_chart_row *row = plg_member_row(found, first, i);
        if (size_of(&row->error) > UNRELATED) {
            found->parting = i && row->position ? row->position : PLG_NO_ID;
            break;
        }
    }
    for (size_t i = 0; i < found->layers.rows.count; i++) {
        sum_up_layer(found, &found->layers.rows.items[i]);
    }
}

/* --- Steps. */

/* What earlier layers have shown of the tensors with one name but for its digits. */
struct kind {
    bool was_right, was_harmless;
};

struct walk {
    const struct plg_diff *diff;
    struct plg_findings *found;
    uint32_t *kind_of; /* by layer */
    struct kind *kinds;
    size_t passed; /* tensors of numbers so far */
    bool has_bug;
    double nmse, heavy, peak, gain; /* the largest so far */
};

/* Whether the layers after this one are right again: most are and the last one is, or more than a
 * branch has, or those up to the next of its kind, which is wrong in the same way. Ids act at once,
 * and so does a module's input, so for them the next one tells. A branch that the port took
 * earlier cannot show by itself that an error is gone. */
static bool is_gone(const struct walk *w, size_t at)
{
    const struct plg_chart *layers = &w->found->layers;
    const double size = size_of(&layers->rows.items[at].error);
    const bool ids = layers->rows.items[at].error.ids;
    const int lead = w->diff->lead;
    /* Where its kind has been right, the pair is beyond doubt, and noise may hide what follows. */
    const double level =
        w->kinds[w->kind_of[at]].was_right && w->nmse > PLG_FLOAT_ROUNDING && !ids
            ? 0
            : fmin(fmax(PLG_RISE * w->nmse, PLG_FLOAT_ROUNDING), size / (PLG_RISE * PLG_RISE));
    const bool at_once =
        ids || plg_is_module_input(w->diff, layers->rows.items[at].pair.lines[PLG_GOOD]);
    size_t right = 0, wrong = 0, in_a_row = 0;
    bool followed = false; /* by a right tensor in the leading run's own order too */
    for (size_t i = at + 1; i < layers->rows.count && i < at + 8 * LONGEST_BRANCH; i++) {
        const struct plg_chart_row *layer = &layers->rows.items[i];
        const struct kind *kind = &w->kinds[w->kind_of[i]];
        if (!layer->compared || (kind->was_harmless && !kind->was_right)) {
            continue;
        }
        const bool is_right = size_of(&layer->error) <= level;
        if ((is_right && ++right > (at_once && i == at + 1 ? 0 : LONGEST_BRANCH)) ||
            (!is_right && w->kind_of[i] == w->kind_of[at] && in_a_row > 1)) {
            return true;
        }
        wrong += !is_right;
        followed |= is_right && layer->pair.lines[lead] > layers->rows.items[at].pair.lines[lead];
        in_a_row = is_right ? in_a_row + 1 : 0;
    }
    return followed && in_a_row > 0 && right > wrong;
}

/* The next layer that has a partner by more than its place, or NULL. */
static const struct plg_chart_row *next_layer(const struct plg_chart *layers, size_t at)
{
    while (++at < layers->rows.count) {
        if (layers->rows.items[at].compared && layers->rows.items[at].pair.basis != PLG_BY_PLACE) {
            return &layers->rows.items[at];
        }
    }
    return NULL;
}

/* The step at a layer, with its cause if the values prove one. Its row is the first that rises. */
static struct plg_step describe(const struct walk *w, size_t at)
{
    const struct plg_chart_row *layer = &w->found->layers.rows.items[at];
    const double level =
        fmin(fmax(PLG_RISE * w->nmse, PLG_FLOAT_ROUNDING), size_of(&layer->error) / 2);
    struct plg_step step = {
        .layer = at, .row = PLG_NO_ROW, .before = w->nmse, .nmse = layer->error.nmse};
    struct plg_pair *pairs = plg_filled(layer->member_count, sizeof *pairs, 0);
    size_t count = 0;
    uint32_t first = 0;
    for (; count < layer->member_count &&
           plg_member_row(w->found, layer, count)->position < w->found->parting;
         count++) {
        const struct plg_chart_row *row = plg_member_row(w->found, layer, count);
        pairs[count] = row->pair;
        if (step.row == PLG_NO_ROW && size_of(&row->error) >= level) {
            step.row = w->found->members[layer->first_member + count];
            first = (uint32_t)count;
        }
    }
    step.row = step.row == PLG_NO_ROW ? w->found->members[layer->first_member] : step.row;
    if (w->found->positions < 2 && count > 1) {
        /* These are the passes of several threads, which have no order. */
        pairs[0] = pairs[first];
        count = 1;
    }
    /* A few short rows of a larger tensor fit some pattern by chance. */
    const bool too_few = layer->error.count < PLG_MANY_ELEMENTS &&
                         layer->member_count < plg_count_rows(w->diff, &layer->pair, PLG_GOOD);
    if (!too_few) {
        step.cause = plg_find_cause(w->diff, pairs, count, w->nmse);
    }
    free(pairs);
    /* What holds for some positions may not hold for those between them, which have no partner. */
    const bool by_position = count > 1 || plg_count_rows(w->diff, &layer->pair, PLG_GOOD) > 1;
    if (count && by_position && plg_member_row(w->found, layer, count - 1)->position >= count) {
        free(step.cause.text);
        step.cause.text = NULL;
    } else if (!step.cause.text && fabs(layer->error.cosine) > 1 - PLG_FLOAT_ROUNDING &&
               layer->error.count > 8 &&
               plg_square(layer->error.gain - 1) > 0.99 * layer->error.nmse &&
               layer->member_count == 1) {
        /* The sums prove this much of a tensor that is too large to be loaded. */
        step.cause.text = plg_cli_format("a factor of %.6g", layer->error.gain);
        step.cause.pattern = true;
    }
    return step;
}

/* Whether the noise in a tensor's inputs can explain its error, whatever pattern that has.
 *
 * A product adds up the relative errors of its inputs, and an NMSE is the square of one. Noise
 * grows further at those few positions where a sum cancels or a norm divides by little, whereas a
 * wrong kernel is wrong at most of them. */
static bool is_inherited(const struct walk *w, size_t at)
{
    const struct plg_chart_row *layer = &w->found->layers.rows.items[at];
    const double carried = plg_square(PLG_MOST_INPUTS) * w->nmse;
    uint32_t beyond = 0;
    for (uint32_t i = 0; i < layer->member_count; i++) {
        beyond += size_of(&plg_member_row(w->found, layer, i)->error) > carried;
    }
    return w->nmse > PLG_FLOAT_ROUNDING && layer->member_count > 1 &&
           2 * beyond < layer->member_count;
}

/* Quantization spreads its error evenly, makes no more than 4 bits do, starts with the first
 * weights, and treats every layer alike. It also clips what lies outside a calibrated range. */
static bool is_noise(const struct walk *w, const struct plg_step *step, bool peaks)
{
    const struct plg_chart_row *layer = &w->found->layers.rows.items[step->layer];
    const struct plg_chart_row *next = next_layer(&w->found->layers, step->layer);
    const double size = size_of(&layer->error);
    const bool exact = w->nmse <= PLG_FLOAT_ROUNDING, late = w->passed >= FIRST_TENSORS;
    if (exact ? late || step->cause.uneven || size > PLG_FOUR_BIT_NOISE
              : size > fmax(PLG_FOUR_BIT_NOISE, PLG_RISE * w->nmse)) {
        return false;
    }
    if (!step->cause.text && is_inherited(w, step->layer)) {
        return true;
    }
    if (step->cause.pattern) {
        return step->cause.clamped || (layer->error.clipped && !exact);
    }
    /* A part of the network may have fewer bits, but not a single tensor, nor one layer alone. */
    const bool alone =
        w->kinds[w->kind_of[step->layer]].was_right || (next && 2 * next->error.nmse < size);
    return layer->error.clipped || !(peaks || (late && alone && size > 2 * PLG_RISE * w->nmse));
}

/* Whether the first pair of the runs is a mere likeness, as the sum of two embeddings is like each
 * of them. A first tensor that was really so far off would spoil one of the next few, unless a norm
 * undid its error; and such an error has a pattern. */
static bool is_false_start(const struct walk *w, size_t at)
{
    const struct plg_chart *layers = &w->found->layers;
    const struct plg_chart_row *layer = &layers->rows.items[at];
    const double size = size_of(&layer->error);
    if (w->passed || layer->pair.basis != PLG_BY_VALUE || layer->error.ids || size <= UNRELATED) {
        return false;
    }
    for (int i = 1; i < FIRST_TENSORS; i++) {
        layer = next_layer(layers, (size_t)(layer - layers->rows.items));
        if (!layer || PLG_RISE * PLG_RISE * size_of(&layer->error) > size) {
            return false;
        }
    }
    const struct plg_cause cause = describe(w, at).cause;
    free(cause.text);
    return !cause.pattern;
}

static void judge_layer(struct walk *w, size_t at)
{
    struct plg_findings *found = w->found;
    struct plg_chart_row *layer = &found->layers.rows.items[at];
    const struct plg_error *error = &layer->error;
    struct kind *kind = &w->kinds[w->kind_of[at]];
    const double size = size_of(error), gain = fmin(1, plg_square(error->gain - 1));
    const double peak = error->largest > 0 ? fmin(1, plg_square(error->largest / error->scale)) : 0;
    const bool exact = w->nmse <= PLG_FLOAT_ROUNDING, by_place = layer->pair.basis == PLG_BY_PLACE;
    /* A tensor of few elements has a large NMSE whenever they all happen to be small. */
    const double rise = (exact ? 4 * PLG_RISE * PLG_RISE : PLG_RISE) *
                        pow(1000, 1 / (double)(error->count + !error->count));
    /* A few wrong elements, or a wrong factor, show through noise that hides them in the NMSE. */
    const bool many = error->count >= PLG_MANY_ELEMENTS && w->passed;
    const double heavy = fmin(1, error->heavy);
    const bool peaks = many && !error->clipped && peak > PLG_FLOAT_ROUNDING * rise &&
                       (peak > 2 * PLG_RISE * fmax(fmax(w->peak, w->nmse), size) ||
                        (heavy > 2 * size && heavy > PLG_RISE * fmax(w->heavy, w->nmse)));
    const bool scaled = many && size > PLG_FLOAT_ROUNDING && error->cosine > 1 - UNRELATED &&
                        gain > size / 3 && gain > 2 * PLG_RISE * fmax(w->gain, w->nmse / 30);
    const bool rises = size > PLG_FLOAT_ROUNDING && size > rise * w->nmse;
    if (rises &&
        ((kind->was_harmless && !kind->was_right) || is_gone(w, at) || is_false_start(w, at))) {
        layer->unpaired = by_place || (layer->pair.basis == PLG_BY_VALUE && !kind->was_right);
        kind->was_harmless = true;
        if (!layer->unpaired && found->harmless.row == PLG_NO_ROW) {
            found->harmless = describe(w, at);
        }
        return;
    }
    /* After a bug, a tensor with no partner shows that the error lasts. */
    layer->unpaired = by_place && !w->has_bug;
    if (rises || (!by_place && (peaks || scaled))) {
        struct plg_step step = describe(w, at);
        const struct plg_chart_row *next = next_layer(&found->layers, at);
        step.noise =
            !by_place && is_noise(w, &step, peaks) && (!scaled || exact || step.cause.clamped);
        step.first = !w->passed;
        /* Partners that never start prove nothing. */
        const bool doubtful = by_place && !step.cause.pattern && step.first && !next;
        if (doubtful || (step.noise && !rises)) {
            free(step.cause.text);
        } else {
            layer->unpaired = false;
            w->has_bug |= !step.noise;
            *PLG_APPEND(&found->steps) = step;
        }
    }
    if (!layer->unpaired) {
        kind->was_right = true;
        w->passed += !error->ids;
        w->nmse = fmax(w->nmse, size);
        w->heavy = fmax(w->heavy, heavy);
        w->peak = fmax(w->peak, peak);
        w->gain = fmax(w->gain, gain);
    }
}

/* What follows a bug is its consequence, so the first is the likeliest. Of noise, the largest is.
 */
static int order_steps(const void *left, const void *right)
{
    const struct plg_step *a = left, *b = right;
    const double rises[] = {a->nmse / fmax(a->before, PLG_FLOAT_ROUNDING),
                            b->nmse / fmax(b->before, PLG_FLOAT_ROUNDING)};
    const bool high[] = {a->nmse > PLG_EIGHT_BIT_NOISE, b->nmse > PLG_EIGHT_BIT_NOISE};
    return a->noise != b->noise ? PLG_ORDER(a->noise, b->noise)
           : !a->noise          ? PLG_ORDER(a->layer, b->layer)
           : high[0] != high[1] ? PLG_ORDER(high[1], high[0])
                                : PLG_ORDER(rises[1], rises[0]);
}

void plg_clear_steps(struct plg_findings *found)
{
    while (found->steps.count) {
        free(found->steps.items[--found->steps.count].cause.text);
    }
    free(found->harmless.cause.text);
    found->harmless = (struct plg_step){.row = PLG_NO_ROW};
}

static void walk_layers(const struct plg_diff *diff, struct plg_findings *found)
{
    const size_t count = found->layers.rows.count;
    struct walk w = {.diff = diff,
                     .found = found,
                     .kind_of = plg_filled(count, sizeof *w.kind_of, 0),
                     .kinds = plg_filled(count, sizeof *w.kinds, 0)};
    struct plg_ids ids = {0};
    for (size_t i = 0; i < count; i++) {
        w.kind_of[i] = plg_id_of(
            &ids, plg_kind_of(diff, PLG_GOOD, found->layers.rows.items[i].pair.lines[PLG_GOOD]),
            NULL);
    }
    for (size_t i = 0; i < count; i++) {
        struct plg_chart_row *layer = &found->layers.rows.items[i];
        layer->unpaired = layer->pair.basis == PLG_BY_PLACE;
        if (layer->compared) {
            judge_layer(&w, i);
        }
    }
    plg_free_ids(&ids);
    free(w.kind_of);
    free(w.kinds);
}

/* Takes out the pairs that have turned out to be none. Returns whether there were any. */
static bool drop_unpaired(struct plg_findings *found)
{
    struct plg_chart *chart = &found->chart;
    for (size_t i = 0; i < found->layers.rows.count; i++) {
        const struct plg_chart_row *layer = &found->layers.rows.items[i];
        for (uint32_t m = 0; m < layer->member_count; m++) {
            chart->rows.items[found->members[layer->first_member + m]].unpaired = layer->unpaired;
        }
    }
    const size_t count = chart->rows.count;
    chart->rows.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!chart->rows.items[i].unpaired) {
            chart->rows.items[chart->rows.count++] = chart->rows.items[i];
        }
    }
    return chart->rows.count < count;
}

void plg_find_steps(const struct plg_diff *diff, struct plg_findings *found)
{
    do {
        plg_clear_steps(found);
        found->parting = PLG_NO_ID;
        found->positions = 0;
        if (!found->chart.rows.count || !diff->ordered) {
            return;
        }
        find_layers(diff, found);
        walk_layers(diff, found);
    } while (drop_unpaired(found));
    if (!found->steps.count && found->parting != PLG_NO_ID) {
        size_t member = 0;
        while (plg_member_row(found, found->layers.rows.items, member)->position < found->parting) {
            member++;
        }
        *PLG_APPEND(&found->steps) = (struct plg_step){
            .row = found->members[member],
            .first = true,
            .nmse = found->chart.rows.items[found->members[member]].error.nmse,
            .before = found->layers.rows.items->error.nmse,
            .cause.text = plg_cli_format("from position %u", (unsigned)found->parting)};
    }
    if (found->steps.count) {
        qsort(found->steps.items, found->steps.count, sizeof *found->steps.items, order_steps);
    }
}
