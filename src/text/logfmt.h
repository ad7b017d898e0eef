/* Splits logfmt into pairs of a key and a value, for the pretty format and for the tool. */
#ifndef PLG_TEXT_LOGFMT_H
#define PLG_TEXT_LOGFMT_H

#include "text/escape.h"

struct plg_pair {
    struct plg_slice key;
    struct plg_slice value; /* as the line has it, quotes too; its text is NULL after a bare key */
};

/* Sets the top bit of the first byte that may end a word, and perhaps of later ones. */
static inline uint64_t plg_mark_special_bytes(uint64_t bytes)
{
    const uint64_t ones = UINT64_MAX / 255;
    const uint64_t equals = bytes ^ ones * '=', backslashes = bytes ^ ones * '\\';
    return ((bytes - ones * '#') | (bytes + ones) | bytes | (equals - ones) |
            (backslashes - ones)) &
           ones * 0x80;
}

/* Passes over text that needs no quotes. Most of the reader's time is spent here. */
static inline const char *plg_skip_word(const char *at, const char *end)
{
    while (at < end) {
        if (end - at >= 8) {
            uint64_t bytes;
            memcpy(&bytes, at, sizeof bytes);
            const uint64_t marks = plg_mark_special_bytes(bytes);
            if (!marks) {
                at += 8;
                continue;
            }
            at += __builtin_ctzll(marks) / 8;
        }
        const size_t length = *at == ' ' || *at == '=' || *at == '"'
                                  ? 0
                                  : plg_plain_character((struct plg_slice){at, (size_t)(end - at)});
        if (!length) {
            break;
        }
        at += length;
    }
    return at;
}

/* The length of the JSON escape at `at`, or 0. */
static inline size_t plg_escape_length(const char *at, const char *end)
{
    if (end - at < 2 || at[0] != '\\' || !at[1]) {
        return 0;
    }
    size_t length = 2;
    while (at[1] == 'u' && length < 6 && at + length < end && at[length] &&
           strchr("0123456789abcdef", plg_lower(at[length]))) {
        length++;
    }
    return length == 6 || strchr("\"\\/bfnrt", at[1]) ? length : 0;
}

/* NULL if the quote is not closed. */
static inline const char *plg_skip_quoted(const char *at, const char *end)
{
    for (at++; (at = plg_skip_word(at, end)) < end;) {
        if (*at == '"') {
            return at + 1;
        }
        const size_t length = *at == ' ' || *at == '=' ? 1 : plg_escape_length(at, end);
        if (!length) {
            break;
        }
        at += length;
    }
    return NULL;
}

/* Takes the next pair and the space after it, if the library could have written them. */
static inline bool plg_take_sound_pair(struct plg_slice *rest, struct plg_pair *pair)
{
    const char *end = rest->text + rest->length, *equals = plg_skip_word(rest->text, end);
    if (equals == rest->text || end - equals < 2 || *equals != '=') {
        return false;
    }
    const char *value = equals + 1;
    const char *after = *value == '"' ? plg_skip_quoted(value, end) : plg_skip_word(value, end);
    if (!after || after == value || (after < end && *after != ' ')) {
        return false;
    }
    *pair = (struct plg_pair){{rest->text, (size_t)(equals - rest->text)},
                              {value, (size_t)(after - value)}};
    *rest = plg_slice_from(*rest, (size_t)(after - rest->text) + (after < end));
    return true;
}

/* The same for any bytes: what is no sound pair is taken up to the next space, as a key and perhaps
 * a value. False if nothing is left. */
static inline bool plg_take_pair(struct plg_slice *rest, struct plg_pair *pair)
{
    while (rest->length && rest->text[0] == ' ') {
        *rest = plg_slice_from(*rest, 1);
    }
    if (plg_take_sound_pair(rest, pair)) {
        return true;
    }
    struct plg_slice word = plg_take_until(rest, ' ');
    const size_t length = word.length;
    pair->key = plg_take_until(&word, '=');
    pair->value = pair->key.length < length ? word : (struct plg_slice){NULL, 0};
    return length > 0;
}

#endif
