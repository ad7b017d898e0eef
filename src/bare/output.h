/* The settings in force, and the one output that they name. All of these need the turn. */
#ifndef PLG_OUTPUT_H
#define PLG_OUTPUT_H

#include "settings/settings.h"

#include <paramlog.h>

/* The defaults at first. Only set.c changes them. */
struct plg_settings *plg_bare_settings(void);

void plg_use_callback(paramlog_callback *callback, void *user);

/* The line ends in a newline, which may be overwritten. False if it could not be written. */
bool plg_send_line(int level, char *line, size_t length);

/* Sends "paramlog: " and the parts, which may hold any bytes, where lines go. */
#define plg_complain(...) plg_complain_parts((const char *const[]){__VA_ARGS__, NULL})
void plg_complain_parts(const char *const *parts);

#endif
