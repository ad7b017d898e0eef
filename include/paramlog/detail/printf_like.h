/* Has the compiler check a function's format and values as it does those of printf. With MinGW, GCC
 * takes that to mean Microsoft's old formats, but the library uses C's, such as %zu. */
#ifndef PARAMLOG_DETAIL_PRINTF_LIKE_H
#define PARAMLOG_DETAIL_PRINTF_LIKE_H

#include <paramlog/detail/compiler.h>

#if defined(__MINGW32__) && defined(__GNUC__) && !defined(__clang__)
#define PARAMLOG_PRINTF_LIKE_(format, values)                                                      \
    __attribute__((__format__(__gnu_printf__, format, values)))
#else
#define PARAMLOG_PRINTF_LIKE_(format, values)                                                      \
    PARAMLOG_ATTRIBUTE_((__format__(__printf__, format, values)))
#endif

#endif
