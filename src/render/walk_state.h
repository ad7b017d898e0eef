/* Where a walk over a layout and a record stands, and the small steps that move it on. */
#ifndef PLG_WALK_STATE_H
#define PLG_WALK_STATE_H

#include "record/layout.h"
#include "text/escape.h"

#define PLG_KEY_MAX PLG_FULL_OR_SMALL(1024, 192)

/* The most that a walk writes past its limit. */
#define PLG_WALK_OVERSHOOT (PLG_KEY_MAX + 1024)

enum plg_style {
    PLG_STYLE_LOGFMT, /* a.x=1 a.y=2 */
    PLG_STYLE_JSON,   /* "a":{"x":1,"y":2} */
    PLG_STYLE_BRACES  /* a={x=1 y=2} */
};

struct plg_walk {
    const struct plg_node *nodes;
    const struct plg_enumerator *enumerators;
    const char *text;
    const unsigned char *in;
    const unsigned char *end;
    const char *limit;
    struct plg_templates *templates; /* set while the walk is noted for one */
    enum plg_style style;
    bool stopped;         /* the record or the room ran out; what was written is whole fields */
    bool shortened;       /* a string lost its end */
    bool next_is_nonzero; /* the text so far relies on that, so a template has to check it */
    unsigned nesting;
    unsigned budget;   /* bounds the work on a layout whose nodes write nothing */
    size_t key_length; /* logfmt: the names of the enclosing values, each with its dot */
    char key[PLG_KEY_MAX + PLG_NAME_MAX + 2 * PLG_TEXT_SLACK];
};

static inline struct plg_slice plg_walk_text(const struct plg_walk *walk, struct plg_text text)
{
    return (struct plg_slice){walk->text + text.at, text.length};
}

/* The next bytes of the record, or NULL. */
static inline const unsigned char *plg_take(struct plg_walk *walk, size_t size)
{
    if (size > (size_t)(walk->end - walk->in)) {
        walk->stopped = true;
        return NULL;
    }
    walk->in += size;
    return walk->in - size;
}

/* Copies whole blocks, so it reads and writes up to PLG_TEXT_SLACK bytes too many. */
static inline char *plg_put_blocks(char *out, struct plg_slice slice)
{
    size_t at = 0;
    do {
        memcpy(out + at, slice.text + at, PLG_TEXT_SLACK);
        at += PLG_TEXT_SLACK;
    } while (at < slice.length);
    return out + slice.length;
}

static inline char *plg_put_quote_if(char *out, bool wanted)
{
    *out = '"';
    return out + wanted;
}

/* Most enums count from 0, which puts a value's name at its own index. NULL if it is not there. */
static inline const struct plg_enumerator *
plg_direct_name(const struct plg_walk *walk, const struct plg_node *node, uint64_t value)
{
    const struct plg_enumerator *names = walk->enumerators + node->first;
    return value < node->count && (uint64_t)names[value].value == value ? names + value : NULL;
}

/* An enumerator named like another value, such as `scalar`, is quoted, but a list has no quotes. */
static inline char *plg_put_name(const struct plg_walk *walk, char *out,
                                 const struct plg_enumerator *enumerator)
{
    const struct plg_slice name = plg_walk_text(walk, enumerator->name);
    const bool quoted = walk->style == PLG_STYLE_LOGFMT ? plg_is_value_word(name) && out[-1] == '='
                                                        : walk->style == PLG_STYLE_JSON;
    return plg_put_quote_if(plg_put_blocks(plg_put_quote_if(out, quoted), name), quoted);
}

#endif
