#include "tool/reader/json.h"

#include "record/layout.h"
#include "text/digits.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/value.h"

#include <json.h>
#include <stdio.h>
#include <string.h>

/* json-c keeps the text of a real number but not of an integer, so it would change -0 and those
 * of over 64 bits. With this ending it takes them for real numbers. */
#define AS_REAL "E-000"
/* It does not tell whether a string started with an escape. Those that do get this before it. */
#define ESCAPE_FLAG "\\u0001"
#define ESCAPE_FLAG_BYTE '\1'

/* The text for json-c: a copy of the input, with additions. */
struct copy {
    struct plg_buffer *out;
    struct plg_slice in;
    size_t copied;
};

static void insert(struct copy *c, size_t at, const char *text)
{
    plg_append(c->out, (struct plg_slice){c->in.text + c->copied, at - c->copied});
    plg_append_text(c->out, text);
    c->copied = at;
}

/* The strict mode of json-c 0.18 takes bytes over 127 for control characters, so they go in as
 * escapes. Returns the character's length. */
static size_t escape_character(struct copy *c, size_t at)
{
    char escape[16];
    uint32_t code;
    const size_t length = plg_decode_utf8(plg_slice_from(c->in, at), &code);
    if (length && code > 0xffff) {
        snprintf(escape, sizeof escape, "\\u%04x\\u%04x", (unsigned)(0xd7c0 + (code >> 10 & 0x7ff)),
                 (unsigned)(0xdc00 + (code & 0x3ff)));
    } else {
        snprintf(escape, sizeof escape, "\\u%04x", length ? (unsigned)code : 0xfffdU);
    }
    insert(c, at, escape);
    c->copied += length ? length : 1;
    return c->copied - at;
}

/* Each of these starts at a string or a number, and returns its end. */
static size_t pass_string(struct copy *c, size_t at)
{
    const char *text = c->in.text;
    if (++at < c->in.length && (text[at] == '\\' || text[at] == ESCAPE_FLAG_BYTE)) {
        insert(c, at, ESCAPE_FLAG);
    }
    while (at < c->in.length && text[at] != '"') {
        at += (unsigned char)text[at] > 127 ? escape_character(c, at) : text[at] == '\\' ? 2 : 1;
    }
    return at + 1;
}

static size_t pass_number(struct copy *c, size_t start)
{
    const char *text = c->in.text;
    size_t at = start + 1;
    while (at < c->in.length &&
           (plg_is_word(text[at]) || text[at] == '.' || text[at] == '+' || text[at] == '-')) {
        at++;
    }
    const struct plg_slice number = {text + start, at - start};
    if ((number.length > 18 && plg_is_integer(number)) || plg_equal(number, plg_slice_of("-0"))) {
        insert(c, at, AS_REAL);
    }
    return at;
}

static struct plg_slice prepare(struct plg_slice text)
{
    static struct plg_buffer out;
    struct copy c = {&out, text, 0};
    out.length = 0;
    for (size_t at = 0; at < text.length;) {
        const char first = text.text[at];
        at = first == '"'                          ? pass_string(&c, at)
             : first == '-' || plg_is_digit(first) ? pass_number(&c, at)
                                                   : at + 1;
    }
    insert(&c, text.length, "");
    return plg_contents(&out);
}

json_object *plg_parse_json(struct plg_slice text)
{
    static json_tokener *tokener;
    if (!tokener && !(tokener = json_tokener_new_ex(PLG_NESTING_MAX + 4))) {
        plg_cli_die("out of memory");
    }
    const struct plg_slice json = prepare(text);
    json_tokener_reset(tokener);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *object = json_tokener_parse_ex(tokener, json.text, (int)json.length);
    if (json_object_is_type(object, json_type_object) &&
        json_tokener_get_parse_end(tokener) == json.length) {
        return object;
    }
    json_object_put(object);
    return NULL;
}

static struct plg_json_string without_flag(struct plg_slice text)
{
    const bool marked = text.length && text.text[0] == ESCAPE_FLAG_BYTE;
    return (struct plg_json_string){plg_slice_from(text, marked), marked};
}

struct plg_json_string plg_json_string_of(json_object *value)
{
    return without_flag(json_object_is_type(value, json_type_string)
                            ? (struct plg_slice){json_object_get_string(value),
                                                 (size_t)json_object_get_string_len(value)}
                            : plg_slice_of(""));
}

struct plg_slice plg_json_name_of(const struct lh_entry *member)
{
    return without_flag(plg_slice_of(lh_entry_k(member))).text;
}

struct plg_slice plg_json_number_of(json_object *value)
{
    static char digits[PLG_DIGITS_ROOM];
    if (json_object_is_type(value, json_type_int)) {
        return (struct plg_slice){
            digits, (size_t)(plg_put_i64(digits, json_object_get_int64(value)) - digits)};
    }
    struct plg_slice text = plg_slice_of(json_object_get_string(value));
    text.length -= plg_ends_with(text, AS_REAL) ? strlen(AS_REAL) : 0;
    return text;
}
