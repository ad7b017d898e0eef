/* The runtime for bare metal. It serves one call at a time, from start to end on the caller's
 * stack. A call that finds another inside waits if the program lets it, and otherwise is a counted
 * drop. */
#include "os/os.h"

#if PLG_OS_NONE
#include "bare/calls.h"
#include "capture/capture.h"
#include "capture/exit.h"
#include "os/memory.h"
#include "plan/fill.h"
#include "record/notice_site.h"
#include "render/line.h"
#include "text/escape.h"
#include "text/hash.h"

#include <errno.h>
#include <paramlog.h>
#include <paramlog/detail/readable.h>
#include <stdarg.h>
#include <stdio.h>

/* Locks. */

static struct plg_bare_lock library_lock;
static _Atomic uint32_t lines_dropped; /* relaxed: it publishes nothing */
static int errno_of_host;

/* Relaxed: a task needs to recognise only what it has stored itself. */
static bool is_held_by(struct plg_bare_lock *lock, unsigned task)
{
    return atomic_load_explicit(&lock->task, memory_order_relaxed) == task;
}

/* Acquire pairs with the release in plg_bare_unlock. A task that holds the library's lock waits for
 * nothing, since the holder of another lock may be waiting for that one. */
bool plg_bare_try_lock(struct plg_bare_lock *lock)
{
    const unsigned task = (unsigned)plg_os_thread_id();
    while (atomic_exchange_explicit(&lock->is_taken, 1, memory_order_acquire)) {
        if (is_held_by(lock, task) || is_held_by(&library_lock, task) || !plg_os_let_others_run()) {
            return false;
        }
    }
    atomic_store_explicit(&lock->task, task, memory_order_relaxed);
    return true;
}

void plg_bare_unlock(struct plg_bare_lock *lock)
{
    atomic_store_explicit(&lock->task, 0, memory_order_relaxed);
    atomic_store_explicit(&lock->is_taken, 0, memory_order_release);
}

bool plg_try_lock_library(void)
{
    if (!plg_bare_try_lock(&library_lock)) {
        return false;
    }
    errno_of_host = errno;
    return true;
}

void plg_count_drops(uint32_t lines)
{
    atomic_fetch_add_explicit(&lines_dropped, lines, memory_order_relaxed);
}

/* The settings in force, and the one output that they name. */

static paramlog_callback *line_callback;
static void *line_callback_user;
static bool ended_inside_line;

struct plg_settings *plg_bare_settings(void)
{
    static struct plg_settings settings;
    if (!settings.level) {
        plg_default_settings(&settings);
        settings.outputs[0].target = PLG_TARGET_CALLBACK; /* stderr, until there is one */
    }
    return &settings;
}

void plg_use_callback(paramlog_callback *callback, void *user)
{
    line_callback = callback;
    line_callback_user = user;
}

static bool write_to_stream(int stream, const char *text, size_t length)
{
    size_t written;
    const int error = plg_os_write(stream, text, length, &written, NULL);
    ended_inside_line = written ? text[written - 1] != '\n' : ended_inside_line;
    return !error;
}

/* The line ends in a newline, which may be overwritten. False if it could not be written. */
static bool send_bare_line(int level, char *line, size_t length)
{
    const int target = plg_bare_settings()->outputs[0].target;
    if (line_callback && target != PLG_TARGET_STDERR && target != PLG_TARGET_STDOUT) {
        line[length - 1] = '\0';
        line_callback(line_callback_user, (paramlog_level)level, line, length - 1);
        return true;
    }
    const int stream = target == PLG_TARGET_STDOUT ? PLG_OS_STDOUT : PLG_OS_STDERR;
    return (!ended_inside_line || write_to_stream(stream, "\n", 1)) &&
           write_to_stream(stream, line, length);
}

void plg_bare_warn_parts(const char *const *parts)
{
    char line[256];
    send_bare_line(PARAMLOG_WARN, line, plg_compose_warning(line, sizeof line, parts));
}

/* From a call to text, in a fixed block of memory. That holds the plan of the last site only, so a
 * program needs the same RAM however many sites it has. */

/* What one stage needs, the next one reuses. */
static struct {
    struct plg_draft draft;
    union {
        struct plg_source sources[PLG_DRAFT_NODES];
        struct {
            union {
                _Alignas(64) unsigned char scratch[PLG_SCRATCH_SIZE];
                char line[PLG_LINE_ROOM];
            };
            union {
                struct plg_record record;
                unsigned char record_bytes[PLG_RECORD_MAX];
            };
            struct plg_renderer renderer;
        };
    };
} pipeline;
static const struct plg_layout *planned_layout; /* NULL while the draft is void */

/* The planner asks for one object at a time, to find a struct's bit-fields. It has no steps yet. */
void *plg_map(size_t size)
{
    return size <= sizeof pipeline.draft.steps ? memset(pipeline.draft.steps, 0, size) : NULL;
}

void plg_unmap(void *memory, size_t size)
{
    (void)memory;
    (void)size;
}

/* The head of a line is never cut, so it has to leave room for the rest. */
static bool draft_fits(const struct plg_draft *draft)
{
    return !draft->overflowed && draft->layout.json_head.length <= PLG_LINE_MAX / 2;
}

/* Makes the site's plan, without as many of its last values as it takes to fit. False if none does.
 * The functions below work on this site. */
static bool select_site(const struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    static bool warned;
    if (planned_layout && pipeline.draft.site == site) {
        return true;
    }
    struct plg_draft_input input = {site, refs, site->count, site};
    do {
        plg_fill_draft(&pipeline.draft, pipeline.sources, input);
    } while (!draft_fits(&pipeline.draft) && input.kept-- > 0);
    planned_layout = draft_fits(&pipeline.draft) ? plg_finish_in_place(&pipeline.draft) : NULL;
    if (input.kept != site->count && !warned) {
        warned = true;
        plg_bare_warn("a call in ", site->function,
                      " is too large; raise PARAMLOG_MAX_FIELDS, _ENUMERATORS or _NAME_BYTES");
    }
    return planned_layout != NULL;
}

/* Room for PLG_LINE_MAX bytes, which a value that is no view may be in. */
static char *spare_text(void)
{
    return pipeline.line;
}

static void capture_selected(int level, const void *const *values)
{
    struct plg_capture capture = {.steps = pipeline.draft.steps,
                                  .site = (uintptr_t)pipeline.draft.site,
                                  .end = pipeline.record_bytes + sizeof pipeline.record_bytes,
                                  .scratch = pipeline.scratch};
    const unsigned char *end = plg_capture(&capture, capture.steps, values,
                                           pipeline.record_bytes + sizeof pipeline.record);
    pipeline.record.header = plg_record_header((size_t)(end - pipeline.record_bytes), level, 0);
}

/* Once the table is full, a value that it lacks is always new, so no line is lost. */
static bool record_is_new(void)
{
    static uint64_t seen[PARAMLOG_MAX_SEEN];
    static size_t count;
    const size_t size = plg_record_size(&pipeline.record) - sizeof pipeline.record;
    const uint64_t hash = plg_hash(pipeline.record_bytes + sizeof pipeline.record, size) ^
                          (uintptr_t)pipeline.draft.site;
    for (size_t i = 0; i < count; i++) {
        if (seen[i] == hash) {
            return false;
        }
    }
    if (count < PARAMLOG_MAX_SEEN) {
        seen[count++] = hash;
    }
    return true;
}

/* False if the line could not be written. */
static bool log_selected(int level, const void *const *values)
{
    static uint64_t last_time;
    const struct plg_settings *settings = plg_bare_settings();
    level = level < PARAMLOG_ERROR ? level : PARAMLOG_ERROR;
    last_time = plg_time_after(last_time, plg_os_time_ns());
    capture_selected(level, values);
    if (pipeline.draft.site->role == PARAMLOG_ROLE_IF_NEW_ && !record_is_new()) {
        return true;
    }
    memset(&pipeline.renderer, 0, sizeof pipeline.renderer);
    pipeline.renderer.pid = 1;
    pipeline.renderer.constants = settings->constants.keys[0] ? &settings->constants : NULL;
    const bool json = settings->outputs[0].format == PLG_FORMAT_JSON;
    const char *end =
        plg_put_line(&pipeline.renderer, pipeline.line, planned_layout, &pipeline.record,
                     (struct plg_stamp){last_time, plg_os_thread_id()},
                     json ? PLG_STYLE_JSON : PLG_STYLE_LOGFMT);
    return send_bare_line(level, pipeline.line, (size_t)(end - pipeline.line));
}

/* The one value as paramlog_to_string gives it. The text lasts while the lock is held. */
static struct plg_slice format_selected(const void *const *values)
{
    capture_selected(0, values);
    const char *end =
        plg_put_value(&pipeline.renderer.walk, pipeline.line, planned_layout, &pipeline.record);
    return (struct plg_slice){pipeline.line, (size_t)(end - pipeline.line)};
}

/* What the macros call for a plain line. */

static struct paramlog_site_ *sites_with_threshold;
/* NULL until a setting changes, so that a program that changes none links no code for filters. */
static int (*apply_filter)(const struct plg_settings *, const struct paramlog_site_ *,
                           const char *);

/* Writes the line, or counts it as dropped. */
static void log_call(const struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    if (!select_site(site, refs) || !log_selected(level, values)) {
        plg_count_drops(1);
    }
}

void plg_unlock_library(void)
{
    static const struct paramlog_site_ notice = PLG_NOTICE_SITE;
    static const struct paramlog_ref_ refs[] = {
        {.size = sizeof(char *), .kind = PARAMLOG_KIND_STRING_},
        {.size = sizeof(uint32_t), .kind = PARAMLOG_KIND_UNSIGNED_}};
    const char *const message = "lines were dropped";
    const uint32_t dropped = atomic_exchange_explicit(&lines_dropped, 0, memory_order_relaxed);
    if (dropped && plg_bare_settings()->outputs[0].target != PLG_TARGET_NONE &&
        !(select_site(&notice, refs) &&
          log_selected(PARAMLOG_WARN, (const void *const[]){&message, &dropped}))) {
        plg_count_drops(dropped);
    }
    errno = errno_of_host;
    plg_bare_unlock(&library_lock);
}

int plg_threshold_in_force(const struct paramlog_site_ *site, const char *tensor_name)
{
    const struct plg_settings *settings = plg_bare_settings();
    return apply_filter ? apply_filter(settings, site, tensor_name) : settings->level;
}

/* Makes each site ask for its threshold again, and the next call plan its site afresh. Relaxed, as
 * is the load in paramlog_is_wanted_. */
void plg_bare_settings_changed(void)
{
    planned_layout = NULL;
    plg_name_callers_by_path(plg_bare_settings()->caller == PLG_CALLER_PATH);
    apply_filter = plg_threshold;
    for (; sites_with_threshold; sites_with_threshold = sites_with_threshold->next) {
        __atomic_store_n(&sites_with_threshold->threshold, 0, __ATOMIC_RELAXED);
    }
}

/* Reading the settings needs the lock. Without it the line counts as dropped, wanted or not. */
int paramlog_wanted_(struct paramlog_site_ *site, int level)
{
    if (!plg_try_lock_library()) {
        plg_count_drops(1);
        return false;
    }
    const int threshold = plg_threshold_in_force(site, NULL);
    if (!__atomic_load_n(&site->threshold, __ATOMIC_RELAXED)) {
        site->next = sites_with_threshold;
        sites_with_threshold = site;
        __atomic_store_n(&site->threshold, (uint8_t)threshold, __ATOMIC_RELAXED);
    }
    plg_unlock_library();
    return level >= threshold;
}

void paramlog_write_(struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    if (plg_try_lock_library()) {
        log_call(site, level, refs, values);
        plg_unlock_library();
    } else {
        plg_count_drops(1);
    }
}

void paramlog_printf_(struct paramlog_site_ *site, int level, const char *format, ...)
{
    /* Counted, since %c can put a NUL inside it. */
    static const struct paramlog_ref_ text = {
        .size = 1, .kind = PARAMLOG_KIND_CHAR_, .form = PARAMLOG_FORM_LIST_, .indirect = 1};
    if (!plg_try_lock_library()) {
        plg_count_drops(1);
        return;
    }
    struct paramlog_items_ message = {"<failed>", sizeof "<failed>" - 1};
    if (select_site(site, &text)) {
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(spare_text(), PLG_LINE_MAX, format, arguments);
        va_end(arguments);
        if (length >= 0) {
            /* What vsnprintf has cut is too long for a line too, which then shows the cut. */
            message = (struct paramlog_items_){spare_text(),
                                               length < PLG_LINE_MAX ? length : PLG_LINE_MAX - 1};
        }
    }
    log_call(site, level, &text, (const void *const[]){&message});
    plg_unlock_library();
}

int paramlog_format_(struct paramlog_site_ *site, char *buffer, size_t size,
                     const struct paramlog_ref_ *refs, const void *const *values)
{
    const bool has_lock = plg_try_lock_library(), has_plan = has_lock && select_site(site, refs);
    const struct plg_slice text = has_plan ? format_selected(values) : plg_slice_of("");
    if (size > 0) {
        const size_t length = text.length < size ? text.length : size - 1;
        *plg_put_slice(buffer, (struct plg_slice){text.text, length}) = '\0';
    }
    if (has_lock) {
        plg_unlock_library();
    }
    return has_plan ? (int)text.length : -1;
}

void paramlog_flush(void)
{
    if (plg_try_lock_library()) {
        plg_unlock_library();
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

/* The lines that PARAMLOG_SCOPE and PARAMLOG_CALL give at entry and at exit. */

/* A slot is free while its depth is 0. An entry needs the library's lock, but an exit that cannot
 * have it must still lower the depth. Relaxed: only the slot's task, and interrupts of that, change
 * it. */
static struct task_slot {
    _Atomic uintptr_t task;
    _Atomic uint32_t depth;
} task_slots[PARAMLOG_MAX_TASKS];

/* The slot of the calling task, or else a free one, or else NULL. */
static struct task_slot *find_task_slot(void)
{
    const uintptr_t task = (uintptr_t)plg_os_thread_id();
    struct task_slot *free_slot = NULL;
    for (struct task_slot *slot = task_slots; slot < task_slots + PARAMLOG_MAX_TASKS; slot++) {
        if (!atomic_load_explicit(&slot->depth, memory_order_relaxed)) {
            free_slot = slot;
        } else if (atomic_load_explicit(&slot->task, memory_order_relaxed) == task) {
            return slot;
        }
    }
    return free_slot;
}

/* Returns the depth of the new scope. */
static uint32_t enter_depth(void)
{
    static bool warned;
    struct task_slot *slot = find_task_slot();
    if (slot) {
        atomic_store_explicit(&slot->task, (uintptr_t)plg_os_thread_id(), memory_order_relaxed);
        return atomic_fetch_add_explicit(&slot->depth, 1, memory_order_relaxed);
    }
    if (!warned) {
        warned = true;
        plg_bare_warn("span_depth is wrong in some tasks; raise PARAMLOG_MAX_TASKS");
    }
    return 0;
}

void paramlog_open_scope_(void *frame, void *return_address, struct paramlog_scope_ *scope,
                          struct paramlog_site_ *site, struct paramlog_site_ *exit_site,
                          const struct paramlog_ref_ *refs, const void *const *values)
{
    static uint64_t last_id;
    (void)frame;
    (void)return_address;
    if (!plg_try_lock_library()) {
        scope->exit = NULL;
        plg_count_drops(2); /* the exit too */
        return;
    }
    scope->exit = exit_site;
    scope->id = ++last_id;
    scope->depth = enter_depth();
    const void *all[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_ + 1] = {&scope->id, &scope->depth};
    const size_t count = site->count && refs->framed ? 1 : site->count;
    for (size_t i = 0; i < count; i++) {
        all[PLG_SPAN_VALUES + i] = values[i];
    }
    log_call(site, PARAMLOG_INFO, refs, all);
    plg_unlock_library();
    scope->start = plg_os_time_ns();
}

void paramlog_exit_(const struct paramlog_scope_ *scope, const struct paramlog_ref_ *refs,
                    const void *const *values)
{
    const uint64_t duration = plg_os_time_ns() - scope->start;
    struct task_slot *slot = find_task_slot();
    if (slot && atomic_load_explicit(&slot->task, memory_order_relaxed) == plg_os_thread_id() &&
        atomic_load_explicit(&slot->depth, memory_order_relaxed) > scope->depth) {
        atomic_store_explicit(&slot->depth, scope->depth, memory_order_relaxed);
    }
    plg_write_exit(scope, scope->depth, duration, refs, values);
}

/* The clock of PARAMLOG_EVERY_MS. A microcontroller has no atomics of 64 bits, so all periods
 * have one lock. The library's would not do: a call that is not due must not count as a dropped
 * line.
 */

int paramlog_is_due_(struct paramlog_period_ *period, int64_t ms)
{
    static struct plg_bare_lock lock;
    if (ms <= 0) {
        return true;
    }
    const uint64_t now = plg_os_time_ns() + 1; /* never 0 */
    const uint64_t length = ms < INT64_MAX / 1000000 ? (uint64_t)ms * 1000000 : INT64_MAX;
    if (!plg_bare_try_lock(&lock)) {
        plg_count_drops(1);
        return false;
    }
    const bool is_due = !period->start || (now > period->start && now - period->start >= length);
    period->start = is_due ? now : period->start;
    plg_bare_unlock(&lock);
    return is_due;
}
#endif
