#include "runtime/default_mode.h"

#include "os/os.h"
#include "runtime/crash.h"
#include "runtime/pointers.h"
#include "runtime/registry.h"
#include "runtime/writer_flags.h"

/* Together they take about a millisecond. */
#define FIRST_LINES 256

enum choice { NOT_YET_CHOSEN, CHOSE_ASYNC, CHOSE_SYNC };

/* Relaxed throughout: these publish nothing. */
static atomic_bool ours_to_choose;
static atomic_int choice;

static bool choice_is(enum choice expected)
{
    return atomic_load_explicit(&choice, memory_order_relaxed) == (int)expected;
}

static bool is_ours_to_choose(void)
{
    return atomic_load_explicit(&ours_to_choose, memory_order_relaxed);
}

/* overflow=drop says that a lost line is better than a wait. */
void plg_configure_default_mode(void)
{
    const bool ours =
        plg_settings.mode == PLG_MODE_BY_OUTPUT && plg_settings.overflow != PLG_OVERFLOW_DROP;
    atomic_store_explicit(&ours_to_choose, ours, memory_order_relaxed);
}

bool plg_default_mode_is_sync(void)
{
    return is_ours_to_choose() && !choice_is(CHOSE_ASYNC);
}

static void choose(void)
{
    const bool async =
        plg_crash_handlers_wanted() && !plg_os_is_forked_child() && plg_os_can_see_death();
    if (plg_lock(&plg_registry_lock)) {
        atomic_store_explicit(&choice, async ? CHOSE_ASYNC : CHOSE_SYNC, memory_order_relaxed);
        if (async && plg_settings.pointers == PLG_POINTERS_BY_MODE) {
            atomic_store_explicit(&plg_checks_pointers, false, memory_order_relaxed);
        }
        plg_unlock(&plg_registry_lock);
    }
}

bool plg_mode_allows_writer(void)
{
    static unsigned lines;
    if (!is_ours_to_choose()) {
        return true;
    }
    if (choice_is(NOT_YET_CHOSEN) && ++lines > FIRST_LINES) {
        choose();
    }
    return choice_is(CHOSE_ASYNC);
}

bool plg_review_default_mode(void)
{
    if (!is_ours_to_choose() || (plg_writer_flags_now() & PLG_SYNC) ||
        (!choice_is(CHOSE_SYNC) && plg_crash_handlers_wanted() && plg_os_can_see_death())) {
        return false;
    }
    atomic_store_explicit(&choice, CHOSE_SYNC, memory_order_relaxed);
    plg_raise_writer_flags(PLG_SYNC);
    return true;
}
