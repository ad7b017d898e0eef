#include "tool/diff/line.h"

#include "tool/base/memory.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A further argument, such as t->op, may have a key under the tensor's too. */
const char *plg_member_of(const struct plg_logged_tensor *tensor, const char *key)
{
    static const char members[] =
        "shape dtype layout name min max mean std nan inf zero first_nan hash file error strides "
        "quantization offset padding blocking padded_shape outer_strides details dlpack";
    const size_t length = tensor->key.length;
    if (!length || strncmp(key, tensor->key.text, length) != 0 || key[length] != '.') {
        return NULL;
    }
    const char *member = key + length + 1;
    return plg_is_among((struct plg_slice){member, strcspn(member, ".")}, members) ? member : NULL;
}

struct plg_logged_tensor plg_tensor_in(const struct plg_buffer *signature)
{
    struct plg_logged_tensor tensor = {.key = plg_slice_of("")};
    struct plg_signature_field field;
    for (size_t at = 0; !tensor.key.length && plg_next_field(signature, &at, &field);) {
        if (field.topic > PLG_TOPIC_ARGUMENT) {
            tensor.key =
                (struct plg_slice){field.key, (size_t)(strrchr(field.key, '.') - field.key)};
        }
    }
    for (size_t at = 0; tensor.key.length && plg_next_field(signature, &at, &field);) {
        const char *member = plg_member_of(&tensor, field.key);
        if (!member) {
            continue;
        }
        if (field.topic == PLG_TOPIC_EXTREME) {
            tensor.magnitude = fmax(tensor.magnitude, fabs(strtod(field.value, NULL)));
        } else if (field.topic == PLG_TOPIC_MOMENT) {
            *(strcmp(member, "mean") ? &tensor.std : &tensor.mean) = strtod(field.value, NULL);
        } else if (field.topic == PLG_TOPIC_HASH) {
            tensor.hash = field.value;
        } else if (field.topic >= PLG_TOPIC_FILE) {
            tensor.file = field.value;
            tensor.file_is_hashed = field.topic == PLG_TOPIC_HASHED_FILE;
        } else if (!strcmp(member, "name")) {
            tensor.name = field.value;
        } else if (!strcmp(member, "layout")) {
            tensor.layout = field.value;
        } else if (!strcmp(member, "error")) {
            tensor.error = field.value;
        }
    }
    return tensor;
}

bool plg_has_fraction(const char *value)
{
    return (plg_is_digit(*value) || *value == '-' || *value == '[') && strpbrk(value, ".e");
}

char *plg_unquoted(const char *value)
{
    char *room = plg_cli_format("%s", value);
    const struct plg_slice text = plg_text_of(plg_slice_of(value), room);
    char *result = plg_cli_format("%.*s", (int)text.length, text.text);
    free(room);
    return result;
}

/* "<16 bytes>", "<unreadable 0x7f10>", "<failed>", "<count -3>", or a list that ends in ...+36. */
static bool is_stand_in(const char *text)
{
    const struct plg_slice value = plg_slice_of(text);
    if (*text == '[' || plg_starts_with(value, plg_slice_of("...+"))) {
        return plg_contains(value, "...+") || plg_contains(value, "<");
    }
    text += *text == '"';
    if (*text++ != '<') {
        return false;
    }
    const char *word = plg_is_digit(*text) ? text + strspn(text, "0123456789 ") : text;
    return plg_is_among((struct plg_slice){word, strcspn(word, " :>")},
                        word > text ? "byte bytes" : "unreadable failed count");
}

unsigned plg_count_unseen(const struct plg_buffer *signature)
{
    unsigned count = 0;
    bool described = false, failed = false, hashed = false;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        const struct plg_slice key = plg_slice_of(field.key);
        count += field.topic == PLG_TOPIC_ARGUMENT ? is_stand_in(field.value)
                                                   : !strcmp(field.key, "truncated");
        described |= plg_ends_with(key, ".dtype");
        failed |= plg_ends_with(key, ".error");
        hashed |= field.topic == PLG_TOPIC_HASH;
    }
    /* The last is a tensor whose values could not be read. */
    return count + (described && failed && !hashed);
}
