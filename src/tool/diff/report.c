/* Prints the findings as text or as JSON. */
#include "tool/diff/report.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- Each pair of tensors' error, as a row with a bar, in the order in which they were made. */

enum { DECADES = 12, CONTEXT = 3, EQUAL_ROWS_SHOWN = 6, FAILURES_SHOWN = 5 };

char *plg_label_row(const struct plg_diff *diff, const struct plg_chart_row *row)
{
    char *label = plg_label_tensor(diff, diff->lead, row->pair.lines[diff->lead]);
    if (row->repeat) {
        char *counted = plg_cli_format("%s #%" PRIu32, label, row->repeat);
        free(label);
        label = counted;
    }
    if (row->pair.basis >= PLG_BY_VALUE) {
        char *partner = plg_title_tensor(diff, !diff->lead, row->pair.lines[!diff->lead]);
        char *both =
            plg_cli_format("%s %s %s", label, row->pair.basis == PLG_BY_VALUE ? "~" : "?", partner);
        free(partner);
        free(label);
        label = both;
    }
    return label;
}

char *plg_label_layer(const struct plg_diff *diff, const struct plg_chart_row *layer)
{
    char *good = plg_title_tensor(diff, PLG_GOOD, layer->pair.lines[PLG_GOOD]),
         *bad = plg_title_tensor(diff, PLG_BAD, layer->pair.lines[PLG_BAD]);
    char *label =
        layer->pair.basis < PLG_BY_VALUE
            ? plg_cli_format("%s", bad)
            : plg_cli_format("%s %s %s", bad, layer->pair.basis == PLG_BY_VALUE ? "~" : "?", good);
    free(good);
    free(bad);
    return label;
}

struct plg_cells plg_cells_of(const struct plg_findings *found, const struct plg_chart_row *layer)
{
    struct plg_cells cells = {.each = (found->positions - 1) / PLG_MAX_CELLS + 1};
    memset(cells.text, ' ', (found->positions - 1) / cells.each + 1);
    for (uint32_t i = 0; i < layer->member_count; i++) {
        const struct plg_chart_row *row = plg_member_row(found, layer, i);
        const double nmse = row->error.nmse;
        const int cell = !row->compared               ? ' '
                         : nmse <= PLG_FLOAT_ROUNDING ? '.'
                                                      : '0' + (int)fmin(9, 10 + log10(nmse));
        char *at = &cells.text[row->position / cells.each];
        *at = (char)(cell > *at ? cell : *at);
    }
    return cells;
}

const char *plg_mark_of_row(const struct plg_chart *chart, size_t row)
{
    return row == chart->jump                                 ? "<- largest jump"
           : row == chart->start && chart->jump == PLG_NO_ROW ? "<- starts here"
                                                              : "";
}

const struct plg_chart_scale *plg_scale_of_chart(struct plg_tolerance tolerance)
{
    static const struct plg_chart_scale of_nmse = {"NMSE of each tensor",
                                                   {"1e-12", "1e-9", "1e-6", "1e-3", "1"}},
                                        of_excess = {
                                            "Each tensor's worst error, over its tolerance",
                                            {"1e-6", "1e-3", "1", "1e3", "1e6"}};
    return plg_judges_elements(tolerance) ? &of_excess : &of_nmse;
}

double plg_bar_length(struct plg_tolerance tolerance, const struct plg_error *error)
{
    const double length = plg_judges_elements(tolerance)
                              ? log10(error->excess) / (double)DECADES + 0.5
                              : log10(error->nmse) / (double)DECADES + 1;
    return error->largest > 0 ? fmin(1, fmax(0.02, length)) : 0;
}

static bool is_equal(const struct plg_chart_row *row)
{
    return row->compared && row->error.largest == 0;
}

static void show_around(const struct plg_chart *chart, bool *shown, size_t row, size_t reach)
{
    for (size_t i = row > reach ? row - reach : 0;
         row != PLG_NO_ROW && i <= row + reach && i < chart->rows.count; i++) {
        shown[i] = true;
    }
}

/* Of each stretch of rows, the one with the largest error. */
static void show_samples(const struct plg_chart *chart, bool *shown, size_t most)
{
    const size_t stretch = chart->rows.count <= most ? 1 : 2 * chart->rows.count / most + 1;
    for (size_t start = 0; start < chart->rows.count; start += stretch) {
        size_t worst = start;
        for (size_t i = start; i < start + stretch && i < chart->rows.count; i++) {
            worst =
                chart->rows.items[i].error.nmse > chart->rows.items[worst].error.nmse ? i : worst;
        }
        shown[worst] = stretch == 1 || chart->rows.items[worst].error.nmse > 0;
    }
}

bool *plg_choose_rows(const struct plg_chart *chart, size_t most)
{
    bool *shown = plg_filled(chart->rows.count, sizeof *shown, 0);
    show_samples(chart, shown, most);
    for (size_t i = 0, equal = 0, failures = 0; i < chart->rows.count; i++) {
        equal = is_equal(&chart->rows.items[i]) ? equal + 1 : 0;
        for (size_t back = 0; equal > EQUAL_ROWS_SHOWN && back <= EQUAL_ROWS_SHOWN; back++) {
            shown[i - back] = false;
        }
        shown[i] |= !chart->rows.items[i].compared && failures++ < FAILURES_SHOWN;
    }
    show_around(chart, shown, chart->jump, CONTEXT);
    show_around(chart, shown, chart->start, chart->jump == PLG_NO_ROW ? CONTEXT : 0);
    show_around(chart, shown, chart->jump == PLG_NO_ROW ? chart->entry : PLG_NO_ROW, 1);
    /* A row takes no more room than a line that stands for it. */
    for (size_t i = 0; i < chart->rows.count; i++) {
        shown[i] |= (i == 0 || shown[i - 1]) && (i + 1 == chart->rows.count || shown[i + 1]);
    }
    return shown;
}

char *plg_fold_rows(const struct plg_chart *chart, const bool *shown, size_t *row)
{
    size_t count = 0, failures = 0;
    double largest = 0;
    for (; *row < chart->rows.count && !shown[*row]; ++*row) {
        count++;
        failures += !chart->rows.items[*row].compared;
        largest = fmax(largest, chart->rows.items[*row].error.nmse);
    }
    return failures      ? plg_cli_format("... %zu tensors, %zu not compared", count, failures)
           : largest > 0 ? plg_cli_format("... %zu tensors, NMSE up to %.2g", count, largest)
                         : plg_cli_format("... %zu equal tensors", count);
}

/* --- The words that sum up the findings, for the terminal and the page alike. All are safe to
 * print. */

static void append_and_free(struct plg_buffer *buffer, char *text)
{
    plg_append_text(buffer, text);
    free(text);
}

static char *count_outcomes(const struct plg_diff *diff, const struct plg_findings *found)
{
    struct plg_buffer text = {0};
    append_and_free(&text, plg_cli_format("%s: %zu same",
                                          plg_has_arrays(diff) ? "Tensors" : "Lines", found->same));
    if (found->tolerated) {
        append_and_free(&text, plg_cli_format(" (%zu within the tolerance)", found->tolerated));
    }
    if (found->differences.count) {
        append_and_free(&text, plg_cli_format(", %zu changed", found->counts[PLG_CHANGED]));
    }
    if (found->differences.count && !plg_has_arrays(diff)) {
        append_and_free(&text,
                        plg_cli_format(", %zu missing, %zu added", found->counts[PLG_MISSING],
                                       found->counts[PLG_ADDED]));
    }
    if (found->undecided) {
        append_and_free(&text, plg_cli_format(", %zu not compared", found->undecided));
    }
    return plg_finish_text(&text);
}

static void note(struct plg_summary_text *summary, char *text)
{
    *PLG_APPEND(&summary->notes) = text;
}

static void note_count(struct plg_summary_text *summary, const char *what, size_t count)
{
    if (count) {
        note(summary, plg_cli_format("%s: %zu", what, count));
    }
}

static const char *cause_of(const struct plg_step *step)
{
    return step->noise ? "noise" : step->cause.text ? step->cause.text : "unknown";
}

static const struct {
    const char *key, *words;
} suspicions[PLG_SUSPICIONS] = {
    [PLG_SWAPPED] = {"swapped", "which may be swapped"},
    [PLG_SKIPPED] = {"skipped", "which the run may lack"},
    [PLG_NOT_COMPARED] = {"not compared", "which could not be compared"}};

static bool partners_stop_at(const struct plg_findings *found, const struct plg_step *step)
{
    return found->layers.rows.items[step->layer].pair.basis == PLG_BY_PLACE && !step->cause.text;
}

/* How sure it is that the bug is at the jump, and not before it. */
enum confidence { UNSURE, LIKELY, SURE };

static enum confidence confidence_in_jump(const struct plg_findings *found)
{
    const struct plg_step *step = found->steps.items;
    const struct plg_stretch *stretch = &found->stretch;
    if (step->first || partners_stop_at(found, step) || !stretch->same_step ||
        found->suspects[PLG_SWAPPED].count || found->suspects[PLG_SKIPPED].count ||
        2 * stretch->unchecked[PLG_BAD] > stretch->earlier[PLG_BAD]) {
        return UNSURE;
    }
    /* Noise can hide an earlier bug, and a cause shows what is wrong, but not where it began. */
    return step->before <= PLG_FLOAT_ROUNDING && !stretch->differs_earlier &&
                   !stretch->unchecked[PLG_GOOD] && !stretch->unchecked[PLG_BAD]
               ? SURE
               : LIKELY;
}

/* Each name comes once. */
static void append_names(struct plg_buffer *text, const struct plg_diff *diff, int side,
                         const struct plg_sequence *lines, size_t most)
{
    struct plg_ids listed = {0};
    for (size_t i = 0; i < lines->count && listed.count <= most; i++) {
        char *name = plg_title_tensor(diff, side, lines->items[i]);
        bool fresh;
        plg_id_of(&listed, plg_hash_text(plg_slice_of(name)), &fresh);
        if (fresh) {
            plg_append_text(text, i ? ", " : "");
            plg_append_text(text, listed.count > most ? "..." : name);
        }
        free(name);
    }
    plg_free_ids(&listed);
}

static void append_suspects(struct plg_buffer *text, const struct plg_diff *diff,
                            const struct plg_findings *found)
{
    enum { MOST_NAMED = 3 };
    const char *lead_in = ", but the bug may be earlier: at ";
    for (int why = 0; why < PLG_SUSPICIONS; why++) {
        const struct plg_sequence *lines = &found->suspects[why];
        if (lines->count) {
            plg_append_text(text, lead_in);
            if (why == PLG_SWAPPED) {
                /* One kernel may have made both, so their partners tell which they are. */
                const struct plg_chart_row *rows = &found->chart.rows.items[found->crossed];
                append_and_free(text, plg_label_layer(diff, &rows[0]));
                plg_append_text(text, " and ");
                append_and_free(text, plg_label_layer(diff, &rows[1]));
            } else {
                append_names(text, diff, plg_side_of(diff, why), lines, MOST_NAMED);
            }
            append_and_free(text, plg_cli_format(", %s", suspicions[why].words));
            lead_in = ", or at ";
        }
    }
}

static void append_stretch(struct plg_buffer *text, const struct plg_diff *diff,
                           const struct plg_findings *found)
{
    const struct plg_stretch *stretch = &found->stretch;
    const struct plg_chart_row *rows = found->chart.rows.items;
    plg_append_text(text, confidence_in_jump(found) == SURE ? " It enters between "
                                                            : " It seems to enter between ");
    append_and_free(text, stretch->after == PLG_NO_ROW
                              ? plg_cli_format("the start")
                              : plg_label_row(diff, &rows[stretch->after]));
    plg_append_text(text, " and ");
    append_and_free(text, stretch->until == found->chart.jump
                              ? plg_cli_format("the mark")
                              : plg_label_row(diff, &rows[stretch->until]));
    plg_append_text(text,
                    stretch->same_step ? "." : "; the two marked tensors may be a step apart.");
    plg_append_text(text, stretch->differs_earlier ? " The runs also differ before the mark." : "");
    for (int side = 0; side < PLG_SIDES; side++) {
        if (stretch->unchecked[side]) {
            append_and_free(
                text, plg_cli_format(" Not compared before the mark: %zu of %zu tensors of %s.",
                                     stretch->unchecked[side], stretch->earlier[side],
                                     diff->runs[side].name));
        }
    }
}

static char *describe_step(const struct plg_diff *diff, const struct plg_findings *found,
                           const struct plg_step *step)
{
    const struct plg_chart_row *row = &found->chart.rows.items[step->row];
    const bool stops = partners_stop_at(found, step);
    struct plg_buffer text = {0};
    plg_append_text(&text, stops         ? "Partners stop at "
                           : step->noise ? "No error stands out from noise. It enters at "
                                         : "The error jumps at ");
    append_and_free(&text, plg_label_row(diff, row));
    append_and_free(&text, step->first ? plg_cli_format(": NMSE %.2g.", step->nmse)
                                       : plg_cli_format(": NMSE %.2g, after at most %.2g.",
                                                        step->nmse, step->before));
    if (step->noise) {
        plg_append_text(
            &text, step->nmse > PLG_EIGHT_BIT_NOISE
                       ? " It is even, but more than 8 bits make: a bug, unless the run has fewer."
                       : " It is even: a bug only if the run is not quantized.");
        return plg_finish_text(&text);
    }
    append_and_free(&text, plg_cli_format(" Cause: %s. ", cause_of(step)));
    if (step->first) {
        plg_append_text(&text, "It is the first tensor compared, so check the input.");
        append_stretch(&text, diff, found);
        return plg_finish_text(&text);
    }
    static const char *const words[] = {
        [UNSURE] = "Unsure: ", [LIKELY] = "Likely: ", [SURE] = "Sure: "};
    const enum confidence confidence = confidence_in_jump(found);
    plg_append_text(&text, words[confidence]);
    plg_append_text(&text, stops                ? "only its place suggests this partner"
                           : confidence == SURE ? "every tensor before it agrees to float rounding"
                           : step->before <= PLG_FLOAT_ROUNDING
                               ? "those compared before it agree to float rounding"
                               : "it stands out from the noise before it");
    append_suspects(&text, diff, found);
    plg_append_text(&text, ".");
    append_stretch(&text, diff, found);
    return plg_finish_text(&text);
}

static void note_unpaired(struct plg_summary_text *summary, const struct plg_diff *diff, int side,
                          const char *which, const struct plg_sequence *lines, size_t most)
{
    if (!lines->count) {
        return;
    }
    struct plg_buffer text = {0};
    append_and_free(&text, plg_cli_format("Tensors of %s %s: %zu (", diff->runs[side].name, which,
                                          lines->count));
    append_names(&text, diff, side, lines, most);
    plg_append_text(&text, ")");
    note(summary, plg_finish_text(&text));
}

static void note_suspects(struct plg_summary_text *summary, const struct plg_diff *diff,
                          const struct plg_findings *found, size_t most)
{
    note_count(summary, "Tensors just before the jump that were not compared, and may hold the bug",
               found->suspects[PLG_NOT_COMPARED].count);
    note_unpaired(summary, diff, PLG_GOOD, "just before the jump, whose steps the run may lack",
                  &found->suspects[PLG_SKIPPED], most);
}

/* These come last, and the very last says where the runs part. */
static void note_steps(struct plg_summary_text *summary, const struct plg_diff *diff,
                       const struct plg_findings *found, size_t most)
{
    const struct plg_chart *chart = &found->chart;
    const struct plg_chart_row *worst = NULL;
    for (size_t i = 0; i < chart->rows.count; i++) {
        worst = chart->rows.items[i].error.nmse > (worst ? worst->error.nmse : 0)
                    ? &chart->rows.items[i]
                    : worst;
    }
    if (!worst) {
        return;
    }
    note_suspects(summary, diff, found, most);
    if (found->parting != PLG_NO_ID) {
        note(summary, plg_cli_format("At position %" PRIu32
                                     " the first tensor is another: the inputs differ from here "
                                     "on, so nothing later is blamed.",
                                     found->parting));
    }
    if (found->harmless.row != PLG_NO_ROW) {
        char *label = plg_label_row(diff, &chart->rows.items[found->harmless.row]);
        note(summary,
             plg_cli_format(
                 "The error at %s does not last, so it is likely harmless: NMSE %.2g. Cause: %s.",
                 label, found->harmless.nmse, cause_of(&found->harmless)));
        free(label);
    }
    if (found->steps.count) {
        note(summary, describe_step(diff, found, found->steps.items));
    } else if (found->only_rounding) {
        note(summary,
             plg_cli_format(
                 "The tensors that were compared agree to float rounding: NMSE at most %.2g.",
                 worst->error.nmse));
    } else if (found->harmless.row == PLG_NO_ROW) {
        char *label = plg_label_row(diff, worst);
        note(summary,
             plg_cli_format(
                 "%s The error is largest at %s: NMSE %.2g.",
                 diff->ordered
                     ? "No step stands out."
                     : "Neither side says in which order the tensors were made, so none is marked.",
                 label, worst->error.nmse));
        free(label);
    }
    /* A verdict with no mark vouches only for what has a partner. */
    const size_t unpaired = found->unpaired[PLG_BAD].count;
    if (unpaired && chart->jump == PLG_NO_ROW) {
        const struct plg_diff_run *run = &diff->runs[PLG_BAD];
        size_t all = 0;
        for (size_t i = 0; i < run->lines.count; i++) {
            all += run->lines.items[i].pairing != PLG_LEFT_OUT;
        }
        char **verdict = &summary->notes.items[summary->notes.count - 1], *start = *verdict;
        *verdict = plg_cli_format("%s Not compared: %zu of %zu tensors of %s.", start, unpaired,
                                  all, run->name);
        free(start);
    }
}

struct plg_summary_text plg_sum_up(const struct plg_diff *diff, const struct plg_findings *found,
                                   size_t most)
{
    struct plg_summary_text summary = {
        .verdict = found->differences.count              ? "The runs differ."
                   : plg_status_of(found) == PLG_TROUBLE ? "Cannot tell."
                   : found->unseen || found->unverified || found->addresses || diff->overtaken ||
                           diff->unlogged
                       ? "The same, as far as the logs show."
                       : "No difference.",
        .counts = count_outcomes(diff, found)};
    for (const struct plg_diff_run *run = diff->runs; run < diff->runs + PLG_SIDES; run++) {
        if (run->restarts) {
            note(&summary,
                 plg_cli_format("%s may hold %" PRIu32
                                " runs, since each appends to its log: the process at line %" PRIu64
                                " is either a second run or a child that starts with the same call",
                                run->name, run->restarts + 1, run->restart_line));
        }
    }
    note_count(&summary, "Pairs made by their values (~)", found->by_value);
    note_count(&summary, "Tensors with padding, compared in their common part", found->padded);
    note_count(&summary, "Tensors whose masked elements were left out", found->masked);
    note_count(&summary, "Rows of a batch that have no partner", (size_t)found->unpaired_rows);
    note_count(&summary, "Addresses, behind which nothing was compared", found->addresses);
    note_count(&summary, "Warnings of calls that were not logged, and so not compared",
               diff->unlogged);
    note_count(&summary, "Calls in another order, in threads that trade work", diff->overtaken);
    note_count(&summary, "Calls that moved to another thread", diff->moved);
    note_count(&summary, "Tensors that came in another order", found->reordered);
    note_count(&summary, "Tensors that agree, but are stored in another way", found->restated);
    note_count(&summary, "Pairs of dumps that could not be compared", found->problems);
    note_count(&summary, "Tensors that passed on their statistics alone", found->unverified);
    note_count(&summary, "Values that the logs do not show, and so were not compared",
               found->unseen);
    for (int side = 0; side < PLG_SIDES; side++) {
        note_unpaired(&summary, diff, side, "with no partner", &found->unpaired[side], most);
    }
    note_count(&summary, "Tensors not compared, as their partners are ambiguous", found->ambiguous);
    for (size_t i = 0; i < diff->doubts.count && i < most; i++) {
        char *doubt = plg_printable(diff->doubts.items[i]);
        note(&summary, plg_cli_format("Ambiguous: %s", doubt));
        free(doubt);
    }
    note_count(&summary, "More names that are ambiguous",
               diff->doubts.count > most ? diff->doubts.count - most : 0);
    note_steps(&summary, diff, found, most);
    return summary;
}

void plg_free_summary(struct plg_summary_text *summary)
{
    plg_free_words(&summary->notes);
    free(summary->counts);
}

/* --- The report's colours. */

#define PLG_BOLD "\033[1m"
#define PLG_RED "\033[31m"
#define PLG_GREEN "\033[32m"
#define PLG_PLAIN "\033[m"
static inline const char *plg_paint(const char *colour)
{
    return plg_cli_colour() ? colour : "";
}

/* --- Prints one difference: its places, its scopes and its fields. */

enum { MAX_SCOPES = 8, MAX_KEY_WIDTH = 40, MAX_SIDE_BY_SIDE = 60 };

static const char *const side_colours[PLG_SIDES] = {PLG_GREEN, PLG_RED};

static void print_and_free(char *text)
{
    fputs(text, stdout);
    free(text);
}

static void print_place(const struct plg_diff *diff, int side, const struct plg_difference *d)
{
    const struct plg_diff_run *run = &diff->runs[side];
    const bool absent = d->pair.lines[side] == PLG_NO_ID;
    const uint32_t index = absent ? d->after : d->pair.lines[side];
    printf("  %s%-4s%s  ", plg_paint(side_colours[side]), plg_side_name(side),
           plg_paint(PLG_PLAIN));
    if (index == PLG_NO_ID) {
        printf("not in %s\n", run->name);
        return;
    }
    const struct plg_diff_line *line = &run->lines.items[index];
    fputs(absent ? "not there after " : "", stdout);
    print_and_free(plg_label_place(diff, side, index));
    if (!run->container) {
        printf("  %s", diff->names.items[line->caller]);
    }
    if (run->threads.count > 1) {
        printf("  %s", diff->names.items[run->threads.items[line->thread].name]);
    }
    puts(absent && index + 1 == run->lines.count ? "  (the log ends there)" : "");
}

/* Innermost first, as in a backtrace. */
static void print_scopes(const struct plg_diff *diff, int side, uint32_t line)
{
    const struct plg_diff_run *run = &diff->runs[side];
    size_t depth = 0;
    while ((line = run->lines.items[line].scope) != PLG_NO_ID) {
        if (depth++ < MAX_SCOPES) {
            printf("  in    %s:%" PRIu64 "  ", run->name, run->lines.items[line].number);
            print_and_free(plg_label_call(diff, side, line, NULL));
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

static void print_changes(const struct plg_comparison *c)
{
    int width = 2;
    for (size_t i = 0; i < c->changes.count; i++) {
        const int length = plg_column_width(c->changes.items[i].key, MAX_KEY_WIDTH);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < c->changes.count; i++) {
        print_change(&c->changes.items[i], width);
    }
    const struct plg_error *error = &c->dumps.error;
    if (c->has_error && c->dumps.worst) {
        printf("    elements that differ: %" PRIu64 " of %" PRIu64 ", most at %s\n", error->beyond,
               error->count, c->dumps.worst);
    }
    if (c->has_error && error->largest > 0) {
        printf("    nmse %.3g, cosine %.6f, largest error %.3g\n", error->nmse, error->cosine,
               error->largest);
    }
}

/* Differences count from 1, and number 0 is the largest jump. */
static void print_difference(const struct plg_diff *diff, const struct plg_difference *difference,
                             size_t number)
{
    const int side = difference->pair.lines[diff->lead] != PLG_NO_ID ? diff->lead : !diff->lead;
    const bool changed = difference->pair.lines[!side] != PLG_NO_ID;
    struct plg_comparison c = {0};
    if (changed) {
        plg_compare(diff, &difference->pair, &c);
    }
    fputs(plg_paint(PLG_BOLD), stdout);
    if (number > 1) {
        printf("Difference %zu: ", number);
    } else {
        fputs(number ? "First difference: " : "Largest jump: ", stdout);
    }
    fputs(!number ? "" : changed ? "changed " : side == PLG_BAD ? "added " : "missing ", stdout);
    print_and_free(plg_label_call(diff, side, difference->pair.lines[side], &c.changes));
    puts(plg_paint(PLG_PLAIN));
    print_place(diff, PLG_GOOD, difference);
    print_place(diff, PLG_BAD, difference);
    print_scopes(diff, side, difference->pair.lines[side]);
    print_changes(&c);
    putchar('\n');
    plg_free_comparison(&c);
}

/* --- Prints the findings: differences, the chart and the summary. */

enum {
    MAX_FUNCTIONS = 20,
    MAX_NAMES = 12,
    MAX_ROWS = 48,
    MAX_LABEL_WIDTH = 56,
    CELLS_PER_TICK = 9
};
enum { CELLS = CELLS_PER_TICK * (PLG_TICKS - 1) };

static bool is_at_jump(const struct plg_chart *chart, const struct plg_difference *difference)
{
    return chart->jump != PLG_NO_ROW &&
           !memcmp(difference->pair.lines, chart->rows.items[chart->jump].pair.lines,
                   sizeof difference->pair.lines);
}

/* Where the error jumps later, the first tensor that differs at all is only the first with noise.
 * So the jump comes first, and other tensors' values are shown only if the user asks for more.
 * So are values that differ by float rounding alone. */
static void print_differences(const struct plg_diff *diff, const struct plg_findings *found,
                              struct plg_report_options options)
{
    const struct plg_chart *chart = &found->chart;
    const bool jump_first = chart->jump != PLG_NO_ROW && found->differences.count &&
                            options.shown && !is_at_jump(chart, found->differences.items);
    if (jump_first) {
        print_difference(diff,
                         &(struct plg_difference){.pair = chart->rows.items[chart->jump].pair}, 0);
    }
    for (size_t i = 0, printed = 0; i < found->differences.count && printed < options.shown; i++) {
        const struct plg_difference *difference = &found->differences.items[i];
        const bool beside_the_point = jump_first
                                          ? difference->only_values || is_at_jump(chart, difference)
                                          : difference->only_values && !difference->restated &&
                                                plg_needs_no_look(diff, found);
        if (options.count_is_given || !beside_the_point) {
            print_difference(diff, difference, i + 1);
            printed++;
        }
    }
}

static void print_bar(const struct plg_diff *diff, const struct plg_chart_row *row)
{
    const struct plg_error *error = &row->error;
    const double reach = round(plg_bar_length(diff->tolerance, error) * (double)CELLS);
    printf("|%s", plg_paint(error->too_large ? PLG_RED : PLG_GREEN));
    for (int cell = 0; cell < CELLS; cell++) {
        putchar(cell >= reach ? ' ' : error->too_large ? '#' : '=');
    }
    printf("%s|", plg_paint(PLG_PLAIN));
    if (row->compared) {
        printf(" %8.2g %9.6f %8.2g", error->nmse, error->cosine, error->largest);
    } else {
        fputs(" not compared", stdout);
    }
}

/* A long label loses its middle, so that the bars stay in line. This frees it. */
static void print_label(char *label, int width)
{
    const size_t length = strlen(label);
    size_t head = length, tail = length;
    if (length > (size_t)width) {
        head = (size_t)width / 2 - 1;
        tail = length - ((size_t)width - head - strlen("..."));
        /* No character of UTF-8 is cut in two. */
        for (; head && (label[head] & 0xc0) == 0x80; head--) {
        }
        for (; (label[tail] & 0xc0) == 0x80; tail++) {
        }
    }
    const int printed =
        printf("  %.*s%s%s", (int)head, label, head < length ? "..." : "", label + tail);
    printf("%*s", width + 3 - printed, "");
    free(label);
}

/* A layer has the label of its first pair, but the marked one has that of the call at which its
 * error enters. */
static char *label_in_chart(const struct plg_diff *diff, const struct plg_findings *found,
                            const struct plg_chart *chart, size_t row)
{
    return chart == &found->chart ? plg_label_row(diff, &chart->rows.items[row])
           : row == chart->jump   ? plg_label_row(diff, &found->chart.rows.items[found->chart.jump])
                                  : plg_label_layer(diff, &chart->rows.items[row]);
}

/* That of the longest label that is shown, or `width` if that is more. */
static int width_of_labels(const struct plg_diff *diff, const struct plg_findings *found,
                           const struct plg_chart *chart, const bool *shown, int width)
{
    for (size_t i = 0; i < chart->rows.count; i++) {
        char *label = shown[i] ? label_in_chart(diff, found, chart, i) : NULL;
        const int length = label ? plg_column_width(label, MAX_LABEL_WIDTH) : 0;
        width = length > width ? length : width;
        free(label);
    }
    return width;
}

static void print_rows(const struct plg_diff *diff, const struct plg_findings *found,
                       const struct plg_chart *chart, const bool *shown, int width)
{
    for (size_t i = 0; i < chart->rows.count;) {
        if (!shown[i]) {
            fputs("  ", stdout);
            print_and_free(plg_fold_rows(chart, shown, &i));
            putchar('\n');
            continue;
        }
        const struct plg_chart_row *row = &chart->rows.items[i];
        print_label(label_in_chart(diff, found, chart, i), width);
        if (chart == &found->chart) {
            print_bar(diff, row);
        } else {
            const struct plg_cells cells = plg_cells_of(found, row);
            printf("|%s| %8.2g", cells.text, row->error.nmse);
        }
        const char *mark = plg_mark_of_row(chart, i++);
        if (*mark) {
            printf("  %s%s%s", plg_paint(PLG_BOLD), mark, plg_paint(PLG_PLAIN));
        }
        putchar('\n');
    }
    putchar('\n');
}

static void print_layers(const struct plg_diff *diff, const struct plg_findings *found, size_t most)
{
    const struct plg_chart *layers = &found->layers;
    bool *shown = plg_choose_rows(layers, most);
    const int width = width_of_labels(diff, found, layers, shown, (int)strlen("position"));
    const struct plg_cells first = plg_cells_of(found, layers->rows.items);
    printf("%sNMSE by layer and position%s (. float rounding, 0 from 1e-10, ... 8 from 0.01, 9 "
           "from 0.1)\n  %*s  ",
           plg_paint(PLG_BOLD), plg_paint(PLG_PLAIN), width, "position");
    for (size_t cell = 0, count = strlen(first.text), step = first.each > 1 ? 8 : 4; cell < count;
         cell += step) {
        printf("%-*zu", cell + step < count ? (int)step : 0, cell * first.each);
    }
    putchar('\n');
    print_rows(diff, found, layers, shown, width);
    free(shown);
}

static void print_chart(const struct plg_diff *diff, const struct plg_findings *found, size_t most)
{
    bool *shown = plg_choose_rows(&found->chart, most);
    const int width = width_of_labels(diff, found, &found->chart, shown, 0);
    const struct plg_chart_scale *scale = plg_scale_of_chart(diff->tolerance);
    printf("%s%s%s (# beyond the tolerance, = within it)\n  %*s ", plg_paint(PLG_BOLD),
           scale->title, plg_paint(PLG_PLAIN), width, "");
    for (int tick = 0; tick < PLG_TICKS - 2; tick++) {
        printf("%-*s", CELLS_PER_TICK, scale->ticks[tick]);
    }
    printf("%-5s%6s %8s %9s %8s\n", scale->ticks[PLG_TICKS - 2], scale->ticks[PLG_TICKS - 1],
           "nmse", "cosine", "largest");
    print_rows(diff, found, &found->chart, shown, width);
    free(shown);
}

/* In the order of their first differences. */
static void print_functions(const struct plg_diff *diff, const struct plg_findings *found)
{
    size_t rows = 0;
    bool *printed = plg_filled(diff->name_ids.count, sizeof *printed, 0);
    puts("  changed  missing    added  function: keys");
    for (size_t i = 0; i < found->differences.count; i++) {
        const struct plg_function_tally *tally =
            plg_tally_of(diff, found, &found->differences.items[i]);
        if (!printed[tally - found->functions] && rows++ < MAX_FUNCTIONS) {
            printf("%9zu%9zu%9zu  %s", tally->counts[PLG_CHANGED], tally->counts[PLG_MISSING],
                   tally->counts[PLG_ADDED], diff->names.items[tally - found->functions]);
            for (size_t k = 0; k < tally->key_count; k++) {
                printf("%s %s", k ? "" : ":",
                       k < PLG_KEYS_SHOWN ? diff->names.items[tally->keys[k]] : "...");
            }
            putchar('\n');
        }
        printed[tally - found->functions] = true;
    }
    free(printed);
    if (rows > MAX_FUNCTIONS) {
        printf("  and %zu more\n", rows - MAX_FUNCTIONS);
    }
}

void plg_print_report(const struct plg_diff *diff, const struct plg_findings *found,
                      struct plg_report_options options)
{
    print_differences(diff, found, options);
    const size_t most_rows = options.shown > MAX_ROWS ? options.shown : MAX_ROWS;
    const bool by_position = found->positions > 1 && (found->differences.count || found->tolerated);
    if (by_position) {
        print_layers(diff, found, most_rows);
    }
    if (found->chart.rows.count > found->problems && (!by_position || options.shown > MAX_ROWS)) {
        print_chart(diff, found, most_rows);
    }
    struct plg_summary_text summary =
        plg_sum_up(diff, found, options.shown > MAX_NAMES ? options.shown : MAX_NAMES);
    printf("%s%s%s %s\n", plg_paint(PLG_BOLD), summary.verdict, plg_paint(PLG_PLAIN),
           summary.counts);
    if (found->differences.count && found->functions) {
        print_functions(diff, found);
    }
    for (size_t i = 0; i < summary.notes.count; i++) {
        puts(summary.notes.items[i]);
    }
    plg_free_summary(&summary);
}

/* --- JSON. docs/tool-diff-tensors.md describes it. */

static void print_name(const char *key, const struct plg_diff *diff, int side, uint32_t line)
{
    char *name = plg_name_in_json(diff, side, line);
    printf("\"%s\": \"%s\"", key, name);
    free(name);
}

static void print_tensor(const struct plg_diff *diff, int side, uint32_t line)
{
    print_name("name", diff, side, line);
    if (!diff->runs[side].container) {
        printf(", \"line\": %" PRIu64, diff->runs[side].lines.items[line].number);
    }
}

/* JSON has no infinity, so that is written as a very large number. */
static void print_pair(const struct plg_diff *diff, const struct plg_findings *found,
                       const struct plg_chart_row *row, double nmse)
{
    static const char *const bases[] = {[PLG_BY_ALIGNMENT] = "order",
                                        [PLG_BY_NAME] = "name",
                                        [PLG_BY_VALUE] = "value",
                                        [PLG_BY_PLACE] = "place"};
    print_tensor(diff, PLG_BAD, row->pair.lines[PLG_BAD]);
    fputs(", ", stdout);
    print_name("partner", diff, PLG_GOOD, row->pair.lines[PLG_GOOD]);
    printf(", \"by\": \"%s\"", bases[row->pair.basis]);
    if (found->positions > 1) {
        printf(", \"position\": %" PRIu32, row->position);
    }
    printf(", \"nmse\": %.6g", fmin(nmse, 1e308));
}

static void print_confidence(const struct plg_diff *diff, const struct plg_findings *found)
{
    static const char *const words[] = {[UNSURE] = "unsure", [LIKELY] = "likely", [SURE] = "sure"};
    printf(", \"confidence\": \"%s\"", words[confidence_in_jump(found)]);
    const size_t ends[] = {found->stretch.after, found->stretch.until};
    for (int end = 0; end < 2; end++) {
        if (ends[end] != PLG_NO_ROW) {
            const struct plg_chart_row *row = &found->chart.rows.items[ends[end]];
            printf(", \"%s\": {", end ? "until" : "after");
            print_pair(diff, found, row, row->error.nmse);
            putchar('}');
        }
    }
    fputs(", \"suspects\": [", stdout);
    const char *separator = "";
    for (int why = 0; why < PLG_SUSPICIONS; why++) {
        const int side = plg_side_of(diff, why);
        for (size_t i = 0; i < found->suspects[why].count; i++) {
            printf("%s{", separator);
            print_tensor(diff, side, found->suspects[why].items[i]);
            printf(", \"side\": \"%s\", \"why\": \"%s\"}", plg_side_name(side),
                   suspicions[why].key);
            separator = ", ";
        }
    }
    putchar(']');
}

void plg_print_json(const struct plg_diff *diff, const struct plg_findings *found)
{
    const int status = plg_status_of(found);
    printf("{\"verdict\": \"%s\",\n \"steps\": [", status == PLG_TROUBLE ? "cannot tell"
                                                   : status              ? "differs"
                                                   : found->tolerated    ? "within tolerance"
                                                                         : "same");
    for (size_t i = 0; i < found->steps.count; i++) {
        const struct plg_step *step = &found->steps.items[i];
        fputs(i ? ",\n  {" : "{", stdout);
        print_pair(diff, found, &found->chart.rows.items[step->row], step->nmse);
        printf(", \"before\": %.6g, \"cause\": \"%s\"", step->before, cause_of(step));
        if (step->row == found->chart.jump) {
            print_confidence(diff, found);
        }
        putchar('}');
    }
    fputs("],\n \"tensors\": [", stdout);
    const char *separator = "";
    for (size_t i = 0; i < found->chart.rows.count; i++) {
        const struct plg_chart_row *row = &found->chart.rows.items[i];
        if (row->compared && row->pair.basis != PLG_BY_PLACE) {
            printf("%s{", separator);
            print_pair(diff, found, row, row->error.nmse);
            putchar('}');
            separator = ",\n  ";
        }
    }
    const struct {
        const char *key;
        size_t count;
    } unseen[] = {{"addresses", found->addresses},
                  {"values", found->unseen},
                  {"statistics_only", found->unverified},
                  {"not_compared", found->problems},
                  {"unpaired_good", found->unpaired[PLG_GOOD].count},
                  {"unpaired_bad", found->unpaired[PLG_BAD].count},
                  {"unpaired_rows", (size_t)found->unpaired_rows},
                  {"ambiguous", found->ambiguous},
                  {"padded", found->padded},
                  {"masked", found->masked},
                  {"order", diff->overtaken},
                  {"unlogged_calls", diff->unlogged}};
    fputs("],\n \"unseen\": {", stdout);
    separator = "";
    for (size_t i = 0; i < sizeof unseen / sizeof *unseen; i++) {
        if (unseen[i].count) {
            printf("%s\"%s\": %zu", separator, unseen[i].key, unseen[i].count);
            separator = ", ";
        }
    }
    putchar('}');
    if (found->parting != PLG_NO_ID) {
        printf(",\n \"inputs_differ_from\": %" PRIu32, found->parting);
    }
    puts("}");
}
