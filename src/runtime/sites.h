/* The sites that have been seen. Their thresholds are kept up to date until their module unloads.
 * All but the last of these need the registry lock. */
#ifndef PLG_SITES_H
#define PLG_SITES_H

#include <paramlog/detail/abi.h>
#include <stdbool.h>

/* Returns the lowest level that the site logs. */
int plg_register_site(struct paramlog_site_ *site);
/* After a change of the settings. */
void plg_refresh_sites(void);
/* The unit's sites may still log, as the process exits. From now on they ask each time. */
void plg_forget_unit(struct paramlog_unit_ *unit);

/* Whether a call that has passed its site's threshold is wanted for the tensor of this name, which
 * may be NULL. It takes the lock itself, if the filter has a rule for tensors. */
bool plg_wants_tensor(const struct paramlog_site_ *site, int level, const char *name);

#endif
