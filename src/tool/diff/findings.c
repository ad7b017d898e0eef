/* Compares what has been paired, and keeps what the reports tell of. */
#include "tool/diff/findings.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/elements.h"
#include "tool/diff/runs.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* --- Finds the fields that differ between two paired lines. */

/* The length of the decimal number that starts `text`, or 0. */
static size_t read_number(const char *text, double *number, bool *whole)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!plg_is_digit(*digits)) {
        return 0;
    }
    char *end;
    *number = strtod(text, &end);
    *whole = digits + strspn(digits, "0123456789") == end;
    return (size_t)(end - text);
}

static bool is_bracket(char c)
{
    return c == '[' || c == ']';
}

/* Whether two values are the same but for numbers that are close. Unless they are `measured`, two
 * whole numbers are counts or sizes, and must be equal. */
static bool are_close(struct plg_tolerance tolerance, const char *good, const char *bad,
                      bool measured, double least_magnitude)
{
    while (*good && *bad) {
        double a = 0, b = 0;
        bool a_whole = false, b_whole = false;
        const size_t a_length = read_number(good, &a, &a_whole);
        const size_t b_length = read_number(bad, &b, &b_whole);
        if (!a_length || !b_length) {
            /* The rows of a grid are padded to their widest number. */
            if (*good == ' ' || *bad == ' ') {
                good += *good == ' ';
                bad += *bad == ' ';
            } else if (is_bracket(*good) != is_bracket(*bad) && (a_length || b_length)) {
                /* The normal spelling of [1] is 1, which is close to [1.0001]. */
                good += is_bracket(*good);
                bad += is_bracket(*bad);
            } else if (*good++ != *bad++) {
                return false;
            }
            continue;
        }
        const bool close =
            a_whole && b_whole && !measured
                ? (a == 0 && b == 0) || (a_length == b_length && !memcmp(good, bad, a_length))
                : plg_within(tolerance, fabs(a - b), fmax(fabs(a), least_magnitude));
        if (!close) {
            return false;
        }
        good += a_length;
        bad += b_length;
    }
    return !good[strspn(good, "]")] && !bad[strspn(bad, "]")];
}

static bool holds_numbers(const char *key, const char *value)
{
    const enum plg_value_type type = plg_type_of_spelling(plg_slice_of(value));
    return type == PLG_VALUE_NUMBER || type == PLG_VALUE_LIST || type == PLG_VALUE_COMPLEX ||
           plg_ends_with(plg_slice_of(key), ".row");
}

/* An NMSE bounds how far the mean and the deviation can move, and no other statistic. */
static bool is_within_nmse(double nmse, const struct plg_signature_field *good, const char *bad,
                           const struct plg_logged_tensor *tensor)
{
    if (good->topic != PLG_TOPIC_MOMENT) {
        return good->topic != PLG_TOPIC_NOT_FINITE;
    }
    return fabs(strtod(good->value, NULL) - strtod(bad, NULL)) <=
           sqrt(nmse) * hypot(tensor->mean, tensor->std);
}

/* If every element is within the tolerance, then so are the mean and the deviation, measured
 * against the largest element. The hash and the count of zeros can be anything. */
static bool is_tolerated(struct plg_tolerance tolerance, const struct plg_signature_field *good,
                         const char *bad, const struct plg_logged_tensor *tensor)
{
    if (tensor->holds_ids && good->topic > PLG_TOPIC_ARGUMENT) {
        tolerance = (struct plg_tolerance){.absolute = tolerance.absolute};
    }
    if (bad && tolerance.by_nmse && good->topic > PLG_TOPIC_ARGUMENT) {
        return is_within_nmse(tolerance.nmse, good, bad, tensor);
    }
    if (!plg_is_tolerant(tolerance) || !bad) {
        return false;
    }
    if (good->topic == PLG_TOPIC_HASH || good->topic == PLG_TOPIC_ZEROS) {
        return true;
    }
    const bool moment = good->topic == PLG_TOPIC_MOMENT;
    return holds_numbers(good->key, good->value) && holds_numbers(good->key, bad) &&
           are_close(tolerance, good->value, bad, moment || good->topic == PLG_TOPIC_EXTREME,
                     moment ? tensor->magnitude : 0);
}

/* Keys mostly come in the same order, so the search starts where the last one ended. */
static const char *find_value(const struct plg_buffer *signature, const char *key, size_t *cursor)
{
    struct plg_signature_field field;
    size_t at = *cursor < signature->length ? *cursor : 0;
    const size_t start = at;
    while (plg_next_field(signature, &at, &field)) {
        at = at < signature->length ? at : 0;
        if (!strcmp(field.key, key)) {
            *cursor = at;
            return field.value;
        }
        if (at == start) {
            break;
        }
    }
    return NULL;
}

static enum plg_subject subject_of(const struct plg_comparison *c, int side,
                                   const struct plg_signature_field *field, bool by_name)
{
    const char *member = plg_member_of(&c->tensors[side], field->key);
    if (field->topic > PLG_TOPIC_ARGUMENT) {
        return PLG_OF_VALUES;
    }
    if (by_name && (field->topic == PLG_TOPIC_IDENTITY || (member && !strcmp(member, "name")))) {
        return PLG_OF_NAMING;
    }
    return member ? PLG_OF_STORAGE : PLG_OF_CALL;
}

/* Compares the fields with topics from `first` to `last`. */
static void compare_fields(const struct plg_diff *diff, struct plg_comparison *c,
                           enum plg_topic first, enum plg_topic last)
{
    struct plg_signature_field field;
    for (int side = 0; side < PLG_SIDES; side++) {
        for (size_t at = 0, cursor = 0; plg_next_field(&c->signatures[side], &at, &field);) {
            if (field.topic < first || field.topic > last) {
                continue;
            }
            const char *other = find_value(&c->signatures[!side], field.key, &cursor);
            if (other && (side == PLG_BAD || !strcmp(field.value, other))) {
                continue;
            }
            if (is_tolerated(diff->tolerance, &field, other, &c->tensors[PLG_GOOD])) {
                c->tolerated = true;
                continue;
            }
            struct plg_change *change = PLG_APPEND(&c->changes);
            change->key = field.key;
            change->values[side] = field.value;
            change->values[!side] = other;
            change->subject = subject_of(c, side, &field, c->by_name);
        }
    }
}

bool plg_has_change(const struct plg_comparison *c, enum plg_subject subject)
{
    for (size_t i = 0; i < c->changes.count; i++) {
        if (c->changes.items[i].subject == subject) {
            return true;
        }
    }
    return false;
}

static void compare_values(const struct plg_diff *diff, const struct plg_pair *pair,
                           struct plg_comparison *c)
{
    const struct plg_logged_tensor *good = &c->tensors[PLG_GOOD], *bad = &c->tensors[PLG_BAD];
    const bool hashed = good->hash && bad->hash;
    const bool same_hash = hashed && !strcmp(good->hash, bad->hash);
    /* The same bytes are other values under another type, layout or quantization. */
    const bool stored_alike = !plg_has_change(c, PLG_OF_STORAGE) && !c->tolerated &&
                              !diff->runs[PLG_GOOD].layout && !diff->runs[PLG_BAD].layout;
    const bool same_values = same_hash && stored_alike;
    if (good->file || bad->file || (good->error && bad->error && !same_values)) {
        c->dumps.error = PLG_NO_ERROR;
        if (!same_values) {
            plg_compare_dumps(&c->dumps, diff, pair, c->tensors);
        }
        /* Files that cannot be checked against the hashes must at least differ when those do. */
        if (!c->dumps.problem && stored_alike && !same_hash && c->dumps.same_bytes) {
            c->dumps.problem =
                plg_cli_format("the hashes differ but the files do not, so one is of another run");
        }
        c->has_error = !c->dumps.problem;
    }
    if (!same_values && (!c->has_error || c->dumps.error.too_large)) {
        compare_fields(diff, c, PLG_TOPIC_EXTREME,
                       c->has_error ? PLG_TOPIC_NOT_FINITE : PLG_TOPIC_HASH);
        c->unverified = hashed && !same_hash && !c->has_error;
    }
}

/* An array has no arguments to compare, but it has a shape. */
static void compare_arrays(const struct plg_diff *diff, const struct plg_pair *pair,
                           struct plg_comparison *c)
{
    plg_compare_dumps(&c->dumps, diff, pair, c->tensors);
    c->has_error = !c->dumps.problem;
    if (c->dumps.shapes[PLG_GOOD]) {
        *PLG_APPEND(&c->changes) = (struct plg_change){
            "shape", {c->dumps.shapes[PLG_GOOD], c->dumps.shapes[PLG_BAD]}, PLG_OF_STORAGE};
    }
}

/* How a tensor is stored counts, unless its elements were matched all the same, or the user asked
 * only how close the values are. */
static bool counts(const struct plg_diff *diff, const struct plg_comparison *c,
                   const struct plg_change *change)
{
    if (change->subject != PLG_OF_STORAGE) {
        return change->subject != PLG_OF_NAMING;
    }
    if (plg_is_shape_key(plg_slice_of(change->key)) || !strcmp(change->key, "shape")) {
        return !c->has_error || (c->dumps.padded && !diff->tolerance.by_nmse);
    }
    return !diff->tolerance.by_nmse && !c->dumps.transposed;
}

/* Two programs may log one named tensor as `out` and as `node`. Both then get the bad one's key. */
static void match_tensor_keys(struct plg_comparison *c)
{
    struct plg_logged_tensor *good = &c->tensors[PLG_GOOD];
    const struct plg_slice key = c->tensors[PLG_BAD].key;
    if (!c->by_name || plg_equal(good->key, key)) {
        return;
    }
    struct plg_buffer renamed = {0};
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(&c->signatures[PLG_GOOD], &at, &field);) {
        const bool own = plg_starts_with(plg_slice_of(field.key), good->key) &&
                         field.key[good->key.length] == '.';
        const char topic = (char)field.topic, *rest = field.key + (own ? good->key.length : 0);
        plg_append(&renamed, (struct plg_slice){&topic, 1});
        plg_append(&renamed, own ? key : plg_slice_of(""));
        plg_append(&renamed, (struct plg_slice){rest, strlen(rest) + 1});
        plg_append(&renamed, (struct plg_slice){field.value, strlen(field.value) + 1});
    }
    free(c->signatures[PLG_GOOD].text);
    c->signatures[PLG_GOOD] = renamed;
    *good = plg_tensor_in(&renamed);
}

void plg_compare(const struct plg_diff *diff, const struct plg_pair *pair, struct plg_comparison *c)
{
    plg_clear_dump_result(&c->dumps);
    c->changes.count = 0;
    c->tolerated = c->unverified = c->has_error = false;
    c->by_name = diff->runs[PLG_BAD].lines.items[pair->lines[PLG_BAD]].pairing == PLG_BY_NAME;
    for (int side = 0; side < PLG_SIDES; side++) {
        plg_fetch_signature(diff, side, pair->lines[side], &c->signatures[side]);
        c->tensors[side] = plg_tensor_in(&c->signatures[side]);
    }
    if (plg_has_arrays(diff) || pair->views[PLG_BAD]) {
        compare_arrays(diff, pair, c);
    } else {
        match_tensor_keys(c);
        compare_fields(diff, c, PLG_TOPIC_IDENTITY, PLG_TOPIC_ARGUMENT);
        compare_values(diff, pair, c);
    }
    c->differs = c->has_error && c->dumps.error.too_large;
    c->tolerated |= c->has_error && c->dumps.error.largest > 0;
    for (size_t i = 0; i < c->changes.count; i++) {
        c->differs |= counts(diff, c, &c->changes.items[i]);
    }
}

void plg_free_comparison(struct plg_comparison *comparison)
{
    free(comparison->signatures[PLG_GOOD].text);
    free(comparison->signatures[PLG_BAD].text);
    free(comparison->changes.items);
    plg_clear_dump_result(&comparison->dumps);
}

/* --- Goes through the paired runs, and keeps what the reports tell of. */

enum { MAX_WARNINGS = 5 };

struct plg_function_tally *plg_tally_of(const struct plg_diff *diff,
                                        const struct plg_findings *found,
                                        const struct plg_difference *difference)
{
    const int side = difference->pair.lines[PLG_BAD] != PLG_NO_ID ? PLG_BAD : PLG_GOOD;
    const uint32_t operation =
        plg_signature_at(diff, side, difference->pair.lines[side])->operation;
    return &found->functions[diff->operations.items[operation].function];
}

static void add(const struct plg_diff *diff, struct plg_findings *found, enum plg_outcome outcome,
                struct plg_difference difference)
{
    *PLG_APPEND(&found->differences) = difference;
    found->counts[outcome]++;
    if (found->functions) {
        plg_tally_of(diff, found, &difference)->counts[outcome]++;
    }
}

static void note_key(struct plg_diff *diff, struct plg_function_tally *tally, const char *key)
{
    for (size_t i = 0; i < tally->key_count; i++) {
        if (!strcmp(diff->names.items[tally->keys[i]], key)) {
            return;
        }
    }
    if (tally->key_count <= PLG_KEYS_SHOWN) {
        tally->keys[tally->key_count++] = plg_name_id(diff, plg_slice_of(key));
    }
}

/* Places are even for the leading run's lines, and odd for what is missing between them. */
static uint64_t place_of(uint32_t line)
{
    return line == PLG_NO_ID ? 0 : 2 * ((uint64_t)line + 1);
}

static void add_changed(struct plg_diff *diff, struct plg_findings *found,
                        const struct plg_pair *pair, const struct plg_comparison *c)
{
    const struct plg_difference difference = {place_of(pair->lines[diff->lead]), *pair, PLG_NO_ID,
                                              c->has_error && !plg_has_change(c, PLG_OF_CALL),
                                              plg_has_change(c, PLG_OF_STORAGE)};
    add(diff, found, PLG_CHANGED, difference);
    if (!found->functions) {
        return;
    }
    struct plg_function_tally *tally = plg_tally_of(diff, found, &difference);
    if (c->has_error && c->dumps.error.too_large) {
        note_key(diff, tally, "(elements)");
    }
    for (size_t i = 0; i < c->changes.count; i++) {
        note_key(diff, tally, c->changes.items[i].key);
    }
}

static void warn_of_problem(struct plg_findings *found, const char *problem)
{
    if (found->problems++ < MAX_WARNINGS) {
        char *printable = plg_printable(problem);
        plg_cli_warn("cannot compare dumps: %s", printable);
        free(printable);
    }
}

static void note_dumps(struct plg_findings *found, const struct plg_pair *pair,
                       const struct plg_comparison *c)
{
    if (c->has_error || c->dumps.problem) {
        const struct plg_error error = c->has_error ? c->dumps.error : PLG_NO_ERROR;
        *PLG_APPEND(&found->chart.rows) =
            (struct plg_chart_row){.pair = *pair, .compared = c->has_error, .error = error};
    }
    if (c->dumps.problem) {
        warn_of_problem(found, c->dumps.problem);
    }
    found->padded += c->dumps.padded;
    found->masked += c->has_error && c->dumps.error.masked;
}

static void judge_pair(struct plg_diff *diff, struct plg_findings *found,
                       const struct plg_pair *pair, struct plg_comparison *c)
{
    if (!plg_has_arrays(diff)) {
        const struct plg_diff_signature *good =
                                            plg_signature_at(diff, PLG_GOOD, pair->lines[PLG_GOOD]),
                                        *bad =
                                            plg_signature_at(diff, PLG_BAD, pair->lines[PLG_BAD]);
        found->unseen += good->unseen > bad->unseen ? good->unseen : bad->unseen;
        found->addresses += bad->addresses;
        if (good == bad && !diff->runs[PLG_BAD].lines.items[pair->lines[PLG_BAD]].has_dump) {
            found->same++;
            return;
        }
    }
    plg_compare(diff, pair, c);
    note_dumps(found, pair, c);
    if (c->differs) {
        add_changed(diff, found, pair, c);
    } else if (c->dumps.problem) {
        found->undecided++;
    } else {
        found->same++;
        found->tolerated += c->tolerated;
        found->unverified += c->unverified;
        found->restated += plg_has_change(c, PLG_OF_STORAGE);
    }
}

/* Counts the named tensors that the good run made before their forerunners in the bad run. Between
 * threads, order means nothing. */
static size_t count_reordered(const struct plg_diff *diff)
{
    const struct plg_diff_run *bad = &diff->runs[PLG_BAD];
    if (diff->runs[PLG_GOOD].threads.count != 1 || bad->threads.count != 1) {
        return 0;
    }
    size_t count = 0;
    for (uint32_t i = 0, latest = 0; i < bad->lines.count; i++) {
        const uint32_t partner = bad->lines.items[i].partner;
        if (bad->lines.items[i].pairing == PLG_BY_NAME && partner != PLG_NO_ID) {
            count += partner < latest;
            latest = partner < latest ? latest : partner;
        }
    }
    return count;
}

/* A line with no partner would follow the partner of the last line before it: in its own thread,
 * or else in any. A reference need not have every tensor, so against arrays it is no difference. */
static void find_unpaired(const struct plg_diff *diff, struct plg_findings *found, int side)
{
    const struct plg_diff_run *run = &diff->runs[side];
    uint32_t *last = plg_filled(run->threads.count + 1U, sizeof *last, 0xff),
             last_of_all = PLG_NO_ID;
    for (uint32_t i = 0; i < run->lines.count; i++) {
        const struct plg_diff_line *line = &run->lines.items[i];
        const uint32_t after = last[line->thread] != PLG_NO_ID ? last[line->thread] : last_of_all;
        if (line->partner != PLG_NO_ID) {
            last[line->thread] = last_of_all = line->partner;
        } else if (line->pairing >= PLG_IN_VIEWS) {
            found->ambiguous += line->pairing == PLG_AMBIGUOUS;
        } else if (plg_has_arrays(diff)) {
            *PLG_APPEND(&found->unpaired[side]) = i;
        } else if (side == PLG_GOOD) {
            add(diff, found, PLG_MISSING,
                (struct plg_difference){
                    place_of(after) + 1, {.lines = {i, PLG_NO_ID}}, after, false, false});
        } else {
            add(diff, found, PLG_ADDED,
                (struct plg_difference){
                    place_of(i), {.lines = {PLG_NO_ID, i}}, after, false, false});
        }
    }
    free(last);
}

static int order_differences(const void *left, const void *right)
{
    const struct plg_difference *a = left, *b = right;
    return a->place != b->place ? PLG_ORDER(a->place, b->place)
                                : PLG_ORDER(a->pair.lines[PLG_GOOD], b->pair.lines[PLG_GOOD]);
}

static int order_by_good(const void *left, const void *right)
{
    const struct plg_pair *a = left, *b = right;
    return a->lines[PLG_GOOD] != b->lines[PLG_GOOD]
               ? PLG_ORDER(a->lines[PLG_GOOD], b->lines[PLG_GOOD])
               : PLG_ORDER(a->rows[PLG_GOOD], b->rows[PLG_GOOD]);
}

static int order_by_bad(const void *left, const void *right)
{
    const struct plg_pair *a = left, *b = right;
    return a->lines[PLG_BAD] != b->lines[PLG_BAD] ? PLG_ORDER(a->lines[PLG_BAD], b->lines[PLG_BAD])
                                                  : PLG_ORDER(a->rows[PLG_BAD], b->rows[PLG_BAD]);
}

/* Pairs with views are counted only once the steps have shown which of them hold. */
static void count_pairs_with_views(struct plg_diff *diff, struct plg_findings *found)
{
    for (size_t i = 0; i < diff->pairs.count; i++) {
        for (int side = 0; side < PLG_SIDES; side++) {
            struct plg_diff_line *line =
                &diff->runs[side].lines.items[diff->pairs.items[i].lines[side]];
            line->pairing = line->pairing == PLG_IN_VIEWS ? PLG_BY_NAME : line->pairing;
        }
    }
    uint64_t rows = 0, paired = 0;
    for (size_t i = 0; i < found->chart.rows.count; i++) {
        const struct plg_chart_row *row = &found->chart.rows.items[i];
        const bool explained =
            found->steps.count && found->steps.items->row == i && found->steps.items->cause.text;
        if (!row->pair.views[PLG_BAD] || (row->pair.basis == PLG_BY_PLACE && !explained)) {
            continue;
        }
        for (int side = 0; side < PLG_SIDES; side++) {
            struct plg_diff_line *line = &diff->runs[side].lines.items[row->pair.lines[side]];
            const struct plg_view *view = plg_view_at(diff, row->pair.views[side]);
            rows += line->pairing == PLG_IN_VIEWS ? 0 : view->row_count;
            found->padded += line->pairing != PLG_IN_VIEWS && view->padding;
            paired++;
            line->pairing = PLG_IN_VIEWS;
        }
        found->by_value += row->pair.basis == PLG_BY_VALUE;
        if (row->error.too_large) {
            add(diff, found, PLG_CHANGED,
                (struct plg_difference){place_of(row->pair.lines[diff->lead]), row->pair, PLG_NO_ID,
                                        true, false});
        } else if (row->compared) {
            found->same++;
            found->tolerated += row->error.largest > 0;
        } else {
            found->undecided++;
        }
    }
    found->unpaired_rows = rows > paired ? rows - paired : 0;
}

/* Finds the names that several functions of a run give their tensors. */
static void find_shared_names(struct plg_diff *diff, const struct plg_chart *chart, int side)
{
    struct plg_ids ids = {0};
    uint32_t *names = plg_filled(chart->rows.count, sizeof *names, 0);
    uint32_t *owners = plg_filled(chart->rows.count, sizeof *owners, 0); /* by name */
    const size_t count = diff->runs[side].container ? 0 : chart->rows.count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t line = chart->rows.items[i].pair.lines[side];
        const uint32_t function =
            diff->operations.items[plg_signature_at(diff, side, line)->operation].function;
        char *name = plg_name_tensor(diff, side, line);
        bool fresh;
        names[i] = plg_id_of(&ids, plg_hash_text(plg_slice_of(name)), &fresh);
        owners[names[i]] = fresh || owners[names[i]] == function ? function : PLG_NO_ID;
        free(name);
    }
    for (size_t i = 0; i < count; i++) {
        diff->runs[side].lines.items[chart->rows.items[i].pair.lines[side]].shares_name =
            owners[names[i]] == PLG_NO_ID;
    }
    free(names);
    free(owners);
    plg_free_ids(&ids);
}

static void count_repeats(const struct plg_diff *diff, struct plg_chart *chart)
{
    struct plg_ids labels = {0};
    size_t *last = plg_filled(chart->rows.count, sizeof *last, 0);
    for (size_t i = 0; i < chart->rows.count; i++) {
        char *label =
            plg_label_tensor(diff, diff->lead, chart->rows.items[i].pair.lines[diff->lead]);
        bool fresh;
        const uint32_t id = plg_id_of(&labels, plg_hash_text(plg_slice_of(label)), &fresh);
        if (!fresh) {
            struct plg_chart_row *earlier = &chart->rows.items[last[id]];
            earlier->repeat += !earlier->repeat;
            chart->rows.items[i].repeat = earlier->repeat + 1;
        }
        last[id] = i;
        free(label);
    }
    free(last);
    plg_free_ids(&labels);
}

static bool is_only_rounding(const struct plg_findings *found)
{
    bool differs = false;
    for (size_t i = 0; i < found->chart.rows.count; i++) {
        const struct plg_error *error = &found->chart.rows.items[i].error;
        if (error->nmse > (error->ids ? 0 : PLG_FLOAT_ROUNDING)) {
            return false;
        }
        differs |= error->nmse > 0;
    }
    return differs && !found->steps.count;
}

static void mark_rows(const struct plg_diff *diff, struct plg_findings *found)
{
    struct plg_chart *chart = &found->chart, *layers = &found->layers;
    chart->jump = chart->start = chart->entry = layers->jump = layers->start = layers->entry =
        PLG_NO_ROW;
    for (size_t i = chart->rows.count;
         diff->ordered && !plg_needs_no_look(diff, found) && i-- > 0;) {
        chart->start = chart->rows.items[i].error.too_large ? i : chart->start;
    }
    if (found->steps.count) {
        const struct plg_step *step = found->steps.items;
        *(step->noise ? &chart->entry : &chart->jump) = step->row;
        *(step->noise ? &layers->entry : &layers->jump) = step->layer;
    } else {
        chart->entry = found->harmless.row;
    }
}

void plg_make_findings(struct plg_diff *diff, struct plg_findings *found)
{
    *found = (struct plg_findings){.reordered = count_reordered(diff)};
    if (!plg_has_arrays(diff)) {
        found->functions = plg_filled(diff->name_ids.count, sizeof *found->functions, 0);
    }
    for (size_t i = 0; i < diff->unreadable.count; i++) {
        warn_of_problem(found, diff->unreadable.items[i]);
    }
    if (diff->pairs.count) {
        qsort(diff->pairs.items, diff->pairs.count, sizeof *diff->pairs.items,
              diff->lead == PLG_GOOD ? order_by_good : order_by_bad);
    }
    struct plg_comparison comparison = {0};
    const struct plg_diff_run *lead = &diff->runs[diff->lead];
    for (uint32_t i = 0, next = 0; i < lead->lines.count; i++) {
        struct plg_pair pair = {.basis = lead->lines.items[i].pairing};
        pair.lines[diff->lead] = i;
        pair.lines[!diff->lead] = lead->lines.items[i].partner;
        if (lead->lines.items[i].partner != PLG_NO_ID) {
            judge_pair(diff, found, &pair, &comparison);
        }
        for (; next < diff->pairs.count && diff->pairs.items[next].lines[diff->lead] == i; next++) {
            const struct plg_pair *viewed = &diff->pairs.items[next];
            if (lead->lines.items[i].partner == PLG_NO_ID &&
                diff->runs[!diff->lead].lines.items[viewed->lines[!diff->lead]].partner ==
                    PLG_NO_ID) {
                plg_compare(diff, viewed, &comparison);
                note_dumps(found, viewed, &comparison);
            }
        }
    }
    plg_free_comparison(&comparison);
    plg_find_steps(diff, found);
    plg_unmask_impostors(diff, found);
    count_pairs_with_views(diff, found);
    find_unpaired(diff, found, PLG_GOOD);
    find_unpaired(diff, found, PLG_BAD);
    if (found->differences.items) {
        qsort(found->differences.items, found->differences.count, sizeof *found->differences.items,
              order_differences);
    }
    find_shared_names(diff, &found->chart, PLG_GOOD);
    find_shared_names(diff, &found->chart, PLG_BAD);
    count_repeats(diff, &found->chart);
    found->only_rounding = is_only_rounding(found);
    mark_rows(diff, found);
    plg_find_suspects(diff, found);
}

int plg_status_of(const struct plg_findings *found)
{
    const bool all_compared = found->same && !found->undecided && !found->ambiguous &&
                              !found->unpaired_rows && !found->unpaired[PLG_GOOD].count &&
                              !found->unpaired[PLG_BAD].count;
    return found->differences.count ? 1 : all_compared ? 0 : PLG_TROUBLE;
}

void plg_free_findings(struct plg_findings *found)
{
    free(found->differences.items);
    free(found->functions);
    plg_clear_steps(found);
    free(found->steps.items);
    for (int why = 0; why < PLG_SUSPICIONS; why++) {
        free(found->suspects[why].items);
    }
    free(found->members);
    free(found->layers.rows.items);
    free(found->chart.rows.items);
    free(found->unpaired[PLG_GOOD].items);
    free(found->unpaired[PLG_BAD].items);
}
