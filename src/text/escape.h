/* Any bytes as text that is valid UTF-8 and has no control character. */
#ifndef PLG_ESCAPE_H
#define PLG_ESCAPE_H

#include "text/slice.h"

/* The length of the first character of a text that is not empty, or 0 if that is not UTF-8. */
size_t plg_decode_utf8(struct plg_slice text, uint32_t *code);

/* The length of the character at the start of `text`, or 0 if it is invalid or needs an escape. */
size_t plg_plain_character(struct plg_slice text);

/* Without the start of a character that a cut has left at its end. */
struct plg_slice plg_whole_characters(struct plg_slice text);

/* Both stop soon after `limit`, at most 8 bytes on, and return the end.
 * The first writes what goes between the quotes of a JSON string. */
char *plg_put_escaped(char *out, const char *limit, struct plg_slice text);
/* The second writes a whole value: in quotes if `quoted`, or if logfmt would misread it. */
char *plg_put_string(char *out, const char *limit, struct plg_slice text, bool quoted);

/* Writes "paramlog: ", the parts up to a NULL, and a newline, and returns the length. What does not
 * fit in `size` bytes becomes "...". */
size_t plg_compose_warning(char *line, size_t size, const char *const *parts);

/* No memory is as low as 0xfff, and no address starts with 0x0. So a value that has at most this
 * many digits after its 0x, or whose first is 0, is a number. */
#define PLG_SHORT_HEX_DIGITS 3

/* JSON has only strings for hexadecimal, nan, inf, complex numbers and a list's remainder. So text
 * that passes for one of them is marked, by an escape for its first character: "\u0030x10". Other
 * readers of JSON get the same string, and the tool sees that it is text. */
#define PLG_MARKED_TEXT_MAX 100
bool plg_passes_for_json_value(struct plg_slice text);
/* Writes such a text with its quotes and its mark, which add 7 bytes. */
char *plg_put_marked_text(char *out, struct plg_slice text);

/* Whether logfmt has this word for a value that is no text. */
static inline bool plg_is_value_word(struct plg_slice text)
{
    switch (text.length) {
    case 3:
        return memcmp(text.text, "nan", 3) == 0 || memcmp(text.text, "inf", 3) == 0;
    case 4:
        return memcmp(text.text, "null", 4) == 0 || memcmp(text.text, "true", 4) == 0;
    case 5:
        return memcmp(text.text, "false", 5) == 0;
    case 6:
        return memcmp(text.text, "scalar", 6) == 0;
    default:
        return false;
    }
}

#endif
