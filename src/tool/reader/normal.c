#include "tool/reader/normal.h"

#include "record/keys.h"
#include "record/layout.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/list.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Longer than any key of the library's. It bounds the memory that copies of one key can take. */
#define SPREAD_KEY_MAX 2048

/* Whether a value is a list of two or more plain numbers, or one number with a fraction. */
static bool is_list_of_numbers(struct plg_slice list)
{
    bool only_an_integer = true;
    for (size_t at = 1; at + 1 < list.length; at++) {
        const char c = list.text[at];
        if (c == ',' || c == '.') {
            only_an_integer = false;
        } else if (!plg_is_digit(c) && c != '-' && c != '+' &&
                   (c != 'e' || !plg_is_digit(list.text[at - 1]))) {
            return false;
        }
    }
    return !only_an_integer;
}

/* A quick test, which may say yes of a normal field. */
static bool may_change(const struct plg_field *field)
{
    const struct plg_slice value = field->value;
    const char first = value.text[0];
    if (plg_ends_with(field->key, ".0")) {
        return true;
    }
    if (first == '[') {
        return plg_is_shape_key(field->key) || !is_list_of_numbers(value);
    }
    if (plg_is_digit(first) || first == '-') {
        return value.length > 2 && memchr(value.text, 'x', value.length) &&
               !plg_is_shape_key(field->key) && plg_type_of(field) == PLG_VALUE_SHAPE;
    }
    return plg_equal(value, plg_slice_of("scalar"));
}

/* Moves the scratch text to where it lasts. */
static struct plg_slice keep_scratch(struct plg_normaliser *n)
{
    const struct plg_slice text = plg_contents(&n->scratch);
    char *copy = plg_cli_resize(NULL, text.length, 1);
    plg_put_slice(copy, text);
    *PLG_APPEND(&n->texts) = copy;
    n->scratch.length = 0;
    return (struct plg_slice){copy, text.length};
}

static void forget_texts(struct plg_normaliser *n)
{
    while (n->texts.count) {
        free(n->texts.items[--n->texts.count]);
    }
}

static bool has_text_item(struct plg_slice list)
{
    while (list.length) {
        const struct plg_slice token = plg_take_token(&list);
        if (!strchr("[,]", token.text[0]) && plg_type_of_spelling(token) == PLG_VALUE_TEXT) {
            return true;
        }
    }
    return false;
}

/* Adds the field, or a field for each item if it is a list with text. */
static void add_spread(struct plg_normaliser *n, struct plg_field field, int depth)
{
    if (field.value.text[0] != '[' || depth == PLG_NESTING_MAX ||
        n->fields.count >= PLG_FIELDS_MAX || field.key.length > SPREAD_KEY_MAX ||
        plg_type_of(&field) != PLG_VALUE_LIST || !has_text_item(field.value)) {
        *PLG_APPEND(&n->fields) = field;
        return;
    }
    struct plg_slice items = plg_items_of(field.value);
    for (size_t i = 0; items.length; i++) {
        char index[24];
        snprintf(index, sizeof index, ".%zu", i);
        plg_append(&n->scratch, field.key);
        plg_append_text(&n->scratch, index);
        struct plg_field item = {.key = keep_scratch(n), .value = plg_take_item(&items)};
        if (plg_starts_with(item.value, plg_slice_of("<count:"))) {
            plg_append_bad_count(&n->scratch, item.value);
            item.value = keep_scratch(n);
        }
        add_spread(n, item, depth + 1);
    }
}

/* How many fields from `first` are all the items of one list, none being text or a struct. */
static size_t count_plain_items(const struct plg_normaliser *n, size_t first)
{
    const struct plg_slice key = n->fields.items[first].key;
    if (!plg_ends_with(key, ".0") || plg_first_name_length(key) == key.length) {
        return 0;
    }
    const struct plg_slice prefix = {key.text, key.length - 1};
    size_t count = 0;
    for (const struct plg_field *f = n->fields.items + first;
         f < n->fields.items + n->fields.count && plg_starts_with(f->key, prefix); f++, count++) {
        if (!plg_is_index(plg_slice_from(f->key, prefix.length), count) ||
            plg_type_of(f) == PLG_VALUE_TEXT || f->value.text[0] == '{') {
            return 0;
        }
    }
    return count;
}

/* Makes each such list one field, the innermost first. Returns whether there was any. */
static bool gather_lists(struct plg_normaliser *n)
{
    size_t kept = 0;
    bool any = false;
    for (size_t i = 0; i < n->fields.count;) {
        const size_t count = count_plain_items(n, i);
        struct plg_field field = n->fields.items[i];
        for (size_t item = 0; item < count; item++) {
            plg_append_text(&n->scratch, item ? "," : "[");
            plg_append(&n->scratch, n->fields.items[i + item].value);
        }
        if (count) {
            plg_append_text(&n->scratch, "]");
            field = (struct plg_field){
                {field.key.text, field.key.length - strlen(".0")}, keep_scratch(n), PLG_VALUE_LIST};
            any = true;
        }
        n->fields.items[kept++] = field;
        i += count ? count : 1;
    }
    n->fields.count = kept;
    return any;
}

/* Takes the brackets off each lone integer, which logfmt cannot tell from a shape of rank 1. */
static void unwrap_lone_integers(struct plg_buffer *list)
{
    size_t kept = 0;
    for (size_t at = 0; at < list->length; at++) {
        size_t start = kept;
        while (list->text[at] == ']' && start &&
               (plg_is_digit(list->text[start - 1]) || list->text[start - 1] == '-')) {
            start--;
        }
        if (start && start < kept && list->text[start - 1] == '[') {
            memmove(list->text + start - 1, list->text + start, kept - start);
            kept--;
        } else {
            list->text[kept++] = list->text[at];
        }
    }
    list->length = kept;
}

static void respell_sequence(struct plg_normaliser *n, struct plg_field *field)
{
    plg_append_as_list(&n->scratch, field);
    unwrap_lone_integers(&n->scratch);
    *field = (struct plg_field){field->key, keep_scratch(n), PLG_VALUE_UNREAD};
    if (field->value.text[0] == '[' && plg_is_shape_key(field->key) &&
        plg_append_as_shape(&n->scratch, field->value)) {
        *field = (struct plg_field){field->key, keep_scratch(n), PLG_VALUE_SHAPE};
    }
}

static void respell_text(struct plg_normaliser *n, struct plg_field *field)
{
    char *room = plg_cli_resize(NULL, field->value.length, 1);
    plg_append_escaped(&n->scratch, plg_text_of(field->value, room), false);
    field->value = keep_scratch(n);
    free(room);
}

const struct plg_log_record *plg_normalise(struct plg_normaliser *n,
                                           const struct plg_log_record *record)
{
    /* A string that was cut always has quotes, and release 0.1 had none around an apostrophe. */
    const bool odd_quotes =
        record->truncated || memchr(record->line.text, '\'', record->line.length);
    size_t normal =
        record->event == PLG_EXITS_SCOPE ? record->places[PLG_KEY_EVENT] : record->own_count;
    while (normal < record->count && !may_change(record->fields + normal)) {
        normal++;
    }
    if (normal == record->count && !odd_quotes) {
        return record;
    }
    forget_texts(n);
    n->fields.count = 0;
    for (size_t i = 0; i < record->count; i++) {
        add_spread(n, record->fields[i], 0);
    }
    for (int depth = 0; depth < PLG_NESTING_MAX && gather_lists(n);) {
        depth++;
    }
    for (struct plg_field *field = n->fields.items; field < n->fields.items + n->fields.count;
         field++) {
        const enum plg_value_type type =
            odd_quotes || may_change(field) ? plg_type_of(field) : PLG_VALUE_UNREAD;
        if (type == PLG_VALUE_LIST || type == PLG_VALUE_SHAPE) {
            respell_sequence(n, field);
        } else if (type == PLG_VALUE_TEXT && odd_quotes) {
            respell_text(n, field);
        }
    }
    n->record = *record;
    n->record.fields = n->fields.items;
    n->record.count = n->fields.count;
    return plg_find_own_keys(&n->record) ? &n->record : record;
}

void plg_free_normaliser(struct plg_normaliser *n)
{
    forget_texts(n);
    free((void *)n->texts.items);
    free(n->fields.items);
    free(n->scratch.text);
}
