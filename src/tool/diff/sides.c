#include "tool/diff/sides.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/array.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* By the numbers in two names alone, so that conv1 < relu2 < conv10. */
static int order_numbers(const char *a, const char *b)
{
    for (;;) {
        a += strcspn(a, DIGITS);
        b += strcspn(b, DIGITS);
        if (!*a || !*b) {
            return PLG_ORDER(*a != '\0', *b != '\0');
        }
        const unsigned long long x = strtoull(a, NULL, 10), y = strtoull(b, NULL, 10);
        if (x != y) {
            return PLG_ORDER(x, y);
        }
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
    }
}

static int order_arrays(const void *left, const void *right)
{
    const struct plg_array *a = left, *b = right;
    const int by_numbers = order_numbers(a->name, b->name);
    return by_numbers ? by_numbers : strcmp(a->name, b->name);
}

/* Whether sorted names each have numbers of their own. */
static bool are_numbered(const struct plg_array_list *arrays)
{
    for (size_t i = 0; i < arrays->count; i++) {
        if (!order_numbers(i ? arrays->items[i - 1].name : "", arrays->items[i].name)) {
            return false;
        }
    }
    return true;
}

static bool load_arrays(struct plg_diff_run *run)
{
    if (!plg_list_arrays(&run->arrays, run->path, run->container)) {
        return false;
    }
    if (run->container != PLG_NPZ_FILE) {
        qsort(run->arrays.items, run->arrays.count, sizeof *run->arrays.items, order_arrays);
    }
    while (run->lines.count < run->arrays.count) {
        *PLG_APPEND(&run->lines) = (struct plg_diff_line){
            .scope = PLG_NO_ID, .partner = PLG_NO_ID, .has_values = true, .has_dump = true};
    }
    return true;
}

static bool has_any_dump(const struct plg_diff_run *run)
{
    for (uint32_t i = 0; i < run->lines.count; i++) {
        if (run->lines.items[i].has_dump) {
            return true;
        }
    }
    plg_cli_warn("%s names no dump to compare with arrays; use PARAMLOG_DUMP, and set "
                 "PARAMLOG_DUMP_DIR",
                 run->name);
    return false;
}

/* How well a side shows the order in which its tensors were made; 0 if not at all. */
static int order_shown_by(const struct plg_diff_run *run)
{
    return !run->container ? 3 : run->container == PLG_NPZ_FILE ? 2 : are_numbered(&run->arrays);
}

bool plg_load_sides(struct plg_diff *diff)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        struct plg_diff_run *run = &diff->runs[side];
        run->container = strcmp(run->path, "-") ? plg_container_of(run->path) : PLG_NO_ARRAYS;
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        struct plg_diff_run *run = &diff->runs[side];
        if (run->container
                ? !load_arrays(run)
                : !plg_load_run(diff, side) || (plg_has_arrays(diff) && !has_any_dump(run))) {
            return false;
        }
    }
    plg_free_ids(&diff->signature_ids);
    const int good = order_shown_by(&diff->runs[PLG_GOOD]),
              bad = order_shown_by(&diff->runs[PLG_BAD]);
    diff->lead = good > bad ? PLG_GOOD : PLG_BAD;
    diff->ordered = good || bad;
    return true;
}
