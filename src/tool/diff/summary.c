#include "tool/diff/summary.h"

#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/chart.h"
#include "tool/diff/label.h"

#include <stdlib.h>

static void append_and_free(struct plg_buffer *buffer, char *text)
{
    plg_append_text(buffer, text);
    free(text);
}

static char *finish(struct plg_buffer *buffer)
{
    *plg_reserve(buffer, 1) = '\0';
    return buffer->text;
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
    return finish(&text);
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

/* The tensors between a row and the last one that was compared. */
static size_t count_unseen_before(const struct plg_diff *diff, const struct plg_chart *chart,
                                  size_t row)
{
    const uint32_t end = chart->rows.items[row].lines[diff->lead];
    while (row && !chart->rows.items[row - 1].compared) {
        row--;
    }
    size_t count = 0;
    for (uint32_t i = row ? chart->rows.items[row - 1].lines[diff->lead] + 1 : 0; i < end; i++) {
        count += diff->runs[diff->lead].lines.items[i].has_dump;
    }
    return count;
}

static void note_jump(struct plg_summary_text *summary, const struct plg_diff *diff,
                      const struct plg_findings *found)
{
    const struct plg_chart *chart = &found->chart;
    const bool jumps = chart->jump != PLG_NO_JUMP;
    const size_t row = jumps ? chart->jump : chart->steepest;
    if (chart->rows.count < 2 || !found->differences.count) {
        return;
    }
    if (!diff->ordered) {
        note(summary, plg_cli_format("Neither side says in which order the tensors were made, so "
                                     "none is marked."));
    }
    if (row == PLG_NO_JUMP) {
        return;
    }
    char *label = plg_label_row(diff, &chart->rows.items[row]);
    note(summary,
         plg_cli_format("%s %s: NMSE %.2g, after at most %.2g",
                        jumps ? "The error jumps at"
                              : "No error stands out from noise. It rises most at",
                        label, chart->rows.items[row].error.nmse, chart->rows.items[row].before));
    free(label);
    if (jumps) {
        note_count(summary, "Tensors just before it that were not compared",
                   count_unseen_before(diff, chart, row));
    }
}

static void note_unpaired(struct plg_summary_text *summary, const struct plg_diff *diff, int side,
                          const struct plg_sequence *lines, size_t most)
{
    if (!lines->count) {
        return;
    }
    struct plg_buffer text = {0};
    append_and_free(&text, plg_cli_format("Tensors of %s with no partner: %zu (",
                                          diff->runs[side].name, lines->count));
    for (size_t i = 0; i < lines->count && i < most; i++) {
        plg_append_text(&text, i ? ", " : "");
        append_and_free(&text, plg_name_tensor(diff, side, lines->items[i]));
    }
    plg_append_text(&text, lines->count > most ? ", ...)" : ")");
    note(summary, finish(&text));
}

struct plg_summary_text plg_sum_up(const struct plg_diff *diff, const struct plg_findings *found,
                                   size_t most)
{
    struct plg_summary_text summary = {
        .verdict = found->differences.count              ? "The runs differ."
                   : plg_status_of(found) == PLG_TROUBLE ? "Cannot tell."
                   : found->unseen || found->unverified  ? "The same, as far as the logs show."
                                                         : "No difference.",
        .counts = count_outcomes(diff, found)};
    note_jump(&summary, diff, found);
    note_count(&summary, "Calls that moved to another thread", diff->moved);
    note_count(&summary, "Tensors that came in another order", found->reordered);
    note_count(&summary, "Tensors that agree, but are stored in another way", found->restated);
    note_count(&summary, "Pairs of dumps that could not be compared", found->problems);
    note_count(&summary, "Tensors that passed on their statistics alone", found->unverified);
    note_count(&summary, "Values that the logs do not show, and so were not compared",
               found->unseen);
    for (int side = 0; side < PLG_SIDES; side++) {
        note_unpaired(&summary, diff, side, &found->unpaired[side], most);
    }
    note_count(&summary, "Tensors not compared, as their partners are ambiguous", found->ambiguous);
    for (size_t i = 0; i < diff->doubts.count && i < most; i++) {
        char *doubt = plg_printable(diff->doubts.items[i]);
        note(&summary, plg_cli_format("Ambiguous: %s", doubt));
        free(doubt);
    }
    note_count(&summary, "More names that are ambiguous",
               diff->doubts.count > most ? diff->doubts.count - most : 0);
    return summary;
}

void plg_free_summary(struct plg_summary_text *summary)
{
    for (size_t i = 0; i < summary->notes.count; i++) {
        free(summary->notes.items[i]);
    }
    free((void *)summary->notes.items);
    free(summary->counts);
}
