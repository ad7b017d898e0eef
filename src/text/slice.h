/* A piece of text that need not end in a NUL. Nothing here depends on the locale. */
#ifndef PLG_SLICE_H
#define PLG_SLICE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct plg_slice {
    const char *text;
    size_t length;
};

static inline struct plg_slice plg_slice_of(const char *text)
{
    return (struct plg_slice){text, strlen(text)};
}

static inline struct plg_slice plg_slice_from(struct plg_slice slice, size_t start)
{
    return (struct plg_slice){slice.text + start, slice.length - start};
}

static inline bool plg_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool plg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char plg_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool plg_is_word(char c)
{
    return plg_is_digit(c) || c == '_' || (plg_lower(c) >= 'a' && plg_lower(c) <= 'z');
}

static inline struct plg_slice plg_trim(struct plg_slice slice)
{
    while (slice.length && plg_is_space(slice.text[0])) {
        slice = plg_slice_from(slice, 1);
    }
    while (slice.length && plg_is_space(slice.text[slice.length - 1])) {
        slice.length--;
    }
    return slice;
}

static inline bool plg_starts_with(struct plg_slice slice, struct plg_slice start)
{
    return slice.length >= start.length && memcmp(slice.text, start.text, start.length) == 0;
}

static inline bool plg_ends_with(struct plg_slice slice, const char *end)
{
    const size_t length = strlen(end);
    return slice.length >= length && memcmp(slice.text + slice.length - length, end, length) == 0;
}

static inline bool plg_equal(struct plg_slice a, struct plg_slice b)
{
    return a.length == b.length && plg_starts_with(a, b);
}

/* Every program that logs a tensor links its callers, and strcmp has 700 bytes on a Cortex-M. */
static inline bool plg_is_text(const char *a, const char *b)
{
    return plg_equal(plg_slice_of(a), plg_slice_of(b));
}

/* The end of `text` from the first `part` on; empty if there is none. `part` is not empty. */
static inline struct plg_slice plg_from_first(struct plg_slice text, const char *part)
{
    for (const char *at; (at = memchr(text.text, *part, text.length));
         text = plg_slice_from(text, 1)) {
        text = plg_slice_from(text, (size_t)(at - text.text));
        if (plg_starts_with(text, plg_slice_of(part))) {
            return text;
        }
    }
    return plg_slice_from(text, text.length);
}

static inline bool plg_contains(struct plg_slice text, const char *part)
{
    return plg_from_first(text, part).length > 0;
}

/* Takes the text before the first `separator`, or all of it, off the front of `rest`. */
static inline struct plg_slice plg_take_until(struct plg_slice *rest, char separator)
{
    const char *found = memchr(rest->text, separator, rest->length);
    const struct plg_slice taken = {rest->text,
                                    found ? (size_t)(found - rest->text) : rest->length};
    *rest = plg_slice_from(*rest, taken.length + (found != NULL));
    return taken;
}

/* The last `c` in the slice, or NULL. */
static inline const char *plg_find_last(struct plg_slice slice, char c)
{
    while (slice.length && slice.text[slice.length - 1] != c) {
        slice.length--;
    }
    return slice.length ? slice.text + slice.length - 1 : NULL;
}

/* Whether `word` is one of `words`, which spaces separate. */
static inline bool plg_is_among(struct plg_slice word, const char *words)
{
    for (struct plg_slice rest = plg_slice_of(words); rest.length;) {
        if (plg_equal(plg_take_until(&rest, ' '), word)) {
            return true;
        }
    }
    return false;
}

/* Copies without a NUL, and returns the end. */
static inline char *plg_put_slice(char *out, struct plg_slice slice)
{
    memcpy(out, slice.text, slice.length);
    return out + slice.length;
}

static inline char *plg_put(char *out, const char *text)
{
    return plg_put_slice(out, plg_slice_of(text));
}

/* The last `digits` hexadecimal digits of the value. */
static inline char *plg_put_hex(char *out, uint64_t value, int digits)
{
    while (digits-- > 0) {
        *out++ = "0123456789abcdef"[value >> 4 * digits & 15];
    }
    return out;
}

#endif
