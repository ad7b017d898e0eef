/* Fields as the JSON that the library would have written, as far as logfmt can tell. */
#include "record/layout.h"
#include "tool/log/print.h"

/* Fields whose keys share their first `skip` bytes. */
struct group {
    const struct plg_field *fields;
    size_t count, skip;
    unsigned depth;
};

static void add(struct plg_buffer *out, const char *text)
{
    plg_append(out, plg_slice_of(text));
}

/* What logfmt leaves bare needs no escape, and what it quotes is a JSON string already. */
void plg_append_string(struct plg_buffer *out, struct plg_slice value)
{
    const char *quote = value.length && value.text[0] == '"' ? "" : "\"";
    add(out, quote);
    plg_append(out, value);
    add(out, quote);
}

static void add_scalar(struct plg_buffer *out, struct plg_slice value)
{
    if (plg_is_json_number(value) || plg_is_among(value, "true false null {}")) {
        plg_append(out, value);
    } else {
        plg_append_string(out, value);
    }
}

static void add_list(struct plg_buffer *out, struct plg_slice list)
{
    for (size_t length; list.length; list = plg_slice_from(list, length)) {
        for (length = 0; length < list.length && !strchr("[,]", list.text[length]);) {
            length++;
        }
        if (!length) {
            plg_append(out, (struct plg_slice){list.text, ++length});
        } else if (plg_starts_with(list, plg_slice_of("<count:"))) {
            /* A list can hold no space. */
            add(out, "\"<count ");
            plg_append(out,
                       plg_slice_from((struct plg_slice){list.text, length}, strlen("<count:")));
            add(out, "\"");
        } else {
            add_scalar(out, (struct plg_slice){list.text, length});
        }
    }
}

static void add_shape(struct plg_buffer *out, struct plg_slice shape)
{
    add(out, "[");
    while (shape.length && !plg_is_among(shape, "scalar")) {
        add_scalar(out, plg_take_until(&shape, 'x'));
        add(out, shape.length ? "," : "");
    }
    add(out, "]");
}

static void add_value(struct plg_buffer *out, struct plg_field field)
{
    const enum plg_value_kind kind = plg_kind_of(field.value);
    int64_t only_dimension;
    if (kind == PLG_VALUE_LIST) {
        add_list(out, field.value);
    } else if (kind == PLG_VALUE_SHAPE ||
               (kind == PLG_VALUE_NUMBER && plg_is_shape_key(field.key) &&
                plg_integer_of(field.value, &only_dimension))) {
        add_shape(out, field.value);
    } else {
        add_scalar(out, field.value);
    }
}

/* The field's next name. The first may be an expression, whose dots stay: f(a.b), x*0.5. */
static struct plg_slice name_of(struct group g, size_t i)
{
    const struct plg_slice key = plg_slice_from(g.fields[i].key, g.skip);
    size_t at = g.skip ? 0 : key.length;
    while (at && (plg_is_word(key.text[at - 1]) || key.text[at - 1] == '.')) {
        at--;
    }
    if (!g.skip && plg_starts_with(key, plg_slice_of("arg."))) {
        at = at ? at : strlen("arg.");
    }
    bool in_number = !g.skip && at < key.length && plg_is_digit(key.text[at]);
    for (; at + 1 < key.length && g.depth < PLG_NESTING_MAX; at++) {
        if (key.text[at] == '.' && at > 0 && !in_number) {
            return (struct plg_slice){key.text, at};
        }
        in_number &= key.text[at] != '.';
    }
    return key;
}

/* The fields from `first` on that are under its name. There are none if it is a leaf, nor if
 * nesting would repeat a key, as for `a.x b a.y`: readers of JSON would keep only one. */
static struct group group_at(struct group g, size_t first)
{
    const struct plg_slice name = name_of(g, first);
    struct group inner = {g.fields + first, 0, g.skip + name.length + 1, g.depth + 1};
    for (size_t i = 0; i < g.count && inner.skip < g.fields[first].key.length; i++) {
        const struct plg_slice key = plg_slice_from(g.fields[i].key, g.skip);
        if (!plg_starts_with(key, name) || name_of(g, i).length != name.length) {
            continue;
        }
        if (i != first + inner.count || key.length == name.length) {
            inner.count = 0;
            break;
        }
        inner.count++;
    }
    return inner;
}

/* Whether the names are 0, 1, 2 and so on. */
static bool is_array(struct group g)
{
    int64_t expected = 0, index;
    for (size_t i = 0; i < g.count; expected++) {
        if (!plg_integer_of(name_of(g, i), &index) || index != expected) {
            return false;
        }
        const size_t count = group_at(g, i).count;
        i += count ? count : 1;
    }
    return true;
}

static void add_members(struct plg_buffer *out, struct group g, bool named)
{
    for (size_t i = 0; i < g.count;) {
        const struct group inner = group_at(g, i);
        add(out, i ? "," : "");
        if (named) {
            plg_append_string(out, inner.count ? name_of(g, i)
                                               : plg_slice_from(g.fields[i].key, g.skip));
            add(out, ":");
        }
        if (inner.count) {
            const bool array = is_array(inner);
            add(out, array ? "[" : "{");
            add_members(out, inner, !array);
            add(out, array ? "]" : "}");
        } else {
            add_value(out, g.fields[i]);
        }
        i += inner.count ? inner.count : 1;
    }
}

void plg_append_object(struct plg_buffer *out, const struct plg_field *fields, size_t count)
{
    add(out, "{");
    add_members(out, (struct group){fields, count, 0, 0}, true);
    add(out, "}");
}

void plg_append_json(struct plg_buffer *out, const struct plg_entry *entry)
{
    const size_t own = plg_own_fields(entry);
    const struct plg_field last = entry->fields[entry->count - 1];
    const bool cut = plg_is_among(last.key, "truncated") && plg_is_among(last.value, "true");
    add(out, "{");
    add_members(out, (struct group){entry->fields, own, 0, 0}, true);
    add(out, ",\"args\":");
    plg_append_object(out, entry->fields + own, entry->count - own - cut);
    add(out, cut ? ",\"truncated\":true}" : "}");
}
