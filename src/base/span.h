/* A piece of text that need not end in a NUL. Nothing here depends on the locale. */
#ifndef PLG_SPAN_H
#define PLG_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct plg_span {
    const char *text;
    size_t length;
};

static inline struct plg_span plg_span_of(const char *text)
{
    return (struct plg_span){text, strlen(text)};
}

static inline struct plg_span plg_span_from(struct plg_span span, size_t start)
{
    return (struct plg_span){span.text + start, span.length - start};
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

static inline struct plg_span plg_trim(struct plg_span span)
{
    while (span.length && plg_is_space(span.text[0])) {
        span = plg_span_from(span, 1);
    }
    while (span.length && plg_is_space(span.text[span.length - 1])) {
        span.length--;
    }
    return span;
}

static inline bool plg_starts_with(struct plg_span span, struct plg_span start)
{
    return span.length >= start.length && memcmp(span.text, start.text, start.length) == 0;
}

static inline bool plg_equal(struct plg_span a, struct plg_span b)
{
    return a.length == b.length && plg_starts_with(a, b);
}

/* Takes the text before the first `separator`, or all of it, off the front of `rest`. */
static inline struct plg_span plg_take_until(struct plg_span *rest, char separator)
{
    const char *found = memchr(rest->text, separator, rest->length);
    const struct plg_span taken = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
    *rest = plg_span_from(*rest, taken.length + (found != NULL));
    return taken;
}

/* Whether `word` is one of `words`, which spaces separate. */
static inline bool plg_is_among(struct plg_span word, const char *words)
{
    for (struct plg_span rest = plg_span_of(words); rest.length;) {
        if (plg_equal(plg_take_until(&rest, ' '), word)) {
            return true;
        }
    }
    return false;
}

/* Copies without a NUL, and returns the end. */
static inline char *plg_put_span(char *out, struct plg_span span)
{
    memcpy(out, span.text, span.length);
    return out + span.length;
}

static inline char *plg_put(char *out, const char *text)
{
    return plg_put_span(out, plg_span_of(text));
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
