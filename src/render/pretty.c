#include "render/pretty.h"

#include "record/keys.h"
#include "text/escape.h"
#include "text/logfmt.h"

/* Kept for the escape that passes the limit, the end of its colour and the mark of a cut. */
#define PRETTY_ENDING_ROOM 64
#define PRETTY_SCOPES_MAX 32
#define PRETTY_KEY_WIDTH_MAX 32
/* Fits [batch,channel,y] with three, four and four digits. */
#define PRETTY_PLACE_WIDTH 15

#define PRETTY_BOLD "\033[1m"
#define PRETTY_FAINT "\033[2m"
#define PRETTY_CYAN "\033[36m"
#define PRETTY_RESET "\033[0m"

struct pretty_page {
    char *out;
    const char *limit;
    bool colour;
    size_t scopes; /* around this record */
};

/* What goes on a record's first line, in this order. */
static const struct pretty_head_part {
    const char *colour;
    enum plg_key key;
    bool labelled;
} pretty_head[] = {{PRETTY_FAINT, PLG_KEY_TS, false},     {NULL, PLG_KEY_LEVEL, false},
                   {PRETTY_BOLD, PLG_KEY_FUNC, false},    {NULL, PLG_KEY_CALLER, false},
                   {PRETTY_BOLD, PLG_KEY_EVENT, false},   {PRETTY_BOLD, PLG_KEY_CALL, false},
                   {PRETTY_BOLD, PLG_KEY_MSG, false},     {PRETTY_FAINT, PLG_KEY_LOGGER, true},
                   {PRETTY_FAINT, PLG_KEY_PID, true},     {PRETTY_FAINT, PLG_KEY_TID, true},
                   {PRETTY_FAINT, PLG_KEY_SPAN_ID, true}, {PRETTY_FAINT, PLG_KEY_SPAN_DEPTH, true}};

static void add_markup(struct pretty_page *page, const char *text, size_t times)
{
    for (; times && page->out <= page->limit; times--) {
        page->out = plg_put(page->out, text);
    }
}

/* The line's own quotes and escapes are safe as they are. */
static size_t shown_as_it_is(struct plg_slice text)
{
    return text.text[0] == '"' || text.text[0] == '\\' ? 1 : plg_plain_character(text);
}

static void add_line_text(struct pretty_page *page, struct plg_slice text, const char *colour)
{
    const bool coloured = page->colour && colour && page->out <= page->limit;
    page->out = coloured ? plg_put(page->out, colour) : page->out;
    while (text.length && page->out <= page->limit) {
        size_t length = shown_as_it_is(text);
        if (length) {
            page->out = plg_put_slice(page->out, (struct plg_slice){text.text, length});
        } else {
            while (length < text.length && !shown_as_it_is(plg_slice_from(text, length))) {
                length++;
            }
            page->out =
                plg_put_escaped(page->out, page->limit, (struct plg_slice){text.text, length});
        }
        text = plg_slice_from(text, length);
    }
    page->out = coloured ? plg_put(page->out, PRETTY_RESET) : page->out;
}

static const char *colour_of_level(struct plg_slice level)
{
    return plg_is_among(level, "error")  ? "\033[1;31m"
           : plg_is_among(level, "warn") ? "\033[1;33m"
           : plg_is_among(level, "info") ? "\033[32m"
                                         : "\033[34m";
}

static size_t count_scopes(struct plg_slice depth)
{
    size_t count = 0;
    for (size_t at = 0; at < depth.length && plg_is_digit(depth.text[at]); at++) {
        count = count * 10 + (size_t)(depth.text[at] - '0');
        count = count < PRETTY_SCOPES_MAX ? count : PRETTY_SCOPES_MAX;
    }
    return count;
}

/* Takes the line's own fields off its front, up to the result. `head` is indexed by key. */
static void take_pretty_head(struct plg_slice *rest, struct plg_pair *head)
{
    struct plg_pair field;
    for (struct plg_slice after = *rest; plg_take_pair(&after, &field); *rest = after) {
        const enum plg_key key = plg_find_key(field.key);
        if (key >= PLG_KEY_RESULT || head[key].value.length || !field.value.length ||
            (key == PLG_KEY_CLASS && head[PLG_KEY_CALLER].value.length)) {
            return;
        }
        head[key] = field;
    }
}

static struct plg_slice pair_of(struct plg_pair field)
{
    return (struct plg_slice){field.key.text,
                              field.key.length + (field.value.text != NULL) + field.value.length};
}

static void add_pretty_head(struct pretty_page *page, const struct plg_pair *head)
{
    page->scopes = count_scopes(head[PLG_KEY_SPAN_DEPTH].value);
    add_markup(page, "| ", page->scopes);
    bool started = false;
    for (size_t i = 0; i < sizeof pretty_head / sizeof *pretty_head; i++) {
        const struct pretty_head_part part = pretty_head[i];
        const struct plg_pair f = head[part.key];
        if (f.value.length) {
            add_markup(page, " ", started);
            if (part.key == PLG_KEY_FUNC && head[PLG_KEY_CLASS].value.length) {
                add_line_text(page, head[PLG_KEY_CLASS].value, part.colour);
                add_markup(page, "::", 1);
            }
            add_line_text(page, part.labelled ? pair_of(f) : f.value,
                          part.key == PLG_KEY_LEVEL ? colour_of_level(f.value) : part.colour);
            started = true;
        }
    }
    add_markup(page, "-", !started);
}

/* The length of the key's next name, which starts at `at`. */
static size_t name_length_at(struct plg_slice key, size_t at)
{
    struct plg_slice rest = plg_slice_from(key, at);
    const size_t length = at ? plg_take_until(&rest, '.').length : plg_first_name_length(key);
    return at + length + 1 < key.length ? length : key.length - at;
}

/* The key without its last name. It is empty or ends in a dot. */
static struct plg_slice parent_path(struct plg_slice key)
{
    size_t at = 0;
    for (size_t length; at + (length = name_length_at(key, at)) < key.length;) {
        at += length + 1;
    }
    return (struct plg_slice){key.text, at};
}

static size_t count_characters(struct plg_slice text)
{
    size_t count = 0;
    for (size_t at = 0; at < text.length; at++) {
        count += ((unsigned char)text.text[at] & 0xc0) != 0x80;
    }
    return count;
}

/* The width that lines up the values of the next fields with this parent. */
static size_t width_of_siblings(struct plg_slice rest, struct plg_slice parent)
{
    size_t most = 0;
    struct plg_pair field;
    while (plg_take_pair(&rest, &field) && plg_equal(parent_path(field.key), parent)) {
        const size_t width = count_characters(plg_slice_from(field.key, parent.length));
        most = width > most && width <= PRETTY_KEY_WIDTH_MAX ? width : most;
    }
    return most;
}

static void start_tree_line(struct pretty_page *page, size_t nesting)
{
    add_markup(page, "\n  ", 1);
    add_markup(page, "  ", page->scopes + nesting);
}

/* Adds a line for each of the key's parents that `open` lacks, and returns how many it has. */
static size_t add_parents(struct pretty_page *page, struct plg_slice key, struct plg_slice open)
{
    const size_t end = parent_path(key).length;
    size_t nesting = 0;
    for (size_t at = 0, length; at < end && page->out <= page->limit; at += length + 1, nesting++) {
        length = name_length_at(key, at);
        if (!plg_starts_with(open, (struct plg_slice){key.text, at + length + 1})) {
            start_tree_line(page, nesting);
            add_line_text(page, (struct plg_slice){key.text + at, length}, PRETTY_CYAN);
        }
    }
    return nesting;
}

static void add_tree(struct pretty_page *page, struct plg_slice rest)
{
    struct plg_slice open = {"", 0};
    size_t width = width_of_siblings(rest, open);
    struct plg_pair field;
    for (struct plg_slice after = rest; page->out <= page->limit && plg_take_pair(&after, &field);
         rest = after) {
        const struct plg_slice parent = parent_path(field.key);
        const struct plg_slice name = plg_slice_from(field.key, parent.length);
        width = plg_equal(parent, open) ? width : width_of_siblings(rest, parent);
        start_tree_line(page, add_parents(page, field.key, open));
        add_line_text(page, name, PRETTY_CYAN);
        if (field.value.text) {
            const size_t used = count_characters(name);
            add_markup(page, " ", used < width ? width - used : 0);
            add_markup(page, " = ", 1);
            add_line_text(page, field.value, NULL);
        }
        open = parent;
    }
}

/* A line of PARAMLOG_GRID has the fields t.batch, t.channel, t.y and t.row. */
struct pretty_row {
    struct plg_slice tensor, place[3], cells;
    struct plg_slice before, after; /* the line's other fields */
};

/* Whether `rest` starts with those four. */
static bool take_grid_row(struct plg_slice rest, struct pretty_row *row)
{
    static const char *const names[] = {".batch", ".channel", ".y", ".row"};
    struct plg_pair field;
    for (int i = 0; i < 4; i++) {
        const struct plg_slice name = plg_slice_of(names[i]);
        if (!plg_take_pair(&rest, &field) || field.key.length <= name.length) {
            return false;
        }
        const struct plg_slice tensor = {field.key.text, field.key.length - name.length};
        row->tensor = i ? row->tensor : tensor;
        if (!plg_equal(plg_slice_from(field.key, tensor.length), name) ||
            !plg_equal(tensor, row->tensor) || !field.value.length ||
            (i < 3 && !plg_is_digit(field.value.text[0]))) {
            return false;
        }
        *(i < 3 ? row->place + i : &row->cells) = field.value;
    }
    if (!plg_starts_with(row->cells, plg_slice_of("\"  ")) ||
        row->cells.text[row->cells.length - 1] != '"') {
        return false;
    }
    row->cells = (struct plg_slice){row->cells.text + 1, row->cells.length - 2};
    row->after = rest;
    return true;
}

static bool find_grid_row(struct plg_slice fields, struct pretty_row *row)
{
    struct plg_slice rest = fields;
    for (struct plg_pair skipped; !take_grid_row(rest, row);) {
        if (!plg_take_pair(&rest, &skipped)) {
            return false;
        }
    }
    row->before = (struct plg_slice){fields.text, fields.length - rest.length};
    return true;
}

static void add_faint_pairs(struct pretty_page *page, struct plg_slice fields)
{
    for (struct plg_pair field; plg_take_pair(&fields, &field);) {
        add_markup(page, " ", 1);
        add_line_text(page, pair_of(field), PRETTY_FAINT);
    }
}

/* The line before a grid's rows has the head. The thread ties them to it. */
static void add_grid_row(struct pretty_page *page, const struct pretty_row *row,
                         struct plg_pair tid)
{
    size_t width = 1;
    add_line_text(page, row->tensor, PRETTY_CYAN);
    for (int i = 0; i < 3; i++) {
        add_markup(page, i ? "," : "[", 1);
        add_line_text(page, row->place[i], NULL);
        width += 1 + row->place[i].length;
    }
    add_markup(page, "]", 1);
    add_markup(page, " ", width < PRETTY_PLACE_WIDTH ? PRETTY_PLACE_WIDTH - width : 0);
    add_markup(page, " |", 1);
    add_line_text(page, row->cells, NULL);
    add_markup(page, "  |", 1);
    add_faint_pairs(page, pair_of(tid));
    add_faint_pairs(page, row->before);
    add_faint_pairs(page, row->after);
}

char *plg_put_pretty(char *out, struct plg_slice line, bool colour)
{
    struct pretty_page page = {out, out + PLG_PRETTY_ROOM - PRETTY_ENDING_ROOM, colour, 0};
    line.length -= line.length && line.text[line.length - 1] == '\n';
    struct plg_pair head[PLG_KEY_RESULT] = {0};
    struct pretty_row row;
    take_pretty_head(&line, head);
    if (head[PLG_KEY_TID].value.length && find_grid_row(line, &row)) {
        add_grid_row(&page, &row, head[PLG_KEY_TID]);
    } else {
        add_pretty_head(&page, head);
        add_tree(&page, line);
    }
    return plg_put(page.out, page.out > page.limit ? "...\n  truncated = true\n" : "\n");
}

bool plg_colour_allowed(const char *no_colour, const char *terminal)
{
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}
