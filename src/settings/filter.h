/* The `filter` setting. It is kept as text, and read again for each site that it is applied to. */
#ifndef PLG_FILTER_H
#define PLG_FILTER_H

#include "os/sizes.h"
#include "text/slice.h"

#include <paramlog/detail/abi.h>

#define PLG_FILTER_MAX PLG_FULL_OR_SMALL(4096, PARAMLOG_MAX_SETTING)

/* Stores good rules in PLG_FILTER_MAX bytes, and returns NULL; or returns what is wrong. */
const char *plg_parse_filter(char *filter, struct plg_slice value);
/* The level that the last matching rule gives the site, or else `level`. `tensor_name` is that
 * of the tensor whose values a call logs. If it is NULL, this is the lowest level for any name. */
int plg_filtered_level(const char *filter, const struct paramlog_site_ *site,
                       const char *tensor_name, int level);
bool plg_has_tensor_rule(const char *filter);

#endif
