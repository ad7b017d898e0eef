#include "runtime/configure.h"

#include "os/os.h"
#include "plan/fill.h"
#include "runtime/crash.h"
#include "runtime/recording.h"
#include "runtime/sites.h"
#include "runtime/state.h"
#include "runtime/writer.h"
#include "sink/log_file.h"
#include "sink/outputs.h"
#include "sink/path.h"

#include <errno.h>

#define ENVIRONMENT_PREFIX "PARAMLOG_"

static struct plg_settings candidate;
static enum plg_setter setters[PLG_SETTINGS_MAX];
static bool complained[PLG_SETTINGS_MAX];
static bool sync_for_now, sync_for_good;

/* By default they are checked where each line costs a system call anyway. */
static void apply_pointers(void)
{
    const bool sync =
        plg_settings.mode == PLG_MODE_SYNC || (plg_settings.mode == PLG_MODE_ASYNC && sync_for_now);
    const bool check = plg_settings.pointers == PLG_POINTERS_BY_MODE
                           ? sync && PLG_OS_HAS_READ_CHECK
                           : plg_settings.pointers == PLG_POINTERS_CHECK;
    atomic_store_explicit(&plg_checks_pointers, check, memory_order_relaxed);
}

void plg_force_sync(bool for_good)
{
    sync_for_now = true;
    sync_for_good |= for_good;
    plg_raise_writer_flags(PLG_SYNC);
    apply_pointers();
}

static bool is_async(void)
{
    return plg_settings.mode == PLG_MODE_ASYNC && !sync_for_now;
}

/* In sync mode they only name a call that faults. A recorder's file does that by itself. */
void plg_configure_crash_handlers(void)
{
    const bool may_fault = plg_settings.pointers == PLG_POINTERS_TRUST &&
                           plg_settings.mode != PLG_MODE_RECORDER && !sync_for_good;
    plg_want_crash_handlers((is_async() || may_fault) && plg_settings.crash_handler == PLG_ON);
}

/* Needs both locks, unless the library is starting. */
static void apply_mode(void)
{
    if (is_async()) {
        plg_lower_writer_flags(PLG_SYNC);
    } else if (!(plg_raise_writer_flags(PLG_SYNC) & (PLG_SYNC | PLG_NO_WRITER))) {
        plg_pause(1000); /* see end_line in produce.c; the writer drains once more as it retires */
        plg_wake_writer();
    }
    plg_configure_crash_handlers();
    plg_configure_recorder();
}

static void apply_levels(void)
{
    atomic_store_explicit(&plg_drops_on_overflow, plg_settings.overflow == PLG_OVERFLOW_DROP,
                          memory_order_relaxed);
    apply_pointers();
    plg_name_callers_by_path(plg_settings.caller == PLG_CALLER_PATH);
    plg_refresh_sites();
    plg_new_state();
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

void plg_warn_of_unknown_key(struct plg_slice key)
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

/* NULL, or what the candidate asks for that this system's back end lacks. */
static const char *what_system_lacks(bool has_path)
{
    if (!PLG_OS_HAS_FILES && has_path) {
        return "this system has no files";
    }
    if (!PLG_OS_HAS_WRITER && candidate.mode == PLG_MODE_ASYNC) {
        return "this system has no threads";
    }
    if (!PLG_OS_HAS_MAPPED_FILES && candidate.mode == PLG_MODE_RECORDER) {
        return "this system cannot map a file";
    }
    if (!PLG_OS_HAS_READ_CHECK && candidate.pointers == PLG_POINTERS_CHECK) {
        return "this system cannot tell which memory is readable";
    }
    return NULL;
}

/* Makes the candidate the settings in force with one changed. Returns NULL, or what is wrong. */
static const char *parse_into_candidate(const struct plg_setting *setting, const char *value)
{
    char *field = (char *)&candidate + setting->offset;
    candidate = plg_settings;
    const char *wrong = setting->parse(setting, field, plg_slice_of(value));
    const bool has_path = (setting->needs & PLG_STARTS_WITH_PATH) && *field;
    wrong = wrong ? wrong : what_system_lacks(has_path);
    return !wrong && has_path ? plg_resolve_path(field) : wrong;
}

/* Returns 0 or an errno value. */
static int store_setting(const struct plg_setting *setting, const char *value,
                         enum plg_setter setter)
{
    const ptrdiff_t row = setting - plg_setting_table;
    const char *wrong = parse_into_candidate(setting, value);
    int error = wrong ? EINVAL : 0;
    if (!wrong && setter < setters[row]) {
        return 0;
    }
    if (!wrong && (setting->needs & PLG_TOUCHES_OUTPUTS) && setter != PLG_SET_BY_ENVIRONMENT) {
        error = plg_configure_outputs(&candidate, setter == PLG_SET_BY_PROGRAM);
    }
    if (error) {
        complain(setting, value, wrong ? wrong : plg_os_error_text(error));
        return error;
    }
    plg_settings = candidate;
    setters[row] = setter;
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
    const char *value = plg_os_variable(name);
    const struct plg_setting *setting = plg_find_setting(key);
    if (value && plg_trim(plg_slice_of(value)).length) {
        if (setting) {
            store_setting(setting, value, PLG_SET_BY_ENVIRONMENT);
        } else {
            plg_warn_of_unknown_key(whole);
        }
    }
}

bool plg_configure_from_environment(void)
{
    plg_default_settings(&plg_settings);
    for (const char *const *entry = plg_os_environment(); *entry; entry++) {
        if (plg_starts_with(plg_slice_of(*entry), plg_slice_of(ENVIRONMENT_PREFIX))) {
            read_variable(plg_slice_of(*entry));
        }
    }
    if (plg_configure_outputs(&plg_settings, false) != 0) {
        return false;
    }
    apply_mode();
    apply_levels();
    return true;
}

int plg_change_setting(const struct plg_setting *setting, const char *value, enum plg_setter setter)
{
    const int error = store_setting(setting, value, setter);
    if (!error) {
        if (setter == PLG_SET_BY_PROGRAM &&
            setting->offset == offsetof(struct plg_settings, mode)) {
            sync_for_now = sync_for_good;
        }
        if (setting->needs & PLG_TOUCHES_OUTPUTS) {
            apply_mode();
        }
        apply_levels();
    }
    return error;
}
