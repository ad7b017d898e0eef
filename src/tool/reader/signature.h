/* A record's signature: its normal fields without time, ids, duration, place and addresses. Two
 * calls that did the same have the same signature, but perhaps for the order of its fields. */
#ifndef PLG_TOOL_READER_SIGNATURE_H
#define PLG_TOOL_READER_SIGNATURE_H

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/record.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* What a field tells of. */
enum plg_topic {
    PLG_TOPIC_IDENTITY = 1, /* func, class, event, call */
    PLG_TOPIC_LEVEL,
    PLG_TOPIC_OWN, /* the line's other keys */
    PLG_TOPIC_ARGUMENT,
    /* The rest tell of a tensor's values. */
    PLG_TOPIC_EXTREME, /* min, max */
    PLG_TOPIC_MOMENT,  /* mean, std */
    PLG_TOPIC_ZEROS,
    PLG_TOPIC_NOT_FINITE, /* nan, inf, first_nan */
    PLG_TOPIC_HASH,
    PLG_TOPIC_FILE,
    PLG_TOPIC_HASHED_FILE /* holds the very bytes that were hashed */
};

struct plg_signature_field {
    enum plg_topic topic;
    const char *key, *value;
};

/* For each field, a byte with its topic, then its key and its value, each with a NUL. Reuses the
 * memory of `signature`. */
void plg_make_signature(struct plg_buffer *signature, const struct plg_log_record *record,
                        const struct plg_key_patterns *ignored);

/* Reads the field at `*at`, which starts as 0, and moves on. False at the end. */
bool plg_next_field(const struct plg_buffer *signature, size_t *at,
                    struct plg_signature_field *field);

/* The sum of these over the fields is a hash that their order does not change. */
static inline uint64_t plg_hash_field(const struct plg_signature_field *field)
{
    return plg_hash_text(
        (struct plg_slice){field->key, (size_t)(field->value - field->key) + strlen(field->value)});
}

#endif
