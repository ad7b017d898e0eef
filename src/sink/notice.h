/* The library's own line, which says how many lines are missing: msg= and dropped=. */
#ifndef PLG_NOTICE_H
#define PLG_NOTICE_H

#include "record/stamp.h"

struct plg_notice {
    const struct plg_layout *layout;
    struct plg_stamp stamp;
    struct plg_record record;
    unsigned char values[128];
};

/* Runs once, under the registry lock, so that making a notice needs neither lock nor memory. */
bool plg_plan_notices(void);

void plg_make_notice(struct plg_notice *notice, const char *message, uint64_t dropped);

#endif
