/* Any bytes as text that is valid UTF-8 and has no control character. */
#ifndef PLG_ESCAPE_H
#define PLG_ESCAPE_H

#include "text/slice.h"

/* The length of the character at the start of `text`, or 0 if it is invalid or needs an escape. */
size_t plg_plain_character(struct plg_slice text);

/* Without the start of a character that a cut has left at its end. */
struct plg_slice plg_whole_characters(struct plg_slice text);

/* Both stop soon after `limit`, at most 8 bytes on, and return the end.
 * The first writes what goes between the quotes of a JSON string. */
char *plg_put_escaped(char *out, const char *limit, struct plg_slice text);
/* The second writes a whole value: in quotes if `quoted`, or if logfmt would misread it. */
char *plg_put_string(char *out, const char *limit, struct plg_slice text, bool quoted);

#endif
