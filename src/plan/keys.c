#include "plan/keys.h"

#include "record/keys.h"
#include "text/digits.h"
#include "text/escape.h"

static struct plg_slice name_of(const struct plg_draft *d, const struct plg_node *node)
{
    return (struct plg_slice){d->text + node->name.at, node->name.length};
}

static const struct plg_node *struct_behind(const struct plg_draft *d, const struct plg_node *node)
{
    for (int i = 0; i < 8 && (node->encoding == PLG_ALIAS || node->encoding == PLG_POINTER); i++) {
        node = d->nodes + node->first;
    }
    return node->encoding == PLG_STRUCT ? node : NULL;
}

/* Whether a field, or one inside it, is written under `key`. */
static bool writes_key(const struct plg_draft *d, const struct plg_node *field,
                       struct plg_slice key, unsigned nesting)
{
    const struct plg_node *inner = struct_behind(d, field);
    if (!inner || !(field->flags & PLG_FLAT)) {
        const struct plg_slice name = name_of(d, field);
        if (!plg_starts_with(key, name) || key.length == name.length) {
            return plg_equal(key, name);
        }
        if (!inner || key.text[name.length] != '.') {
            return false;
        }
        key = plg_slice_from(key, name.length + 1);
    }
    for (uint32_t i = 0; i < inner->count && nesting < 8; i++) {
        if (writes_key(d, d->nodes + inner->first + i, key, nesting + 1)) {
            return true;
        }
    }
    return false;
}

/* Two arms of a tagged union never appear together. Nor does a pointer that is set appear with the
 * field that takes its place when it is null. */
static bool are_exclusive(const struct paramlog_field_ *a, const struct paramlog_field_ *b)
{
    if (!a || !b || a->tag_offset != b->tag_offset) {
        return false;
    }
    if (a->guard == PARAMLOG_GUARD_EQUAL_ && b->guard == PARAMLOG_GUARD_EQUAL_) {
        return a->tag_value != b->tag_value;
    }
    return (a->guard == PARAMLOG_GUARD_NULL_POINTER_) != (b->guard == PARAMLOG_GUARD_NULL_POINTER_);
}

/* A name yields to the fields before it, and to flattened ones, which cannot be renamed. */
static bool is_taken(const struct plg_draft *d, uint32_t at, uint32_t first, uint32_t count)
{
    const struct plg_node *node = d->nodes + at;
    for (uint32_t i = first; i < first + count; i++) {
        const struct plg_node *other = d->nodes + i;
        const bool flat = (other->flags & PLG_FLAT) && struct_behind(d, other);
        if (i != at && (i < at || flat) &&
            !are_exclusive(d->sources[at].guarded, d->sources[i].guarded) &&
            (writes_key(d, other, name_of(d, node), 0) ||
             (!flat && writes_key(d, node, name_of(d, other), 0)))) {
            return true;
        }
    }
    return false;
}

static void rename_node(struct plg_draft *d, uint32_t at, const char *prefix, struct plg_slice name,
                        unsigned repeat)
{
    char text[PLG_NAME_MAX + PLG_DIGITS_ROOM];
    char *out = plg_put_slice(plg_put(text, prefix), name);
    out = repeat ? plg_put_u64(plg_put(out, "_"), repeat) : out;
    d->nodes[at].name = plg_draft_text(d, (struct plg_slice){text, (size_t)(out - text)});
}

static void number_repeats(struct plg_draft *d, uint32_t first, uint32_t count)
{
    for (uint32_t at = first; at < first + count; at++) {
        const struct plg_slice name = name_of(d, d->nodes + at);
        if ((d->nodes[at].flags & PLG_FLAT) && struct_behind(d, d->nodes + at)) {
            continue;
        }
        for (unsigned repeat = 2; !d->overflowed && is_taken(d, at, first, count); repeat++) {
            d->layout.text_size -= repeat > 2 ? d->nodes[at].name.length : 0;
            rename_node(d, at, "", name, repeat);
        }
    }
}

void plg_make_keys_unique(struct plg_draft *d)
{
    const uint32_t count = d->layout.own_count + d->layout.argument_count;
    for (uint32_t i = d->type_count; i-- > 0;) {
        if (!d->types[i].type->enumerators) {
            number_repeats(d, d->types[i].first, d->types[i].count);
        }
    }
    for (uint32_t at = d->layout.own_count; at < count; at++) {
        if (plg_is_reserved_key(name_of(d, d->nodes + at), d->class_name.length > 0)) {
            rename_node(d, at, "arg.", name_of(d, d->nodes + at), 0);
        }
    }
    number_repeats(d, 0, count);
}
