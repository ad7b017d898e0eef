#include "settings/fields.h"

#include "record/keys.h"
#include "text/escape.h"

#define CONSTANT_KEY_MAX 64

/* A number as JSON writes one, without an exponent. */
static bool is_plain_number(struct plg_slice text)
{
    text = plg_slice_from(text, plg_starts_with(text, plg_slice_of("-")));
    size_t points = 0;
    for (size_t at = 0; at < text.length; at++) {
        const bool point = text.text[at] == '.' && at > 0 && at + 1 < text.length && !points++;
        if (!point && !plg_is_digit(text.text[at])) {
            return false;
        }
    }
    return text.length && (text.text[0] != '0' || text.length == 1 || text.text[1] == '.');
}

static bool is_constant_key(struct plg_slice key)
{
    for (size_t at = 0; at < key.length; at++) {
        if (!plg_is_word(key.text[at]) && key.text[at] != '-') {
            return false;
        }
    }
    return key.length > 0 && key.length <= CONSTANT_KEY_MAX;
}

static struct plg_slice take_bare_value(struct plg_slice *rest)
{
    struct plg_slice value = {rest->text, 0};
    while (value.length < rest->length && !plg_is_space(rest->text[value.length])) {
        value.length++;
    }
    *rest = plg_slice_from(*rest, value.length);
    return value;
}

/* a=1,b=2 is an easy slip, since filters are written that way. */
static bool joins_pairs_with_commas(struct plg_slice value)
{
    plg_take_until(&value, ',');
    return memchr(value.text, '=', value.length) != NULL;
}

/* False if it does not fit. */
static bool add_constant(char *text, struct plg_slice key, struct plg_slice value, bool quoted,
                         bool json)
{
    const char *limit = text + PLG_CONSTANTS_MAX - 16;
    char *out = text + strlen(text);
    if (key.length + value.length + 4 > (size_t)(limit - out)) {
        return false;
    }
    out = plg_put(plg_put_slice(plg_put(out, json ? ",\"" : " "), key), json ? "\":" : "=");
    const bool typed = !quoted && (is_plain_number(value) || plg_is_among(value, "true false"));
    out = typed ? plg_put_slice(out, value) : plg_put_string(out, limit, value, json);
    *out = '\0';
    return out <= limit;
}

const char *plg_parse_constants(struct plg_constants *constants, struct plg_slice value)
{
    memset(constants, 0, sizeof *constants);
    for (struct plg_slice rest = plg_trim(value); rest.length; rest = plg_trim(rest)) {
        const bool has_equals = memchr(rest.text, '=', rest.length) != NULL;
        const struct plg_slice key = plg_trim(plg_take_until(&rest, '='));
        if (!has_equals || !is_constant_key(key)) {
            return "a key is up to 64 letters, digits, _ and -, followed by =";
        }
        const enum plg_key own = plg_find_key(key);
        if ((own != PLG_KEY_OTHER && own != PLG_KEY_CLASS) || plg_is_among(key, constants->keys)) {
            return "a key is repeated, or is one of the line's own";
        }
        const bool quoted = plg_starts_with(rest, plg_slice_of("\""));
        rest = plg_slice_from(rest, quoted);
        if (quoted && !memchr(rest.text, '"', rest.length)) {
            return "a quote is not closed";
        }
        const struct plg_slice text = quoted ? plg_take_until(&rest, '"') : take_bare_value(&rest);
        if (!quoted && joins_pairs_with_commas(text)) {
            return "spaces separate the pairs, not commas";
        }
        if (!add_constant(constants->logfmt, key, text, quoted, false) ||
            !add_constant(constants->json, key, text, quoted, true)) {
            return "it is too long";
        }
        plg_put(plg_put_slice(constants->keys + strlen(constants->keys), key), " ");
    }
    return NULL;
}
