#include "tool/reader/signature.h"

#include "record/keys.h"
#include "record/layout.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- Normalisation. */

/* This is longer than any key from the library. It bounds the memory that copies of one key
 * take. */
#define EXPANDED_KEY_MAX 2048

/* Returns whether a value is a list of two or more plain numbers, or of one with a fraction. */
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

/* This quick test never misses a field that needs normalising, but may report one that does not. */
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

/* Returns a copy of the scratch text that lasts until the next record, and empties the buffer. */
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
static void add_expanded(struct plg_normaliser *n, struct plg_field field, int depth)
{
    if (field.value.text[0] != '[' || depth == PLG_NESTING_MAX ||
        n->fields.count >= PLG_FIELDS_MAX || field.key.length > EXPANDED_KEY_MAX ||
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
        add_expanded(n, item, depth + 1);
    }
}

/* If the fields from `first` on are all the items of one list, and none is text or a struct,
 * returns their number. Otherwise returns 0. */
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
    char *scratch = plg_cli_resize(NULL, field->value.length, 1);
    plg_append_escaped(&n->scratch, plg_text_of(field->value, scratch), false);
    field->value = keep_scratch(n);
    free(scratch);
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
        add_expanded(n, record->fields[i], 0);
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

/* --- Signatures. */

#define ADDRESS "<address>"

/* For each tensor whose statistics a line has, what its keys start with, including the dot. */
struct prefixes PLG_LIST(struct plg_slice);

static void find_tensors(struct prefixes *prefixes, const struct plg_log_record *record)
{
    prefixes->count = 0;
    for (const struct plg_field *f = record->fields; f < record->fields + record->count; f++) {
        if (plg_starts_with(f->value, plg_slice_of("xxh3:")) && plg_ends_with(f->key, ".hash")) {
            *PLG_APPEND(prefixes) = (struct plg_slice){f->key.text, f->key.length - strlen("hash")};
        }
    }
}

/* Returns the index of the tensor that a key is under, or else 0. */
static size_t tensor_of(const struct prefixes *prefixes, struct plg_slice key)
{
    size_t found = 0, longest = 0;
    for (size_t i = 0; i < prefixes->count; i++) {
        if (prefixes->items[i].length > longest && plg_starts_with(key, prefixes->items[i])) {
            found = i;
            longest = prefixes->items[i].length;
        }
    }
    return found;
}

/* A dump holds other bytes than the tensor if NumPy lacks its type, or if it is quantized. */
static bool is_dumped_as_stored(const struct plg_log_record *record, struct plg_slice prefix)
{
    bool native = false;
    for (const struct plg_field *f = record->fields; f < record->fields + record->count; f++) {
        if (!plg_starts_with(f->key, prefix)) {
            continue;
        }
        const struct plg_slice member = plg_slice_from(f->key, prefix.length);
        if (plg_starts_with(member, plg_slice_of("quantization"))) {
            return false;
        }
        native |= plg_equal(member, plg_slice_of("dtype")) &&
                  plg_is_among(f->value, "f32 f16 f64 s8 u8 s16 u16 s32 u32 s64 u64");
    }
    return native;
}

static enum plg_topic argument_topic(const struct plg_log_record *record, struct plg_slice key,
                                     struct plg_slice prefix)
{
    static const struct {
        const char *members;
        enum plg_topic topic;
    } topics[] = {{"min max", PLG_TOPIC_EXTREME},
                  {"mean std", PLG_TOPIC_MOMENT},
                  {"zero", PLG_TOPIC_ZEROS},
                  {"nan inf first_nan", PLG_TOPIC_NOT_FINITE},
                  {"hash", PLG_TOPIC_HASH}};
    if (!prefix.length || !plg_starts_with(key, prefix)) {
        return PLG_TOPIC_ARGUMENT;
    }
    const struct plg_slice member = plg_slice_from(key, prefix.length);
    if (plg_equal(member, plg_slice_of("file"))) {
        return is_dumped_as_stored(record, prefix) ? PLG_TOPIC_HASHED_FILE : PLG_TOPIC_FILE;
    }
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++) {
        if (plg_is_among(member, topics[i].members)) {
            return topics[i].topic;
        }
    }
    return PLG_TOPIC_ARGUMENT;
}

/* Copies text, with a placeholder for each address. An address is a word of "0x" and `fewest` to
 * `most` digits, of which the first is not 0. In a message, a round number is a size, unless it has
 * all the digits of an address on a heap. */
static char *put_without_addresses(char *out, struct plg_slice text, size_t fewest, size_t most,
                                   bool is_message)
{
    while (text.length) {
        size_t word = 0, digits = 0;
        for (; word < text.length && plg_is_word(text.text[word]); word++) {
            digits += word >= 2 && isxdigit((unsigned char)text.text[word]);
        }
        const bool address = plg_starts_with(text, plg_slice_of("0x")) && digits + 2 == word &&
                             digits >= fewest && digits <= most && text.text[2] != '0' &&
                             !(is_message && digits < most &&
                               plg_ends_with((struct plg_slice){text.text, word}, "00000"));
        word += !word;
        out = address ? plg_put(out, ADDRESS)
                      : plg_put_slice(out, (struct plg_slice){text.text, word});
        text = plg_slice_from(text, word);
    }
    return out;
}

static char *put_value(char *out, const struct plg_field *field, bool is_message)
{
    const struct plg_slice value = field->value;
    if (is_message) {
        /* What %p gives in a 64-bit process is longer than flags, and shorter than a checksum. */
        return put_without_addresses(out, value, 9, 12, true);
    }
    if (plg_starts_with(value, plg_slice_of("\"<unreadable 0x"))) {
        return put_without_addresses(out, value, 1, 16, false);
    }
    /* Short hexadecimal words are numbers or shapes: release 0.1 wrote [0,3] as 0x3. */
    const bool may_hold_one = value.text[0] == '[' ? plg_contains(value, "x")
                                                   : plg_starts_with(value, plg_slice_of("0x")) &&
                                                         plg_type_of(field) == PLG_VALUE_HEX;
    return may_hold_one ? put_without_addresses(out, value, PLG_SHORT_HEX_DIGITS + 1, 16, false)
                        : plg_put_slice(out, value);
}

/* Returns the topic of one of the line's own fields, or 0 if a signature leaves it out. */
static int own_topic(const struct plg_log_record *record, size_t index)
{
    static const enum plg_key varying[] = {PLG_KEY_TS,         PLG_KEY_PID,     PLG_KEY_TID,
                                           PLG_KEY_CALLER,     PLG_KEY_SPAN_ID, PLG_KEY_SPAN_DEPTH,
                                           PLG_KEY_DURATION_NS};
    for (size_t i = 0; i < sizeof varying / sizeof *varying; i++) {
        if (plg_is_own_field(record, index, varying[i])) {
            return 0;
        }
    }
    return plg_is_own_field(record, index, PLG_KEY_FUNC) ||
                   plg_is_own_field(record, index, PLG_KEY_CLASS) ||
                   plg_is_own_field(record, index, PLG_KEY_EVENT) ||
                   plg_is_own_field(record, index, PLG_KEY_CALL)
               ? PLG_TOPIC_IDENTITY
           : plg_is_own_field(record, index, PLG_KEY_LEVEL) ? PLG_TOPIC_LEVEL
                                                            : PLG_TOPIC_OWN;
}

#define ALL_TENSORS SIZE_MAX

bool plg_make_signature_for(struct plg_buffer *signature, const struct plg_log_record *record,
                            const struct plg_key_patterns *ignored, size_t tensor)
{
    static struct plg_normaliser normaliser;
    static struct prefixes prefixes;
    record = plg_normalise(&normaliser, record);
    find_tensors(&prefixes, record);
    signature->length = 0;
    for (size_t i = 0; i < record->count; i++) {
        const struct plg_field *field = &record->fields[i];
        const size_t owner = tensor_of(&prefixes, field->key);
        if (i >= record->own_count && tensor != ALL_TENSORS && owner != tensor) {
            continue;
        }
        const struct plg_slice prefix = prefixes.count ? prefixes.items[owner] : plg_slice_of("");
        const int topic = i < record->own_count ? own_topic(record, i)
                                                : (int)argument_topic(record, field->key, prefix);
        /* Without the class, a run can be compared with one of release 0.1, which had none. */
        const bool needed =
            topic == PLG_TOPIC_IDENTITY && !plg_is_own_field(record, i, PLG_KEY_CLASS);
        if (!topic || (ignored->count && !needed && plg_covers_key(ignored, field->key))) {
            continue;
        }
        /* At worst, each "0x1" becomes ADDRESS. */
        char *out = plg_reserve(signature, field->key.length + 3 * field->value.length + 3);
        *out = (char)topic;
        out = plg_put_slice(out + 1, field->key);
        *out = '\0';
        out = put_value(out + 1, field, plg_is_own_field(record, i, PLG_KEY_MSG));
        *out = '\0';
        signature->length = (size_t)(out + 1 - signature->text);
    }
    return tensor != ALL_TENSORS && tensor + 1 < prefixes.count;
}

void plg_make_signature(struct plg_buffer *signature, const struct plg_log_record *record,
                        const struct plg_key_patterns *ignored)
{
    plg_make_signature_for(signature, record, ignored, ALL_TENSORS);
}

bool plg_next_field(const struct plg_buffer *signature, size_t *at,
                    struct plg_signature_field *field)
{
    if (*at >= signature->length) {
        return false;
    }
    field->topic = (enum plg_topic)signature->text[*at];
    field->key = signature->text + *at + 1;
    field->value = field->key + strlen(field->key) + 1;
    *at = (size_t)(field->value - signature->text) + strlen(field->value) + 1;
    return true;
}
