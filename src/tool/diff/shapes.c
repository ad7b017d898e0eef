#include "tool/diff/shapes.h"

#include "text/slice.h"
#include "tool/base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Layouts have several letters for one thing: n, b and o are all the outermost count. */
static char usual_letter(char letter)
{
    static const char letters[] = "gnbodcfihywxt", usual[] = "gnnndccchhwwt";
    const char *found = strchr(letters, plg_lower(letter));
    return usual[found ? (size_t)(found - letters) : strlen(usual)];
}

bool plg_is_layout(const char *text)
{
    for (const char *at = text; *at; at++) {
        for (const char *earlier = text; earlier < at; earlier++) {
            if (usual_letter(*earlier) == usual_letter(*at)) {
                return false;
            }
        }
        if (!usual_letter(*at)) {
            return false;
        }
    }
    return *text != '\0';
}

/* One array's dimensions, without those of extent 1. Their steps are all under PLG_GOOD. */
struct outline {
    struct plg_shared_axis axes[PLG_ARRAY_MAX_RANK];
    int rank;
    bool has_layout;
};

static void outline_of(struct outline *outline, const struct plg_array_format *format,
                       const char *layout)
{
    const size_t rank = (size_t)format->rank;
    if (layout && strlen(layout) == rank + 1 && usual_letter(*layout) == 'n') {
        layout++;
    }
    *outline =
        (struct outline){.has_layout = layout && strlen(layout) == rank && plg_is_layout(layout)};
    for (int d = 0; d < format->rank; d++) {
        uint64_t step = 1;
        for (int other = 0; other < format->rank; other++) {
            step *= (format->fortran_order ? other < d : other > d) ? format->shape[other] : 1;
        }
        if (format->shape[d] != 1) {
            outline->axes[outline->rank++] =
                (struct plg_shared_axis){format->shape[d],
                                         {step},
                                         d,
                                         (char)(outline->has_layout ? usual_letter(layout[d]) : 0)};
        }
    }
}

enum rule { BY_POSITION, BY_LETTER, BY_EXTENT };

static bool match_axes(struct plg_match *match, const struct outline *good,
                       const struct outline *bad, enum rule rule)
{
    bool taken[PLG_ARRAY_MAX_RANK] = {false};
    *match = (struct plg_match){.rank = bad->rank};
    for (int b = 0; b < bad->rank; b++) {
        struct plg_shared_axis axis = bad->axes[b];
        int g = 0;
        while (g < good->rank && (taken[g] || good->axes[g].extent != axis.extent ||
                                  (rule == BY_POSITION && g != b) ||
                                  (rule == BY_LETTER && good->axes[g].letter != axis.letter))) {
            g++;
        }
        if (g == good->rank) {
            return false;
        }
        taken[g] = true;
        axis.steps[PLG_BAD] = axis.steps[PLG_GOOD];
        axis.steps[PLG_GOOD] = good->axes[g].steps[PLG_GOOD];
        if (!axis.letter) {
            axis.letter = good->axes[g].letter;
        }
        match->axes[b] = axis;
    }
    return good->rank == bad->rank;
}

/* Whether the channels come last, and moving them before the height and width keeps the shape. */
static bool could_be_channels_first(const struct plg_match *match)
{
    const struct plg_shared_axis *last = match->axes + match->rank - 1;
    int spatial = 0;
    for (const struct plg_shared_axis *axis = match->axes; axis < last; axis++) {
        if (axis->letter && strchr("dhw", axis->letter)) {
            if (axis->extent != last->extent) {
                return false;
            }
            spatial++;
        }
    }
    return spatial && last->letter == 'c';
}

enum plg_fit plg_match_shapes(struct plg_match *match,
                              const struct plg_array_format *const formats[PLG_SIDES],
                              const char *const layouts[PLG_SIDES])
{
    struct outline good, bad;
    outline_of(&good, formats[PLG_GOOD], layouts[PLG_GOOD]);
    outline_of(&bad, formats[PLG_BAD], layouts[PLG_BAD]);
    if (good.has_layout && bad.has_layout) {
        const bool fits = match_axes(match, &good, &bad, BY_LETTER);
        match->transposed = strcmp(layouts[PLG_GOOD], layouts[PLG_BAD]) != 0;
        return fits ? PLG_FITS : PLG_DOES_NOT_FIT;
    }
    if (match_axes(match, &good, &bad, BY_POSITION)) {
        match->fits_either = match->rank > 1 && could_be_channels_first(match);
        return PLG_FITS;
    }
    return match_axes(match, &good, &bad, BY_EXTENT) ? PLG_NEEDS_LAYOUT : PLG_DOES_NOT_FIT;
}

char *plg_shape_text(const struct plg_array_format *format)
{
    char text[21 * PLG_ARRAY_MAX_RANK + 1] = "scalar", *out = text;
    for (int d = 0; d < format->rank; d++) {
        out += sprintf(out, "%s%" PRIu64, d ? "x" : "", format->shape[d]);
    }
    return plg_cli_format("%s", text);
}
