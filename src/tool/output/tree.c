#include "tool/output/tree.h"

#include "record/keys.h"
#include "render/pretty.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"

#define SCOPES_MAX 32

void plg_append_tree(struct plg_buffer *out, const struct plg_log_record *record, bool colour)
{
    static char tree[PLG_PRETTY_ROOM];
    static struct plg_scope_tracker tracker;
    const struct plg_position position = plg_track_scopes(&tracker, record, 0);
    /* plg_put_pretty itself indents a line that states its depth. */
    const uint32_t depth = record->places[PLG_KEY_SPAN_DEPTH] ? 0 : position.depth;
    struct plg_slice rest = {tree, (size_t)(plg_put_pretty(tree, record->line, colour) - tree)};
    while (rest.length) {
        for (uint32_t i = 0; i < depth && i < SCOPES_MAX; i++) {
            plg_append(out, plg_slice_of(rest.text[0] == ' ' ? "  " : "| "));
        }
        plg_append(out, plg_take_until(&rest, '\n'));
        plg_append(out, plg_slice_of("\n"));
    }
}
