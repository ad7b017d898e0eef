/* A logfmt line as an indented tree, or as a row of a grid, for people. Like line.h, it uses no
 * stdio, locale or allocator. */
#ifndef PLG_PRETTY_H
#define PLG_PRETTY_H

#include "text/slice.h"

#define PLG_PRETTY_ROOM ((size_t)128 << 10)

/* Writes at most PLG_PRETTY_ROOM bytes, and returns the end. `line` may hold any bytes, and may end
 * in a newline. The result is valid UTF-8 that ends in a newline, and has no other control
 * character but for the colours. Every line of it but the first starts with a space. */
char *plg_put_pretty(char *out, struct plg_slice line, bool colour);

/* Whether a terminal gets colour, given the values of NO_COLOR and TERM. Either may be NULL. */
bool plg_colour_allowed(const char *no_colour, const char *terminal);

#endif
