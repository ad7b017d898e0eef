/* What calls.c shares with the other entry points. Those are in files of their own, so that a
 * program that does not use them links none of their code or memory. */
#ifndef PLG_CALLS_H
#define PLG_CALLS_H

#include "settings/settings.h"

#include <paramlog.h>
#include <stdatomic.h>

/* A lock that does not block. A call that finds it taken waits only if the program's
 * paramlog_task_wait lets it. All zero is free. */
struct plg_bare_lock {
    atomic_uint is_taken;
    atomic_uint task; /* that holds it, or 0 */
};

/* After true, plg_bare_unlock must follow. */
bool plg_bare_try_lock(struct plg_bare_lock *lock);
void plg_bare_unlock(struct plg_bare_lock *lock);

/* For a call that could not get a lock. */
void plg_count_drops(uint32_t lines);

/* The library's lock guards all the state in src/bare that has no lock of its own. To unlock it
 * logs the count of dropped lines, if there are any, and restores errno. */
bool plg_try_lock_library(void);
void plg_unlock_library(void);

/* The rest need the library's lock. */

/* The defaults at first. Only set.c changes them, and then it calls plg_bare_settings_changed. */
struct plg_settings *plg_bare_settings(void);
void plg_bare_settings_changed(void);

/* As plg_threshold, by those settings. */
int plg_threshold_in_force(const struct paramlog_site_ *site, const char *tensor_name);

void plg_use_callback(paramlog_callback *callback, void *user);

/* Sends "paramlog: " and the parts, which may hold any bytes, where lines go. */
#define plg_bare_warn(...) plg_bare_warn_parts((const char *const[]){__VA_ARGS__, NULL})
void plg_bare_warn_parts(const char *const *parts);

#endif
