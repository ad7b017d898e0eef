/* Reads settings from the environment and from the program, and puts them into effect. All of these
 * need the registry lock. */
#ifndef PLG_CONFIGURE_H
#define PLG_CONFIGURE_H

#include "settings/settings.h"

/* A value cannot replace one that a later setter in this list gave. */
enum plg_setter { PLG_SET_BY_DEFAULT, PLG_SET_BY_ENVIRONMENT, PLG_SET_BY_PROGRAM };

/* Runs once, after the outputs have started. False if memory has run out. */
bool plg_configure_from_environment(void);

/* One that touches the outputs also needs the consumer lock, and the queued lines written. Returns
 * 0, or an errno value after a warning. */
int plg_change_setting(const struct plg_setting *setting, const char *value,
                       enum plg_setter setter);
void plg_warn_of_unknown_key(struct plg_slice key);

/* Makes the mode sync for good, or else until the host sets it. */
void plg_force_sync(bool for_good);

/* Needs the consumer lock. Wants them or not, as the mode in effect and the settings say. */
void plg_configure_crash_handlers(void);

#endif
