#include "render/template.h"

#include "render/scalar.h"
#include "text/digits.h"
#include "text/float.h"

#define TEMPLATE_RECORD_MAX 8000

/* The commonest values are written in the loop itself. */
enum action {
    ACT_U32,
    ACT_I32,
    ACT_U64,
    ACT_I64,
    ACT_F32,
    ACT_ENUM,
    ACT_NONZERO, /* an integer; the template does not fit if it is 0 */
    ACT_OTHER,
    ACT_NOTHING,
    ACT_END
};

void plg_forget_templates(struct plg_templates *t)
{
    memset(t->slots, 0, sizeof t->slots);
    t->piece_count = t->text_size = 0;
}

static struct plg_template_slot *slot_for(struct plg_templates *t, struct plg_template_slot key)
{
    const uint64_t mixed = ((uintptr_t)key.layout + ((uint64_t)key.variant << 20));
    return t->slots + (mixed * 0x9e3779b97f4a7c15U >> 40) % PLG_TEMPLATE_SLOTS;
}

static char *fill_template(const struct plg_templates *t, const struct plg_template_piece *piece,
                           struct plg_walk *w, char *out)
{
    const unsigned char *in = w->in, *const end = w->end;
    const char *const limit = w->limit;
    for (const struct plg_enumerator *name;; piece++) {
        if ((plg_load_integer(in, 8, false) & piece->tag_mask) != piece->tags || in > end ||
            piece->text_length > limit - out) {
            return NULL;
        }
        in += piece->tag_count;
        out = plg_put_blocks(out, (struct plg_slice){t->text + piece->text, piece->text_length});
        if (piece->action <= ACT_I32) {
            out = plg_put_i64(out, (int64_t)plg_load_integer(in, 4, piece->action == ACT_I32));
            in += 4;
        } else if (piece->action == ACT_I64) {
            out = plg_put_i64(out, (int64_t)plg_load_integer(in, 8, true));
            in += 8;
        } else if (piece->action == ACT_U64) {
            out = plg_put_u64(out, plg_load_integer(in, 8, false));
            in += 8;
        } else if (piece->action == ACT_F32 && (~plg_load_integer(in, 4, false) & 0x7f800000)) {
            out = plg_put_f32(out, (uint32_t)plg_load_integer(in, 4, false)); /* finite */
            in += 4;
        } else if (piece->action == ACT_ENUM &&
                   (name = plg_direct_name(w, piece->node, plg_load_integer(in, 4, false)))) {
            out = plg_put_name(w, out, name);
            in += 4;
        } else if (piece->action == ACT_NONZERO) {
            const bool is_signed = piece->node->encoding == PLG_SIGNED;
            const uint64_t value = plg_load_integer(in, piece->node->size, is_signed);
            if (!value) {
                return NULL;
            }
            out = is_signed ? plg_put_i64(out, (int64_t)value) : plg_put_u64(out, value);
            in += piece->node->size;
        } else if (piece->action == ACT_END) {
            return in == end && !w->stopped && !w->shortened ? out : NULL;
        } else if (piece->action != ACT_NOTHING) {
            w->in = in < end ? in : end;
            out = plg_put_scalar(w, out, piece->node);
            in = w->in;
        }
    }
}

char *plg_put_from_template(struct plg_templates *t, struct plg_walk *w, char *out,
                            const struct plg_layout *layout)
{
    const unsigned char *start = w->in;
    const size_t size = (size_t)(w->end - start);
    if (size > TEMPLATE_RECORD_MAX) {
        return NULL;
    }
    struct plg_template_slot key = {layout, (uint32_t)size << 2 | w->style, 0};
    const struct plg_template_slot *slot = slot_for(t, key);
    char *end = slot->layout == layout && slot->variant == key.variant
                    ? fill_template(t, t->pieces + slot->first, w, out)
                    : NULL;
    if (!end) {
        if (t->piece_count > PLG_TEMPLATE_PIECES * 7 / 8 ||
            t->text_size > PLG_TEMPLATE_TEXT - (32 << 10)) {
            plg_forget_templates(t);
        }
        key.first = t->piece_count;
        t->noted = key;
        t->in = w->in = start;
        t->out = out;
        w->stopped = w->shortened = false;
        w->templates = t;
    }
    return end;
}

static enum action action_for(const struct plg_node *node)
{
    if (node->flags & PLG_IN_HEX) {
        return ACT_OTHER;
    }
    if (node->encoding <= PLG_UNSIGNED && (node->size == 4 || node->size == 8)) {
        const bool is_signed = node->encoding == PLG_SIGNED;
        return node->size == 4 ? is_signed ? ACT_I32 : ACT_U32 : is_signed ? ACT_I64 : ACT_U64;
    }
    if ((node->encoding == PLG_SIGNED_ENUM || node->encoding == PLG_UNSIGNED_ENUM) &&
        node->size == 4) {
        return ACT_ENUM;
    }
    return node->encoding == PLG_F32 ? ACT_F32 : ACT_OTHER;
}

/* Notes what the walk has read and written since its last value. If that does not fit, the walk is
 * noted no further. */
static void add_pieces(struct plg_walk *w, const char *out, const struct plg_node *node,
                       enum action action)
{
    struct plg_templates *t = w->templates;
    const size_t length = (size_t)(out - t->out), pieces = (size_t)(w->in - t->in) / 8 + 1;
    if (w->stopped || length > UINT16_MAX || length > PLG_TEMPLATE_TEXT - t->text_size ||
        pieces > PLG_TEMPLATE_PIECES - t->piece_count) {
        w->templates = NULL;
        return;
    }
    for (size_t i = 0; i < pieces; i++) {
        const unsigned count = i + 1 < pieces ? 8 : (unsigned)(w->in - t->in);
        t->pieces[t->piece_count++] = (struct plg_template_piece){
            .tags = plg_load_integer(t->in, count, false),
            .tag_mask = count < 8 ? ((uint64_t)1 << 8 * count) - 1 : UINT64_MAX,
            .tag_count = (uint8_t)count,
            .action = ACT_NOTHING};
        t->in += count;
    }
    struct plg_template_piece *piece = t->pieces + t->piece_count - 1;
    piece->node = node;
    piece->action = (uint8_t)action;
    piece->text = t->text_size;
    piece->text_length = (uint16_t)length;
    memcpy(t->text + t->text_size, t->out, length);
    t->text_size += (uint32_t)length;
}

char *plg_put_noted_scalar(struct plg_walk *w, char *out, const struct plg_node *node)
{
    struct plg_templates *t = w->templates;
    add_pieces(w, out, node, w->next_is_nonzero ? ACT_NONZERO : action_for(node));
    w->next_is_nonzero = false;
    out = plg_put_scalar(w, out, node);
    t->in = w->in;
    t->out = out;
    return out;
}

void plg_end_template(struct plg_walk *w, const char *out)
{
    if (w->templates && !w->shortened) {
        add_pieces(w, out, NULL, ACT_END);
        if (w->templates) {
            *slot_for(w->templates, w->templates->noted) = w->templates->noted;
        }
    }
}
