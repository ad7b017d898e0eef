#include "tool/reader/json.h"

#include "record/keys.h"
#include "record/layout.h"
#include "text/digits.h"
#include "text/escape.h"
#include "text/float.h"
#include "text/logfmt.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
enum { JSON_DEPTH_MAX = PLG_NESTING_MAX + 4 };

/* The latest tree. Its root is item 0, so as a link that index stands for none. */
static struct PLG_LIST(struct plg_json) tree;
/* The strings of that tree that differ from their source. */
static struct plg_buffer decoded_strings;

/* An array or object whose end has not come yet. */
struct open_value {
    size_t index, last_item;
    uint64_t serial; /* unlike the index, it is not used again when a key repeats */
};

struct tree_builder {
    yajl_handle yajl;
    struct plg_slice source;
    size_t after_string; /* where the previous key or string ended in the source */
    struct plg_slice key;
    struct open_value open[JSON_DEPTH_MAX];
    size_t depth;
    bool complete; /* the outermost value has ended, and so has the source */
    uint64_t serial;
    struct plg_ids member_ids; /* by the object's serial and the key */
    struct PLG_LIST(size_t) member_indexes;
};

/* Adds a value to the innermost open one, and returns its index. */
static size_t add_to_tree(struct tree_builder *b, struct plg_json value)
{
    struct open_value *parent = b->depth ? &b->open[b->depth - 1] : NULL;
    const size_t index = tree.count;
    if (parent && tree.items[parent->index].type == PLG_JSON_OBJECT) {
        bool is_new;
        const uint32_t id = plg_id_of(
            &b->member_ids, plg_hash_more(parent->serial, plg_hash_text(b->key)), &is_new);
        value.name = b->key;
        if (!is_new && id < b->member_indexes.count) {
            const size_t earlier = b->member_indexes.items[id];
            value.next = tree.items[earlier].next;
            tree.items[earlier] = value;
            return earlier;
        }
        *PLG_APPEND(&b->member_indexes) = index;
    }
    *PLG_APPEND(&tree) = value;
    if (parent) {
        *(parent->last_item ? &tree.items[parent->last_item].next
                            : &tree.items[parent->index].first) = index;
        parent->last_item = index;
    }
    return index;
}

/* Returns the string that yajl has just accepted, with its quotes and escapes. yajl's decoded text
 * would not show the mark, and loses the character after half a surrogate pair. */
static struct plg_slice latest_string(struct tree_builder *b)
{
    const size_t end = yajl_get_bytes_consumed(b->yajl);
    const struct plg_slice since = {b->source.text + b->after_string, end - b->after_string};
    b->after_string = end;
    return plg_from_first(since, "\"");
}

static struct plg_slice decode_string(struct plg_slice quoted)
{
    static struct plg_buffer unescaped;
    bool plain = true;
    for (size_t at = 0; at < quoted.length; at++) {
        plain &= quoted.text[at] != '\\' && (unsigned char)quoted.text[at] < 0x80;
    }
    if (plain) {
        return (struct plg_slice){quoted.text + 1, quoted.length - 2};
    }
    const size_t start = decoded_strings.length;
    for (struct plg_slice rest = plg_text_of(quoted, plg_reserve(&unescaped, quoted.length));
         rest.length;) {
        uint32_t code;
        const size_t length = (unsigned char)rest.text[0] < 0x80 ? 1 : plg_decode_utf8(rest, &code);
        plg_append(&decoded_strings, length ? (struct plg_slice){rest.text, length}
                                            : plg_slice_of(REPLACEMENT_CHARACTER));
        rest = plg_slice_from(rest, length ? length : 1);
    }
    return plg_slice_from(plg_contents(&decoded_strings), start);
}

/* These are yajl's callbacks, which return false to stop it. */

static int on_null(void *builder)
{
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_LITERAL, .text = plg_slice_of("null")});
    return true;
}

static int on_boolean(void *builder, int value)
{
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_LITERAL,
                                           .text = plg_slice_of(value ? "true" : "false")});
    return true;
}

static int on_number(void *builder, const char *text, size_t length)
{
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_NUMBER, .text = {text, length}});
    return true;
}

static int on_string(void *builder, const unsigned char *text, size_t length)
{
    (void)text, (void)length;
    const struct plg_slice quoted = latest_string(builder);
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_STRING,
                                           .marked = quoted.text[1] == '\\',
                                           .text = decode_string(quoted)});
    return true;
}

static int on_key(void *builder, const unsigned char *text, size_t length)
{
    (void)text, (void)length;
    struct tree_builder *b = builder;
    b->key = decode_string(latest_string(b));
    return true;
}

static int open_container(struct tree_builder *b, enum plg_json_type type)
{
    if (b->depth == JSON_DEPTH_MAX) {
        return false;
    }
    const size_t index = add_to_tree(b, (struct plg_json){.type = type});
    b->open[b->depth++] = (struct open_value){.index = index, .serial = b->serial++};
    return true;
}

static int on_object(void *builder)
{
    return open_container(builder, PLG_JSON_OBJECT);
}

static int on_array(void *builder)
{
    return open_container(builder, PLG_JSON_ARRAY);
}

static int on_end(void *builder)
{
    struct tree_builder *b = builder;
    b->complete = --b->depth == 0 && yajl_get_bytes_consumed(b->yajl) == b->source.length;
    return true;
}

const struct plg_json *plg_parse_json(struct plg_slice text)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    struct tree_builder b = {.source = text};
    if (!(b.yajl = yajl_alloc(&callbacks, NULL, &b))) {
        plg_cli_die("out of memory");
    }
    yajl_config(b.yajl, yajl_dont_validate_strings, 1);
    tree.count = decoded_strings.length = 0;
    /* The tree points into this buffer, so it must not move. At worst, every byte is replaced. */
    plg_reserve(&decoded_strings, text.length * strlen(REPLACEMENT_CHARACTER));
    const bool valid =
        yajl_parse(b.yajl, (const unsigned char *)text.text, text.length) == yajl_status_ok &&
        b.complete && tree.items[0].type == PLG_JSON_OBJECT;
    yajl_free(b.yajl);
    plg_free_ids(&b.member_ids);
    free(b.member_indexes.items);
    return valid ? tree.items : NULL;
}

const struct plg_json *plg_json_first(const struct plg_json *parent)
{
    return parent->first ? &tree.items[parent->first] : NULL;
}

const struct plg_json *plg_json_next(const struct plg_json *item)
{
    return item->next ? &tree.items[item->next] : NULL;
}

const struct plg_json *plg_json_member(const struct plg_json *object, const char *name)
{
    static const struct plg_json missing = {.type = PLG_JSON_NONE};
    for (const struct plg_json *m = plg_json_first(object); m; m = plg_json_next(m)) {
        if (plg_equal(m->name, plg_slice_of(name))) {
            return m;
        }
    }
    return &missing;
}

/* --- A line of JSON becomes a record. Objects become dotted keys, as in logfmt, and so do arrays
 * that hold text or objects. The order of the line's own keys does not matter. */

struct json_reading {
    struct plg_record_builder *builder;
    struct plg_buffer *key;
    bool holds_values; /* strings may stand for values, as in arguments and results */
    bool respelled;    /* a number was not as the library writes it */
    bool too_large;
};

/* JSON has no type for an address, nan, inf, a complex number or a list's remainder. */
static enum plg_value_type type_of_string(const struct json_reading *r,
                                          const struct plg_json *value)
{

    return r->holds_values && !value->marked && plg_passes_for_json_value(value->text)
               ? plg_type_of_spelling(value->text)
               : PLG_VALUE_TEXT;
}

/* Returns whether an array is one field. An array with text or objects has a field for each
 * item. */
static bool is_one_field(const struct json_reading *r, const struct plg_json *array)
{
    for (const struct plg_json *item = plg_json_first(array); item; item = plg_json_next(item)) {
        const enum plg_json_type type = item->type;
        if (type == PLG_JSON_OBJECT || (type == PLG_JSON_ARRAY && !is_one_field(r, item)) ||
            (type == PLG_JSON_STRING && type_of_string(r, item) == PLG_VALUE_TEXT)) {
            return false;
        }
    }
    return true;
}

/* A program that rewrites JSON may write 6 as 6.0, and 1e-05 as 0.00001 or 1E-5. */
static bool is_spelled_as_ours(struct plg_slice number)
{
    const struct plg_slice exponent = plg_from_first(number, "e");
    return !plg_contains(number, "E") &&
           !plg_starts_with(plg_slice_from(number, number.text[0] == '-'),
                            plg_slice_of("0.0000")) &&
           (exponent.length ? exponent.length >= strlen("e-05") && !plg_is_digit(exponent.text[1])
                            : !plg_contains(number, ".") || !plg_ends_with(number, "0"));
}

static void spell_number(struct json_reading *r, struct plg_buffer *out, struct plg_slice number)
{
    if (is_spelled_as_ours(number)) {
        plg_append(out, number);
        return;
    }
    /* The number is inside an object, so a delimiter follows it. */
    const double real = strtod(number.text, NULL);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    char *start = plg_reserve(out, PLG_FLOAT_ROOM);
    out->length += (size_t)(plg_put_f64(start, bits) - start);
    r->respelled = true;
}

/* Appends a value that is one field, and returns its type. */
static enum plg_value_type spell(struct json_reading *r, struct plg_buffer *out,
                                 const struct plg_json *value)
{
    switch (value->type) {
    case PLG_JSON_NUMBER:
        spell_number(r, out, value->text);
        return PLG_VALUE_NUMBER;
    case PLG_JSON_STRING: {
        const enum plg_value_type type = type_of_string(r, value);
        if (type == PLG_VALUE_TEXT) {
            plg_append_escaped(out, value->text, false);
        } else {
            plg_append(out, value->text);
        }
        return type;
    }
    case PLG_JSON_ARRAY:
        plg_append_text(out, "[");
        for (const struct plg_json *item = plg_json_first(value); item;
             item = plg_json_next(item)) {
            spell(r, out, item);
            plg_append_text(out, plg_json_next(item) ? "," : "");
        }
        plg_append_text(out, "]");
        return PLG_VALUE_LIST;
    default:
        plg_append(out, value->type == PLG_JSON_OBJECT ? plg_slice_of("{}") : value->text);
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

static void add_leaf(struct json_reading *r, const struct plg_json *value)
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

/* Replaces the characters of a name that could start another field or control a terminal. */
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

static void add_value(struct json_reading *r, struct plg_slice name, const struct plg_json *value)
{
    if (r->too_large) {
        return;
    }
    const size_t parent = r->key->length;
    const enum plg_json_type type = value->type;
    append_name(r->key, name);
    if (type == PLG_JSON_OBJECT && plg_json_first(value)) {
        for (const struct plg_json *m = plg_json_first(value); m; m = plg_json_next(m)) {
            add_value(r, m->name, m);
        }
    } else if (type == PLG_JSON_ARRAY && !is_one_field(r, value)) {
        size_t i = 0;
        for (const struct plg_json *item = plg_json_first(value); item;
             item = plg_json_next(item), i++) {
            char digits[PLG_DIGITS_ROOM];
            add_value(r, (struct plg_slice){digits, (size_t)(plg_put_u64(digits, i) - digits)},
                      item);
        }
    } else {
        add_leaf(r, value);
    }
    r->key->length = parent;
}

static void add_own(struct json_reading *r, const struct plg_json *const *own, enum plg_key key)
{
    if (own[key]) {
        r->holds_values = key == PLG_KEY_RESULT;
        add_value(r, plg_key_name(key), own[key]);
    }
}

/* A constant field may be named class. In a line that kept its order, that comes after caller. */
static enum plg_key key_of(const struct plg_json *member, const struct plg_json *const *earlier)
{
    const enum plg_key key = plg_find_key(member->name);
    const bool is_constant = key == PLG_KEY_CLASS && earlier[PLG_KEY_CALLER] &&
                             earlier[PLG_KEY_TS] && !earlier[PLG_KEY_ARGS];
    return is_constant ? PLG_KEY_OTHER : key;
}

/* Adds the fields in the library's order: own keys, constant fields, arguments, and `truncated`. */
static bool add_members(struct json_reading *r, const struct plg_json *object)
{
    const struct plg_json *own[PLG_KEY_OTHER + 1] = {0};
    for (const struct plg_json *m = plg_json_first(object); m; m = plg_json_next(m)) {
        own[key_of(m, own)] = m;
    }
    const struct plg_json *arguments = own[PLG_KEY_ARGS];
    if (!arguments || arguments->type != PLG_JSON_OBJECT) {
        return false;
    }
    for (int key = 0; key < PLG_KEY_ARGS; key++) {
        add_own(r, own, (enum plg_key)key);
    }
    r->holds_values = false;
    for (const struct plg_json *m = plg_json_first(object);
         m && (own[PLG_KEY_OTHER] || own[PLG_KEY_DROPPED]); m = plg_json_next(m)) {
        const enum plg_key key = plg_find_key(m->name);
        if (key == PLG_KEY_OTHER || key == PLG_KEY_DROPPED || (key == PLG_KEY_CLASS && !own[key])) {
            add_value(r, m->name, m);
        }
    }
    r->holds_values = true;
    for (const struct plg_json *m = plg_json_first(arguments); m; m = plg_json_next(m)) {
        add_value(r, m->name, m);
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
    const struct plg_json *object = plg_parse_json(json);
    if (!object || !add_members(&r, object)) {
        return false;
    }
    plg_place_fields(builder, builder->spelled.text);
    return plg_finish_record(builder, plg_contents(&builder->spelled),
                             !r.respelled && is_safe_to_print(json) ? json : plg_slice_of(""));
}
