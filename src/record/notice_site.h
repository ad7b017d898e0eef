/* The site of the library's own line, which says how many lines are missing. */
#ifndef PLG_NOTICE_SITE_H
#define PLG_NOTICE_SITE_H

#include <paramlog/detail/abi.h>

/* Initialises a struct paramlog_site_. Its values are a string and an unsigned count. */
#define PLG_NOTICE_SITE                                                                            \
    {                                                                                              \
        .role = PARAMLOG_ROLE_MESSAGE_, .count = 2, .function = "paramlog", .file = "paramlog",    \
        .logger = "", .written = "msg, dropped", .expanded = ""                                    \
    }

#endif
