#include "render/scalar.h"

#include "text/digits.h"
#include "text/escape.h"
#include "text/float.h"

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
    const uint64_t mask = UINT64_MAX >> (64 - 8 * node->size);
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

char *plg_put_address(char *out, uint64_t address, enum plg_style style)
{
    if (!address) {
        return plg_put(out, "null");
    }
    out = plg_put(plg_put_quote_if(out, style == PLG_STYLE_JSON), "0x");
    out = put_hex_digits(out, address);
    return plg_put_quote_if(out, style == PLG_STYLE_JSON);
}

char *plg_put_unreadable(char *out, uint64_t address, bool quoted)
{
    out = plg_put(out, quoted ? "\"<unreadable " : "<unreadable:");
    return plg_put(plg_put_address(out, address, PLG_STYLE_LOGFMT), quoted ? ">\"" : ">");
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
        return bytes ? plg_put_unreadable(out, plg_load_integer(bytes, 8, false), true) : out;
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

char *plg_put_scalar(struct plg_walk *w, char *out, const struct plg_node *node)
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
        return plg_put_address(out, plg_load_integer(bytes, node->size, false), w->style);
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
