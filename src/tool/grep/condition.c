#include "tool/grep/condition.h"

#include "record/keys.h"
#include "text/digits.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/list.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdlib.h>
#include <string.h>

/* From 1 for trace; 0 if it is no level. */
static int rank_of_level(struct plg_slice name)
{
    struct plg_slice rest = plg_slice_of("trace debug info warn error");
    for (int rank = 1; rest.length; rank++) {
        if (plg_equal(plg_take_until(&rest, ' '), name)) {
            return rank;
        }
    }
    return 0;
}

/* People also write .5, +1 and 1., which the log never does. */
static bool parse_typed_number(struct plg_slice text, double *number)
{
    char copy[128], *end;
    if (!text.length || text.length >= sizeof copy || memchr(text.text, 'x', text.length)) {
        return false;
    }
    *plg_put_slice(copy, text) = '\0';
    *number = strtod(copy, &end);
    return !*end;
}

/* A key holds no =, but may hold < or >, as `a<b` does. So the operator is at the first =, and
 * failing that is the last < or >. */
static size_t find_operator(struct plg_slice text)
{
    size_t at = text.length - plg_from_first(text, "=").length;
    if (at < text.length) {
        return at - (at > 0 && strchr("!<>", text.text[at - 1]));
    }
    while (at && text.text[at - 1] != '<' && text.text[at - 1] != '>') {
        at--;
    }
    return at ? at - 1 : text.length;
}

static bool is_ordering(const struct plg_condition *c)
{
    return c->accepted != PLG_SAME && !(c->accepted & PLG_UNORDERED);
}

const char *plg_parse_condition(struct plg_condition *c, struct plg_slice text)
{
    static const struct {
        const char *text;
        unsigned accepted;
    } operators[] = {{"!=", PLG_LESS | PLG_GREATER | PLG_UNORDERED},
                     {"<=", PLG_LESS | PLG_SAME},
                     {">=", PLG_GREATER | PLG_SAME},
                     {"==", PLG_SAME},
                     {"=", PLG_SAME},
                     {"<", PLG_LESS},
                     {">", PLG_GREATER}};
    const size_t at = find_operator(text);
    const struct plg_slice rest = plg_slice_from(text, at);
    const struct plg_slice key = {text.text, at};
    *c = (struct plg_condition){.key = plg_trim(key)};
    for (size_t i = 0; i < sizeof operators / sizeof *operators && !c->accepted; i++) {
        if (plg_starts_with(rest, plg_slice_of(operators[i].text))) {
            c->accepted = operators[i].accepted;
            c->value = plg_trim(plg_slice_from(rest, strlen(operators[i].text)));
        }
    }
    if (!c->accepted || !c->key.length || !c->value.length) {
        return "a condition is a key, then one of = != < <= > >=, then a value";
    }
    if (plg_contains(c->key, "->") || c->key.text[c->key.length - 1] == '-') {
        return "a key has . in place of ->";
    }
    c->exact =
        c->value.length > 1 && c->value.text[0] == '"' && c->value.text[c->value.length - 1] == '"';
    c->type = plg_type_of_spelling(c->value);
    c->numeric = parse_typed_number(c->value, &c->number);
    const bool orders = is_ordering(c);
    if (plg_find_key(c->key) == PLG_KEY_TS) {
        c->numeric = false;
    } else if (orders && plg_find_key(c->key) == PLG_KEY_LEVEL) {
        return rank_of_level(c->value) ? NULL : "the levels are trace, debug, info, warn and error";
    } else if (orders && !c->numeric) {
        return "< and > compare numbers, levels and times";
    }
    return NULL;
}

static unsigned order_of(int sign)
{
    return sign < 0 ? PLG_LESS : sign > 0 ? PLG_GREATER : PLG_SAME;
}

static unsigned compare_numbers(const struct plg_condition *c, struct plg_slice value,
                                double number)
{
    if (__builtin_isnan(number) || __builtin_isnan(c->number)) {
        return __builtin_isnan(number) && __builtin_isnan(c->number) ? PLG_SAME : PLG_UNORDERED;
    }
    if (number != c->number || number == 0 || !plg_is_integer(value) || !plg_is_integer(c->value)) {
        return order_of((number > c->number) - (number < c->number));
    }
    /* Long integers can differ and still round to one double. */
    const int sign = value.length == c->value.length
                         ? memcmp(value.text, c->value.text, value.length)
                     : value.length > c->value.length ? 1
                                                      : -1;
    return order_of(number < 0 ? -sign : sign);
}

/* JSON has one type for lists and shapes, so either spelling of one will do: [2,3] or 2x3. */
static bool matches_sequence(struct plg_slice pattern, const struct plg_field *field)
{
    static struct plg_buffer list, shape;
    list.length = shape.length = 0;
    plg_append_as_list(&list, field);
    return plg_matches_pattern(pattern, field->value) ||
           plg_matches_pattern(pattern, plg_contents(&list)) ||
           (plg_append_as_shape(&shape, plg_contents(&list)) &&
            plg_matches_pattern(pattern, plg_contents(&shape)));
}

/* A long number has a 0 in front, which a pattern need not have. */
static bool matches_hexadecimal(struct plg_slice pattern, struct plg_slice value)
{
    return plg_matches_pattern(pattern, value) ||
           (plg_starts_with(pattern, plg_slice_of("0x")) && value.length > 3 &&
            value.text[2] == '0' &&
            plg_matches_pattern(plg_slice_from(pattern, 2), plg_slice_from(value, 3)));
}

static bool matches_text(const struct plg_condition *c, struct plg_slice value)
{
    static struct plg_buffer field_room, wanted_room;
    const struct plg_slice text = plg_text_of(value, plg_reserve(&field_room, value.length));
    if (c->exact) {
        return plg_equal(text, plg_text_of(c->value, plg_reserve(&wanted_room, c->value.length)));
    }
    /* 12 and null mean those values. NaN and 007 are not how a log spells a number. */
    return c->type != PLG_VALUE_NUMBER &&
           (c->type != PLG_VALUE_LITERAL || c->value.text[0] == '{') &&
           plg_matches_pattern(c->value, text);
}

static unsigned compare(const struct plg_condition *c, const struct plg_field *field)
{
    const bool orders = is_ordering(c);
    if (c->numeric) {
        /* A shape of rank 1 is 5 in logfmt and [5] in JSON. */
        const bool lone = field->value.text[0] == '[' && field->value.length > 2 &&
                          plg_is_integer(plg_items_of(field->value));
        const struct plg_slice value = lone ? plg_items_of(field->value) : field->value;
        double number;
        if (plg_number_of(value, &number)) {
            return compare_numbers(c, value, number);
        }
        if (orders) {
            return PLG_UNORDERED;
        }
    } else if (orders && plg_equal(field->key, plg_key_name(PLG_KEY_LEVEL))) {
        return order_of(rank_of_level(field->value) - rank_of_level(c->value));
    } else if (orders) {
        /* A time may be given in part, and then stands for all that start so. */
        const size_t given = c->value.length - (c->value.text[c->value.length - 1] == 'Z');
        return order_of(memcmp(field->value.text, c->value.text,
                               given < field->value.length ? given : field->value.length));
    }
    const enum plg_value_type type = plg_type_of(field);
    const bool sequence =
        type == PLG_VALUE_LIST || type == PLG_VALUE_SHAPE || plg_is_integer(field->value);
    const bool same = type == PLG_VALUE_TEXT  ? matches_text(c, field->value)
                      : c->exact              ? false
                      : type == PLG_VALUE_HEX ? matches_hexadecimal(c->value, field->value)
                      : sequence              ? matches_sequence(c->value, field)
                                              : plg_matches_pattern(c->value, field->value);
    return same ? PLG_SAME : PLG_UNORDERED;
}

/* Which lists have a key for each item depends on the format, so here every list has: KEY.0. */
static bool holds_for_an_item(struct plg_condition *c, const struct plg_field *list)
{
    static struct plg_buffer key;
    struct plg_slice items = plg_items_of(list->value);
    for (uint64_t i = 0; items.length; i++) {
        key.length = 0;
        plg_append(&key, list->key);
        plg_append_text(&key, ".");
        char *index = plg_reserve(&key, PLG_DIGITS_ROOM);
        key.length += (size_t)(plg_put_u64(index, i) - index);
        const struct plg_field item = {.key = plg_contents(&key), .value = plg_take_item(&items)};
        if (plg_matches_pattern(c->key, item.key)) {
            c->key_seen = true;
            if (compare(c, &item) & c->accepted) {
                return true;
            }
        }
    }
    return false;
}

bool plg_satisfies(struct plg_condition *c, const struct plg_log_record *record)
{
    /* Keys mostly differ at their ends. */
    const char last = c->key.text[c->key.length - 1];
    const bool any_end = last == '*' || last == '?', may_name_item = any_end || plg_is_digit(last);
    for (const struct plg_field *f = record->fields; f < record->fields + record->count; f++) {
        if ((any_end || last == f->key.text[f->key.length - 1]) &&
            plg_matches_pattern(c->key, f->key)) {
            c->key_seen = true;
            if (compare(c, f) & c->accepted) {
                return true;
            }
        } else if (may_name_item && f->value.text[0] == '[' && plg_type_of(f) == PLG_VALUE_LIST &&
                   holds_for_an_item(c, f)) {
            return true;
        }
    }
    return false;
}
