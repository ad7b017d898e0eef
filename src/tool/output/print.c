#include "tool/output/print.h"

#include "record/keys.h"
#include "record/layout.h"
#include "render/pretty.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* --- JSON is written as the library would have written it, as far as logfmt can tell. */

/* Fields whose keys share their first `skip` bytes. */
struct group {
    const struct plg_field *fields;
    size_t count, skip;
    unsigned depth;
    plg_scalar_writer *write_scalar;
};

/* What logfmt leaves bare needs no escape, and what it quotes is a JSON string already. */
void plg_append_string(struct plg_buffer *out, struct plg_slice value)
{
    const char *quote = value.length && value.text[0] == '"' ? "" : "\"";
    plg_append_text(out, quote);
    plg_append(out, value);
    plg_append_text(out, quote);
}

void plg_append_scalar(struct plg_buffer *out, struct plg_slice value)
{
    if (value.text[0] == '"') {
        const struct plg_slice text = {value.text + 1, value.length - 2};
        if (plg_passes_for_json_value(text)) {
            char *start = plg_reserve(out, text.length + 7);
            out->length += (size_t)(plg_put_marked_text(start, text) - start);
            return;
        }
    }
    if (plg_is_json_number(value) || plg_type_of_spelling(value) == PLG_VALUE_LITERAL) {
        plg_append(out, value);
    } else {
        plg_append_string(out, value);
    }
}

static void add_list(struct plg_buffer *out, const struct plg_field *field,
                     plg_scalar_writer *write_scalar)
{
    static struct plg_buffer list;
    list.length = 0;
    plg_append_as_list(&list, field);
    for (struct plg_slice rest = plg_contents(&list); rest.length;) {
        const struct plg_slice token = plg_take_token(&rest);
        if (token.text[0] == '[' || token.text[0] == ']' || token.text[0] == ',') {
            plg_append(out, token);
        } else if (plg_starts_with(token, plg_slice_of("<count:"))) {
            plg_append_bad_count(out, token);
        } else {
            write_scalar(out, token);
        }
    }
}

static void add_value(struct plg_buffer *out, const struct plg_field *field,
                      plg_scalar_writer *write_scalar)
{
    const enum plg_value_type type = plg_type_of(field);
    if (type == PLG_VALUE_LIST || type == PLG_VALUE_SHAPE ||
        (plg_is_shape_key(field->key) && plg_is_integer(field->value))) {
        add_list(out, field, write_scalar);
    } else {
        write_scalar(out, field->value);
    }
}

/* Returns the next part of the field's dotted key. The first part may be an expression, which keeps
 * its dots: f(a.b), x*0.5. */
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

/* Returns the fields from `first` on that nest under its name. There are none if it is a leaf, or
 * if nesting would repeat a key, as for `a.x b a.y`, since JSON readers would keep only one. */
static struct group group_at(struct group g, size_t first)
{
    const struct plg_slice name = name_of(g, first);
    struct group inner = {g.fields + first, 0, g.skip + name.length + 1, g.depth + 1,
                          g.write_scalar};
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

/* Returns whether the names are 0, 1, 2 and so on. */
static bool is_array(struct group g)
{
    for (size_t i = 0, index = 0; i < g.count; index++) {
        if (!plg_is_index(name_of(g, i), index)) {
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
        plg_append_text(out, i ? "," : "");
        if (named) {
            plg_append_string(out, inner.count ? name_of(g, i)
                                               : plg_slice_from(g.fields[i].key, g.skip));
            plg_append_text(out, ":");
        }
        if (inner.count) {
            const bool array = is_array(inner);
            plg_append_text(out, array ? "[" : "{");
            add_members(out, inner, !array);
            plg_append_text(out, array ? "]" : "}");
        } else {
            add_value(out, g.fields + i, g.write_scalar);
        }
        i += inner.count ? inner.count : 1;
    }
}

void plg_append_object(struct plg_buffer *out, const struct plg_field *fields, size_t count,
                       plg_scalar_writer *write_scalar)
{
    plg_append_text(out, "{");
    add_members(out, (struct group){fields, count, 0, 0, write_scalar}, true);
    plg_append_text(out, "}");
}

void plg_append_json(struct plg_buffer *out, const struct plg_log_record *record)
{
    const size_t own = record->own_count;
    plg_append_text(out, "{");
    add_members(out, (struct group){record->fields, own, 0, 0, plg_append_scalar}, true);
    plg_append_text(out, ",\"args\":");
    plg_append_object(out, record->fields + own, record->count - own - record->truncated,
                      plg_append_scalar);
    plg_append_text(out, record->truncated ? ",\"truncated\":true}" : "}");
}

/* --- A tree is the library's pretty format, indented by the scopes that are open around it. */

#define SCOPES_MAX 32

void plg_append_tree(struct plg_buffer *out, const struct plg_log_record *record, bool colour)
{
    static char tree[PLG_PRETTY_ROOM];
    static struct plg_scope_tracker tracker;
    const struct plg_position position = plg_track_scopes(&tracker, record, 0);
    /* plg_put_pretty itself indents a line that states its depth. */
    const uint32_t depth = record->places[PLG_KEY_SPAN_DEPTH] ? 0 : position.depth;
    struct plg_slice rest = {tree, (size_t)(plg_put_pretty(tree, record->line, colour) - tree)};
    while (rest.length) {
        for (uint32_t i = 0; i < depth && i < SCOPES_MAX; i++) {
            plg_append(out, plg_slice_of(rest.text[0] == ' ' ? "  " : "| "));
        }
        plg_append(out, plg_take_until(&rest, '\n'));
        plg_append(out, plg_slice_of("\n"));
    }
}

/* --- Standard output. */

void plg_print(struct plg_slice text)
{
    plg_hide_progress();
    if (fwrite(text.text, 1, text.length, stdout) != text.length) {
        plg_cli_exit(PLG_TROUBLE);
    }
}

void plg_append_logfmt(struct plg_buffer *out, const struct plg_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        plg_append(out, plg_slice_of(i ? " " : ""));
        plg_append(out, fields[i].key);
        plg_append(out, plg_slice_of("="));
        plg_append(out, fields[i].value);
    }
}

void plg_print_record(const struct plg_log_record *record, enum plg_output_format format)
{
    static struct plg_buffer out;
    out.length = 0;
    if (format == PLG_AS_PRETTY) {
        plg_append_tree(&out, record, plg_cli_colour());
    } else if (format == PLG_AS_JSON && !record->json.length) {
        plg_append_json(&out, record);
    } else {
        plg_append(&out, format == PLG_AS_JSON ? record->json : record->line);
    }
    plg_append(&out, plg_slice_of(format == PLG_AS_PRETTY ? "" : "\n"));
    plg_print(plg_contents(&out));
}
