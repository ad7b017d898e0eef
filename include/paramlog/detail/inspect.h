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
/* Makes a constant expression of one that the compiler merely can work out. */
#define PARAMLOG_FOLDED_(e) (__builtin_constant_p(e) ? (e) : 1)
#define PARAMLOG_ANY_(T) (*(T *)0)
/* __typeof__ alone evaluates an operand whose type involves a variable-length array. So a typedef
 * needs this for a user's expression, and for one that reads PARAMLOG_ANY_. */
#define PARAMLOG_TYPE_OF_(e) __typeof__(*(1 ? 0 : (__typeof__(e) *)0))
/* The comma strips qualifiers, decays arrays and functions, and lets a bit-field through. */
#define PARAMLOG_DECAYED_(e) PARAMLOG_TYPE_OF_(((void)0, (e)))
/* Under sizeof, gcc does not warn that the built-in promotes a float. */
#define PARAMLOG_CLASS_(T) ((int)sizeof(char[__builtin_classify_type(PARAMLOG_ANY_(T)) + 2]) - 2)
#define PARAMLOG_POINTER_CLASS_ 5
#define PARAMLOG_IS_INTEGER_CLASS_(class) (class >= 1 && class <= 4)
#define PARAMLOG_IS_POINTER_(T) (PARAMLOG_CLASS_(T) == PARAMLOG_POINTER_CLASS_)
#define PARAMLOG_IS_INTEGER_(T) PARAMLOG_IS_INTEGER_CLASS_(PARAMLOG_CLASS_(T))
/* What decays to a pointer is that pointer, its atomic kin, a function, or else an array. */
#define PARAMLOG_IS_ARRAY_(T, decayed, is_pointer)                                                 \
    PARAMLOG_IS_OTHER_(T, is_pointer,                                                              \
                       PARAMLOG_CHOOSE_(is_pointer, PARAMLOG_ANY_(decayed), (char *)0))
#define PARAMLOG_IS_OTHER_(T, is_pointer, pointer)                                                 \
    (is_pointer && !PARAMLOG_SAME_(T, __typeof__(pointer)) &&                                      \
     !PARAMLOG_SAME_(T, _Atomic __typeof__(pointer)) && !PARAMLOG_SAME_(T, __typeof__(*pointer)))

/* Declares, under the prefix n: `array`, whether the type `whole` is one; `sized`, whether it has a
 * constant length, without which it is compatible with an array of length 0; and `extent`. */
#define PARAMLOG_MEASURE_(n, whole, decayed, is_pointer)                                           \
    enum { n##array = PARAMLOG_IS_ARRAY_(whole, decayed, is_pointer) };                            \
    typedef PARAMLOG_TYPE_OF_(*PARAMLOG_CHOOSE_(n##array, PARAMLOG_ANY_(decayed), "")) n##element; \
    enum {                                                                                         \
        n##sized = n##array && __builtin_constant_p(sizeof(n##element)) &&                         \
                   !PARAMLOG_SAME_(whole, n##element[0]),                                          \
        n##extent = PARAMLOG_CHOOSE_(n##sized,                                                     \
                                     sizeof(*PARAMLOG_CHOOSE_(n##sized, (whole *)0, "")) /         \
                                         (sizeof(n##element) + (sizeof(n##element) == 0)),         \
                                     0)                                                            \
    };

/* Declares what PARAMLOG_REF_ needs, under the prefix n:
 *     value   the decayed type of e, and `whole` its own
 *     row     an element of e, if e has a length or a count; otherwise `value`
 *     cell    an element of `row`, if that has a length; otherwise `row`
 *     item    the decayed type of `cell`, which is `deep` if it is an array too
 *     key     the same for T, T * and const T *, so that a description needs one arm of _Generic */
#define PARAMLOG_INSPECT_(n, form, e)                                                              \
    typedef PARAMLOG_DECAYED_(e) n##value;                                                         \
    enum { n##points = PARAMLOG_IS_POINTER_(n##value) };                                           \
    _Static_assert(form == PARAMLOG_FORM_ONE_ || n##points,                                        \
                   "paramlog: this wrapper takes a pointer or an array");                          \
    typedef PARAMLOG_TYPE_OF_(PARAMLOG_CHOOSE_(n##points, (e), 0)) n##whole;                       \
    PARAMLOG_MEASURE_(n, n##whole, n##value, n##points)                                            \
    PARAMLOG_BY_FORM_(form, PARAMLOG_COUNTED_ROW_, PARAMLOG_ROW_, n)                               \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##row_sized, (n##row_element *)0, (n##row *)0)) n##cell; \
    typedef PARAMLOG_DECAYED_(PARAMLOG_ANY_(n##cell)) n##item;                                     \
    enum {                                                                                         \
        n##class = PARAMLOG_CLASS_(n##item),                                                       \
        n##deep = PARAMLOG_IS_ARRAY_(n##cell, n##item, n##class == PARAMLOG_POINTER_CLASS_),       \
        n##kind = n##deep ? PARAMLOG_KIND_OPAQUE_ : PARAMLOG_KIND_(n##item, n##class),             \
        n##shape = form != PARAMLOG_FORM_ONE_ ? form                                               \
                   : n##sized                 ? PARAMLOG_FORM_ARRAY_                               \
                   : n##array                 ? PARAMLOG_FORM_ADDRESS_                             \
                                              : PARAMLOG_FORM_ONE_                                 \
    };                                                                                             \
    typedef PARAMLOG_TYPE_OF_(*PARAMLOG_CHOOSE_(n##class == PARAMLOG_POINTER_CLASS_ && !n##deep,   \
                                                PARAMLOG_ANY_(n##item), (n##item *)0)) n##target;  \
    typedef PARAMLOG_KEY_TYPE_(n##target) n##key;

#define PARAMLOG_ROW_(n) PARAMLOG_ROW_IF_(n, n##sized)
#define PARAMLOG_COUNTED_ROW_(n)                                                                   \
    enum {                                                                                         \
        n##typed = !PARAMLOG_SAME_(                                                                \
            __typeof__(*PARAMLOG_CHOOSE_(n##points, PARAMLOG_ANY_(n##value), "")), void)           \
    };                                                                                             \
    PARAMLOG_ROW_IF_(n, (n##points && n##typed))                                                   \
    _Static_assert(n##typed && n##row_sized == n##row_array,                                       \
                   "paramlog: the elements need a type of constant size; cast the pointer");
#define PARAMLOG_ROW_IF_(n, has_elements)                                                          \
    typedef PARAMLOG_TYPE_OF_(                                                                     \
        *PARAMLOG_CHOOSE_(has_elements, PARAMLOG_ANY_(n##value), (n##value *)0)) n##row;           \
    typedef PARAMLOG_DECAYED_(PARAMLOG_ANY_(n##row)) n##row_value;                                 \
    enum { n##row_points = PARAMLOG_IS_POINTER_(n##row_value) };                                   \
    PARAMLOG_MEASURE_(n##row_, n##row, n##row_value, n##row_points)

#define PARAMLOG_REF_(n, indirect)                                                                 \
    {                                                                                              \
        PARAMLOG_LOOKUP_(n##key),                                                                  \
            PARAMLOG_CHOOSE_(n##row_sized == n##row_array, sizeof(n##cell), 0), n##extent,         \
            n##row_extent, n##kind, n##shape, indirect                                             \
    }

/* clang-format off */
#define PARAMLOG_KIND_(T, class)                                                                   \
    _Generic(PARAMLOG_ANY_(T), _Bool: PARAMLOG_KIND_BOOL_, char: PARAMLOG_KIND_CHAR_,              \
             char *: PARAMLOG_KIND_STRING_, const char *: PARAMLOG_KIND_STRING_,                   \
             PARAMLOG_FLOAT_ARMS_                                                                  \
             default: class == PARAMLOG_POINTER_CLASS_    ? PARAMLOG_KIND_POINTER_                 \
                      : !PARAMLOG_IS_INTEGER_CLASS_(class) ? PARAMLOG_KIND_OPAQUE_                 \
                      : PARAMLOG_IS_SIGNED_(T, class)      ? PARAMLOG_KIND_SIGNED_                 \
                                                           : PARAMLOG_KIND_UNSIGNED_)
/* clang-format on */
#define PARAMLOG_IS_SIGNED_(T, class)                                                              \
    ((__typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_INTEGER_CLASS_(class), PARAMLOG_ANY_(T), 0)))-1 < 1)

#include <paramlog/detail/floats.h>

#endif
