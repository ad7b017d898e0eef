/* The library's own lines: one says how many lines are missing, and one which call has faulted. */
#ifndef PLG_NOTICE_H
#define PLG_NOTICE_H

#include "record/stamp.h"

struct paramlog_site_;

struct plg_notice {
    const struct plg_layout *layout;
    struct plg_stamp stamp;
    struct plg_record record;
    unsigned char values[128];
};

/* Runs once, under the registry lock, so that making a notice needs neither lock nor memory. */
bool plg_plan_notices(void);

void plg_make_notice(struct plg_notice *notice, const char *message, uint64_t dropped);

/* Needs the registry lock. An error with the site's func= and caller=; false if memory has run out.
 */
bool plg_make_fault_notice(struct plg_notice *notice, const struct paramlog_site_ *site);

#endif
