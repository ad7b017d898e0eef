/* The library's pretty format, with what takes more than one line to know: the scopes around a
 * record that is no entry or exit. */
#include "render/pretty.h"
#include "tool/log/print.h"

#define SCOPES_MAX 32
#define THREADS_MAX 1024

struct thread {
    size_t file;
    int64_t pid, tid, depth;
};

/* How many scopes are open around the entry, by the last entry or exit in its thread. */
static int64_t track_scopes(const struct plg_entry *entry)
{
    static struct thread inside[THREADS_MAX]; /* those that are in a scope */
    static size_t count;
    struct thread now = {.file = entry->file_index};
    plg_integer_of(entry->fields[PLG_AT_PID].value, &now.pid);
    plg_integer_of(entry->fields[PLG_AT_TID].value, &now.tid);
    size_t i = 0;
    while (i < count &&
           (inside[i].tid != now.tid || inside[i].pid != now.pid || inside[i].file != now.file)) {
        i++;
    }
    if (!plg_integer_of(plg_entry_value(entry, "span_depth"), &now.depth)) {
        return i < count ? inside[i].depth : 0;
    }
    if (i < count) {
        inside[i] = inside[--count];
    }
    now.depth = now.depth >= SCOPES_MAX
                    ? SCOPES_MAX
                    : now.depth + plg_is_among(plg_entry_value(entry, "event"), "enter");
    if (now.depth > 0 && count < THREADS_MAX) {
        inside[count++] = now;
    }
    return 0; /* plg_put_pretty indents this one */
}

void plg_append_tree(struct plg_buffer *out, const struct plg_entry *entry, bool colour)
{
    static char tree[PLG_PRETTY_ROOM];
    const int64_t depth = track_scopes(entry);
    struct plg_slice rest = {tree, (size_t)(plg_put_pretty(tree, entry->line, colour) - tree)};
    while (rest.length) {
        for (int64_t i = 0; i < depth; i++) {
            plg_append(out, plg_slice_of(rest.text[0] == ' ' ? "  " : "| "));
        }
        plg_append(out, plg_take_until(&rest, '\n'));
        plg_append(out, plg_slice_of("\n"));
    }
}
