#include "runtime/sites.h"

#include "runtime/state.h"

#include <paramlog.h>

/* Above any level. */
#define THRESHOLD_NEVER 255

static struct paramlog_unit_ *open_units;
/* Relaxed: it only says whether to take the lock. */
static atomic_bool filter_has_tensor_rule;

static uint8_t threshold_for(const struct paramlog_site_ *site, const char *tensor_name)
{
    const int level = plg_threshold(&plg_settings, site, tensor_name);
    return level == PLG_LEVEL_OFF ? THRESHOLD_NEVER : (uint8_t)level;
}

/* Relaxed, as is the load in paramlog_is_wanted_. */
static void set_threshold(struct paramlog_site_ *site, uint8_t threshold)
{
    __atomic_store_n(&site->threshold, threshold, __ATOMIC_RELAXED);
}

void plg_refresh_sites(void)
{
    atomic_store_explicit(&filter_has_tensor_rule, plg_has_tensor_rule(plg_settings.filter),
                          memory_order_relaxed);
    for (struct paramlog_unit_ *unit = open_units; unit; unit = unit->next) {
        for (struct paramlog_site_ *site = unit->sites; site; site = site->next) {
            set_threshold(site, threshold_for(site, NULL));
        }
    }
}

int plg_register_site(struct paramlog_site_ *site)
{
    struct paramlog_unit_ *unit = site->unit;
    const uint8_t threshold = threshold_for(site, NULL);
    if (!unit->closed && !__atomic_load_n(&site->threshold, __ATOMIC_RELAXED)) {
        if (!unit->sites) {
            unit->next = open_units;
            open_units = unit;
        }
        site->next = unit->sites;
        unit->sites = site;
        set_threshold(site, threshold);
    }
    return threshold;
}

void plg_forget_unit(struct paramlog_unit_ *unit)
{
    struct paramlog_unit_ **place = &open_units;
    while (unit->sites && *place && *place != unit) {
        place = &(*place)->next;
    }
    if (*place == unit) {
        *place = unit->next;
    }
    for (; unit->sites; unit->sites = unit->sites->next) {
        set_threshold(unit->sites, 0);
    }
    unit->closed = 1;
}

bool plg_wants_tensor(const struct paramlog_site_ *site, int level, const char *name)
{
    if (!atomic_load_explicit(&filter_has_tensor_rule, memory_order_relaxed)) {
        return true;
    }
    /* A bad pointer must fault here, since under the lock no handler could run. */
    const volatile size_t length = name ? strlen(name) : 0;
    (void)length;
    if (!plg_lock(&plg_registry_lock)) {
        return true;
    }
    const uint8_t threshold = threshold_for(site, name ? name : "");
    plg_unlock(&plg_registry_lock);
    return (level < PARAMLOG_ERROR ? level : PARAMLOG_ERROR) >= threshold;
}
