#include "text/escape.h"

#include <stdint.h>

#define REPLACEMENT 0xfffd

static size_t utf8_length(unsigned char lead)
{
    return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

size_t plg_decode_utf8(struct plg_slice text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)text.text[0];
    const size_t length = utf8_length(lead);
    if ((lead >= 0x80 && lead < 0xc0) || lead > 0xf4 || length > text.length) {
        return 0;
    }
    *code = length == 1 ? lead : lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        const unsigned char next = (unsigned char)text.text[i];
        if ((next & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (next & 0x3f);
    }
    const bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

/* Besides the two sets of controls, some readers end a line at U+2028 and U+2029, the marks after
 * those reorder what a terminal shows, and go-logfmt rejects a bare U+FFFD. */
static bool needs_escape(uint32_t code)
{
    return code < 0x20 || code == '"' || code == '\\' || (code >= 0x7f && code < 0xa0) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == REPLACEMENT;
}

size_t plg_plain_character(struct plg_slice text)
{
    uint32_t code;
    const size_t length = plg_decode_utf8(text, &code);
    return length && !needs_escape(code) ? length : 0;
}

struct plg_slice plg_whole_characters(struct plg_slice text)
{
    for (size_t back = 1; back <= 3 && back <= text.length; back++) {
        const unsigned char byte = (unsigned char)text.text[text.length - back];
        if ((byte & 0xc0) != 0x80) {
            text.length -= utf8_length(byte) > back ? back : 0;
            break;
        }
    }
    return text;
}

static char *put_escape(char *out, uint32_t code)
{
    static const char named[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *found = code < 0x80 ? memchr(named, (int)code, sizeof named - 1) : NULL;
    *out++ = '\\';
    if (found) {
        *out = letters[found - named];
        return out + 1;
    }
    *out++ = 'u';
    return plg_put_hex(out, code, 4);
}

char *plg_put_escaped(char *out, const char *limit, struct plg_slice text)
{
    while (text.length && out <= limit) {
        uint32_t code;
        const size_t length = plg_decode_utf8(text, &code);
        if (!length || needs_escape(code)) {
            out = put_escape(out, length ? code : REPLACEMENT);
        } else if (length == 1) {
            *out++ = (char)code;
        } else {
            out = plg_put_slice(out, (struct plg_slice){text.text, length});
        }
        text = plg_slice_from(text, length ? length : 1);
    }
    return out;
}

/* An address, or a number of up to 128 bits with its 0 in front. */
static bool looks_hexadecimal(struct plg_slice text)
{
    if (text.length < 3 || text.length > 35 || memcmp(text.text, "0x", 2) != 0) {
        return false;
    }
    size_t at = 2;
    while (at < text.length &&
           (plg_is_digit(text.text[at]) || (text.text[at] >= 'a' && text.text[at] <= 'f'))) {
        at++;
    }
    return at == text.length;
}

/* As 1+2i and nan-infi do. */
static bool looks_complex(struct plg_slice text)
{
    if (text.length < 4 || text.text[text.length - 1] != 'i') {
        return false;
    }
    size_t at = 0;
    bool has_sign = false;
    for (; at < text.length && text.text[at] && strchr("0123456789aefin.+-", text.text[at]); at++) {
        has_sign |= at > 0 && (text.text[at] == '+' || text.text[at] == '-');
    }
    return at == text.length && has_sign;
}

/* Text stays text: bare, it must not pass for a number, a shape, an address or a list. */
static bool passes_for_another_type(struct plg_slice text)
{
    const char first = text.text[0];
    if (plg_is_digit(first) || first == '-' || first == '+' || first == '.') {
        size_t at = 0;
        while (at < text.length && strchr("0123456789abcdefinx.+-", plg_lower(text.text[at]))) {
            at++;
        }
        return at == text.length;
    }
    return first == '[' || first == '{' || plg_is_value_word(text) || looks_complex(text);
}

static bool needs_quotes(struct plg_slice text)
{
    if (!text.length || passes_for_another_type(text)) {
        return true;
    }
    while (text.length) {
        const size_t length = plg_plain_character(text);
        /* Some readers of logfmt take an apostrophe for a quote. */
        if (!length || text.text[0] == ' ' || text.text[0] == '=' || text.text[0] == '\'') {
            return true;
        }
        text = plg_slice_from(text, length);
    }
    return false;
}

static bool looks_like_remainder(struct plg_slice text)
{
    size_t at = strlen("...+");
    while (at < text.length && plg_is_digit(text.text[at])) {
        at++;
    }
    return at == text.length && plg_starts_with(text, plg_slice_of("...+"));
}

bool plg_passes_for_json_value(struct plg_slice text)
{
    if (!text.length || text.length > PLG_MARKED_TEXT_MAX) {
        return false;
    }
    const size_t sign = text.text[0] == '-';
    const struct plg_slice word = plg_slice_from(text, sign);
    return looks_hexadecimal(text) || looks_complex(text) || looks_like_remainder(text) ||
           plg_equal(word, plg_slice_of("nan")) || plg_equal(word, plg_slice_of("inf"));
}

char *plg_put_marked_text(char *out, struct plg_slice text)
{
    out = plg_put_hex(plg_put(out, "\"\\u"), (unsigned char)text.text[0], 4);
    return plg_put(plg_put_slice(out, plg_slice_from(text, 1)), "\"");
}

char *plg_put_string(char *out, const char *limit, struct plg_slice text, bool quoted)
{
    if (!quoted && !needs_quotes(text)) {
        return plg_put_escaped(out, limit, text);
    }
    *out = '"';
    out = plg_put_escaped(out + 1, limit, text);
    *out = '"';
    return out + 1;
}

size_t plg_compose_warning(char *line, size_t size, const char *const *parts)
{
    const char *limit = line + size - 16;
    char *out = plg_put(line, "paramlog: ");
    for (; *parts; parts++) {
        out = plg_put_escaped(out, limit, plg_slice_of(*parts));
    }
    out = plg_put(out, out > limit ? "...\n" : "\n");
    return (size_t)(out - line);
}
