/* The `filter` setting. It is kept as text, and read again for each site that it is applied to. */
#ifndef PLG_FILTER_H
#define PLG_FILTER_H

#include "text/slice.h"

#include <paramlog/detail/abi.h>

#define PLG_FILTER_MAX 4096

/* Stores good rules in PLG_FILTER_MAX bytes, and returns NULL; or returns what is wrong. */
const char *plg_parse_filter(char *filter, struct plg_slice value);
/* The level that the last matching rule gives the site, or else `level`. */
int plg_filtered_level(const char *filter, const struct paramlog_site_ *site, int level);

#endif
