/* Pairs tensors by their names. */
#include "os/tool.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/elements.h"
#include "tool/diff/pairing.h"
#include "tool/diff/runs.h"
#include "tool/reader/signature.h"

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- The file of --names. Each line is a rule: a good name, and then the bad name that it goes
 * with. What a * or ? stands for in the first is put for the same one, by count, in the second. */

struct plg_name_rule {
    char *patterns[PLG_SIDES]; /* a rule that leaves tensors out has one pattern, in both */
    bool leaves_out, used;
    size_t line;
};

static size_t count_wildcards(const char *pattern)
{
    size_t count = 0;
    for (; *pattern; pattern++) {
        count += *pattern == '*' || *pattern == '?';
    }
    return count;
}

static bool is_separator(struct plg_slice rest)
{
    return plg_is_space(*rest.text) || strchr(",;=", *rest.text) ||
           plg_starts_with(rest, plg_slice_of("->"));
}

/* Takes the next name, which may be in quotes. It is empty at the end of the line or a comment. */
static struct plg_slice take_name(struct plg_slice *rest)
{
    while (rest->length && is_separator(*rest)) {
        *rest = plg_slice_from(*rest, *rest->text == '-' ? strlen("->") : 1);
    }
    struct plg_slice name = {rest->text, 0};
    if (!rest->length || *rest->text == '#') {
        return name;
    }
    if (*rest->text == '"') {
        *rest = plg_slice_from(*rest, 1);
        return plg_take_until(rest, '"');
    }
    for (; rest->length && !is_separator(*rest); name.length++) {
        *rest = plg_slice_from(*rest, 1);
    }
    return name;
}

static void add_rule(struct plg_name_rules *rules, struct plg_slice text, size_t line)
{
    struct plg_slice names[PLG_SIDES];
    names[PLG_GOOD] = take_name(&text);
    names[PLG_BAD] = take_name(&text);
    const bool more = take_name(&text).length;
    if (!names[PLG_GOOD].length && !names[PLG_BAD].length && !more) {
        return;
    }
    if (!names[PLG_GOOD].length || !names[PLG_BAD].length || more) {
        plg_cli_die("%s:%zu: a line has two names, the good one and the bad one; put a name with "
                    "spaces in double quotes",
                    rules->path, line);
    }
    struct plg_name_rule *rule = PLG_APPEND(rules);
    *rule = (struct plg_name_rule){.line = line};
    for (int side = 0; side < PLG_SIDES; side++) {
        const bool none = plg_equal(names[side], plg_slice_of("-"));
        const struct plg_slice name = names[none ? !side : side];
        rule->patterns[side] = plg_cli_format("%.*s", (int)name.length, name.text);
        rule->leaves_out |= none;
    }
    if (count_wildcards(rule->patterns[PLG_BAD]) > count_wildcards(rule->patterns[PLG_GOOD])) {
        plg_cli_die("%s:%zu: the bad name has more wildcards than the good one", rules->path, line);
    }
}

void plg_read_name_rules(struct plg_name_rules *rules, const char *path)
{
    struct plg_buffer all = {0};
    if (!plg_append_file(&all, path)) {
        plg_cli_die("%s: %s", path, strerror(errno));
    }
    struct plg_slice rest = plg_contents(&all);
    if (memchr(rest.text, '\0', rest.length)) {
        plg_cli_die("%s is not UTF-8 text", path);
    }
    rules->path = path;
    for (size_t line = 1; rest.length; line++) {
        const struct plg_slice mark = plg_slice_of("\xef\xbb\xbf");
        const char end = memchr(rest.text, '\n', rest.length) ? '\n' : '\r';
        rest = plg_slice_from(rest, plg_starts_with(rest, mark) ? mark.length : 0);
        add_rule(rules, plg_take_until(&rest, end), line);
    }
    free(all.text);
}

/* The name must match the good pattern. Each * takes as little as lets the rest match. */
static char *rename_by(const struct plg_name_rule *rule, const char *name)
{
    struct plg_buffer out = {0};
    const char *from = rule->patterns[PLG_GOOD];
    for (const char *to = rule->patterns[PLG_BAD]; *to; to++) {
        struct plg_slice part = {to, 1};
        if (*to == '*' || *to == '?') {
            const size_t literal = strcspn(from, "*?");
            from += literal;
            part = (struct plg_slice){name + literal, *from++ == '?'};
            while (
                !plg_matches_pattern(plg_slice_of(from), plg_slice_of(part.text + part.length))) {
                part.length++;
            }
            name = part.text + part.length;
        }
        plg_append(&out, part);
    }
    return plg_finish_text(&out);
}

/* The index of the first rule for a tensor of this side, or the count of rules. */
static size_t find_name_rule(const struct plg_name_rules *rules, int side, const char *name)
{
    size_t i = 0;
    while (i < rules->count &&
           !plg_matches_pattern(plg_slice_of(rules->items[i].patterns[side]), plg_slice_of(name))) {
        i++;
    }
    return i;
}

/* The bad name that a tensor of this side goes by, for the caller to free. NULL if a rule leaves
 * it out. */
static char *apply_name_rules(struct plg_name_rules *rules, int side, const char *name)
{
    const size_t i = find_name_rule(rules, side, name);
    if (i == rules->count || (side == PLG_BAD && !rules->items[i].leaves_out)) {
        return plg_cli_format("%s", name);
    }
    rules->items[i].used = true;
    return rules->items[i].leaves_out ? NULL : rename_by(&rules->items[i], name);
}

void plg_warn_of_unused_rules(const struct plg_name_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (!rules->items[i].used) {
            plg_cli_warn("%s:%zu: '%s' is the rule for no %stensor", rules->path,
                         rules->items[i].line, rules->items[i].patterns[PLG_GOOD],
                         rules->items[i].leaves_out ? "" : "good ");
        }
    }
}

void plg_free_name_rules(struct plg_name_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].patterns[PLG_GOOD]);
        free(rules->items[i].patterns[PLG_BAD]);
    }
    free(rules->items);
}

/* --- The tensors that pair by name, of both sides in one list, and that list in groups. */

struct named_tensor {
    int side;
    uint32_t line;
    const char *own_name; /* as its side has it */
    const char *name;     /* after the rules of --names */
    /* An array named q-2 may be the third q. If so, these are "q" and 2. */
    const char *stem;
    uint64_t number;
    uint64_t place;     /* a hash of its scopes, or else of what its thread did besides */
    uint64_t arguments; /* a hash of the line's other arguments, without fractions */
    uint64_t key;       /* what it is grouped by */
};

struct named_tensors PLG_LIST(struct named_tensor);

/* The tensors of each side that have one key, in the order of their lines. */
struct group {
    const struct named_tensor *items[PLG_SIDES];
    size_t counts[PLG_SIDES];
};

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
static void name_array(struct plg_diff *diff, struct plg_name_rules *rules, struct named_tensor *t)
{
    t->own_name = diff->runs[t->side].arrays.items[t->line].name;
    char *stem = without_number(t->own_name, &t->number), *name;
    if (stem &&
        find_name_rule(rules, t->side, stem) < find_name_rule(rules, t->side, t->own_name)) {
        char *renamed = apply_name_rules(rules, t->side, stem);
        name = renamed ? plg_cli_format("%s%s", renamed, t->own_name + strlen(stem)) : NULL;
        free(renamed);
    } else {
        name = apply_name_rules(rules, t->side, t->own_name);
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
static void name_line(struct plg_diff *diff, struct plg_name_rules *rules, struct named_tensor *t,
                      struct plg_buffer *signature)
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
    t->name = keep(diff, apply_name_rules(rules, t->side, t->own_name));
    t->arguments = hash_arguments(signature, &tensor);
}

static void find_places(const struct plg_diff *diff, int side, struct named_tensor *tensors,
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

/* Marks the lines that pair by name, or are left out. The names last as long as `diff`. */
static struct named_tensors list_named_tensors(struct plg_diff *diff, struct plg_name_rules *rules)
{
    struct named_tensors list = {0};
    struct plg_buffer signature = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct plg_diff_run *run = &diff->runs[side];
        const size_t first = list.count;
        for (uint32_t i = 0; i < run->lines.count; i++) {
            struct named_tensor tensor = {.side = side, .line = i};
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

static struct plg_diff_line *line_of(const struct plg_diff *diff, const struct named_tensor *t)
{
    return &diff->runs[t->side].lines.items[t->line];
}

static int order_tensors(const void *left, const void *right)
{
    const struct named_tensor *a = left, *b = right;
    return a->key != b->key     ? PLG_ORDER(a->key, b->key)
           : a->side != b->side ? PLG_ORDER(a->side, b->side)
                                : PLG_ORDER(a->line, b->line);
}

/* Drops the tensors that have a partner, and sorts the rest by their keys. */
static void sort_into_groups(const struct plg_diff *diff, struct named_tensors *tensors)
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

/* Gives the group at `*at`, which starts as 0, and moves on. False at the end. */
static bool next_group(const struct named_tensors *tensors, size_t *at, struct group *group)
{
    if (*at == tensors->count) {
        return false;
    }
    const struct named_tensor *first = &tensors->items[*at];
    *group = (struct group){0};
    for (; *at < tensors->count && tensors->items[*at].key == first->key; ++*at) {
        group->counts[tensors->items[*at].side]++;
    }
    group->items[PLG_GOOD] = first;
    group->items[PLG_BAD] = first + group->counts[PLG_GOOD];
    return true;
}

static void pair_tensors(struct plg_diff *diff, const struct named_tensor *good,
                         const struct named_tensor *bad)
{
    line_of(diff, good)->partner = bad->line;
    line_of(diff, bad)->partner = good->line;
}

static bool has_several_threads(const struct plg_diff *diff, const struct group *group)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct named_tensor *items = group->items[side];
        for (size_t i = 1; i < group->counts[side]; i++) {
            if (line_of(diff, &items[i])->thread != line_of(diff, items)->thread) {
                return true;
            }
        }
    }
    return false;
}

/* Whether a side's tensors had several names before the rules. */
static bool has_several_names(const struct group *group, int side)
{
    const struct named_tensor *items = group->items[side];
    for (size_t i = 1; i < group->counts[side]; i++) {
        if (strcmp(items[i].own_name, items->own_name) != 0) {
            return true;
        }
    }
    return false;
}

/* Marks those with no partner as ambiguous, and keeps the reason, which it will free. */
static void give_up_on(struct plg_diff *diff, const struct group *group, char *reason)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        for (size_t i = 0; i < group->counts[side]; i++) {
            struct plg_diff_line *line = line_of(diff, &group->items[side][i]);
            line->pairing = line->partner == PLG_NO_ID ? PLG_AMBIGUOUS : PLG_BY_NAME;
        }
    }
    *PLG_APPEND(&diff->doubts) = reason;
}

/* --- Two logs: tensors pair by name and occurrence, whatever their order. */

/* What tensors of one name must also share. A pass pairs a group only if that leaves no choice. */
enum { SAME_PLACE = 1, SAME_ARGUMENTS = 2 };
static const int passes[] = {SAME_PLACE | SAME_ARGUMENTS, SAME_PLACE, SAME_ARGUMENTS};

static void group_by(const struct plg_diff *diff, struct named_tensors *tensors, int likeness)
{
    for (size_t i = 0; i < tensors->count; i++) {
        struct named_tensor *t = &tensors->items[i];
        t->key = plg_hash_more(plg_hash_more(plg_hash_text(plg_slice_of(t->name)),
                                             likeness & SAME_PLACE ? t->place : 0),
                               likeness & SAME_ARGUMENTS ? t->arguments : 0);
    }
    sort_into_groups(diff, tensors);
}

static uint64_t exact_hash(const struct plg_diff *diff, const struct named_tensor *t)
{
    return plg_signature_at(diff, t->side, t->line)->exact;
}

/* With counts that differ, the lines that are the same at either end show where the extra ones
 * are. Returns whether there was a choice of the rest, which are paired from the first. */
static bool pair_in_order(struct plg_diff *diff, const struct group *group)
{
    const struct named_tensor *good = group->items[PLG_GOOD], *bad = group->items[PLG_BAD];
    size_t start = 0, good_end = group->counts[PLG_GOOD], bad_end = group->counts[PLG_BAD];
    while (start < good_end && start < bad_end &&
           exact_hash(diff, &good[start]) == exact_hash(diff, &bad[start])) {
        start++;
    }
    while (start < good_end && start < bad_end &&
           exact_hash(diff, &good[good_end - 1]) == exact_hash(diff, &bad[bad_end - 1])) {
        pair_tensors(diff, &good[--good_end], &bad[--bad_end]);
    }
    for (size_t i = 0; i < good_end && i < bad_end; i++) {
        pair_tensors(diff, &good[i], &bad[i]);
    }
    return good_end != bad_end && start < good_end && start < bad_end;
}

/* Between threads, order means nothing. Equal lines pair, and so does a last one on each side. */
static void pair_across_threads(struct plg_diff *diff, const struct group *group)
{
    struct plg_keyed *keyed[PLG_SIDES];
    uint32_t counts[PLG_SIDES], left[PLG_SIDES] = {0}, last[PLG_SIDES] = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        counts[side] = (uint32_t)group->counts[side];
        keyed[side] = plg_filled(counts[side], sizeof **keyed, 0xff);
        for (uint32_t i = 0; i < counts[side]; i++) {
            keyed[side][i].key = exact_hash(diff, &group->items[side][i]);
        }
    }
    plg_pair_by_key(keyed, counts);
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t i = 0; i < counts[side]; i++) {
            if (keyed[side][i].partner == PLG_NO_ID) {
                left[side]++;
                last[side] = i;
            } else if (side == PLG_GOOD) {
                pair_tensors(diff, &group->items[PLG_GOOD][i],
                             &group->items[PLG_BAD][keyed[side][i].partner]);
            }
        }
        free(keyed[side]);
    }
    if (left[PLG_GOOD] == 1 && left[PLG_BAD] == 1) {
        pair_tensors(diff, &group->items[PLG_GOOD][last[PLG_GOOD]],
                     &group->items[PLG_BAD][last[PLG_BAD]]);
    } else if (left[PLG_GOOD] && left[PLG_BAD]) {
        give_up_on(diff, group,
                   plg_cli_format("several threads log '%s', and no argument or scope tells "
                                  "which is which",
                                  group->items[PLG_BAD]->name));
    }
}

static void pair_the_rest(struct plg_diff *diff, const struct group *group)
{
    const char *name = group->items[PLG_BAD]->name;
    if (has_several_names(group, PLG_GOOD)) {
        give_up_on(diff, group, plg_cli_format("several good names go with '%s'", name));
    } else if (has_several_threads(diff, group)) {
        pair_across_threads(diff, group);
    } else if (pair_in_order(diff, group)) {
        *PLG_APPEND(&diff->doubts) = plg_cli_format(
            "the good run has %zu of '%s' and the bad run %zu; they were paired from the first",
            group->counts[PLG_GOOD], name, group->counts[PLG_BAD]);
    }
}

static void pair_logs(struct plg_diff *diff, struct named_tensors *tensors)
{
    struct group group;
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes; pass++) {
        group_by(diff, tensors, passes[pass]);
        for (size_t at = 0; next_group(tensors, &at, &group);) {
            if (group.counts[PLG_GOOD] == group.counts[PLG_BAD] &&
                !has_several_threads(diff, &group) && !has_several_names(&group, PLG_GOOD)) {
                pair_in_order(diff, &group);
            }
        }
    }
    group_by(diff, tensors, 0);
    for (size_t at = 0; next_group(tensors, &at, &group);) {
        if (group.counts[PLG_GOOD] && group.counts[PLG_BAD]) {
            pair_the_rest(diff, &group);
        }
    }
}

/* --- A side is arrays, each of which has one name. So q-2 may stand for the third tensor q. */

/* In a folder, names are compared as they would be in the name of a dump's file. */
static uint64_t hash_name(const struct plg_diff *diff, const char *name)
{
    enum { FILE_NAME_MAX = 128 };
    bool has_files = false;
    for (const struct plg_diff_run *run = diff->runs; run < diff->runs + PLG_SIDES; run++) {
        has_files |= run->container == PLG_FOLDER || run->container == PLG_NPY_FILE;
    }
    char plain[FILE_NAME_MAX];
    size_t length = 0;
    for (; has_files && name[length] && length < sizeof plain; length++) {
        plain[length] = (char)(plg_is_word(name[length]) ? name[length] : '_');
    }
    return plg_hash_text(has_files ? (struct plg_slice){plain, length} : plg_slice_of(name));
}

/* The number in an array's name counts occurrences if the other side has the name without it, and
 * its own side has not. Sets each tensor's key, and its number to its occurrence. */
static void read_numbers(const struct plg_diff *diff, struct named_tensors *tensors)
{
    struct plg_ids ids = {0};
    struct name_use {
        bool has_name[PLG_SIDES], has_plain_name[PLG_SIDES];
        uint64_t logged;
    } *uses = plg_filled(2 * tensors->count, sizeof *uses, 0);
    for (size_t i = 0; i < tensors->count; i++) {
        struct named_tensor *t = &tensors->items[i];
        t->key = hash_name(diff, t->name);
        struct name_use *use = &uses[plg_id_of(&ids, t->key, NULL)];
        use->has_name[t->side] = true;
        use->has_plain_name[t->side] |= !t->stem;
        t->number = diff->runs[t->side].container ? t->number : use->logged++;
    }
    for (size_t i = 0; i < tensors->count; i++) {
        struct named_tensor *t = &tensors->items[i];
        const uint64_t stem = t->stem ? hash_name(diff, t->stem) : 0;
        const struct name_use *use = t->stem ? &uses[plg_id_of(&ids, stem, NULL)] : NULL;
        if (use && use->has_name[!t->side] && !use->has_plain_name[t->side]) {
            t->key = stem;
            t->name = t->stem;
        } else if (diff->runs[t->side].container) {
            t->stem = NULL;
            t->number = 0;
        }
    }
    free(uses);
    plg_free_ids(&ids);
}

static bool repeats_a_number(const struct group *group, int side)
{
    struct plg_ids seen = {0};
    bool fresh = true;
    for (size_t i = 0; i < group->counts[side] && fresh; i++) {
        plg_id_of(&seen, plg_hash_more(0, group->items[side][i].number), &fresh);
    }
    plg_free_ids(&seen);
    return !fresh;
}

/* NULL, or why there is a choice, for the caller to free. */
static char *doubt_about(const struct plg_diff *diff, const struct group *group)
{
    const char *name = group->items[PLG_BAD]->name;
    if (has_several_threads(diff, group)) {
        return plg_cli_format("several threads dump '%s', so its order means nothing", name);
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct named_tensor *first = group->items[side];
        if (diff->runs[side].container ? repeats_a_number(group, side)
                                       : has_several_names(group, side)) {
            return plg_cli_format("several %s names go with '%s'", plg_side_name(side), name);
        }
        if (diff->runs[side].container && group->counts[side] == 1 && !first->stem &&
            group->counts[!side] > 1) {
            return plg_cli_format("the array '%s' could be any of %zu tensors; name it '%s-0' for "
                                  "the first, and so on",
                                  first->own_name, group->counts[!side], first->own_name);
        }
    }
    return NULL;
}

/* One tensor goes with several of its name if they are its rows, as the steps of a decoder are of
 * one batch. Returns whether they are. */
static bool pair_rows(struct plg_diff *diff, const struct group *group, int side)
{
    const struct named_tensor *batch = group->items[side], *steps = group->items[!side];
    struct plg_view view;
    if (group->counts[side] != 1 || group->counts[!side] < 2 || !diff->runs[!side].ordered ||
        has_several_threads(diff, group) || !plg_view_tensor(&view, diff, side, batch->line) ||
        view.rank < 2 || view.extents[0] < group->counts[!side]) {
        return false;
    }
    const size_t first_view = diff->views.count, first_pair = diff->pairs.count;
    const struct plg_view rows = *PLG_APPEND(&diff->views) = plg_cut_into_rows(&view, 0);
    uint32_t row = 0;
    bool fit = true;
    for (size_t i = 0; i < group->counts[!side] && fit; i++) {
        fit = plg_view_tensor(&view, diff, !side, steps[i].line);
        if (fit && view.rank > 1 && plg_row_size(&view) != plg_row_size(&rows)) {
            view = plg_cut_into_rows(&view, 0);
        }
        fit = fit && plg_row_size(&view) == plg_row_size(&rows) && plg_views_fit(&view, &rows);
        *PLG_APPEND(&diff->views) = view;
        for (uint32_t own = 0; fit && own < view.row_count; own++) {
            struct plg_pair *pair = PLG_APPEND(&diff->pairs);
            pair->basis = PLG_BY_NAME;
            pair->lines[side] = batch->line;
            pair->lines[!side] = steps[i].line;
            pair->views[side] = (uint32_t)first_view + 1;
            pair->views[!side] = (uint32_t)diff->views.count;
            pair->rows[side] = row++;
            pair->rows[!side] = own;
        }
    }
    if (!fit || row != rows.row_count) {
        diff->views.count = first_view;
        diff->pairs.count = first_pair;
        return false;
    }
    line_of(diff, batch)->pairing = PLG_IN_VIEWS;
    for (size_t i = 0; i < group->counts[!side]; i++) {
        line_of(diff, &steps[i])->pairing = PLG_IN_VIEWS;
    }
    return true;
}

/* Whether the shapes leave a question that the values may answer. */
static bool needs_values(const struct plg_diff *diff, uint32_t good, uint32_t bad)
{
    struct plg_dumps dumps;
    free(plg_open_dumps(&dumps, diff, &(struct plg_pair){.lines = {good, bad}}));
    plg_close_dumps(&dumps);
    return dumps.fit != PLG_FITS || dumps.match.fits_either;
}

static void pair_occurrences(struct plg_diff *diff, const struct group *group, bool only_sure)
{
    /* The good ones get their own indices as ids. */
    struct plg_ids ids = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        for (const struct named_tensor *t = group->items[side];
             t < group->items[side] + group->counts[side]; t++) {
            bool fresh;
            const uint32_t id = plg_id_of(&ids, plg_hash_more(0, t->number), &fresh);
            if (!fresh &&
                !(only_sure && needs_values(diff, group->items[PLG_GOOD][id].line, t->line))) {
                pair_tensors(diff, &group->items[PLG_GOOD][id], t);
            }
        }
    }
    plg_free_ids(&ids);
}

/* Names come first where they are sure. One array against several tensors of its name is not: a
 * reference often has the logits of the last token alone. */
static void pair_arrays(struct plg_diff *diff, struct named_tensors *tensors, bool only_sure)
{
    struct group group;
    sort_into_groups(diff, tensors);
    for (size_t at = 0; next_group(tensors, &at, &group);) {
        if (!group.counts[PLG_GOOD] || !group.counts[PLG_BAD] ||
            (only_sure &&
             (pair_rows(diff, &group, PLG_GOOD) || pair_rows(diff, &group, PLG_BAD)))) {
            continue;
        }
        char *doubt = doubt_about(diff, &group);
        if (doubt && !only_sure) {
            give_up_on(diff, &group, doubt);
            continue;
        }
        const int few = group.counts[PLG_BAD] < group.counts[PLG_GOOD];
        const bool one_for_many =
            group.counts[few] == 1 && group.counts[!few] > 1 && !group.items[few]->number;
        if (!doubt && !(only_sure && one_for_many)) {
            pair_occurrences(diff, &group, only_sure);
        }
        free(doubt);
    }
}

void plg_pair_by_name(struct plg_diff *diff, struct plg_name_rules *rules)
{
    struct named_tensors tensors = list_named_tensors(diff, rules);
    if (!plg_has_arrays(diff)) {
        pair_logs(diff, &tensors);
    } else if ((diff->runs[PLG_GOOD].container == PLG_NPY_FILE ||
                diff->runs[PLG_BAD].container == PLG_NPY_FILE) &&
               tensors.count == PLG_SIDES && tensors.items[0].side != tensors.items[1].side) {
        pair_tensors(diff, &tensors.items[0], &tensors.items[1]);
    } else {
        read_numbers(diff, &tensors);
        pair_arrays(diff, &tensors, true);
        plg_pair_by_value(diff);
        pair_arrays(diff, &tensors, false);
    }
    free(tensors.items);
}

/* --- Writing the pairs down. */

static void write_name(FILE *file, const struct named_tensor *t, bool numbered, const char *end)
{
    putc('"', file);
    for (const char *at = t->own_name; *at; at++) {
        putc(strchr("\"\r\n", *at) ? '?' : *at, file);
    }
    if (numbered) {
        fprintf(file, "-%" PRIu64, t->number);
    }
    fprintf(file, "\"%s", end);
}

/* A name that comes several times in a log gets its number. A tensor whose rows have a partner each
 * is given that of its first row, and the values find the others again. */
bool plg_write_names(struct plg_diff *diff, const struct plg_pair *pairs, size_t count,
                     const char *path)
{
    FILE *file = plg_tool_open_file(path, true);
    if (!file) {
        plg_cli_warn("%s: %s", path, strerror(errno));
        return false;
    }
    struct named_tensor *named[PLG_SIDES];
    struct plg_buffer signature = {0};
    struct plg_ids names = {0}, written = {0};
    uint64_t *totals = plg_filled(
        diff->runs[PLG_GOOD].lines.count + diff->runs[PLG_BAD].lines.count, sizeof *totals, 0);
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct plg_diff_run *run = &diff->runs[side];
        named[side] = plg_filled(run->lines.count, sizeof **named, 0);
        for (uint32_t i = 0; i < run->lines.count; i++) {
            struct named_tensor *t = &named[side][i];
            *t = (struct named_tensor){.side = side, .line = i};
            if (run->container) {
                t->own_name = run->arrays.items[i].name;
            } else if (run->lines.items[i].has_values) {
                name_line(diff, &(struct plg_name_rules){0}, t, &signature);
            }
            if (t->own_name) {
                t->key = plg_id_of(
                    &names, plg_hash_more(plg_hash_text(plg_slice_of(t->own_name)), (uint64_t)side),
                    NULL);
                t->number = totals[t->key]++;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        const struct plg_pair *pair = &pairs[i];
        const struct named_tensor *good = &named[PLG_GOOD][pair->lines[PLG_GOOD]],
                                  *bad = &named[PLG_BAD][pair->lines[PLG_BAD]];
        bool fresh = false;
        if (good->own_name && bad->own_name) {
            plg_id_of(&written, plg_hash_more(0, good->key), &fresh);
        }
        if (fresh && strcmp(good->own_name, bad->own_name) != 0) {
            /* A rule for a log's name cannot tell its occurrences apart. */
            const bool by_number = diff->runs[PLG_GOOD].container && totals[bad->key] > 1;
            fputs(by_number || totals[good->key] == totals[bad->key] ? "" : "# ", file);
            write_name(file, good, false, " ");
            write_name(file, bad, by_number, "\n");
        }
    }
    free(named[PLG_GOOD]);
    free(named[PLG_BAD]);
    free(totals);
    free(signature.text);
    plg_free_ids(&names);
    plg_free_ids(&written);
    return plg_close_written(file, path);
}
