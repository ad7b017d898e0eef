#include "tool/diff/compare.h"

#include "text/slice.h"
#include "tool/base/buffer.h"
#include "tool/base/memory.h"
#include "tool/diff/dumps.h"
#include "tool/diff/runs.h"
#include "tool/diff/tolerance.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a line says of a tensor's values. */
struct values {
    const char *hash;
    struct plg_logged_dump dump;
    double magnitude;
};

static bool is_tolerant(struct plg_tolerance tolerance)
{
    return tolerance.absolute > 0 || tolerance.relative > 0;
}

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
            /* The rows of a grid are padded to their widest number. */ if (*good == ' ' ||
                                                                            *bad == ' ') {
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

/* If every element is within the tolerance, then so are the mean and the deviation, measured
 * against the largest element. The hash and the count of zeros can be anything. */
static bool is_tolerated(struct plg_tolerance tolerance, const struct plg_signature_field *good,
                         const char *bad, double magnitude)
{
    if (!is_tolerant(tolerance) || !bad) {
        return false;
    }
    if (good->topic == PLG_TOPIC_HASH || good->topic == PLG_TOPIC_ZEROS) {
        return true;
    }
    const bool moment = good->topic == PLG_TOPIC_MOMENT;
    return holds_numbers(good->key, good->value) && holds_numbers(good->key, bad) &&
           are_close(tolerance, good->value, bad, moment || good->topic == PLG_TOPIC_EXTREME,
                     moment ? magnitude : 0);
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

static struct values values_of(const struct plg_buffer *signature)
{
    struct values values = {0};
    bool file_is_hashed = false;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        if (field.topic == PLG_TOPIC_EXTREME) {
            values.magnitude = fmax(values.magnitude, fabs(strtod(field.value, NULL)));
        } else if (field.topic == PLG_TOPIC_HASH) {
            values.hash = field.value;
        } else if (field.topic >= PLG_TOPIC_FILE) {
            values.dump.path = field.value;
            file_is_hashed = field.topic == PLG_TOPIC_HASHED_FILE;
        }
    }
    values.dump.hash = file_is_hashed ? values.hash : NULL;
    return values;
}

struct plg_slice plg_tensor_name(const struct plg_buffer *signature)
{
    struct plg_slice key = plg_slice_of("");
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        if (field.topic > PLG_TOPIC_ARGUMENT) {
            key = (struct plg_slice){field.key, (size_t)(strrchr(field.key, '.') - field.key)};
        }
    }
    for (size_t at = 0; key.length && plg_next_field(signature, &at, &field);) {
        if (!strncmp(field.key, key.text, key.length) && !strcmp(field.key + key.length, ".name")) {
            return plg_slice_of(field.value);
        }
    }
    return key;
}

/* Compares the fields with topics from `first` to `last`. */
static void compare_fields(const struct plg_diff *diff, struct plg_comparison *c,
                           enum plg_topic first, enum plg_topic last, double magnitude)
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
            if (is_tolerated(diff->tolerance, &field, other, magnitude)) {
                c->tolerated = true;
                continue;
            }
            struct plg_change *change = PLG_APPEND(c->changes, c->change_count);
            change->key = field.key;
            change->values[side] = field.value;
            change->values[!side] = other;
        }
    }
}

static void compare_values(const struct plg_diff *diff, struct plg_comparison *c)
{
    const struct values good = values_of(&c->signatures[PLG_GOOD]),
                        bad = values_of(&c->signatures[PLG_BAD]);
    const bool hashed = good.hash && bad.hash, same_hash = hashed && !strcmp(good.hash, bad.hash);
    /* The same bytes are other values under another type or quantization. */
    const bool same_values = same_hash && !c->change_count && !c->tolerated;
    if (good.dump.path && bad.dump.path) {
        c->error = (struct plg_error){0};
        if (!same_values) {
            const struct plg_logged_dump dumps[PLG_SIDES] = {good.dump, bad.dump};
            c->problem = plg_compare_dumps(diff, dumps, &c->error);
        }
        /* Files that cannot be checked against the hashes must at least differ when those do. */
        if (!c->problem && hashed && !same_hash && c->error.same_bytes) {
            c->problem =
                plg_cli_format("the hashes differ but the files do not, so one is of another run");
        }
        c->has_error = !c->problem;
    }
    if (c->has_error && !c->error.beyond) {
        c->tolerated |= c->error.largest > 0;
    } else if (!same_values) {
        compare_fields(diff, c, PLG_TOPIC_EXTREME,
                       c->has_error ? PLG_TOPIC_NOT_FINITE : PLG_TOPIC_HASH, good.magnitude);
        c->unverified = hashed && !same_hash && !c->has_error && !c->change_count;
    }
}

void plg_compare(const struct plg_diff *diff, uint32_t good, uint32_t bad,
                 struct plg_comparison *result)
{
    free(result->problem);
    result->problem = NULL;
    result->change_count = 0;
    result->tolerated = result->unverified = result->has_error = false;
    plg_fetch_signature(diff, PLG_GOOD, good, &result->signatures[PLG_GOOD]);
    plg_fetch_signature(diff, PLG_BAD, bad, &result->signatures[PLG_BAD]);
    compare_fields(diff, result, PLG_TOPIC_IDENTITY, PLG_TOPIC_ARGUMENT, 0);
    compare_values(diff, result);
    result->differs = result->change_count || (result->has_error && result->error.beyond);
}

void plg_free_comparison(struct plg_comparison *comparison)
{
    free(comparison->signatures[PLG_GOOD].text);
    free(comparison->signatures[PLG_BAD].text);
    free(comparison->changes);
    free(comparison->problem);
}
