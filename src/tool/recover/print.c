/* Renders salvaged records with the library's own renderer. */
#include "tool/recover/print.h"

#include "record/stamp.h"
#include "render/line.h"
#include "render/walk_state.h"
#include "sink/notice.h"
#include "text/slice.h"
#include "tool/base/messages.h"
#include "tool/recover/definitions.h"
#include "tool/recover/salvage.h"

void plg_print_salvage(const struct plg_salvage *salvage, enum plg_style style,
                       void (*emit)(struct plg_slice line))
{
    static struct plg_renderer renderer;
    static char line[PLG_LINE_ROOM];
    static bool planned;
    planned = planned || plg_plan_notices();
    if (!planned) {
        plg_cli_die("out of memory");
    }
    renderer.pid = salvage->header.pid;
    for (size_t i = 0; i < salvage->count; i++) {
        const struct plg_record *record = salvage->items[i].record;
        const struct plg_stamp stamp = salvage->items[i].stamp;
        const uint64_t lost_at = salvage->header.fields_lost_at;
        renderer.constants = lost_at && stamp.time >= lost_at
                                 ? NULL
                                 : plg_find_fields(&salvage->definitions, stamp.time);
        if (salvage->items[i].missing_before) {
            struct plg_notice notice;
            plg_make_notice(&notice, "records of this thread are missing here",
                            salvage->items[i].missing_before);
            const char *end =
                plg_put_line(&renderer, line, notice.layout, &notice.record, stamp, style);
            emit((struct plg_slice){line, (size_t)(end - line)});
        }
        const struct plg_layout *layout =
            plg_find_layout(&salvage->definitions, plg_record_plan(record));
        const char *end = plg_put_line(&renderer, line, layout, record, stamp, style);
        emit((struct plg_slice){line, (size_t)(end - line)});
    }
}
