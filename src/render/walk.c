/* Structs, pointers and lists, in each style. */
#include "render/walk.h"

#include "render/scalar.h"
#include "render/template.h"
#include "text/digits.h"

/* The tag of a pointer or a list, decoded. */
struct items {
    bool present;
    bool unreadable;
    unsigned kept;
    int64_t count; /* or, if there are no items, the address */
};

static const struct plg_slice no_name = {"", 0};

void plg_start_walk(struct plg_walk *w, const struct plg_layout *layout,
                    const struct plg_record *record, enum plg_style style, const char *limit)
{
    w->nodes = plg_layout_nodes(layout);
    w->enumerators = plg_layout_enumerators(layout);
    w->text = plg_layout_text(layout);
    w->in = (const unsigned char *)(record + 1);
    w->end = (const unsigned char *)record + plg_record_size(record);
    w->limit = limit;
    w->templates = NULL;
    w->style = style;
    w->stopped = w->shortened = w->next_is_nonzero = false;
    w->nesting = 0;
    w->budget = 4 * PLG_RECORD_MAX;
    w->key_length = 0;
}

static inline char *put_leaf(struct plg_walk *w, char *out, const struct plg_node *node)
{
    return !PLG_SMALL && w->templates ? plg_put_noted_scalar(w, out, node)
                                      : plg_put_scalar(w, out, node);
}

static inline struct items take_items(struct plg_walk *w)
{
    const unsigned char *tag = plg_take(w, 1);
    if (!tag || *tag == PLG_TAG_NULL) {
        return (struct items){.present = false};
    }
    if (*tag < PLG_TAG_UNREADABLE) {
        return (struct items){.present = true, .kept = *tag, .count = *tag};
    }
    const bool part = *tag == PLG_TAG_PART;
    const unsigned char *rest = plg_take(w, part ? 9 : 8);
    return rest ? (struct items){.present = part,
                                 .unreadable = *tag == PLG_TAG_UNREADABLE,
                                 .kept = part ? *rest : 0,
                                 .count = (int64_t)plg_load_integer(rest + part, 8, false)}
                : (struct items){.present = false};
}

static inline char *put_key(const struct plg_walk *w, char *out, struct plg_slice name)
{
    if (w->style == PLG_STYLE_LOGFMT) {
        if (name.length) {
            *out = ' ';
            out = plg_put_blocks(out + 1, (struct plg_slice){w->key, w->key_length});
            out = plg_put_blocks(out, name);
            *out++ = '=';
        }
        return out;
    }
    if (name.length) {
        const bool json = w->style == PLG_STYLE_JSON;
        *out = json ? ',' : ' ';
        out += out[-1] != '{';
        out = plg_put_quote_if(plg_put_blocks(plg_put_quote_if(out, json), name), json);
        *out++ = json ? ':' : '=';
    }
    return out;
}

/* A field is written whole or not at all. */
static inline char *whole_or_nothing(struct plg_walk *w, char *start, char *end)
{
    w->stopped |= end > w->limit;
    return w->stopped ? start : end;
}

static void push_key(struct plg_walk *w, struct plg_slice name)
{
    char *end = plg_put_blocks(w->key + w->key_length, name);
    *end = '.';
    w->key_length += name.length + 1;
    w->stopped |= w->key_length > PLG_KEY_MAX;
}

static char *put_fields(struct plg_walk *w, char *out, const struct plg_node *node)
{
    const struct plg_node *field = w->nodes + node->first;
    for (const struct plg_node *end = field + node->count; field < end && !w->stopped; field++) {
        out = plg_put_field(w, out, field, plg_walk_text(w, field->name));
    }
    return out;
}

static char *put_choice(struct plg_walk *w, char *out, const struct plg_node *node,
                        struct plg_slice name)
{
    for (uint32_t i = 0; i < node->count && !w->stopped; i++) {
        out = plg_put_field(w, out, w->nodes + node->first + i, name);
    }
    return out;
}

static char *put_struct(struct plg_walk *w, char *start, const struct plg_node *node,
                        struct plg_slice name)
{
    if (w->style == PLG_STYLE_LOGFMT) {
        const size_t key_length = w->key_length;
        push_key(w, name);
        char *out = put_fields(w, start, node);
        w->key_length = key_length;
        return out > start ? out
                           : whole_or_nothing(w, start, plg_put(put_key(w, start, name), "{}"));
    }
    char *first = whole_or_nothing(w, start, plg_put(put_key(w, start, name), "{"));
    char *out = put_fields(w, first, node);
    return w->stopped && out == first ? start : plg_put(out, "}");
}

/* Whether items of this node need neither keys nor quotes in logfmt. */
static bool is_plain(const struct plg_walk *w, const struct plg_node *node)
{
    for (int i = 0; i < 8 && (node->encoding == PLG_ALIAS || node->encoding >= PLG_LIST); i++) {
        if (node->flags & PLG_IN_HEX) {
            return false;
        }
        node = w->nodes + node->first;
    }
    return node->encoding <= PLG_COMPLEX;
}

static char *put_remainder(const struct plg_walk *w, char *out, struct items items)
{
    const bool json = w->style == PLG_STYLE_JSON;
    out = plg_put(plg_put_quote_if(out, json), "...+");
    return plg_put_quote_if(plg_put_u64(out, (uint64_t)items.count - items.kept), json);
}

/* logfmt's key.0=, key.1= */
static char *put_indexed(struct plg_walk *w, char *out, const struct plg_node *item,
                         struct plg_slice name, struct items items)
{
    const size_t key_length = w->key_length;
    char digits[PLG_DIGITS_ROOM] = "";
    push_key(w, name);
    for (unsigned i = 0; i < items.count && i <= items.kept && !w->stopped; i++) {
        const struct plg_slice index = {digits, (size_t)(plg_put_u64(digits, i) - digits)};
        out = i < items.kept
                  ? plg_put_field(w, out, item, index)
                  : whole_or_nothing(w, out, put_remainder(w, put_key(w, out, index), items));
    }
    w->key_length = key_length;
    return out;
}

/* [1,2] or 1x2. If the walk stops, the items so far are there. */
static char *put_joined(struct plg_walk *w, char *out, const struct plg_node *item,
                        struct items items, char separator)
{
    for (unsigned i = 0; i < items.count && i <= items.kept && !w->stopped; i++) {
        *out = separator;
        char *next = out + (i > 0);
        char *end = i == items.kept ? whole_or_nothing(w, next, put_remainder(w, next, items))
                    : item->encoding <= PLG_TEXT
                        ? whole_or_nothing(w, next, put_leaf(w, next, item))
                        : plg_put_field(w, next, item, no_name);
        out = end > next ? end : out;
    }
    return out;
}

/* Whether a shape whose items come next can be written as 1x2. One cannot: 0x2 is an address. */
static bool can_join_with_x(struct plg_walk *w, const struct plg_node *item, struct items items)
{
    if (items.count != 2 || item->encoding > PLG_UNSIGNED || item->size > 8 ||
        item->size > w->end - w->in) {
        return true;
    }
    w->next_is_nonzero = plg_load_integer(w->in, item->size, false) != 0;
    w->templates = w->next_is_nonzero ? w->templates : NULL; /* it would not fit other shapes */
    return w->next_is_nonzero;
}

/* 00ff1f, as text. Whether that needs quotes depends on the bytes, so it leaves no template. */
static char *put_bytes(struct plg_walk *w, char *out, struct items items)
{
    char text[2 * PLG_ITEMS_MAX + 4 + PLG_DIGITS_ROOM], *end = text;
    const unsigned char *bytes = plg_take(w, items.kept);
    for (unsigned i = 0; bytes && i < items.kept && i < PLG_ITEMS_MAX; i++) {
        end = plg_put_hex(end, bytes[i], 2);
    }
    if (items.count > items.kept) {
        end = plg_put_u64(plg_put(end, "...+"), (uint64_t)items.count - items.kept);
    }
    w->templates = NULL;
    return plg_put_string(out, w->limit, (struct plg_slice){text, (size_t)(end - text)},
                          w->style == PLG_STYLE_JSON);
}

static char *put_list(struct plg_walk *w, char *start, const struct plg_node *node,
                      struct plg_slice name, struct items items)
{
    const struct plg_node *item = w->nodes + node->first;
    const bool plain = is_plain(w, item);
    if (w->style == PLG_STYLE_LOGFMT && !plain && items.count > 0 && name.length) {
        return put_indexed(w, start, item, name, items);
    }
    char *out = put_key(w, start, name);
    if (items.count < 0) {
        /* Inside a list, logfmt can have no quotes. */
        const bool quoted = name.length || w->style != PLG_STYLE_LOGFMT;
        out = plg_put_i64(plg_put(out, quoted ? "\"<count " : "<count:"), items.count);
        return whole_or_nothing(w, start, plg_put(out, quoted ? ">\"" : ">"));
    }
    if (node->flags & PLG_IN_HEX) {
        return whole_or_nothing(w, start, put_bytes(w, out, items));
    }
    if (node->encoding == PLG_SHAPE && plain && w->style != PLG_STYLE_JSON &&
        can_join_with_x(w, item, items)) {
        out = items.count ? put_joined(w, out, item, items, 'x') : plg_put(out, "scalar");
        return whole_or_nothing(w, start, out);
    }
    char *first = whole_or_nothing(w, start, plg_put(out, "["));
    out = put_joined(w, first, item, items, ',');
    return w->stopped && (plain || out == first) ? start : plg_put(out, "]");
}

/* In the place of items that the record does not hold. */
static char *put_absent(struct plg_walk *w, char *start, struct plg_slice name, struct items items)
{
    const uint64_t address = (uint64_t)items.count;
    const bool quoted = name.length || w->style != PLG_STYLE_LOGFMT;
    char *out = put_key(w, start, name);
    return whole_or_nothing(w, start,
                            items.unreadable ? plg_put_unreadable(out, address, quoted)
                                             : plg_put_address(out, address, w->style));
}

/* Goes through aliases and pointers to the node that has something to write. */
static char *put_composite(struct plg_walk *w, char *out, const struct plg_node *node,
                           struct plg_slice name)
{
    const bool flat = node->flags & PLG_FLAT;
    while (w->budget && --w->budget) {
        if (node->encoding <= PLG_TEXT) {
            return whole_or_nothing(w, out, put_leaf(w, put_key(w, out, name), node));
        }
        if (node->encoding == PLG_STRUCT && (node->flags & PLG_CHOICE)) {
            return put_choice(w, out, node, name);
        }
        if (node->encoding == PLG_STRUCT) {
            return flat && name.length ? put_fields(w, out, node) : put_struct(w, out, node, name);
        }
        if (node->encoding != PLG_ALIAS) {
            const struct items items = take_items(w);
            if (!items.present) {
                return put_absent(w, out, name, items);
            }
            if (node->encoding != PLG_POINTER) {
                return put_list(w, out, node, name, items);
            }
        }
        node = w->nodes + node->first;
    }
    w->stopped = true;
    return out;
}

char *plg_put_field(struct plg_walk *w, char *out, const struct plg_node *node,
                    struct plg_slice name)
{
    if (node->flags & PLG_OPTIONAL) {
        const unsigned char *present = plg_take(w, 1);
        if (!present || !*present) {
            return out;
        }
    }
    if (node->encoding <= PLG_TEXT) {
        return whole_or_nothing(w, out, put_leaf(w, put_key(w, out, name), node));
    }
    if (w->nesting == PLG_NESTING_MAX) {
        w->stopped = true;
        return out;
    }
    w->nesting++;
    out = put_composite(w, out, node, name);
    w->nesting--;
    return out;
}
