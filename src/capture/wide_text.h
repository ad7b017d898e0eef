/* Text in UTF-16 or UTF-32, which a record holds as UTF-8. */
#ifndef PLG_WIDE_TEXT_H
#define PLG_WIDE_TEXT_H

#include "capture/readable.h"

struct plg_wide_text {
    const unsigned char *units;
    unsigned unit_size; /* 2 or 4 */
    uint64_t count;
    bool ends_at_nul; /* if that comes before `count` */
};

struct plg_narrowed {
    size_t length;
    bool cut;
    bool unreadable;
};

/* Writes whole characters, up to `room` bytes. What is no character becomes U+FFFD. */
struct plg_narrowed plg_narrow_text(unsigned char *out, size_t room, struct plg_wide_text text,
                                    struct plg_pages *pages);

#endif
