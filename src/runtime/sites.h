/* The sites that have been seen. Their thresholds are kept up to date until their module unloads.
 * All of these need the registry lock. */
#ifndef PLG_SITES_H
#define PLG_SITES_H

#include <paramlog/detail/abi.h>

/* Returns the lowest level that the site logs. */
int plg_register_site(struct paramlog_site_ *site);
/* After a change of the settings. */
void plg_refresh_sites(void);
/* The unit's sites may still log, as the process exits. From now on they ask each time. */
void plg_forget_unit(struct paramlog_unit_ *unit);

#endif
