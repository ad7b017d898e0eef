/* The library's warnings to the person who runs the program. Any thread or handler may give one. */
#ifndef PLG_WARN_H
#define PLG_WARN_H

#include <stddef.h>

/* Writes "paramlog: ", the parts and a newline to stderr. The parts may hold any bytes. */
#define plg_warn(...) plg_warn_parts((const char *const[]){__VA_ARGS__, NULL})
void plg_warn_parts(const char *const *parts);

#endif
