/* The wildcards of filters and of the tool: * stands for any text, and ? for any byte. Brackets are
 * never special, since keys, lists and C++ names have them. */
#ifndef PLG_PATTERN_H
#define PLG_PATTERN_H

#include "text/slice.h"

static inline bool plg_matches_pattern(struct plg_slice pattern, struct plg_slice text)
{
    size_t p = 0, t = 0, after_star = 0, resume = 0;
    while (t < text.length) {
        if (p < pattern.length && pattern.text[p] == '*') {
            after_star = ++p;
            resume = t;
        } else if (p < pattern.length &&
                   (pattern.text[p] == text.text[t] || pattern.text[p] == '?')) {
            p++;
            t++;
        } else if (after_star) {
            p = after_star;
            t = ++resume;
        } else {
            return false;
        }
    }
    while (p < pattern.length && pattern.text[p] == '*') {
        p++;
    }
    return p == pattern.length;
}

/* Whether the pattern matches the key or a start of it that a dot follows. */
static inline bool plg_is_at_or_under(struct plg_slice pattern, struct plg_slice key)
{
    while (!plg_matches_pattern(pattern, key)) {
        while (key.length && key.text[key.length - 1] != '.') {
            key.length--;
        }
        if (!key.length--) {
            return false;
        }
    }
    return true;
}

#endif
