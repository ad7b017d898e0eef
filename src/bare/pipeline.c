#include "bare/pipeline.h"

#include "os/os.h"

#if PLG_OS_NONE
#include "bare/output.h"
#include "capture/capture.h"
#include "os/memory.h"
#include "plan/fill.h"
#include "render/line.h"
#include "text/hash.h"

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

bool plg_select_site(const struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    static bool warned;
    if (planned_layout && pipeline.draft.site == site) {
        return true;
    }
    struct plg_order order = {site, refs, site->count, site};
    do {
        plg_fill_draft(&pipeline.draft, pipeline.sources, order);
    } while (!draft_fits(&pipeline.draft) && order.kept-- > 0);
    planned_layout = draft_fits(&pipeline.draft) ? plg_finish_in_place(&pipeline.draft) : NULL;
    if (order.kept != site->count && !warned) {
        warned = true;
        plg_complain("a call in ", site->function,
                     " is too large; raise PARAMLOG_MAX_FIELDS, _ENUMERATORS or _NAME_BYTES");
    }
    return planned_layout != NULL;
}

void plg_forget_plan(void)
{
    planned_layout = NULL;
    plg_name_callers_by_path(plg_bare_settings()->caller == PLG_CALLER_PATH);
}

char *plg_spare_text(void)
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

bool plg_log_selected(int level, const void *const *values)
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
    return plg_send_line(level, pipeline.line, (size_t)(end - pipeline.line));
}

struct plg_slice plg_format_selected(const void *const *values)
{
    capture_selected(0, values);
    const char *end =
        plg_put_value(&pipeline.renderer.walk, pipeline.line, planned_layout, &pipeline.record);
    return (struct plg_slice){pipeline.line, (size_t)(end - pipeline.line)};
}
#endif
