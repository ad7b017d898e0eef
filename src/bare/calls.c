#include "bare/calls.h"

#include "os/os.h"

#if PLG_OS_NONE
#include "bare/output.h"
#include "bare/pipeline.h"
#include "bare/turn.h"
#include "record/notice_site.h"
#include "render/line.h"

#include <paramlog/detail/readable.h>
#include <stdarg.h>
#include <stdio.h>

static struct paramlog_site_ *sites_with_threshold;
/* NULL until a setting changes, so that a program that changes none links no code for filters. */
static int (*apply_filter)(const struct plg_settings *, const struct paramlog_site_ *,
                           const char *);

void plg_log_call(const struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                  const void *const *values)
{
    if (!plg_select_site(site, refs) || !plg_log_selected(level, values)) {
        plg_count_drops(1);
    }
}

void plg_finish_turn(void)
{
    static const struct paramlog_site_ notice = PLG_NOTICE_SITE;
    static const struct paramlog_ref_ refs[] = {
        {.size = sizeof(char *), .kind = PARAMLOG_KIND_STRING_},
        {.size = sizeof(uint32_t), .kind = PARAMLOG_KIND_UNSIGNED_}};
    const char *const message = "lines were dropped";
    const uint32_t dropped = plg_take_drops();
    if (dropped && plg_bare_settings()->outputs[0].target != PLG_TARGET_NONE &&
        !(plg_select_site(&notice, refs) &&
          plg_log_selected(PARAMLOG_WARN, (const void *const[]){&message, &dropped}))) {
        plg_count_drops(dropped);
    }
    plg_end_turn();
}

int plg_threshold_in_force(const struct paramlog_site_ *site, const char *tensor_name)
{
    const struct plg_settings *settings = plg_bare_settings();
    return apply_filter ? apply_filter(settings, site, tensor_name) : settings->level;
}

/* Relaxed, as is the load in paramlog_is_wanted_. */
void plg_forget_thresholds(void)
{
    apply_filter = plg_threshold;
    for (; sites_with_threshold; sites_with_threshold = sites_with_threshold->next) {
        __atomic_store_n(&sites_with_threshold->threshold, 0, __ATOMIC_RELAXED);
    }
}

/* Without the turn the settings cannot be read, so the line counts as dropped, wanted or not. */
int paramlog_wanted_(struct paramlog_site_ *site, int level)
{
    if (!plg_take_turn()) {
        plg_count_drops(1);
        return false;
    }
    const int threshold = plg_threshold_in_force(site, NULL);
    if (!__atomic_load_n(&site->threshold, __ATOMIC_RELAXED)) {
        site->next = sites_with_threshold;
        sites_with_threshold = site;
        __atomic_store_n(&site->threshold, (uint8_t)threshold, __ATOMIC_RELAXED);
    }
    plg_finish_turn();
    return level >= threshold;
}

void paramlog_write_(struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    if (plg_take_turn()) {
        plg_log_call(site, level, refs, values);
        plg_finish_turn();
    } else {
        plg_count_drops(1);
    }
}

void paramlog_printf_(struct paramlog_site_ *site, int level, const char *format, ...)
{
    /* Counted, since %c can put a NUL inside it. */
    static const struct paramlog_ref_ text = {
        .size = 1, .kind = PARAMLOG_KIND_CHAR_, .form = PARAMLOG_FORM_LIST_, .indirect = 1};
    if (!plg_take_turn()) {
        plg_count_drops(1);
        return;
    }
    struct paramlog_items_ message = {"<failed>", sizeof "<failed>" - 1};
    if (plg_select_site(site, &text)) {
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(plg_spare_text(), PLG_LINE_MAX, format, arguments);
        va_end(arguments);
        if (length >= 0) {
            /* What vsnprintf has cut is too long for a line too, which then shows the cut. */
            message = (struct paramlog_items_){plg_spare_text(),
                                               length < PLG_LINE_MAX ? length : PLG_LINE_MAX - 1};
        }
    }
    plg_log_call(site, level, &text, (const void *const[]){&message});
    plg_finish_turn();
}

int paramlog_format_(struct paramlog_site_ *site, char *buffer, size_t size,
                     const struct paramlog_ref_ *refs, const void *const *values)
{
    const bool has_turn = plg_take_turn(), has_plan = has_turn && plg_select_site(site, refs);
    const struct plg_slice text = has_plan ? plg_format_selected(values) : plg_slice_of("");
    if (size > 0) {
        const size_t length = text.length < size ? text.length : size - 1;
        *plg_put_slice(buffer, (struct plg_slice){text.text, length}) = '\0';
    }
    if (has_turn) {
        plg_finish_turn();
    }
    return has_plan ? (int)text.length : -1;
}

void paramlog_flush(void)
{
    if (plg_take_turn()) {
        plg_finish_turn();
    }
}

/* No module is ever unloaded. */
void paramlog_close_unit_(struct paramlog_unit_ *unit)
{
    (void)unit;
}

/* Pointers are always trusted. */
int paramlog_readable_(const void *start, size_t size)
{
    (void)start;
    (void)size;
    return true;
}
#endif
