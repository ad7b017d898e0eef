/* Starts the library from the environment, and puts changes of the settings into effect. */
#include "os/clock.h"
#include "runtime/runtime.h"
#include "sink/channel.h"
#include "sink/outputs.h"

#include <errno.h>
#include <unistd.h>

#define ENVIRONMENT_PREFIX "PARAMLOG_"

/* A value yields to none from an earlier source in this list. */
enum source { SOURCE_DEFAULT, SOURCE_ENVIRONMENT, SOURCE_PROGRAM };

struct plg_settings plg_settings;

/* Release in plg_start pairs with acquire in plg_has_started. */
static atomic_bool started;

/* Under the registry lock. */
static struct plg_settings candidate;
static enum source sources[PLG_SETTINGS_MAX];
static bool complained[PLG_SETTINGS_MAX];
static bool sync_for_now, sync_for_good;

bool plg_has_started(void)
{
    return atomic_load_explicit(&started, memory_order_acquire);
}

void plg_force_sync(bool for_good)
{
    sync_for_now = true;
    sync_for_good |= for_good;
    atomic_fetch_or_explicit(&plg_attention, PLG_SYNC, memory_order_relaxed);
}

/* Needs both locks, unless the library is starting. */
static void apply_mode(void)
{
    const bool async = plg_mode_of(&plg_settings) == PLG_MODE_ASYNC && !sync_for_now;
    if (async) {
        atomic_fetch_and_explicit(&plg_attention, ~(unsigned)PLG_SYNC, memory_order_relaxed);
    } else if (!(atomic_fetch_or_explicit(&plg_attention, PLG_SYNC, memory_order_relaxed) &
                 (PLG_SYNC | PLG_NO_WRITER))) {
        plg_pause(1000); /* see end_line; the writer drains once more as it retires */
        plg_rouse_writer();
    }
    plg_want_crash_handlers(async && plg_settings.crash_handler == PLG_ON);
    plg_configure_recorder();
}

static void apply_levels(void)
{
    atomic_store_explicit(&plg_drops_on_overflow, plg_settings.overflow == PLG_OVERFLOW_DROP,
                          memory_order_relaxed);
    plg_refresh_sites();
}

/* Warns once for each key, until the key is next set. */
static void complain(const struct plg_setting *setting, const char *value, const char *why)
{
    char shown[200];
    const size_t length = strnlen(value, sizeof shown - 4);
    *plg_put(plg_put_slice(shown, (struct plg_slice){value, length}), value[length] ? "..." : "") =
        0;
    if (!complained[setting - plg_setting_table]) {
        complained[setting - plg_setting_table] = true;
        plg_warn("ignoring ", setting->key, "=", shown, *why ? ": " : "", why,
                 ". Valid values: ", setting->valid);
    }
}

static void complain_of_key(struct plg_slice key)
{
    static char shown[64], keys[1024];
    key.length = key.length < sizeof shown ? key.length : sizeof shown - 1;
    if (*keys && plg_equal(key, plg_slice_of(shown))) {
        return;
    }
    *plg_put_slice(shown, key) = '\0';
    char *out = keys;
    for (const struct plg_setting *setting = plg_setting_table; setting->key; setting++) {
        out = plg_put(plg_put(out, out > keys ? ", " : ""), setting->key);
    }
    plg_warn("ignoring the unknown setting ", shown, ". Valid keys: ", keys);
}

/* Returns 0 or an errno value. */
static int store_setting(const struct plg_setting *setting, const char *value, enum source source)
{
    const ptrdiff_t row = setting - plg_setting_table;
    candidate = plg_settings;
    const char *wrong =
        setting->parse(setting, (char *)&candidate + setting->offset, plg_slice_of(value));
    int error = wrong ? EINVAL : 0;
    if (!wrong && source < sources[row]) {
        return 0;
    }
    if (!wrong && setting->touches_outputs && source != SOURCE_ENVIRONMENT) {
        error = plg_configure_outputs(&candidate, source == SOURCE_PROGRAM);
    }
    if (error) {
        complain(setting, value, wrong ? wrong : plg_error_text(error));
        return error;
    }
    plg_settings = candidate;
    sources[row] = source;
    complained[row] = false;
    return 0;
}

/* An empty variable counts as unset. pkg-config's users may export PARAMLOG_CFLAGS and _LIBS. */
static void read_variable(struct plg_slice entry)
{
    char name[64];
    const struct plg_slice whole = plg_take_until(&entry, '=');
    const struct plg_slice key = plg_slice_from(whole, strlen(ENVIRONMENT_PREFIX));
    if (whole.length >= sizeof name || plg_is_among(key, "CFLAGS LIBS")) {
        return;
    }
    *plg_put_slice(name, whole) = '\0';
    const char *value = plg_environment(name);
    const struct plg_setting *setting = plg_find_setting(key);
    if (value && plg_trim(plg_slice_of(value)).length) {
        if (setting) {
            store_setting(setting, value, SOURCE_ENVIRONMENT);
        } else {
            complain_of_key(whole);
        }
    }
}

bool plg_start(void)
{
    if (plg_has_started()) {
        return true;
    }
    plg_watch_process();
    if (plg_start_outputs() != 0) {
        static bool warned;
        if (!warned) {
            warned = true;
            plg_warn("cannot log: memory has run out");
        }
        return false;
    }
    plg_start_clock();
    if (!sync_for_good) {
        plg_start_threads();
    }
    plg_default_settings(&plg_settings);
    for (char **entry = environ; entry && *entry; entry++) {
        if (plg_starts_with(plg_slice_of(*entry), plg_slice_of(ENVIRONMENT_PREFIX))) {
            read_variable(plg_slice_of(*entry));
        }
    }
    plg_configure_outputs(&plg_settings, false);
    apply_mode();
    apply_levels();
    atomic_store_explicit(&started, true, memory_order_release);
    return true;
}

/* Takes the registry lock; with `outputs`, takes the consumer lock first and writes what is queued.
 * Returns 0 or an errno value. */
static int lock_settings(const struct plg_visit *visit, bool outputs)
{
    if (visit->was_busy || !plg_lock(&plg_registry_lock)) {
        return EDEADLK;
    }
    if (!plg_start()) {
        plg_unlock(&plg_registry_lock);
        return ENOMEM;
    }
    if (outputs) {
        plg_unlock(&plg_registry_lock);
        plg_lock(&plg_consumer_lock);
        plg_drain_and_report();
        plg_lock(&plg_registry_lock);
    }
    return 0;
}

static void unlock_settings(bool outputs)
{
    plg_unlock(&plg_registry_lock);
    if (outputs) {
        plg_unlock(&plg_consumer_lock);
    }
}

static int change_locked(const struct plg_setting *setting, const char *value, enum source source)
{
    const int error = store_setting(setting, value, source);
    if (!error) {
        if (source == SOURCE_PROGRAM && setting->offset == offsetof(struct plg_settings, mode)) {
            sync_for_now = sync_for_good;
        }
        if (setting->touches_outputs) {
            apply_mode();
        }
        apply_levels();
    }
    return error;
}

static int change_setting(const char *key, const char *value, enum source source)
{
    if (!key || !value) {
        return -EINVAL;
    }
    const struct plg_visit visit = plg_begin_visit();
    const struct plg_setting *setting = plg_find_setting(plg_slice_of(key));
    const bool outputs = setting && setting->touches_outputs;
    int error = lock_settings(&visit, outputs);
    if (!error) {
        if (!setting) {
            complain_of_key(plg_slice_of(key));
        }
        error = setting ? change_locked(setting, value, source) : EINVAL;
        unlock_settings(outputs);
    }
    plg_end_visit(visit);
    return -error;
}

int paramlog_set(const char *key, const char *value)
{
    return change_setting(key, value, SOURCE_PROGRAM);
}

int paramlog_set_default(const char *key, const char *value)
{
    return change_setting(key, value, SOURCE_DEFAULT);
}

int paramlog_set_callback(paramlog_callback *callback, void *user)
{
    const struct plg_visit visit = plg_begin_visit();
    const int error = lock_settings(&visit, true);
    if (!error) {
        plg_set_output_callback(callback, user);
        unlock_settings(true);
    }
    plg_end_visit(visit);
    return -error;
}

void plg_flush_within(int milliseconds)
{
    if (plg_has_started() && plg_lock_within(&plg_consumer_lock, milliseconds)) {
        plg_drain_and_report();
        plg_unlock(&plg_consumer_lock);
    }
}

/* If a handler has interrupted the holder of the registry lock, the consumer may be waiting for
 * that lock. */
void paramlog_flush(void)
{
    const struct plg_visit visit = plg_begin_visit();
    plg_flush_within(plg_holds(&plg_registry_lock) ? 1000 : PLG_FOREVER);
    plg_end_visit(visit);
}
