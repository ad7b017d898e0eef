/* The text of PARAMLOG_PRINTF. */
#ifndef PLG_MESSAGE_H
#define PLG_MESSAGE_H

#include "capture/readable.h"

#include <paramlog/detail/printf_like.h>
#include <stdarg.h>

/* As vsnprintf. With `pages`, a %s that cannot be read gives <unreadable 0x7f10>. `scratch` has
 * PLG_SCRATCH_SIZE bytes. */
int plg_format_message(char *text, size_t size, struct plg_pages *pages, char *scratch,
                       const char *format, va_list arguments) PARAMLOG_PRINTF_LIKE_(5, 0);

#endif
