#include "tool/rules/hints.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/rules/member.h"

#include <stdlib.h>
#include <string.h>

#define COUNTS "n num nb count cnt len length"
#define LENGTHS COUNTS " l size sz bytes nbytes cb chars nchars max"
#define RANKS "rank ndim ndims nd num_dims n_dims dims_count dim_count num_dimensions"
#define SHAPES "shape dim dims dimensions extents sizes ne"
#define EXTENTS "b c d h k m w batch batches channels cols columns depth dim height rows width"
#define BUILDERS "init initialise initialize build construct malloc"
#define ENDS "end limit last"
#define BUFFERS "buf buffer data bytes p ptr begin start first src dst dest " ENDS

static struct plg_slice slice_between(const char *start, const char *end)
{
    return (struct plg_slice){start, (size_t)(end - start)};
}

/* Returns a name in lower case, with one underscore between its words: outBuf2_ gives out_buf. */
static const char *words_of(const char *name)
{
    char *words = PLG_TEMPORARY(2 * strlen(name) + 1), *out = words;
    for (const char *c = name; *c; c++) {
        const bool capital = plg_lower(*c) != *c;
        const bool starts = *c == '_' || (capital && c > name && plg_lower(c[-1]) == c[-1]);
        if (starts && out > words && out[-1] != '_') {
            *out++ = '_';
        }
        if (*c != '_') {
            *out++ = plg_lower(*c);
        }
    }
    while (out > words && (out[-1] == '_' || plg_is_digit(out[-1]))) {
        *--out = '\0';
    }
    return words;
}

static bool ends_in(const char *name, const char *choices)
{
    const char *words = words_of(name), *last = strrchr(words, '_');
    return plg_is_among(plg_slice_of(last ? last + 1 : words), choices);
}

static bool has_word(const char *name, const char *choices)
{
    for (struct plg_slice rest = plg_slice_of(words_of(name)); rest.length;) {
        if (plg_is_among(plg_take_until(&rest, '_'), choices)) {
            return true;
        }
    }
    return false;
}

/* Returns whether `count` is `list` with one of the words before or after it, as nargs, key_len and
 * item_count are for args, key and items. */
static bool is_named_after(const char *count, const char *list, const char *choices)
{
    const char *words = words_of(count), *stem = words_of(list), *end = words + strlen(words);
    const size_t whole = strlen(stem), singular = whole - (whole > 1 && stem[whole - 1] == 's');
    for (size_t length = whole; length > 0 && length >= singular; length--) {
        if (strlen(words) <= length) {
            continue;
        }
        const char *before = end - length, *after = words + length;
        if ((strncmp(words, stem, length) == 0 &&
             plg_is_among(slice_between(after + (*after == '_'), end), choices)) ||
            (strncmp(before, stem, length) == 0 &&
             plg_is_among(slice_between(words, before - (before[-1] == '_')), choices))) {
            return true;
        }
    }
    return false;
}

static bool is_integer(const struct plg_member *member)
{
    return member->item == PLG_ITEM_INTEGER && member->pointers <= 1 && !member->rank &&
           !member->is_container && !member->is_result && !member->obstacle;
}

static bool is_list(const struct plg_member *member)
{
    return member->pointers || member->rank;
}

static bool seems_length(const struct plg_member *member)
{
    const struct plg_slice words = plg_slice_of(words_of(member->name));
    return is_integer(member) && (member->is_size || ends_in(member->name, LENGTHS) ||
                                  has_word(member->name, COUNTS) || plg_ends_with(words, "len") ||
                                  plg_ends_with(words, "length") || plg_ends_with(words, "size"));
}

bool plg_seems_secret(const struct plg_member *member)
{
    static const char *const parts[] = {"password",   "passwd",       "passphrase", "secret",
                                        "credential", "api_key",      "apikey",     "private_key",
                                        "auth_token", "access_token", "pass_word"};
    const char *words = words_of(member->name);
    bool found = has_word(member->name, "pwd pw");
    found &= member->item == PLG_ITEM_CHARACTER || member->item == PLG_ITEM_CLASS;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        found |= strstr(words, parts[i]) != NULL;
    }
    return found && !seems_length(member);
}

static bool is_named_as_output(const struct plg_member *member)
{
    return ends_in(member->name, "out") || strncmp(member->name, "out_", strlen("out_")) == 0;
}

/* A function such as conv_init builds the first struct that it may change. */
bool plg_seems_output(const struct plg_owner *owner, const struct plg_member *member)
{
    const struct plg_member *first = owner->items;
    while (first < member && (first->is_const || first->item != PLG_ITEM_STRUCT ||
                              !(first->pointers || first->is_reference))) {
        first++;
    }
    const char *colon = strrchr(owner->names[0], ':');
    return is_named_as_output(member) || (first == member && !member->is_result &&
                                          has_word(colon ? colon + 1 : owner->names[0], BUILDERS));
}

bool plg_seems_end(const struct plg_member *member)
{
    return ends_in(member->name, ENDS);
}

bool plg_seems_iterator(const struct plg_member *member)
{
    static const char kinds[] = "it iter iterator ptr pointer";
    return is_named_as_output(member) || ends_in(member->name, BUFFERS) ||
           ends_in(member->name, kinds) || (member->item_type && ends_in(member->item_type, kinds));
}

static bool counts_another(const struct plg_owner *owner, const struct plg_member *count,
                           const struct plg_member *list)
{
    for (size_t i = 0; i < owner->count; i++) {
        const struct plg_member *other = &owner->items[i];
        if (other != list && is_list(other) && is_named_after(count->name, other->name, LENGTHS)) {
            return true;
        }
    }
    return false;
}

/* Fortran passes everything by address, and its text has no NUL. A header may add the lengths of
 * the text as values, so in C the underscore that ends a Fortran name is enough. */
static bool seems_fortran(const struct plg_owner *owner)
{
    bool has_integer = false, all_pointers = true;
    for (size_t i = 0; i < owner->count && !owner->items[i].is_result; i++) {
        const struct plg_member *member = &owner->items[i];
        has_integer |= is_integer(member) && member->is_const;
        all_pointers &= member->pointers > 0;
    }
    const bool has_underscore = plg_ends_with(plg_slice_of(owner->names[0]), "_");
    return owner->is_function &&
           (all_pointers ? has_integer || has_underscore : has_underscore && !owner->cxx);
}

bool plg_seems_unterminated(const struct plg_owner *owner, const struct plg_member *text)
{
    bool found = !text->is_result && (ends_in(text->name, BUFFERS) || seems_fortran(owner));
    for (size_t i = 0; i < owner->count; i++) {
        const struct plg_member *other = &owner->items[i];
        /* A function gives the length of the text that it returns through a pointer. */
        const bool may_bound = !text->is_result || other->pointers;
        found |= may_bound && seems_length(other) && !counts_another(owner, other, text);
        found |= !text->is_result && other->pointers && plg_seems_end(other);
    }
    return found;
}

const struct plg_member *plg_named_count(const struct plg_owner *owner,
                                         const struct plg_member *list)
{
    const bool is_shape = ends_in(list->name, SHAPES " strides") && list->item == PLG_ITEM_INTEGER;
    for (size_t i = 0; i < owner->count; i++) {
        const struct plg_member *other = &owner->items[i];
        if (other != list && is_integer(other) &&
            (is_named_after(other->name, list->name, list->pointers ? LENGTHS : COUNTS) ||
             (is_shape && plg_is_among(plg_slice_of(words_of(other->name)), RANKS)))) {
            return other;
        }
    }
    return NULL;
}

/* Returns the count that is named after the list, or else the nearest with a name such as `n`. */
static const struct plg_member *likely_count(const struct plg_owner *owner,
                                             const struct plg_member *list)
{
    const struct plg_member *best = plg_named_count(owner, list);
    if (best) {
        return best;
    }
    for (size_t i = 0; i < owner->count; i++) {
        const struct plg_member *other = &owner->items[i];
        const bool is_bare =
            plg_is_among(plg_slice_of(words_of(other->name)), COUNTS " size sz nbytes");
        const bool is_near = owner->is_function || labs(other - list) <= 2;
        if (other != list && seems_length(other) && !counts_another(owner, other, list) &&
            ((is_bare && is_near) || (other->is_getter && list->is_getter)) &&
            (!best || labs(other - list) <= labs(best - list))) {
            best = other;
        }
    }
    return best;
}

/* Finds the size of `input_data` in a parameter such as `input_shape`. */
static const char *size_in_shape(const struct plg_owner *owner, const struct plg_member *list)
{
    static const char *const sizes[] = {"FlatSize", "num_elements", "NumElements", "numel"};
    const char *words = words_of(list->name), *last = strrchr(words, '_');
    const char *shape = PLG_TEMPORARY_TEXT(
        "%.*s_shape", (int)(last ? (size_t)(last - words) : strlen(words)), words);
    const bool holds_elements = owner->find_inside && (!last || ends_in(list->name, BUFFERS));
    for (size_t i = 0; i < owner->count && holds_elements; i++) {
        struct plg_member found;
        for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
            if (strcmp(words_of(owner->items[i].name), shape) == 0 &&
                owner->find_inside(&owner->items[i], sizes[k], &found)) {
                return PLG_TEMPORARY_TEXT("%s.%s", owner->items[i].name, sizes[k]);
            }
        }
    }
    return NULL;
}

static const char *rule_for(const char *option, const struct plg_owner *owner,
                            const struct plg_member *member, const char *count)
{
    return PLG_TEMPORARY_TEXT("--%s '%s.%s%s%s'", option, owner->names[0], member->name,
                              count ? ":" : "", count ? count : "");
}

/* Returns whether a function has sizes besides `count`, as gemm has M and K besides N. Then no name
 * says which of them a buffer has, and a wrong guess would read past its end. */
static bool has_other_extents(const struct plg_owner *owner, const struct plg_member *list,
                              const char *count)
{
    if (!owner->is_function || plg_named_count(owner, list) || size_in_shape(owner, list)) {
        return false;
    }
    for (size_t i = 0; i < owner->count; i++) {
        const struct plg_member *other = &owner->items[i];
        const bool is_extent =
            seems_length(other) || (is_integer(other) && ends_in(other->name, EXTENTS));
        if (is_extent && other != list && (!other->pointers || seems_fortran(owner)) &&
            !(count && strcmp(other->name, count) == 0) && !counts_another(owner, other, list)) {
            return true;
        }
    }
    return false;
}

static const char *suggest_for_numbers(const struct plg_owner *owner,
                                       const struct plg_member *member, const char *count)
{
    const bool is_shape = member->item == PLG_ITEM_INTEGER &&
                          (has_word(member->name, SHAPES) || has_word(owner->names[0], "shape"));
    const bool is_output = owner->is_function && !member->is_const && !member->is_result;
    const char *extent = count ? count : size_in_shape(owner, member);
    if (extent && is_shape) {
        return rule_for("shape", owner, member, extent);
    }
    if (!is_shape && !seems_length(member) && has_other_extents(owner, member, count)) {
        return PLG_TEMPORARY_TEXT("# %s", rule_for("tensor", owner, member, "EXTENT,..."));
    }
    if (extent) {
        const bool is_tensor = owner->is_function && (member->item == PLG_ITEM_NUMBER || !count);
        return rule_for(is_tensor ? "tensor" : "follow", owner, member, extent);
    }
    if (!owner->is_function || ends_in(member->name, BUFFERS) ||
        (is_output && member->item == PLG_ITEM_NUMBER)) {
        return NULL;
    }
    return rule_for(is_output ? "out" : "follow", owner, member, NULL);
}

const char *plg_suggest_rule(const struct plg_owner *owner, const struct plg_member *member)
{
    const struct plg_member *named = plg_named_count(owner, member);
    const struct plg_member *likely = likely_count(owner, member);
    if (member->item <= PLG_ITEM_FUNCTION && member->pointers < 2) {
        return NULL;
    }
    if (member->is_reference) {
        return rule_for(member->item == PLG_ITEM_CLASS ? "follow" : "out", owner, member, NULL);
    }
    if (member->pointers > 1) {
        return likely               ? rule_for("follow", owner, member, likely->name)
               : owner->is_function ? rule_for("out", owner, member, NULL)
                                    : NULL;
    }
    switch (member->item) {
    case PLG_ITEM_CHARACTER:
        return rule_for("follow", owner, member,
                        seems_fortran(owner) ? "1"
                        : likely             ? likely->name
                                             : NULL);
    case PLG_ITEM_STRUCT:
    case PLG_ITEM_CLASS:
        return owner->is_function && !member->is_const && plg_seems_output(owner, member)
                   ? rule_for("out", owner, member, NULL)
                   : rule_for("follow", owner, member, named ? named->name : NULL);
    default:
        return suggest_for_numbers(owner, member, likely ? likely->name : NULL);
    }
}
