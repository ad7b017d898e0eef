/* Hands a list of C expressions to the library: a static table of their types, and their addresses.
 * Each value has a prefix, paramlog_a<i>_, for the declarations that belong to it. */
#ifndef PARAMLOG_DETAIL_VALUES_H
#define PARAMLOG_DETAIL_VALUES_H
#pragma GCC system_header

#include <paramlog/detail/inspect.h>

/* C cannot take the address of every value, so values are copied to the stack. One that is larger
 * than this is read in place, and so must be an lvalue. */
#define PARAMLOG_COPY_LIMIT_ 4096

#define PARAMLOG_EACH_VALUE_(count, m, ...) PARAMLOG_EACH_(count, PARAMLOG_VALUE_, m, __VA_ARGS__)
#define PARAMLOG_VALUE_(m, i, next, x) PARAMLOG_WITH_PARTS_(m, paramlog_a##i##_, x)

/* Declarations, then the expression function(leading..., refs, values), which evaluates each value
 * once. `leading` is in brackets. */
#define PARAMLOG_PASS_(function, leading, count, ...)                                              \
    PARAMLOG_DECLARE_TYPES_(count, __VA_ARGS__)                                                    \
    function(PARAMLOG_SPREAD_ leading, paramlog_refs_,                                             \
             PARAMLOG_ADDRESSES_(count, PARAMLOG_ADDRESS_OF_, __VA_ARGS__))

#define PARAMLOG_DECLARE_TYPES_(count, ...)                                                        \
    _Static_assert(count <= PARAMLOG_MAX_ARGUMENTS_, "paramlog: at most 64 arguments");            \
    PARAMLOG_QUIET_                                                                                \
    PARAMLOG_EACH_VALUE_(count, PARAMLOG_INSPECT_VALUE_, __VA_ARGS__)                              \
    static const struct paramlog_ref_ paramlog_refs_[] = {                                         \
        PARAMLOG_EACH_VALUE_(count, PARAMLOG_VALUE_REF_, __VA_ARGS__)};                            \
    PARAMLOG_END_QUIET_
#define PARAMLOG_INSPECT_VALUE_(n, form, name, e, count, guard, ...)                               \
    _Static_assert(guard == PARAMLOG_GUARD_ALWAYS_, "paramlog: this wrapper is for fields only");  \
    _Static_assert(sizeof(#name) == 1 || PARAMLOG_FOLDED_(!!__builtin_strchr(#name, '"')),         \
                   "paramlog: a key is a string literal");                                         \
    PARAMLOG_INSPECT_(n, form, e)                                                                  \
    enum { n##large = sizeof(n##value) > PARAMLOG_COPY_LIMIT_ };                                   \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##large, (int *)0, (n##value *)0)) n##copy               \
        __attribute__((__unused__));
#define PARAMLOG_VALUE_REF_(n, ...) PARAMLOG_REF_(n, 1),

#define PARAMLOG_ADDRESSES_(count, m, ...)                                                         \
    ((const void *const[count + !count]){PARAMLOG_EACH_VALUE_(count, m, __VA_ARGS__)})
#define PARAMLOG_ADDRESS_OF_(n, form, key, e, count, ...)                                          \
    PARAMLOG_IF_COUNTED_(form, PARAMLOG_SPAN_ADDRESS_, PARAMLOG_COPY_ADDRESS_)(n, e, count),
#define PARAMLOG_SPAN_ADDRESS_(n, e, count) (&(struct paramlog_span_){(e), (int64_t)(count)})
#define PARAMLOG_COPY_ADDRESS_(n, e, count)                                                        \
    ((const void *)PARAMLOG_CHOOSE_(n##large,                                                      \
                                    &PARAMLOG_CHOOSE_(n##large, (e), PARAMLOG_ANY_(char)),         \
                                    (n##copy[1]){PARAMLOG_CHOOSE_(n##large, 0, (e))}))

/* For a macro that uses a value besides logging it: PARAMLOG_BIND_ evaluates it into a variable,
 * and PARAMLOG_BOUND_ stands for it afterwards. A constant stays a constant, so that it converts as
 * it would have: 0 to a null pointer, 3 to size_t without a warning. */
#define PARAMLOG_BIND_(n, form, key, e, ...) const n##value n##bound = (e);
#define PARAMLOG_VARIABLE_(n) n##bound
#define PARAMLOG_BOUND_(n, e) PARAMLOG_CHOOSE_(PARAMLOG_IS_CONSTANT_(n, e), (e), n##bound)
/* Integers, pointers and reals only, and no float: gcc warns that the built-in promotes it. */
#define PARAMLOG_IS_CONSTANT_(n, e)                                                                \
    (__builtin_constant_p(PARAMLOG_CHOOSE_((unsigned)PARAMLOG_CLASS_(n##value) < 9 &&              \
                                               !PARAMLOG_SAME_(n##value, float),                   \
                                           (e), PARAMLOG_ANY_(volatile int)))                      \
         ? 1                                                                                       \
         : 0)
#define PARAMLOG_BOUND_ADDRESS_(n, form, key, e, count, ...)                                       \
    PARAMLOG_IF_COUNTED_(form, PARAMLOG_SPAN_ADDRESS_(n, n##bound, count), &n##bound),

#endif
