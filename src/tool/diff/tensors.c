#include "tool/diff/tensors.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/line.h"
#include "tool/reader/signature.h"

#include <stdlib.h>
#include <string.h>

/* Moves a text that may be NULL to where it lasts. */
static const char *keep(struct plg_diff *diff, char *text)
{
    if (!text) {
        return NULL;
    }
    const uint32_t id = plg_name_id(diff, plg_slice_of(text));
    free(text);
    return diff->names.items[id];
}

/* The name without an ending such as -2, or NULL if it has none. */
static char *without_number(const char *name, uint64_t *number)
{
    const char *dash = strrchr(name, '-');
    if (!dash || !dash[1] || dash[1 + strspn(dash + 1, "0123456789")]) {
        return NULL;
    }
    *number = strtoull(dash + 1, NULL, 10);
    return plg_cli_format("%.*s", (int)(dash - name), name);
}

/* A rule may be for an array's whole name, or for that without its number: the earlier one holds.
 */
static void name_array(struct plg_diff *diff, struct plg_name_rules *rules,
                       struct plg_named_tensor *t)
{
    t->own_name = diff->runs[t->side].arrays.items[t->line].name;
    char *stem = without_number(t->own_name, &t->number), *name;
    if (stem && plg_find_name_rule(rules, t->side, stem) <
                    plg_find_name_rule(rules, t->side, t->own_name)) {
        char *renamed = plg_apply_name_rules(rules, t->side, stem);
        name = renamed ? plg_cli_format("%s%s", renamed, t->own_name + strlen(stem)) : NULL;
        free(renamed);
    } else {
        name = plg_apply_name_rules(rules, t->side, t->own_name);
    }
    free(stem);
    t->stem = name ? keep(diff, without_number(name, &t->number)) : NULL;
    t->name = keep(diff, name);
}

static uint64_t hash_arguments(const struct plg_buffer *signature,
                               const struct plg_logged_tensor *tensor)
{
    uint64_t hash = 0;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        if (field.topic == PLG_TOPIC_ARGUMENT && !plg_member_of(tensor, field.key) &&
            !plg_has_fraction(field.value)) {
            hash += plg_hash_field(&field);
        }
    }
    return hash;
}

/* Against arrays, only dumps take part, and one with no name has its function's, as its file does.
 */
static void name_line(struct plg_diff *diff, struct plg_name_rules *rules,
                      struct plg_named_tensor *t, struct plg_buffer *signature)
{
    plg_fetch_signature(diff, t->side, t->line, signature);
    const struct plg_logged_tensor tensor = plg_tensor_in(signature);
    if (plg_has_arrays(diff) ? !tensor.file && !tensor.error : !tensor.name) {
        return;
    }
    const uint32_t operation = plg_signature_at(diff, t->side, t->line)->operation;
    t->own_name = keep(
        diff,
        plg_unquoted(tensor.name ? tensor.name
                                 : diff->names.items[diff->operations.items[operation].function]));
    t->name = keep(diff, plg_apply_name_rules(rules, t->side, t->own_name));
    t->arguments = hash_arguments(signature, &tensor);
}

static void find_places(const struct plg_diff *diff, int side, struct plg_named_tensor *tensors,
                        size_t count)
{
    const struct plg_diff_run *run = &diff->runs[side];
    uint64_t *in_scopes = plg_filled(run->lines.count, sizeof *in_scopes, 0);
    uint64_t *in_threads = plg_filled(run->threads.count, sizeof *in_threads, 0);
    for (uint32_t i = 0; i < run->lines.count; i++) {
        const struct plg_diff_line *line = &run->lines.items[i];
        if (line->scope != PLG_NO_ID) {
            in_scopes[i] = plg_hash_more(in_scopes[line->scope],
                                         plg_signature_at(diff, side, line->scope)->outline);
        }
        if (line->pairing == PLG_BY_ALIGNMENT) {
            in_threads[line->thread] =
                plg_hash_more(in_threads[line->thread], plg_signature_at(diff, side, i)->outline);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const struct plg_diff_line *line = &run->lines.items[tensors[i].line];
        tensors[i].place =
            line->scope != PLG_NO_ID ? in_scopes[tensors[i].line] : in_threads[line->thread];
    }
    free(in_scopes);
    free(in_threads);
}

struct plg_named_tensors plg_list_named_tensors(struct plg_diff *diff, struct plg_name_rules *rules)
{
    struct plg_named_tensors list = {0};
    struct plg_buffer signature = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct plg_diff_run *run = &diff->runs[side];
        const size_t first = list.count;
        for (uint32_t i = 0; i < run->lines.count; i++) {
            struct plg_named_tensor tensor = {.side = side, .line = i};
            if (run->container) {
                name_array(diff, rules, &tensor);
            } else if (run->lines.items[i].has_values) {
                name_line(diff, rules, &tensor, &signature);
            }
            if (tensor.name) {
                *PLG_APPEND(&list) = tensor;
                run->lines.items[i].pairing = PLG_BY_NAME;
            } else if (tensor.own_name || plg_has_arrays(diff)) {
                run->lines.items[i].pairing = PLG_LEFT_OUT;
            }
        }
        if (!plg_has_arrays(diff) && list.count > first) {
            find_places(diff, side, list.items + first, list.count - first);
        }
    }
    free(signature.text);
    return list;
}

static struct plg_diff_line *line_of(const struct plg_diff *diff, const struct plg_named_tensor *t)
{
    return &diff->runs[t->side].lines.items[t->line];
}

static int order_tensors(const void *left, const void *right)
{
    const struct plg_named_tensor *a = left, *b = right;
    return a->key != b->key     ? PLG_ORDER(a->key, b->key)
           : a->side != b->side ? PLG_ORDER(a->side, b->side)
                                : PLG_ORDER(a->line, b->line);
}

void plg_sort_into_groups(const struct plg_diff *diff, struct plg_named_tensors *tensors)
{
    size_t kept = 0;
    for (size_t i = 0; i < tensors->count; i++) {
        const struct plg_diff_line *line = line_of(diff, &tensors->items[i]);
        if (line->partner == PLG_NO_ID && line->pairing == PLG_BY_NAME) {
            tensors->items[kept++] = tensors->items[i];
        }
    }
    tensors->count = kept;
    if (kept) {
        qsort(tensors->items, kept, sizeof *tensors->items, order_tensors);
    }
}

bool plg_next_group(const struct plg_named_tensors *tensors, size_t *at, struct plg_group *group)
{
    if (*at == tensors->count) {
        return false;
    }
    const struct plg_named_tensor *first = &tensors->items[*at];
    *group = (struct plg_group){0};
    for (; *at < tensors->count && tensors->items[*at].key == first->key; ++*at) {
        group->counts[tensors->items[*at].side]++;
    }
    group->items[PLG_GOOD] = first;
    group->items[PLG_BAD] = first + group->counts[PLG_GOOD];
    return true;
}

void plg_pair_tensors(struct plg_diff *diff, const struct plg_named_tensor *good,
                      const struct plg_named_tensor *bad)
{
    line_of(diff, good)->partner = bad->line;
    line_of(diff, bad)->partner = good->line;
}

bool plg_has_several_threads(const struct plg_diff *diff, const struct plg_group *group)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct plg_named_tensor *items = group->items[side];
        for (size_t i = 1; i < group->counts[side]; i++) {
            if (line_of(diff, &items[i])->thread != line_of(diff, items)->thread) {
                return true;
            }
        }
    }
    return false;
}

bool plg_has_several_names(const struct plg_group *group, int side)
{
    const struct plg_named_tensor *items = group->items[side];
    for (size_t i = 1; i < group->counts[side]; i++) {
        if (strcmp(items[i].own_name, items->own_name) != 0) {
            return true;
        }
    }
    return false;
}

void plg_give_up_on(struct plg_diff *diff, const struct plg_group *group, char *reason)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        for (size_t i = 0; i < group->counts[side]; i++) {
            struct plg_diff_line *line = line_of(diff, &group->items[side][i]);
            line->pairing = line->partner == PLG_NO_ID ? PLG_AMBIGUOUS : PLG_BY_NAME;
        }
    }
    *PLG_APPEND(&diff->doubts) = reason;
}
