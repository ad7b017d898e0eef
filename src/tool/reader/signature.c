#include "tool/reader/signature.h"

#include "record/keys.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/normal.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <ctype.h>
#include <string.h>

#define ADDRESS "<address>"

/* What the keys of the line's statistics start with, dot included. Empty if it has none. */
static struct plg_slice tensor_prefix(const struct plg_log_record *record)
{
    for (const struct plg_field *f = record->fields; f < record->fields + record->count; f++) {
        if (plg_starts_with(f->value, plg_slice_of("xxh3:")) && plg_ends_with(f->key, ".hash")) {
            return (struct plg_slice){f->key.text, f->key.length - strlen("hash")};
        }
    }
    return plg_slice_of("");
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

/* Copies text in which a word of "0x" and `fewest` to `most` digits is an address, unless the first
 * is 0. */
static char *put_without_addresses(char *out, struct plg_slice text, size_t fewest, size_t most)
{
    while (text.length) {
        size_t word = 0, digits = 0;
        for (; word < text.length && plg_is_word(text.text[word]); word++) {
            digits += word >= 2 && isxdigit((unsigned char)text.text[word]);
        }
        const bool address = plg_starts_with(text, plg_slice_of("0x")) && digits + 2 == word &&
                             digits >= fewest && digits <= most && text.text[2] != '0';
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
        return put_without_addresses(out, value, 9, 12);
    }
    if (plg_starts_with(value, plg_slice_of("\"<unreadable 0x"))) {
        return put_without_addresses(out, value, 1, 16);
    }
    /* Short ones are numbers, or shapes: release 0.1 wrote [0,3] as 0x3. */
    const bool may_hold_one = value.text[0] == '[' ? plg_contains(value, "x")
                                                   : plg_starts_with(value, plg_slice_of("0x")) &&
                                                         plg_type_of(field) == PLG_VALUE_HEX;
    return may_hold_one ? put_without_addresses(out, value, PLG_SHORT_HEX_DIGITS + 1, 16)
                        : plg_put_slice(out, value);
}

/* 0 for one that a signature leaves out. */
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

void plg_make_signature(struct plg_buffer *signature, const struct plg_log_record *record,
                        const struct plg_key_patterns *ignored)
{
    static struct plg_normaliser normaliser;
    record = plg_normalise(&normaliser, record);
    const struct plg_slice prefix = tensor_prefix(record);
    signature->length = 0;
    for (size_t i = 0; i < record->count; i++) {
        const struct plg_field *field = &record->fields[i];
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
