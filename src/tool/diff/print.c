#include "tool/diff/print.h"

#include "record/keys.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/buffer.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/compare.h"
#include "tool/diff/paint.h"
#include "tool/diff/runs.h"
#include "tool/reader/signature.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCOPES = 8, BRIEF_BYTES = 72, MAX_KEY_WIDTH = 40, MAX_SIDE_BY_SIDE = 60 };

static const char *const side_names[PLG_SIDES] = {"good", "bad"};
static const char *const side_colours[PLG_SIDES] = {PLG_GREEN, PLG_RED};

static bool is_name(const char *key)
{
    return !strcmp(key, "name") || plg_find_key(plg_slice_of(key)) == PLG_KEY_MSG ||
           plg_ends_with(plg_slice_of(key), ".name");
}

/* The function, with as many fields as help to recognise the call. Names come first. */
static void print_brief(const struct plg_diff *diff, int side, uint32_t line, bool names_only)
{
    const struct plg_diff_operation *operation =
        &diff->operations[plg_signature_at(diff, side, line)->operation];
    printf("%s%s", operation->exits ? "exit from " : "", diff->names[operation->function]);
    struct plg_buffer signature = {0};
    struct plg_signature_field field;
    plg_fetch_signature(diff, side, line, &signature);
    size_t used = 0;
    bool cut = false;
    for (int pass = 0; pass < (names_only ? 1 : 2); pass++) {
        for (size_t at = 0; plg_next_field(&signature, &at, &field);) {
            if (field.topic == PLG_TOPIC_IDENTITY || field.topic > PLG_TOPIC_ARGUMENT ||
                field.topic == PLG_TOPIC_LEVEL || is_name(field.key) != (pass == 0)) {
                continue;
            }
            cut |= used && used + strlen(field.key) + strlen(field.value) > BRIEF_BYTES;
            used += cut ? 0 : (size_t)printf(" %s=%s", field.key, field.value);
        }
    }
    fputs(cut ? " ..." : "", stdout);
    free(signature.text);
}

static void print_place(const struct plg_diff *diff, int side, const struct plg_difference *d)
{
    const struct plg_diff_run *run = &diff->runs[side];
    const bool absent = d->lines[side] == PLG_NO_ID;
    const uint32_t index = absent ? d->after : d->lines[side];
    printf("  %s%-4s%s  ", plg_paint(side_colours[side]), side_names[side], plg_paint(PLG_PLAIN));
    if (index == PLG_NO_ID) {
        printf("not in %s\n", run->name);
        return;
    }
    const struct plg_diff_line *line = &run->lines[index];
    printf("%s%s:%" PRIu64 "  %s", absent ? "not there after " : "", run->name, line->number,
           diff->names[line->caller]);
    if (run->thread_count > 1) {
        printf("  %s", diff->names[run->threads[line->thread].name]);
    }
    puts(absent && index + 1 == run->line_count ? "  (the log ends there)" : "");
}

/* Innermost first, as in a backtrace. */
static void print_scopes(const struct plg_diff *diff, int side, uint32_t line)
{
    const struct plg_diff_run *run = &diff->runs[side];
    size_t depth = 0;
    while ((line = run->lines[line].scope) != PLG_NO_ID) {
        if (depth++ < MAX_SCOPES) {
            printf("  in    %s:%" PRIu64 "  ", run->name, run->lines[line].number);
            print_brief(diff, side, line, false);
            putchar('\n');
        }
    }
    if (depth > MAX_SCOPES) {
        printf("  in    %zu more\n", depth - MAX_SCOPES);
    }
}

static void print_change(const struct plg_change *change, int width)
{
    const char *good = change->values[PLG_GOOD] ? change->values[PLG_GOOD] : "(absent)";
    const char *bad = change->values[PLG_BAD] ? change->values[PLG_BAD] : "(absent)";
    printf("    %-*s  %s%s%s", width, change->key, plg_paint(PLG_GREEN), good,
           plg_paint(PLG_PLAIN));
    /* Long values go one above the other, where the eye can compare them. */
    if (strlen(good) + strlen(bad) > MAX_SIDE_BY_SIDE) {
        printf("\n    %*s", width - 2, "");
    }
    printf(" -> %s%s%s\n", plg_paint(PLG_RED), bad, plg_paint(PLG_PLAIN));
}

static void print_changes(const struct plg_diff *diff, const struct plg_difference *d)
{
    struct plg_comparison c = {0};
    plg_compare(diff, d->lines[PLG_GOOD], d->lines[PLG_BAD], &c);
    int width = 2;
    for (size_t i = 0; i < c.change_count; i++) {
        const int length = plg_column_width(c.changes[i].key, MAX_KEY_WIDTH);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < c.change_count; i++) {
        print_change(&c.changes[i], width);
    }
    if (c.has_error && c.error.beyond) {
        printf("    elements that differ: %" PRIu64 " of %" PRIu64 ", most at %s: %s -> %s\n",
               c.error.beyond, c.error.count, c.error.index, c.error.values[PLG_GOOD],
               c.error.values[PLG_BAD]);
    }
    plg_free_comparison(&c);
}

void plg_print_difference(const struct plg_diff *diff, const struct plg_difference *difference,
                          size_t number)
{
    const int side = difference->lines[PLG_BAD] != PLG_NO_ID ? PLG_BAD : PLG_GOOD;
    const bool changed = difference->lines[!side] != PLG_NO_ID;
    fputs(plg_paint(PLG_BOLD), stdout);
    if (number == 1) {
        fputs("First difference", stdout);
    } else {
        printf("Difference %zu", number);
    }
    printf(": %s ", changed ? "changed" : side == PLG_BAD ? "added" : "missing");
    print_brief(diff, side, difference->lines[side], changed);
    puts(plg_paint(PLG_PLAIN));
    print_place(diff, PLG_GOOD, difference);
    print_place(diff, PLG_BAD, difference);
    print_scopes(diff, side, difference->lines[side]);
    if (changed) {
        print_changes(diff, difference);
    }
    putchar('\n');
}

char *plg_printable(const char *text)
{
    /* An escape takes at most 6 bytes, and the writer may run 8 past its limit. */
    const size_t room = 6 * strlen(text) + 1;
    char *result = plg_filled(room + 9, 1, 0);
    *plg_put_escaped(result, result + room, plg_slice_of(text)) = '\0';
    return result;
}
