/* Works out, in C, the struct paramlog_ref_ of an expression. Nothing here evaluates it.
 *
 * Every branch of these macros has to compile for every type, which draws warnings about code that
 * never runs. That is why the macro machinery is marked as a system header. */
#ifndef PARAMLOG_DETAIL_INSPECT_H
#define PARAMLOG_DETAIL_INSPECT_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/each.h>
#include <paramlog/detail/slots.h>

/* clang warns inside the macros of a system header too. */
#ifdef __clang__
#define PARAMLOG_QUIET_                                                                            \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Weverything\"")
#define PARAMLOG_END_QUIET_ _Pragma("clang diagnostic pop")
#else
#define PARAMLOG_QUIET_
#define PARAMLOG_END_QUIET_
#endif

#define PARAMLOG_CHOOSE_ __builtin_choose_expr
#define PARAMLOG_SAME_ __builtin_types_compatible_p
#define PARAMLOG_ANY_(T) (*(T *)0)
/* The comma strips qualifiers, decays arrays and functions, and lets a bit-field through. */
#define PARAMLOG_DECAYED_(e) __typeof__(((void)0, (e)))
/* Under sizeof, gcc does not warn that the built-in promotes a float. */
#define PARAMLOG_CLASS_(T) (sizeof(char[__builtin_classify_type(PARAMLOG_ANY_(T)) + 2]) - 2)
#define PARAMLOG_IS_POINTER_(T) (PARAMLOG_CLASS_(T) == 5)
#define PARAMLOG_IS_INTEGER_(T) (PARAMLOG_CLASS_(T) - 1u < 4u)

/* Declares, under the prefix n: `value`, the decayed type of e; `array`, whether e is an array;
 * `extent`, its length if the type tells it; and `inner`, the type of an element if e has an extent
 * or is `counted`, and otherwise `value`. */
#define PARAMLOG_UNROLL_(n, e, counted)                                                            \
    typedef PARAMLOG_DECAYED_(e) n##value;                                                         \
    typedef __typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_POINTER_(n##value), (e), (char *)0)) n##whole; \
    typedef PARAMLOG_DECAYED_(PARAMLOG_ANY_(n##whole)) n##pointer;                                 \
    enum {                                                                                         \
        n##array = !PARAMLOG_SAME_(n##whole, n##pointer) &&                                        \
                   !PARAMLOG_SAME_(n##whole, _Atomic(n##pointer)) &&                               \
                   !PARAMLOG_SAME_(n##whole *, n##pointer)                                         \
    };                                                                                             \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##array, (n##pointer)0, (char *)0)) n##element;          \
    enum {                                                                                         \
        n##sized =                                                                                 \
            n##array && __builtin_constant_p(sizeof(n##element)) &&                                \
            !(PARAMLOG_SAME_(n##whole, n##element[1]) && PARAMLOG_SAME_(n##whole, n##element[2])), \
        n##extent = PARAMLOG_CHOOSE_(                                                              \
            n##sized,                                                                              \
            sizeof(*PARAMLOG_CHOOSE_(n##sized, (n##whole *)0, (char *)0)) / sizeof(n##element), 0) \
    };                                                                                             \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##sized || counted, (n##pointer)0,                       \
                                         (n##value *)0)) n##inner;

/* Declares what PARAMLOG_REF_ needs. `item` is what remains under two levels of array. `key` turns
 * T, T * and const T * into one type, so that each description needs one arm of _Generic. */
#define PARAMLOG_INSPECT_(n, form, e)                                                              \
    PARAMLOG_UNROLL_(n, e, PARAMLOG_IF_COUNTED_(form, 1, 0))                                       \
    PARAMLOG_UNROLL_(n##row_, PARAMLOG_ANY_(n##inner), 0)                                          \
    typedef PARAMLOG_DECAYED_(PARAMLOG_ANY_(n##row_inner)) n##item;                                \
    typedef const __typeof__(*PARAMLOG_CHOOSE_(PARAMLOG_IS_POINTER_(n##item),                      \
                                               PARAMLOG_ANY_(n##item), (n##item *)0)) *n##key;     \
    enum {                                                                                         \
        n##kind = PARAMLOG_IS_POINTER_(n##item) && !PARAMLOG_SAME_(n##item, n##row_inner)          \
                      ? PARAMLOG_KIND_OPAQUE_                                                      \
                      : PARAMLOG_KIND_(n##item),                                                   \
        n##shape = form != PARAMLOG_FORM_ONE_ ? form                                               \
                   : n##sized                 ? PARAMLOG_FORM_ARRAY_                               \
                   : n##array                 ? PARAMLOG_FORM_ADDRESS_                             \
                                              : PARAMLOG_FORM_ONE_                                 \
    };                                                                                             \
    _Static_assert(form == PARAMLOG_FORM_ONE_ || PARAMLOG_IS_POINTER_(n##value),                   \
                   "paramlog: this wrapper takes a pointer or an array");

#define PARAMLOG_REF_(n, indirect)                                                                 \
    {                                                                                              \
        PARAMLOG_LOOKUP_(n##key),                                                                  \
            PARAMLOG_CHOOSE_(__builtin_constant_p(sizeof(n##row_inner)), sizeof(n##row_inner), 0), \
            n##extent, n##row_extent, n##kind, n##shape, indirect                                  \
    }

#define PARAMLOG_KIND_(T)                                                                          \
    _Generic(PARAMLOG_ANY_(T), _Bool                                                               \
             : PARAMLOG_KIND_BOOL_, char                                                           \
             : PARAMLOG_KIND_CHAR_, char *                                                         \
             : PARAMLOG_KIND_STRING_, const char *                                                 \
             : PARAMLOG_KIND_STRING_, PARAMLOG_FLOAT_ARMS_ default                                 \
             : PARAMLOG_IS_POINTER_(T)   ? PARAMLOG_KIND_POINTER_                                  \
               : !PARAMLOG_IS_INTEGER_(T) ? PARAMLOG_KIND_OPAQUE_                                  \
               : PARAMLOG_IS_SIGNED_(T)   ? PARAMLOG_KIND_SIGNED_                                  \
                                          : PARAMLOG_KIND_UNSIGNED_)
#define PARAMLOG_IS_SIGNED_(T)                                                                     \
    ((__typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_INTEGER_(T), PARAMLOG_ANY_(T), 0)))-1 < 1)

#include <paramlog/detail/floats.h>

#endif
