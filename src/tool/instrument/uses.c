#include "tool/instrument/uses.h"

#include "text/slice.h"
#include "tool/instrument/source.h"

static bool is_mention(const struct plg_source *source, size_t token, const char *name)
{
    return plg_token_is(source, token, name) &&
           !plg_token_is(source, plg_previous_code(source, token), ". -> ::");
}

/* The token after a path such as .a->b[i]. `leaves` is set if that goes through another pointer. */
static size_t after_path(const struct plg_source *source, size_t name, bool *leaves)
{
    const size_t first = plg_next_code(source, name);
    size_t at = first;
    while (plg_token_is(source, at, ". -> [")) {
        *leaves |= at != first && plg_token_is(source, at, "->");
        at = plg_next_code(source, plg_token_is(source, at, "[") ? plg_closing_bracket(source, at)
                                                                 : plg_next_code(source, at));
    }
    return at;
}

/* A generated call mentions every parameter, and must not sway the next run. */
static size_t skip_call(const struct plg_source *source, size_t token)
{
    return plg_starts_with(plg_token_text(source, token), plg_slice_of("PARAMLOG"))
               ? plg_closing_bracket(source, token + 1)
               : token;
}

struct plg_uses plg_uses_of(const struct plg_source *source, struct plg_token_range body,
                            const char *name, bool reference)
{
    struct plg_uses uses = {0};
    bool read = false, written = false;
    for (size_t at = body.first; at < body.last;
         at = plg_next_code(source, skip_call(source, at))) {
        if (!is_mention(source, at, name)) {
            continue;
        }
        const size_t before = plg_previous_code(source, at), after = plg_next_code(source, at);
        const bool member = plg_token_is(source, after, ". ->");
        const bool star =
            plg_token_is(source, before, "*") && !member &&
            plg_token_is(source, plg_previous_code(source, before),
                         "; { } ( ) , = == != ! && || ? : return else ++ -- += << >>");
        uses.dereferenced |= star;
        uses.indexed |= plg_token_is(source, after, "[");
        uses.stepped |= uses.indexed || (!member && plg_token_is(source, before, "++ --")) ||
                        plg_token_is(source, after, "++ --") ||
                        (!star && plg_token_is(source, after, "+ - += -= < <= > >="));
        bool leaves = false;
        const bool assigned = plg_token_is(source, after_path(source, at, &leaves), "=") && !leaves;
        const size_t open = plg_token_is(source, before, "&") ? before - 1 : before;
        const bool whole = (assigned && !member && (star || reference)) ||
                           (plg_token_is(source, open - 1, "memset memcpy bzero") &&
                            plg_token_is(source, open, "(") && plg_token_is(source, after, ","));
        uses.filled |= whole && !read;
        written |= assigned && member;
        read |= !assigned && !whole && (member || star || reference);
    }
    uses.filled |= written && !read;
    return uses;
}

size_t plg_find_move(const struct plg_source *source, struct plg_token_range range,
                     const char *name)
{
    for (size_t at = range.first; at < range.last; at++) {
        if (plg_token_is(source, at, name) && plg_token_is(source, at - 1, "(") &&
            plg_token_is(source, at - 2, "move > >>") && plg_token_is(source, at + 1, ") .")) {
            return at;
        }
    }
    return PLG_NOWHERE;
}
