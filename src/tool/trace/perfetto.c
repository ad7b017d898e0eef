#include "tool/trace/perfetto.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/output/to_json.h"
#include "tool/reader/value.h"

#include <math.h>
#include <stdio.h>

/* It gathers the digits on each side of the point in an int64_t. */
#define DIGITS_MAX 18

static size_t longest_digits(struct plg_slice number)
{
    size_t longest = 0;
    for (size_t at = 0, length = 0; at < number.length; at++) {
        length = plg_is_digit(number.text[at]) ? length + 1 : 0;
        longest = length > longest ? length : longest;
    }
    return longest;
}

/* What it can't hold becomes text, which it shows as it is. */
static void append_number(struct plg_buffer *out, struct plg_slice value)
{
    int64_t integer;
    double real;
    if (plg_is_integer(value)) {
        (plg_integer_of(value, &integer) ? plg_append : plg_append_string)(out, value);
    } else if (!plg_number_of(value, &real) || !isnormal(real)) {
        /* It divides by a power of ten, which overflows for these. */
        plg_append_string(out, value);
    } else if (longest_digits(value) > DIGITS_MAX) {
        char text[32];
        snprintf(text, sizeof text, "%.16e", real);
        plg_append_text(out, text);
    } else {
        plg_append(out, value);
    }
}

void plg_append_for_perfetto(struct plg_buffer *out, struct plg_slice value)
{
    if (plg_is_json_number(value)) {
        append_number(out, value);
    } else if (plg_equal(value, plg_slice_of("true")) || plg_equal(value, plg_slice_of("false"))) {
        plg_append(out, value);
    } else if (plg_ends_with(value, "\\\\\"")) {
        /* Until October 2025 it took any quote after a backslash for an escaped one. */
        plg_append(out, (struct plg_slice){value.text, value.length - 2});
        plg_append_text(out, "u005c\"");
    } else {
        plg_append_string(out, value); /* null and {} too, which it would leave out */
    }
}
