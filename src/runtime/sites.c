/* Keeps the thresholds of the sites that have been seen up to date, until their module unloads. */
#include "runtime/runtime.h"
#include "sink/channel.h"

/* Above any level. */
#define THRESHOLD_NEVER 255

struct plg_lock plg_registry_lock;
static struct paramlog_unit_ *open_units;

static uint8_t threshold_for(const struct paramlog_site_ *site)
{
    const int level = plg_threshold(&plg_settings, site);
    return level == PLG_LEVEL_OFF ? THRESHOLD_NEVER : (uint8_t)level;
}

/* Relaxed, as is the load in paramlog_is_wanted_. */
static void set_threshold(struct paramlog_site_ *site, uint8_t threshold)
{
    __atomic_store_n(&site->threshold, threshold, __ATOMIC_RELAXED);
}

void plg_refresh_sites(void)
{
    for (struct paramlog_unit_ *unit = open_units; unit; unit = unit->next) {
        for (struct paramlog_site_ *site = unit->sites; site; site = site->next) {
            set_threshold(site, threshold_for(site));
        }
    }
}

/* Of a site built for another contract, nothing but its unit's number can be read. */
static bool speaks_our_abi(const struct paramlog_unit_ *unit)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (unit->abi != PARAMLOG_ABI_ &&
        !atomic_flag_test_and_set_explicit(&warned, memory_order_relaxed)) {
        plg_warn("some code was compiled with headers that this libparamlog does not support, and "
                 "logs nothing; rebuild it, or update the library");
    }
    return unit->abi == PARAMLOG_ABI_;
}

static uint8_t register_site(struct paramlog_site_ *site)
{
    struct paramlog_unit_ *unit = site->unit;
    const uint8_t threshold = threshold_for(site);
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

int paramlog_wanted_(struct paramlog_site_ *site, int level)
{
    const struct plg_visit visit = plg_begin_visit();
    bool wanted = false;
    if (speaks_our_abi(site->unit)) {
        if (plg_lock(&plg_registry_lock)) {
            wanted = plg_start() && level >= register_site(site);
            plg_unlock(&plg_registry_lock);
        } else {
            plg_drop_line();
        }
    }
    plg_end_visit(visit);
    return wanted;
}

/* The unit's sites may still log, as the process exits. From now on they ask each time. */
void paramlog_close_unit_(struct paramlog_unit_ *unit)
{
    const struct plg_visit visit = plg_begin_visit();
    if (unit->abi == PARAMLOG_ABI_ && plg_lock(&plg_registry_lock)) {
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
        plg_unlock(&plg_registry_lock);
    }
    plg_end_visit(visit);
}

struct plg_plan *plg_plan_slowly(struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    static bool warned;
    const struct plg_visit visit = plg_begin_visit();
    struct plg_plan *plan = NULL;
    if (speaks_our_abi(site->unit) && plg_lock(&plg_registry_lock)) {
        plg_watch_process();
        plan = plg_plan_if_made(site);
        plan = plan ? plan : plg_make_plan(site, refs);
        __atomic_store_n(&site->plan, plan, __ATOMIC_RELEASE);
        if (!plan && !warned) {
            warned = true;
            plg_warn("cannot log a call in ", site->function,
                     ": memory has run out, or its types have over 32768 fields or 64 levels");
        }
        plg_unlock(&plg_registry_lock);
    }
    plg_end_visit(visit);
    return plan;
}
