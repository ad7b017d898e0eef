#include "tool/instrument/edits.h"

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

void plg_add_edit(struct plg_edits *edits, size_t start, size_t end, char *text)
{
    struct plg_edit *edit = PLG_APPEND(edits);
    for (; edit > edits->items && edit[-1].start > start; edit--) {
        *edit = edit[-1];
    }
    edit->start = start;
    edit->end = end;
    edit->text = text;
}

void plg_free_edits(struct plg_edits *edits)
{
    while (edits->count) {
        free(edits->items[--edits->count].text);
    }
    free(edits->items);
}

static struct plg_slice part(struct plg_slice text, size_t start, size_t end)
{
    return (struct plg_slice){text.text + start, end > start ? end - start : 0};
}

/* The text from `at` on, with edits that lie in it. */
static struct plg_buffer apply(struct plg_slice text, size_t at, const struct plg_edit *edits,
                               size_t count)
{
    struct plg_buffer result = {0};
    for (size_t i = 0; i < count; i++) {
        plg_append(&result, part(text, at, edits[i].start));
        plg_append_text(&result, edits[i].text);
        at = edits[i].end > at ? edits[i].end : at;
    }
    plg_append(&result, plg_slice_from(text, at));
    return result;
}

struct plg_buffer plg_apply_edits(struct plg_slice text, const struct plg_edits *edits)
{
    return apply(text, 0, edits->items, edits->count);
}

/* To patch, only \n ends a line. */
static size_t start_of_line(struct plg_slice text, size_t at)
{
    const char *found = plg_find_last(part(text, 0, at), '\n');
    return found ? (size_t)(found - text.text) + 1 : 0;
}

static size_t start_of_next_line(struct plg_slice text, size_t at)
{
    const char *found = memchr(text.text + at, '\n', text.length - at);
    return found ? (size_t)(found - text.text) + 1 : text.length;
}

static size_t count_lines(struct plg_slice text)
{
    size_t count = 0;
    for (size_t at = 0; at < text.length; at = start_of_next_line(text, at)) {
        count++;
    }
    return count;
}

struct hunk {
    struct plg_buffer lines;
    size_t first_line, end; /* in the old text: a line's number, and the offset reached so far */
    size_t old_count, new_count;
    size_t new_first_line;
};

static void add_lines(struct hunk *hunk, char sign, struct plg_slice lines)
{
    for (size_t at = 0; at < lines.length; at = start_of_next_line(lines, at)) {
        const struct plg_slice line = part(lines, at, start_of_next_line(lines, at));
        plg_append(&hunk->lines, (struct plg_slice){&sign, 1});
        plg_append(&hunk->lines, line);
        if (!plg_ends_with(line, "\n")) {
            plg_append_text(&hunk->lines, "\n\\ No newline at end of file\n");
        }
        hunk->old_count += sign != '+';
        hunk->new_count += sign != '-';
    }
}

static size_t lines_later(struct plg_slice text, size_t at, int count)
{
    while (count-- > 0) {
        at = start_of_next_line(text, at);
    }
    return at;
}

static void finish_hunk(struct hunk *hunk, struct plg_slice text)
{
    if (hunk->lines.length) {
        const size_t end = lines_later(text, hunk->end, CONTEXT_LINES);
        add_lines(hunk, ' ', part(text, hunk->end, end));
        printf("@@ -%zu,%zu +%zu,%zu @@\n", hunk->first_line, hunk->old_count, hunk->new_first_line,
               hunk->new_count);
        fwrite(hunk->lines.text, 1, hunk->lines.length, stdout);
        hunk->first_line += hunk->old_count;
        hunk->new_first_line += hunk->new_count;
        hunk->lines.length = hunk->old_count = hunk->new_count = 0;
        hunk->end = end;
    }
}

/* `old` is whole lines of `text`. */
static void add_change(struct hunk *hunk, struct plg_slice text, struct plg_slice old,
                       struct plg_slice new)
{
    for (size_t n; old.length && (n = start_of_next_line(old, 0)) == start_of_next_line(new, 0) &&
                   plg_starts_with(new, part(old, 0, n));) {
        old = plg_slice_from(old, n);
        new = plg_slice_from(new, n);
    }
    while (old.length && new.length) {
        const size_t a = start_of_line(old, old.length - 1), b = start_of_line(new, new.length - 1);
        if (!plg_equal(plg_slice_from(old, a), plg_slice_from(new, b))) {
            break;
        }
        old.length = a;
        new.length = b;
    }
    if (!old.length && !new.length) {
        return;
    }
    const size_t start = (size_t)(old.text - text.text);
    if (start > lines_later(text, hunk->end, 2 * CONTEXT_LINES)) {
        finish_hunk(hunk, text);
    }
    if (!hunk->lines.length) {
        size_t context = start;
        for (int i = 0; i < CONTEXT_LINES && context > 0; i++) {
            context = start_of_line(text, context - 1);
        }
        const size_t passed = count_lines(part(text, hunk->end, context));
        hunk->first_line += passed;
        hunk->new_first_line += passed;
        hunk->end = context;
    }
    add_lines(hunk, ' ', part(text, hunk->end, start));
    add_lines(hunk, '-', old);
    add_lines(hunk, '+', new);
    hunk->end = start + old.length;
}

void plg_print_patch(const char *path, struct plg_slice text, const struct plg_edits *edits)
{
    /* The tab tells where a name with spaces ends. */
    const char *tab = strchr(path, ' ') ? "\t" : "", *slash = *path == '/' ? "" : "/";
    printf("--- a%s%s%s\n+++ b%s%s%s\n", slash, path, tab, slash, path, tab);
    struct hunk hunk = {.first_line = 1, .new_first_line = 1};
    for (size_t first = 0, next; first < edits->count; first = next) {
        /* Edits that share a line make one change. */
        const size_t start = start_of_line(text, edits->items[first].start);
        size_t end = start;
        for (next = first; next < edits->count &&
                           (next == first || edits->items[next].start < end || end == text.length);
             next++) {
            const size_t reach = start_of_next_line(text, edits->items[next].end);
            end = reach > end ? reach : end;
        }
        struct plg_buffer new =
            apply(part(text, 0, end), start, edits->items + first, next - first);
        add_change(&hunk, text, part(text, start, end), plg_contents(&new));
        free(new.text);
    }
    finish_hunk(&hunk, text);
    free(hunk.lines.text);
}
