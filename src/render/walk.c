#include "render/walk.h"

#include "text/digits.h"
#include "text/escape.h"
#include "text/float.h"

/* Values that have no parts */

static char *put_integer(char *out, const unsigned char *bytes, unsigned size, bool is_signed)
{
    if (size <= 8) {
        const uint64_t value = plg_load_integer(bytes, size, is_signed);
        return is_signed ? plg_put_i64(out, (int64_t)value) : plg_put_u64(out, value);
    }
    uint64_t low = plg_load_integer(bytes, 8, false);
    uint64_t high = plg_load_integer(bytes + 8, size - 8, is_signed);
    if (is_signed && high >> 63) {
        *out++ = '-';
        low = 0 - low;
        high = ~high + (low == 0);
    }
    return plg_put_u128(out, low, high);
}

/* Without zeros in front. */
static char *put_hex_digits(char *out, uint64_t value)
{
    return plg_put_hex(out, value, (67 - __builtin_clzll(value | 1)) / 4);
}

/* The tool ignores addresses, so a number that is long enough for one gets a 0 in front. */
static char *put_hex_number(char *out, uint64_t low, uint64_t high, bool json)
{
    const bool is_long = high || low >> 4 * PLG_SHORT_HEX_DIGITS;
    out = plg_put(plg_put_quote_if(out, json), is_long ? "0x0" : "0x");
    out = high ? plg_put_hex(put_hex_digits(out, high), low, 16) : put_hex_digits(out, low);
    return plg_put_quote_if(out, json);
}

static char *put_in_hex(char *out, const unsigned char *bytes, unsigned size, bool json)
{
    const unsigned low_size = size < 8 ? size : 8;
    return put_hex_number(out, plg_load_integer(bytes, low_size, false),
                          plg_load_integer(bytes + low_size, size - low_size, false), json);
}

static char *put_real(char *out, const unsigned char *bytes, const struct plg_node *node)
{
    const unsigned low_size = node->size < 8 ? node->size : 8;
    const uint64_t low = plg_load_integer(bytes, low_size, false);
    switch (node->encoding) {
    case PLG_F16:
        return plg_put_f16(out, (uint16_t)low);
    case PLG_BF16:
        return plg_put_bf16(out, (uint16_t)low);
    case PLG_F32:
        return plg_put_f32(out, (uint32_t)low);
    default:
        if (node->encoding == PLG_F64 || !PLG_HAS_WIDE_FLOATS) {
            return plg_put_f64(out, low);
        }
        return (node->encoding == PLG_F80 ? plg_put_f80 : plg_put_f128)(
            out, low, plg_load_integer(bytes + low_size, node->size - low_size, false));
    }
}

/* JSON has no number for nan or inf, so there they are strings. */
static char *put_float(char *out, const unsigned char *bytes, const struct plg_node *node,
                       bool json)
{
    char *end = put_real(out, bytes, node);
    if (json && !plg_is_digit(end[-1])) {
        memmove(out + 1, out, (size_t)(end - out));
        out[0] = end[1] = '"';
        end += 2;
    }
    return end;
}

static char *put_complex(struct plg_walk *w, char *out, const struct plg_node *part, bool json)
{
    const unsigned char *bytes = plg_take(w, 2 * (size_t)part->size);
    if (!bytes) {
        return out;
    }
    out = put_real(plg_put_quote_if(out, json), bytes, part);
    char *end = put_real(out + 1, bytes + part->size, part);
    *out = '+';
    if (out[1] == '-') {
        memmove(out, out + 1, (size_t)(--end - out));
    }
    *end = 'i';
    return plg_put_quote_if(end + 1, json);
}

/* READ|WRITE|0x100. Each enumerator in turn takes its bits, if they are all still there. */
static char *put_bits(const struct plg_walk *w, char *start, uint64_t value,
                      const struct plg_node *node)
{
    const bool json = w->style == PLG_STYLE_JSON;
    const uint64_t mask = node->size < 8 ? ((uint64_t)1 << 8 * node->size) - 1 : UINT64_MAX;
    uint64_t rest = value & mask;
    char *const first = plg_put_quote_if(start, json), *out = first;
    for (uint32_t i = node->first; i < node->first + node->count && out <= w->limit; i++) {
        const uint64_t bits = (uint64_t)w->enumerators[i].value & mask;
        if (bits && (rest & bits) == bits) {
            rest &= ~bits;
            out = plg_put(out, out > first ? "|" : "");
            out = plg_put_blocks(out, plg_walk_text(w, w->enumerators[i].name));
        }
    }
    if (out == first) {
        return put_hex_number(start, rest, 0, json);
    }
    return plg_put_quote_if(rest ? put_hex_digits(plg_put(out, "|0x"), rest) : out, json);
}

static char *put_enum(const struct plg_walk *w, char *out, const unsigned char *bytes,
                      const struct plg_node *node)
{
    const bool is_signed = node->encoding == PLG_SIGNED_ENUM;
    const uint64_t value = plg_load_integer(bytes, node->size, is_signed);
    const struct plg_enumerator *name = plg_direct_name(w, node, value);
    for (uint32_t i = node->first; !name && i < node->first + node->count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a found name for NULL */
        name = (uint64_t)w->enumerators[i].value == value ? w->enumerators + i : NULL;
    }
    if (!name && value && (node->flags & PLG_OF_BITS)) {
        return put_bits(w, out, value, node);
    }
    return name ? plg_put_name(w, out, name) : put_integer(out, bytes, node->size, is_signed);
}

static char *put_address(char *out, uint64_t address, enum plg_style style)
{
    if (!address) {
        return plg_put(out, "null");
    }
    out = plg_put(plg_put_quote_if(out, style == PLG_STYLE_JSON), "0x");
    out = put_hex_digits(out, address);
    return plg_put_quote_if(out, style == PLG_STYLE_JSON);
}

/* "<unreadable 0x7f10>". Inside a list, logfmt can have no quotes: <unreadable:0x7f10>. */
static char *put_unreadable(char *out, uint64_t address, bool quoted)
{
    out = plg_put(out, quoted ? "\"<unreadable " : "<unreadable:");
    return plg_put(put_address(out, address, PLG_STYLE_LOGFMT), quoted ? ">\"" : ">");
}

/* Between braces or brackets, these would pass for the end of the text. */
static bool upsets_braces(const struct plg_walk *w, struct plg_slice text)
{
    if (w->style != PLG_STYLE_BRACES || w->nesting == 0) {
        return false;
    }
    size_t at = 0;
    while (at < text.length && !strchr("{}[],", text.text[at])) {
        at++;
    }
    return at < text.length;
}

static char *put_text(struct plg_walk *w, char *out, bool json)
{
    const unsigned char *bytes = plg_take(w, 2);
    const size_t stored = bytes ? (size_t)plg_load_integer(bytes, 2, false) : PLG_TEXT_NULL;
    if (stored == PLG_TEXT_NULL) {
        return plg_put(out, "null");
    }
    if (stored == PLG_TEXT_UNREADABLE) {
        bytes = plg_take(w, 8);
        return bytes ? put_unreadable(out, plg_load_integer(bytes, 8, false), true) : out;
    }
    const size_t length = stored & ~(size_t)PLG_TEXT_CUT;
    const struct plg_slice text = {(const char *)plg_take(w, length), length};
    if (!text.text) {
        return out;
    }
    if (length == stored && json && w->limit - out >= (int64_t)length &&
        plg_passes_for_json_value(text)) {
        return plg_put_marked_text(out, text);
    }
    if (length == stored) {
        return plg_put_string(out, w->limit, text, json || upsets_braces(w, text));
    }
    w->shortened = true;
    return plg_put(plg_put_escaped(plg_put(out, "\""), w->limit, plg_whole_characters(text)),
                   "...\"");
}

/* Writes a node whose encoding is up to PLG_TEXT. */
static char *put_scalar(struct plg_walk *w, char *out, const struct plg_node *node)
{
    const bool json = w->style == PLG_STYLE_JSON;
    const unsigned char *bytes = plg_take(w, node->size);
    if (!bytes) {
        return out;
    }
    switch (node->encoding) {
    case PLG_SIGNED:
    case PLG_UNSIGNED:
        return node->flags & PLG_IN_HEX
                   ? put_in_hex(out, bytes, node->size, json)
                   : put_integer(out, bytes, node->size, node->encoding == PLG_SIGNED);
    case PLG_BOOL:
        return plg_load_integer(bytes, node->size, false) ? plg_put(out, "true")
                                                          : plg_put(out, "false");
    case PLG_ADDRESS:
        return put_address(out, plg_load_integer(bytes, node->size, false), w->style);
    case PLG_SIGNED_ENUM:
    case PLG_UNSIGNED_ENUM:
        return put_enum(w, out, bytes, node);
    case PLG_COMPLEX:
        return put_complex(w, out, w->nodes + node->first, json);
    case PLG_OPAQUE:
        out = plg_put_u64(plg_put(out, "\"<"), node->count);
        return plg_put(out, node->count == 1 ? " byte>\"" : " bytes>\"");
    case PLG_TEXT:
        return put_text(w, out, json);
    default:
        return put_float(out, bytes, node, json);
    }
}

/* Templates: see walk.h */

#define TEMPLATE_RECORD_MAX 8000

/* The commonest values are written in the loop itself. */
enum action {
    ACT_U32,
    ACT_I32,
    ACT_U64,
    ACT_I64,
    ACT_BOOL,
    ACT_F32,
    ACT_ENUM,    /* none of its names needs quotes in logfmt */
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

/* A value of varying size may have left too little of the record, or of the line, for the pieces
 * that follow. The other values need no such check. */
static inline bool rest_fits(const struct plg_template_piece *piece, const struct plg_walk *w,
                             const unsigned char *in, const char *out)
{
    return piece->bytes_to_end <= w->end - in && piece->text_to_end <= w->limit - out;
}

static inline char *put_piece_text(char *out, const char *text, size_t length)
{
    memcpy(out, text, PLG_TEXT_SLACK);
    if (length > PLG_TEXT_SLACK) {
        plg_put_blocks(out, (struct plg_slice){text, length});
    }
    return out + length;
}

static char *fill_template(const struct plg_templates *t, const struct plg_template_piece *piece,
                           struct plg_walk *w, char *out)
{
    static const char truths[2][8] = {"false", "true"};
    const unsigned char *in = w->in;
    const bool json = w->style == PLG_STYLE_JSON;
    if (!rest_fits(piece, w, in, out)) {
        return NULL;
    }
    for (;; piece++) {
        if (piece->tag_count) {
            if ((plg_load_integer(in, 8, false) ^ piece->tags) << (64 - 8 * piece->tag_count)) {
                return NULL;
            }
            in += piece->tag_count;
        }
        out = put_piece_text(out, t->text + piece->text, piece->text_length);
        const struct plg_enumerator *name;
        uint64_t value;
        switch ((enum action)piece->action) {
        case ACT_U32:
            out = plg_put_u64(out, plg_load_integer(in, 4, false));
            in += 4;
            continue;
        case ACT_I32:
            out = plg_put_i64(out, (int64_t)plg_load_integer(in, 4, true));
            in += 4;
            continue;
        case ACT_U64:
            out = plg_put_u64(out, plg_load_integer(in, 8, false));
            in += 8;
            continue;
        case ACT_I64:
            out = plg_put_i64(out, (int64_t)plg_load_integer(in, 8, true));
            in += 8;
            continue;
        case ACT_BOOL:
            value = *in++ != 0;
            memcpy(out, truths[value], sizeof *truths);
            out += 5 - value;
            continue;
        case ACT_F32:
            value = plg_load_integer(in, 4, false);
            if (!(~value & 0x7f800000)) {
                break; /* not finite */
            }
            out = plg_put_f32(out, (uint32_t)value);
            in += 4;
            continue;
        case ACT_ENUM:
            name = plg_direct_name(w, piece->node, plg_load_integer(in, 4, false));
            if (!name) {
                break;
            }
            out = put_piece_text(plg_put_quote_if(out, json), w->text + name->name.at,
                                 name->name.length);
            out = plg_put_quote_if(out, json);
            in += 4;
            continue;
        case ACT_NONZERO:
            if (!plg_load_integer(in, piece->node->size, false)) {
                return NULL;
            }
            break;
        case ACT_OTHER:
            break;
        case ACT_NOTHING:
            continue;
        case ACT_END:
            return in == w->end && !w->stopped && !w->shortened ? out : NULL;
        }
        w->in = in;
        out = put_scalar(w, out, piece->node);
        in = w->in;
        if (!rest_fits(piece + 1, w, in, out)) {
            return NULL;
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

/* What is done for a value, and the most text that this writes unless it checks for room itself. */
struct treatment {
    enum action action;
    unsigned most_text;
};

static struct treatment treatment_of_enum(const struct plg_walk *w, const struct plg_node *node)
{
    unsigned longest = 0;
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const struct plg_slice name = plg_walk_text(w, w->enumerators[i].name);
        if (plg_is_value_word(name)) {
            return (struct treatment){ACT_OTHER, 0};
        }
        longest = name.length > longest ? (unsigned)name.length : longest;
    }
    return (struct treatment){ACT_ENUM, longest + 2};
}

static struct treatment treatment_of(const struct plg_walk *w, const struct plg_node *node)
{
    const bool is_signed = node->encoding == PLG_SIGNED;
    if (w->next_is_nonzero || (node->flags & PLG_IN_HEX)) {
        return (struct treatment){w->next_is_nonzero ? ACT_NONZERO : ACT_OTHER, 0};
    }
    if (node->encoding <= PLG_UNSIGNED && node->size == 4) {
        return (struct treatment){is_signed ? ACT_I32 : ACT_U32, sizeof "-2147483648"};
    }
    if (node->encoding <= PLG_UNSIGNED && node->size == 8) {
        return (struct treatment){is_signed ? ACT_I64 : ACT_U64, sizeof "18446744073709551615"};
    }
    if ((node->encoding == PLG_SIGNED_ENUM || node->encoding == PLG_UNSIGNED_ENUM) &&
        node->size == 4) {
        return treatment_of_enum(w, node);
    }
    if (node->encoding == PLG_BOOL && node->size == 1) {
        return (struct treatment){ACT_BOOL, sizeof "false"};
    }
    if (node->encoding == PLG_F32 && node->size == 4) {
        return (struct treatment){ACT_F32, sizeof "-1000000000000000"};
    }
    return (struct treatment){ACT_OTHER, 0};
}

/* Notes what the walk has read and written since its last value. If that does not fit, the walk is
 * noted no further. */
static void add_pieces(struct plg_walk *w, const char *out, const struct plg_node *node,
                       struct treatment treatment)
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
        t->pieces[t->piece_count++] =
            (struct plg_template_piece){.tags = plg_load_integer(t->in, count, false),
                                        .bytes_to_end = (int32_t)count,
                                        .tag_count = (uint8_t)count,
                                        .action = ACT_NOTHING};
        t->in += count;
    }
    struct plg_template_piece *piece = t->pieces + t->piece_count - 1;
    piece->node = node;
    piece->action = (uint8_t)treatment.action;
    piece->bytes_to_end += node ? node->size : 0;
    piece->text_to_end = (int32_t)(length + treatment.most_text);
    piece->text = t->text_size;
    piece->text_length = (uint16_t)length;
    memcpy(t->text + t->text_size, t->out, length);
    t->text_size += (uint32_t)length;
}

/* Writes a scalar for a walk that is being noted. */
static char *put_noted_scalar(struct plg_walk *w, char *out, const struct plg_node *node)
{
    struct plg_templates *t = w->templates;
    add_pieces(w, out, node, treatment_of(w, node));
    w->next_is_nonzero = false;
    out = put_scalar(w, out, node);
    t->in = w->in;
    t->out = out;
    return out;
}

/* So far, each piece has only its own needs. */
static void publish_template(struct plg_templates *t)
{
    for (uint32_t i = t->piece_count - 1; i > t->noted.first; i--) {
        t->pieces[i - 1].bytes_to_end += t->pieces[i].bytes_to_end;
        t->pieces[i - 1].text_to_end += t->pieces[i].text_to_end;
    }
    *slot_for(t, t->noted) = t->noted;
}

void plg_end_template(struct plg_walk *w, const char *out)
{
    if (w->templates && !w->shortened) {
        add_pieces(w, out, NULL, (struct treatment){ACT_END, 0});
        if (w->templates) {
            publish_template(w->templates);
        }
    }
}

/* Structs, pointers and lists, in each style */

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
    return !PLG_SMALL && w->templates ? put_noted_scalar(w, out, node) : put_scalar(w, out, node);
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
                            items.unreadable ? put_unreadable(out, address, quoted)
                                             : put_address(out, address, w->style));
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
