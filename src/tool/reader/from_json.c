#include "tool/reader/from_json.h"

#include "record/keys.h"
#include "text/digits.h"
#include "text/escape.h"
#include "text/float.h"
#include "text/logfmt.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/json.h"
#include "tool/reader/list.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <json.h>
#include <string.h>

struct json_reading {
    struct plg_record_builder *builder;
    struct plg_buffer *key;
    bool holds_values; /* strings may stand for values, as in arguments and results */
    bool respelled;    /* a number was not as the library writes it */
    bool too_large;
};

/* JSON has no type for an address, nan, inf, a complex number or a list's remainder. */
static enum plg_value_type type_of_string(const struct json_reading *r, json_object *value)
{
    const struct plg_json_string string = plg_json_string_of(value);
    return r->holds_values && !string.marked && plg_passes_for_json_value(string.text)
               ? plg_type_of_spelling(string.text)
               : PLG_VALUE_TEXT;
}

/* Whether an array is one field. One with text or objects has a field for each item. */
static bool is_one_field(const struct json_reading *r, json_object *array)
{
    for (size_t i = 0, count = json_object_array_length(array); i < count; i++) {
        json_object *item = json_object_array_get_idx(array, i);
        const json_type type = json_object_get_type(item);
        if (type == json_type_object || (type == json_type_array && !is_one_field(r, item)) ||
            (type == json_type_string && type_of_string(r, item) == PLG_VALUE_TEXT)) {
            return false;
        }
    }
    return true;
}

/* Programs that rewrite JSON have their own ways with 6, 1e-05 and nan: 6.0, 0.00001, 1E-5, NaN. */
static bool is_spelled_as_ours(struct plg_slice number)
{
    const struct plg_slice exponent = plg_from_first(number, "e");
    return plg_is_json_number(number) && !plg_contains(number, "E") &&
           !plg_starts_with(plg_slice_from(number, number.text[0] == '-'),
                            plg_slice_of("0.0000")) &&
           (exponent.length ? exponent.length >= strlen("e-05") && !plg_is_digit(exponent.text[1])
                            : !plg_contains(number, ".") || !plg_ends_with(number, "0"));
}

static void spell_real(struct json_reading *r, struct plg_buffer *out, json_object *value)
{
    const struct plg_slice number = plg_json_number_of(value);
    if (is_spelled_as_ours(number)) {
        plg_append(out, number);
        return;
    }
    const double real = json_object_get_double(value);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    char *start = plg_reserve(out, PLG_FLOAT_ROOM);
    out->length += (size_t)(plg_put_f64(start, bits) - start);
    r->respelled = true;
}

/* Appends a value that is one field, and returns its type. */
static enum plg_value_type spell(struct json_reading *r, struct plg_buffer *out, json_object *value)
{
    switch (json_object_get_type(value)) {
    case json_type_int:
        plg_append(out, plg_json_number_of(value));
        return PLG_VALUE_NUMBER;
    case json_type_double:
        spell_real(r, out, value);
        return PLG_VALUE_NUMBER;
    case json_type_string: {
        const enum plg_value_type type = type_of_string(r, value);
        if (type == PLG_VALUE_TEXT) {
            plg_append_escaped(out, plg_json_string_of(value).text, false);
        } else {
            plg_append(out, plg_json_string_of(value).text);
        }
        return type;
    }
    case json_type_array:
        plg_append_text(out, "[");
        for (size_t i = 0, count = json_object_array_length(value); i < count; i++) {
            plg_append_text(out, i ? "," : "");
            spell(r, out, json_object_array_get_idx(value, i));
        }
        plg_append_text(out, "]");
        return PLG_VALUE_LIST;
    case json_type_boolean:
        plg_append_text(out, json_object_get_boolean(value) ? "true" : "false");
        return PLG_VALUE_LITERAL;
    default:
        plg_append_text(out, value ? "{}" : "null");
        return PLG_VALUE_LITERAL;
    }
}

/* Turns the list at the end of `line`, from `start`, into a shape, unless that would be 0x3. */
static bool respell_as_shape(struct plg_buffer *line, size_t start)
{
    static struct plg_buffer shape;
    shape.length = 0;
    if (!plg_append_as_shape(&shape, plg_slice_from(plg_contents(line), start)) ||
        plg_type_of_spelling(plg_contents(&shape)) == PLG_VALUE_HEX) {
        return false;
    }
    line->length = start;
    plg_append(line, plg_contents(&shape));
    return true;
}

static void add_leaf(struct json_reading *r, json_object *value)
{
    struct plg_buffer *line = &r->builder->spelled;
    struct plg_field field = {.key = plg_contents(r->key)};
    if (line->length) {
        plg_append_text(line, " ");
    }
    plg_append(line, field.key);
    plg_append_text(line, "=");
    const size_t start = line->length;
    field.type = spell(r, line, value);
    if (field.type == PLG_VALUE_LIST && plg_is_shape_key(field.key) &&
        respell_as_shape(line, start)) {
        field.type = plg_type_of_spelling(plg_slice_from(plg_contents(line), start));
    }
    field.value.length = line->length - start;
    r->too_large = line->length > PLG_INPUT_LINE_MAX || !plg_add_field(r->builder, field);
}

/* A name must not be able to start another field, or to drive a terminal. */
static void append_name(struct plg_buffer *key, struct plg_slice name)
{
    if (key->length) {
        plg_append_text(key, ".");
    }
    if (!name.length) {
        plg_append_text(key, "_");
    }
    while (name.length) {
        const size_t length =
            (size_t)(plg_skip_word(name.text, name.text + name.length) - name.text);
        plg_append(key, length ? (struct plg_slice){name.text, length} : plg_slice_of("_"));
        name = plg_slice_from(name, length ? length : 1);
    }
}

static const struct lh_entry *first_member(json_object *object)
{
    return lh_table_head(json_object_get_object(object));
}

static void add_value(struct json_reading *r, struct plg_slice name, json_object *value)
{
    if (r->too_large) {
        return;
    }
    const size_t parent = r->key->length;
    const json_type type = json_object_get_type(value);
    append_name(r->key, name);
    if (type == json_type_object && first_member(value)) {
        for (const struct lh_entry *m = first_member(value); m; m = lh_entry_next(m)) {
            add_value(r, plg_json_name_of(m), lh_entry_v(m));
        }
    } else if (type == json_type_array && !is_one_field(r, value)) {
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            char digits[PLG_DIGITS_ROOM];
            add_value(r, (struct plg_slice){digits, (size_t)(plg_put_u64(digits, i) - digits)},
                      json_object_array_get_idx(value, i));
        }
    } else {
        add_leaf(r, value);
    }
    r->key->length = parent;
}

static void add_own(struct json_reading *r, const struct lh_entry *const *own, enum plg_key key)
{
    if (own[key]) {
        r->holds_values = key == PLG_KEY_RESULT;
        add_value(r, plg_key_name(key), lh_entry_v(own[key]));
    }
}

/* A constant field may be named class. In a line that kept its order, that comes after caller. */
static enum plg_key key_of(const struct lh_entry *member, const struct lh_entry *const *earlier)
{
    const enum plg_key key = plg_find_key(plg_json_name_of(member));
    const bool is_constant = key == PLG_KEY_CLASS && earlier[PLG_KEY_CALLER] &&
                             earlier[PLG_KEY_TS] && !earlier[PLG_KEY_ARGS];
    return is_constant ? PLG_KEY_OTHER : key;
}

/* In the library's order: own keys, constant fields, arguments, and the mark of a cut. */
static bool add_members(struct json_reading *r, json_object *object)
{
    const struct lh_entry *own[PLG_KEY_OTHER + 1] = {0};
    for (const struct lh_entry *m = first_member(object); m; m = lh_entry_next(m)) {
        own[key_of(m, own)] = m;
    }
    json_object *arguments = own[PLG_KEY_ARGS] ? lh_entry_v(own[PLG_KEY_ARGS]) : NULL;
    if (!json_object_is_type(arguments, json_type_object)) {
        return false;
    }
    for (int key = 0; key < PLG_KEY_ARGS; key++) {
        add_own(r, own, (enum plg_key)key);
    }
    r->holds_values = false;
    for (const struct lh_entry *m = first_member(object);
         m && (own[PLG_KEY_OTHER] || own[PLG_KEY_DROPPED]); m = lh_entry_next(m)) {
        const enum plg_key key = plg_find_key(plg_json_name_of(m));
        if (key == PLG_KEY_OTHER || key == PLG_KEY_DROPPED || (key == PLG_KEY_CLASS && !own[key])) {
            add_value(r, plg_json_name_of(m), lh_entry_v(m));
        }
    }
    r->holds_values = true;
    for (const struct lh_entry *m = first_member(arguments); m; m = lh_entry_next(m)) {
        add_value(r, plg_json_name_of(m), lh_entry_v(m));
    }
    add_own(r, own, PLG_KEY_TRUNCATED);
    return !r->too_large;
}

static bool is_safe_to_print(struct plg_slice text)
{
    for (size_t length; text.length; text = plg_slice_from(text, length)) {
        length = text.text[0] >= ' ' && text.text[0] <= '~' ? 1 : plg_plain_character(text);
        if (!length) {
            return false;
        }
    }
    return true;
}

bool plg_read_json(struct plg_record_builder *builder, struct plg_slice json)
{
    static struct plg_buffer key;
    struct json_reading r = {.builder = builder, .key = &key};
    builder->fields.count = builder->spelled.length = 0;
    json_object *object = plg_parse_json(json);
    const bool whole = object && add_members(&r, object);
    json_object_put(object);
    if (!whole) {
        return false;
    }
    plg_place_fields(builder, builder->spelled.text);
    return plg_finish_record(builder, plg_contents(&builder->spelled),
                             !r.respelled && is_safe_to_print(json) ? json : plg_slice_of(""));
}
