/* Finds the fields that differ between two paired lines. */
#include "tool/cli.h"
#include "tool/diff/diff.h"

#include <math.h>
#include <stdlib.h>

/* What a line says of a tensor's values. */
struct values {
    const char *hash;
    struct plg_dump dump;
    double magnitude;
};

bool plg_within(struct plg_tolerance tolerance, double error, double magnitude)
{
    return error == 0 ||
           (isfinite(error) && error <= tolerance.absolute + tolerance.relative * magnitude);
}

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
    return *good == *bad;
}

static bool holds_numbers(const char *key, const char *value)
{
    const enum plg_value_kind kind = plg_kind_of(plg_slice_of(value));
    return kind == PLG_VALUE_NUMBER || kind == PLG_VALUE_LIST || kind == PLG_VALUE_COMPLEX ||
           plg_ends_with(plg_slice_of(key), ".row");
}

/* If every element is within the tolerance, then so are the mean and the deviation, measured
 * against the largest element. The hash and the count of zeros can be anything. */
static bool is_tolerated(struct plg_tolerance tolerance, const struct plg_form_field *good,
                         const char *bad, double magnitude)
{
    if (!is_tolerant(tolerance) || !bad) {
        return false;
    }
    if (good->role == PLG_ROLE_HASH || good->role == PLG_ROLE_ZEROS) {
        return true;
    }
    const bool moment = good->role == PLG_ROLE_MOMENT;
    return holds_numbers(good->key, good->value) && holds_numbers(good->key, bad) &&
           are_close(tolerance, good->value, bad, moment || good->role == PLG_ROLE_EXTREME,
                     moment ? magnitude : 0);
}

/* Keys mostly come in the same order, so the search starts where the last one ended. */
static const char *find_value(const struct plg_buffer *form, const char *key, size_t *cursor)
{
    struct plg_form_field field;
    size_t at = *cursor < form->length ? *cursor : 0;
    const size_t start = at;
    while (plg_next_field(form, &at, &field)) {
        at = at < form->length ? at : 0;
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

static struct values values_of(const struct plg_buffer *form)
{
    struct values values = {0};
    struct plg_form_field field;
    for (size_t at = 0; plg_next_field(form, &at, &field);) {
        if (field.role == PLG_ROLE_EXTREME) {
            values.magnitude = fmax(values.magnitude, fabs(strtod(field.value, NULL)));
        } else if (field.role == PLG_ROLE_HASH) {
            values.hash = field.value;
        } else if (field.role >= PLG_ROLE_FILE) {
            values.dump.path = field.value;
            values.dump.hash = field.role == PLG_ROLE_HASHED_FILE ? values.hash : NULL;
        }
    }
    return values;
}

struct plg_slice plg_tensor_name(const struct plg_buffer *form)
{
    struct plg_slice key = plg_slice_of("");
    struct plg_form_field field;
    for (size_t at = 0; plg_next_field(form, &at, &field);) {
        if (field.role > PLG_ROLE_ARGUMENT) {
            key = (struct plg_slice){field.key, (size_t)(strrchr(field.key, '.') - field.key)};
        }
    }
    for (size_t at = 0; key.length && plg_next_field(form, &at, &field);) {
        if (!strncmp(field.key, key.text, key.length) && !strcmp(field.key + key.length, ".name")) {
            return plg_slice_of(field.value);
        }
    }
    return key;
}

/* Compares the fields with roles from `first` to `last`. */
static void compare_fields(const struct plg_diff *diff, struct plg_comparison *c,
                           enum plg_role first, enum plg_role last, double magnitude)
{
    struct plg_form_field field;
    for (int side = 0; side < PLG_SIDES; side++) {
        for (size_t at = 0, cursor = 0; plg_next_field(&c->forms[side], &at, &field);) {
            if (field.role < first || field.role > last) {
                continue;
            }
            const char *other = find_value(&c->forms[!side], field.key, &cursor);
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
    const struct values good = values_of(&c->forms[PLG_GOOD]), bad = values_of(&c->forms[PLG_BAD]);
    const bool hashed = good.hash && bad.hash, same_hash = hashed && !strcmp(good.hash, bad.hash);
    /* The same bytes are other values under another type or quantization. */
    const bool same_values = same_hash && !c->change_count && !c->tolerated;
    if (good.dump.path && bad.dump.path) {
        c->error = (struct plg_error){0};
        if (!same_values) {
            const struct plg_dump dumps[PLG_SIDES] = {good.dump, bad.dump};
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
        compare_fields(diff, c, PLG_ROLE_EXTREME,
                       c->has_error ? PLG_ROLE_NOT_FINITE : PLG_ROLE_HASH, good.magnitude);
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
    plg_fetch_form(diff, PLG_GOOD, good, &result->forms[PLG_GOOD]);
    plg_fetch_form(diff, PLG_BAD, bad, &result->forms[PLG_BAD]);
    compare_fields(diff, result, PLG_ROLE_IDENTITY, PLG_ROLE_ARGUMENT, 0);
    compare_values(diff, result);
    result->differs = result->change_count || (result->has_error && result->error.beyond);
}

void plg_free_comparison(struct plg_comparison *comparison)
{
    free(comparison->forms[PLG_GOOD].text);
    free(comparison->forms[PLG_BAD].text);
    free(comparison->changes);
    free(comparison->problem);
}
