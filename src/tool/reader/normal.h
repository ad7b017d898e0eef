/* A record without the distinctions that only one format makes, so that a call gives the same
 * fields from both:
 *
 *     logfmt                JSON               normal
 *     dims=2x3              "dims":[2,3]       dims=[2,3]       but 2x3 under a tensor's shape key
 *     dims=5, n=[5]         [5]                5
 *     e=[RED,2]             ["RED",2]          e.0=RED e.1=2    a list with any text in it
 *     p.0=1 p.1=null        [1,null]           p=[1,null]       a list with none
 */
#ifndef PLG_TOOL_READER_NORMAL_H
#define PLG_TOOL_READER_NORMAL_H

#include "tool/base/memory.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stddef.h>

/* Starts as zeros. */
struct plg_normaliser {
    struct plg_log_record record;
    struct PLG_LIST(struct plg_field) fields;

    struct PLG_LIST(char *) texts; /* the new keys and values */
    struct plg_buffer scratch;
};

/* Returns `record` if it is normal already, or else a copy with other fields, which lasts until the
 * next call. */
const struct plg_log_record *plg_normalise(struct plg_normaliser *n,
                                           const struct plg_log_record *record);
void plg_free_normaliser(struct plg_normaliser *n);

#endif
