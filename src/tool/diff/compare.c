#include "tool/diff/compare.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/diff/dumps.h"
#include "tool/diff/line.h"
#include "tool/diff/measure.h"
#include "tool/diff/runs.h"
#include "tool/diff/tolerance.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void compare_values(const struct plg_diff *diff, const uint32_t lines[PLG_SIDES],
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
            plg_compare_dumps(&c->dumps, diff, lines, c->tensors);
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
static void compare_arrays(const struct plg_diff *diff, const uint32_t lines[PLG_SIDES],
                           struct plg_comparison *c)
{
    plg_compare_dumps(&c->dumps, diff, lines, c->tensors);
    c->has_error = !c->dumps.problem;
    if (c->dumps.shapes[PLG_GOOD]) {
        *PLG_APPEND(&c->changes) = (struct plg_change){
            "shape", {c->dumps.shapes[PLG_GOOD], c->dumps.shapes[PLG_BAD]}, PLG_OF_CALL};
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
    if (plg_is_shape_key(plg_slice_of(change->key))) {
        return !c->has_error;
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

void plg_compare(const struct plg_diff *diff, const uint32_t lines[PLG_SIDES],
                 struct plg_comparison *c)
{
    plg_clear_dump_result(&c->dumps);
    c->changes.count = 0;
    c->tolerated = c->unverified = c->has_error = false;
    c->by_name = diff->runs[PLG_BAD].lines.items[lines[PLG_BAD]].pairing == PLG_BY_NAME;
    for (int side = 0; side < PLG_SIDES; side++) {
        plg_fetch_signature(diff, side, lines[side], &c->signatures[side]);
        c->tensors[side] = plg_tensor_in(&c->signatures[side]);
    }
    if (plg_has_arrays(diff)) {
        compare_arrays(diff, lines, c);
    } else {
        match_tensor_keys(c);
        compare_fields(diff, c, PLG_TOPIC_IDENTITY, PLG_TOPIC_ARGUMENT);
        compare_values(diff, lines, c);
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
