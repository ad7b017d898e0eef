#include "tool/diff/dumps.h"

#include "os/paths.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Elements in the wrong order have an NMSE of about 1 or more. */
#define NMSE_OF_DISORDER 0.25

/* Looks under `directory` for ever shorter ends of the path. */
static char *find_under(struct plg_slice directory, const char *path)
{
    for (const char *end = path; end && *end; end = strchr(end + 1, '/')) {
        char *candidate =
            plg_cli_format("%.*s/%s", (int)directory.length, directory.text, end + (*end == '/'));
        struct plg_file_status facts;
        if (plg_tool_stat(candidate, &facts)) {
            return candidate;
        }
        free(candidate);
    }
    return NULL;
}

/* A file near the log comes before the logged path, which a later run may have used again. */
static char *find_dump(const struct plg_diff_run *run, const char *value)
{
    char *logged = plg_unquoted(value);
    const size_t lead = (size_t)(plg_last_part(run->path) - run->path);
    char *found =
        run->dumps ? plg_cli_format("%s/%s", run->dumps, plg_last_part(logged))
                   : find_under(lead ? (struct plg_slice){run->path, lead - 1} : plg_slice_of("."),
                                logged);
    if (!found) {
        return logged;
    }
    free(logged);
    return found;
}

static char *open_side(struct plg_dumps *dumps, int side, const struct plg_diff_run *run,
                       uint32_t line, const struct plg_logged_tensor *tensor)
{
    struct plg_array dump = {0};
    const struct plg_array *array = &dump;
    if (run->container) {
        array = &run->arrays.items[line];
        dumps->places[side] = plg_place_of_array(run, line);
    } else if (tensor->file) {
        dumps->places[side] = dump.path = find_dump(run, tensor->file);
    } else {
        return plg_cli_format("%s:%" PRIu64 " names no dump%s%s", run->name,
                              run->lines.items[line].number, tensor->error ? ": " : "",
                              tensor->error ? tensor->error : "");
    }
    const char *problem = plg_open_array(&dumps->readers[side], array);
    return problem ? plg_cli_format("%s: %s", dumps->places[side], problem) : NULL;
}

static void find_layouts(const char *layouts[PLG_SIDES], const struct plg_diff *diff,
                         const struct plg_logged_tensor tensors[PLG_SIDES])
{
    for (int side = 0; side < PLG_SIDES; side++) {
        const char *logged = tensors[side].layout;
        layouts[side] = logged && plg_is_layout(logged) ? logged : diff->runs[side].layout;
    }
}

static char *match_dumps(struct plg_dumps *dumps, const char *const layouts[PLG_SIDES])
{
    const struct plg_array_format *const formats[] = {&dumps->readers[PLG_GOOD].format,
                                                      &dumps->readers[PLG_BAD].format};
    dumps->fit = plg_match_shapes(&dumps->match, formats, layouts);
    if (dumps->fit == PLG_FITS) {
        return NULL;
    }
    char *good = plg_shape_text(formats[PLG_GOOD]), *bad = plg_shape_text(formats[PLG_BAD]);
    const char *hint = dumps->fit != PLG_NEEDS_LAYOUT ? ""
                       : !layouts[PLG_GOOD] == !layouts[PLG_BAD]
                           ? "; to transpose them, give --good-layout and --bad-layout"
                       : layouts[PLG_BAD] ? "; to transpose them, give --good-layout"
                                          : "; to transpose them, give --bad-layout";
    char *problem =
        plg_cli_format("%s and %s have different shapes, %s and %s%s", dumps->places[PLG_GOOD],
                       dumps->places[PLG_BAD], good, bad, hint);
    free(good);
    free(bad);
    return problem;
}

char *plg_open_dumps(struct plg_dumps *dumps, const struct plg_diff *diff,
                     const uint32_t lines[PLG_SIDES],
                     const struct plg_logged_tensor tensors[PLG_SIDES])
{
    *dumps = (struct plg_dumps){.readers = {{.input = -1}, {.input = -1}}};
    for (int side = 0; side < PLG_SIDES; side++) {
        char *problem = open_side(dumps, side, &diff->runs[side], lines[side], &tensors[side]);
        if (problem) {
            return problem;
        }
    }
    if (!plg_has_arrays(diff) &&
        plg_is_same_file(&dumps->readers[PLG_GOOD].facts, &dumps->readers[PLG_BAD].facts)) {
        return plg_cli_format("both runs name the same file, %s; give each run its own dump_dir",
                              dumps->places[PLG_GOOD]);
    }
    const char *layouts[PLG_SIDES];
    find_layouts(layouts, diff, tensors);
    return match_dumps(dumps, layouts);
}

char *plg_read_dumps(struct plg_dumps *dumps, plg_piece_taker *take, void *user)
{
    int side = 0;
    const char *problem = plg_read_pieces(dumps->readers, &dumps->match, take, user, &side);
    return problem ? plg_cli_format("%s: %s", dumps->places[side], problem) : NULL;
}

void plg_close_dumps(struct plg_dumps *dumps)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        plg_close_array(&dumps->readers[side]);
        free(dumps->places[side]);
    }
}

/* The index is in the bad array's shape. */
static char *describe_worst(const struct plg_dumps *dumps, const struct plg_measurement *m)
{
    uint64_t index[PLG_ARRAY_MAX_RANK] = {0};
    for (int a = 0; a < dumps->match.rank; a++) {
        const struct plg_shared_axis *axis = &dumps->match.axes[a];
        index[axis->dimension] = plg_index_along(axis, m->worst_position);
    }
    char text[21 * PLG_ARRAY_MAX_RANK + 1] = "", *out = text;
    for (int d = 0; d < dumps->readers[PLG_BAD].format.rank; d++) {
        out += sprintf(out, "%s%" PRIu64, d ? "," : "", index[d]);
    }
    return plg_cli_format("[%s]: %s -> %s", text, m->worst_values[PLG_GOOD],
                          m->worst_values[PLG_BAD]);
}

static char *check_hash(struct plg_dumps *dumps, int side, const struct plg_diff_run *run,
                        const struct plg_logged_tensor *tensor)
{
    struct plg_array_reader *reader = &dumps->readers[side];
    const char *problem = reader->hashes ? plg_hash_array(reader) : NULL;
    if (problem) {
        return plg_cli_format("%s: %s", dumps->places[side], problem);
    }
    if (tensor->hash && tensor->file_is_hashed &&
        (strlen(tensor->hash) < strlen("xxh3:") ||
         strtoull(tensor->hash + strlen("xxh3:"), NULL, 16) != reader->hash)) {
        return plg_cli_format("%s does not have the hash in %s, so it is of another run",
                              dumps->places[side], run->name);
    }
    return NULL;
}

static char *measure_dumps(struct plg_dump_result *result, struct plg_dumps *dumps,
                           const struct plg_diff *diff,
                           const struct plg_logged_tensor tensors[PLG_SIDES])
{
    struct plg_array_reader *good = &dumps->readers[PLG_GOOD], *bad = &dumps->readers[PLG_BAD];
    struct plg_measurement measurement = {.tolerance = diff->tolerance};
    good->hashes = tensors[PLG_GOOD].hash != NULL;
    bad->hashes = tensors[PLG_BAD].hash != NULL;
    char *problem = plg_read_dumps(dumps, plg_measure_piece, &measurement);
    for (int side = 0; side < PLG_SIDES && !problem; side++) {
        problem = check_hash(dumps, side, &diff->runs[side], &tensors[side]);
    }
    if (problem) {
        return problem;
    }
    result->error = plg_error_of(&measurement);
    if (dumps->match.fits_either && plg_has_arrays(diff) && result->error.nmse > NMSE_OF_DISORDER) {
        const char *layouts[PLG_SIDES];
        find_layouts(layouts, diff, tensors);
        const int side = layouts[PLG_GOOD] ? PLG_BAD : PLG_GOOD;
        return plg_cli_format("%s may have its channels first or last; give --%s-layout",
                              dumps->places[side], plg_side_name(side));
    }
    result->worst = measurement.beyond ? describe_worst(dumps, &measurement) : NULL;
    result->transposed = dumps->match.transposed;
    result->same_bytes = good->hashes && bad->hashes && good->hash == bad->hash &&
                         good->format.dtype == bad->format.dtype;
    return NULL;
}

void plg_compare_dumps(struct plg_dump_result *result, const struct plg_diff *diff,
                       const uint32_t lines[PLG_SIDES],
                       const struct plg_logged_tensor tensors[PLG_SIDES])
{
    struct plg_dumps dumps;
    result->problem = plg_open_dumps(&dumps, diff, lines, tensors);
    if (!result->problem) {
        result->problem = measure_dumps(result, &dumps, diff, tensors);
    }
    for (int side = 0; side < PLG_SIDES && dumps.fit == PLG_DOES_NOT_FIT; side++) {
        result->shapes[side] = plg_shape_text(&dumps.readers[side].format);
    }
    plg_close_dumps(&dumps);
}

void plg_clear_dump_result(struct plg_dump_result *result)
{
    free(result->problem);
    free(result->worst);
    free(result->shapes[PLG_GOOD]);
    free(result->shapes[PLG_BAD]);
    *result = (struct plg_dump_result){0};
}
