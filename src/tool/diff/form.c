#include "tool/diff/form.h"

#include "tool/cli.h"

#include <ctype.h>

#define ADDRESS "<address>"

struct plg_slice plg_own_value(const struct plg_entry *entry, const char *key)
{
    for (size_t i = PLG_HEAD_FIELDS, own = plg_own_fields(entry); i < own; i++) {
        if (plg_equal(entry->fields[i].key, plg_slice_of(key))) {
            return entry->fields[i].value;
        }
    }
    return plg_slice_of("");
}

struct plg_slice plg_function_of(const struct plg_entry *entry)
{
    const struct plg_slice call = plg_own_value(entry, "call");
    return call.length ? call : entry->fields[PLG_AT_FUNC].value;
}

uint64_t plg_dropped_before(const struct plg_entry *entry)
{
    int64_t count;
    return plg_equal(entry->fields[PLG_AT_FUNC].value, plg_slice_of("paramlog")) &&
                   plg_integer_of(plg_entry_value(entry, "dropped"), &count) && count > 0
               ? (uint64_t)count
               : 0;
}

/* What the keys of the line's statistics start with, dot included. Empty if it has none. */
static struct plg_slice tensor_prefix(const struct plg_entry *entry)
{
    for (const struct plg_field *f = entry->fields; f < entry->fields + entry->count; f++) {
        if (plg_starts_with(f->value, plg_slice_of("xxh3:")) && plg_ends_with(f->key, ".hash")) {
            return (struct plg_slice){f->key.text, f->key.length - strlen("hash")};
        }
    }
    return plg_slice_of("");
}

/* A dump holds other bytes than the tensor if NumPy lacks its type, or if it is quantized. */
static bool is_dumped_as_stored(const struct plg_entry *entry, struct plg_slice prefix)
{
    bool native = false;
    for (const struct plg_field *f = entry->fields; f < entry->fields + entry->count; f++) {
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

static enum plg_role argument_role(const struct plg_entry *entry, struct plg_slice key,
                                   struct plg_slice prefix)
{
    static const struct {
        const char *members;
        enum plg_role role;
    } roles[] = {{"min max", PLG_ROLE_EXTREME},
                 {"mean std", PLG_ROLE_MOMENT},
                 {"zero", PLG_ROLE_ZEROS},
                 {"nan inf first_nan", PLG_ROLE_NOT_FINITE},
                 {"hash", PLG_ROLE_HASH}};
    if (!prefix.length || !plg_starts_with(key, prefix)) {
        return PLG_ROLE_ARGUMENT;
    }
    const struct plg_slice member = plg_slice_from(key, prefix.length);
    if (plg_equal(member, plg_slice_of("file"))) {
        return is_dumped_as_stored(entry, prefix) ? PLG_ROLE_HASHED_FILE : PLG_ROLE_FILE;
    }
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        if (plg_is_among(member, roles[i].members)) {
            return roles[i].role;
        }
    }
    return PLG_ROLE_ARGUMENT;
}

/* Copies text in which a word of "0x" and `fewest` to `most` digits is an address. */
static char *put_without_addresses(char *out, struct plg_slice text, size_t fewest, size_t most)
{
    while (text.length) {
        size_t word = 0, digits = 0;
        for (; word < text.length && plg_is_word(text.text[word]); word++) {
            digits += word >= 2 && isxdigit((unsigned char)text.text[word]);
        }
        const bool address = plg_starts_with(text, plg_slice_of("0x")) && digits + 2 == word &&
                             digits >= fewest && digits <= most;
        word += !word;
        out = address ? plg_put(out, ADDRESS)
                      : plg_put_slice(out, (struct plg_slice){text.text, word});
        text = plg_slice_from(text, word);
    }
    return out;
}

static char *put_value(char *out, const struct plg_field *field)
{
    const char first = field->value.text[0];
    /* The shape 0x3 only looks like an address. */
    if ((first == '0' || first == '[') && !plg_ends_with(field->key, "shape")) {
        return put_without_addresses(out, field->value, 1, 16);
    }
    /* What %p gives in a 64-bit process is longer than flags, and shorter than a checksum. */
    if (plg_equal(field->key, plg_slice_of("msg"))) {
        return put_without_addresses(out, field->value, 9, 12);
    }
    return plg_put_slice(out, field->value);
}

void plg_make_form(struct plg_buffer *form, const struct plg_entry *entry,
                   const struct plg_ignored *ignored)
{
    /* At worst, each "0x1" becomes ADDRESS. */
    form->length = 0;
    plg_reserve(form, 3 * entry->line.length + 1);
    const struct plg_slice prefix = tensor_prefix(entry);
    const size_t own = plg_own_fields(entry);
    char *out = form->text;
    for (size_t i = 0; i < entry->count; i++) {
        const struct plg_field *field = &entry->fields[i];
        if (i < PLG_HEAD_FIELDS
                ? i != PLG_AT_LEVEL && i != PLG_AT_FUNC
                : i < own && plg_is_among(field->key, "span_id span_depth duration_ns")) {
            continue;
        }
        const enum plg_role role = i >= own ? argument_role(entry, field->key, prefix)
                                   : plg_is_among(field->key, "func event call") ? PLG_ROLE_IDENTITY
                                                                                 : PLG_ROLE_OWN;
        *out = (char)role;
        char *end = plg_put_slice(out + 1, field->key);
        *end++ = '\0';
        if (role == PLG_ROLE_IDENTITY || !plg_is_ignored(ignored, field->key)) {
            out = put_value(end, field);
            *out++ = '\0';
        }
    }
    form->length = (size_t)(out - form->text);
}

bool plg_next_field(const struct plg_buffer *form, size_t *at, struct plg_form_field *field)
{
    if (*at >= form->length) {
        return false;
    }
    field->role = (enum plg_role)form->text[*at];
    field->key = form->text + *at + 1;
    field->value = field->key + strlen(field->key) + 1;
    *at = (size_t)(field->value - form->text) + strlen(field->value) + 1;
    return true;
}
