/* Hands a list of C expressions to the library: a static table of their types, and a frame, which
 * is a struct of their values. For (a, b), in outline:
 *
 *     <declarations paramlog_a2_* about a, and paramlog_a1_* about b; see inspect.h>
 *     struct paramlog_frame_ { A paramlog_a2_; B paramlog_a1_; };
 *     static const struct paramlog_ref_ paramlog_refs_[] = {{<A, its offset>}, {<B, its offset>}};
 *     function(..., paramlog_refs_, &(const void *){&(struct paramlog_frame_){a, b}});
 */
#ifndef PARAMLOG_DETAIL_C_VALUES_H
#define PARAMLOG_DETAIL_C_VALUES_H
#pragma GCC system_header

#include <paramlog/detail/c/inspect.h>

/* C cannot take the address of every value, so values are copied to the stack. One that is larger
 * than this is read in place, and so must be an lvalue. */
#define PARAMLOG_COPY_LIMIT_ 4096

/* Expands m(n, parts...) for each value, where n is its prefix. */
#define PARAMLOG_EACH_VALUE_(count, m, ...) PARAMLOG_EACH_(count, PARAMLOG_VALUE_, m, __VA_ARGS__)
#define PARAMLOG_VALUE_(m, i, rest, x) PARAMLOG_WITH_PARTS_(m, paramlog_a##i##_, x)

/* Declarations, then the expression function(leading..., refs, values), which evaluates each value
 * once. `leading` is in brackets. */
#define PARAMLOG_PASS_(function, leading, count, ...)                                              \
    PARAMLOG_DECLARE_FRAME_(count, __VA_ARGS__)                                                    \
    function(PARAMLOG_SPREAD_ leading, paramlog_refs_,                                             \
             &(const void *){PARAMLOG_FRAME_(count, __VA_ARGS__)})

#define PARAMLOG_DECLARE_FRAME_(count, ...)                                                        \
    PARAMLOG_QUIET_                                                                                \
    PARAMLOG_DECLARE_FRAME_TYPE_(count, __VA_ARGS__)                                               \
    PARAMLOG_DECLARE_REFS_(count, PARAMLOG_FRAMED_REF_, __VA_ARGS__)                               \
    PARAMLOG_END_QUIET_
#define PARAMLOG_DECLARE_FRAME_TYPE_(count, ...)                                                   \
    PARAMLOG_INSPECT_VALUES_(count, __VA_ARGS__)                                                   \
    struct paramlog_frame_ {                                                                       \
        PARAMLOG_EACH_VALUE_(count, PARAMLOG_FRAME_MEMBER_, __VA_ARGS__)                           \
    };
#define PARAMLOG_FRAME_(count, ...)                                                                \
    (&(struct paramlog_frame_){PARAMLOG_EACH_VALUE_(count, PARAMLOG_FRAME_VALUE_, __VA_ARGS__)})

#define PARAMLOG_DECLARE_REFS_(count, m, ...)                                                      \
    static const struct paramlog_ref_ paramlog_refs_[] PARAMLOG_TIGHT_ = {                         \
        PARAMLOG_EACH_VALUE_(count, m, __VA_ARGS__)};
#define PARAMLOG_INSPECT_VALUES_(count, ...)                                                       \
    _Static_assert(count <= PARAMLOG_MAX_ARGUMENTS_, "paramlog: at most 64 arguments");            \
    PARAMLOG_EACH_VALUE_(count, PARAMLOG_INSPECT_VALUE_, __VA_ARGS__)
/* A char stands in for void, so that the assertion is the only error. */
#define PARAMLOG_INSPECT_VALUE_(n, form, key, e, count, guard, ...)                                \
    PARAMLOG_INSPECT_LOGGED_(n, form,                                                              \
                             PARAMLOG_IF_TENSOR_(form, PARAMLOG_ANY_(paramlog_tensor), e))         \
    PARAMLOG_EXPECT_KEY_(key) guard##ON_VALUE_
#define PARAMLOG_INSPECT_LOGGED_(n, form, e)                                                       \
    typedef PARAMLOG_DECAYED_(e) n##raw;                                                           \
    enum { n##valid = !PARAMLOG_SAME_(n##raw, void) };                                             \
    _Static_assert(n##valid, "paramlog: a void expression has no value to log");                   \
    typedef PARAMLOG_POINTEE_IF_(n##valid, n##raw *, "") n##value;                                 \
    PARAMLOG_INSPECT_(n, form, e)
#define PARAMLOG_GUARD_AT_EXIT_ON_VALUE_ _Static_assert(0, PARAMLOG_NO_EXIT_);
#define PARAMLOG_GUARD_ALWAYS_ON_VALUE_
#define PARAMLOG_GUARD_NONZERO_ON_VALUE_ PARAMLOG_GUARD_EQUAL_ON_VALUE_
#define PARAMLOG_GUARD_EQUAL_ON_VALUE_                                                             \
    _Static_assert(0, "paramlog: this wrapper is for fields only");
#define PARAMLOG_EXPECT_KEY_(...)                                                                  \
    __VA_OPT__(_Static_assert(PARAMLOG_FOLDED_(!!__builtin_strchr(#__VA_ARGS__, '"')),             \
                              "paramlog: a key is a string literal");)

/* A member of the frame is one of three things: a pointer and a count, for a list; an address, for
 * a pointer, an array or a large value; or else a copy. An address is kept as an integer, since a
 * member cannot point to an array of variable length. */
#define PARAMLOG_IS_LARGE_(n) (sizeof(n##value) > PARAMLOG_COPY_LIMIT_)
#define PARAMLOG_FRAME_MEMBER_(n, form, ...)                                                       \
    PARAMLOG_BY_FORM_(form, PARAMLOG_ITEMS_TYPE_, PARAMLOG_COPY_TYPE_, n) n;
#define PARAMLOG_ITEMS_TYPE_(n) struct paramlog_items_
#define PARAMLOG_COPY_TYPE_(n)                                                                     \
    __typeof__(*PARAMLOG_CHOOSE_(n##points || PARAMLOG_IS_LARGE_(n), (uintptr_t *)0, (n##value *)0))
#define PARAMLOG_FRAMED_REF_(n, form, ...)                                                         \
    PARAMLOG_REF_(n, (PARAMLOG_IS_LARGE_(n) ? PARAMLOG_FORM_MAYBE_ : form), PARAMLOG_EXTENT_(n),   \
                  1, 1, __builtin_offsetof(struct paramlog_frame_, n)),
#define PARAMLOG_FRAME_VALUE_(n, form, key, e, count, ...)                                         \
    PARAMLOG_IF_COUNTED_(form, PARAMLOG_ITEMS_,                                                    \
                         PARAMLOG_IF_TENSOR_(form, PARAMLOG_ITSELF_, PARAMLOG_COPY_))              \
    (n, PARAMLOG_LOGGED_(form, key, e, count), count),
/* clang-format off */
/* The plus refuses a pointer as the count, which the cast alone would take. */
#define PARAMLOG_ITEMS_(n, e, count) {(e), (int64_t)+(count)}
#define PARAMLOG_COPY_(n, e, count)                                                                \
    PARAMLOG_CHOOSE_(n##points, (uintptr_t)PARAMLOG_CHOOSE_(n##points, (e), 0),                    \
    PARAMLOG_CHOOSE_(PARAMLOG_IS_LARGE_(n),                                                        \
                     (uintptr_t)&PARAMLOG_CHOOSE_(PARAMLOG_IS_LARGE_(n), (e), *""), (e)))
/* clang-format on */

/* For a macro that uses a value besides logging it: PARAMLOG_BIND_ evaluates it into a variable,
 * and PARAMLOG_BOUND_ stands for it afterwards. A constant stays a constant, so that it converts as
 * it would have: 0 to a null pointer, 3 to size_t without a warning. */
#define PARAMLOG_BIND_(n, form, key, e, ...)                                                       \
    const PARAMLOG_IF_TENSOR_(form, PARAMLOG_DECAYED_(e), n##value) n##bound = (e);
#define PARAMLOG_BOUND_(n, e) PARAMLOG_CHOOSE_(PARAMLOG_IS_CONSTANT_(n, e), (e), n##bound)
/* Only an integer, a pointer or a real is asked about, and no float, as gcc warns that the built-in
 * promotes it. A volatile int, which is never constant, stands in for the rest. */
#define PARAMLOG_IS_CONSTANT_(n, e)                                                                \
    (__builtin_constant_p(                                                                         \
         PARAMLOG_CHOOSE_((unsigned)PARAMLOG_CLASS_(n##value) <= PARAMLOG_REAL_CLASS_ &&           \
                              !PARAMLOG_SAME_(n##value, float),                                    \
                          (e), PARAMLOG_ANY_(volatile int)))                                       \
         ? 1                                                                                       \
         : 0)

/* Bound values need no frame: the library gets the address of each. */
#define PARAMLOG_DECLARE_TYPES_(count, ...)                                                        \
    PARAMLOG_QUIET_ PARAMLOG_INSPECT_VALUES_(count, __VA_ARGS__)                                   \
        PARAMLOG_DECLARE_REFS_(count, PARAMLOG_BOUND_REF_, __VA_ARGS__) PARAMLOG_END_QUIET_
#define PARAMLOG_BOUND_REF_(n, form, ...) PARAMLOG_REF_(n, form, PARAMLOG_EXTENT_(n), 1, 0, 0),
#define PARAMLOG_BOUND_ADDRESS_(n, form, key, e, count, ...)                                       \
    PARAMLOG_IF_COUNTED_(                                                                          \
        form, (&(struct paramlog_items_)PARAMLOG_ITEMS_(n, n##bound, count)),                      \
        PARAMLOG_IF_TENSOR_(form,                                                                  \
                            ((paramlog_tensor[]){PARAMLOG_LOGGED_(form, key, n##bound, count)}),   \
                            &n##bound)),

#endif
