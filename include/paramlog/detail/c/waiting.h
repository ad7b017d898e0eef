/* Lets descriptions come in any order in C.
 *
 * A lookup sees only the slots above it in the file. If `struct net` is described before the type
 * of its field `pool`, that field's descriptor is compiled without one, and is constant. So:
 *
 *  1. The field waits. It gets the next number, in paramlog_field_.waiting, and its selector joins
 *     the file's list of waiting fields.
 *  2. Each later description compares its own selector with those on the list, and keeps the
 *     answers in a struct paramlog_link_. A link points to the one before it.
 *  3. A site points to the last link above it. For a field that waits, the library goes through the
 *     links until one has a match under the field's number.
 *
 * The list has to exist while compiling, so it is made of types, newest first. No object has them:
 *
 *     struct entry2 { const struct pool *selector; struct entry1 *next; };
 *
 * Nor can a declaration be changed, so every field declares the list and its length anew. In the
 * slot s, s##list_<i> and s##waiting_<i> are as they stand with i fields still to come, and those
 * that end in 0 are what the next slot starts from. */
#ifndef PARAMLOG_DETAIL_C_WAITING_H
#define PARAMLOG_DETAIL_C_WAITING_H
#pragma GCC system_header

#include <paramlog/detail/c/inspect.h>

/* The empty list is its own `next`, so a walk of a fixed length cannot fall off the end. */
struct paramlog_s000none {
    struct paramlog_s000none *selector;
    struct paramlog_s000none *next;
};
typedef struct paramlog_s000none paramlog_s000list_0;
enum { paramlog_s000waiting_0 };
#define PARAMLOG_LINK_OF_(s)                                                                       \
    PARAMLOG_FILE_VARIABLE_(PARAMLOG_STATIC_ struct paramlog_link_, s##link)
PARAMLOG_LINK_OF_(paramlog_s000) = {0};

/* The slot s, which has `count` fields, takes over the list from the slot `last`. */
#define PARAMLOG_INHERIT_WAITING_(s, last, count)                                                  \
    typedef last##list_0 s##list_##count;                                                          \
    enum { s##waiting_##count = last##waiting_0 };

/* Step 1, for the field i, which has been inspected under the prefix n. It waits if a later
 * description could fit it. n##waiting is its number, or 0. */
#define PARAMLOG_WAIT_IF_UNKNOWN_(s, n, i, rest)                                                   \
    enum {                                                                                         \
        n##waits = !PARAMLOG_IS_BASIC_(n##target) && !PARAMLOG_IS_DESCRIBED_(n##selector),         \
        s##waiting_##rest = s##waiting_##i + n##waits,                                             \
        n##waiting = n##waits ? s##waiting_##rest : 0                                              \
    };                                                                                             \
    struct n##entry {                                                                              \
        n##selector selector;                                                                      \
        s##list_##i *next;                                                                         \
    };                                                                                             \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##waits, (struct n##entry *)0,                           \
                                         (s##list_##i *)0)) s##list_##rest;

/* Step 2. s##walk_<i> has the type of the ith newest entry, for a fixed number of them. These are
 * variables that nothing defines, as gcc takes quadratic time over as many typedefs of one type. */
#define PARAMLOG_LINK_(s, last, unused)                                                            \
    extern s##list_0 s##walk_0;                                                                    \
    PARAMLOG_EACH_WAITING_(PARAMLOG_WALK_, s)                                                      \
    PARAMLOG_STATIC_ unsigned char s##matches[] = {PARAMLOG_EACH_WAITING_(PARAMLOG_MATCH_, s)};    \
    PARAMLOG_LINK_OF_(s) = {PARAMLOG_REACH_(&last##link), PARAMLOG_REACH_(s##type), s##matches,    \
                            PARAMLOG_WAITING_WINDOW_, s##waiting_0};
#define PARAMLOG_WALK_(s, i, after) extern __typeof__(*s##walk_##i.next) s##walk_##after;
#define PARAMLOG_MATCH_(s, i, after) PARAMLOG_SAME_(__typeof__(s##walk_##i.selector), s##selector),

/* Step 3. With no field waiting it is null, so the compiler can drop descriptors that no argument
 * uses. */
#define PARAMLOG_LINKS_                                                                            \
    (PARAMLOG_JOIN_(PARAMLOG_LAST_SLOT_, waiting_0)                                                \
         ? PARAMLOG_REACH_(&PARAMLOG_JOIN_(PARAMLOG_LAST_SLOT_, link))                             \
         : 0)

/* Steps 1 and 2 for the built-in types. They come after all that they refer to, and so save the
 * time that the real ones take to compile. */
#define PARAMLOG_NEVER_WAIT_(s, n, i, rest)                                                        \
    enum { s##waiting_##rest = s##waiting_##i, n##waiting = 0 };                                   \
    typedef s##list_##i s##list_##rest;
#define PARAMLOG_EMPTY_LINK_(s, last, unused) PARAMLOG_LINK_OF_(s) = {PARAMLOG_REACH_(&last##link)};

#endif
