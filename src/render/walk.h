/* A walk over a layout and a record together, which writes the values as it meets them. */
#ifndef PLG_WALK_H
#define PLG_WALK_H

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

void plg_start_walk(struct plg_walk *walk, const struct plg_layout *layout,
                    const struct plg_record *record, enum plg_style style, const char *limit);

/* Writes a separator if one is due, `name` unless it is empty, and the node's value. The name must
 * be followed by PLG_TEXT_SLACK readable bytes. */
char *plg_put_field(struct plg_walk *walk, char *out, const struct plg_node *node,
                    struct plg_slice name);

/* A site's records mostly have the same structure from call to call: the same list lengths, and the
 * same parts null or absent. So a walk notes the text that it writes between values, and the tags
 * that it meets. A later record with those tags is written from that template, with no walk. */

#define PLG_TEMPLATE_SLOTS 1024
#define PLG_TEMPLATE_PIECES 8192
#define PLG_TEMPLATE_TEXT (192 << 10)

/* Tags to expect, then text to copy, then a value to write. */
struct plg_template_piece {
    uint64_t tags;
    const struct plg_node *node;
    /* From here to the end, leaving out values of varying size: the bytes of the record, and the
     * most text. */
    int32_t bytes_to_end, text_to_end;
    uint32_t text;
    uint16_t text_length;
    uint8_t tag_count;
    uint8_t action;
};

struct plg_template_slot {
    const struct plg_layout *layout;
    uint32_t variant; /* the style, and the record's size, which tells most structures apart */
    uint32_t first;
};

/* All zero is empty. It empties itself when it is full. */
struct plg_templates {
    uint32_t piece_count;
    uint32_t text_size;
    /* While a walk is noted: where its last value ended, in the record and in the line. */
    const unsigned char *in;
    const char *out;
    struct plg_template_slot noted;
    struct plg_template_slot slots[PLG_TEMPLATE_SLOTS];
    struct plg_template_piece pieces[PLG_TEMPLATE_PIECES];
    char text[PLG_TEMPLATE_TEXT + PLG_TEXT_SLACK];
};

void plg_forget_templates(struct plg_templates *templates);

/* Takes a walk that has just started. Returns the end of the text if a template fits. If not, it
 * returns NULL, and the walk is noted until plg_end_template. It reads up to 32 bytes past a record
 * that is shorter than 8 KiB. */
char *plg_put_from_template(struct plg_templates *templates, struct plg_walk *walk, char *out,
                            const struct plg_layout *layout);

void plg_end_template(struct plg_walk *walk, const char *out);

#endif
