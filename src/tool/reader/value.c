#include "tool/reader/value.h"

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Each take_ function moves past its text if that comes next, and tells whether it did. */
static inline bool take(struct plg_slice *rest, const char *text)
{
    const bool found = plg_starts_with(*rest, plg_slice_of(text));
    *rest = plg_slice_from(*rest, found ? strlen(text) : 0);
    return found;
}

static bool take_any(struct plg_slice *rest, const char *characters)
{
    size_t at = 0;
    while (at < rest->length && rest->text[at] && strchr(characters, rest->text[at])) {
        at++;
    }
    *rest = plg_slice_from(*rest, at);
    return at > 0;
}

static bool take_digits(struct plg_slice *rest)
{
    size_t at = 0;
    while (at < rest->length && plg_is_digit(rest->text[at])) {
        at++;
    }
    *rest = plg_slice_from(*rest, at);
    return at > 0;
}

static bool take_json_number(struct plg_slice *rest)
{
    take(rest, "-");
    if ((!take(rest, "0") && !take_digits(rest)) || (take(rest, ".") && !take_digits(rest))) {
        return false;
    }
    if (take(rest, "e") || take(rest, "E")) {
        (void)(take(rest, "-") || take(rest, "+"));
        return take_digits(rest);
    }
    return true;
}

static bool take_number(struct plg_slice *rest)
{
    return take(rest, "nan") || take(rest, "-nan") || take(rest, "inf") || take(rest, "-inf") ||
           take_json_number(rest);
}

bool plg_is_json_number(struct plg_slice value)
{
    return take_json_number(&value) && !value.length;
}

static bool is_number(struct plg_slice text)
{
    return take_number(&text) && !text.length;
}

static bool is_literal(struct plg_slice text)
{
    return (take(&text, "null") || take(&text, "true") || take(&text, "false") ||
            take(&text, "{}")) &&
           !text.length;
}

static bool is_hexadecimal(struct plg_slice text)
{
    return take(&text, "0x") && take_any(&text, "0123456789abcdef") && !text.length;
}

static bool is_remainder(struct plg_slice text)
{
    return take(&text, "...+") && take_digits(&text) && !text.length;
}

static bool is_shape(struct plg_slice text)
{
    do {
        if (!take_json_number(&text)) {
            return is_remainder(text);
        }
    } while (take(&text, "x"));
    return !text.length;
}

static bool is_complex(struct plg_slice text)
{
    return take_number(&text) && (take(&text, "+") || plg_starts_with(text, plg_slice_of("-"))) &&
           take_number(&text) && plg_equal(text, plg_slice_of("i"));
}

/* A list has balanced brackets, and one comma between items. */
static bool is_list(struct plg_slice text)
{
    size_t depth = 0;
    char before = '[';
    for (size_t at = 0; at < text.length; before = text.text[at++]) {
        const char c = text.text[at];
        const bool wants_item = before == '[' || before == ',';
        const bool fits = c == '['   ? wants_item
                          : c == ']' ? before != ','
                          : c == ',' ? !wants_item
                                     : before != ']';
        if (!fits || (at > 0) != (depth > 0) || (at == 0 && c != '[')) {
            return false;
        }
        depth = c == '[' ? depth + 1 : c == ']' ? depth - 1 : depth;
    }
    return text.length && !depth;
}

enum plg_value_type plg_type_of_spelling(struct plg_slice value)
{
    if (!value.length || value.text[0] == '"') {
        return PLG_VALUE_TEXT;
    }
    if (value.text[0] == '[') {
        return is_list(value) ? PLG_VALUE_LIST : PLG_VALUE_TEXT;
    }
    return is_number(value)                                              ? PLG_VALUE_NUMBER
           : is_literal(value)                                           ? PLG_VALUE_LITERAL
           : is_remainder(value)                                         ? PLG_VALUE_REMAINDER
           : is_hexadecimal(value)                                       ? PLG_VALUE_HEX
           : is_shape(value) || plg_equal(value, plg_slice_of("scalar")) ? PLG_VALUE_SHAPE
           : is_complex(value)                                           ? PLG_VALUE_COMPLEX
                                                                         : PLG_VALUE_TEXT;
}

enum plg_value_type plg_type_of(const struct plg_field *field)
{
    if (field->type != PLG_VALUE_UNREAD) {
        return field->type;
    }
    const enum plg_value_type type = plg_type_of_spelling(field->value);
    /* Release 0.1 wrote the shape [0,3] as 0x3. */
    return type == PLG_VALUE_HEX && plg_is_shape_key(field->key) &&
                   field->value.length <= strlen("0x999999") && is_shape(field->value)
               ? PLG_VALUE_SHAPE
               : type;
}

bool plg_is_integer(struct plg_slice value)
{
    take(&value, "-");
    return (take(&value, "0") || take_digits(&value)) && !value.length;
}

bool plg_integer_of(struct plg_slice value, int64_t *integer)
{
    const int sign = take(&value, "-") ? -1 : 1;
    *integer = 0;
    if (value.length > 1 && value.text[0] == '0') {
        return false; /* 007 is text, here as in plg_is_integer and in JSON */
    }
    for (size_t at = 0; at < value.length; at++) {
        if (!plg_is_digit(value.text[at]) || __builtin_mul_overflow(*integer, 10, integer) ||
            __builtin_add_overflow(*integer, sign * (value.text[at] - '0'), integer)) {
            return false;
        }
    }
    return value.length > 0;
}

bool plg_is_index(struct plg_slice name, size_t index)
{
    int64_t number;
    return !take(&name, "-") && plg_integer_of(name, &number) && (uint64_t)number == index;
}

bool plg_number_of(struct plg_slice value, double *number)
{
    char text[128];
    if (value.length >= sizeof text || !is_number(value)) {
        return false;
    }
    *plg_put_slice(text, value) = '\0';
    *number = strtod(text, NULL); /* the tool stays in the C locale */
    return true;
}

static uint32_t take_code_unit(struct plg_slice *rest)
{
    char digits[5] = "";
    const size_t length = rest->length < 4 ? rest->length : 4;
    memcpy(digits, rest->text, length);
    *rest = plg_slice_from(*rest, length);
    return (uint32_t)strtoul(digits, NULL, 16) & 0xffff;
}

/* Decodes the escape whose digits start `rest`, and writes it as UTF-8. */
static char *put_code_point(char *out, struct plg_slice *rest)
{
    uint32_t code = take_code_unit(rest);
    struct plg_slice after = *rest;
    if (code >> 10 == 0x36 && take(&after, "\\u")) {
        const uint32_t low = take_code_unit(&after);
        if (low >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            *rest = after;
        }
    }
    /* Half a surrogate pair is not a character. */
    code = code >= 0xd800 && code <= 0xdfff ? 0xfffd : code;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) {
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return out;
}

struct plg_slice plg_text_of(struct plg_slice value, char *scratch)
{
    if (value.length < 2 || value.text[0] != '"') {
        return value;
    }
    struct plg_slice rest = {value.text + 1, value.length - 2};
    if (!memchr(rest.text, '\\', rest.length)) {
        return rest;
    }
    char *out = scratch;
    while (out = plg_put_slice(out, plg_take_until(&rest, '\\')), rest.length) {
        static const char letters[] = "bfnrt", named[] = "\b\f\n\r\t";
        const char c = rest.text[0], *found = memchr(letters, c, sizeof letters - 1);
        rest = plg_slice_from(rest, 1);
        if (c == 'u') {
            out = put_code_point(out, &rest);
        } else {
            *out++ = (char)(found ? named[found - letters] : c);
        }
    }
    return (struct plg_slice){scratch, (size_t)(out - scratch)};
}

/* --- Lists and shapes. */

static bool is_punctuation(char c)
{
    return c == '[' || c == ']' || c == ',';
}

struct plg_slice plg_take_item(struct plg_slice *items)
{
    struct plg_slice item = {items->text, 0};
    for (size_t depth = 0; item.length < items->length && (depth || item.text[item.length] != ',');
         item.length++) {
        depth += item.text[item.length] == '[';
        depth -= item.text[item.length] == ']';
    }
    *items = plg_slice_from(*items, item.length + (item.length < items->length));
    return item;
}

struct plg_slice plg_take_token(struct plg_slice *rest)
{
    struct plg_slice token = {rest->text, 0};
    while (token.length < rest->length && !is_punctuation(token.text[token.length])) {
        token.length++;
    }
    token.length += !token.length;
    *rest = plg_slice_from(*rest, token.length);
    return token;
}

static void append_dimensions(struct plg_buffer *out, struct plg_slice shape)
{
    plg_append_text(out, "[");
    while (shape.length && !plg_equal(shape, plg_slice_of("scalar"))) {
        plg_append(out, plg_take_until(&shape, 'x'));
        plg_append_text(out, shape.length ? "," : "");
    }
    plg_append_text(out, "]");
}

void plg_append_as_list(struct plg_buffer *out, const struct plg_field *field)
{
    if (field->value.text[0] != '[') {
        append_dimensions(out, field->value);
        return;
    }
    for (struct plg_slice rest = field->value; rest.length;) {
        const struct plg_slice token = plg_take_token(&rest);
        if ((token.text[0] == 's' || plg_contains(token, "x")) &&
            plg_type_of_spelling(token) == PLG_VALUE_SHAPE) {
            append_dimensions(out, token);
        } else {
            plg_append(out, token);
        }
    }
}

bool plg_append_as_shape(struct plg_buffer *out, struct plg_slice list)
{
    const size_t start = out->length;
    struct plg_slice items = plg_items_of(list);
    plg_append_text(out, items.length ? "" : "scalar");
    while (items.length) {
        const struct plg_slice item = plg_take_item(&items);
        if (!plg_is_integer(item) &&
            (items.length || plg_type_of_spelling(item) != PLG_VALUE_REMAINDER)) {
            out->length = start;
            return false;
        }
        plg_append(out, item);
        plg_append_text(out, items.length ? "x" : "");
    }
    return true;
}

void plg_append_bad_count(struct plg_buffer *out, struct plg_slice item)
{
    plg_append_text(out, "\"<count ");
    plg_append(out, plg_slice_from(item, strlen("<count:")));
    plg_append_text(out, "\"");
}
