/* JSON to the logfmt that the library would have written, as far as the JSON can tell. */
#include "record/layout.h"
#include "tool/cli.h"
#include "tool/log/parse.h"

#include <json.h>
#include <stdio.h>

/* json-c keeps the text of a real number but not of an integer, so it would change -0 and those
 * of over 64 bits. This ending makes them real numbers until they are printed. */
#define AS_REAL "E0"

static struct plg_slice protect_integers(struct plg_slice json)
{
    static struct plg_buffer out;
    size_t digits = 0, copied = 0;
    bool quoted = false;
    out.length = 0;
    for (size_t at = 0; at < json.length; at++) {
        const char c = json.text[at];
        if (!quoted && digits && at > digits && !plg_is_word(c) && c != '.') {
            const char *first = json.text + at - digits;
            const char before = first[-1 - (first[-1] == '-' && at > digits + 1)];
            if (strchr(":,[ ", before) && (digits > 18 || (first[-1] == '-' && *first == '0'))) {
                plg_append(&out, (struct plg_slice){json.text + copied, at - copied});
                plg_append(&out, plg_slice_of(AS_REAL));
                copied = at;
            }
        }
        digits = plg_is_digit(c) ? digits + 1 : 0;
        quoted ^= c == '"';
        at += quoted && c == '\\';
    }
    plg_append(&out, plg_slice_from(json, copied));
    return plg_contents(&out);
}

/* NULL unless all of the text is one object. */
static json_object *parse_object(struct plg_slice json)
{
    static json_tokener *tokener;
    if (!tokener && !(tokener = json_tokener_new_ex(PLG_NESTING_MAX + 4))) {
        plg_cli_die("out of memory");
    }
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

static struct plg_slice string_of(json_object *string)
{
    return json_object_is_type(string, json_type_string)
               ? (struct plg_slice){json_object_get_string(string),
                                    (size_t)json_object_get_string_len(string)}
               : plg_slice_of("");
}

/* Whether this string stands for a value that JSON has no type for. */
static bool is_disguised(struct plg_slice text)
{
    const enum plg_value_kind kind = plg_kind_of(text);
    return kind == PLG_VALUE_ADDRESS || kind == PLG_VALUE_COMPLEX || kind == PLG_VALUE_MORE ||
           (kind == PLG_VALUE_NUMBER && !plg_is_json_number(text));
}

/* Whether logfmt writes this under one key. An array with text or structs has a key for each. */
static bool is_plain(json_object *value)
{
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            if (!is_plain(json_object_array_get_idx(value, i))) {
                return false;
            }
        }
    }
    return !json_object_is_type(value, json_type_object) &&
           (!json_object_is_type(value, json_type_string) || is_disguised(string_of(value)));
}

static void add_plain(struct plg_buffer *out, json_object *value, bool shape)
{
    if (json_object_is_type(value, json_type_array)) {
        const size_t count = json_object_array_length(value);
        plg_append(out, plg_slice_of(!shape ? "[" : count ? "" : "scalar"));
        for (size_t i = 0; i < count; i++) {
            plg_append(out, plg_slice_of(!i ? "" : shape ? "x" : ","));
            add_plain(out, json_object_array_get_idx(value, i), false);
        }
        plg_append(out, plg_slice_of(shape ? "" : "]"));
        return;
    }
    struct plg_slice text = plg_slice_of(value ? json_object_get_string(value) : "null");
    text.length -= plg_find(text, AS_REAL).length == strlen(AS_REAL) ? strlen(AS_REAL) : 0;
    plg_append(out, text);
}

static bool is_flat_array_of_integers(json_object *value)
{
    const bool array = json_object_is_type(value, json_type_array);
    for (size_t i = 0; array && i < json_object_array_length(value); i++) {
        json_object *item = json_object_array_get_idx(value, i);
        if (!json_object_is_type(item, json_type_int) &&
            plg_kind_of(string_of(item)) != PLG_VALUE_MORE) {
            return false;
        }
    }
    return array;
}

struct conversion {
    struct plg_buffer *out;
    struct plg_buffer *key;
};

static void add_leaf(struct conversion c, json_object *value)
{
    plg_append(c.out, plg_slice_of(c.out->length ? " " : ""));
    plg_append(c.out, plg_contents(c.key));
    plg_append(c.out, plg_slice_of("="));
    if (json_object_is_type(value, json_type_object)) {
        plg_append(c.out, plg_slice_of("{}"));
    } else if (is_plain(value)) {
        add_plain(c.out, value,
                  plg_is_shape_key(plg_contents(c.key)) && is_flat_array_of_integers(value));
    } else {
        plg_append_escaped(c.out, string_of(value), false);
    }
}

static void add_field(struct conversion c, const char *name, json_object *value);

static void add_members(struct conversion c, json_object *object, const char *except)
{
    for (struct lh_entry *member = lh_table_head(json_object_get_object(object)); member;
         member = lh_entry_next(member)) {
        if (!plg_is_among(plg_slice_of(lh_entry_k(member)), except)) {
            add_field(c, lh_entry_k(member), lh_entry_v(member));
        }
    }
}

static void add_field(struct conversion c, const char *name, json_object *value)
{
    if (c.out->length > PLG_INPUT_LINE_MAX) {
        return;
    }
    const size_t parent = c.key->length;
    plg_append(c.key, plg_slice_of(parent ? "." : ""));
    /* A name must not be able to start another field. */
    for (; *name; name++) {
        plg_append(c.key, (struct plg_slice){strchr(" =\"", *name) ? "_" : name, 1});
    }
    if (json_object_is_type(value, json_type_object) && json_object_object_length(value)) {
        add_members(c, value, "");
    } else if (json_object_is_type(value, json_type_array) && !is_plain(value)) {
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            char index[24];
            snprintf(index, sizeof index, "%zu", i);
            add_field(c, index, json_object_array_get_idx(value, i));
        }
    } else {
        add_leaf(c, value);
    }
    c.key->length = parent;
}

#define LEADING_KEYS                                                                               \
    "ts level pid tid func caller logger event call msg span_id span_depth result duration_ns"

/* The order is the library's, even if a program in between has sorted the keys. */
static void add_named(struct conversion c, json_object *record, const char *names)
{
    for (struct plg_slice rest = plg_slice_of(names); rest.length;) {
        char name[16];
        json_object *value;
        *plg_put_slice(name, plg_take_until(&rest, ' ')) = '\0';
        if (json_object_object_get_ex(record, name, &value)) {
            add_field(c, name, value);
        }
    }
}

bool plg_json_to_logfmt(struct plg_buffer *out, struct plg_slice json)
{
    static struct plg_buffer key;
    const struct conversion c = {out, &key};
    json_object *record = parse_object(protect_integers(json));
    json_object *arguments = json_object_object_get(record, "args");
    const bool ours = json_object_is_type(arguments, json_type_object);
    if (ours) {
        add_named(c, record, LEADING_KEYS);
        add_members(c, record, LEADING_KEYS " args truncated");
        add_members(c, arguments, "");
        add_named(c, record, "truncated");
    }
    json_object_put(record);
    return ours && out->length <= PLG_INPUT_LINE_MAX;
}

bool plg_unwrap_json(struct plg_buffer *out, struct plg_slice json, struct plg_wrapper *wrapper)
{
    json_object *object = parse_object(json);
    const struct plg_slice docker = string_of(json_object_object_get(object, "log"));
    const struct plg_slice stream = string_of(json_object_object_get(object, "stream"));
    const struct plg_slice text =
        docker.length ? docker : string_of(json_object_object_get(object, "MESSAGE"));
    wrapper->from_stderr = plg_is_among(stream, "stderr");
    wrapper->continues = docker.length && stream.length && docker.text[docker.length - 1] != '\n';
    plg_append(out, text);
    json_object_put(object);
    return text.length > 0;
}
