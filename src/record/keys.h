/* The line's own keys, and how any key is made of names. The library writes lines by this list and
 * the tool reads them by it, so a new key is added here alone. */
#ifndef PLG_KEYS_H
#define PLG_KEYS_H

#include "text/slice.h"

/* In the order in which a line has them. */
enum plg_key {
    PLG_KEY_TS,
    PLG_KEY_LEVEL,
    PLG_KEY_PID,
    PLG_KEY_TID,
    PLG_KEY_FUNC,
    PLG_KEY_CLASS,
    PLG_KEY_CALLER,
    PLG_KEY_LOGGER,
    PLG_KEY_EVENT,
    PLG_KEY_CALL,
    PLG_KEY_MSG,
    PLG_KEY_SPAN_ID,
    PLG_KEY_SPAN_DEPTH,
    PLG_KEY_RESULT,
    PLG_KEY_DURATION_NS,
    PLG_KEY_ARGS,    /* JSON's object for the arguments */
    PLG_KEY_DROPPED, /* the argument of the library's own line */
    PLG_KEY_TRUNCATED,
    PLG_KEY_OTHER /* any key that is none of these; also their number */
};

/* Which lines have a key. */
enum plg_key_use {
    PLG_ON_EVERY_LINE,
    PLG_ON_ANY_LINE,
    PLG_ON_MEMBERS, /* of C++ classes. Elsewhere an argument may be named so. */
    PLG_ON_EXITS,   /* Elsewhere an argument may be named so. */
    PLG_AMONG_ARGUMENTS
};

struct plg_own_key {
    struct plg_slice name; /* ends in a NUL too */
    enum plg_key_use use;
};

static inline const struct plg_own_key *plg_own_key(enum plg_key key)
{
#define PLG_OWN_KEY(name, use)                                                                     \
    {                                                                                              \
        {name, sizeof(name) - 1}, use                                                              \
    }
    static const struct plg_own_key keys[PLG_KEY_OTHER] = {
        [PLG_KEY_TS] = PLG_OWN_KEY("ts", PLG_ON_EVERY_LINE),
        [PLG_KEY_LEVEL] = PLG_OWN_KEY("level", PLG_ON_EVERY_LINE),
        [PLG_KEY_PID] = PLG_OWN_KEY("pid", PLG_ON_EVERY_LINE),
        [PLG_KEY_TID] = PLG_OWN_KEY("tid", PLG_ON_EVERY_LINE),
        [PLG_KEY_FUNC] = PLG_OWN_KEY("func", PLG_ON_EVERY_LINE),
        [PLG_KEY_CLASS] = PLG_OWN_KEY("class", PLG_ON_MEMBERS),
        [PLG_KEY_CALLER] = PLG_OWN_KEY("caller", PLG_ON_EVERY_LINE),
        [PLG_KEY_LOGGER] = PLG_OWN_KEY("logger", PLG_ON_ANY_LINE),
        [PLG_KEY_EVENT] = PLG_OWN_KEY("event", PLG_ON_ANY_LINE),
        [PLG_KEY_CALL] = PLG_OWN_KEY("call", PLG_ON_ANY_LINE),
        [PLG_KEY_MSG] = PLG_OWN_KEY("msg", PLG_ON_ANY_LINE),
        [PLG_KEY_SPAN_ID] = PLG_OWN_KEY("span_id", PLG_ON_ANY_LINE),
        [PLG_KEY_SPAN_DEPTH] = PLG_OWN_KEY("span_depth", PLG_ON_ANY_LINE),
        [PLG_KEY_RESULT] = PLG_OWN_KEY("result", PLG_ON_EXITS),
        [PLG_KEY_DURATION_NS] = PLG_OWN_KEY("duration_ns", PLG_ON_EXITS),
        [PLG_KEY_ARGS] = PLG_OWN_KEY("args", PLG_AMONG_ARGUMENTS),
        [PLG_KEY_DROPPED] = PLG_OWN_KEY("dropped", PLG_AMONG_ARGUMENTS),
        [PLG_KEY_TRUNCATED] = PLG_OWN_KEY("truncated", PLG_ON_ANY_LINE)};
#undef PLG_OWN_KEY
    return keys + key;
}

static inline struct plg_slice plg_key_name(enum plg_key key)
{
    return plg_own_key(key)->name;
}

static inline enum plg_key plg_find_key(struct plg_slice name)
{
    int key = 0;
    while (key < PLG_KEY_OTHER && !plg_equal(name, plg_key_name((enum plg_key)key))) {
        key++;
    }
    return (enum plg_key)key;
}

/* Whether an argument of this name would clash with a key of its line. A result may have fields. */
static inline bool plg_is_reserved_key(struct plg_slice name, bool has_class, bool is_exit)
{
    const enum plg_key key =
        plg_starts_with(name, plg_slice_of("result.")) ? PLG_KEY_RESULT : plg_find_key(name);
    const enum plg_key_use use = key == PLG_KEY_OTHER ? PLG_AMONG_ARGUMENTS : plg_own_key(key)->use;
    return use <= PLG_ON_ANY_LINE || (use == PLG_ON_MEMBERS && has_class) ||
           (use == PLG_ON_EXITS && is_exit);
}

/* The length of a key's first name. That may be an expression, whose dots are its own: f(a.b),
 * x*0.5. Only plain names can follow it. */
static inline size_t plg_first_name_length(struct plg_slice key)
{
    size_t at = key.length;
    while (at && (plg_is_word(key.text[at - 1]) || key.text[at - 1] == '.')) {
        at--;
    }
    bool in_number = at < key.length && plg_is_digit(key.text[at]);
    for (; at + 1 < key.length; at++) {
        if (key.text[at] == '.' && at > 0 && !in_number) {
            return at;
        }
        in_number &= key.text[at] != '.';
    }
    return key.length;
}

#endif
