#include "tool/reader/timestamp.h"

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    MINUTE_LENGTH = sizeof "2026-01-31T09:47" - 1,
    SECOND_LENGTH = MINUTE_LENGTH + 3,
    DECIMALS = 9
};
#define SECOND_NS 1000000000

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + text[1] - '0';
}

/* Most lines are of the same minute as the one before, so that one is remembered. */
static bool read_minute(struct plg_slice text, int64_t *seconds)
{
    static char last_text[MINUTE_LENGTH];
    static int64_t last_seconds;
    const char *t = text.text;
    if (memcmp(t, last_text, MINUTE_LENGTH) != 0) {
        if (!plg_has_digits_like(text, "9999-99-99") || (plg_lower(t[10]) != 't' && t[10] != ' ') ||
            !plg_has_digits_like(plg_slice_from(text, 11), "99:99")) {
            return false;
        }
        const struct tm given = {.tm_year = two_digits(t) * 100 + two_digits(t + 2) - 1900,
                                 .tm_mon = two_digits(t + 5) - 1,
                                 .tm_mday = two_digits(t + 8),
                                 .tm_hour = two_digits(t + 11),
                                 .tm_min = two_digits(t + 14)};
        struct tm carried = given; /* 30 February becomes a day in March */
        const int64_t found = plg_tool_seconds_of(&carried);
        if (carried.tm_mon != given.tm_mon || carried.tm_mday != given.tm_mday ||
            carried.tm_min != given.tm_min) {
            return false;
        }
        memcpy(last_text, t, MINUTE_LENGTH);
        last_seconds = found;
    }
    *seconds = last_seconds;
    return true;
}

/* Z, +01:00, +0100 or +01, as seconds ahead of UTC. */
static bool read_zone(struct plg_slice zone, int *ahead)
{
    *ahead = 0;
    if (zone.length <= 1) {
        return zone.length && plg_lower(zone.text[0]) == 'z';
    }
    const struct plg_slice digits = plg_slice_from(zone, 1);
    const char *model = digits.length == 2 ? "99" : digits.length == 4 ? "9999" : "99:99";
    if ((zone.text[0] != '+' && zone.text[0] != '-') || digits.length != strlen(model) ||
        !plg_has_digits_like(digits, model)) {
        return false;
    }
    const int minutes = digits.length > 2 ? two_digits(digits.text + digits.length - 2) : 0;
    *ahead = (two_digits(digits.text) * 60 + minutes) * (zone.text[0] == '-' ? -60 : 60);
    return true;
}

bool plg_read_timestamp(struct plg_slice value, struct plg_timestamp *stamp)
{
    const bool quoted = value.length > 1 && value.text[0] == '"';
    const struct plg_slice text =
        quoted ? (struct plg_slice){value.text + 1, value.length - 2} : value;
    int64_t seconds, fraction = 0;
    if (text.length <= SECOND_LENGTH || !read_minute(text, &seconds) ||
        !plg_has_digits_like(plg_slice_from(text, MINUTE_LENGTH), ":99")) {
        return false;
    }
    size_t at = SECOND_LENGTH, decimals = 0;
    if (text.text[at] == '.') {
        for (at++; at < text.length && plg_is_digit(text.text[at]); at++) {
            fraction = decimals++ < DECIMALS ? fraction * 10 + (text.text[at] - '0') : fraction;
        }
    }
    for (size_t i = decimals; i < DECIMALS; i++) {
        fraction *= 10;
    }
    int ahead;
    if (!read_zone(plg_slice_from(text, at), &ahead)) {
        return false;
    }
    seconds += two_digits(text.text + MINUTE_LENGTH + 1) - ahead;
    if (seconds < 0 || seconds >= INT64_MAX / SECOND_NS) {
        return false;
    }
    stamp->time = seconds * SECOND_NS + fraction;
    stamp->standard =
        !quoted && text.text[10] == 'T' && text.text[at] == 'Z' && decimals <= DECIMALS;
    return true;
}

void plg_append_timestamp(struct plg_buffer *out, int64_t time)
{
    char text[64];
    const time_t seconds = (time_t)(time / SECOND_NS);
    const size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime(&seconds));
    snprintf(text + length, sizeof text - length, ".%09dZ", (int)(time % SECOND_NS));
    plg_append_text(out, text);
}
