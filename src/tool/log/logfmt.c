/* Splits a line into fields. It takes only what the library could have written: that is how a line
 * that was cut, and then continued by other output, is told from a whole one. */
#include "text/escape.h"
#include "tool/cli.h"
#include "tool/log/parse.h"

#include <ctype.h>

static bool fits_template(struct plg_slice text, const char *template)
{
    size_t at = 0;
    while (template[at] && at < text.length &&
           (template[at] == '9' ? plg_is_digit(text.text[at]) : template[at] == text.text[at])) {
        at++;
    }
    return !template[at];
}

static int64_t two_digits(const char *text)
{
    return (text[0] - '0') * 10 + text[1] - '0';
}

/* Years start in March here, so that a leap day comes last. */
static int64_t days_since_1970(int64_t year, int64_t month, int64_t day)
{
    year -= month < 3;
    month = (month + 9) % 12;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719469;
}

/* RFC 3339, in UTC. */
static bool parse_time(struct plg_slice text, int64_t *time)
{
    enum { FRACTION_AT = 20 };
    if (!fits_template(text, "9999-99-99T99:99:99") || text.text[text.length - 1] != 'Z' ||
        (text.length > FRACTION_AT && text.text[FRACTION_AT - 1] != '.')) {
        return false;
    }
    const char *t = text.text;
    const int64_t days = days_since_1970(two_digits(t) * 100 + two_digits(t + 2), two_digits(t + 5),
                                         two_digits(t + 8));
    *time = ((days * 24 + two_digits(t + 11)) * 60 + two_digits(t + 14)) * 60 + two_digits(t + 17);
    if (*time < 0 || *time >= INT64_MAX / 1000000000) {
        return false;
    }
    for (size_t at = FRACTION_AT; at < FRACTION_AT + 9; at++) {
        const char digit = (char)(at + 1 < text.length ? t[at] : '0');
        if (!plg_is_digit(digit)) {
            return false;
        }
        *time = *time * 10 + (digit - '0');
    }
    return text.length <= FRACTION_AT + 10;
}

bool plg_starts_logfmt(struct plg_slice text)
{
    text.length = text.length < 64 ? text.length : 64;
    return fits_template(plg_take_until(&text, ' '), "ts=9999-99-99T") &&
           fits_template(plg_take_until(&text, ' '), "level=") && fits_template(text, "pid=");
}

/* Sets the top bit of the first byte that may end a word, and perhaps of later ones. */
static uint64_t mark_special_bytes(uint64_t bytes)
{
    const uint64_t ones = UINT64_MAX / 255;
    const uint64_t equals = bytes ^ ones * '=', backslashes = bytes ^ ones * '\\';
    return ((bytes - ones * '#') | (bytes + ones) | bytes | (equals - ones) |
            (backslashes - ones)) &
           ones * 0x80;
}

/* Passes over text that needs no quotes. Most of the reader's time is spent here. */
static inline const char *skip_word(const char *at, const char *end)
{
    while (at < end) {
        if (end - at >= 8) {
            uint64_t bytes;
            memcpy(&bytes, at, sizeof bytes);
            const uint64_t marks = mark_special_bytes(bytes);
            if (!marks) {
                at += 8;
                continue;
            }
            at += __builtin_ctzll(marks) / 8;
        }
        const size_t length = *at == ' ' || *at == '='
                                  ? 0
                                  : plg_plain_character((struct plg_slice){at, (size_t)(end - at)});
        if (!length) {
            break;
        }
        at += length;
    }
    return at;
}

/* The length of the JSON escape at `at`, or 0. */
static size_t escape_length(const char *at, const char *end)
{
    if (end - at < 2 || at[0] != '\\' || !at[1]) {
        return 0;
    }
    size_t length = 2;
    while (at[1] == 'u' && length < 6 && at + length < end && isxdigit((unsigned char)at[length])) {
        length++;
    }
    return length == 6 || strchr("\"\\/bfnrt", at[1]) ? length : 0;
}

/* NULL if the quote is not closed. */
static const char *skip_quoted(const char *at, const char *end)
{
    for (at++; (at = skip_word(at, end)) < end;) {
        if (*at == '"') {
            return at + 1;
        }
        const size_t length = *at == ' ' || *at == '=' ? 1 : escape_length(at, end);
        if (!length) {
            break;
        }
        at += length;
    }
    return NULL;
}

static bool make_room_for_fields(struct plg_parser *p)
{
    if (p->field_room >= PLG_FIELDS_MAX) {
        return false;
    }
    p->field_room = p->field_room ? 2 * p->field_room : 64;
    p->fields = plg_cli_resize(p->fields, p->field_room, sizeof *p->fields);
    return true;
}

/* Returns the number of fields, or 0. */
static size_t split_fields(struct plg_parser *p, const char *at, const char *end)
{
    for (size_t count = 0; count < p->field_room || make_room_for_fields(p);) {
        const char *equals = skip_word(at, end);
        if (equals == at || end - equals < 2 || *equals != '=') {
            return 0;
        }
        const char *value = equals + 1;
        const char *after = *value == '"' ? skip_quoted(value, end) : skip_word(value, end);
        const struct plg_slice key = {at, (size_t)(equals - at)};
        /* Keys are unique, so a second `level` belongs to a second record. */
        if (!after || after == value ||
            (plg_equal(key, plg_slice_of("level")) && count != PLG_AT_LEVEL)) {
            return 0;
        }
        p->fields[count++] = (struct plg_field){key, {value, (size_t)(after - value)}};
        if (after == end || *after != ' ') {
            return after == end ? count : 0;
        }
        at = after + 1;
    }
    return 0;
}

bool plg_split_logfmt(struct plg_parser *p, struct plg_slice line)
{
    static const char *const head[] = {"ts", "level", "pid", "tid", "func", "caller"};
    const size_t count = split_fields(p, line.text, line.text + line.length);
    for (size_t i = 0; i < PLG_HEAD_FIELDS; i++) {
        if (i >= count || !plg_equal(p->fields[i].key, plg_slice_of(head[i]))) {
            return false;
        }
    }
    p->entry.line = line;
    p->entry.json = plg_slice_of("");
    p->entry.fields = p->fields;
    p->entry.count = count;
    int64_t id;
    return parse_time(p->fields[PLG_AT_TS].value, &p->entry.time) &&
           plg_integer_of(p->fields[PLG_AT_PID].value, &id) &&
           plg_integer_of(p->fields[PLG_AT_TID].value, &id);
}
