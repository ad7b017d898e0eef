#include "tool/diff/dumps.h"

#include "os/tool.h"
#include "tensor/xxh3.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/diff/runs.h"
#include "tool/diff/tolerance.h"
#include "tool/reader/npy.h"
#include "tool/reader/value.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct source {
    char *path;
    FILE *file;
    struct plg_file_facts facts;
    struct plg_npy npy;
    struct plg_xxh3 hasher;
    uint64_t hash;
};

/* Looks under `directory` for ever shorter ends of the path. */
static char *find_under(struct plg_slice directory, const char *path)
{
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        char *candidate =
            plg_cli_format("%.*s/%s", (int)directory.length, directory.text, end + (*end == '/'));
        struct plg_file_facts facts;
        if (plg_tool_look_up(candidate, &facts)) {
            return candidate;
        }
        free(candidate);
    }
    return NULL;
}

/* A file near the log comes before the logged path, which a later run may have used again. */
static char *find_dump(const struct plg_diff_run *run, const char *value)
{
    char *room = plg_cli_format("%s", value);
    const struct plg_slice text = plg_text_of(plg_slice_of(value), room);
    char *logged =
        plg_cli_format("%.*s", text.length ? (int)text.length : 1, text.length ? text.text : ".");
    const char *slash = strrchr(run->path, '/'), *name = strrchr(logged, '/');
    char *found =
        run->dumps ? plg_cli_format("%s/%s", run->dumps, name ? name + 1 : logged)
                   : find_under(slash ? (struct plg_slice){run->path, (size_t)(slash - run->path)}
                                      : plg_slice_of("."),
                                logged);
    free(room);
    if (!found) {
        return logged;
    }
    free(logged);
    return found;
}

static const char *open_source(struct source *source)
{
    if (!plg_tool_look_up(source->path, &source->facts)) {
        return strerror(errno);
    }
    if (!source->facts.regular) {
        return "it is no .npy file";
    }
    source->file = fopen(source->path, "rb");
    plg_start_xxh3(&source->hasher, NULL);
    return source->file ? plg_npy_start(&source->npy, source->file) : strerror(errno);
}

static const char *read_piece(struct source *source)
{
    struct plg_npy *npy = &source->npy;
    const char *problem = plg_npy_read(npy);
    if (!problem && npy->left) {
        plg_add_xxh3(&source->hasher, npy->bytes, npy->piece * npy->item_size);
    } else if (!problem) {
        source->hash = plg_finish_xxh3(&source->hasher, npy->bytes, npy->piece * npy->item_size);
    }
    return problem;
}

static double error_at(const struct plg_npy *good, const struct plg_npy *bad, size_t i)
{
    const double a = good->values[i], b = bad->values[i];
    /* Integers may have more digits than a double. */
    if (good->type_letter != 'f' && good->type_letter == bad->type_letter) {
        const uint64_t x = good->codes[i], y = bad->codes[i];
        return (double)((good->type_letter == 'i' ? (int64_t)x > (int64_t)y : x > y) ? x - y
                                                                                     : y - x);
    }
    return a == b || (isnan(a) && isnan(b)) ? 0
           : isfinite(a) && isfinite(b)     ? fabs(a - b)
                                            : HUGE_VAL;
}

struct element {
    uint64_t index, codes[PLG_SIDES];
    double error, values[PLG_SIDES];
};

static void compare_piece(struct plg_tolerance tolerance, const struct plg_npy *good,
                          const struct plg_npy *bad, struct plg_error *error, struct element *worst)
{
    for (size_t i = 0; i < good->piece; i++) {
        const double size = error_at(good, bad, i), magnitude = fabs(good->values[i]);
        error->scale = magnitude > error->scale && isfinite(magnitude) ? magnitude : error->scale;
        error->largest = size > error->largest ? size : error->largest;
        if (plg_within(tolerance, size, magnitude)) {
            continue;
        }
        error->beyond++;
        if (size > worst->error) {
            *worst = (struct element){error->count + i,
                                      {good->codes[i], bad->codes[i]},
                                      size,
                                      {good->values[i], bad->values[i]}};
        }
    }
    error->count += good->piece;
}

static void describe_worst(const struct source *sources, const struct element *worst,
                           struct plg_error *error)
{
    const struct plg_npy *good = &sources[PLG_GOOD].npy;
    char *out = plg_put(error->index, "[");
    uint64_t step = good->count;
    for (int d = 0; d < good->rank; d++) {
        step /= good->shape[d];
        out += sprintf(out, "%s%" PRIu64, d ? "," : "", worst->index / step % good->shape[d]);
    }
    *plg_put(out, "]") = '\0';
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct plg_npy *npy = &sources[side].npy;
        char *text = error->values[side];
        const size_t room = sizeof error->values[side];
        if (npy->type_letter == 'f') {
            snprintf(text, room, "%.*g", npy->item_size == 8 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
                     worst->values[side]);
        } else if (npy->type_letter == 'i') {
            snprintf(text, room, "%" PRId64, (int64_t)worst->codes[side]);
        } else {
            snprintf(text, room, "%" PRIu64, worst->codes[side]);
        }
    }
}

/* Takes a step on each side, and returns the first problem. */
static char *on_both(struct source *sources, const char *(*step)(struct source *))
{
    for (int side = 0; side < PLG_SIDES; side++) {
        const char *problem = step(&sources[side]);
        if (problem) {
            return plg_cli_format("%s: %s", sources[side].path, problem);
        }
    }
    return NULL;
}

static char *compare_sources(struct plg_tolerance tolerance, struct source *sources,
                             struct plg_error *error)
{
    char *problem = on_both(sources, open_source);
    if (problem) {
        return problem;
    }
    const struct source *good = &sources[PLG_GOOD], *bad = &sources[PLG_BAD];
    if (plg_is_same_file(&good->facts, &bad->facts)) {
        return plg_cli_format("both runs name the same file, %s; give each run its own dump_dir",
                              good->path);
    }
    if (good->npy.rank != bad->npy.rank ||
        memcmp(good->npy.shape, bad->npy.shape, sizeof good->npy.shape) != 0) {
        return plg_cli_format("%s and %s have different shapes", good->path, bad->path);
    }
    struct element worst = {0};
    do {
        if ((problem = on_both(sources, read_piece))) {
            return problem;
        }
        compare_piece(tolerance, &good->npy, &bad->npy, error, &worst);
    } while (good->npy.left);
    error->same_bytes = good->hash == bad->hash && good->npy.type_letter == bad->npy.type_letter;
    if (error->beyond) {
        describe_worst(sources, &worst, error);
    }
    return NULL;
}

char *plg_compare_dumps(const struct plg_diff *diff, const struct plg_logged_dump dumps[PLG_SIDES],
                        struct plg_error *error)
{
    struct source *sources = plg_filled(PLG_SIDES, sizeof *sources, 0);
    for (int side = 0; side < PLG_SIDES; side++) {
        sources[side].path = find_dump(&diff->runs[side], dumps[side].path);
    }
    char *problem = compare_sources(diff->tolerance, sources, error);
    for (int side = 0; side < PLG_SIDES; side++) {
        const char *hash = dumps[side].hash;
        if (!problem && hash && strtoull(hash + strlen("xxh3:"), NULL, 16) != sources[side].hash) {
            problem = plg_cli_format("%s does not have the hash in %s, so it is of another run",
                                     sources[side].path, diff->runs[side].name);
        }
        if (sources[side].file) {
            fclose(sources[side].file);
        }
        free(sources[side].path);
    }
    free(sources);
    return problem;
}
