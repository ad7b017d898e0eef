/* The settings in force, and the lock that guards them along with the sites and their plans. */
#ifndef PLG_REGISTRY_H
#define PLG_REGISTRY_H

#include "os/lock.h"
#include "settings/settings.h"

/* No one waits for an output while holding it. Take it after the consumer lock, never before. */
extern struct plg_lock plg_registry_lock;

/* Only configure.c changes them. */
extern struct plg_settings plg_settings;

#endif
