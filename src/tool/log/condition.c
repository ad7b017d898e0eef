#include "tool/log/condition.h"

#include "text/pattern.h"
#include "tool/log/parse.h"

#include <stdlib.h>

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
    size_t at = text.length - plg_find(text, "=").length;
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
    if (plg_find(c->key, "->").length || c->key.text[c->key.length - 1] == '-') {
        return "a key has . in place of ->";
    }
    c->exact =
        c->value.length > 1 && c->value.text[0] == '"' && c->value.text[c->value.length - 1] == '"';
    c->numeric = parse_typed_number(c->value, &c->number);
    const bool orders = is_ordering(c);
    if (plg_is_among(c->key, "ts")) {
        c->numeric = false;
    } else if (orders && plg_is_among(c->key, "level")) {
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

static bool is_integer(struct plg_slice text)
{
    size_t at = text.text[0] == '-';
    while (at < text.length && plg_is_digit(text.text[at])) {
        at++;
    }
    return at == text.length && plg_is_json_number(text);
}

static unsigned compare_numbers(const struct plg_condition *c, struct plg_slice value,
                                double number)
{
    if (__builtin_isnan(number) || __builtin_isnan(c->number)) {
        return __builtin_isnan(number) && __builtin_isnan(c->number) ? PLG_SAME : PLG_UNORDERED;
    }
    if (number != c->number || number == 0 || !is_integer(value) || !is_integer(c->value)) {
        return order_of((number > c->number) - (number < c->number));
    }
    /* Long integers can differ and still round to one double. */
    const int sign = value.length == c->value.length
                         ? memcmp(value.text, c->value.text, value.length)
                     : value.length > c->value.length ? 1
                                                      : -1;
    return order_of(number < 0 ? -sign : sign);
}

static unsigned compare(const struct plg_condition *c, struct plg_field field)
{
    static struct plg_buffer field_room, wanted_room;
    const bool orders = is_ordering(c);
    double number;
    if (c->numeric) {
        return plg_number_of(field.value, &number) ? compare_numbers(c, field.value, number)
                                                   : PLG_UNORDERED;
    }
    if (orders && plg_is_among(field.key, "level")) {
        return order_of(rank_of_level(field.value) - rank_of_level(c->value));
    }
    if (orders) {
        /* A time may be given in part, and then stands for all that start so. */
        const size_t given = c->value.length - (c->value.text[c->value.length - 1] == 'Z');
        return order_of(memcmp(field.value.text, c->value.text,
                               given < field.value.length ? given : field.value.length));
    }
    const struct plg_slice text =
        plg_text_of(field.value, plg_reserve(&field_room, field.value.length));
    if (c->exact) {
        return plg_kind_of(field.value) == PLG_VALUE_TEXT &&
                       plg_equal(text,
                                 plg_text_of(c->value, plg_reserve(&wanted_room, c->value.length)))
                   ? PLG_SAME
                   : PLG_UNORDERED;
    }
    const bool quoted_literal =
        field.value.text[0] == '"' && plg_is_among(c->value, "null true false");
    return !quoted_literal && plg_matches_pattern(c->value, text) ? PLG_SAME : PLG_UNORDERED;
}

bool plg_satisfies(struct plg_condition *c, const struct plg_entry *entry)
{
    const char last = c->key.text[c->key.length - 1];
    for (const struct plg_field *f = entry->fields; f < entry->fields + entry->count; f++) {
        /* Keys mostly differ at their ends. */
        if ((last == '*' || last == f->key.text[f->key.length - 1]) &&
            plg_matches_pattern(c->key, f->key)) {
            c->key_seen = true;
            if (compare(c, *f) & c->accepted) {
                return true;
            }
        }
    }
    return false;
}
