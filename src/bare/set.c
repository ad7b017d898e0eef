/* paramlog_set and its like. There is no environment to read. */
#include "os/os.h"

#if PLG_OS_NONE
#include "bare/calls.h"

#include <errno.h>

/* NULL, or what the settings ask for that bare metal lacks. */
static const char *what_is_lacking(const struct plg_settings *settings)
{
    for (int i = 1; i < PLG_OUTPUTS; i++) {
        if (settings->outputs[i].target != PLG_TARGET_NONE) {
            return "this system has one output";
        }
    }
    if (settings->mode == PLG_MODE_ASYNC) {
        return "this system has no threads";
    }
    if (settings->mode == PLG_MODE_RECORDER) {
        return "this system cannot map a file";
    }
    if (settings->pointers == PLG_POINTERS_CHECK) {
        return "this system cannot tell which memory is readable";
    }
    return settings->outputs[0].format == PLG_FORMAT_PRETTY
               ? "this system has no room for it; give the lines to paramlog show"
               : NULL;
}

/* Returns 0, or an errno value after a warning. */
static int try_setting(const char *key, const char *value, bool is_default)
{
    static bool set_by_program[PLG_SETTINGS_MAX];
    const struct plg_setting *setting = plg_find_setting(plg_slice_of(key));
    if (!setting) {
        plg_bare_warn("ignoring the unknown setting ", key);
        return EINVAL;
    }
    struct plg_settings wanted = *plg_bare_settings();
    const char *wrong =
        setting->parse(setting, (char *)&wanted + setting->offset, plg_slice_of(value));
    /* No path is short enough to be stored. */
    const char *lacking = !wrong                                  ? what_is_lacking(&wanted)
                          : setting->needs & PLG_STARTS_WITH_PATH ? "this system has no files"
                                                                  : NULL;
    if (lacking) {
        plg_bare_warn("ignoring ", setting->key, "=", value, ": ", lacking);
    } else if (wrong) {
        plg_bare_warn("ignoring ", setting->key, "=", value, *wrong ? ": " : "", wrong,
                      ". Valid values: ", setting->valid);
    } else if (!is_default || !set_by_program[setting - plg_setting_table]) {
        set_by_program[setting - plg_setting_table] = !is_default;
        *plg_bare_settings() = wanted;
        plg_bare_settings_changed();
    }
    return lacking || wrong ? EINVAL : 0;
}

static int set_under_lock(const char *key, const char *value, bool is_default)
{
    if (!key || !value) {
        return -EINVAL;
    }
    if (!plg_try_lock_library()) {
        return -EDEADLK;
    }
    const int error = try_setting(key, value, is_default);
    plg_unlock_library();
    return -error;
}

int paramlog_set(const char *key, const char *value)
{
    return set_under_lock(key, value, false);
}

int paramlog_set_default(const char *key, const char *value)
{
    return set_under_lock(key, value, true);
}

int paramlog_set_callback(paramlog_callback *callback, void *user)
{
    if (!plg_try_lock_library()) {
        return -EDEADLK;
    }
    plg_use_callback(callback, user);
    plg_unlock_library();
    return 0;
}
#endif
