#include "capture/wide_text.h"

#include "record/layout.h"

#define REPLACEMENT_CHARACTER 0xfffd

static bool is_surrogate(uint32_t unit, uint32_t first)
{
    return unit >= first && unit < first + 0x400;
}

static bool load_unit(const struct plg_wide_text *text, uint64_t index, struct plg_pages *pages,
                      uint32_t *unit)
{
    const unsigned char *from = text->units + index * text->unit_size;
    if (!PLG_SMALL && !plg_can_read(pages, from, text->unit_size)) {
        return false;
    }
    *unit = (uint32_t)plg_load_integer(from, text->unit_size, false);
    return true;
}

static size_t encoded_length(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static void store_utf8(unsigned char *out, uint32_t code)
{
    static const unsigned char first_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = encoded_length(code);
    for (size_t at = length - 1; at > 0; at--, code >>= 6) {
        out[at] = (unsigned char)(0x80 | (code & 0x3f));
    }
    out[0] = (unsigned char)(first_bits[length] | code);
}

struct plg_narrowed plg_narrow_text(unsigned char *out, size_t room, struct plg_wide_text text,
                                    struct plg_pages *pages)
{
    struct plg_narrowed result = {0};
    for (uint64_t at = 0; at < text.count; at++) {
        uint32_t code, low;
        result.unreadable = !load_unit(&text, at, pages, &code);
        if (result.unreadable || (code == 0 && text.ends_at_nul)) {
            break;
        }
        if (text.unit_size == 2 && is_surrogate(code, 0xd800) && at + 1 < text.count &&
            load_unit(&text, at + 1, pages, &low) && is_surrogate(low, 0xdc00)) {
            code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            at++;
        }
        if (is_surrogate(code, 0xd800) || is_surrogate(code, 0xdc00) || code > 0x10ffff) {
            code = REPLACEMENT_CHARACTER;
        }
        result.cut = encoded_length(code) > room - result.length;
        if (result.cut) {
            break;
        }
        store_utf8(out + result.length, code);
        result.length += encoded_length(code);
    }
    return result;
}
