/* Puts records in a form in which they can be compared, whatever their format and their run. */
#ifndef PLG_TOOL_READER_SIGNATURE_H
#define PLG_TOOL_READER_SIGNATURE_H

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A normaliser, which starts as zeros, removes the distinctions that only one format makes. A call
 * then gives the same fields from both:
 *
 *     logfmt                JSON               normal
 *     dims=2x3              "dims":[2,3]       dims=[2,3]       but 2x3 under a tensor's shape key
 *     dims=5, n=[5]         [5]                5
 *     e=[RED,2]             ["RED",2]          e.0=RED e.1=2    a list with any text in it
 *     p.0=1 p.1=null        [1,null]           p=[1,null]       a list with none
 */
struct plg_normaliser {
    struct plg_log_record record;
    struct PLG_LIST(struct plg_field) fields;

    struct PLG_LIST(char *) texts; /* the new keys and values */
    struct plg_buffer scratch;
};

/* Returns `record` if it is normal already, or else a copy with other fields, which lasts until the
 * next call. */
const struct plg_log_record *plg_normalise(struct plg_normaliser *n,
                                           const struct plg_log_record *record);
void plg_free_normaliser(struct plg_normaliser *n);

/* A record's signature is its normalised fields without time, ids, duration, caller and addresses.
 * Two calls that did the same have the same signature, except perhaps for the order of its fields.
 * Each field has a topic, which says what it describes. */
enum plg_topic {
    PLG_TOPIC_IDENTITY = 1, /* func, class, event, call */
    PLG_TOPIC_LEVEL,
    PLG_TOPIC_OWN, /* the line's other keys */
    PLG_TOPIC_ARGUMENT,
    /* The rest describe a tensor's values. */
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

/* Writes, for each field, a byte with its topic, then its key and its value, each with a NUL. It
 * reuses the memory of `signature`. */
void plg_make_signature(struct plg_buffer *signature, const struct plg_log_record *record,
                        const struct plg_key_patterns *ignored);

/* The same for one of a record's tensors, counted from 0. The signature of the first has all the
 * fields but the other tensors'; that of a later one has the line's own and the tensor's. Returns
 * whether there is another tensor. */
bool plg_make_signature_for(struct plg_buffer *signature, const struct plg_log_record *record,
                            const struct plg_key_patterns *ignored, size_t tensor);

/* Reads the field at `*at`, which starts as 0, and moves on. Returns false at the end. */
bool plg_next_field(const struct plg_buffer *signature, size_t *at,
                    struct plg_signature_field *field);

/* The sum of these over the fields is a hash that their order does not change. */
static inline uint64_t plg_hash_field(const struct plg_signature_field *field)
{
    return plg_hash_text(
        (struct plg_slice){field->key, (size_t)(field->value - field->key) + strlen(field->value)});
}

#endif
