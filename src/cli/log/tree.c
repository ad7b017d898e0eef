/* The library's pretty format, with what takes more than one line to know: the scopes around a
 * plain record, and the rows that make up a grid. */
#include "cli/log/print.h"
#include "render/pretty.h"

#define SCOPES_MAX 32
#define THREADS_MAX 1024

/* The last four fields of a line of PARAMLOG_GRID. */
enum { GRID_BATCH, GRID_CHANNEL, GRID_Y, GRID_ROW, GRID_FIELDS };

/* What was drawn last. */
static struct {
    struct plg_buffer site;   /* the line from `level` up to the grid's fields */
    struct plg_buffer tensor; /* its key, and the dot */
    int64_t at[GRID_ROW];
} last;

/* Returns the row's fields, or NULL if the entry is not a row. */
static const struct plg_field *find_grid_row(const struct plg_entry *entry, int64_t *at,
                                             struct plg_span *tensor)
{
    static const char *const names[GRID_FIELDS] = {"batch", "channel", "y", "row"};
    const struct plg_field *fields = entry->fields + entry->count - GRID_FIELDS;
    const char *dot = memrchr(fields->key.text, '.', fields->key.length);
    if (!dot || !plg_starts_with(fields[GRID_ROW].value, plg_span_of("\"  "))) {
        return NULL;
    }
    *tensor = (struct plg_span){fields->key.text, (size_t)(dot + 1 - fields->key.text)};
    for (int i = 0; i < GRID_FIELDS; i++) {
        if (!plg_starts_with(fields[i].key, *tensor) ||
            !plg_is_among(plg_span_from(fields[i].key, tensor->length), names[i]) ||
            (i < GRID_ROW && !plg_integer_of(fields[i].value, at + i))) {
            return NULL;
        }
    }
    return fields;
}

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

static void add_times(struct plg_buffer *out, const char *text, int64_t times)
{
    for (; times > 0; times--) {
        plg_append(out, plg_span_of(text));
    }
}

static void add_pretty(struct plg_buffer *out, struct plg_span line, int64_t depth, bool colour)
{
    static char tree[PLG_PRETTY_ROOM];
    struct plg_span rest = {tree, (size_t)(plg_put_pretty(tree, line, colour) - tree)};
    for (const char *indent = "| "; rest.length; indent = "  ") {
        add_times(out, indent, depth);
        plg_append(out, plg_take_until(&rest, '\n'));
        plg_append(out, plg_span_of("\n"));
    }
}

static void add_row(struct plg_buffer *out, const struct plg_field *fields, int64_t depth,
                    bool new_plane)
{
    const struct plg_span quoted = fields[GRID_ROW].value, y = fields[GRID_Y].value;
    const struct plg_span row = {quoted.text + 1, quoted.length - 2};
    const bool elides_planes =
        plg_find(row, " batches").length || plg_find(row, " channels").length;
    add_times(out, "  ", depth + 1);
    if (new_plane && !elides_planes) {
        plg_append_logfmt(out, fields, GRID_Y);
        plg_append(out, plg_span_of("\n"));
        add_times(out, "  ", depth + 1);
    }
    if (!elides_planes) {
        add_times(out, " ", 5 - (int64_t)y.length);
        plg_append(out, y);
        plg_append(out, plg_span_of(" |"));
    }
    plg_append(out, elides_planes ? plg_trim(row) : row);
    plg_append(out, plg_span_of("\n"));
}

/* Whether `at` comes after the last row, as it does within one grid. */
static bool follows_last_row(const int64_t *at)
{
    int i = 0;
    while (i < GRID_Y && at[i] == last.at[i]) {
        i++;
    }
    return at[i] > last.at[i];
}

void plg_append_tree(struct plg_buffer *out, const struct plg_entry *entry, bool colour)
{
    int64_t at[GRID_ROW] = {-1, -1, -1};
    struct plg_span tensor = {"", 0};
    const struct plg_field *fields = find_grid_row(entry, at, &tensor);
    const char *level = entry->fields[PLG_AT_LEVEL].key.text;
    const int64_t depth = track_scopes(entry);
    const struct plg_span site =
        fields ? (struct plg_span){level, (size_t)(fields->key.text - level)}
               : plg_span_from(entry->line, (size_t)(level - entry->line.text));
    if (fields) {
        /* The first row belongs under the line before it, which describes the tensor. */
        const bool continues = last.tensor.length
                                   ? plg_equal(site, plg_contents(&last.site)) &&
                                         plg_equal(tensor, plg_contents(&last.tensor)) &&
                                         follows_last_row(at)
                                   : plg_starts_with(plg_contents(&last.site), site);
        if (!continues) {
            const size_t length = (size_t)(fields->key.text - entry->line.text);
            add_pretty(out, (struct plg_span){entry->line.text, length}, depth, colour);
        }
        add_row(out, fields, depth,
                !continues || !last.tensor.length || memcmp(at, last.at, GRID_Y * sizeof *at) != 0);
    } else {
        add_pretty(out, entry->line, depth, colour);
    }
    last.site.length = last.tensor.length = 0;
    plg_append(&last.site, site);
    plg_append(&last.tensor, fields ? tensor : plg_span_of(""));
    memcpy(last.at, at, sizeof at);
}
